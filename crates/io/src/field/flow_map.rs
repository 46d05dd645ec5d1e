//! PNG flow maps and grey pictures. Codes are taken as they are, whatever a colour chunk says.

use std::io::Cursor;

use glam::Vec2;
use png::{BitDepth, ColorType, Decoder, Encoder, EncodingError, Transformations};

use super::{Format, Stored, cells};

/// Deflate never packs more bytes than this into one.
const BEST_COMPRESSION: usize = 1032;

/// From -1 to 1. The range has no middle code, so both of those beside it are zero.
pub(super) fn decode(code: f32, white: f32) -> f32 {
    let doubled = 2.0 * code - white;
    if doubled.abs() <= 1.0 { 0.0 } else { doubled / white }
}

/// A vector that does not fit is shortened, since clamping each channel would turn it.
pub(super) fn encode(vector: Vec2, white: f32) -> Vec2 {
    let fitting = vector / vector.abs().max_element().max(1.0);
    ((fitting + 1.0) * (white / 2.0)).round()
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored, String> {
    let damaged = |error| format!("it is truncated, damaged or not a PNG ({error})");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = header.size();
    let pixels = cells([width.into(), height.into(), 1])?;
    if pixels * header.bits_per_pixel() / 8 > bytes.len() * BEST_COMPRESSION {
        let held = bytes.len();
        return Err(format!("it is truncated: {held} bytes cannot hold {width} x {height} pixels"));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut codes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut codes).map_err(damaged)?;
    let codes = &codes[..frame.buffer_size()];
    let values = match frame.bit_depth {
        BitDepth::Sixteen => {
            codes.as_chunks().0.iter().map(|&code| u16::from_be_bytes(code).into()).collect()
        }
        _ => codes.iter().map(|&code| code.into()).collect(),
    };
    let resolution = [frame.width as usize, frame.height as usize, 1];
    let stored = Stored::new(Format::Png, resolution, frame.color_type.samples(), values);
    Ok(Stored { depth: frame.bit_depth as u8, ..stored })
}

pub(super) fn write(stored: &Stored) -> Result<Vec<u8>, EncodingError> {
    let ([width, height, _], codes) = (stored.resolution, stored.values.iter());
    let (depth, codes): (_, Vec<u8>) = match stored.depth {
        16 => (BitDepth::Sixteen, codes.flat_map(|&code| (code as u16).to_be_bytes()).collect()),
        _ => (BitDepth::Eight, codes.map(|&code| code as u8).collect()),
    };
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_depth(depth);
    encoder.set_color(match stored.channels {
        1 => ColorType::Grayscale,
        2 => ColorType::GrayscaleAlpha,
        3 => ColorType::Rgb,
        _ => ColorType::Rgba,
    });
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&codes)?;
    writer.finish()?;
    Ok(bytes)
}
