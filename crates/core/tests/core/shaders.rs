//! Every formula can run on a GPU: naga, the compiler in wgpu, accepts its WGSL.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use wildwind_core::{World, wgsl_formulas};

use crate::every_field::every_field;

fn validate(source: &str) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    checked.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    assert_eq!(module.functions.len(), 1);
}

#[test]
fn flocks_bees_and_trees_are_valid_wgsl() {
    let formulas = wgsl_formulas();
    assert!(formulas.len() >= 8);
    formulas.iter().for_each(|source| validate(source));
}

#[test]
fn every_kind_of_field_and_every_function_is_valid_wgsl() {
    let arrays = "@group(0) @binding(0) var<storage> uniforms: array<f32>;
                  @group(0) @binding(1) var<storage> tables: array<vec4<f32>>;";
    for (_, field) in every_field() {
        validate(&format!("{arrays}\n{}", World::default().sampler(&field).unwrap().wgsl("field")));
    }
}
