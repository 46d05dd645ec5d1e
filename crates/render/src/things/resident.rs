//! Places the copies of instanced parts for agents that never leave the device.

use std::any::Any;
use std::sync::{Arc, Weak};

use wildwind_core::frame::{Instances, Mount, Resident};
use wildwind_gpu::{Array, Kernel, Use};

use super::Batch;
use super::instances::Instance;
use super::models::GpuPart;
use crate::Error;
use crate::resources::Gpu;
use crate::shadow::Footprint;

/// The placements of each part, kept from frame to frame.
#[derive(Default)]
pub struct ResidentParts(Vec<Placements>);

struct Placements {
    part: Weak<GpuPart>,
    copies: Array,
    /// How far the frame is between its two steps.
    blend: Array,
    /// A kernel for each pair of record arrays met so far. A flock takes turns with a few.
    kernels: Vec<([Weak<dyn Any + Send + Sync>; 2], Kernel)>,
}

impl ResidentParts {
    /// The batches that draw `part` on each of `agents`.
    pub(super) fn place(
        &mut self,
        gpu: &Gpu,
        part: &Arc<GpuPart>,
        mount: &Mount,
        agents: &Instances,
        resident: &Resident,
    ) -> Result<Vec<Batch>, Error> {
        let key = Arc::downgrade(part);
        self.0.retain(|kept| kept.part.strong_count() > 0);
        let index = self.0.iter().position(|kept| kept.part.ptr_eq(&key)).unwrap_or(self.0.len());
        if index == self.0.len() {
            let copies = Array::new(gpu, resident.count, size_of::<Instance>() / 4)?;
            self.0.push(Placements {
                part: key,
                copies,
                blend: Array::new(gpu, 1, 1)?,
                kernels: Vec::new(),
            });
        }
        let placements = &mut self.0[index];
        placements.blend.write(gpu, &[resident.t]);
        placements.kernel(gpu, resident, || mount.wgsl(agents))?.submit(gpu);
        let batch = |(buffer, copies): (&wgpu::Buffer, std::ops::Range<usize>)| Batch {
            part: part.clone(),
            placements: Some(buffer.clone()),
            instances: 0..copies.len() as u32,
            seen: 0..copies.len() as u32,
            footprint: Footprint::EVERYWHERE,
        };
        Ok(placements.copies.parts().map(batch).collect())
    }
}

impl Placements {
    fn kernel(
        &mut self,
        gpu: &Gpu,
        resident: &Resident,
        formula: impl Fn() -> String,
    ) -> Result<&Kernel, Error> {
        let key = resident.records.each_ref().map(Arc::downgrade);
        self.kernels.retain(|(records, _)| records.iter().all(|array| array.strong_count() > 0));
        let known = self
            .kernels
            .iter()
            .position(|([now, next], _)| now.ptr_eq(&key[0]) && next.ptr_eq(&key[1]));
        if known.is_none() {
            let [Some(now), Some(next)] =
                resident.records.each_ref().map(|records| records.downcast_ref::<Array>())
            else {
                return Err(wildwind_gpu::Error::device(
                    "a frame's agents are on another kind of device",
                )
                .into());
            };
            let bindings = [
                ("now", "", Use::ReadOwn, now),
                ("next", "", Use::ReadOwn, next),
                ("blend", "", Use::Read, &self.blend),
                ("copies", "array<u32, 13>", Use::WriteOwn, &self.copies),
            ];
            let source = formula() + include_str!("../shaders/resident.wgsl");
            self.kernels.push((key, Kernel::new(gpu, resident.count, &bindings, &source)?));
        }
        Ok(&self.kernels[known.unwrap_or(self.kernels.len() - 1)].1)
    }
}
