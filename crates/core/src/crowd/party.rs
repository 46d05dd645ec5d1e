//! Agents who have the same goal, and so share a route.

use std::sync::Arc;

use glam::Vec2;

use crate::Anchor;
use crate::nav::{Footprint, Route};

/// The share of the ground that a settled group covers.
const PACKING: f32 = 0.55;

/// What a party is after.
#[derive(Clone, Default)]
pub(super) enum Purpose {
    /// Nothing: they go where `steer` takes them.
    #[default]
    Roam,
    /// The nearest exit.
    Leave,
    /// The place where they were stopped.
    Stand,
    /// A fixed point.
    Reach,
    /// A point that moves.
    Follow(Arc<Anchor>),
}

#[derive(Clone, Default)]
pub(super) struct Party {
    pub purpose: Purpose,
    pub goal: Vec2,
    /// How near the goal is near enough.
    pub near: f32,
    pub members: u32,
    /// The sum of the squares of its members' radii.
    pub bulk: f32,
    /// The largest radius that a member has had.
    pub widest: f32,
    /// The index of its route.
    pub guide: Option<u32>,
}

/// Where to go from some place.
#[derive(Clone, Copy, Default)]
pub(super) struct Course {
    /// A unit vector, or zero.
    pub way: Vec2,
    /// Metres to the goal.
    pub left: f32,
}

/// The way left for those who never arrive.
const ENDLESS: f32 = 1e15;

impl Party {
    pub fn new(purpose: Purpose, goal: Vec2) -> Self {
        Self { purpose, goal, ..Self::default() }
    }

    pub fn is_shared(&self) -> bool {
        self.members > 1 || self.near > 0.0
    }

    /// The radius of the ground that they take up round the goal.
    pub fn spread(&self) -> f32 {
        self.near + (self.bulk / PACKING).sqrt()
    }

    /// How much farther from the goal a settled member gets before it sets out again.
    pub fn slack(&self, radius: f32) -> f32 {
        radius * if matches!(self.purpose, Purpose::Follow(_)) { 3.0 } else { 6.0 }
    }

    pub fn takes_route(&self) -> bool {
        !matches!(self.purpose, Purpose::Roam | Purpose::Stand)
    }

    /// `route` comes with the side of its map's cells.
    #[inline(always)]
    pub fn course(&self, from: Vec2, exits: &[Footprint], route: Option<(&Route, f32)>) -> Course {
        let straight = match self.purpose {
            Purpose::Roam => Course { way: Vec2::ZERO, left: ENDLESS },
            Purpose::Leave => {
                let nearest =
                    exits.iter().min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
                Course { way: nearest.map_or(Vec2::ZERO, |exit| exit.way_in(from)), left: ENDLESS }
            }
            Purpose::Stand | Purpose::Reach | Purpose::Follow(_) => {
                let left = self.goal.distance(from);
                Course { way: (self.goal - from) / left.max(1e-9), left }
            }
        };
        let Some((route, cell)) = route else { return straight };
        match (route.direction(from), route.cost(from)) {
            (way, f32::INFINITY) => Course { way, left: ENDLESS },
            (way, cost) if way == Vec2::ZERO || cost < 2.0 * cell => straight,
            (way, cost) => Course { way, left: cost.max(straight.left) },
        }
    }
}

/// A crowd's parties. The place of one that has no members left is used again.
#[derive(Clone, Default)]
pub(super) struct Parties {
    pub all: Vec<Party>,
    free: Vec<u32>,
}

impl Parties {
    pub fn found(&mut self, party: Party) -> u32 {
        let index = self.free.pop().unwrap_or(self.all.len() as u32);
        self.all.resize_with(self.all.len().max(index as usize + 1), Party::default);
        self.all[index as usize] = party;
        // Leaving must not allocate.
        self.free.reserve(self.all.len() - self.free.len());
        index
    }

    pub fn join(&mut self, index: u32, radius: f32) {
        let party = &mut self.all[index as usize];
        (party.members, party.bulk) = (party.members + 1, party.bulk + radius * radius);
        party.widest = party.widest.max(radius);
    }

    pub fn quit(&mut self, index: u32, radius: f32) {
        let party = &mut self.all[index as usize];
        (party.members, party.bulk) = (party.members - 1, (party.bulk - radius * radius).max(0.0));
        if party.members == 0 {
            *party = Party::default();
            self.free.push(index);
        }
    }
}
