//! What a user says about a flock.

use glam::Vec3;

use crate::field::Field;
use crate::param::{Array, Color, File};
use crate::{Curve, choice, params};

/// The most agents that one flock or hive may have.
pub const MAX_AGENTS: u32 = 16_000_000;

params! {
    /// A flock that follows Reynolds's three rules.
    pub struct FlockDef {
        /// How many agents there are. Without it: the rows of `start`, or else 200.
        count: Option<u32> = None => "", 0.0..=MAX_AGENTS as f64;
        /// Each agent's first position and velocity, with the shape (count, 6).
        start: Option<File<Array>> = None;
        /// Where they start, when there is neither `start` nor `bounds`.
        at: Vec3 = Vec3::new(0.0, 20.0, 0.0) => "m";
        /// Neighbours farther away are ignored.
        radius: f32 = 3.0 => "m", 1e-4..=1e5;
        /// The cone round its heading in which an agent sees neighbours.
        view: f32 = 300.0 => "degrees", 1.0..=360.0;
        /// How hard agents push away from each neighbour, at a distance of 1 m.
        separation: Curve = 4.0.into() => "m^2/s^2", 0.0..=1e6;
        /// How quickly agents match their neighbours' mean velocity.
        alignment: Curve = 1.5.into() => "1/s", 0.0..=1e6;
        /// How hard agents are drawn to their neighbours' mean position.
        cohesion: Curve = 1.5.into() => "1/s^2", 0.0..=1e6;
        /// The lowest speed. Without it: half of `max_speed`.
        min_speed: Option<f32> = None => "m/s", 0.0..=1e4;
        /// The highest speed.
        max_speed: f32 = 9.0 => "m/s", 0.0..=1e4;
        /// The velocity that agents want to have. Where it is zero they want nothing.
        steer: Option<Field> = None;
        /// How quickly agents match `steer`.
        steering: Curve = 1.0.into() => "1/s", 0.0..=1e6;
        /// A current that moves agents whatever they want.
        carry: Option<Field> = None;
        /// The box that keeps them in.
        bounds: Option<BoundsDef> = None;
        /// Wingspan.
        size: f32 = 0.6 => "m", 1e-3..=100.0;
        /// The colour of their feathers.
        color: Color = Color::hex(0x3a3a42);
        /// Wingbeats a second, between glides.
        wingbeat: f32 = 4.0 => "1/s", 0.0..=100.0;
    }

    /// A box that keeps a flock in.
    pub struct BoundsDef {
        /// Its length along each axis.
        size: Vec3 => "m", 1e-3..=1e9;
        /// Its centre.
        center: Vec3 = Vec3::ZERO => "m";
        /// What happens at a wall: `soft` turns agents back as they near it, and `reflect` bounces them.
        edge: Edge = Edge::Soft;
    }
}

choice! {
    /// What a wall does to an agent.
    pub enum Edge {
        /// Turns it back as it comes near.
        Soft = "soft",
        /// Bounces it like a ball.
        Reflect = "reflect",
    }
}

impl FlockDef {
    pub(super) fn sees_all_round(&self) -> bool {
        self.view == 360.0
    }

    pub(super) fn min_speed(&self) -> f32 {
        self.min_speed.unwrap_or(self.max_speed / 2.0)
    }
}
