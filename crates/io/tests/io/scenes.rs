//! Scene files, and where their faults are said to be.

use std::fs;

use miette::Diagnostic;
use wildwind_io::SceneFile;

use crate::{fault, load, load_in, underlined};

#[test]
fn a_fault_underlines_just_what_is_wrong() {
    for (text, wrong) in [
        ("[hives.home]\nat = [0, 4, 0]\ncuont = 5", "cuont"),
        ("[hives.home]\nat = [0, nan, 0]", "nan"),
        ("[hives.home]\ncount = 5", "home"),
        ("[flocks.a]\nbounds = { size = [1, -2, 3] }", "-2"),
        ("[fields]\nb = { kind = 'curl' }\na = \"b + gust * 2\"", "gust"),
        ("[fields]\na = { kind = \"wnid\" }", "\"wnid\""),
        ("# é\nfps = 'é'", "'é'"),
    ] {
        assert_eq!(underlined(&fault(load(text, &[]))), wrong);
    }
}

#[test]
fn a_slip_in_a_short_key_gets_a_suggestion() {
    assert_eq!(fault(load("fsp = 3", &[])).help().unwrap().to_string(), "did you mean `fps`?");
}

#[test]
fn numbers_may_be_spelt_in_any_of_toml_s_ways() {
    let scene =
        load("seed = 0xff\nfps = +2.4e1\nduration = 1_000\nwarmup = 1_0.5", &[]).unwrap().scene;
    assert_eq!((scene.seed, scene.fps, scene.duration, scene.warmup), (255, 24.0, 1000.0, 10.5));
}

#[test]
fn a_file_saved_on_windows_is_read_with_the_same_lines() {
    assert_eq!(load("\u{feff}fps = 24\r\n", &[]).unwrap().scene.fps, 24.0);
    let error = fault(load("\u{feff}fps = 24\r\n\r\nrate = true\r\n", &[]));
    assert_eq!((error.line(), &*underlined(&error)), (Some(("scene.toml", 3)), "true"));
}

#[test]
fn a_file_that_is_not_utf_8_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latin.toml");
    fs::write(&path, b"fps = 24\n# caf\xe9\n").unwrap();
    assert!(fault(SceneFile::open(&path, &[])).to_string().contains("line 2: this is not UTF-8"));
}

#[test]
fn a_newer_version_is_named_ahead_of_its_new_keys() {
    let error = fault(load("rivers = 3\nversion = 99", &[]));
    assert_eq!(error.line(), Some(("scene.toml", 2)));
    assert!(error.to_string().contains("version 99"), "{error}");
}

#[test]
fn a_fault_in_a_species_gives_the_line_in_both_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("elm.toml"), "\n\nheigth = 3").unwrap();
    let error = fault(load_in(folder.path(), "[trees.elm]\nspecies = 'elm.toml'", &[]));
    assert_eq!(error.line(), Some(("scene.toml", 2)));
    assert!(error.to_string().contains("elm.toml, line 3"), "{error}");
}
