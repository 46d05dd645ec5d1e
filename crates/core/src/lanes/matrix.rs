//! Small matrices and rotations of lanes.

use std::ops::{Add, Mul, Sub};

use super::{Real, V3, lane_struct};

lane_struct! {
    /// A 3x3 matrix, by columns.
    pub(crate) struct Matrix<F> {
        x: V3<F>,
        y: V3<F>,
        z: V3<F>,
    }

    /// A symmetric 3x3 matrix.
    pub(crate) struct Symmetric<F> {
        diagonal: V3<F>,
        /// The entries yz, xz and xy.
        off: V3<F>,
    }

    /// A unit quaternion.
    pub(crate) struct Rotation<F> {
        vector: V3<F>,
        scalar: F,
    }
}

impl<F: Real> Matrix<F> {
    /// The matrix that takes `v` to `axis x v`.
    #[inline(always)]
    pub fn crossing(axis: V3<F>) -> Self {
        let zero = axis.x.zero();
        Self {
            x: V3::new(zero, axis.z, -axis.y),
            y: V3::new(-axis.z, zero, axis.x),
            z: V3::new(axis.y, -axis.x, zero),
        }
    }

    /// `axis` crossed with each column.
    #[inline(always)]
    pub fn crossed(self, axis: V3<F>) -> Self {
        Self { x: axis.cross(self.x), y: axis.cross(self.y), z: axis.cross(self.z) }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        let Self { x, y, z } = self;
        Self { x: V3::new(x.x, y.x, z.x), y: V3::new(x.y, y.y, z.y), z: V3::new(x.z, y.z, z.z) }
    }

    #[inline(always)]
    pub fn scaled(self, factor: F) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    #[inline(always)]
    pub fn apply(self, v: V3<F>) -> V3<F> {
        self.x * v.x + self.y * v.y + self.z * v.z
    }

    /// A matrix known to be symmetric. The compiler drops the work for the entries left out.
    #[inline(always)]
    pub fn symmetric(self) -> Symmetric<F> {
        Symmetric {
            diagonal: V3::new(self.x.x, self.y.y, self.z.z),
            off: V3::new(self.z.y, self.z.x, self.y.x),
        }
    }
}

impl<F: Real> Add for Matrix<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<F: Real> Mul for Matrix<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { x: self.apply(other.x), y: self.apply(other.y), z: self.apply(other.z) }
    }
}

impl<F: Real> Symmetric<F> {
    /// `weight` times the outer product of `v` with itself.
    #[inline(always)]
    pub fn outer(v: V3<F>, weight: F) -> Self {
        let w = v * weight;
        Self { diagonal: w.times(v), off: V3::new(w.y * v.z, w.x * v.z, w.x * v.y) }
    }

    #[inline(always)]
    pub fn full(self) -> Matrix<F> {
        let Self { diagonal: d, off: o } = self;
        Matrix { x: V3::new(d.x, o.z, o.y), y: V3::new(o.z, d.y, o.x), z: V3::new(o.y, o.x, d.z) }
    }

    #[inline(always)]
    pub fn plus_identity(self, times: F) -> Self {
        Self { diagonal: self.diagonal + V3::all(times), ..self }
    }

    #[inline(always)]
    pub fn scaled(self, factor: F) -> Self {
        Self { diagonal: self.diagonal * factor, off: self.off * factor }
    }

    #[inline(always)]
    pub fn trace(self) -> F {
        self.diagonal.x + self.diagonal.y + self.diagonal.z
    }

    /// The inverse of a positive definite matrix, by its factors L D L^T, which is stable at any scale.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let Self { diagonal: d, off: o } = self;
        let one = d.x.one();
        let first = one / d.x;
        let (yx, zx) = (o.z * first, o.y * first);
        let second = one / (d.y - yx * o.z);
        let rest = o.x - yx * o.y;
        let zy = rest * second;
        let third = one / (d.z - zx * o.y - zy * rest);
        let corner = yx * zy - zx;
        let (xz, yz) = (corner * third, -zy * third);
        let side = yx * second;
        Self {
            diagonal: V3::new(first + yx * side + corner * xz, second - zy * yz, third),
            off: V3::new(yz, xz, corner * yz - side),
        }
    }
}

impl<F: Real> Add for Symmetric<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { diagonal: self.diagonal + other.diagonal, off: self.off + other.off }
    }
}

impl<F: Real> Sub for Symmetric<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { diagonal: self.diagonal - other.diagonal, off: self.off - other.off }
    }
}

impl<F: Real> Rotation<F> {
    /// This many whole turns about the unit `axis`.
    #[inline(always)]
    pub fn about(axis: V3<F>, turns: F) -> Self {
        Self { vector: axis * (turns * 0.5).sin_turns(), scalar: (turns * 0.5 + 0.25).sin_turns() }
    }

    /// The shortest turn from one unit vector to another.
    #[inline(always)]
    pub fn between(from: V3<F>, to: V3<F>) -> Self {
        let scalar = from.dot(to) + 1.0;
        let opposite = scalar.below(2.0 * f32::EPSILON);
        let vector = V3::select(opposite, from.perpendiculars()[1], from.cross(to));
        Self { vector, scalar }.normalized()
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = self.scalar.one()
            / (self.vector.dot(self.vector) + self.scalar * self.scalar).sqrt().at_least(1e-18);
        Self { vector: self.vector * scale, scalar: self.scalar * scale }
    }

    /// The turn about `bend` by `4 atan(|bend| / 4)`: its length for small turns, with no trigonometry.
    #[inline(always)]
    pub fn from_bend(bend: V3<F>) -> Self {
        let squared = bend.dot(bend) * (1.0 / 16.0);
        let scale = squared.one() / (squared + 1.0);
        Self { vector: bend * (scale * 0.5), scalar: (squared.one() - squared) * scale }
    }

    /// The way that `bend` changes under `spin`, in the bent axes: `spin` turned by half the bend.
    #[inline(always)]
    pub fn bend_rate(bend: V3<F>, spin: V3<F>) -> V3<F> {
        let across = bend.cross(spin);
        spin + (across + bend.cross(across).scaled(0.25))
            * (bend.x.constant(8.0) / (bend.dot(bend) + 16.0))
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { scalar: -self.scalar, ..self }
    }

    /// How far the turn moves `v`. It keeps its precision when the turn is tiny.
    #[inline(always)]
    pub fn shift(self, v: V3<F>) -> V3<F> {
        let twice = self.vector.cross(v + v);
        twice * self.scalar + self.vector.cross(twice)
    }

    #[inline(always)]
    pub fn apply(self, v: V3<F>) -> V3<F> {
        v + self.shift(v)
    }
}

impl<F: Real> Mul for Rotation<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.scalar
                + self.vector * other.scalar
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}
