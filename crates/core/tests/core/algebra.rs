//! Random expressions, against the same arithmetic done a point at a time.

use wildwind_core::field::*;
use wildwind_core::*;

use crate::every_field::{every_field, stage};
use crate::fields::ramp_grid;
use crate::support::*;

/// A field as text and as Rust, with the value that it should have at each test point.
#[derive(Clone)]
struct Case {
    text: String,
    field: Field,
    values: Vec<Vec3>,
}

fn leaves() -> [(&'static str, Field); 5] {
    [
        ("eddies", CurlDef::default().into()),
        ("whirl", VortexDef::default().into()),
        ("push", RepellerDef { reach: Some(2.5.into()), ..Default::default() }.into()),
        ("ball", SphereDef::default().into()),
        ("block", BoxDef { falloff: 3.0.into(), ..Default::default() }.into()),
    ]
}

fn random_case(random: Random, scalar: bool, depth: u32, points: &[Vec3]) -> Case {
    let pick = |choices: usize| (random.unit() * choices as f32) as usize;
    if depth == 0 {
        let (name, field) = leaves()[if scalar { 3 + pick(2) } else { pick(3) }].clone();
        let values = sample(&Field::expression(name), points);
        return Case {
            text: name.into(),
            field: if name == "eddies" { Field::expression(name) } else { field },
            values,
        };
    }
    type Make = fn([Field; 3]) -> Field;
    type Compute = fn([Vec3; 3]) -> Vec3;
    let (same, v, s) = (scalar, false, true);
    let both: [(&str, [bool; 3], Make, Compute); 5] = [
        ("(A + B)", [same; 3], |[a, b, _]| a + b, |[a, b, _]| a + b),
        ("(A - B)", [same; 3], |[a, b, _]| a - b, |[a, b, _]| a - b),
        ("(A | B)", [same; 3], |[a, b, _]| a | b, |[a, b, _]| if a == Vec3::ZERO { b } else { a }),
        ("(A * B)", [s, same, s], |[a, b, _]| a * b, |[a, b, _]| a * b),
        (
            "blend(A, B, C)",
            [same, same, s],
            |[a, b, c]| a.blend(b, c),
            |[a, b, c]| a * (1.0 - c.x.clamp(0.0, 1.0)) + b * c.x.clamp(0.0, 1.0),
        ),
    ];
    let own: [(&str, [bool; 3], Make, Compute); 4] = match scalar {
        true => [
            ("(A * B)", [v; 3], |[a, b, _]| a * b, |[a, b, _]| Vec3::splat(a.dot(b))),
            ("length(A)", [v; 3], |[a, ..]| a.length(), |[a, ..]| Vec3::splat(a.length())),
            ("min(A, B)", [s; 3], |[a, b, _]| a.min(b), |[a, b, _]| a.min(b)),
            ("max(A, B)", [s; 3], |[a, b, _]| a.max(b), |[a, b, _]| a.max(b)),
        ],
        false => [
            ("(A * B)", [v, s, s], |[a, b, _]| a * b, |[a, b, _]| a * b),
            ("(-A)", [v; 3], |[a, ..]| -a, |[a, ..]| -a),
            ("normalize(A)", [v; 3], |[a, ..]| a.normalize(), |[a, ..]| a.normalize_or_zero()),
            (
                "limit(A, B)",
                [v, s, s],
                |[a, b, _]| a.limit(b),
                |[a, b, _]| a.clamp_length_max(b.x.max(0.0)),
            ),
        ],
    };
    let (pattern, types, make, compute) = [&both[..], &own].concat()[pick(9)];
    let parts =
        [0, 1, 2].map(|part| random_case(random.nth(part as u64), types[part], depth - 1, points));
    Case {
        text: pattern
            .replace('A', &parts[0].text)
            .replace('B', &parts[1].text)
            .replace('C', &parts[2].text),
        field: make(parts.each_ref().map(|part| part.field.clone())),
        values: (0..points.len())
            .map(|point| compute(parts.each_ref().map(|part| part.values[point])))
            .collect(),
    }
}

fn sample(field: &Field, points: &[Vec3]) -> Vec<Vec3> {
    let mut world = World::default();
    world.set_fields(named(leaves())).unwrap();
    let mut values = vec![Vec3::ZERO; points.len()];
    world.sampler(field).unwrap().sample(points, &mut values);
    values
}

#[test]
fn random_expressions_give_what_their_parts_give() {
    let points = points(41, 2.5);
    for seed in 0..120 {
        let case = random_case(Random::new(seed), seed % 3 == 0, 1 + seed % 3, &points);
        let values = sample(&Field::expression(&case.text), &points);
        assert_eq!(values, sample(&case.field, &points), "{}", case.text);
        for (value, expected) in values.iter().zip(case.values) {
            assert!(value.abs_diff_eq(expected, 1e-4), "{value} for {expected} from {}", case.text);
        }
    }
}

#[test]
fn a_gradient_is_the_slope_of_the_whole_expression() {
    // The ramp's y is xyz, so this is 2xyz + 1.
    let product = 2.0 * ramp_grid() * Field::uniform(Vec3::Y) + 1.0;
    let points: Vec<Vec3> = points(100, 0.7).iter().map(|p| p + 2.5).collect();
    for (p, slope) in points.iter().zip(sample(&product.clone().gradient(), &points)) {
        assert!(
            slope.abs_diff_eq(2.0 * Vec3::new(p.y * p.z, p.x * p.z, p.x * p.y), 2e-3),
            "{slope}"
        );
    }
    let placed = PlacedDef { field: product.gradient(), at: Vec3::X.into(), ..Default::default() };
    assert!(
        sample(&placed.into(), &[Vec3::new(3.0, 2.0, 2.0)])[0].abs_diff_eq(Vec3::splat(8.0), 2e-3)
    );
    assert_eq!(sample(&Field::expression("gradient(3)"), &[Vec3::ONE]), [Vec3::ZERO]);
}

#[test]
fn a_misused_function_is_pointed_at() {
    let mut world = World::default();
    world.set_fields(named(leaves())).unwrap();
    for (text, blamed) in [
        ("whirl + length(ball)", "length"),
        ("limit(whirl)", "limit"),
        ("lenght(whirl)", "lenght"),
        ("blend(whirl, ball, ball)", "blend"),
        ("min(ball,)", ")"),
    ] {
        let problem = world.sampler(&Field::expression(text)).err().unwrap();
        assert_eq!(&text[problem.bytes.unwrap()], blamed, "{}", problem.message);
    }
}

#[test]
fn every_kind_is_finite_and_the_same_at_every_width() {
    let points = [points(300, 4.0), points(20, 1e6), vec![Vec3::ZERO]].concat();
    for (kind, field) in every_field() {
        let with = |simd| {
            let mut values = vec![Vec3::ZERO; points.len()];
            stage(simd).sampler_at(&field, 1.5).unwrap().sample(&points, &mut values);
            values
        };
        let expected = with(Simd::default());
        assert!(expected.iter().all(|value| value.is_finite()), "{kind}");
        Simd::available()
            .into_iter()
            .for_each(|simd| assert_eq!(with(simd), expected, "{kind} with {}", simd.name()));
    }
}

#[test]
fn a_field_that_overflows_is_refused_or_bounded() {
    let flock = |field: Field| {
        let huge = (0..5).fold(field, |field, _| 1e9 * field);
        let (steer, carry) = (Some(huge.clone() - huge.clone()), Some(huge));
        FlockDef { count: Some(20), steer, carry, ..Default::default() }
    };
    let mut world = World::default();
    let problem = world.add("flock", flock(Field::uniform(Vec3::X))).unwrap_err();
    assert!(problem.message.contains("overflows"), "{}", problem.message);

    // A vortex is still at the origin.
    world.add("flock", flock(VortexDef::default().into())).unwrap();
    run(&mut world, 10);
    let birds = thing(&world, "flock").instances.unwrap();
    assert!(birds.position.iter().chain(&birds.velocity).all(|value| value.length() < 1e10));
    assert!(birds.channels.iter().flat_map(|channel| &channel.values).all(|v| v.is_finite()));
}
