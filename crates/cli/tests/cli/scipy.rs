//! Grid sampling against SciPy's saved answers.

use crate::npz::{Array, largest_difference};
use crate::studio::Studio;

#[test]
fn interpolation_matches_scipy_at_clamped_and_repeating_edges() {
    let studio = Studio::new();
    let answers = Array::read(&studio.read("scipy-answers.npy")[..]);
    let cases = ["grid", "layer"].into_iter().flat_map(|file| [(file, "clamp"), (file, "repeat")]);
    for (case, (file, edge)) in cases.enumerate() {
        let grid = format!(
            "kind = 'grid', file = '{file}.npy', min = [0, 0, 0], max = [8, 8, 8], edge = '{edge}'"
        );
        studio.write("stored.toml", format!("fields.stored = {{ {grid} }}"));
        // A grid alone is sampled by a shorter way than one in an expression.
        for field in ["stored", "1*stored"] {
            studio
                .run(&format!(
                    "field sample stored.toml --field {field} --at scipy-points.npy -o ours.npy"
                ))
                .succeeds();
            let ours = Array::read(&studio.read("ours.npy")[..]);
            assert!(
                largest_difference(&ours.values, answers.frame(case)) < 1e-5,
                "{file}, {edge}, {field}"
            );
        }
    }
}
