use glam::Vec3;

use crate::field::Compile;
use crate::field::Field;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::lanes::Axes;
use crate::lanes::{Real, V3};
use crate::param::Within;
use crate::{Anchor, Curve, Problem, params};

params! {
    /// Another field, scaled, turned and moved. Its vectors turn with it, and keep their speed.
    pub struct PlacedDef {
        /// The field.
        field: Field;
        /// Where its origin goes.
        at: Anchor = Vec3::ZERO.into() => "m";
        /// Its turn about x, y and z. The turn about y is a heading, and comes last.
        rotation: Curve<Vec3> = Vec3::ZERO.into() => "degrees";
        /// How many times larger it is.
        scale: Curve = 1.0.into() => "", 1e-6..=1e6;
        /// How many times longer it is along each of its own axes, besides.
        stretch: Curve<Vec3> = Vec3::ONE.into() => "", 1e-6..=1e6;
    }
}

/// Takes a point into the field's own space, or if `OUT` a vector back out of it.
struct Placing<const OUT: bool>(PlacedDef);

impl Compile for PlacedDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        builder.check_anchor("at", &self.at)?;
        let local = builder.vector(Placing::<false>(self.clone()), &[point]);
        let value = builder.field(&self.field, local).within("field")?;
        Ok(if value.scalar {
            value
        } else {
            builder.vector(Placing::<true>(self.clone()), &[value])
        })
    }
}

impl<const OUT: bool> Formula for Placing<OUT> {
    type Uniforms<F: Real> = (Axes<F>, V3<F>);

    fn uniforms(&self, &Moment { time, things }: &Moment) -> (Axes<f32>, V3<f32>) {
        let stretch = self.0.stretch.at(time);
        let factors = if OUT {
            stretch / stretch.max_element()
        } else {
            (stretch * self.0.scale.at(time)).recip()
        };
        (Axes::turned(self.0.at.locate(time, things), self.0.rotation.at(time)), factors.into())
    }

    #[inline(always)]
    fn value<F: Real>(
        &self,
        (axes, factors): &(Axes<F>, V3<F>),
        [given, ..]: [V3<F>; OPERANDS],
    ) -> V3<F> {
        match OUT {
            // A stretched whirl must flow along its ellipses, so directions stretch too.
            true => axes.outward(given.times(*factors).normalized() * given.length()),
            false => axes.local(given).times(*factors),
        }
    }
}
