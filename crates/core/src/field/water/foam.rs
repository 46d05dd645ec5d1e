//! Foam, which forms where water races or strikes something, and is carried downstream.

use glam::Vec3;
use rayon::prelude::*;

use super::cell_under;
use crate::field::compile::{Builder, Term};
use crate::field::{Compile, Field, Grid, GridEdge};
use crate::lanes::Real;
use crate::param::Within;
use crate::{Problem, params};

/// The most steps in which a trail is followed upstream.
const MAX_STEPS: f32 = 64.0;

params! {
    /// A scalar mask from 0 to 1, on the cells of a current: white water at rocks and in rapids.
    pub struct FoamDef {
        /// The `current`, or the 2D `grid` painted over one, whose foam it is.
        of: Field;
        /// The speed at which open water starts to foam, over the mean speed.
        onset: f32 = 1.5 => "", 0.01..=1e3;
        /// How far upstream of a rock or a bank foam forms. It is at least a cell.
        reach: f32 = 0.4 => "m", 0.0..=1e6;
        /// How far foam is carried before it is gone.
        trail: f32 = 4.0 => "m", 0.0..=1e6;
    }
}

impl Compile for FoamDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        builder.grid(GridEdge::Zero, point, |builder| {
            let flow = builder.frozen(&self.of, 0.0).within("of")?;
            let map = builder.map_of(&self.of).ok_or_else(|| {
                Problem::new("expected a `current`, or a 2D `grid` painted over one")
            });
            Ok(self.mask(&map.and_then(|map| map.bake(Ok(flow), false)).within("of")?))
        })
    }
}

impl FoamDef {
    fn mask(&self, flow: &Grid) -> Grid {
        let (nx, velocities) = (flow.resolution()[0], flow.values());
        let under = |point| cell_under(flow, point).map(|[x, z]| x + nx * z);
        let center = |at: usize| flow.center([at % nx, 0, at / nx]);
        let speeds = || velocities.iter().map(|velocity| f64::from(velocity.length()));
        // Rounding leaves a trace of a neighbour's speed on dry land.
        let still = 1e-3 * speeds().fold(0.0, f64::max);
        let moving = || speeds().filter(|&speed| speed > still);
        let mean = (moving().sum::<f64>() / moving().count().max(1) as f64) as f32;
        let is_still = |at: usize| f64::from(velocities[at].length()) <= still;
        let side = flow.cell_size().max_element();

        let formed = |at: usize| {
            let (direction, speed) = velocities[at].normalize_and_length();
            let along =
                |reaches: f32| under(center(at) + direction * reaches * self.reach.max(side));
            // Water slows just before it strikes, so the blow is measured farther upstream.
            let blow = along(-3.0).map_or(speed, |at| velocities[at].length().max(speed)) / mean;
            let struck = f32::from(along(1.0).is_some_and(is_still)) * blow.smoothstep();
            if is_still(at) {
                0.0
            } else {
                struck.max((speed / mean / self.onset - 1.0).smoothstep())
            }
        };
        let formed: Vec<f32> = (0..velocities.len()).into_par_iter().map(formed).collect();

        let steps = (self.trail / side).ceil().clamp(1.0, MAX_STEPS);
        let carried = |at: usize| {
            let (mut point, mut foam) = (center(at), 0.0_f32);
            for step in 0..steps as usize {
                let Some(at) = under(point).filter(|&at| !is_still(at)) else { break };
                let left = 1.0 - step as f32 / steps;
                foam = foam.max(formed[at] * left * left);
                point -= velocities[at].normalize() * (self.trail / steps);
            }
            foam
        };
        let mut mask = flow.clone();
        mask.scalar = true;
        let cells = mask.values_mut().par_iter_mut().enumerate();
        cells.for_each(|(at, value)| *value = Vec3::splat(carried(at)));
        mask
    }
}
