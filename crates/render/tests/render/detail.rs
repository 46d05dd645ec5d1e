//! Shared models and their levels of detail.

use std::sync::Arc;

use glam::{Quat, Vec3};
use wildwind_core::Random;
use wildwind_core::frame::{Copies, Detail, Frame, Joint, Levels, Model, Stand, Thing};
use wildwind_core::stage::{GroundDef, SkyDef};
use wildwind_core::tree::{Species, grow};
use wildwind_render::Renderer;

use crate::props::*;

fn bare_stage() -> Renderer {
    renderer(SkyDef { clouds: 0.0, ..Default::default() }, GroundDef { shown: false, ..lawn() })
}

fn tree_levels() -> Arc<Levels> {
    let shape = grow(&Species::default(), Random::new(1)).unwrap();
    Arc::new(Levels::new(move |detail| shape.model_at(detail)))
}

fn posed(model: &Model, wind: f32) -> Vec<Joint> {
    model
        .bones
        .iter()
        .map(|bone| Joint { position: bone.rest, wind, ..Default::default() })
        .collect()
}

fn with_levels(levels: &Arc<Levels>, wind: f32) -> Thing {
    let copies = Some(Copies::single(levels.clone(), Vec3::ZERO));
    Thing { copies, pose: posed(levels.model(0), wind), ..Default::default() }
}

fn before(thing: Thing, detail: Detail) -> Frame {
    Frame { detail, ..frame(Vec3::new(0.0, 5.0, 13.0), Vec3::Y * 5.0, vec![thing]) }
}

/// Size in the picture and `detail` pick the level alike. With the camera still, only the level changes.
#[test]
fn levels_change_with_no_pop() {
    let (mut renderer, levels) = (bare_stage(), tree_levels());
    let tree = with_levels(&levels, 0.0);
    // Sixteen steps to a level, through three levels.
    let mut draw = |step: i32| {
        let mesh = 30.0 * Levels::RATIO.powf(-step as f32 / 16.0);
        renderer.draw(&before(tree.clone(), Detail { mesh, ..Default::default() })).unwrap().rgba
    };
    let pictures: Vec<_> = (0..=48).map(&mut draw).collect();
    let most = |gap: usize| {
        let pairs = pictures.iter().zip(&pictures[gap..]);
        pairs.map(|(a, b)| difference(a, b)).fold(0.0, f32::max)
    };
    let (step, whole_level) = (most(1), most(16));
    assert!(whole_level > 0.3, "the levels differ by only {whole_level}");
    assert!(step < 0.5 * whole_level, "a step of {step}, against {whole_level} for a level");
    assert!(draw(20) == pictures[20], "a picture depends on those before it");
}

#[test]
fn the_finest_level_is_the_whole_model() {
    let (mut renderer, levels) = (bare_stage(), tree_levels());
    let detail = Detail { mesh: 1e6, ..Default::default() };
    let shared = with_levels(&levels, 0.0);
    let plain = Thing { model: levels.model(0).clone(), copies: None, ..shared.clone() };
    let [shared, plain] = [shared, plain].map(|tree| renderer.draw(&before(tree, detail)).unwrap());
    assert!(difference(&shared.rgba, &plain.rgba) < 0.01);
}

#[test]
fn leaves_flutter_in_as_many_sets_as_the_precision_asks() {
    let (mut renderer, levels) = (bare_stage(), tree_levels());
    let mut draw = |wind, set_angle, time| {
        let frame = before(with_levels(&levels, wind), Detail { mesh: 1e6, set_angle });
        renderer.draw(&Frame { time, ..frame }).unwrap().rgba
    };
    assert!(draw(0.0, 5.0, 0.0) == draw(0.0, 90.0, 0.1));
    assert!(draw(15.0, 5.0, 0.0) != draw(15.0, 90.0, 0.0));
    for set_angle in [5.0, 90.0] {
        assert!(draw(15.0, set_angle, 0.0) != draw(15.0, set_angle, 0.1));
    }
}

#[test]
fn a_copy_is_turned_scaled_and_moved() {
    let model = Model::clone(&thing(square(Vec3::X, Vec3::Z, 0.3, RED)).model);
    let turn = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let origin = Vec3::new(-3.0, 3.0, 0.0);
    let copies = Copies {
        models: vec![Arc::new(Levels::new(move |_| model.clone()))],
        stands: [Stand { model: 0, first_joint: 0, origin, turn, scale: 3.0 }].into(),
        closeups: Vec::new(),
    };
    let pose = vec![Joint { position: origin, ..Default::default() }];
    let frame =
        before(Thing { copies: Some(copies), pose, ..Default::default() }, Detail::default());
    let picture = bare_stage().draw(&frame).unwrap();
    let is_red_at = |x, y| is_red(color_at(&picture, &frame.view, Vec3::new(x, y, 0.0)));
    assert!(is_red_at(-3.0, 6.0) && is_red_at(-2.4, 6.6));
    assert!(!is_red_at(-3.0, 4.0) && !is_red_at(0.0, 3.0));
}
