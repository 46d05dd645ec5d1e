//! Growing trees and meshing them.

use std::collections::HashSet;
use std::f32::consts::PI;

use wildwind_core::frame::{Mesh, Vertex};
use wildwind_core::param::{Kind, NoFiles, Param, Value};
use wildwind_core::tree::{Card, Crown, Envelope, Level, Point, Shape, Skeleton, Species, grow};
use wildwind_core::{Random, Vec3};

use crate::meshes::{assert_normals_face_out, assert_sound, corners, face, triangles, volume};

fn tree(species: &Species) -> Shape {
    grow(species, Random::new(3)).unwrap()
}

#[test]
fn a_seed_names_one_tree() {
    let species = Species::default();
    assert_eq!(tree(&species).skeleton(), tree(&species).skeleton());
    assert_ne!(tree(&species).skeleton(), grow(&species, Random::new(4)).unwrap().skeleton());
}

#[test]
fn a_tree_is_about_as_tall_as_its_species() {
    for seed in 0..8 {
        let shape = grow(&Species::default(), Random::new(seed)).unwrap();
        let top =
            shape.skeleton().points().iter().map(|point| point.position.y).fold(0.0, f32::max);
        assert!((8.0..10.0).contains(&top), "{top}");
    }
}

#[test]
fn wood_keeps_its_cross_section_where_it_divides() {
    let shape = tree(&Species::default());
    let points = shape.skeleton().points();
    let thinnest = points.iter().map(|point| point.radius).fold(1.0, f32::min);
    assert!((0.001..0.004).contains(&thinnest), "{thinnest}");
    let mut onward = vec![0.0; points.len()];
    points[1..].iter().for_each(|point| onward[point.parent as usize] += point.radius.powi(2));
    for (point, onward) in points.iter().zip(onward) {
        if onward > 0.0 && point.radius > 0.01 {
            assert!((onward / point.radius.powi(2) - 1.0).abs() < 0.02, "{point:?}");
        }
    }
}

#[test]
fn a_change_to_twigs_and_leaves_leaves_the_limbs() {
    let mut species = Species::default();
    let before = tree(&species);
    species.levels[3] = Level { count: 3, leaves: 5, ..Level::default() };
    species.leaves.length = 0.3;
    let after = tree(&species);
    let pairs = |levels: usize| {
        let limbs = tree(&Species { levels: species.levels[..levels].into(), ..species.clone() });
        let [before, after] = [&before, &after].map(|shape| shape.skeleton().points());
        before.iter().zip(after).take(limbs.skeleton().points().len())
    };
    assert!(pairs(3).all(|(before, after)| before.position == after.position));
    assert!(pairs(2).all(|(before, after)| before.radius == after.radius));
}

#[test]
fn the_wind_meets_the_leaves_that_are_drawn() {
    let shape = tree(&Species::default());
    let model = shape.model(Vec3::X);
    assert_sound(&model);
    model.parts.iter().for_each(assert_normals_face_out);
    let stated: f32 = shape.skeleton().points().iter().map(|point| point.leaf_area).sum();
    let drawn: f32 = corners(&model.parts[1].mesh).map(|leaf| face(leaf).length() / 2.0).sum();
    assert!((drawn / stated - 1.0).abs() < 0.1, "{drawn} against {stated}");
}

#[test]
fn the_top_of_a_crown_sees_more_sky_than_its_heart() {
    let model = tree(&Species::default()).model(Vec3::ZERO);
    let openness = |place: Vec3| {
        let distance = |position: Vec3| (position.distance(place) * 1e3) as u32;
        let leaves = model.parts[1].mesh.vertices.iter();
        leaves.min_by_key(|vertex| distance(vertex.position)).unwrap().color[3]
    };
    assert!(openness(Vec3::Y * 20.0) > 200 && openness(Vec3::Y * 5.0) < 150);
}

#[test]
fn an_imported_pole_is_drawn_as_thick_as_stated() {
    let point = |n: u32| Point {
        parent: n.saturating_sub(1),
        position: Vec3::Y * n as f32,
        radius: 0.05,
        ..Point::default()
    };
    let model = Shape::from(Skeleton::new((0..=5).map(point).collect()).unwrap()).model(Vec3::ZERO);
    assert_sound(&model);
    assert_eq!((model.parts.len(), model.bones.len()), (1, 6));
    assert!((volume(&model.parts[0].mesh) / (PI * 0.05 * 0.05 * 5.0) - 1.0).abs() < 0.03);
}

#[test]
fn a_species_that_would_explode_is_refused_by_level() {
    let place = |change: fn(&mut Vec<Level>)| {
        let mut species = Species::default();
        change(&mut species.levels);
        grow(&species, Random::new(1)).unwrap_err().place()
    };
    assert_eq!(place(|levels| levels[2].count = 10_000), "levels[2]");
    assert_eq!(place(|levels| levels[3].leaves = 10_000), "levels[3]");
    assert_eq!(place(|levels| (levels[0].forks, levels[0].segments) = (20.0, 100)), "levels[0]");
    assert_eq!(place(Vec::clear), "levels");
}

/// A value with every number at one of its limits or at its default. Counts stay small.
fn extreme(kind: &Kind, limits: [f64; 2], random: Random) -> Option<Value> {
    let number = |id| Value::Number(limits[usize::from(random.nth(id).unit() < 0.5)]);
    Some(match kind {
        Kind::Table(table) => Value::table(table.keys.iter().map(|key| {
            let limits = [*key.limits.start(), *key.limits.end()];
            let replaces_levels = ["lsystem", "weber_penn"].contains(&key.name);
            let value = extreme(&key.kind, limits, random.named(key.name));
            (key.name, value.filter(|_| !replaces_levels))
        })),
        Kind::List(item) => {
            Value::List((0..3).filter_map(|id| extreme(item, limits, random.nth(id))).collect())
        }
        _ if random.unit() < 0.3 => return None,
        Kind::Plain("number") => number(0),
        Kind::Plain("two numbers") => Value::List(vec![number(0), number(1)]),
        Kind::Plain("whole number") => Value::Number(limits[1].min(limits[0] + 1.0)),
        _ => return None,
    })
}

#[test]
fn species_at_their_limits_grow_sound_trees() {
    for random in (0..40).map(Random::new) {
        let value = extreme(&Species::kind(), [0.0; 2], random).unwrap();
        let species = Species::read(&value, &NoFiles).unwrap();
        assert_sound(&grow(&species, random).unwrap().model(Vec3::ZERO));
    }
}

#[test]
fn less_detail_keeps_the_crown_in_fewer_triangles() {
    let mut species = Species::default();
    (species.leaves.card, species.leaves.corners) = (Card::Twig, 1);
    let shape = tree(&species);
    let middle = |mesh: &Mesh| {
        mesh.vertices.iter().map(|vertex| vertex.position).sum::<Vec3>()
            / mesh.vertices.len() as f32
    };
    let phases = |mesh: &Mesh| -> HashSet<_> {
        mesh.vertices.iter().map(|vertex| (vertex.bones[0], vertex.flutter.y.to_bits())).collect()
    };
    let models = [1.0, 0.1, 0.01, 0.0].map(|detail| shape.model_at(detail));
    for (fine, coarse) in models.iter().zip(&models[1..]) {
        assert_sound(coarse);
        assert!(triangles(&coarse.parts) * 3 < triangles(&fine.parts));
        let [fine, coarse] = [fine, coarse].map(|model| &model.parts[1].mesh);
        assert!(phases(coarse).is_subset(&phases(fine)));
        assert!(middle(fine).distance(middle(coarse)) < 0.6);
    }
    assert!(triangles(&models[3].parts) < 150);
}

#[test]
fn a_tree_grows_taller_and_stouter_with_age() {
    let sizes = [0.02, 0.3, 1.0, 4.0].map(|age| {
        let shape = tree(&Species::default().aged(age));
        let points = shape.skeleton().points();
        let top = points.iter().map(|point| point.position.y).fold(0.0, f32::max);
        Vec3::new(top, points[1].radius / top, shape.leaf_count() as f32)
    });
    assert!(sizes.is_sorted_by(|young, old| young.cmplt(*old).all()), "{sizes:?}");
}

#[test]
fn whorled_limbs_leave_together_and_end_on_a_cone() {
    let mut species = Species::default();
    let straight = Level {
        crookedness: 0.0,
        angle_variation: 0.0,
        length_variation: 0.0,
        rise: [0.0; 2],
        ..Level::default()
    };
    species.crown =
        Crown { shape: Envelope::Cone, width: 1.0, widest: 0.0, raggedness: 0.0, clearance: 0.0 };
    species.levels = vec![
        Level { length: [1.0; 2], angle: [0.0; 2], segments: 10, ..straight },
        Level {
            count: 12,
            whorl: 4,
            span: [0.1, 0.5],
            length: [0.5; 2],
            angle: [90.0; 2],
            segments: 1,
            ..straight
        },
    ];
    let shape = tree(&species);
    let limbs: Vec<_> = shape.skeleton().points().iter().filter(|point| point.level == 1).collect();
    assert_eq!(limbs.len(), 12);
    for whorl in limbs.chunks(4) {
        let middle = whorl.iter().map(|limb| limb.position).sum::<Vec3>() / 4.0;
        assert!(middle.with_y(0.0).length() < 0.02, "{middle}");
        assert!((whorl[0].position.distance(middle) - (9.0 - middle.y) / 2.0).abs() < 0.03);
    }
}

#[test]
fn bark_is_not_stretched() {
    let model = tree(&Species { flare: 0.0, ..Species::default() }).model(Vec3::ZERO);
    let is_even = |[a, b, c]: &[Vertex; 3]| {
        let scale = |to: &Vertex| b.uv.distance(to.uv) / b.position.distance(to.position);
        (0.7..1.4).contains(&(scale(a) / scale(c)))
    };
    let trunk = corners(&model.parts[0].mesh).take(600);
    assert!(trunk.filter(is_even).count() > 570);
}
