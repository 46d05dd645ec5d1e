//! The way that one stem curves and splits, whatever its length.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::{StemRule, WeberPenn};
use crate::Random;

/// One segment of a stem of length 1 that starts at the origin.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The link before it, unless it is the first.
    pub before: Option<usize>,
    /// How many lie between it and the stem's base.
    pub index: u32,
    /// Takes +y to its direction. It curves toward its +z.
    pub attitude: Quat,
    pub end: Vec3,
    /// How many arms the stem has parted into on the way here.
    pub arms: f32,
}

/// What an arm carries from link to link.
#[derive(Clone, Copy)]
struct Arm {
    link: Link,
    /// The bend in each link that undoes the lean of its splits, in degrees.
    recovery: f32,
    /// It splits when this has built up to 1.
    split_due: f32,
    random: Random,
}

/// A bend away from the heading, toward +z.
pub(super) fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

/// A turn about the heading or, applied from the left, about the vertical.
pub(super) fn spin(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// The angle from upright, in radians.
fn declination(attitude: Quat) -> f32 {
    libm::acosf((attitude * Vec3::Y).y.clamp(-1.0, 1.0))
}

impl WeberPenn {
    /// Fills `links` with a stem, arm after arm. It gives up once there are more than `most`.
    pub(super) fn plot(
        &self,
        level: u32,
        attitude: Quat,
        random: Random,
        most: usize,
        links: &mut Vec<Link>,
    ) {
        let rule = self.rule(level);
        let link = Link { before: None, index: 0, attitude, end: Vec3::ZERO, arms: 1.0 };
        let mut arm = Arm { link, recovery: 0.0, split_due: random.named("split").unit(), random };
        let mut waiting = Vec::new();
        links.clear();
        while links.len() <= most {
            arm.link.attitude = self.curved(level, &arm, attitude * Vec3::Y);
            arm.link.end += arm.link.attitude * Vec3::Y / rule.curve_res as f32;
            links.push(arm.link);
            arm.link.before = Some(links.len() - 1);
            arm.link.index += 1;
            arm.random = arm.random.nth(0);
            if arm.link.index < rule.curve_res {
                let at_base = level == 0 && arm.link.index == 1 && self.base_splits > 0;
                split(rule, at_base.then_some(self.base_splits), &mut arm, &mut waiting);
            } else if let Some(next) = waiting.pop() {
                arm = next;
            } else {
                return;
            }
        }
    }

    /// The attitude of an arm's next link, on a stem that set out along `axis`.
    fn curved(&self, level: u32, arm: &Arm, axis: Vec3) -> Quat {
        let (rule, Link { index, mut attitude, .. }) = (self.rule(level), arm.link);
        let links = rule.curve_res as f32;
        if index > 0 {
            let curve = match (rule.curve_back == 0.0, index < rule.curve_res.div_ceil(2)) {
                (true, _) => rule.curve,
                (false, true) => 2.0 * rule.curve,
                (false, false) => 2.0 * rule.curve_back,
            };
            attitude *= pitch(curve / links + arm.recovery);
        }
        attitude = match (rule.curve_v < 0.0, index) {
            (true, 0) => attitude * pitch(-rule.curve_v),
            (true, _) => Quat::from_axis_angle(axis, TAU / links) * attitude,
            (false, 0) => attitude,
            (false, _) => {
                let (sin, cos) = libm::sincosf(arm.random.nth(1).between(0.0, TAU));
                let stray = arm.random.nth(2).around(0.0, rule.curve_v / links).to_radians();
                attitude * Quat::from_axis_angle(Vec3::new(cos, 0.0, sin), stray)
            }
        };
        if level >= 2 && self.attraction_up != 0.0 {
            let (lean, across) = (declination(attitude), (attitude * Vec3::Y).cross(Vec3::Y));
            let rise = (self.attraction_up * lean * across.length() / links).clamp(lean - PI, lean);
            attitude = Quat::from_scaled_axis(across.normalize_or_zero() * rise) * attitude;
        }
        attitude.normalize()
    }
}

/// Parts `arm` if a split is due. The trunks of a split at the base lean out evenly all round.
fn split(rule: &StemRule, base_splits: Option<u32>, arm: &mut Arm, waiting: &mut Vec<Arm>) {
    arm.split_due += rule.seg_splits;
    let clones = base_splits.unwrap_or(arm.split_due as u32);
    arm.split_due = arm.split_due.fract();
    if clones == 0 {
        return;
    }
    let whole = *arm;
    let lean = declination(whole.link.attitude).to_degrees();
    let remaining = (rule.curve_res - whole.link.index) as f32;
    let parted = |index: u32| {
        let random = whole.random.named("arm").nth(index.into());
        let angle = (random.nth(1).around(rule.split_angle, rule.split_angle_v) - lean).max(0.0);
        let attitude = match (base_splits, index) {
            (Some(_), _) => whole.link.attitude * spin(360.0 * index as f32 / (clones + 1) as f32),
            (None, 0) => whole.link.attitude,
            (None, _) => {
                let chance = random.nth(2).unit();
                let spread = 20.0 + 0.75 * (30.0 + (lean - 90.0).abs()) * chance * chance;
                spin(spread.copysign(random.nth(3).around(0.0, 1.0))) * whole.link.attitude
            }
        };
        let arms = whole.link.arms * (clones + 1) as f32;
        Arm {
            link: Link { attitude: attitude * pitch(angle), arms, ..whole.link },
            recovery: whole.recovery - angle / remaining,
            split_due: if index == 0 { whole.split_due } else { 0.5 * random.nth(4).unit() },
            random: random.nth(0),
        }
    };
    waiting.extend((1..=clones).map(parted));
    *arm = parted(0);
}
