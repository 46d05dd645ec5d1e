//! Radii by the pipe model (Shinozaki et al. 1964): wood is a bundle of pipes, shared out where it
//! divides.
//!
//! The bundle is shared from the root outward, by what each stem bears one level on. So the trunk has
//! the girth that its species states, and more twigs do not thicken the limbs.

use super::Point;
use super::grow::Stem;
use super::species::Species;
use crate::lanes::{Formula, Real};

/// The thinnest wood, as a share of the trunk's radius. Anything thinner could not hold up a leaf.
const THINNEST: f32 = 0.008;

/// Sets the radius of every point.
pub(super) fn set_radii(species: &Species, stems: &[Stem], points: &mut [Point]) {
    let mut level = vec![u32::MAX; points.len()];
    for stem in stems {
        level[stem.points.start as usize..stem.points.end as usize].fill(stem.level);
    }
    // For each point: the length of its own level's wood from its segment on, what its segment asks
    // of its parent, and what is asked of it.
    let [mut onward, mut asks, mut asked] = [(); 3].map(|()| vec![0.0_f32; points.len()]);
    for (index, point) in points.iter().enumerate().skip(1).rev() {
        let parent = point.parent as usize;
        onward[index] += point.position.distance(points[parent].position);
        let continues = level[parent] == level[index] && parent > 0;
        asks[index] = if continues && asked[index] > 0.0 { asked[index] } else { onward[index] };
        asked[parent] += asks[index];
        if continues {
            onward[parent] += onward[index];
        }
    }

    let trunk = species.girth * species.height;
    let mut pipes = vec![1.0; points.len()];
    points[0].radius = trunk;
    let bundles = points.iter_mut().enumerate().skip(1).map(|(index, point)| {
        let parent = point.parent as usize;
        pipes[index] = pipes[parent] * (asks[index] / asked[parent]);
        // A runner belongs to no stem, and stands in for the firm ground round it.
        (point, if level[index] == u32::MAX { 1.0 } else { pipes[index] })
    });
    Root(species.pipe_exponent).for_each(bundles, |point, share| {
        point.radius = (trunk * share.max(THINNEST)).max(1e-5);
    });
}

/// Takes a root of this degree, which is above 1.
struct Root(f32);

impl Formula for Root {
    type In<F: Real> = F;
    type Out<F: Real> = F;

    /// Each binary digit of the power stands for one more square root. After a few, the root is so
    /// near 1 that the binomial series does for the rest.
    #[inline(always)]
    fn apply<F: Real>(&self, value: F) -> F {
        let (mut power, mut root, mut product) = (1.0 / self.0, value, value.one());
        for _ in 0..8 {
            (power, root) = (2.0 * power, root.sqrt());
            if power >= 1.0 {
                (power, product) = (power - 1.0, product * root);
            }
        }
        let excess = root - 1.0;
        let tail = (excess * ((power - 2.0) / 3.0) + 1.0) * excess * ((power - 1.0) / 2.0);
        product * ((tail + 1.0) * excess * power + 1.0)
    }
}
