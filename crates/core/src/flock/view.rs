//! A flock as a frame shows it.

use glam::Vec3;

use super::Flock;
use crate::Random;
use crate::frame::{Change, Channel, Instances, Thing};
use crate::world::{GRAVITY, Tick};

/// Wingbeats from one glide to the next, and a glide's length in wingbeats.
const BEATS: f64 = 7.0;
const GLIDE: f64 = 4.0;

impl Flock {
    pub fn view(&self, tick: &Tick) -> Thing {
        let (count, state) = (self.count(), &self.state);
        let (mut position, mut velocity, mut bank) =
            (vec![Vec3::ZERO; count], vec![Vec3::ZERO; count], vec![0.0; count]);
        for (place, &id) in state.ids.iter().enumerate() {
            let id = id as usize;
            position[id] = state.position.get(place).into();
            velocity[id] = state.velocity.get(place).into();
            bank[id] = banking(
                velocity[id],
                (velocity[id] - Vec3::from(state.former_velocity.get(place))) / tick.dt,
            );
        }
        let (wings, beats) = (self.random.named("wings"), tick.time * f64::from(self.def.wingbeat));
        let phases = (0..count as u64).map(|id| wing_phase(wings.nth(id), beats)).collect();
        let channels = vec![
            Channel { name: "wing_phase", width: 1, change: Change::Phase, values: phases },
            Channel { name: "bank", width: 1, change: Change::Smooth, values: bank },
        ];
        Thing {
            model: self.model.clone(),
            instances: Some(Instances { position, velocity, channels }),
            ..Thing::default()
        }
    }
}

/// The roll that tilts a bird's lift into its turn, eased so that it stays under a radian.
fn banking(velocity: Vec3, acceleration: Vec3) -> f32 {
    let sideways = acceleration.dot(velocity.cross(Vec3::Y).normalize_or_zero()) / GRAVITY;
    sideways / (1.0 + sideways * sideways).sqrt()
}

/// Each bird beats at its own rate, and now and then glides with its wings level.
fn wing_phase(bird: Random, beats: f64) -> f32 {
    let cycles =
        beats * f64::from(bird.around(1.0, 0.15)) / (BEATS + GLIDE) + f64::from(bird.nth(0).unit());
    ((cycles - cycles.floor()) * (BEATS + GLIDE)).min(BEATS).fract() as f32
}
