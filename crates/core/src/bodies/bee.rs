//! A bee: two spheres and a cone.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3};

use crate::frame::{Material, Mesh, Mount, Part, Rig, Tap, Vertex};
use crate::param::Color;

const HEAD: Tap = ("part_radius", 0);
const MIDSECTION: Tap = ("part_radius", 1);
const TAIL: Tap = ("part_radius", 2);

/// The tail's length over its radius.
const TAIL_LENGTH: f32 = 2.4;

/// A bee's head, midsection and tail, facing +z with the midsection at the origin.
///
/// Each part's radius is `size` times its value in the `part_radius` channel, and the parts touch
/// whatever those are. The midsection takes the `color` channel, and `out` shows the bee.
pub fn bee(size: f32) -> Vec<Part> {
    let black = Vertex::paint(Color::hex(0x100e0c), 0);
    let white = Vertex::paint(Color::hex(0xffffff), 0);
    let backward = Affine3A::from_rotation_x(-FRAC_PI_2) * Affine3A::from_scale(Vec3::splat(size));
    let [mut head, mut midsection, mut tail] = <[Mesh; 3]>::default();
    head.add_sphere(backward, 9, black);
    midsection.add_sphere(backward, 11, white);
    tail.add_cone(backward * Affine3A::from_scale(Vec3::new(1.0, TAIL_LENGTH, 1.0)), 10, black);

    let part = |name, mesh, roughness, radius, tint, offsets: &[(Tap, f32)]| Part {
        name,
        mesh,
        material: Material { roughness, ..Material::default() },
        rig: Rig::Instanced(Mount {
            shown: Some(("out", 0)),
            size: Some(radius),
            offsets: offsets.iter().map(|&(tap, share)| (tap, Vec3::Z * size * share)).collect(),
            tint,
            ..Mount::default()
        }),
    };
    vec![
        part("head", head, 0.35, HEAD, None, &[(MIDSECTION, 0.85), (HEAD, 0.8)]),
        part("midsection", midsection, 0.6, MIDSECTION, Some("color"), &[]),
        part("tail", tail, 0.35, TAIL, None, &[(MIDSECTION, -0.7)]),
    ]
}
