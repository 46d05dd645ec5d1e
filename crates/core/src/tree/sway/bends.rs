//! Reads a sway's state joint by joint, and sets it when another level of detail hands over.

use glam::Vec3;

use super::segment::{End, Motion, Tracked};
use super::{Sway, at_rest};
use crate::lanes::ROW;

impl Sway {
    pub(super) fn slot(&self, point: usize) -> usize {
        self.wood.layout.slot_of_segment[point - 1] as usize
    }

    pub(super) fn end(&self, point: usize) -> End<f32> {
        if point == 0 { at_rest() } else { self.state.ends.get(self.slot(point)) }
    }

    pub(super) fn wind(&self, point: usize) -> Vec3 {
        self.state.wind.get(self.slot(point)).into()
    }

    pub(super) fn bend(&self, point: usize) -> Tracked<f32> {
        self.state.motions.get(self.slot(point)).bend
    }

    /// Clears every bend. The state is not whole again until [`Self::settle`].
    pub(super) fn straighten(&mut self) {
        for &slot in &self.wood.layout.slot_of_segment {
            self.state.motions.set(slot as usize, &Motion::default());
        }
    }

    pub(super) fn add_bend(&mut self, point: usize, more: Tracked<f32>, wind: Vec3) {
        let (slot, Tracked { now, guess }) = (self.slot(point), self.bend(point));
        let bend = Tracked { now: now + more.now, guess: guess + more.guess };
        self.state.motions.set(slot, &Motion { bend, ..Motion::default() });
        let winds = &mut self.state.wind;
        [winds.x[slot], winds.y[slot], winds.z[slot]] = wind.to_array();
    }

    /// Works out all else from the bends, for a time step of `dt`.
    pub(super) fn settle(&mut self, dt: f32) {
        let (wood, state) = (&*self.wood, &mut self.state);
        for (bundle, lane) in wood.layout.bundles.iter().flat_map(|b| (0..ROW).map(move |l| (b, l)))
        {
            let mut parent =
                bundle.parents[lane].map_or(at_rest(), |slot| state.ends.get(slot as usize));
            for slot in bundle.slots(lane) {
                let motion;
                (motion, parent) =
                    wood.rods.get(slot).posed(state.motions.get(slot).bend, dt, &parent);
                state.motions.set(slot, &motion);
                state.ends.set(slot, &parent);
            }
        }
    }
}
