//! `new`, `check`, `--stats`, and paths and pipes.

use serde_json::Value;
use wildwind_io::built_in::SCENES;

use crate::studio::{Outcome, Studio};

#[test]
fn new_lists_the_built_in_scenes() {
    let list = Studio::new().run("new").succeeds().stdout;
    let names = list.lines().map(|line| line.split(' ').next().unwrap());
    assert!(names.eq(SCENES.iter().map(|scene| scene.name)), "{list}");
}

#[test]
fn new_writes_a_scene_that_runs_as_the_built_in_one_does() {
    let studio = Studio::new();
    studio.run("new swarm").succeeds();
    assert_eq!(
        studio.run("new swarm -o -").succeeds().stdout.as_bytes(),
        studio.read("swarm.toml")
    );
    let hash = |scene| studio.stats(&format!("run {scene} --set duration=1"))["hash"].clone();
    assert_eq!(hash("swarm.toml"), hash("swarm"));
}

#[test]
fn a_file_that_was_not_named_is_never_replaced() {
    let studio = Studio::new();
    for (line, name) in [("new swarm", "swarm.toml"), ("run meadow.toml", "meadow.mp4")] {
        studio.write(name, "mine");
        studio.run(line).fails(2, &[name, "is there already"]);
        assert_eq!(studio.read(name), b"mine");
    }
}

#[test]
fn check_sums_up_a_scene_and_writes_nothing() {
    let studio = Studio::new();
    let before = studio.files();
    let outcome = studio.run("check meadow.toml --set duration=2").succeeds();
    assert_eq!(outcome.stderr, "meadow.toml is fine: 60 frames of man, pole, gulls, home\n");
    assert!(outcome.stdout.is_empty() && studio.files() == before);
}

#[test]
fn stats_alone_do_all_the_work_and_write_nothing_else() {
    let studio = Studio::new();
    let before = studio.files();
    studio.run("run meadow.toml --threads 3 --device cpu --stats stats.json").succeeds();
    let mut after = studio.files();
    let stats: Value = serde_json::from_slice(&after.remove("stats.json").unwrap()).unwrap();
    assert!(after == before);
    // A second, after a quarter of a second's warm-up.
    assert!(stats["steps"] == 75 && stats["threads"] == 3 && stats["device"] == "cpu", "{stats}");
    assert!(stats["step_ms"].is_f64() && stats["simd"].is_string(), "{stats}");
    assert_eq!(stats["hash"].as_str().unwrap().len(), 16);
}

#[test]
fn a_scene_s_paths_start_at_its_own_folder_and_an_output_s_folder_is_made() {
    let (scenes, elsewhere) = (Studio::new(), tempfile::tempdir().unwrap());
    let mut command = scenes.command("run");
    command
        .current_dir(&elsewhere)
        .arg(scenes.path("meadow.toml"))
        .args(["-o", "new/take 1/A.NPZ"]);
    Outcome::of(&mut command).succeeds();
    assert!(
        crate::npz::read(&elsewhere.path().join("new/take 1/A.NPZ")).contains_key("pole.position")
    );
}

#[test]
fn a_closed_pipe_does_not_change_the_status() {
    let studio = Studio::new();
    for (line, status) in
        [("new", 0), ("run meadow.toml -o out.npz --stats -", 0), ("check absent.toml", 2)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = studio.command(line);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
}
