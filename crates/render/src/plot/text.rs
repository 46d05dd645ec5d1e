//! Labels and rules on a picture.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use glam::Vec2;

use super::canvas::mix;
use crate::Picture;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is whole")
});

/// The width of a line of text that is `size` pixels tall.
pub(super) fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|letter| FONT.as_scaled(size).h_advance(FONT.glyph_id(letter))).sum()
}

impl Picture {
    /// Writes a line whose middle is level with `at`. `align` is 0 to start there, and 1 to end there.
    pub(super) fn write(&mut self, text: &str, at: Vec2, align: f32, size: f32, color: [u8; 3]) {
        let mut pen = (at + Vec2::new(-align * width(text, size), 0.3 * size)).round();
        for id in text.chars().map(|letter| FONT.glyph_id(letter)) {
            if let Some(glyph) =
                FONT.outline_glyph(id.with_scale_and_position(size, point(pen.x, pen.y)))
            {
                let corner = glyph.px_bounds().min;
                // The root thickens the strokes, which look thin as light on dark.
                glyph.draw(|x, y, cover| {
                    self.dab(
                        corner.x as i64 + i64::from(x),
                        corner.y as i64 + i64::from(y),
                        color,
                        cover.min(1.0).sqrt(),
                    );
                });
            }
            pen.x += FONT.as_scaled(size).h_advance(id);
        }
    }

    /// Fills whole pixels.
    pub(super) fn block(&mut self, corner: Vec2, size: Vec2, color: [u8; 3]) {
        for y in 0..size.y as i64 {
            (0..size.x as i64)
                .for_each(|x| self.dab(corner.x as i64 + x, corner.y as i64 + y, color, 1.0));
        }
    }

    fn dab(&mut self, x: i64, y: i64, color: [u8; 3], opacity: f32) {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            mix(&mut self.rgba.as_chunks_mut().0[(y * width + x) as usize], color, opacity);
        }
    }
}
