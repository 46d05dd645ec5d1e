//! Trees: how they grow and how they sway.

mod age;
mod bark;
mod blade;
mod bud;
mod card;
mod chain;
mod crown;
mod foliage;
mod grain;
mod grow;
mod leaf;
mod light;
mod lsystem;
mod pipes;
mod shape;
mod shoot;
mod skeleton;
mod sketch;
mod species;
mod standing;
mod sway;
mod weber_penn;

pub use grow::grow;
pub use lsystem::LSystem;
pub use shape::Shape;
pub use skeleton::{MAX_POINTS, Point, Skeleton};
pub use sketch::Sketch;
pub use species::{Bark, Card, Crown, Envelope, Leaves, Level, Outline, Pattern, Species};
pub(crate) use standing::Tree;
pub use standing::{TreeDef, WoodDef};
pub use sway::{Detail, Loads, Rigidity};
pub(crate) use sway::{Placed, Sway, Timber, wgsl};
pub use weber_penn::{StemRule, WeberPenn};
