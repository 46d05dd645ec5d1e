//! One step of all of a world's crowds, which are solved together so that they avoid one another.

use glam::Vec2;
use rayon::prelude::*;

use super::solver::Solver;
use super::walker::News;
use super::{Crowd, TASK};
use crate::field::Sampler;
use crate::world::Tick;

/// A step is cut into parts in which nobody walks more than this share of its diameter.
const LONGEST_MOVE: f32 = 0.2;
const MOST_PARTS: f32 = 16.0;

/// The working memory of that step.
#[derive(Default)]
pub(crate) struct Throng {
    solver: Solver,
    /// The places and radii of those near an entrance.
    bystanders: Vec<(Vec2, f32)>,
}

impl Throng {
    /// `crowd` picks the crowds out of `things`, and `fields` has each thing's samplers.
    pub fn step<T>(
        &mut self,
        tick: &Tick,
        things: &mut [T],
        crowd: impl Fn(&mut T) -> Option<&mut Crowd> + Copy,
        fields: &[Vec<Option<Sampler>>],
    ) {
        let (mut pace, mut most) = (0.0f32, 0);
        for crowd in things.iter_mut().filter_map(crowd) {
            crowd.index.take();
            crowd
                .walkers
                .par_iter_mut()
                .with_min_len(8 * TASK)
                .for_each(|walker| walker.news = News::default());
            most += crowd.walkers.len();
        }

        self.solver
            .floors
            .extend(things.iter_mut().map(|thing| crowd(thing)?.senses.floor.clone()));
        things.iter_mut().filter_map(crowd).for_each(|crowd| crowd.find_ways(tick));
        self.admit(tick, things, crowd, most);
        for crowd in things.iter_mut().filter_map(crowd) {
            crowd.call_roll();
            pace = pace.max(crowd.pace);
        }
        let parts = (pace * tick.dt / LONGEST_MOVE).ceil().min(MOST_PARTS);
        for _ in 0..parts as usize {
            let (dt, mut count, mut widest, mut fastest) = (tick.dt / parts, 0, 0.0f32, 0.0f32);
            for crowd in things.iter_mut().filter_map(crowd) {
                crowd.call_roll();
                (count, widest) = (count + crowd.living.len(), widest.max(crowd.widest));
                fastest = fastest.max(crowd.fastest);
            }
            if count == 0 {
                break;
            }
            self.solver.resize(count, most);
            let (mut rest, mut axes) = self.solver.list();
            for (index, thing) in things.iter_mut().enumerate() {
                let Some(crowd) = crowd(thing) else { continue };
                let bodies = rest.split_off_mut(..crowd.living.len()).unwrap_or_default();
                let places = axes
                    .each_mut()
                    .map(|axis| axis.split_off_mut(..bodies.len()).unwrap_or_default());
                crowd.intend(index as u32, dt, &fields[index], bodies, places);
            }
            self.solver.solve(tick.simd, widest, fastest, dt);
            let mut first = 0;
            for crowd in things.iter_mut().filter_map(crowd) {
                crowd.finish(tick.simd, dt, &self.solver, first);
                first += crowd.living.len();
            }
        }
        // A map that is still shared would be copied when an obstacle moves.
        self.solver.floors.clear();
        things.iter_mut().filter_map(crowd).for_each(|crowd| crowd.senses.floor = None);
    }

    /// Lets in those who are due, where nobody of any crowd stands.
    fn admit<T>(
        &mut self,
        tick: &Tick,
        things: &mut [T],
        crowd: impl Fn(&mut T) -> Option<&mut Crowd> + Copy,
        most: usize,
    ) {
        for index in 0..things.len() {
            let Some(host) = crowd(&mut things[index]).filter(|host| host.def.rate.is_some())
            else {
                continue;
            };
            self.bystanders.clear();
            self.bystanders.reserve(most);
            if !host.owes_arrivals(tick.time, tick.dt) {
                continue;
            }
            let near = host.near_entrance();
            for crowd in things.iter_mut().filter_map(crowd) {
                let discs = crowd.alive().map(|walker| (walker.position, walker.radius));
                self.bystanders.extend(discs.filter(&near));
            }
            if let Some(host) = crowd(&mut things[index]) {
                host.admit(tick.time.to_bits(), &mut self.bystanders);
            }
        }
    }
}
