//! Leaves, flakes, sparks, puffs, tracers and arrows, each a metre long until its `size` scales it.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3};

use super::build::Slice;
use crate::ParticleKind;
use crate::frame::{Material, Mesh, Model, Mount, Part, Rig, Vertex};
use crate::param::Color;

fn white() -> Vertex {
    Vertex::paint(Color(Vec3::ONE), 0)
}

fn model(name: &'static str, mesh: Mesh, material: Material, mount: Mount) -> Model {
    let mount = Mount { size: Some(("size", 0)), tint: Some("color"), ..mount };
    let parts = vec![Part { name, mesh, material, rig: Rig::Instanced(mount) }];
    Model { parts, ..Model::default() }
}

/// A round body along z, from `(z, radius)` pairs.
fn spindle(sides: usize, outline: &[(f32, f32)]) -> Mesh {
    let slices: Vec<_> =
        outline.iter().map(|&(z, radius)| Slice::round(z, radius, white())).collect();
    let mut mesh = Mesh::default();
    mesh.add_loft(Affine3A::from_rotation_x(FRAC_PI_2), sides, &slices);
    mesh
}

/// A head at the origin, and a tail behind it.
fn streak() -> Mesh {
    spindle(4, &[(-1.0, 0.0), (-0.06, 0.04), (0.0, 0.0)])
}

/// A sheet that faces up, from the corners of its outline.
fn sheet(outline: impl IntoIterator<Item = Vec3>) -> Mesh {
    let corner = |position: Vec3| Vertex {
        normal: Vec3::new(-position.x, 1.0, 0.0).normalize(),
        uv: Vec2::new(position.x, position.z) * 2.0,
        ..white().at(position)
    };
    let mut mesh = Mesh::default();
    mesh.add_sheet(outline.into_iter().map(corner));
    mesh
}

/// Folded along its midrib, and a little above its origin, so that it shows on the floor.
fn leaf() -> Mesh {
    let edge = [(0.24, -0.3), (0.32, -0.02), (0.2, 0.28)];
    let outline = [(0.0, -0.5)].into_iter().chain(edge).chain([(0.0, 0.5)]);
    let outline = outline.chain(edge.into_iter().rev().map(|(x, z): (f32, f32)| (-x, z)));
    sheet(outline.map(|(x, z)| Vec3::new(x, 0.06 + 0.3 * x.abs(), z)))
}

/// The body of a particle. `opacity` is that of dust.
pub fn particle(kind: ParticleKind, opacity: f32) -> Model {
    let plain = Material::default();
    let flying = Mount { shown: Some(("alive", 0)), ..Mount::default() };
    let tumbling = Mount { orientation: Some("orientation"), ..flying.clone() };
    match kind {
        ParticleKind::Leaves => {
            model("leaf", leaf(), Material { roughness: 0.6, translucency: 0.4, ..plain }, tumbling)
        }
        ParticleKind::Snow => {
            let flake = spindle(5, &[(-0.5, 0.0), (0.0, 0.45), (0.5, 0.0)]);
            model("flake", flake, Material { glow: 0.5, ..plain }, tumbling)
        }
        ParticleKind::Sparks => model("spark", streak(), Material { glow: 2.0, ..plain }, flying),
        ParticleKind::Dust => {
            let square = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
            let puff = sheet(square.map(|(x, z)| Vec3::new(x, 0.0, z)));
            model("puff", puff, Material { opacity, ..plain }, tumbling)
        }
    }
}

/// The body of a tracer.
pub fn tracer() -> Model {
    model("tracer", streak(), Material { glow: 0.7, ..Material::default() }, Mount::default())
}

/// An arrow, with its middle at the origin.
pub fn arrow() -> Model {
    let outline = [(-0.5, 0.0), (-0.5, 0.05), (0.14, 0.05), (0.15, 0.15), (0.5, 0.0)];
    let material = Material { glow: 0.4, ..Material::default() };
    model("arrow", spindle(8, &outline), material, Mount::default())
}
