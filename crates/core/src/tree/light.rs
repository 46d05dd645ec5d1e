//! How much of the sky each place in a crown sees, and which way the light lies.

use glam::{Vec3, Vec4};

use super::Point;
use super::leaf::Leaf;

/// Cells along each side of the grid. Those on its faces hold no leaves, and light starts there.
const CELLS: usize = 18;
const STRIDES: Vec3 = Vec3::new(1.0, CELLS as f32, (CELLS * CELLS) as f32);

/// Light lost for each square metre of leaf in a cubic metre, per metre (Beer's law). Opaque leaves
/// would give 0.5; real ones pass some light on.
const EXTINCTION: f32 = 0.33;

/// The light at one point of a skeleton, or among the leaves that it bears.
#[derive(Clone, Copy)]
pub(super) struct Light {
    /// The unit direction out of the foliage.
    pub outward: Vec3,
    /// The share of the sky that is seen, up to 255.
    pub openness: u8,
}

/// The light at each of `points`.
pub(super) fn cast(points: &[Point], leaves: &[Leaf]) -> Vec<Light> {
    if leaves.is_empty() {
        return vec![Light { outward: Vec3::Y, openness: u8::MAX }; points.len()];
    }
    let mut sums: Vec<Vec4> =
        points.iter().map(|point| point.position.extend(1.0) * 1e-3).collect();
    for leaf in leaves {
        sums[leaf.point as usize] += leaf.middle().extend(1.0);
    }
    let places: Vec<Vec3> = sums.iter().map(|sum| sum.truncate() * (1.0 / sum.w)).collect();
    let [low, high] =
        places.iter().fold([Vec3::ZERO; 2], |[low, high], &at| [low.min(at), high.max(at)]);
    let cells_per_metre = (CELLS - 4) as f32 / (high - low).max_element().max(1e-2);
    let around = |place: Vec3| neighbours((place - low) * cells_per_metre + 1.5);

    let mut depths = vec![0.0; CELLS.pow(3)];
    let unit_depth = EXTINCTION * cells_per_metre * cells_per_metre;
    for (point, &place) in points.iter().zip(&places).filter(|(point, _)| point.leaf_area > 0.0) {
        for (slot, share) in around(place) {
            depths[slot] += unit_depth * point.leaf_area * share;
        }
    }
    let cells = sweep(&depths);
    let light = |&place: &Vec3| {
        let light =
            around(place).iter().fold(Vec4::ZERO, |sum, &(slot, share)| sum + cells[slot] * share);
        Light {
            outward: light.truncate().normalize_or(Vec3::Y),
            openness: (light.w * 255.0 + 0.5) as u8,
        }
    };
    places.iter().map(light).collect()
}

/// Sends light through cells of these optical depths, from their six faces and eight corners. Gives
/// each cell the sum of the directions that light comes from, then the share of the sky that it sees.
fn sweep(depths: &[f32]) -> Vec<Vec4> {
    let faces: Vec<Vec3> = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
    let corner = |n: i32| Vec3::from([n & 1, n >> 1 & 1, n >> 2].map(|bit| (2 * bit - 1) as f32));
    let count = depths.len();
    let (mut cells, mut whole_sky) = (vec![Vec4::ZERO; count], 0.0);
    // Padded, so that every cell has a neighbour.
    let margin = STRIDES.element_sum() as usize;
    let mut passed = vec![1.0; count + 2 * margin];
    for steps in [faces, (0..8).map(corner).collect()] {
        let distance = steps[0].length();
        let clarity = |depth: &f32| 1.0 / (1.0 + depth * distance * (1.0 + 0.6 * depth * distance));
        let clarities: Vec<f32> = depths.iter().map(clarity).collect();
        for step in steps {
            let brought = (step / distance).extend((step.y / distance + 0.4).max(0.0));
            whole_sky += brought.w;
            // Cells nearer the light come first, so each needs only its neighbour's result. A step that
            // wraps round the grid leaves from a face, where the light starts afresh.
            let offset = step.dot(STRIDES) as isize;
            let pass = |here: usize| {
                let arriving = passed[(margin + here).wrapping_add_signed(offset)];
                passed[margin + here] =
                    if ON_FACE[here] { 1.0 } else { arriving * clarities[here] };
                cells[here] += brought * arriving;
            };
            if offset > 0 { (0..count).rev().for_each(pass) } else { (0..count).for_each(pass) }
        }
    }
    cells.iter_mut().for_each(|cell| *cell *= 1.0 / whole_sky);
    cells
}

/// The eight cells round a place in the grid, each with its share.
#[inline(always)]
fn neighbours(place: Vec3) -> [(usize, f32); 8] {
    let cell = place.map(|at| at as i32 as f32);
    let (first, t) = (cell.dot(STRIDES) as i32 as usize, place - cell);
    let shares = [1.0 - t, t];
    std::array::from_fn(|n| {
        let [x, y, z] = [n & 1, n >> 1 & 1, n >> 2];
        (first + x + (y + z * CELLS) * CELLS, shares[x].x * shares[y].y * shares[z].z)
    })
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
