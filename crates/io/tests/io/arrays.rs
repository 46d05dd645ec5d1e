//! NumPy's .npy files.

use npyz::half::f16;
use npyz::{DType, Order, Serialize, WriteOptions, WriterBuilder};
use wildwind_core::Problem;
use wildwind_core::param::Array;

fn saved<T: Serialize>(kind: &str, order: Order, shape: &[u64], values: &[T]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let options = WriteOptions::new().dtype(DType::Plain(kind.parse().unwrap())).order(order);
    let mut writer = options.shape(shape).writer(&mut bytes).begin_nd().unwrap();
    values.iter().for_each(|value| writer.push(value).unwrap());
    writer.finish().unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<Array, Problem> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    wildwind_io::npy::read(file.path())
}

#[test]
fn each_type_byte_order_and_layout_gives_the_same_array() {
    let expected = Array { shape: vec![2, 3], values: vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0] };
    for bytes in [
        saved("<f4", Order::C, &[2, 3], &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]),
        saved("<f2", Order::C, &[2, 3], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f16::from_f32)),
        saved(">f8", Order::C, &[2, 3], &[1f64, 2.0, 3.0, 4.0, 5.0, 6.0]),
        saved("<i4", Order::C, &[2, 3], &[1i32, 2, 3, 4, 5, 6]),
        saved("<i8", Order::Fortran, &[2, 3], &[1i64, 4, 2, 5, 3, 6]),
    ] {
        assert_eq!(read(&bytes).unwrap(), expected);
    }
}

#[test]
fn a_faulty_file_is_refused_with_the_cause() {
    let whole = saved("<f4", Order::C, &[4], &[0f32; 4]);
    for (bytes, expected) in [
        (saved("<f4", Order::C, &[2, 2], &[0.0, 0.0, f32::NAN, 0.0]), "at [1, 0] is NaN"),
        (saved("|u1", Order::C, &[1], &[0u8]), "save them as float32"),
        (whole[..whole.len() - 1].into(), "needs 16 bytes of values, but it has 15"),
        (b"1,2,3\n".into(), "not a NumPy .npy file"),
        (Vec::new(), "not a NumPy .npy file"),
    ] {
        let message = read(&bytes).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}
