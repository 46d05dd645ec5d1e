//! A map as one kind of agent sees it.

use glam::{IVec2, Vec2};

use super::follow::{STEPS, stepped};
use super::{Cell, Map};

/// Ground on which an agent would brush a wall costs this many times as much.
const BRUSHING: u8 = 3;
/// The largest radius, in cells, that is kept clear.
const WIDEST: f32 = 64.0;
/// The places in a cell at which an agent is tried: its centre and its corners.
const TRIED: [[f32; 2]; 5] = [[0.0, 0.0], [-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];

/// One kind of agent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traveller {
    /// In metres. It takes no gap that is narrower than itself, and keeps this far from walls where it can.
    pub radius: f32,
    /// Pairs of a cost on the map and what that ground costs this agent; 0 bars it.
    pub costs: Vec<[u8; 2]>,
}

impl Traveller {
    /// Its radius in cells of this size.
    fn cells(&self, cell: f32) -> f32 {
        (self.radius / cell).clamp(0.0, WIDEST) - 1e-3
    }

    /// The cells that a change to those from `low` to `high` bears on.
    pub(super) fn touched(&self, map: &Map, cell: f32, [low, high]: [Cell; 2]) -> [Cell; 2] {
        let reach = self.cells(cell).ceil() as usize;
        [
            low.map(|at| at.saturating_sub(reach)),
            [0, 1].map(|axis| (high[axis] + reach).min(map.size()[axis] - 1)),
        ]
    }

    /// Calls `set` with what each cell from `low` to `high` costs it, on a map with cells of this size.
    pub(super) fn survey(
        &self,
        map: &Map,
        cell: f32,
        [low, high]: [Cell; 2],
        mut set: impl FnMut(Cell, u8),
    ) {
        let mut own: [u8; 256] = std::array::from_fn(|cost| cost as u8);
        self.costs.iter().for_each(|&[from, to]| own[usize::from(from)] = to);
        let cost = |cell| if map.holds(cell) { own[usize::from(map.cost(cell))] } else { 0 };
        let radius = self.cells(cell);
        let reach = if radius > 0.5 { radius.ceil() as i32 } else { 0 };
        let width = high[0] - low[0] + 1;

        // Each wall's face marks, in the cells round it, which of the places tried are too near.
        let too_near = |step: IVec2| {
            let gap = |at| ((step.as_vec2() + Vec2::from(at)).abs() - 0.5).max(Vec2::ZERO).length();
            (step, TRIED.iter().rev().fold(0, |bits, &at| bits << 1 | u8::from(gap(at) < radius)))
        };
        let square = |low: IVec2, high: IVec2| {
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
        };
        let stamp: Vec<_> =
            square(IVec2::splat(-reach), IVec2::splat(reach)).map(too_near).collect();
        let last = IVec2::new(width as i32 - 1, (high[1] - low[1]) as i32);
        let mut marks = vec![0_u8; if reach > 0 { width * (high[1] - low[1] + 1) } else { 0 }];
        for wall in square(IVec2::splat(-reach), last + reach).take_while(|_| reach > 0) {
            let is_open = |step| cost(stepped(low, wall + step)) > 0;
            if !is_open(IVec2::ZERO) && STEPS.into_iter().any(is_open) {
                for (at, bits) in stamp.iter().map(|&(step, bits)| (wall + step, bits)) {
                    if at == at.clamp(IVec2::ZERO, last) {
                        marks[at.y as usize * width + at.x as usize] |= bits;
                    }
                }
            }
        }
        for (index, at) in square(IVec2::ZERO, last).enumerate() {
            let factor = match marks.get(index).copied().unwrap_or(0) {
                0b11111 => 0,
                bits if bits & 1 == 1 => BRUSHING,
                _ => 1,
            };
            set(stepped(low, at), cost(stepped(low, at)).saturating_mul(factor));
        }
    }
}
