//! Triangle meshes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// One corner of a mesh, laid out for a GPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Vertex {
    /// At rest, in metres.
    pub position: Vec3,
    /// Unit length.
    pub normal: Vec3,
    /// The place in the material's texture, unless the material gives it another meaning.
    pub uv: Vec2,
    /// sRGB, then how open to the sky the place is: 255 outside, less deep in a crown.
    pub color: [u8; 4],
    /// The two bones that carry it, in a skinned part.
    pub bones: [u32; 2],
    /// The share of the second bone.
    pub weight: f32,
    /// How far it flutters along its normal in a strong wind, in metres, and its phase, in turns.
    pub flutter: Vec2,
}

/// Triangles, anticlockwise seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Their corners.
    pub vertices: Vec<Vertex>,
    /// Three indices each.
    pub triangles: Vec<[u32; 3]>,
}
