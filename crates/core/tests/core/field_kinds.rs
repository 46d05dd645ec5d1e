//! Each kind of field against the formula that defines it.

use wildwind_core::anchor::ActorAnchor;
use wildwind_core::field::*;
use wildwind_core::*;

use crate::fields::{ramp_grid, sample};
use crate::support::*;

fn at(field: impl Into<Field>, point: Vec3) -> Vec3 {
    sample(&field.into(), 0.0, &[point])[0]
}

#[track_caller]
fn assert_matches(
    field: impl Into<Field>,
    reach: f32,
    tolerance: f32,
    formula: impl Fn(Vec3) -> Vec3,
) {
    let points = points(1000, reach);
    for (&point, value) in points.iter().zip(sample(&field.into(), 0.0, &points)) {
        assert!(
            value.abs_diff_eq(formula(point), tolerance),
            "{value} for {} at {point}",
            formula(point)
        );
    }
}

fn fade(share: f32) -> f32 {
    let t = (1.0 - share).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn ball(center: Vec3, radius: f32) -> SphereDef {
    SphereDef { at: center.into(), radius: radius.into(), ..Default::default() }
}

#[test]
fn an_attractor_pulls_and_a_repeller_pushes() {
    let (center, speed, core) = (Vec3::X, Curve::from(3.0), Curve::from(2.0));
    let pull = |p: Vec3| (center - p).normalize() * 3.0 * (p.distance(center) / 2.0).min(1.0);
    assert_matches(
        AttractorDef { at: center.into(), speed: speed.clone(), core: core.clone(), reach: None },
        5.0,
        1e-5,
        pull,
    );
    let repeller = RepellerDef { at: center.into(), speed, core, reach: Some(4.0.into()) };
    assert_matches(repeller, 5.0, 1e-5, |p| -pull(p) * fade(p.distance(center) / 4.0));
    assert_eq!(at(AttractorDef { core: 0.0.into(), ..Default::default() }, Vec3::ZERO), Vec3::ZERO);
}

#[test]
fn masks_fade_with_distance_from_their_shapes() {
    assert_matches(ball(Vec3::Y, 2.0), 4.0, 1e-5, |p| Vec3::splat(fade(p.distance(Vec3::Y) - 2.0)));

    let turned = BoxDef {
        size: Vec3::new(6.0, 1.0, 2.0).into(),
        rotation: (Vec3::Y * 90.0).into(),
        falloff: 2.0.into(),
        ..Default::default()
    };
    assert_matches(turned, 4.0, 1e-5, |p| {
        Vec3::splat(fade((p.abs() - Vec3::new(1.0, 0.5, 3.0)).max(Vec3::ZERO).length() / 2.0))
    });

    let capsule = CapsuleDef {
        from: Vec3::ZERO.into(),
        to: Vec3::splat(2.0).into(),
        falloff: 0.0.into(),
        ..Default::default()
    };
    let on_line = |p: Vec3| Vec3::splat((p.element_sum() / 3.0).clamp(0.0, 2.0));
    assert_matches(capsule, 3.0, 0.0, |p| Vec3::splat(f32::from(p.distance(on_line(p)) <= 1.0)));
}

#[test]
fn an_image_spans_its_box_and_its_range() {
    let mut grid = Grid::zeros([2, 1, 1]).unwrap();
    (grid.scalar, grid.flat, grid.values_mut()[1]) = (true, true, Vec3::ONE);
    let (min, max) = (Vec3::new(0.0, 10.0, 0.0), Some(Vec3::new(4.0, 30.0, 1.0)));
    let image = Field::from(ImageDef { file: Image(grid).into(), min, max, ..Default::default() });
    let values = sample(&image, 0.0, &[0.5, 2.0, 3.5, 4.5].map(|x| Vec3::new(x, -77.0, 0.5)));
    assert_eq!(values, [10.0, 20.0, 30.0, 0.0].map(Vec3::splat));
}

#[test]
fn a_path_carries_a_drifter_round_its_corners() {
    let corners =
        [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let path = PathDef {
        points: corners.map(Anchor::from).into(),
        closed: true,
        speed: 2.0.into(),
        ..Default::default()
    };
    let path = World::default().sampler(&path.into()).unwrap();
    assert!(path.at(Vec3::new(5.0, 0.5, 0.0)).abs_diff_eq(Vec3::new(2.0, -0.25, 0.0), 1e-3));
    assert_eq!(path.at(Vec3::new(5.0, 0.0, 5.0)), Vec3::ZERO);

    let (mut drifter, mut visited) = (Vec3::new(2.0, 1.2, 0.0), Vec::new());
    for _ in 0..2400 {
        drifter += path.at(drifter) / 60.0;
        visited.extend(corners.iter().position(|corner| corner.distance(drifter) < 1.0));
    }
    visited.dedup();
    assert_eq!(visited[..7], [1, 2, 3, 0, 1, 2, 3]);
}

#[test]
fn flow_round_a_sphere_is_the_potential_flow() {
    let around = AroundDef {
        field: Field::uniform(Vec3::X),
        solids: vec![Shape::Sphere(ball(Vec3::ZERO, 2.0))],
    };
    assert_matches(around, 5.0, 1e-5, |p| match p.length() {
        r if r < 2.0 => Vec3::ZERO,
        r => Vec3::X + 4.0 * (Vec3::X / r.powi(3) - 3.0 * p.x * p / r.powi(5)),
    });
}

#[test]
fn nothing_flows_into_any_of_several_solids() {
    let block = BoxDef { at: (Vec3::X * 3.0).into(), ..Default::default() };
    let solids = vec![Shape::Sphere(ball(Vec3::ZERO, 1.0)), Shape::Box(block)];
    let around =
        Field::from(AroundDef { field: Field::uniform(Vec3::X) + CurlDef::default(), solids });
    for p in points(200, 1.0) {
        assert!(at(around.clone(), p.normalize() * 1.0005).dot(p.normalize()).abs() < 0.01);
        assert!(at(around.clone(), p.with_x(1.9995)).x.abs() < 0.01);
        assert_eq!(at(around.clone(), p + Vec3::X * 3.0), Vec3::ZERO);
    }
}

#[test]
fn wind_takes_a_profile_or_the_logarithmic_law() {
    let steady = WindDef { speed: 10.0.into(), gusts: 0.0.into(), ..Default::default() };
    let logarithmic = WindDef { roughness: Some(0.03), ..steady.clone() };
    assert_matches(logarithmic, 100.0, 0.04, |p| {
        Vec3::X * 10.0 * (p.y.max(0.03) / 0.03).ln() / (10.0f32 / 0.03).ln()
    });
    for (blend, tolerance) in [(Blend::Linear, 1e-5), (Blend::Stepped, 1e-5), (Blend::Smooth, 0.2)]
    {
        let curve = Curve::new(vec![(-1.0, 0.3), (1.0, 1.0), (3.0, 0.0)], blend).unwrap();
        let wind = WindDef { profile: Some(curve.clone()), ..steady.clone() };
        assert_matches(wind, 4.0, tolerance, |p| Vec3::X * 10.0 * curve.at(p.y.into()));
    }
}

#[test]
fn placing_moves_turns_and_scales_and_nests() {
    let place = |field, to: Vec3, heading: f32, scale: f32| -> Field {
        PlacedDef {
            field,
            at: to.into(),
            rotation: (Vec3::Y * heading).into(),
            scale: scale.into(),
            ..Default::default()
        }
        .into()
    };
    assert!(
        at(place(Field::uniform(Vec3::X), Vec3::ZERO, 90.0, 5.0), Vec3::ONE)
            .abs_diff_eq(Vec3::NEG_Z, 1e-6)
    );

    let whirl = || {
        Field::from(VortexDef { at: Vec3::X.into(), axis: Vec3::X.into(), ..Default::default() })
    };
    let (turn, inner) =
        (Quat::from_rotation_y(50f32.to_radians()), World::default().sampler(&whirl()).unwrap());
    let nested = place(place(whirl(), Vec3::ZERO, 20.0, 3.0), Vec3::Z, 30.0, 0.5);
    assert_matches(nested, 4.0, 1e-5, |p| turn * inner.at(turn.inverse() * (p - Vec3::Z) / 1.5));

    // A whirl stretched along x flows along the ellipses x^2 / 4 + z^2.
    let stretched = PlacedDef {
        field: VortexDef::default().into(),
        stretch: Vec3::new(2.0, 1.0, 1.0).into(),
        ..Default::default()
    };
    assert!(at(stretched, Vec3::new(2.0, 0.0, 1.0)).dot(Vec3::new(1.0, 0.0, 2.0)).abs() < 1e-6);
}

#[test]
fn a_field_follows_a_moving_thing() {
    let man = || Anchor::Actor(ActorAnchor { actor: "man".into(), ..Default::default() });
    let mut world = World::default();
    world
        .set_fields(named([("aura", SphereDef { at: man(), ..Default::default() }.into())]))
        .unwrap();
    assert_eq!(world.check_fields().unwrap_err().place(), "fields.aura.at.actor");
    world.add("man", runner(0.0)).unwrap();
    run(&mut world, 180);
    let aura = world.sampler(&Field::expression("aura")).unwrap();
    assert_eq!([8.0, 0.0].map(|x| aura.at(Vec3::new(x, 1.6, 0.0)).x), [1.0, 0.0]);

    let baked = GridDef {
        field: Some(Field::expression("aura")),
        resolution: Some([2; 3]),
        ..Default::default()
    };
    assert!(world.sampler(&baked.into()).err().unwrap().message.contains("cannot follow"));
}

#[test]
fn a_flat_field_extrudes_revolves_and_drapes() {
    let ground = World::default().sampler(&CurlDef::default().into()).unwrap();
    let extruded =
        ExtrudeDef { field: CurlDef::default().into(), profile: keyed(&[(0.0, 1.0), (2.0, 0.0)]) };
    assert_matches(extruded, 3.0, 1e-5, |p| {
        ground.at(p.with_y(0.0)) * (1.0 - p.y / 2.0).clamp(0.0, 1.0)
    });

    assert_matches(
        RevolveDef { field: CurlDef::default().into(), ..Default::default() },
        3.0,
        1e-4,
        |p| {
            let (outward, radius) = p.with_y(0.0).normalize_and_length();
            let section = ground.at(Vec3::new(radius, 0.0, -p.y));
            outward * section.x + Vec3::Y.cross(outward) * section.y - Vec3::Y * section.z
        },
    );

    // Within its core an attractor is minus the position, which makes the plane y = x / 2.
    let height =
        Field::from(AttractorDef { core: 64.0.into(), speed: 64.0.into(), ..Default::default() })
            * Field::uniform(Vec3::X * -0.5);
    let draped = DrapeDef {
        field: Field::uniform(Vec3::X * 3.0),
        height,
        profile: keyed(&[(0.0, 0.0), (1.0, 1.0)]),
        ..Default::default()
    };
    assert_matches(draped, 3.0, 1e-4, |p| {
        Vec3::new(2.0, 1.0, 0.0).normalize() * 3.0 * (p.y - p.x / 2.0).clamp(0.0, 1.0)
    });
}

#[test]
fn baking_keeps_a_field_as_it_was_and_the_rest_stays_live() {
    let rising =
        Field::from(UniformDef { vector: keyed(&[(0.0, Vec3::ZERO), (10.0, Vec3::Y * 10.0)]) });
    let (min, max) = (Some(Vec3::ONE * 1.5), Some(Vec3::ONE * 3.5));
    let baked = GridDef {
        field: Some(ramp_grid() + rising.clone()),
        time: 2.0,
        min,
        max,
        resolution: Some([8, 5, 4]),
        ..Default::default()
    };
    let points: Vec<Vec3> = points(300, 0.7).iter().map(|p| p + 2.5).collect();
    let values = sample(&(Field::from(baked) + rising), 7.0, &points);
    for (value, exact) in values.iter().zip(sample(&ramp_grid(), 0.0, &points)) {
        assert!(value.abs_diff_eq(exact + Vec3::Y * 9.0, 1e-4));
    }
}

#[test]
fn a_grid_that_bakes_itself_or_has_too_many_cells_is_refused() {
    let grid = |side| {
        GridDef {
            field: Some(Field::expression("a")),
            resolution: Some([side; 3]),
            ..Default::default()
        }
        .into()
    };
    assert!(
        World::default()
            .set_fields(named([("a", grid(2))]))
            .unwrap_err()
            .message
            .contains("itself")
    );
    assert_eq!(
        World::default().set_fields(named([("a", grid(1000))])).unwrap_err().place(),
        "fields.a.resolution"
    );
}
