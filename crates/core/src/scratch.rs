//! Working memory, kept apart from state.

use std::ops::{Deref, DerefMut};

/// Memory that a step reuses and that means nothing between steps. A copy starts empty, so
/// snapshots do not pay for it.
#[derive(Default)]
pub(crate) struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
