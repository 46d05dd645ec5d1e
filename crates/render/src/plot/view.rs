//! A rectangle in the world, and the pixels that show it.

use std::fmt;

use glam::{Vec2, Vec3};

use super::scale::label;
use crate::Error;

/// The axis that a slice cuts across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Seen from -x: z runs right and y up.
    X,
    /// Seen from above: x runs right and z down.
    Y,
    /// Seen from +z: x runs right and y up.
    Z,
}

impl Axis {
    /// The indices of the world's axes that run across and down the picture.
    pub fn shown(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self as usize]
    }
}

pub(super) const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// A rectangle that is square to one of the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub(super) axis: Axis,
    at: f32,
    /// The coordinates of the top left corner.
    pub(super) start: Vec2,
    /// From there to the bottom right corner.
    pub(super) span: Vec2,
}

impl Slice {
    /// The cut through a box, given by its corners, where the coordinate along `axis` is `at`.
    pub fn new(axis: Axis, at: f32, [min, max]: [Vec3; 2]) -> Result<Self, Error> {
        let [across, down] = axis.shown();
        for shown in [across, down] {
            let (low, high) = (min[shown], max[shown]);
            if !(1e-9..=1e12).contains(&(high - low)) {
                let name = AXIS_NAMES[shown];
                return Err(Error::BadInput(format!(
                    "a plot must be from 1e-9 to 1e12 m along {name}, but the box runs from {low} to {high}"
                )));
            }
        }
        let (top, bottom) = if axis == Axis::Y { (min, max) } else { (max, min) };
        let start = Vec2::new(min[across], top[down]);
        Ok(Self { axis, at, start, span: Vec2::new(max[across], bottom[down]) - start })
    }

    fn project(&self, vector: Vec3) -> Vec2 {
        self.axis.shown().map(|axis| vector[axis]).into()
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} = {} m", AXIS_NAMES[self.axis as usize], label(self.at.into()))
    }
}

/// A slice, spread over pixels. Pixel coordinates start at the top left corner.
#[derive(Clone, Copy, Debug)]
pub struct View {
    slice: Slice,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl View {
    /// The view of `slice` at a width and height, each of which is held between 2 and 8192.
    pub fn new(slice: Slice, size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side.clamp(2, 8192) as usize);
        Self { slice, width, height }
    }

    /// What it shows.
    pub fn slice(&self) -> Slice {
        self.slice
    }

    /// Its width and height.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The point of the world at a pixel.
    pub fn point(&self, pixel: Vec2) -> Vec3 {
        let Slice { axis, at, start, span } = self.slice;
        let ([across, down], mut point) = (axis.shown(), Vec3::splat(at));
        [point[across], point[down]] = (start + pixel / self.size() * span).into();
        point
    }

    /// The pixel that a point of the world is over.
    pub fn pixel(&self, point: Vec3) -> Vec2 {
        (self.slice.project(point) - self.slice.start) / self.slice.span * self.size()
    }

    /// The part of a vector that lies in the slice, in pixels.
    pub fn along(&self, vector: Vec3) -> Vec2 {
        self.slice.project(vector) * (self.size() / self.slice.span)
    }

    pub(super) fn contains(&self, pixel: Vec2) -> bool {
        pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.size()).all()
    }

    /// How large marks are, relative to those of a plot of the default size.
    pub(super) fn zoom(&self) -> f32 {
        (self.size().max_element() / 800.0).max(0.7)
    }
}
