use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::field::noise::Octave;
use crate::field::operators::Sum;
use crate::lanes::{Real, V3};
use crate::{Curve, Problem, Random, params};

params! {
    /// Eddies with no sinks or sources, so that what drifts in them never piles up.
    pub struct CurlDef {
        /// Width of the largest eddies.
        size: f32 = 4.0 => "m", 1e-3..=1e6;
        /// The typical speed: the root mean square, however many octaves there are.
        speed: Curve = 1.0.into() => "m/s", 0.0..=1e6;
        /// Layers of eddies, each half the size of the one before.
        octaves: u32 = 2 => "", 1.0..=8.0;
        /// The speed of each layer over that of the one before.
        roughness: f32 = 0.6 => "", 0.0..=2.0;
        /// How often the largest eddies give way to new ones; 0 holds the pattern still.
        churn: f32 = 0.2 => "1/s", 0.0..=100.0;
        /// Picks another pattern.
        seed: u32 = 0 => "", 0.0..=4294967295.0;
    }
}

/// One octave of a curl field.
struct Layer {
    random: Random,
    size: f32,
    speed: Curve,
    share: f32,
    churn: f64,
}

impl Compile for CurlDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let weight = |octave: u32| libm::powf(self.roughness, octave as f32);
        let total =
            (0..self.octaves).map(|octave| weight(octave) * weight(octave)).sum::<f32>().sqrt();
        let random = builder.random().nth(self.seed.into());
        let layer = |octave: u32| Layer {
            random: random.nth(octave.into()),
            size: self.size / (1 << octave) as f32,
            speed: self.speed.clone(),
            share: weight(octave) / total,
            // Smaller eddies turn over sooner, by Kolmogorov's 2^(2/3) an octave.
            churn: f64::from(self.churn) * libm::pow(1.587, octave.into()),
        };
        let mut sum = builder.vector(layer(0), &[point]);
        for octave in 1..self.octaves {
            let finer = builder.vector(layer(octave), &[point]);
            sum = builder.vector(Sum, &[sum, finer]);
        }
        Ok(sum)
    }
}

impl Formula for Layer {
    type Uniforms<F: Real> = Octave<F>;

    fn uniforms(&self, now: &Moment) -> Octave<f32> {
        let changes = self.churn * now.time;
        // A quarter turn makes a new pattern, and the slow drift keeps a whole turn from bringing it back.
        let drift = self.random.named("drift").direction() * (0.25 * self.size);
        let travel = drift.to_array().map(|axis| f64::from(axis) * changes);
        Octave::new(
            self.random,
            self.size,
            travel,
            changes / 4.0,
            self.share * self.speed.at(now.time),
        )
    }

    #[inline(always)]
    fn value<F: Real>(&self, octave: &Octave<F>, [point, ..]: [V3<F>; OPERANDS]) -> V3<F> {
        octave.at(point)
    }
}
