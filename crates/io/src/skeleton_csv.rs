//! A tree's skeleton as a table: `parent,x,y,z,radius`.

use csv::{ReaderBuilder, StringRecord, Trim};
use glam::Vec3;
use wildwind_core::tree::{Point, Skeleton};

const COLUMNS: [&str; 5] = ["parent", "x", "y", "z", "radius"];

/// Spreadsheets save with whichever of these their locale likes.
const DELIMITERS: [u8; 3] = *b",;\t";

/// What the row of titles says about the rows under it.
struct Header {
    /// Where each of [`COLUMNS`] is.
    places: [usize; 5],
    width: usize,
}

/// Reads a skeleton. A fault comes with its line.
pub(crate) fn parse(text: &str) -> Result<Skeleton, (usize, String)> {
    let table = DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = rows(text, delimiter);
        Some((rows.find_map(|(_, row)| header(&row))?, rows))
    });
    let (header, rows) = table.ok_or_else(|| {
        (1, format!("expected a row that names the columns {}, once each", COLUMNS.join(", ")))
    })?;
    let (mut lines, mut points) = (Vec::new(), Vec::new());
    for (line, row) in rows.filter(|(_, row)| !row[0].starts_with('#')) {
        let index = points.len();
        points.push(point(index, &row, &header).map_err(|fault| in_row(line, index, &fault))?);
        lines.push(line);
    }
    Skeleton::new(points).map_err(|(index, fault)| match lines[..] {
        [] => (1, fault),
        _ => in_row(lines[index], index, &fault),
    })
}

/// Rows are counted as `parent` counts them, from the root's 0.
fn in_row(line: usize, index: usize, fault: &str) -> (usize, String) {
    (line, format!("{fault} (row {index})"))
}

/// The rows that are not blank, each with its line.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // Valid text read from memory, with any number of fields, cannot fail.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    records.filter(|row| row.iter().any(|field| !field.is_empty())).filter_map(|row| {
        // A row's position is the end of the row before, ahead of any line ends and blank lines.
        let position = row.position()?;
        let skipped = text.as_bytes()[position.byte() as usize..]
            .iter()
            .take_while(|byte| b"\r\n".contains(byte));
        Some((position.line() as usize + skipped.filter(|&&byte| byte == b'\n').count(), row))
    })
}

fn header(row: &StringRecord) -> Option<Header> {
    // NumPy's `savetxt` writes the titles as a comment.
    let titles = || row.iter().map(|title| title.trim_start_matches(['#', ' ']));
    let mut places = [0; 5];
    for (place, name) in places.iter_mut().zip(COLUMNS) {
        let mut found = titles().enumerate().filter(|(_, title)| title.eq_ignore_ascii_case(name));
        *place = found.next().filter(|_| found.next().is_none())?.0;
    }
    Some(Header { places, width: row.len() })
}

fn point(index: usize, row: &StringRecord, header: &Header) -> Result<Point, String> {
    let Header { places, width } = *header;
    if row.iter().skip(width).any(|field| !field.is_empty()) {
        return Err(format!("the row has {} values, but there are {width} columns", row.len()));
    }
    let number = |column: usize| {
        let text = row.get(places[column]).unwrap_or_default();
        let hint = if text.contains(',') { "; write decimals with a point" } else { "" };
        let number = text.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| {
            format!("expected a number for `{}`, found {text:?}{hint}", COLUMNS[column])
        })
    };
    let parent = match (index, number(0)?) {
        (0, -1.0) => 0,
        (0, _) => return Err("the first row is the root, so its parent must be -1".into()),
        (_, parent) if parent as u32 as f32 == parent => parent as u32,
        _ => return Err("the parent must be the number of an earlier row, counted from 0".into()),
    };
    Ok(Point {
        parent,
        position: Vec3::new(number(1)?, number(2)?, number(3)?),
        radius: number(4)?,
        ..Point::default()
    })
}
