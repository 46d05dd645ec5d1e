//! The ways from cells that have no way to the goal: out of walls, and to the nearest place to wait.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};

use super::follow::{STEPS, WALLED, Way, stepped, way_along};
use super::{Cell, Costs, Map};
use crate::lanes::V3;

/// Open ground is looked for this many cells round a cell in a wall, before the whole map is searched.
const SHALLOW: i32 = 3;

/// A way for each cell, in three bytes.
#[derive(Clone)]
pub(super) struct Ways(Vec<[i8; 3]>);

impl Ways {
    pub fn none(map: &Map) -> Self {
        Self(vec![[0, WALLED.y as i8, 0]; map.costs.len()])
    }

    pub fn set(&mut self, map: &Map, cell: Cell, way: Way) {
        // Truncating keeps the main axis the longer.
        let scale = 127.0 / way.x.abs().max(way.z.abs()).max(1e-6);
        self.0[map.index(cell)] = [way.x * scale, way.y, way.z * scale].map(|part| part as i8);
    }

    pub fn get(&self, map: &Map, cell: Cell) -> Way {
        let [x, sides, z] = self.0[map.index(cell)].map(f32::from);
        let direction = Vec2::new(x, z).normalize_or_zero();
        V3::new(direction.x, sides, direction.y)
    }

    /// The ways from each cell at which `costs` is infinite.
    pub fn stranded(map: &Map, costs: &Costs) -> Self {
        let mut ways = Self::none(map);
        let nearest = Costs::with_head_starts(map, costs.metric(), waiting_places(map, costs));
        for cell in cells(map).filter(|&cell| nearest.at(cell).is_finite()) {
            ways.set(map, cell, nearest.way(map, cell));
        }
        let mut seen: Vec<bool> = map.costs.iter().map(|&cost| cost > 0).collect();
        let by_wall = |&cell: &Cell| {
            map.cost(cell) > 0 && STEPS.iter().any(|&step| map.cost(stepped(cell, step)) == 0)
        };
        flood(map, cells(map).filter(by_wall).collect(), &mut seen, |cell, step| {
            ways.set(map, cell, way_along(map, cell, -step.as_vec2()));
        });
        ways
    }
}

/// Every cell of a map, row by row.
pub(super) fn cells(map: &Map) -> impl Iterator<Item = Cell> + use<> {
    let [width, height] = map.size();
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// Spreads from `front` over cells not yet `seen`, and calls `visit` with each and the step onto it.
fn flood(
    map: &Map,
    mut front: VecDeque<Cell>,
    seen: &mut [bool],
    mut visit: impl FnMut(Cell, IVec2),
) {
    while let Some(cell) = front.pop_front() {
        for step in STEPS {
            let next = stepped(cell, step);
            if map.holds(next) && !std::mem::replace(&mut seen[map.index(next)], true) {
                visit(next, step);
                front.push_back(next);
            }
        }
    }
}

/// In each region that is cut off, the cell that is nearest to a goal as the crow flies.
fn waiting_places(map: &Map, costs: &Costs) -> Vec<(Cell, f64)> {
    // A few dozen cells stand well enough for a goal area.
    let goals = || costs.goals.iter().step_by(costs.goals.len() / 64 + 1).map(|goal| goal.0);
    let gap =
        |[x, y]: Cell| goals().map(|[a, b]| x.abs_diff(a).pow(2) + y.abs_diff(b).pow(2)).min();
    let mut seen: Vec<bool> =
        map.costs.iter().zip(&costs.values).map(|(&cost, v)| cost == 0 || v.is_finite()).collect();
    let mut places = Vec::new();
    for first in cells(map).filter(|_| !costs.goals.is_empty()) {
        if !std::mem::replace(&mut seen[map.index(first)], true) {
            let mut best = (gap(first), first);
            flood(map, [first].into(), &mut seen, |cell, _| best = best.min((gap(cell), cell)));
            places.push((best.1, 0.0));
        }
    }
    places
}

/// The steps to the cells of the square ring at this distance.
pub(super) fn ring(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..reach).flat_map(move |at| {
        [[at, -reach], [reach, at], [-at, reach], [-reach, -at]].map(IVec2::from)
    })
}

/// From a cell near a wall's face, the way to the cheapest of the nearest open cells.
pub(super) fn way_out(map: &Map, costs: &Costs, cell: Cell) -> Option<Way> {
    let rank = |step: IVec2| (costs.at(stepped(cell, step)), step.length_squared());
    let best = (1..=SHALLOW).find_map(|reach| {
        let open = ring(reach).filter(|&step| map.cost(stepped(cell, step)) > 0);
        open.reduce(|best, step| if rank(step) < rank(best) { step } else { best })
    });
    best.map(|step| way_along(map, cell, step.as_vec2()))
}

/// The open cell nearest to `point`, in cells from the map's corner, unless the map is all wall.
pub(super) fn nearest_open(map: &Map, point: Vec2) -> Option<Cell> {
    let [width, height] = map.size();
    let point = point.max(Vec2::ZERO).min(Vec2::new(width as f32, height as f32));
    let own = [(point.x as usize).min(width - 1), (point.y as usize).min(height - 1)];
    if map.cost(own) > 0 {
        return Some(own);
    }
    let mut best = (f32::INFINITY, None);
    for reach in 1..width.max(height) as i32 {
        if best.0 < reach as f32 - 0.5 {
            break;
        }
        for cell in ring(reach).map(|step| stepped(own, step)).filter(|&cell| map.cost(cell) > 0) {
            let gap = point.distance(middle(cell));
            best = if gap < best.0 { (gap, Some(cell)) } else { best };
        }
    }
    best.1
}

/// A cell's centre, in cells from the map's corner.
pub(super) fn middle([x, y]: Cell) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}
