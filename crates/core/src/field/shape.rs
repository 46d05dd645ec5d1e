//! Spheres, boxes and capsules: masks in a field, and solids that a flow goes round.

use glam::Vec3;

use super::Compile;
use super::compile::{Builder, Term};
use super::kernel::{Formula, Moment, OPERANDS};
use crate::lanes::Axes;
use crate::lanes::{Real, V3, lane_struct, per_axis};
use crate::param::{Files, Kind, Limits, Param, Problem, Value};
use crate::{Anchor, Curve, params};

params! {
    /// A scalar mask: 1 in a sphere, fading to 0 outside it.
    pub struct SphereDef {
        /// Its centre.
        at: Anchor = Vec3::ZERO.into() => "m";
        /// Its radius.
        radius: Curve = 1.0.into() => "m", 0.0..=1e6;
        /// How far from the surface the mask reaches 0.
        falloff: Curve = 1.0.into() => "m", 0.0..=1e6;
    }

    /// A scalar mask: 1 in a box, fading to 0 outside it.
    pub struct BoxDef {
        /// Its centre.
        at: Anchor = Vec3::ZERO.into() => "m";
        /// Its length along each of its axes.
        size: Curve<Vec3> = Vec3::splat(2.0).into() => "m", 0.0..=1e9;
        /// Its turn about x, y and z. The turn about y is a heading, and comes last.
        rotation: Curve<Vec3> = Vec3::ZERO.into() => "degrees";
        /// How far from the surface the mask reaches 0.
        falloff: Curve = 1.0.into() => "m", 0.0..=1e6;
    }

    /// A scalar mask: 1 near the line between two points, fading to 0 farther off.
    pub struct CapsuleDef {
        /// One end of the line.
        from: Anchor => "m";
        /// The other end.
        to: Anchor => "m";
        /// Its radius.
        radius: Curve = 1.0.into() => "m", 0.0..=1e6;
        /// How far from the surface the mask reaches 0.
        falloff: Curve = 1.0.into() => "m", 0.0..=1e6;
    }
}

/// A sphere, a box or a capsule, written as a table with that `kind`.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A sphere.
    Sphere(SphereDef),
    /// A box.
    Box(BoxDef),
    /// A capsule.
    Capsule(CapsuleDef),
}

lane_struct! {
    /// Any shape at one moment: all that is within `radius` of a box, which may be flat, a line or a point.
    pub(crate) struct Solid<F> {
        axes: Axes<F>,
        half_size: V3<F>,
        radius: F,
        per_falloff: F,
    }
}

impl<F: Real> Solid<F> {
    /// From the nearest point of the inner box to `point`, in the shape's own axes.
    #[inline(always)]
    pub fn beyond(&self, point: V3<F>) -> V3<F> {
        let local = self.axes.local(point);
        per_axis!(p = local, half = self.half_size => p - p.max(-half).min(half))
    }
}

impl Shape {
    const KINDS: [&str; 3] = ["sphere", "box", "capsule"];

    /// Its anchors, under their keys.
    pub(crate) fn anchors(&self) -> Vec<(&'static str, &Anchor)> {
        match self {
            Self::Sphere(SphereDef { at, .. }) | Self::Box(BoxDef { at, .. }) => vec![("at", at)],
            Self::Capsule(CapsuleDef { from, to, .. }) => vec![("from", from), ("to", to)],
        }
    }

    /// Whether it neither moves nor changes.
    pub(crate) fn is_fixed(&self) -> bool {
        let stays = |(_, at): &(_, &Anchor)| matches!(at, Anchor::Point(at) if at.is_constant());
        self.anchors().iter().all(stays)
            && match self {
                Self::Box(BoxDef { size, rotation, .. }) => {
                    size.is_constant() && rotation.is_constant()
                }
                Self::Sphere(SphereDef { radius, .. })
                | Self::Capsule(CapsuleDef { radius, .. }) => radius.is_constant(),
            }
    }

    pub(super) fn check_anchors(&self, builder: &Builder) -> Result<(), Problem> {
        self.anchors().into_iter().try_for_each(|(key, anchor)| builder.check_anchor(key, anchor))
    }

    pub(crate) fn solid(&self, &Moment { time, things }: &Moment) -> Solid<f32> {
        let (axes, half_size, radius, falloff) = match self {
            Self::Sphere(SphereDef { at, radius, falloff }) => (
                Axes::along(at.locate(time, things), Vec3::Y),
                Vec3::ZERO,
                radius.at(time),
                falloff,
            ),
            Self::Box(BoxDef { at, size, rotation, falloff }) => (
                Axes::turned(at.locate(time, things), rotation.at(time)),
                size.at(time) / 2.0,
                0.0,
                falloff,
            ),
            Self::Capsule(CapsuleDef { from, to, radius, falloff }) => {
                let [from, to] = [from, to].map(|end| end.locate(time, things));
                (
                    Axes::along(from.midpoint(to), to - from),
                    Vec3::Y * from.distance(to) / 2.0,
                    radius.at(time),
                    falloff,
                )
            }
        };
        Solid {
            axes,
            half_size: half_size.into(),
            radius,
            per_falloff: 1.0 / falloff.at(time).at_least(1e-12),
        }
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::Sphere(SphereDef::default())
    }
}

macro_rules! masks {
    ($($variant:ident($def:ty)),+) => {$(
        impl Compile for $def {
            fn compile(&self, builder: &mut Builder, point: Term) -> Result<Term, Problem> {
                let shape = Shape::$variant(self.clone());
                shape.check_anchors(builder)?;
                Ok(builder.scalar(shape, &[point]))
            }
        }
    )+};
}

masks!(Sphere(SphereDef), Box(BoxDef), Capsule(CapsuleDef));

impl Formula for Shape {
    type Uniforms<F: Real> = Solid<F>;

    fn uniforms(&self, now: &Moment) -> Solid<f32> {
        self.solid(now)
    }

    #[inline(always)]
    fn value<F: Real>(&self, solid: &Solid<F>, [point, ..]: [V3<F>; OPERANDS]) -> V3<F> {
        let offset = if matches!(self, Self::Sphere(_)) {
            point - solid.axes.origin
        } else {
            solid.beyond(point)
        };
        V3::all(((solid.radius - offset.length()) * solid.per_falloff + 1.0).smoothstep())
    }
}

impl Param for Shape {
    fn kind() -> Kind {
        Kind::Plain("shape")
    }

    fn read(value: &Value, files: &dyn Files) -> Result<Self, Problem> {
        match value.untag(&Self::KINDS)? {
            (0, keys) => Param::read(&keys, files).map(Self::Sphere),
            (1, keys) => Param::read(&keys, files).map(Self::Box),
            (_, keys) => Param::read(&keys, files).map(Self::Capsule),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::Sphere(def) => def.write()?.tagged(Self::KINDS[0]),
            Self::Box(def) => def.write()?.tagged(Self::KINDS[1]),
            Self::Capsule(def) => def.write()?.tagged(Self::KINDS[2]),
        }
    }

    fn check(&self, limits: &Limits) -> Result<(), Problem> {
        match self {
            Self::Sphere(def) => def.check(limits),
            Self::Box(def) => def.check(limits),
            Self::Capsule(def) => def.check(limits),
        }
    }
}
