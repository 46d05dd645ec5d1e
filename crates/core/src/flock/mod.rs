//! Flocks of birds or fish.

mod cull;
mod def;
mod neighbours;
mod offload;
mod rule;
mod start;
mod view;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

pub use def::{BoundsDef, Edge, FlockDef, MAX_AGENTS};

use crate::field::Sampler;
use crate::frame::Model;
use crate::grid::Grid;
use crate::hash::StateHash;
use crate::lanes::{ROW, V3, dispatch};
use crate::offload::Away;
use crate::scratch::Scratch;
use crate::world::Tick;
use crate::{Problem, Random, bodies};
use neighbours::{Share, Sorted};
use rule::{Boid, Rule};

/// Agents to a task.
const TASK: usize = 2048;

type Axes = V3<Vec<f32>>;

#[derive(Clone)]
pub(crate) struct Flock {
    def: Arc<FlockDef>,
    model: Arc<Model>,
    random: Random,
    state: State,
    work: Scratch<Work>,
    pub away: Away,
}

/// The agents in the order of the last sort. Each axis has a [`ROW`] of padding.
#[derive(Clone)]
struct State {
    ids: Vec<u32>,
    position: Axes,
    velocity: Axes,
    /// The velocity before the last step, from which an agent's banking follows.
    former_velocity: Axes,
}

#[derive(Default)]
struct Work {
    grid: Grid,
    ids: Vec<u32>,
    position: Axes,
    lure: Axes,
    /// The samples of `steer` and `carry`; empty where there is no such field.
    flow: [Axes; 2],
}

impl Flock {
    pub fn new(def: &FlockDef, random: Random) -> Result<Self, Problem> {
        if def.min_speed() > def.max_speed {
            let message =
                format!("{} is above `max_speed`, which is {}", def.min_speed(), def.max_speed);
            return Err(Problem::new(message).within("min_speed"));
        }
        let model = Arc::new(Model { bones: Vec::new(), parts: bodies::bird(def.size, def.color) });
        Ok(Self {
            state: start::state(def, random)?,
            def: Arc::new(def.clone()),
            model,
            random,
            work: Scratch::default(),
            away: Away::default(),
        })
    }

    /// Carries on from where `former` is, if it has as many agents.
    pub fn resume(&mut self, former: &Self) {
        if self.count() == former.count() {
            self.state.clone_from(&former.state);
        }
    }

    pub fn count(&self) -> usize {
        self.state.ids.len()
    }

    pub fn step(&mut self, tick: &Tick, fields: &[Option<Sampler>]) {
        if self.count() == 0 || self.away.is_set() {
            return;
        }
        let rule = Rule::new(&self.def, tick.time, tick.dt);
        self.work.grid.sort(tick.simd, &self.state.position, self.state.ids.len(), self.def.radius);
        self.reorder(&rule);
        self.sample(fields);
        self.advance(tick, &rule);
    }

    /// Copies the agents into the grid's order.
    fn reorder(&mut self, rule: &Rule<f32>) {
        let (count, state, work) = (self.count(), &mut self.state, &mut *self.work);
        work.ids.resize(count, 0);
        work.position.resize(count + ROW);
        work.lure.resize(count + ROW);
        let tasks = (
            work.ids.par_chunks_mut(TASK),
            work.position.par_chunks(count, TASK),
            state.former_velocity.par_chunks(count, TASK),
            work.lure.par_chunks(count, TASK),
        );
        tasks.into_par_iter().enumerate().for_each(
            |(task, (ids, mut position, mut velocity, mut lure))| {
                let (grid, first, len) = (&work.grid, task * TASK, ids.len());
                // One array at a time: all at once, they evict each other from the cache.
                grid.gather(first, &state.ids, ids);
                for (from, to) in
                    [(&state.position, &mut position), (&state.velocity, &mut velocity)]
                {
                    grid.gather(first, &from.x, to.x);
                    grid.gather(first, &from.y, to.y);
                    grid.gather(first, &from.z, to.z);
                }
                let (position, velocity, mut lure) =
                    (position.part(0..len), velocity.part(0..len), lure.first(len));
                for at in 0..len {
                    lure.set(
                        at,
                        rule.lure(Boid { position: position.get(at), velocity: velocity.get(at) }),
                    );
                }
            },
        );
        std::mem::swap(&mut state.ids, &mut work.ids);
    }

    fn sample(&mut self, fields: &[Option<Sampler>]) {
        let (count, work, velocity) = (self.count(), &mut *self.work, &self.state.former_velocity);
        for (samples, field) in work.flow.iter_mut().zip(fields) {
            let Some(field) = field else { continue };
            samples.resize(count + ROW);
            samples.par_chunks(count, TASK).enumerate().for_each(|(task, samples)| {
                let agents = task * TASK..count;
                field.sample_moving(
                    work.position.part(agents.clone()),
                    Some(velocity.part(agents)),
                    samples,
                );
            });
        }
    }

    fn advance(&mut self, tick: &Tick, rule: &Rule<f32>) {
        let (count, state, work) = (self.count(), &mut self.state, &*self.work);
        let sorted = Sorted {
            grid: &work.grid,
            position: work.position.slices(),
            velocity: state.former_velocity.slices(),
            lure: work.lure.slices(),
        };
        let tasks =
            state.position.par_chunks(count, TASK).zip(state.velocity.par_chunks(count, TASK));
        tasks.enumerate().with_max_len(1).for_each(|(task, (position, velocity))| {
            let first = task * TASK;
            let [steer, carry] = work.flow.each_ref().map(|field| field.part(first.min(field.x.len())..field.x.len()));
            let share = &mut Share { first, steer, carry, position, velocity };
            match self.def.sees_all_round() {
                true => dispatch!(tick.simd, simd => neighbours::advance::<_, true>(simd, rule, &sorted, share)),
                false => dispatch!(tick.simd, simd => neighbours::advance::<_, false>(simd, rule, &sorted, share)),
            }
        });
    }

    fn positions(&self) -> impl Iterator<Item = Vec3> {
        (0..self.count()).map(|place| self.state.position.get(place).into())
    }

    /// Where the agent `id` is.
    pub fn agent(&self, id: u32) -> Option<Vec3> {
        self.away.note_asked();
        self.state
            .ids
            .iter()
            .position(|&other| other == id)
            .map(|place| self.state.position.get(place).into())
    }

    /// The mean position.
    pub fn center(&self) -> Vec3 {
        self.away.note_asked();
        let mean = |axis: &[f32]| {
            axis[..self.count()].iter().map(|&p| f64::from(p)).sum::<f64>() / self.count() as f64
        };
        let V3 { x, y, z } = &self.state.position;
        if self.count() == 0 {
            self.def.at
        } else {
            Vec3::from_array([x, y, z].map(|axis| mean(axis) as f32))
        }
    }

    /// The corners of a box that frames the flock, and that changes smoothly.
    pub fn extent(&self) -> [Vec3; 2] {
        let (center, half) = match &self.def.bounds {
            Some(bounds) => (bounds.center, bounds.size / 2.0),
            None => {
                let center = self.center();
                let spread = self.positions().map(|p| p.distance_squared(center)).sum::<f32>()
                    / self.count().max(1) as f32;
                (center, Vec3::splat(spread.sqrt() + self.def.radius))
            }
        };
        [center - half, center + half]
    }

    pub fn hash(&self, hash: &mut StateHash) {
        self.state.ids.iter().for_each(|&id| hash.word(id.into()));
        for V3 { x, y, z } in [&self.state.position, &self.state.velocity] {
            [x, y, z].into_iter().for_each(|axis| hash.reals(axis[..self.count()].iter().copied()));
        }
    }
}
