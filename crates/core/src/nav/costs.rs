//! The cost to the nearest goal from every cell of a map.

use super::front::Front;
use super::queue::Queue;
use super::seeds::seeds;
use super::{Cell, Map, Metric};
use crate::Problem;
use crate::scratch::Scratch;

/// The cost to the nearest goal from each cell, in cells' lengths times their costs. It takes eight bytes
/// to a cell, and four more once it has been repaired.
///
/// ```
/// use wildwind_core::nav::{Costs, Map, Metric};
///
/// let map = Map::new([5, 4], &[1; 20])?;
/// assert_eq!(Costs::new(&map, Metric::Smooth, &[[0, 0]])?.at([4, 3]), 5.0);
/// # Ok::<(), wildwind_core::Problem>(())
/// ```
#[derive(Clone)]
pub struct Costs {
    pub(super) metric: Metric,
    size: [usize; 2],
    /// Laid out as the map's costs are. In `f32`, a long way would gather more error than a step is long.
    pub(crate) values: Vec<f64>,
    pub(super) goals: Vec<(Cell, f64)>,
    pub(super) seeds: Vec<(u32, f64)>,
    /// No open cell of the map is cheaper than this.
    pub(super) least_cost: u8,
    pub(super) work: Scratch<Work>,
}

#[derive(Default)]
pub(super) struct Work {
    pub queue: Queue,
    pub bucket: Vec<u32>,
    /// For a rebuild: a bit for each cell whose value is final.
    pub settled: Vec<u64>,
    /// For a repair: the bucket that each cell last joined, plus one, while it waits there.
    pub waiting: Vec<u32>,
}

impl Costs {
    /// The cost to the nearest of `goals`, which must be open cells.
    pub fn new(map: &Map, metric: Metric, goals: &[Cell]) -> Result<Self, Problem> {
        goals.iter().try_for_each(|&goal| map.check_open("goal", goal))?;
        Ok(Self::with_head_starts(map, metric, goals.iter().map(|&goal| (goal, 0.0)).collect()))
    }

    /// The least of each goal's own value, zero or more, plus the cost to it. A goal counts while it is open.
    pub fn with_head_starts(map: &Map, metric: Metric, goals: Vec<(Cell, f64)>) -> Self {
        let mut costs = Self {
            metric,
            size: map.size(),
            values: Vec::new(),
            goals,
            seeds: Vec::new(),
            least_cost: 1,
            work: Scratch::default(),
        };
        costs.rebuild(map);
        costs
    }

    /// How ways are measured.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The cost from `cell`: infinite in a wall, off the map, and where there is no way.
    #[inline]
    pub fn at(&self, [x, y]: Cell) -> f64 {
        let [width, height] = self.size;
        if x < width && y < height {
            self.values[(y + 1) * (width + 2) + x + 1]
        } else {
            f64::INFINITY
        }
    }

    /// Each row of costs, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        let [width, height] = self.size;
        self.values.chunks(width + 2).skip(1).take(height).map(move |row| &row[1..=width])
    }

    /// Works everything out afresh.
    pub fn rebuild(&mut self, map: &Map) {
        (self.size, self.least_cost, self.seeds) =
            (map.size(), map.least_cost(), seeds(map, self.metric, &self.goals));
        self.values.clear();
        self.values.resize(map.costs.len(), f64::INFINITY);
        let Work { queue, bucket, settled, .. } = &mut *self.work;
        queue.restart(self.metric.least_step() * f64::from(self.least_cost));
        for &(cell, value) in &self.seeds {
            self.values[cell as usize] = value;
            queue.push(cell as usize, queue.bucket(value));
        }
        settled.clear();
        settled.resize(map.costs.len().div_ceil(64), 0);
        // A bucket is narrower than any step, so each of its cells is final, and their order does not matter.
        let mut front = Front::new(map, &mut self.values, settled);
        while queue.next_bucket(bucket) {
            front.advance(self.metric, bucket, queue);
        }
    }
}
