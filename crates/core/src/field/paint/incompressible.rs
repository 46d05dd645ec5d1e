//! Removes a grid's sinks and sources.
//!
//! Samples are at cell centres, so divergence is a central difference, and the pressure that cancels it
//! joins each cell to those two away. That splits the grid into interleaved lattices, solved one by one.

use rayon::prelude::*;

use super::Region;
use crate::Problem;
use crate::field::poisson::{Conductance, Network};
use crate::field::{Grid, GridEdge};

/// The most cells that can be solved: 256 cubed, or 4096 squared.
const MAX_SOLVED_CELLS: usize = 1 << 24;

/// The runs of cells along an axis in which each is two on from the last. Edge cells, which have no
/// central difference, are in none, unless the axis wraps.
fn chains(count: usize, wraps: bool) -> Vec<Vec<usize>> {
    let every_other = |from: usize, to: usize| (from..to).step_by(2).collect();
    match (count, wraps) {
        (1, _) => vec![vec![0]],
        (2, false) => vec![vec![0], vec![1]],
        (3, false) => vec![vec![1]],
        (_, false) => vec![every_other(1, count - 1), every_other(2, count - 1)],
        (_, true) if count % 2 == 1 => vec![(0..count).map(|at| 2 * at % count).collect()],
        (_, true) => vec![every_other(0, count), every_other(1, count)],
    }
}

/// A grid, and how differences are taken on it.
struct Differences<'a> {
    grid: &'a Grid,
    wraps: bool,
    /// One over twice a cell's side; zero along an axis too short for a difference.
    weights: [f64; 3],
}

impl Differences<'_> {
    /// The indices of the cells before and after `cell` along `axis`, where there are any.
    fn beside(&self, cell: [usize; 3], axis: usize) -> [Option<usize>; 2] {
        let count = self.grid.resolution()[axis];
        [(count - 1, cell[axis] > 0), (1, cell[axis] + 1 < count)].map(|(step, inside)| {
            let mut other = cell;
            other[axis] = (cell[axis] + step) % count;
            (inside || self.wraps).then(|| self.grid.index(other))
        })
    }

    fn slope(&self, cell: [usize; 3], axis: usize, value: impl Fn(usize) -> f64) -> f64 {
        let [before, after] = self.beside(cell, axis).map(|index| index.map_or(0.0, &value));
        (after - before) * self.weights[axis]
    }

    /// The pressure in each cell of one lattice, with the cell's index.
    fn pressure(&self, chains: [&[usize]; 3]) -> Vec<(usize, f64)> {
        let lattice = Region { start: [0; 3], end: chains.map(<[usize]>::len) };
        let cell_at = |place: [usize; 3]| [0, 1, 2].map(|axis| chains[axis][place[axis]]);
        let conductance = |place: [usize; 3]| {
            let mut cell = Conductance::default();
            for (axis, weight) in self.weights.into_iter().enumerate() {
                let full = (weight * weight) as f32;
                let [first, last] = [0, lattice.end[axis] - 1]
                    .map(|end| f32::from(place[axis] == end && !self.wraps));
                (cell.next[axis], cell.ground[axis]) = (full * (1.0 - last), full * (first + last));
            }
            cell
        };
        let inflow = |cell| {
            let part = |axis| self.slope(cell, axis, |at| self.grid.values()[at][axis].into());
            -(part(0) + part(1) + part(2))
        };
        let mut sources: Vec<f64> = lattice.cells().map(cell_at).map(inflow).collect();
        if self.wraps {
            let rounding = sources.iter().sum::<f64>() / sources.len() as f64;
            sources.iter_mut().for_each(|source| *source -= rounding);
        }
        let network = Network::new(lattice.end, lattice.cells().map(conductance).collect());
        let indices = lattice.cells().map(|place| self.grid.index(cell_at(place)));
        indices.zip(network.solve(sources)).collect()
    }
}

impl Grid {
    /// Makes the least change that leaves no divergence, as measured by central differences.
    /// Flow may cross the box's faces; with [`GridEdge::Repeat`], what leaves one enters the opposite.
    pub fn make_incompressible(&mut self, edge: GridEdge) -> Result<(), Problem> {
        let (resolution, count) = (self.resolution(), self.values().len());
        if self.scalar {
            return Err(Problem::new("a scalar grid has no sinks or sources to remove"));
        }
        if count > MAX_SOLVED_CELLS {
            return Err(Problem::new(format!(
                "{count} cells are past the limit of {MAX_SOLVED_CELLS} that can be made incompressible"
            )));
        }
        let weight = |axis: usize| match resolution[axis] {
            ..3 => 0.0,
            _ => 0.5 / f64::from(self.cell_size()[axis]),
        };
        let wraps = edge == GridEdge::Repeat;
        let differences = Differences { grid: self, wraps, weights: [0, 1, 2].map(weight) };
        let [xs, ys, zs] = resolution.map(|count| chains(count, wraps));
        let choices = Region { start: [0; 3], end: [xs.len(), ys.len(), zs.len()] }.cells();
        let lattices: Vec<_> = choices.map(|[x, y, z]| [&xs[x][..], &ys[y], &zs[z]]).collect();
        let solved: Vec<_> = lattices.into_par_iter().map(|at| differences.pressure(at)).collect();
        let mut pressure = vec![0.0; count];
        solved.into_iter().flatten().for_each(|(index, value)| pressure[index] = value);

        let push = |cell| [0, 1, 2].map(|axis| differences.slope(cell, axis, |at| pressure[at]));
        let pushes: Vec<_> = self
            .cells_from(0)
            .map(|cell| glam::Vec3::from(push(cell).map(|part| part as f32)))
            .collect();
        self.values_mut().iter_mut().zip(pushes).for_each(|(value, push)| *value -= push);
        Ok(())
    }
}
