//! Dijkstra's search, as it spreads from cells whose values are final.
//!
//! Whether a neighbour improves is a coin toss, so nothing branches on it, and no write's address waits
//! for it. Each short pass sets a bit for the cells that count, and the next pass goes through those.

use super::metric::{HALF, around, drop_to, octile_step, smooth_step};
use super::queue::Queue;
use super::{Map, Metric};

/// Cells that go through the passes together: one to a bit.
const BATCH: usize = 64;
/// The front of a map with more cells than this does not stay in the cache.
const CACHED: usize = 1 << 21;

pub(super) struct Front<'a> {
    costs: &'a [u8],
    stride: usize,
    values: &'a mut [f64],
    settled: &'a mut [u64],
    /// The cells that a batch has improved, and their buckets.
    improved: [u32; 8 * BATCH],
    buckets: [i64; 8 * BATCH],
    steps: Steps,
}

/// Smooth steps that wait for their square roots, which are then taken several at a time.
struct Steps {
    to: [u32; BATCH],
    value: [f64; BATCH],
    cost: [f64; BATCH],
    lower: [f64; BATCH],
}

/// The places of the bits that are set.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Lowers `value` to `offer`. Gives 1 if that changed it.
#[inline(always)]
fn lower(value: &mut f64, offer: f64) -> u64 {
    let former = *value;
    *value = if offer < former { offer } else { former };
    u64::from(offer < former)
}

impl<'a> Front<'a> {
    pub fn new(map: &'a Map, values: &'a mut [f64], settled: &'a mut [u64]) -> Self {
        let steps = Steps { to: [0; _], value: [0.0; _], cost: [0.0; _], lower: [0.0; _] };
        let (costs, stride) = (&map.costs, map.stride());
        Self { costs, stride, values, settled, improved: [0; _], buckets: [0; _], steps }
    }

    /// Settles the cells of a bucket, and queues the neighbours that they improve.
    pub fn advance(&mut self, metric: Metric, bucket: &mut [u32], queue: &mut Queue) {
        let fresh = self.settle(bucket);
        for batch in bucket[..fresh].chunks(BATCH) {
            if self.costs.len() > CACHED {
                self.fetch(batch);
            }
            let count = match metric {
                Metric::Octile => {
                    batch.chunks(8).fold(0, |count, few| self.spread_octile(few, count))
                }
                Metric::Smooth => {
                    batch.chunks(16).fold(0, |count, few| self.spread_smooth(few, count))
                }
            };
            for (bucket, &cell) in self.buckets.iter_mut().zip(&self.improved[..count]) {
                *bucket = queue.bucket(self.values[cell as usize]);
            }
            for (&bucket, &cell) in self.buckets.iter().zip(&self.improved[..count]) {
                queue.push(cell as usize, bucket);
            }
        }
    }

    /// Moves the cells that were not settled already to the start, and counts them.
    #[inline(never)]
    fn settle(&mut self, bucket: &mut [u32]) -> usize {
        let mut count = 0;
        for first in (0..bucket.len()).step_by(BATCH) {
            let mut fresh = 0;
            for &cell in bucket[first..bucket.len().min(first + BATCH)].iter().rev() {
                let (word, bit) = (&mut self.settled[cell as usize / 64], 1 << (cell % 64));
                fresh = fresh << 1 | u64::from(*word & bit == 0);
                *word |= bit;
            }
            for place in ones(fresh) {
                bucket[count] = bucket[first + place];
                count += 1;
            }
        }
        count
    }

    /// Reads round each cell in a loop so short that many wait for memory at once.
    #[inline(never)]
    fn fetch(&self, batch: &[u32]) {
        let mut seen = 0;
        for &cell in batch {
            for other in [cell as usize - self.stride, cell as usize, cell as usize + self.stride] {
                seen ^= self.values[other].to_bits() ^ u64::from(self.costs[other]);
            }
        }
        std::hint::black_box(seen);
    }

    /// Spreads from up to 8 cells, and adds to the `count` of those improved.
    #[inline(never)]
    fn spread_octile(&mut self, cells: &[u32], mut count: usize) -> usize {
        let (stride, values, mut better) = (self.stride, &mut *self.values, 0);
        for &cell in cells.iter().rev() {
            let cell = cell as usize;
            let (costs, own) = (around(self.costs, cell, stride), values[cell]);
            macro_rules! offer_to {
                ($($row:literal [$($column:literal)+])+) => {$(
                    let middle = cell - stride + $row * stride;
                    let row = &mut values[middle - 1..middle + 2];
                    $(better = 2 * better + lower(&mut row[$column], own + octile_step(&costs, $row, $column));)+
                )+};
            }
            offer_to!(2 [2 1 0] 1 [2 0] 0 [2 1 0]);
        }
        let offsets = [0, 1, 2, stride, stride + 2, 2 * stride, 2 * stride + 1, 2 * stride + 2];
        for bit in ones(better) {
            self.improved[count] = cells[bit / 8] + offsets[bit % 8] as u32 - stride as u32 - 1;
            count += 1;
        }
        count
    }

    /// Spreads from up to 16 cells, and adds to the `count` of those improved.
    #[inline(never)]
    fn spread_smooth(&mut self, cells: &[u32], mut count: usize) -> usize {
        let (stride, values, costs) = (self.stride, &mut *self.values, self.costs);
        let (steps, mut higher, mut waiting, mut better) = (&mut self.steps, 0, 0, 0);
        let mut sources = [[0.0; 4]; 16];
        for (&cell, source) in cells.iter().zip(&mut sources).rev() {
            let cell = cell as usize;
            let (row, row_costs) = (&values[cell - 1..cell + 2], &costs[cell - 1..cell + 2]);
            let (own, above, below) = (row[1], values[cell - stride], values[cell + stride]);
            let (along_x, along_y) = (drop_to(own, [row[0], row[2]]), drop_to(own, [above, below]));
            *source = [along_y, along_x, own, HALF[usize::from(row_costs[1])]];
            for (value, cost) in [
                (below, costs[cell + stride]),
                (above, costs[cell - stride]),
                (row[2], row_costs[2]),
                (row[0], row_costs[0]),
            ] {
                higher = 2 * higher + u64::from((own < value) & (cost != 0));
            }
        }
        let offsets = [stride - 1, stride + 1, 0, 2 * stride];
        for bit in ones(higher) {
            let (source, place) = (&sources[bit / 4], waiting % BATCH);
            let to = cells[bit / 4] as usize + offsets[bit % 4] - stride;
            (steps.to[place], steps.value[place]) = (to as u32, source[2]);
            steps.lower[place] = source[bit / 2 % 2];
            steps.cost[place] = source[3] + HALF[usize::from(costs[to])];
            waiting += 1;
        }
        for ((value, &cost), &lower) in
            steps.value[..waiting].iter_mut().zip(&steps.cost).zip(&steps.lower)
        {
            *value += smooth_step(cost, lower);
        }
        for (&to, &value) in steps.to.iter().zip(&steps.value[..waiting]).rev() {
            better = 2 * better + lower(&mut values[to as usize], value);
        }
        for place in ones(better) {
            self.improved[count] = steps.to[place];
            count += 1;
        }
        count
    }
}
