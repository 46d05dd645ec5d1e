//! The algebra's operators.

use super::kernel::{Formula, Moment, OPERANDS};
use crate::lanes::{Real, V3};

/// Declares formulas that have no uniforms.
macro_rules! pure_formulas {
    ($($(#[$doc:meta])* $name:ident($operands:pat) => $value:expr;)+) => {$(
        $(#[$doc])*
        pub(super) struct $name;

        impl Formula for $name {
            type Uniforms<F: Real> = ();

            fn uniforms(&self, _: &Moment) {}

            #[inline(always)]
            fn value<F: Real>(&self, (): &(), $operands: [V3<F>; OPERANDS]) -> V3<F> {
                $value
            }
        }
    )+};
}

pure_formulas! {
    Sum([a, b, _]) => a + b;
    Difference([a, b, _]) => a - b;
    /// The second operand is a scalar.
    Scaled([a, s, _]) => a * s.x;
    Dot([a, b, _]) => V3::all(a.dot(b));
    /// The first operand wherever it is not zero.
    Override([a, b, _]) => V3::select((a.x.abs() + a.y.abs() + a.z.abs()).above(0.0), a, b);
}

/// The same scalar everywhere.
pub(super) struct Number(pub f32);

impl Formula for Number {
    type Uniforms<F: Real> = F;

    fn uniforms(&self, _: &Moment) -> f32 {
        self.0
    }

    #[inline(always)]
    fn value<F: Real>(&self, number: &F, _: [V3<F>; OPERANDS]) -> V3<F> {
        V3::all(*number)
    }
}
