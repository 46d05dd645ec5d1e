//! The flock rule (Reynolds 1987), for one agent.

use glam::Vec3;

use super::{Edge, FlockDef};
use crate::lanes::{Real, V3, lane_struct, per_axis};

/// Closer neighbours push no harder than they would at this squared distance.
const NEAREST_SQUARED: f32 = 1e-4;
/// The share of a box's shortest side in which a soft wall turns an agent back.
const SOFT_MARGIN: f32 = 0.25;

lane_struct! {
    /// A flock's parameters for one step.
    pub(super) struct Rule<F> {
        radius_squared: F,
        /// The cosine of half the view, times its own size.
        view: F,
        separation: F,
        alignment: F,
        cohesion: F,
        steering: F,
        min_speed: F,
        max_speed: F,
        /// Agents bounce off the box from `low` to `high`.
        low: V3<F>,
        high: V3<F>,
        /// A spring pulls them back to the box from `soft_low` to `soft_high`.
        soft_low: V3<F>,
        soft_high: V3<F>,
        spring: F,
        dt: F,
    }

    pub(super) struct Boid<F> {
        position: V3<F>,
        velocity: V3<F>,
    }

    /// What an agent shows to those round it.
    pub(super) struct Neighbour<F> {
        position: V3<F>,
        lure: V3<F>,
    }

    /// Sums over an agent's neighbours. The agent is among them, and is taken out at the end.
    pub(super) struct Sums<F> {
        count: F,
        crowding: V3<F>,
        lure: V3<F>,
    }

    /// The fields at an agent.
    pub(super) struct Flow<F> {
        steer: V3<F>,
        carry: V3<F>,
    }
}

impl Rule<f32> {
    pub fn new(def: &FlockDef, time: f64, dt: f32) -> Self {
        let (mut hard, mut soft, mut spring) = ([Vec3::MIN, Vec3::MAX], [Vec3::ZERO; 2], 0.0);
        if let Some(bounds) = &def.bounds {
            let corners = |inset: f32| {
                [-1.0, 1.0].map(|side| bounds.center + side * (bounds.size / 2.0 - inset))
            };
            let margin = SOFT_MARGIN * bounds.size.min_element();
            match bounds.edge {
                Edge::Reflect => hard = corners(0.0),
                Edge::Soft => {
                    (soft, spring) =
                        (corners(margin), 2.0 * (def.max_speed / margin) * (def.max_speed / margin))
                }
            }
        }
        let cos = libm::cosf(def.view.to_radians() / 2.0);
        Self {
            radius_squared: def.radius * def.radius,
            view: cos * cos.abs(),
            separation: def.separation.at(time),
            alignment: def.alignment.at(time),
            cohesion: def.cohesion.at(time),
            // Any quicker, and a step would overshoot the velocity wanted.
            steering: def.steering.at(time).min(1.0 / dt),
            min_speed: def.min_speed(),
            max_speed: def.max_speed,
            low: hard[0].into(),
            high: hard[1].into(),
            soft_low: soft[0].into(),
            soft_high: soft[1].into(),
            spring,
            dt,
        }
    }
}

/// The squared length of `offset`. It never falls as any part of `offset` grows, which culling relies on.
#[inline(always)]
pub(super) fn squared<F: Real>(offset: V3<F>) -> F {
    offset.z.fused(offset.z, offset.y.fused(offset.y, offset.x * offset.x))
}

impl<F: Real> Boid<F> {
    #[inline(always)]
    pub fn heading(self) -> V3<F> {
        self.velocity * (self.velocity.x.one() / self.velocity.length().at_least(1e-9))
    }
}

impl<F: Real> Rule<F> {
    /// Alignment and cohesion both pull toward a mean over the neighbours, so they share one sum of this.
    #[inline(always)]
    pub fn lure(&self, boid: Boid<F>) -> V3<F> {
        boid.velocity * self.alignment + boid.position * self.cohesion
    }

    /// Adds `other` to `sums` if an agent at `position` sees it. Otherwise it adds exactly nothing.
    #[inline(always)]
    pub fn meet<const ALL_ROUND: bool>(
        &self,
        position: V3<F>,
        heading: V3<F>,
        other: Neighbour<F>,
        sums: Sums<F>,
    ) -> Sums<F> {
        let offset = other.position - position;
        let distance_squared = squared(offset);
        let mut seen = distance_squared.less(self.radius_squared);
        if !ALL_ROUND {
            let ahead = offset.z.fused(heading.z, offset.y.fused(heading.y, offset.x * heading.x));
            seen = seen & !(ahead * ahead.abs()).less(self.view * distance_squared);
        }
        let weight = distance_squared.one().only(seen);
        Sums {
            count: sums.count + weight,
            crowding: offset
                .fused(weight / distance_squared.at_least(NEAREST_SQUARED), sums.crowding),
            lure: other.lure.fused(weight, sums.lure),
        }
    }

    /// The agent one step on.
    #[inline(always)]
    pub fn advance(&self, boid: Boid<F>, sums: Sums<F>, flow: Flow<F>) -> Boid<F> {
        let others = sums.count - 1.0;
        let pull =
            (sums.lure - self.lure(boid) * sums.count) * (others.one() / others.at_least(1.0));
        let wish = (flow.steer - boid.velocity).only(flow.steer.dot(flow.steer).above(0.0));
        let back = per_axis!(p = boid.position, low = self.soft_low, high = self.soft_high => p.max(low).min(high) - p);
        let acceleration =
            pull - sums.crowding * self.separation + wish * self.steering + back * self.spring;

        let velocity = (boid.velocity + acceleration * self.dt).flushed();
        let speed = velocity.length();
        let velocity =
            velocity * (speed.max(self.min_speed).min(self.max_speed) / speed.at_least(1e-9));
        let position = boid.position + (velocity + flow.carry) * self.dt;

        let wall =
            per_axis!(p = position, low = self.low, high = self.high => p.max(low).min(high));
        let bounced = wall + (wall - position);
        Boid {
            position: per_axis!(p = bounced, low = self.low, high = self.high => p.max(low).min(high)),
            // Only an agent that heads outward turns round: a current may hold one against a wall.
            velocity: per_axis!(v = velocity, p = position, w = wall => F::select(((p - w) * v).above(0.0), -v, v)),
        }
    }
}
