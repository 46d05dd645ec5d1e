//! Line-integral convolution: noise, averaged along the flow.

use glam::Vec2;
use rayon::prelude::*;
use wildwind_core::Random;

use super::{Canvas, Raster};

/// Steps each way from a pixel.
const REACH: usize = 22;
/// How much a streak of one standard deviation lightens the colour beneath.
const CONTRAST: f32 = 0.2;

impl Canvas {
    /// Combs streaks along the flow into what is drawn so far. Still places are left smooth.
    pub fn lic(&mut self, raster: &Raster) {
        let (view, random) = (raster.view, Random::new(0));
        let noise = |index: usize| random.nth(index as u64).around(0.0, 3_f32.sqrt());
        let cells: Vec<(Vec2, f32)> = (raster.flows.par_iter().enumerate())
            .map(|(index, flow)| (flow.normalize_or_zero(), noise(index)))
            .collect();
        let cell = |pixel: Vec2| cells[pixel.y as usize * view.width + pixel.x as usize];
        let streak = |start: Vec2| {
            let (first, noise) = cell(start);
            if first == Vec2::ZERO {
                return 0.0;
            }
            let (mut sum, mut squares) = (REACH as f32 * noise, (REACH * REACH) as f32);
            // Longer steps would skip pixels, and leave grain along the streaks.
            for way in [-1.0, 1.0] {
                let (mut at, mut heading) = (start, first);
                for weight in (1..REACH).rev().map(|weight| weight as f32) {
                    at += way * heading;
                    if heading == Vec2::ZERO || !view.contains(at) {
                        break;
                    }
                    let (onward, noise) = cell(at);
                    heading = onward;
                    sum += weight * noise;
                    squares += weight * weight;
                }
            }
            sum / f32::sqrt(squares)
        };
        self.pixels().par_chunks_mut(view.width).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let light = CONTRAST * streak(Vec2::new(x as f32, y as f32) + 0.5);
                // The constant keeps streaks visible in the darkest colours.
                let lit =
                    |channel: u8| (f32::from(channel) * (1.0 + 0.6 * light) + 50.0 * light) as u8;
                *pixel = [lit(pixel[0]), lit(pixel[1]), lit(pixel[2]), 255];
            }
        });
    }
}
