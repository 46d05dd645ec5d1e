//! Whom each agent may touch.

use glam::Vec2;

use super::walker::Body;

/// Bodies are kept this many spans apart, so that what the passes leave over is no real overlap.
pub(super) const SKIN: f32 = 1.04;
/// How much faster than its top speed an agent can be pushed.
pub(super) const SHOVE: f32 = 1.18;
pub(super) const MOST: usize = 11;

/// The sorted places of the nearest few that an agent may touch in this step.
#[derive(Clone, Copy, Default)]
pub(super) struct Contacts {
    count: u32,
    places: [u32; MOST],
}

/// What the passes need of an agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Disc {
    pub at: Vec2,
    pub radius: f32,
    /// How easily it is moved.
    pub give: f32,
}

impl Contacts {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.places[..self.count as usize].iter().map(|&place| place as usize)
    }

    #[inline(always)]
    pub fn add(&mut self, own: usize, other: usize, bodies: &[Body]) {
        match self.places.get_mut(self.count as usize) {
            Some(free) => (*free, self.count) = (other as u32, self.count + 1),
            None => self.replace_farthest(own, other as u32, bodies),
        }
    }

    #[cold]
    fn replace_farthest(&mut self, own: usize, other: u32, bodies: &[Body]) {
        let gap = |place: u32| {
            let body = &bodies[place as usize];
            body.position().distance(bodies[own].position()) - body.seen.radius
        };
        let gaps = self.places.iter_mut().map(|place| (gap(*place), place));
        let farthest = gaps.max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, place)) = farthest.filter(|(farthest, _)| gap(other) < *farthest) {
            *place = other;
        }
    }

    /// Writes `own` with each of them to the start of `pairs`, which has room for [`MOST`], and forgets
    /// them. Returns how many there were.
    #[inline(always)]
    pub fn drain_into(&mut self, own: usize, pairs: &mut [[u32; 2]]) -> usize {
        // Most have only a few, and to copy those regardless spares a branch.
        const FEW: usize = 4;
        let mut copy = |nth: usize| pairs[nth] = [own as u32, self.places[nth]];
        (0..FEW).for_each(&mut copy);
        (FEW..self.count as usize).for_each(copy);
        std::mem::take(&mut self.count) as usize
    }
}
