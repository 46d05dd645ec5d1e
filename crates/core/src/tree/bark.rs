//! Smooth tubes over a skeleton, grown or imported.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{FloatExt, Vec2, Vec3, Vec3A};

use super::Point;
use super::light::Light;
use super::species::Bark;
use crate::curve::hermite;
use crate::frame::{Mesh, Vertex};

/// The tips of wood thinner than this share of the thickest end in a point, which saves a ring.
const TWIG: f32 = 0.04;
const MAX_SIDES: usize = 20;

/// For each number of sides, the corners of a ring. The last is the first again, for the seam.
static CIRCLES: LazyLock<[Vec<Vec2>; MAX_SIDES + 1]> = LazyLock::new(|| {
    std::array::from_fn(|sides| {
        let corner = |side: usize| {
            let (sin, cos) =
                libm::sincosf(TAU * (side % sides.max(1)) as f32 / sides.max(1) as f32);
            Vec2::new(cos, sin)
        };
        (0..=sides).map(corner).collect()
    })
});

/// One ring of a tube.
#[derive(Clone, Copy)]
struct Ring {
    center: Vec3A,
    axis: Vec3A,
    radius: f32,
    bones: [u32; 2],
    weight: f32,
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
    /// The triangles of the wood. A tube runs on through each fork along the thickest arm.
    pub fn mesh(&self) -> Mesh {
        let points = self.points;
        // The root is nobody's heir, so 0 stands for none.
        let mut heirs = vec![0; points.len()];
        for (index, point) in
            points.iter().enumerate().skip(1).filter(|(_, point)| point.parent > 0)
        {
            let heir = &mut heirs[point.parent as usize];
            if *heir == 0 || point.radius > points[*heir].radius {
                *heir = index;
            }
        }
        let thickest = points[1..].iter().map(|point| point.radius).fold(0.0, f32::max);
        let starts_tube = |first: &usize| heirs[points[*first].parent as usize] != *first;
        let mut firsts: Vec<usize> = (1..points.len()).filter(starts_tube).collect();
        if self.detail < 1.0 {
            firsts.sort_by(|&a, &b| points[b].radius.total_cmp(&points[a].radius));
            firsts.truncate((firsts.len() as f32 * self.detail).ceil() as usize);
        }
        let stride = libm::powf(self.detail, -0.22) as usize;
        let most_sides = MAX_SIDES as f32 * self.detail.sqrt().sqrt();
        let room = (14.0 * self.detail * points.len() as f32) as usize;
        let mut mesh =
            Mesh { vertices: Vec::with_capacity(room), triangles: Vec::with_capacity(room) };
        let (mut chain, mut rings) = (Vec::new(), Vec::new());
        for first in firsts {
            chain.clear();
            chain.push(points[first].parent as usize);
            let links = std::iter::successors(Some(first), |&index| {
                Some(heirs[index]).filter(|&heir| heir > 0)
            });
            let kept = links
                .enumerate()
                .filter(|&(link, index)| stride == 1 || link % stride == 0 || heirs[index] == 0);
            chain.extend(kept.map(|(_, index)| index));
            let flare = if chain[0] == 0 { self.flare } else { 0.0 };
            self.lay_rings(&mut rings, &chain, thickest, flare > 0.0);
            // The first segment may be a runner, far thicker than its stalk.
            let radius = points[*chain.get(2).filter(|_| chain[0] == 0).unwrap_or(&first)].radius;
            let sides = (most_sides * (radius / thickest).sqrt()).max(3.0) as usize;
            self.add_tube(&mut mesh, &rings, &CIRCLES[sides], flare, thickest);
        }
        mesh
    }

    /// The colour of wood that is `share` as thick as the thickest.
    fn color(&self, share: f32, point: u32) -> [u8; 4] {
        let Bark { color, young_color, texture, .. } = self.bark;
        let color = match (texture, young_color) {
            (Some(_), _) => Vec3::ONE,
            (None, Some(young)) => young.0.lerp(color.0, (share / self.bark.young_below).min(1.0)),
            (None, None) => color.0,
        };
        let [red, green, blue] = (color * 255.0).to_array().map(|part| part as u8);
        [red, green, blue, self.light[point as usize].openness]
    }

    /// Skins `rings`, the last of which is the tip and gives one vertex.
    fn add_tube(
        &self,
        mesh: &mut Mesh,
        rings: &[Ring],
        circle: &[Vec2],
        flare: f32,
        thickest: f32,
    ) {
        let (foot, sides) = (rings[0], circle.len() as u32 - 1);
        // The picture goes round a whole number of times, and shrinks along the wood as it does round it.
        let repeats = ((TAU * foot.radius / self.bark.tile + 0.5) as u32).max(1) as f32;
        let u_step = repeats / sides as f32;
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
            color = self.color(radius / thickest, bones[0]);
            let first = mesh.vertices.len() as u32;
            mesh.vertices.extend(circle.iter().enumerate().map(|(side, corner)| {
                let normal = across * corner.x + beside * corner.y;
                Vertex {
                    position: (center + normal * radius).into(),
                    normal: normal.into(),
                    uv: Vec2::new(u_step * side as f32, v),
                    color,
                    bones,
                    weight,
                    flutter: Vec2::ZERO,
                }
            }));
            let height = distance / foot.radius;
            if flare > 0.0 && height < 30.0 {
                swell(&mut mesh.vertices[first as usize..], ring, flare, height);
            }
            let length = center.distance(next.center);
            distance += length;
            v -= length * repeats / (TAU * radius);
            let above = first + sides + 1;
            if index + 2 == rings.len() {
                mesh.triangles.extend((first..first + sides).map(|low| [low, low + 1, above]));
            } else {
                for (low, high) in (first..first + sides).zip(above..) {
                    mesh.triangles.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
                }
            }
        }
        let Ring { center, axis, bones, weight, .. } = rings[rings.len() - 1];
        let uv = Vec2::new(repeats / 2.0, v);
        mesh.vertices.push(Vertex {
            position: center.into(),
            normal: axis.into(),
            uv,
            color,
            bones,
            weight,
            flutter: Vec2::ZERO,
        });
    }

    /// The rings along a curve through the points of `chain`. Thick wood gets several to a segment.
    fn lay_rings(&self, rings: &mut Vec<Ring>, chain: &[usize], thickest: f32, flared: bool) {
        let last = chain.len() - 1;
        let position = |link: usize| Vec3A::from(self.points[chain[link]].position);
        let radius = |link: usize| self.points[chain[link.min(last)]].radius;
        let course = |link: usize| (position(link) - position(link - 1)).normalize_or(Vec3A::Y);
        let mut into = course(1);
        let mut before = Ring {
            center: position(0),
            axis: into,
            radius: radius(1),
            bones: [chain[1] as u32, chain[0] as u32],
            weight: 0.5,
        };
        rings.clear();
        rings.push(before);
        for link in 1..=last {
            let mut axis = into;
            if link < last {
                into = course(link + 1);
                axis = (axis + into).normalize_or(axis);
            }
            let ring = Ring {
                center: position(link),
                axis,
                // Wood keeps most of its girth up to a fork, so that the side arm starts inside it.
                radius: radius(link).lerp(radius(link + 1), 0.25),
                bones: [chain[link] as u32, chain[(link + 1).min(last)] as u32],
                weight: 0.5,
            };
            let cuts = match self.detail * radius(link) / thickest {
                _ if self.detail < 0.05 => 1,
                _ if flared && link == 1 => 6,
                0.3.. => 3,
                0.08.. => 2,
                _ => 1,
            };
            for cut in 1..cuts {
                let (t, length) = (cut as f32 / cuts as f32, ring.center.distance(before.center));
                let knot = |ring: Ring| [ring.center, ring.axis * length].map(Vec3::from);
                let [center, slope] = hermite(knot(before), knot(ring), t).map(Vec3A::from);
                let neighbour = if t < 0.5 { chain[link - 1] as u32 } else { ring.bones[1] };
                rings.push(Ring {
                    center,
                    axis: slope.normalize_or(axis),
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
    for (side, corner) in corners.iter_mut().enumerate() {
        // Ridges run down into the roots.
        let angle = TAU * (side % sides) as f32 / sides as f32;
        let ((sin_5, cos_5), (sin_3, cos_3)) =
            (libm::sincosf(5.0 * angle), libm::sincosf(3.0 * angle + 1.0));
        let (ridges, ridge_slope) = (0.45 * cos_5 + 0.25 * cos_3, -2.25 * sin_5 - 0.75 * sin_3);
        let (low, high) = ((0.8 + ridges) * steep, (0.25 + 0.2 * ridges) * gentle);
        let outward = Vec3A::from(corner.normal);
        let round =
            ring.axis.cross(outward) * ridge_slope * (steep + 0.2 * gentle) / (1.0 + low + high);
        corner.position += Vec3::from(outward * ring.radius * (low + high));
        corner.normal = (outward + ring.axis * (low + high / 5.0) - round).normalize().into();
    }
}
