//! Brushes, and the removal of sinks and sources.

use wildwind_core::field::{Brush, Grid, GridDef, GridEdge, Slice, StrokeDef};
use wildwind_core::{Random, Vec3, World};

use crate::support::on_threads;

const BRUSHES: [Brush; 6] =
    [Brush::Comb, Brush::Attract, Brush::Repel, Brush::Swirl, Brush::Smooth, Brush::Erase];

fn filled(resolution: [usize; 3], value: impl Fn(Vec3, u64) -> Vec3) -> Grid {
    let mut grid = Grid::zeros(resolution).unwrap();
    grid.flat = resolution[1] == 1;
    for (index, cell) in grid.cells_from(0).enumerate() {
        grid.values_mut()[index] = value(grid.center(cell), index as u64);
    }
    grid
}

fn noise(resolution: [usize; 3]) -> Grid {
    filled(resolution, |_, index| Random::new(3).nth(index).in_cube())
}

fn painted(mut grid: Grid, stroke: &StrokeDef) -> Grid {
    grid.paint(stroke).unwrap();
    grid
}

fn farthest(a: &Grid, b: &Grid) -> f32 {
    a.values().iter().zip(b.values()).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// The greatest divergence by central differences, over the cells that have them.
fn divergence(grid: &Grid, wraps: bool) -> f32 {
    let size = grid.resolution();
    let axes = || (0..3).filter(|&axis| size[axis] > 2);
    let inner =
        |cell: &[usize; 3]| wraps || axes().all(|axis| (1..size[axis] - 1).contains(&cell[axis]));
    let at = |cell: [usize; 3]| {
        let slope = |axis: usize| {
            let [before, after] = [size[axis] - 1, 1].map(|step| {
                let mut other = cell;
                other[axis] = (cell[axis] + step) % size[axis];
                grid.values()[grid.index(other)][axis]
            });
            (after - before) / (2.0 * grid.cell_size()[axis])
        };
        axes().map(slope).sum::<f32>().abs()
    };
    grid.cells_from(0).filter(inner).map(at).fold(0.0, f32::max)
}

#[test]
fn incompressible_leaves_no_divergence_at_any_resolution() {
    for seed in 0..60 {
        let random = Random::new(seed);
        let side = |axis, most| random.nth(axis).between(1.0, most) as usize;
        let resolution = match seed % 2 {
            0 => [side(0, 150.0), 1, side(2, 150.0)],
            _ => [0, 1, 2].map(|axis| side(axis, 26.0)),
        };
        let edge = if seed % 3 == 0 { GridEdge::Repeat } else { GridEdge::Zero };
        let mut grid = noise(resolution);
        grid.max *= random.named("cells").in_cube().map(|power| 5.0_f32.powf(power));
        let before = divergence(&grid, edge == GridEdge::Repeat);
        grid.make_incompressible(edge).unwrap();
        let after = divergence(&grid, edge == GridEdge::Repeat);
        assert!(after <= 1e-5 * before, "{resolution:?} {edge:?}: {before} to {after}");
    }
}

#[test]
fn incompressible_removes_a_source_and_keeps_the_swirl_round_it() {
    let swirl = |p: Vec3| Vec3::new(p.z - 32.0, 0.0, 32.0 - p.x) / 32.0 + Vec3::X;
    let source = |p: Vec3| {
        let offset = (p - 32.0).with_y(0.0) / 8.0;
        offset * (-offset.length_squared()).exp()
    };
    let clean = filled([64, 1, 64], |p, _| swirl(p));
    for (share, slack) in [(0.0, 1e-6), (1.0, 0.005)] {
        let mut grid = filled([64, 1, 64], |p, _| swirl(p) + share * source(p));
        grid.make_incompressible(GridEdge::Zero).unwrap();
        assert!(farthest(&grid, &clean) < slack, "{}", farthest(&grid, &clean));
    }
}

#[test]
fn incompressible_gives_the_same_bits_on_any_threads() {
    let solve = || {
        let mut grid = noise([21, 12, 17]);
        grid.make_incompressible(GridEdge::Zero).map(|()| grid).unwrap()
    };
    assert_eq!(on_threads(1, solve), on_threads(3, solve));
}

#[test]
fn a_stroke_does_not_depend_on_how_densely_it_was_sampled() {
    let corners = [Vec3::new(4.0, 3.0, 5.0), Vec3::new(20.0, 6.0, 9.0), Vec3::new(12.0, 4.0, 26.0)];
    let uneven = |pair: &[Vec3]| [0.0, 0.0, 0.01, 0.3, 0.35, 0.9].map(|t| pair[0].lerp(pair[1], t));
    let dense: Vec<Vec3> = corners.windows(2).flat_map(uneven).chain([corners[2]]).collect();
    for (brush, layers) in BRUSHES.into_iter().flat_map(|brush| [(brush, 1), (brush, 9)]) {
        let start = noise([30, layers, 30]);
        let [sparse, dense] = [corners.to_vec(), dense.clone()].map(|points| {
            let stroke =
                StrokeDef { brush, points, radius: 4.0, strength: 0.6, ..Default::default() };
            painted(start.clone(), &stroke)
        });
        assert!(farthest(&sparse, &dense) < 1e-3 && farthest(&sparse, &start) > 0.3, "{brush:?}");
    }
}

#[test]
fn each_brush_does_what_it_says_and_only_within_its_radius() {
    let (start, center) = (filled([21, 1, 21], |_, _| Vec3::Z), Vec3::new(10.5, 0.5, 10.5));
    let wanted = [
        2.0 * Vec3::Y,
        Vec3::Z - 2.0 * Vec3::X,
        Vec3::Z + 2.0 * Vec3::X,
        -Vec3::Z,
        Vec3::Z,
        Vec3::ZERO,
    ];
    for (brush, wanted) in BRUSHES.into_iter().zip(wanted) {
        let (points, direction) = (vec![center.with_y(40.0)], Some(Vec3::Y));
        let dab = StrokeDef {
            brush,
            points,
            direction,
            radius: 6.0,
            falloff: 0.4,
            speed: 2.0,
            ..Default::default()
        };
        let grid = painted(start.clone(), &dab);
        assert!(grid.values()[grid.index([13, 0, 10])].abs_diff_eq(wanted, 1e-5), "{brush:?}");
        let mut outside =
            grid.cells_from(0).filter(|&cell| grid.center(cell).distance(center) >= 6.0);
        assert!(outside.all(|cell| grid.values()[grid.index(cell)] == Vec3::Z));
    }
}

#[test]
fn smooth_evens_out_noise_on_its_own_slice_alone() {
    let (start, points) = (noise([16, 16, 16]), vec![Vec3::splat(5.2)]);
    let dab = StrokeDef {
        brush: Brush::Smooth,
        points,
        radius: 20.0,
        falloff: 0.0,
        slice: Some(Slice::Z),
        ..Default::default()
    };
    let grid = painted(start.clone(), &dab);
    for (cell, (now, before)) in grid.cells_from(0).zip(grid.values().iter().zip(start.values())) {
        assert!(if cell[2] == 5 { now.length() < 0.3 } else { now == before }, "{cell:?}");
    }
}

#[test]
fn a_faulty_stroke_is_named() {
    let dab = StrokeDef { points: vec![Vec3::ONE], ..Default::default() };
    let endless = StrokeDef { points: vec![Vec3::ZERO, Vec3::X * 1e8], ..Default::default() };
    for stroke in [StrokeDef::default(), dab, endless] {
        let grid =
            GridDef { resolution: Some([4; 3]), strokes: vec![stroke], ..Default::default() };
        let problem = World::default().sampler(&grid.into()).err().unwrap();
        assert_eq!(problem.place(), "strokes[0].points");
    }
}
