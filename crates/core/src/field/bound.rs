//! Keeps a field that overflows out of the things that take it.

use glam::Vec3;

use super::Sampler;
use super::kernel::{Moment, OPERANDS};
use super::operators::pure_formulas;
use crate::Problem;
use crate::lanes::{Real, V3};

/// The most that a thing feels of a field, along each axis.
const MOST: f32 = 1e9;

pure_formulas! {
    Bounded([a, ..]) => V3::new(bounded(a.x), bounded(a.y), bounded(a.z));
}

/// By comparing, since `min` and `max` treat NaN differently from one processor to the next.
#[inline(always)]
fn bounded<F: Real>(value: F) -> F {
    let most = F::select(value.below(0.0), value.constant(-MOST), value.constant(MOST));
    F::select(value.abs().below(MOST), value, most)
}

impl Sampler {
    /// Refuses a field that is too large at the origin, as one with a mistaken factor is.
    pub(crate) fn check_bound(&self) -> Result<(), Problem> {
        match self.at(Vec3::ZERO).abs().max_element() < MOST {
            true => Ok(()),
            false => {
                Err(Problem::new(format!("the field overflows: it reaches {MOST:e} at the origin")))
            }
        }
    }
}
