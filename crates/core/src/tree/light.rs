//! How much of the sky each place in a crown sees, and which way the light lies.

use glam::{Vec3, Vec4};

use super::leaf::Leaf;

/// Cells along each side of the grid.
const CELLS: usize = 24;
const LAST: f32 = (CELLS - 1) as f32;

/// Light lost for each square metre of leaf in a cubic metre, per metre (Beer's law). Opaque leaves
/// would give 0.5; real ones pass some light on.
const EXTINCTION: f32 = 0.33;

/// A coarse grid over a crown.
pub(super) struct Light {
    corner: Vec3,
    cell_size: f32,
    /// The sum of the directions that light comes from, then the share of the sky that is seen.
    cells: Vec<Vec4>,
}

/// Where a cell is stored, from its three whole coordinates.
fn slot(cell: Vec3) -> Option<usize> {
    let inside = cell.min_element() >= 0.0 && cell.max_element() <= LAST;
    inside.then(|| (cell.z as usize * CELLS + cell.y as usize) * CELLS + cell.x as usize)
}

/// Every cell of a cube, in the order of `slot`.
fn cube(side: usize) -> impl Iterator<Item = Vec3> {
    (0..side.pow(3))
        .map(move |n| [n % side, n / side % side, n / (side * side)].map(|n| n as f32).into())
}

impl Light {
    /// Casts light through `leaves` from the 26 directions of a cell's neighbours.
    pub fn new(leaves: &[Leaf], unit_area: f32) -> Self {
        let places = || leaves.iter().map(|leaf| leaf.base);
        let low = places().fold(Vec3::ZERO, Vec3::min);
        let high = places().fold(Vec3::ZERO, Vec3::max);
        let cell_size = ((high - low).max_element() / (CELLS - 3) as f32).max(1e-3);
        let count = CELLS.pow(3);
        let mut light = Self { corner: low - cell_size, cell_size, cells: vec![Vec4::ZERO; count] };

        let mut density = vec![0.0; count];
        for leaf in leaves {
            for (slot, share) in light.neighbours(leaf.base) {
                density[slot] += unit_area * leaf.midrib.length_squared() * share
                    / (cell_size * cell_size * cell_size);
            }
        }
        let mut passed = vec![1.0; count];
        let mut whole_sky = 0.0;
        for step in cube(3).map(|cell| cell - 1.0).filter(|step| *step != Vec3::ZERO) {
            let (direction, distance) = step.normalize_and_length();
            let sky = (direction.y + 0.4).max(0.0);
            whole_sky += sky;
            // Cells nearer the light come first, so each needs only its neighbour's result.
            for cell in cube(CELLS) {
                let cell = Vec3::select(step.cmpgt(Vec3::ZERO), LAST - cell, cell);
                let Some(here) = slot(cell) else { continue };
                let arriving = slot(cell + step).map_or(1.0, |neighbour| passed[neighbour]);
                let depth = EXTINCTION * density[here] * distance * cell_size;
                passed[here] = if depth > 0.0 { arriving * libm::expf(-depth) } else { arriving };
                light.cells[here] += direction.extend(sky) * arriving;
            }
        }
        light.cells.iter_mut().for_each(|cell| *cell /= whole_sky);
        light
    }

    /// The unit direction out of the foliage at `place`, and its openness to the sky, up to 255.
    pub fn at(&self, place: Vec3) -> (Vec3, u8) {
        let light: Vec4 =
            self.neighbours(place).map(|(slot, share)| self.cells[slot] * share).sum();
        (light.truncate().normalize_or(Vec3::Y), (light.w * 255.0).round() as u8)
    }

    /// The eight cells round `place`, each with its share.
    fn neighbours(&self, place: Vec3) -> impl Iterator<Item = (usize, f32)> + use<> {
        let place = ((place - self.corner) / self.cell_size).clamp(Vec3::ZERO, Vec3::splat(LAST));
        cube(2).filter_map(move |offset| {
            let cell = place.floor() + offset;
            Some((slot(cell)?, (1.0 - (cell - place).abs()).element_product()))
        })
    }
}
