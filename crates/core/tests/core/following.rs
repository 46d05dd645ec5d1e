//! Points that follow the cost to a goal.

use wildwind_core::nav::{Cell, Costs, Map, Metric, Sampling};
use wildwind_core::{Random, Vec2};

fn center([x, y]: Cell) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

/// The points of a walk to the goal's cell. It fails on a wall, a stall or an endless walk.
fn walk(map: &Map, costs: &Costs, start: Vec2, step: f32, sampling: Sampling) -> Vec<Vec2> {
    let mut points = vec![start];
    let cost = |point: Vec2| costs.at([point.x.floor() as usize, point.y.floor() as usize]);
    let longest = (3.0 * (cost(start) as f32 + 2.0) / step) as usize;
    while let Some(&point) = points.last().filter(|&&point| cost(point) > 0.0) {
        assert!(cost(point).is_finite(), "from {start}, it enters a wall at {point}");
        assert!(points.len() < longest, "from {start}, it is stuck at {point}");
        points.push(point + costs.direction(map, point, sampling) * step);
    }
    points
}

/// Walks to a random goal from random starts, and gives how many had a way.
fn walk_all_over(map: &Map, random: Random, starts: u64) -> usize {
    let size = Vec2::from(map.size().map(|side| side as f32));
    let point = |random: Random| Vec2::new(random.nth(0).unit(), random.nth(1).unit()) * size;
    let cell = |point: Vec2| [point.x as usize, point.y as usize];
    let goals = (0..).map(|n| cell(point(random.named("goal").nth(n))));
    let goal: Vec<Cell> = goals.filter(|&goal| map.cost(goal) > 0).take(1).collect();
    let costs = Costs::new(map, Metric::Smooth, &goal).unwrap();
    let starts = (0..starts).map(|n| (point(random.nth(n)), [0.33, 0.2, 0.07][n as usize % 3]));
    starts
        .filter(|&(start, _)| costs.at(cell(start)).is_finite())
        .inspect(|&(start, step)| drop(walk(map, &costs, start, step, Sampling::Blended)))
        .count()
}

#[test]
fn every_start_arrives_through_narrow_gaps_and_varied_costs() {
    let mut walks = 0;
    for seed in 0..60 {
        let random = Random::new(seed);
        let (walls, dearest) = (0.07 * (seed % 6) as f32, [1.0, 3.0, 255.0][seed as usize / 20]);
        let cost = |random: Random| match random.unit() < walls {
            true => 0,
            false => random.nth(1).between(1.0, dearest).round() as u8,
        };
        let costs: Vec<u8> = (0..48 * 40).map(|n| cost(random.named("cells").nth(n))).collect();
        walks += walk_all_over(&Map::new([48, 40], &costs).unwrap(), random, 300);
    }
    assert!(walks > 10_000, "only {walks} starts had a way");
}

#[test]
fn lines_are_straight_in_the_open() {
    let map = Map::new([201, 201], &[1; 201 * 201]).unwrap();
    let (costs, goal) =
        (Costs::new(&map, Metric::Smooth, &[[100, 100]]).unwrap(), center([100; 2]));
    for degrees in (0..360).step_by(7) {
        let outward = Vec2::from_angle((degrees as f32).to_radians());
        let points = walk(&map, &costs, goal + 90.0 * outward, 0.2, Sampling::Blended);
        let astray = points.iter().map(|&p| (p - goal).perp_dot(outward).abs()).fold(0.0, f32::max);
        assert!(astray < 1.0, "at {degrees} degrees it strays {astray} cells in 90");
        assert!(points.len() as f32 * 0.2 < 90.1);
    }
}

#[test]
fn blending_oscillates_far_less_than_the_nearest_cell() {
    let mut map = Map::new([120, 120], &[1; 120 * 120]).unwrap();
    for (x, y) in (0..120).flat_map(|x| (0..120).map(move |y| (x, y))) {
        let in_pillar = (center([x % 30, y % 30]) - 15.0).length() < 6.0;
        map.set([x, y], u8::from(!in_pillar));
    }
    let costs = Costs::new(&map, Metric::Smooth, &[[2, 3]]).unwrap();
    // Oscillation is how much the rate of turning changes from step to step.
    let [nearest, blended] = [Sampling::Nearest, Sampling::Blended].map(|sampling| {
        let jerks = (0..50).map(|n| {
            let mut point = Vec2::new(118.3, 20.0 + 2.0 * n as f32);
            let headings: Vec<Vec2> = (0..1000)
                .map(|_| {
                    point += costs.direction(&map, point, Sampling::Blended) * 0.1;
                    costs.direction(&map, point, sampling)
                })
                .collect();
            headings.windows(3).map(|h| (h[0] + h[2] - 2.0 * h[1]).length()).sum::<f32>()
        });
        jerks.sum::<f32>()
    });
    assert!(nearest > 3.0 * blended, "nearest {nearest}, blended {blended}");
}
