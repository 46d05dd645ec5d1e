//! The sky. Its clouds are ray-marched once, into a map of all directions above the horizon.

use crate::globals::Globals;
use crate::noise;
use crate::pipeline::{COLOR, Output, Recipe, begin_pass, shader};
use crate::resources::Gpu;
use crate::resources::{Bindings, Resource, texture_of};
use crate::shadow::Shadows;

pub struct Sky {
    clouds: Bindings,
    pipeline: wgpu::RenderPipeline,
}

fn bake_clouds(gpu: &Gpu, globals: &Globals, side: u32) -> wgpu::Texture {
    let map = gpu.device.create_texture(&wgpu::TextureDescriptor {
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
        ..texture_of([side; 2], COLOR)
    });
    let billows = gpu.bind(&[Resource::Texture(&noise::billows(gpu))]);
    let recipe = Recipe {
        shader: &shader!(gpu, "screen", "clouds"),
        vertex: "screen",
        fragment: Some("clouds"),
        groups: &[&globals.bindings, &billows],
        buffers: &[],
        cull: None,
        output: Output::Texture,
    };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass =
        begin_pass(&mut encoder, Some(&map.create_view(&Default::default())), None, None);
    pass.set_pipeline(&recipe.build(gpu));
    pass.set_bind_group(0, &globals.bindings.group, &[]);
    pass.set_bind_group(1, &billows.group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    map
}

impl Sky {
    /// A sky with enough detail for a picture of so many `rows`.
    pub fn new(gpu: &Gpu, globals: &Globals, shadows: &Shadows, rows: u32) -> Self {
        let map = bake_clouds(gpu, globals, (2 * rows).clamp(64, 2048));
        let clouds = gpu.bind(&[Resource::Texture(&map)]);
        let recipe = Recipe {
            shader: &shader!(gpu, "screen", "sky"),
            vertex: "screen",
            fragment: Some("sky"),
            groups: &[&globals.bindings, &shadows.bindings, &clouds],
            buffers: &[],
            cull: None,
            output: Output::Picture,
        };
        Self { pipeline: recipe.build(gpu), clouds }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(2, &self.clouds.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
