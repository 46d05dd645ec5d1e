//! The steady flow of shallow water: the gradient of a potential, with depth times velocity conserved.

use glam::Vec3;

use super::mouth::Gate;
use super::{Map, Mouth};
use crate::field::compile::{Builder, Term};
use crate::field::poisson::{Conductance, Network};
use crate::field::{Compile, Field, Grid, GridEdge};
use crate::param::Within;
use crate::{Problem, params};

params! {
    /// A 2D current, solved from a terrain. It goes round banks and rocks, and quickens in narrows and shallows.
    pub struct CurrentDef {
        /// A scalar field, read at y = 0, that gives the height of the ground.
        height: Field => "m";
        /// The height of the water: a number, or a scalar field for a river that falls.
        level: Field = 0.0.into() => "m";
        /// The lowest corner of the map. Its y is ignored.
        min: Vec3 => "m";
        /// The highest corner.
        max: Vec3 => "m";
        /// Cells along x and z. Without it: square cells, 256 along the longer side.
        resolution: Option<[u32; 2]> = None => "cells", 2.0..=16384.0;
        /// Where water comes in: a side of the map, or a point in the water.
        inlet: Mouth = Mouth::LowX;
        /// Where it goes out.
        outlet: Mouth = Mouth::HighX;
        /// The mean speed through the inlet.
        speed: f32 = 1.0 => "m/s", 0.0..=1e6;
    }
}

impl Compile for CurrentDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        builder.grid(GridEdge::Zero, point, |builder| self.solve(builder))
    }

    fn map(&self, _: &Builder) -> Option<Map> {
        Map::new(self.min, self.max, self.resolution).ok()
    }
}

/// Which cells can be reached from `starts` without leaving the water.
fn flood(depths: &Grid, starts: &[usize]) -> Vec<bool> {
    let (nx, depths) = (depths.resolution()[0], depths.values());
    let (mut reached, mut frontier) = (vec![false; depths.len()], starts.to_vec());
    while let Some(cell) = frontier.pop() {
        if depths.get(cell).is_some_and(|depth| depth.x > 0.0) && !reached[cell] {
            reached[cell] = true;
            frontier.extend([cell.wrapping_sub(nx), cell + nx]);
            frontier.extend((cell % nx > 0).then(|| cell - 1));
            frontier.extend((cell % nx + 1 < nx).then_some(cell + 1));
        }
    }
    reached
}

impl CurrentDef {
    fn solve(&self, builder: &Builder) -> Result<Grid, Problem> {
        let map = Map::new(self.min, self.max, self.resolution)?;
        let ground = map.bake(builder.frozen(&self.height, 0.0), true).within("height")?;
        let mut grid = map.bake(builder.frozen(&self.level, 0.0), true).within("level")?;
        grid.values_mut().iter_mut().zip(ground.values()).for_each(|(level, bed)| *level -= bed);

        let mut inlet = self.inlet.gate(&grid).within("inlet")?;
        let mut outlet = self.outlet.gate(&grid).within("outlet")?;
        if self.inlet == self.outlet
            || inlet.axis == outlet.axis && inlet.cells.iter().any(|at| outlet.cells.contains(at))
        {
            return Err(Problem::new("the outlet is where the inlet is").within("outlet"));
        }
        let drains = flood(&grid, &outlet.cells);
        inlet.cells.retain(|&cell| drains[cell]);
        if inlet.cells.is_empty() {
            let problem = Problem::new("dry land cuts the outlet off from the inlet");
            let help = "raise `level`, or raise `resolution` if the way is narrower than a cell";
            return Err(problem.with_help(help).within("outlet"));
        }
        let flows = flood(&grid, &inlet.cells);
        outlet.cells.retain(|&cell| flows[cell]);
        let depths: Vec<f32> = grid
            .values()
            .iter()
            .zip(flows)
            .map(|(at, flows)| at.x.max(0.0) * f32::from(flows))
            .collect();

        let velocities = velocities(&grid, &depths, [&inlet, &outlet]);
        grid.values_mut().iter_mut().zip(velocities).for_each(|(to, from)| *to = from * self.speed);
        grid.scalar = false;
        Ok(grid)
    }
}

/// The velocity in each cell, at a mean speed of one through the first gate.
fn velocities(grid: &Grid, depths: &[f32], gates: [&Gate; 2]) -> Vec<Vec3> {
    let (size, side) = (grid.resolution(), grid.cell_size());
    // For each axis: the step to the next cell, and the width of the face between them.
    let (strides, widths) = ([1, 0, size[0]], [side.z, 0.0, side.x]);
    // Manning's law: the bed drags on shallow water, which keeps a thin film from racing.
    let ease: Vec<f32> = depths.iter().map(|&depth| libm::powf(depth, 5.0 / 3.0)).collect();
    let conductance = |(at, cell): (usize, [usize; 3])| {
        let next = [0, 1, 2].map(|axis| {
            if cell[axis] + 1 == size[axis] || depths[at] == 0.0 {
                return 0.0;
            }
            // Two half cells in series; a dry one shuts the face.
            let mean = 2.0 / (ease[at].recip() + ease[at + strides[axis]].recip());
            mean * widths[axis] / side[axis]
        });
        Conductance { next, ..Default::default() }
    };
    let mut cells: Vec<_> = grid.cells_from(0).enumerate().map(conductance).collect();
    let opening = |at: usize, axis: usize| 2.0 * ease[at] * widths[axis] / side[axis];
    for &Gate { cells: ref gate, axis } in gates {
        gate.iter().for_each(|&at| cells[at].ground[axis] += opening(at, axis));
    }
    // The inlet is held at a potential of 1, and the outlet at 0.
    let &Gate { cells: ref inlet, axis } = gates[0];
    let mut sources = vec![0.0; depths.len()];
    inlet.iter().for_each(|&at| sources[at] = opening(at, axis).into());
    let potential = Network::new(size, cells.clone()).solve(sources);

    let intake = |&at: &usize| f64::from(opening(at, axis)) * (1.0 - potential[at]);
    let area: f64 = inlet.iter().map(|&at| f64::from(depths[at] * widths[axis])).sum();
    let scale = area / inlet.iter().map(intake).sum::<f64>().max(1e-30);
    let flux = |at: usize, axis: usize| match cells.get(at).map_or(0.0, |cell| cell.next[axis]) {
        0.0 => 0.0,
        next => f64::from(next) * (potential[at] - potential[at + strides[axis]]),
    };
    let velocity = |at: usize| {
        Vec3::from_array([0, 1, 2].map(|axis| {
            let through = flux(at, axis) + flux(at.wrapping_sub(strides[axis]), axis);
            // Water crosses only one face of a gate's cell.
            let faces = if cells[at].ground[axis] > 0.0 { 1.0 } else { 2.0 };
            let area = f64::from(faces * depths[at] * widths[axis]);
            if area > 0.0 { (through * scale / area) as f32 } else { 0.0 }
        }))
    };
    (0..depths.len()).map(velocity).collect()
}
