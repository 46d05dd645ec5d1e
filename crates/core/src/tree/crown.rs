//! The outline that branches are pruned to.

use glam::Vec3;

use super::species::{Crown, Envelope};
use crate::lanes::{Real, V3, per_axis};

impl Crown {
    /// The middle of its widest part, on a tree of this height.
    pub(super) fn middle(&self, height: f32) -> Vec3 {
        Vec3::Y * self.widest * height
    }

    /// How far a stem may grow along `course`, up to about `length`, in a crown of this `height`.
    /// Its `start` is measured from the crown's middle.
    #[inline(always)]
    pub(super) fn room<F: Real>(&self, height: F, start: V3<F>, course: V3<F>, length: F) -> F {
        let radii = Vec3::new(self.width / 2.0, 1.0 - self.widest, self.width / 2.0);
        let shrink = per_axis!(radius = radii => height.one() / (height * radius));
        let (from, step) = (start.times(shrink), course.times(shrink));
        if self.shape == Envelope::Round {
            let (a, b, c) = (step.dot(step), from.dot(step), from.dot(from) - 1.0);
            return ((b * b - a * c).at_least(0.0).sqrt() - b) / a;
        }
        let (mut inside, mut outside) = (length.zero(), length);
        for _ in 0..8 {
            let half = (inside + outside) * 0.5;
            let held = self.shape.holds(from + step * half);
            (inside, outside) = (F::select(held, half, inside), F::select(held, outside, half));
        }
        F::select(self.shape.holds(from + step * length), length, outside)
    }
}

impl Envelope {
    /// Whether a place is inside a crown that reaches 1 out and 1 up from its middle.
    #[inline(always)]
    fn holds<F: Real>(self, V3 { x, y, z }: V3<F>) -> F::Mask {
        let one = y.one();
        let half_width = match self {
            Self::Round => (one - y * y).at_least(0.0).sqrt(),
            Self::Cone => one - y.abs(),
            Self::Column => one - y.at_least(0.0) * y * y * y,
            Self::Vase => F::select(y.below(0.0), one / (one - y), one - y * y),
        };
        (x * x + z * z).sqrt().less(half_width)
    }
}
