//! Trees: how they grow and how they sway.

mod bark;
mod grow;
mod leaf;
mod light;
mod pipes;
mod shape;
mod skeleton;
mod species;

pub use grow::grow;
pub use shape::Shape;
pub use skeleton::{MAX_POINTS, Point, Skeleton};
pub use species::{Bark, Crown, Leaves, Level, Species};
