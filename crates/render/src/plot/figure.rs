//! What goes round a canvas: axes, a legend and a title.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};

use super::canvas::INK;
use super::scale::ticks;
use super::view::AXIS_NAMES;
use super::{Canvas, Scale, Slice, View, text};
use crate::{Error, Picture};

const PAPER: [u8; 4] = [13, 16, 23, 255];
const RULE: [u8; 3] = [84, 93, 112];
const LABEL: [u8; 3] = [176, 186, 204];
const SIDES: RangeInclusive<u32> = 160..=4096;
/// The room that a figure has unless it is given a size.
const ROOM: Vec2 = vec2(1100.0, 860.0);
/// Margins, in heights of a label.
const BEFORE: Vec2 = vec2(4.0, 3.6);
const AFTER: Vec2 = vec2(5.6, 3.2);
/// A slice that is thinner than this, for its length, is stretched to it.
const THINNEST: f32 = 0.125;

/// The layout of a plot.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    size: [u32; 2],
    view: View,
    /// Where the canvas starts.
    corner: Vec2,
    /// The height of a label.
    em: f32,
}

impl Figure {
    /// Lays `slice` out in a picture of `size`, or else in one that fits it snugly.
    /// A metre is as long on both axes, unless the slice is very thin.
    pub fn new(slice: Slice, size: Option<[u32; 2]>) -> Result<Self, Error> {
        if let Some([width, height]) =
            size.filter(|size| !size.iter().all(|side| SIDES.contains(side)))
        {
            let (least, most) = SIDES.into_inner();
            return Err(Error::BadInput(format!(
                "a plot's size must be from {least} to {most} pixels each way, not {width}x{height}"
            )));
        }
        let room = size.map_or(ROOM, |size| size.map(|side| side as f32).into());
        let em = (room.element_sum() / 120.0).max(11.0).round();
        let margins = (BEFORE + AFTER) * em;
        let shape = slice.span.abs() / slice.span.abs().max_element();
        let shape = shape.max(Vec2::splat(THINNEST));
        let inner =
            (shape * ((room - margins) / shape).min_element()).round().max(Vec2::splat(2.0));
        // Movies need even sides, and the title needs some width.
        let snug = (inner + margins)
            .max(vec2(30.0 * em, 0.0))
            .to_array()
            .map(|side| (side as u32).next_multiple_of(2));
        let size = size.unwrap_or(snug);
        let spare = Vec2::from(size.map(|side| side as f32)) - inner - margins;
        let view = View::new(slice, inner.to_array().map(|side| side as u32));
        Ok(Self { size, view, corner: (BEFORE * em + 0.5 * spare).round(), em })
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The view inside the axes.
    pub fn view(&self) -> View {
        self.view
    }

    /// Sets a canvas of this figure's view in its axes, beside a legend and under a title and a note.
    pub fn frame(
        &self,
        canvas: &Canvas,
        (scale, unit): (Scale, &str),
        [title, note]: [&str; 2],
    ) -> Picture {
        let Self { size: [width, height], view, corner, em } = *self;
        let mut picture = Picture { width, height, rgba: PAPER.repeat((width * height) as usize) };
        picture.block(corner - 1.0, view.size() + 2.0, RULE);
        let rows = picture.rgba.chunks_mut(4 * width as usize).skip(corner.y as usize);
        for (row, drawn) in rows.zip(canvas.pixmap.data().chunks(4 * view.width)) {
            row[4 * corner.x as usize..][..drawn.len()].copy_from_slice(drawn);
        }
        self.axes(&mut picture);
        self.legend(&mut picture, scale, unit);

        let (level, end) = (corner.y - 2.4 * em, width as f32 - 0.8 * em);
        let room = end - text::width(note, em) - 1.8 * em;
        let mut title = title.to_owned();
        while text::width(&title, 1.25 * em) > room
            && title.pop().is_some()
            && title.pop().is_some()
        {
            title.push('…');
        }
        picture.write(&title, vec2(0.8 * em, level), 0.0, 1.25 * em, INK);
        picture.write(note, vec2(end, level), 1.0, em, LABEL);
        picture
    }

    fn axes(&self, picture: &mut Picture) {
        let Self { view, corner, em, .. } = *self;
        let (Slice { axis, start, span, .. }, size) = (view.slice(), view.size());
        let (foot, mark) = (corner + vec2(0.0, size.y), (0.35 * em).round());
        for (x, label) in ticks(start.x, span.x, size.x, 3.4 * em) {
            picture.block(foot + vec2(x, 0.0), vec2(1.0, mark), RULE);
            picture.write(&label, foot + vec2(x, 1.1 * em), 0.5, em, LABEL);
        }
        for (y, label) in ticks(start.y, span.y, size.y, 3.4 * em) {
            picture.block(corner + vec2(-mark, y), vec2(mark, 1.0), RULE);
            picture.write(&label, corner + vec2(-0.6 * em, y), 1.0, em, LABEL);
        }
        let [across, down] = axis.shown().map(|axis| format!("{} (m)", AXIS_NAMES[axis]));
        picture.write(&across, foot + vec2(0.5 * size.x, 2.3 * em), 0.5, em, LABEL);
        picture.write(&down, corner - vec2(0.6, 1.1) * em, 1.0, em, LABEL);
    }

    fn legend(&self, picture: &mut Picture, scale: Scale, unit: &str) {
        let Self { view, corner, em, .. } = *self;
        let (top, length) = (corner + vec2(view.size().x + em, 0.0), view.size().y);
        let span = scale.low - scale.high;
        for y in (0..view.height).map(|y| y as f32) {
            let [red, green, blue, _] = scale.color(scale.high + span * (y + 0.5) / length);
            picture.block(top + vec2(0.0, y), vec2(0.8 * em, 1.0), [red, green, blue]);
        }
        for (y, label) in ticks(scale.high, span, length, 3.0 * em) {
            picture.block(top + vec2(0.8 * em, y), vec2(0.3 * em, 1.0), RULE);
            picture.write(&label, top + vec2(1.4 * em, y), 0.0, em, LABEL);
        }
        picture.write(unit, top + vec2(1.2, -1.1) * em, 0.5, em, LABEL);
    }
}
