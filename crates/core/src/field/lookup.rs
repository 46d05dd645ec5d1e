//! Blends between a grid's samples.

use fearless_simd::{f32x4, f32x8, prelude::*};
use glam::Vec3;

use super::Grid;
use super::kernel::{BLOCK, Block, Kernel, Moment, OPERANDS, Register, Wiring};
use crate::choice;
use crate::lanes::{
    Bits, Pack, Real, Recorded, V3, Wide, dispatch, flatten, lane_struct, lerp, per_axis,
    splat_from, width,
};

choice! {
    /// What a grid gives outside its box.
    pub enum GridEdge {
        /// Nothing.
        Zero = "zero",
        /// The nearest value on its edge.
        Clamp = "clamp",
        /// Itself, over and over.
        Repeat = "repeat",
    }
}

lane_struct! {
    struct Uniforms<F> {
        origin: V3<F>,
        cells_per_metre: V3<F>,
        cells: V3<F>,
        /// Outside the box between these, the value is zero.
        low: V3<F>,
        high: V3<F>,
    }
}

pub(super) struct Lookup {
    pub scalar: bool,
    repeats: bool,
    uniforms: Uniforms<f32>,
    /// Each axis has one more layer, so that every cell has a next one. Vectors are padded to load whole.
    vectors: Vec<[f32; 4]>,
    /// How far apart neighbours along y and z are in `vectors`. A single layer along y has no neighbour.
    strides: [usize; 2],
}

impl Lookup {
    pub fn new(grid: &Grid, edge: GridEdge) -> Self {
        let ([nx, ny, nz], repeats) = (grid.resolution(), edge == GridEdge::Repeat);
        let padded = move |side: usize| (0..side).chain([if repeats { 0 } else { side - 1 }]);
        let layers = if ny == 1 { 1 } else { ny + 1 };
        let mut vectors = Vec::with_capacity((nx + 1) * layers * (nz + 1));
        for (z, y) in padded(nz).flat_map(|z| padded(ny).take(layers).map(move |y| (z, y))) {
            let row = &grid.values()[grid.index([0, y, z])..][..nx];
            vectors.extend(padded(nx).map(|x| row[x].extend(0.0).to_array()));
        }
        let [low, high] = match (edge, grid.flat) {
            (GridEdge::Zero, false) => [grid.min, grid.max],
            (GridEdge::Zero, true) => [grid.min.with_y(f32::MIN), grid.max.with_y(f32::MAX)],
            _ => [Vec3::MIN, Vec3::MAX],
        };
        let cells = Vec3::new(nx as f32, ny as f32, nz as f32);
        let uniforms = Uniforms {
            origin: grid.min.into(),
            cells_per_metre: (cells / (grid.max - grid.min).max(Vec3::splat(1e-9))).into(),
            cells: cells.into(),
            low: low.into(),
            high: high.into(),
        };
        let strides = [if ny == 1 { 0 } else { nx + 1 }, (nx + 1) * layers];
        Self { scalar: grid.scalar, repeats, uniforms, vectors, strides }
    }

    /// The index of the sample below `point`, how far the point is toward the next, and whether it is outside.
    #[inline(always)]
    fn locate<F: Real>(&self, grid: &Uniforms<F>, point: V3<F>) -> (F::Bits, V3<F>, F::Mask) {
        let place =
            (point - grid.origin).times(grid.cells_per_metre) - V3::all(point.x.constant(0.5));
        let place = match self.repeats {
            true => {
                per_axis!(p = place, n = grid.cells => (p - (p / n).floor() * n).at_least(0.0).min(n))
            }
            false => per_axis!(p = place, n = grid.cells => p.at_least(0.0).min(n)),
        };
        let cell = per_axis!(p = place, n = grid.cells => p.floor().min(n - 1.0));
        let [row, layer] = self.strides;
        let index = cell
            .x
            .whole()
            .plus(cell.y.whole().times(row as u32))
            .plus(cell.z.whole().times(layer as u32));
        let outside =
            per_axis!(p = point, low = grid.low, high = grid.high => p.less(low) | high.less(p));
        (index, place - cell, outside.x | outside.y | outside.z)
    }

    #[inline(always)]
    fn run_wide<S: Simd>(&self, simd: S, block: &mut Block, wiring: &Wiring) {
        let uniforms: Uniforms<Wide<S>> =
            splat_from(simd, &block.uniforms[wiring.uniforms.clone()]);
        let (mut indices, mut inside, mut blended) = ([0; BLOCK], [0.0; BLOCK], [[0.0; 4]; BLOCK]);
        let vectors = block.len.min(BLOCK).div_ceil(width::<S>());
        for at in (0..vectors).map(|vector| vector * width::<S>()) {
            let point = V3::load(simd, &block.registers[wiring.operands[0]], at);
            let (index, fraction, outside) = self.locate(&uniforms, point);
            index.store(&mut indices, at);
            point.x.one().only(!outside).store(&mut inside, at);
            fraction.store(&mut block.registers[wiring.result], at);
        }
        let result = &mut block.registers[wiring.result];
        match self.strides[0] {
            0 => self.blend::<S, false>(simd, &indices[..block.len], result, &mut blended),
            _ => self.blend::<S, true>(simd, &indices[..block.len], result, &mut blended),
        }
        for at in (0..block.len.min(BLOCK).div_ceil(4)).map(|four| four * 4) {
            let [x, y, z, _] =
                f32x4::load_four_interleaved(simd, blended[at..at + 4].as_flattened());
            let inside = f32x4::from_slice(simd, &inside[at..at + 4]);
            (x * inside).store_slice(&mut result.x.0[at..at + 4]);
            (y * inside).store_slice(&mut result.y.0[at..at + 4]);
            (z * inside).store_slice(&mut result.z.0[at..at + 4]);
        }
    }

    /// Blending whole vectors, two at a time, beats gathering each axis into lanes.
    #[inline(always)]
    fn blend<S: Simd, const DEEP: bool>(
        &self,
        simd: S,
        indices: &[u32],
        fractions: &Register,
        blended: &mut [[f32; 4]; BLOCK],
    ) {
        let ([row, layer], vectors) = (self.strides, &self.vectors[..]);
        for (i, (&index, blended)) in indices.iter().zip(blended).enumerate() {
            let (corners, t) = (&vectors[index as usize..][..layer + row + 2], fractions.get(i));
            let (mut near, mut far) = (pair(simd, corners, 0), pair(simd, corners, layer));
            if DEEP {
                near = lerp(near, pair(simd, corners, row), t.y);
                far = lerp(far, pair(simd, corners, layer + row), t.y);
            }
            let (left, right): (f32x4<S>, _) = lerp(near, far, t.z).split();
            *blended = lerp(left, right, t.x).to_array();
        }
    }
}

/// The vectors at `index` and after it.
#[inline(always)]
fn pair<S: Simd>(simd: S, vectors: &[[f32; 4]], index: usize) -> f32x8<S> {
    f32x8::from_slice(simd, vectors[index..index + 2].as_flattened())
}

impl Kernel for Lookup {
    fn uniform_count(&self) -> usize {
        Uniforms::<f32>::LEN
    }

    fn write_uniforms(&self, _: &Moment, uniforms: &mut [f32]) {
        flatten(&self.uniforms, uniforms);
    }

    fn run(&self, block: &mut Block, wiring: &Wiring) {
        dispatch!(block.simd, simd => self.run_wide(simd, block, wiring));
    }

    fn record(
        &self,
        [point, ..]: [V3<Recorded>; OPERANDS],
        first_uniform: usize,
        first_vector: usize,
    ) -> V3<Recorded> {
        let (index, t, outside) = self.locate(&Recorded::uniforms(first_uniform), point);
        let [row, layer] = self.strides;
        let corner = |offset| Recorded::look_up(index, first_vector + offset);
        let edge = |offset| {
            if row == 0 { corner(offset) } else { lerp(corner(offset), corner(offset + row), t.y) }
        };
        let face = |offset| lerp(edge(offset), edge(offset + layer), t.z);
        lerp(face(0), face(1), t.x).only(!outside)
    }

    fn table(&self) -> &[[f32; 4]] {
        &self.vectors
    }
}
