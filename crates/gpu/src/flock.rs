//! A flock's step: a counting sort by cell, then one thread to an agent.

use glam::Vec3;

use crate::agents::{Formulas, Program};
use crate::scan::prefix_sum;
use crate::{Array, Error, Gpu, Kernel, Use};

/// Cells are a radius across, and this many to a radius along x, so that a row's run is little too long.
const SLICES: f32 = 4.0;
/// Cells are this much larger than they need be, so that rounding never hides a neighbour.
const SLACK: f32 = 1.001;
/// The table has at most this many cells to an agent.
const CELLS_AN_AGENT: f32 = 6.0;
/// With fewer cells than these, an agent would meet some of its neighbours twice.
const SMALLEST: Vec3 = Vec3::new(3.0 * SLICES, 3.0, 3.0);

const VECTOR: &str = "vec4<f32>";

/// The table's cells along each axis, for a flock that keeps to a box of `size`, if it does.
fn table_shape(count: usize, cells_per_metre: Vec3, size: Option<Vec3>) -> [u32; 3] {
    let wanted = (size.unwrap_or(Vec3::splat(1e9)) * cells_per_metre + 2.0)
        .clamp(SMALLEST, Vec3::splat(1e6));
    // The longest sides give way first, as the same length in metres is shrunk until the table fits.
    let mut shapes = (0..).map(|turn| {
        wanted.min(Vec3::new(SLICES, 1.0, 1.0) * 1e6 * 0.97f32.powi(turn)).max(SMALLEST).floor()
    });
    let fits = |shape: &Vec3| {
        shape.element_product() <= CELLS_AN_AGENT * count as f32 || *shape == SMALLEST
    };
    shapes.find(fits).unwrap_or(SMALLEST).to_array().map(|side| side as u32)
}

/// `state` is each agent's position and id, its velocity, and its velocity before the last step.
pub(crate) fn program(
    gpu: &Gpu,
    formulas: &Formulas,
    state: &[Vec<f32>],
    radius: f32,
    size: Option<Vec3>,
) -> Result<Program, Error> {
    let state: Vec<Array> =
        state.iter().map(|numbers| Array::holding(gpu, numbers, 4)).collect::<Result<_, _>>()?;
    let (places, velocities, sorted_velocities, count) =
        (&state[0], &state[1], &state[2], state[0].count());
    let (reach, sorted_places) = (radius * SLACK, Array::new(gpu, count, 4)?);
    let per_metre = Vec3::new(SLICES, 1.0, 1.0) / reach;
    let [nx, ny, nz] = table_shape(count, per_metre, size);
    let starts = Array::new(gpu, (nx * ny * nz) as usize + 1, 1)?;
    let (ranks, ids) = (Array::new(gpu, count, 1)?, Array::new(gpu, count, 1)?);

    let cells = format!(
        "const SHAPE = vec3({nx}u, {ny}u, {nz}u);\nconst REACH = {reach:e}f;\nconst CELLS_PER_METRE = vec3({:e}f, {:e}f, {:e}f);\n{}",
        per_metre.x,
        per_metre.y,
        per_metre.z,
        include_str!("shaders/cells.wgsl"),
    );
    let own_place = ("places", VECTOR, Use::ReadOwn, places);
    let read_starts = ("starts", "u32", Use::Read, &starts);
    let sorted = |usage| {
        [
            ("sorted_places", VECTOR, usage, &sorted_places),
            ("sorted_velocities", VECTOR, usage, sorted_velocities),
        ]
    };

    let bindings = [
        own_place,
        ("starts", "u32", Use::Count, &starts),
        ("ranks", "u32", Use::WriteOwn, &ranks),
    ];
    let source = "fn run(i: u32) { set_ranks(i, count_starts(cell_of(places(i)))); }";
    let mut step = vec![Kernel::new(gpu, count, &bindings, &format!("{cells}{source}"))?];

    let (scan, scan_bytes) = prefix_sum(gpu, &starts)?;
    step.extend(scan);

    let bindings = [
        own_place,
        read_starts,
        ("ranks", "u32", Use::ReadOwn, &ranks),
        ("ids", "f32", Use::Write, &ids),
    ];
    let source = "fn run(i: u32) { set_ids(starts(cell_of(places(i))) + ranks(i), places(i).w); }";
    step.push(Kernel::new(gpu, count, &bindings, &format!("{cells}{source}"))?);

    let unsorted = [
        own_place,
        ("velocities", VECTOR, Use::ReadOwn, velocities),
        read_starts,
        ("ids", "f32", Use::Read, &ids),
    ];
    let source = format!("{cells}{}", include_str!("shaders/reorder.wgsl"));
    step.push(Kernel::new(gpu, count, &[&unsorted[..], &sorted(Use::Write)].concat(), &source)?);

    let moved = [
        ("places", VECTOR, Use::WriteOwn, places),
        ("velocities", VECTOR, Use::WriteOwn, velocities),
        read_starts,
    ];
    let source = format!("{cells}{}", include_str!("shaders/neighbours.wgsl"));
    step.push(formulas.kernel(gpu, count, &[&moved[..], &sorted(Use::Read)].concat(), &source)?);

    let scratch_bytes =
        scan_bytes + [&sorted_places, &starts, &ranks, &ids].map(Array::bytes).iter().sum::<u64>();
    Ok(Program { step, cleared: Some(starts), state, scratch_bytes })
}

/// The kernel that fills `looks` from a flock's `state`.
pub(crate) fn look(
    gpu: &Gpu,
    formulas: &Formulas,
    state: &[Array],
    looks: &Array,
) -> Result<Kernel, Error> {
    let names = ["places", "velocities", "sorted_velocities"];
    let state =
        names.into_iter().zip(state).map(|(name, array)| (name, VECTOR, Use::ReadOwn, array));
    let bindings: Vec<_> = state.chain([("looks", "", Use::Write, looks)]).collect();
    formulas.kernel(gpu, looks.count(), &bindings, include_str!("shaders/flock_look.wgsl"))
}
