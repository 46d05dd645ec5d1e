use fearless_simd::{f32x4, f32x8, prelude::*};
use glam::Vec3;

use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{BLOCK, Block, Kernel, Moment, OPERANDS, Wiring};
use crate::lanes::{
    Bits, Pack, Real, Recorded, V3, Wide, dispatch, flatten, lane_struct, lerp, per_axis,
    splat_from, width,
};
use crate::param::{Array, File};
use crate::{Problem, params};

params! {
    /// Vectors stored at the centres of a box's cells, and blended between them. It is zero outside.
    pub struct GridDef {
        /// The vectors, with the shape (nz, ny, nx, 3), in the scene's axes.
        file: File<Array>;
        /// The box's lowest corner.
        min: Vec3 => "m";
        /// The box's highest corner.
        max: Vec3 => "m";
    }
}

lane_struct! {
    struct Uniforms<F> {
        min: V3<F>,
        max: V3<F>,
        cells_per_metre: V3<F>,
        last_cell: V3<F>,
    }
}

struct Grid {
    uniforms: Uniforms<f32>,
    /// Each axis has its last layer twice, so every cell has a next one. Vectors are padded to load whole.
    vectors: Vec<[f32; 4]>,
    /// How far apart neighbours along y and z are in `vectors`.
    strides: [usize; 2],
}

impl Compile for GridDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let [nz @ (1..), ny @ (1..), nx @ (1..), 3] = self.file.shape[..] else {
            let message =
                format!("expected an array of shape (nz, ny, nx, 3), found {:?}", self.file.shape);
            return Err(Problem::new(message).within("file"));
        };
        if !(self.max - self.min).cmpgt(Vec3::splat(1e-9)).all() {
            return Err(Problem::new("`max` must be above `min` on every axis").within("max"));
        }
        let mut vectors = Vec::with_capacity((nx + 1) * (ny + 1) * (nz + 1));
        for (z, y) in (0..=nz).flat_map(|z| (0..=ny).map(move |y| (z.min(nz - 1), y.min(ny - 1)))) {
            let (row, _) = self.file.values[(z * ny + y) * nx * 3..][..nx * 3].as_chunks();
            vectors.extend(row.iter().chain(row.last()).map(|&[x, y, z]| [x, y, z, 0.0]));
        }
        let cells = Vec3::new(nx as f32, ny as f32, nz as f32);
        let uniforms = Uniforms {
            min: self.min.into(),
            max: self.max.into(),
            cells_per_metre: (cells / (self.max - self.min)).into(),
            last_cell: (cells - 1.0).into(),
        };
        Ok(builder
            .vector(Grid { uniforms, vectors, strides: [nx + 1, (nx + 1) * (ny + 1)] }, &[point]))
    }
}

impl Grid {
    /// The index of the sample below `point`, how far the point is toward the next, and whether it is outside.
    #[inline(always)]
    fn locate<F: Real>(&self, grid: &Uniforms<F>, point: V3<F>) -> (F::Bits, V3<F>, F::Mask) {
        let place = (point - grid.min).times(grid.cells_per_metre);
        let place =
            per_axis!(p = place, last = grid.last_cell => (p - 0.5).at_least(0.0).min(last));
        let cell = per_axis!(p = place => p.floor());
        let [row, layer] = self.strides;
        let index = cell
            .x
            .whole()
            .plus(cell.y.whole().times(row as u32))
            .plus(cell.z.whole().times(layer as u32));
        let outside =
            per_axis!(p = point, min = grid.min, max = grid.max => p.less(min) | max.less(p));
        (index, place - cell, outside.x | outside.y | outside.z)
    }

    #[inline(always)]
    fn run_wide<S: Simd>(&self, simd: S, block: &mut Block, wiring: &Wiring) {
        let uniforms: Uniforms<Wide<S>> =
            splat_from(simd, &block.uniforms[wiring.uniforms.clone()]);
        let (mut indices, mut inside) = ([0; BLOCK], [0.0; BLOCK]);
        for at in (0..block.len).step_by(width::<S>()) {
            let point = V3::load(simd, &block.registers[wiring.operands[0]], at);
            let (index, fraction, outside) = self.locate(&uniforms, point);
            index.store(&mut indices, at);
            point.x.one().only(!outside).store(&mut inside, at);
            fraction.store(&mut block.registers[wiring.result], at);
        }
        // Blending whole vectors, two at a time, beats gathering each axis into lanes.
        let ([row, layer], result) = (self.strides, &mut block.registers[wiring.result]);
        for i in 0..block.len.min(BLOCK) {
            let corners = self.vectors[indices[i] as usize..][..layer + row + 2].as_flattened();
            let t = result.get(i);
            let near = lerp(pair(simd, corners, 0), pair(simd, corners, row), t.y);
            let far = lerp(pair(simd, corners, layer), pair(simd, corners, layer + row), t.y);
            let (left, right) = lerp(near, far, t.z).split();
            let value: f32x4<S> = lerp(left, right, t.x) * inside[i];
            result.set(i, V3::new(value[0], value[1], value[2]));
        }
    }
}

/// The vectors at `index` and after it.
#[inline(always)]
fn pair<S: Simd>(simd: S, vectors: &[f32], index: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &vectors[4 * index..][..8])
}

impl Kernel for Grid {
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
        let edge = |offset| lerp(corner(offset), corner(offset + row), t.y);
        let face = |offset| lerp(edge(offset), edge(offset + layer), t.z);
        lerp(face(0), face(1), t.x).only(!outside)
    }

    fn table(&self) -> &[[f32; 4]] {
        &self.vectors
    }
}
