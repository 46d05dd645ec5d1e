//! The same scene gives the same state, however it is run.

use wildwind_core::Simd;
use wildwind_io::built_in::SCENES;

use crate::studio::Studio;

#[test]
fn the_hash_is_the_same_on_any_threads_and_instructions() {
    let studio = Studio::new();
    // Large enough for the work to be split between threads.
    let crowded = "meadow.toml --set flocks.gulls.count=5003 --set hives.home.count=5003";
    for scene in [crowded, "flock.toml", "man-runs-from-bees --set warmup=0 --set duration=6"] {
        let expected = &studio.stats(&format!("run {scene} --threads 1"))["hash"];
        let widths = Simd::available().into_iter().map(|simd| (2, simd.name()));
        for (threads, simd) in widths.chain([(5, Simd::default().name())]) {
            let stats = studio.stats(&format!("run {scene} --threads {threads} --simd {simd}"));
            assert!(stats["threads"] == threads && stats["simd"] == simd, "{stats}");
            assert_eq!(&stats["hash"], expected, "{scene} on {threads} threads with {simd}");
        }
    }
}

#[test]
fn the_hash_does_not_depend_on_how_the_run_is_filmed() {
    let studio = Studio::new();
    let expected = &studio.stats("run meadow.toml")["hash"];
    for change in ["fps=24", "fps=7", "fps=23.976", "fps=144", "camera.at=[9,9,9]", "size=[8,8]"] {
        for output in ["", "-o out.npz"] {
            let stats = studio.stats(&format!("run meadow.toml --set {change} {output}"));
            assert_eq!(&stats["hash"], expected, "{change} {output}");
        }
    }
}

#[test]
fn the_hash_covers_every_thing() {
    let studio = Studio::new();
    let plain = &studio.stats("run meadow.toml")["hash"];
    for change in [
        "seed=2",
        "flocks.gulls.cohesion=1.4",
        "hives.home.range=2",
        "trees.pole.rigidity=0.4",
        "actors.man.path.1.1.0=2",
    ] {
        assert_ne!(
            &studio.stats(&format!("run meadow.toml --set {change}"))["hash"],
            plain,
            "{change}"
        );
    }
}

#[test]
fn every_built_in_scene_writes_the_same_finite_arrays_each_time() {
    let studio = Studio::new();
    for scene in SCENES {
        let line = format!("run {} --set warmup=0 --set duration=0.2", scene.name);
        let arrays = studio.arrays(&line);
        assert!(arrays.values().flat_map(|array| &array.values).all(|value| value.is_finite()));
        let bytes = studio.read("arrays.npz");
        studio.arrays(&line);
        assert!(studio.read("arrays.npz") == bytes, "{}", scene.name);
    }
}
