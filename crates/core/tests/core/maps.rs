//! Maps in a world, and the routes and corridors across them.

use wildwind_core::actor::ActorDef;
use wildwind_core::field::*;
use wildwind_core::nav::*;
use wildwind_core::param::File;
use wildwind_core::tree::{Species, TreeDef};
use wildwind_core::*;

use crate::support::*;

/// Two rooms in cells of a metre, with a narrow door at z = -3 and a wide one at z = 3.
const ROOMS: &str = "
    .......#.......
    ...............
    .......#.......
    .......#.......
    .......#.......
    .......#.......
    ...............
    ...............
    ...............";
const START: Vec2 = Vec2::new(-5.0, -3.0);
const GOAL: Vec2 = Vec2::new(5.0, -3.0);

fn ground(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

fn world_with(def: MapDef) -> World {
    let mut world = World::default();
    world.add("floor", def).unwrap();
    world
}

fn rooms() -> MapDef {
    MapDef { rows: Some(ROOMS.into()), cell: 1.0, ..Default::default() }
}

fn block(center: Vec2, size: Vec2) -> ObstacleDef {
    let shape = BoxDef {
        at: ground(center).into(),
        size: ground(size).with_y(1.0).into(),
        ..Default::default()
    };
    ObstacleDef { shape: Shape::Box(shape), ..Default::default() }
}

fn plan(goal: Vec2, radius: f32) -> Plan {
    let traveller = Traveller { radius, costs: Vec::new() };
    Plan { goals: vec![Footprint::disc(goal, 0.0)], traveller, ..Default::default() }
}

fn to_goal() -> RouteDef {
    RouteDef { map: "floor".into(), to: Some(ground(GOAL).into()), ..Default::default() }
}

/// The points of a walk that ends where the direction is zero.
fn walk(start: Vec2, direction: impl Fn(Vec2) -> Vec2) -> Vec<Vec2> {
    let next = |&point: &Vec2| Some(point + direction(point).try_normalize()? * 0.05);
    let points: Vec<Vec2> = std::iter::successors(Some(start), next).take(5000).collect();
    assert!(points.len() < 5000, "from {start} it never stops, and is at {}", points[4999]);
    points
}

fn walk_field(world: &World, field: impl Into<Field>, start: Vec2) -> Vec<Vec2> {
    let field = world.sampler(&field.into()).unwrap();
    walk(start, |point| Vec2::new(field.at(ground(point)).x, field.at(ground(point)).z))
}

fn end(points: &[Vec2]) -> Vec2 {
    points[points.len() - 1]
}

fn door_taken(points: &[Vec2]) -> f32 {
    assert!(end(points).distance(GOAL) < 0.75, "it ends at {}", end(points));
    points.iter().find(|point| point.x > 0.0).unwrap().y
}

#[test]
fn each_kind_of_agent_takes_a_door_that_suits_it() {
    let muddy =
        MapDef { rows: Some(ROOMS.replacen("...............", ".......2.......", 1)), ..rooms() };
    let world = world_with(muddy);
    let door = |def: RouteDef| door_taken(&walk_field(&world, def, START));
    assert!(door(RouteDef { radius: 0.45, ..to_goal() }) < 0.0);
    assert!(door(RouteDef { radius: 0.55, ..to_goal() }) > 2.0);
    assert!(door(RouteDef { costs: vec![[2, 0]], ..to_goal() }) > 0.0);
    let cost = world.sampler(&RouteDef { gives: RouteValue::Cost, ..to_goal() }.into()).unwrap();
    assert!((cost.at(ground(START)).x - 11.0).abs() < 0.01);
}

#[test]
fn extra_costs_send_a_route_another_way_until_they_are_lifted() {
    let world = world_with(rooms());
    let floor = world.floor("floor").unwrap();
    let mut route = Route::new(floor, plan(GOAL, 0.0));
    route.set_extra_costs(floor, &[([7, 1], 50)]);
    assert!(door_taken(&walk(START, |point| route.direction(point))) > 0.0);
    route.set_extra_costs(floor, &[]);
    assert!((route.cost(START) - 10.0).abs() < 1e-3);
}

#[test]
fn a_route_is_repaired_to_what_a_rebuild_gives() {
    let mut world = world_with(MapDef { size: Some([30.0, 20.0]), ..Default::default() });
    let mut route = Route::new(world.floor("floor").unwrap(), plan(GOAL, 0.7));
    let anywhere =
        |random: Random| Vec2::new(random.around(0.0, 15.0), random.nth(0).around(0.0, 10.0));
    for edit in 0..60 {
        let obstacle = block(anywhere(Random::new(3).nth(edit)), Vec2::new(0.1, 7.0));
        world.set_obstacle("floor", &(edit % 7).to_string(), Some(obstacle)).unwrap();
        if edit % 3 == 0 {
            let floor = world.floor("floor").unwrap();
            route.catch_up(floor);
            let fresh = Route::new(floor, plan(GOAL, 0.7));
            for point in (0..300).map(|n| anywhere(Random::new(4).nth(n))) {
                let [a, b] = [route.cost(point), fresh.cost(point)];
                assert!(
                    a == b || (a - b).abs() < 1e-3,
                    "{a} and {b} at {point}, after edit {edit}"
                );
            }
        }
    }
}

#[test]
fn with_no_way_it_leads_to_the_nearest_place_and_out_of_walls() {
    let wall = named([("wall", block(Vec2::ZERO, Vec2::new(8.0, 30.0)))]);
    let world =
        world_with(MapDef { size: Some([30.0, 20.0]), obstacles: wall, ..Default::default() });
    for start in [Vec2::new(-12.0, 8.0), Vec2::new(-1.0, 5.0), Vec2::new(-40.0, 40.0)] {
        let last = end(&walk_field(&world, to_goal(), start));
        assert!(last.distance(Vec2::new(-4.25, -3.0)) < 0.75, "from {start} it ends at {last}");
    }
    for (goal, nearest) in [([3.0, 1.0], [4.25, 1.0]), ([1e6, 1.0], [14.75, 1.0])] {
        let def = RouteDef { to: Some(ground(goal.into()).into()), ..to_goal() };
        assert!(end(&walk_field(&world, def, Vec2::new(9.0, 9.0))).distance(nearest.into()) < 0.75);
    }
}

#[test]
fn it_leads_to_the_nearest_area_or_away_from_a_threat() {
    let world = world_with(rooms());
    let areas = [-6.0, 6.0].map(|x| block(Vec2::new(x, 0.0), Vec2::new(3.0, 9.0)).shape);
    let points = walk_field(
        &world,
        RouteDef { to: Some(Places(areas.into())), ..to_goal() },
        Vec2::new(1.0, 3.0),
    );
    assert!(end(&points).distance(Vec2::new(4.5, 3.0)) < 0.1);

    let threat = Vec2::new(-5.0, 0.0);
    let fleeing = RouteDef { to: None, away_from: Some(ground(threat).into()), ..to_goal() };
    let points = walk_field(&world, fleeing, threat + Vec2::X);
    assert!(end(&points).x > 6.0 && points.iter().all(|point| point.distance(threat) > 0.99));
}

#[test]
fn discs_are_pushed_clear_of_walls() {
    let world = world_with(rooms());
    let floor = world.floor("floor").unwrap();
    assert_eq!(floor.push_out(START, 0.3), START);
    for (from, to) in
        [([0.6, 0.0], [0.8, 0.0]), ([-0.2, 0.0], [-0.8, 0.0]), ([9.0, 9.0], [7.2, 4.2])]
    {
        assert!(floor.push_out(from.into(), 0.3).distance(to.into()) < 1e-3, "from {from:?}");
    }
}

#[test]
fn steep_slopes_and_trunks_are_walls() {
    let mut world = World::default();
    let species = Some(File::from(Species::default()));
    world
        .add("tree", TreeDef { species, at: Vec3::new(8.0, 0.0, 8.0), ..Default::default() })
        .unwrap();
    // A smooth step of 4 m over 4 m is steepest halfway, at 56 degrees.
    let height = Some(4.0 * Field::from(SphereDef { falloff: 4.0.into(), ..Default::default() }));
    world.add("floor", MapDef { size: Some([20.0, 20.0]), height, ..Default::default() }).unwrap();
    let is_open = |point: [f32; 2]| world.floor("floor").unwrap().is_open(point.into());
    let points = [[0.0, 0.0], [3.0, 0.0], [6.0, 0.0], [8.0, 8.0], [8.0, -8.0]];
    assert_eq!(points.map(is_open), [true, false, true, false, true]);
}

#[test]
fn a_faulty_map_is_refused_with_its_cause() {
    let fault = |def: MapDef| World::default().add("floor", def).unwrap_err().to_string();
    let rows = |rows: &str| fault(MapDef { rows: Some(rows.into()), ..Default::default() });
    assert_eq!(rows("...\r\n..\r\n"), "maps.floor.rows: row 2 has 2 cells, but the first has 3");
    assert_eq!(rows("..\n.x"), "maps.floor.rows: row 2 has 'x' in column 2");
    assert!(rows("").contains("not 0 x 0"));
    assert!(fault(MapDef { size: Some([1e6; 2]), ..Default::default() }).contains("cells, not"));
    assert!(World::default().sampler(&to_goal().into()).is_err());
}

#[test]
fn an_actor_turns_back_from_a_door_that_closes_and_a_snapshot_reopens_it() {
    let door = ObstacleDef {
        present: keyed(&[(1.0, 0.0), (2.0, 1.0)]),
        ..block(Vec2::new(0.0, -3.0), Vec2::ONE)
    };
    let mut world = world_with(MapDef { obstacles: named([("door", door)]), ..rooms() });
    let steer = Some(Field::from(to_goal()));
    world.add("man", ActorDef { path: ground(START).into(), steer, ..Default::default() }).unwrap();
    let start = world.snapshot();
    let mut trail = || {
        world.restore(&start);
        let step = |_| {
            world.step();
            let man = agents(&world, "man").position[0];
            assert!(world.floor("floor").unwrap().is_open(Vec2::new(man.x, man.z)));
            Vec2::new(man.x, man.z)
        };
        ((0..900).map(step).collect::<Vec<_>>(), world.hash())
    };
    let first = trail();
    assert!((first.0[80].y - START.y).abs() < 0.01 && door_taken(&first.0) > 0.0);
    assert_eq!(trail(), first);
    on_threads(1, || {
        run(&mut world, 5);
        assert_eq!(allocation_counter::measure(|| run(&mut world, 30)).count_total, 0);
    });
}

#[test]
fn a_flock_leaves_the_cpu_only_if_its_route_cannot_change() {
    for (present, leaves) in [(1.0.into(), true), (keyed(&[(1.0, 0.0), (2.0, 1.0)]), false)] {
        let obstacles = named([("door", ObstacleDef { present, ..block(Vec2::ZERO, Vec2::ONE) })]);
        let mut world = world_with(MapDef { obstacles, ..rooms() });
        let flock =
            world.add("fish", FlockDef { steer: Some(to_goal().into()), ..Default::default() });
        assert_eq!(world.offload(flock.unwrap()).is_some(), leaves);
    }
}

#[test]
fn a_corridor_is_smoother_than_its_path_and_brings_an_agent_back() {
    let wall = named([("wall", block(Vec2::new(0.0, -4.0), Vec2::new(1.0, 12.0)))]);
    let world =
        world_with(MapDef { size: Some([30.0, 20.0]), obstacles: wall, ..Default::default() });
    let (start, goal) = (Vec2::new(-12.2, -3.2), Vec2::new(12.2, -4.2));
    let (from, to) = (ground(start).into(), ground(goal).into());
    let smooth = CorridorDef { map: "floor".into(), from, to, radius: 0.5, ..Default::default() };
    let raw = CorridorDef {
        metric: Metric::Octile,
        lookahead: 0.0,
        sampling: Sampling::Nearest,
        ..smooth.clone()
    };
    let [raw, curve] = [raw, smooth.clone()].map(|def| walk_field(&world, def, start));
    let sharpest = |points: &[Vec2]| {
        let turns =
            points[..points.len() - 20].windows(3).map(|p| (p[1] - p[0]).angle_to(p[2] - p[1]));
        turns.map(f32::abs).fold(0.0, f32::max).to_degrees()
    };
    assert!(
        sharpest(&raw) > 40.0 && sharpest(&curve) < 10.0,
        "{} and {}",
        sharpest(&raw),
        sharpest(&curve)
    );
    assert!(curve.len() < raw.len() && end(&curve).distance(goal) < 0.5);

    let pushed = walk_field(&world, smooth.clone(), curve[40] + Vec2::Y * 3.0);
    assert!(curve.iter().any(|point| point.distance(pushed[170]) < 0.3));
    assert_eq!(walk_field(&world, smooth, Vec2::new(-12.0, 9.0)).len(), 1);
}

#[test]
fn a_corridor_arrives_on_cluttered_maps() {
    for seed in 0..40 {
        let map = crate::routes::random_map(Random::new(seed), [1.0, 4.0][seed as usize % 2]);
        let world = world_with(MapDef { file: Some(map.into()), cell: 1.0, ..Default::default() });
        let floor = world.floor("floor").unwrap();
        let (start, goal) = (floor.layout().center([5, 5]), floor.layout().center([33, 24]));
        let (from, to) = (ground(start).into(), ground(goal).into());
        let points = walk_field(
            &world,
            CorridorDef { map: "floor".into(), from, to, ..Default::default() },
            start,
        );
        assert!(points.iter().all(|&point| floor.is_open(point)), "seed {seed}");
        let has_way = Route::new(floor, plan(goal, 0.0)).cost(start).is_finite();
        assert!(!has_way || end(&points).distance(goal) < 2.2, "seed {seed}: {}", end(&points));
    }
}
