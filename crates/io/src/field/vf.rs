//! Unity's .vf: a tag, three `u16` sizes, and the values.

use super::{Format, Stored, floats};

pub(super) fn read(bytes: &[u8]) -> Result<Stored, String> {
    let (header, body) =
        bytes.split_first_chunk::<10>().ok_or("it is truncated: its header needs 10 bytes")?;
    let channels = match &header[..4] {
        b"VF_V" => 3,
        b"VF_F" => 1,
        _ => return Err("it is not a Unity field, which starts with VF_V or VF_F".into()),
    };
    let sides = [4, 6, 8].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
    let values = floats(body, sides.map(i64::from), channels)?;
    Ok(Stored::new(Format::Vf, sides.map(usize::from), channels, values))
}

pub(super) fn write(stored: &Stored) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::from(if stored.is_scalar() { b"VF_F" } else { b"VF_V" });
    for side in stored.resolution {
        let past = |_| format!("{side} cells along one axis are past a .vf's limit of 65535");
        bytes.extend(u16::try_from(side).map_err(past)?.to_le_bytes());
    }
    bytes.extend(stored.values.iter().flat_map(|value| value.to_le_bytes()));
    Ok(bytes)
}
