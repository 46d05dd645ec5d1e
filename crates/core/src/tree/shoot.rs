//! Grows the buds of a level into stems. All of them add a segment at once, in lanes.

use glam::{FloatExt, Quat, Vec3};

use super::Point;
use super::bud::Bud;
use super::grow::Stem;
use super::species::{Level, Species};
use crate::Random;
use crate::lanes::{Formula, Real, V3, lane_struct, lerp};

/// A stem weeps if its tip has at most this `rise`, in degrees.
const WEEPING: f32 = -90.0;

/// A growing stem, or one arm of a fork. Segments are counted from the base of the whole stem.
#[derive(Clone, Copy)]
struct Shoot {
    bud: Bud,
    vigour: f32,
    /// The segments that lie behind it, where it is the arm of a fork.
    skipped: u32,
    reached: u32,
    segments: u32,
    /// The length of each.
    step: f32,
    tip: Vec3,
    course: Vec3,
    /// It forks when this has built up to 1. Pure chance would leave some limbs bare and others dense.
    fork_due: f32,
    /// Where its segments start in the paths.
    path: u32,
    /// The last arm that forked from it, and the arm that forked from its parent before it did.
    last_arm: Option<u32>,
    elder: Option<u32>,
}

impl Shoot {
    fn grows(&self, segment: u32) -> bool {
        self.reached == segment && segment < self.segments
    }
}

/// The stems of one level, as they grow.
pub(super) struct Shoots<'a> {
    level: usize,
    rule: &'a Level,
    /// The height that they level out above.
    floor: f32,
    /// Those from buds, then the arms of forks.
    shoots: Vec<Shoot>,
    buds: usize,
    /// The end of each segment, shoot by shoot.
    paths: Vec<Vec3>,
}

impl<'a> Shoots<'a> {
    /// Grows `buds`, unless they make more than `limit` segments.
    pub fn grow(
        species: &'a Species,
        level: usize,
        buds: &[Bud],
        points: &[Point],
        limit: usize,
    ) -> Option<Self> {
        let (rule, height) = (&species.levels[level], species.height);
        let longest = rule.length[0].max(rule.length[1]) * height;
        let mut planned = 0;
        let shoot = |&bud: &Bud| {
            let vigour = (bud.length / longest).min(1.0);
            let segments = (rule.segments as f32 * vigour).ceil().max(1.0) as u32;
            planned += segments;
            Shoot {
                bud,
                vigour,
                skipped: 0,
                reached: 0,
                segments,
                // Shorter segments would be lost in the rounding of their positions.
                step: (bud.length / segments as f32).max(height * 1e-3),
                tip: points[bud.base as usize].position,
                course: bud.course,
                fork_due: bud.random.named("fork").unit(),
                path: planned - segments,
                last_arm: None,
                elder: None,
            }
        };
        let shoots = buds.iter().map(shoot).collect();
        if planned as usize > limit {
            return None;
        }
        let (floor, paths) = (species.crown.clearance * height, vec![Vec3::ZERO; planned as usize]);
        let mut grown = Self { level, rule, floor, shoots, buds: buds.len(), paths };
        for segment in 0..rule.segments {
            if rule.forks > 0.0 {
                (0..grown.shoots.len()).for_each(|index| grown.fork_if_due(index, segment));
            }
            if grown.paths.len() > limit {
                return None;
            }
            grown.lengthen(segment);
        }
        Some(grown)
    }

    fn fork_if_due(&mut self, index: usize, segment: u32) {
        let arm = self.shoots.len() as u32;
        let shoot = &mut self.shoots[index];
        if !shoot.grows(segment) {
            return;
        }
        let random = shoot.bud.random.nth(segment.into()).named("fork");
        shoot.fork_due += fork_rate(self.rule, segment, shoot.segments) * random.around(1.0, 0.5);
        if shoot.fork_due < 1.0 {
            return;
        }
        let [kept, course] = split(shoot.course, self.rule.fork_angle, random);
        (shoot.course, shoot.fork_due) = (kept, shoot.fork_due.fract());
        let arm = Shoot {
            bud: Bud { course, random, ..shoot.bud },
            skipped: segment,
            course,
            path: self.paths.len() as u32,
            last_arm: None,
            elder: shoot.last_arm.replace(arm),
            ..*shoot
        };
        self.paths.resize((arm.path + arm.segments - segment) as usize, Vec3::ZERO);
        self.shoots.push(arm);
    }

    fn lengthen(&mut self, segment: u32) {
        let Self { rule, floor, .. } = *self;
        let tips = self.shoots.iter_mut().filter(|shoot| shoot.grows(segment)).map(|shoot| {
            let (random, segments) = (shoot.bud.random.nth(segment.into()), shoot.segments as f32);
            let rise = rule.rise[0].lerp(rule.rise[1], (segment as f32 + 0.5) / segments);
            let tip = Tip {
                position: shoot.tip.into(),
                course: shoot.course.into(),
                step: shoot.step,
                rise: (rise / segments).to_radians(),
                chances: [random.nth(0).unit(), random.nth(1).unit()],
            };
            (shoot, tip)
        });
        let lengthen = Lengthen { crookedness: rule.crookedness, floor };
        lengthen.for_each(tips, |shoot, (tip, course, unlevelled)| {
            // A weeping stem ends where another would level out.
            if rule.rise[1] <= WEEPING && segment > shoot.skipped && unlevelled < floor {
                return;
            }
            (shoot.tip, shoot.course, shoot.reached) = (tip.into(), course.into(), segment + 1);
            self.paths[(shoot.path + segment - shoot.skipped) as usize] = tip.into();
        });
    }

    /// Adds them to a tree, each followed by its arms.
    pub fn add_to(&self, points: &mut Vec<Point>, stems: &mut Vec<Stem>) {
        points.reserve(self.paths.len());
        stems.reserve(self.shoots.len());
        for shoot in &self.shoots[..self.buds] {
            self.add(shoot, shoot.bud.base, points, stems);
        }
    }

    fn add(&self, shoot: &Shoot, base: u32, points: &mut Vec<Point>, stems: &mut Vec<Stem>) {
        let Shoot { bud, vigour, skipped, .. } = *shoot;
        let (level, first, mut parent) = (self.level as u32, points.len() as u32, base);
        for &position in &self.paths[shoot.path as usize..][..(shoot.reached - skipped) as usize] {
            points.push(Point { parent, position, level, ..Point::default() });
            parent = points.len() as u32 - 1;
        }
        stems.push(Stem { level, points: first..parent + 1, skipped, vigour, bud });
        let arm = |index: Option<u32>| Some(&self.shoots[index? as usize]);
        for arm in std::iter::successors(arm(shoot.last_arm), |younger| arm(younger.elder)) {
            self.add(arm, first + arm.skipped - skipped - 1, points, stems);
        }
    }
}

lane_struct! {
    /// The end of a shoot, before its next segment.
    struct Tip<F> {
        position: V3<F>,
        course: V3<F>,
        step: F,
        /// In radians, over this segment.
        rise: F,
        /// How far it strays and which way, each from 0 to 1.
        chances: [F; 2],
    }
}

/// Gives a tip's next position and course, and the height that it would reach with no floor.
struct Lengthen {
    crookedness: f32,
    floor: f32,
}

impl Formula for Lengthen {
    type In<F: Real> = Tip<F>;
    type Out<F: Real> = (V3<F>, V3<F>, F);

    #[inline(always)]
    fn apply<F: Real>(&self, tip: Tip<F>) -> Self::Out<F> {
        let Tip { position, course, step, rise, chances: [stray, turn] } = tip;
        let course = V3 { y: course.y + rise, ..course }.normalized_or(course);
        let mut direction = course.leaning(stray.sqrt() * self.crookedness, turn * 360.0);
        let unlevelled = position.y + direction.y * step;
        direction.y = direction.y.max(((-position.y + self.floor) / (step * 2.0)).at_most(0.0));
        let direction = direction.normalized_or(V3::constant(step, Vec3::X));
        // Most of a kink is made good by the next segment, so a crooked stem keeps its course.
        let course = lerp(course, direction, step.constant(0.3)).normalized_or(direction);
        (position + direction * step, course, unlevelled)
    }
}

/// The mean number of forks at the start of one of a stem's segments.
pub(super) fn fork_rate(level: &Level, segment: u32, segments: u32) -> f32 {
    if level.forks == 0.0 {
        return 0.0;
    }
    let first = ((level.fork_start * segments as f32).ceil() as u32).max(1);
    if segment < first { 0.0 } else { (level.forks / (segments - first) as f32).min(1.0) }
}

/// The courses of a fork's two arms. The first strays less, and a level stem forks sideways.
fn split(course: Vec3, angle: f32, random: Random) -> [Vec3; 2] {
    let pole = random.named("pole").direction()
        + Vec3::Y * random.named("side").around(0.0, 1.0).signum() * 1.5;
    let axis = pole.reject_from_normalized(course).normalize_or(course.any_orthonormal_vector());
    [-0.35, 0.65].map(|share| Quat::from_axis_angle(axis, angle.to_radians() * share) * course)
}
