//! Maps to find ways on: Moving AI's .map and .scen files, and grey pictures.

use std::path::Path;

use wildwind_core::Problem;
use wildwind_core::nav::{Cell, Map};

use crate::disk::read_text;
use crate::{extension, field};

/// The largest .map and .scen files, in mebibytes.
const MAX_MAP: u64 = 1024;
const MAX_SCEN: u64 = 256;

/// A line, from 1, and what is wrong there.
type Fault = (usize, String);

/// Reads a Moving AI .map, or a .png in which black is a wall and any other grey is a cost.
pub fn read(path: &Path) -> Result<Map, Problem> {
    let in_file = |cause| Problem::new(format!("{}: {cause}", path.display()));
    match extension(path).as_str() {
        "map" => parse_map(&read_text(path, MAX_MAP)?).map_err(|fault| at_line(path, fault)),
        "png" => from_picture(&field::read(path)?).map_err(in_file),
        _ => Err(in_file("a map ends in .map or .png".into())),
    }
}

/// Reads the start and the goal of each problem in a Moving AI .scen file, which must be for `map`.
pub fn read_problems(path: &Path, map: &Map) -> Result<Vec<[Cell; 2]>, Problem> {
    let text = read_text(path, MAX_SCEN)?;
    let is_version = |line: &str| words(line).next().is_some_and(|word| is(word, "version"));
    let problems = lines(&text).filter(|(_, line)| !is_version(line)).map(|(number, line)| {
        problem(line, map).map_err(|message| at_line(path, (number, message)))
    });
    let problems: Vec<_> = problems.collect::<Result<_, _>>()?;
    if problems.is_empty() {
        return Err(Problem::new(format!("{}: it has no problems", path.display())));
    }
    Ok(problems)
}

fn at_line(path: &Path, (line, message): Fault) -> Problem {
    Problem::new(format!("{}, line {line}: {message}", path.display()))
}

/// The lines that are not blank, trimmed, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split_whitespace()
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

/// The start of a line, to quote.
fn excerpt(line: &str) -> String {
    format!("{:?}", &line[..line.floor_char_boundary(40)])
}

fn parse_map(text: &str) -> Result<Map, Fault> {
    let mut lines = lines(text);
    let (mut last, size @ [width, height]) = header(&mut lines)?;
    let cells = Map::cells(size.map(|side| side as u64)).map_err(|fault| (last, fault.message))?;
    let mut costs = Vec::with_capacity(cells.min(text.len()));
    for (number, row) in lines {
        if costs.len() == cells {
            return Err((number, format!("there are more rows than the height of {height}")));
        }
        for (x, letter) in row.chars().enumerate() {
            costs.push(letter_cost(letter).ok_or_else(|| {
                let known = "open ground is . G or S, and a wall is @ O T or W";
                (number, format!("{letter:?} in column {} is not a map's letter: {known}", x + 1))
            })?);
        }
        if row.len() != width {
            return Err((
                number,
                format!("the row has {} cells, but the width is {width}", row.len()),
            ));
        }
        last = number;
    }
    if costs.len() < cells {
        let rows = costs.len() / width;
        return Err((last, format!("the map ends after {rows} rows, but the height is {height}")));
    }
    Map::new(size, &costs).map_err(|fault| (last, fault.message))
}

fn letter_cost(letter: char) -> Option<u8> {
    match letter {
        '.' | 'G' | 'S' => Some(1),
        '@' | 'O' | 'T' | 'W' => Some(0),
        _ => None,
    }
}

/// Reads as far as the line `map`. Gives that line's number, and the width and height.
fn header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, [usize; 2]), Fault> {
    let (mut size, mut last) = ([None; 2], 1);
    for (number, line) in lines {
        last = number;
        let axis = |key| ["width", "height"].iter().position(|name| is(key, name));
        match words(line).take(3).collect::<Vec<_>>()[..] {
            [key, _] if is(key, "type") => {}
            [key, value] if let Some(axis) = axis(key) => {
                let side = value.parse().map_err(|_| {
                    (number, format!("the {key} must be a whole number, not {}", excerpt(value)))
                })?;
                if size[axis].replace(side).is_some() {
                    return Err((number, format!("the {key} is given twice")));
                }
            }
            [key] if is(key, "map") => {
                let missing = || (number, "the height and the width must come before `map`".into());
                return Ok((number, size[0].zip(size[1]).ok_or_else(missing)?.into()));
            }
            _ => {
                let expected = "expected `type octile`, `height H`, `width W` or `map`";
                return Err((number, format!("{expected}, found {}", excerpt(line))));
            }
        }
    }
    Err((last, "the file ends before the line `map`".into()))
}

fn problem(line: &str, map: &Map) -> Result<[Cell; 2], String> {
    // Counted from the end, since the map's name may have spaces in it.
    let [_, goal_y, goal_x, start_y, start_x, height, width, _, _] =
        words(line).rev().take(9).collect::<Vec<_>>()[..]
    else {
        let columns = "bucket, map, width, height, start x, start y, goal x, goal y and length";
        return Err(format!(
            "expected {columns}, with tabs or spaces between, found {}",
            excerpt(line)
        ));
    };
    let pair = |name: &str, x: &str, y: &str| match (x.parse(), y.parse()) {
        (Ok(x), Ok(y)) => Ok([x, y]),
        _ => Err(format!(
            "the {name} must be two whole numbers, not {} and {}",
            excerpt(x),
            excerpt(y)
        )),
    };
    let (size, own @ [own_width, own_height]) = (pair("map's size", width, height)?, map.size());
    if size != own {
        return Err(format!(
            "the problem is for a map of {width} x {height}, but this one is {own_width} x {own_height}"
        ));
    }
    let ends = [pair("start", start_x, start_y)?, pair("goal", goal_x, goal_y)?];
    for (role, cell) in ["start", "goal"].into_iter().zip(ends) {
        map.check_open(role, cell).map_err(|fault| fault.message)?;
    }
    Ok(ends)
}

fn from_picture(picture: &field::Stored) -> Result<Map, String> {
    let [width, height, _] = picture.resolution;
    let mut costs = Vec::with_capacity(width * height);
    for (index, pixel) in picture.values.chunks_exact(picture.channels).enumerate() {
        if matches!(*pixel, [red, green, blue, ..] if red != green || red != blue) {
            let (x, y) = (index % width, index / width);
            return Err(format!("the pixel {x},{y} is coloured, and a map must be grey"));
        }
        // Sixteen bits are scaled to eight, and only black is a wall.
        let grey = if picture.depth == 16 { (pixel[0] / 257.0).round() } else { pixel[0] };
        costs.push((grey as u8).max(u8::from(pixel[0] > 0.0)));
    }
    Map::new([width, height], &costs).map_err(|fault| fault.message)
}
