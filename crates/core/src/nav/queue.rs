//! Dial's queue (1969): cells in buckets by value, in no order within one.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

/// The longest step, over the shortest, is less than this many buckets.
const RING: usize = 1024;

#[derive(Default)]
pub(super) struct Queue {
    ring: Vec<Vec<u32>>,
    /// The memory of emptied buckets, which is still in the cache.
    spare: Vec<Vec<u32>>,
    /// Entries too far ahead for the ring, with their buckets.
    far: BinaryHeap<Reverse<(i64, u32)>>,
    per_value: f64,
    /// The bucket being worked through.
    current: i64,
    in_ring: usize,
}

impl Queue {
    /// Empties the queue, and makes it ready for values from zero up, in buckets of this width.
    pub fn restart(&mut self, width: f64) {
        self.ring.resize_with(RING, Vec::new);
        while self.in_ring > 0 {
            self.current += 1;
            self.in_ring -= self.ring[self.current as usize % RING].drain(..).len();
        }
        self.far.clear();
        (self.per_value, self.current) = (1.0 / width, -1);
    }

    #[inline(always)]
    pub fn bucket(&self, value: f64) -> i64 {
        // Adding this leaves the nearest whole number in the low bits, far more cheaply than `as` does.
        const SHIFT: f64 = (1u64 << 52) as f64;
        ((value * self.per_value + SHIFT).to_bits() - SHIFT.to_bits()).cast_signed()
    }

    #[inline(always)]
    pub fn current(&self) -> i64 {
        self.current
    }

    /// Adds a cell to a bucket after the current one.
    #[inline(always)]
    pub fn push(&mut self, cell: usize, bucket: i64) {
        if bucket - self.current < RING as i64 {
            let cells = &mut self.ring[bucket as usize % RING];
            if cells.capacity() == 0 {
                *cells = self.spare.pop().unwrap_or_default();
            }
            cells.push(cell as u32);
            self.in_ring += 1;
        } else {
            self.far.push(Reverse((bucket, cell as u32)));
        }
    }

    /// Moves on to the next bucket that has cells, and moves them into `cells`. False if there is none.
    #[inline]
    pub fn next_bucket(&mut self, cells: &mut Vec<u32>) -> bool {
        cells.clear();
        while cells.is_empty() {
            self.current = match (self.in_ring, self.far.peek()) {
                (0, None) => return false,
                (0, Some(nearest)) => nearest.0.0,
                _ => self.current + 1,
            };
            let due = &mut self.ring[self.current as usize % RING];
            if !due.is_empty() {
                self.in_ring -= due.len();
                self.spare.push(std::mem::replace(cells, std::mem::take(due)));
            }
            while let Some(due) = self.far.peek_mut().filter(|nearest| nearest.0.0 == self.current)
            {
                cells.push(PeekMut::pop(due).0.1);
            }
        }
        true
    }
}
