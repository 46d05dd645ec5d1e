//! Specks that drift with the flow, and leave tails.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};
use wildwind_core::Random;

use super::canvas::{INK, polyline};
use super::scale::round_step;
use super::{Canvas, Raster, Scale};

/// Seconds between the points of a tail.
const STEP: f32 = 1.0 / 60.0;
/// Points in a tail.
const TAIL: usize = 36;
/// A tail is drawn in this many pieces, each fainter than the one before.
const SHADES: usize = 9;
/// Steps for which a tracer moves, before it fades and starts again elsewhere.
const LIFE: usize = 120;
/// Pixels to a tracer.
const ROOM: f32 = 380.0;
/// Tracers start this far outside the view too, in pixels, so that its upstream edge is not bare.
const MARGIN: f32 = 200.0;

/// Tracers on a view. Each lives a short while, so that they neither gather in sinks nor leave sources bare.
pub struct Tracers {
    tracers: Vec<Tracer>,
    pace: f32,
    steps: u64,
    /// Time that is yet to be stepped.
    owed: f32,
}

struct Tracer {
    /// The newest point is first.
    tail: VecDeque<Vec2>,
    age: usize,
}

impl Tracers {
    /// Tracers that have been drifting in `raster` for a while. `scale` covers its speeds.
    pub fn new(raster: &Raster, scale: Scale) -> Self {
        let view = raster.view;
        let fastest = view.along(Vec3::splat(scale.high)).abs().min_element() / view.zoom();
        let watchable = (90.0..=500.0).contains(&fastest);
        let pace = if watchable { 1.0 } else { round_step(130.0 / f64::from(fastest)) as f32 };
        let count = ((view.size() / view.zoom() + 2.0 * MARGIN).element_product() / ROOM) as usize;
        let tracer = |index| Tracer { tail: VecDeque::new(), age: index % (LIFE + TAIL) };
        let mut tracers =
            Self { tracers: (0..count).map(tracer).collect(), pace, steps: 0, owed: 0.0 };
        (0..LIFE + TAIL).for_each(|_| tracers.step(raster));
        tracers
    }

    /// Their speed over the field's. It is 1 unless that would be too slow or too fast to watch.
    pub fn pace(&self) -> f32 {
        self.pace
    }

    /// Moves them on by `seconds`.
    pub fn drift(&mut self, raster: &Raster, seconds: f32) {
        self.owed += seconds;
        let steps = (self.owed / STEP).round();
        self.owed -= steps * STEP;
        // Nothing older than one life is left to see.
        (0..(steps as usize).min(LIFE + TAIL)).for_each(|_| self.step(raster));
    }

    fn step(&mut self, raster: &Raster) {
        self.steps += 1;
        let (random, step) = (Random::new(0).nth(self.steps), STEP * self.pace);
        for (index, Tracer { tail, age }) in self.tracers.iter_mut().enumerate() {
            *age = (*age + 1) % (LIFE + TAIL);
            if *age == 0 {
                tail.clear();
                let place = random.nth(index as u64).in_cube().truncate();
                let half = 0.5 * raster.view.size();
                tail.push_front(half + place * (half + MARGIN * raster.view.zoom()));
            } else if let Some(&head) = tail.front() {
                let flow = raster.flow(head + 0.5 * step * raster.flow(head));
                tail.push_front(if *age < LIFE { head + step * flow } else { head });
                tail.truncate(TAIL + 1);
            }
        }
    }
}

impl Canvas {
    /// Draws tracers, brightest at their heads.
    pub fn tracers(&mut self, tracers: &Tracers) {
        const PIECE: usize = TAIL / SHADES;
        for shade in 0..SHADES {
            let mut path = tiny_skia::PathBuilder::new();
            for Tracer { tail, .. } in &tracers.tracers {
                let piece = tail.iter().skip(shade * PIECE).take(PIECE + 1).step_by(2).copied();
                if piece.clone().any(|pixel| self.view.contains(pixel)) {
                    polyline(&mut path, piece);
                }
            }
            let strength = 1.0 - shade as f32 / SHADES as f32;
            self.stroke(path, 1.1 + 0.6 * strength, INK, 0.95 * strength.powf(1.5));
        }
    }
}
