//! Dijkstra's search, as it spreads from cells whose values are final.
//!
//! Whether a neighbour improves is a coin toss, so nothing branches on it: each pass writes every
//! candidate to a list, and moves the list's end past only those that count.

use super::metric::{HALF, around, drop_to, octile_step, smooth_step};
use super::queue::Queue;
use super::{Map, Metric};

/// Cells that spread before those that they improve are queued.
const BATCH: usize = 64;
/// The front of a map with more cells than this does not stay in the cache.
const CACHED: usize = 1 << 19;

pub(super) struct Front<'a> {
    costs: &'a [u8],
    stride: u32,
    values: &'a mut [f64],
    settled: &'a mut [u64],
    improved: [u32; 8 * BATCH],
    steps: Steps,
}

/// Smooth steps that wait for their square roots, which are then taken several at a time.
struct Steps {
    from: [f64; 4 * BATCH],
    cost: [f64; 4 * BATCH],
    lower: [f64; 4 * BATCH],
}

impl<'a> Front<'a> {
    pub fn new(map: &'a Map, values: &'a mut [f64], settled: &'a mut [u64]) -> Self {
        let stride = map.stride() as u32;
        let steps = Steps { from: [0.0; _], cost: [0.0; _], lower: [0.0; _] };
        Self { costs: &map.costs, stride, values, settled, improved: [0; _], steps }
    }

    /// Settles the cells of a bucket, and queues the neighbours that they improve.
    pub fn advance(&mut self, metric: Metric, bucket: &mut [u32], queue: &mut Queue) {
        let fresh = self.settle(bucket);
        for batch in bucket[..fresh].chunks(BATCH) {
            if self.costs.len() > CACHED {
                self.fetch(batch);
            }
            let count = match metric {
                Metric::Octile => self.spread_octile(batch),
                Metric::Smooth => self.spread_smooth(batch),
            };
            for &cell in &self.improved[..count] {
                queue.push(cell as usize, queue.bucket(self.values[cell as usize]));
            }
        }
    }

    /// Moves the cells that were not settled already to the start, and counts them.
    fn settle(&mut self, bucket: &mut [u32]) -> usize {
        let mut count = 0;
        for place in 0..bucket.len() {
            let cell = bucket[place];
            let (word, bit) = (&mut self.settled[cell as usize / 64], 1 << (cell % 64));
            bucket[count] = cell;
            count += usize::from(*word & bit == 0);
            *word |= bit;
        }
        count
    }

    /// Reads round each cell in a loop so short that many wait for memory at once.
    fn fetch(&self, batch: &[u32]) {
        let (stride, mut seen) = (self.stride as usize, 0);
        for &cell in batch {
            for other in [cell as usize - stride, cell as usize, cell as usize + stride] {
                seen ^= self.values[other].to_bits() ^ u64::from(self.costs[other]);
            }
        }
        std::hint::black_box(seen);
    }

    #[inline(never)]
    fn spread_octile(&mut self, batch: &[u32]) -> usize {
        let (stride, mut count) = (self.stride as usize, 0);
        let (values, improved) = (&mut *self.values, &mut self.improved);
        for &cell in batch {
            let cell = cell as usize;
            let (costs, own) = (around(self.costs, cell, stride), values[cell]);
            macro_rules! offer_to {
                ($($row:literal [$($column:literal)+])+) => {$(
                    let first = cell - stride - 1 + $row * stride;
                    let row = &mut values[first..first + 3];
                    $(
                        let (former, value) = (row[$column], own + octile_step(&costs, $row, $column));
                        row[$column] = if value < former { value } else { former };
                        improved[count % improved.len()] = (first + $column) as u32;
                        count += usize::from(value < former);
                    )+
                )+};
            }
            offer_to!(0 [0 1 2] 1 [0 2] 2 [0 1 2]);
        }
        count
    }

    #[inline(never)]
    fn spread_smooth(&mut self, batch: &[u32]) -> usize {
        let (stride, mut count) = (self.stride as usize, 0);
        let (values, improved, costs) = (&mut *self.values, &mut self.improved, self.costs);
        let Steps { from, cost, lower } = &mut self.steps;
        for &cell in batch {
            let cell = cell as usize;
            let (own, half) = (values[cell], HALF[usize::from(costs[cell])]);
            let (beside, upright) = ([cell - 1, cell + 1], [cell - stride, cell + stride]);
            for (ahead, across) in [(beside, upright), (upright, beside)] {
                let drop = drop_to(own, [values[across[0]], values[across[1]]]);
                for other in ahead {
                    let place = count % from.len();
                    (improved[place], from[place], lower[place]) = (other as u32, own, drop);
                    cost[place] = half + HALF[usize::from(costs[other])];
                    count += usize::from((own < values[other]) & (costs[other] != 0));
                }
            }
        }
        for ((value, &cost), &lower) in from[..count].iter_mut().zip(&*cost).zip(&*lower) {
            *value += smooth_step(cost, lower);
        }
        let mut kept = 0;
        for (place, &value) in from[..count].iter().enumerate() {
            let cell = improved[place];
            let former = values[cell as usize];
            values[cell as usize] = if value < former { value } else { former };
            improved[kept % improved.len()] = cell;
            kept += usize::from(value < former);
        }
        kept
    }
}
