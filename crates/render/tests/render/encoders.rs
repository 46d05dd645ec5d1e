//! Files decode to the pictures that went in.

use std::io::{self, Cursor, Write};

use wildwind_render::{Error, Movie, Picture, gif, mp4, write_png};

use crate::props::difference;

const SIZE: [u32; 2] = [96, 64];

/// A sky's gradient, with a red block that moves from frame to frame.
fn picture(frame: u32) -> Picture {
    let [width, height] = SIZE;
    let pixel = |index: u32| match (index % width, index / width) {
        (x, 16..32) if (2 * frame..2 * frame + 16).contains(&x) => [255, 0, 0, 255],
        (x, y) => [60 + x + y, 110 + 2 * y, 200 + y / 2, 255].map(|part| part as u8),
    };
    Picture { width, height, rgba: (0..width * height).flat_map(pixel).collect() }
}

fn record(mut movie: Box<dyn Movie + '_>, frames: u32) -> Result<(), Error> {
    (0..frames).try_for_each(|frame| movie.add(&picture(frame)))?;
    movie.finish()
}

#[test]
fn a_png_is_exact() {
    let mut file = Vec::new();
    write_png(&picture(3), &mut file).unwrap();
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut rgba = vec![0; picture(3).rgba.len()];
    decoder.read_info().unwrap().next_frame(&mut rgba).unwrap();
    assert!(rgba == picture(3).rgba);
}

#[test]
fn a_gif_loops_keeps_time_and_does_not_flicker() {
    let mut file = Vec::new();
    record(gif(&mut file, SIZE, 30.0).unwrap(), 30).unwrap();
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let decoder = options.read_info(file.as_slice()).unwrap();
    assert_eq!(decoder.repeat(), ::gif::Repeat::Infinite);
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.len(), 30);
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100);
    let below_block = 4 * 32 * SIZE[0] as usize;
    for (index, frame) in (0..).zip(&frames) {
        assert!(difference(&frame.buffer, &picture(index).rgba) < 2.5);
        assert!(frame.buffer[below_block..] == frames[0].buffer[below_block..]);
    }
}

#[test]
fn a_gif_takes_new_colours_after_a_cut() {
    let green = Picture { rgba: [20, 160, 40, 255].repeat(96 * 64), ..picture(0) };
    let mut file = Vec::new();
    let mut movie = gif(&mut file, SIZE, 10.0).unwrap();
    movie.add(&green).unwrap();
    record(movie, 1).unwrap();
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    for (frame, source) in
        options.read_info(file.as_slice()).unwrap().into_iter().zip([green, picture(0)])
    {
        assert!(difference(&frame.unwrap().buffer, &source.rgba) < 2.5);
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused_at_the_start() {
    for (size, fps) in [([0, 8], 30.0), ([70_000, 8], 30.0), (SIZE, 60.0), (SIZE, f64::NAN)] {
        assert!(gif(io::sink(), size, fps).err().unwrap().is_bad_input());
    }
    for (size, fps) in [([97, 64], 30.0), ([8, 8], 30.0), ([4096, 2160], 30.0), (SIZE, 0.0)] {
        assert!(mp4(io::sink(), size, fps).err().unwrap().is_bad_input());
    }
    assert!(gif(io::sink(), [8, 8], 30.0).unwrap().add(&picture(0)).is_err());
}

/// Takes everything, and then fails to flush.
struct FullDisk;

impl Write for FullDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Err(io::ErrorKind::StorageFull.into())
    }
}

#[test]
fn a_failed_flush_is_reported() {
    assert!(matches!(write_png(&picture(0), FullDisk), Err(Error::Io(_))));
    assert!(matches!(record(gif(FullDisk, SIZE, 30.0).unwrap(), 1), Err(Error::Io(_))));
    #[cfg(feature = "mp4")]
    assert!(matches!(record(mp4(FullDisk, SIZE, 30.0).unwrap(), 1), Err(Error::Io(_))));
}

#[cfg(feature = "mp4")]
mod h264 {
    use openh264::decoder::Decoder;
    use openh264::formats::YUVSource;

    use super::*;

    fn number(bytes: &[u8]) -> usize {
        bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }

    /// Where the contents of the first box of this kind start.
    fn find(file: &[u8], kind: &[u8; 4]) -> usize {
        file.windows(4).position(|window| window == kind).unwrap() + 4
    }

    /// Takes a unit that follows its length off the front of `bytes`, and gives it a start code.
    fn take_unit(bytes: &mut &[u8], length_bytes: usize) -> Vec<u8> {
        let length = number(bytes.split_off(..length_bytes).unwrap());
        [&[0, 0, 0, 1], bytes.split_off(..length).unwrap()].concat()
    }

    #[test]
    fn an_mp4_holds_every_frame_in_bt709() {
        let mut file = Vec::new();
        record(mp4(&mut file, SIZE, 24.0).unwrap(), 12).unwrap();
        assert!(find(&file, b"moov") < find(&file, b"mdat"), "a player can start at once");
        let header = &file[find(&file, b"mdhd")..];
        assert_eq!(2 * number(&header[16..20]), number(&header[12..16]), "it lasts half a second");

        let mut decoder = Decoder::new().unwrap();
        let mut settings = &file[find(&file, b"avcC") + 6..];
        decoder.decode(&take_unit(&mut settings, 2)).unwrap();
        decoder.decode(&take_unit(&mut &settings[1..], 2)).unwrap();
        let mut samples = &file[find(&file, b"mdat")..];
        let mut frames = 0;
        let mut check = |yuv: &dyn YUVSource| {
            let (x, y) = (2 * frames + 12, 24);
            let (luma_stride, chroma_stride, _) = yuv.strides();
            let chroma = y / 2 * chroma_stride + x / 2;
            let found = [yuv.y()[y * luma_stride + x], yuv.u()[chroma], yuv.v()[chroma]];
            // Pure red in BT.709; in BT.601 it is 81, 90, 240.
            assert!(difference(&found, &[63, 102, 240]) < 4.0, "{found:?} in frame {frames}");
            frames += 1;
        };
        while !samples.is_empty() {
            decoder.decode(&take_unit(&mut samples, 4)).unwrap().inspect(|yuv| check(yuv));
        }
        decoder.flush_remaining().unwrap().iter().for_each(|yuv| check(yuv));
        assert_eq!(frames, 12);
    }

    #[test]
    fn the_extremes_of_size_and_rate_encode() {
        for (width, height, fps) in [(16, 16, 0.01), (18, 2160, 1000.0), (3840, 2160, 60.0)] {
            let mut movie = mp4(io::sink(), [width, height], fps).unwrap();
            let grey = Picture { width, height, rgba: vec![128; (4 * width * height) as usize] };
            movie.add(&grey).and_then(|()| movie.add(&grey)).and_then(|()| movie.finish()).unwrap();
        }
    }
}
