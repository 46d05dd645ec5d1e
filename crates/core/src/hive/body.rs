//! The hive itself: where it hangs, and who touches it.

use glam::{Quat, Vec3};

use crate::actor::Actor;
use crate::frame::Joint;
use crate::world::GRAVITY;

/// How hard an actor pushes a hanging hive for each metre that they overlap, per second squared.
/// A spring and not an impulse, so that the bees that move with the hive feel no jolt.
const PUSH: f32 = 220.0;
/// How quickly its swing dies, per second.
const DRAG: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub center: Vec3,
    pub velocity: Vec3,
    /// Where it is tied: the hook, or its own centre if it does not hang.
    pub tie: Vec3,
    /// From the tie to the centre, at rest; zero if it does not hang.
    pub rope: Vec3,
}

/// An actor against a hive.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// The actor's place among the world's things.
    pub actor: usize,
    /// The shortest move that would part the hive from the actor.
    pub overlap: Vec3,
}

impl Body {
    /// How far a hive of `radius` overlaps `actor` at their nearest in the last `dt`, if it does.
    pub fn overlap(&self, radius: f32, actor: &Actor, dt: f32) -> Option<Vec3> {
        let (feet, head, girth) = actor.body();
        let from_spine = |point: Vec3| point - nearest_on_segment(feet, head, point);
        // Seen from the actor, the hive swept this way. Without the sweep a quick actor could skip past.
        let sweep = (actor.velocity() - self.velocity) * dt;
        let on_spine = self.center - from_spine(self.center);
        let gap = from_spine(nearest_on_segment(self.center, self.center + sweep, on_spine));
        let depth = radius + girth - gap.length();
        (depth > 0.0).then(|| gap.normalize_or(Vec3::X) * depth)
    }

    /// Follows `tie`: at once, or as a pendulum if the hive hangs.
    pub fn step(&mut self, tie: Vec3, overlap: Vec3, dt: f32) {
        let mut center = tie;
        if let Some(down) = self.rope.try_normalize() {
            // Gravity acts along the rope at rest, so the hive rests exactly where the scene put it.
            let velocity =
                (self.velocity + (down * GRAVITY + overlap * PUSH) * dt) / (1.0 + DRAG * dt);
            center += (self.center + velocity * dt - tie).normalize_or(down) * self.rope.length();
        }
        *self = Self { center, velocity: (center - self.center) / dt, tie, ..*self };
    }

    /// The hive's bone, and the hook's if it hangs.
    pub fn pose(&self) -> Vec<Joint> {
        let joint = |position, rotation| Joint { position, rotation, wind: 0.0 };
        let Some(down) = self.rope.try_normalize() else {
            return vec![joint(self.center, Quat::IDENTITY)];
        };
        let swing = Quat::from_rotation_arc(down, (self.center - self.tie).normalize_or(down));
        vec![joint(self.center, Quat::IDENTITY.lerp(swing, 0.5)), joint(self.tie, swing)]
    }
}

fn nearest_on_segment(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let span = to - from;
    from + span * ((point - from).dot(span) / span.length_squared().max(1e-12)).clamp(0.0, 1.0)
}
