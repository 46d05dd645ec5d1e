//! Samples a field.

use glam::Vec3;
use wildwind_core::field::Sampler;

use crate::agents::Formulas;
use crate::{Array, Error, Gpu, Use};

/// The value of `field` at each of `points`.
pub fn sample(gpu: &Gpu, field: &Sampler, points: &[Vec3]) -> Result<Vec<Vec3>, Error> {
    let formulas = Formulas::new(gpu, field.shader())?;
    let points = Array::holding(gpu, bytemuck::cast_slice(points), 3)?;
    let bindings = [("points", "", Use::WriteOwn, &points)];
    formulas
        .kernel(
            gpu,
            points.count(),
            &bindings,
            "fn run(i: u32) { set_points(i, field(points(i))); }",
        )?
        .submit(gpu);
    Ok(bytemuck::cast_slice(&points.read(gpu)?).to_vec())
}
