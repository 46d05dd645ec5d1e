//! A flock as a frame shows it.

use super::Flock;
use super::rule::Boid;
use crate::frame::{Change, Instances, Resident, Thing};
use crate::lanes::{Bits, Real, V3, lane_struct, signed_unit};
use crate::world::{GRAVITY, Tick};

/// Wingbeats from one glide to the next, and a glide's length in wingbeats.
const BEATS: f32 = 7.0;
const GLIDE: f32 = 4.0;
/// Each bird's rate is a whole number of these parts of the mean, so all repeat after this many cycles.
const RATES: f32 = 256.0;

/// The channels that [`Glance::look`] gives, after the position and the velocity.
const CHANNELS: [(&str, usize, Change); 2] =
    [("wing_phase", 1, Change::Phase), ("bank", 1, Change::Smooth)];

lane_struct! {
    /// What all of a flock's birds share for one frame.
    pub(super) struct Glance<F> {
        seed: F,
        /// Cycles of beating and gliding at the mean rate, wrapped.
        cycles: F,
        per_dt: F,
    }
}

impl<F: Real> Glance<F> {
    /// The agent, the phase of its wings, and its roll.
    #[inline(always)]
    pub fn look(&self, id: F, boid: Boid<F>, former_velocity: V3<F>) -> (Boid<F>, [F; 2]) {
        // Each bird beats at its own rate, and now and then glides with its wings level.
        let hash = (id.bits().hash() ^ self.seed.bits()).hash();
        let rate = (signed_unit::<F>(hash, 0) * (0.15 * RATES)).floor() * (1.0 / RATES) + 1.0;
        let beats = ((self.cycles * rate + signed_unit::<F>(hash, 16)).fraction()
            * (BEATS + GLIDE))
            .at_most(BEATS);

        // The roll tilts its lift into its turn, and is eased so that it stays under a radian.
        let right = V3::new(-boid.velocity.z, id.zero(), boid.velocity.x).normalized();
        let sideways = (boid.velocity - former_velocity).dot(right) * self.per_dt * (1.0 / GRAVITY);
        (boid, [beats.fraction(), sideways / (sideways * sideways + 1.0).sqrt()])
    }
}

impl Flock {
    pub(super) fn glance(&self, tick: &Tick) -> Glance<f32> {
        let cycles = tick.time * f64::from(self.def.wingbeat) / f64::from(BEATS + GLIDE);
        Glance {
            seed: self.random.named("wings").seed(),
            cycles: (cycles % f64::from(RATES)) as f32,
            per_dt: 1.0 / tick.dt,
        }
    }

    pub fn view(&self, tick: &Tick, resident: Option<&Resident>) -> Thing {
        let (glance, state) = (self.glance(tick), &self.state);
        let looks = state.ids.iter().enumerate().map(|(place, &id)| {
            let boid =
                Boid { position: state.position.get(place), velocity: state.velocity.get(place) };
            (id as usize, glance.look(id as f32, boid, state.former_velocity.get(place)))
        });
        Thing {
            model: self.model.clone(),
            instances: Some(Instances::from_looks(&CHANNELS, looks, resident)),
            ..Thing::default()
        }
    }
}
