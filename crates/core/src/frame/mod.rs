//! The one read-only view of a world that renderers, exporters and bindings use.
//!
//! Nothing here knows a bee from a bird: a [`Thing`] is a [`Model`], instances of it, and a pose.

mod mesh;
mod model;

use std::sync::Arc;

use glam::{Quat, Vec3};

pub use mesh::{Mesh, Vertex};
pub use model::{Bone, Finish, Hinge, Material, Model, Mount, Part, Placement, Rig, Tap};

/// A world at one moment.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Seconds since frame 0.
    pub time: f64,
    /// Every thing, in the same order in every frame.
    pub things: Vec<Thing>,
    /// Where the scene's camera is.
    pub view: View,
    /// The velocity of the air that moves the grass, at the point that the camera looks at.
    pub breeze: Vec3,
}

/// A camera at one moment. It never rolls.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// Where it stands.
    pub eye: Vec3,
    /// The point at the centre of the picture.
    pub target: Vec3,
    /// From the picture's bottom to its top, in degrees.
    pub fov: f32,
    /// How many cuts have passed. Views either side of a cut are never blended.
    pub shot: usize,
}

/// One named thing of a scene.
#[derive(Clone, Debug, Default)]
pub struct Thing {
    /// Its name in the scene.
    pub name: String,
    /// What it looks like. The same `Arc` comes back until the thing's definition is replaced.
    pub model: Arc<Model>,
    /// Its agents; a tree has none.
    pub instances: Option<Instances>,
    /// Where each bone of the model is, in the world.
    pub pose: Vec<Joint>,
}

/// The agents of a thing. An agent's index is its id, in every frame.
#[derive(Clone, Debug, Default)]
pub struct Instances {
    /// Metres.
    pub position: Vec<Vec3>,
    /// Metres a second.
    pub velocity: Vec<Vec3>,
    /// Whatever else they have, such as a colour or the phase of a wingbeat.
    pub channels: Vec<Channel>,
}

/// Named values, `width` of them to an agent.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The name that exporters write.
    pub name: &'static str,
    /// Values to an agent.
    pub width: usize,
    /// How the values change.
    pub change: Change,
    /// The values, agent by agent.
    pub values: Vec<f32>,
}

/// How a channel changes from step to step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Never.
    Fixed,
    /// Smoothly.
    Smooth,
    /// Forward through a cycle from 0 to 1.
    Phase,
    /// Between 0 for false and 1 for true.
    Flag,
}

/// One bone at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joint {
    /// Where the bone's rest point now is.
    pub position: Vec3,
    /// How the bone has turned from rest.
    pub rotation: Quat,
    /// The speed of the air there, which makes leaves flutter.
    pub wind: f32,
}

fn blend_each<T: Copy>(now: &mut [T], next: &[T], blend: impl Fn(T, T) -> T) {
    now.iter_mut().zip(next).for_each(|(now, next)| *now = blend(*now, *next));
}

impl Frame {
    /// Moves this frame `t` of the way, from 0 to 1, to a later one of the same world.
    pub fn blend(&mut self, next: &Frame, t: f32) {
        self.time += (next.time - self.time) * f64::from(t);
        self.breeze = self.breeze.lerp(next.breeze, t);
        if self.view.shot == next.view.shot {
            self.view.eye = self.view.eye.lerp(next.view.eye, t);
            self.view.target = self.view.target.lerp(next.view.target, t);
            self.view.fov += (next.view.fov - self.view.fov) * t;
        }
        for (thing, next) in self.things.iter_mut().zip(&next.things) {
            blend_each(&mut thing.pose, &next.pose, |a, b| Joint {
                position: a.position + (b.position - a.position) * t,
                rotation: a.rotation.lerp(b.rotation, t),
                wind: a.wind + (b.wind - a.wind) * t,
            });
            if let (Some(instances), Some(next)) = (&mut thing.instances, &next.instances) {
                instances.blend(next, t);
            }
        }
    }

    /// The thing called `name`.
    pub fn thing(&self, name: &str) -> Option<&Thing> {
        self.things.iter().find(|thing| thing.name == name)
    }
}

impl Instances {
    /// The channel called `name`.
    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.channels.iter().find(|channel| channel.name == name)
    }

    /// Gives each agent that is not yet `alive`, or whose `age` falls, the values that it starts with in
    /// `next`, so that it is not drawn on its way there from wherever its row was last used.
    fn skip_to_births(&mut self, next: &Instances) {
        let rises = |name, from: &Self, to: &Self, id: usize| {
            let values = |agents: &Self| agents.channel(name)?.values.get(id).copied();
            values(from).zip(values(to)).is_some_and(|(from, to)| from < to)
        };
        for id in 0..self.position.len().min(next.position.len()) {
            if rises("alive", self, next, id) || rises("age", next, self, id) {
                (self.position[id], self.velocity[id]) = (next.position[id], next.velocity[id]);
                for (channel, next) in self.channels.iter_mut().zip(&next.channels) {
                    let row = id * channel.width..(id + 1) * channel.width;
                    channel.values[row.clone()].copy_from_slice(&next.values[row]);
                }
            }
        }
    }

    fn blend(&mut self, next: &Instances, t: f32) {
        self.skip_to_births(next);
        blend_each(&mut self.position, &next.position, |a, b| a + (b - a) * t);
        blend_each(&mut self.velocity, &next.velocity, |a, b| a + (b - a) * t);
        for (channel, next) in self.channels.iter_mut().zip(&next.channels) {
            let (now, next) = (&mut channel.values, &next.values);
            match channel.change {
                Change::Fixed => {}
                Change::Smooth => blend_each(now, next, |a, b| a + (b - a) * t),
                Change::Phase => {
                    blend_each(now, next, |a, b| (a + (b - a).rem_euclid(1.0) * t).fract())
                }
                // An agent that has begun to move must not count as hidden.
                Change::Flag => blend_each(now, next, f32::max),
            }
        }
    }
}
