//! A species' own pictures.

use std::fs;
use std::path::Path;

use wildwind_io::{InputError, SceneFile};

use crate::{fault, load_in};

/// Loads a species in a folder of its own, whose leaves are this picture, two pixels wide and one high.
fn load_leaves(folder: &Path, rgba: [u8; 8]) -> Result<SceneFile, InputError> {
    let own = folder.join("rowan");
    fs::create_dir(&own).unwrap();
    fs::write(own.join("rowan.toml"), "leaves.texture = 'leaf.png'").unwrap();
    let mut encoder = png::Encoder::new(fs::File::create(own.join("leaf.png")).unwrap(), 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&rgba).unwrap();
    load_in(folder, "trees.one.species = 'rowan/rowan.toml'", &[])
}

#[test]
fn a_texture_is_found_beside_its_species_and_its_holes_take_its_colour() {
    let folder = tempfile::tempdir().unwrap();
    let file = load_leaves(folder.path(), [10, 200, 30, 255, 0, 0, 0, 0]).unwrap();
    let species = file.scene.trees.0[0].1.species.as_ref().unwrap();
    let texture = species.leaves.texture.as_ref().unwrap();
    assert_eq!(texture.texels(), [[10, 200, 30, 255], [10, 200, 30, 0]].repeat(2));
    assert!(file.inputs.iter().any(|input| input.ends_with("leaf.png")));
}

#[test]
fn a_texture_that_is_all_holes_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let message = fault(load_leaves(folder.path(), [0; 8])).to_string();
    assert!(message.contains("leaf.png") && message.contains("opaque"), "{message}");
}
