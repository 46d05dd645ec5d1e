//! The bodies of bees, birds and hives, and the builders that every mesh is made with.

mod bee;
mod bird;
pub(crate) mod build;
mod hive;
mod particle;

pub use bee::bee;
pub use bird::bird;
pub use hive::hive;
pub use particle::{arrow, particle, tracer};
