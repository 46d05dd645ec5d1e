//! Shows each agent its neighbours: one agent to a lane, and each candidate broadcast to all.
//!
//! Agents go in groups of 16 at every SIMD width, and add their neighbours in the sorted order.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::avoid::{Aim, Looker, Pair, ROOM, SLACK, Seen, Urges};
use super::contact::{Contacts, SKIN};
use super::gait::Legs;
use super::sieve::ones;
use super::solver::Outcome;
use super::walker::Body;
use crate::grid::{Around, Grid};
use crate::lanes::{ROW, Real, Tray, Wide, splat_all, width};

/// Of a longer run of candidates only a sample is met, so that a heap of agents takes linear time.
const LONGEST_RUN: usize = 256;
/// Room for the candidates of the three rows round an agent.
const LISTED: usize = (3 * LONGEST_RUN).next_power_of_two();

/// Dodges are worked out this many at a time.
const BATCH: usize = 32;

/// The agents in the grid's order, and the largest radius and reach that any has.
pub(super) struct Sorted<'a> {
    pub grid: &'a Grid,
    pub bodies: &'a [Body],
    pub widest: f32,
    pub reach: f32,
}

/// Items of which it is hard to predict whether they are wanted, and which are so listed without a branch.
struct Shortlist<'a, T> {
    items: &'a mut [T; LISTED],
    count: usize,
}

impl<'a, T> Shortlist<'a, T> {
    #[inline(always)]
    fn new(items: &'a mut [T; LISTED]) -> Self {
        Self { items, count: 0 }
    }

    #[inline(always)]
    fn offer(&mut self, item: T, wanted: bool) {
        self.items[self.count % LISTED] = item;
        self.count += usize::from(wanted);
    }

    #[inline(always)]
    fn done(self) -> &'a [T] {
        &self.items[..self.count]
    }
}

/// The agents in one vector.
#[derive(Clone, Copy)]
struct Squad<'a, S: Simd> {
    simd: S,
    looker: Looker<Wide<S>>,
    bodies: &'a [Body],
    /// The sorted place of the first, and a bit for each lane that has an agent.
    first: usize,
    present: u64,
}

#[inline(always)]
fn broadcast<S: Simd>(simd: S, seen: &Seen<f32>) -> Seen<Wide<S>> {
    macro_rules! each {
        ($($field:ident),+) => { Seen { $($field: Wide::splat(simd, seen.$field)),+ } };
    }
    each!(x, z, velocity_x, velocity_z, radius, busy, priority, reach)
}

/// The least and the greatest x in the vectors that have these `slots`.
#[inline(always)]
fn span<S: Simd>(simd: S, tray: &Tray<Agent<f32>>, slots: Range<usize>) -> [Wide<S>; 2] {
    let [mut low, mut high] = [Wide::splat(simd, f32::MAX), Wide::splat(simd, f32::MIN)];
    for slot in slots.step_by(width::<S>()) {
        let (me, ..): Agent<Wide<S>> = tray.load(simd, slot);
        [low, high] = [low.min(me.x), high.max(me.x)];
    }
    [Wide::splat(simd, low.0.reduce_min()), Wide::splat(simd, high.0.reduce_max())]
}

type Agent<F> = (Seen<F>, Aim<F>, Legs<F>);

/// Gives the agents from the sorted place `first` on their wishes and walks, and those whom they may
/// touch in this step.
#[inline(always)]
pub(super) fn look<S: Simd>(
    simd: S,
    &Sorted { grid, bodies, widest, reach }: &Sorted,
    first: usize,
    dt: f32,
    outcomes: &mut [Outcome],
    contacts: &mut [Contacts],
) {
    let (mut around, mut runs) = (Around::default(), [const { 0..0 }; 9]);
    let (mut fewer, mut tray) = (runs.clone(), Tray::default());
    let (mut sifted, mut touches) = ([[0; LISTED]; 2], [(0, 0); LISTED]);
    let largest = [Wide::splat(simd, widest), Wide::splat(simd, reach)];
    let mut scales = [[Wide::splat(simd, 0.0); 2]; BATCH];
    for (row, agents) in grid.rows_within(first..first + outcomes.len()) {
        grid.rows_around(row, &mut around);
        for start in agents.clone().step_by(ROW) {
            let group = &bodies[start..agents.end.min(start + ROW)];
            contacts[start - first..][..group.len()].iter_mut().for_each(Contacts::clear);
            for lane in 0..ROW {
                let body = &group[lane.min(group.len() - 1)];
                tray.set(lane, &(body.seen, body.aim, body.legs));
            }
            let runs = grid.runs(simd, &around, span(simd, &tray, 0..ROW), &mut runs);
            let is_heap = runs.iter().any(|run| run.len() > LONGEST_RUN);
            for lane in (0..group.len()).step_by(width::<S>()) {
                let lanes = lane..group.len().min(lane + width::<S>());
                // Those out of sight add nothing, so a narrow vector may leave them out.
                let runs = match is_heap || width::<S>() == ROW {
                    true => &*runs,
                    false => grid.runs(simd, &around, span(simd, &tray, lanes.clone()), &mut fewer),
                };
                let (me, aim, legs): Agent<Wide<S>> = tray.load(simd, lane);
                let (looker, present) = (Looker::new(me, aim), (1 << lanes.len()) - 1);
                let squad = Squad { simd, looker, bodies, first: start + lane, present };
                let [ahead, close] = squad.sift(runs, start / ROW, largest, &mut sifted);
                let mut urges = squad.dodge(ahead, &mut scales);
                let touches = squad.jostle(close, &mut urges, &mut touches);

                let here = squad.first - first..start + lanes.end - first;
                let wish = squad.looker.wish(&urges);
                let walk = legs.walk(&me, aim.top_speed, wish, Wide::splat(simd, dt));
                for (lane, (outcome, body)) in
                    outcomes[here.clone()].iter_mut().zip(&group[lanes]).enumerate()
                {
                    let [wish, walk] = [&wish, &walk]
                        .map(|v| Vec2::new(v.x.0.as_slice()[lane], v.z.0.as_slice()[lane]));
                    let (from, Aim { x, z, left, .. }) = (body.position(), body.aim);
                    *outcome = Outcome {
                        from,
                        to: from,
                        aim: Vec2::new(x, z),
                        wish,
                        walk,
                        left,
                        touches: false,
                    };
                }
                squad.note(touches, &mut contacts[here]);
            }
        }
    }
}

/// Each loop is short and out of line, so that it has the registers to itself.
impl<S: Simd> Squad<'_, S> {
    #[inline(always)]
    fn other(&self, place: u32) -> Seen<Wide<S>> {
        broadcast(self.simd, &self.bodies[place as usize].seen)
    }

    /// A bit for each of them who is within `range` of the agent at `place`, and is not that agent.
    #[inline(always)]
    fn within(&self, place: u32, pair: Pair<Wide<S>>, range: Wide<S>) -> u64 {
        let itself = 1u64.unbounded_shl(place.wrapping_sub(self.first as u32));
        pair.squared.less(range * range).to_bitmask() & self.present & !itself
    }

    /// The distance from which two can come to touch in this step.
    #[inline(always)]
    fn reach(&self, other: &Seen<Wide<S>>, pair: Pair<Wide<S>>) -> Wide<S> {
        pair.span * SKIN + self.looker.me.reach + other.reach
    }

    /// Lists those whom any of them may dodge, and those who are close to any. Each is taken to have
    /// the largest radius and reach, so that the ranges are the same for all.
    #[inline(never)]
    fn sift<'a>(
        &self,
        runs: &[Range<usize>],
        group: usize,
        [radius, reach]: [Wide<S>; 2],
        [ahead, close]: &'a mut [[u32; LISTED]; 2],
    ) -> [&'a [u32]; 2] {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let (squad, mut ahead, mut close) =
                    (*self, Shortlist::new(ahead), Shortlist::new(close));
                for run in runs {
                    let stride = run.len().div_ceil(LONGEST_RUN).max(1);
                    let mut place = run.start + if stride > 1 { group % stride } else { 0 };
                    while place < run.end {
                        let (at, other) =
                            (place as u32, Seen { radius, reach, ..squad.other(place as u32) });
                        let pair = squad.looker.pair(&other);
                        ahead.offer(at, squad.looker.may_dodge(&other, pair).to_bitmask() != 0);
                        let range = squad.reach(&other, pair).max(pair.span * (ROOM * SLACK));
                        close.offer(at, squad.within(at, pair, range) != 0);
                        place += stride;
                    }
                }
                [ahead.done(), close.done()]
            },
        )
    }

    #[inline(never)]
    fn dodge(&self, places: &[u32], scales: &mut [[Wide<S>; 2]; BATCH]) -> Urges<Wide<S>> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (squad, looker) = (*self, self.looker);
                let mut urges = splat_all(self.simd, &Urges::<f32>::default());
                for places in places.chunks(BATCH) {
                    for (&place, scales) in places.iter().zip(&mut *scales) {
                        let other = squad.other(place);
                        *scales = looker.scales(&other, looker.pair(&other));
                    }
                    for (&place, &scales) in places.iter().zip(&*scales) {
                        let other = squad.other(place);
                        looker.dodge(&other, looker.pair(&other), scales, &mut urges);
                    }
                }
                urges
            },
        )
    }

    /// Lists those whom any of them may touch, each with a bit for each who may.
    #[inline(never)]
    fn jostle<'a>(
        &self,
        places: &[u32],
        total: &mut Urges<Wide<S>>,
        touches: &'a mut [(u32, u32); LISTED],
    ) -> &'a [(u32, u32)] {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let (mut urges, mut touches) = (*total, Shortlist::new(touches));
                for &place in places {
                    let other = self.other(place);
                    let pair = self.looker.pair(&other);
                    self.looker.jostle(&other, pair, &mut urges);
                    let lanes = self.within(place, pair, self.reach(&other, pair));
                    touches.offer((place, lanes as u32), lanes != 0);
                }
                *total = urges;
                touches.done()
            },
        )
    }

    #[inline(always)]
    fn note(&self, touches: &[(u32, u32)], contacts: &mut [Contacts]) {
        for &(place, lanes) in touches {
            for lane in ones(lanes.into()) {
                contacts[lane].add(self.first + lane, place as usize, self.bodies);
            }
        }
    }
}
