//! The sun's shadow maps: nested squares round what the camera looks at.
//!
//! Their sizes are fixed and they move by whole texels, so shadows do not shimmer. The constants
//! here are repeated in shadow.wgsl.

use glam::{Mat3, Mat4, Vec3};

use crate::camera::{Camera, level_axes};
use crate::pipeline::{DEPTH, begin_pass};
use crate::resources::Gpu;
use crate::resources::{Bindings, Resource, texture_of};

const TEXELS: u32 = 2048;
/// The side of each square, in metres.
const SIDES: [f32; 3] = [32.0, 128.0, 512.0];
/// Within this share of a square's side from its centre, no coarser square is read.
const CORE: f32 = 0.44;
/// The squares' centre is no farther ahead than this, so that the foreground stays in the finest.
const LEAD: f32 = 14.0;

/// A box round something that casts a shadow, in sun space.
#[derive(Clone, Copy)]
pub struct Footprint {
    low: Vec3,
    high: Vec3,
}

impl Footprint {
    /// For things whose place is not known.
    pub const EVERYWHERE: Self = Self { low: Vec3::MIN, high: Vec3::MAX };

    /// The box round spheres, each a centre in the world and a radius.
    pub fn of(sun_space: &Mat4, spheres: impl Iterator<Item = (Vec3, f32)>) -> Self {
        spheres.fold(Self { low: Vec3::MAX, high: Vec3::MIN }, |so_far, (center, radius)| {
            let center = sun_space.transform_point3(center);
            Self { low: so_far.low.min(center - radius), high: so_far.high.max(center + radius) }
        })
    }

    /// Whether it can shade anything that reads this cascade. Most casters are thus drawn only once.
    pub fn matters_to(&self, cascade: usize) -> bool {
        let nearest = self.low.max(-self.high).truncate().max_element();
        let farthest = self.high.max(-self.low).truncate().max_element();
        nearest < SIDES[cascade] / 2.0 && (cascade == 0 || farthest > CORE * SIDES[cascade - 1])
    }

    /// A bit for each cascade that it matters to.
    pub fn cascades(&self) -> u8 {
        (0..SIDES.len()).map(|cascade| u8::from(self.matters_to(cascade)) << cascade).sum()
    }
}

/// One square.
pub struct Cascade {
    view: wgpu::TextureView,
    pub bindings: Bindings,
}

impl Cascade {
    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let mut pass = begin_pass(encoder, None, None, Some(&self.view));
        pass.set_bind_group(1, &self.bindings.group, &[]);
        pass
    }
}

pub struct Shadows {
    pub cascades: Vec<Cascade>,
    /// For shaders that read the maps.
    pub bindings: Bindings,
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Self {
        let mut wishes = texture_of([TEXELS; 2], DEPTH);
        wishes.size.depth_or_array_layers = SIDES.len() as u32;
        wishes.usage =
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let maps = gpu.device.create_texture(&wishes);
        let cascade = |(layer, side): (u32, f32)| Cascade {
            view: maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            }),
            bindings: gpu
                .bind(&[Resource::Uniform(&gpu.buffer_of(wgpu::BufferUsages::UNIFORM, &[side]))]),
        };
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            cascades: (0..).zip(SIDES).map(cascade).collect(),
            bindings: gpu.bind(&[Resource::Texture(&maps), Resource::ShadowSampler(&sampler)]),
        }
    }
}

/// From the world to sun space: metres from the squares' centre, with z toward the sun.
pub fn sun_space(sun: Vec3, camera: &Camera) -> Mat4 {
    let (right, up) = level_axes(-sun);
    let turn = Mat3::from_cols(right, up, sun).transpose();
    let center = turn * (camera.eye + camera.forward * camera.focus.min(LEAD));
    let coarsest_texel = SIDES[SIDES.len() - 1] / TEXELS as f32;
    Mat4::from_translation(-(center / coarsest_texel).round() * coarsest_texel)
        * Mat4::from_mat3(turn)
}
