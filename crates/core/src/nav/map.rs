//! A grid of walls and costs.

use crate::Problem;
use crate::param::{Files, Loadable};

/// The most cells in a map: 16,384 squared.
pub const MAX_MAP_CELLS: u64 = 1 << 28;

/// A cell's column, and its row from the top.
pub type Cell = [usize; 2];

/// Cells that are walls, with a cost of 0, or that cost from 1 to 255 to cross.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    size: [usize; 2],
    /// With a wall all round, so that every cell has eight neighbours.
    pub(crate) costs: Vec<u8>,
}

impl Map {
    /// The number of cells in a map of this width and height, or the limit that it is past.
    pub fn cells([width, height]: [u64; 2]) -> Result<usize, Problem> {
        match width.saturating_mul(height) {
            cells @ 1..=MAX_MAP_CELLS => Ok(cells as usize),
            _ => Err(Problem::new(format!(
                "a map has from 1 to {MAX_MAP_CELLS} cells, not {width} x {height}"
            ))),
        }
    }

    /// A map from its costs, row by row from the top.
    pub fn new(size @ [width, height]: [usize; 2], costs: &[u8]) -> Result<Self, Problem> {
        if Self::cells(size.map(|side| side as u64))? != costs.len() {
            return Err(Problem::new(format!(
                "{} costs do not fill {width} x {height} cells",
                costs.len()
            )));
        }
        let mut map = Self { size, costs: vec![0; (width + 2) * (height + 2)] };
        for (padded, row) in map.costs.chunks_mut(width + 2).skip(1).zip(costs.chunks(width)) {
            padded[1..=width].copy_from_slice(row);
        }
        Ok(map)
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// What the cell costs to cross: 0 for a wall, and for any place off the map.
    #[inline]
    pub fn cost(&self, cell: Cell) -> u8 {
        if self.holds(cell) { self.costs[self.index(cell)] } else { 0 }
    }

    /// Changes a cell. One that is off the map stays a wall.
    pub fn set(&mut self, cell: Cell, cost: u8) {
        if self.holds(cell) {
            let index = self.index(cell);
            self.costs[index] = cost;
        }
    }

    /// Checks that `cell`, which is the `role` of a route or a path, is open.
    pub fn check_open(&self, role: &str, cell @ [x, y]: Cell) -> Result<(), Problem> {
        let [width, height] = self.size;
        match (self.holds(cell), self.cost(cell)) {
            (false, _) => Err(Problem::new(format!(
                "the {role} {x},{y} is off the map, which is {width} x {height}"
            ))),
            (true, 0) => Err(Problem::new(format!("the {role} {x},{y} is in a wall"))),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn holds(&self, [x, y]: Cell) -> bool {
        x < self.size[0] && y < self.size[1]
    }

    /// Its first and last cells.
    pub(crate) fn corners(&self) -> [Cell; 2] {
        [[0, 0], self.size.map(|side| side - 1)]
    }

    /// How far apart two rows are in `costs`.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.size[0] + 2
    }

    /// Where a cell is in `costs`.
    #[inline]
    pub(crate) fn index(&self, [x, y]: Cell) -> usize {
        (y + 1) * self.stride() + x + 1
    }

    /// The cost of the cheapest open cell.
    pub(crate) fn least_cost(&self) -> u8 {
        self.costs.iter().map(|cost| cost.wrapping_sub(1)).fold(254, u8::min) + 1
    }
}

impl Loadable for Map {
    const KIND: &'static str = "map file";

    fn load(name: &str, files: &dyn Files) -> Result<Self, Problem> {
        files.map(name)
    }
}
