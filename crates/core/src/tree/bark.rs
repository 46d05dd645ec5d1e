//! Smooth tubes over a skeleton, grown or imported.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{FloatExt, Vec2, Vec3};

use super::Point;
use super::chain::{Chains, Knot};
use super::light::Light;
use super::species::Bark;
use crate::curve::hermite;
use crate::frame::{Mesh, Vertex};

/// The tips of wood thinner than this share of the thickest end in a point, which saves a ring.
const TWIG: f32 = 0.04;
const MAX_SIDES: usize = 20;

/// For each number of sides, the corners of a ring: a cosine, a sine and the share of the way round.
/// The last is in the place of the first, for the seam.
static CIRCLES: LazyLock<[Vec<Vec3>; MAX_SIDES + 1]> = LazyLock::new(|| {
    std::array::from_fn(|sides| {
        let corner = |side: usize| {
            let round = side as f32 / sides.max(1) as f32;
            let (sin, cos) = libm::sincosf(TAU * round.fract());
            Vec3::new(cos, sin, round)
        };
        (0..=sides).map(corner).collect()
    })
});

/// For each of those corners, the height and the slope of the ridges that run down into the roots.
static RIDGES: LazyLock<[Vec<(f32, f32)>; MAX_SIDES + 1]> = LazyLock::new(|| {
    let ridge = |corner: &Vec3| {
        let angle = TAU * corner.z.fract();
        let ((sin_5, cos_5), (sin_3, cos_3)) =
            (libm::sincosf(5.0 * angle), libm::sincosf(3.0 * angle + 1.0));
        (0.45 * cos_5 + 0.25 * cos_3, -2.25 * sin_5 - 0.75 * sin_3)
    };
    CIRCLES.each_ref().map(|circle| circle.iter().map(ridge).collect())
});

/// One ring of a tube.
#[derive(Clone, Copy)]
struct Ring {
    center: Vec3,
    axis: Vec3,
    radius: f32,
    bones: [u32; 2],
    weight: f32,
}

/// The colours of one tree's wood.
struct Palette {
    old: Vec3,
    young: Vec3,
    /// The radius below which it starts to look young.
    young_below: f32,
    old_bytes: [u8; 3],
}

impl Palette {
    fn new(bark: &Bark, thickest: f32) -> Self {
        let old = if bark.texture.is_some() { Vec3::ONE } else { bark.color.0 };
        let (young, young_below) = match (&bark.texture, bark.young_color) {
            (None, Some(young)) => (young.0, bark.young_below * thickest),
            _ => (old, 0.0),
        };
        Self { old, young, young_below, old_bytes: bytes(old) }
    }

    #[inline(always)]
    fn color(&self, radius: f32, openness: u8) -> [u8; 4] {
        let [red, green, blue] = if radius < self.young_below {
            bytes(self.young.lerp(self.old, radius / self.young_below))
        } else {
            self.old_bytes
        };
        [red, green, blue, openness]
    }
}

fn bytes(color: Vec3) -> [u8; 3] {
    [color.x, color.y, color.z].map(|part| (part * 255.0) as u8)
}

/// What the tubes of one tree have in common.
pub(super) struct Tubes<'a> {
    /// The skeleton.
    pub points: &'a [Point],
    /// The look of the wood.
    pub bark: &'a Bark,
    /// How much wider the wood is at the root.
    pub flare: f32,
    /// At each point.
    pub light: &'a [Light],
    /// About what share of the triangles to make.
    pub detail: f32,
}

impl Tubes<'_> {
    /// The triangles of the wood.
    pub fn mesh(&self) -> Mesh {
        let points = self.points;
        let chains = Chains::new(points, self.detail);
        let thickest = chains.thickest;
        let most_sides = MAX_SIDES as f32 * self.detail.sqrt().sqrt();
        // Safely below the radius that earns a fourth side.
        let three_sided = thickest * (3.9 / most_sides) * (3.9 / most_sides);
        let (circles, palette) = (&*CIRCLES, Palette::new(self.bark, thickest));
        let room = (14.0 * self.detail * points.len() as f32) as usize;
        let mut mesh =
            Mesh { vertices: Vec::with_capacity(room), triangles: Vec::with_capacity(room) };
        let mut rings = Vec::new();
        for chain in chains.iter() {
            let rooted = chain[0].point == 0;
            let flare = if rooted { self.flare } else { 0.0 };
            self.lay_rings(&mut rings, chain, thickest, flare > 0.0);
            // The first segment may be a runner, far thicker than its stalk.
            let stalk = if rooted { chain[1].next } else { chain[1].point };
            let radius = points[stalk as usize].radius;
            if radius < three_sided {
                // Nearly all tubes are these, and a known count unrolls their loops.
                self.add_tube(&mut mesh, &rings, &circles[3][..4], flare, &palette);
            } else {
                let sides = (most_sides * (radius / thickest).sqrt()).max(3.0) as usize;
                self.add_tube(&mut mesh, &rings, &circles[sides], flare, &palette);
            }
        }
        mesh
    }

    /// Skins `rings`, the last of which is the tip and gives one vertex.
    #[inline(always)]
    fn add_tube(
        &self,
        mesh: &mut Mesh,
        rings: &[Ring],
        circle: &[Vec3],
        flare: f32,
        palette: &Palette,
    ) {
        let (foot, sides) = (rings[0], circle.len() as u32 - 1);
        // The picture goes round a whole number of times, and shrinks along the wood as it does round it.
        let repeats = ((TAU * foot.radius / self.bark.tile + 0.5) as u32).max(1) as f32;
        let mut across = foot.axis.any_orthonormal_vector();
        let (mut distance, mut v) = (0.0, 0.0);
        let mut color = [0; 4];
        for (index, (ring, next)) in rings.iter().zip(&rings[1..]).enumerate() {
            let Ring { center, axis, radius, bones, weight } = *ring;
            if index > 0 {
                // It is carried along the tube without twisting.
                across = across
                    .reject_from_normalized(axis)
                    .try_normalize()
                    .unwrap_or_else(|| axis.any_orthonormal_vector());
            }
            let beside = axis.cross(across);
            color = palette.color(radius, self.light[bones[0] as usize].openness);
            let first = mesh.vertices.len() as u32;
            for corner in circle {
                let normal = across * corner.x + beside * corner.y;
                mesh.vertices.push(Vertex {
                    position: center + normal * radius,
                    normal,
                    uv: Vec2::new(repeats * corner.z, v),
                    color,
                    bones,
                    weight,
                    flutter: Vec2::ZERO,
                });
            }
            if flare > 0.0 && distance < 30.0 * foot.radius {
                let height = distance / foot.radius;
                swell(&mut mesh.vertices[first as usize..], ring, flare, height);
            }
            let length = center.distance(next.center);
            distance += length;
            v -= length * repeats / (TAU * radius);
            let above = first + sides + 1;
            for side in 0..sides {
                let (low, high) = (first + side, above + side);
                if index + 2 == rings.len() {
                    mesh.triangles.push([low, low + 1, above]);
                } else {
                    mesh.triangles.push([low, low + 1, high + 1]);
                    mesh.triangles.push([low, high + 1, high]);
                }
            }
        }
        let Ring { center, axis, bones, weight, .. } = rings[rings.len() - 1];
        let uv = Vec2::new(repeats / 2.0, v);
        mesh.vertices.push(Vertex {
            position: center,
            normal: axis,
            uv,
            color,
            bones,
            weight,
            flutter: Vec2::ZERO,
        });
    }

    /// The rings along a curve through the points of `chain`. Thick wood gets several to a segment.
    fn lay_rings(&self, rings: &mut Vec<Ring>, chain: &[Knot], thickest: f32, flared: bool) {
        let point = |index: u32| &self.points[index as usize];
        let foot = chain[0];
        let mut before = Ring {
            center: point(foot.point).position,
            axis: foot.axis,
            radius: point(foot.next).radius,
            bones: [foot.next, foot.point],
            weight: 0.5,
        };
        rings.clear();
        rings.push(before);
        for knot in &chain[1..] {
            let Point { position, radius, .. } = *point(knot.point);
            let ring = Ring {
                center: position,
                axis: knot.axis,
                // Wood keeps most of its girth up to a fork, so that the side arm starts inside it.
                radius: radius.lerp(point(knot.next).radius, 0.25),
                bones: [knot.point, knot.next],
                weight: 0.5,
            };
            let cuts = match self.detail * radius / thickest {
                _ if self.detail < 0.05 => 1,
                _ if flared && knot.previous == 0 => 6,
                0.3.. => 3,
                0.08.. => 2,
                _ => 1,
            };
            for cut in 1..cuts {
                let (t, length) = (cut as f32 / cuts as f32, ring.center.distance(before.center));
                let end = |ring: Ring| [ring.center, ring.axis * length];
                let [center, slope] = hermite(end(before), end(ring), t);
                let neighbour = if t < 0.5 { knot.previous } else { knot.next };
                rings.push(Ring {
                    center,
                    axis: slope.normalize_or(knot.axis),
                    radius: before.radius.lerp(ring.radius, t),
                    bones: [ring.bones[0], neighbour],
                    weight: (t - 0.5).abs(),
                });
            }
            rings.push(ring);
            before = ring;
        }
        if before.radius >= TWIG * thickest {
            rings
                .push(Ring { center: before.center + before.axis * before.radius * 0.3, ..before });
        }
        if flared {
            // A leaning trunk would otherwise lift one side of its foot off the ground.
            let foot = &mut rings[0];
            foot.center -= foot.axis * foot.radius * 0.4;
        }
    }
}

/// Pushes the corners of a ring, `height` radii up a trunk, out into its flare.
fn swell(corners: &mut [Vertex], ring: &Ring, flare: f32, height: f32) {
    let sides = corners.len() - 1;
    let (steep, gentle) = (flare * libm::expf(0.4 - height), flare * libm::expf(-height / 5.0));
    for (corner, &(ridges, ridge_slope)) in corners.iter_mut().zip(&RIDGES[sides]) {
        let (low, high) = ((0.8 + ridges) * steep, (0.25 + 0.2 * ridges) * gentle);
        let outward = corner.normal;
        let round =
            ring.axis.cross(outward) * ridge_slope * (steep + 0.2 * gentle) / (1.0 + low + high);
        corner.position += outward * ring.radius * (low + high);
        corner.normal = (outward + ring.axis * (low + high / 5.0) - round).normalize();
    }
}
