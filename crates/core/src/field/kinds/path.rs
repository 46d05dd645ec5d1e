use glam::Vec3;

use crate::field::Compile;
use crate::field::compile::{Builder, Term};
use crate::field::kernel::{Moment, OPERANDS};
use crate::field::series::{Looped, Series};
use crate::lanes::{Real, V3, lane_struct};
use crate::param::Within;
use crate::{Anchor, Curve, Problem, params};

/// The most points on a path. Each costs time at every sample, so a longer one is better baked in parts.
const MAX_POINTS: usize = 1000;

params! {
    /// A flow along a line through some points, with its corners rounded.
    pub struct PathDef {
        /// The points, in the order of the flow.
        points: Vec<Anchor> => "m";
        /// Whether the last point leads back to the first.
        closed: bool = false;
        /// The speed along the line.
        speed: Curve = 1.0.into() => "m/s", -1e6..=1e6;
        /// Within this distance of the line the flow is at full strength.
        radius: Curve = 1.0.into() => "m", 1e-3..=1e6;
        /// How much farther out it reaches zero.
        falloff: Curve = 1.0.into() => "m", 0.0..=1e9;
        /// The speed toward the line, for each metre from it.
        pull: Curve = 0.5.into() => "1/s", -1e3..=1e3;
    }
}

lane_struct! {
    pub(in crate::field) struct Shared<F> {
        speed: F,
        radius: F,
        per_falloff: F,
        pull: F,
    }

    pub(in crate::field) struct Leg<F> {
        start: V3<F>,
        direction: V3<F>,
        length: F,
    }

    /// Sums over the legs, in which the nearest count for most.
    pub(in crate::field) struct Sum<F> {
        weight: F,
        direction: V3<F>,
        inward: V3<F>,
        least_squared: F,
    }
}

impl Compile for PathDef {
    fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
        if !(2..=MAX_POINTS).contains(&self.points.len()) {
            let message =
                format!("a path has from 2 to {MAX_POINTS} points, not {}", self.points.len());
            return Err(Problem::new(message).within("points"));
        }
        let check = |(index, anchor)| builder.check_anchor(index, anchor);
        self.points.iter().enumerate().try_for_each(check).within("points")?;
        Ok(builder.vector(Looped(self.clone()), &[point]))
    }
}

impl Series for PathDef {
    type Shared<F: Real> = Shared<F>;
    type Item<F: Real> = Leg<F>;
    type Sum<F: Real> = Sum<F>;

    fn count(&self) -> usize {
        self.points.len() - usize::from(!self.closed)
    }

    fn shared(&self, &Moment { time, .. }: &Moment) -> Shared<f32> {
        let per_falloff = 1.0 / self.falloff.at(time).at_least(1e-12);
        Shared {
            speed: self.speed.at(time),
            radius: self.radius.at(time),
            per_falloff,
            pull: self.pull.at(time),
        }
    }

    fn item(&self, index: usize, now: &Moment) -> Leg<f32> {
        let [start, end] = [index, (index + 1) % self.points.len()]
            .map(|point| self.points[point].locate(now.time, now.things));
        let (direction, length) = (end - start).normalize_and_length();
        Leg {
            start: start.into(),
            direction: if length > 0.0 { direction } else { Vec3::ZERO }.into(),
            length,
        }
    }

    #[inline(always)]
    fn start<F: Real>(path: &Shared<F>, _: [V3<F>; OPERANDS]) -> Sum<F> {
        let zero = path.speed.zero();
        Sum {
            weight: zero,
            direction: V3::all(zero),
            inward: V3::all(zero),
            least_squared: zero.constant(1e30),
        }
    }

    #[inline(always)]
    fn add<F: Real>(
        path: &Shared<F>,
        leg: Leg<F>,
        [point, ..]: [V3<F>; OPERANDS],
        sum: Sum<F>,
    ) -> Sum<F> {
        let offset = point - leg.start;
        let inward =
            leg.direction * offset.dot(leg.direction).at_least(0.0).min(leg.length) - offset;
        let (squared, rounding) = (inward.dot(inward), path.radius * path.radius);
        let nearness = (rounding / (squared + rounding)).at_least(1e-9);
        let weight = (nearness * nearness) * (nearness * nearness);
        Sum {
            weight: sum.weight + weight,
            direction: sum.direction + leg.direction * weight,
            inward: sum.inward + inward * weight,
            least_squared: sum.least_squared.min(squared),
        }
    }

    #[inline(always)]
    fn finish<F: Real>(path: &Shared<F>, _: [V3<F>; OPERANDS], sum: Sum<F>) -> V3<F> {
        let mean = sum.weight.one() / sum.weight;
        let direction = (sum.direction * mean).normalized();
        // Only the pull across the line counts, or the ends of legs would hold the flow back.
        let inward = sum.inward * mean;
        let across = inward - direction * inward.dot(direction);
        let fade = ((path.radius - sum.least_squared.sqrt()) * path.per_falloff + 1.0).smoothstep();
        (direction * path.speed + across * path.pull) * fade
    }
}
