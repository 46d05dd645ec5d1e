//! Leaves, in a spiral up their stems.

use glam::{FloatExt, Mat3A, Vec2, Vec3, Vec3A};

use super::Point;
use super::blade::Blade;
use super::grow::{Stem, lean};
use super::light::Light;
use super::species::{Card, Leaves, Species};
use crate::Random;
use crate::frame::{Mesh, Vertex};

/// How much of a leaf's shading is that of the clump it is in, which then looks round and soft.
const ROUNDING: f32 = 0.55;
/// The coarsest crown has about this many leaves.
const FEWEST: f32 = 36.0;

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
pub(super) fn unit_area(rule: &Leaves) -> f32 {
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
    let count_on = |stem: &Stem| species.levels[stem.level].leaves;
    // A card's picture has its own stalk.
    let longest_stalk = if rule.card == Card::Leaf { 0.4 * rule.width.min(1.0) } else { 0.0 };
    let mut leaves = Vec::with_capacity(stems.iter().map(|stem| count_on(stem) as usize).sum());
    for stem in stems.iter().filter(|stem| count_on(stem) > 0) {
        let count = count_on(stem);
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
            let direction = lean((end - start).normalize_or(Vec3::Y), angle, turn);
            let length = rule.length * random.nth(1).around(1.0, rule.size_variation);
            let stalk = direction * (length * longest_stalk * random.nth(2).unit());
            let hung = direction.with_y(direction.y * (1.0 - rule.level) - rule.hang);
            leaves.push(Leaf {
                point: point as u32,
                base: start.lerp(end, along - segment as f32) + stalk,
                midrib: hung.normalize_or(direction) * length,
                youth: 0.45 * youth + 0.35 * random.nth(3).unit() + 0.2 * place,
                random: random.nth(4),
            });
        }
    }
    leaves
}

/// A leaf is drawn while its rank, from 0 to 1, is below the share that is kept. Neighbours have
/// neighbouring indices, so steps of the golden ratio thin a crown evenly.
fn rank(index: usize) -> f32 {
    ((index as u32).wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32
}

/// The triangles of about `detail` of `leaves`, on a tree that stands at the origin.
pub(super) fn mesh(leaves: &[Leaf], rule: &Leaves, light: &Light, detail: f32) -> Mesh {
    let blade = Blade::new(rule, detail);
    let share = detail.max(FEWEST / leaves.len() as f32).min(1.0);
    // Evenly spread leaves overlap less, so a little less area hides as much.
    let growth = libm::powf(share, -0.46);
    let [old, young] = match rule.texture {
        Some(_) => [Vec3::splat(0.8), Vec3::ONE],
        None => [rule.color.0, rule.young_color.0],
    };
    let kept = || leaves.iter().enumerate().filter(|(index, _)| rank(*index) < share);
    let count = kept().count();
    let mut mesh = Mesh {
        vertices: Vec::with_capacity(count * blade.corners.len()),
        triangles: Vec::with_capacity(count * blade.triangles.len()),
    };
    for (_, leaf) in kept() {
        let (direction, own_length) = Vec3A::from(leaf.midrib).normalize_and_length();
        let (outward, openness) = light.at(leaf.middle());
        let outward = Vec3A::from(outward).normalize_or(Vec3A::Y);
        let toward =
            Vec3A::Y * 0.6 + (outward * 1.3 + Vec3A::from(leaf.random.in_cube())) * rule.tilt;
        let across = direction
            .cross(toward)
            .try_normalize()
            .unwrap_or_else(|| direction.any_orthonormal_vector());
        let axes = Mat3A::from_cols(across, direction, across.cross(direction));
        // A leaf that stands for many grows about its middle, and sinks in to keep the crown's outline.
        let length = own_length * growth;
        let base =
            Vec3A::from(leaf.base) - (direction * 0.5 + outward * 0.15) * (length - own_length);
        let [red, green, blue] =
            (old.lerp(young, leaf.youth) * 255.0).to_array().map(|part| part as u8);
        let phase = leaf.random.nth(3).unit();
        let first = mesh.vertices.len() as u32;
        mesh.triangles
            .extend(blade.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        mesh.vertices.extend(blade.corners.iter().map(|corner| Vertex {
            position: (base + axes * Vec3A::from(corner.position) * length).into(),
            normal: (axes * Vec3A::from(corner.normal)).lerp(outward, ROUNDING).normalize().into(),
            uv: corner.uv,
            color: [red, green, blue, openness],
            bones: [leaf.point; 2],
            weight: 0.0,
            flutter: Vec2::new(rule.flutter * own_length * (1.0 - corner.uv.y), phase),
        }));
    }
    mesh
}
