//! The ground round the camera, seen from above, so that grass stands on it and keeps off bare places.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wildwind_core::frame::{Finish, Model, Part, Thing, Vertex};

use crate::resources::Gpu;
use crate::resources::{Bindings, Resource, texture_of};

/// Texels to a metre; grass.wgsl has it too.
const DENSITY: f32 = 8.0;
/// Texels along a side. The map wraps, so a texel's place does not depend on the camera's.
const SIDE: i32 = 1024;
/// The map follows the camera in steps of this many texels.
const STEP: f32 = 128.0;
/// The height and the share of grass where there is no other ground.
const MEADOW: Vec2 = Vec2::new(0.0, 1.0);

pub struct Cover {
    /// The models and the first texel that it was drawn for.
    models: Vec<Arc<Model>>,
    first: Vec2,
    /// One texel, while there is only the meadow.
    texels: Vec<Vec2>,
    pub bindings: Bindings,
}

fn ground(model: &Model) -> impl Iterator<Item = &Part> {
    model.parts.iter().filter(|part| part.material.finish == Finish::Ground)
}

fn upload(gpu: &Gpu, texels: &[Vec2]) -> Bindings {
    let wishes = texture_of([texels.len().isqrt() as u32; 2], wgpu::TextureFormat::Rg32Float);
    let texture = gpu.device.create_texture(&wishes);
    gpu.fill(&texture, 0, texels);
    gpu.bind(&[Resource::Texture(&texture)])
}

fn index(texel: Vec2) -> usize {
    ((texel.x as i32 & (SIDE - 1)) + SIDE * (texel.y as i32 & (SIDE - 1))) as usize
}

impl Cover {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = upload(gpu, &[MEADOW]);
        Self { models: Vec::new(), first: Vec2::ZERO, texels: vec![MEADOW], bindings }
    }

    pub fn update(&mut self, gpu: &Gpu, things: &[Thing], eye: Vec3) {
        let models = things.iter().map(|thing| &thing.model);
        let models: Vec<_> =
            models.filter(|model| ground(model).next().is_some()).cloned().collect();
        let steps = (eye.xz() * DENSITY / STEP).round();
        let first = steps * STEP - SIDE as f32 / 2.0;
        let same = models.iter().map(Arc::as_ptr).eq(self.models.iter().map(Arc::as_ptr));
        if same && (first == self.first || models.is_empty()) {
            return;
        }
        self.first = first;
        self.texels = vec![Vec2::MIN; if models.is_empty() { 1 } else { (SIDE * SIDE) as usize }];
        for Part { mesh, .. } in models.iter().flat_map(|model| ground(model)) {
            for corners in &mesh.triangles {
                self.draw(corners.map(|corner| &mesh.vertices[corner as usize]));
            }
        }
        self.texels
            .iter_mut()
            .filter(|texel| **texel == Vec2::MIN)
            .for_each(|texel| *texel = MEADOW);
        (self.bindings, self.models) = (upload(gpu, &self.texels), models);
    }

    /// Draws a triangle wherever it is the highest yet.
    fn draw(&mut self, corners: [&Vertex; 3]) {
        let [a, b, c] = corners.map(|corner| corner.position.xz() * DENSITY - 0.5);
        let values = corners.map(|corner| Vec2::new(corner.position.y, corner.uv.x));
        let low = a.min(b).min(c).ceil().max(self.first);
        let high = a.max(b).max(c).floor().min(self.first + (SIDE - 1) as f32);
        let area = (b - a).perp_dot(c - a);
        for texel in (low.y as i32..=high.y as i32).flat_map(|z| {
            (low.x as i32..=high.x as i32).map(move |x| Vec2::new(x as f32, z as f32))
        }) {
            let offset = texel - a;
            let (u, v) = (offset.perp_dot(c - a) / area, (b - a).perp_dot(offset) / area);
            let value = values[0] + (values[1] - values[0]) * u + (values[2] - values[0]) * v;
            if u.min(v).min(1.0 - u - v) > -1e-3 && value.x > self.texels[index(texel)].x {
                self.texels[index(texel)] = value;
            }
        }
    }

    /// The least and the greatest height among the corners and the middle of a square.
    pub fn heights(&self, corner: Vec2, side: f32) -> [f32; 2] {
        let places = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE, Vec2::splat(0.5)];
        let heights = places.map(|place| {
            let texel = (corner + place * side) * DENSITY;
            self.texels[index(texel) % self.texels.len()].x
        });
        [f32::min, f32::max].map(|pick| heights.into_iter().fold(heights[0], pick))
    }
}
