//! A field's value at every pixel of a view.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use wildwind_core::field::Sampler;

use super::{Scale, View};

/// Flow that is slower than this share of the greatest speed is rounding noise, with no direction.
const STILL: f32 = 1e-4;
/// Larger values would overflow when squared in pixels; they are drawn as zero, as NaN is.
const HUGE: f32 = 1e18;

/// A field, sampled once at the centre of each pixel, for every layer to read.
pub struct Raster {
    pub(super) view: View,
    /// The scalar, or the whole speed, including the part that crosses the slice.
    pub(super) values: Vec<f32>,
    /// The part in the slice, in pixels a second.
    pub(super) flows: Vec<Vec2>,
    scalar: bool,
}

impl Raster {
    /// Samples `field` over `view`, on rayon's threads.
    pub fn sample(field: &Sampler, view: View) -> Self {
        let (count, scalar) = (view.width * view.height, field.is_scalar());
        let (mut values, mut flows) = (vec![0.0; count], vec![Vec2::ZERO; count]);
        let rows = values.par_chunks_mut(view.width).zip(flows.par_chunks_mut(view.width));
        rows.enumerate().for_each_init(
            || [vec![Vec3::ZERO; view.width], vec![Vec3::ZERO; view.width]],
            |[points, samples], (y, (values, flows))| {
                for (x, point) in points.iter_mut().enumerate() {
                    *point = view.point(Vec2::new(x as f32, y as f32) + 0.5);
                }
                field.sample(points, samples);
                for ((sample, value), flow) in samples.iter().zip(values).zip(flows) {
                    let speed = sample.length();
                    if speed < HUGE {
                        *value = if scalar { sample.x } else { speed };
                        *flow = view.along(*sample);
                    }
                }
            },
        );
        let fastest = values.iter().copied().fold(0.0, f32::max);
        let still = view.along(Vec3::splat(STILL * fastest)).abs();
        flows
            .iter_mut()
            .filter(|flow| flow.abs().cmple(still).all())
            .for_each(|flow| *flow = Vec2::ZERO);
        Self { view, values, flows, scalar }
    }

    /// The velocities that `flow` gives for points of the world.
    pub(super) fn of_flow(view: View, flow: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let sample = |index: usize| {
            let pixel = Vec2::new((index % view.width) as f32, (index / view.width) as f32);
            let velocity = flow(view.point(pixel + 0.5));
            (velocity.length(), view.along(velocity))
        };
        let (values, flows) = (0..view.width * view.height).into_par_iter().map(sample).unzip();
        Self { view, values, flows, scalar: false }
    }

    /// A legend that covers every value. Speeds start at zero.
    pub fn scale(&self) -> Scale {
        let first = if self.scalar {
            Scale { low: self.values[0], high: self.values[0] }
        } else {
            // Headroom keeps an even flow out of the lightest colours, where marks show least.
            let total: f64 = self.values.iter().copied().map(f64::from).sum();
            Scale { low: 0.0, high: (2.0 * total / self.values.len() as f64) as f32 }
        };
        let widen = |scale: Scale, &value| scale.union(Scale { low: value, high: value });
        self.values.iter().fold(first, widen).rounded()
    }

    /// The flow in pixels a second, blended between the centres of pixels.
    pub fn flow(&self, pixel: Vec2) -> Vec2 {
        let View { width, height, .. } = self.view;
        let place = (pixel - 0.5).max(Vec2::ZERO).min(self.view.size() - 1.0);
        let (x, y) = ((place.x as usize).min(width - 2), (place.y as usize).min(height - 2));
        let row = |first: usize| self.flows[first].lerp(self.flows[first + 1], place.x - x as f32);
        row(y * width + x).lerp(row((y + 1) * width + x), place.y - y as f32)
    }

    /// The way that the flow goes, unless it is still or the pixel is outside the view.
    pub(super) fn heading(&self, pixel: Vec2) -> Option<Vec2> {
        self.flow(pixel).try_normalize().filter(|_| self.view.contains(pixel))
    }
}
