//! Forests: where their trees stand, and how they move.

use wildwind_core::field::{Field, WindDef};
use wildwind_core::frame::Instances;
use wildwind_core::param::File;
use wildwind_core::tree::Species;
use wildwind_core::*;

use crate::support::*;

/// A species that is quick to grow.
fn sapling() -> File<Species> {
    let mut species = Species::default();
    species.levels.truncate(3);
    species.into()
}

fn wood() -> ForestDef {
    ForestDef { species: vec![sapling()], individuals: 1, near_trees: 0, ..Default::default() }
}

fn gale(gusts: f32) -> Option<Field> {
    let wind =
        WindDef { speed: 14.0.into(), gusts: gusts.into(), gust_size: 20.0, ..Default::default() };
    Some(wind.into())
}

fn world_of(def: ForestDef) -> World {
    let mut world = world_at(30.0);
    world.add("wood", def).unwrap();
    world
}

fn values(trees: &Instances, channel: &str) -> Vec<f32> {
    trees.channel(channel).unwrap().values.clone()
}

fn feet(world: &World) -> Vec<Vec3> {
    values(&agents(world, "wood"), "foot").chunks(3).map(Vec3::from_slice).collect()
}

/// Each treetop's x, step by step, once the start has died away.
fn tracks(world: &mut World, steps: usize) -> Vec<Vec<f32>> {
    run(world, 150);
    let mut tracks = vec![Vec::new(); feet(world).len()];
    for _ in 0..steps {
        world.step();
        tracks
            .iter_mut()
            .zip(agents(world, "wood").position)
            .for_each(|(track, top)| track.push(top.x));
    }
    tracks
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let [a, b] = [a, b].map(|all| {
        let mean = all.iter().map(|&x| f64::from(x)).sum::<f64>() / all.len() as f64;
        all.iter().map(|&x| f64::from(x) - mean).collect::<Vec<_>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    (dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()) as f32
}

#[test]
fn trees_keep_their_spacing_and_leave_no_holes() {
    let feet = feet(&world_of(ForestDef { spacing: 4.0, ..wood() }));
    for (index, foot) in feet.iter().enumerate() {
        assert!(foot.abs().max_element() <= 40.0 && foot.y == 0.0);
        assert!(feet[..index].iter().all(|other| other.distance(*foot) > 3.999));
    }
    for place in points(500, 36.0) {
        assert!(feet.iter().any(|foot| foot.distance(place.with_y(0.0)) < 6.0));
    }
}

#[test]
fn masks_choose_among_the_same_places() {
    let all = feet(&world_of(ForestDef { spacing: 2.0, ..wood() }));
    let world = world_of(ForestDef {
        spacing: 2.0,
        density: 0.5.into(),
        height: Some(7.0.into()),
        species: vec![sapling(); 3],
        shares: [3.0, 0.0, 1.0].map(Field::from).into(),
        ..wood()
    });
    let some = feet(&world);
    assert!((some.len() as f32 / all.len() as f32 - 0.5).abs() < 0.05);
    assert!(some.iter().all(|foot| foot.y == 7.0 && all.contains(&foot.with_y(0.0))));
    let species = values(&agents(&world, "wood"), "species");
    let share =
        |kind| species.iter().filter(|&&each| each == kind).count() as f32 / some.len() as f32;
    assert!((share(0.0) - 0.75).abs() < 0.06 && share(1.0) == 0.0);
}

#[test]
fn trees_stand_on_a_terrain_and_out_of_its_water() {
    let mut world = World::default();
    let hill = field::SphereDef { radius: 5.0.into(), falloff: 30.0.into(), ..Default::default() };
    world.set_fields(named([("hill", hill.into())])).unwrap();
    let height = Field::expression("10 * hill");
    let water = Some(WaterDef { level: 2.0.into(), ..Default::default() });
    let (min, max) = (Vec3::splat(-50.0), Vec3::splat(50.0));
    world
        .add("isle", TerrainDef { height: height.clone(), min, max, water, ..Default::default() })
        .unwrap();
    world.add("wood", ForestDef { terrain: Some("isle".into()), ..wood() }).unwrap();
    let (feet, ground) = (feet(&world), world.sampler(&height).unwrap());
    assert!(feet.len() > 20);
    assert!(feet.iter().all(|foot| foot.y > 2.0 && foot.y == ground.at(foot.with_y(0.0)).x));
}

#[test]
fn no_two_trees_move_in_unison() {
    let tracks =
        tracks(&mut world_of(ForestDef { wind: gale(0.3), count: Some(70), ..wood() }), 400);
    for (index, track) in tracks.iter().enumerate() {
        assert!(track.iter().any(|x| (x - track[0]).abs() > 1e-3), "tree {index} is still");
        assert!(tracks[..index].iter().all(|other| correlation(track, other) < 0.98));
    }
}

#[test]
fn gusts_cross_at_the_speed_of_the_wind() {
    let (min, max) = (Some(Vec3::X * -60.0), Some(Vec3::X * 60.0));
    let row = ForestDef { min, max, size_variation: 0.0, heading_variation: 0.0, ..wood() };
    let mut world = world_of(ForestDef { wind: gale(0.3), ..row });
    let (feet, tracks) = (feet(&world), tracks(&mut world, 900));
    let by_x = |a: &usize, b: &usize| feet[*a].x.total_cmp(&feet[*b].x);
    let (first, last) =
        ((0..feet.len()).min_by(by_x).unwrap(), (0..feet.len()).max_by(by_x).unwrap());
    let fit = |lag: &usize| correlation(&tracks[first][..500], &tracks[last][*lag..][..500]);
    let lag = (0..400).max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap();
    let speed = (feet[last].x - feet[first].x) / (lag as f32 / 30.0);
    assert!((speed - 14.0).abs() < 0.3, "{speed} m/s");
}

#[test]
fn few_segments_lean_as_far_as_all() {
    let (min, max) = (Some(Vec3::ZERO), Some(Vec3::ZERO));
    let lone = ForestDef { min, max, size_variation: 0.0, heading_variation: 0.0, ..wood() };
    let lean = |segments| {
        let mut world = world_of(ForestDef { wind: gale(0.0), segments, ..lone.clone() });
        let rest = agents(&world, "wood").position[0];
        run(&mut world, 300);
        (agents(&world, "wood").position[0] - rest, rest.y)
    };
    let ((coarse, height), (full, _)) = (lean(wood().segments), lean(10_000));
    assert!(full.x > 0.01 && coarse.x > 0.3 * full.x, "{coarse} and {full}");
    assert!(coarse.distance(full) < 0.02 * height);
}

/// A camera that flies across the forest.
fn flyover(simd: Simd) -> World {
    let at = keyed(&[(0.0, Vec3::X * -40.0), (4.0, Vec3::X * -40.0), (6.0, Vec3::X * 40.0)]);
    let wood =
        ForestDef { wind: gale(0.3), near_trees: 4, near_segments: 60, individuals: 2, ..wood() };
    let camera = CameraDef { at: Some(Anchor::Point(at)), ..Default::default() };
    Scene { rate: 30.0, forests: named([("wood", wood)]), camera, ..Default::default() }
        .world(simd)
        .unwrap()
}

#[test]
fn detail_follows_the_focus_with_no_jump() {
    let mut world = flyover(Simd::default());
    let (feet, mut shares) = (feet(&world), vec![0.0; 200]);
    for step in 1..=420 {
        world.step();
        let mut now = vec![0.0; shares.len()];
        let closeups = thing(&world, "wood").copies.unwrap().closeups;
        closeups.iter().for_each(|closeup| now[closeup.stand as usize] = closeup.share);
        assert!(shares.iter().zip(&now).all(|(a, b): (&f32, _)| (a - b).abs() < 0.02));
        shares = now;
        if step == 110 || step == 420 {
            assert_eq!(closeups.len(), 4);
            for closeup in closeups {
                let foot = feet[closeup.stand as usize];
                assert!(closeup.share == 1.0 && foot.distance(world.view().eye) < 16.0);
                assert!(closeup.pose.len() > 40 && closeup.pose[0].position == foot);
            }
        }
    }
}

#[test]
fn a_forest_has_the_same_bits_everywhere_and_allocates_nothing() {
    let hash = on_threads(1, || {
        let mut world = flyover(Simd::default());
        run(&mut world, 2);
        assert_eq!(allocation_counter::measure(|| run(&mut world, 248)).count_total, 0);
        world.hash()
    });
    for simd in Simd::available() {
        let mut world = flyover(simd);
        on_threads(3, || run(&mut world, 140));
        let snapshot = world.snapshot();
        run(&mut world, 110);
        assert_eq!(world.hash(), hash);
        world.restore(&snapshot);
        world.set_fields(Default::default()).unwrap();
        run(&mut world, 110);
        assert_eq!(world.hash(), hash);
    }
}

#[test]
fn a_bad_forest_is_refused_by_its_key() {
    let place = |def: ForestDef| World::default().add("wood", def).unwrap_err().place();
    let faults = [
        ("species", ForestDef { species: Vec::new(), ..wood() }),
        ("shares", ForestDef { shares: vec![1.0.into(); 2], ..wood() }),
        ("count", ForestDef { count: Some(5000), ..wood() }),
        ("spacing", ForestDef { spacing: 0.01, ..wood() }),
        ("max", ForestDef { max: Some(Vec3::splat(-50.0)), ..wood() }),
        ("terrain", ForestDef { terrain: Some("moon".into()), ..wood() }),
        ("density", ForestDef { density: Field::uniform(Vec3::X), ..wood() }),
        ("segments", ForestDef { spacing: 1.0, segments: 10_000, ..wood() }),
    ];
    for (key, def) in faults {
        assert_eq!(place(def), format!("forests.wood.{key}"));
    }
}
