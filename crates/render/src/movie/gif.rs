//! Animated GIF.

use std::io::Write;

use super::palette::Palette;
use super::{Movie, check_fps};
use crate::{Error, Picture};

pub struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    palette: Palette,
    size: [u16; 2],
    fps: f64,
    frames: u32,
}

impl From<gif::EncodingError> for Error {
    fn from(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(error) => Self::Io(error),
            other => Self::encoder(other),
        }
    }
}

impl<W: Write> Gif<W> {
    pub fn new(out: W, size: [u32; 2], fps: f64) -> Result<Self, Error> {
        let [Ok(width @ 1..), Ok(height @ 1..)] = size.map(u16::try_from) else {
            let [width, height] = size;
            return Err(Error::BadInput(format!(
                "a GIF needs a size from 1x1 to 65535x65535, not {width}x{height}"
            )));
        };
        // Browsers stretch a delay of under two hundredths of a second to a tenth.
        check_fps("a GIF", fps, 0.01..=50.0)?;
        let mut encoder = gif::Encoder::new(out, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, palette: Palette::default(), size: [width, height], fps, frames: 0 })
    }

    /// Rounding each frame's start, and not its length, keeps the average rate true.
    fn start_in_centiseconds(&self, frame: u32) -> f64 {
        (100.0 * f64::from(frame) / self.fps).round()
    }
}

impl<W: Write + Send> Movie for Gif<W> {
    fn add(&mut self, picture: &Picture) -> Result<(), Error> {
        picture.expect_size(self.size.map(u32::from))?;
        self.palette.adapt(picture);
        let [start, end] = [0, 1].map(|next| self.start_in_centiseconds(self.frames + next));
        self.encoder.write_frame(&gif::Frame {
            width: self.size[0],
            height: self.size[1],
            delay: (end - start) as u16,
            buffer: self.palette.dither(picture).into(),
            palette: Some(self.palette.bytes()),
            ..Default::default()
        })?;
        self.frames += 1;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}
