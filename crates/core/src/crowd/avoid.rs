//! How an agent looks ahead. Lengths are in spans, the sum of a pair's radii, so that any size behaves alike.

use crate::lanes::{Real, V2, lane_struct, record};

/// Agents farther apart ignore each other.
pub(super) const SIGHT: f32 = 3.5;
/// Agents like to pass this far apart.
pub(super) const ROOM: f32 = 1.45;
/// A meeting that is this many diameters' walk away is ignored.
const HORIZON: f32 = 7.5;
/// An agent passes on its right unless it is already this far to the left.
const BIAS: f32 = 0.2;
const DODGE: f32 = 1.3;
/// How much of a dodge one who stands still is given: it will make way itself.
const STANDING: f32 = 0.7;
/// How much more an agent at its goal dodges one who walks.
const MAKE_WAY: f32 = 3.0;
/// The shares of top speed with which an agent leaves, and veers right of, each close companion.
const SHUN: f32 = 0.26;
const VEER: f32 = 0.1;
const MOST_VEER: f32 = 0.5;
/// An agent stops pressing forward as those ahead come this close, so that pressure cannot build up.
const SQUEEZED: f32 = 1.02;
const RELIEF: f32 = 30.0;
/// Quick tests are this much too generous, so that rounding never hides anyone.
pub(super) const SLACK: f32 = 1.001;

lane_struct! {
    /// An agent as others see it.
    pub(super) struct Seen<F> {
        x: F,
        z: F,
        velocity_x: F,
        velocity_z: F,
        radius: F,
        /// From 0 at its goal to 1 under way.
        busy: F,
        priority: F,
        /// The farthest that it can go in this step.
        reach: F,
    }

    /// What an agent is after.
    pub(super) struct Aim<F> {
        /// The velocity that it would have if it were alone.
        x: F,
        z: F,
        top_speed: F,
        /// Metres to its goal.
        left: F,
    }

    /// What the agents met so far add up to.
    pub(super) struct Urges<F> {
        dodge_x: F,
        dodge_z: F,
        shun_x: F,
        shun_z: F,
        veer: F,
        squeeze: F,
    }
}

/// An agent, with what follows from its aim.
#[derive(Clone, Copy)]
pub(super) struct Looker<F> {
    pub me: Seen<F>,
    pub aim: Aim<F>,
    heading: [F; 2],
    per_horizon: F,
    per_speed: F,
}

/// From one agent to another.
#[derive(Clone, Copy)]
pub(super) struct Pair<F> {
    x: F,
    z: F,
    pub squared: F,
    pub span: F,
}

impl<F: Real> Looker<F> {
    #[inline(always)]
    pub fn new(me: Seen<F>, aim: Aim<F>) -> Self {
        let per_length = me.x.one() / (aim.x * aim.x + aim.z * aim.z).sqrt().at_least(1e-9);
        Self {
            me,
            aim,
            heading: [aim.x * per_length, aim.z * per_length],
            per_horizon: aim.top_speed / (me.radius * (2.0 * HORIZON)),
            per_speed: me.x.one() / aim.top_speed,
        }
    }

    #[inline(always)]
    pub fn pair(&self, other: &Seen<F>) -> Pair<F> {
        let (x, z) = (other.x - self.me.x, other.z - self.me.z);
        Pair { x, z, squared: x * x + z * z, span: self.me.radius + other.radius }
    }

    /// Its velocity as `other` would see it, and the square of that, which is never zero.
    #[inline(always)]
    fn closing(&self, other: &Seen<F>) -> (F, F, F) {
        let (x, z) = (self.aim.x - other.velocity_x, self.aim.z - other.velocity_z);
        (x, z, x * x + z * z + self.aim.top_speed * self.aim.top_speed * 0.004)
    }

    /// A quick test that holds wherever [`Self::dodge`] adds anything.
    #[inline(always)]
    pub fn may_dodge(&self, other: &Seen<F>, pair: Pair<F>) -> F::Mask {
        let ((x, z, closing_squared), span_squared) = (self.closing(other), pair.span * pair.span);
        let across = pair.z * x - pair.x * z;
        (pair.x * x + pair.z * z).above(0.0)
            & pair.squared.less(span_squared * (SIGHT * SIGHT * SLACK))
            & (across * across).less(span_squared * (ROOM * ROOM * SLACK) * closing_squared)
    }

    /// The slow part of a dodge: one division that gives the reciprocals of two squares, and its root.
    #[inline(always)]
    pub fn scales(&self, other: &Seen<F>, pair: Pair<F>) -> [F; 2] {
        let per_both = pair.span.one() / (self.closing(other).2 * (pair.span * pair.span));
        [per_both, per_both.sqrt()]
    }

    /// Steps out of the line of one whom it would pass too close. One out of sight adds exactly nothing.
    #[inline(always)]
    pub fn dodge(
        &self,
        other: &Seen<F>,
        pair: Pair<F>,
        [per_both, root]: [F; 2],
        urges: &mut Urges<F>,
    ) {
        let (x, z, closing_squared) = self.closing(other);
        let time = (pair.x * x + pair.z * z) * (per_both * (pair.span * pair.span));
        let miss = (pair.z * x - pair.x * z) * root;
        let fade = pair.squared * closing_squared * (per_both * (-1.0 / (SIGHT * SIGHT))) + 1.0;

        let threat = (miss.abs() * (-1.0 / ROOM) + 1.0).at_least(0.0)
            * (-time * self.per_horizon + 1.0).at_least(0.0);
        let goal = self.aim.left + pair.span;
        let concern = F::select(
            pair.squared.less(goal * goal),
            other.busy * (1.0 - STANDING) + STANDING,
            other.busy * MAKE_WAY,
        );
        let duty = (other.priority - self.me.priority + 1.0).at_least(0.0).at_most(2.0);
        let side = ((miss - BIAS) * -4.0).at_least(-1.0).at_most(1.0);
        let push = threat * (concern * duty * fade * side).only(time.above(0.0) & fade.above(0.0));
        urges.dodge_x = urges.dodge_x - z * push;
        urges.dodge_z = urges.dodge_z + x * push;
    }

    /// Feels one who is close. One beyond [`ROOM`] adds exactly nothing.
    #[inline(always)]
    pub fn jostle(&self, other: &Seen<F>, pair: Pair<F>, urges: &mut Urges<F>) {
        let distance = pair.squared.sqrt().at_least(1e-9);
        let (per_metre, spans) = (distance.one() / distance, distance / pair.span);
        let (x, z, [ahead_x, ahead_z]) = (pair.x * per_metre, pair.z * per_metre, self.heading);
        let near = ((spans - ROOM) * (1.0 / (1.0 - ROOM))).saturate().only(pair.is_close());
        let shun = near * near * other.busy;
        urges.shun_x = urges.shun_x - x * shun;
        urges.shun_z = urges.shun_z - z * shun;
        // Streams that converge all turn the same way, and so wheel round each other.
        let along = (other.velocity_x * ahead_x + other.velocity_z * ahead_z) * self.per_speed;
        urges.veer = urges.veer + near * other.busy * along.saturate();
        urges.squeeze = urges.squeeze
            + (-spans + SQUEEZED).at_least(0.0) * (x * ahead_x + z * ahead_z).at_least(0.0);
    }

    /// The velocity that it now wants.
    #[inline(always)]
    pub fn wish(&self, urges: &Urges<F>) -> V2<F> {
        let Aim { x, z, top_speed, .. } = self.aim;
        let veer = (urges.veer * VEER).at_most(MOST_VEER);
        let steered = [x - z * veer + urges.dodge_x * DODGE, z + x * veer + urges.dodge_z * DODGE];
        let [x, z] = limited(steered, top_speed);
        let (eased, shun) = ((urges.squeeze * -RELIEF + 1.0).at_least(0.1), top_speed * SHUN);
        let [x, z] =
            limited([x * eased + urges.shun_x * shun, z * eased + urges.shun_z * shun], top_speed);
        V2::new(x, z)
    }
}

impl<F: Real> Pair<F> {
    /// Whether they are within [`ROOM`], and not at the very same point, as an agent is with itself.
    #[inline(always)]
    pub fn is_close(self) -> F::Mask {
        self.squared.less(self.span * self.span * (ROOM * ROOM)) & self.squared.above(0.0)
    }
}

#[inline(always)]
fn limited<F: Real>([x, z]: [F; 2], limit: F) -> [F; 2] {
    let scale = limit / (x * x + z * z).sqrt().max(limit);
    [x * scale, z * scale]
}

pub(super) fn wgsl() -> [String; 2] {
    [
        record("crowd_meet", |(me, aim, other, mut urges): (_, _, Seen<_>, Urges<_>)| {
            let looker = Looker::new(me, aim);
            let pair = looker.pair(&other);
            looker.dodge(&other, pair, looker.scales(&other, pair), &mut urges);
            looker.jostle(&other, pair, &mut urges);
            urges
        }),
        record("crowd_wish", |(me, aim, urges)| Looker::new(me, aim).wish(&urges)),
    ]
}
