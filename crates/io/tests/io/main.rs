//! Tests of reading scenes and the files that they name, and of staging outputs.

mod arrays;
mod built_in;
mod field_files;
mod overrides;
mod reference;
mod scenes;
mod skeletons;
mod staging;
mod textures;

use std::path::Path;

use wildwind_io::{InputError, SceneFile};

/// Reads `text` as scene.toml in `folder`, and checks all that a run would.
fn load_in(folder: &Path, text: &str, sets: &[&str]) -> Result<SceneFile, InputError> {
    let sets: Vec<String> = sets.iter().map(|&set| set.into()).collect();
    let file = SceneFile::parse("scene.toml", text, folder, &sets)?;
    file.world(Default::default())?;
    Ok(file)
}

fn load(text: &str, sets: &[&str]) -> Result<SceneFile, InputError> {
    load_in(Path::new("no such folder"), text, sets)
}

#[track_caller]
fn fault(loaded: Result<SceneFile, InputError>) -> InputError {
    loaded.err().expect("the scene is faulty")
}

/// The text that `error` underlines.
fn underlined(error: &InputError) -> String {
    use miette::Diagnostic;
    let label = error.labels().unwrap().next().unwrap();
    let contents = error.source_code().unwrap().read_span(label.inner(), 0, 0).unwrap();
    String::from_utf8_lossy(contents.data()).into()
}
