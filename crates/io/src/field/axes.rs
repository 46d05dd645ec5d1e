//! Between a file's axes and units and the scene's.

use glam::{Vec3, Vec3Swizzles};
use wildwind_core::Problem;
use wildwind_core::field::Grid;

use super::{Format, Stored, flow_map};

/// How a format's axes lie in the scene.
#[derive(Clone, Copy)]
struct Axes {
    /// Whether the cells' y is the scene's z, and their z its y.
    z_up_cells: bool,
    /// The same, of the vectors.
    z_up_vectors: bool,
    mirror_x: bool,
    per_metre: f32,
}

impl Axes {
    fn of(stored: &Stored) -> Self {
        let scene =
            Self { z_up_cells: false, z_up_vectors: false, mirror_x: false, per_metre: 1.0 };
        let z_up = Self { z_up_cells: true, z_up_vectors: true, ..scene };
        match stored.format {
            Format::Fga => Self { per_metre: 100.0, ..z_up },
            Format::Vf => Self { mirror_x: true, ..scene },
            Format::Png | Format::Exr | Format::Flo => z_up,
            Format::Npy => {
                Self { z_up_cells: stored.flat, z_up_vectors: stored.channels == 2, ..scene }
            }
        }
    }

    /// Like `turn`, it is its own inverse.
    fn order(self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        if self.z_up_cells { [x, z, y] } else { [x, y, z] }
    }

    fn turn(self, vector: Vec3) -> Vec3 {
        let vector = if self.z_up_vectors { vector.xzy() } else { vector };
        if self.mirror_x { vector.with_x(0.0 - vector.x) } else { vector }
    }

    /// The place among a grid's values of each of the file's cells, in the file's order.
    fn indices(self, resolution: [usize; 3]) -> impl Iterator<Item = usize> {
        let ([nx, ny, nz], [_, layers, _]) = (resolution, self.order(resolution));
        (0..nz).flat_map(move |z| (0..ny).map(move |y| self.order([0, y, z]))).flat_map(
            move |[_, y, z]| {
                let row = nx * (y + layers * z);
                (0..nx).map(move |x| row + if self.mirror_x { nx - 1 - x } else { x })
            },
        )
    }
}

impl Stored {
    /// The field in the scene's axes and units. What is unknown is zero.
    pub fn to_grid(&self) -> Result<Grid, Problem> {
        let (axes, scalar) = (Axes::of(self), self.is_scalar());
        let mut grid = Grid::zeros(axes.order(self.resolution))?;
        (grid.scalar, grid.flat) = (scalar, self.flat);
        if let Some(corners) = self.bounds {
            let [min, max] = corners.map(|corner| axes.turn(corner) / axes.per_metre);
            grid.place(min, max)?;
        }
        for (index, vector) in axes.indices(self.resolution).zip(self.vectors()) {
            let vector = vector.unwrap_or_default() / axes.per_metre;
            grid.values_mut()[index] =
                if scalar { Vec3::splat(vector.x) } else { axes.turn(vector) };
        }
        Ok(grid)
    }

    /// `grid` in the axes and units of `format`, at one of its [depths](Format::depths).
    /// A flow map's range is filled by a speed of 1, and faster vectors are shortened to fit.
    pub fn from_grid(grid: &Grid, format: Format, depth: u8) -> Result<Self, Problem> {
        let refuse = |what| Err(Problem::new(format!("a .{} {what}", format.extension())));
        let channels = match (format, grid.scalar) {
            _ if !format.depths().contains(&depth) => return refuse("has no such bit depth"),
            _ if format.is_flat() && grid.resolution()[1] > 1 => return refuse("has one layer"),
            (Format::Fga | Format::Flo, true) => return refuse("holds vectors, not scalars"),
            (_, true) => 1,
            (Format::Flo, false) => 2,
            (_, false) => 3,
        };
        let flat = match format {
            Format::Png | Format::Flo => true,
            Format::Exr => grid.flat,
            Format::Npy => grid.flat && grid.scalar,
            Format::Fga | Format::Vf => false,
        };
        let values = Vec::with_capacity(channels * grid.values().len());
        let mut stored = Self { depth, flat, ..Self::new(format, [0; 3], channels, values) };
        let (axes, white) = (Axes::of(&stored), stored.white());
        stored.resolution = axes.order(grid.resolution());
        if format == Format::Fga {
            stored.bounds = Some(thick_box(grid).map(|corner| axes.turn(corner) * axes.per_metre));
        }
        for value in axes.indices(stored.resolution).map(|index| grid.values()[index]) {
            let value = if grid.scalar { value } else { axes.turn(value) * axes.per_metre };
            let value = match (format, grid.scalar) {
                (Format::Png, true) => (value.clamp(Vec3::ZERO, Vec3::ONE) * white).round(),
                (Format::Png, false) => flow_map::encode(value.xy(), white).extend(0.0),
                _ => value,
            };
            stored.values.extend(&value.to_array()[..channels]);
        }
        Ok(stored)
    }
}

/// Unreal needs a box with thickness, so a 2D grid with no height gets that of a cell.
fn thick_box(grid: &Grid) -> [Vec3; 2] {
    let half = if grid.max.y > grid.min.y { 0.0 } else { grid.cell_size().x / 2.0 };
    [grid.min - half * Vec3::Y, grid.max + half * Vec3::Y]
}
