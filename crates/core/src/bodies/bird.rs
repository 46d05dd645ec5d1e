//! A bird with jointed wings. Lengths here are shares of its wingspan.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3};

use super::build::Slice;
use crate::frame::{Hinge, Material, Mesh, Mount, Part, Rig, Vertex};
use crate::param::Color;

/// Where the wing's two hinges are, out from the middle.
const SHOULDER: f32 = 0.02;
const WRIST: f32 = 0.21;

/// Outlines as `[x, z, shade]`, anticlockwise seen from above. The wing is the one along +x.
const INNER_WING: &[[f32; 3]] = &[
    [SHOULDER, 0.065, 1.0],
    [0.12, 0.09, 1.0],
    [WRIST, 0.105, 1.0],
    [WRIST, -0.035, 0.8],
    [0.11, -0.06, 0.8],
    [SHOULDER, -0.065, 0.9],
];
const OUTER_WING: &[[f32; 3]] = &[
    [WRIST, 0.105, 1.0],
    [0.31, 0.08, 0.9],
    [0.41, 0.02, 0.55],
    [0.5, -0.085, 0.2],
    [0.4, -0.055, 0.45],
    [0.3, -0.04, 0.75],
    [WRIST, -0.035, 0.8],
];
const TAIL: &[[f32; 3]] = &[
    [0.0, -0.06, 1.0],
    [0.025, -0.11, 1.0],
    [0.06, -0.26, 0.6],
    [0.0, -0.22, 0.8],
    [-0.06, -0.26, 0.6],
    [-0.025, -0.11, 1.0],
];

/// The body as `[z, radius, shade]`, from the rump to the beak.
const BODY: [[f32; 3]; 8] = [
    [-0.18, 0.0, 1.0],
    [-0.07, 0.032, 1.0],
    [0.02, 0.046, 1.0],
    [0.085, 0.036, 1.0],
    [0.125, 0.025, 1.0],
    [0.16, 0.025, 1.0],
    [0.188, 0.009, 0.7],
    [0.23, 0.0, 0.3],
];

/// A bird of wingspan `span`, facing +z. Its wings beat by the `wing_phase` channel, and it rolls by
/// the `bank` channel.
pub fn bird(span: f32, color: Color) -> Vec<Part> {
    let paint = |shade: f32| Vertex::paint(Color(color.0 * shade), 0);
    let part = |name, mesh, translucency, hinges| Part {
        name,
        mesh,
        material: Material { translucency, ..Material::default() },
        rig: Rig::Instanced(Mount { hinges, bank: Some(("bank", 0)), ..Mount::default() }),
    };
    let feathers = |name, outline: &[[f32; 3]], side: f32, hinges| {
        let corner = |&[x, z, shade]: &[f32; 3]| Vertex {
            normal: Vec3::Y,
            ..paint(shade).at(Vec3::new(x * side, 0.0, z) * span)
        };
        let mut mesh = Mesh::default();
        mesh.add_sheet(outline.iter().map(corner));
        if side < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        part(name, mesh, 0.2, hinges)
    };

    let mut body = Mesh::default();
    let forward = Affine3A::from_scale(Vec3::splat(span))
        * Affine3A::from_translation(Vec3::Y * -0.012)
        * Affine3A::from_rotation_x(FRAC_PI_2);
    body.add_loft(
        forward,
        6,
        &BODY.map(|[z, radius, shade]| Slice::round(z, radius, paint(shade))),
    );

    let mut parts = vec![part("body", body, 0.0, vec![]), feathers("tail", TAIL, 1.0, vec![])];
    for (side, inner, outer) in [
        (1.0, "left inner wing", "left outer wing"),
        (-1.0, "right inner wing", "right outer wing"),
    ] {
        let hinge = |x: f32, lag, mean, swing| Hinge {
            pivot: Vec3::X * (x * side * span),
            axis: Vec3::Z * side,
            phase: ("wing_phase", 0),
            lag,
            mean,
            swing,
        };
        // The hand trails the arm, so that a wave runs out along the wing.
        let (shoulder, wrist) = (hinge(SHOULDER, 0.0, 0.2, 0.55), hinge(WRIST, 0.17, -0.28, 0.45));
        parts.push(feathers(inner, INNER_WING, side, vec![shoulder]));
        parts.push(feathers(outer, OUTER_WING, side, vec![shoulder, wrist]));
    }
    parts
}
