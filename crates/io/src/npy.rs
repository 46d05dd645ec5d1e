//! NumPy's .npy arrays.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use npyz::half::f16;
use npyz::{DType, NpyFile, Order, TypeChar};
use wildwind_core::Problem;
use wildwind_core::param::Array;

use crate::disk::unreadable;

/// The most numbers in one array.
pub const MAX_VALUES: u64 = 1 << 29;

/// Reads an array of finite reals, or of signed whole numbers of 4 or 8 bytes, in any byte order and layout.
pub fn read(path: &Path) -> Result<Array, Problem> {
    let array = File::open(path).map(BufReader::new).and_then(read_from);
    let array = array.map_err(|error| unreadable(path, &error))?;
    match array.values.iter().position(|value| !value.is_finite()) {
        None => Ok(array),
        Some(flat) => {
            let (value, index) = (array.values[flat], index_of(flat, &array.shape));
            Err(Problem::new(format!(
                "{}: the value at {index:?} is {value}, not a finite number",
                path.display()
            )))
        }
    }
}

fn read_from(mut file: BufReader<File>) -> io::Result<Array> {
    let header = npyz::NpyHeader::from_reader(&mut file).map_err(|error| {
        io::Error::other(format!("it is not a NumPy .npy file of numbers ({error})"))
    })?;
    let DType::Plain(kind) = header.dtype() else {
        return Err(io::Error::other("it holds records, not numbers"));
    };
    let count = header.shape().iter().try_fold(1u64, |count, &side| count.checked_mul(side));
    let Some(count) = count.filter(|&count| count <= MAX_VALUES) else {
        return Err(io::Error::other(format!(
            "the shape {:?} is past the limit of {MAX_VALUES} values",
            header.shape()
        )));
    };
    let read: fn(_) -> _ = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 2) => |file| values(file, f16::to_f32),
        (TypeChar::Float, 4) => |file| values(file, |value: f32| value),
        (TypeChar::Float, 8) => |file| values(file, |value: f64| value as f32),
        (TypeChar::Int, 4) => |file| values(file, |value: i32| value as f32),
        (TypeChar::Int, 8) => |file| values(file, |value: i64| value as f32),
        _ => {
            return Err(io::Error::other(format!(
                "its values are `{kind}`; save them as float32 or float64"
            )));
        }
    };
    let shape: Vec<usize> = header.shape().iter().map(|&side| side as usize).collect();
    let held = file.get_ref().metadata()?.len().saturating_sub(file.stream_position()?);
    let needed = count * kind.size_field();
    if held != needed {
        return Err(io::Error::other(format!(
            "the shape {shape:?} needs {needed} bytes of values, but it has {held}"
        )));
    }
    let order = header.order();
    let values = read(NpyFile::with_header(header, file))?;
    Ok(Array {
        values: if order == Order::Fortran { from_fortran(&values, &shape) } else { values },
        shape,
    })
}

fn values<T: npyz::Deserialize>(
    file: NpyFile<impl Read>,
    convert: impl Fn(T) -> f32,
) -> io::Result<Vec<f32>> {
    file.data::<T>().map_err(io::Error::other)?.map(|value| value.map(&convert)).collect()
}

fn index_of(mut flat: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (place, side) in index.iter_mut().zip(shape).rev() {
        (*place, flat) = (flat % side, flat / side);
    }
    index
}

/// Reorders values whose first axis is fastest.
fn from_fortran(values: &[f32], shape: &[usize]) -> Vec<f32> {
    let source = |flat| {
        shape
            .iter()
            .rev()
            .fold((flat, 0), |(rest, at), side| (rest / side, at * side + rest % side))
            .1
    };
    (0..values.len()).map(|flat| values[source(flat)]).collect()
}

/// Starts an array of `f32`, or of booleans a byte each. Its values follow, last axis fastest.
pub fn write_header(out: &mut impl Write, flags: bool, shape: &[u64]) -> io::Result<()> {
    write_typed_header(out, if flags { "|b1" } else { "<f4" }, shape)
}

fn write_typed_header(out: &mut impl Write, kind: &str, shape: &[u64]) -> io::Result<()> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({sides})}}");
    let length = (text.len() + 11).next_multiple_of(64) - 10;
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{text:<0$}", length - 1)
}

/// A whole file of `f32`, last axis fastest.
pub fn to_bytes(shape: &[u64], values: impl IntoIterator<Item = f32>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_header(&mut bytes, false, shape)?;
    bytes.extend(values.into_iter().flat_map(f32::to_le_bytes));
    Ok(bytes)
}

/// A whole file of `f64`, last axis fastest.
pub fn doubles_to_bytes(
    shape: &[u64],
    values: impl IntoIterator<Item = f64>,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_typed_header(&mut bytes, "<f8", shape)?;
    bytes.extend(values.into_iter().flat_map(f64::to_le_bytes));
    Ok(bytes)
}
