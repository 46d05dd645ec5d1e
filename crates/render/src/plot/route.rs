//! A map, coloured by the cost to its goals.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use wildwind_core::nav::{Cell, Costs, Map, Metric, Path, Sampling};

use super::canvas::{INK, mix};
use super::{Axis, Canvas, Figure, Raster, Scale, Slice, View};
use crate::{Error, Picture};

const WALL: [u8; 3] = [58, 60, 68];
/// Open ground from which there is no way.
const CUT_OFF: [u8; 3] = [74, 40, 52];
const PATH: [u8; 3] = [255, 92, 122];
const OUTLINE: [u8; 3] = [13, 16, 23];

/// A picture of the ways to some goals, with a metre to a cell.
pub struct RoutePlot<'a> {
    /// Where the walls are.
    pub map: &'a Map,
    /// What gives the colours and the streamlines.
    pub costs: &'a Costs,
    /// The cells to mark.
    pub goals: &'a [Cell],
    /// A path to draw over the rest.
    pub path: Option<&'a Path>,
}

impl RoutePlot<'_> {
    /// Draws it at `size`, or else at one that fits the map.
    pub fn draw(&self, title: &str, size: Option<[u32; 2]>) -> Result<Picture, Error> {
        let [width, height] = self.map.size().map(|side| side as f32);
        let ground = Slice::new(Axis::Y, 0.0, [Vec3::ZERO, Vec3::new(width, 0.0, height)])?;
        let figure = Figure::new(ground, size)?;
        let finite = self.costs.rows().flatten().copied().filter(|cost| cost.is_finite());
        let scale = Scale { low: 0.0, high: finite.fold(0.0, f64::max) as f32 }.rounded();

        let (view, mut canvas) = (figure.view(), Canvas::new(figure.view()));
        canvas.pixels().par_iter_mut().enumerate().for_each(|(index, pixel)| {
            *pixel = self.color(view, scale, index);
        });
        canvas.streamlines(&Raster::of_flow(view, |point| {
            let way = self.costs.direction(self.map, point.xz(), Sampling::Blended);
            Vec3::new(way.x, 0.0, way.y)
        }));
        let mut note =
            if self.costs.metric() == Metric::Octile { "octile" } else { "smooth" }.to_owned();
        if let Some(path) = self.path {
            for (width, color) in [(6.0, OUTLINE), (3.2, PATH)] {
                canvas.line(path.corners.iter().map(center), width, color);
            }
            mark(&mut canvas, &path.corners[..path.corners.len().min(1)], PATH);
            note = format!("path {:.1}    {note}", path.length);
        }
        mark(&mut canvas, self.goals, INK);
        Ok(figure.frame(&canvas, (scale, "cost"), [title, &note]))
    }

    /// The mean of several points in a pixel, so that a wall thinner than it still shows.
    fn color(&self, view: View, scale: Scale, index: usize) -> [u8; 4] {
        let corner = Vec2::new((index % view.width) as f32, (index / view.width) as f32);
        let mut pixel = [0; 4];
        for sample in 0..9_u8 {
            let within = (Vec2::new((sample % 3).into(), (sample / 3).into()) + 0.5) / 3.0;
            let cell = view.point(corner + within).xz().to_array().map(|along| along as usize);
            let color = match self.costs.at(cell) {
                _ if self.map.cost(cell) == 0 => WALL,
                f64::INFINITY => CUT_OFF,
                cost => {
                    let [red, green, blue, _] = scale.color(cost as f32);
                    [red, green, blue]
                }
            };
            mix(&mut pixel, color, 1.0 / f32::from(sample + 1));
        }
        pixel
    }
}

fn center(&[x, y]: &Cell) -> Vec3 {
    Vec3::new(x as f32 + 0.5, 0.0, y as f32 + 0.5)
}

fn mark(canvas: &mut Canvas, cells: &[Cell], color: [u8; 3]) {
    for (radius, color) in [(8.0, OUTLINE), (6.0, color)] {
        cells.iter().for_each(|cell| canvas.dot(center(cell), radius, color));
    }
}
