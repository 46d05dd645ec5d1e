//! Trees: how they grow and how they sway.

mod bark;
mod grow;
mod leaf;
mod light;
mod pipes;
mod shape;
mod skeleton;
mod sketch;
mod species;
mod standing;
mod sway;

pub use grow::grow;
pub use shape::Shape;
pub use skeleton::{MAX_POINTS, Point, Skeleton};
pub use sketch::Sketch;
pub use species::{Bark, Crown, Leaves, Level, Species};
pub(crate) use standing::Tree;
pub use standing::{TreeDef, WoodDef};
pub(crate) use sway::wgsl;
pub use sway::{Loads, Rigidity};
