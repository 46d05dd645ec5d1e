//! Where water comes in or goes out.

use glam::Vec3;

use super::cell_under;
use crate::field::Grid;
use crate::param::{Files, Kind, Limits, Param, Problem, Value};

/// Where a current starts or ends. Users write `"-x"`, `"+x"`, `"-z"`, `"+z"` or a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mouth {
    /// All the water on the box's side at the lowest x.
    #[default]
    LowX,
    /// All that at the highest x.
    HighX,
    /// All that at the lowest z.
    LowZ,
    /// All that at the highest z.
    HighZ,
    /// The shortest line from bank to bank, along x or z, through this point.
    At(Vec3),
}

const SIDES: [Mouth; 4] = [Mouth::LowX, Mouth::HighX, Mouth::LowZ, Mouth::HighZ];
const WORDS: [&str; 4] = ["-x", "+x", "-z", "+z"];

/// A line of wet cells across the water.
pub(super) struct Gate {
    pub cells: Vec<usize>,
    /// The axis along which water crosses it: 0 or 2.
    pub axis: usize,
}

impl Mouth {
    /// Its cells in a grid of depths, which are negative on dry land.
    pub(super) fn gate(self, depths: &Grid) -> Result<Gate, Problem> {
        let [nx, _, nz] = depths.resolution();
        let depth = |cell: usize| depths.values()[cell].x;
        let column = |x: usize| Gate { cells: (0..nz).map(|z| x + nx * z).collect(), axis: 0 };
        let row = |z: usize| Gate { cells: (0..nx).map(|x| x + nx * z).collect(), axis: 2 };
        let dry = |place: &str, depth: f32| {
            Problem::new(format!("it is dry: {place} is {:.3} m above the water", depth.abs()))
                .with_help("move it into the water, or raise `level`")
        };
        let mut side = match self {
            Self::LowX => column(0),
            Self::HighX => column(nx - 1),
            Self::LowZ => row(0),
            Self::HighZ => row(nz - 1),
            Self::At(point) => {
                let margin = depths.cell_size() / 2.0;
                let inside = point.max(depths.min + margin).min(depths.max - margin);
                let near = (point - inside).with_y(0.0).length() <= 2.0 * margin.length();
                let [x, z] = cell_under(depths, inside)
                    .filter(|_| near)
                    .ok_or_else(|| Problem::new(format!("{point} is outside the box")))?;
                if depth(x + nx * z) <= 0.0 {
                    return Err(dry("the ground there", depth(x + nx * z)));
                }
                let between_banks = |Gate { cells, axis }| {
                    let mut runs = cells.split(|&cell| depth(cell) <= 0.0);
                    let run = runs.find(|run| run.contains(&(x + nx * z))).unwrap_or_default();
                    Gate { cells: run.to_vec(), axis }
                };
                let [column, row] = [column(x), row(z)].map(between_banks);
                let shorter =
                    column.cells.len() as f32 * margin.z <= row.cells.len() as f32 * margin.x;
                let on_side = [x == 0 || x == nx - 1, z == 0 || z == nz - 1];
                let across_x = if on_side[0] == on_side[1] { shorter } else { on_side[0] };
                return Ok(if across_x { column } else { row });
            }
        };
        let deepest = side.cells.iter().map(|&cell| depth(cell)).fold(f32::MIN, f32::max);
        side.cells.retain(|&cell| depth(cell) > 0.0);
        if deepest > 0.0 { Ok(side) } else { Err(dry("the lowest ground on that side", deepest)) }
    }
}

impl Param for Mouth {
    fn kind() -> Kind {
        Kind::Plain("\"-x\", \"+x\", \"-z\", \"+z\" or [x, y, z]")
    }

    fn read(value: &Value, files: &dyn Files) -> Result<Self, Problem> {
        match value {
            Value::Text(_) => Ok(SIDES[value.choose(&WORDS)?]),
            Value::List(_) => Vec3::read(value, files).map(Self::At),
            _ => Err(value.mismatch("a side such as \"-x\", or a point")),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::At(point) => point.write(),
            _ => Some(Value::Text(WORDS[SIDES.iter().position(|side| side == self)?].into())),
        }
    }

    fn check(&self, limits: &Limits) -> Result<(), Problem> {
        if let Self::At(point) = self { point.check(limits) } else { Ok(()) }
    }
}
