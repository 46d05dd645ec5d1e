//! How much of the sky each place in a crown sees, and which way the light lies.

use glam::{Vec3, Vec4};

use super::Point;
use super::leaf::Leaf;
use crate::lanes::{Formula, Real, Simd, V3, dispatch, per_axis};

/// Cells along each side of the grid. Those on its faces hold no leaves, and light starts there.
const CELLS: usize = 18;
const LAYER: usize = CELLS * CELLS;
/// Cells in a row, between two faces.
const ROW: usize = CELLS - 2;
const STRIDES: Vec3 = Vec3::new(1.0, CELLS as f32, LAYER as f32);
/// The eight cells round a place, from the first.
const AROUND: [usize; 8] =
    [0, 1, CELLS, CELLS + 1, LAYER, LAYER + 1, LAYER + CELLS, LAYER + CELLS + 1];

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
    let mut spots = Vec::with_capacity(places.len());
    let in_grid = places.iter().map(|&place| ((), ((place - low) * cells_per_metre + 1.5).into()));
    Locate.for_each(in_grid, |(), (first, shares)| spots.push((first as u16, shares)));

    let mut depths = [0.0; CELLS.pow(3)];
    let unit_depth = EXTINCTION * cells_per_metre * cells_per_metre;
    for (point, (first, shares)) in points.iter().zip(&spots) {
        if point.leaf_area > 0.0 {
            let depths = &mut depths[usize::from(*first)..][..=AROUND[7]];
            for (offset, share) in AROUND.iter().zip(shares) {
                depths[*offset] += unit_depth * point.leaf_area * share;
            }
        }
    }
    let cells = dispatch!(Simd::default(), _ => sweep(&depths));
    let blend = |(first, shares): &(u16, [f32; 8])| {
        let cells = &cells[usize::from(*first)..][..=AROUND[7]];
        (0..8).map(|n| cells[AROUND[n]] * shares[n]).sum()
    };
    let blends: Vec<Vec4> = spots.iter().map(blend).collect();
    let light = |blend: &Vec4| Light {
        outward: blend.truncate().normalize_or(Vec3::Y),
        openness: (blend.w * 255.0 + 0.5) as u8,
    };
    blends.iter().map(light).collect()
}

/// Sends light through cells of these optical depths, from their six faces and eight corners. Gives
/// each cell the sum of the directions that light comes from, then the share of the sky that it sees.
#[inline(always)]
fn sweep(depths: &[f32]) -> Vec<Vec4> {
    let faces: Vec<Vec3> = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
    let corner = |n: i32| Vec3::from([n & 1, n >> 1 & 1, n >> 2].map(|bit| (2 * bit - 1) as f32));
    let row_start = |row: usize| 1 + (1 + row % ROW + (1 + row / ROW) * CELLS) * CELLS;
    // For each row, each of the four parts of its cells.
    let (mut sums, mut whole_sky) = (vec![[[0.0; ROW]; 4]; ROW * ROW], 0.0);
    // Only the faces keep this value, so each direction can use the same grid.
    let mut passed = vec![1.0; depths.len()];
    for steps in [faces, (0..8).map(corner).collect()] {
        let distance = steps[0].length();
        let clarity = |depth: &f32| 1.0 / (1.0 + depth * distance * (1.0 + 0.6 * depth * distance));
        let clarities: Vec<f32> = depths.iter().map(clarity).collect();
        for step in steps {
            let brought = (step / distance).extend((step.y / distance + 0.4).max(0.0));
            whole_sky += brought.w;
            let offset = step.dot(STRIDES) as isize;
            for row in from_the_light(ROW * ROW, offset) {
                let start = row_start(row);
                let arriving = pass_row(&mut passed, &clarities[start..][..ROW], start, offset);
                for (sums, part) in sums[row].iter_mut().zip(brought.to_array()) {
                    for x in 0..ROW {
                        sums[x] += part * arriving[x];
                    }
                }
            }
        }
    }
    let mut cells = vec![Vec4::ZERO; depths.len()];
    for (row, [x, y, z, sky]) in sums.iter().enumerate() {
        for (n, cell) in cells[row_start(row)..][..ROW].iter_mut().enumerate() {
            *cell = Vec4::new(x[n], y[n], z[n], sky[n]) * (1.0 / whole_sky);
        }
    }
    cells
}

/// Counts up or down, so that the cell `offset` from any other comes before it.
fn from_the_light(count: usize, offset: isize) -> impl Iterator<Item = usize> {
    (0..count).map(move |n| if offset > 0 { count - 1 - n } else { n })
}

/// Dims the light that comes to the row at `start` from the cells `offset` away. Gives what arrives.
#[inline(always)]
fn pass_row(passed: &mut [f32], clarities: &[f32], start: usize, offset: isize) -> [f32; ROW] {
    let mut arriving = [0.0; ROW];
    if offset.abs() == 1 {
        let mut light = 1.0;
        for x in from_the_light(ROW, offset) {
            arriving[x] = light;
            light *= clarities[x];
        }
    } else {
        arriving.copy_from_slice(&passed[start.wrapping_add_signed(offset)..][..ROW]);
        let leaving: [f32; ROW] = std::array::from_fn(|x| arriving[x] * clarities[x]);
        passed[start..][..ROW].copy_from_slice(&leaving);
    }
    arriving
}

/// Gives the first of the cells round a place in the grid, and the share of each.
struct Locate;

impl Formula for Locate {
    type In<F: Real> = V3<F>;
    type Out<F: Real> = (F, [F; 8]);

    #[inline(always)]
    fn apply<F: Real>(&self, place: V3<F>) -> (F, [F; 8]) {
        let cell = per_axis!(at = place => at.floor());
        let (far, one) = (place - cell, place.x.one());
        let (sides, mut shares) = ([V3::all(one) - far, far], [one; 8]);
        for (n, share) in shares.iter_mut().enumerate() {
            *share = sides[n & 1].x * sides[n >> 1 & 1].y * sides[n >> 2].z;
        }
        (cell.dot(V3::constant(one, STRIDES)), shares)
    }
}
