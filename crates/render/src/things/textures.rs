//! Keeps textures on the device, one copy for all the parts that share each.

use std::sync::{Arc, Weak};

use wildwind_core::frame::Texture;

use crate::resources::Gpu;

#[derive(Default)]
pub struct Textures(Vec<(Weak<Texture>, wgpu::Texture)>);

impl Textures {
    /// The device's copy of `texture`. None is plain white.
    pub fn get(&mut self, gpu: &Gpu, texture: Option<&Arc<Texture>>) -> wgpu::Texture {
        let Some(texture) = texture else { return gpu.mipmapped(1, vec![[255; 4]]) };
        self.0.retain(|(source, _)| source.strong_count() > 0);
        let source = Arc::downgrade(texture);
        if let Some((_, copy)) = self.0.iter().find(|(known, _)| known.ptr_eq(&source)) {
            return copy.clone();
        }
        let copy = gpu.mipmapped_with(texture.side() as u32, texture.texels().to_vec(), |texels| {
            keep_coverage(texels, texture.coverage());
        });
        self.0.push((source, copy.clone()));
        copy
    }
}

/// Scales opacity so that `coverage` of a mip level is solid. Far needles would otherwise fade away.
fn keep_coverage(texels: &mut [[u8; 4]], coverage: f32) {
    let mut opacities: Vec<u8> = texels.iter().map(|texel| texel[3]).collect();
    let holes = ((1.0 - coverage) * (texels.len() - 1) as f32) as usize;
    let faintest = u32::from(*opacities.select_nth_unstable(holes).1).clamp(16, 140);
    for texel in texels {
        texel[3] = (u32::from(texel[3]) * 140 / faintest).min(255) as u8;
    }
}
