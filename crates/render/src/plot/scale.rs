//! Colours and round numbers for a range of values.

use glam::Vec3;

/// Night blue to amber: lighter at every stop, and never so light that white marks are lost.
const RAMP: [[u8; 3]; 7] = [
    [16, 20, 44],
    [33, 48, 106],
    [30, 88, 146],
    [24, 128, 150],
    [52, 160, 126],
    [148, 176, 76],
    [244, 170, 56],
];

/// The values at the two ends of a legend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The value of the darkest colour.
    pub low: f32,
    /// The value of the lightest.
    pub high: f32,
}

impl Scale {
    /// The scale that covers both.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The same, with ends that are round and apart.
    pub(super) fn rounded(self) -> Self {
        let (mut low, mut high) = (f64::from(self.low), f64::from(self.high));
        if high - low <= 1e-5 * high.abs() + 1e-30 {
            (low, high) =
                if high.abs() < 1e-30 { (0.0, 1.0) } else { (low.min(0.0), high.max(0.0)) };
        }
        let step = round_step((high - low) / 20.0);
        let (low, high) = ((low / step + 1e-3).floor(), (high / step - 1e-3).ceil());
        Self { low: (low * step) as f32, high: (high * step) as f32 }
    }

    /// The opaque sRGB colour of a value.
    pub fn color(self, value: f32) -> [u8; 4] {
        let share = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        let place = share * (RAMP.len() - 1) as f32;
        let stop = (place as usize).min(RAMP.len() - 2);
        let [from, to] = [stop, stop + 1].map(|stop| Vec3::from(RAMP[stop].map(f32::from)));
        let color = from.lerp(to, place - stop as f32) + 0.5;
        [color.x as u8, color.y as u8, color.z as u8, 255]
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let enough = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least * 0.9999);
    enough.unwrap_or(10.0) * power
}

/// Round values from `start` to `start + span`, `length` pixels away, at least `gap` pixels apart.
/// Each comes as its distance from the start and its label.
pub(super) fn ticks(start: f32, span: f32, length: f32, gap: f32) -> Vec<(f32, String)> {
    let (start, span) = (f64::from(start), f64::from(span));
    let step = round_step(span.abs() * f64::from((gap / length).min(0.5)));
    let (low, high) = (start.min(start + span) / step, start.max(start + span) / step);
    let counts = (low - 1e-3).ceil() as i64..=(high + 1e-3).floor() as i64;
    let tick = |value: f64| (((value - start) / span) as f32 * length, label(value));
    counts.take(100).map(|count| tick(count as f64 * step)).collect()
}

/// A number in few characters.
pub(super) fn label(value: f64) -> String {
    let value = value as f32 + 0.0;
    let plain = value == 0.0 || (1e-4..1e6).contains(&value.abs());
    if plain { format!("{value}") } else { format!("{value:e}") }.replace('-', "−")
}
