//! Light and shadow fall as the geometry says.

use glam::{Vec2, Vec3, Vec4};
use wildwind_core::frame::Texture;
use wildwind_core::stage::SkyDef;

use crate::props::*;

/// A sun halfway up the sky, toward -z.
fn northern_sun() -> SkyDef {
    SkyDef { sun_heading: 90.0, sun_elevation: 45.0, ..Default::default() }
}

#[test]
fn a_shadow_falls_away_from_the_sun_near_and_far() {
    let mut renderer = renderer(northern_sun(), lawn());
    // The scales put the shadow in each of the three maps.
    for scale in [0.5, 4.0, 14.0] {
        let roof = thing(square(Vec3::Y * 3.0 * scale, Vec3::Y, scale, RED));
        let bare = frame(Vec3::new(9.0, 7.0, 3.0) * scale, Vec3::Z * 3.0 * scale, Vec::new());
        let covered = frame(bare.view.eye, bare.view.target, vec![roof]);
        let pictures = [&covered, &bare].map(|frame| renderer.draw(frame).unwrap());
        let brightness = |x: f32, z: f32| {
            let point = Vec3::new(x, 0.0, z) * scale;
            color_at(&pictures[0], &bare.view, point).y
                / color_at(&pictures[1], &bare.view, point).y
        };
        for (x, z) in [(0.0, 0.7), (0.0, -0.7), (0.7, 0.0), (-0.7, 0.0)] {
            assert!(brightness(x, 3.0 + z) < 0.75, "scale {scale}");
            assert_eq!(brightness(2.0 * x, 3.0 + 2.0 * z), 1.0, "scale {scale}");
        }
    }
}

#[test]
fn a_shadow_stays_put_when_its_map_moves() {
    let mut renderer = renderer(northern_sun(), lawn());
    let roof =
        thing(square(Vec3::new(0.0, 3.0, -3.0), Vec3::new(1.0, 2.0, 0.5).normalize(), 0.2, RED));
    // The maps follow the target, which slides along the line of sight and so changes nothing else.
    let eye = Vec3::new(1.0, 1.0, 0.0);
    let [near, far] = [0.0, 1.37]
        .map(|beyond| renderer.draw(&frame(eye, -eye * beyond, vec![roof.clone()])).unwrap());
    assert!(near.rgba.iter().zip(&far.rgba).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn a_leaf_glows_against_the_sun() {
    let mut renderer = renderer(northern_sun(), lawn());
    let [dull, glowing] = [0.01, 0.6].map(|translucency| {
        let mut leaf = square(Vec3::Y * 3.0, Vec3::Z, 0.5, [70, 120, 30, 255]);
        leaf.material.translucency = translucency;
        let frame = frame(Vec3::new(0.0, 1.0, 2.0), Vec3::Y * 3.0, vec![thing(leaf)]);
        color_at(&renderer.draw(&frame).unwrap(), &frame.view, Vec3::Y * 3.0)
    });
    assert!(glowing.y > 1.5 * dull.y, "{glowing} against {dull}");
}

#[test]
fn the_sun_stands_at_its_heading_and_elevation() {
    let sky = SkyDef { clouds: 0.0, ..northern_sun() };
    let frame = frame(Vec3::Y, Vec3::new(0.2, 1.8, -1.0), Vec::new());
    let picture = renderer(sky, lawn()).draw(&frame).unwrap();
    let toward = |x| color_at(&picture, &frame.view, Vec3::new(x, 2.0, -1.0));
    assert!(toward(0.0).min_element() > 245.0);
    assert!(toward(0.6).x < 190.0);
}

#[test]
fn sight_and_sunlight_pass_through_the_holes_in_a_sheet() {
    let mut renderer = renderer(northern_sun(), lawn());
    let mut roof = square(Vec3::Y * 3.0, Vec3::Y, 1.0, [255; 4]);
    for vertex in &mut roof.mesh.vertices {
        vertex.uv = Vec2::new(vertex.position.x, vertex.position.z) / 2.0 + 0.5;
    }
    // Red on the side of -x, and a hole on the other.
    let half = |column, _| Vec4::new(1.0, 0.0, 0.0, if column < 16 { 1.0 } else { 0.0 });
    roof.material.texture = Some(Texture::resampled(32, 32, half).into());
    roof.material.translucency = 0.1;
    let bare = frame(Vec3::new(0.0, 9.0, 6.0), Vec3::new(0.0, 1.0, 1.5), Vec::new());
    let covered = frame(bare.view.eye, bare.view.target, vec![thing(roof)]);
    let pictures = [&covered, &bare].map(|frame| renderer.draw(frame).unwrap());
    let at = |x, y, z| {
        pictures.each_ref().map(|picture| color_at(picture, &bare.view, Vec3::new(x, y, z)))
    };
    let [solid, hole, shade, sunlit] =
        [at(-0.5, 3.0, 0.0), at(0.5, 3.0, 0.0), at(-0.5, 0.0, 3.0), at(0.5, 0.0, 3.0)];
    assert!(is_red(solid[0]) && shade[0].y < 0.75 * shade[1].y, "{solid:?} {shade:?}");
    assert_eq!((hole[0], sunlit[0]), (hole[1], sunlit[1]));
}
