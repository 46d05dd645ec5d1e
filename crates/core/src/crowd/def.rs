//! What a user says about a crowd.

use crate::field::{Field, Shape};
use crate::param::{Array, Color, File};
use crate::{Anchor, Curve, MAX_AGENTS, params};

/// The most agents that come in at a `rate` without a `count`.
pub(super) const MOST_BY_DEFAULT: u32 = 100_000;

params! {
    /// Walkers who make for their goals and keep out of one another's way.
    pub struct CrowdDef {
        /// How many agents ever come in. Without it: the rows of `start` or `goals`, or all that `rate` lets in during the run, up to 100,000, or else 100.
        count: Option<u32> = None => "", 0.0..=MAX_AGENTS as f64;
        /// Each agent's first position, with the shape (count, 3).
        start: Option<File<Array>> = None;
        /// The sphere, box or capsule over whose floor they start, in place of `start`. Without either: round the origin.
        from: Option<Shape> = None;
        /// How many come in each second, as there is room. Without it, all are there from the start.
        rate: Option<Curve> = None => "1/s", 0.0..=1e6;
        /// Where they all go, and settle round.
        goal: Option<Anchor> = None => "m";
        /// Each agent's own goal, with the shape (count, 3), in place of `goal`.
        goals: Option<File<Array>> = None;
        /// An agent who steps on the floor of one of these shapes is gone. Agents with no goal make for the nearest.
        exits: Vec<Shape> = Vec::new();
        /// The name of the map whose walls they keep out of, and find their way round. Without it: the scene's first.
        map: Option<String> = None;
        /// Whether they look for another way across the map when theirs is jammed.
        reroute: bool = true;
        /// A velocity that is added to the one that agents want to have.
        steer: Option<Field> = None;
        /// A current that moves agents whatever they want.
        carry: Option<Field> = None;
        /// The radius of the disc that an agent takes up.
        radius: f32 = 0.3 => "m", 1e-2..=100.0;
        /// How much smaller than `radius` an agent may be, as a share.
        radius_variation: f32 = 0.0 => "", 0.0..=0.9;
        /// The highest speed.
        max_speed: f32 = 1.4 => "m/s", 1e-3..=1e3;
        /// How much slower than `max_speed` an agent may be, as a share.
        speed_variation: f32 = 0.0 => "", 0.0..=0.9;
        /// How quickly agents can speed up, slow down or swerve.
        max_acceleration: f32 = 8.0 => "m/s^2", 1e-3..=1e6;
        /// How quickly agents can turn. With it they walk only the way that they face; without it they can step aside.
        max_turn: Option<f32> = None => "degrees/s", 1.0..=1e5;
        /// Agents leave the dodging to those at least 1 lower, and each 1 makes them twice as hard to push.
        priority: f32 = 0.0 => "", -8.0..=8.0;
        /// Whether other agents can move them.
        pushable: bool = true;
        /// How long an agent makes no headway before it counts as blocked.
        patience: f32 = 3.0 => "s", 1e-2..=1e6;
        /// The height of the figure of an agent with the full `radius`.
        height: f32 = 1.75 => "m", 1e-2..=1e3;
        /// The colour of their shirts.
        color: Color = Color::hex(0x3f7fd0);
    }
}

impl CrowdDef {
    /// The `count` for a run of this many seconds, where it follows from the `rate`.
    pub(crate) fn count_for(&self, seconds: f64) -> Option<u32> {
        let unlisted = self.start.is_none() && self.goals.is_none();
        self.count.or(self.rate.as_ref().filter(|_| unlisted).map(|rate| {
            let peak = rate.keys().iter().map(|&(_, rate)| rate).fold(0.0, f32::max);
            ((f64::from(peak) * seconds).ceil() as u32).min(MOST_BY_DEFAULT)
        }))
    }
}
