//! Draws a frame's things, part by part.

mod instances;
mod models;
mod poses;
mod resident;
mod style;
mod textures;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;
use wildwind_core::frame::{Frame, Rig};

use self::instances::InstanceBuffers;
use self::models::{GpuPart, Models};
use self::poses::Poses;
use self::resident::ResidentParts;
use self::style::{Pipelines, Style};
use crate::Error;
use crate::camera::Camera;
use crate::globals::Globals;
use crate::resources::Gpu;
use crate::shadow::{Footprint, Shadows};

/// One draw call.
struct Batch {
    part: Arc<GpuPart>,
    /// The placements of an instanced part.
    placements: Option<wgpu::Buffer>,
    /// Those to draw. A skinned part has one instance, whose index is that of its first bone.
    instances: Range<u32>,
    /// Those of them that the camera may see.
    seen: Range<u32>,
    footprint: Footprint,
}

pub struct Things {
    models: Models,
    poses: Poses,
    instances: InstanceBuffers,
    resident: ResidentParts,
    pipelines: HashMap<Style, Pipelines>,
    batches: Vec<Batch>,
}

impl Things {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            models: Models::default(),
            poses: Poses::new(gpu),
            instances: InstanceBuffers::default(),
            resident: ResidentParts::default(),
            pipelines: HashMap::new(),
            batches: Vec::new(),
        }
    }

    /// Sends the device what `frame` needs, and lists its batches.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        globals: &Globals,
        shadows: &Shadows,
        frame: &Frame,
        camera: &Camera,
        sun_space: &Mat4,
    ) -> Result<(), Error> {
        self.models.keep_only(&frame.things);
        self.instances.restart();
        self.batches.clear();
        let first_bones = self.poses.update(gpu, &frame.things);
        for (thing, first_bone) in frame.things.iter().zip(first_bones) {
            for (source, part) in self.models.parts(gpu, &thing.model) {
                self.pipelines.entry(part.style).or_insert_with(|| {
                    Pipelines::new(gpu, part, globals, shadows, &self.poses.bindings)
                });
                match (&source.rig, &thing.instances) {
                    (Rig::Skinned, _) => {
                        let spheres =
                            || poses::joints(thing).map(|(_, joint)| (joint.position, part.reach));
                        let seen = spheres().any(|(center, radius)| camera.sees(center, radius));
                        self.batches.push(Batch {
                            part: part.clone(),
                            placements: None,
                            instances: first_bone..first_bone + 1,
                            seen: first_bone..first_bone + u32::from(seen),
                            footprint: Footprint::of(sun_space, spheres()),
                        });
                    }
                    (Rig::Instanced(mount), Some(agents)) => {
                        self.batches.extend(match &agents.resident {
                            Some(resident) => {
                                self.resident.place(gpu, part, mount, agents, resident)?
                            }
                            None => {
                                self.instances.place(gpu, part, mount, agents, camera, sun_space)
                            }
                        });
                    }
                    (Rig::Instanced(_), None) => {}
                }
            }
        }
        Ok(())
    }

    pub fn cast_shadows(&self, pass: &mut wgpu::RenderPass, cascade: usize) {
        let solid = self.batches.iter().filter(|batch| !batch.part.style.is_veil());
        for batch in solid.filter(|batch| batch.footprint.matters_to(cascade)) {
            pass.set_pipeline(&self.pipelines[&batch.part.style].shadow);
            self.draw_batch(pass, batch, batch.instances.clone());
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.draw_where(pass, |style| !style.is_veil());
    }

    /// Draws what is see-through, over all the rest. It is not sorted, which suits dust of like colours.
    pub fn draw_veils(&self, pass: &mut wgpu::RenderPass) {
        self.draw_where(pass, Style::is_veil);
    }

    fn draw_where(&self, pass: &mut wgpu::RenderPass, wanted: fn(Style) -> bool) {
        let batches = self.batches.iter().filter(|batch| wanted(batch.part.style));
        for batch in batches.filter(|batch| !batch.seen.is_empty()) {
            pass.set_pipeline(&self.pipelines[&batch.part.style].picture);
            self.draw_batch(pass, batch, batch.seen.clone());
        }
    }

    fn draw_batch(&self, pass: &mut wgpu::RenderPass, batch: &Batch, instances: Range<u32>) {
        pass.set_bind_group(2, &batch.part.material.group, &[]);
        pass.set_bind_group(3, &self.poses.bindings.group, &[]);
        if let Some(placements) = &batch.placements {
            pass.set_vertex_buffer(1, placements.slice(..));
        }
        batch.part.mesh.draw(pass, instances);
    }
}
