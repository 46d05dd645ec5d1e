//! Keeps bodies apart, by moving each a share of the way out of all that it overlaps.
//!
//! A pass runs down flat lists, since how many contacts an agent has, and which overlap, is hard to predict.

use glam::{Vec2, Vec3Swizzles};

use super::TASK;
use super::contact::{Contacts, Disc, MOST, SKIN};
use super::sieve::{WORD, passing};
use crate::Random;

/// Each pass moves an agent a little farther than its mean correction, which converges sooner.
const OVERSHOOT: f32 = 1.3;
/// Bodies touch when they are this many spans apart.
const TOUCH: f32 = SKIN + 0.02;

/// The agents of one task who are near enough to others for the passes.
pub(super) struct Press {
    /// The sorted places of an agent and of one of its contacts, agent by agent. The first `count` are in use.
    pairs: Vec<[u32; 2]>,
    count: usize,
    /// Those whom this pass moves, from the second on, up to `last`.
    pushes: Vec<Push>,
    last: usize,
}

#[derive(Clone, Copy, Default)]
struct Push {
    place: u32,
    overlaps: f32,
    /// The sum of its corrections, and then where they take it.
    sum: Vec2,
}

impl Default for Press {
    fn default() -> Self {
        let (pairs, pushes) = (vec![[0; 2]; TASK * MOST], vec![Push::default(); TASK + 2]);
        Self { pairs, count: 0, pushes, last: 0 }
    }
}

impl Press {
    /// Takes the `contacts` of those from `first` on, but for any out of `reach` now that all have walked.
    pub fn list(&mut self, first: usize, contacts: &mut [Contacts], reach: f32, discs: &[Disc]) {
        let (pairs, mut all, mut count) = (&mut self.pairs[..], 0, 0);
        for (own, contacts) in (first..).zip(contacts) {
            all += contacts.drain_into(own, &mut pairs[all..all + MOST]);
        }
        let near = |pair: [u32; 2]| are_within(pair, discs, SKIN, reach);
        for start in (0..all).step_by(WORD) {
            for nth in passing(&pairs[start..all.min(start + WORD)], near) {
                pairs[count] = pairs[start + nth];
                count += 1;
            }
        }
        self.count = count;
    }

    /// Calls `visit` with the places of each agent and contact that pass `test`.
    #[inline(always)]
    fn each(
        pairs: &[[u32; 2]],
        test: impl Fn([u32; 2]) -> bool,
        mut visit: impl FnMut(usize, usize),
    ) {
        for pairs in pairs.chunks(WORD) {
            for nth in passing(pairs, &test) {
                visit(pairs[nth][0] as usize, pairs[nth][1] as usize);
            }
        }
    }

    /// Calls `visit` with the place of each agent and of each whom it touches.
    pub fn touches(&self, discs: &[Disc], visit: impl FnMut(usize, usize)) {
        Self::each(&self.pairs[..self.count], |pair| are_within(pair, discs, TOUCH, 0.0), visit);
    }

    /// Works out a pass, in which `allowed` says how near an agent can get to a point. Returns the
    /// deepest that any reaches into another's skin, in spans.
    pub fn plan(&mut self, discs: &[Disc], allowed: impl Fn(usize, Vec2) -> Vec2) -> f32 {
        let (pushes, mut last, mut latest, mut deepest) =
            (&mut self.pushes[..], 0, usize::MAX, 0.0f32);
        pushes[1] = Push::default();
        let is_pushed = |[own, other]: [u32; 2]| {
            let (me, other) = (&discs[own as usize], &discs[other as usize]);
            let span = me.radius + other.radius;
            (me.at.distance_squared(other.at) < span * span * (SKIN * SKIN)) & (me.give > 0.0)
        };
        Self::each(&self.pairs[..self.count], is_pushed, |place, other| {
            let (shift, depth) = correction(place, other, discs);
            last += usize::from(std::mem::replace(&mut latest, place) != place);
            let Push { overlaps, sum, .. } = pushes[last];
            pushes[last] = Push { place: place as u32, overlaps: overlaps + 1.0, sum: sum + shift };
            pushes[last + 1] = Push::default();
            deepest = deepest.max(depth);
        });
        for Push { place, overlaps, sum } in &mut pushes[1..last + 1] {
            let (place, share) = (*place as usize, (2.0 * OVERSHOOT / (*overlaps + 1.0)).min(1.0));
            *sum = allowed(place, discs[place].at + *sum * share);
        }
        self.last = last;
        deepest
    }

    /// Carries out the pass on the task's own `discs`.
    pub fn apply(&self, discs: &mut [Disc]) {
        for push in &self.pushes[1..self.last + 1] {
            discs[push.place as usize % TASK].at = push.sum;
        }
    }
}

/// Whether two are nearer than this many `spans` and a `margin`.
#[inline(always)]
fn are_within([own, other]: [u32; 2], discs: &[Disc], spans: f32, margin: f32) -> bool {
    let (me, other) = (&discs[own as usize], &discs[other as usize]);
    let range = (me.radius + other.radius) * spans + margin;
    me.at.distance_squared(other.at) < range * range
}

/// How to move the agent at `own` out of the one at `place`, and how deep it is in that one's skin, in spans.
#[inline(always)]
fn correction(own: usize, place: usize, discs: &[Disc]) -> (Vec2, f32) {
    let (me, other) = (discs[own], discs[place]);
    let (mut away, span) = (me.at - other.at, me.radius + other.radius);
    if away.length_squared() < 1e-12 {
        away = (parting(own) - parting(place)) * (span * 1e-3);
    }
    let distance = away.length().max(1e-9);
    let depth = span * SKIN - distance;
    (away * (depth * me.give / (distance * (me.give + other.give))), depth / span)
}

/// Which way an agent goes from others at the very same point.
#[cold]
fn parting(place: usize) -> Vec2 {
    Random::new(0).nth(place as u64).direction().xz()
}
