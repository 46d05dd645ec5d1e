//! Tests of the core, through its public interface.

mod actor;
mod algebra;
mod allocation;
mod bees;
mod bodies;
mod chase;
mod curves;
mod every_field;
mod field_kinds;
mod fields;
mod flocks;
mod following;
mod forests;
mod growth;
mod meshes;
mod painting;
mod particles;
mod paths;
mod routes;
mod shaders;
mod support;
mod sway;
mod sway_detail;
mod water;
mod world;
