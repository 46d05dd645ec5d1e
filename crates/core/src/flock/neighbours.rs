//! Applies the rule to sorted agents: one agent to a lane, and each candidate broadcast to all.
//!
//! Each lane adds its neighbours in the sorted order, and a candidate that it does not see adds exactly
//! nothing. So the sums are the same however agents are grouped, and at any SIMD width.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::grid::{Grid, RowBins};
use super::rule::{Boid, Flow, Neighbour, Rule, Sums, squared};
use crate::lanes::{ROW, Real, V3, Wide, per_axis, splat_all, width};

/// The most candidates that are gathered before they are met.
const BATCH: usize = 512;

/// The agents before the step, in the grid's order. Each array has a [`ROW`] of padding.
pub(super) struct Sorted<'a> {
    pub grid: &'a Grid,
    pub position: V3<&'a [f32]>,
    pub velocity: V3<&'a [f32]>,
    pub lure: V3<&'a [f32]>,
}

/// One task's share of the agents. Its arrays start at the sorted place `first`.
pub(super) struct Share<'a> {
    pub first: usize,
    pub steer: V3<&'a [f32]>,
    pub carry: V3<&'a [f32]>,
    pub position: V3<&'a mut [f32]>,
    pub velocity: V3<&'a mut [f32]>,
}

/// The box round a group of agents.
struct Bounds<S: Simd> {
    low: V3<Wide<S>>,
    high: V3<Wide<S>>,
}

#[inline(always)]
pub(super) fn advance<S: Simd, const ALL_ROUND: bool>(
    simd: S,
    rule: &Rule<f32>,
    sorted: &Sorted,
    share: &mut Share,
) {
    let rule: Rule<Wide<S>> = splat_all(simd, rule);
    let mut around = [RowBins::default(); 9];
    let mut runs = [const { 0..0 }; 9];
    let mut candidates = [0; BATCH + ROW];
    let lane = S::u32s::from_fn(simd, |lane| lane as u32);
    let zero = Wide::splat(simd, 0.0);

    for (row, agents) in sorted.grid.rows_within(share.first..share.first + share.position.x.len())
    {
        let rows = sorted.grid.rows_around(row, &mut around);
        for at in agents.clone().step_by(width::<S>()) {
            // Lanes past the row's end copy the first, and the next row overwrites what they store.
            let present = lane.simd_lt((agents.end - at) as u32);
            let position = V3::select(
                present,
                V3::load(simd, &sorted.position, at),
                broadcast(simd, sorted.position, at),
            );
            let boid = Boid { position, velocity: V3::load(simd, &sorted.velocity, at) };
            let heading = boid.heading();
            let low = per_axis!(axis = position => axis.0.reduce_min());
            let high = per_axis!(axis = position => axis.0.reduce_max());
            for (run, &row) in runs.iter_mut().zip(&around[..rows]) {
                *run = sorted.grid.run(row, low.x, high.x);
            }
            let bounds = Bounds { low: splat_all(simd, &low), high: splat_all(simd, &high) };

            let mut sums = Sums { count: zero, crowding: V3::all(zero), lure: V3::all(zero) };
            let mut left = &mut runs[..rows];
            while !left.is_empty() {
                let found;
                (found, left) = cull(
                    simd,
                    sorted.position,
                    &bounds,
                    rule.radius_squared,
                    left,
                    &mut candidates,
                );
                sums = meet_all::<S, ALL_ROUND>(
                    simd,
                    &rule,
                    sorted,
                    [position, heading],
                    &candidates[..found],
                    sums,
                );
            }
            let here = at - share.first;
            let flow = Flow {
                steer: sampled(simd, share.steer, here),
                carry: sampled(simd, share.carry, here),
            };
            let moved = rule.advance(boid, sums, flow);
            moved.position.store(&mut share.position, here);
            moved.velocity.store(&mut share.velocity, here);
        }
    }
}

/// A field's samples, which are empty where the flock has no such field.
#[inline(always)]
fn sampled<S: Simd>(simd: S, samples: V3<&[f32]>, at: usize) -> V3<Wide<S>> {
    if samples.x.is_empty() {
        V3::all(Wide::splat(simd, 0.0))
    } else {
        V3::load(simd, &samples, at)
    }
}

#[inline(always)]
fn broadcast<S: Simd>(simd: S, axes: V3<&[f32]>, at: usize) -> V3<Wide<S>> {
    per_axis!(axis = axes => Wide::splat(simd, axis[at]))
}

/// Lists the agents of `runs` that are within the radius of `bounds`: about half of them.
/// Returns how many, and what is left of the runs if the list filled up.
#[inline(always)]
fn cull<'a, S: Simd>(
    simd: S,
    position: V3<&[f32]>,
    bounds: &Bounds<S>,
    radius_squared: Wide<S>,
    mut runs: &'a mut [Range<usize>],
    candidates: &mut [u32; BATCH + ROW],
) -> (usize, &'a mut [Range<usize>]) {
    let position = position.part(0..position.x.len());
    let lane = S::u32s::from_fn(simd, |lane| lane as u32);
    let mut found = 0;
    while let Some(run) = runs.first_mut() {
        let end = run.end.min(run.start + BATCH - found);
        let (mut at, mut index) = (run.start, lane + run.start as u32);
        while at < end {
            let other = V3::load(simd, &position, at);
            let gap = per_axis!(p = other, low = bounds.low, high = bounds.high => p - p.max(low).min(high));
            let near = squared(gap).less(radius_squared) & index.cast_signed().simd_lt(end as i32);
            index.compress(near).store_slice(&mut candidates[found..found + width::<S>()]);
            found += near.to_bitmask().count_ones() as usize;
            at += width::<S>();
            index += width::<S>() as u32;
        }
        if end < run.end {
            run.start = end;
            break;
        }
        runs = &mut runs[1..];
    }
    (found, runs)
}

#[inline(always)]
fn meet_all<S: Simd, const ALL_ROUND: bool>(
    simd: S,
    rule: &Rule<Wide<S>>,
    sorted: &Sorted,
    [position, heading]: [V3<Wide<S>>; 2],
    candidates: &[u32],
    mut sums: Sums<Wide<S>>,
) -> Sums<Wide<S>> {
    // Equal lengths leave one bounds check to a candidate, and not six.
    let all = 0..sorted.position.x.len();
    let (positions, lures) = (sorted.position.part(all.clone()), sorted.lure.part(all));
    for &candidate in candidates {
        let at = candidate as usize;
        let other = Neighbour {
            position: broadcast(simd, positions, at),
            lure: broadcast(simd, lures, at),
        };
        sums = rule.meet::<ALL_ROUND>(position, heading, other, sums);
    }
    sums
}
