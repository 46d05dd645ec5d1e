//! OpenEXR pictures. A 3D field is a stack of level slices, the lowest at the picture's top.

use std::io::Cursor;

use exr::meta::attribute::AttributeValue;
use exr::meta::header::Header;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, Error, FlatSamples, Image, Layer, LayerAttributes,
    ReadChannels, ReadLayers, Text, WritableImage, f16,
};

use super::{Format, Stored, cells};
use crate::npy::MAX_VALUES;

/// The attribute that counts a 3D field's slices.
const SLICES: &str = "slices";
/// What exporters call a vector's channels.
const VECTORS: [&[&str]; 5] =
    [&["R", "G", "B"], &["X", "Y", "Z"], &["R", "G"], &["X", "Y"], &["U", "V"]];

fn damaged(error: Error) -> String {
    match error {
        Error::NotSupported(what) => format!("this kind of EXR cannot be read ({what})"),
        _ => format!("it is truncated, damaged or not an EXR ({error})"),
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored, String> {
    check_before_unpacking(bytes)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes));
    let layer = image.map_err(damaged)?.layer_data;
    let (list, width, height) = (&layer.channel_data.list, layer.size.0, layer.size.1);
    let slices = match layer.attributes.other.get(&Text::from(SLICES)) {
        None => None,
        Some(&AttributeValue::I32(count)) if count > 0 && height % count as usize == 0 => {
            Some(count as usize)
        }
        Some(_) => return Err(format!("its `{SLICES}` must be an int that divides {height} rows")),
    };
    let names: Vec<String> = list.iter().map(|channel| channel.name.to_string()).collect();
    let picked = pick_channels(&names).ok_or_else(|| {
        format!("its channels are {}, and not R, G and B, or just one", names.join(", "))
    })?;
    let mut values = vec![0.0; width * height * picked.len()];
    for (place, channel) in picked.iter().enumerate() {
        let samples = channel.iter().flat_map(|&index| list[index].sample_data.values_as_f32());
        let places = values[place..].iter_mut().step_by(picked.len());
        places.zip(samples).for_each(|(value, sample)| *value = sample);
    }
    let is_half = |&index: &usize| matches!(list[index].sample_data, FlatSamples::F16(_));
    let depth = if picked.iter().flatten().all(is_half) { 16 } else { 32 };
    let resolution = [width, height / slices.unwrap_or(1), slices.unwrap_or(1)];
    let stored = Stored::new(Format::Exr, resolution, picked.len(), values);
    Ok(Stored { depth, flat: slices.is_none(), ..stored })
}

/// Checks the sizes, and that every block is there, before memory is taken for the pixels.
fn check_before_unpacking(bytes: &[u8]) -> Result<(), String> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(damaged)?;
    for Header { layer_size, channels, .. } in reader.headers() {
        let pixels = cells([layer_size.0 as i64, layer_size.1 as i64, 1])?;
        if pixels as u64 * channels.list.len() as u64 > MAX_VALUES {
            return Err(format!("its channels are past the limit of {MAX_VALUES} values"));
        }
    }
    reader
        .all_chunks(false)
        .map_err(damaged)?
        .try_for_each(|chunk| chunk.map(drop))
        .map_err(damaged)
}

/// The channels of a vector or a scalar, and then alpha if there is one. A missing blue is `None`.
fn pick_channels(names: &[String]) -> Option<Vec<Option<usize>>> {
    // Renderers put a layer's name in front, as in `ViewLayer.Combined.R`.
    let find = |wanted: &str| {
        let ends = |name: &String| name.rsplit('.').next().unwrap_or(name).to_uppercase() == wanted;
        names.iter().position(|name| name == wanted).or_else(|| names.iter().position(ends))
    };
    let whole = VECTORS.iter().find(|set| set.iter().all(|name| find(name).is_some()));
    let alpha = find("A").filter(|_| names.len() > 1);
    let mut picked = match whole {
        Some(set) => (0..3).map(|axis| set.get(axis).and_then(|name| find(name))).collect(),
        None if names.len() == 1 + usize::from(alpha.is_some()) => {
            vec![(0..names.len()).find(|&index| Some(index) != alpha)]
        }
        None => return None,
    };
    picked.extend(alpha.map(Some));
    Some(picked)
}

pub(super) fn write(stored: &Stored) -> Result<Vec<u8>, String> {
    if stored.depth == 16 && stored.values.iter().any(|value| value.abs() > f16::MAX.to_f32()) {
        return Err(format!("a value is past {}, the most that 16 bits hold", f16::MAX));
    }
    let names: &[&str] = if stored.is_scalar() { &["Y", "A"] } else { &["R", "G", "B", "A"] };
    let channels = names[..stored.channels].iter().enumerate().map(|(channel, &name)| {
        let values = stored.cells().map(|cell| cell[channel]);
        let samples = match stored.depth {
            16 => FlatSamples::F16(values.map(f16::from_f32).collect()),
            _ => FlatSamples::F32(values.collect()),
        };
        AnyChannel::new(name, samples)
    });
    let ([width, rows, slices], mut attributes) = (stored.resolution, LayerAttributes::default());
    if !stored.flat {
        attributes.other.insert(SLICES.into(), AttributeValue::I32(slices as i32));
    }
    let channels = AnyChannels::sort(channels.collect());
    let layer = Layer::new((width, rows * slices), attributes, Encoding::SMALL_LOSSLESS, channels);
    let mut bytes = Cursor::new(Vec::new());
    Image::from_layer(layer).write().to_buffered(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}
