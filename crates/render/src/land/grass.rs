//! Blades and flowers, which the vertex shader grows on square tiles near the camera.
//!
//! A plant's place depends only on its tile and its rank there. Farther off, fewer ranks are drawn
//! and each is wider; a plant narrows to nothing before it is dropped. The constants here are
//! repeated in grass.wgsl.

use glam::{Vec2, Vec3};
use wildwind_core::stage::GroundDef;

use super::cover::Cover;
use crate::camera::Camera;
use crate::pipeline::{Recipe, buffer_layout};
use crate::resources::Gpu;

/// A tile's side, in metres.
const TILE: f32 = 2.0;
/// No plant is drawn farther off, in metres.
const REACH: f32 = 48.0;
/// Tiles from the camera's own to the last, along an axis.
const SPAN: i32 = (REACH / TILE) as i32;

/// One kind of plant.
struct Crop {
    entry: &'static str,
    /// Plants on a tile under the camera.
    count: u32,
    /// The distance at which half of them are drawn, in metres.
    half_distance: f32,
    corners: u32,
    triangles: &'static [[u32; 3]],
}

const BLADES: Crop = Crop {
    entry: "blade",
    count: 3200,
    half_distance: 4.2,
    corners: 5,
    triangles: &[[0, 1, 2], [2, 1, 3], [2, 3, 4]],
};

/// A stem, then a fan round the head's centre.
const FLOWERS: Crop = Crop {
    entry: "flower",
    count: 48,
    half_distance: 9.0,
    corners: 10,
    triangles: &[[0, 1, 2], [3, 4, 5], [3, 5, 6], [3, 6, 7], [3, 7, 8], [3, 8, 9], [3, 9, 4]],
};

struct Sown {
    crop: Crop,
    indices: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
}

pub struct Grass {
    crops: Vec<Sown>,
    tiles: wgpu::Buffer,
    height: f32,
    pub cover: Cover,
}

impl Grass {
    pub fn new(gpu: &Gpu, shared: &Recipe, def: &GroundDef) -> Self {
        let attributes = wgpu::vertex_attr_array![0 => Float32x2];
        let buffers = [buffer_layout::<Vec2>(wgpu::VertexStepMode::Instance, &attributes)];
        let cover = Cover::new(gpu);
        let groups = [shared.groups, &[&cover.bindings]].concat();
        let sow = |crop: Crop| {
            let plant = |rank| {
                crop.triangles.as_flattened().iter().map(move |corner| rank * crop.corners + corner)
            };
            let indices: Vec<u32> = (0..crop.count).flat_map(plant).collect();
            let recipe = Recipe {
                vertex: crop.entry,
                fragment: Some("plant_surface"),
                groups: &groups,
                buffers: &buffers,
                ..*shared
            };
            Sown {
                indices: gpu.buffer_of(wgpu::BufferUsages::INDEX, &indices),
                pipeline: recipe.build(gpu),
                crop,
            }
        };
        let most_tiles = (2 * SPAN as usize + 1).pow(2);
        Self {
            crops: [BLADES]
                .into_iter()
                .chain((def.flowers > 0.0).then_some(FLOWERS))
                .map(sow)
                .collect(),
            tiles: gpu.buffer(wgpu::BufferUsages::VERTEX, most_tiles * size_of::<Vec2>()),
            height: def.grass_height,
            cover,
        }
    }

    /// The tiles in sight, nearest first: the distance to each, and its column and row.
    fn tiles_in_sight(&self, camera: &Camera) -> Vec<(f32, Vec2)> {
        let own = (Vec2::new(camera.eye.x, camera.eye.z) / TILE).floor();
        let row = |z| (-SPAN..=SPAN).map(move |x| own + Vec2::new(x as f32, z as f32));
        let in_sight = |tile: Vec2| {
            let [bottom, top] = self.cover.heights(tile * TILE, TILE);
            let low = Vec3::new(tile.x * TILE, bottom, tile.y * TILE);
            let diagonal = Vec3::new(TILE, top - bottom, TILE);
            let distance = camera.eye.distance(camera.eye.clamp(low, low + diagonal));
            let radius = diagonal.length() / 2.0 + 2.0 * self.height;
            (distance < REACH
                && camera.eye.y > bottom.min(0.0)
                && camera.sees(low + diagonal / 2.0, radius))
            .then_some((distance, tile))
        };
        let mut tiles: Vec<_> = (-SPAN..=SPAN).flat_map(row).filter_map(in_sight).collect();
        tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        tiles
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, camera: &Camera) {
        let (distances, tiles): (Vec<f32>, Vec<Vec2>) =
            self.tiles_in_sight(camera).into_iter().unzip();
        gpu.queue.write_buffer(&self.tiles, 0, bytemuck::cast_slice(&tiles));
        pass.set_bind_group(2, &self.cover.bindings.group, &[]);
        pass.set_vertex_buffer(0, self.tiles.slice(..));
        for Sown { crop, indices, pipeline } in &self.crops {
            pass.set_pipeline(pipeline);
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for (tile, distance) in (0..).zip(&distances) {
                let plants = crop.count as f32 / (1.0 + (distance / crop.half_distance).powi(2));
                let indices = plants.ceil() as u32 * 3 * crop.triangles.len() as u32;
                pass.draw_indexed(0..indices, 0, tile..tile + 1);
            }
        }
    }
}
