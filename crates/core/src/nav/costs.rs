//! The cost to the nearest goal from every cell of a map.

use super::metric::{around, drop_to, octile_step, smooth_step};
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
        let Work { queue, bucket, .. } = &mut *self.work;
        queue.restart(self.metric.least_step() * f64::from(self.least_cost));
        for &(cell, value) in &self.seeds {
            self.values[cell as usize] = value;
            queue.push(cell as usize, queue.bucket(value));
        }
        // A bucket is narrower than any step, so each of its cells is final, and their order does not matter.
        while queue.next_bucket(bucket) {
            let mut front =
                Front { costs: &map.costs, stride: map.stride(), values: &mut self.values, queue };
            match self.metric {
                Metric::Octile => {
                    bucket.iter().for_each(|&cell| front.spread_octile(cell as usize))
                }
                Metric::Smooth => {
                    bucket.iter().for_each(|&cell| front.spread_smooth(cell as usize))
                }
            }
        }
    }
}

/// Dijkstra's search, as it spreads from cells whose values are final.
struct Front<'a> {
    costs: &'a [u8],
    stride: usize,
    values: &'a mut [f64],
    queue: &'a mut Queue,
}

impl Front<'_> {
    /// The values round `cell`, unless it has since moved to an earlier bucket and spread from there.
    #[inline(always)]
    fn due(&self, cell: usize) -> Option<[[f64; 3]; 3]> {
        (self.queue.bucket(self.values[cell]) == self.queue.current())
            .then(|| around(self.values, cell, self.stride))
    }

    #[inline(always)]
    fn offer(&mut self, cell: usize, former: f64, value: f64) {
        if value < former {
            self.values[cell] = value;
            let bucket = self.queue.bucket(value);
            if bucket != self.queue.bucket(former) {
                self.queue.push(cell, bucket);
            }
        }
    }

    #[inline(always)]
    fn spread_octile(&mut self, cell: usize) {
        let Some(values) = self.due(cell) else { return };
        let (costs, corner) = (around(self.costs, cell, self.stride), cell - self.stride - 1);
        macro_rules! offer_to {
            ($($row:literal $column:literal),+) => {$(
                let value = values[1][1] + octile_step(&costs, $row, $column);
                self.offer(corner + $row * self.stride + $column, values[$row][$column], value);
            )+};
        }
        offer_to!(0 1, 1 0, 1 2, 2 1, 0 0, 0 2, 2 0, 2 2);
    }

    #[inline(always)]
    fn spread_smooth(&mut self, cell: usize) {
        let Some(values) = self.due(cell) else { return };
        let (costs, corner, own) =
            (around(self.costs, cell, self.stride), cell - self.stride - 1, values[1][1]);
        let (along_x, along_y) = (
            drop_to(own, [values[1][0], values[1][2]]),
            drop_to(own, [values[0][1], values[2][1]]),
        );
        macro_rules! offer_to {
            ($($row:literal $column:literal $lower:ident),+) => {$(
                if own < values[$row][$column] {
                    let value = own + smooth_step(octile_step(&costs, $row, $column), $lower);
                    self.offer(corner + $row * self.stride + $column, values[$row][$column], value);
                }
            )+};
        }
        offer_to!(0 1 along_x, 2 1 along_x, 1 0 along_y, 1 2 along_y);
    }
}
