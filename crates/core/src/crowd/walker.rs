//! One agent: what it sets out to do in a step, and what it makes of the result.

use glam::{Vec2, Vec3};

use super::avoid::{Aim, Seen};
use super::contact::{SHOVE, SKIN};
use super::gait::{Bearing, Gait, Legs, Move};
use super::party::{Course, Party};
use super::solver::Outcome;
use super::{Agent, CrowdDef};
use crate::lanes::V2;

/// How easily one at its goal is pushed, against one under way.
const IDLE_GIVE: f32 = 4.0;
/// The priority of those who cannot be pushed, and how easily they still are while they walk.
const FIRM: (f32, f32) = (100.0, 1e-7);
/// Degrees a second by which a figure turns when it has no `max_turn`.
const FREE_TURN: f32 = 400.0;
/// A pair of paces, in heights.
const STRIDE: f32 = 0.8;

/// Where an agent is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// It has yet to come in.
    #[default]
    Waiting,
    /// It is on its way.
    Walking,
    /// It is at its goal, or has been stopped.
    Arrived,
    /// The game moves it.
    Driven,
    /// It has left or been removed.
    Gone,
}

impl Status {
    /// Whether it is in the world.
    pub fn is_alive(self) -> bool {
        !matches!(self, Self::Waiting | Self::Gone)
    }
}

/// What happened to an agent in the last step.
#[derive(Clone, Copy, Default)]
pub(super) struct News {
    pub entered: bool,
    pub arrived: bool,
    pub blocked: bool,
    pub left: bool,
    pub bumped: Option<Who>,
}

/// An [`Agent`] in half the bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Who {
    pub crowd: u32,
    pub id: u32,
}

impl From<Who> for Agent {
    fn from(Who { crowd, id }: Who) -> Self {
        Self { crowd: crate::Handle(crowd as usize), id }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Walker {
    pub position: Vec2,
    /// The velocity that it walks at, and that at which it last moved, which pushes add to.
    pub velocity: Vec2,
    pub motion: Vec2,
    pub height: f32,
    pub radius: f32,
    pub top_speed: f32,
    pub priority: f32,
    /// The cosine and sine of half its turn from +x toward +z, which unlike the turn's own has no seam.
    pub half_turn: Vec2,
    /// Where its legs are in their cycle.
    pub stride: f32,
    /// Seconds without headway.
    pub stalled: f32,
    /// How far from its goal it was when it arrived.
    pub settled_at: f32,
    pub party: u32,
    /// Its place among its crowd's living.
    pub slot: u32,
    pub status: Status,
    pub pushable: bool,
    pub blocked: bool,
    pub touching: bool,
    pub news: News,
}

/// An agent for the length of one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub seen: Seen<f32>,
    pub aim: Aim<f32>,
    pub legs: Legs<f32>,
    /// The goal that it has arrived at; infinite if it has not.
    pub settled_round: Vec2,
    pub who: Who,
}

/// What the agents of one crowd share for one step.
pub(super) struct Manner {
    pub dt: f32,
    acceleration: f32,
    patience: f32,
    pub gait: Gait<f32>,
}

impl Manner {
    pub fn new(def: &CrowdDef, dt: f32) -> Self {
        let turn = (def.max_turn.unwrap_or(FREE_TURN) * dt).min(170.0).to_radians();
        Self {
            dt,
            acceleration: def.max_acceleration,
            patience: def.patience,
            gait: Gait {
                dt,
                turns_slowly: def.max_turn.is_some().into(),
                turn: libm::tanf(turn / 2.0),
                strides: def.radius / (def.height * STRIDE),
            },
        }
    }
}

impl Body {
    #[inline(always)]
    pub fn position(&self) -> Vec2 {
        Vec2::new(self.seen.x, self.seen.z)
    }

    /// The place nearest to `place` that it can be moved to.
    #[inline(always)]
    pub fn within_reach(&self, place: Vec2) -> Vec2 {
        self.position() + (place - self.position()).clamp_length_max(self.seen.reach)
    }
}

impl Walker {
    pub fn place(&self) -> Vec3 {
        Vec3::new(self.position.x, self.height, self.position.y)
    }

    pub fn facing(&self) -> Vec2 {
        self.half_turn.rotate(self.half_turn)
    }

    pub fn face(&mut self, way: Vec2) {
        self.half_turn = (way.normalize_or(Vec2::X) + Vec2::X).normalize_or(Vec2::Y);
    }

    /// Sets out from `start`, which is where a current has carried it.
    #[inline(always)]
    pub fn intend(
        &self,
        manner: &Manner,
        party: &Party,
        course: Course,
        [start, steer]: [Vec2; 2],
    ) -> Body {
        let (arrived, driven) = (self.status == Status::Arrived, self.status == Status::Driven);
        // One who shares a goal stays wherever it is pushed; one with its own goes back to it.
        let rests = driven
            || arrived && (party.is_shared() || !self.pushable || self.settled_at > self.radius);
        let left = if rests { 0.0 } else { course.left };
        let busy = if driven { 1.0 } else { (left / (4.0 * self.radius)).min(1.0) };
        let speed = (self.top_speed * (left / (1.5 * self.radius)).min(1.0))
            .min((manner.acceleration * left).sqrt());
        let mut aim = course.way * speed;
        if steer != Vec2::ZERO {
            aim = (aim + steer * busy).clamp_length_max(self.top_speed);
        }
        let (priority, give) = match (self.pushable && !driven, rests) {
            (true, _) => (self.priority, give(self.priority) / (busy + (1.0 - busy) / IDLE_GIVE)),
            (false, false) => FIRM,
            (false, true) => (2.0 * FIRM.0, 0.0),
        };
        Body {
            seen: Seen {
                x: start.x,
                z: start.y,
                velocity_x: self.velocity.x,
                velocity_z: self.velocity.y,
                radius: self.radius,
                busy,
                priority,
                reach: self.top_speed * manner.dt * SHOVE,
            },
            aim: Aim { x: aim.x, z: aim.y, top_speed: self.top_speed, left },
            legs: Legs {
                give,
                agility: manner.acceleration * manner.dt,
                facing: if manner.gait.turns_slowly > 0.0 {
                    self.facing().into()
                } else {
                    V2::default()
                },
            },
            settled_round: if arrived { party.goal } else { Vec2::INFINITY },
            who: Who::default(),
        }
    }

    #[inline(always)]
    pub fn last_move(&self, outcome: &Outcome) -> Move<f32> {
        let driven = self.status == Status::Driven;
        Move {
            from: outcome.from.into(),
            to: outcome.to.into(),
            wish: outcome.wish.into(),
            walk: if driven { self.velocity } else { outcome.walk }.into(),
            driven: driven.into(),
            radius: self.radius,
            top_speed: self.top_speed,
            half_turn: self.half_turn.into(),
            stride: self.stride,
        }
    }

    /// Takes the step's result.
    #[inline(always)]
    pub fn finish<'a, Touched: Iterator<Item = &'a Body>>(
        &mut self,
        manner: &Manner,
        party: &Party,
        outcome: &Outcome,
        touched: impl FnOnce() -> Touched,
        Bearing { velocity, motion, half_turn, stride }: Bearing<f32>,
    ) {
        (self.position, self.velocity, self.motion) = (outcome.to, velocity.into(), motion.into());
        (self.half_turn, self.stride) = (half_turn.into(), stride);

        let was_touching = std::mem::take(&mut self.touching);
        let joins = outcome.touches && self.note_touches(party, was_touching, touched());
        self.note_headway(manner, party, outcome.aim);
        self.note_arrival(party, outcome.left, joins);
    }

    /// Returns whether any that it touches is at the same goal.
    #[inline(always)]
    fn note_touches<'a>(
        &mut self,
        party: &Party,
        was_touching: bool,
        touched: impl Iterator<Item = &'a Body>,
    ) -> bool {
        let mut joins = false;
        for other in touched {
            if !was_touching {
                self.news.bumped.get_or_insert(other.who);
            }
            self.touching = true;
            joins |=
                other.settled_round.distance(party.goal) < (self.radius + other.seen.radius) * SKIN;
        }
        joins
    }

    #[inline(always)]
    fn note_headway(&mut self, manner: &Manner, party: &Party, aim: Vec2) {
        let has_no_way = aim == Vec2::ZERO && party.takes_route();
        let held = self.status == Status::Walking
            && (has_no_way || self.motion.dot(aim) < 0.25 * aim.length_squared());
        let change = if held { manner.dt } else { -manner.dt };
        self.stalled = (self.stalled + change).clamp(0.0, manner.patience);
        self.news.blocked |= !self.blocked && self.stalled == manner.patience;
        self.blocked = self.stalled == manner.patience || self.blocked && self.stalled > 0.0;
    }

    /// `left` was its way to go as the step began; `joins` is whether it touches one who is at the same goal.
    #[inline(always)]
    fn note_arrival(&mut self, party: &Party, left: f32, joins: bool) {
        let distance = || self.position.distance(party.goal);
        match self.status {
            Status::Walking => {
                let there = left <= party.near + 0.5 * self.radius;
                if there || joins && (left < party.spread() || self.blocked) {
                    (self.status, self.settled_at, self.news.arrived) =
                        (Status::Arrived, distance(), true);
                }
            }
            Status::Arrived if distance() > self.settled_at + party.slack(self.radius) => {
                self.status = Status::Walking;
            }
            _ => {}
        }
    }
}

/// Two to the power of minus `priority`, with straight lines between the whole powers.
fn give(priority: f32) -> f32 {
    f32::from_bits(((127.0 - priority) * 8_388_608.0) as u32)
}
