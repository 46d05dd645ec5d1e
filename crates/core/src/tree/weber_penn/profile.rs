//! The outlines of crowns and of stems.

use std::f32::consts::PI;

use super::WeberPenn;

/// The `shape` that is the pruning envelope.
pub(super) const ENVELOPE: u32 = 8;

impl WeberPenn {
    /// The width of an outline, at most 1, at `depth` from its top (0) to its bottom (1).
    pub(super) fn outline(&self, shape: u32, depth: f32) -> f32 {
        let flame = (depth / 0.7).min((1.0 - depth) / 0.3);
        let peak = self.prune_width_peak;
        match shape {
            _ if !(0.0..=1.0).contains(&depth) => 0.0,
            // The paper's cone has a blunt top. Arbaro's files are tuned to one with a point.
            0 => depth.max(0.04),
            1 => 0.2 + 0.8 * libm::sinf(PI * depth),
            2 => 0.2 + 0.8 * libm::sinf(PI * depth / 2.0),
            3 => 1.0,
            4 => 0.5 + 0.5 * depth,
            5 => flame,
            6 => 1.0 - 0.8 * depth,
            7 => 0.5 + 0.5 * flame,
            _ if depth < 1.0 - peak => libm::powf(depth / (1.0 - peak), self.prune_power_high),
            _ => libm::powf((1.0 - depth) / peak.max(1e-6), self.prune_power_low),
        }
    }
}

/// The radius `share` of the way along a stem, over that at its `base`.
pub(super) fn taper(taper: f32, share: f32, length: f32, base: f32) -> f32 {
    let radius = 1.0 - share * taper.min(2.0 - taper).max(0.0);
    if taper <= 1.0 {
        return radius;
    }
    // In radii from the tip: the end is a hemisphere, and beads follow it.
    let from_tip = (1.0 - share) * length / (radius * base).max(1e-9);
    let depth = if from_tip < 1.0 { 1.0 } else { (taper - 2.0).max(0.0) };
    let from_waist = from_tip % 2.0 - 1.0;
    radius * (1.0 - depth + depth * (1.0 - from_waist * from_waist).sqrt())
}
