//! Exporters. Each sees only frames.

mod npz;
mod obj;

use std::io;

pub use npz::Npz;
pub use obj::Obj;
use wildwind_core::frame::Frame;

/// Writes a run, frame by frame.
pub trait Exporter {
    /// Adds the next frame.
    fn add(&mut self, frame: &Frame) -> io::Result<()>;

    /// Completes the file.
    fn finish(self: Box<Self>) -> io::Result<()>;
}
