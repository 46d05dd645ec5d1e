//! Younger and older trees of a species.

use super::Species;

impl Species {
    /// The rules of a tree whose `age` is that share of a grown one's, from 0.02 to 4.
    ///
    /// Height levels off while the trunk goes on thickening. A young tree is slim, and has fewer
    /// branches rather than smaller leaves; an old one is broad and ragged.
    pub fn aged(&self, age: f32) -> Self {
        let mut aged = self.clone();
        if age == 1.0 {
            return aged;
        }
        let size = libm::expm1f(-1.5 * age) / libm::expm1f(-1.5);
        let power = |exponent| libm::powf(age, exponent);
        aged.height = (self.height * size).clamp(0.05, 150.0);
        aged.girth = (self.girth * power(0.35)).clamp(0.001, 0.2);
        aged.flare = (self.flare * power(0.5)).min(3.0);
        aged.crown.width = (self.crown.width * power(0.15)).clamp(0.02, 10.0);
        aged.crown.raggedness = (self.crown.raggedness * power(0.3)).min(0.9);
        aged.leaves.length = (self.leaves.length * size.sqrt().min(1.0)).max(0.001);
        // The area of leaf keeps pace with that of the crown.
        let stems = size * size.max(1.0);
        let each = libm::powf(stems, 1.0 / (self.levels.len() as f32 - 1.0).max(1.0));
        for level in aged.levels.iter_mut().skip(1) {
            level.count = (level.count as f32 * each).round().clamp(1.0, 10_000.0) as u32;
        }
        aged
    }
}
