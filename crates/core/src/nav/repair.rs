//! Mends a field after its map changes, touching only the cells whose values change.
//!
//! Cells are looked at in order of value, as in Lifelong Planning A* (Koenig, Likhachev and Furcy 2004).
//! One that has lost its way is forgotten until the search reaches its new value.

use super::costs::Work;
use super::metric::around;
use super::queue::Queue;
use super::seeds::{EXACT_REACH, seeds};
use super::{Cell, Costs, Map, Metric};

/// A value that would change by less than this share of itself is left alone, and the change spreads no
/// farther. Otherwise each obstacle's wake would fan out, ever fainter, to the map's edge.
const ROUNDING: f64 = 1e-7;

impl Costs {
    /// Brings the field up to date with `map`, in which only the cells from `low` to `high` have changed.
    /// Calls `changed` with each cell that it gives a new value, perhaps more than once.
    pub fn repair(&mut self, map: &Map, [low, high]: [Cell; 2], mut changed: impl FnMut(Cell)) {
        let near = |&(goal, _): &(Cell, f64)| {
            (0..2).all(|axis| {
                low[axis] <= goal[axis] + EXACT_REACH
                    && goal[axis] <= high[axis].saturating_add(EXACT_REACH)
            })
        };
        let former_seeds = self
            .goals
            .iter()
            .any(near)
            .then(|| std::mem::replace(&mut self.seeds, seeds(map, self.metric, &self.goals)));
        // A cell's cost also bears on the steps that pass beside it.
        let span = |axis: usize| {
            low[axis].saturating_sub(1)..high[axis].saturating_add(2).min(map.size()[axis])
        };
        let edited = || span(1).flat_map(|y| span(0).map(move |x| [x, y]));
        self.least_cost = edited()
            .map(|cell| map.cost(cell))
            .filter(|&cost| cost > 0)
            .fold(self.least_cost, u8::min);

        let Work { queue, bucket, waiting, .. } = &mut *self.work;
        let width = self.metric.least_step() * f64::from(self.least_cost);
        queue.restart(width);
        waiting.resize(self.values.len(), 0);
        let highest_seed = self.seeds.iter().map(|seed| seed.1).fold(0.0, f64::max);
        let mut mender = Mender {
            map,
            metric: self.metric,
            seeds: &self.seeds,
            highest_seed,
            values: &mut self.values,
            queue,
            waiting,
            width,
        };

        let reseeded = former_seeds
            .iter()
            .flat_map(|former| former.iter().chain(&self.seeds))
            .map(|seed| seed.0 as usize);
        for cell in edited().map(|cell| map.index(cell)).chain(reseeded) {
            let wanted = mender.wanted(cell, true);
            mender.wait_for(cell, wanted.min(mender.values[cell]));
        }
        while mender.queue.next_bucket(bucket) {
            for &cell in bucket.iter() {
                if mender.look_at(cell as usize) {
                    changed([cell as usize % map.stride() - 1, cell as usize / map.stride() - 1]);
                }
            }
        }
    }
}

struct Mender<'a> {
    map: &'a Map,
    metric: Metric,
    seeds: &'a [(u32, f64)],
    highest_seed: f64,
    values: &'a mut [f64],
    queue: &'a mut Queue,
    waiting: &'a mut [u32],
    width: f64,
}

impl Mender<'_> {
    /// The value that `cell` should have, given its neighbours'.
    #[inline(always)]
    fn wanted(&self, cell: usize, may_be_seed: bool) -> f64 {
        if self.map.costs[cell] == 0 {
            return f64::INFINITY;
        }
        let stride = self.map.stride();
        let value = self.metric.value_among(
            &around(self.values, cell, stride),
            &around(&self.map.costs, cell, stride),
        );
        let seed = may_be_seed
            .then(|| self.seeds.binary_search_by_key(&(cell as u32), |seed| seed.0).ok())
            .flatten();
        seed.map_or(value, |seed| value.min(self.seeds[seed].1))
    }

    /// Has `cell` looked at once the search reaches `value`, unless it will be by then anyway.
    #[inline(always)]
    fn wait_for(&mut self, cell: usize, value: f64) {
        let bucket = self.queue.bucket(value).max(self.queue.current() + 1);
        let mark = bucket as u32 | 1 << 31;
        let sooner = self.waiting[cell] != 0
            && (mark.wrapping_sub(self.waiting[cell]) << 1).cast_signed() >= 0;
        if value < f64::INFINITY && !sooner {
            self.waiting[cell] = mark;
            self.queue.push(cell, bucket);
        }
    }

    /// Settles, forgets or puts off `cell`. Gives whether its value changed.
    #[inline(always)]
    fn look_at(&mut self, cell: usize) -> bool {
        if self.waiting[cell] != self.queue.current() as u32 | 1 << 31 {
            return false;
        }
        self.waiting[cell] = 0;
        let now = (self.queue.current() + 1) as f64 * self.width;
        let (former, wanted) =
            (self.values[cell], self.wanted(cell, now <= self.highest_seed + 3.0 * self.width));
        let least = former.min(wanted);
        if least == f64::INFINITY
            || (former - wanted).abs() <= ROUNDING * least && !self.unsure(former)
        {
            return false;
        }
        if self.unsure(least) {
            self.wait_for(cell, least);
            return false;
        }
        self.values[cell] = if self.unsure(wanted) { f64::INFINITY } else { wanted };
        if self.unsure(wanted) {
            self.wait_for(cell, wanted);
        }
        let stride = self.map.stride();
        for other in [cell - stride, cell, cell + stride]
            .into_iter()
            .flat_map(|middle| [middle - 1, middle, middle + 1])
        {
            if other != cell && self.map.costs[other] != 0 && self.values[other] > least {
                self.wait_for(other, self.values[other].min(self.values[cell] + self.width));
            }
        }
        true
    }

    /// Whether the search has yet to reach `value`, so that what it rests on may still change.
    #[inline(always)]
    fn unsure(&self, value: f64) -> bool {
        self.queue.bucket(value) > self.queue.current()
    }
}
