//! The actor's figure and gait.

use wildwind_core::actor::{Actor, ActorDef};
use wildwind_core::frame::Thing;
use wildwind_core::{Blend, Curve, Vec3};

use crate::meshes::{assert_closed, assert_sound, skin, triangles};

fn following(keys: &[(f64, [f32; 2])], blend: Blend) -> ActorDef {
    let keys = keys.iter().map(|&(time, [x, z])| (time, Vec3::new(x, 0.0, z))).collect();
    ActorDef { path: Curve::new(keys, blend).unwrap(), ..ActorDef::default() }
}

fn steady(speed: f32) -> ActorDef {
    following(&[(-10.0, [-10.0 * speed, 0.0]), (10.0, [10.0 * speed, 0.0])], Blend::Linear)
}

/// He stands, walks off, runs round a bend and stops.
fn errand(blend: Blend) -> ActorDef {
    let keys = [(0.0, [0.0, 0.0]), (1.5, [2.0, 0.0]), (3.0, [8.0, 1.0]), (5.0, [12.0, 8.0])];
    following(&keys, blend)
}

/// His views from a second before time 0.
fn film(def: &ActorDef, seconds: u32, rate: u32) -> Vec<Thing> {
    let mut actor = Actor::new(def, -1.0);
    let view = |step| {
        actor.step(f64::from(step) / f64::from(rate) - 1.0, 1.0 / rate as f32);
        actor.view()
    };
    (1..=seconds * rate).map(view).collect()
}

/// Where the vertices are that touch the ground when he stands.
fn soles(view: &Thing) -> Vec<Vec3> {
    let vertices = view.model.parts[0].mesh.vertices.iter();
    let soles = vertices.filter(|vertex| vertex.position.y < 0.003);
    soles.map(|vertex| skin(&view.model, &view.pose, vertex)).collect()
}

fn lowest(view: &Thing) -> f32 {
    soles(view).iter().map(|place| place.y).fold(f32::MAX, f32::min)
}

#[test]
fn the_figure_is_solid_and_as_tall_as_stated() {
    let model = Actor::new(&ActorDef { height: 1.2, ..ActorDef::default() }, 0.0).view().model;
    assert_sound(&model);
    assert_closed(&model.parts[0]);
    assert!(triangles(&model.parts) < 6000);
    let heights = model.parts[0].mesh.vertices.iter().map(|vertex| vertex.position.y);
    assert!((heights.fold(0.0, f32::max) - 1.2).abs() < 0.01);
}

#[test]
fn planted_feet_neither_slide_nor_sink() {
    let steady = [0.4, 1.4, 2.2, 3.5, 5.0, 8.0].map(steady);
    for (case, def) in steady.into_iter().chain([errand(Blend::Smooth)]).enumerate() {
        let soles: Vec<_> = film(&def, 7, 120).iter().map(soles).collect();
        let (mut slid, mut contacts) = (0.0, 0);
        for (before, after) in soles.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
            assert!(after.y > -0.012, "case {case} sinks to {}", after.y);
            if before.y.max(after.y) < 0.002 {
                slid += (*after - *before).with_y(0.0).length();
                contacts += 1;
            }
        }
        let slip = slid * 120.0 / contacts as f32;
        assert!(contacts > 500 && slip < 0.05, "case {case} slips at {slip} m/s");
    }
}

#[test]
fn a_runner_flies_and_a_walker_does_not() {
    let airborne =
        |speed| film(&steady(speed), 4, 50).iter().filter(|view| lowest(view) > 0.012).count();
    assert_eq!(airborne(1.4), 0);
    assert!((50..120).contains(&airborne(5.0)), "{}", airborne(5.0));
}

#[test]
fn bones_keep_their_length_on_any_path_at_any_rate() {
    for blend in [Blend::Linear, Blend::Smooth, Blend::Stepped] {
        for (rate, height) in [(1, 1.8), (60, 0.1), (60, 20.0), (1000, 1.8)] {
            for view in film(&ActorDef { height, alarm: 0.7.into(), ..errand(blend) }, 7, rate) {
                for (bone, joint) in view.model.bones.iter().zip(&view.pose).skip(1) {
                    let parent = bone.parent.unwrap() as usize;
                    let length = joint.position.distance(view.pose[parent].position);
                    let at_rest = bone.rest.distance(view.model.bones[parent].rest);
                    assert!((length - at_rest).abs() < 1e-4 && joint.rotation.is_normalized());
                }
            }
        }
    }
}

#[test]
fn no_joint_jumps() {
    for blend in [Blend::Linear, Blend::Smooth] {
        for (step, pair) in film(&errand(blend), 8, 1000).windows(2).enumerate() {
            for (bone, (before, after)) in pair[0].pose.iter().zip(&pair[1].pose).enumerate() {
                let moved = before.position.distance(after.position);
                assert!(moved < 0.025, "{blend:?}: bone {bone} moves {moved} m in step {step}");
            }
        }
    }
}

#[test]
fn the_stride_hardly_depends_on_the_rate() {
    let [slow, fast] = [1, 10_000].map(|rate| film(&steady(4.0), 2, rate).pop().unwrap().pose);
    assert!(slow.iter().zip(fast).all(|(slow, fast)| slow.position.distance(fast.position) < 0.05));
}

#[test]
fn he_faces_where_he_goes_and_comes_to_rest_facing_the_same_way() {
    let views = film(&errand(Blend::Linear), 10, 10);
    let facing = |view: &Thing| view.pose[0].rotation * Vec3::Z;
    assert!(facing(&views[0]).dot(Vec3::X) > 0.99);
    let (resting, later) = (&views[85], &views[99]);
    assert!(facing(later).dot(Vec3::new(4.0, 0.0, 7.0).normalize()) > 0.99);
    assert_eq!(soles(resting), soles(later));
    assert!(soles(later).iter().all(|sole| sole.y < 0.004));
}

#[test]
fn his_head_does_not_bob_and_his_capsule_holds_it() {
    let mut actor = Actor::new(&steady(5.0), 0.0);
    let height = actor.head().y;
    for step in 1..60 {
        actor.step(f64::from(step) / 60.0, 1.0 / 60.0);
        let (_, top, radius) = actor.body();
        assert!((actor.head().y - height).abs() < 1e-3);
        assert!(actor.view().pose[2].position.distance(top) < radius);
        assert!(actor.velocity().abs_diff_eq(Vec3::X * 5.0, 1e-2));
    }
}
