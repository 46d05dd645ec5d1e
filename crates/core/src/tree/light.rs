//! How much of the sky each place in a crown sees, and which way the light lies.

use glam::{Vec3, Vec4};

use super::leaf::Leaf;

/// Cells along each side of the grid. Those on its faces hold no leaves, and light starts there.
const CELLS: usize = 20;
const STRIDES: Vec3 = Vec3::new(1.0, CELLS as f32, (CELLS * CELLS) as f32);

/// Light lost for each square metre of leaf in a cubic metre, per metre (Beer's law). Opaque leaves
/// would give 0.5; real ones pass some light on.
const EXTINCTION: f32 = 0.33;

/// A coarse grid over a crown.
#[derive(Clone, Debug)]
pub(super) struct Light {
    corner: Vec3,
    cells_per_metre: f32,
    /// The sum of the directions that light comes from, then the share of the sky that is seen.
    cells: Vec<Vec4>,
}

impl Light {
    /// Casts light through `leaves` from a cell's six faces and eight corners. A leaf one metre long
    /// has `unit_area`.
    pub fn new(leaves: &[Leaf], unit_area: f32) -> Self {
        let [low, high] = leaves
            .iter()
            .map(Leaf::middle)
            .fold([Vec3::ZERO; 2], |[low, high], at| [low.min(at), high.max(at)]);
        let cell_size = ((high - low).max_element() / (CELLS - 4) as f32).max(1e-3);
        let count = CELLS.pow(3);
        let mut light = Self {
            corner: low - 1.5 * cell_size,
            cells_per_metre: 1.0 / cell_size,
            cells: vec![Vec4::ZERO; count],
        };

        let mut depths = vec![0.0; count];
        let unit_depth = EXTINCTION * unit_area / (cell_size * cell_size);
        for leaf in leaves {
            for (slot, share) in light.neighbours(leaf.middle()) {
                depths[slot] += unit_depth * leaf.midrib.length_squared() * share;
            }
        }
        let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let corners =
            (0..8).map(|n| Vec3::from([n & 1, n >> 1 & 1, n >> 2].map(|bit| (2 * bit - 1) as f32)));
        let mut whole_sky = 0.0;
        let mut passed = vec![1.0; count];
        for step in faces.chain(corners) {
            let (direction, distance) = step.normalize_and_length();
            let brought = direction.extend((direction.y + 0.4).max(0.0));
            whole_sky += brought.w;
            // Cells nearer the light come first, so each needs only its neighbour's result. A step that
            // wraps round the grid leaves from a face, so it is reset there.
            let offset = step.dot(STRIDES) as isize;
            for order in 0..count {
                let here = if offset > 0 { count - 1 - order } else { order };
                let arriving = passed.get(here.wrapping_add_signed(offset)).copied().unwrap_or(1.0);
                let depth = depths[here] * distance;
                let through = arriving / (1.0 + depth * (1.0 + 0.6 * depth));
                passed[here] = if ON_FACE[here] { 1.0 } else { through };
                light.cells[here] += brought * arriving;
            }
        }
        light.cells.iter_mut().for_each(|cell| *cell *= 1.0 / whole_sky);
        light
    }

    /// The direction out of the foliage at `place`, of any length, and its openness to the sky, up to 255.
    #[inline]
    pub fn at(&self, place: Vec3) -> (Vec3, u8) {
        let light: Vec4 =
            self.neighbours(place).iter().map(|&(slot, share)| self.cells[slot] * share).sum();
        (light.truncate(), (light.w * 255.0 + 0.5) as u8)
    }

    /// The eight cells round `place`, each with its share.
    #[inline(always)]
    fn neighbours(&self, place: Vec3) -> [(usize, f32); 8] {
        let place = ((place - self.corner) * self.cells_per_metre)
            .clamp(Vec3::ZERO, Vec3::splat(CELLS as f32 - 1.001));
        let cell = place.map(|at| at as i32 as f32);
        let (first, t) = (cell.dot(STRIDES) as i32 as usize, place - cell);
        let shares = [1.0 - t, t];
        std::array::from_fn(|n| {
            let [x, y, z] = [n & 1, n >> 1 & 1, n >> 2];
            (first + x + (y + z * CELLS) * CELLS, shares[x].x * shares[y].y * shares[z].z)
        })
    }
}

/// Whether each cell is on a face of the grid.
static ON_FACE: [bool; CELLS.pow(3)] = {
    let mut on_face = [false; CELLS.pow(3)];
    let mut n = 0;
    while n < on_face.len() {
        let last = CELLS - 1;
        on_face[n] = (n % CELLS).is_multiple_of(last)
            || (n / CELLS % CELLS).is_multiple_of(last)
            || (n / CELLS / CELLS).is_multiple_of(last);
        n += 1;
    }
    on_face
};
