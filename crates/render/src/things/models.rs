//! Keeps each model's meshes on the device for as long as frames use it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use wildwind_core::frame::{Material, Model, Part, Rig, Thing, Vertex};

use super::pieces::Piece;
use super::style::Style;
use super::textures::Textures;
use crate::resources::Gpu;
use crate::resources::{Bindings, GpuMesh, Resource};

pub struct GpuPart {
    pub mesh: GpuMesh,
    pub material: Bindings,
    pub style: Style,
    /// The pieces of a level of a shared model.
    pub pieces: Option<wgpu::Buffer>,
    /// No vertex is farther than this from its bone, or from the origin of an instanced part.
    pub reach: f32,
}

impl GpuPart {
    fn new(gpu: &Gpu, textures: &mut Textures, model: &Model, part: &Part) -> Self {
        let anchor = |bone: u32| match (&part.rig, model.bones.get(bone as usize)) {
            (Rig::Skinned, Some(bone)) => bone.rest,
            _ => Vec3::ZERO,
        };
        let reach = |vertex: &Vertex| {
            let [a, b] = vertex.bones.map(|bone| vertex.position.distance(anchor(bone)));
            a + (b - a) * vertex.weight + vertex.flutter.x.abs()
        };
        let Material { roughness, translucency, furrows, glow, opacity, .. } = part.material;
        let texture = part.material.texture.as_ref();
        let mean = texture.map_or(Vec3::ONE, |texture| texture.mean().0.max(Vec3::splat(0.02)));
        let material = gpu.buffer_of(
            wgpu::BufferUsages::UNIFORM,
            &[
                roughness,
                translucency,
                furrows,
                glow,
                opacity,
                0.0,
                0.0,
                0.0,
                mean.x,
                mean.y,
                mean.z,
                0.0,
            ],
        );
        Self {
            mesh: GpuMesh::new(gpu, &part.mesh.vertices, &part.mesh.triangles),
            material: gpu.bind(&[
                Resource::Uniform(&material),
                Resource::Texture(&textures.get(gpu, texture)),
            ]),
            style: Style::of(part),
            pieces: None,
            reach: part.mesh.vertices.iter().map(reach).fold(0.0, f32::max),
        }
    }
}

struct GpuModel {
    /// Held so that no other model can come to have its address.
    _source: Arc<Model>,
    parts: Vec<Arc<GpuPart>>,
}

/// Models by their address, and their textures.
#[derive(Default)]
pub struct Models(HashMap<usize, GpuModel>, Textures);

fn address(model: &Arc<Model>) -> usize {
    Arc::as_ptr(model).addr()
}

impl Models {
    /// A part of one level of a shared model, for the caller to keep.
    pub fn copied(&mut self, gpu: &Gpu, model: &Model, part: &Part, pieces: &[Piece]) -> GpuPart {
        let plain = GpuPart::new(gpu, &mut self.1, model, part);
        let pieces = Some(gpu.buffer_of(wgpu::BufferUsages::VERTEX, pieces));
        GpuPart { style: plain.style.copied(), pieces, ..plain }
    }

    pub fn keep_only(&mut self, things: &[Thing]) {
        let used: HashSet<usize> = things.iter().map(|thing| address(&thing.model)).collect();
        self.0.retain(|address, _| used.contains(address));
    }

    /// Each part of `model` with its copy on the device.
    pub fn parts<'a>(
        &'a mut self,
        gpu: &Gpu,
        model: &'a Arc<Model>,
    ) -> impl Iterator<Item = (&'a Part, &'a Arc<GpuPart>)> {
        let uploaded = self.0.entry(address(model)).or_insert_with(|| GpuModel {
            _source: model.clone(),
            parts: model
                .parts
                .iter()
                .map(|part| GpuPart::new(gpu, &mut self.1, model, part).into())
                .collect(),
        });
        model.parts.iter().zip(&uploaded.parts)
    }
}
