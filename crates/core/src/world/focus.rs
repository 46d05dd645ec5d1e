//! The place from which simulated detail is judged, and the trees that it must leave alone.

use std::sync::Arc;

use glam::Vec3;

use super::World;
use crate::param::{ANY, Param, Value, Within};
use crate::{Anchor, Problem};

/// The angle of view, in degrees, of a focus that is not a camera.
const PLAIN_FOV: f32 = 40.0;

/// Where detail is wanted at one moment. It is part of the scene, and never a viewer's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Focus {
    pub at: Vec3,
    /// The picture's height at a distance of one metre.
    spread: f32,
}

impl Focus {
    /// The share of the picture's height that a thing `size` across at `center` would fill.
    pub fn share(&self, center: Vec3, size: f32) -> f32 {
        size / (self.spread * self.at.distance(center))
    }
}

impl World {
    /// Sets the place near which trees are simulated most finely. Without one it is the camera, if
    /// that has an `at`. Whatever it names must be in the world already.
    pub fn set_focus(&mut self, focus: Option<Anchor>) -> Result<(), Problem> {
        focus.check(&ANY).within("focus")?;
        Anchor::check_all([("focus", focus.as_ref())], &self.things)?;
        self.focus = focus.map(Arc::new);
        Ok(())
    }

    pub(super) fn focus(&self) -> Option<Focus> {
        let (camera, fov) = self.camera.stand(self.time());
        let (anchor, fov) =
            self.focus.as_deref().map_or((camera, fov), |focus| (Some(focus), PLAIN_FOV));
        Some(Focus {
            at: anchor?.locate(self.time(), &self.things),
            spread: 2.0 * libm::tanf(fov.to_radians() / 2.0),
        })
    }

    /// Notes each tree that a thing's field follows: one made with operators has no written form to search.
    pub(super) fn note_carriers_of_fields(&mut self) {
        for field in self.samplers.iter().flatten().flatten() {
            Arc::make_mut(&mut self.carriers).extend(field.trees.iter().cloned());
        }
    }

    /// Notes each tree that a definition names, in an anchor or as a source of particles. What such a
    /// tree carries must move alike wherever the focus is.
    pub(super) fn note_carriers(&mut self, def: Option<&Value>) {
        match def {
            Some(Value::List(items)) => {
                items.iter().for_each(|item| self.note_carriers(Some(item)))
            }
            Some(Value::Table(entries)) => {
                for (key, value) in entries {
                    match value {
                        Value::Text(name) if key == "tree" => {
                            Arc::make_mut(&mut self.carriers).insert(name.clone());
                        }
                        _ => self.note_carriers(Some(value)),
                    }
                }
            }
            _ => {}
        }
    }
}
