//! `--device gpu`.

use crate::npz::largest_difference;
use crate::studio::Studio;

/// Birds and bees close up, with frames that fall between steps.
const SCENE: &str = "
size = [160, 90]
fps = 24
rate = 10
duration = 0.25
camera = { at = [0, 3, 9], look_at = [0, 3, 0] }
ground.shown = false
actors.man.path = [40, 0, 0]
hives.home = { at = [-2, 4, 0], range = 1.5, bee_size = 0.1, release_time = 0.3, pace = 2 }
flocks.birds = { count = 30, size = 1, bounds = { size = [4, 4, 4], center = [2, 3, 0] } }
";

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("close.toml", SCENE);
    studio
}

#[test]
fn arrays_from_the_gpu_match_the_cpus() {
    let studio = studio();
    let [cpu, gpu] =
        ["cpu", "gpu"].map(|device| studio.arrays(&format!("run close.toml --device {device}")));
    assert!(cpu.keys().eq(gpu.keys()));
    for (name, array) in &cpu {
        assert!(largest_difference(&array.values, &gpu[name].values) < 2e-3, "{name}");
    }
}

#[test]
fn agents_that_stay_on_the_device_are_drawn_as_the_cpus_are() {
    let studio = studio();
    let pixels = |options: &str| {
        studio.run(&format!("run close.toml -o look.png {options}")).succeeds();
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(studio.read("look.png"))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes
    };
    let cpu = pixels("");
    let differing =
        |other: Vec<u8>| cpu.iter().zip(other).filter(|(a, b)| a.abs_diff(*b) > 8).count();
    assert!(differing(pixels("--device gpu")) < 20);
    assert!(differing(pixels("--only home")) > 200 && differing(pixels("--only birds")) > 200);
}

#[test]
fn stats_say_what_ran_where() {
    let stats = studio().stats("run close.toml --device gpu");
    assert_ne!(stats["device"], "cpu");
    assert_eq!(stats["ran_on"], serde_json::json!({ "man": "cpu", "birds": "gpu", "home": "gpu" }));
}
