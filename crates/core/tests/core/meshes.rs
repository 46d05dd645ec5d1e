//! Checks that any model must pass.

use std::collections::HashMap;

use wildwind_core::Vec3;
use wildwind_core::frame::{Joint, Mesh, Model, Part, Vertex};

pub fn triangles(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.mesh.triangles.len()).sum()
}

pub fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vertex; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.vertices[index as usize]))
}

/// Twice the triangle's area, along its outward normal.
pub fn face([a, b, c]: [Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// By the divergence theorem. It is negative if the mesh is inside out.
pub fn volume(mesh: &Mesh) -> f32 {
    corners(mesh).map(|triangle| triangle[0].position.dot(face(triangle)) / 6.0).sum()
}

/// Every edge is crossed as often one way as the other, and the triangles face outward.
pub fn assert_closed(part: &Part) {
    let mut edges = HashMap::new();
    for triangle in corners(&part.mesh) {
        let places = triangle.map(|corner| (corner.position + 0.0).to_array().map(f32::to_bits));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            *edges.entry((places[from], places[to])).or_insert(0) += 1;
            *edges.entry((places[to], places[from])).or_insert(0) -= 1;
        }
    }
    assert!(edges.values().all(|count| *count == 0), "{} has a hole", part.name);
    assert!(volume(&part.mesh) > 0.0, "{} is inside out", part.name);
    assert_normals_face_out(part);
}

pub fn assert_normals_face_out(part: &Part) {
    let is_backward = |triangle: &[Vertex; 3]| {
        triangle.iter().map(|corner| corner.normal).sum::<Vec3>().dot(face(*triangle)) < 0.0
    };
    let backward = corners(&part.mesh).filter(is_backward).count();
    assert!(backward * 50 <= part.mesh.triangles.len(), "{}: {backward} face inward", part.name);
}

/// Finite numbers, unit normals and bones that exist.
pub fn assert_sound(model: &Model) {
    for vertex in model.parts.iter().flat_map(|part| &part.mesh.vertices) {
        assert!(vertex.position.is_finite() && vertex.uv.is_finite(), "{vertex:?}");
        assert!(
            vertex.normal.is_normalized() && (0.0..=1.0).contains(&vertex.weight),
            "{vertex:?}"
        );
        assert!(vertex.bones.iter().all(|bone| (*bone as usize) < model.bones.len()));
    }
}

/// Where a pose puts a vertex.
pub fn skin(model: &Model, pose: &[Joint], vertex: &Vertex) -> Vec3 {
    let [first, second] = vertex.bones.map(|bone| {
        let joint = pose[bone as usize];
        joint.position + joint.rotation * (vertex.position - model.bones[bone as usize].rest)
    });
    first.lerp(second, vertex.weight)
}
