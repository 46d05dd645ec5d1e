//! Field files, and the pictures that serve as masks and height maps.
//!
//! Each format's module turns bytes into a [`Stored`] and back. `axes` alone knows how that lies in a scene.

mod array;
mod axes;
mod fga;
mod flo;
mod flow_map;
mod limits;
mod open_exr;
mod stored;
mod vf;

use std::path::Path;

use glam::Vec3;
use wildwind_core::Problem;
use wildwind_core::field::Grid;
use wildwind_core::frame::Texture;

pub use stored::Stored;

use crate::disk::{read_bytes, read_text};
use crate::extension;

/// The largest field file, in mebibytes.
const MAX_FILE: u64 = 2048;

/// A kind of field file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Unreal's vector field.
    Fga,
    /// Unity's vector or scalar field.
    Vf,
    /// A flow map, or a grey picture of a scalar.
    Png,
    /// An OpenEXR picture, which may be a stack of slices.
    Exr,
    /// Middlebury optical flow.
    Flo,
    /// A NumPy array.
    Npy,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [Self::Fga, Self::Vf, Self::Png, Self::Exr, Self::Flo, Self::Npy];

    /// The format that the extension of `path` picks.
    pub fn of(path: &Path) -> Result<Self, Problem> {
        let found = Self::ALL.into_iter().find(|format| format.extension() == extension(path));
        found.ok_or_else(|| fault(path, "a field file ends in .fga, .vf, .png, .exr, .flo or .npy"))
    }

    /// Its extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Fga => "fga",
            Self::Vf => "vf",
            Self::Png => "png",
            Self::Exr => "exr",
            Self::Flo => "flo",
            Self::Npy => "npy",
        }
    }

    /// Whether it holds only 2D fields.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Png | Self::Flo)
    }

    /// The bits to a value that it can be written with, the default first.
    pub fn depths(self) -> &'static [u8] {
        match self {
            Self::Png => &[8, 16],
            Self::Exr => &[32, 16],
            _ => &[32],
        }
    }
}

fn fault(path: &Path, cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("{}: {cause}", path.display()))
}

/// The number of cells that a header claims, or why there cannot be so many.
fn cells(resolution: [i64; 3]) -> Result<usize, String> {
    match resolution.iter().find(|&&side| side < 0) {
        Some(side) => Err(format!("its header gives a size of {side}")),
        None => Grid::cells(resolution.map(i64::cast_unsigned)).map_err(|fault| fault.message),
    }
}

/// The little-endian `f32` that fill `bytes`, which must be `channels` to each cell.
fn floats(bytes: &[u8], resolution: [i64; 3], channels: usize) -> Result<Vec<f32>, String> {
    let ([nx, ny, nz], needed, held) = (resolution, cells(resolution)? * channels * 4, bytes.len());
    if held != needed {
        let cause = if held < needed { "it is truncated" } else { "it is too long" };
        return Err(format!(
            "{cause}: {nx} x {ny} x {nz} cells need {needed} bytes of values, but it has {held}"
        ));
    }
    Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

/// Reads and checks a field file, and leaves it as it is stored.
pub fn read(path: &Path) -> Result<Stored, Problem> {
    let bytes = || read_bytes(path, MAX_FILE);
    let stored = match Format::of(path)? {
        Format::Fga => fga::read(&read_text(path, MAX_FILE)?),
        Format::Vf => vf::read(&bytes()?),
        Format::Png => flow_map::read(&bytes()?),
        Format::Exr => open_exr::read(&bytes()?),
        Format::Flo => flo::read(&bytes()?),
        Format::Npy => array::read(crate::npy::read(path)?),
    };
    stored.and_then(|stored| stored.check().map(|()| stored)).map_err(|cause| fault(path, cause))
}

/// Reads a field file into the scene's axes and units.
pub fn read_grid(path: &Path) -> Result<Grid, Problem> {
    read(path)?.to_grid().map_err(|problem| fault(path, problem))
}

/// Reads a mask or a height map: a 2D grid of scalars. A colour counts as its brightest channel.
pub fn read_image(path: &Path) -> Result<Grid, Problem> {
    let stored = match extension(path).as_str() {
        "png" | "exr" | "npy" => read(path)?,
        "r16" => raw_heights(&read_bytes(path, MAX_FILE)?).map_err(|cause| fault(path, cause))?,
        _ => return Err(fault(path, "an image ends in .png, .exr, .r16 or .npy")),
    };
    if !stored.flat {
        return Err(fault(path, "it holds a 3D field, and an image has only rows and columns"));
    }
    let [columns, rows, _] = stored.resolution;
    let mut grid = Grid::zeros([columns, 1, rows])?;
    (grid.scalar, grid.flat) = (true, true);
    for (value, cell) in grid.values_mut().iter_mut().zip(stored.cells()) {
        let colour = if cell.len() < 3 { &cell[..1] } else { &cell[..3] };
        *value = Vec3::splat(colour.iter().copied().fold(f32::MIN, f32::max) / stored.white());
    }
    Ok(grid)
}

/// Reads a PNG as a texture.
pub(crate) fn read_texture(path: &Path) -> Result<Texture, Problem> {
    if extension(path) != "png" {
        return Err(fault(path, "a texture ends in .png"));
    }
    let stored = read(path)?;
    let [columns, rows, _] = stored.resolution;
    let texture = Texture::resampled(columns, rows, |column, row| {
        let cell = &stored.values[(row * columns + column) * stored.channels..][..stored.channels];
        let color = if cell.len() < 3 { Vec3::splat(cell[0]) } else { Vec3::from_slice(cell) };
        let opacity =
            if cell.len().is_multiple_of(2) { cell[cell.len() - 1] } else { stored.white() };
        color.extend(opacity) / stored.white()
    });
    if texture.coverage() == 0.0 {
        return Err(fault(path, "no pixel is at least half opaque, so nothing would be drawn"));
    }
    Ok(texture)
}

/// A .r16 is a square of little-endian `u16` with no header: the values of a 16-bit grey PNG.
fn raw_heights(bytes: &[u8]) -> Result<Stored, String> {
    let side = (bytes.len() / 2).isqrt();
    if 2 * side * side != bytes.len() {
        return Err(format!("its {} bytes are not a square of 16-bit heights", bytes.len()));
    }
    cells([side as i64, side as i64, 1])?;
    let heights = bytes.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes).into());
    Ok(Stored { depth: 16, ..Stored::new(Format::Png, [side, side, 1], 1, heights.collect()) })
}
