//! Cuts one level of a shared model into pieces that can shrink away, and sorts its sheets into sets.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wildwind_core::frame::{Model, Vertex};

/// `Piece` in copied.wgsl: what a vertex has beside its own attributes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Piece {
    middle: Vec3,
    set: u32,
    /// The vertex's bones, among those that the level uses.
    bones: [u32; 2],
}

/// Sets of directions with equal areas: bands of equal height on a sphere, cut into sectors.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sets {
    bands: u32,
}

impl Sets {
    /// Sets that reach about `degrees` from their middles.
    pub fn within(degrees: f32) -> Self {
        Self { bands: (80.0 / degrees).round().clamp(1.0, 80.0) as u32 }
    }

    pub fn count(self) -> u32 {
        2 * self.bands * self.bands
    }

    fn of(self, direction: Vec3) -> u32 {
        let shares = Vec2::new(0.5 * direction.y, direction.z.atan2(direction.x) / TAU) + 0.5;
        let part = |share: f32, parts: u32| ((share * parts as f32) as u32).min(parts - 1);
        part(shares.x, self.bands) * 2 * self.bands + part(shares.y, 2 * self.bands)
    }
}

/// The pieces of each part's vertices, and the bones that they use, each with its rest.
///
/// A piece is a run of vertices that move alike, such as one sheet or one ring of a tube.
pub fn cut(model: &Model, sets: Sets) -> (Vec<Vec<Piece>>, Vec<(u32, Vec3)>) {
    let (mut used, mut places) = (Vec::new(), vec![None; model.bones.len()]);
    let mut place_of = |bone: u32| {
        *places[bone as usize].get_or_insert_with(|| {
            used.push((bone, model.bones[bone as usize].rest));
            used.len() as u32 - 1
        })
    };
    let motion = |vertex: &Vertex| (vertex.bones, vertex.weight, vertex.flutter.y);
    let mut parts = Vec::new();
    for part in &model.parts {
        let mut pieces = Vec::with_capacity(part.mesh.vertices.len());
        for run in part.mesh.vertices.chunk_by(|a, b| motion(a) == motion(b)) {
            let middle = run.iter().map(|vertex| vertex.position).sum::<Vec3>() / run.len() as f32;
            // A sheet points to where it flutters most.
            let tip: Vec3 =
                run.iter().map(|vertex| (vertex.position - middle) * vertex.flutter.x).sum();
            let (set, bones) =
                (sets.of(tip.normalize_or(Vec3::Y)), run[0].bones.map(&mut place_of));
            pieces.extend(run.iter().map(|_| Piece { middle, set, bones }));
        }
        parts.push(pieces);
    }
    (parts, used)
}
