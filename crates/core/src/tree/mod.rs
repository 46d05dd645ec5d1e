//! Trees: how they grow and how they sway.

mod skeleton;
mod species;

pub use skeleton::{MAX_POINTS, Point, Skeleton};
pub use species::Species;
