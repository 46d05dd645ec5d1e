//! What the programs that take each format accept.

use super::{Format, Stored};

const LARGEST_HALF: f32 = 65504.0;

impl Stored {
    /// Each way in which its file is past what the format's usual reader accepts.
    pub fn warnings(&self) -> Vec<String> {
        let [nx, ny, nz] = self.resolution;
        let (reader, longest, most) = match self.format {
            Format::Fga => ("Unreal", nx.max(ny).max(nz), 128),
            Format::Vf => ("Unity", nx.max(ny).max(nz), 2048),
            Format::Png | Format::Exr => ("a game engine", nx.max(ny * nz), 16384),
            Format::Flo => ("Middlebury's reader", nx.max(ny), 99_999),
            Format::Npy => return Vec::new(),
        };
        let mut warnings = Vec::new();
        if longest > most {
            warnings.push(format!(
                "it has {longest} cells along one axis, and {reader} accepts at most {most}"
            ));
        }
        let largest = self.values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        if matches!(self.format, Format::Fga | Format::Vf) && largest > LARGEST_HALF {
            warnings.push(format!(
                "it has a value of {largest}, and {reader}'s half floats end at {LARGEST_HALF}"
            ));
        }
        if self.format == Format::Fga && self.flat {
            warnings.push("its box has no thickness, which Unreal needs".into());
        }
        match self.vectors().filter(Option::is_none).count() {
            0 => {}
            count => warnings.push(format!("{count} of its vectors read as unknown")),
        }
        warnings
    }
}
