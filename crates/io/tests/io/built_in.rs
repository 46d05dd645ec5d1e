//! What travels inside the program.

use std::collections::BTreeSet;
use std::path::Path;

use wildwind_io::built_in::{BuiltIn, SCENES, SPECIES};

use crate::load;

#[test]
fn every_scene_loads_and_says_what_it_is() {
    for scene in SCENES {
        load(scene.text, &[]).unwrap_or_else(|error| panic!("{}: {error}", scene.name));
        assert!(scene.text.starts_with("# ") && scene.summary().ends_with('.'), "{}", scene.name);
    }
}

#[test]
fn every_species_grows() {
    for species in SPECIES {
        let scene = format!("trees.one.species = {:?}", species.name);
        load(&scene, &[]).unwrap_or_else(|error| panic!("{}: {error}", species.name));
    }
}

#[test]
fn every_file_in_their_folders_is_built_in() {
    for (folder, built_in) in [("scenes", SCENES), ("species", SPECIES)] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
        let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let on_disk: BTreeSet<String> =
            names.filter_map(|name| Some(name.to_str()?.strip_suffix(".toml")?.into())).collect();
        assert_eq!(on_disk, built_in.iter().map(|&BuiltIn { name, .. }| name.into()).collect());
    }
}
