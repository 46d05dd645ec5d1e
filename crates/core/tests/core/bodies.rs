//! The bodies of bees, birds and hives.

use std::f32::consts::PI;

use wildwind_core::Vec3;
use wildwind_core::bodies::{bee, bird, hive};
use wildwind_core::frame::{Change, Channel, Instances, Part, Rig};
use wildwind_core::param::Color;

use crate::meshes::{assert_closed, assert_normals_face_out, assert_sound, triangles, volume};

/// One agent at the origin, flying along +z.
fn agent(channels: &[(&'static str, &[f32])]) -> Instances {
    let channel = |&(name, values): &(&'static str, &[f32])| Channel {
        name,
        width: values.len(),
        change: Change::Smooth,
        values: values.into(),
    };
    let channels = channels.iter().map(channel).collect();
    Instances { resident: None, position: vec![Vec3::ZERO], velocity: vec![Vec3::Z], channels }
}

fn placed(part: &Part, agent: &Instances) -> Vec<Vec3> {
    let Rig::Instanced(mount) = &part.rig else { panic!("{} is not instanced", part.name) };
    let transform = mount.place(agent, 0).unwrap().transform;
    part.mesh.vertices.iter().map(|vertex| transform.transform_point3(vertex.position)).collect()
}

fn extent(places: &[Vec3], along: Vec3) -> f32 {
    places.iter().map(|place| place.dot(along)).fold(f32::MIN, f32::max)
}

#[test]
fn a_bee_is_two_spheres_and_a_cone() {
    let parts = bee(2.0);
    assert_eq!(parts.len(), 3);
    assert!(triangles(&parts) <= 210);
    parts.iter().for_each(assert_closed);
    for vertex in parts[..2].iter().flat_map(|sphere| &sphere.mesh.vertices) {
        assert!((vertex.position.length() - 2.0).abs() < 1e-5);
    }
    let tail = &parts[2].mesh;
    let length = tail.vertices.iter().map(|vertex| -vertex.position.z).fold(0.0, f32::max);
    assert!((0.9..1.0).contains(&(volume(tail) / (PI * 4.0 * length / 3.0))));
}

#[test]
fn a_bees_parts_touch_at_any_radii() {
    for corner in 0..8 {
        let radii = [1, 2, 4].map(|bit| if corner & bit == 0 { 0.5 } else { 1.5 });
        let agent = agent(&[("out", &[1.0]), ("part_radius", &radii)]);
        let parts: Vec<_> = bee(0.01).iter().map(|part| placed(part, &agent)).collect();
        for pair in parts.windows(2) {
            assert!(-extent(&pair[0], -Vec3::Z) < extent(&pair[1], Vec3::Z), "{radii:?}");
            assert!(extent(&pair[0], Vec3::Z) > extent(&pair[1], Vec3::Z), "{radii:?}");
        }
    }
}

#[test]
fn a_birds_wings_beat_together_and_stay_joined() {
    let parts = bird(1.2, Color::hex(0xffffff));
    assert!(triangles(&parts) < 120);
    assert_closed(&parts[0]);
    parts.iter().for_each(assert_normals_face_out);
    let mut tips = Vec::new();
    for eighth in 0..8 {
        let agent = agent(&[("wing_phase", &[eighth as f32 / 8.0])]);
        let [inner, left, right] = [2, 3, 5].map(|part| placed(&parts[part], &agent));
        assert_eq!(left.iter().filter(|a| inner.iter().any(|b| a.distance(*b) < 1e-5)).count(), 2);
        let mirror = Vec3::new(-1.0, 1.0, 1.0);
        assert!(left.iter().zip(right).all(|(left, right)| left.abs_diff_eq(right * mirror, 1e-5)));
        tips.extend(left);
    }
    assert!((0.55..=0.6).contains(&extent(&tips, Vec3::X)));
    assert!(extent(&tips, Vec3::Y) > 0.25 && extent(&tips, -Vec3::Y) > 0.2);
}

#[test]
fn a_hive_fits_its_sphere_and_its_rope_reaches_the_hook() {
    let (center, hook) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.1, 3.0, 3.0));
    assert_eq!(hive(center, 0.3, None).parts.len(), 1);
    assert_sound(&hive(center, 0.3, Some(center + Vec3::Y * 0.3 * 0.9)));
    let model = hive(center, 0.3, Some(hook));
    assert_sound(&model);
    model.parts.iter().for_each(assert_closed);
    let [shell, rope] = [0, 1].map(|part| &model.parts[part].mesh.vertices);
    assert!(shell.iter().all(|vertex| vertex.position.distance(center) <= 0.3));
    assert!(rope.iter().any(|end| end.bones[0] == 1 && end.position.distance(hook) < 1e-5));
}
