use glam::Vec3;

use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Formula, Moment, OPERANDS};
use crate::field::noise::Octave;
use crate::field::profile::Profile;
use crate::lanes::{Real, V3, lane_struct};
use crate::{Curve, Problem, Random, params};

params! {
    /// A level wind, with gusts that travel downwind at its own speed.
    pub struct WindDef {
        /// The mean speed.
        speed: Curve = 5.0.into() => "m/s", 0.0..=1000.0;
        /// Where it blows toward: 0 is along +x and 90 along -z.
        heading: Curve = 0.0.into() => "degrees", -1e5..=1e5;
        /// How much the speed varies: its standard deviation over its mean.
        gusts: Curve = 0.25.into() => "", 0.0..=10.0;
        /// Width of a gust.
        gust_size: f32 = 12.0 => "m", 1e-2..=1e6;
        /// Slows the wind near the ground by the logarithmic law, with `speed` at 10 m: 0.03 for grass, 1 for woods.
        roughness: Option<f32> = None => "m", 1e-4..=5.0;
        /// A factor at each height: a curve of [height, factor] keys.
        profile: Option<Curve> = None => "", -1e6..=1e6;
        /// Picks another pattern of gusts.
        seed: u32 = 0 => "", 0.0..=4294967295.0;
    }
}

/// Gusts across the wind and upward, over those along it: about what is measured over open country.
const ACROSS: f32 = 0.6;
const UPWARD: f32 = 0.35;

lane_struct! {
    struct Uniforms<F> {
        downwind: V3<F>,
        speed: F,
        gusts: [Octave<F>; 2],
    }
}

struct Wind {
    def: WindDef,
    random: Random,
    gusty: bool,
    /// How far the air has come by each time at which a curve has a key.
    travelled: Vec<(f64, [f64; 3])>,
}

impl WindDef {
    fn downwind(&self, time: f64) -> Vec3 {
        let (sin, cos) = libm::sincos(f64::from(self.heading.at(time)).to_radians());
        Vec3::new(cos as f32, 0.0, -sin as f32)
    }

    /// Adds how far the air goes between two times that have no key between them.
    fn travel(&self, mut so_far: [f64; 3], from: f64, to: f64) -> [f64; 3] {
        // Three-point Gauss-Legendre quadrature, on pieces that turn by 30 degrees or so.
        const NODES: [(f64, f64); 3] =
            [(0.112_701_665_379_258, 5.0), (0.5, 8.0), (0.887_298_334_620_742, 5.0)];
        let turn = (self.heading.at(to) - self.heading.at(from)).abs();
        let pieces = 1 + (turn / 30.0) as usize;
        let length = (to - from) / pieces as f64;
        for (piece, (node, weight)) in
            (0..pieces).flat_map(|piece| NODES.map(|node| (piece as f64, node)))
        {
            let time = from + (piece + node) * length;
            let velocity = self.downwind(time) * self.speed.at(time);
            (0..3).for_each(|axis| {
                so_far[axis] += f64::from(velocity[axis]) * length * weight / 18.0
            });
        }
        so_far
    }
}

impl Compile for WindDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        let mut times: Vec<f64> =
            self.speed.keys().iter().chain(self.heading.keys()).map(|key| key.0).collect();
        times.sort_by(f64::total_cmp);
        let mut travelled = vec![(times[0], [0.0; 3])];
        for pair in times.windows(2) {
            travelled
                .push((pair[1], self.travel(travelled[travelled.len() - 1].1, pair[0], pair[1])));
        }
        let gusty = self.gusts.keys().iter().any(|(_, gusts)| *gusts > 0.0);
        let random = builder.random().nth(self.seed.into());
        let wind = builder.vector(Wind { def: self.clone(), random, gusty, travelled }, &[point]);
        let profiles = self
            .roughness
            .map(Profile::logarithmic)
            .into_iter()
            .chain(self.profile.as_ref().map(Profile::of));
        Ok(profiles.fold(wind, |wind, profile| builder.vector(profile, &[point, wind])))
    }
}

impl Formula for Wind {
    type Uniforms<F: Real> = Uniforms<F>;

    fn uniforms(&self, &Moment { time, .. }: &Moment) -> Uniforms<f32> {
        let (since, so_far) =
            self.travelled[self.travelled.partition_point(|key| key.0 <= time).saturating_sub(1)];
        let travel = self.def.travel(so_far, since, time);
        let speed = self.def.speed.at(time);
        // One axis has a third of the noise's energy; the two octaves' shares have squares that sum to 1.
        let strength = speed * self.def.gusts.at(time) * 3f32.sqrt();
        let gusts = [(0, 1.0, 0.88), (1, 0.35, 0.475)].map(|(octave, size, share)| {
            Octave::new(
                self.random.nth(octave),
                self.def.gust_size * size,
                travel,
                0.0,
                strength * share,
            )
        });
        Uniforms { downwind: self.def.downwind(time).into(), speed, gusts }
    }

    #[inline(always)]
    fn value<F: Real>(&self, wind: &Uniforms<F>, [point, ..]: [V3<F>; OPERANDS]) -> V3<F> {
        if !self.gusty {
            return wind.downwind * wind.speed;
        }
        let gust = wind.gusts[0].at(point) + wind.gusts[1].at(point);
        let along = wind.speed + gust.dot(wind.downwind) * (1.0 - ACROSS);
        wind.downwind * along + V3::new(gust.x * ACROSS, gust.y * UPWARD, gust.z * ACROSS)
    }
}
