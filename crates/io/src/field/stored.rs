//! A field in a file's own axes and units.

use glam::Vec3;

use super::{Format, array, fga, flo, flow_map, open_exr, vf};

/// What a field file holds. Written again, it keeps every value, blue and alpha too.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    /// Whose axes and units it is in.
    pub format: Format,
    /// Cells along the file's x, y and z. A picture has columns, rows from the top, and slices.
    pub resolution: [usize; 3],
    /// Values to a cell.
    pub channels: usize,
    /// The values, cell by cell, x fastest. A PNG's are whole numbers.
    pub values: Vec<f32>,
    /// Bits to a value.
    pub depth: u8,
    /// The box, if the format has one.
    pub bounds: Option<[Vec3; 2]>,
    /// Whether it is a 2D field.
    pub flat: bool,
}

impl Stored {
    pub(super) fn new(
        format: Format,
        resolution: [usize; 3],
        channels: usize,
        values: Vec<f32>,
    ) -> Self {
        let (depth, flat) = (format.depths()[0], format.is_flat());
        Self { format, resolution, channels, values, depth, bounds: None, flat }
    }

    /// Whether it holds scalars. A picture's second of two channels is its alpha.
    pub fn is_scalar(&self) -> bool {
        self.channels == 1 || self.channels == 2 && matches!(self.format, Format::Png | Format::Exr)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.channels)
    }

    /// The stored value that stands for 1 in a grey picture.
    pub(super) fn white(&self) -> f32 {
        if self.format == Format::Png { ((1u32 << self.depth) - 1) as f32 } else { 1.0 }
    }

    /// Each cell's vector in the file's axes and units, or nothing where it is unknown.
    /// A scalar is the x of its vector, and a flow map's red and green run from -1 to 1.
    pub fn vectors(&self) -> impl Iterator<Item = Option<Vec3>> {
        let (scalar, white) = (self.is_scalar(), self.white());
        self.cells().map(move |cell| match self.format {
            _ if scalar => Some(Vec3::new(cell[0] / white, 0.0, 0.0)),
            Format::Flo if cell.iter().any(|&value| flo::is_unknown(value)) => None,
            Format::Png => {
                let [red, green] = [cell[0], cell[1]].map(|code| flow_map::decode(code, white));
                Some(Vec3::new(red, green, 0.0))
            }
            _ => Some(Vec3::new(cell[0], cell[1], cell.get(2).copied().unwrap_or(0.0))),
        })
    }

    /// Refuses a value that is not a finite number, except as a .flo's mark for "unknown".
    pub(super) fn check(&self) -> Result<(), String> {
        let faulty = self.values.iter().position(|value| !value.is_finite());
        let Some(index) = faulty.filter(|_| self.format != Format::Flo) else { return Ok(()) };
        let ([nx, ny, _], cell) = (self.resolution, index / self.channels);
        let (place, value) = ([cell % nx, cell / nx % ny, cell / (nx * ny)], self.values[index]);
        Err(format!("a value of the cell {place:?} is {value}, not a finite number"))
    }

    /// The bytes of its file, or why the format cannot hold it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        self.check()?;
        match self.format {
            Format::Fga => fga::write(self),
            Format::Vf => vf::write(self),
            Format::Png => flow_map::write(self).map_err(|error| error.to_string()),
            Format::Exr => open_exr::write(self),
            Format::Flo => Ok(flo::write(self)),
            Format::Npy => array::write(self).map_err(|error| error.to_string()),
        }
    }
}
