//! What a cell's cost to the goal is, given its neighbours'.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::choice;

choice! {
    /// How the length of a way is measured. A step costs its length times the mean of its two cells' costs.
    pub enum Metric {
        /// At any angle.
        Smooth = "smooth",
        /// In steps to the eight neighbours. A diagonal step needs both cells beside it to be open.
        Octile = "octile",
    }
}

/// Half of each cost. A wall's is infinite, so no step onto one is ever the cheapest.
pub(super) static HALF: [f64; 256] = {
    let (mut halves, mut cost) = ([f64::INFINITY; 256], 1);
    while cost < 256 {
        halves[cost] = cost as f64 / 2.0;
        cost += 1;
    }
    halves
};

/// The three rows of three round a cell.
#[inline(always)]
pub(super) fn around<T: Copy>(values: &[T], cell: usize, stride: usize) -> [[T; 3]; 3] {
    let three = |middle: usize| {
        let row = &values[middle - 1..middle + 2];
        [row[0], row[1], row[2]]
    };
    [three(cell - stride), three(cell), three(cell + stride)]
}

/// What an octile step from the middle of `costs` to the cell at `row` and `column` costs.
#[inline(always)]
pub(super) fn octile_step(costs: &[[u8; 3]; 3], row: usize, column: usize) -> f64 {
    if row == 1 || column == 1 {
        return HALF[usize::from(costs[1][1])] + HALF[usize::from(costs[row][column])];
    }
    let mask = |cost: u8| u8::from(cost != 0).wrapping_neg();
    let beyond = costs[row][column] & mask(costs[row][1]) & mask(costs[1][column]);
    (HALF[usize::from(costs[1][1])] + HALF[usize::from(beyond)]) * SQRT_2
}

/// The any-angle cost of a step onto a cell's neighbour, when a cell beside it is `lower` by so much.
///
/// The way comes from the best point between the two, as in Tsitsiklis's scheme on eight neighbours (1995).
/// Past 45 degrees it comes from the lower cell itself, and just touches the corner between.
#[inline(always)]
pub(super) fn smooth_step(cost: f64, lower: f64) -> f64 {
    // The limit is above any cost, and keeps infinities from meeting.
    let lower = if lower < 256.0 { lower } else { 256.0 };
    let slanted = if lower < cost * FRAC_1_SQRT_2 { lower } else { cost * FRAC_1_SQRT_2 };
    let beyond = if lower < cost { lower } else { cost } - slanted;
    (cost * cost - slanted * slanted).sqrt() - beyond
}

/// How much lower than `own` the lower of two cells is, or zero.
#[inline(always)]
pub(super) fn drop_to(own: f64, [a, b]: [f64; 2]) -> f64 {
    let drop = own - if a < b { a } else { b };
    if drop > 0.0 { drop } else { 0.0 }
}

impl Metric {
    /// The least that a step can add, at a cost of 1. Cells this close in value cannot depend on each other.
    pub(super) fn least_step(self) -> f64 {
        match self {
            Self::Smooth => 0.414,
            Self::Octile => 0.999,
        }
    }

    /// The value that the middle cell should have, given the `values` and `costs` round it.
    #[inline(always)]
    pub(super) fn value_among(self, values: &[[f64; 3]; 3], costs: &[[u8; 3]; 3]) -> f64 {
        let through = |row: usize, column: usize| match self {
            Self::Octile => values[row][column] + octile_step(costs, row, column),
            Self::Smooth => {
                let beside = if row == 1 {
                    [values[0][column], values[2][column]]
                } else {
                    [values[row][0], values[row][2]]
                };
                values[row][column]
                    + smooth_step(
                        octile_step(costs, row, column),
                        drop_to(values[row][column], beside),
                    )
            }
        };
        let least = |a: f64, b: f64| if b < a { b } else { a };
        let straight =
            least(least(through(0, 1), through(2, 1)), least(through(1, 0), through(1, 2)));
        match self {
            Self::Smooth => straight,
            Self::Octile => least(
                straight,
                least(least(through(0, 0), through(0, 2)), least(through(2, 0), through(2, 2))),
            ),
        }
    }
}
