//! Reads arrays back with a library that had no part in writing them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use npyz::NpyFile;

pub type Arrays = BTreeMap<String, Array>;

#[derive(Debug, PartialEq)]
pub struct Array {
    /// As NumPy writes it, such as `<f4`.
    pub dtype: String,
    pub shape: Vec<u64>,
    pub values: Vec<f32>,
}

impl Array {
    pub fn read(reader: impl Read) -> Self {
        let file = NpyFile::new(reader).unwrap();
        let (dtype, shape) = (file.dtype().descr().replace('\'', ""), file.shape().to_vec());
        let values = match &*dtype {
            "|b1" => file.into_vec::<bool>().unwrap().into_iter().map(f32::from).collect(),
            _ => file.into_vec().unwrap(),
        };
        Self { dtype, shape, values }
    }

    pub fn frame(&self, number: usize) -> &[f32] {
        let length = self.values.len() / self.shape[0] as usize;
        &self.values[number * length..][..length]
    }
}

pub fn read(path: &Path) -> Arrays {
    let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    let count = zip.len();
    let array = |index| {
        let file = zip.by_index(index).unwrap();
        let name = file.enclosed_name().unwrap().to_str().unwrap().to_owned();
        (name.strip_suffix(".npy").unwrap().into(), Array::read(file))
    };
    (0..count).map(array).collect()
}

pub fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}
