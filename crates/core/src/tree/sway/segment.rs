//! The implicit articulated-body solve (Featherstone 1983), for one segment.
//!
//! A segment is a rigid rod on a sprung ball joint at its start. Each step finds the velocities at its
//! end that best fit momentum, springs and drag all at once. That is a quadratic, which `gather` reduces
//! from the tips to the root and `spread` solves from the root to the tips.
//!
//! Time advances by the second-order backward difference formula. Like backward Euler it is stable at
//! any stiffness, but it adds almost no damping of its own: it is a backward Euler step of two thirds the
//! length, from a guess that carries on by a third of the last step's change.

use crate::lanes::{Matrix, Rotation, Symmetric};
use crate::lanes::{Real, V3, lane_struct, record};

/// The wind speed, in metres a second, at which leaves have streamlined to half their drag.
const STREAMLINING: f32 = 7.0;
/// A joint always resists with this share of the inertia that it carries, so that `f32` can invert it.
const LEAST_RESISTANCE: f32 = 1e-4;

lane_struct! {
    /// What never changes about a segment. All zero is padding, which passes nothing on.
    pub(super) struct Rod<F> {
        /// From its start to its end, at rest.
        span: V3<F>,
        /// Its middle in the world, at rest.
        middle: V3<F>,
        length: F,
        per_length_squared: F,
        mass: F,
        /// About its middle.
        inertia: F,
        stiffness: F,
        /// Force over speed squared, of air across the wood and of air through the leaves.
        wood_drag: F,
        leaf_drag: F,
        /// The same, of air through the twigs that are lumped into it.
        twig_drag: F,
        /// The longest way from its start to a tip. Only local loads need it.
        reach: F,
    }

    /// A value, and the guess that the next step starts from.
    pub(super) struct Tracked<F> {
        now: V3<F>,
        guess: V3<F>,
    }

    /// A segment's own state.
    pub(super) struct Motion<F> {
        /// The joint's turn from rest, in the segment's own axes.
        bend: Tracked<F>,
        /// Of its middle.
        velocity: Tracked<F>,
        spin_guess: V3<F>,
        /// From its start to its end, now.
        span: V3<F>,
    }

    /// The state of a segment's end, which is all that its children need of it.
    pub(super) struct End<F> {
        rotation: Rotation<F>,
        displacement: V3<F>,
        spin: V3<F>,
        velocity: V3<F>,
    }

    /// How all that a point carries answers to the point's spin `w` and velocity `v`: the quadratic
    /// `w.angular.w / 2 + w.coupling.v + v.linear.v / 2 - torque.w - force.v`.
    pub(super) struct Load<F> {
        angular: Symmetric<F>,
        coupling: Matrix<F>,
        linear: Symmetric<F>,
        torque: V3<F>,
        force: V3<F>,
        /// A bound on the size of the drag on all of it.
        drag: F,
    }

    /// A joint's rate of turn, `free - by_spin.w - by_velocity.v`, given its parent's end.
    pub(super) struct Response<F> {
        free: V3<F>,
        by_spin: Symmetric<F>,
        by_velocity: Matrix<F>,
    }

    /// What a whole tree shares for one step.
    pub(super) struct Step<F> {
        /// Two thirds of the time step.
        dt: F,
        /// A joint's damping over its stiffness.
        damping: F,
    }
}

impl<F: Real> Tracked<F> {
    #[inline(always)]
    fn moved_to(self, now: V3<F>) -> Self {
        let now = now.flushed();
        Self { now, guess: now + (now - self.now).scaled(1.0 / 3.0) }
    }
}

impl<F: Real> Load<F> {
    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        Self {
            angular: self.angular + other.angular,
            coupling: self.coupling + other.coupling,
            linear: self.linear + other.linear,
            torque: self.torque + other.torque,
            force: self.force + other.force,
            drag: self.drag + other.drag,
        }
    }

    /// The same load, seen from a point `span` before its own on a rigid rod.
    #[inline(always)]
    fn moved_back(&self, span: V3<F>) -> Self {
        let coupling = self.coupling + self.linear.full().crossed(span);
        let levers = self.coupling.transposed().crossed(span)
            + coupling.transposed().crossed(span).transposed();
        Self {
            angular: self.angular + levers.symmetric(),
            coupling,
            torque: self.torque + span.cross(self.force),
            ..*self
        }
    }
}

/// The share of their drag that leaves keep in a wind of `speed`.
#[inline(always)]
pub(super) fn streamlined<F: Real>(speed: F) -> F {
    speed.one() / (speed * (1.0 / STREAMLINING) + 1.0)
}

impl<F: Real> Rod<F> {
    /// The speed of `flow`, and force over velocity across the rod and from any side.
    #[inline(always)]
    fn drag(&self, span: V3<F>, flow: V3<F>) -> (F, F, F) {
        let speed = flow.length();
        let across =
            self.wood_drag * (flow - span * (flow.dot(span) * self.per_length_squared)).length();
        (speed, across, (self.leaf_drag * streamlined(speed) + self.twig_drag) * speed)
    }

    /// The rod's own momentum and drag, at its start. The drag is implicit in the rod's velocity.
    #[inline(always)]
    fn load(&self, step: &Step<F>, motion: &Motion<F>, wind: V3<F>) -> Load<F> {
        let span = motion.span;
        let (speed, across, through) = self.drag(span, wind - motion.velocity.now);

        let along = across * step.dt * self.per_length_squared;
        let dragged = (across + through) * step.dt;
        let mass = self.mass + dragged;
        let force =
            motion.velocity.guess * self.mass + wind * dragged - span * (wind.dot(span) * along);
        let quarter = mass * 0.25;
        Load {
            angular: Symmetric::outer(span, -quarter)
                .plus_identity(quarter * self.length * self.length + self.inertia),
            coupling: Matrix::crossing(span * (mass * 0.5)),
            linear: Symmetric::outer(span, -along).plus_identity(mass),
            torque: motion.spin_guess * self.inertia + span.cross(force).scaled(0.5),
            force,
            drag: (across + through) * speed,
        }
    }

    /// Adds the rod to what its end carries, and gives what its parent feels through the joint.
    #[inline(always)]
    pub fn gather(
        &self,
        step: &Step<F>,
        (motion, rotation, wind): &(Motion<F>, Rotation<F>, V3<F>),
        carried: &Load<F>,
    ) -> (Load<F>, Response<F>) {
        let load = carried.moved_back(motion.span).plus(&self.load(step, motion, *wind));
        // A loaded rod swings into line with its load. Taking that stiffness implicitly too keeps limp
        // wood from whipping past the line in one step.
        let angular = load.angular.plus_identity(step.dt * step.dt * load.drag * self.length);

        let spring = self.stiffness * step.dt;
        let resistance = (spring * (step.dt + step.damping))
            .max(angular.trace() * LEAST_RESISTANCE)
            .at_least(1e-30);
        let give = angular.plus_identity(resistance).inverse().full();
        let response = Response {
            free: give.apply(load.torque - rotation.apply(motion.bend.guess) * spring),
            by_spin: (give * angular.full()).symmetric(),
            by_velocity: give * load.coupling,
        };
        let felt = Load {
            angular: response.by_spin.scaled(resistance),
            coupling: response.by_velocity.scaled(resistance),
            linear: load.linear - (load.coupling.transposed() * response.by_velocity).symmetric(),
            torque: load.torque - angular.full().apply(response.free),
            force: load.force - load.coupling.transposed().apply(response.free),
            drag: load.drag,
        };
        (felt, response)
    }

    /// Moves the rod, given its parent's end after the step.
    #[inline(always)]
    pub fn spread(
        &self,
        step: &Step<F>,
        (motion, end, response): &(Motion<F>, End<F>, Response<F>),
        parent: &End<F>,
    ) -> (Motion<F>, End<F>) {
        let turn = response.free
            - response.by_spin.full().apply(parent.spin)
            - response.by_velocity.apply(parent.velocity);
        self.turned(step, motion, end, parent, turn)
    }

    /// Moves the rod by its own wind alone, given its parent's end after the step. Its drag and its
    /// inertia have been scaled to stand for all that it carries.
    #[inline(always)]
    pub fn bend_alone(
        &self,
        step: &Step<F>,
        (motion, end, wind): &(Motion<F>, End<F>, V3<F>),
        parent: &End<F>,
    ) -> (Motion<F>, End<F>) {
        let (speed, across, through) = self.drag(motion.span, *wind);
        let push = (across + through) * step.dt * 0.5;
        // The air resists the rod's whole spin, and swings it into line as in `gather`.
        let air = push * self.length * (self.reach + speed * step.dt);
        // The bend's last change gives its rate half a step ago, 2.25 `dt` before the step's end.
        let inertia = self.inertia * (1.0 / 2.25);
        let momentum = (motion.bend.guess - motion.bend.now) * (inertia * 2.0 / step.dt);
        let spring = self.stiffness * step.dt;
        let torque = motion.span.cross(*wind) * push - parent.spin * air
            + end.rotation.apply(momentum - motion.bend.guess * spring);
        let resistance = (inertia + air + spring * (step.dt + step.damping)).at_least(1e-30);
        self.turned(step, motion, end, parent, torque * (speed.one() / resistance))
    }

    /// The rod after a step in which its joint turns at the rate `turn`.
    #[inline(always)]
    fn turned(
        &self,
        step: &Step<F>,
        motion: &Motion<F>,
        end: &End<F>,
        parent: &End<F>,
        turn: V3<F>,
    ) -> (Motion<F>, End<F>) {
        let rate = Rotation::bend_rate(motion.bend.now, end.rotation.inverse().apply(turn));
        let bend = motion.bend.moved_to(motion.bend.guess + rate * step.dt);
        let spin = Tracked { now: end.spin, guess: motion.spin_guess }.moved_to(parent.spin + turn);
        let swing = spin.now.cross(motion.span);
        let rotation = parent.rotation * Rotation::from_bend(bend.now);
        let shift = rotation.shift(self.span);
        let velocity = motion.velocity.moved_to(parent.velocity + swing.scaled(0.5));
        (
            Motion { bend, velocity, spin_guess: spin.guess, span: self.span + shift },
            End {
                rotation,
                displacement: parent.displacement + shift,
                spin: spin.now,
                velocity: parent.velocity + swing,
            },
        )
    }

    /// The rod with its joint at `bend`, which has been changing steadily over steps of `dt`.
    #[inline(always)]
    pub fn posed(&self, bend: Tracked<F>, dt: F, parent: &End<F>) -> (Motion<F>, End<F>) {
        let rotation = parent.rotation * Rotation::from_bend(bend.now);
        let shift = rotation.shift(self.span);
        let spin = parent.spin + rotation.apply(bend.guess - bend.now) * (dt.constant(3.0) / dt);
        let swing = spin.cross(self.span + shift);
        let now = parent.velocity + swing.scaled(0.5);
        let velocity = Tracked { now, guess: now };
        let displacement = parent.displacement + shift;
        (
            Motion { bend, velocity, spin_guess: spin, span: self.span + shift },
            End { rotation, displacement, spin, velocity: parent.velocity + swing },
        )
    }

    /// Where the rod's middle is now.
    #[inline(always)]
    pub fn middle(&self, motion: &Motion<F>, end: &End<F>) -> V3<F> {
        self.middle + end.displacement - (motion.span - self.span).scaled(0.5)
    }
}

/// The solve as WGSL functions.
pub(crate) fn wgsl() -> [String; 3] {
    [
        record("tree_gather", |(rod, step, own, carried): (Rod<_>, _, _, _)| {
            rod.gather(&step, &own, &carried)
        }),
        record("tree_spread", |(rod, step, own, parent): (Rod<_>, _, _, _)| {
            rod.spread(&step, &own, &parent)
        }),
        record("tree_bend_alone", |(rod, step, own, parent): (Rod<_>, _, _, _)| {
            rod.bend_alone(&step, &own, &parent)
        }),
    ]
}
