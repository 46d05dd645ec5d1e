//! How an agent's legs follow its wish, and how its figure follows where it went.

use fearless_simd::Simd;

use super::avoid::Seen;
use crate::lanes::{Real, Tray, V2, Wide, lane_struct, record, splat_all, width};

/// An agent takes up a new velocity in the time that it takes to walk this many radii.
const REACTION: f32 = 0.54;
/// And it takes up the velocity that it is pushed at in this many.
const YIELDING: f32 = 0.3;

lane_struct! {
    /// How an agent can move in this step.
    pub(super) struct Legs<F> {
        /// How easily it is pushed; zero if it does not move at all.
        give: F,
        /// The most that its velocity can change.
        agility: F,
        /// The one way that it can walk; zero if it can walk any.
        facing: V2<F>,
    }

    /// What the figures of one crowd share for one step.
    pub(super) struct Gait<F> {
        dt: F,
        /// 1 if they walk only the way that they face, and otherwise 0.
        turns_slowly: F,
        /// The tangent of half the most that one turns.
        turn: F,
        /// Cycles of the legs for each radius walked.
        strides: F,
    }

    /// The move that an agent made, and its figure before.
    pub(super) struct Move<F> {
        from: V2<F>,
        to: V2<F>,
        wish: V2<F>,
        walk: V2<F>,
        /// 1 if the game set `walk`, and otherwise 0.
        driven: F,
        radius: F,
        top_speed: F,
        half_turn: V2<F>,
        stride: F,
    }

    /// Its figure after.
    pub(super) struct Bearing<F> {
        velocity: V2<F>,
        motion: V2<F>,
        half_turn: V2<F>,
        stride: F,
    }
}

impl<F: Real> Legs<F> {
    /// The velocity of `me` if nobody is in the way.
    #[inline(always)]
    pub fn walk(&self, me: &Seen<F>, top_speed: F, wish: V2<F>, dt: F) -> V2<F> {
        let forward = self.facing * self.facing.dot(wish).at_least(0.0);
        let wish = V2::select(self.facing.squared().above(0.0), forward, wish);
        let (velocity, pace) = (V2::new(me.velocity_x, me.velocity_z), dt * top_speed);
        let eagerness = (pace / (me.radius * REACTION + pace * 0.5)).at_most(1.0);
        let change = ((wish - velocity) * eagerness).limited(self.agility);
        let next = (velocity + change).limited(top_speed);
        // One at its goal does not creep.
        let creeps = me.busy.below(0.1) & wish.squared().max(next.squared()).less(top_speed * 1e-4);
        next.only(self.give.above(0.0) & !creeps)
    }
}

impl<F: Real> Gait<F> {
    #[inline(always)]
    fn follow(&self, step: &Move<F>) -> Bearing<F> {
        let (Move { from, to, walk, radius, top_speed, .. }, dt) = (*step, self.dt);
        let (driven, turns_slowly) = (step.driven.above(0.0), self.turns_slowly.above(0.0));
        let motion = V2::select(driven, walk, (to - from) / dt);
        let yielding = (dt * top_speed / (radius * YIELDING)).at_most(1.0);
        // Far from the origin, rounding would pass for a push.
        let push = to - (from + walk * dt);
        let pushed = (push.x.abs() + push.z.abs()).above(0.0) & !driven;
        let velocity = V2::select(pushed, walk * (-yielding + 1.0) + motion * yielding, walk);

        let speed = motion.squared().sqrt();
        let way = V2::select(turns_slowly, step.wish, velocity);
        let most = F::select(turns_slowly, self.turn, self.turn * (speed / top_speed).at_most(1.0));
        Bearing {
            velocity,
            motion,
            half_turn: turned(step, way, most),
            stride: (step.stride + speed * dt * self.strides / radius).fraction(),
        }
    }
}

impl Gait<f32> {
    /// Follows the first `count` of `moves`.
    #[inline(always)]
    pub fn follow_all<S: Simd>(
        &self,
        simd: S,
        count: usize,
        moves: &Tray<Move<f32>>,
        bearings: &mut Tray<Bearing<f32>>,
    ) {
        let gait: Gait<Wide<S>> = splat_all(simd, self);
        for slot in (0..count).step_by(width::<S>()) {
            bearings.store(simd, slot, &gait.follow(&moves.load(simd, slot)));
        }
    }
}

/// The half turn of a figure that has turned toward `way`, by a half angle whose tangent is at most `most`.
#[inline(always)]
fn turned<F: Real>(&Move { half_turn, top_speed, .. }: &Move<F>, way: V2<F>, most: F) -> V2<F> {
    let (facing, length) = (half_turn.rotate(half_turn), way.squared().sqrt());
    let (across, along) = (facing.x * way.z - facing.z * way.x, length + facing.dot(way));
    let tangent = F::select((length * 1e-4).less(along), across / along, most);
    let turned = half_turn.rotate(V2::new(most.one(), tangent.max(-most).min(most)));
    let unit = turned * (most.one() / turned.squared().sqrt());
    V2::select((top_speed * 0.02).less(length), unit, half_turn)
}

pub(super) fn wgsl() -> [String; 2] {
    [
        record("crowd_walk", |(legs, me, wish, [top_speed, dt]): (Legs<_>, _, _, [_; 2])| {
            legs.walk(&me, top_speed, wish, dt)
        }),
        record("crowd_follow", |(gait, step): (Gait<_>, _)| gait.follow(&step)),
    ]
}
