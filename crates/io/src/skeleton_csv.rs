//! A tree's skeleton as a table: `parent,x,y,z,radius`.

use csv::{ReaderBuilder, StringRecord, Trim};
use glam::Vec3;
use wildwind_core::tree::{Point, Skeleton};

const COLUMNS: [&str; 5] = ["parent", "x", "y", "z", "radius"];

/// Reads a skeleton. A fault comes with its line.
pub(crate) fn parse(text: &str) -> Result<Skeleton, (usize, String)> {
    // Spreadsheets save with whichever of these their locale likes.
    let mut tables = [b',', b';', b'\t'].into_iter().map(|delimiter| rows(text, delimiter));
    let header = |mut rows: Rows<'_>| Some((columns(&rows.next()?.1)?, rows.collect::<Vec<_>>()));
    let Some((columns, rows)) = tables.find_map(header) else {
        let line = rows(text, b',').next().map_or(1, |(line, _)| line);
        return Err((
            line,
            format!("the first row must name the columns {}, once each", COLUMNS.join(", ")),
        ));
    };
    let points = rows
        .iter()
        .enumerate()
        .map(|(index, (line, row))| point(index, row, columns).map_err(|fault| (*line, fault)));
    let skeleton = Skeleton::new(points.collect::<Result<_, _>>()?);
    skeleton.map_err(|(index, message)| (rows.get(index).map_or(1, |(line, _)| *line), message))
}

type Rows<'a> = Box<dyn Iterator<Item = (usize, StringRecord)> + 'a>;

/// The rows that are not blank, each with its line.
fn rows(text: &str, delimiter: u8) -> Rows<'_> {
    let mut reader = ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .comment(Some(b'#'));
    // Valid text read from memory, with any number of fields, cannot fail.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let with_line = |row: StringRecord| {
        // A row's position is the end of the row before, ahead of any line ends and blank lines.
        let (line, byte) = row
            .position()
            .map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let skipped = text.bytes().skip(byte).take_while(|byte| b"\r\n".contains(byte));
        (line + skipped.filter(|&byte| byte == b'\n').count(), row)
    };
    Box::new(records.filter(|row| row.iter().any(|field| !field.is_empty())).map(with_line))
}

/// Where each of [`COLUMNS`] is, and how many columns there are.
fn columns(header: &StringRecord) -> Option<([usize; 5], usize)> {
    let mut places = [0; 5];
    for (place, name) in places.iter_mut().zip(COLUMNS) {
        let mut found =
            header.iter().enumerate().filter(|(_, title)| title.eq_ignore_ascii_case(name));
        *place = found.next().filter(|_| found.next().is_none())?.0;
    }
    Some((places, header.len()))
}

fn point(
    index: usize,
    row: &StringRecord,
    (places, width): ([usize; 5], usize),
) -> Result<Point, String> {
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
        leaf_area: 0.0,
    })
}
