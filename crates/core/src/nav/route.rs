//! The way to a goal from everywhere on a floor, for one kind of agent.

use std::sync::OnceLock;

use glam::Vec2;

use super::floor::Seen;
use super::follow::{Place, WALLED, Way, follow, stepped};
use super::stranded::{Ways, cells, nearest_open, ring, way_out};
use super::{Cell, Costs, Floor, Footprint, Map, Metric, Sampling, Traveller};
use crate::lanes::Real;

/// A metre farther from a threat is worth this many metres of running.
const FEAR: f64 = 1.2;
/// Within this many metres of a threat, ground costs [`DANGER`] times as much.
const BERTH: f32 = 3.0;
const DANGER: u8 = 10;

/// What a route is for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// It leads to the nearest of these. One that covers no open cell counts as the nearest that is open.
    pub goals: Vec<Footprint>,
    /// Whether they are threats instead, which it leads away from.
    pub flees: bool,
    /// Who takes it.
    pub traveller: Traveller,
    /// How ways are measured.
    pub metric: Metric,
}

/// The way to a goal from everywhere on a floor. Places are in metres, as x and z.
///
/// It is a plain value that many threads may read: share it in an `Arc`, and drop it to free it.
#[derive(Clone)]
pub struct Route {
    plan: Plan,
    seen: Seen,
    /// The floor as the traveller sees it.
    map: Map,
    costs: Costs,
    extra: Vec<(Cell, u8)>,
    /// Worked out when someone first stands where there is no way.
    stranded: OnceLock<Ways>,
}

impl Route {
    /// Works out the whole route.
    pub fn new(floor: &Floor, plan: Plan) -> Self {
        Self::with_extra(floor, plan, Vec::new())
    }

    fn with_extra(floor: &Floor, plan: Plan, extra: Vec<(Cell, u8)>) -> Self {
        let mut map = floor.map().clone();
        resurvey(&mut map, floor, &plan.traveller, &extra, floor.map().corners());
        let mut costs = Costs::with_head_starts(&map, plan.metric, goal_cells(floor, &map, &plan));
        if plan.flees {
            costs = refuges(&mut map, &costs, f64::from(BERTH / floor.layout().cell));
        }
        Self { plan, seen: floor.seen(), map, costs, extra, stranded: OnceLock::new() }
    }

    /// What it is for.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn seen(&self) -> &Seen {
        &self.seen
    }

    /// Whether the floor has changed since the route last saw it.
    pub fn is_behind(&self, floor: &Floor) -> bool {
        !floor.is_as(&self.seen)
    }

    /// Repairs it in place, wherever the floor has changed.
    pub fn catch_up(&mut self, floor: &Floor) {
        match floor.changes_since(&self.seen).filter(|_| !self.plan.flees) {
            _ if !self.is_behind(floor) => {}
            Some(changes) => {
                for changed in changes {
                    let cell = floor.layout().cell;
                    self.repair(floor, self.plan.traveller.touched(&self.map, cell, changed));
                }
                self.seen = floor.seen();
                let goals = goal_cells(floor, &self.map, &self.plan);
                if goals != self.costs.goals {
                    self.costs = Costs::with_head_starts(&self.map, self.plan.metric, goals);
                }
            }
            None => *self = Self::with_extra(floor, self.plan.clone(), self.extra.clone()),
        }
    }

    /// Replaces the costs that are added to open cells, as for a jam, and repairs the route.
    pub fn set_extra_costs(&mut self, floor: &Floor, extra: &[(Cell, u8)]) {
        self.catch_up(floor);
        let cells = self.extra.iter().chain(extra).map(|&(cell, _)| cell);
        let corners = cells.filter(|&cell| self.map.holds(cell)).map(|cell| [cell; 2]);
        let Some(changed) = corners.reduce(joined).filter(|_| self.extra != extra) else { return };
        extra.clone_into(&mut self.extra);
        match self.plan.flees {
            true => *self = Self::with_extra(floor, self.plan.clone(), self.extra.clone()),
            false => self.repair(floor, changed),
        }
    }

    fn repair(&mut self, floor: &Floor, corners: [Cell; 2]) {
        resurvey(&mut self.map, floor, &self.plan.traveller, &self.extra, corners);
        self.costs.repair(&self.map, corners, |_| {});
        self.stranded.take();
    }

    /// The unit direction to walk from `point`; zero in a goal's cell. In a wall it leads out, and where
    /// the goal cannot be reached it leads to the nearest place that can, and is zero there.
    #[inline]
    pub fn direction(&self, point: Vec2) -> Vec2 {
        self.direction_by(point, Sampling::Blended)
    }

    /// [`Route::direction`], read between cells in either way.
    pub fn direction_by(&self, point: Vec2, sampling: Sampling) -> Vec2 {
        let point = self.seen.layout().to_cells(point);
        follow(self.map.size(), point, sampling, |cell, is_own| self.way(cell, is_own))
    }

    /// The way on from a cell. That out of a wall is of use only to a point whose own cell it is.
    #[inline(always)]
    pub(crate) fn way(&self, cell: Cell, is_own: bool) -> Way {
        match self.costs.values[self.map.index(cell)].is_finite() {
            true => self.costs.way(&self.map, cell),
            false => self.stranded_way(cell, is_own),
        }
    }

    fn stranded_way(&self, cell: Cell, is_own: bool) -> Way {
        let near = match (self.map.cost(cell), is_own) {
            (0, false) => Some(WALLED),
            (0, true) => way_out(&self.map, &self.costs, cell),
            _ => None,
        };
        near.unwrap_or_else(|| {
            let ways = self.stranded.get_or_init(|| Ways::stranded(&self.map, &self.costs));
            ways.get(&self.map, cell)
        })
    }

    /// The cost from `point` to the goal, in metres times the ground's cost; infinite where there is no way.
    pub fn cost(&self, point: Vec2) -> f32 {
        let layout = self.seen.layout();
        let place = Place::new(layout.to_cells(point).into(), layout.size.map(|side| side as f32));
        let costs = place.corners().map(|cell| self.cost_at(cell.map(|at| at as usize)));
        Some(mean_cost(&place, costs)).filter(|&cost| cost >= 0.0).unwrap_or(f32::INFINITY)
    }

    /// The cost from a cell, or -1 where there is no way.
    pub(crate) fn cost_at(&self, cell: Cell) -> f32 {
        let cost = self.costs.at(cell) as f32 * self.seen.layout().cell;
        if cost.is_finite() { cost } else { -1.0 }
    }
}

/// Blends those of the costs at a place's corners that are not negative, or gives -1 if there are none.
#[inline(always)]
pub(crate) fn mean_cost<F: Real>(place: &Place<F>, costs: [F; 4]) -> F {
    let (mut sum, mut total) = (costs[0].zero(), costs[0].zero());
    for (cost, weight) in costs.into_iter().zip(place.weights()) {
        let weight = (weight + 1e-6).only(cost.above(-0.5));
        (sum, total) = (sum + cost * weight, total + weight);
    }
    F::select(total.above(0.0), sum / total.at_least(1e-9), sum.constant(-1.0))
}

/// The corners of the rectangle round two others.
fn joined(a: [Cell; 2], b: [Cell; 2]) -> [Cell; 2] {
    [[0, 1].map(|axis| a[0][axis].min(b[0][axis])), [0, 1].map(|axis| a[1][axis].max(b[1][axis]))]
}

/// Brings the cells of a traveller's `map` that are between two corners up to date with the floor.
fn resurvey(
    map: &mut Map,
    floor: &Floor,
    traveller: &Traveller,
    extra: &[(Cell, u8)],
    corners: [Cell; 2],
) {
    traveller.survey(floor.map(), floor.layout().cell, corners, |cell, cost| map.set(cell, cost));
    for &(cell, more) in extra {
        if joined(corners, [cell; 2]) == corners && map.cost(cell) > 0 {
            map.set(cell, map.cost(cell).saturating_add(more));
        }
    }
}

fn goal_cells(floor: &Floor, map: &Map, plan: &Plan) -> Vec<(Cell, f64)> {
    let (layout, mut goals) = (floor.layout(), Vec::new());
    for goal in &plan.goals {
        let known = goals.len();
        goals.extend(goal.cells(layout, 0.0).filter(|&cell| map.cost(cell) > 0));
        if goals.len() == known {
            goals.extend(nearest_open(map, layout.to_cells(goal.center())));
        }
    }
    goals.into_iter().map(|cell| (cell, 0.0)).collect()
}

/// The cost of fleeing. Each place that is farther from the threats than all round it is a goal, and the
/// farthest have a head start, so that an agent runs for a door and not into the nearest corner.
fn refuges(map: &mut Map, threats: &Costs, berth: f64) -> Costs {
    let reached = |cell: &Cell| threats.at(*cell).is_finite();
    let is_peak = |&cell: &Cell| {
        let others = ring(1).map(|step| stepped(cell, step));
        others.filter(reached).all(|other| threats.at(other) <= threats.at(cell))
    };
    let peaks: Vec<Cell> = cells(map).filter(reached).filter(is_peak).collect();
    let farthest = peaks.iter().map(|&cell| threats.at(cell)).fold(0.0, f64::max);
    for cell in cells(map).filter(|&cell| threats.at(cell) < berth) {
        let nearness = 1.0 - threats.at(cell) / berth;
        map.set(cell, map.cost(cell).saturating_mul(1 + (nearness * f64::from(DANGER)) as u8));
    }
    let goals = peaks.into_iter().map(|cell| (cell, FEAR * (farthest - threats.at(cell))));
    Costs::with_head_starts(map, threats.metric(), goals.collect())
}
