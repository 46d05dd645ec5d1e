//! Fields of cost to a goal.

use std::f64::consts::SQRT_2;

use wildwind_core::Random;
use wildwind_core::nav::{Cell, Costs, Map, Metric};

pub fn map_of(size: [usize; 2], cost: impl Fn(Cell) -> u8) -> Map {
    Map::new(size, &cells(size).map(cost).collect::<Vec<_>>()).unwrap()
}

pub fn cells([width, height]: [usize; 2]) -> impl Iterator<Item = Cell> + Clone {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// Walls here and there, and costs up to `most`. The cell 5,5 is open.
pub fn random_map(random: Random, most: f32) -> Map {
    let chance = |[x, y]: Cell| random.nth(x as u64).nth(y as u64);
    map_of([37, 29], |cell| {
        if cell != [5, 5] && chance(cell).unit() < 0.3 * random.unit() {
            0
        } else {
            chance(cell).nth(0).between(1.0, most + 1.0) as u8
        }
    })
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn close(a: f64, b: f64, share: f64) -> bool {
    a == b || (a - b).abs() <= share * a.min(b)
}

#[test]
fn octile_costs_are_what_relaxing_every_step_gives() {
    for (seed, most) in (0..12).zip([1.0, 3.0, 255.0].into_iter().cycle()) {
        let map = random_map(Random::new(seed), most);
        let mut best = vec![vec![f64::INFINITY; 29]; 37];
        best[5][5] = 0.0;
        for (_, [x, y]) in
            (0..120).flat_map(|round| cells(map.size()).map(move |cell| (round, cell)))
        {
            for [u, v] in
                cells([3, 3]).map(|[dx, dy]| [(x + dx).wrapping_sub(1), (y + dy).wrapping_sub(1)])
            {
                if [[x, y], [u, v], [x, v], [u, y]].iter().all(|&cell| map.cost(cell) > 0) {
                    let mean = (f64::from(map.cost([x, y])) + f64::from(map.cost([u, v]))) / 2.0;
                    best[x][y] = best[x][y]
                        .min(best[u][v] + mean * if u != x && v != y { SQRT_2 } else { 1.0 });
                }
            }
        }
        let costs = Costs::new(&map, Metric::Octile, &[[5, 5]]).unwrap();
        assert!(
            cells(map.size()).all(|[x, y]| close(costs.at([x, y]), best[x][y], 1e-12)),
            "seed {seed}"
        );
    }
}

#[test]
fn smooth_costs_in_the_open_are_straight_lines_to_the_nearest_goal() {
    let (map, goals) = (map_of([300, 260], |_| 3), [[40, 50], [250, 200]]);
    let costs = Costs::new(&map, Metric::Smooth, &goals).unwrap();
    for cell in cells(map.size()) {
        let straight = goals.map(|goal| distance(goal.map(|v| v as f64), cell.map(|v| v as f64)));
        assert!(close(costs.at(cell), 3.0 * straight[0].min(straight[1]), 0.006), "{cell:?}");
    }
}

#[test]
fn smooth_costs_behind_a_wall_are_the_shortest_way_round_it() {
    for (goal, end) in [([20, 20], 60), ([45, 10], 30), ([10, 40], 42)] {
        let map = map_of([140, 100], |[x, y]| u8::from(x != 60 || y > end));
        let costs = Costs::new(&map, Metric::Smooth, &[goal]).unwrap();
        let (goal, near, far) =
            (goal.map(|v| v as f64), [59.5, end as f64 + 0.5], [60.5, end as f64 + 0.5]);
        for cell in cells([140, end + 1]).filter(|[x, _]| *x > 60) {
            let exact = distance(goal, near) + 1.0 + distance(far, cell.map(|v| v as f64));
            // A way passes through cells' centres, so a sharp turn round a wall's end adds most of a cell.
            assert!(
                close(costs.at(cell), exact, 0.02)
                    || exact < 40.0 && (costs.at(cell) - exact).abs() < 0.8,
                "{} for {exact} at {cell:?}",
                costs.at(cell)
            );
        }
    }
}

#[test]
fn both_metrics_reach_the_same_cells() {
    for map in (0..20).map(|seed| random_map(Random::new(seed), 9.0)) {
        let [smooth, octile] = [Metric::Smooth, Metric::Octile]
            .map(|metric| Costs::new(&map, metric, &[[5, 5]]).unwrap());
        assert!(
            cells(map.size())
                .all(|cell| smooth.at(cell).is_finite() == octile.at(cell).is_finite())
        );
    }
}

#[test]
fn a_repair_gives_what_a_rebuild_gives() {
    for (seed, most) in (0..36).zip([1.0, 4.0, 255.0].into_iter().cycle()) {
        let (random, metric) =
            (Random::new(seed), [Metric::Smooth, Metric::Octile][seed as usize % 2]);
        let mut map = random_map(random, most);
        let goals = vec![([5, 5], 0.0), ([30, 20], 12.5)];
        let mut costs = Costs::with_head_starts(&map, metric, goals.clone());
        for edit in (0..40).map(|edit| random.named("edit").nth(edit)) {
            let low = [0, 1].map(|axis| edit.nth(axis).between(0.0, 35.0) as usize);
            let size = [2, 3].map(|axis| edit.nth(axis).between(1.0, 9.0) as usize);
            let cost =
                if edit.unit() < 0.4 { 0 } else { edit.nth(4).between(1.0, most + 1.0) as u8 };
            cells(size).for_each(|[x, y]| map.set([low[0] + x, low[1] + y], cost));

            let (before, mut told) = (costs.clone(), Vec::new());
            costs.repair(&map, [low, [low[0] + size[0] - 1, low[1] + size[1] - 1]], |cell| {
                told.push(cell)
            });
            let fresh = Costs::with_head_starts(&map, metric, goals.clone());
            for cell in cells(map.size()) {
                assert!(
                    close(costs.at(cell), fresh.at(cell), 1e-5),
                    "seed {seed}: {} for {} at {cell:?}",
                    costs.at(cell),
                    fresh.at(cell)
                );
                assert!(costs.at(cell) == before.at(cell) || told.contains(&cell));
            }
        }
    }
}

#[test]
fn a_goal_in_a_wall_or_off_the_map_is_refused() {
    let map = map_of([3, 2], |[x, _]| x as u8);
    let refusal = |goal| Costs::new(&map, Metric::Smooth, &[goal]).err().unwrap().message;
    assert!(refusal([0, 1]).contains("in a wall") && refusal([3, 0]).contains("off the map"));
}
