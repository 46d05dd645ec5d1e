//! Natural motion: flow fields, bees, flocks and trees in wind. No files, no graphics.

#![warn(missing_docs)]

pub mod actor;
pub mod bodies;
mod curve;
pub mod frame;
mod hash;
pub mod param;
mod random;
pub mod stage;
pub mod tree;

pub use curve::{Blend, Curve, Keyable};
pub use glam::{Quat, Vec3};
pub use param::Problem;
pub use random::Random;
