//! The outline that branches are pruned to.

use glam::{Vec3, Vec3Swizzles};

use super::species::{Crown, Envelope};

impl Crown {
    /// The middle of its widest part, on a tree of this height.
    pub(super) fn middle(&self, height: f32) -> Vec3 {
        Vec3::Y * self.widest * height
    }

    /// How far a stem may grow from `start` along `course`, up to about `length`, in a crown that is
    /// shrunk by `scale`.
    pub(super) fn room(
        &self,
        height: f32,
        scale: f32,
        start: Vec3,
        course: Vec3,
        length: f32,
    ) -> f32 {
        let radii =
            Vec3::new(self.width / 2.0, 1.0 - self.widest, self.width / 2.0) * (height * scale);
        let (from, step) = ((start - self.middle(height)) / radii, course / radii);
        // The crown's half-width at each height, which runs from 0 where it is widest to 1 at the top.
        let profile: fn(f32) -> f32 = match self.shape {
            Envelope::Round => {
                let (a, b, c) =
                    (step.length_squared(), from.dot(step), from.length_squared() - 1.0);
                return ((b * b - a * c).max(0.0).sqrt() - b) / a;
            }
            Envelope::Cone => |y| 1.0 - y.abs(),
            Envelope::Column => |y| 1.0 - y.max(0.0) * y * y * y,
            Envelope::Vase => |y| if y < 0.0 { 1.0 / (1.0 - y) } else { 1.0 - y * y },
        };
        let holds = |distance: f32| {
            let at = from + step * distance;
            at.xz().length() < profile(at.y)
        };
        if holds(length) {
            return length;
        }
        let (mut inside, mut outside) = (0.0, length);
        for _ in 0..8 {
            let half = f32::midpoint(inside, outside);
            *if holds(half) { &mut inside } else { &mut outside } = half;
        }
        outside
    }
}
