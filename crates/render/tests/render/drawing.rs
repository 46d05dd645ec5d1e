//! Things appear where their frame puts them.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use wildwind_core::frame::{Change, Channel, Frame, Joint, Mount};
use wildwind_core::stage::{GroundDef, SkyDef};
use wildwind_render::Renderer;

use crate::props::*;

const EYE: Vec3 = Vec3::new(0.0, 2.0, 10.0);
const AHEAD: Vec3 = Vec3::new(0.0, 2.0, 0.0);

#[test]
fn each_thing_follows_its_own_pose() {
    let rest = Vec3::new(2.0, 0.0, 0.0);
    let unposed = thing(square(rest, Vec3::Z, 0.4, RED));
    let posed = |position, angle| {
        let mut thing = unposed.clone();
        thing.pose = vec![Joint { position, rotation: Quat::from_rotation_z(angle), wind: 0.0 }];
        thing
    };
    let things = vec![posed(Vec3::new(-3.0, 2.0, 0.0), FRAC_PI_2), posed(Vec3::Y * 3.0, 0.0)];
    let frame = frame(EYE, AHEAD, things);
    let picture = renderer(SkyDef::default(), lawn()).draw(&frame).unwrap();
    let red_at = |x, y| is_red(color_at(&picture, &frame.view, Vec3::new(x, y, 0.0)));
    assert!(red_at(-3.0, 4.0) && red_at(2.0, 3.0));
    assert!(!red_at(2.0, 0.1) && !red_at(-1.0, 2.0));
}

#[test]
fn instances_are_placed_tinted_and_hidden_across_many_buffers() {
    let count = 40_000;
    let mut position = vec![Vec3::new(0.0, 2.0, 900.0); count];
    let [first, hidden, last] = [-3.0, 0.0, 3.0].map(|x| Vec3::new(x, 3.0, 0.0));
    (position[0], position[count / 2], position[count - 1]) = (first, hidden, last);
    let mount = Mount { shown: Some(("out", 0)), tint: Some("color"), ..Default::default() };
    let mut bees = swarm(square(Vec3::ZERO, Vec3::Z, 0.4, [255; 4]), mount, position);
    let channel = |name, width, values| Channel { name, width, change: Change::Fixed, values };
    bees.instances.as_mut().unwrap().channels = vec![
        channel("out", 1, (0..count).map(|id| f32::from(id != count / 2)).collect()),
        channel("color", 3, (0..count).flat_map(|id| [1.0, f32::from(id == 0), 0.0]).collect()),
    ];
    let frame = frame(EYE, AHEAD, vec![bees]);
    let picture = renderer(SkyDef::default(), lawn()).draw(&frame).unwrap();
    let [yellow, sky, red] = [first, hidden, last].map(|at| color_at(&picture, &frame.view, at));
    assert!(yellow.x > 220.0 && yellow.y > 220.0 && yellow.z < 60.0, "{yellow}");
    assert!(red.x > 220.0 && red.y < 60.0 && red.z < 60.0, "{red}");
    assert!(sky.z > sky.x, "{sky}");
}

#[test]
fn the_ground_hides_nothing_from_above_or_below() {
    let mut renderer = renderer(SkyDef::default(), lawn());
    for (eye_y, y) in [(3.0, -2.0), (-3.0, 2.0), (-3.0, -2.0)] {
        let fish =
            swarm(square(Vec3::ZERO, Vec3::Z, 0.5, RED), Mount::default(), vec![Vec3::Y * y]);
        let frame = frame(Vec3::new(0.0, eye_y, 10.0), Vec3::ZERO, vec![fish]);
        assert!(is_red(color_at(&renderer.draw(&frame).unwrap(), &frame.view, Vec3::Y * y)));
    }
}

#[test]
fn a_picture_depends_only_on_its_frame() {
    let mut renderer = renderer(SkyDef::default(), GroundDef::default());
    let scene = |x: f32, time| {
        let card = square(Vec3::new(x, 1.0, 0.0), Vec3::Z, 1.0, RED);
        let things =
            vec![thing(card.clone()), swarm(card, Mount::default(), vec![Vec3::Y; x as usize])];
        Frame { time, breeze: Vec3::X * 5.0, ..frame(EYE + Vec3::X * x, AHEAD, things) }
    };
    let first = renderer.draw(&scene(0.0, 1.0)).unwrap();
    assert!(renderer.draw(&scene(3.0, 2.0)).unwrap() != first);
    assert!(renderer.draw(&scene(0.0, 1.0)).unwrap() == first);
    assert!(first.rgba.chunks(4).all(|pixel| pixel[3] == 255));
}

#[test]
fn grass_moves_only_in_a_breeze_and_smoothly_at_any_time() {
    let mut renderer = renderer(SkyDef::default(), GroundDef::default());
    let mut change = |speed: f32, from: f64, seconds: f64| {
        let [before, after] = [from, from + seconds].map(|time| {
            let still = frame(Vec3::new(0.0, 0.6, 2.0), Vec3::ZERO, Vec::new());
            renderer.draw(&Frame { time, breeze: Vec3::X * speed, ..still }).unwrap()
        });
        difference(&before.rgba, &after.rgba)
    };
    assert_eq!(change(0.0, 0.0, 0.3), 0.0);
    assert!(change(6.0, 1e8, 0.3) > 3.0);
    assert!(change(6.0, 99.9995, 0.001) < 0.5);
}

#[test]
fn degenerate_frames_still_draw() {
    let mut renderer = renderer(SkyDef::default(), GroundDef::default());
    let mut empty = square(Vec3::ZERO, Vec3::Z, 1.0, RED);
    let lost = swarm(empty.clone(), Mount::default(), vec![Vec3::NAN, Vec3::MAX]);
    empty.mesh = Default::default();
    renderer.draw(&Frame::default()).unwrap();
    renderer.draw(&frame(EYE, EYE, vec![lost, thing(empty), Default::default()])).unwrap();
    let from_above = renderer.draw(&frame(Vec3::Y * 5.0, Vec3::ZERO, Vec::new())).unwrap();
    assert!(from_above.rgba.chunks(4).filter(|pixel| pixel[1] > pixel[2]).count() > 14_000);
}

#[test]
fn impossible_settings_are_bad_input() {
    let refusal = |size, sky| Renderer::new(size, &sky, &lawn()).err().unwrap();
    assert!(refusal([0, 100], SkyDef::default()).is_bad_input());
    assert!(refusal([1 << 20, 100], SkyDef::default()).is_bad_input());
    assert!(refusal(SIZE, SkyDef { clouds: f32::NAN, ..Default::default() }).is_bad_input());
}

#[test]
fn a_leaf_flutters_only_in_wind() {
    let mut renderer = renderer(SkyDef::default(), lawn());
    let mut leaf = square(AHEAD, Vec3::new(0.6, 0.0, 0.8), 1.0, RED);
    leaf.mesh.vertices.iter_mut().for_each(|vertex| vertex.flutter.x = 1.0);
    let mut moves = |wind| {
        let mut leaf = thing(leaf.clone());
        leaf.pose = vec![Joint { wind, ..Default::default() }];
        let start = frame(EYE, AHEAD, vec![leaf]);
        renderer.draw(&start).unwrap() != renderer.draw(&Frame { time: 0.1, ..start }).unwrap()
    };
    assert!(moves(8.0) && !moves(0.0));
}
