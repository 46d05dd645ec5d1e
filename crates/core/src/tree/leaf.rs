//! Leaves, in a spiral up their stems.

use glam::{FloatExt, Vec3};

use super::Point;
use super::blade::Blade;
use super::grow::Stem;
use super::species::{Card, Leaves, Species};
use crate::Random;
use crate::lanes::{Formula, Real, V3, lane_struct, lerp};

/// Leaves take one of this many angles from their stem.
const LEANS: f32 = 16.0;

/// One leaf at rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    /// The point whose segment bears it.
    pub point: u32,
    /// Where its blade starts.
    pub base: Vec3,
    /// From there to its tip.
    pub midrib: Vec3,
    /// From 0, the darkest, to 1.
    pub youth: f32,
    pub random: Random,
}

impl Leaf {
    pub fn middle(&self) -> Vec3 {
        self.base + self.midrib * 0.5
    }
}

/// The area of a leaf one metre long.
fn unit_area(rule: &Leaves) -> f32 {
    Blade::new(rule, 1.0).area
}

/// Adds the area of each leaf to the point that bears it.
pub(super) fn load_points(leaves: &[Leaf], rule: &Leaves, points: &mut [Point]) {
    let unit_area = unit_area(rule);
    for leaf in leaves {
        points[leaf.point as usize].leaf_area += unit_area * leaf.midrib.length_squared();
    }
}

/// Puts leaves on every stem that bears them.
pub(super) fn sprout(species: &Species, stems: &[Stem], points: &[Point]) -> Vec<Leaf> {
    let rule = &species.leaves;
    let count_on = |stem: &Stem| species.levels[stem.level as usize].leaves;
    let nodes = stems.iter().filter(|stem| count_on(stem) > 0).flat_map(|stem| {
        let (count, family) = (count_on(stem), stem.bud.random.named("leaves"));
        let (first_turn, youth) = (family.unit() * 360.0, family.nth(u64::MAX).unit());
        (0..count).filter_map(move |index| {
            let place = (index + 1) as f32 / count as f32;
            let along = stem.locate(rule.span[0].lerp(rule.span[1], place))?;
            let point = stem.point(along as u32);
            let end = &points[point as usize];
            let random = family.nth(index.into());
            let [angle, size, stalk, shade] = random.nth(0).four_units();
            let node = Node {
                segment: [points[end.parent as usize].position.into(), end.position.into()],
                along: along - (point - stem.points.start) as f32,
                turn: first_turn + rule.spiral * (index + 1) as f32,
                chances: [angle, size, stalk],
            };
            Some(((point, 0.45 * youth + 0.35 * shade + 0.2 * place, random), node))
        })
    });
    let mut leaves = Vec::with_capacity(stems.iter().map(|stem| count_on(stem) as usize).sum());
    Sprout(rule).for_each(nodes, |(point, youth, random), [base, midrib]| {
        leaves.push(Leaf { point, base: base.into(), midrib: midrib.into(), youth, random });
    });
    leaves
}

lane_struct! {
    /// A leaf's place on its stem.
    struct Node<F> {
        segment: [V3<F>; 2],
        /// As a share of the segment.
        along: F,
        /// Round the stem, in degrees.
        turn: F,
        /// For its angle, its size and its stalk, each from 0 to 1.
        chances: [F; 3],
    }
}

/// Gives a leaf its base and its midrib.
struct Sprout<'a>(&'a Leaves);

impl Formula for Sprout<'_> {
    type In<F: Real> = Node<F>;
    type Out<F: Real> = [V3<F>; 2];

    #[inline(always)]
    fn apply<F: Real>(&self, node: Node<F>) -> [V3<F>; 2] {
        let Node { segment: [start, end], along, turn, chances: [angle, size, stalk] } = node;
        let rule = self.0;
        // A card's picture has its own stalk.
        let longest_stalk = if rule.card == Card::Leaf { 0.4 * rule.width.min(1.0) } else { 0.0 };
        let angle = ((angle * LEANS).floor() * (0.8 / (LEANS - 1.0)) + 0.6) * rule.angle;
        let axis = (end - start).normalized_or(V3::constant(along, Vec3::Y));
        let direction = axis.leaning(angle, turn);
        let length = ((size * 2.0 - 1.0) * rule.size_variation + 1.0) * rule.length;
        let hung = V3 { y: direction.y * (1.0 - rule.level) - rule.hang, ..direction };
        let base = lerp(start, end, along) + direction * (length * stalk * longest_stalk);
        [base, hung.normalized_or(direction) * length]
    }
}
