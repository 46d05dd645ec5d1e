//! Recursive branching, one level at a time.
//!
//! A stem's random key is its path from the root, and nothing flows back from a later level to the
//! course of an earlier one. So a change to the twigs leaves the limbs as they were.

use std::ops::Range;

use glam::{FloatExt, Quat, Vec2, Vec3};

use super::blade::Blade;
use super::shape::Shape;
use super::species::{Level, Species};
use super::{Point, Skeleton, leaf, pipes};
use crate::param::{ANY, Param, Within};
use crate::{Problem, Random};

const MAX_LEVELS: usize = 12;
const MAX_SEGMENTS: usize = 500_000;
const MAX_LEAF_TRIANGLES: usize = 4_000_000;

/// Pruning leaves a stem at least this share of its length.
const SHORTEST_PRUNE: f32 = 0.4;

/// A stem weeps if its tip has at most this `rise`, in degrees.
const WEEPING: f32 = -90.0;

/// A stem that has yet to grow.
#[derive(Clone, Copy)]
struct Bud {
    /// The point that it grows from.
    base: u32,
    course: Vec3,
    /// Of the whole stem, in metres.
    length: f32,
    /// The segments that lie behind it, where it is the arm of a fork.
    skipped: u32,
    /// It forks when this has built up to 1. Pure chance would leave some limbs bare and others dense.
    fork_due: f32,
    /// The size of the crown that it is pruned to, as a share.
    crown_scale: f32,
    random: Random,
}

/// A grown stem, or one arm of a fork.
pub(super) struct Stem {
    /// Its place in the species' levels.
    pub level: usize,
    /// The points at the ends of its segments.
    pub points: Range<usize>,
    /// Its length over the longest that its level names, at most 1.
    pub vigour: f32,
    bud: Bud,
}

impl Stem {
    /// Its own random key.
    pub fn random(&self) -> Random {
        self.bud.random
    }

    /// Carries a direction from its base to where it runs along `axis`. A spiral laid out about its
    /// first course then stays even, however it bends.
    fn bend_to(&self, axis: Vec3) -> Quat {
        Quat::from_rotation_arc(self.bud.course, axis)
    }

    /// How many segments from its base lies `share` of the way along the whole stem. An arm of a
    /// fork has no place for what lies behind the fork.
    pub fn locate(&self, share: f32) -> Option<f32> {
        let skipped = self.bud.skipped as f32;
        let along = share * (skipped + self.points.len() as f32) - skipped;
        (along >= 0.0).then_some(along)
    }
}

/// Grows one tree of a species. The same species and key always give the same tree.
///
/// ```
/// use wildwind_core::Random;
/// use wildwind_core::tree::{Species, grow};
///
/// let tree = grow(&Species::default(), Random::new(1))?;
/// assert!(tree.skeleton().points().len() > 1000);
/// # Ok::<(), wildwind_core::Problem>(())
/// ```
pub fn grow(species: &Species, random: Random) -> Result<Shape, Problem> {
    species.check(&ANY)?;
    match (&species.lsystem, &species.weber_penn) {
        (Some(system), None) => return system.grow(species, random),
        (None, Some(rules)) => return rules.grow(species, random).within("weber_penn"),
        (None, None) => check_size(species)?,
        _ => return Err(Problem::new("a species has an `lsystem` or a `weber_penn`, not both")),
    }
    let mut growth = Growth { species, points: vec![Point::default()], stems: Vec::new() };
    growth.sprout_trunks(random)?;
    let mut next = 0;
    while next < growth.stems.len() {
        growth.sprout_children(next)?;
        next += 1;
    }
    let Growth { mut points, stems, .. } = growth;
    pipes::set_radii(species, &stems, &mut points);
    let leaves = leaf::sprout(species, &stems, &points);
    leaf::load_points(&leaves, &species.leaves, &mut points);
    let skeleton = Skeleton::new(points).map_err(|(_, message)| Problem::new(message))?;
    Ok(Shape::grown(skeleton, leaves, species))
}

fn too_many(what: &str, limit: usize, level: usize) -> Problem {
    Problem::new(format!("by level {level} the tree would have more than {limit} {what}"))
        .with_help("lower `count`, `segments`, `forks` or `leaves` at this level or an earlier one")
        .within(level)
        .within("levels")
}

/// Refuses, before any work, a species whose tree would be too large with every stem at full length.
fn check_size(species: &Species) -> Result<(), Problem> {
    if !(1..=MAX_LEVELS).contains(&species.levels.len()) {
        let found = species.levels.len();
        let message = format!("a species has from 1 to {MAX_LEVELS} levels, not {found}");
        return Err(Problem::new(message).within("levels"));
    }
    let leaf_triangles = Blade::new(&species.leaves, 1.0).triangles.len();
    let (mut stems, mut segments, mut leaves) = (1.0, 0.0, 0.0);
    for (index, level) in species.levels.iter().enumerate() {
        let (mut arms, mut forked_segments) = (1.0, 0.0);
        for segment in 0..level.segments {
            arms *= 1.0 + f64::from(fork_rate(level, segment, level.segments));
            forked_segments += arms;
        }
        stems *= f64::from(level.count) * forked_segments / f64::from(level.segments);
        segments += stems * f64::from(level.segments);
        leaves += stems * f64::from(level.leaves);
        if segments > MAX_SEGMENTS as f64 {
            return Err(too_many("segments", MAX_SEGMENTS, index));
        }
        let max_leaves = MAX_LEAF_TRIANGLES / leaf_triangles;
        if leaves > max_leaves as f64 {
            return Err(too_many("leaves", max_leaves, index));
        }
    }
    Ok(())
}

/// The mean number of forks at the start of one of a stem's segments.
fn fork_rate(level: &Level, segment: u32, segments: u32) -> f32 {
    if level.forks == 0.0 {
        return 0.0;
    }
    let first = ((level.fork_start * segments as f32).ceil() as u32).max(1);
    if segment < first { 0.0 } else { (level.forks / (segments - first) as f32).min(1.0) }
}

/// The direction `angle` degrees from `axis` and `turn` degrees round it.
#[inline(always)]
fn lean(axis: Vec3, angle: f32, turn: f32) -> Vec3 {
    let (across, beside) = axis.any_orthonormal_pair();
    let (turn, angle) = (on_circle(turn), on_circle(angle));
    axis * angle.x + (across * turn.x + beside * turn.y) * angle.y
}

/// The cosine and sine of an angle, to within a millionth. Growth takes two for every segment.
#[inline(always)]
pub(super) fn on_circle(degrees: f32) -> Vec2 {
    // Within a quarter turn of a whole number of half turns, Taylor's series are soon close.
    let halves = (degrees * (1.0 / 180.0) + 0.5_f32.copysign(degrees)) as i32;
    let x = (degrees - 180.0 * halves as f32).to_radians();
    let square = x * x;
    let series =
        |terms: [f32; 5]| terms.iter().fold(1.0, |tail, term| 1.0 - tail * (square * (1.0 / term)));
    let sign = (1 - 2 * (halves & 1)) as f32;
    Vec2::new(series([90.0, 56.0, 30.0, 12.0, 2.0]), x * series([110.0, 72.0, 42.0, 20.0, 6.0]))
        * sign
}

struct Growth<'a> {
    species: &'a Species,
    points: Vec<Point>,
    /// Level by level.
    stems: Vec<Stem>,
}

impl Growth<'_> {
    fn sprout_trunks(&mut self, random: Random) -> Result<(), Problem> {
        let level = &self.species.levels[0];
        (0..level.count).try_for_each(|index| {
            let place = index as f32 / (level.count - 1).max(1) as f32;
            let mut bud = first_bud(self.species, level, Vec3::Y, place, index, random);
            let Species { spread, girth, height, .. } = *self.species;
            if spread > 0.0 {
                // A runner under the ground leads out to it.
                let reach = spread * ((index as f32 + 0.5) / level.count as f32).sqrt();
                let out = bud.course.with_y(0.0).normalize_or(lean(
                    Vec3::Y,
                    90.0,
                    level.spiral * index as f32,
                ));
                bud.base = self.points.len() as u32;
                self.points.push(Point {
                    position: (out * reach - Vec3::Y * 2.0 * girth) * height,
                    ..Point::default()
                });
            }
            self.grow_stem(0, bud)
        })
    }

    fn sprout_children(&mut self, parent: usize) -> Result<(), Problem> {
        let Stem { level, vigour, bud: parent_bud, .. } = self.stems[parent];
        let Some(rule) = self.species.levels.get(level + 1) else { return Ok(()) };
        let Species { crown, height, .. } = self.species;
        let random = parent_bud.random.named("children");
        let count = ((rule.count as f32 * vigour + random.named("count").unit()) as u32).max(1);
        let last_whorl = (count - 1) / rule.whorl;
        for index in 0..count {
            let place =
                if last_whorl == 0 { 1.0 } else { (index / rule.whorl) as f32 / last_whorl as f32 };
            let stem = &self.stems[parent];
            let Some(along) = stem.locate(rule.span[0].lerp(rule.span[1], place)) else { continue };
            let base = stem.points.start + (along.round() as usize).clamp(1, stem.points.len()) - 1;
            let Point { parent: behind, position, .. } = self.points[base];
            let axis = (position - self.points[behind as usize].position).normalize_or(Vec3::Y);

            let mut bud = first_bud(self.species, rule, parent_bud.course, place, index, random);
            let light = (position - crown.middle(*height)).normalize_or_zero();
            bud.base = base as u32;
            let course = stem.bend_to(axis) * bud.course + light * rule.outward;
            bud.course = course.with_y(course.y.lerp(axis.y, rule.flatten)).normalize_or(axis);
            bud.crown_scale = match level {
                0 => 1.0 - crown.raggedness * bud.random.named("crown").unit(),
                _ => parent_bud.crown_scale,
            };
            bud.length *= vigour.sqrt();
            let room = crown.room(*height, bud.crown_scale, position, bud.course, bud.length);
            bud.length = room.clamp(bud.length * SHORTEST_PRUNE, bud.length);
            self.grow_stem(level + 1, bud)?;
        }
        Ok(())
    }

    /// Grows a stem and every arm that forks from it.
    fn grow_stem(&mut self, level: usize, bud: Bud) -> Result<(), Problem> {
        let (mut first, mut arms) = (Some(bud), Vec::new());
        while let Some(bud) = first.take().or_else(|| arms.pop()) {
            self.grow_arm(level, bud, &mut arms);
            // Luck in forking can outrun the estimate in `check_size`.
            if self.points.len() > 2 * MAX_SEGMENTS {
                return Err(too_many("segments", MAX_SEGMENTS, level));
            }
        }
        Ok(())
    }

    fn grow_arm(&mut self, level: usize, bud: Bud, arms: &mut Vec<Bud>) {
        let (rule, height) = (&self.species.levels[level], self.species.height);
        let vigour = (bud.length / (rule.length[0].max(rule.length[1]) * height)).min(1.0);
        let segments = (rule.segments as f32 * vigour).ceil().max(1.0) as u32;
        // Shorter segments would be lost in the rounding of their positions.
        let step = (bud.length / segments as f32).max(height * 1e-3);
        let floor = self.species.crown.clearance * height;
        let first = self.points.len();
        let Bud { base: mut parent, mut course, mut fork_due, .. } = bud;
        for segment in bud.skipped..segments {
            let random = bud.random.nth(segment.into());
            let start = self.points[parent as usize].position;
            let fork = random.named("fork");
            if segment > bud.skipped {
                fork_due += fork_rate(rule, segment, segments) * fork.around(1.0, 0.5);
            }
            if fork_due >= 1.0 {
                fork_due = fork_due.fract();
                let [kept, parted] = split(course, rule.fork_angle, fork);
                arms.push(Bud {
                    base: parent,
                    course: parted,
                    skipped: segment,
                    fork_due,
                    random: fork,
                    ..bud
                });
                course = kept;
            }
            let rise = rule.rise[0].lerp(rule.rise[1], (segment as f32 + 0.5) / segments as f32);
            course =
                (course + Vec3::Y * (rise / segments as f32).to_radians()).normalize_or(course);

            // Most of a kink is made good by the next segment, so a crooked stem keeps its course.
            let stray = rule.crookedness * random.nth(0).unit().sqrt();
            let mut direction = lean(course, stray, random.nth(1).between(0.0, 360.0));
            // A weeping stem ends where another would level out.
            if rule.rise[1] <= WEEPING
                && segment > bud.skipped
                && start.y + direction.y * step < floor
            {
                break;
            }
            direction.y = direction.y.max(((floor - start.y) / (2.0 * step)).min(0.0));
            direction = direction.normalize_or(Vec3::X);
            course = course.lerp(direction, 0.3).normalize_or(direction);

            self.points.push(Point {
                parent,
                position: start + direction * step,
                level: level as u32,
                ..Point::default()
            });
            parent = self.points.len() as u32 - 1;
        }
        self.stems.push(Stem { level, points: first..self.points.len(), vigour, bud });
    }
}

/// The bud `index` of a family, `place` of the way from its first to its last, as the rules alone
/// would have it: at the root and unpruned.
fn first_bud(
    species: &Species,
    rule: &Level,
    axis: Vec3,
    place: f32,
    index: u32,
    family: Random,
) -> Bud {
    let random = family.nth(index.into());
    let (whorl, spoke) = ((index / rule.whorl) as f32, (index % rule.whorl) as f32);
    let turn = family.named("turn").between(0.0, 360.0)
        + rule.spiral * whorl
        + 360.0 * spoke / rule.whorl as f32;
    let angle = rule.angle[0].lerp(rule.angle[1], place);
    let vary = |random: Random, mean| random.around(mean, rule.angle_variation);
    let length = rule.length[0].lerp(rule.length[1], place) * species.height;
    Bud {
        base: 0,
        course: lean(axis, vary(random.named("angle"), angle), vary(random.named("turn"), turn)),
        length: length * random.named("length").around(1.0, rule.length_variation),
        skipped: 0,
        fork_due: random.named("fork").unit(),
        crown_scale: 1.0,
        random,
    }
}

/// The courses of a fork's two arms. The first strays less, and a level stem forks sideways.
fn split(course: Vec3, angle: f32, random: Random) -> [Vec3; 2] {
    let pole = random.named("pole").direction()
        + Vec3::Y * random.named("side").around(0.0, 1.0).signum() * 1.5;
    let axis = pole.reject_from_normalized(course).normalize_or(course.any_orthonormal_vector());
    [-0.35, 0.65].map(|share| Quat::from_axis_angle(axis, angle.to_radians() * share) * course)
}
