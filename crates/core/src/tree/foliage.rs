//! The triangles of a tree's leaves.

use glam::{Vec2, Vec3};

use super::blade::{Blade, Corner};
use super::leaf::Leaf;
use super::light::Light;
use super::species::Leaves;
use crate::frame::{Mesh, Vertex};
use crate::lanes::{Formula, Matrix, Real, V3, lane_struct, per_axis};

/// How much of a leaf's shading is that of the clump it is in, which then looks round and soft.
const ROUNDING: f32 = 0.55;
/// The coarsest crown has about this many leaves.
const FEWEST: f32 = 36.0;
const FEW: f32 = 1200.0;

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
    let colors = match rule.texture {
        Some(_) => [Vec3::splat(0.8), Vec3::ONE],
        None => [rule.color.0, rule.young_color.0],
    };
    let kept = || leaves.iter().enumerate().filter(|(index, _)| rank(*index) < share);
    let count = kept().count();
    let mut mesh = Mesh {
        vertices: Vec::with_capacity(count * blade.corners.len()),
        triangles: Vec::with_capacity(count * blade.triangles.len()),
    };
    let placed = kept().map(|(_, leaf)| {
        let [x, y, z, phase] = leaf.random.nth(1).four_units();
        let Light { outward, openness } = light[leaf.point as usize];
        let [base, midrib, outward] = [leaf.base.into(), leaf.midrib.into(), outward.into()];
        let setting =
            Setting { base, midrib, outward, chances: V3::new(x, y, z), youth: leaf.youth };
        (Marks { point: leaf.point, openness, phase }, setting)
    });
    let turn = Turn { rule, growth, colors };
    if let Some((corners, &triangles)) = blade.flat() {
        TurnFlat { turn, corners }.for_each(placed, |marks, (positions, normal, look)| {
            let vertex = |n: usize| marks.vertex(look, positions[n], normal, corners[n].uv);
            let first = mesh.vertices.len() as u32;
            mesh.triangles.extend([shifted(triangles[0], first), shifted(triangles[1], first)]);
            mesh.vertices.extend([vertex(0), vertex(1), vertex(2), vertex(3)]);
        });
    } else {
        turn.for_each(placed, |marks, pose| {
            let first = mesh.vertices.len() as u32;
            mesh.triangles.extend(blade.triangles.iter().map(|&triangle| shifted(triangle, first)));
            mesh.vertices.extend(blade.corners.iter().map(|corner| {
                let normal = pose.shade(pose.axes.apply(corner.normal.into()));
                marks.vertex(pose.look, pose.place(corner), normal, corner.uv)
            }));
        });
    }
    mesh
}

#[inline(always)]
fn shifted([a, b, c]: [u32; 3], first: u32) -> [u32; 3] {
    [first + a, first + b, first + c]
}

/// What all the corners of a leaf carry unchanged.
struct Marks {
    point: u32,
    openness: u8,
    phase: f32,
}

impl Marks {
    #[inline(always)]
    fn vertex(&self, look: Look<f32>, position: V3<f32>, normal: V3<f32>, uv: Vec2) -> Vertex {
        Vertex {
            position: position.into(),
            normal: normal.into(),
            uv,
            color: (look.color as u32 | u32::from(self.openness) << 24).to_le_bytes(),
            bones: [self.point; 2],
            weight: 0.0,
            flutter: Vec2::new(look.flutter * (1.0 - uv.y), self.phase),
        }
    }
}

lane_struct! {
    /// A leaf in its crown.
    struct Setting<F> {
        base: V3<F>,
        midrib: V3<F>,
        /// The way out of the foliage.
        outward: V3<F>,
        /// For its tilt, each from 0 to 1.
        chances: V3<F>,
        youth: F,
    }

    struct Look<F> {
        /// A whole number, whose bytes are red, green and blue.
        color: F,
        /// At the tip, in metres.
        flutter: F,
    }

    /// Where a copy of the blade goes.
    struct Pose<F> {
        base: V3<F>,
        axes: Matrix<F>,
        length: F,
        outward: V3<F>,
        look: Look<F>,
    }
}

impl<F: Real> Pose<F> {
    #[inline(always)]
    fn place(&self, corner: &Corner) -> V3<F> {
        self.base + self.axes.apply(V3::constant(self.length, corner.position)) * self.length
    }

    /// The normal that shades it where its own is `normal`.
    #[inline(always)]
    fn shade(&self, normal: V3<F>) -> V3<F> {
        let blend = normal.scaled(1.0 - ROUNDING) + self.outward.scaled(ROUNDING);
        blend * (self.length.one() / blend.length())
    }
}

/// Turns a leaf to the light.
struct Turn<'a> {
    rule: &'a Leaves,
    /// How many times its own length it is drawn.
    growth: f32,
    /// Of the oldest and the youngest.
    colors: [Vec3; 2],
}

impl Formula for Turn<'_> {
    type In<F: Real> = Setting<F>;
    type Out<F: Real> = Pose<F>;

    #[inline(always)]
    fn apply<F: Real>(&self, setting: Setting<F>) -> Pose<F> {
        let Setting { base, midrib, outward, chances, youth } = setting;
        let (one, own_length) = (youth.one(), midrib.length());
        let along = midrib * (one / own_length);
        let tilt =
            (outward.scaled(1.3) + chances.scaled(2.0) - V3::all(one)).scaled(self.rule.tilt);
        let toward = V3 { y: tilt.y + 0.6, ..tilt };
        let across = along.cross(toward).normalized_or(along.perpendiculars()[1]);
        let [old, young] = self.colors;
        let bytes = per_axis!(old = old, young = young => {
            (((one - youth) * old + youth * young).saturate() * 255.0).floor()
        });
        // A leaf that stands for many grows about its middle, and sinks in to keep the crown's outline.
        let length = own_length * self.growth;
        Pose {
            base: base - (along.scaled(0.5) + outward.scaled(0.15)) * (length - own_length),
            axes: Matrix { x: across, y: along, z: across.cross(along) },
            length,
            outward,
            look: Look {
                color: bytes.x + bytes.y * 256.0 + bytes.z * 65536.0,
                flutter: own_length * self.rule.flutter,
            },
        }
    }
}

/// Turns a flat leaf, and gives the places of its corners, its one normal and its look.
struct TurnFlat<'a> {
    turn: Turn<'a>,
    corners: &'a [Corner; 4],
}

impl Formula for TurnFlat<'_> {
    type In<F: Real> = Setting<F>;
    type Out<F: Real> = ([V3<F>; 4], V3<F>, Look<F>);

    #[inline(always)]
    fn apply<F: Real>(&self, setting: Setting<F>) -> Self::Out<F> {
        let (pose, [a, b, c, d]) = (self.turn.apply(setting), self.corners);
        let places = [pose.place(a), pose.place(b), pose.place(c), pose.place(d)];
        (places, pose.shade(pose.axes.z), pose.look)
    }
}
