//! What every shader knows: the camera, the light, the time and the noise.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};
use wildwind_core::frame::Frame;
use wildwind_core::param::Color;
use wildwind_core::stage::{GroundDef, SkyDef};

use crate::camera::Camera;
use crate::noise;
use crate::resources::Gpu;
use crate::resources::{Bindings, Resource};

/// Every motion that a shader makes up repeats after this many seconds, so time fits an `f32`.
const PERIOD: f64 = 100.0;

/// `Globals` in globals.wgsl, which describes each field.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Uniforms {
    projection: Mat4,
    sun_space: Mat4,
    eye: Vec3,
    cycle: f32,
    right: Vec3,
    _padding_0: f32,
    up: Vec3,
    haze: f32,
    forward: Vec3,
    clouds: f32,
    sun: Vec3,
    grass_height: f32,
    sunlight: Vec3,
    flowers: f32,
    zenith: Vec3,
    clearing: f32,
    horizon: Vec3,
    sky_seed: f32,
    skylight: Vec3,
    _padding_1: f32,
    bounce: Vec3,
    _padding_2: f32,
    grass: Vec3,
    _padding_3: f32,
    breeze: Vec3,
    _padding_4: f32,
}

pub struct Globals {
    /// The part that no frame changes.
    stage: Uniforms,
    buffer: wgpu::Buffer,
    pub bindings: Bindings,
}

fn linear(color: Color) -> Vec3 {
    color.0.powf(2.2)
}

fn light(sky: &SkyDef, ground: &GroundDef) -> Uniforms {
    let (heading, elevation) = (sky.sun_heading.to_radians(), sky.sun_elevation.to_radians());
    let level = Vec3::new(heading.cos(), 0.0, -heading.sin());
    let sun = level * elevation.cos() + Vec3::Y * elevation.sin();
    // A low sun shines through more air, which scatters blue away first.
    let through_air = (Vec3::new(-0.05, -0.13, -0.28) / (sun.y + 0.07)).exp();
    let gain = sky.exposure.exp2();
    let sunlight = 2.9 * gain * sky.sunlight * through_air;
    let daylight = gain * (0.5 + 1.4 * sun.y).min(1.0);
    let zenith = daylight * 1.1 * linear(sky.color);
    let horizon = daylight
        * 1.5
        * linear(sky.haze_color)
        * through_air.lerp(Vec3::ONE, (0.3 + 2.5 * sun.y).min(1.0));
    let skylight = 0.42 * zenith + 0.3 * horizon + 0.08 * sky.clouds * sunlight;
    let grass = linear(ground.color);
    // Straw and soil make the light from a meadow less green than its grass.
    let meadow = grass.lerp(Vec3::new(0.22, 0.19, 0.12), 0.5) * (sunlight * sun.y + skylight);
    let bounce = if ground.shown { 0.8 * meadow } else { 0.6 * skylight };
    Uniforms { sun, sunlight, zenith, horizon, skylight, bounce, grass, ..Default::default() }
}

impl Globals {
    pub fn new(gpu: &Gpu, sky: &SkyDef, ground: &GroundDef) -> Self {
        let stage = Uniforms {
            haze: sky.haze_distance.recip(),
            clouds: sky.clouds,
            sky_seed: wildwind_core::Random::new(sky.seed).unit(),
            grass_height: ground.grass_height,
            flowers: ground.flowers,
            clearing: ground.clearing,
            ..light(sky, ground)
        };
        let buffer = gpu.buffer_of(wgpu::BufferUsages::UNIFORM, &[stage]);
        let tiling = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            address_mode_w: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let bindings = gpu.bind(&[
            Resource::Uniform(&buffer),
            Resource::Texture(&noise::sheet(gpu)),
            Resource::Sampler(&tiling),
        ]);
        Self { stage, buffer, bindings }
    }

    /// The unit vector toward the sun.
    pub fn sun(&self) -> Vec3 {
        self.stage.sun
    }

    pub fn update(&self, gpu: &Gpu, frame: &Frame, camera: &Camera, sun_space: Mat4) {
        let uniforms = Uniforms {
            projection: camera.projection(),
            sun_space,
            eye: camera.eye,
            cycle: (frame.time / PERIOD).rem_euclid(1.0) as f32,
            right: camera.right * camera.spread.x,
            up: camera.up * camera.spread.y,
            forward: camera.forward,
            breeze: frame.breeze,
            ..self.stage
        };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniforms));
    }
}
