//! Middlebury's .flo: a tag, two `i32` sizes, and the vectors.

use super::{Format, Stored, floats};

const TAG: &[u8] = b"PIEH";

pub(super) fn is_unknown(value: f32) -> bool {
    value.is_nan() || value.abs() > 1e9
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored, String> {
    let (header, body) =
        bytes.split_first_chunk::<12>().ok_or("it is truncated: its header needs 12 bytes")?;
    if !header.starts_with(TAG) {
        return Err("it is not a Middlebury flow file, which starts with PIEH".into());
    }
    let [width, height] = [1, 2].map(|word| i32::from_le_bytes(header.as_chunks().0[word]));
    let values = floats(body, [width.into(), height.into(), 1], 2)?;
    Ok(Stored::new(Format::Flo, [width as usize, height as usize, 1], 2, values))
}

pub(super) fn write(stored: &Stored) -> Vec<u8> {
    let sides = stored.resolution[..2].iter().flat_map(|&side| (side as i32).to_le_bytes());
    let values = stored.values.iter().flat_map(|value| value.to_le_bytes());
    TAG.iter().copied().chain(sides).chain(values).collect()
}
