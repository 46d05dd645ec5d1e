//! The hash that shows two simulations to be in the same state.

use crate::random::mix;

/// Folds numbers, in order, into 64 bits that are the same on every platform.
#[derive(Default)]
pub(crate) struct StateHash(pub u64);

impl StateHash {
    pub fn word(&mut self, word: u64) {
        self.0 = mix(self.0.rotate_left(1) ^ word).wrapping_add(1);
    }

    pub fn reals(&mut self, values: impl IntoIterator<Item = f32>) {
        // Processors disagree on the sign of `min(0, -0)`; adding zero makes both positive.
        values.into_iter().for_each(|value| self.word((value + 0.0).to_bits().into()));
    }
}
