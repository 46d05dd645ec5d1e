//! 2D fields, made 3D.

use glam::Vec3;

use crate::field::Compile;
use crate::field::Field;
use crate::field::compile::{Builder, Term};
use crate::field::functions::gradient;
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::field::operators::{Number, pure_formulas};
use crate::field::profile::Profile;
use crate::lanes::Axes;
use crate::lanes::{Real, V3};
use crate::param::Within;
use crate::{Anchor, Curve, Problem, params};

params! {
    /// A field's values on the ground, carried up and down and scaled by height.
    pub struct ExtrudeDef {
        /// The field, which is read at y = 0.
        field: Field;
        /// The factor at each height: a curve of [height, factor] keys.
        profile: Curve = 1.0.into() => "", -1e6..=1e6;
    }

    /// A field's values on the ground, stood up and spun round an axis. Its x becomes the distance from
    /// the axis, its -z the distance along it, and its y the speed round it.
    pub struct RevolveDef {
        /// The field, which is read at y = 0.
        field: Field;
        /// Where the field's origin is, on the axis.
        at: Anchor = Vec3::ZERO.into() => "m";
        /// The axis.
        axis: Curve<Vec3> = Vec3::Y.into();
    }

    /// A field's values on the ground, laid over hills so that they follow the slope at the same speed.
    pub struct DrapeDef {
        /// The vector field, which is read at y = 0.
        field: Field;
        /// A scalar field, read at y = 0, that gives the height of the hills.
        height: Field => "m";
        /// The factor at each height above the hills: a curve of [height, factor] keys.
        profile: Curve = 1.0.into() => "", -1e6..=1e6;
        /// The slope is measured over this distance either side, which smooths smaller bumps away.
        smoothing: f32 = 0.25 => "m", 1e-3..=1e6;
    }
}

pure_formulas! {
    Grounded([point, ..]) => V3::new(point.x, point.y.zero(), point.z);
    /// A point, with its y measured from a height.
    Above([point, height, _]) => V3::new(point.x, point.y - height.x, point.z);
    /// A vector, tilted onto a slope with this gradient.
    Sloped([flow, slope, _]) => {
        V3::new(flow.x, flow.y + flow.x * slope.x + flow.z * slope.z, flow.z).normalized() * flow.length()
    };
}

impl Compile for ExtrudeDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let ground = builder.vector(Grounded, &[point]);
        let value = builder.field(&self.field, ground).within("field")?;
        Ok(Term {
            scalar: value.scalar,
            ..builder.vector(Profile::of(&self.profile), &[point, value])
        })
    }
}

impl Compile for DrapeDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let ground = builder.vector(Grounded, &[point]);
        let flow = builder.vector_field(&self.field, ground).within("field")?;
        let height = builder.scalar_field(&self.height, ground).within("height")?;
        let step = builder.scalar(Number(self.smoothing), &[]);
        let slope = gradient(builder, height, step, ground)?;
        let operands =
            [builder.vector(Above, &[point, height]), builder.vector(Sloped, &[flow, slope])];
        Ok(builder.vector(Profile::of(&self.profile), &operands))
    }
}

/// Takes a point to its place in the section, or if `OUT` a vector from there back to the point.
struct Revolving<const OUT: bool>(RevolveDef);

impl Compile for RevolveDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        builder.check_anchor("at", &self.at)?;
        let section = builder.vector(Revolving::<false>(self.clone()), &[point]);
        let value = builder.field(&self.field, section).within("field")?;
        Ok(if value.scalar {
            value
        } else {
            builder.vector(Revolving::<true>(self.clone()), &[point, value])
        })
    }
}

impl<const OUT: bool> Formula for Revolving<OUT> {
    type Uniforms<F: Real> = Axes<F>;

    fn uniforms(&self, &Moment { time, things }: &Moment) -> Axes<f32> {
        Axes::along(self.0.at.locate(time, things), self.0.axis.at(time))
    }

    #[inline(always)]
    fn value<F: Real>(&self, axes: &Axes<F>, [point, value, _]: [V3<F>; OPERANDS]) -> V3<F> {
        let offset = point - axes.origin;
        let along = offset.dot(axes.y);
        let outward = offset - axes.y * along;
        if !OUT {
            return V3::new(outward.length(), along.zero(), -along);
        }
        let outward = outward.normalized();
        outward * value.x + axes.y.cross(outward) * value.y - axes.y * value.z
    }
}
