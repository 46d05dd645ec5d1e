//! What a .npz holds.

use crate::studio::Studio;

#[test]
fn arrays_have_the_names_shapes_and_types_that_scripts_rely_on() {
    let arrays = Studio::new().arrays("run meadow.toml");
    let expected: [(&str, &str, &[u64]); _] = [
        ("time", "<f4", &[30]),
        ("gulls.position", "<f4", &[30, 50, 3]),
        ("gulls.velocity", "<f4", &[30, 50, 3]),
        ("pole.position", "<f4", &[30, 21, 3]),
        ("home.position", "<f4", &[30, 37, 3]),
        ("home.velocity", "<f4", &[30, 37, 3]),
        ("home.out", "|b1", &[30, 37]),
        ("home.speed_scale", "<f4", &[30, 37]),
        ("home.color", "<f4", &[30, 37, 3]),
        ("home.part_radius", "<f4", &[37, 3]),
    ];
    for (name, dtype, shape) in expected {
        assert_eq!((&*arrays[name].dtype, &*arrays[name].shape), (dtype, shape), "{name}");
    }
    let times: Vec<f32> = (0..30u8).map(|frame| f32::from(frame) / 30.0).collect();
    assert_eq!(arrays["time"].values, times);
}

#[test]
fn the_still_hive_empties_within_ten_seconds_and_keeps_its_bees_in_range() {
    let arrays = Studio::new().arrays("run bees.toml");
    assert_eq!(arrays["home.out"].shape, [600, 500]);
    assert!(arrays["home.out"].frame(300).iter().all(|&out| out == 1.0));
    let (bees, _) = arrays["home.position"].values.as_chunks();
    assert!(bees.iter().all(|&[x, y, z]| x.hypot(y - 4.0).hypot(z) <= 3.0));
}

#[test]
fn a_scene_of_fields_alone_runs() {
    let arrays = Studio::new().arrays("run fields.toml");
    assert!(arrays.keys().eq(["time"]));
}

#[test]
fn a_count_of_zero_gives_empty_arrays() {
    let line = "run meadow.toml --set hives.home.count=0 --set flocks.gulls.count=0";
    let arrays = Studio::new().arrays(line);
    assert_eq!(arrays["home.position"].shape, [30, 0, 3]);
    assert_eq!(arrays["gulls.velocity"].shape, [30, 0, 3]);
}

#[test]
fn only_writes_the_named_things_and_simulates_them_all() {
    let studio = Studio::new();
    let line = "run meadow.toml --only gulls --only pole";
    let mut expected = studio.arrays("run meadow.toml");
    expected
        .retain(|name, _| ["time", "gulls.", "pole."].iter().any(|kept| name.starts_with(kept)));
    assert!(studio.arrays(line) == expected);
    assert_eq!(studio.stats(line)["hash"], studio.stats("run meadow.toml")["hash"]);
}
