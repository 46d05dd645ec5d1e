//! `field plot`, and the manual's gallery.

use std::fs;
use std::path::Path;

use wildwind_core::field::KINDS;

use crate::studio::Studio;

const PLOT: &str = "field plot meadow.toml --field air+eddies";

#[test]
fn stills_and_animations_are_written() {
    let studio = Studio::new();
    for out in ["a.png", "a.gif --duration 0.1", "f##.png --duration 0.2 --fps 10 --slice z=1"] {
        studio.run(&format!("{PLOT} --size 200x160 -o {out}")).succeeds();
    }
    // A PNG's header has its width and height here.
    assert_eq!(studio.read("a.png")[16..24], [0, 0, 0, 200, 0, 0, 0, 160]);
    assert!(studio.read("a.gif").starts_with(b"GIF89a"));
    assert_ne!(studio.read("f00.png"), studio.read("f01.png"));
    assert!(!studio.path("f02.png").exists());
}

#[test]
fn stats_alone_draw_every_frame_and_write_nothing_else() {
    let studio = Studio::new();
    let before = studio.files().len();
    studio.run(&format!("{PLOT} --size 200x160 --duration 0.2 --fps 10 --stats s.json")).succeeds();
    let stats: serde_json::Value = serde_json::from_slice(&studio.read("s.json")).unwrap();
    assert!(stats["frames"] == 2 && stats["device"] == "cpu" && stats["plot_ms"].is_f64());
    assert_eq!(studio.files().len(), before + 1);
}

#[test]
fn bad_options_are_named_and_write_nothing() {
    let studio = Studio::new();
    let before = studio.files();
    for (options, phrase) in [
        ("-o a.npz", ".png, .gif or .mp4"),
        ("-o a.png --slice w=2", "such as y=2"),
        ("-o a.png --slice y=nan", "such as y=2"),
        ("-o a.png --size 100000x100000", "160 to 4096"),
        ("-o a.png --duration 2", "for animations"),
        ("-o a.gif --fps 0", "from 1 to 240"),
        ("-o a.png --slice z --bounds 0,0,0,4,0,4", "along y"),
    ] {
        studio.run(&format!("{PLOT} {options}")).fails(2, &[phrase]);
    }
    assert!(before == studio.files());
}

#[test]
fn the_manual_pictures_every_kind() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let read = |name| fs::read_to_string(docs.join(name)).unwrap();
    let (gallery, manual) = (read("fields-gallery.toml"), read("fields.md"));
    for kind in KINDS {
        let named = format!("kind = \"{}\"", kind.name);
        assert!(gallery.contains(&named), "docs/fields-gallery.toml has no {named}");
    }
    let fields = gallery.lines().skip_while(|line| *line != "[fields]");
    for line in fields.filter(|line| !line.starts_with('#')) {
        assert!(manual.contains(line), "docs/fields.md lacks: {line}");
        if let Some((name, _)) = line.split_once(" = ").filter(|_| !line.starts_with(' ')) {
            let picture = format!("pictures/fields/{name}.jpg");
            assert!(manual.contains(&picture) && docs.join(&picture).exists(), "no {picture}");
        }
    }
    let mut check = Studio::new().command("check");
    let output = check.current_dir(docs).arg("fields-gallery.toml").output().unwrap();
    crate::studio::Outcome::from(output).succeeds();
}
