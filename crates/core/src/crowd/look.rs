//! Shows each agent its neighbours: one agent to a lane, and each candidate broadcast to all.
//!
//! Agents go in groups of 16 at every SIMD width, and add their neighbours in the sorted order.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::avoid::{Aim, Looker, Seen, Urges};
use super::contact::{Contacts, SKIN};
use super::walker::Body;
use crate::grid::{Around, Grid};
use crate::lanes::{Pack, ROW, Real, Sink, Source, Wide, width};

/// Of a longer run of candidates only a sample is met, so that a heap of agents takes linear time.
const LONGEST_RUN: usize = 256;
const NUMBERS: usize = <(Seen<f32>, Aim<f32>)>::LEN;

/// Some agents as a struct of arrays, with a cursor at one lane or one vector of lanes.
struct Columns<'a, Token> {
    numbers: std::slice::IterMut<'a, [f32; ROW]>,
    lane: usize,
    token: Token,
}

impl Sink<f32> for Columns<'_, ()> {
    #[inline(always)]
    fn put(&mut self, value: f32) {
        self.numbers.next().expect("a column for each number")[self.lane] = value;
    }
}

impl<S: Simd> Source<Wide<S>> for Columns<'_, S> {
    #[inline(always)]
    fn take(&mut self) -> Wide<S> {
        Wide::load(self.token, self.numbers.next().expect("a column for each number"), self.lane)
    }
}

#[inline(always)]
fn broadcast<S: Simd>(simd: S, seen: &Seen<f32>) -> Seen<Wide<S>> {
    macro_rules! each {
        ($($field:ident),+) => { Seen { $($field: Wide::splat(simd, seen.$field)),+ } };
    }
    each!(x, z, velocity_x, velocity_z, radius, busy, priority, reach)
}

/// The least and the greatest of `xs`.
#[inline(always)]
fn span<S: Simd>(simd: S, xs: &[f32]) -> [Wide<S>; 2] {
    let [mut low, mut high] = [Wide::load(simd, xs, 0); 2];
    for at in (0..xs.len()).step_by(width::<S>()).skip(1) {
        [low, high] = [low.min(Wide::load(simd, xs, at)), high.max(Wide::load(simd, xs, at))];
    }
    [Wide::splat(simd, low.0.reduce_min()), Wide::splat(simd, high.0.reduce_max())]
}

/// Gives the agents from the sorted place `first` on the velocity that they wish for, and those whom
/// they may touch in this step.
#[inline(always)]
pub(super) fn look<S: Simd>(
    simd: S,
    (grid, bodies): (&Grid, &[Body]),
    first: usize,
    wishes: &mut [Vec2],
    contacts: &mut [Contacts],
) {
    let (mut around, mut runs) = (Around::default(), [const { 0..0 }; 9]);
    let (mut fewer, mut close) = (runs.clone(), [(0, 0); LONGEST_RUN]);
    let mut numbers = [[0.0; ROW]; NUMBERS];
    contacts.iter_mut().for_each(Contacts::clear);
    for (row, agents) in grid.rows_within(first..first + wishes.len()) {
        grid.rows_around(row, &mut around);
        for start in agents.clone().step_by(ROW) {
            let group = &bodies[start..agents.end.min(start + ROW)];

            for lane in 0..ROW {
                let body = &group[lane.min(group.len() - 1)];
                (body.seen, body.aim).write(&mut Columns {
                    numbers: numbers.iter_mut(),
                    lane,
                    token: (),
                });
            }
            let runs = grid.runs(simd, &around, span(simd, &numbers[0]), &mut runs);
            let is_heap = runs.iter().any(|run| run.len() > LONGEST_RUN);
            for lane in (0..group.len()).step_by(width::<S>()) {
                // Those out of sight add nothing, so a narrow vector may leave them out.
                let runs = match is_heap || width::<S>() == ROW {
                    true => &*runs,
                    false => grid.runs(
                        simd,
                        &around,
                        span(simd, &numbers[0][lane..lane + width::<S>()]),
                        &mut fewer,
                    ),
                };
                let (me, aim) =
                    Pack::read(&mut Columns { numbers: numbers.iter_mut(), lane, token: simd });
                let here =
                    start + lane - first..start + group.len().min(lane + width::<S>()) - first;
                let looker = Looker::new(me, aim);
                let places = [start / ROW, start + lane];
                let urges = meet_all(
                    simd,
                    &looker,
                    bodies,
                    runs,
                    places,
                    &mut close,
                    &mut contacts[here.clone()],
                );
                let [x, z] = looker.wish(&urges);
                for (lane, wish) in wishes[here].iter_mut().enumerate() {
                    *wish = Vec2::new(x.0.as_slice()[lane], z.0.as_slice()[lane]);
                }
            }
        }
    }
}

#[inline(always)]
fn meet_all<S: Simd>(
    simd: S,
    looker: &Looker<Wide<S>>,
    bodies: &[Body],
    runs: &[Range<usize>],
    [group, first]: [usize; 2],
    close: &mut [(u32, u32); LONGEST_RUN],
    contacts: &mut [Contacts],
) -> Urges<Wide<S>> {
    let zero = Wide::splat(simd, 0.0);
    let mut urges = Urges {
        dodge_x: zero,
        dodge_z: zero,
        shun_x: zero,
        shun_z: zero,
        veer: zero,
        squeeze: zero,
    };
    let present = (1u64 << contacts.len()) - 1;
    for run in runs {
        let stride = run.len().div_ceil(LONGEST_RUN).max(1);
        let mut place = run.start + if stride > 1 { group % stride } else { 0 };
        let mut count = 0;
        // Which are close is hard to predict, so they are listed without a branch.
        while place < run.end {
            let other = broadcast(simd, &bodies[place].seen);
            let pair = looker.pair(&other);
            looker.dodge(&other, pair, &mut urges);
            let range = pair.span * SKIN + looker.me.reach + other.reach;
            let itself = 1u64.unbounded_shl(place.wrapping_sub(first) as u32);
            let touching = pair.squared.less(range * range).to_bitmask() & present & !itself;
            close[count % LONGEST_RUN] = (place as u32, touching as u32);
            count += usize::from(touching | pair.is_close().to_bitmask() != 0);
            place += stride;
        }
        let mut in_touch = 0;
        for nth in 0..count {
            let other = broadcast(simd, &bodies[close[nth].0 as usize].seen);
            looker.jostle(&other, looker.pair(&other), &mut urges);
            close[in_touch] = close[nth];
            in_touch += usize::from(close[nth].1 != 0);
        }
        for &(place, mut touching) in &close[..in_touch] {
            while touching != 0 {
                let lane = touching.trailing_zeros() as usize;
                contacts[lane].add(first + lane, place as usize, bodies);
                touching &= touching - 1;
            }
        }
    }
    urges
}
