//! A prefix sum in which no workgroup waits for another.

use crate::kernel::WORKGROUP;
use crate::{Array, Error, Gpu, Kernel, Use};

/// Counts to a thread.
const EACH: usize = 8;
const BLOCK: usize = EACH * WORKGROUP;

/// The kernels that replace each of `counts` by the sum of those before it, and the bytes that they take.
pub(crate) fn prefix_sum(gpu: &Gpu, counts: &Array) -> Result<(Vec<Kernel>, u64), Error> {
    let len = counts.count();
    let totals = Array::new(gpu, len.div_ceil(BLOCK), 1)?;
    let bindings =
        |usage| [("counts", "u32", Use::Write, counts), ("totals", "u32", usage, &totals)];
    let source = format!(
        "const LEN = {len}u;\nconst EACH = {EACH}u;\n{}",
        include_str!("shaders/scan.wgsl")
    );
    let mut kernels =
        vec![Kernel::in_workgroups(gpu, len.div_ceil(EACH), &bindings(Use::Write), &source)?];
    if totals.count() == 1 {
        return Ok((kernels, totals.bytes()));
    }
    let (of_totals, bytes) = prefix_sum(gpu, &totals)?;
    kernels.extend(of_totals);
    let add = format!("fn run(i: u32) {{ set_counts(i, counts(i) + totals(i / {BLOCK}u)); }}");
    kernels.push(Kernel::new(gpu, len, &bindings(Use::Read), &add)?);
    Ok((kernels, bytes + totals.bytes()))
}
