//! The rules that a kind of tree grows by.

use crate::params;

params! {
    /// A kind of tree.
    pub struct Species {
        /// Height of a grown tree.
        height: f32 = 9.0 => "m", 0.05..=150.0;
    }
}
