//! The runs of points that tubes of bark follow. Each goes on through a fork along the thickest arm.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::Point;
use crate::lanes::{Formula, Real, V3};

/// One point of a chain. At either end, it stands in for the neighbour that it lacks.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub previous: u32,
    pub point: u32,
    pub next: u32,
    /// The unit direction of the wood.
    pub axis: Vec3,
}

/// All the chains of a skeleton.
pub(super) struct Chains {
    knots: Vec<Knot>,
    /// Where each starts in `knots`, and where the last ends.
    bounds: Vec<usize>,
    /// The largest radius.
    pub thickest: f32,
}

impl Chains {
    /// Less `detail` drops the thinnest chains, and points along the rest.
    pub fn new(points: &[Point], detail: f32) -> Self {
        // Which arm is thickest is as good as random, so these two loops do not branch on it.
        let (mut heirs, mut girths) = (vec![0; points.len()], vec![0.0; points.len()]);
        for (index, &Point { parent, radius, .. }) in (1..).zip(&points[1..]) {
            let (heir, girth) = (&mut heirs[parent as usize], &mut girths[parent as usize]);
            *heir = select_unpredictable(radius > *girth, index, *heir);
            *girth = Real::max(radius, *girth);
        }
        // The root is nobody's heir, so 0 stands for none.
        heirs[0] = 0;
        let (mut firsts, mut found) = (vec![0_u32; points.len()], 0);
        for (index, point) in (1..).zip(&points[1..]) {
            firsts[found] = index;
            found += usize::from(heirs[point.parent as usize] != index);
        }
        firsts.truncate(found);
        let point = |index: u32| &points[index as usize];
        if detail < 1.0 {
            firsts.sort_by(|&a, &b| point(b).radius.total_cmp(&point(a).radius));
            firsts.truncate((firsts.len() as f32 * detail).ceil() as usize);
        }

        let stride = libm::powf(detail, -0.22) as u32;
        let mut links = Vec::with_capacity(points.len() + firsts.len());
        let mut bounds = Vec::with_capacity(firsts.len() + 1);
        bounds.push(0);
        for first in firsts {
            let foot = point(first).parent;
            let (mut behind, mut here, mut next, mut passed) = (foot, foot, first, 0);
            while next > 0 {
                let heir = heirs[next as usize];
                if stride == 1 || passed % stride == 0 || heir == 0 {
                    links.push([behind, here, next]);
                    (behind, here) = (here, next);
                }
                (next, passed) = (heir, passed + 1);
            }
            links.push([behind, here, here]);
            bounds.push(links.len());
        }

        let mut knots = Vec::with_capacity(links.len());
        let place = |index: u32| point(index).position.into();
        let places = links.iter().map(|link @ &[a, b, c]| (link, [place(a), place(b), place(c)]));
        Heading.for_each(places, |&[previous, point, next], axis| {
            knots.push(Knot { previous, point, next, axis: axis.into() });
        });
        Self { knots, bounds, thickest: girths.into_iter().fold(0.0, f32::max) }
    }

    /// Each has at least two knots, of which the first lies in the wood that it grows from.
    pub fn iter(&self) -> impl Iterator<Item = &[Knot]> {
        self.bounds.array_windows().map(|&[start, end]| &self.knots[start..end])
    }
}

/// Gives the direction of a curve at the second of three places.
struct Heading;

impl Formula for Heading {
    type In<F: Real> = [V3<F>; 3];
    type Out<F: Real> = V3<F>;

    #[inline(always)]
    fn apply<F: Real>(&self, [previous, here, next]: [V3<F>; 3]) -> V3<F> {
        let (arriving, leaving) = ((here - previous).normalized(), (next - here).normalized());
        let up = V3::constant(here.x, Vec3::Y);
        let doubling_back = V3::select(arriving.dot(arriving).above(0.0), arriving, up);
        (arriving + leaving).normalized_or(doubling_back)
    }
}
