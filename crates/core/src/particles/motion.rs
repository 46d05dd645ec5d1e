//! One particle's step: it falls and tumbles through the air, and lies or floats on the floor.

use crate::lanes::{Real, V3, lane_struct, lerp, record};
use crate::world::GRAVITY;

/// How far above the floor a lying particle feels the wind, which may be still on the floor itself.
const SNIFF: f32 = 0.25;
/// How quickly a particle that has landed comes to lie flat, in 1/s.
const FLATTENING: f32 = 14.0;
/// The share of a wind's speed at which it throws a particle up.
const HOP: f32 = 0.6;

lane_struct! {
    pub(super) struct Particle<F> {
        position: V3<F>,
        velocity: V3<F>,
        /// The vector and scalar parts of its orientation.
        turn: V3<F>,
        turn_scalar: F,
        /// 1 on the floor, else 0.
        settled: F,
        age: F,
        /// It is alive while its age is less than this. The rest is fixed at birth too.
        lifetime: F,
        /// Gravity over its fall speed.
        drag: F,
        /// Radians a second.
        spin: V3<F>,
        lift_speed: F,
        size: F,
        /// Its place along the colours, from 0 to 1.
        shade: F,
    }

    /// What all particles share for one step.
    pub(super) struct Step<F> {
        dt: F,
        flutter: F,
    }
}

impl<F: Real> Particle<F> {
    #[inline(always)]
    pub fn alive(&self) -> F::Mask {
        self.age.less(self.lifetime)
    }

    /// Where it feels the air.
    #[inline(always)]
    pub fn feeler(&self) -> V3<F> {
        V3 { y: self.position.y + self.settled * SNIFF, ..self.position }
    }

    /// The way that its face looks.
    #[inline(always)]
    fn normal(&self) -> V3<F> {
        let (V3 { x, y, z }, w) = (self.turn, self.turn_scalar);
        V3::new(x * y - w * z, -(x * x + z * z) + 0.5, y * z + w * x).scaled(2.0)
    }

    /// The particle one step on, before the floor stops it. The dead stay as they are.
    #[inline(always)]
    pub fn moved(&self, &Step { dt, flutter }: &Step<F>, air: V3<F>, current: V3<F>) -> Self {
        let (zero, one, alive) = (dt.zero(), dt.one(), self.alive());
        let (was_settled, wind) = (self.settled.above(0.5), air.length());
        let lying = was_settled & !self.lift_speed.less(wind);

        // A tilted sheet slides toward its lower edge.
        let normal = self.normal();
        let slip = V3::new(normal.x, zero, normal.z) * (normal.y * flutter * 2.0);
        // Backward Euler: stable at any rate, with the exact terminal velocity.
        let grip = self.drag * dt;
        let pushed = self.velocity + (air + slip) * grip - V3::new(zero, dt * GRAVITY, zero);
        let flying =
            pushed * (one / (grip + 1.0)) + V3::new(zero, (wind * HOP).only(was_settled), zero);
        let velocity = V3::select(lying, V3 { y: zero, ..current }, flying).flushed().only(alive);

        // Afloat, it turns slowly about the vertical.
        let eddy = V3::new(zero, self.spin.y * (current.length() * 0.2).at_most(0.2), zero);
        let half = V3::select(lying, eddy, self.spin).only(alive) * (dt * 0.5);
        let turn = self.turn + half * self.turn_scalar + half.cross(self.turn);
        let scalar = self.turn_scalar - half.dot(self.turn);
        let tilt = one / ((dt * FLATTENING).only(lying) + 1.0);
        let turn = V3::new(turn.x * tilt, turn.y, turn.z * tilt).flushed();
        let per_length = one / (turn.dot(turn) + scalar * scalar).sqrt().at_least(1e-9);
        Self {
            position: self.position + velocity * dt,
            velocity,
            turn: V3::select(alive, turn * per_length, self.turn),
            turn_scalar: F::select(alive, scalar * per_length, self.turn_scalar),
            settled: one.only(lying & alive),
            age: self.age + dt.only(alive),
            ..*self
        }
    }

    /// The particle on a floor of this height, if it has reached it or lies on it already.
    #[inline(always)]
    pub fn landed(&self, floor: F) -> Self {
        let lying = self.settled.above(0.5);
        let down = (lying | self.position.y.less(floor)) & self.alive();
        Self {
            position: V3 { y: F::select(down, floor, self.position.y), ..self.position },
            velocity: self.velocity.only(lying | !down),
            settled: floor.one().only(down),
            ..*self
        }
    }
}

/// Where a weightless point is after `dt`, from the field at its start and at the end of an Euler step.
/// This is Heun's rule, which keeps to a closed orbit far longer than Euler's.
#[inline(always)]
pub(super) fn drift<F: Real>(position: V3<F>, [first, second]: [V3<F>; 2], dt: F) -> V3<F> {
    position + lerp(first, second, dt.constant(0.5)) * dt
}

/// The motion of particles and tracers as WGSL functions.
pub(crate) fn wgsl() -> [String; 3] {
    [
        record("particle_move", |(particle, step, air, current): (Particle<_>, _, _, _)| {
            particle.moved(&step, air, current)
        }),
        record("particle_land", |(particle, floor): (Particle<_>, _)| particle.landed(floor)),
        record("tracer_drift", |(position, flows, dt)| drift(position, flows, dt)),
    ]
}
