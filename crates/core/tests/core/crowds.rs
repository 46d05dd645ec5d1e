//! Crowds: how well they walk, and what a game does with them.

use crate::support::*;
use wildwind_core::field::{BoxDef, Field, MirroredDef, RadialDef, Shape};
use wildwind_core::nav::MapDef;
use wildwind_core::param::{Array, File};
use wildwind_core::*;

fn ground(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn array(points: &[Vec3]) -> Option<File<Array>> {
    let values = points.iter().flat_map(Vec3::to_array).collect();
    Some(Array { shape: vec![points.len(), 3], values }.into())
}

fn area(at: Vec3, x: f32, z: f32) -> Shape {
    Shape::Box(BoxDef { at: at.into(), size: Vec3::new(x, 1.0, z).into(), ..Default::default() })
}

fn closest_pair(points: &[Vec3]) -> f32 {
    let later = |nth: usize| points[nth + 1..].iter().map(move |other| other.distance(points[nth]));
    (0..points.len()).flat_map(later).fold(f32::MAX, f32::min)
}

fn count_events(world: &mut World, steps: usize, wanted: Event) -> usize {
    let step = |_| {
        world.step();
        world.events().filter(|&(_, event)| event == wanted).count()
    };
    (0..steps).map(step).sum()
}

/// Checks overlap and speed, and gives the time of the last arrival over that of the longest straight walk.
fn delay(start: &[Vec3], goals: &[Vec3], rate: f64) -> f32 {
    let mut world = world_at(rate);
    let def = CrowdDef {
        start: array(start),
        goals: array(goals),
        radius: 0.5,
        max_speed: 1.5,
        ..Default::default()
    };
    world.add("all", def).unwrap();
    let straight = start.iter().zip(goals).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max) / 1.5;
    let (mut before, mut arrived) = (start.to_vec(), vec![false; start.len()]);
    while arrived.contains(&false) && world.time() < 3.0 * f64::from(straight) {
        run(&mut world, rate as usize / 10);
        let now = agents(&world, "all").position;
        assert!(closest_pair(&now) >= 0.95);
        for id in 0..now.len() {
            assert!(now[id].distance(before[id]) <= 1.2 * 0.15);
            arrived[id] |= now[id].distance(goals[id]) <= 0.5;
        }
        before = now;
    }
    world.time() as f32 / straight
}

#[test]
fn a_circle_crosses_and_blocks_swap_without_jam_or_overlap() {
    let ring =
        |id| Quat::from_rotation_y(std::f32::consts::TAU * id as f32 / 200.0) * ground(48.0, 0.0);
    let start: Vec<Vec3> = (0..200).map(ring).collect();
    let goals: Vec<Vec3> = start.iter().map(|&at| -at).collect();
    assert!(delay(&start, &goals, 10.0) <= 1.25);

    let jitter = points(200, 0.4);
    let block = |id: usize, side: f32| {
        let shift = if id < 100 { -14.0 } else { 14.0 } * side;
        ground(
            (id % 10) as f32 * 1.83 + shift + jitter[id].x,
            (id / 10 % 10) as f32 * 1.83 + jitter[id].z,
        )
    };
    let [start, goals] =
        [1.0, -1.0].map(|side| (0..200).map(|id| block(id, side)).collect::<Vec<_>>());
    for rate in [10.0, 60.0] {
        assert!(delay(&start, &goals, rate) <= 2.0);
    }
}

#[test]
fn agents_on_one_point_come_apart() {
    let mut world = world_at(20.0);
    world.add("heap", CrowdDef { start: array(&[Vec3::ZERO; 400]), ..Default::default() }).unwrap();
    run(&mut world, 400);
    let now = agents(&world, "heap").position;
    assert!(now.iter().all(|at| at.is_finite()) && closest_pair(&now) >= 0.58);
}

#[test]
fn a_group_settles_round_its_goal_and_stands_still() {
    let (mut world, goal) = (world_at(20.0), ground(20.0, 0.0));
    world.add("group", CrowdDef { goal: Some(goal.into()), ..Default::default() }).unwrap();
    assert!(count_events(&mut world, 900, Event::Arrived) >= 100);
    let before = agents(&world, "group").position;
    run(&mut world, 40);
    let after = agents(&world, "group").position;
    assert!(
        before.iter().zip(&after).all(|(a, b)| a.distance(*b) < 0.005 && b.distance(goal) < 7.0)
    );
    assert!(closest_pair(&after) >= 0.58);
}

#[test]
fn limits_on_acceleration_and_turning_hold() {
    let mut world = world_at(20.0);
    let def = CrowdDef {
        count: Some(0),
        max_acceleration: 1.0,
        max_turn: Some(60.0),
        ..Default::default()
    };
    let crowd = world.add("carts", def).unwrap();
    let cart = world.add_agent(crowd, Vec3::ZERO).unwrap();
    world.command(&[cart], Order::Go(ground(-8.0, 2.0))).unwrap();
    for _ in 0..400 {
        let before = world.agent(cart).unwrap();
        world.step();
        let after = world.agent(cart).unwrap();
        assert!(after.velocity.distance(before.velocity) <= 0.051);
        assert!(after.facing.distance(before.facing) <= 3.01f32.to_radians());
    }
    assert_eq!(world.agent(cart).unwrap().status, Status::Arrived);
}

#[test]
fn the_lower_priority_gives_way_and_a_guard_stands_firm() {
    let mut world = world_at(20.0);
    let crowd = world.add("all", CrowdDef { count: Some(0), ..Default::default() }).unwrap();
    let [king, page, guard, cart] = [(-6.0, 0.0), (6.0, 0.0), (0.0, 20.0), (-3.0, 20.1)]
        .map(|(x, z)| world.add_agent(crowd, ground(x, z)).unwrap());
    world.set_build(king, &Build { priority: 2.0, ..Default::default() }).unwrap();
    world.set_build(guard, &Build { pushable: false, ..Default::default() }).unwrap();
    world.command(&[king], Order::Go(ground(6.0, 0.0))).unwrap();
    world.command(&[page], Order::Go(ground(-6.0, 0.0))).unwrap();
    world.command(&[cart], Order::Drive(Vec3::X)).unwrap();
    let (mut swerves, mut bumped) = ([0.0f32; 2], false);
    for _ in 0..200 {
        world.step();
        swerves = [(0, king), (1, page)]
            .map(|(nth, who)| swerves[nth].max(world.agent(who).unwrap().position.z.abs()));
        bumped |= world.events().any(|event| event == (guard, Event::Bumped(cart)));
    }
    assert!(swerves[0] < 0.2 && swerves[1] > 0.45 && bumped, "{swerves:?}");
    assert_eq!(world.agent(guard).unwrap().position, ground(0.0, 20.0));
    assert!(world.agent(cart).unwrap().position.distance(ground(7.0, 20.1)) < 1e-3);
}

#[test]
fn queries_match_a_search_of_every_agent() {
    let mut world = world_at(20.0);
    let crowd = world.add("all", CrowdDef { count: Some(500), ..Default::default() }).unwrap();
    assert!(world.remove_agent(Agent { crowd, id: 7 }));
    let all = agents(&world, "all").position;
    let living =
        || (0..500).filter(|&id| id != 7).map(|id| (Agent { crowd, id }, all[id as usize]));
    for point in points(30, 25.0).into_iter().map(|at| at.with_y(0.0)) {
        let those = |wanted: &dyn Fn(Vec3) -> bool| -> Vec<Agent> {
            living().filter(|(_, at)| wanted(*at)).map(|(agent, _)| agent).collect()
        };
        assert_eq!(world.agents_within(point, 6.0), those(&|at| at.distance(point) <= 6.0));
        assert_eq!(
            world.agents_in_box(point, -point),
            those(&|at| at.abs().cmple(point.abs()).all())
        );
        let odd = living().filter(|(agent, _)| agent.id % 2 == 1);
        let nearest = odd.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
        assert_eq!(
            world.nearest_agent(point, |agent| agent.id % 2 == 1),
            nearest.map(|(agent, _)| agent)
        );
    }
}

/// A wall along x = 0, with a door of 1 m at each of these rows.
fn halls(doors: &[usize]) -> World {
    let row = |y: usize| {
        let is_door = doors.iter().any(|door| (*door..door + 2).contains(&y));
        format!("{0}{1}{0}\n", ".".repeat(30), if is_door { '.' } else { '#' })
    };
    let mut world = world_at(20.0);
    world
        .add("halls", MapDef { rows: Some((0..40).map(row).collect()), ..Default::default() })
        .unwrap();
    world
}

#[test]
fn routes_lead_round_walls_and_are_freed() {
    let mut world = halls(&[2]);
    let def = CrowdDef {
        count: Some(20),
        from: Some(area(ground(-8.0, 5.0), 6.0, 6.0)),
        map: Some("halls".into()),
        ..Default::default()
    };
    let crowd = world.add("squad", def).unwrap();
    let squad = world.agents_within(Vec3::ZERO, 100.0);
    world.command(&squad[..1], Order::Go(ground(8.0, 5.0))).unwrap();
    world.command(&squad[1..10], Order::Go(ground(8.0, 5.0))).unwrap();
    world.command(&squad[10..], Order::Follow(squad[0])).unwrap();
    for _ in 0..1200 {
        world.step();
        let floor = world.floor("halls").unwrap();
        let places = agents(&world, "squad").position.into_iter().map(|at| [at.x, at.z].into());
        assert!(places.into_iter().all(|at| floor.push_out(at, 0.29) == at));
    }
    assert_eq!(world.agents_within(ground(8.0, 5.0), 5.0), squad);
    assert!((1..=2).contains(&world.routes_kept(crowd)));
    world.command(&squad, Order::Stop).unwrap();
    world.step();
    assert_eq!(world.routes_kept(crowd), 0);
}

#[test]
fn an_agent_with_no_way_goes_as_near_as_it_can_and_is_blocked() {
    let mut world = halls(&[]);
    let (start, goal) = (array(&[ground(-8.0, 0.0)]), Some(ground(3.0, 0.0).into()));
    world
        .add("one", CrowdDef { start, goal, map: Some("halls".into()), ..Default::default() })
        .unwrap();
    assert_eq!(count_events(&mut world, 400, Event::Blocked), 1);
    assert!((-1.5..-0.5).contains(&agents(&world, "one").position[0].x));
}

#[test]
fn a_jammed_crowd_spreads_to_a_second_door() {
    let left_after_a_minute = |reroute| {
        let mut world = halls(&[19, 33]);
        let def = CrowdDef {
            count: Some(200),
            from: Some(area(ground(-8.0, -2.0), 12.0, 12.0)),
            exits: vec![area(ground(12.0, 0.0), 2.0, 2.0)],
            map: Some("halls".into()),
            reroute,
            ..Default::default()
        };
        world.add("all", def).unwrap();
        count_events(&mut world, 1200, Event::Left)
    };
    let [without, with] = [false, true].map(left_after_a_minute);
    assert!(without > 30 && with * 10 > without * 11, "{without} and {with}");
}

#[test]
fn agents_come_in_at_the_rate_and_leave_by_the_exit() {
    let mut world = world_at(20.0);
    let def = CrowdDef {
        count: Some(30),
        rate: Some(4.0.into()),
        from: Some(area(Vec3::ZERO, 2.0, 8.0)),
        exits: vec![area(ground(15.0, 0.0), 2.0, 20.0)],
        ..Default::default()
    };
    world.add("stream", def).unwrap();
    assert_eq!(count_events(&mut world, 100, Event::Entered), 20);
    assert_eq!(count_events(&mut world, 400, Event::Left), 30);
    assert_eq!(agents(&world, "stream").channel("alive").unwrap().values, [0.0; 30]);
}

#[test]
fn bad_crowds_are_refused_with_the_key() {
    let two = array(&[Vec3::ZERO; 2]);
    for (key, def) in [
        ("goals", CrowdDef { start: two.clone(), goals: array(&[Vec3::X]), ..Default::default() }),
        ("start", CrowdDef { start: array(&[Vec3::NAN]), ..Default::default() }),
        ("from", CrowdDef { from: Some(area(Vec3::ZERO, 2.0, 2.0)), ..Default::default() }),
        ("map", CrowdDef { map: Some("nowhere".into()), ..Default::default() }),
    ] {
        assert_eq!(
            World::default().add("bad", def).unwrap_err().place(),
            format!("crowds.bad.{key}")
        );
    }
}

#[test]
fn a_walker_tells_an_avoidance_field_its_velocity() {
    let end_x = |steer: Field| {
        let mut world = World::default();
        let (start, goals) = (array(&[ground(-8.0, 0.0)]), array(&[ground(8.0, 0.0)]));
        world
            .add("walker", CrowdDef { start, goals, steer: Some(steer), ..Default::default() })
            .unwrap();
        run(&mut world, 1800);
        agents(&world, "walker").position[0].x
    };
    assert!(end_x(RadialDef::default().into()) < 0.0);
    assert!(end_x(MirroredDef::default().into()) > 7.0);
}

#[test]
fn only_the_living_are_teleported_and_queries_find_them_there() {
    let mut world = world_at(20.0);
    let crowd = world.add("all", CrowdDef { count: Some(2), ..Default::default() }).unwrap();
    let ([kept, gone], far) = ([0, 1].map(|id| Agent { crowd, id }), ground(900.0, -900.0));
    assert!(world.remove_agent(gone));
    assert_eq!(world.agents_within(far, 1.0), []);
    world.place_agent(kept, far).unwrap();
    assert!(world.place_agent(gone, far).is_err());
    assert_eq!(world.agents_within(far, 1.0), [kept]);
}
