//! Unreal's .fga: the sizes, the box and the vectors, as text with commas.

use std::fmt::Write;

use glam::Vec3;

use super::{Format, Stored, cells};

pub(super) fn read(text: &str) -> Result<Stored, String> {
    let mut numbers =
        text.trim_start_matches('\u{feff}').lines().zip(1..).flat_map(|(text, line)| {
            let words = text.split(|c: char| c == ',' || c.is_whitespace());
            words.filter(|word| !word.is_empty()).map(move |word| number(word, line))
        });
    let header: Vec<f32> = numbers.by_ref().take(9).collect::<Result<_, _>>()?;
    let [nx, ny, nz, x0, y0, z0, x1, y1, z1] = header[..] else {
        return Err(
            "it is truncated: it must start with three sizes and a box's two corners".into()
        );
    };
    if [nx, ny, nz].iter().any(|side| side.fract() != 0.0) {
        return Err(format!("the sizes {nx}, {ny} and {nz} must be whole numbers"));
    }
    let needed = 3 * cells([nx, ny, nz].map(|side| side as i64))?;
    let (min, max) = (Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1));
    let flat = nz == 1.0 && z0 == z1;
    if !(x0 < x1 && y0 < y1 && (z0 < z1 || flat)) {
        return Err(format!("the box's maximum {max} must be above its minimum {min}"));
    }
    let values: Vec<f32> = numbers.collect::<Result<_, _>>()?;
    if values.len() != needed {
        let held = values.len();
        let cause = if held < needed { "it is truncated" } else { "it is too long" };
        return Err(format!(
            "{cause}: {nx} x {ny} x {nz} cells need {needed} values, but it has {held}"
        ));
    }
    let stored = Stored::new(Format::Fga, [nx, ny, nz].map(|side| side as usize), 3, values);
    Ok(Stored { bounds: Some([min, max]), flat, ..stored })
}

fn number(word: &str, line: usize) -> Result<f32, String> {
    word.parse().ok().filter(|value: &f32| value.is_finite()).ok_or_else(|| {
        let word: String = word.chars().take(40).flat_map(char::escape_debug).collect();
        format!("line {line}: `{word}` is not a finite number")
    })
}

/// It ends at the last comma, since Unreal warns of anything after that, even a newline.
pub(super) fn write(stored: &Stored) -> Result<Vec<u8>, String> {
    let corners = stored.bounds.filter(|[min, max]| min.is_finite() && max.is_finite());
    let corners = corners.ok_or("a .fga needs a finite box")?;
    let [nx, ny, nz] = stored.resolution;
    let mut text = format!("{nx},{ny},{nz},");
    for Vec3 { x, y, z } in corners.into_iter().chain(stored.vectors().flatten()) {
        write!(text, "\n{x},{y},{z},").map_err(|error| error.to_string())?;
    }
    Ok(text.into_bytes())
}
