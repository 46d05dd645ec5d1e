//! Vectors of lanes on the ground.

use std::ops::{Add, Div, Mul, Sub};

use glam::Vec2;

use super::{Real, lane_struct};

lane_struct! {
    /// A level vector.
    pub(crate) struct V2<F> {
        x: F,
        z: F,
    }
}

impl<F: Real> V2<F> {
    #[inline(always)]
    pub fn new(x: F, z: F) -> Self {
        Self { x, z }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.z * other.z
    }

    #[inline(always)]
    pub fn squared(self) -> F {
        self.dot(self)
    }

    /// Their product as complex numbers.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self::new(self.x * other.x - self.z * other.z, self.z * other.x + self.x * other.z)
    }

    /// Shortened to `limit`, which is above zero, where it is longer.
    #[inline(always)]
    pub fn limited(self, limit: F) -> Self {
        Self::select(
            (limit * limit).less(self.squared()),
            self / self.squared().sqrt() * limit,
            self,
        )
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        Self::new(F::select(mask, yes.x, no.x), F::select(mask, yes.z, no.z))
    }

    #[inline(always)]
    pub fn only(self, mask: F::Mask) -> Self {
        Self::new(self.x.only(mask), self.z.only(mask))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $other:ident: $type:ty => $x:expr, $z:expr;)+) => {$(
        impl<F: Real> $operator<$type> for V2<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self::new(self.x.$method($x), self.z.$method($z))
            }
        }
    )+};
}

operators! {
    Add add other: V2<F> => other.x, other.z;
    Sub sub other: V2<F> => other.x, other.z;
    Mul mul factor: F => factor, factor;
    Div div divisor: F => divisor, divisor;
}

impl From<Vec2> for V2<f32> {
    #[inline(always)]
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, z: y }
    }
}

impl From<V2<f32>> for Vec2 {
    #[inline(always)]
    fn from(V2 { x, z }: V2<f32>) -> Self {
        Self { x, y: z }
    }
}
