//! How a person moves at each speed, from standing to sprinting.

use glam::FloatExt;

/// Declares [`Gait`] with each measure's value at each of [`SPEEDS`].
macro_rules! gait {
    ($($(#[doc = $doc:literal])+ $measure:ident: $values:expr,)+) => {
        /// The measures of a stride, which is two steps. Lengths are in metres and angles in radians.
        pub struct Gait {$($(#[doc = $doc])+ pub $measure: f32,)+}

        impl Gait {
            /// The gait at `speed`, in metres a second.
            pub fn at(speed: f32) -> Self {
                let next = SPEEDS.partition_point(|known| *known <= speed).clamp(1, SPEEDS.len() - 1);
                let t = f32::inverse_lerp(SPEEDS[next - 1], SPEEDS[next], speed).min(1.0);
                let blend = |values: [f32; SPEEDS.len()]| values[next - 1].lerp(values[next], t);
                Self { $($measure: blend($values),)+ }
            }
        }
    };
}

/// Standing, strolling, walking, jogging, running and sprinting.
const SPEEDS: [f32; 6] = [0.0, 0.5, 1.7, 2.6, 5.0, 10.0];

gait! {
    /// Strides a second.
    cadence: [0.9, 0.75, 1.08, 1.35, 1.55, 2.2],
    /// The share of a stride that a foot is on the ground. Below a half, he flies between steps.
    duty: [0.62, 0.64, 0.58, 0.37, 0.26, 0.19],
    /// The share of its time on the ground that a foot is ahead of him.
    lead: [0.5, 0.45, 0.39, 0.35, 0.33, 0.32],
    /// How far to the side each foot lands.
    track: [0.105, 0.09, 0.075, 0.065, 0.055, 0.05],
    /// How high a swinging heel kicks.
    kick: [0.04, 0.05, 0.07, 0.22, 0.42, 0.52],
    /// How far the toes are up as a foot lands.
    strike: [0.0, 0.15, 0.33, 0.2, 0.1, 0.0],
    /// How far the heel is up as a foot leaves.
    push: [0.0, 0.35, 0.95, 0.85, 0.95, 1.0],
    /// How much farther a swinging foot tips.
    flick: [0.0, 0.0, 0.0, 0.55, 1.15, 1.3],
    /// The farthest that an ankle gets from its hip: less than a leg, as a locked knee would snap.
    reach: [0.848, 0.848, 0.846, 0.84, 0.837, 0.837],
    /// The mean height of the hips.
    hips: [0.927, 0.922, 0.91, 0.895, 0.89, 0.88],
    /// How far they rise above it over a planted foot. A runner's sink instead.
    bob: [0.0, 0.006, 0.02, -0.035, -0.038, -0.025],
    /// Forward lean of the back.
    lean: [0.0, 0.02, 0.06, 0.16, 0.26, 0.32],
    /// How far the hips turn with the legs, and the shoulders against them.
    twist: [0.0, 0.04, 0.1, 0.14, 0.19, 0.22],
    /// How far the arms swing.
    swing: [0.0, 0.12, 0.42, 0.55, 0.85, 1.1],
    /// How far behind the shoulder the middle of that swing is.
    carry: [0.02, 0.03, 0.1, 0.2, 0.17, 0.08],
    /// The bend of the elbows.
    elbow: [0.18, 0.22, 0.42, 1.5, 1.62, 1.62],
}
