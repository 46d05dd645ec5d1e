//! What the shapes of NumPy arrays mean as fields.

use std::io;

use wildwind_core::param::Array;

use super::{Format, Stored, cells};
use crate::npy;

pub(super) fn read(Array { shape, values }: Array) -> Result<Stored, String> {
    let (resolution, channels, flat) = match shape[..] {
        [nz, ny, nx, channels @ (1 | 3)] => ([nx, ny, nz], channels, false),
        [rows, columns, channels @ 1..=3] => ([columns, rows, 1], channels, true),
        [nz, ny, nx] => ([nx, ny, nz], 1, false),
        [rows, columns] => ([columns, rows, 1], 1, true),
        _ => {
            return Err(format!(
                "expected the shape (nz, ny, nx, 3), (nz, ny, nx), (rows, columns, 2 or 3) or \
                 (rows, columns), found {shape:?}"
            ));
        }
    };
    cells(resolution.map(|side| side as i64))?;
    Ok(Stored { flat, ..Stored::new(Format::Npy, resolution, channels, values) })
}

pub(super) fn write(stored: &Stored) -> io::Result<Vec<u8>> {
    let [nx, ny, nz] = stored.resolution.map(|side| side as u64);
    let mut shape = if stored.flat { vec![ny, nx] } else { vec![nz, ny, nx] };
    // Without a last axis of one, a narrow 3D scalar would read as 2D vectors.
    if !stored.is_scalar() || !stored.flat && nx <= 3 {
        shape.push(stored.channels as u64);
    }
    npy::to_bytes(&shape, stored.values.iter().copied())
}
