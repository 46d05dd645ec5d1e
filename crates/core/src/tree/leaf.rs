//! Oval leaves, in a spiral up their stems.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3};

use super::Point;
use super::grow::{Stem, lean};
use super::light::Light;
use super::species::{Leaves, Species};
use crate::Random;
use crate::frame::{Mesh, Vertex};
use crate::param::Color;

/// How far a leaf's edges lift from its midrib, over its half-width.
const FOLD: f32 = 0.3;
/// How far its tip hangs, over its length.
const CURL: f32 = 0.15;
/// How much of a leaf's shading is that of the clump it is in, which then looks round and soft.
const ROUNDING: f32 = 0.55;

/// The coarsest crown has about this many leaves.
const FEWEST: f32 = 24.0;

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

/// Corners of one edge of a leaf between stalk and tip: 0 to 1 across, and 0 to 1 along.
fn edge(rule: &Leaves) -> impl DoubleEndedIterator<Item = Vec2> + Clone + use<> {
    let bands = rule.corners + 1;
    let widest = libm::sinf(PI * (bands / 2) as f32 / bands as f32);
    (1..bands).map(move |corner| {
        let (sin, cos) = libm::sincosf(PI * corner as f32 / bands as f32);
        Vec2::new(sin / widest, 0.5 - 0.42 * cos)
    })
}

/// The area of a leaf one metre long.
pub(super) fn unit_area(rule: &Leaves) -> f32 {
    let outline = || [Vec2::ZERO].into_iter().chain(edge(rule)).chain([Vec2::Y]);
    let strips = outline().zip(outline().skip(1)).map(|(a, b)| (a.x + b.x) * (b.y - a.y));
    strips.sum::<f32>() * rule.width / 2.0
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
    let mut leaves = Vec::new();
    for stem in stems {
        let count = species.levels[stem.level].leaves;
        let family = stem.random().named("leaves");
        let (first_turn, youth) = (family.named("turn").unit() * 360.0, family.named("age").unit());
        for index in 0..count {
            let place = (index + 1) as f32 / count as f32;
            let Some(along) = stem.locate(rule.span[0].lerp(rule.span[1], place)) else { continue };
            let segment = (along as usize).min(stem.points.len() - 1);
            let point = stem.points.start + segment;
            let (start, end) =
                (points[points[point].parent as usize].position, points[point].position);

            let random = family.nth(index.into());
            let angle = rule.angle * random.nth(0).around(1.0, 0.4);
            let turn = first_turn + rule.spiral * index as f32;
            let bend = stem.bend_to((end - start).normalize_or(Vec3::Y));
            let direction = bend * lean(stem.course(), angle, turn);
            let length = rule.length * random.nth(1).around(1.0, rule.size_variation);
            let stalk = direction * length * random.nth(2).between(0.0, 0.4);
            // Its weight and the light both bring a blade nearer to level.
            let level = Vec3::new(direction.x, direction.y * 0.6 - 0.15, direction.z);
            leaves.push(Leaf {
                point: point as u32,
                base: start.lerp(end, along - segment as f32) + stalk,
                midrib: level.normalize_or(direction) * length,
                youth: 0.45 * youth + 0.35 * random.nth(3).unit() + 0.2 * place,
                random: random.nth(4),
            });
        }
    }
    leaves
}

/// The triangles of `leaves`, on a tree that stands at the origin.
pub(super) fn mesh(leaves: &[Leaf], rule: &Leaves, light: &Light, detail: f32) -> Mesh {
    let share = detail.max(FEWEST / leaves.len() as f32).min(1.0);
    let growth = 1.0 / share.sqrt();
    let mirrored = edge(rule).rev().map(|corner| Vec2::new(-corner.x, corner.y));
    let outline: Vec<Vec2> =
        [Vec2::ZERO].into_iter().chain(edge(rule)).chain([Vec2::Y]).chain(mirrored).collect();
    let mut mesh = Mesh::default();
    for leaf in leaves.iter().filter(|leaf| leaf.random.nth(2).unit() < share) {
        let midrib = leaf.midrib * growth;
        let leaf = Leaf { base: leaf.base + (leaf.midrib - midrib) * 0.5, midrib, ..*leaf };
        let (direction, length) = leaf.midrib.normalize_and_length();
        let (outward, openness) = light.at(leaf.base + leaf.midrib * 0.5);
        let toward = Vec3::Y * 0.6 + outward * 0.8 + leaf.random.nth(0).in_cube() * 0.6;
        let across = direction.cross(toward).normalize_or(direction.any_orthonormal_vector());
        let face = across.cross(direction);
        let mut paint =
            Vertex::paint(Color(rule.color.0.lerp(rule.young_color.0, leaf.youth)), leaf.point);
        paint.color[3] = openness;
        let phase = leaf.random.nth(1).unit();
        mesh.add_sheet(outline.iter().map(|&uv| {
            let half_width = rule.width * length / 2.0;
            let lift = FOLD * half_width * uv.x.abs() - CURL * length * uv.y * uv.y;
            let own = face - across * (FOLD * uv.x);
            Vertex {
                position: leaf.base
                    + leaf.midrib * uv.y
                    + across * (half_width * uv.x)
                    + face * lift,
                normal: own.lerp(outward, ROUNDING).normalize_or(face),
                uv,
                flutter: Vec2::new(rule.flutter * length * uv.y, phase),
                ..paint
            }
        }));
    }
    mesh
}
