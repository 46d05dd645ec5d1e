//! Crowds: walkers who make for their goals and keep out of one another's way.

mod area;
mod avoid;
mod contact;
mod def;
mod gait;
mod guide;
mod look;
mod orders;
mod party;
mod press;
mod search;
mod sieve;
mod solver;
mod start;
mod throng;
mod view;
mod walker;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

pub use def::CrowdDef;
pub use orders::{Agent, AgentState, Build, Event, Order};
pub(crate) use throng::Throng;
pub use walker::Status;

use crate::field::{Moment, Sampler, Shape, SphereDef};
use crate::frame::Model;
use crate::hash::StateHash;
use crate::lanes::{Simd, TRAY, Tray, V3, dispatch};
use crate::nav::{Floor, Footprint};
use crate::scratch::Scratch;
use crate::world::Tick;
use crate::{Problem, Random, bodies};
use guide::Guides;
use party::{Course, Parties, Purpose};
use search::Index;
use solver::{Outcome, Solver};
use walker::{Body, Manner, News, Walker, Who};

/// Agents to a task.
const TASK: usize = 2048;
/// Farther from the origin, an `f32` is too coarse for a step.
const FARTHEST: f32 = 1e6;

pub(crate) fn wgsl() -> Vec<String> {
    [avoid::wgsl(), gait::wgsl()].concat()
}

#[derive(Clone)]
pub(crate) struct Crowd {
    def: Arc<CrowdDef>,
    model: Arc<Model>,
    entrance: Arc<Shape>,
    random: Random,
    /// Every agent that ever lives, by id.
    walkers: Vec<Walker>,
    parties: Parties,
    guides: Guides,
    /// The ids that the `rate` has yet to let in, and how many of them are due.
    arrivals: Range<usize>,
    due: f32,
    /// The ids of the living, rising; out of date while `roll_changed`.
    living: Vec<u32>,
    roll_changed: bool,
    /// The largest radius and top speed among the living, and the most diameters a second that any walks.
    widest: f32,
    fastest: f32,
    pace: f32,
    senses: Scratch<Senses>,
    index: Scratch<OnceLock<Index>>,
}

/// Where the things that a crowd's anchors name are.
#[derive(Default)]
pub(crate) struct Senses {
    entrance: Option<Footprint>,
    exits: Vec<Footprint>,
    /// Held only during a step.
    floor: Option<Floor>,
    /// Each party that follows something, and where that is.
    goals: Vec<(usize, Vec2)>,
}

impl Crowd {
    pub fn new(def: &CrowdDef, random: Random, now: &Moment) -> Result<Self, Problem> {
        let mut crowd = Self {
            def: Arc::new(def.clone()),
            model: Arc::new(Model { bones: Vec::new(), parts: bodies::walker(def.height) }),
            entrance: Arc::new(Shape::Sphere(SphereDef::default())),
            random,
            walkers: Vec::new(),
            parties: Parties::default(),
            guides: Guides::default(),
            arrivals: 0..0,
            due: 0.0,
            living: Vec::new(),
            roll_changed: true,
            widest: 0.0,
            fastest: 0.0,
            pace: 0.0,
            senses: Scratch::default(),
            index: Scratch::default(),
        };
        crowd.populate(now)?;
        Ok(crowd)
    }

    /// Carries on from where `former`'s agents are, with the new builds and goals, if it made as many.
    pub fn resume(&mut self, former: &Self) {
        if self.arrivals.end != former.arrivals.end {
            return;
        }
        (self.arrivals, self.due) = (former.arrivals.clone(), former.due);
        for (id, was) in former.walkers.iter().enumerate() {
            if id == self.walkers.len() {
                self.enlist(Vec3::ZERO);
            }
            let Walker { position, height, velocity, motion, half_turn, stride, .. } = *was;
            let status = if was.status == Status::Arrived { Status::Walking } else { was.status };
            let news = News::default();
            self.walkers[id] = Walker {
                position,
                height,
                velocity,
                motion,
                half_turn,
                stride,
                status,
                news,
                ..self.walkers[id]
            };
            if status == Status::Gone {
                self.parties.quit(self.walkers[id].party, self.walkers[id].radius);
            }
        }
    }

    /// Lends out the memory that [`Self::sense`] fills.
    pub fn lend_senses(&mut self) -> Senses {
        std::mem::take(&mut *self.senses)
    }

    pub fn sense(&self, now: &Moment, senses: &mut Senses) {
        senses.entrance = Some(Footprint::of(&self.entrance, now));
        senses.floor = self.def.map.as_ref().and_then(|map| now.things.floor(map).ok().cloned());
        senses.exits.clear();
        senses.exits.extend(self.def.exits.iter().map(|exit| Footprint::of(exit, now)));
        senses.goals.clear();
        for (index, party) in self.parties.all.iter().enumerate() {
            if let Purpose::Follow(anchor) = &party.purpose {
                senses.goals.push((index, anchor.locate(now.time, now.things).xz()));
            }
        }
    }

    pub fn take_in(&mut self, senses: Senses) {
        senses.goals.iter().for_each(|&(party, goal)| self.parties.all[party].goal = goal);
        *self.senses = senses;
    }

    /// Brings the routes up to date, and once a second tells them of jams.
    fn find_ways(&mut self, tick: &Tick) {
        let Senses { floor: Some(floor), exits, .. } = &*self.senses else { return };
        // An order that is one too many for the routes is still carried out, in a straight line.
        let _ = self.guides.update(&mut self.parties.all, floor, exits);
        self.guides.build(floor);
        if self.def.reroute && tick.time.rem_euclid(1.0) < f64::from(tick.dt) * 0.999 {
            self.guides.note_jams(floor, &self.walkers);
        }
    }

    #[inline(always)]
    fn course(&self, walker: &Walker, from: Vec2) -> Course {
        let party = &self.parties.all[walker.party as usize];
        let route = self
            .senses
            .floor
            .as_ref()
            .and_then(|floor| Some((self.guides.route(party)?, floor.layout().cell)));
        party.course(from, &self.senses.exits, route)
    }

    /// Lists the living, if any have come, gone or changed.
    fn call_roll(&mut self) {
        if !std::mem::take(&mut self.roll_changed) {
            return;
        }
        self.living.clear();
        self.living.reserve(self.walkers.len());
        (self.widest, self.fastest, self.pace) = (0.0, 0.0, 0.0);
        for (id, walker) in
            (0..).zip(&mut self.walkers).filter(|(_, walker)| walker.status.is_alive())
        {
            walker.slot = self.living.len() as u32;
            self.living.push(id);
            self.widest = self.widest.max(walker.radius);
            self.fastest = self.fastest.max(walker.top_speed);
            self.pace = self.pace.max(walker.top_speed / (2.0 * walker.radius));
        }
    }

    /// Fills `bodies` and their places, one for each of the living.
    fn intend(
        &self,
        crowd: u32,
        dt: f32,
        fields: &[Option<Sampler>],
        bodies: &mut [Body],
        [xs, zs]: [&mut [f32]; 2],
    ) {
        const BATCH: usize = 256;
        let manner = Manner::new(&self.def, dt);
        let [xs, zs] = [xs, zs].map(|axis| axis.par_chunks_mut(BATCH));
        let batches = (bodies.par_chunks_mut(BATCH), xs, zs, self.living.par_chunks(BATCH));
        batches.into_par_iter().with_min_len(TASK / BATCH).for_each(|(bodies, xs, zs, ids)| {
            let mut flow = [[[0.0; BATCH]; 3]; 2];
            for (field, [x, y, z]) in fields.iter().zip(&mut flow) {
                let Some(field) = field else { continue };
                let mut points = V3 { x: [0.0; BATCH], y: [0.0; BATCH], z: [0.0; BATCH] };
                let mut velocities = points;
                for (nth, walker) in ids.iter().map(|&id| &self.walkers[id as usize]).enumerate() {
                    points.set(nth, walker.place().into());
                    velocities.set(nth, V3::new(walker.velocity.x, 0.0, walker.velocity.y));
                }
                field.sample_moving(
                    points.part(0..BATCH),
                    Some(velocities.part(0..BATCH)),
                    V3 { x, y, z }.first(ids.len()),
                );
            }
            // Two short loops overlap their roots and divisions far better than a long one.
            let mut outsets = [(Course::default(), [Vec2::ZERO; 2]); BATCH];
            for (nth, (outset, &id)) in outsets.iter_mut().zip(ids).enumerate() {
                let walker = &self.walkers[id as usize];
                let [steer, carry] = flow.each_ref().map(|[x, _, z]| Vec2::new(x[nth], z[nth]));
                let [steer, carry] = [steer, carry].map(|flow| {
                    if flow.abs().cmplt(Vec2::splat(FARTHEST)).all() { flow } else { Vec2::ZERO }
                });
                let start = match (walker.status, &self.senses.floor) {
                    (Status::Driven, _) => walker.position + walker.velocity * dt,
                    (_, Some(floor)) if carry != Vec2::ZERO => {
                        guide::slide(floor, walker.position, carry * dt, walker.radius)
                    }
                    _ => walker.position + carry * dt,
                };
                (xs[nth], zs[nth]) = start.into();
                *outset = (self.course(walker, start), [start, steer]);
            }
            for ((body, &id), &(course, outset)) in bodies.iter_mut().zip(ids).zip(&outsets) {
                let walker = &self.walkers[id as usize];
                let party = &self.parties.all[walker.party as usize];
                *body = Body {
                    who: Who { crowd, id },
                    ..walker.intend(&manner, party, course, outset)
                };
            }
        });
    }

    /// Takes what became of the living, who were listed from `first` on.
    fn finish(&mut self, simd: Simd, dt: f32, solver: &Solver, first: usize) {
        let (manner, parties, exits) =
            (Manner::new(&self.def, dt), &self.parties, &self.senses.exits);
        let leavers = self.walkers.par_chunks_mut(TASK).map(|walkers| {
            let (mut moves, mut bearings, mut any_left) = (Tray::default(), Tray::default(), false);
            let (mut living, mut outcomes) = ([0; TRAY], [Outcome::default(); TRAY]);
            for walkers in walkers.chunks_mut(TRAY) {
                let mut count = 0;
                // Outcomes are scattered, and a short loop waits for many at once.
                for (nth, walker) in
                    walkers.iter().enumerate().filter(|(_, walker)| walker.status.is_alive())
                {
                    (living[count], outcomes[count]) =
                        (nth, solver.outcome(first + walker.slot as usize));
                    count += 1;
                }
                for slot in 0..count {
                    moves.set(slot, &walkers[living[slot]].last_move(&outcomes[slot]));
                }
                dispatch!(simd, simd => manner.gait.follow_all(simd, count, &moves, &mut bearings));
                for slot in 0..count {
                    let walker = &mut walkers[living[slot]];
                    let party = &parties.all[walker.party as usize];
                    let index = first + walker.slot as usize;
                    walker.finish(
                        &manner,
                        party,
                        &outcomes[slot],
                        || solver.touched(index),
                        bearings.get(slot),
                    );
                    walker.news.left =
                        exits.iter().any(|exit| exit.distance(walker.position) <= 0.0);
                    any_left |= walker.news.left;
                }
            }
            any_left
        });
        if leavers.reduce(|| false, |a, b| a | b) {
            for id in 0..self.walkers.len() {
                if self.walkers[id].news.left {
                    self.remove(id);
                }
            }
        }
    }

    fn alive(&self) -> impl Iterator<Item = &Walker> {
        self.walkers.iter().filter(|walker| walker.status.is_alive())
    }

    /// Where the agent `id` is, or last was.
    pub fn agent(&self, id: u32) -> Option<Vec3> {
        self.walkers.get(id as usize).map(Walker::place)
    }

    /// The mean position of the living.
    pub fn center(&self) -> Vec3 {
        let count = self.alive().count().max(1) as f64;
        let sum =
            |axis: usize| self.alive().map(|walker| f64::from(walker.place()[axis])).sum::<f64>();
        Vec3::from_array([0, 1, 2].map(|axis| (sum(axis) / count) as f32))
    }

    /// The corners of a box round every agent.
    pub fn extent(&self) -> [Vec3; 2] {
        let margin = Vec3::new(self.def.radius, 0.0, self.def.radius) * 4.0;
        let places = self.walkers.iter().map(|walker| [walker.place(); 2]);
        let [low, high] =
            places.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        [low - margin, high + margin + Vec3::Y * self.def.height]
    }

    pub fn hash(&self, hash: &mut StateHash) {
        for walker in &self.walkers {
            hash.word(walker.status as u64);
            hash.reals(
                [walker.position, walker.velocity, walker.half_turn]
                    .into_iter()
                    .flat_map(|v| v.to_array()),
            );
        }
    }
}
