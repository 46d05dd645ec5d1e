//! A* smoothing: one traveller's path, widened into a field.
//!
//! Each cell near the path aims at a point a little farther along it. So an agent rounds each corner in a
//! curve, and one that is pushed aside comes back at a slant.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};

use super::floor::Seen;
use super::follow::{STEPS, Way, follow, stepped, way_along};
use super::path::line_cost;
use super::stranded::{Ways, cells, middle, nearest_open};
use super::{Cell, Finder, Floor, Map, Path, Plan, Sampling};

/// How a corridor is shaped, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Breadth {
    /// How far it reaches to either side of the path.
    pub reach: f32,
    /// How far along the path an agent aims.
    pub lookahead: f32,
}

#[derive(Clone)]
pub(crate) struct Corridor {
    /// Its goals are the start and the end.
    pub plan: Plan,
    pub seen: Seen,
    map: Map,
    ways: Ways,
}

/// Each cell that a path crosses, with the point of the path that is nearest to its centre.
type Line = Vec<(Cell, Vec2)>;

impl Corridor {
    pub fn new(floor: &Floor, plan: Plan, breadth: Breadth) -> Self {
        let (mut map, side) = (floor.map().clone(), floor.layout().cell);
        plan.traveller.survey(floor.map(), side, map.corners(), |cell, cost| map.set(cell, cost));
        let line = search(floor, &map, &plan).unwrap_or_default();

        // Spreading over open ground, and not through walls, finds the stretch that each cell can get to.
        let (mut ways, mut seen) = (Ways::none(&map), vec![false; map.costs.len()]);
        line.iter().for_each(|&(cell, _)| seen[map.index(cell)] = true);
        let mut front: VecDeque<_> =
            (0..).zip(&line).map(|(at, on)| (on.0, at, IVec2::ZERO)).collect();
        while let Some((cell, mut at, back)) = front.pop_front() {
            let gap = |at: usize| line.get(at).map_or(f32::MAX, |on| on.1.distance(middle(cell)));
            while back != IVec2::ZERO && gap(at + 1) < gap(at) {
                at += 1;
            }
            if gap(at) > (breadth.reach / side).max(1.5) {
                continue;
            }
            let aim = aim(&map, cell, &line[at..], breadth.lookahead / side);
            ways.set(&map, cell, way_along(&map, cell, aim.unwrap_or(back.as_vec2())));
            for (step, next) in STEPS.map(|step| (step, stepped(cell, step))) {
                // It spreads into the margin that the traveller keeps from walls, but not out again.
                let may_enter =
                    floor.map().cost(next) > 0 && (map.cost(cell) > 0 || map.cost(next) == 0);
                if may_enter && !std::mem::replace(&mut seen[map.index(next)], true) {
                    front.push_back((next, at, -step));
                }
            }
        }
        Self { plan, seen: floor.seen(), map, ways }
    }

    pub fn way(&self, cell: Cell) -> Way {
        self.ways.get(&self.map, cell)
    }

    pub fn direction(&self, point: Vec2, sampling: Sampling) -> Vec2 {
        let point = self.seen.layout().to_cells(point);
        follow(self.map.size(), point, sampling, |cell, _| self.way(cell))
    }
}

/// The path to the goal, or else to the nearest place that can be reached.
fn search(floor: &Floor, map: &Map, plan: &Plan) -> Option<Line> {
    let end = |which: usize| nearest_open(map, floor.layout().to_cells(plan.goals[which].center()));
    let (start, mut goal, mut finder) = (end(0)?, end(1)?, Finder::new(map));
    if !finder.connects(start, goal) {
        let gap = |cell: &Cell| cell[0].abs_diff(goal[0]).pow(2) + cell[1].abs_diff(goal[1]).pow(2);
        goal = cells(map).filter(|&cell| finder.connects(start, cell)).min_by_key(gap)?;
    }
    let mut line = vec![(start, middle(start))];
    for leg in finder.find(plan.metric, start, goal)?.corners.windows(2) {
        let (from, to) = (middle(leg[0]), middle(leg[1]));
        let on_leg = |cell| (cell, from + (middle(cell) - from).project_onto(to - from));
        line.extend(Path { corners: leg.into(), length: 0.0 }.cells().skip(1).map(on_leg));
    }
    Some(line)
}

/// From `cell` to the farthest point in sight of the line ahead, up to `lookahead` cells along it.
fn aim(map: &Map, cell: Cell, ahead: &[(Cell, Vec2)], lookahead: f32) -> Option<Vec2> {
    let within = ahead.iter().take_while(|on| on.1.distance(ahead[0].1) <= lookahead).count();
    let mut offsets = ahead.iter().take(within.max(2)).rev().filter_map(|&(other, point)| {
        // The point is not quite at the centre that was sighted, so the first step is checked too.
        let offset = point - middle(cell);
        let step = (offset / offset.abs().max_element()).as_ivec2();
        let is_clear = || line_cost(map, cell, other, |_, _| {}).is_some();
        (other != cell && map.cost(stepped(cell, step)) > 0 && is_clear()).then_some(offset)
    });
    offsets
        .next()
        .or_else(|| Some(middle(ahead.get(1).filter(|_| ahead[0].0 == cell)?.0) - middle(cell)))
}
