//! Smooth tubes over a skeleton, grown or imported.

use glam::{FloatExt, Vec2, Vec3};

use super::Point;
use super::light::Light;
use crate::curve::hermite;
use crate::frame::{Mesh, Vertex};
use crate::param::Color;

/// The tips of wood thinner than this share of the thickest end in a point, which saves a ring.
const TWIG: f32 = 0.04;

/// One ring of a tube.
#[derive(Clone, Copy)]
struct Ring {
    /// Its middle, with the colour and bones of its rim.
    middle: Vertex,
    axis: Vec3,
    /// Where its angle is zero. It is carried along the tube without twisting.
    across: Vec3,
    radius: f32,
    /// From the start of the tube, in metres.
    distance: f32,
}

/// What the tubes of one tree have in common.
pub(super) struct Tubes<'a> {
    /// The skeleton.
    pub points: &'a [Point],
    /// Of the bark.
    pub color: Color,
    /// How much wider the wood is at the root.
    pub flare: f32,
    /// The shade of the leaves.
    pub light: &'a Light,
    /// About what share of the triangles to make.
    pub detail: f32,
}

impl Tubes<'_> {
    /// The triangles of all the wood. A tube runs on through each fork along the thickest arm.
    pub fn mesh(&self) -> Mesh {
        let points = self.points;
        let mut heirs: Vec<Option<usize>> = vec![None; points.len()];
        for (index, point) in
            points.iter().enumerate().skip(1).filter(|(_, point)| point.parent > 0)
        {
            let heir = &mut heirs[point.parent as usize];
            if heir.is_none_or(|heir| point.radius > points[heir].radius) {
                *heir = Some(index);
            }
        }
        let thickest = points[1..].iter().map(|point| point.radius).fold(0.0, f32::max);
        let starts_tube = |first: &usize| heirs[points[*first].parent as usize] != Some(*first);
        let mut firsts: Vec<usize> = (1..points.len()).filter(starts_tube).collect();
        if self.detail < 1.0 {
            firsts.sort_by(|&a, &b| points[b].radius.total_cmp(&points[a].radius));
            firsts.truncate((firsts.len() as f32 * self.detail).ceil() as usize);
        }
        let stride = libm::powf(self.detail, -0.22) as usize;
        let mut mesh = Mesh::default();
        let mut chain = Vec::new();
        for first in firsts {
            chain.clear();
            chain.push(points[first].parent as usize);
            let links = std::iter::successors(Some(first), |&index| heirs[index]).enumerate();
            let kept = links.filter(|&(link, index)| link % stride == 0 || heirs[index].is_none());
            chain.extend(kept.map(|(_, index)| index));
            self.add_tube(&mut mesh, &chain, thickest);
        }
        mesh
    }

    fn add_tube(&self, mesh: &mut Mesh, chain: &[usize], thickest: f32) {
        let base_radius = self.points[chain[1]].radius;
        let flare = if chain[0] == 0 { self.flare } else { 0.0 };
        let mut rings = self.rings(chain, thickest, flare > 0.0);
        let tip = rings.len() - 1;
        if rings[tip].radius < TWIG * thickest {
            rings[tip].radius = 0.0;
        } else {
            let Ring { middle, axis, radius, .. } = rings[tip];
            let middle = middle.at(middle.position + axis * radius * 0.3);
            rings.push(Ring { middle, radius: 0.0, ..rings[tip] });
        }
        let sides = (20.0 * self.detail.sqrt().sqrt() * libm::powf(base_radius / thickest, 0.55))
            .max(3.0) as usize;
        mesh.add_skin(rings.len(), sides, |ring, angle| {
            let Ring { middle, axis, across, radius, distance } = rings[ring];
            let (sin, cos) = libm::sincosf(angle);
            let swell =
                if flare > 0.0 { flare * buttress(angle, distance / base_radius) } else { 0.0 };
            let rim = (across * cos + axis.cross(across) * sin) * radius * (1.0 + swell);
            Vertex { uv: Vec2::new(angle * radius, distance), ..middle.at(middle.position + rim) }
        });
    }

    /// The rings along a curve through the points of `chain`. Thick wood gets several to a segment.
    fn rings(&self, chain: &[usize], thickest: f32, flared: bool) -> Vec<Ring> {
        let last = chain.len() - 1;
        let position = |link: usize| self.points[chain[link.min(last)]].position;
        let radius = |link: usize| self.points[chain[link.clamp(1, last)]].radius;
        let tangent = |link: usize| {
            let into = (position(link) - position(link.saturating_sub(1))).normalize_or_zero();
            (into + (position(link + 1) - position(link)).normalize_or_zero()).normalize_or(into)
        };
        // Wood keeps most of its girth up to a fork, so that the side arm starts inside it.
        let girth = |link: usize| radius(link).lerp(radius(link + 1), 0.25);

        let mut rings: Vec<Ring> = Vec::new();
        for link in 1..=last {
            let length = position(link).distance(position(link - 1));
            let knot = |link| [position(link), tangent(link) * length];
            let cuts = match self.detail * radius(link) / thickest {
                _ if self.detail < 0.05 => 1,
                _ if flared && link == 1 => 6,
                0.3.. => 3,
                0.08.. => 2,
                _ => 1,
            };
            for cut in usize::from(link > 1)..=cuts {
                let t = cut as f32 / cuts as f32;
                let [center, slope] = hermite(knot(link - 1), knot(link), t);
                let axis = slope.normalize_or(tangent(link));
                let neighbour = if t < 0.5 { link - 1 } else { (link + 1).min(last) };
                let mut middle = Vertex::paint(self.color, chain[link] as u32)
                    .shared_with(chain[neighbour] as u32, (t - 0.5).abs())
                    .at(center);
                middle.color[3] = self.light.at(center).1;
                let before = rings.last();
                let across = before
                    .and_then(|ring| ring.across.reject_from_normalized(axis).try_normalize());
                rings.push(Ring {
                    middle,
                    axis,
                    across: across.unwrap_or_else(|| axis.any_orthonormal_vector()),
                    radius: girth(link - 1).lerp(girth(link), t),
                    distance: before
                        .map_or(0.0, |ring| ring.distance + ring.middle.position.distance(center)),
                });
            }
        }
        if flared {
            // A leaning trunk would otherwise lift one side of its foot off the ground.
            let foot = &mut rings[0];
            foot.middle.position -= foot.axis * foot.radius * 0.4;
            foot.distance = -foot.radius * 0.4;
        }
        rings
    }
}

/// How much of the full flare a trunk has, `height` radii above the ground. Ridges run into roots.
fn buttress(angle: f32, height: f32) -> f32 {
    let ridges = 0.45 * libm::cosf(5.0 * angle) + 0.25 * libm::cosf(3.0 * angle + 1.0);
    (0.8 + ridges) * libm::expf(-height) + (0.25 + 0.2 * ridges) * libm::expf(-height / 5.0)
}
