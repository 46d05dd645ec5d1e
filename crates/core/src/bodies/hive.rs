//! A hanging hive of golden coils.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use super::build::Slice;
use crate::frame::{Bone, Material, Mesh, Model, Part, Rig, Vertex};
use crate::param::Color;

const COILS: usize = 10;
const RINGS_PER_COIL: usize = 6;
const CREST: Color = Color::hex(0xd99b38);
const GROOVE: Color = Color::hex(0x6e3d10);
const INSIDE: Color = Color::hex(0x0d0702);
const ROPE: Color = Color::hex(0x846b48);

/// A hive that fits in the sphere of `radius` about `center`, with its entrance underneath.
///
/// Bone 0 rests at `center` and carries it. With a `hook`, bone 1 rests there and holds its rope.
pub fn hive(center: Vec3, radius: f32, hook: Option<Vec3>) -> Model {
    let part = |name, mesh, roughness| Part {
        name,
        mesh,
        material: Material { roughness, ..Material::default() },
        rig: Rig::Skinned,
    };
    let place = Affine3A::from_translation(center) * Affine3A::from_scale(Vec3::splat(radius));
    let mut shell = Mesh::default();
    shell.add_loft(place, 28, &profile());
    let mut model = Model {
        bones: vec![Bone { parent: None, rest: center }],
        parts: vec![part("hive", shell, 0.8)],
    };
    if let Some(hook) = hook {
        model.bones.push(Bone { parent: None, rest: hook });
        model.parts.push(part("rope", rope(center + Vec3::Y * radius * 0.9, hook, radius), 0.9));
    }
    model
}

/// The outline in the unit sphere: out of the entrance, then up over the coils.
fn profile() -> Vec<Slice> {
    let inside = Vertex::paint(INSIDE, 0);
    let mut slices = vec![
        Slice::round(-0.6, 0.0, inside),
        Slice::round(-0.7, 0.2, inside),
        Slice::round(-0.93, 0.2, inside),
    ];
    let rings = COILS * RINGS_PER_COIL;
    slices.extend((0..=rings).map(|ring| {
        let bulge = libm::sinf(PI * (ring % RINGS_PER_COIL) as f32 / RINGS_PER_COIL as f32);
        let (sin, cos) = libm::sincosf(0.28 + 2.74 * ring as f32 / rings as f32);
        let reach = 0.935 + 0.06 * bulge;
        // An egg, with its broad end down.
        let width = sin * (0.84 + 0.13 * cos);
        let color = Color(GROOVE.0.lerp(CREST.0, bulge.sqrt()));
        Slice::round(-cos * (reach + 0.04 * (1.0 - bulge)), width * reach, Vertex::paint(color, 0))
    }));
    slices.push(Slice::round(0.99, 0.0, Vertex::paint(GROOVE, 0)));
    slices
}

fn rope(top: Vec3, hook: Vec3, hive_radius: f32) -> Mesh {
    let (direction, length) = (hook - top).normalize_and_length();
    let turn = Quat::from_rotation_arc(Vec3::Y, direction);
    let thickness = hive_radius * 0.03;
    let [low, high] = [0, 1].map(|bone| Vertex::paint(ROPE, bone));
    let slices = [
        Slice::round(0.0, 0.0, low),
        Slice::round(0.0, thickness, low),
        Slice::round(length, thickness, high),
        Slice::round(length, 0.0, high),
    ];
    let mut mesh = Mesh::default();
    mesh.add_loft(Affine3A::from_rotation_translation(turn, top), 6, &slices);
    let knot = Affine3A::from_translation(top + Vec3::Y * hive_radius * 0.13)
        * Affine3A::from_scale(Vec3::splat(thickness * 2.2));
    mesh.add_sphere(knot, 8, low);
    mesh
}
