//! The routes of a crowd: one for each place that anyone is bound for, kept only while anyone is.

use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::party::{Party, Purpose};
use super::walker::{Status, Walker};
use crate::Problem;
use crate::nav::{Cell, Floor, Footprint, Plan, Route, Traveller};

/// The most cells that a crowd's routes may have between them.
const MOST_CELLS: usize = 1 << 26;
/// With more routes than this, it would take too long to tell them all of jams.
const MOST_REROUTED: usize = 32;
/// Each second, one who is held up adds this to the cost of its ground, and this share of the rest stays.
const JAM: u8 = 2;
const LINGER: f32 = 0.8;
const WORST_JAM: u8 = 12;

#[derive(Clone)]
struct Guide {
    plan: Plan,
    route: Option<Arc<Route>>,
    used: bool,
}

#[derive(Clone, Default)]
pub(super) struct Guides {
    all: Vec<Option<Guide>>,
    /// What jams add to the cost of cells, in order.
    jams: Vec<(Cell, u8)>,
}

impl Guide {
    fn serves(&self, party: &Party, floor: &Floor, exits: &[Footprint]) -> bool {
        let (layout, goals) = (floor.layout(), &self.plan.goals[..]);
        self.plan.traveller.radius == party.widest
            && match (&party.purpose, goals) {
                (Purpose::Leave, _) => goals == exits,
                (_, [goal]) if *goal == Footprint::disc(goal.center(), 0.0) => {
                    layout.cell_at(goal.center()) == layout.cell_at(party.goal)
                        || goal.center().distance(party.goal) < party.near
                }
                _ => false,
            }
    }
}

impl Guides {
    pub fn route(&self, party: &Party) -> Option<&Route> {
        self.all[party.guide? as usize].as_ref()?.route.as_deref()
    }

    pub fn count(&self) -> usize {
        self.all.iter().flatten().count()
    }

    /// Gives each party a route that is up to date, and frees the rest. Parties for which there is no
    /// room walk straight, and are an error.
    pub fn update(
        &mut self,
        parties: &mut [Party],
        floor: &Floor,
        exits: &[Footprint],
    ) -> Result<(), usize> {
        let most = (MOST_CELLS / floor.layout().size.iter().product::<usize>()).max(8);
        self.all.iter_mut().flatten().for_each(|guide| guide.used = false);
        let mut full = false;
        for party in parties.iter_mut().filter(|party| party.takes_route()) {
            if !party.guide.is_some_and(|index| self.serves(index as usize, party, floor, exits)) {
                party.goal = floor.push_out(party.goal, party.widest);
                party.guide = if full { None } else { self.find(party, floor, exits, most) };
                full = party.guide.is_none();
            }
            if let Some(guide) = party.guide.and_then(|index| self.all[index as usize].as_mut()) {
                guide.used = true;
            }
        }
        self.all.iter_mut().for_each(|guide| drop(guide.take_if(|guide| !guide.used)));
        if full { Err(most) } else { Ok(()) }
    }

    fn serves(&self, index: usize, party: &Party, floor: &Floor, exits: &[Footprint]) -> bool {
        self.all[index].as_ref().is_some_and(|guide| guide.serves(party, floor, exits))
    }

    fn find(
        &mut self,
        party: &Party,
        floor: &Floor,
        exits: &[Footprint],
        most: usize,
    ) -> Option<u32> {
        if let Some(index) =
            (0..self.all.len()).find(|&index| self.serves(index, party, floor, exits))
        {
            return Some(index as u32);
        }
        let index = self.all.iter().position(Option::is_none).unwrap_or(self.all.len());
        (index < most).then(|| {
            let goals = match party.purpose {
                Purpose::Leave => exits.to_vec(),
                _ => vec![Footprint::disc(party.goal, 0.0)],
            };
            let traveller = Traveller { radius: party.widest, ..Traveller::default() };
            let plan = Plan { goals, traveller, ..Plan::default() };
            self.all.resize(self.all.len().max(index + 1), None);
            self.all[index] = Some(Guide { plan, route: None, used: true });
            index as u32
        })
    }

    /// Works out the new routes, and repairs those that the floor has left behind.
    pub fn build(&mut self, floor: &Floor) {
        self.all.par_iter_mut().filter_map(Option::as_mut).for_each(|guide| {
            match &mut guide.route {
                None => guide.route = Some(Arc::new(Route::new(floor, guide.plan.clone()))),
                Some(route) if route.is_behind(floor) => Arc::make_mut(route).catch_up(floor),
                Some(_) => {}
            }
        });
    }

    /// Makes the ground dearer where agents are held up, so that those behind find another way.
    pub fn note_jams(&mut self, floor: &Floor, walkers: &[Walker]) {
        let (layout, were_clear) = (floor.layout(), self.jams.is_empty());
        self.jams.iter_mut().for_each(|(_, cost)| *cost = (f32::from(*cost) * LINGER) as u8);
        let held = walkers
            .iter()
            .filter(|walker| walker.status == Status::Walking && walker.stalled > 0.3);
        for walker in held.take(if self.count() <= MOST_REROUTED { usize::MAX } else { 0 }) {
            let ground = Footprint::disc(walker.position, 1.5 * walker.radius);
            self.jams.extend(ground.cells(layout, 0.71).map(|cell| (cell, JAM)));
        }
        self.jams.retain(|&(_, cost)| cost > 0);
        self.jams.sort_unstable();
        self.jams.dedup_by(|(cell, cost), (kept, total)| {
            *total = if cell == kept { (*total + *cost).min(WORST_JAM) } else { *total };
            cell == kept
        });
        if !(were_clear && self.jams.is_empty()) {
            let routes = self.all.par_iter_mut().filter_map(|guide| guide.as_mut()?.route.as_mut());
            routes.for_each(|route| Arc::make_mut(route).set_extra_costs(floor, &self.jams));
        }
    }
}

pub(super) fn too_many_routes(most: usize) -> Problem {
    Problem::new(format!(
        "the goals are in more than {most} cells, which is all the routes that fit on this map"
    ))
    .with_help("let agents share goals, or give the map larger cells")
}

/// Moves a disc by `shift` in steps too short to pass through a wall.
pub(super) fn slide(floor: &Floor, from: Vec2, shift: Vec2, radius: f32) -> Vec2 {
    let steps = (shift.length() / (0.9 * radius)).ceil().min(64.0);
    let step = (shift / steps).clamp_length_max(0.9 * radius);
    (0..steps as usize).fold(from, |at, _| floor.push_out(at + step, radius))
}
