//! The bones of a figure who stands at the origin and faces +z, with his left toward +x.

use glam::Vec3;

/// His height. Every length in this module's siblings is for a figure of this size.
pub const HEIGHT: f32 = 1.8;

pub const PELVIS: u32 = 0;
pub const CHEST: u32 = 1;
pub const HEAD: u32 = 2;
pub const JAW: u32 = 3;
pub const BONES: usize = 18;

pub const HIP_HEIGHT: f32 = 0.93;
pub const HIP_WIDTH: f32 = 0.088;
pub const ANKLE_HEIGHT: f32 = 0.08;
/// The length of a thigh, and of a shin.
pub const HALF_LEG: f32 = (HIP_HEIGHT - ANKLE_HEIGHT) / 2.0;
/// Where the foot rocks on the ground, ahead of the ankle.
pub const BALL: f32 = 0.13;
pub const HEEL: f32 = -0.07;
pub const HEAD_MIDDLE: Vec3 = Vec3::new(0.0, 1.655, 0.015);
pub const SHOULDER_WIDTH: f32 = 0.18;

/// The bones of one side.
#[derive(Clone, Copy)]
pub struct Side {
    /// 1 on the left and -1 on the right.
    pub sign: f32,
    pub thigh: u32,
    pub shin: u32,
    pub foot: u32,
    pub toes: u32,
    pub arm: u32,
    pub forearm: u32,
    pub hand: u32,
}

/// Left, then right.
pub const SIDES: [Side; 2] = [
    Side { sign: 1.0, thigh: 4, shin: 5, foot: 6, toes: 7, arm: 8, forearm: 9, hand: 10 },
    Side { sign: -1.0, thigh: 11, shin: 12, foot: 13, toes: 14, arm: 15, forearm: 16, hand: 17 },
];

/// Each bone's parent and the joint that it turns about, parents first.
pub fn bones() -> [(Option<u32>, Vec3); BONES] {
    let mut bones = [(None, Vec3::Y * HIP_HEIGHT); BONES];
    let mut set = |bone: u32, parent, x, y, z| {
        bones[bone as usize] = (Some(parent), Vec3::new(x, y, z));
    };
    set(CHEST, PELVIS, 0.0, 1.1, 0.0);
    set(HEAD, CHEST, 0.0, 1.52, 0.0);
    set(JAW, HEAD, 0.0, 1.6, 0.0);
    for side in SIDES {
        let (hip, shoulder) = (HIP_WIDTH * side.sign, SHOULDER_WIDTH * side.sign);
        set(side.thigh, PELVIS, hip, HIP_HEIGHT, 0.0);
        set(side.shin, side.thigh, hip, HIP_HEIGHT - HALF_LEG, 0.0);
        set(side.foot, side.shin, hip, ANKLE_HEIGHT, 0.0);
        set(side.toes, side.foot, hip, 0.0, BALL);
        set(side.arm, CHEST, shoulder, 1.4, 0.0);
        set(side.forearm, side.arm, shoulder, 1.12, 0.0);
        set(side.hand, side.forearm, shoulder, 0.87, 0.0);
    }
    bones
}
