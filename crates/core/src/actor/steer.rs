//! Lays an actor's path along a field. His feet aim ahead, so it is laid a little into the future.

use glam::Vec3;

use crate::Curve;
use crate::field::Sampler;

/// Seconds between the path's keys.
const SPACING: f64 = 0.05;
/// Each is reached in this many steps.
const STEPS: usize = 4;
/// The share of the way to the field's velocity that each step goes, which takes him about 0.12 s in all.
const EAGERNESS: f32 = 0.1;
/// Seconds of path that are kept behind him, that are settled ahead of him, and that are laid ahead.
const BEHIND: f64 = 1.0;
const SETTLED: f64 = 0.2;
const AHEAD: f64 = 1.2;

/// Lays `path` afresh beyond the part that is settled, whenever it runs short.
pub(super) fn lay(path: &mut Curve<Vec3>, field: &Sampler, time: f64) {
    let keys = path.keys_mut();
    if let [(start, _)] = &mut keys[..] {
        *start = time;
    }
    if keys[keys.len() - 1].0 >= time + AHEAD {
        return;
    }
    keys.truncate(keys.partition_point(|key| key.0 <= time + SETTLED).max(1));
    keys.drain(..keys.partition_point(|key| key.0 < time - BEHIND).saturating_sub(2));
    let (mut when, mut place) = keys[keys.len() - 1];
    let mut velocity = (place - keys[keys.len().saturating_sub(2)].1) / SPACING as f32;
    while when < time + AHEAD {
        for _ in 0..STEPS {
            velocity = velocity.lerp(field.at_moving(place, velocity), EAGERNESS);
            place += velocity * (SPACING as f32 / STEPS as f32);
        }
        when += SPACING;
        keys.push((when, place));
    }
}
