//! Keeps bodies apart, by moving each a share of the way out of all that it overlaps.

use glam::{Vec2, Vec3Swizzles};

use super::walker::Body;
use crate::Random;

/// Bodies are kept this many spans apart, so that what the passes leave over is no real overlap.
pub(super) const SKIN: f32 = 1.04;
/// How much faster than its top speed an agent can be pushed.
pub(super) const SHOVE: f32 = 1.18;
/// Each pass moves an agent a little farther than its mean correction, which converges sooner.
const OVERSHOOT: f32 = 1.3;
const MOST: usize = 11;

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

    /// Forgets those who, now that all have walked, are more than `margin` away. Returns whether any is left.
    #[inline]
    pub fn keep_within(&mut self, margin: f32, me: Disc, discs: &[Disc]) -> bool {
        let mut kept = 0;
        for nth in 0..self.count as usize {
            let other = discs[self.places[nth] as usize];
            let range = (me.radius + other.radius) * SKIN + margin;
            self.places[kept] = self.places[nth];
            kept += usize::from(me.at.distance_squared(other.at) < range * range);
        }
        self.count = kept as u32;
        kept > 0
    }

    /// How to move the agent at `own`, and the deepest that it reaches into another's skin, in spans.
    #[inline]
    pub fn correction(&self, own: usize, discs: &[Disc]) -> Option<(Vec2, f32)> {
        let (me, mut sum, mut count, mut deepest) = (discs[own], Vec2::ZERO, 0.0, 0.0f32);
        for place in self.places() {
            let other = discs[place];
            let (mut away, span) = (me.at - other.at, me.radius + other.radius);
            if away.length_squared() >= span * span * (SKIN * SKIN) || me.give == 0.0 {
                continue;
            }
            if away.length_squared() < 1e-12 {
                away = (parting(own) - parting(place)) * (span * 1e-3);
            }
            let distance = away.length().max(1e-9);
            let depth = span * SKIN - distance;
            sum += away * (depth * me.give / (distance * (me.give + other.give)));
            (count, deepest) = (count + 1.0, deepest.max(depth / span));
        }
        (count > 0.0).then(|| (sum * (2.0 * OVERSHOOT / (count + 1.0)).min(1.0), deepest))
    }
}

/// Which way an agent goes from others at the very same point.
#[cold]
fn parting(place: usize) -> Vec2 {
    Random::new(0).nth(place as u64).direction().xz()
}
