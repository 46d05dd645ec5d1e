//! Distant woods: upright cards that face the camera, painted with a few generated crowns.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wildwind_core::Random;
use wildwind_core::stage::GroundDef;

use super::terrain::surface;
use crate::noise::fractal;
use crate::pipeline::{Output, Recipe, buffer_layout};
use crate::resources::Gpu;
use crate::resources::{Bindings, GpuMesh, Resource};

/// Texels along a side of one crown's picture. The atlas holds two by two.
const CELL: usize = 128;
/// The part of that picture on a card: the ground cuts off its foot.
const CROP: [Vec2; 2] = [Vec2::new(0.03, 0.22), Vec2::splat(0.97)];
const PLACES_TRIED: u64 = 16_000;
/// How far beyond the clearing the woods end, in metres.
const DEPTH: f32 = 2600.0;

/// The input of `card` in woods.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Corner {
    foot: Vec3,
    /// Metres to the right and up.
    offset: Vec2,
    uv: Vec2,
    tone: f32,
}

pub struct Woods {
    mesh: GpuMesh,
    crowns: Bindings,
    pipeline: wgpu::RenderPipeline,
}

/// Dabs leaves over clumps. A texel holds a normal's x and y, openness to the sky, and coverage.
fn paint_crown(random: Random) -> Vec<[u8; 4]> {
    let mut texels = vec![[128, 150, 140, 0]; CELL * CELL];
    let mut depths = vec![f32::MIN; CELL * CELL];
    for clump in (0..46).map(|id| random.nth(id)) {
        let outward = clump.direction() * clump.named("out").between(0.55, 1.0);
        let taper = 0.3 - 0.09 * outward.y;
        let center = Vec3::new(0.5, 0.48, 0.0) + outward * Vec3::new(taper, 0.34, taper);
        let radius = clump.named("size").between(0.07, 0.14);
        for leaf in (0..420).map(|id| clump.named("leaves").nth(id)) {
            let round = leaf.direction();
            let at = center + round * radius * Vec3::new(1.15, 0.8, 1.0) * leaf.unit().cbrt();
            let normal =
                (outward + 0.8 * round + 0.4 * leaf.nth(2).in_cube()).normalize_or(Vec3::Z);
            let openness = (0.35 + 0.65 * at.y) * (0.75 + 0.25 * round.y);
            let texel = [0.5 + 0.5 * normal.x, 0.5 + 0.5 * normal.y, openness, 1.0];
            let [x, y] = [at.x, at.y].map(|at| ((at * CELL as f32) as usize).clamp(1, CELL - 3));
            for index in [0, 1, CELL, CELL + 1].map(|step| y * CELL + x + step) {
                if at.z > depths[index] {
                    (depths[index], texels[index]) = (at.z, texel.map(|part| (part * 255.0) as u8));
                }
            }
        }
    }
    texels
}

fn paint_atlas(gpu: &Gpu) -> wgpu::Texture {
    let crowns = [0, 1, 2, 3].map(|id| paint_crown(Random::new(id).named("crown")));
    let texel = |index: usize| {
        let (x, y) = (index % (2 * CELL), index / (2 * CELL));
        crowns[y / CELL * 2 + x / CELL][y % CELL * CELL + x % CELL]
    };
    gpu.mipmapped(2 * CELL as u32, (0..4 * CELL * CELL).map(texel).collect())
}

/// The card of one tree, if one grows at the place that `random` picks.
fn plant(def: &GroundDef, patches: Random, random: Random, out: f32) -> Option<[Corner; 4]> {
    let place = (def.clearing + DEPTH * out) * Vec2::from_angle(random.nth(0).between(0.0, TAU));
    // Woods gather in copses, and in hedgerows along the contours of a broader pattern.
    let thinning = 0.25 * (-12.0 * out).exp();
    let copse = fractal(patches.nth(0), place / 4000.0, 16, 3, 0.75) > 0.7 - def.woods + thinning;
    let hedge = fractal(patches.nth(1), place / 4000.0, 8, 1, 0.0).abs() < 0.08 * def.woods;
    if def.woods == 0.0 || !(copse || hedge) {
        return None;
    }
    let height = (4.0 + 11.0 * random.nth(1).unit().powf(1.5)) * (1.0 + 0.6 * out);
    let size = Vec2::new(height * random.nth(2).between(1.05, 1.7) * (1.0 + 1.5 * out), height);
    let cell = Vec2::new(random.nth(3).unit().round(), random.nth(4).unit().round());
    let foot = surface(def, place);
    Some([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| Corner {
        foot,
        offset: (corner - 0.5 * Vec2::X) * size,
        uv: (cell + CROP[0] + (CROP[1] - CROP[0]) * corner) / 2.0,
        tone: random.nth(5).unit(),
    }))
}

impl Woods {
    pub fn new(gpu: &Gpu, shared: &Recipe, def: &GroundDef) -> Self {
        let random = Random::new(def.seed).named("woods");
        let tree = |id: u64| {
            let out = (id as f32 / PLACES_TRIED as f32).powf(1.3);
            plant(def, random.named("patches"), random.nth(id), out)
        };
        let cards: Vec<[Corner; 4]> = (0..PLACES_TRIED).filter_map(tree).collect();
        let quad =
            |card: u32| [[0, 1, 2], [2, 1, 3]].map(|corners| corners.map(|at| 4 * card + at));
        let triangles: Vec<_> = (0..cards.len() as u32).flat_map(quad).collect();

        let crowns = gpu.bind(&[Resource::Texture(&paint_atlas(gpu))]);
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x2, 3 => Float32];
        let recipe = Recipe {
            vertex: "card",
            fragment: Some("card_surface"),
            groups: &[shared.groups, &[&crowns]].concat(),
            buffers: &[buffer_layout::<Corner>(wgpu::VertexStepMode::Vertex, &attributes)],
            output: Output::Cutout,
            ..*shared
        };
        let pipeline = recipe.build(gpu);
        Self { mesh: GpuMesh::new(gpu, cards.as_flattened(), &triangles), crowns, pipeline }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(2, &self.crowns.group, &[]);
        self.mesh.draw(pass, 0..1);
    }
}
