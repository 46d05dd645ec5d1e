//! Paths for one traveller.

use wildwind_core::Random;
use wildwind_core::nav::{Cell, Costs, Finder, Map, Metric, Path};

use crate::routes::{cells, map_of, random_map};

/// Blocks and specks, over more than one word of bits each way.
fn blocks(seed: u32) -> Map {
    let (random, side) = (Random::new(seed), 1 + seed as usize % 7);
    map_of([126, 131], |[x, y]| {
        let wall = random.nth((x / side) as u64).nth((y / side) as u64).unit() < 0.3;
        if wall && [x, y] != [5, 5] { 0 } else { 3 }
    })
}

fn maps() -> impl Iterator<Item = Map> {
    let small =
        (0..18).map(|seed| random_map(Random::new(seed), [1.0, 3.0, 255.0][seed as usize % 3]));
    small.chain((0..7).map(blocks))
}

/// The cost of stepping through a path's cells, none of which may be a wall or cut a corner.
fn walk(map: &Map, path: &Path, ends: [Cell; 2]) -> f64 {
    let cells: Vec<Cell> = path.cells().collect();
    assert_eq!([cells[0], cells[cells.len() - 1]], ends);
    let step = |(&[x, y], &[u, v]): (&Cell, &Cell)| {
        assert_eq!(x.abs_diff(u).max(y.abs_diff(v)), 1);
        assert!([[u, v], [x, v], [u, y]].iter().all(|&cell| map.cost(cell) > 0));
        let mean = f64::from(map.cost([x, y])).midpoint(map.cost([u, v]).into());
        mean * ((x.abs_diff(u) + y.abs_diff(v)) as f64).sqrt()
    };
    cells.iter().zip(&cells[1..]).map(step).sum()
}

#[test]
fn an_octile_path_costs_what_the_whole_field_says_and_a_smooth_one_no_more() {
    for (map, prepare) in maps().zip([Finder::new, Finder::for_many].into_iter().cycle()) {
        let (costs, mut finder) =
            (Costs::new(&map, Metric::Octile, &[[5, 5]]).unwrap(), prepare(&map));
        for start in cells(map.size()).step_by(map.size()[0] / 4) {
            let (ends, best) = ([start, [5, 5]], costs.at(start));
            let Some(path) = finder.find(Metric::Octile, start, [5, 5]) else {
                assert!(best.is_infinite());
                continue;
            };
            assert!((path.length - best).abs() < 1e-6, "{} for {best}", path.length);
            assert!((walk(&map, path, ends) - best).abs() < 1e-6);
            let smooth = finder.find(Metric::Smooth, start, [5, 5]).unwrap();
            assert!(smooth.length <= best + 1e-6 && walk(&map, smooth, ends) >= best - 1e-6);
        }
    }
}

#[test]
fn a_smooth_path_is_taut_round_a_wall() {
    let mut finder = Finder::new(&map_of([140, 100], |[x, y]| u8::from(x != 60 || y > 70)));
    let exact = 49.5_f64.hypot(50.5) + 1.0 + 69.5_f64.hypot(30.5);
    let length = finder.find(Metric::Smooth, [10, 20], [130, 40]).unwrap().length;
    assert!((exact..1.01 * exact).contains(&length), "{length} for {exact}");
    let clear = finder.find(Metric::Smooth, [1, 2], [41, 32]).unwrap();
    assert!(clear.corners.len() == 2 && (clear.length - 50.0).abs() < 1e-9);
}

#[test]
fn there_is_no_path_from_a_wall_or_off_the_map() {
    let mut finder = Finder::new(&map_of([3, 1], |[x, _]| u8::from(x != 1)));
    for other in [[1, 0], [2, 0], [3, 0], [0, usize::MAX]] {
        assert_eq!(finder.find(Metric::Smooth, other, [0, 0]), None);
        assert_eq!(finder.find(Metric::Octile, [0, 0], other), None);
    }
}
