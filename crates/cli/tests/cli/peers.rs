//! Motion agrees with saved answers from other programs. tests/scenes/README.md says how they were made.

use crate::npz::{Array, largest_difference};
use crate::studio::Studio;

#[test]
fn a_flock_agrees_with_the_all_pairs_reference() {
    let studio = Studio::new();
    let expected = Array::read(&*studio.read("flock-after-3-steps.npy"));
    let arrays = studio.arrays("run flock.toml");
    let error = largest_difference(arrays["boids.position"].frame(3), &expected.values);
    assert!(error < 1e-4, "{error} m");
}

/// A damped oscillation about where it ends.
struct Ringing {
    deflection: f32,
    hertz: f32,
    decay_per_second: f32,
}

impl Ringing {
    /// From 60 samples a second, using the first eight swings.
    fn of(samples: &[f32]) -> Self {
        let deflection = samples[samples.len() - 1];
        let swing: Vec<f32> = samples.iter().map(|sample| sample - deflection).collect();
        let rises: Vec<usize> =
            (1..swing.len()).filter(|&i| swing[i - 1] < 0.0 && swing[i] >= 0.0).collect();
        let time = |n: usize| {
            let i = rises[n];
            (i as f32 - swing[i] / (swing[i] - swing[i - 1])) / 60.0
        };
        let peak = |n: usize| swing[rises[n]..rises[n + 1]].iter().copied().fold(0.0, f32::max);
        let seconds = time(8) - time(0);
        Self {
            deflection,
            hertz: 8.0 / seconds,
            decay_per_second: (peak(0) / peak(8)).ln() / seconds,
        }
    }
}

#[test]
fn a_pole_sways_as_mujoco_and_beam_theory_say() {
    let studio = Studio::new();
    let mujoco = Ringing::of(&Array::read(&*studio.read("pole-tip-x.npy")).values);
    let points = &studio.arrays("run pole.toml")["pole.position"];
    let tip_x: Vec<f32> = (0..1200).map(|frame| points.frame(frame)[20 * 3]).collect();
    let ours = Ringing::of(&tip_x);
    for (what, found, expected, tolerance) in [
        ("deflection", ours.deflection, mujoco.deflection, 0.03),
        ("frequency", ours.hertz, mujoco.hertz, 0.03),
        ("decay", ours.decay_per_second, mujoco.decay_per_second, 0.2),
        ("a cantilever's deflection", ours.deflection, 0.0239, 0.03),
        ("a cantilever's frequency", ours.hertz, 0.946, 0.03),
    ] {
        assert!((found / expected - 1.0).abs() < tolerance, "{what}: {found}, not {expected}");
    }
}

#[test]
fn a_branching_tree_sways_as_mujoco_says_in_steady_and_gusting_wind() {
    const TOP: usize = 126;
    let studio = Studio::new();
    let mujoco = Array::read(&*studio.read("tree-top.npy"));
    for (case, gust) in [0.0, 5.0].into_iter().enumerate() {
        let keys = (0..=100).map(|key| f64::from(key) / 20.0).map(|time| {
            format!("[{time},[{},0,0]]", 10.0 + gust * (std::f64::consts::PI * time).sin())
        });
        let wind = format!("fields.air.vector=[{}]", keys.collect::<Vec<_>>().join(","));
        let points = &studio.arrays(&format!(
            "run pole.toml --set trees.pole.skeleton=tree.csv --set duration=5 --set {wind}"
        ))["pole.position"];
        let ours: Vec<f32> =
            (0..300).flat_map(|frame| &points.frame(frame)[3 * TOP..][..3]).copied().collect();
        let peak_and_last = |path: &[f32]| {
            let sway = path.chunks(3).map(|point| {
                point.iter().zip(path).map(|(now, rest)| (now - rest).powi(2)).sum::<f32>().sqrt()
            });
            sway.fold([0.0, 0.0], |[peak, _], now| [now.max(peak), now])
        };
        for (found, expected) in peak_and_last(&ours).iter().zip(peak_and_last(mujoco.frame(case)))
        {
            assert!((found / expected - 1.0).abs() < 0.1, "gust {gust}: {found}, not {expected}");
        }
    }
}
