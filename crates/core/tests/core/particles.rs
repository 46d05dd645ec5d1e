//! Particles, tracers and arrows, against formulas.

use wildwind_core::field::{Field, Shape, SphereDef, UniformDef, VortexDef};
use wildwind_core::frame::Instances;
use wildwind_core::*;

use crate::support::*;

fn values(agents: &Instances, channel: &str) -> Vec<f32> {
    agents.channel(channel).unwrap().values.clone()
}

fn ball(height: f32, radius: f32) -> Option<Shape> {
    let at = (Vec3::Y * height).into();
    Some(Shape::Sphere(SphereDef { at, radius: radius.into(), ..Default::default() }))
}

/// A burst of leaves that are all alike, and do not flutter.
fn plain(height: f32) -> ParticlesDef {
    let from = ball(height, 1.0);
    ParticlesDef { from, burst: 50, variation: 0.0, flutter: Some(0.0), ..Default::default() }
}

fn after(rate: f64, steps: usize, def: impl Into<ThingDef>) -> Instances {
    let mut world = world_at(rate);
    world.add("it", def).unwrap();
    run(&mut world, steps);
    agents(&world, "it")
}

#[test]
fn they_reach_the_wind_plus_their_fall_speed_at_any_rate() {
    for (rate, fall) in [(1.0, 0.01), (60.0, 1.2), (240.0, 5.0)] {
        let carry = Some(Field::uniform(Vec3::X * 3.0));
        let def = ParticlesDef { carry, fall_speed: Some(fall), ..plain(500.0) };
        let velocity = after(rate, 10 * rate as usize, def).velocity;
        assert!(velocity.iter().all(|v| v.abs_diff_eq(Vec3::new(3.0, -fall, 0.0), 1e-3)), "{rate}");
    }
}

#[test]
fn they_lie_flat_on_the_floor_and_drift_with_its_current() {
    let current = Some(Field::uniform(Vec3::Z));
    let def = ParticlesDef { floor: Some(2.0.into()), current, ..plain(4.0) };
    let [first, later] = [300, 360].map(|steps| after(60.0, steps, def.clone()));
    assert_eq!(values(&later, "settled"), [1.0; 50]);
    for (id, turn) in values(&later, "orientation").chunks(4).enumerate() {
        assert_eq!(later.position[id].y, 2.0);
        assert!((later.position[id] - first.position[id]).abs_diff_eq(Vec3::Z, 1e-4));
        assert!((Quat::from_slice(turn) * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-4));
    }
}

#[test]
fn only_a_strong_wind_lifts_them_again() {
    for (speed, settled) in [(5.0, 1.0), (7.0, 0.0)] {
        let vector = keyed(&[(4.0, Vec3::ZERO), (4.1, Vec3::new(0.6, 0.8, 0.0) * speed)]);
        let def = ParticlesDef { carry: Some(UniformDef { vector }.into()), ..plain(2.0) };
        assert_eq!(values(&after(60.0, 300, def), "settled"), [settled; 50]);
    }
}

#[test]
fn as_many_start_as_the_area_under_the_rate_and_they_last_their_lifetime() {
    let rate = Some(keyed(&[(0.0, 0.0), (2.0, 100.0)]));
    // The area is 100 up to 2 s, and 25 up to 1 s.
    for (lifetime, expected) in [(None, 100.0), (Some(1.0), 75.0)] {
        let def = ParticlesDef { rate: rate.clone(), burst: 0, lifetime, ..plain(9.0) };
        let alive: f32 = values(&after(60.0, 120, def), "alive").iter().sum();
        assert!((alive - expected).abs() <= 2.0, "{alive}");
    }
}

#[test]
fn leaves_start_on_the_twigs_as_they_are_bent() {
    let mut world = busy_scene().world(Simd::default()).unwrap();
    run(&mut world, 10);
    world.add("it", ParticlesDef { tree: Some("tree".into()), from: None, ..plain(0.0) }).unwrap();
    let pose = thing(&world, "tree").pose;
    for leaf in agents(&world, "it").position {
        assert!(leaf.y > 1.0 && pose.iter().any(|joint| joint.position == leaf));
    }
}

#[test]
fn a_blended_frame_never_shows_one_on_its_way_to_its_birth() {
    let mut world = world_at(10.0);
    let (rate, count) = (Some(10.0.into()), Some(7));
    let def = ParticlesDef { rate, count, burst: 0, fall_speed: Some(50.0), ..plain(20.0) };
    world.add("it", def).unwrap();
    for _ in 0..30 {
        let mut frame = world.frame();
        world.step();
        frame.blend(&world.frame(), 0.5);
        let (half, next) = (frame.things[0].instances.clone().unwrap(), agents(&world, "it"));
        assert!(half.position.iter().zip(&next.position).all(|(a, b)| a.distance(*b) < 0.5));
    }
}

#[test]
fn tracers_orbit_a_vortex_at_its_angular_speed() {
    let field = Some(VortexDef::default().into());
    let size = Vec3::new(6.0, 0.0, 6.0);
    let def = TracersDef { field, size, count: 200, lifetime: 1e6, ..Default::default() };
    let [start, end] = [0, 180].map(|steps| after(60.0, steps, def.clone()).position);
    let inner = start.iter().zip(end).filter(|(start, _)| start.with_y(0.0).length() < 2.9);
    assert!(inner.clone().count() > 100);
    for (start, end) in inner {
        let angle = 3.0 * 2.0 / (1.0 + start.with_y(0.0).length_squared());
        assert!(end.distance(Quat::from_rotation_y(angle) * *start) < 2e-3, "{start} {end}");
    }
}

#[test]
fn arrows_are_as_long_as_the_field_is_fast() {
    let field = Some(VortexDef::default().into());
    let arrows = after(60.0, 0, ArrowsDef { field, spacing: Some(1.0), ..Default::default() });
    assert_eq!(arrows.position.len(), 13 * 13);
    for (at, size) in arrows.position.iter().zip(values(&arrows, "size")) {
        let radius = at.with_y(0.0).length();
        assert!((size - 2.0 * radius / (1.0 + radius * radius)).abs() < 1e-5);
    }
}

#[test]
fn faults_name_their_keys() {
    let place = |def: ThingDef| World::default().add("it", def).unwrap_err().place();
    for (key, def) in [
        ("tree", ParticlesDef { tree: Some("elm".into()), ..Default::default() }),
        ("floor", ParticlesDef { floor: Some(Field::default()), ..Default::default() }),
        ("colors", ParticlesDef { colors: Some(Vec::new()), ..Default::default() }),
        ("burst", ParticlesDef { count: Some(3), ..plain(1.0) }),
    ] {
        assert_eq!(place(def.into()), format!("particles.it.{key}"));
    }
    let crowded = ArrowsDef { spacing: Some(1e-3), ..Default::default() };
    assert_eq!(place(crowded.into()), "arrows.it.spacing");
}
