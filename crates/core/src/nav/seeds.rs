//! The cells whose values are known before a search starts.

use super::{Cell, Map, Metric};

/// A smooth front is too sharply curved to follow within this many cells of a goal.
pub(super) const EXACT_REACH: usize = 8;

/// Each goal's value, and for a smooth field the straight way to it from the even ground round it.
/// They are in order of their cells' indices, one to a cell.
pub(super) fn seeds(map: &Map, metric: Metric, goals: &[(Cell, f64)]) -> Vec<(u32, f64)> {
    let open = || goals.iter().filter(|(cell, _)| map.cost(*cell) > 0);
    let mut seeds: Vec<(u32, f64)> =
        open().map(|&(cell, value)| (map.index(cell) as u32, value)).collect();
    tidy(&mut seeds);
    if metric == Metric::Smooth {
        let is_goal =
            |index: usize| seeds.binary_search_by_key(&(index as u32), |seed| seed.0).is_ok();
        // Only the corners of a goal area curve its front.
        let is_corner = |index: usize| {
            [1, map.stride()].iter().all(|step| !is_goal(index - step) || !is_goal(index + step))
        };
        let corners: Vec<_> = open().filter(|(cell, _)| is_corner(map.index(*cell))).collect();
        for (&(goal, value), toward) in corners
            .into_iter()
            .flat_map(|goal| [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|toward| (goal, toward)))
        {
            seed_quadrant(map, goal, value, toward, &mut seeds);
        }
        tidy(&mut seeds);
    }
    seeds
}

/// Keeps the lowest value of each cell.
fn tidy(seeds: &mut Vec<(u32, f64)>) {
    seeds.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    seeds.dedup_by_key(|seed| seed.0);
}

/// Seeds each cell for which the whole rectangle between it and `goal` has the goal's own cost.
fn seed_quadrant(
    map: &Map,
    goal: Cell,
    value: f64,
    toward: [isize; 2],
    seeds: &mut Vec<(u32, f64)>,
) {
    let (cost, mut width) = (map.cost(goal), EXACT_REACH + 1);
    for down in 0..=EXACT_REACH {
        let cell = |across: usize| {
            [
                goal[0].wrapping_add_signed(across as isize * toward[0]),
                goal[1].wrapping_add_signed(down as isize * toward[1]),
            ]
        };
        width = (0..width).take_while(|&across| map.cost(cell(across)) == cost).count();
        let distance = |across: usize| ((across * across + down * down) as f64).sqrt();
        seeds.extend((0..width).map(|across| {
            (map.index(cell(across)) as u32, value + f64::from(cost) * distance(across))
        }));
    }
}
