//! Noise that tiles, baked into textures so that shaders need only look it up.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use wildwind_core::Random;

use crate::resources::Gpu;
use crate::resources::texture_of;

const SHEET_SIDE: u32 = 256;
const BLOCK_SIDE: u32 = 64;

/// Gradient noise from about -1 to 1, with `cells` cells to each repeat of length 1.
fn gradient(random: Random, point: Vec2, cells: i32) -> f32 {
    let point = point * cells as f32;
    let (cell, within) = (point.floor(), point - point.floor());
    let slope = |corner: Vec2| {
        let [x, y] = (cell + corner).to_array().map(|at| (at as i32).rem_euclid(cells) as u64);
        2.0 * random.nth(x).nth(y).in_cube().truncate().dot(within - corner)
    };
    let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(slope);
    let t = within * within * (3.0 - 2.0 * within);
    let (low, high) = (a + (b - a) * t.x, c + (d - c) * t.x);
    low + (high - low) * t.y
}

/// Octaves of gradient noise, each twice as fine as the last and `gain` times as strong.
pub fn fractal(random: Random, point: Vec2, cells: i32, octaves: i32, gain: f32) -> f32 {
    let octave = |n: i32| gain.powi(n) * gradient(random.nth(n as u64), point, cells << n);
    (0..octaves).map(octave).sum::<f32>() * (1.0 - gain * gain).sqrt()
}

fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

/// Four patterns: two of broad patches, one of fine grain, and one of ridges with narrow cracks.
pub fn sheet(gpu: &Gpu) -> wgpu::Texture {
    let random = Random::new(0).named("noise");
    let texel = |index: u32| {
        let point =
            Vec2::new((index % SHEET_SIDE) as f32, (index / SHEET_SIDE) as f32) / SHEET_SIDE as f32;
        [
            0.5 + 0.5 * fractal(random.nth(0), point, 4, 5, 0.55),
            0.5 + 0.5 * fractal(random.nth(1), point, 8, 4, 0.55),
            0.5 + 0.5 * fractal(random.nth(2), point, 24, 3, 0.85),
            (1.6 * fractal(random.nth(3), point, 12, 3, 0.4).abs()).sqrt(),
        ]
        .map(byte)
    };
    gpu.mipmapped(SHEET_SIDE, (0..SHEET_SIDE.pow(2)).into_par_iter().map(texel).collect())
}

/// The distance, in cells, to the nearest of one random point a cell (Worley 1996).
fn cellular(points: &[Vec3], cells: i32, at: Vec3) -> f32 {
    let at = at * cells as f32;
    let distance = |neighbour: i32| {
        let step = [neighbour % 3, neighbour / 3 % 3, neighbour / 9].map(|step| step as f32 - 1.0);
        let cell = at.floor() + Vec3::from_array(step);
        let [x, y, z] = cell.to_array().map(|at| (at as i32 & (cells - 1)) as usize);
        (cell + points[(z * cells as usize + y) * cells as usize + x]).distance_squared(at)
    };
    (0..27).map(distance).fold(1.0, f32::min).sqrt()
}

/// A solid of round billows, 0 at their centres.
pub fn billows(gpu: &Gpu) -> wgpu::Texture {
    let random = Random::new(0).named("billows");
    let points: Vec<Vec3> = (0..512).map(|id| random.nth(id).in_cube() * 0.5 + 0.5).collect();
    let texel = |index: u32| {
        let cell = [index, index / BLOCK_SIDE, index / BLOCK_SIDE.pow(2)];
        let at = Vec3::from_array(cell.map(|at| (at % BLOCK_SIDE) as f32)) / BLOCK_SIDE as f32;
        byte(cellular(&points, 8, at))
    };
    let mut wishes = texture_of([BLOCK_SIDE; 2], wgpu::TextureFormat::R8Unorm);
    wishes.size.depth_or_array_layers = BLOCK_SIDE;
    wishes.dimension = wgpu::TextureDimension::D3;
    let texture = gpu.device.create_texture(&wishes);
    gpu.fill(&texture, 0, &(0..BLOCK_SIDE.pow(3)).into_par_iter().map(texel).collect::<Vec<_>>());
    texture
}
