//! Encoders that turn pictures into a movie.

mod gif;
#[cfg(feature = "mp4")]
mod mp4;
mod palette;

use std::io::Write;
use std::ops::RangeInclusive;

use crate::{Error, Picture};

/// A movie that is being written.
pub trait Movie: Send {
    /// Appends a frame, which must have the movie's size.
    fn add(&mut self, picture: &Picture) -> Result<(), Error>;

    /// Completes the file and flushes it. A movie that is dropped instead may not play.
    fn finish(self: Box<Self>) -> Result<(), Error>;
}

/// Starts a GIF that loops for ever.
pub fn gif<'a>(
    out: impl Write + Send + 'a,
    size: [u32; 2],
    fps: f64,
) -> Result<Box<dyn Movie + 'a>, Error> {
    Ok(Box::new(gif::Gif::new(out, size, fps)?))
}

/// Starts an H.264 movie in an MP4 file. Refuses in a build without the feature `mp4`.
#[cfg_attr(not(feature = "mp4"), expect(unused_variables))]
pub fn mp4<'a>(
    out: impl Write + Send + 'a,
    size: [u32; 2],
    fps: f64,
) -> Result<Box<dyn Movie + 'a>, Error> {
    #[cfg(feature = "mp4")]
    return Ok(Box::new(mp4::Mp4::new(out, size, fps)?));
    #[cfg(not(feature = "mp4"))]
    Err(Error::BadInput(
        "this build cannot write MP4, as its feature `mp4` is off: write a GIF or PNG frames"
            .into(),
    ))
}

fn check_fps(format: &str, fps: f64, allowed: RangeInclusive<f64>) -> Result<(), Error> {
    if allowed.contains(&fps) {
        return Ok(());
    }
    let (low, high) = allowed.into_inner();
    Err(Error::BadInput(format!("{format} needs an `fps` from {low} to {high}, not {fps}")))
}
