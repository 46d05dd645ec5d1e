//! The three fields round a moving obstacle.

use wildwind_core::field::{Field, MirroredDef, RadialDef, SidewaysDef};
use wildwind_core::{Anchor, FlockDef, Vec3, World};

use crate::support::*;

/// Radial, mirrored and sideways, round an obstacle that leaves the origin along x at `speed`.
fn fields(speed: f32) -> [Field; 3] {
    let at = || Anchor::Point(keyed(&[(-1.0, Vec3::X * -speed), (100.0, Vec3::X * speed * 100.0)]));
    [
        RadialDef { at: at(), ..Default::default() }.into(),
        MirroredDef { at: at(), ..Default::default() }.into(),
        SidewaysDef { at: at(), ..Default::default() }.into(),
    ]
}

/// A walker heads along +x for 15 s, dead at the obstacle. Gives his least speed, his least distance
/// from it, and how far past it he ends.
fn meet(field: &Field, speed: f32) -> [f32; 3] {
    let (world, wish) = (World::default(), Vec3::X * 1.5);
    let (mut place, mut velocity) = (Vec3::X * -8.0, wish);
    let [mut slowest, mut nearest, mut past] = [f32::MAX; 3];
    for time in (0..750).map(|step| step as f32 * 0.02) {
        let push = world.sampler_at(field, time.into()).unwrap().at_moving(place, velocity);
        velocity = velocity.lerp(wish + push, 0.2);
        place += velocity * 0.02;
        let offset = place - Vec3::X * speed * time;
        (slowest, nearest, past) =
            (slowest.min(velocity.length()), nearest.min(offset.length()), offset.x);
    }
    [slowest, nearest, past]
}

#[test]
fn only_the_radial_field_has_a_dead_zone() {
    for speed in [0.0, -0.5] {
        let [radial, mirrored, sideways] = fields(speed).map(|field| meet(&field, speed));
        assert!(radial[0] < 0.05 && radial[2] < -1.0, "radial: {radial:?}");
        for [slowest, nearest, past] in [mirrored, sideways] {
            assert!(slowest > 0.3 && nearest > 1.0 && past > 5.0, "{slowest}, {nearest}, {past}");
        }
    }
}

#[test]
fn each_push_points_as_its_name_says() {
    let pushes = fields(-2.0).map(|field| World::default().sampler(&field).unwrap());
    let (point, travel) = (Vec3::new(-0.28, 5.0, 0.96), Vec3::X);
    let expected = [Vec3::new(-0.28, 0.0, 0.96), Vec3::new(0.28, 0.0, 0.96), Vec3::Z];
    for (push, expected) in pushes.iter().zip(expected) {
        assert!(push.at_moving(point, travel).distance(3.0 * expected) < 1e-3);
        assert_eq!(push.at_moving(point * 4.1, travel), Vec3::ZERO);
    }
}

#[test]
fn a_flock_tells_the_field_how_it_moves() {
    // Round a still obstacle, only an asker's own velocity makes these two differ.
    let [radial, _, sideways] = fields(0.0).map(|field| {
        let mut world = World::default();
        let def =
            FlockDef { count: Some(20), at: Vec3::ZERO, carry: Some(field), ..Default::default() };
        world.add("birds", def).unwrap();
        world.step();
        agents(&world, "birds").position
    });
    assert!(radial.iter().zip(sideways).any(|(a, b)| a.distance(b) > 0.01));
}
