//! Where a map's cells are in a scene, and which of them a shape covers.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::field::{Moment, Shape};
use crate::nav::Cell;
use crate::nav::stranded::middle;

/// Where a map lies on the ground. Columns run along x, and rows along z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    /// The x and z of its top left corner.
    pub corner: Vec2,
    /// The side of a cell, in metres.
    pub cell: f32,
    /// Its columns and rows.
    pub size: [usize; 2],
}

impl Layout {
    /// A point's place in cells from the corner.
    #[inline]
    pub fn to_cells(&self, point: Vec2) -> Vec2 {
        (point - self.corner) / self.cell
    }

    /// The cell nearest to a point.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Cell {
        let place = self.to_cells(point);
        [0, 1].map(|axis| (place[axis] as usize).min(self.size[axis] - 1))
    }

    /// The x and z of a cell's centre.
    pub fn center(&self, cell: Cell) -> Vec2 {
        self.corner + middle(cell) * self.cell
    }
}

/// The ground that a shape stands on: its level slice through its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub(super) origin: Vec3,
    pub(super) axes: [Vec3; 3],
    pub(super) half_size: Vec3,
    pub(super) radius: f32,
}

impl Footprint {
    /// A disc. With no radius it is a point.
    pub fn disc(center: Vec2, radius: f32) -> Self {
        let origin = Vec3::new(center.x, 0.0, center.y);
        Self { origin, axes: Vec3::AXES, half_size: Vec3::ZERO, radius }
    }

    /// A rectangle with these lengths along x and z.
    pub fn rectangle(center: Vec2, size: Vec2) -> Self {
        Self { half_size: Vec3::new(size.x, 0.0, size.y) / 2.0, ..Self::disc(center, 0.0) }
    }

    pub(crate) fn of(shape: &Shape, now: &Moment) -> Self {
        let solid = shape.solid(now);
        Self {
            origin: solid.axes.origin.into(),
            axes: [solid.axes.x, solid.axes.y, solid.axes.z].map(Vec3::from),
            half_size: solid.half_size.into(),
            radius: solid.radius,
        }
    }

    /// The x and z of its centre.
    pub fn center(&self) -> Vec2 {
        self.origin.xz()
    }

    /// How far a point is outside it; zero or less inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        let offset = point - self.center();
        let local = Vec3::from_array(self.axes.map(|axis| axis.xz().dot(offset)));
        (local.abs() - self.half_size).max(Vec3::ZERO).length() - self.radius
    }

    /// About how far any part of it has moved on the ground since it was `former`.
    pub(crate) fn shift_from(&self, former: &Self) -> f32 {
        let arm = |it: &Self, axis: usize| it.axes[axis].xz() * it.half_size[axis];
        let turned: f32 = (0..3).map(|axis| arm(self, axis).distance(arm(former, axis))).sum();
        self.center().distance(former.center()) + turned + (self.radius - former.radius).abs()
    }

    /// The unit direction from a point outside it toward its nearest edge.
    pub(crate) fn way_in(&self, point: Vec2) -> Vec2 {
        let beyond = |(axis, half): (&Vec3, f32)| {
            let along = axis.xz().dot(point - self.center());
            axis.xz() * (along.clamp(-half, half) - along)
        };
        self.axes
            .iter()
            .zip(self.half_size.to_array())
            .map(beyond)
            .sum::<Vec2>()
            .normalize_or_zero()
    }

    /// How far it reaches from its centre along each of the scene's axes.
    pub(crate) fn reach(&self) -> Vec3 {
        (0..3).map(|axis| self.axes[axis].abs() * self.half_size[axis]).sum::<Vec3>() + self.radius
    }

    /// The corners of the cells that may be within a cell of it.
    pub(super) fn corners(&self, layout: Layout) -> [Cell; 2] {
        let reach = self.reach().xz() + layout.cell;
        [self.center() - reach, self.center() + reach].map(|corner| layout.cell_at(corner))
    }

    /// The cells whose centres are within `margin` of it, which is in cells and at most one.
    pub(crate) fn cells(self, layout: Layout, margin: f32) -> impl Iterator<Item = Cell> {
        between(self.corners(layout))
            .filter(move |&cell| self.distance(layout.center(cell)) <= margin * layout.cell)
    }
}

/// The cells from one corner to the other.
pub(super) fn between([low, high]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    (low[1]..=high[1]).flat_map(move |y| (low[0]..=high[0]).map(move |x| [x, y]))
}
