//! A run that fails or is stopped leaves every file as it was, and no temporary one.

use std::collections::BTreeMap;

use crate::studio::Studio;

const MOVIE: &str = if cfg!(feature = "mp4") { "movie.mp4" } else { "movie.gif" };

/// A studio with the outputs of an earlier run, and the arguments that would replace them.
fn rerun() -> (Studio, String) {
    let studio = Studio::new();
    for name in [MOVIE, "out.npz", "still.png", "frame-0.png", "frame-1.png", "stats.json"] {
        studio.write(name, "from an earlier run");
    }
    (
        studio,
        format!(
            "run meadow.toml -o {MOVIE} -o out.npz -o still.png -o frame-#.png --stats stats.json"
        ),
    )
}

/// New frames of a sequence may stay, since they replace nothing.
#[track_caller]
fn assert_unharmed(studio: &Studio, before: &BTreeMap<String, Vec<u8>>) {
    let mut after = studio.files();
    after.retain(|name, _| before.contains_key(name) || !name.starts_with("frame-"));
    assert_eq!(Vec::from_iter(after.keys()), Vec::from_iter(before.keys()));
    assert!(after == *before);
}

#[test]
fn a_run_that_fails_part_way_replaces_nothing() {
    let (studio, line) = rerun();
    let before = studio.files();
    std::fs::create_dir(studio.path("frame-3.png")).unwrap();
    studio.run(&line).fails(1, &["frame-3.png: it is a folder"]);
    assert!(studio.path("frame-2.png").is_file());
    assert_unharmed(&studio, &before);

    studio.run(&format!("{line} --frames ..3")).succeeds();
    assert!(studio.files().values().all(|contents| contents != b"from an earlier run"));
}

#[test]
fn an_output_that_cannot_be_written_stops_the_run_at_its_start() {
    let (studio, line) = rerun();
    let before = studio.files();
    let outcome = studio.run(&format!("{line} -o pole.csv/out.png"));
    outcome.fails(1, &["cannot write pole.csv/out.png", "cannot make the folder"]);
    assert!(studio.files() == before);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_replaces_nothing() {
    use std::process::{Command, Stdio};

    use crate::studio::Outcome;

    for signal in ["INT", "TERM"] {
        let (studio, line) = rerun();
        let before = studio.files();
        let mut command = studio.command(&format!("{line} --set duration=600"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while !studio.path("frame-2.png").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -s {signal} {}", child.id()))
            .status()
            .unwrap();
        Outcome::from(child.wait_with_output().unwrap()).fails(1, &["interrupted"]);
        assert_unharmed(&studio, &before);
    }
}
