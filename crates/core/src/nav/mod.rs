//! Navigation: maps, the cost to a goal from everywhere, and paths.

mod connected;
mod costs;
mod finder;
mod jumps;
mod map;
mod metric;
mod path;
mod queue;
mod repair;
mod seeds;

pub use costs::Costs;
pub use finder::Finder;
pub use map::{Cell, MAX_MAP_CELLS, Map};
pub use metric::Metric;
pub use path::Path;
