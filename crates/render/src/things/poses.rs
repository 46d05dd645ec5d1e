//! Every bone of a frame, in one texture.
//!
//! Software drivers read a texture from a vertex shader far faster than a storage buffer.

use glam::{Vec3, Vec4};
use wildwind_core::frame::{Bone, Joint, Thing};

use crate::Error;
use crate::resources::Gpu;
use crate::resources::{Bindings, Resource, texture_of};

/// Texels in a row, two to a bone; bones.wgsl has it too.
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

/// The texels that take a bone from `rest` to its joint.
pub fn bone_texels(rest: Vec3, joint: Joint) -> [Vec4; 2] {
    [joint.rotation.into(), (joint.position - joint.rotation * rest).extend(joint.wind)]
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

    /// Forgets the last frame's texels.
    pub fn restart(&mut self) {
        self.texels.clear();
    }

    /// Adds the bones of `thing`, and returns the index of their first texel.
    pub fn add(&mut self, thing: &Thing) -> u32 {
        let first = self.texels.len() as u32;
        self.texels.extend(joints(thing).flat_map(|(bone, joint)| bone_texels(bone.rest, joint)));
        first
    }

    /// Adds texels for the caller to fill, and returns the index of the first too.
    pub fn extend(&mut self, count: usize) -> (u32, &mut [Vec4]) {
        let first = self.texels.len();
        self.texels.resize(first + count, Vec4::ZERO);
        (first as u32, &mut self.texels[first..])
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<(), Error> {
        let rows = self.texels.len().div_ceil(WIDTH).max(1);
        if rows > gpu.device.limits().max_texture_dimension_2d as usize {
            let message =
                "more bones are in view than the graphics device can hold; lower `camera.detail`";
            return Err(Error::BadInput(message.into()));
        }
        if rows != self.texture.height() as usize {
            (self.texture, self.bindings) = allocate(gpu, rows);
        }
        self.texels.resize(rows * WIDTH, Vec4::ZERO);
        gpu.fill(&self.texture, 0, &self.texels);
        Ok(())
    }
}
