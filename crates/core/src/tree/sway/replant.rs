//! What a forest asks of a [`Sway`] beside stepping.

use std::sync::Arc;

use glam::Vec3;

use super::segment::Motion;
use super::{Placed, Sway, at_rest};

impl Sway {
    /// Moves a lone tree to another place, at rest. Its timber must be the one that it was made with.
    pub fn replant(&mut self, tree: Placed) {
        let wood = Arc::make_mut(&mut self.wood);
        for (rod, &slot) in tree.rods(wood.loads).zip(&wood.layout.slot_of_segment) {
            wood.rods.set(slot as usize, &rod);
            self.state.motions.set(slot as usize, &Motion { span: rod.span, ..Motion::default() });
            self.state.ends.set(slot as usize, &at_rest());
        }
    }

    /// The velocity of what is fixed at `arm` from point number `point`, which is not the ground.
    pub fn velocity_beside(&self, point: usize, arm: Vec3) -> Vec3 {
        let end = self.state.ends.get(self.wood.layout.slot_of_segment[point - 1] as usize);
        Vec3::from(end.velocity) + Vec3::from(end.spin).cross(arm)
    }
}
