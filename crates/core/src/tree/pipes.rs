//! Radii by the pipe model (Shinozaki et al. 1964): wood is a bundle of pipes, shared out where it
//! divides.
//!
//! The bundle is shared from the root outward, by what each stem bears one level on. So the trunk has
//! the girth that its species states, and more twigs do not thicken the limbs.

use super::Point;
use super::grow::Stem;
use super::species::Species;

/// The thinnest wood, as a share of the trunk's radius. Anything thinner could not hold up a leaf.
const THINNEST: f32 = 0.008;

/// Sets the radius of every point.
pub(super) fn set_radii(species: &Species, stems: &[Stem], points: &mut [Point]) {
    let mut level = vec![usize::MAX; points.len()];
    for stem in stems {
        level[stem.points.clone()].fill(stem.level);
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
    let fewest = libm::powf(THINNEST, species.pipe_exponent);
    let mut pipes = vec![1.0; points.len()];
    points[0].radius = trunk;
    for (index, point) in points.iter_mut().enumerate().skip(1) {
        let parent = point.parent as usize;
        pipes[index] = pipes[parent] * asks[index] / asked[parent];
        let share = if pipes[index] < fewest {
            0.0
        } else {
            libm::expf(libm::logf(pipes[index]) / species.pipe_exponent)
        };
        // A runner belongs to no stem, and stands in for the firm ground round it.
        let share = if level[index] == usize::MAX { 1.0 } else { share };
        point.radius = (trunk * share.max(THINNEST)).max(1e-5);
    }
}
