use glam::Vec3;

use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::field::operators::Sum;
use crate::lanes::{Bits, Real, V3, lane_struct, lerp, per_axis, signed_unit};
use crate::{Problem, params};

params! {
    /// Smooth scalar noise round zero that holds still, for hills and patchy masks.
    pub struct NoiseDef {
        /// Width of the largest bumps.
        size: f32 = 4.0 => "m", 1e-3..=1e6;
        /// About the height of the highest bumps.
        amplitude: f32 = 1.0 => "", -1e6..=1e6;
        /// Layers of bumps, each half the size of the one before.
        octaves: u32 = 3 => "", 1.0..=12.0;
        /// The height of each layer over that of the one before.
        roughness: f32 = 0.5 => "", 0.0..=2.0;
        /// Picks another pattern.
        seed: u32 = 0 => "", 0.0..=4294967295.0;
    }
}

lane_struct! {
    /// One octave of gradient noise (Perlin 1985).
    pub(in crate::field) struct Bumps<F> {
        frequency: F,
        offset: V3<F>,
        seed: F,
        amplitude: F,
    }
}

impl Compile for NoiseDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let weight = |octave: u32| libm::powf(self.roughness, octave as f32);
        let total = (0..self.octaves).map(|octave| weight(octave) * weight(octave)).sum::<f32>();
        let random = builder.random().nth(self.seed.into());
        let layer = |octave: u32| Bumps {
            frequency: (1 << octave) as f32 / self.size,
            offset: (random.nth(octave.into()).in_cube() + Vec3::ONE).into(),
            seed: random.nth(octave.into()).seed(),
            amplitude: 1.8 * self.amplitude * weight(octave) / total.sqrt(),
        };
        let mut sum = builder.scalar(layer(0), &[point]);
        for octave in 1..self.octaves {
            let finer = builder.scalar(layer(octave), &[point]);
            sum = builder.scalar(Sum, &[sum, finer]);
        }
        Ok(sum)
    }
}

impl<F: Real> Bumps<F> {
    /// The random slope of the lattice point `corner`, at `p`.
    #[inline(always)]
    fn slope(&self, corner: V3<F>, p: V3<F>) -> F {
        let key = (corner.x.whole().times(0x8da6_b343))
            .plus(corner.y.whole().times(0xd816_3841))
            .plus(corner.z.whole().times(0xcb1a_b31f));
        let hash = (key ^ self.seed.bits()).hash();
        V3::new(signed_unit(hash, 0), signed_unit(hash, 10), signed_unit(hash, 20)).dot(p - corner)
    }

    #[inline(always)]
    fn edge(&self, corner: V3<F>, p: V3<F>, t: V3<F>) -> F {
        lerp(self.slope(corner, p), self.slope(V3 { x: corner.x + 1.0, ..corner }, p), t.x)
    }

    #[inline(always)]
    fn face(&self, corner: V3<F>, p: V3<F>, t: V3<F>) -> F {
        lerp(self.edge(corner, p, t), self.edge(V3 { y: corner.y + 1.0, ..corner }, p, t), t.y)
    }
}

impl Formula for Bumps<f32> {
    type Uniforms<F: Real> = Bumps<F>;

    fn uniforms(&self, _: &Moment) -> Self {
        *self
    }

    #[inline(always)]
    fn value<F: Real>(&self, bumps: &Bumps<F>, [point, ..]: [V3<F>; OPERANDS]) -> V3<F> {
        let p = point * bumps.frequency + bumps.offset;
        let cell = per_axis!(a = p => a.floor());
        let t = per_axis!(a = p, low = cell => (a - low).smoothstep());
        let far = V3 { z: cell.z + 1.0, ..cell };
        V3::all(lerp(bumps.face(cell, p, t), bumps.face(far, p, t), t.z) * bumps.amplitude)
    }
}
