//! Where the stems of a level start, which way they set out and how long they will be.

use glam::{FloatExt, Vec3};

use super::Point;
use super::grow::Stem;
use super::species::{Level, Species};
use crate::Random;
use crate::lanes::{Formula, Real, Rotation, V3, lane_struct, lerp};

/// Pruning leaves a stem at least this share of its length.
const SHORTEST_PRUNE: f32 = 0.4;

/// A stem that has yet to grow.
#[derive(Clone, Copy)]
pub(super) struct Bud {
    /// The point that it grows from.
    pub base: u32,
    pub course: Vec3,
    /// Of the whole stem, in metres.
    pub length: f32,
    /// The size of the crown that it is pruned to, as a share.
    pub crown_scale: f32,
    pub random: Random,
}

lane_struct! {
    /// A bud as the rules alone would have it.
    struct Plan<F> {
        /// From its parent, in degrees.
        angle: F,
        /// Round its parent, in degrees.
        turn: F,
        length: F,
    }

    /// A bud's place on its parent.
    struct Site<F> {
        position: V3<F>,
        /// The parent's segment that ends there.
        segment: V3<F>,
        /// The way that the parent set out.
        first_course: V3<F>,
        crown_scale: F,
    }
}

/// The buds of one parent.
#[derive(Clone, Copy)]
struct Family<'a> {
    rule: &'a Level,
    height: f32,
    random: Random,
    first_turn: f32,
}

impl<'a> Family<'a> {
    fn new(species: &Species, rule: &'a Level, random: Random) -> Self {
        let first_turn = random.named("turn").between(0.0, 360.0);
        Self { rule, height: species.height, random, first_turn }
    }

    /// The key and plan of bud `index`, which is `place` of the way from the first to the last.
    #[inline(always)]
    fn member(&self, index: u32, place: f32) -> (Random, Plan<f32>) {
        let (rule, random) = (self.rule, self.random.nth(index.into()));
        let (whorl, spoke) = ((index / rule.whorl) as f32, (index % rule.whorl) as f32);
        let turn = self.first_turn + rule.spiral * whorl + 360.0 * spoke / rule.whorl as f32;
        let angle = rule.angle[0].lerp(rule.angle[1], place);
        let length = rule.length[0].lerp(rule.length[1], place) * self.height;
        let plan = Plan {
            angle: random.named("angle").around(angle, rule.angle_variation),
            turn: random.named("turn").around(turn, rule.angle_variation),
            length: length * random.named("length").around(1.0, rule.length_variation),
        };
        (random, plan)
    }
}

/// The buds of the trunks. Where they are spread, a runner under the ground leads out to each.
pub(super) fn trunks(species: &Species, random: Random, points: &mut Vec<Point>) -> Vec<Bud> {
    let (rule, up) = (&species.levels[0], V3::from(Vec3::Y));
    let Species { spread, girth, height, .. } = *species;
    let family = Family::new(species, rule, random);
    let trunk = |index: u32| {
        let (random, plan) = family.member(index, index as f32 / (rule.count - 1).max(1) as f32);
        let course = up.leaning(plan.angle, plan.turn).into();
        let mut bud = Bud { base: 0, course, length: plan.length, crown_scale: 1.0, random };
        if spread > 0.0 {
            let reach = spread * ((index as f32 + 0.5) / rule.count as f32).sqrt();
            let spoke = up.leaning(90.0, rule.spiral * index as f32).into();
            let out = course.with_y(0.0).normalize_or(spoke);
            bud.base = points.len() as u32;
            points.push(Point {
                position: (out * reach - Vec3::Y * 2.0 * girth) * height,
                ..Point::default()
            });
        }
        bud
    };
    (0..rule.count).map(trunk).collect()
}

/// The buds of `level`, on `parents` of the level before. It keeps no more than `most`.
pub(super) fn branches(
    species: &Species,
    level: usize,
    parents: &[Stem],
    points: &[Point],
    most: usize,
) -> Vec<Bud> {
    let rule = &species.levels[level];
    let planned = parents.iter().flat_map(|parent| {
        let family = Family::new(species, rule, parent.bud.random.named("children"));
        let chance = family.random.named("count").unit();
        let count = ((rule.count as f32 * parent.vigour + chance) as u32).max(1);
        let last_whorl = (count - 1) / rule.whorl;
        (0..count).filter_map(move |index| {
            let place =
                if last_whorl == 0 { 1.0 } else { (index / rule.whorl) as f32 / last_whorl as f32 };
            let along = parent.locate(rule.span[0].lerp(rule.span[1], place))?;
            let base = parent.point((along - 0.5) as u32);
            let Point { parent: behind, position, .. } = points[base as usize];
            let (random, mut plan) = family.member(index, place);
            plan.length *= parent.vigour.sqrt();
            let crown_scale = match level {
                1 => 1.0 - species.crown.raggedness * random.named("crown").unit(),
                _ => parent.bud.crown_scale,
            };
            let site = Site {
                position: position.into(),
                segment: (position - points[behind as usize].position).into(),
                first_course: parent.bud.course.into(),
                crown_scale,
            };
            Some(((base, crown_scale, random), (plan, site)))
        })
    });
    let mut buds = Vec::with_capacity(most.min(parents.len() * rule.count as usize));
    Aim { species, rule }.for_each(planned, |(base, crown_scale, random), (course, length)| {
        if buds.len() < most {
            buds.push(Bud { base, course: course.into(), length, crown_scale, random });
        }
    });
    buds
}

/// Gives a bud its course, and its length once pruned.
struct Aim<'a> {
    species: &'a Species,
    rule: &'a Level,
}

impl Formula for Aim<'_> {
    type In<F: Real> = (Plan<F>, Site<F>);
    type Out<F: Real> = (V3<F>, F);

    #[inline(always)]
    fn apply<F: Real>(&self, (plan, site): Self::In<F>) -> Self::Out<F> {
        let Species { crown, height, .. } = self.species;
        let axis = site.segment.normalized_or(V3::constant(plan.length, Vec3::Y));
        // A spiral laid out about the parent's first course stays even, however the parent bends.
        let planned = site.first_course.leaning(plan.angle, plan.turn);
        let bent = Rotation::between(site.first_course, axis).apply(planned);
        let from_middle = site.position - V3::constant(plan.length, crown.middle(*height));
        let mut course = bent + from_middle.normalized().scaled(self.rule.outward);
        course.y = lerp(course.y, axis.y, self.rule.flatten);
        let course = course.normalized_or(axis);
        let room = crown.room(site.crown_scale * *height, from_middle, course, plan.length);
        (course, room.max(plan.length * SHORTEST_PRUNE).min(plan.length))
    }
}
