//! `field info`, `field convert` and `field sample`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use wildwind_io::{field, npy};

use crate::studio::Studio;

fn info(studio: &Studio, name: &str) -> Value {
    serde_json::from_str(&studio.run(&format!("field info {name} --json")).succeeds().stdout)
        .unwrap()
}

fn sample(studio: &Studio, source: &str, point: [f32; 3]) -> Vec<f32> {
    studio.write("points.npy", npy::to_bytes(&[1, 3], point).unwrap());
    studio.run(&format!("field sample {source} --at points.npy -o values.npy")).succeeds();
    npy::read(&studio.path("values.npy")).unwrap().values
}

#[test]
fn a_scene_is_exported_in_the_box_and_at_the_time_asked() {
    let studio = Studio::new();
    let options =
        "--time 2 --bounds -1,0,-3,1,4,3 --resolution 2,3,4 --set fields.breeze.heading=90";
    studio.run(&format!("field convert fields.toml a.fga --field breeze {options}")).succeeds();
    let facts = info(&studio, "a.fga");
    assert_eq!(facts["resolution"], json!([2, 4, 3]));
    assert_eq!(facts["bounds"]["min"], json!([-100.0, -300.0, 0.0]));
    assert!((facts["mean_length"].as_f64().unwrap() - 700.0).abs() < 1e-2);
    assert!((sample(&studio, "a.fga", [0.0, 1.0, 0.0])[2] + 7.0).abs() < 1e-4);
    assert_eq!(sample(&studio, "a.fga", [0.0, 9.0, 0.0]), [0.0; 3]);
    assert!(sample(&studio, "a.fga --edge clamp", [0.0, 9.0, 0.0])[2] < -6.9);
}

#[test]
fn any_format_converts_to_any_other_with_no_options() {
    let studio = Studio::new();
    let formats = field::Format::ALL.map(field::Format::extension);
    for from in formats {
        let bake = format!("field convert fields.toml a.{from} --field east --resolution 4,3,2");
        studio.run(&bake).succeeds();
        for to in formats {
            studio.run(&format!("field convert a.{from} b.{to}")).succeeds();
            let grid = field::read_grid(&studio.path(format!("b.{to}"))).unwrap();
            assert!(grid.values().iter().all(|value| value.to_array() == [1.0, 0.0, 0.0]));
        }
    }
}

#[test]
fn a_flow_map_has_a_speed_a_slice_and_flips() {
    let studio = Studio::new();
    studio.write("a.npy", npy::to_bytes(&[1, 2, 1, 3], [0.0, 5.0, 4.0, 2.0, 0.0, 0.0]).unwrap());
    let convert = |options: &str| {
        let said = studio.run(&format!("field convert a.npy a.png {options}")).succeeds().stderr;
        (field::read(&studio.path("a.png")).unwrap().values, said)
    };
    let (codes, said) = convert("--slice 0.5");
    assert!(codes == [128.0, 255.0, 0.0] && said.contains("--speed 4"), "{codes:?} {said}");
    assert_eq!(sample(&studio, "a.png --speed 4 --flip-y", [0.5; 3]), [0.0, 0.0, -4.0]);
    assert_eq!(convert("--slice 0.5 --flip-y --depth 16").0, [32768.0, 0.0, 0.0]);
    let (codes, said) = convert("--speed 1");
    assert_eq!(codes, [191.0, 255.0, 0.0]);
    assert!(said.contains("slice at y = 1") && said.contains("clipped"), "{said}");
}

#[test]
fn an_output_past_what_its_program_accepts_is_reported() {
    let studio = Studio::new();
    let run = |rest: &str| studio.run(&format!("field convert fields.toml {rest}"));
    let said = run("a.fga --field 700*east --resolution 129,1,1").succeeds().stderr;
    assert!(said.contains("at most 128") && said.contains("65504"), "{said}");
    run("a.vf --field east --resolution 65536,1,1").fails(2, &["a.vf", "65535"]);
    run("a.npy --field east --resolution 1000,1000,1000").fails(2, &["--resolution", "limit"]);
    run("a.flo --field east*east").fails(2, &["a.flo", "scalars"]);
    run("a.npy --field east+eats").fails(2, &["east+eats", "did you mean `east`"]);
    run("a.npy").fails(2, &["--field"]);
}

#[test]
fn a_field_follows_a_thing_to_the_time_asked() {
    let studio = Studio::new();
    let pull = "[fields.pull]\nkind = 'attractor'\nat = { actor = 'man' }\n";
    studio.write("meadow.toml", [&studio.read("meadow.toml"), pull.as_bytes()].concat());
    let at = |time| {
        sample(&studio, &format!("meadow.toml --field pull --time {time}"), [-1.0, 1.0, 1.0])
    };
    assert!(at(0)[0] < 0.0 && at(1)[0] > 0.0);
    let stats = studio.stats("field sample meadow.toml --field air --at points.npy");
    assert!(stats["points"] == 1 && stats["sample_ms"].is_f64());
}

/// Other exporters' files are not ours to ship, so this runs only where they lie beside the checkout.
#[test]
fn other_exporters_files_give_their_values_and_keep_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/fields");
    let Ok(expected) = fs::read(folder.join("expected.json")) else { return };
    let (expected, studio): (Value, _) =
        (serde_json::from_slice(&expected).unwrap(), Studio::new());
    let numbers = |list: &Value| serde_json::from_value::<Vec<f32>>(list.clone()).unwrap();
    for (name, facts) in expected["files"].as_object().unwrap() {
        studio.write(name, fs::read(folder.join(name)).unwrap());
        assert_eq!(info(&studio, name)["resolution"], facts["resolution"]);
        let stored = field::read(&studio.path(name)).unwrap();
        for (corner, key) in stored.bounds.into_iter().flatten().zip(["min", "max"]) {
            assert_eq!(corner.to_array()[..], numbers(&facts["bounds"][key]));
        }
        for sample in facts["samples"].as_object().unwrap().values() {
            let ([nx, ny, _], at) = (stored.resolution, numbers(&sample["index"]));
            let cell = at[0] as usize + nx * (at[1] as usize + ny * at[2] as usize);
            let values = &stored.values[cell * stored.channels..][..stored.channels];
            assert_eq!(values, numbers(&sample["value"]), "{name}");
        }
        studio.run(&format!("field convert {name} again-{name}")).succeeds();
        assert!(field::read(&studio.path(format!("again-{name}"))).unwrap() == stored, "{name}");
    }
}
