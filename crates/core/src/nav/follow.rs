//! The direction to walk from any point, given the way on from each cell.
//!
//! A point always moves along its cell's main axis, toward a cheaper cell, and may drift sideways only
//! into another that is cheaper. So it can neither stall, circle nor enter a wall.

use std::hint::select_unpredictable;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::metric::{HALF, around, octile_step};
use super::{Cell, Costs, Map, Metric};
use crate::choice;
use crate::lanes::{Real, V3};

choice! {
    /// How a direction is read between the centres of cells.
    pub enum Sampling {
        /// Blended from the four cells round the point.
        Blended = "blended",
        /// That of the point's own cell, which jumps at each border.
        Nearest = "nearest",
    }
}

/// What lies beside a way, or diagonally ahead of it.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Free,
    /// Open, but no nearer to the goal.
    Level,
    Wall,
}

/// The way on from one cell. `x` and `z` are a unit direction, longer along its main axis, or zero at the
/// goal. `y` holds its two [`Side`]s, and is negative in a wall.
pub(crate) type Way = V3<f32>;

/// The way in a wall that nothing leads out of.
pub(super) const WALLED: Way = V3 { x: 0.0, y: -1.0, z: 0.0 };
/// The steepest slant from the main axis, which leaves no doubt about which axis that is.
const SLANT: f32 = 0.99;
/// The steps to a cell's four nearest neighbours.
pub(super) const STEPS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// The axis across `main`, pointing toward higher columns or rows.
fn across(main: IVec2) -> IVec2 {
    IVec2::new(main.y.abs(), main.x.abs())
}

/// The way along `main` that slants by `slope` across it, between these two [`Side`]s.
#[inline(always)]
fn slanted(main: IVec2, slope: f32, [low, high]: [Side; 2]) -> Way {
    let direction = main.as_vec2() + across(main).as_vec2() * slope.at_least(-SLANT).at_most(SLANT);
    let direction = direction.normalize();
    V3::new(direction.x, f32::from(low as u8 + 3 * high as u8), direction.y)
}

/// The way from `cell` along `offset`, which keeps off the walls beside it.
pub(super) fn way_along(map: &Map, cell: Cell, offset: Vec2) -> Way {
    let axis = if offset.x.abs() < offset.y.abs() { IVec2::Y } else { IVec2::X };
    let along = offset.dot(axis.as_vec2());
    if along == 0.0 {
        return V3::all(0.0);
    }
    let main = if along < 0.0 { -axis } else { axis };
    let is_wall = |step| map.cost(stepped(cell, step)) == 0;
    let side =
        |aside| if is_wall(aside) || is_wall(aside + main) { Side::Wall } else { Side::Free };
    let sides = [-across(main), across(main)].map(side);
    let way = slanted(main, offset.dot(across(main).as_vec2()) / along.abs(), sides);
    if is_wall(IVec2::ZERO) { V3 { y: WALLED.y, ..way } } else { way }
}

/// The cell at `step` from `cell`, which may be off the map.
#[inline(always)]
pub(super) fn stepped([x, y]: Cell, step: IVec2) -> Cell {
    [x.wrapping_add_signed(step.x as isize), y.wrapping_add_signed(step.y as isize)]
}

impl Costs {
    /// The way on from `cell`, whose cost must be finite.
    #[inline(always)]
    pub(super) fn way(&self, map: &Map, cell: Cell) -> Way {
        match self.metric {
            Metric::Smooth => self.smooth_way(map, cell),
            Metric::Octile => self.octile_way(map, cell),
        }
    }

    fn octile_way(&self, map: &Map, cell: Cell) -> Way {
        let (index, stride) = (map.index(cell), map.stride());
        let (values, costs) =
            (around(&self.values, index, stride), around(&map.costs, index, stride));
        let (mut step, mut least) = (Vec2::ZERO, f64::INFINITY);
        for (row, column) in (0..9).map(|n| (n / 3, n % 3)) {
            let through = values[row][column] + octile_step(&costs, row, column);
            if values[row][column] < values[1][1] && through < least {
                (step, least) = (Vec2::new(column as f32, row as f32) - 1.0, through);
            }
        }
        way_along(map, cell, step)
    }

    /// It selects and does not branch, since neighbouring agents seldom go the same way.
    #[inline(always)]
    fn smooth_way(&self, map: &Map, cell: Cell) -> Way {
        let (index, stride, values) = (map.index(cell), map.stride(), &self.values[..]);
        let (own, nexts) = (values[index], [index + 1, index - 1, index + stride, index - stride]);
        let (mut main, mut least) = (0, f64::INFINITY);
        for (step, next) in nexts.into_iter().enumerate() {
            let through = values[next] + HALF[usize::from(map.costs[next])];
            let is_best = (values[next] < own) & (through < least);
            main = select_unpredictable(is_best, step, main);
            least = select_unpredictable(is_best, through, least);
        }
        if least == f64::INFINITY {
            return V3::all(0.0);
        }
        let (next, aside) = (nexts[main], select_unpredictable(main < 2, stride, 1));
        let (ahead, low, high) = (values[next], values[next - aside], values[next + aside]);
        let slope = ((ahead - low.min(high)) as f32).at_least(0.0) / (own - ahead) as f32;
        // Beside a cell that has a way, only a wall has none.
        let side = |worst: f64| {
            select_unpredictable(
                worst < own,
                Side::Free,
                select_unpredictable(worst.is_finite(), Side::Level, Side::Wall),
            )
        };
        let sides = [side(values[index - aside].max(low)), side(values[index + aside].max(high))];
        slanted(STEPS[main], select_unpredictable(low < high, -slope, slope), sides)
    }

    /// The unit direction to walk from `point`, in cells from the map's top left corner. It is zero in a
    /// goal's cell and where there is no way. Steps of up to a third of a cell never enter a wall.
    pub fn direction(&self, map: &Map, point: Vec2, sampling: Sampling) -> Vec2 {
        let way = |cell| if self.at(cell).is_finite() { self.way(map, cell) } else { WALLED };
        follow(map.size(), point, sampling, |cell, _| way(cell))
    }
}

/// A point among the cells of a map.
pub(crate) struct Place<F: Real> {
    /// The nearest cell's column and row.
    pub cell: [F; 2],
    /// Those of the nearest cell diagonally next to it, or its own at the map's edge.
    pub next: [F; 2],
    /// From the cell's centre to the point.
    pub offset: [F; 2],
}

impl<F: Real> Place<F> {
    #[inline(always)]
    pub fn new(point: [F; 2], size: [F; 2]) -> Self {
        let mut place = Self { cell: point, next: point, offset: point };
        for axis in 0..2 {
            let last = size[axis] - 1.0;
            let cell = point[axis].floor().at_least(0.0).min(last);
            let offset = point[axis] - cell - 0.5;
            let next = F::select(offset.below(0.0), cell - 1.0, cell + 1.0).at_least(0.0).min(last);
            (place.cell[axis], place.next[axis], place.offset[axis]) = (cell, next, offset);
        }
        place
    }

    /// Its own cell, the next along x, the next along z, and the one between those.
    #[inline(always)]
    pub fn corners(&self) -> [[F; 2]; 4] {
        [self.cell, [self.next[0], self.cell[1]], [self.cell[0], self.next[1]], self.next]
    }

    /// The bilinear weights of the corners.
    #[inline(always)]
    pub fn weights(&self) -> [F; 4] {
        let (x, z) = (self.offset[0].abs().at_most(0.5), self.offset[1].abs().at_most(0.5));
        let (own_x, own_z) = (x.one() - x, z.one() - z);
        [own_x * own_z, x * own_z, own_x * z, x * z]
    }

    /// The direction to walk, given the ways of the corners. From off the map it leads back on.
    #[inline(always)]
    pub fn direction(&self, ways: [V3<F>; 4], sampling: Sampling) -> V3<F> {
        let ([x, z], own) = (self.offset, ways[0]);
        let zero = x.zero();
        let flat = V3::new(own.x, zero, own.z);
        let on_map = match sampling {
            Sampling::Nearest => flat,
            Sampling::Blended => {
                V3::select(own.y.above(-0.5) & flat.dot(flat).above(0.5), self.blend(ways), flat)
            }
        };
        V3::select(x.abs().max(z.abs()).above(0.5), V3::new(-x, zero, -z).normalized(), on_map)
    }

    #[inline(always)]
    fn blend(&self, ways: [V3<F>; 4]) -> V3<F> {
        let (own, weights) = (ways[0], self.weights());
        let (zero, one) = (own.x.zero(), own.x.one());
        let (beside, below) = (ways[1].y.above(-0.5), ways[2].y.above(-0.5));
        let open = [beside, below, beside & below & ways[3].y.above(-0.5)];
        let (mut x, mut z) = (own.x * weights[0], own.z * weights[0]);
        for corner in 1..4 {
            // Across a ridge the ways part, and their mean would lead nowhere.
            let way = ways[corner];
            let agreement = ((way.x * own.x + way.z * own.z - 0.2) * 2.5).saturate();
            let weight = (weights[corner] * agreement).only(open[corner - 1]);
            (x, z) = (x + way.x * weight, z + way.z * weight);
        }
        let along_x = own.z.abs().less(own.x.abs());
        let offset = F::select(along_x, self.offset[1], self.offset[0]);
        let high = (own.y * (1.0 / 3.0) + 0.1).floor();
        let aside = (F::select(along_x, z, x) / (x * x + z * z).sqrt().at_least(1e-6))
            .min(drift(high, -offset))
            .max(-drift(own.y - high * 3.0, offset));
        let ahead = (one - aside * aside).sqrt();
        let ahead = F::select(F::select(along_x, own.x, own.z).below(0.0), -ahead, ahead);
        V3::new(F::select(along_x, ahead, aside), zero, F::select(along_x, aside, ahead))
    }
}

/// The most that a direction may lean toward a [`Side`], from a point `away` from it past the cell's centre.
#[inline(always)]
fn drift<F: Real>(side: F, away: F) -> F {
    let berth = F::select(side.above(1.5), side.constant(0.25), side.constant(0.02));
    F::select(side.above(0.5), (away + 0.5 - berth) * 2.0, side.one()).at_most(0.95)
}

/// The direction from `point` on a map of `size`. `way` is told whether the cell is the point's own.
#[inline(always)]
pub(super) fn follow(
    size: [usize; 2],
    point: Vec2,
    sampling: Sampling,
    way: impl Fn(Cell, bool) -> Way,
) -> Vec2 {
    let place = Place::new(point.to_array(), size.map(|side| side as f32));
    let mut ways = [WALLED; 4];
    for (corner, [x, y]) in place.corners().into_iter().enumerate() {
        ways[corner] = way([x as u32 as usize, y as u32 as usize], corner == 0);
    }
    glam::Vec3::from(place.direction(ways, sampling)).xz()
}
