//! What to show of a field that has no box.

use glam::{Vec2, Vec3};
use wildwind_core::field::Sampler;

use super::{Axis, Raster, Slice, View};

/// Half the width of a plot of a field that is much the same everywhere, in metres.
const USUAL: f32 = 10.0;
/// Half the widths of the squares that are searched, in turn.
const SEARCHED: [f32; 3] = [16.0, 128.0, 1024.0];
/// Places along the axis that are searched, in turn, as a field may be still on the ground.
const LEVELS: [f32; 5] = [0.0, 1.0, 2.0, 5.0, 10.0];
const PROBES: usize = 256;
/// A feature is what differs from the surroundings by this share of the greatest difference.
const NOTABLE: f32 = 0.4;

impl Slice {
    /// The slice across `axis` that frames what stands out in `field`, or else 20 m round the origin.
    /// Without `at`, it is the first of a few from 0 up on which the field is not all zero.
    pub fn framing(field: &Sampler, axis: Axis, at: Option<f32>) -> Self {
        let square = |at, half: f32| {
            Self::new(axis, at, [Vec3::splat(-half), Vec3::splat(half)]).expect("a square has area")
        };
        let levels = at.as_ref().map_or(&LEVELS[..], std::slice::from_ref);
        for &at in levels {
            let probe =
                |half| Raster::sample(field, View::new(square(at, half), [PROBES as u32; 2]));
            let probes = SEARCHED.map(probe);
            if probes.iter().any(|probe| probe.values.iter().any(|&value| value != 0.0)) {
                let found =
                    probes.iter().find_map(|probe| Self::new(axis, at, feature(probe)?).ok());
                return found.unwrap_or(square(at, USUAL));
            }
        }
        square(levels[0], USUAL)
    }
}

/// A box round what stands out from the corner of `probe`, unless that reaches its edge.
fn feature(probe: &Raster) -> Option<[Vec3; 2]> {
    let differences = || probe.values.iter().map(|value| (value - probe.values[0]).abs());
    let greatest = differences().fold(0.0, f32::max);
    // Less is rounding noise in a field whose speed is the same everywhere.
    let least = (NOTABLE * greatest).max(0.01 * probe.values[0].abs());
    let notable = differences().enumerate().filter(|&(_, difference)| difference > least);
    let pixels =
        notable.map(|(index, _)| Vec2::new((index % PROBES) as f32, (index / PROBES) as f32));
    let (low, high) =
        pixels.map(|pixel| (pixel, pixel + 1.0)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let margin = 0.3 * (high - low).max_element();
    let [a, b] = [low - margin, high + margin].map(|pixel| probe.view.point(pixel));
    (low.min_element() > 2.0 && high.max_element() < PROBES as f32 - 2.0)
        .then_some([a.min(b), a.max(b)])
}
