//! Which shaders draw a part.
//!
//! A software driver runs both sides of a branch, so each kind of surface has its own pipeline.

use wgpu::{VertexAttribute, VertexStepMode, vertex_attr_array};
use wildwind_core::frame::{Finish, Part, Rig, Vertex};

use super::copies::Placing;
use super::instances::Instance;
use super::models::GpuPart;
use super::pieces::Piece;
use crate::globals::Globals;
use crate::pipeline::{Output, Recipe, buffer_layout, shader};
use crate::resources::Bindings;
use crate::resources::Gpu;
use crate::shadow::Shadows;

const VERTEX: [VertexAttribute; 7] = vertex_attr_array![
    0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4,
    4 => Uint32x2, 5 => Float32, 6 => Float32x2,
];
const INSTANCE: [VertexAttribute; 5] = vertex_attr_array![
    7 => Float32x3, 8 => Float32x3, 9 => Float32x3, 10 => Float32x3, 11 => Unorm8x4,
];

const PLACING: [VertexAttribute; 3] = vertex_attr_array![7 => Uint32x2, 8 => Float32, 9 => Float32];
const PIECE: [VertexAttribute; 3] =
    vertex_attr_array![10 => Float32x3, 11 => Uint32, 12 => Uint32x2];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Motion {
    Skinned,
    Instanced,
    Copied,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Surface {
    Smooth,
    Textured,
    Cutout,
    Sheet,
    Puff,
    Ground,
    Water,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style {
    surface: Surface,
    motion: Motion,
}

impl Style {
    pub fn of(part: &Part) -> Self {
        let (is_sheet, is_textured) =
            (part.material.translucency > 0.0, part.material.texture.is_some());
        let surface = match part.material.finish {
            Finish::Ground => Surface::Ground,
            Finish::Water => Surface::Water,
            Finish::Plain if part.material.opacity < 1.0 => Surface::Puff,
            Finish::Plain if is_sheet && is_textured => Surface::Cutout,
            Finish::Plain if is_sheet => Surface::Sheet,
            Finish::Plain if is_textured => Surface::Textured,
            Finish::Plain => Surface::Smooth,
        };
        let motion = if let Rig::Skinned = part.rig { Motion::Skinned } else { Motion::Instanced };
        Self { surface, motion }
    }

    /// The same surface, on the copies of a shared model.
    pub fn copied(self) -> Self {
        Self { motion: Motion::Copied, ..self }
    }

    /// Whether what is behind shows through, so that it must be drawn last.
    pub fn is_veil(self) -> bool {
        self.surface == Surface::Puff
    }
}

pub struct Pipelines {
    pub picture: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
}

impl Pipelines {
    /// The pipelines for every part in the style of `part`.
    pub fn new(
        gpu: &Gpu,
        part: &GpuPart,
        globals: &Globals,
        shadows: &Shadows,
        poses: &Bindings,
    ) -> Self {
        let buffers = [
            buffer_layout::<Vertex>(VertexStepMode::Vertex, &VERTEX),
            buffer_layout::<Instance>(VertexStepMode::Instance, &INSTANCE),
        ];
        let copied = [
            buffers[0].clone(),
            buffer_layout::<Placing>(VertexStepMode::Instance, &PLACING),
            buffer_layout::<Piece>(VertexStepMode::Vertex, &PIECE),
        ];
        let (shader, buffers) = match part.style.motion {
            Motion::Copied => (
                shader!(gpu, "shadow", "bones", "copied", "surface", "terrain", "landscape"),
                &copied[..],
            ),
            Motion::Skinned => (
                shader!(gpu, "shadow", "bones", "skinned", "surface", "terrain", "landscape"),
                &buffers[..1],
            ),
            Motion::Instanced => (
                shader!(gpu, "shadow", "instanced", "surface", "terrain", "landscape"),
                &buffers[..],
            ),
        };
        let (vertex, fragment, cull) = match part.style.surface {
            Surface::Smooth => ("solid", "smooth_surface", Some(wgpu::Face::Back)),
            Surface::Cutout => ("sheet", "cutout_surface", None),
            Surface::Textured => ("solid", "textured_surface", Some(wgpu::Face::Back)),
            Surface::Ground => ("solid", "ground_surface", Some(wgpu::Face::Back)),
            Surface::Water => ("water", "water_surface", None),
            Surface::Sheet => ("sheet", "sheet_surface", None),
            Surface::Puff => ("puff", "puff_surface", None),
        };
        let is_cutout = part.style.surface == Surface::Cutout;
        let picture = Recipe {
            shader: &shader,
            vertex,
            fragment: Some(fragment),
            groups: &[&globals.bindings, &shadows.bindings, &part.material, poses],
            buffers,
            cull,
            output: match part.style.surface {
                Surface::Puff => Output::Veil,
                Surface::Cutout => Output::Cutout,
                _ => Output::Picture,
            },
        };
        let shadow = Recipe {
            vertex: if is_cutout { "cutout_caster" } else { "caster" },
            fragment: is_cutout.then_some("cutout_shadow"),
            groups: &[&globals.bindings, &shadows.cascades[0].bindings, &part.material, poses],
            output: Output::Shadow,
            ..picture
        };
        Self { picture: picture.build(gpu), shadow: shadow.build(gpu) }
    }
}
