//! Field files.

use std::path::Path;

use wildwind_core::Problem;
use wildwind_core::field::Grid;
use wildwind_core::param::Files;

use crate::disk::Disk;

/// A kind of field file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A flow map.
    Png,
    /// A NumPy array.
    Npy,
}

impl Format {
    /// The format that the extension of `path` picks.
    pub fn of(path: &Path) -> Result<Self, Problem> {
        match crate::extension(path).as_str() {
            "npy" => Ok(Self::Npy),
            _ => Err(Problem::new(format!("{} must end in .npy", path.display()))),
        }
    }
}

/// Reads a field file into the scene's axes and units.
pub fn read_grid(path: &Path) -> Result<Grid, Problem> {
    Disk::new(Path::new("")).grid(&path.to_string_lossy())
}
