use wildwind_core::field::*;
use wildwind_core::*;

use crate::support::*;

pub fn sample(field: &Field, time: f64, points: &[Vec3]) -> Vec<Vec3> {
    let mut values = vec![Vec3::ZERO; points.len()];
    World::default().sampler_at(field, time).unwrap().sample(points, &mut values);
    values
}

fn rms(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    (values.map(|value| value * value).sum::<f32>() / count).sqrt()
}

fn ramp(p: Vec3) -> Vec3 {
    Vec3::new(1.0 + p.x + 2.0 * p.y, p.x * p.y * p.z, 3.0 - p.z)
}

/// `ramp` on 4 x 3 x 2 cells, each 1 x 2 x 3 metres. Trilinear blending gives it back exactly.
pub fn ramp_grid() -> Field {
    let mut grid = Grid::zeros([4, 3, 2]).unwrap();
    grid.place(Vec3::ZERO, Vec3::new(4.0, 6.0, 6.0)).unwrap();
    for (index, [x, y, z]) in grid.cells_from(0).enumerate() {
        grid.values_mut()[index] =
            ramp((Vec3::new(x as f32, y as f32, z as f32) + 0.5) * Vec3::new(1.0, 2.0, 3.0));
    }
    GridDef { file: Some(grid.into()), ..Default::default() }.into()
}

#[test]
fn a_grid_blends_between_centres_holds_its_edge_and_is_zero_beyond() {
    let points: Vec<Vec3> = points(3000, 4.0).iter().map(|p| p + 2.5).collect();
    for (p, value) in points.iter().zip(sample(&ramp_grid(), 0.0, &points)) {
        let inside = p.clamp(Vec3::ZERO, Vec3::new(4.0, 6.0, 6.0)) == *p;
        let held = p.clamp(Vec3::new(0.5, 1.0, 1.5), Vec3::new(3.5, 5.0, 4.5));
        assert!(
            value.abs_diff_eq(if inside { ramp(held) } else { Vec3::ZERO }, 1e-4),
            "{value} at {p}"
        );
    }
}

#[test]
fn wind_follows_its_curves() {
    let (speed, heading) = (keyed(&[(0.0, 2.0), (4.0, 12.0)]), keyed(&[(0.0, 0.0), (10.0, 90.0)]));
    let wind = WindDef { speed, heading, gusts: 0.0.into(), ..Default::default() }.into();
    let (sin, cos) = 18f32.to_radians().sin_cos();
    for (time, expected) in
        [(0.0, Vec3::X * 2.0), (2.0, Vec3::new(cos, 0.0, -sin) * 7.0), (99.0, Vec3::Z * -12.0)]
    {
        assert!(
            sample(&wind, time, &points(9, 50.0))
                .iter()
                .all(|value| value.abs_diff_eq(expected, 1e-5))
        );
    }
}

#[test]
fn gusts_have_the_stated_strength_and_travel_downwind() {
    let speed = keyed(&[(0.0, 4.0), (10.0, 12.0)]);
    let wind =
        WindDef { speed, heading: 90.0.into(), gusts: 0.3.into(), ..Default::default() }.into();
    let upwind = points(20_000, 300.0);
    let early = sample(&wind, 0.0, &upwind);
    let strength = rms(early.iter().map(|air| -air.z / 4.0 - 1.0));
    assert!((strength - 0.3).abs() < 0.015, "{strength}");

    // The air goes 80 m in the first 10 s and 12 m in each one after, for a whole day.
    for time in [10.0, 86_400.0] {
        let far = 80.0 + 12.0 * (time - 10.0);
        let step = |p: &Vec3| p - Vec3::Z * if time == 10.0 { far as f32 } else { 12.0 };
        let (before, scale) = if time == 10.0 {
            (early.clone(), 3.0)
        } else {
            (sample(&wind, time - 1.0, &upwind), 1.0)
        };
        let later = sample(&wind, time, &upwind.iter().map(step).collect::<Vec<_>>());
        assert!(
            before.iter().zip(later).all(|(before, later)| later.abs_diff_eq(before * scale, 0.03)),
            "at {time}"
        );
    }
}

#[test]
fn curl_has_the_stated_speed_and_no_divergence() {
    for (octaves, time) in [(1, 0.0), (3, 7.3)] {
        let curl = CurlDef { size: 4.0, speed: 2.0.into(), octaves, ..Default::default() }.into();
        let speed = rms(sample(&curl, time, &points(20_000, 200.0)).into_iter().map(Vec3::length));
        assert!((speed - 2.0).abs() < 0.08, "{speed}");

        let shifted = |by: Vec3| {
            sample(&curl, time, &points(2000, 10.0).iter().map(|p| p + by).collect::<Vec<_>>())
        };
        let slope = |axis: Vec3| -> Vec<f32> {
            shifted(axis * 0.004)
                .iter()
                .zip(shifted(axis * -0.004))
                .map(|(a, b)| (a - b).dot(axis) / 0.008)
                .collect()
        };
        let [x, y, z] = Vec3::AXES.map(slope);
        let (divergence, one_term) =
            (rms((0..2000).map(|i| x[i] + y[i] + z[i])), rms(x.iter().copied()));
        assert!(divergence < 0.005 * one_term, "{divergence} against {one_term}");
    }
}

#[test]
fn a_vortex_is_fastest_at_its_radius_and_turns_anticlockwise() {
    let vortex = VortexDef { radius: 2.0.into(), speed: 5.0.into(), ..Default::default() }.into();
    let values = sample(&vortex, 0.0, &[0.0, 1.0, 2.0, 4.0].map(|x| Vec3::new(x, 9.0, 0.0)));
    assert_eq!(values, [0.0, -4.0, -5.0, -4.0].map(|z| Vec3::Z * z));
}

fn algebra_world() -> World {
    let mut world = World::default();
    let [a, b] = [Vec3::new(1.0, 2.0, 3.0), Vec3::new(0.0, -1.0, 4.0)].map(Field::uniform);
    world
        .set_fields(named([
            ("a", a),
            ("b", b),
            ("zero", Field::default()),
            ("sea-breeze", Field::expression("a")),
        ]))
        .unwrap();
    world
}

#[test]
fn expressions_bind_as_they_do_in_rust() {
    let (a, b) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(0.0, -1.0, 4.0));
    let cases = [
        ("0.7 * a + 0.3 * b", 0.7 * a + 0.3 * b),
        ("a - b - b", a - b - b),
        ("a | b", a),
        ("zero | b + a", b + a),
        ("a - a | b", b),
        ("(a * b) * a", a.dot(b) * a),
        ("a * b * a", a.dot(b) * a),
        ("a * b", Vec3::splat(a.dot(b))),
        ("-a * -2 + b * 1e-1", 2.0 * a + 0.1 * b),
        ("sea-breeze", a),
        ("`sea-breeze` - b", a - b),
    ];
    for (text, expected) in cases {
        let value = algebra_world().sampler(&Field::expression(text)).unwrap().at(Vec3::ZERO);
        assert!(value.abs_diff_eq(expected, 1e-6), "{text} gave {value}");
    }
}

#[test]
fn a_faulty_expression_points_at_the_fault() {
    let deep = "(".repeat(10_000);
    let cases = [
        ("a + c", "c"),
        ("a + 2", "+"),
        ("a * b | a", "|"),
        ("a b", "b"),
        ("(a + b", ""),
        ("a + b)", ")"),
        ("2x * a", "2x"),
        ("a / 2", "/"),
        ("", ""),
        (&deep, "("),
    ];
    for (text, blamed) in cases {
        let problem = algebra_world().sampler(&Field::expression(text)).err().unwrap();
        assert_eq!(&text[problem.bytes.unwrap()], blamed, "{}", problem.message);
    }
}

#[test]
fn a_circle_of_names_is_refused() {
    let circle = named([("a", Field::expression("2 * b")), ("b", Field::expression("a"))]);
    let problem = World::default().set_fields(circle).unwrap_err();
    assert_eq!(
        (problem.place().as_str(), problem.message.contains("a -> b -> a")),
        ("fields.b", true)
    );
}

#[test]
fn a_field_used_twice_is_computed_once() {
    // Written out, this would have 2^40 terms.
    let doubled = (0..40).fold(Field::uniform(Vec3::X), |field, _| field.clone() + field);
    assert_eq!(sample(&doubled, 0.0, &[Vec3::ZERO]), [Vec3::X * 2f32.powi(40)]);
}
