//! The model of Weber and Penn, "Creation and Rendering of Realistic Trees" (1995).

mod course;
mod growth;
mod profile;

use crate::params;

params! {
    /// A tree by the model of Weber and Penn, as [Arbaro's files](arbaro.md) state it. A key that ends in `_v` is how far its namesake may vary.
    pub struct WeberPenn {
        /// The crown: 0 cone, 1 sphere, 2 hemisphere, 3 cylinder, 4 tapered cylinder, 5 flame, 6 inverse cone, 7 tend flame, 8 the pruning envelope.
        shape: u32 = 0 => "", 0.0..=8.0;
        /// Levels of stems, the trunk's included.
        levels: u32 = 3 => "", 1.0..=9.0;
        /// Variation of the species' `height`, as a share. No more than 0.6 is used.
        height_v: f32 = 0.0 => "", 0.0..=1e9;
        /// The share of the trunk that bears no branches.
        base_size: f32 = 0.25 => "", 0.0..=1.0;
        /// Extra trunks that part at the end of the first segment.
        base_splits: u32 = 0 => "", 0.0..=1000.0;
        /// The trunk's radius over its length.
        ratio: f32 = 0.05 => "", 1e-6..=10.0;
        /// A stem's radius over its parent's is the ratio of their lengths to this power.
        ratio_power: f32 = 1.0 => "", -10.0..=10.0;
        /// Multiplies the radius of the trunk alone.
        trunk_scale: f32 = 1.0 => "", 1e-6..=100.0;
        /// Leaves on a stem of the last level. Below zero they are a fan at its tip.
        leaves: f32 = 0.0;
        /// The `shape` by which stems further along their parent bear more leaves.
        leaf_distrib: u32 = 4 => "", 0.0..=8.0;
        /// Below 1 there are fewer, larger leaves.
        leaf_quality: f32 = 1.0 => "", 1e-6..=1.0;
        /// The gap between a stem and a leaf, over the leaf's length.
        leaf_stem_len: f32 = 0.5 => "", -100.0..=100.0;
        /// How strongly stems from level 2 on turn upward. Below zero they hang.
        attraction_up: f32 = 0.0 => "", -100.0..=100.0;
        /// How fully stems are cut back to the envelope.
        prune_ratio: f32 = 0.0 => "", 0.0..=1.0;
        /// The envelope's greatest radius, over the tree's height.
        prune_width: f32 = 0.5 => "", 0.0..=10.0;
        /// How far up the crown the envelope is widest.
        prune_width_peak: f32 = 0.5 => "", 0.0..=1.0;
        /// The envelope's curve below that: 1 is straight, and less is convex.
        prune_power_low: f32 = 0.5 => "", 0.0..=100.0;
        /// Its curve above that.
        prune_power_high: f32 = 0.5 => "", 0.0..=100.0;
        /// The rules of each level. The one after the last places the leaves, and the last given serves for the rest.
        stems: Vec<StemRule>;
    }

    /// The rules of one level of a Weber-Penn tree.
    pub struct StemRule {
        /// Stems on a parent at most; at the first level, trunks.
        branches: u32 = 5 => "", 0.0..=1e9;
        /// 1 spreads them along each segment, and 0 gathers them in whorls. For trunks, how far they spread in metres.
        branch_dist: f32 = 1.0 => "", 0.0..=100.0;
        /// Angle from the parent.
        down_angle: f32 = 30.0 => "degrees", -360.0..=360.0;
        /// Below zero, the angle narrows by twice this from the parent's base to its tip.
        down_angle_v: f32 = 0.0 => "degrees", -360.0..=360.0;
        /// Turn round the parent from one to the next. Below zero they take alternate sides.
        rotate: f32 = 120.0 => "degrees", -720.0..=720.0;
        /// Its variation.
        rotate_v: f32 = 0.0 => "degrees", -720.0..=720.0;
        /// Length over the parent's; for a trunk, over the tree's height.
        length: f32 = 0.5 => "", 0.0..=100.0;
        /// Its variation.
        length_v: f32 = 0.0 => "", 0.0..=100.0;
        /// 0 is a cylinder, 1 a cone, 2 a cylinder with a round end and 3 a string of beads.
        taper: f32 = 1.0 => "", 0.0..=3.0;
        /// Segments in a stem.
        curve_res: u32 = 1 => "", 1.0..=1000.0;
        /// Bend over the stem, or over its first half if there is a `curve_back`.
        curve: f32 = 0.0 => "degrees", -1e4..=1e4;
        /// Bend over its second half.
        curve_back: f32 = 0.0 => "degrees", -1e4..=1e4;
        /// Random bend over the stem. Below zero, the pitch of a helix.
        curve_v: f32 = 0.0 => "degrees", -1e4..=1e4;
        /// New arms at the end of each segment, on average.
        seg_splits: f32 = 0.0 => "", 0.0..=100.0;
        /// How far from upright the arms of a split lean at least.
        split_angle: f32 = 0.0 => "degrees", -180.0..=180.0;
        /// Its variation.
        split_angle_v: f32 = 0.0 => "degrees", -180.0..=180.0;
    }
}

impl WeberPenn {
    fn rule(&self, level: u32) -> &StemRule {
        &self.stems[(level as usize).min(self.stems.len() - 1)]
    }
}
