//! Where the feet go. A planted foot stays where it landed, and a swinging one aims at the place on
//! the path that he will pass over next.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Quat, Vec3};

use super::ActorDef;
use super::gait::Gait;
use super::rig::SIDES;
use crate::bodies::build::smoothstep;

/// Longer steps are divided, so that no footfall is missed.
const LONGEST_STEP: f32 = 1.0 / 100.0;
/// His gait answers to the path this many seconds either side of now, which rounds its corners.
const FORESIGHT: f64 = 0.15;
/// Slower than this, in metres a second, he is standing.
const STILL: f32 = 0.02;
/// A planted foot this far behind him, in metres, leaves the ground early.
const OVERSTRETCH: f32 = 0.62;

/// Everything about an actor that changes.
#[derive(Clone, Debug)]
pub struct ActorState {
    pub(super) time: f64,
    /// From 0 to 1 through a stride, which starts as the left foot lands.
    pub(super) phase: f32,
    /// In radians about y, from +z.
    pub(super) heading: f32,
    /// In metres a second, for a figure of the rig's size.
    pub(super) speed: f32,
    pub(super) feet: [Foot; 2],
}

/// One foot, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foot {
    /// The ground under its ankle, were it flat.
    pub ground: Vec3,
    pub heading: f32,
    /// How far its heel is up, in radians; below zero its toes are.
    pub pitch: f32,
    /// How far through its swing it is, from 0 to 1. It is 0 while planted.
    pub swing: f32,
    /// The pitch and the phase at which it last left the ground.
    lifted: [f32; 2],
}

/// The shortest turn from one heading to another.
fn turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// The heading of a move, unless it is less than `least` across the ground.
fn heading_of(moved: Vec3, least: f32) -> Option<f32> {
    (moved.with_y(0.0).length() > least).then(|| libm::atan2f(moved.x, moved.z))
}

/// The heading of the path's last move before `time`, or else of its first.
fn resting_heading(def: &ActorDef, time: f64) -> f32 {
    let legs = def.path.keys().windows(2);
    let moves = legs.filter_map(|leg| Some((leg[0].0, heading_of(leg[1].1 - leg[0].1, 0.0)?)));
    let latest = moves.reduce(|kept, later| if later.0 <= time { later } else { kept });
    latest.map_or(0.0, |(_, heading)| heading)
}

/// The height of a swinging foot, from 0 to 1. It peaks early, and comes down without skimming.
pub(super) fn kick(swing: f32) -> f32 {
    swing * (1.0 - swing) * (1.2 + 7.3 * (1.0 - swing) * (1.0 - swing))
}

impl ActorState {
    /// He is set down standing a little before `time`, which leaves him time to find his stride.
    pub(super) fn new(def: &ActorDef, time: f64) -> Self {
        const RUN_UP: f32 = 2.0;
        let start = time - f64::from(RUN_UP);
        let heading = resting_heading(def, start);
        let feet = SIDES.map(|side| Foot {
            ground: footing(def, start, heading, side.sign * Gait::at(0.0).track),
            heading,
            ..Foot::default()
        });
        let mut state = Self { time: start, phase: 0.1, heading, speed: 0.0, feet };
        state.advance(def, time, RUN_UP);
        state
    }

    /// Every number in the state but the time, in a fixed order.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let feet = self.feet.into_iter().flat_map(|foot| {
            let Foot { ground, heading, pitch, swing, lifted } = foot;
            ground.to_array().into_iter().chain([heading, pitch, swing]).chain(lifted)
        });
        [self.phase, self.heading, self.speed].into_iter().chain(feet)
    }

    pub(super) fn advance(&mut self, def: &ActorDef, time: f64, dt: f32) {
        let pieces = (dt / LONGEST_STEP).ceil().max(1.0);
        let piece = dt / pieces;
        for left in (0..pieces as u32).rev() {
            self.time = time - f64::from(piece) * f64::from(left);
            self.follow_path(def, piece);
            self.move_feet(def, piece);
        }
    }

    fn follow_path(&mut self, def: &ActorDef, dt: f32) {
        let [before, now, after] = [-FORESIGHT, 0.0, FORESIGHT].map(|t| def.path.at(self.time + t));
        let metres_at_unit_speed = 2.0 * FORESIGHT as f32 * def.scale();
        self.speed = (now.distance(before) + now.distance(after)) / metres_at_unit_speed;
        if let Some(wanted) = heading_of(after - before, STILL * metres_at_unit_speed) {
            let turned = turn(self.heading, wanted) * (1.0 - libm::expf(-12.0 * dt));
            self.heading = turn(0.0, self.heading + turned);
        }
    }

    fn move_feet(&mut self, def: &ActorDef, dt: f32) {
        let gait = Gait::at(self.speed);
        let is_home = |(foot, side): (&Foot, f32)| {
            let home = footing(def, self.time, self.heading, side * gait.track);
            foot.swing == 0.0 && foot.ground.distance(home) < 0.06 * def.scale()
        };
        let signs = SIDES.map(|side| side.sign);
        let at_rest = self.speed < STILL && self.feet.iter().zip(signs).all(is_home);
        let advance = if at_rest { 0.0 } else { gait.cadence * dt };
        let last_phase = self.phase;
        self.phase = (self.phase + advance).fract();

        let forward = Quat::from_rotation_y(self.heading) * Vec3::Z;
        for ((foot, sign), delay) in self.feet.iter_mut().zip(signs).zip([0.0, 0.5]) {
            let [last_phase, phase] = [last_phase, self.phase].map(|phase| (phase + delay).fract());
            let lands = phase < last_phase;
            let behind = (def.path.at(self.time) - foot.ground).dot(forward) / def.scale();
            let leaves = foot.swing == 0.0
                && !lands
                && phase > last_phase
                && (phase > gait.duty || behind > OVERSTRETCH);
            if leaves {
                foot.lifted = [foot.pitch, last_phase];
            }
            if leaves || foot.swing > 0.0 {
                let phase = if lands { 1.0 } else { phase };
                let wait = (1.0 - phase + gait.duty * gait.lead) / gait.cadence;
                let landing = self.time + f64::from(wait);
                let target = footing(def, landing, self.heading, sign * gait.track);
                foot.swing_toward(target, self.heading, phase, &gait);
            }
            if lands {
                foot.swing = 0.0;
            }
            if foot.swing == 0.0 {
                let stance = phase / gait.duty;
                let heel_up = ((stance - 0.45) / 0.55).clamp(0.0, 1.0);
                foot.pitch = gait.push * heel_up * heel_up
                    - gait.strike * (1.0 - smoothstep(0.0, 0.25, stance));
            }
        }
    }
}

/// The ground `aside` metres to his left at `time`.
fn footing(def: &ActorDef, time: f64, heading: f32, aside: f32) -> Vec3 {
    def.path.at(time) + Quat::from_rotation_y(heading) * Vec3::X * (aside * def.scale())
}

impl Foot {
    /// Covers a share of the way that is left, so that a change of target never makes the foot jump.
    fn swing_toward(&mut self, target: Vec3, heading: f32, phase: f32, gait: &Gait) {
        let [lifted_pitch, lifted_phase] = self.lifted;
        let swing = f32::inverse_lerp(lifted_phase, 1.0, phase);
        let left = |swing: f32| 1.0 - smoothstep(0.05, 1.0, swing).lerp(swing, 0.15);
        let share = 1.0 - left(swing) / left(self.swing).max(1e-6);
        self.ground += (target - self.ground) * share;
        self.heading = turn(0.0, self.heading + turn(self.heading, heading) * share);
        self.pitch = lifted_pitch.lerp(-gait.strike, smoothstep(0.1, 0.95, swing))
            + gait.flick * kick(swing);
        self.swing = swing;
    }
}
