//! From an actor's state to the place and turn of each bone.
//!
//! The work is done for a figure of the rig's size, about the point on the path.

use std::f32::consts::TAU;

use glam::{FloatExt, Mat3, Quat, Vec3};

use super::gait::Gait;
use super::rig::{self, BONES, CHEST, HALF_LEG, HEAD, JAW, PELVIS, SIDES, Side};
use super::stride::{Foot, kick};
use super::{ActorDef, ActorState};
use crate::bodies::build::smoothstep;
use crate::frame::Joint;

/// The farthest that the hips sink to keep a foot on the ground.
const DEEPEST_DIP: f32 = 0.2;

/// How he holds himself, apart from the rhythm of his stride.
struct Posture {
    gait: Gait,
    alarm: f32,
    facing: Quat,
    /// His facing, tilted into a turn or a change of speed.
    banked: Quat,
    /// Forward leans, in radians.
    hip_lean: f32,
    chest_lean: f32,
    hip_height: f32,
}

impl Posture {
    fn new(def: &ActorDef, state: &ActorState) -> Self {
        const SPAN: f32 = 0.35;
        let [before, now, after] =
            [-SPAN, 0.0, SPAN].map(|t| def.path.at(state.time + f64::from(t)));
        let acceleration = ((after - now) - (now - before)) / (SPAN * SPAN);
        let tilt = (Vec3::Y.cross(acceleration) * 0.04).clamp_length_max(0.25);
        let (gait, alarm) = (Gait::at(state.speed), def.alarm.at(state.time));
        let facing = Quat::from_rotation_y(state.heading);
        Self {
            alarm,
            facing,
            banked: Quat::from_scaled_axis(tilt) * facing,
            hip_lean: gait.lean * 0.8 + 0.05 * alarm,
            chest_lean: gait.lean + 0.18 * alarm,
            hip_height: gait.hips - 0.025 * alarm,
            gait,
        }
    }
}

/// The middle of his head without the rhythm of his stride.
pub(super) fn steady_head(def: &ActorDef, state: &ActorState) -> Vec3 {
    let posture = Posture::new(def, state);
    let waist = rig::bones()[CHEST as usize].1;
    let back = Quat::from_rotation_x(posture.hip_lean) * (waist - Vec3::Y * rig::HIP_HEIGHT)
        + Quat::from_rotation_x(posture.chest_lean) * (rig::HEAD_MIDDLE - waist);
    Vec3::Y * posture.hip_height + posture.banked * back
}

/// Every bone, in the world.
pub(super) fn joints(def: &ActorDef, state: &ActorState) -> Vec<Joint> {
    let (origin, scale) = (def.path.at(state.time), def.scale());
    let mut pose =
        Pose { posture: Posture::new(def, state), state, turns: [Quat::IDENTITY; BONES] };
    pose.turn_spine();
    let ankles = [0, 1].map(|side| {
        let foot = &state.feet[side];
        (foot.ground - origin) / scale + pose.turn_foot(SIDES[side], foot)
    });
    let pelvis = pose.place_pelvis(ankles);
    for (side, ankle) in SIDES.into_iter().zip(ankles) {
        pose.turn_leg(side, ankle - pelvis - pose.hip(side));
        pose.turn_arm(side);
    }

    let bones = rig::bones();
    let mut places = [pelvis; BONES];
    for (bone, (parent, rest)) in bones.into_iter().enumerate() {
        if let Some(parent) = parent.map(|parent| parent as usize) {
            places[bone] = places[parent] + pose.turns[parent] * (rest - bones[parent].1);
        }
    }
    let joint = |(place, rotation): (Vec3, Quat)| Joint {
        position: origin + place * scale,
        rotation,
        wind: 0.0,
    };
    places.into_iter().zip(pose.turns).map(joint).collect()
}

struct Pose<'a> {
    posture: Posture,
    state: &'a ActorState,
    /// Each bone's turn from rest, in the world.
    turns: [Quat; BONES],
}

impl Pose<'_> {
    /// A wave of `hertz` that does not keep time with his legs.
    fn wave(&self, hertz: f64, offset: f32) -> f32 {
        libm::sinf(TAU * ((self.state.time * hertz).rem_euclid(1.0) as f32 + offset))
    }

    /// 1 when the left knee is farthest forward, and -1 when the right is.
    fn left_lead(&self, delay: f32) -> f32 {
        let peak = (self.posture.gait.duty - 0.66) * 0.42;
        libm::cosf(TAU * (self.state.phase - peak - delay))
    }

    /// The phase since he was over his left foot, in radians.
    fn since_midstance(&self) -> f32 {
        TAU * (self.state.phase - self.posture.gait.duty * 0.45)
    }

    fn hip(&self, side: Side) -> Vec3 {
        self.turns[PELVIS as usize] * Vec3::X * (rig::HIP_WIDTH * side.sign)
    }

    fn turn_spine(&mut self) {
        let Posture { ref gait, alarm, banked, hip_lean, chest_lean, .. } = self.posture;
        let turned = |lean, twist, roll| {
            banked
                * Quat::from_rotation_x(lean)
                * Quat::from_rotation_y(twist)
                * Quat::from_rotation_z(roll)
        };
        let twist = gait.twist * self.left_lead(0.0);
        let roll = gait.twist * libm::cosf(self.since_midstance());
        let dodge = alarm * self.wave(1.15, 0.0);
        let glance = alarm * self.wave(0.8, 0.3);
        let pelvis = turned(hip_lean, -0.8 * twist, 0.3 * roll);
        let chest =
            turned(chest_lean, 1.3 * twist * (1.0 - 0.5 * alarm), 0.08 * dodge - 0.15 * roll);
        // He keeps his eyes on the way ahead, whatever his back does.
        let head = turned(0.3 * chest_lean, 0.2 * twist + 0.5 * glance, 0.1 * dodge);
        let jaw = head * Quat::from_rotation_x(0.24 * alarm);
        for (bone, turn) in [(PELVIS, pelvis), (CHEST, chest), (HEAD, head), (JAW, jaw)] {
            self.turns[bone as usize] = turn;
        }
    }

    /// Turns a foot, and gives the place of its ankle above its ground. It rocks on its ball or heel.
    fn turn_foot(&mut self, side: Side, foot: &Foot) -> Vec3 {
        let flat = Quat::from_rotation_y(foot.heading + 0.08 * side.sign);
        let lift = self.posture.gait.kick * kick(foot.swing);
        let toes_pitch = foot.pitch.min(0.0) + foot.pitch.max(0.0) * smoothstep(0.0, 0.15, lift);
        let turn = flat * Quat::from_rotation_x(foot.pitch);
        self.turns[side.foot as usize] = turn;
        self.turns[side.toes as usize] = flat * Quat::from_rotation_x(toes_pitch);
        let pivot = Vec3::Z * if foot.pitch > 0.0 { rig::BALL } else { rig::HEEL };
        flat * pivot + turn * (Vec3::Y * rig::ANKLE_HEIGHT - pivot) + Vec3::Y * lift
    }

    /// The hips ride as the gait says, but sink where a leg could not otherwise reach the ground.
    fn place_pelvis(&self, ankles: [Vec3; 2]) -> Vec3 {
        let Posture { ref gait, facing, hip_height, .. } = self.posture;
        let sway = gait.bob.max(0.0) * libm::cosf(self.since_midstance());
        let height = hip_height + gait.bob * libm::cosf(2.0 * self.since_midstance());
        let pelvis = facing * Vec3::new(sway, height, 0.0);
        let dip = |side: usize| {
            let leg = pelvis + self.hip(SIDES[side]) - ankles[side];
            let tallest =
                (gait.reach * gait.reach - leg.with_y(0.0).length_squared()).max(0.0).sqrt();
            let swing = self.state.feet[side].swing;
            let grounded = 1.0 - smoothstep(0.0, 0.12, swing) + smoothstep(0.85, 1.0, swing);
            (leg.y - tallest).clamp(0.0, DEEPEST_DIP) * grounded
        };
        pelvis - Vec3::Y * dip(0).max(dip(1))
    }

    /// Bends the knee forward so that the leg spans `to_ankle` from its hip, or comes nearest to it.
    fn turn_leg(&mut self, side: Side, to_ankle: Vec3) {
        let up = -to_ankle.normalize_or(Vec3::NEG_Y);
        let left = self.posture.facing * Quat::from_rotation_y(0.06 * side.sign) * Vec3::X;
        let forward = left.cross(up).normalize_or(up.any_orthonormal_vector());
        let straight =
            Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward)).normalize();
        let span = to_ankle.length().min(self.posture.gait.reach);
        let bend = libm::acosf(span / (2.0 * HALF_LEG));
        self.turns[side.thigh as usize] = straight * Quat::from_rotation_x(-bend);
        self.turns[side.shin as usize] = straight * Quat::from_rotation_x(bend);
    }

    fn turn_arm(&mut self, side: Side) {
        let Posture { ref gait, alarm, .. } = self.posture;
        let [ahead, trailing] = [0.0, 0.06].map(|delay| -side.sign * self.left_lead(delay));
        // Forward raise, sideways raise, inward twist, elbow and wrist.
        let swinging = [
            gait.swing * ahead - gait.carry,
            0.15 + 0.05 * gait.elbow,
            0.2 * gait.elbow,
            gait.elbow + 0.35 * gait.swing * trailing,
            0.1,
        ];
        let (hertz, offset) = (2.6 + 0.2 * f64::from(side.sign), 0.25 * side.sign);
        let flailing = [
            2.6 + 0.5 * self.wave(hertz, offset),
            0.68 + 0.25 * self.wave(hertz * 0.5, offset),
            0.55,
            1.25 + 0.55 * self.wave(hertz, offset - 0.2),
            0.5 * self.wave(hertz, offset - 0.35),
        ];
        let blend = smoothstep(0.0, 1.0, alarm);
        let [raise, spread, twist, elbow, wrist] =
            std::array::from_fn(|angle| swinging[angle].lerp(flailing[angle], blend));
        let arm = self.turns[CHEST as usize]
            * Quat::from_rotation_x(-raise)
            * Quat::from_rotation_z(spread * side.sign)
            * Quat::from_rotation_y(-twist * side.sign);
        self.turns[side.arm as usize] = arm;
        self.turns[side.forearm as usize] = arm * Quat::from_rotation_x(-elbow);
        self.turns[side.hand as usize] = arm * Quat::from_rotation_x(-elbow - wrist);
    }
}
