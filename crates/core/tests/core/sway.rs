use std::f32::consts::{PI, TAU};

use wildwind_core::field::{BoxDef, Field, WindDef};
use wildwind_core::tree::{Detail, Loads, Point, Skeleton, Species, TreeDef};
use wildwind_core::*;

use crate::support::*;

/// Ten metres of wood 0.1 m in radius, along each of `directions` from one root.
fn poles(segments: u32, directions: &[Vec3]) -> TreeDef {
    let mut points = vec![Point::default()];
    for (&direction, index) in
        directions.iter().flat_map(|direction| (1..=segments).map(move |index| (direction, index)))
    {
        let parent = if index == 1 { 0 } else { points.len() as u32 - 1 };
        points.push(Point {
            parent,
            position: direction * 10.0 * index as f32 / segments as f32,
            radius: 0.1,
            ..Point::default()
        });
    }
    TreeDef { skeleton: Some(Skeleton::new(points).unwrap().into()), ..Default::default() }
}

fn standing(def: TreeDef, wind: Field, rate: f64) -> World {
    let mut world = world_at(rate);
    world.add("tree", TreeDef { wind: Some(wind), ..def }).unwrap();
    world
}

fn pose(world: &World) -> Vec<Vec3> {
    thing(world, "tree").pose.iter().map(|joint| joint.position).collect()
}

#[test]
fn a_pole_bends_rings_and_settles_as_a_cantilever_does() {
    let (stiffness, mass, load) =
        (8e9 * PI * 1e-4 / 4.0, 700.0 * PI * 0.01, 0.5 * 1.2 * 0.2 * 100.0);
    let deflection = load * 1e4 / (8.0 * stiffness);
    let angular = 3.516 * (stiffness / (mass * 1e4)).sqrt();
    // The wood's own damping, and the air's: twice the drag over the speed.
    let decay = 0.02 * angular * angular / 2.0 + load / 10.0 / mass;

    let slanted = Vec3::new(1.0, 2.0, 2.0) / 3.0;
    for (segments, along, across) in
        [(20, Vec3::Y, Vec3::X), (100, slanted, Vec3::new(2.0, 1.0, -2.0) / 3.0)]
    {
        let mut world = standing(poles(segments, &[along]), Field::uniform(across * 10.0), 60.0);
        let off_centre = |_| {
            world.step();
            pose(&world)[segments as usize].dot(across) - deflection
        };
        let tip: Vec<f32> = (0..1200).map(off_centre).collect();
        let peaks: Vec<usize> =
            (1..500).filter(|&i| tip[i - 1] < tip[i] && tip[i] >= tip[i + 1]).collect();
        let (first, last) = (peaks[0], peaks[peaks.len() - 1]);
        let seconds = (last - first) as f32 / 60.0;
        assert!(tip[1199].abs() < 0.01 * deflection, "{} from {deflection}", tip[1199]);
        assert!(((peaks.len() - 1) as f32 / seconds / (angular / TAU) - 1.0).abs() < 0.02);
        assert!(((tip[first] / tip[last]).ln() / seconds / decay - 1.0).abs() < 0.1);
    }
}

#[test]
fn a_fork_bends_its_trunk_by_the_load_on_all_its_branches() {
    // Forty stiff twigs, more than two bundles of lanes, stand in a fan on one thin trunk segment.
    let trunk = Point { parent: 0, position: Vec3::Y, radius: 0.03, ..Point::default() };
    let twig = |index: u32| {
        let (sin, cos) = (index as f32 / 20.0 - 1.0).sin_cos();
        Point {
            parent: 1,
            position: Vec3::new(0.0, 1.0 + 0.2 * cos, 0.2 * sin),
            radius: 0.02,
            ..Point::default()
        }
    };
    let points: Vec<Point> =
        [Point::default(), trunk].into_iter().chain((0..40).map(twig)).collect();
    let pressure = 0.5 * 1.2 * 25.0;
    let moment = pressure
        * (0.06 * 0.5
            + points[2..]
                .iter()
                .map(|twig| 0.04 * 0.2 * (1.0 + twig.position.y) / 2.0)
                .sum::<f32>());
    let angle = moment * 0.5 / (8e9 * PI * 0.03f32.powi(4) / 4.0);

    let def =
        TreeDef { skeleton: Some(Skeleton::new(points).unwrap().into()), ..Default::default() };
    let mut world = standing(def, Field::uniform(Vec3::X * 5.0), 60.0);
    run(&mut world, 300);
    assert!((pose(&world)[1].x / angle - 1.0).abs() < 0.005, "{} for {angle}", pose(&world)[1].x);
}

#[test]
fn the_rest_pose_holds_in_still_air_and_at_full_rigidity() {
    for (rigidity, speed) in [(0.5, 0.0), (0.0, 0.0), (1.0, 60.0)] {
        let def = TreeDef { rigidity: rigidity.into(), ..poles(10, &[Vec3::X, Vec3::Y]) };
        let mut world = standing(def, Field::uniform(Vec3::Z * speed), 60.0);
        let rest = pose(&world);
        run(&mut world, 60);
        assert_eq!(pose(&world), rest);
    }
}

#[test]
fn wood_with_no_rigidity_lies_along_the_wind() {
    let mut world = standing(
        TreeDef { rigidity: 0.0.into(), ..poles(20, &[Vec3::Y]) },
        Field::uniform(Vec3::X * 10.0),
        60.0,
    );
    run(&mut world, 900);
    assert!(pose(&world)[20].x > 9.9, "{}", pose(&world)[20]);
}

#[test]
fn a_tree_is_stable_at_any_stiffness_wind_and_rate() {
    let grown = || TreeDef { species: Some(Species::default().into()), ..Default::default() };
    for (rigidity, rate, speed) in [0.0, 0.02, 0.2, 0.5, 0.999]
        .into_iter()
        .flat_map(|r| [(r, 10.0, 60.0), (r, 60.0, 60.0), (r, 60.0, 8.0)])
    {
        let coarse = TreeDef { detail: Some(Detail::Coarse), ..grown() };
        let local = TreeDef { loads: Loads::Local, ..grown() };
        for (kind, def) in
            [grown(), coarse, local, poles(40, &[Vec3::Y, Vec3::Z])].into_iter().enumerate()
        {
            let wind = WindDef { speed: keyed(&[(3.0, speed), (3.1, 0.0)]), ..Default::default() };
            let mut world =
                standing(TreeDef { rigidity: rigidity.into(), ..def }, wind.into(), rate);
            let (rest, bones) = (pose(&world), thing(&world, "tree").model.bones.clone());
            let mut before = rest.clone();
            for step in 0..5 * rate as usize {
                world.step();
                let now = pose(&world);
                let fastest = now
                    .iter()
                    .zip(&before)
                    .map(|(a, b)| a.distance(*b) * rate as f32)
                    .fold(0.0, f32::max);
                let case = format!(
                    "rigidity {rigidity}, rate {rate}, {speed} m/s, kind {kind}, step {step}"
                );
                assert!(
                    now.iter().all(|point| point.is_finite()) && fastest < 4.0 * speed,
                    "{fastest} m/s at {case}"
                );
                before = now;
            }
            for (point, parent) in bones
                .iter()
                .enumerate()
                .filter_map(|(point, bone)| Some((point, bone.parent? as usize)))
            {
                assert!(
                    (before[point].distance(before[parent]) - rest[point].distance(rest[parent]))
                        .abs()
                        < 1e-4
                );
            }
        }
    }
}

#[test]
fn a_limp_tree_comes_to_rest_in_a_steady_gale() {
    let def = TreeDef {
        species: Some(Species::default().into()),
        rigidity: 0.0.into(),
        ..Default::default()
    };
    let mut world = standing(def, Field::uniform(Vec3::X * 60.0), 10.0);
    run(&mut world, 150);
    let before = pose(&world);
    world.step();
    assert!(
        pose(&world)
            .iter()
            .zip(before)
            .all(|(now, before)| now.distance(before) < 0.01 && now.y < 0.5)
    );
}

#[test]
fn a_released_pole_with_local_loads_swings_back_and_settles() {
    let wind = WindDef {
        speed: keyed(&[(8.0, 10.0), (8.01, 0.0)]),
        gusts: 0.0.into(),
        ..Default::default()
    };
    let def = TreeDef { loads: Loads::Local, ..poles(20, &[Vec3::Y]) };
    let mut world = standing(def, wind.into(), 60.0);
    run(&mut world, 480);
    // A straight pole is the case in which local loads are exact: a cantilever's q L^4 / 8 E I.
    let held = pose(&world)[20].x;
    assert!((held / 0.0239 - 1.0).abs() < 0.03, "{held}");
    let tip = |_| {
        world.step();
        pose(&world)[20].x
    };
    let tip: Vec<f32> = (0..600).map(tip).collect();
    assert!(tip.iter().any(|&x| x < -0.3 * held) && tip[599].abs() < 0.01 * held);
}

#[test]
fn a_gust_bends_the_near_side_of_a_crown_first() {
    // Two poles lean apart, and a front that blows across them both travels from one to the other.
    let front = BoxDef {
        at: Anchor::Point(keyed(&[(0.0, Vec3::X * -30.0), (4.0, Vec3::X * 10.0)])),
        size: Vec3::splat(40.0).into(),
        ..Default::default()
    };
    let def = poles(10, &[Vec3::new(-0.8, 0.6, 0.0), Vec3::new(0.8, 0.6, 0.0)]);
    let mut world = standing(def, Field::from(front) * Field::uniform(Vec3::Z * 10.0), 60.0);
    run(&mut world, 50);
    assert!(pose(&world)[10].z > 0.01 && pose(&world)[20].z < 1e-3, "{:?}", pose(&world));
    run(&mut world, 70);
    assert!(pose(&world)[20].z > 0.01);
}
