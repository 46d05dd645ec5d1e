//! The core's tests, in one binary.

mod actor;
mod bodies;
mod growth;
mod meshes;
