//! Navigation: maps, the cost to a goal from everywhere, and paths.

mod costs;
mod map;
mod metric;
mod queue;
mod repair;
mod seeds;

pub use costs::Costs;
pub use map::{Cell, MAX_MAP_CELLS, Map};
pub use metric::Metric;
