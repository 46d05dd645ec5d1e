//! Every formula can run on a GPU: naga, the compiler in wgpu, accepts its WGSL.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use wildwind_core::field::{CurlDef, Field, KINDS, VortexDef, WindDef};
use wildwind_core::param::{Param, Value};
use wildwind_core::{Vec3, World, wgsl_formulas};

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
fn every_kind_of_field_and_every_operator_is_valid_wgsl() {
    let kinds: [Field; 5] = [
        Field::uniform(Vec3::X),
        WindDef::default().into(),
        CurlDef::default().into(),
        VortexDef::default().into(),
        crate::fields::ramp_grid(),
    ];
    for (field, kind) in kinds.iter().zip(KINDS) {
        assert_eq!(field.write().unwrap().get("kind"), Some(&Value::Text(kind.name.into())));
    }
    assert_eq!(kinds.len(), KINDS.len());
    let [a, b, c, d, e] = kinds.clone();
    let arrays = "@group(0) @binding(0) var<storage> uniforms: array<f32>;
                  @group(0) @binding(1) var<storage> tables: array<vec4<f32>>;";
    for field in kinds.into_iter().chain([e | ((a * b) * c - 0.5 * d)]) {
        validate(&format!("{arrays}\n{}", World::default().sampler(&field).unwrap().wgsl("field")));
    }
}
