//! Poisson's equation on a lattice, by conjugate gradients with a multigrid preconditioner.
//!
//! The lattice is a network of conductances, so one solver serves open boxes, tiles and river beds.
//! Every sum has a fixed order.

/// The residual at which a solution is accepted, as a share of the sources.
const TOLERANCE: f64 = 1e-9;
/// Open boxes take about 15 iterations, and river beds a few dozen.
const MAX_ITERATIONS: usize = 1000;

/// How one cell conducts, along each axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Conductance {
    /// To the next cell. The last cell's next is the first.
    pub next: [f32; 3],
    /// To a potential of zero.
    pub ground: [f32; 3],
}

/// Cells joined to their neighbours: x fastest, then y, then z.
pub(super) struct Network {
    size: [usize; 3],
    cells: Vec<Conductance>,
    /// One over the sum of each cell's conductances; zero where it has none.
    resistance: Vec<f64>,
}

/// A coarser copy of a network, and its working memory.
struct Level {
    network: Network,
    /// For each cell of the finer network, the cell here that holds it.
    parents: Vec<u32>,
    sources: Vec<f64>,
    potential: Vec<f64>,
}

/// A cell's index, and those of the cells before and after it along each axis.
type Stencil = (usize, [[usize; 2]; 3]);

/// Visits every cell in order, or in reverse.
#[inline(always)]
fn sweep<const REVERSE: bool>([nx, ny, nz]: [usize; 3], mut visit: impl FnMut(Stencil)) {
    let ordered = |at: usize, count: usize| if REVERSE { count - 1 - at } else { at };
    let beside = |at: usize, count: usize| {
        [if at == 0 { count - 1 } else { at - 1 }, if at + 1 == count { 0 } else { at + 1 }]
    };
    for row in (0..ny * nz).map(|row| ordered(row, ny * nz)) {
        let (y, z) = (row % ny, row / ny);
        let along_y = beside(y, ny).map(|y| nx * (y + ny * z));
        let along_z = beside(z, nz).map(|z| nx * (y + ny * z));
        for x in (0..nx).map(|x| ordered(x, nx)) {
            let along_x = beside(x, nx).map(|x| nx * row + x);
            visit((nx * row + x, [along_x, along_y.map(|at| at + x), along_z.map(|at| at + x)]));
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Network {
    pub fn new(size: [usize; 3], mut cells: Vec<Conductance>) -> Self {
        for axis in (0..3).filter(|&axis| size[axis] == 1) {
            cells.iter_mut().for_each(|cell| cell.next[axis] = 0.0);
        }
        let mut resistance = Vec::with_capacity(cells.len());
        sweep::<false>(size, |(at, beside)| {
            let along = |axis: usize| {
                [cells[at].ground[axis], cells[at].next[axis], cells[beside[axis][0]].next[axis]]
            };
            let total: f64 = (0..3).flat_map(along).map(f64::from).sum();
            resistance.push(if total > 0.0 { total.recip() } else { 0.0 });
        });
        Self { size, cells, resistance }
    }

    /// The sum of the neighbours' potentials, each times its conductance.
    #[inline(always)]
    fn pull(&self, potential: &[f64], (at, beside): Stencil) -> f64 {
        let along = |axis: usize| {
            let [before, after] = beside[axis];
            f64::from(self.cells[at].next[axis]) * potential[after]
                + f64::from(self.cells[before].next[axis]) * potential[before]
        };
        along(2) + if self.size[1] > 1 { along(1) } else { 0.0 } + along(0)
    }

    /// What flows out of a cell.
    #[inline(always)]
    fn outflow(&self, potential: &[f64], stencil: Stencil) -> f64 {
        match self.resistance[stencil.0] {
            0.0 => 0.0,
            resistance => potential[stencil.0] / resistance - self.pull(potential, stencil),
        }
    }

    /// One pass of Gauss-Seidel.
    fn relax<const REVERSE: bool>(&self, sources: &[f64], potential: &mut [f64]) {
        sweep::<REVERSE>(self.size, |stencil @ (at, _)| {
            potential[at] = (sources[at] + self.pull(potential, stencil)) * self.resistance[at];
        });
    }

    /// Merges pairs of cells along the axes that conduct best, which evens out long, thin cells.
    /// `spans` counts the finest cells in one of these, along each axis.
    fn coarser(&self, spans: &mut [f32; 3]) -> Level {
        let total = |axis: usize| self.cells.iter().map(|cell| f64::from(cell.next[axis])).sum();
        let totals: [f64; 3] = std::array::from_fn(total);
        let best = totals.into_iter().fold(0.0, f64::max);
        let halved = [0, 1, 2].map(|axis| self.size[axis] > 1 && totals[axis] >= 0.4 * best);
        let shifts = halved.map(usize::from);
        let size = [0, 1, 2].map(|axis| self.size[axis].div_ceil(1 << shifts[axis]));
        let mut parents = Vec::with_capacity(self.cells.len());
        for (z, y) in (0..self.size[2]).flat_map(|z| (0..self.size[1]).map(move |y| (z, y))) {
            let row = size[0] * ((y >> shifts[1]) + size[1] * (z >> shifts[2]));
            parents.extend((0..self.size[0]).map(|x| (row + (x >> shifts[0])) as u32));
        }
        // Merged cells are twice as far from each other, but not quite so from the ground.
        let mut factors = [[1.0; 2]; 3];
        for axis in (0..3).filter(|&axis| halved[axis]) {
            factors[axis] = [0.5, (spans[axis] + 1.0) / (2.0 * spans[axis] + 1.0)];
            spans[axis] *= 2.0;
        }
        let mut cells = vec![Conductance::default(); size.iter().product()];
        sweep::<false>(self.size, |(at, beside)| {
            let (fine, coarse) = (&self.cells[at], &mut cells[parents[at] as usize]);
            for (axis, [next, ground]) in factors.into_iter().enumerate() {
                coarse.ground[axis] += ground * fine.ground[axis];
                if parents[beside[axis][1]] != parents[at] {
                    coarse.next[axis] += next * fine.next[axis];
                }
            }
        });
        let zeros = vec![0.0; cells.len()];
        Level { network: Self::new(size, cells), parents, sources: zeros.clone(), potential: zeros }
    }

    /// A rough solution, by one symmetric V-cycle.
    fn estimate(&self, levels: &mut [Level], sources: &[f64], potential: &mut [f64]) {
        potential.fill(0.0);
        self.relax::<false>(sources, potential);
        if let [coarse, coarser @ ..] = levels {
            coarse.sources.fill(0.0);
            sweep::<false>(self.size, |stencil @ (at, _)| {
                coarse.sources[coarse.parents[at] as usize] +=
                    sources[at] - self.outflow(potential, stencil);
            });
            coarse.network.estimate(coarser, &coarse.sources, &mut coarse.potential);
            for (potential, &parent) in potential.iter_mut().zip(&coarse.parents) {
                *potential += coarse.potential[parent as usize];
            }
        }
        self.relax::<true>(sources, potential);
    }

    /// The potential at which each cell's outflow is its source. With no ground, sources must sum to 0.
    pub fn solve(&self, sources: Vec<f64>) -> Vec<f64> {
        let (mut levels, mut spans) = (Vec::<Level>::new(), [1.0; 3]);
        while let Some(finest) = Some(levels.last().map_or(self, |level| &level.network))
            .filter(|network| network.cells.len() > 1)
        {
            levels.push(finest.coarser(&mut spans));
        }
        let mut residual = sources;
        let [mut potential, mut direction, mut work] = [(); 3].map(|()| vec![0.0; residual.len()]);
        let (enough, mut former) = (TOLERANCE * TOLERANCE * dot(&residual, &residual), 1.0);
        for _ in 0..MAX_ITERATIONS {
            if dot(&residual, &residual) <= enough {
                break;
            }
            self.estimate(&mut levels, &residual, &mut work);
            let energy = dot(&residual, &work);
            let kept = energy / std::mem::replace(&mut former, energy);
            direction.iter_mut().zip(&work).for_each(|(old, new)| *old = new + kept * *old);
            sweep::<false>(self.size, |stencil| {
                work[stencil.0] = self.outflow(&direction, stencil)
            });
            let step = energy / dot(&direction, &work);
            // Only rounding is left.
            if !(step > 0.0 && step.is_finite()) {
                break;
            }
            potential.iter_mut().zip(&direction).for_each(|(sum, part)| *sum += step * part);
            residual.iter_mut().zip(&work).for_each(|(rest, part)| *rest -= step * part);
        }
        potential
    }
}
