//! Every bone of a frame, in one texture.
//!
//! Software drivers read a texture from a vertex shader far faster than a storage buffer.

use glam::{Vec3, Vec4};
use wildwind_core::frame::{Bone, Joint, Thing};

use crate::resources::Gpu;
use crate::resources::{Bindings, Resource, texture_of};

/// Texels in a row, two to a bone; skinned.wgsl has it too.
const WIDTH: usize = 2048;

pub struct Poses {
    texture: wgpu::Texture,
    texels: Vec<Vec4>,
    pub bindings: Bindings,
}

/// Each bone with its joint. A bone with no joint is at rest, and a model with no bones has one.
pub fn joints(thing: &Thing) -> impl Iterator<Item = (Bone, Joint)> {
    let bones = match thing.model.bones.as_slice() {
        [] => &[Bone { parent: None, rest: Vec3::ZERO }],
        bones => bones,
    };
    bones.iter().enumerate().map(|(index, &bone)| {
        let at_rest = Joint { position: bone.rest, ..Default::default() };
        (bone, thing.pose.get(index).copied().unwrap_or(at_rest))
    })
}

fn allocate(gpu: &Gpu, rows: usize) -> (wgpu::Texture, Bindings) {
    let wishes = texture_of([WIDTH as u32, rows as u32], wgpu::TextureFormat::Rgba32Float);
    let texture = gpu.device.create_texture(&wishes);
    let bindings = gpu.bind(&[Resource::Texture(&texture)]);
    (texture, bindings)
}

impl Poses {
    pub fn new(gpu: &Gpu) -> Self {
        let (texture, bindings) = allocate(gpu, 1);
        Self { texture, texels: Vec::new(), bindings }
    }

    /// Returns the index of each thing's first bone.
    pub fn update(&mut self, gpu: &Gpu, things: &[Thing]) -> Vec<u32> {
        self.texels.clear();
        let append = |thing| {
            let first = self.texels.len() as u32 / 2;
            self.texels.extend(joints(thing).flat_map(|(bone, joint)| {
                let shift = joint.position - joint.rotation * bone.rest;
                [joint.rotation.into(), shift.extend(joint.wind)]
            }));
            first
        };
        let first_bones = things.iter().map(append).collect();
        let rows = self.texels.len().div_ceil(WIDTH).max(1);
        if rows != self.texture.height() as usize {
            (self.texture, self.bindings) = allocate(gpu, rows);
        }
        self.texels.resize(rows * WIDTH, Vec4::ZERO);
        gpu.fill(&self.texture, 0, &self.texels);
        first_bones
    }
}
