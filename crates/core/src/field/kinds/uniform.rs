use glam::Vec3;

use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::lanes::{Real, V3};
use crate::{Curve, Problem, params};

params! {
    /// The same vector everywhere.
    pub struct UniformDef {
        /// The vector.
        vector: Curve<Vec3> => "m/s", -1e6..=1e6;
    }
}

impl Compile for UniformDef {
    fn compile(&self, builder: &mut Builder, _: Term) -> Result<Term, Problem> {
        Ok(builder.vector(self.clone(), &[]))
    }
}

impl Formula for UniformDef {
    type Uniforms<F: Real> = V3<F>;

    fn uniforms(&self, now: &Moment) -> V3<f32> {
        self.vector.at(now.time).into()
    }

    #[inline(always)]
    fn value<F: Real>(&self, vector: &V3<F>, _: [V3<F>; OPERANDS]) -> V3<F> {
        *vector
    }
}
