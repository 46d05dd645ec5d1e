//! A* for one traveller, over jump points where every open cell costs the same.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use super::connected::Connected;
use super::jumps::Lines;
use super::metric::{around, octile_step};
use super::path::{Puller, ROUNDING};
use super::queue::Queue;
use super::{Cell, Costs, Map, Metric, Path};
use crate::scratch::Scratch;

/// Finds paths on one map, as it was when the finder was made. A clone shares what was prepared,
/// so give one to each thread.
///
/// ```
/// use wildwind_core::nav::{Finder, Map, Metric};
///
/// let mut finder = Finder::new(&Map::new([5, 4], &[1; 20])?);
/// let path = finder.find(Metric::Smooth, [0, 0], [4, 3]).unwrap();
/// assert_eq!(path.corners, [[0, 0], [4, 3]]);
/// # Ok::<(), wildwind_core::Problem>(())
/// ```
#[derive(Clone)]
pub struct Finder {
    ground: Arc<Ground>,
    work: Scratch<Work>,
}

struct Ground {
    map: Map,
    connected: Connected,
    least_cost: f64,
    /// The rows and the columns, if the map has one cost.
    lines: Option<[Lines; 2]>,
    /// The octile cost to each of a few far-flung cells, laid out as the map's costs are.
    landmarks: Vec<Vec<f64>>,
}

/// The cost from the start, the place that the way came from, and the search that wrote them.
/// As a tuple, a table of these takes no memory until it is touched.
type Node = (f64, u32, u32);

#[derive(Default)]
struct Work {
    nodes: Vec<Node>,
    /// Even, and different in each search. A node has this mark once it is expanded, and one more until then.
    mark: u32,
    queue: Queue,
    due: Vec<u32>,
    puller: Puller,
    path: Path,
}

impl Finder {
    /// Prepares to search `map`, in a small part of the time that a whole field takes.
    pub fn new(map: &Map) -> Self {
        Self::with_landmarks(map, 0)
    }

    /// Prepares for many searches. It takes three whole fields more, whose costs tell a search which ways
    /// are dead ends (Goldberg and Harrelson 2005).
    pub fn for_many(map: &Map) -> Self {
        Self::with_landmarks(map, LANDMARKS)
    }

    fn with_landmarks(map: &Map, count: usize) -> Self {
        let connected = Connected::new(map);
        let least = map.least_cost();
        let even = map.costs.iter().copied().fold(least, u8::max) == least;
        let ground = Ground {
            map: map.clone(),
            landmarks: landmarks(map, &connected, count),
            connected,
            least_cost: least.into(),
            lines: even.then(|| Lines::of(map)),
        };
        Self { ground: Arc::new(ground), work: Scratch::default() }
    }

    /// Whether both cells are open, with a way between them. It takes no search.
    pub fn connects(&self, start: Cell, goal: Cell) -> bool {
        let Ground { map, connected, .. } = &*self.ground;
        let part = |cell| (map.cost(cell) > 0).then(|| connected.part(map.index(cell)));
        part(start).is_some_and(|own| part(goal) == Some(own))
    }

    /// The way from `start` to `goal`, if there is one. An octile path is a shortest one.
    /// A smooth path is that one pulled straight, so it is never longer.
    pub fn find(&mut self, metric: Metric, start: Cell, goal: Cell) -> Option<&Path> {
        if !self.connects(start, goal) {
            return None;
        }
        let (ground, work) = (&*self.ground, &mut *self.work);
        if work.nodes.is_empty() || work.mark == u32::MAX - 1 {
            (work.nodes, work.mark) = (vec![(0.0, 0, 0); ground.map.costs.len()], 0);
        }
        work.mark += 2;
        work.queue.restart(ground.least_cost * BUCKET);
        let [start, goal] = [start, goal].map(|cell| cell.map(|along| along + 1));
        Search { ground, work, stride: ground.map.stride(), goal, best: f64::INFINITY }.run(start);
        if metric == Metric::Smooth {
            work.puller.pull(&ground.map, &mut work.path);
        }
        Some(&work.path)
    }
}

const LANDMARKS: usize = 3;

/// Each is in the map's largest part, as far as can be from those before.
fn landmarks(map: &Map, connected: &Connected, count: usize) -> Vec<Vec<f64>> {
    let (mut fields, shore) = (Vec::<Vec<f64>>::new(), connected.shore());
    for _ in 0..count {
        let remoteness = |index: usize| {
            let to_corner = (index % map.stride() + index / map.stride()) as f64;
            fields.iter().map(|field| field[index]).reduce(f64::min).unwrap_or(-to_corner)
        };
        let ranked = shore.iter().map(|&index| (remoteness(index), index));
        let Some((_, index)) = ranked.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let goal = [index % map.stride() - 1, index / map.stride() - 1];
        fields.push(Costs::with_head_starts(map, Metric::Octile, vec![(goal, 0.0)]).values);
    }
    fields
}

/// Nodes whose estimates are within this many steps are taken in any order, and again if they improve.
const BUCKET: f64 = 0.5;

/// A column and a row, counting the wall round the map.
type Place = [usize; 2];

struct Search<'a> {
    ground: &'a Ground,
    work: &'a mut Work,
    stride: usize,
    goal: Place,
    /// The shortest way to the goal so far.
    best: f64,
}

impl Search<'_> {
    fn run(mut self, start: Place) {
        self.offer(start, 0.0, self.index(start));
        while self.work.queue.next_bucket(&mut self.work.due)
            && self.work.queue.current() <= self.work.queue.bucket(self.best)
        {
            while let Some(index) = self.work.due.pop() {
                self.expand(index as usize);
            }
        }
        self.work.path.length = self.best;
        self.trace(start);
    }

    #[inline(always)]
    fn index(&self, [x, y]: Place) -> usize {
        y * self.stride + x
    }

    #[inline(always)]
    fn place(&self, index: u32) -> Place {
        [index % self.stride as u32, index / self.stride as u32].map(|along| along as usize)
    }

    #[inline(always)]
    fn estimate(&self, place: Place, cost: f64) -> f64 {
        let [across, down] = [0, 1].map(|axis| place[axis].abs_diff(self.goal[axis]) as u32);
        let steps = f64::from(across.max(down)) + (SQRT_2 - 1.0) * f64::from(across.min(down));
        let (index, goal) = (self.index(place), self.index(self.goal));
        let mut least = steps * self.ground.least_cost;
        for field in &self.ground.landmarks {
            // In another part of the map both are infinite, and the comparison fails.
            let gap = (field[index] - field[goal]).abs();
            least = if gap > least { gap } else { least };
        }
        cost + least
    }

    #[inline(always)]
    fn offer(&mut self, place: Place, cost: f64, parent: usize) {
        let (index, mark) = (self.index(place), self.work.mark);
        let node = &mut self.work.nodes[index];
        if node.2 >= mark && node.0 <= cost + ROUNDING {
            return;
        }
        *node = (cost, parent as u32, mark + 1);
        let bucket = self.work.queue.bucket(self.estimate(place, cost));
        if place == self.goal {
            self.best = cost;
        } else if bucket <= self.work.queue.current() {
            self.work.due.push(index as u32);
        } else {
            self.work.queue.push(index, bucket);
        }
    }

    #[inline(always)]
    fn expand(&mut self, index: usize) {
        let (cost, parent, mark) = self.work.nodes[index];
        self.work.nodes[index].2 = self.work.mark;
        let place @ [x, y] = self.place(index as u32);
        let beaten = || self.best.is_finite() && self.estimate(place, cost) + ROUNDING >= self.best;
        if mark == self.work.mark || beaten() {
            return;
        }
        let costs = around(&self.ground.map.costs, index, self.stride);
        let Some(lines) = &self.ground.lines else {
            for (row, column) in [(0, 1), (1, 0), (1, 2), (2, 1), (0, 0), (0, 2), (2, 0), (2, 2)] {
                let step = octile_step(&costs, row, column);
                if step.is_finite() {
                    self.offer([x + column - 1, y + row - 1], cost + step, index);
                }
            }
            return;
        };
        let from = self.place(parent);
        let [across, down] = [0, 1].map(|axis| place[axis].abs_diff(from[axis]));
        if across == down {
            // Only the start: every other way ends with a straight jump.
            for forward in [false, true] {
                self.straight::<0>(lines, place, forward, cost, index);
                self.straight::<1>(lines, place, forward, cost, index);
                self.diagonal(lines, place, [forward, false], cost);
                self.diagonal(lines, place, [forward, true], cost);
            }
        } else if across > down {
            let forward = x > from[0];
            self.straight::<0>(lines, place, forward, cost, index);
            for (side, row) in [(false, costs[0]), (true, costs[2])] {
                if row[1] != 0 && row[if forward { 0 } else { 2 }] == 0 {
                    self.straight::<1>(lines, place, side, cost, index);
                    self.diagonal(lines, place, [forward, side], cost);
                }
            }
        } else {
            let forward = y > from[1];
            self.straight::<1>(lines, place, forward, cost, index);
            for (side, column) in [(false, 0), (true, 2)] {
                if costs[1][column] != 0 && costs[if forward { 0 } else { 2 }][column] == 0 {
                    self.straight::<0>(lines, place, side, cost, index);
                    self.diagonal(lines, place, [side, forward], cost);
                }
            }
        }
    }

    /// Offers the goal or the next corner along an axis, whichever comes first.
    #[inline(always)]
    fn straight<const AXIS: usize>(
        &mut self,
        lines: &[Lines; 2],
        mut place: Place,
        forward: bool,
        cost: f64,
        parent: usize,
    ) {
        let (from, goal) = (place[AXIS], self.goal[AXIS]);
        let (mut to, mut open) = lines[AXIS].jump(place[1 - AXIS], from, forward);
        if place[1 - AXIS] == self.goal[1 - AXIS] && (from.min(to)..=from.max(to)).contains(&goal) {
            (to, open) = (goal, true);
        }
        if open {
            place[AXIS] = to;
            let steps = f64::from(to.abs_diff(from) as u32);
            self.offer(place, cost + steps * self.ground.least_cost, parent);
        }
    }

    /// Walks a diagonal to its end, jumping straight from each cell. Its own cells need no nodes.
    #[inline(never)]
    fn diagonal(
        &mut self,
        lines: &[Lines; 2],
        mut place: Place,
        forward: [bool; 2],
        mut cost: f64,
    ) {
        let (parent, costs) = (self.index(place), &self.ground.map.costs);
        loop {
            let next @ [x, y] =
                [0, 1].map(|axis| if forward[axis] { place[axis] + 1 } else { place[axis] - 1 });
            let cost_at = |place| costs[self.index(place)];
            if cost_at(next).min(cost_at([x, place[1]])).min(cost_at([place[0], y])) == 0 {
                return;
            }
            (place, cost) = (next, cost + SQRT_2 * self.ground.least_cost);
            if place == self.goal {
                return self.offer(place, cost, parent);
            }
            self.straight::<0>(lines, place, forward[0], cost, parent);
            self.straight::<1>(lines, place, forward[1], cost, parent);
        }
    }

    /// Follows the parents back from the goal. Each leg is a diagonal, then a straight line.
    fn trace(&mut self, start: Place) {
        let cell = |place: Place| place.map(|along| along - 1);
        self.work.path.corners.clear();
        self.work.path.corners.push(cell(self.goal));
        let mut place = self.goal;
        while place != start {
            let from = self.place(self.work.nodes[self.index(place)].1);
            let steps = place[0].abs_diff(from[0]).min(place[1].abs_diff(from[1]));
            let bend = [0, 1].map(|axis| {
                if place[axis] > from[axis] { from[axis] + steps } else { from[axis] - steps }
            });
            if bend != place && bend != from {
                self.work.path.extend_to(cell(bend));
            }
            self.work.path.extend_to(cell(from));
            place = from;
        }
        self.work.path.corners.reverse();
    }
}
