//! One traveller's way, and how it is pulled straight.

use super::{Cell, Map};

/// A way from a start to a goal, in straight lines between the centres of cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// What it costs: each stretch's length in cells, times the cost of the cell that it crosses.
    pub length: f64,
    /// The start, each cell at which it turns, and the goal.
    pub corners: Vec<Cell>,
}

impl Path {
    /// Each cell that it crosses, in order. Each is a step from the last, and no step cuts a corner.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let legs = self.corners.windows(2).flat_map(|leg| crossings(leg[0], leg[1]).skip(1));
        self.corners.first().copied().into_iter().chain(legs.map(|(cell, _)| cell))
    }

    /// Adds a corner, in place of the last if the way goes straight on there.
    pub(super) fn extend_to(&mut self, next: Cell) {
        if let [.., before, last] = self.corners[..] {
            let toward = |a: Cell, b: Cell| [a[0].cmp(&b[0]), a[1].cmp(&b[1])];
            if toward(before, last) == toward(last, next) {
                self.corners.pop();
            }
        }
        self.corners.push(next);
    }
}

/// The cells that a line between two centres crosses, each with the share of the line at which it is left.
fn crossings(from: Cell, to: Cell) -> impl Iterator<Item = (Cell, f64)> {
    let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as u64);
    let toward = [0, 1].map(|axis| if to[axis] < from[axis] { -1 } else { 1 });
    // In these units the line meets each edge of a cell at a whole number, so a corner is met exactly.
    let whole = 2 * across.max(1) * down.max(1);
    let gaps = [across, down].map(|count| (2 * whole).checked_div(2 * count).unwrap_or(2 * whole));
    let (mut edges, mut next, unit) = (gaps.map(|gap| gap / 2), Some(from), 1.0 / whole as f64);
    std::iter::from_fn(move || {
        let (cell, edge) = (next?, edges[0].min(edges[1]).min(whole));
        let mut beyond = cell;
        for axis in 0..2 {
            if edges[axis] == edge {
                beyond[axis] = cell[axis].wrapping_add_signed(toward[axis]);
                edges[axis] += gaps[axis];
            }
        }
        next = (cell != to).then_some(beyond);
        Some((cell, edge.cast_signed() as f64 * unit))
    })
}

/// What the straight way costs, unless it touches a wall.
/// Calls `passing` with each cell, and the cost to the middle of the stretch in it.
pub(super) fn line_cost(
    map: &Map,
    from: Cell,
    to: Cell,
    mut passing: impl FnMut(Cell, f64),
) -> Option<f64> {
    let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as f64);
    let length = (across * across + down * down).sqrt();
    let (mut total, mut last, mut entered) = (0.0, from, 0.0);
    for (cell, left) in crossings(from, to) {
        if [cell, [cell[0], last[1]], [last[0], cell[1]]].iter().any(|&cell| map.cost(cell) == 0) {
            return None;
        }
        let stretch = (left - entered) * length * f64::from(map.cost(cell));
        passing(cell, total + if cell == to { stretch } else { stretch / 2.0 });
        (total, last, entered) = (total + stretch, cell, left);
    }
    Some(total)
}

/// Working memory for pulling paths straight.
#[derive(Default)]
pub(super) struct Puller {
    /// The cells of the path so far, each with the cost to it.
    trail: Vec<(Cell, f64)>,
    pulled: Path,
}

impl Puller {
    /// Replaces stretches of `path` with straight lines that cost no more.
    pub fn pull(&mut self, map: &Map, path: &mut Path) {
        // A pull overshoots each bend, and one from the other end takes that back.
        for _ in 0..2 {
            path.corners.reverse();
            self.lay_trail(map, path);
            self.cut_across(map);
            if self.pulled.length < path.length - ROUNDING {
                std::mem::swap(path, &mut self.pulled);
            }
        }
    }

    fn lay_trail(&mut self, map: &Map, path: &Path) {
        self.trail.clear();
        self.trail.push((path.corners[0], 0.0));
        for leg in path.corners.windows(2) {
            let before = self.trail[self.trail.len() - 1].1;
            line_cost(map, leg[0], leg[1], |cell, cost| {
                self.trail.extend((cell != leg[0]).then_some((cell, before + cost)));
            });
        }
    }

    fn cut_across(&mut self, map: &Map) {
        let Self { trail, pulled } = self;
        pulled.corners.clear();
        pulled.corners.push(trail[0].0);
        pulled.length = 0.0;
        let mut from = 0;
        while from + 1 < trail.len() {
            let (cell, before) = trail[from];
            let cost_to = |to: usize| line_cost(map, cell, trail[to].0, |_, _| {});
            // The trail's costs are good to within a step, and on even ground any clear line will do.
            let slack = f64::from(map.cost(cell)) / 2.0;
            let (mut to, mut cost) = (from + 1, cost_to(from + 1).unwrap_or(f64::INFINITY));
            let mut too_far = trail.len();
            while to + 1 < too_far {
                let tried = if too_far == trail.len() {
                    (2 * to - from).min(too_far - 1)
                } else {
                    to.midpoint(too_far)
                };
                match cost_to(tried).filter(|&cost| cost <= trail[tried].1 - before + slack) {
                    Some(found) => (to, cost) = (tried, found),
                    None => too_far = tried,
                }
            }
            pulled.corners.push(trail[to].0);
            pulled.length += cost;
            from = to;
        }
    }
}

/// Two lengths that differ by less than this are the same.
pub(super) const ROUNDING: f64 = 1e-7;
