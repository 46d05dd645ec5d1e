//! Plots of fields, drawn without a graphics device.
//!
//! [`Plot`] is the whole thing. Its layers also stand alone: a [`View`] maps a [`Slice`] to pixels, a
//! [`Raster`] holds a field's values there, a [`Canvas`] takes the layers, and a [`Figure`] adds axes.
//!
//! ```
//! use wildwind_core::field::CurlDef;
//! use wildwind_core::{Vec3, World};
//! use wildwind_render::plot::{Axis, Figure, Plot, Slice, Style};
//!
//! let eddies = World::default().sampler(&CurlDef::default().into())?;
//! let ground = Slice::new(Axis::Y, 0.0, [Vec3::splat(-5.0), Vec3::splat(5.0)])?;
//! let figure = Figure::new(ground, Some([320, 240]))?;
//! let picture = Plot::new(figure, Style::Streamlines).draw(&eddies, "eddies", 0.0);
//! assert_eq!(picture.width, 320);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod figure;
mod framing;
mod lic;
mod raster;
mod route;
mod scale;
mod streamlines;
mod text;
mod tracers;
mod view;

pub use canvas::Canvas;
pub use figure::Figure;
pub use raster::Raster;
pub use route::RoutePlot;
pub use scale::Scale;
pub use streamlines::streamlines;
pub use tracers::Tracers;
pub use view::{Axis, Slice, View};
use wildwind_core::field::Sampler;

use crate::Picture;

/// How a vector field's direction is shown. A scalar field always has contours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A lattice of arrows, as long as the field is fast.
    Arrows,
    /// Evenly spaced lines along the flow.
    Streamlines,
    /// Line-integral convolution: noise, smeared along the flow.
    Lic,
    /// Specks with tails, which drift from one picture to the next.
    Tracers,
}

/// Draws a field once, or at one moment after another.
pub struct Plot {
    figure: Figure,
    style: Style,
    scale: Option<Scale>,
    /// The tracers, and the time that they have reached.
    tracers: Option<(Tracers, f64)>,
}

impl Plot {
    /// A plot whose legend fits each picture, until [`Plot::cover`] is called.
    pub fn new(figure: Figure, style: Style) -> Self {
        Self { figure, style, scale: None, tracers: None }
    }

    /// Fixes the legend, and widens it to cover `field`, so that colours hold still in a movie.
    pub fn cover(&mut self, field: &Sampler) {
        let needed = Raster::sample(field, self.figure.view()).scale();
        self.scale = Some(self.scale.map_or(needed, |scale| scale.union(needed)));
    }

    /// The picture of `field`, which is at `time`. Times must not go back.
    pub fn draw(&mut self, field: &Sampler, title: &str, time: f64) -> Picture {
        let view = self.figure.view();
        let raster = Raster::sample(field, view);
        let scale = self.scale.unwrap_or_else(|| raster.scale());
        let mut note = format!("{}    t = {time:.2} s", view.slice());
        let mut canvas = Canvas::new(view);
        canvas.wash(&raster, scale);
        match self.style {
            _ if field.is_scalar() => canvas.contours(&raster, scale),
            Style::Arrows => canvas.arrows(&raster),
            Style::Streamlines => canvas.streamlines(&raster),
            Style::Lic => canvas.lic(&raster),
            Style::Tracers => {
                let (tracers, reached) =
                    self.tracers.get_or_insert_with(|| (Tracers::new(&raster, scale), time));
                tracers.drift(&raster, (time - std::mem::replace(reached, time)) as f32);
                canvas.tracers(tracers);
                if tracers.pace() != 1.0 {
                    note = format!("tracers × {}    {note}", scale::label(tracers.pace().into()));
                }
            }
        }
        let unit = if field.is_scalar() { "value" } else { "speed (m/s)" };
        self.figure.frame(&canvas, (scale, unit), [title, &note])
    }
}
