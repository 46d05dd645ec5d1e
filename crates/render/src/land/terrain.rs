//! The ground's mesh: rings round the origin, level in the clearing and hilly beyond.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use wildwind_core::Random;
use wildwind_core::stage::GroundDef;

use crate::noise::fractal;
use crate::pipeline::{Recipe, buffer_layout};
use crate::resources::Gpu;
use crate::resources::GpuMesh;

const SPOKES: u32 = 256;
const HILL_RINGS: i32 = 40;
/// How far beyond the clearing the hills end, in metres.
const HILLS_END: f32 = 7000.0;
/// The radius of the whole ground, in metres.
const EDGE: f32 = 1e6;

pub struct Terrain {
    mesh: GpuMesh,
    pipeline: wgpu::RenderPipeline,
}

/// The point of the ground at this x and z.
pub fn surface(def: &GroundDef, place: Vec2) -> Vec3 {
    let out = ((place.length() - def.clearing) / HILLS_END).clamp(0.0, 1.0);
    // Each ridge stands a little higher in the picture than the one before it.
    let envelope = (1.0 - (-14.0 * out).exp()) * (0.1 + 1.5 * out) * (8.0 * (1.0 - out)).min(1.0);
    let random = Random::new(def.seed).named("hills");
    let relief = (0.5 + 0.75 * fractal(random, place / 16_000.0, 8, 4, 0.5)).max(0.02);
    Vec3::new(place.x, def.hills * envelope * relief, place.y)
}

impl Terrain {
    pub fn new(gpu: &Gpu, shared: &Recipe, def: &GroundDef) -> Self {
        let hills = (0..=HILL_RINGS).map(|ring| (ring as f32 / HILL_RINGS as f32).powi(2));
        let radii = [0.0, def.clearing].into_iter();
        let radii =
            radii.chain(hills.skip(1).map(|out| def.clearing + out * HILLS_END)).chain([EDGE]);
        let corner = |place: Vec2| {
            let [here, east, south] =
                [Vec2::ZERO, Vec2::X, Vec2::Y].map(|step| surface(def, place + step));
            [here, (south - here).cross(east - here).normalize_or(Vec3::Y)]
        };
        let ring = |radius: f32| {
            (0..SPOKES)
                .map(move |spoke| radius * Vec2::from_angle(TAU * spoke as f32 / SPOKES as f32))
        };
        let vertices: Vec<[Vec3; 2]> = radii.flat_map(ring).map(corner).collect();
        let quad = |a: u32| {
            let b = a - a % SPOKES + (a + 1) % SPOKES;
            [[a, b, b + SPOKES], [a, b + SPOKES, a + SPOKES]]
        };
        let triangles: Vec<_> = (0..vertices.len() as u32 - SPOKES).flat_map(quad).collect();

        let attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3];
        let buffers = [buffer_layout::<[Vec3; 2]>(wgpu::VertexStepMode::Vertex, &attributes)];
        let recipe = Recipe { buffers: &buffers, cull: Some(wgpu::Face::Back), ..*shared };
        Self { mesh: GpuMesh::new(gpu, &vertices, &triangles), pipeline: recipe.build(gpu) }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        self.mesh.draw(pass, 0..1);
    }
}
