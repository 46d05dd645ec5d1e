//! Plots, against the geometry of simple fields.

use glam::{Vec2, Vec3};
use wildwind_core::World;
use wildwind_core::field::{Field, Sampler, SphereDef, VortexDef};
use wildwind_render::plot::*;

const CUBE: [Vec3; 2] = [Vec3::splat(-5.0), Vec3::splat(5.0)];
const STYLES: [Style; 4] = [Style::Arrows, Style::Streamlines, Style::Lic, Style::Tracers];

fn sampler(field: impl Into<Field>) -> Sampler {
    World::default().sampler(&field.into()).unwrap()
}

fn view(axis: Axis) -> View {
    View::new(Slice::new(axis, 0.0, CUBE).unwrap(), [200, 200])
}

#[test]
fn up_is_up_and_the_ground_has_z_down() {
    let vector = Vec3::new(1.0, 2.0, 3.0);
    for (axis, metres) in [(Axis::X, [3.0, -2.0]), (Axis::Y, [1.0, 3.0]), (Axis::Z, [1.0, -2.0])] {
        let pixels = 20.0 * Vec2::from(metres);
        let raster = Raster::sample(&sampler(Field::uniform(vector)), view(axis));
        assert!(raster.flow(Vec2::splat(70.0)).abs_diff_eq(pixels, 1e-3));
        assert!(view(axis).pixel(vector).abs_diff_eq(pixels + 100.0, 1e-3));
    }
}

#[test]
fn a_vortex_has_evenly_spaced_anticlockwise_circles() {
    let lines = streamlines(&Raster::sample(&sampler(VortexDef::default()), view(Axis::Y)), 12.0);
    let mut radii = Vec::new();
    for line in &lines {
        let [first, second] = [line[0] - 100.0, line[1] - 100.0];
        assert!(first.perp_dot(second) < 0.0);
        assert!(line.iter().all(|point| ((point - 100.0).length() - first.length()).abs() < 0.3));
        radii.extend(Some(first.length()).filter(|&radius| radius < 95.0));
    }
    radii.sort_by(f32::total_cmp);
    assert!(radii.len() >= 7, "{radii:?}");
    assert!(radii.windows(2).all(|pair| (pair[1] - pair[0] - 12.0).abs() < 1.0), "{radii:?}");
}

#[test]
fn streaks_run_along_the_flow() {
    let raster = Raster::sample(&sampler(Field::uniform(Vec3::X)), view(Axis::Y));
    let mut canvas = Canvas::new(view(Axis::Y));
    canvas.wash(&raster, raster.scale());
    canvas.lic(&raster);
    let rgba = canvas.into_picture().rgba;
    let change = |apart: usize| -> u32 {
        rgba.iter().zip(&rgba[4 * apart..]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
    };
    assert!(change(200) > 3 * change(1));
}

#[test]
fn a_still_field_has_no_marks() {
    let figure = Figure::new(view(Axis::Y).slice(), Some([200, 200])).unwrap();
    let [arrows, lines, lic, _] =
        STYLES.map(|style| Plot::new(figure, style).draw(&sampler(Field::default()), "", 0.0));
    assert!(arrows == lines && lines == lic);
}

#[test]
fn thin_tiny_and_huge_slices_are_drawn() {
    let east = sampler(Field::uniform(Vec3::X));
    for max in [[1e4, 0.0, 1e-3], [1e-3, 0.0, 1e4], [1e-8, 0.0, 1e-8], [1e11, 0.0, 1e11]] {
        let slice = Slice::new(Axis::Y, 0.0, [Vec3::ZERO, max.into()]).unwrap();
        let figure = Figure::new(slice, Some([300, 300])).unwrap();
        assert!(figure.view().size().min_element() >= 20.0);
        let pictures = STYLES.map(|style| Plot::new(figure, style).draw(&east, "", 0.0));
        assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]), "{max:?}");
    }
}

#[test]
fn a_field_without_a_box_is_framed() {
    let center = Vec3::new(60.0, 0.0, -40.0);
    let ball = SphereDef { at: center.into(), radius: 5.0.into(), ..Default::default() };
    let view = View::new(Slice::framing(&sampler(ball), Axis::Y, None), [100, 100]);
    assert!(view.pixel(center).abs_diff_eq(Vec2::splat(50.0), 5.0));
    assert!((20.0..45.0).contains(&view.along(5.0 * Vec3::X).x));
}
