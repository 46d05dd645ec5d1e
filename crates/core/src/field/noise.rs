//! Noise with no divergence.
//!
//! It is the curl of a random vector potential, so drifting things never collect in sinks (Bridson,
//! Hourihan and Nordenstam 2007). The potential is a sum of small bumps on the simplex lattice, and
//! its curl is taken analytically.

use glam::Vec3;

use crate::Random;
use crate::lanes::{Bits, Real, V3, lane_struct, per_axis};

/// The lattice's hash repeats every 256 cells, and so the noise every three times that along an axis.
const PERIOD: f64 = 768.0;
/// Lattice cells to a feature's size: a swirl and the calm beside it span about this many.
const CELLS_PER_SIZE: f64 = 0.6;
/// The weight of a bump's swirl against its jet, which gives each about half of the energy.
const SWIRL: f32 = 0.3;
/// Makes the root mean square of the noise's length 1.
const NORMALIZE: f32 = 19.45;

lane_struct! {
    /// One layer of noise, placed in space and time.
    pub(super) struct Octave<F> {
        frequency: F,
        offset: V3<F>,
        seed: F,
        /// Jets turn into swirls by the angle with this cosine and sine, so the pattern churns in place.
        churn: [F; 2],
        amplitude: F,
    }
}

impl Octave<f32> {
    /// Noise whose features are `size` across, carried by `travel` and churned by `turns`.
    pub fn new(random: Random, size: f32, travel: [f64; 3], turns: f64, amplitude: f32) -> Self {
        let frequency = (CELLS_PER_SIZE / f64::from(size)) as f32;
        let start = random.named("start").in_cube().to_array();
        let wrapped = |axis: usize| {
            let offset = f64::from(start[axis]) - travel[axis] * f64::from(frequency);
            (offset - PERIOD * (offset / PERIOD).round()) as f32
        };
        let (sin, cos) = libm::sincos(turns.fract() * std::f64::consts::TAU);
        Self {
            frequency,
            offset: Vec3::from_array([0, 1, 2].map(wrapped)).into(),
            seed: random.seed(),
            churn: [cos as f32, sin as f32],
            amplitude,
        }
    }
}

impl<F: Real> Octave<F> {
    #[inline(always)]
    pub fn at(&self, point: V3<F>) -> V3<F> {
        let p = point * self.frequency + self.offset;
        let skew = (p.x + p.y + p.z) * (1.0 / 3.0);
        let cell = per_axis!(a = p => (a + skew).floor());
        let d = p - cell + V3::all((cell.x + cell.y + cell.z) * (1.0 / 6.0));

        // The simplex is reached by stepping along the axes in falling order of the offset along each.
        let (xy, yz, xz) = (d.y.less(d.x), d.z.less(d.y), d.z.less(d.x));
        let one = p.x.one();
        let first = V3::new(one.only(xy & xz), one.only(!xy & yz), one.only(!xz & !yz));
        let second = V3::new(one.only(xy | xz), one.only(!xy | yz), one.only(!xz | !yz));

        let key = (cell.x.whole() & 255)
            .plus((cell.y.whole() & 255) << 10)
            .plus((cell.z.whole() & 255) << 20);
        let sum = self.bump(key, d)
            + self.bump(key.plus(key_step(first)), d - first + V3::all(one.constant(1.0 / 6.0)))
            + self.bump(key.plus(key_step(second)), d - second + V3::all(one.constant(1.0 / 3.0)))
            + self.bump(key.plus(key_step(V3::all(one))), d - V3::all(one.constant(0.5)));
        sum * (self.amplitude * (NORMALIZE / 2_147_483_648.0))
    }

    /// The curl of `t^4 (jet x d + swirl)`, with `t = 1/2 - |d|^2`, at `d` from a lattice point.
    #[inline(always)]
    fn bump(&self, key: F::Bits, d: V3<F>) -> V3<F> {
        let hash = ((key & 0x0ff3_fcff) ^ self.seed.bits()).hash();
        let a =
            V3::new(F::from_signed(hash), F::from_signed(hash << 5), F::from_signed(hash << 10));
        let b = V3::new(
            F::from_signed(hash << 15),
            F::from_signed(hash << 20),
            F::from_signed(hash << 25),
        );
        let [cos, sin] = self.churn;
        let jet = a * cos + b * sin;
        let swirl = b * (cos * SWIRL) - a * (sin * SWIRL);

        let squared = d.dot(d);
        let t = (d.x.constant(0.5) - squared).at_least(0.0);
        (jet * (t * 0.25 - squared) + d * d.dot(jet) + swirl.cross(d)) * (t * t * t * 8.0)
    }
}

/// What a step of 0 or 1 along each axis adds to a lattice point's key.
#[inline(always)]
fn key_step<F: Real>(step: V3<F>) -> F::Bits {
    (step.x + step.y * 1024.0 + step.z * 1_048_576.0).whole()
}
