//! A plain figure for crowds, of about 250 triangles. Lengths here are shares of its height.

use glam::{Affine3A, Vec2, Vec3};

use super::build::Slice;
use crate::frame::{Hinge, Material, Mesh, Mount, Part, Rig, Vertex};
use crate::param::Color;

const HIP: f32 = 0.5;
const SHOULDER: f32 = 0.8;
const SKIN: Color = Color::hex(0xd9a680);
const HAIR: Color = Color::hex(0x43301f);
const TROUSERS: Color = Color::hex(0x363c4c);
const SHOES: Color = Color::hex(0x1e1c1c);
const SHIRT: Color = Color::hex(0xffffff);

/// Slices as `([y, z, half width, half depth], colour)`, the lowest first.
type Outline = &'static [([f32; 4], Color)];

const TRUNK: Outline = &[
    ([0.46, 0.0, 0.0, 0.0], SHIRT),
    ([0.47, 0.0, 0.112, 0.075], SHIRT),
    ([0.62, 0.0, 0.1, 0.07], SHIRT),
    ([0.8, 0.0, 0.13, 0.075], SHIRT),
    ([0.86, 0.0, 0.0, 0.0], SHIRT),
];
const HEAD: Outline = &[
    ([0.84, 0.01, 0.0, 0.0], SKIN),
    ([0.885, 0.012, 0.052, 0.058], SKIN),
    ([0.94, 0.008, 0.062, 0.068], SKIN),
    ([0.955, 0.0, 0.064, 0.072], HAIR),
    ([0.99, 0.0, 0.042, 0.048], HAIR),
    ([1.0, 0.0, 0.0, 0.0], HAIR),
];
const LEG: Outline = &[
    ([0.0, 0.025, 0.0, 0.0], SHOES),
    ([0.005, 0.025, 0.04, 0.08], SHOES),
    ([0.06, 0.0, 0.034, 0.036], TROUSERS),
    ([HIP, 0.0, 0.058, 0.062], TROUSERS),
];
const ARM: Outline = &[
    ([0.43, 0.03, 0.0, 0.0], SHIRT),
    ([0.47, 0.025, 0.026, 0.028], SHIRT),
    ([0.79, 0.0, 0.036, 0.04], SHIRT),
    ([0.825, 0.0, 0.0, 0.0], SHIRT),
];

/// A figure `height` tall, facing +z. Its limbs follow the `swing` channel, and its shirt takes `color`.
pub fn walker(height: f32) -> Vec<Part> {
    let part = |name, outline: Outline, sides, x: f32, hinges| {
        let slice = |&([y, z, width, depth], color): &([f32; 4], Color)| Slice {
            middle: Vertex::paint(color, 0).at(Vec3::new(x, y, z)),
            radii: Vec2::new(width, depth),
        };
        let mut mesh = Mesh::default();
        let slices: Vec<Slice> = outline.iter().map(slice).collect();
        mesh.add_loft(Affine3A::from_scale(Vec3::splat(height)), sides, &slices);
        let mount = Mount {
            shown: Some(("alive", 0)),
            size: Some(("size", 0)),
            orientation: Some("orientation"),
            tint: (outline[0].1.0 == SHIRT.0).then_some("color"),
            hinges,
            ..Mount::default()
        };
        Part { name, mesh, material: Material::default(), rig: Rig::Instanced(mount) }
    };
    let hinge = |y: f32, swing| {
        let pivot = Vec3::Y * (y * height);
        vec![Hinge { pivot, axis: Vec3::X, phase: ("swing", 0), lag: 0.0, mean: 0.0, swing }]
    };
    vec![
        part("trunk", TRUNK, 8, 0.0, vec![]),
        part("head", HEAD, 7, 0.0, vec![]),
        part("left leg", LEG, 6, 0.055, hinge(HIP, 0.48)),
        part("right leg", LEG, 6, -0.055, hinge(HIP, -0.48)),
        part("left arm", ARM, 5, 0.145, hinge(SHOULDER, -0.42)),
        part("right arm", ARM, 5, -0.145, hinge(SHOULDER, 0.42)),
    ]
}
