//! Moves the agents of all crowds together: look ahead, walk, and then part those who overlap.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;
use rayon::prelude::*;

use super::contact::{Contacts, Disc, SKIN};
use super::walker::Body;
use super::{TASK, avoid, look};
use crate::grid::Grid;
use crate::lanes::{ROW, Simd, V3, dispatch};
use crate::nav::Floor;

/// Passes end once nobody is deeper than this in another's skin, in spans.
const TOLERANCE: f32 = 0.6 * (SKIN - 1.0);
const MOST_PASSES: usize = 12;

/// Working memory. All but `listed` and `place_of` is in the grid's order.
#[derive(Default)]
pub(crate) struct Solver {
    /// Every living agent, crowd by crowd.
    pub(super) listed: Vec<Body>,
    /// The map of each thing that is a crowd and has one.
    pub(super) floors: Vec<Option<Floor>>,
    /// Tasks write to scattered places of their own; no two touch the same one.
    place_of: Vec<AtomicU32>,
    position: V3<Vec<f32>>,
    grid: Grid,
    bodies: Vec<Body>,
    wishes: Vec<Vec2>,
    walks: Vec<Vec2>,
    contacts: Vec<Contacts>,
    discs: [Vec<Disc>; 2],
    /// For each task, how many of its agents are near enough to others for the passes, and their places.
    pressed_counts: Vec<usize>,
    pressed: Vec<u32>,
}

/// What became of one agent.
pub(super) struct Outcome<'a> {
    pub body: &'a Body,
    pub wish: Vec2,
    pub walk: Vec2,
    pub position: Vec2,
}

/// Gives `items` the length `count`, with room for `most`, so that newcomers allocate nothing.
fn fit<T: Default>(items: &mut Vec<T>, count: usize, most: usize) {
    items.reserve(most.saturating_sub(items.len()));
    items.resize_with(count, T::default);
}

#[inline]
fn out_of_walls(floors: &[Option<Floor>], body: &Body, place: Vec2) -> Vec2 {
    match &floors[body.who.crowd as usize] {
        Some(floor) if body.give > 0.0 => floor.push_out(place, body.seen.radius),
        _ => place,
    }
}

impl Solver {
    /// Makes room for `count` agents now, and for `most` later.
    pub(super) fn resize(&mut self, count: usize, most: usize) {
        self.grid.reserve(most);
        fit(&mut self.listed, count, most);
        fit(&mut self.place_of, count, most);
        fit(&mut self.bodies, count, most);
        fit(&mut self.wishes, count, most);
        fit(&mut self.walks, count, most);
        fit(&mut self.pressed, count, most);
        fit(&mut self.pressed_counts, count.div_ceil(TASK), most.div_ceil(TASK));
        fit(&mut self.contacts, count, most);
        self.discs.iter_mut().for_each(|discs| fit(discs, count, most));
        let V3 { x, y, z } = &mut self.position;
        [x, y, z].into_iter().for_each(|axis| fit(axis, count + ROW, most + ROW));
    }

    /// Moves the `listed` agents, of whom there is at least one, for `dt` seconds.
    pub(super) fn solve(&mut self, simd: Simd, widest: f32, dt: f32) {
        self.sort(simd, widest);
        let (grid, bodies) = (&self.grid, &self.bodies[..]);
        let tasks = (
            self.wishes.par_chunks_mut(TASK),
            self.walks.par_chunks_mut(TASK),
            self.contacts.par_chunks_mut(TASK),
            self.discs[0].par_chunks_mut(TASK),
        );
        tasks.into_par_iter().enumerate().for_each(|(task, (wishes, walks, contacts, discs))| {
            dispatch!(simd, simd => look::look(simd, (grid, bodies), task * TASK, wishes, contacts));
            for (nth, body) in bodies[task * TASK..][..discs.len()].iter().enumerate() {
                walks[nth] = body.walk(wishes[nth], dt);
                let at = out_of_walls(&self.floors, body, body.position() + walks[nth] * dt);
                discs[nth] = Disc { at, radius: body.seen.radius, give: body.give };
            }
        });
        self.list_pressed();
        for _ in 0..MOST_PASSES {
            if self.part() <= TOLERANCE {
                break;
            }
        }
    }

    fn sort(&mut self, simd: Simd, widest: f32) {
        let (count, listed) = (self.listed.len(), &self.listed);
        let tasks = self.position.par_chunks(count, TASK).zip(listed.par_chunks(TASK));
        tasks.for_each(|(axes, bodies)| {
            for ((x, z), body) in axes.x.iter_mut().zip(axes.z).zip(bodies) {
                (*x, *z) = (body.seen.x, body.seen.z);
            }
        });
        self.grid.sort(simd, &self.position, count, 2.0 * widest * avoid::SIGHT);
        self.bodies.par_chunks_mut(TASK).enumerate().for_each(|(task, bodies)| {
            for (place, body) in (task * TASK..).zip(bodies) {
                let index = self.grid.source(place);
                *body = listed[index];
                self.place_of[index].store(place as u32, Relaxed);
            }
        });
    }

    fn list_pressed(&mut self) {
        let [discs, copies] = &mut self.discs;
        let tasks = (
            copies.par_chunks_mut(TASK),
            self.contacts.par_chunks_mut(TASK),
            self.pressed.par_chunks_mut(TASK),
            &mut self.pressed_counts,
        );
        tasks.into_par_iter().enumerate().for_each(|(task, (copies, contacts, pressed, total))| {
            copies.copy_from_slice(&discs[task * TASK..][..copies.len()]);
            let mut count = 0;
            for (place, contacts) in (task * TASK..).zip(contacts) {
                pressed[count] = place as u32;
                count += usize::from(contacts.keep_within(
                    self.bodies[place].seen.reach,
                    discs[place],
                    discs,
                ));
            }
            *total = count;
        });
    }

    /// One pass. Returns the deepest overlap that it found.
    fn part(&mut self) -> f32 {
        let [before, after] = &mut self.discs;
        let tasks =
            (after.par_chunks_mut(TASK), self.pressed.par_chunks(TASK), &self.pressed_counts);
        let depths = tasks.into_par_iter().map(|(after, pressed, &count)| {
            let mut deepest = 0.0f32;
            for place in pressed[..count].iter().map(|&place| place as usize) {
                let disc = &mut after[place % TASK];
                *disc = before[place];
                if let Some((shift, depth)) = self.contacts[place].correction(place, before) {
                    let body = &self.bodies[place];
                    disc.at = out_of_walls(&self.floors, body, body.within_reach(disc.at + shift));
                    deepest = deepest.max(depth);
                }
            }
            deepest
        });
        let deepest = depths.reduce(|| 0.0, f32::max);
        self.discs.swap(0, 1);
        deepest
    }

    /// What became of the agent that was listed at `index`, and those whom it now touches.
    #[inline]
    pub(super) fn outcome(&self, index: usize) -> (Outcome<'_>, impl Iterator<Item = &Body>) {
        let (place, discs) = (self.place_of[index].load(Relaxed) as usize, &self.discs[0]);
        let me = discs[place];
        let touches = move |&other: &usize| {
            let range = (me.radius + discs[other].radius) * (SKIN + 0.02);
            me.at.distance_squared(discs[other].at) < range * range
        };
        let outcome = Outcome {
            body: &self.bodies[place],
            wish: self.wishes[place],
            walk: self.walks[place],
            position: me.at,
        };
        (outcome, self.contacts[place].places().filter(touches).map(|other| &self.bodies[other]))
    }
}
