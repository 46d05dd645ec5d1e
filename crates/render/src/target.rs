//! The textures that a picture is drawn into, and the way back from them.

use wgpu::TextureUsages;

use crate::pipeline::{COLOR, DEPTH, SAMPLES, begin_pass};
use crate::resources::Gpu;
use crate::resources::texture_of;
use crate::{Error, Picture};

pub struct Target {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    resolved: wgpu::TextureView,
    download: wgpu::Buffer,
}

fn padded_row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn check_size(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<(), Error> {
    let limits = gpu.device.limits();
    let side = limits.max_texture_dimension_2d;
    // Drivers limit each allocation, and the multisampled textures are the largest.
    let pixels = limits.max_buffer_size / u64::from(4 * SAMPLES);
    let limit = if width.min(height) == 0 || width.max(height) > side {
        format!("from 1 to {side} pixels a side")
    } else if u64::from(width) * u64::from(height) > pixels {
        format!("up to {pixels} pixels")
    } else {
        return Ok(());
    };
    Err(Error::BadInput(format!("{} draws pictures of {limit}, not {width}x{height}", gpu.name)))
}

impl Target {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, Error> {
        check_size(gpu, size)?;
        let view = |format, sample_count, usage| {
            let usage = usage | TextureUsages::RENDER_ATTACHMENT;
            let wishes =
                wgpu::TextureDescriptor { sample_count, usage, ..texture_of(size, format) };
            gpu.device.create_texture(&wishes).create_view(&Default::default())
        };
        let bytes = padded_row_bytes(size[0]) as usize * size[1] as usize;
        let target = Self {
            color: view(COLOR, SAMPLES, TextureUsages::empty()),
            depth: view(DEPTH, SAMPLES, TextureUsages::empty()),
            resolved: view(COLOR, 1, TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING),
            download: gpu.buffer(wgpu::BufferUsages::MAP_READ, bytes),
        };
        gpu.check()?;
        Ok(target)
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.resolved.texture()
    }

    pub fn aspect(&self) -> f32 {
        self.texture().width() as f32 / self.texture().height() as f32
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        begin_pass(encoder, Some(&self.color), Some(&self.resolved), Some(&self.depth))
    }

    /// Waits for the picture and copies it to the host.
    pub fn read(&self, gpu: &Gpu) -> Result<Picture, Error> {
        let size @ wgpu::Extent3d { width, height, .. } = self.texture().size();
        let row_bytes = padded_row_bytes(width);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let place = wgpu::TexelCopyBufferInfo { buffer: &self.download, layout };
        encoder.copy_texture_to_buffer(self.texture().as_image_copy(), place, size);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;
        // A failure to map shows again in `get_mapped_range`.
        self.download.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait()?;

        let padded = self.download.get_mapped_range(..).map_err(wildwind_gpu::Error::device)?;
        let mut rgba = Vec::with_capacity(padded.len());
        for row in padded.chunks(row_bytes as usize) {
            rgba.extend_from_slice(&row[..4 * width as usize]);
        }
        drop(padded);
        self.download.unmap();
        // Cutouts leave their coverage in alpha.
        rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
        Ok(Picture { width, height, rgba })
    }
}
