//! Skinned models that are shared among many places, and have levels of detail.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3};

use super::{Joint, Model, blend_joints};

/// One model at several levels of detail, each made when it is first asked for. All have the same bones.
pub struct Levels {
    make: Box<dyn Fn(f32) -> Model + Send + Sync>,
    models: [OnceLock<Arc<Model>>; Self::COUNT],
    bulk: OnceLock<Bulk>,
    /// How the bones follow a copy's pose. Without it, each has a joint of its own.
    rigging: Option<Rigging>,
    /// How they follow a [`Closeup`]'s.
    close_rigging: Option<Rigging>,
}

/// How big a whole model is, at rest.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    /// The centre of a ball round it.
    pub center: Vec3,
    /// The ball's radius.
    pub radius: f32,
    /// Its triangles.
    pub triangles: usize,
    /// The joints in the pose of one copy.
    pub joints: usize,
}

/// How many bones follow a few joints.
#[derive(Clone, Debug, Default)]
pub struct Rigging {
    /// Where each joint rests in the model.
    pub rests: Vec<Vec3>,
    /// The joint that carries each bone.
    pub carriers: Vec<u32>,
}

/// One place where a shared model stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stand {
    /// Which of the [`Copies::models`] it is.
    pub model: u32,
    /// Where its joints start in the thing's pose.
    pub first_joint: u32,
    /// Where the model's origin is.
    pub origin: Vec3,
    /// How the model is turned. Its joints' rotations come after this.
    pub turn: Quat,
    /// How many times its own size it is.
    pub scale: f32,
}

/// A finer pose that one copy has for a while.
#[derive(Clone, Debug)]
pub struct Closeup {
    /// Which of the [`Copies::stands`] has it.
    pub stand: u32,
    /// From 0 to 1: how far it takes the place of the copy's pose.
    pub share: f32,
    /// Its joints, in the world.
    pub pose: Vec<Joint>,
}

/// Copies of a few models, each bent by its own stretch of the thing's pose.
#[derive(Clone, Debug, Default)]
pub struct Copies {
    /// What is shared.
    pub models: Vec<Arc<Levels>>,
    /// The copies, in the same order in every frame.
    pub stands: Arc<[Stand]>,
    /// In order of their stands.
    pub closeups: Vec<Closeup>,
}

/// How finely a frame should be drawn.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// Multiplies the triangles that a model gets for its size in the picture.
    pub mesh: f32,
    /// At full detail, sheets that point within about this many degrees of each other flutter as one set.
    pub set_angle: f32,
}

impl Default for Detail {
    fn default() -> Self {
        Self { mesh: 1.0, set_angle: 10.0 }
    }
}

impl Levels {
    /// How many there are. Level 0 is the whole model.
    pub const COUNT: usize = 10;
    /// Each level has about this many times the triangles of the next.
    pub const RATIO: f32 = 3.0;

    /// The levels that `make` gives, from the share of the whole model's triangles to keep.
    pub fn new(make: impl Fn(f32) -> Model + Send + Sync + 'static) -> Self {
        let (make, models) = (Box::new(make), Default::default());
        Self { make, models, bulk: OnceLock::new(), rigging: None, close_rigging: None }
    }

    /// Has the bones follow a copy's pose by `rigging`, and a [`Closeup`]'s by `close_rigging`.
    pub fn rigged(self, rigging: Rigging, close_rigging: Rigging) -> Self {
        Self { rigging: Some(rigging), close_rigging: Some(close_rigging), ..self }
    }

    /// Measures level 0.
    pub fn bulk(&self) -> Bulk {
        *self.bulk.get_or_init(|| {
            let Model { bones, parts, .. } = &**self.model(0);
            let corners = || parts.iter().flat_map(|part| &part.mesh.vertices).map(|v| v.position);
            let [low, high] = [Vec3::min, Vec3::max].map(|pick| corners().reduce(pick));
            let center = low.unwrap_or_default().midpoint(high.unwrap_or_default());
            Bulk {
                center,
                radius: corners().map(|corner| corner.distance(center)).fold(0.0, f32::max),
                triangles: parts.iter().map(|part| part.mesh.triangles.len()).sum(),
                joints: self.rigging.as_ref().map_or(bones.len(), |rigging| rigging.rests.len()),
            }
        })
    }

    /// The model at a level below [`Levels::COUNT`].
    pub fn model(&self, level: usize) -> &Arc<Model> {
        let share = || libm::powf(Self::RATIO, -(level as f32));
        self.models[level].get_or_init(|| Arc::new((self.make)(share())))
    }
}

impl fmt::Debug for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Levels").field("bulk", &self.bulk).finish_non_exhaustive()
    }
}

impl Stand {
    /// Where a point of the model is, at rest.
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.origin + self.turn * (point * self.scale)
    }
}

impl Copies {
    /// One copy, with its model's origin at `origin`.
    pub fn single(model: Arc<Levels>, origin: Vec3) -> Self {
        let stand = Stand { model: 0, first_joint: 0, origin, turn: Quat::IDENTITY, scale: 1.0 };
        Self { models: vec![model], stands: [stand].into(), closeups: Vec::new() }
    }

    fn closeup(&self, stand: u32) -> Option<&Closeup> {
        let found = self.closeups.binary_search_by_key(&stand, |closeup| closeup.stand);
        found.ok().map(|index| &self.closeups[index])
    }

    /// Gives the joint of any bone of copy number `index`, from the bone's number and its rest in the model.
    pub fn joints<'a>(
        &'a self,
        pose: &'a [Joint],
        index: usize,
    ) -> impl Fn(u32, Vec3) -> Joint + 'a {
        let stand = &self.stands[index];
        let (levels, closeup) = (&self.models[stand.model as usize], self.closeup(index as u32));
        move |bone, rest| {
            let follow = |rigging: &Option<Rigging>, pose: &[Joint]| {
                let Some(rigging) = rigging else { return pose[bone as usize] };
                let carrier = rigging.carriers[bone as usize] as usize;
                let (joint, arm) = (pose[carrier], (rest - rigging.rests[carrier]) * stand.scale);
                Joint { position: joint.position + joint.rotation * (stand.turn * arm), ..joint }
            };
            let joint = follow(&levels.rigging, &pose[stand.first_joint as usize..]);
            closeup.map_or(joint, |closeup| {
                joint.toward(follow(&levels.close_rigging, &closeup.pose), closeup.share)
            })
        }
    }

    /// A closeup comes and goes with no share, so one that only `next` has can be left out.
    pub(super) fn blend(&mut self, next: &Self, t: f32) {
        for closeup in &mut self.closeups {
            let next = next.closeup(closeup.stand);
            closeup.share += (next.map_or(0.0, |next| next.share) - closeup.share) * t;
            blend_joints(&mut closeup.pose, next.map_or(&[], |next| &next.pose), t);
        }
    }
}
