//! One agent: what it sets out to do in a step, and what it makes of the result.

use glam::{Vec2, Vec3};

use super::avoid::{Aim, Seen};
use super::contact::{SHOVE, SKIN};
use super::party::{Course, Party};
use super::solver::Outcome;
use super::{Agent, CrowdDef};

/// An agent takes up a new velocity in the time that it takes to walk this many radii.
const REACTION: f32 = 0.54;
/// And it takes up the velocity that it is pushed at in this many.
const YIELDING: f32 = 0.3;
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
    pub give: f32,
    /// The most that its velocity can change.
    pub agility: f32,
    /// The one way that it can walk; zero if it can walk any.
    pub facing: Vec2,
    /// The goal that it has arrived at; infinite if it has not.
    pub settled_round: Vec2,
    pub who: Who,
}

/// What the agents of one crowd share for one step.
pub(super) struct Manner {
    pub dt: f32,
    acceleration: f32,
    turns_slowly: bool,
    /// The tangent of half the most that an agent turns.
    turn: f32,
    patience: f32,
    /// Cycles of the legs for each radius walked.
    strides: f32,
}

impl Manner {
    pub fn new(def: &CrowdDef, dt: f32) -> Self {
        let turn = (def.max_turn.unwrap_or(FREE_TURN) * dt).min(170.0).to_radians();
        Self {
            dt,
            acceleration: def.max_acceleration,
            turns_slowly: def.max_turn.is_some(),
            turn: libm::tanf(turn / 2.0),
            patience: def.patience,
            strides: def.radius / (def.height * STRIDE),
        }
    }
}

impl Body {
    pub fn position(&self) -> Vec2 {
        Vec2::new(self.seen.x, self.seen.z)
    }

    /// Its velocity if nobody is in the way.
    #[inline(always)]
    pub fn walk(&self, mut wish: Vec2, dt: f32) -> Vec2 {
        let Seen { velocity_x, velocity_z, radius, busy, .. } = self.seen;
        if self.give == 0.0 {
            return Vec2::ZERO;
        }
        if self.facing != Vec2::ZERO {
            wish = self.facing * self.facing.dot(wish).max(0.0);
        }
        let (velocity, pace) = (Vec2::new(velocity_x, velocity_z), dt * self.aim.top_speed);
        let eagerness = (pace / (REACTION * radius + pace / 2.0)).min(1.0);
        let change = ((wish - velocity) * eagerness).clamp_length_max(self.agility);
        let next = (velocity + change).clamp_length_max(self.aim.top_speed);
        // One at its goal does not creep.
        let creeps = busy < 0.1
            && wish.length_squared().max(next.length_squared()) < 1e-4 * self.aim.top_speed;
        if creeps { Vec2::ZERO } else { next }
    }

    /// The place nearest to `place` that it can be moved to.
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
        let aim = (course.way * speed + steer * busy).clamp_length_max(self.top_speed);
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
            give,
            agility: manner.acceleration * manner.dt,
            facing: if manner.turns_slowly { self.facing() } else { Vec2::ZERO },
            settled_round: if arrived { party.goal } else { Vec2::INFINITY },
            who: Who::default(),
        }
    }

    /// Takes the step's result.
    #[inline(always)]
    pub fn finish<'a>(
        &mut self,
        manner: &Manner,
        party: &Party,
        Outcome { body, wish, walk, position }: Outcome,
        touched: impl Iterator<Item = &'a Body>,
    ) {
        if self.status == Status::Driven {
            self.motion = self.velocity;
        } else {
            self.motion = (position - body.position()) / manner.dt;
            let yielding = (manner.dt * self.top_speed / (YIELDING * self.radius)).min(1.0);
            // Far from the origin, rounding would pass for a push.
            let pushed = position != body.position() + walk * manner.dt;
            self.velocity = if pushed { walk.lerp(self.motion, yielding) } else { walk };
        }
        self.position = position;
        let speed = self.motion.length();
        let stride = self.stride + speed * manner.dt * manner.strides / self.radius;
        self.stride = stride - stride as u32 as f32;
        match manner.turns_slowly {
            true => self.turn_toward(wish, manner.turn),
            false => {
                self.turn_toward(self.velocity, manner.turn * (speed / self.top_speed).min(1.0))
            }
        }

        let (mut first, mut joins) = (None, false);
        for other in touched {
            first = first.or(Some(other.who));
            joins |=
                other.settled_round.distance(party.goal) < (self.radius + other.seen.radius) * SKIN;
        }
        self.news.bumped = self.news.bumped.or(first.filter(|_| !self.touching));
        self.touching = first.is_some();
        self.note_headway(manner, party, Vec2::new(body.aim.x, body.aim.z));
        self.note_arrival(party, body.aim.left, joins);
    }

    #[inline(always)]
    fn turn_toward(&mut self, way: Vec2, most: f32) {
        let (facing, length) = (self.facing(), way.length());
        if length > 0.02 * self.top_speed {
            let (across, along) = (facing.perp_dot(way), length + facing.dot(way));
            let tangent = if along > 1e-4 * length { across / along } else { f32::MAX };
            let turn = Vec2::new(1.0, tangent.clamp(-most, most));
            self.half_turn = self.half_turn.rotate(turn).normalize();
        }
    }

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
