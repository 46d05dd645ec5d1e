//! A factor that changes with height.

use super::kernel::{Moment, OPERANDS};
use super::series::{Looped, Series};
use crate::lanes::{Real, V3};
use crate::{Blend, Curve};

/// Straight pieces to each of a smooth curve's.
const SMOOTH_PIECES: usize = 8;

/// Scales its second operand by a curve over the height of its first.
pub(super) struct Profile {
    /// Heights and factors, joined by straight lines.
    corners: Vec<(f32, f32)>,
}

impl Profile {
    /// A curve whose keys are `[height, factor]`.
    pub fn of(curve: &Curve) -> Looped<Self> {
        let mut corners = Vec::new();
        for &[(low, from), (high, _)] in curve.keys().array_windows() {
            let pieces = if curve.blend() == Blend::Smooth { SMOOTH_PIECES } else { 1 };
            let heights =
                (0..pieces).map(|piece| low + (high - low) * piece as f64 / pieces as f64);
            corners.extend(heights.map(|height| (height as f32, curve.at(height))));
            corners.extend(
                (curve.blend() == Blend::Stepped).then_some(((high as f32).next_down(), from)),
            );
        }
        corners.extend(curve.keys().last().map(|&(height, factor)| (height as f32, factor)));
        Looped(Self { corners })
    }

    /// The logarithmic law of wind over ground of this roughness length, with a factor of 1 at 10 m.
    pub fn logarithmic(roughness: f32) -> Looped<Self> {
        // With corners this close the lines are within 0.02 of the logarithm, up to a kilometre.
        let heights = (-30..12)
            .map(|power| 10.0 * libm::powf(1.5, power as f32))
            .filter(|&height| height > roughness);
        let factor = |height: f32| libm::logf(height / roughness) / libm::logf(10.0 / roughness);
        Looped(Self {
            corners: [roughness]
                .into_iter()
                .chain(heights)
                .map(|height| (height, factor(height)))
                .collect(),
        })
    }
}

impl Series for Profile {
    type Shared<F: Real> = F;
    /// Where a piece starts, one over its height, and how much the factor rises along it.
    type Item<F: Real> = [F; 3];
    type Sum<F: Real> = F;

    fn count(&self) -> usize {
        self.corners.len() - 1
    }

    fn shared(&self, _: &Moment) -> f32 {
        self.corners[0].1
    }

    fn item(&self, index: usize, _: &Moment) -> [f32; 3] {
        let ((low, from), (high, to)) = (self.corners[index], self.corners[index + 1]);
        [low, 1.0 / (high - low).at_least(1e-20), to - from]
    }

    #[inline(always)]
    fn start<F: Real>(lowest: &F, _: [V3<F>; OPERANDS]) -> F {
        *lowest
    }

    #[inline(always)]
    fn add<F: Real>(
        _: &F,
        [low, per_metre, rise]: [F; 3],
        [point, ..]: [V3<F>; OPERANDS],
        factor: F,
    ) -> F {
        factor + ((point.y - low) * per_metre).saturate() * rise
    }

    #[inline(always)]
    fn finish<F: Real>(_: &F, [_, value, _]: [V3<F>; OPERANDS], factor: F) -> V3<F> {
        // The rises of a curve that comes back to zero cancel only to within rounding.
        value * factor.only(factor.abs().above(1e-6))
    }
}
