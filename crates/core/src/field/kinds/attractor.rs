use glam::Vec3;

use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::lanes::{Real, V3, lane_struct};
use crate::{Anchor, Curve, Problem, params};

macro_rules! radial_kind {
    ($(#[doc = $doc:literal] $def:ident $sign:literal,)+) => {$(
        params! {
            #[doc = $doc]
            pub struct $def {
                /// The point.
                at: Anchor = Vec3::ZERO.into() => "m";
                /// The full speed.
                speed: Curve = 1.0.into() => "m/s", -1e6..=1e6;
                /// Nearer than this, the speed falls evenly to zero at the point.
                core: Curve = 0.5.into() => "m", 0.0..=1e6;
                /// The distance at which it has faded to nothing. Without it, it never fades.
                reach: Option<Curve> = None => "m", 1e-4..=1e9;
            }
        }

        impl Compile for $def {
            fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
                builder.check_anchor("at", &self.at)?;
                let Self { at, speed, core, reach } = self.clone();
                Ok(builder.vector(Radial { at, speed, core, reach, inward: $sign }, &[point]))
            }
        }
    )+};
}

radial_kind! {
    /// A flow toward a point.
    AttractorDef 1.0,
    /// A flow away from a point.
    RepellerDef -1.0,
}

struct Radial {
    at: Anchor,
    speed: Curve,
    core: Curve,
    reach: Option<Curve>,
    inward: f32,
}

lane_struct! {
    struct Uniforms<F> {
        at: V3<F>,
        speed: F,
        core: F,
        per_reach: F,
    }
}

impl Formula for Radial {
    type Uniforms<F: Real> = Uniforms<F>;

    fn uniforms(&self, &Moment { time, things }: &Moment) -> Uniforms<f32> {
        Uniforms {
            at: self.at.locate(time, things).into(),
            speed: self.inward * self.speed.at(time),
            core: self.core.at(time).at_least(1e-9),
            per_reach: self.reach.as_ref().map_or(0.0, |reach| 1.0 / reach.at(time)),
        }
    }

    #[inline(always)]
    fn value<F: Real>(&self, radial: &Uniforms<F>, [point, ..]: [V3<F>; OPERANDS]) -> V3<F> {
        let inward = radial.at - point;
        let distance = inward.length();
        let fade = (distance.one() - distance * radial.per_reach).smoothstep();
        inward * (radial.speed * fade / distance.max(radial.core))
    }
}
