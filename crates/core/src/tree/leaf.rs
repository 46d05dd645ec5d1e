//! Leaves, in a spiral up their stems.

use glam::{FloatExt, Mat3, Vec2, Vec3};

use super::Point;
use super::blade::Blade;
use super::grow::{Stem, on_circle};
use super::light::Light;
use super::species::{Card, Leaves, Species};
use crate::Random;
use crate::frame::{Mesh, Vertex};

/// How much of a leaf's shading is that of the clump it is in, which then looks round and soft.
const ROUNDING: f32 = 0.55;
/// The coarsest crown has about this many leaves.
const FEWEST: f32 = 36.0;
const FEW: f32 = 1200.0;
/// Leaves take one of this many angles from their stem.
const LEANS: usize = 16;
const BATCH: usize = 64;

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
    let count_on = |stem: &Stem| species.levels[stem.level].leaves;
    // A card's picture has its own stalk.
    let longest_stalk = if rule.card == Card::Leaf { 0.4 * rule.width.min(1.0) } else { 0.0 };
    let spiral = on_circle(rule.spiral);
    let leans: [Vec2; LEANS] = std::array::from_fn(|n| {
        on_circle(rule.angle * (0.6 + 0.8 * n as f32 / (LEANS - 1) as f32))
    });
    let mut leaves = Vec::with_capacity(stems.iter().map(|stem| count_on(stem) as usize).sum());
    for stem in stems.iter().filter(|stem| count_on(stem) > 0) {
        let (count, family) = (count_on(stem), stem.random().named("leaves"));
        let (mut turn, youth) = (on_circle(family.unit() * 360.0), family.nth(u64::MAX).unit());
        // The last segment that bore a leaf, with its axes.
        let mut bearer = (usize::MAX, [Vec3::ZERO; 3]);
        for index in 0..count {
            turn = spiral.rotate(turn);
            let place = (index + 1) as f32 / count as f32;
            let Some(along) = stem.locate(rule.span[0].lerp(rule.span[1], place)) else { continue };
            let segment = (along as u32).min(stem.points.len() as u32 - 1);
            let point = stem.points.start + segment as usize;
            let (start, end) =
                (points[points[point].parent as usize].position, points[point].position);
            if bearer.0 != point {
                let axis = (end - start).normalize_or(Vec3::Y);
                let (across, beside) = axis.any_orthonormal_pair();
                bearer = (point, [across, beside, axis]);
            }
            let [across, beside, axis] = bearer.1;

            let random = family.nth(index.into());
            let [angle, size, stalk, shade] = random.nth(0).four_units();
            let lean = leans[(angle * LEANS as f32) as u32 as usize % LEANS];
            let direction = axis * lean.x + (across * turn.x + beside * turn.y) * lean.y;
            let length = rule.length * (1.0 + rule.size_variation * (2.0 * size - 1.0));
            let hung = direction.with_y(direction.y * (1.0 - rule.level) - rule.hang);
            leaves.push(Leaf {
                point: point as u32,
                base: start.lerp(end, along - segment as f32)
                    + direction * (length * longest_stalk * stalk),
                midrib: hung.normalize_or(direction) * length,
                youth: 0.45 * youth + 0.35 * shade + 0.2 * place,
                random,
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
pub(super) fn mesh(leaves: &[Leaf], rule: &Leaves, light: &[Light], detail: f32) -> Mesh {
    let blade = Blade::new(rule, detail);
    // A plant with few leaves is thinned later, since each of them is seen.
    let fewest = (FEW * detail.sqrt()).max(FEWEST);
    let share = detail.max(fewest / leaves.len() as f32).min(1.0);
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
    let pose = |leaf: &Leaf| {
        let (direction, own_length) = leaf.midrib.normalize_and_length();
        let Light { outward, openness } = light[leaf.point as usize];
        let [x, y, z, phase] = leaf.random.nth(1).four_units();
        let toward = Vec3::Y * 0.6 + (outward * 1.3 + Vec3::new(x, y, z) * 2.0 - 1.0) * rule.tilt;
        let across = direction
            .cross(toward)
            .try_normalize()
            .unwrap_or_else(|| direction.any_orthonormal_vector());
        // A leaf that stands for many grows about its middle, and sinks in to keep the crown's outline.
        let length = own_length * growth;
        let base = leaf.base - (direction * 0.5 + outward * 0.15) * (length - own_length);
        let color = old.lerp(young, leaf.youth) * 255.0;
        let axes = Mat3::from_cols(across, direction, across.cross(direction));
        let stalk = Vertex {
            position: base,
            color: [color.x as u8, color.y as u8, color.z as u8, openness],
            bones: [leaf.point; 2],
            flutter: Vec2::new(rule.flutter * own_length, phase),
            ..Vertex::default()
        };
        (stalk, axes, length, outward)
    };
    let mut poses = kept().map(|(_, leaf)| pose(leaf));
    // Posing a batch before copying it lets the processor overlap the leaves' square roots.
    let mut batch = Vec::with_capacity(BATCH);
    while mesh.vertices.len() < count * blade.corners.len() {
        batch.extend(poses.by_ref().take(BATCH));
        for (stalk, axes, length, outward) in batch.drain(..) {
            let rounded = |own: Vec3| own.lerp(outward, ROUNDING).normalize();
            let flat = blade.is_flat().then(|| rounded(axes.z_axis));
            mesh.vertices.extend(blade.corners.iter().map(|corner| Vertex {
                position: stalk.position + axes * corner.position * length,
                normal: flat.unwrap_or_else(|| rounded(axes * corner.normal)),
                uv: corner.uv,
                flutter: Vec2::new(stalk.flutter.x * (1.0 - corner.uv.y), stalk.flutter.y),
                ..stalk
            }));
        }
    }
    for first in (0..mesh.vertices.len() as u32).step_by(blade.corners.len()) {
        mesh.triangles
            .extend(blade.triangles.iter().map(|&[a, b, c]| [first + a, first + b, first + c]));
    }
    mesh
}
