//! Field files, built by hand from each format's rules.

use std::path::Path;

use exr::prelude::f16;
use glam::{Vec3, vec3};
use png::{BitDepth, ColorType};
use wildwind_core::Problem;
use wildwind_core::field::Grid;
use wildwind_io::field::{self, Format, Stored};
use wildwind_io::npy;

fn with<T>(read: fn(&Path) -> Result<T, Problem>, name: &str, bytes: &[u8]) -> Result<T, Problem> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read(&folder.path().join(name))
}

fn grid(name: &str, bytes: &[u8]) -> Grid {
    with(field::read_grid, name, bytes).unwrap()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn vf(tag: &[u8], sides: [u16; 3], values: &[f32]) -> Vec<u8> {
    [tag, sides.map(u16::to_le_bytes).as_flattened(), &floats(values)].concat()
}

fn flo(sides: [i32; 2], values: &[f32]) -> Vec<u8> {
    [&202021.25f32.to_le_bytes(), sides.map(i32::to_le_bytes).as_flattened(), &floats(values)]
        .concat()
}

fn png(size: [u32; 2], color: ColorType, depth: BitDepth, codes: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 128, 9, 127, 0, 9]);
    }
    let mut writer = encoder.write_header().unwrap();
    if codes.is_empty() { Ok(()) } else { writer.write_image_data(codes) }.unwrap();
    drop(writer);
    bytes
}

fn exr(pixel: impl Fn(usize, usize) -> (f16, f16, f16, f16) + Sync) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    exr::prelude::write_rgba_file(file.path(), 3, 2, pixel).unwrap();
    std::fs::read(file).unwrap()
}

/// Values from -0.5 to 0.5 that follow no pattern along any axis.
fn scattered(resolution: [usize; 3], scalar: bool) -> Grid {
    let mut grid = Grid::zeros(resolution).unwrap();
    (grid.scalar, grid.flat) = (scalar, resolution[1] == 1);
    let number = |index: usize| (index * index * 7919 % 1009) as f32 / 1009.0 - 0.5;
    for (index, value) in grid.values_mut().iter_mut().enumerate() {
        let vector = Vec3::from([1, 2, 3].map(|axis| number(3 * index + axis)));
        *value = if scalar { Vec3::splat(vector.x.abs()) } else { vector };
    }
    grid
}

#[test]
fn unreal_is_z_up_in_centimetres_however_the_text_is_laid_out() {
    let clean = "1,1,2,\n-100,-200,-300,\n100,200,300,\n100,200,300,\n0,0,-50,";
    let read = grid("a.fga", clean.as_bytes());
    assert_eq!((read.resolution(), read.max), ([1, 2, 1], vec3(1.0, 3.0, 2.0)));
    assert_eq!(read.values(), [vec3(1.0, 3.0, 2.0), vec3(0.0, -0.5, 0.0)]);
    assert_eq!(
        Stored::from_grid(&read, Format::Fga, 32).unwrap().to_bytes().unwrap(),
        clean.as_bytes()
    );
    let loose =
        "\u{feff}1.000000, 1, 2.0,\r\n-1e2,-200,-300,100,200,300,\r\n+1E+02,200,300,0,0,-50\r\n";
    assert_eq!(grid("A.FGA", loose.as_bytes()), read);
}

#[test]
fn unity_mirrors_x() {
    let read = grid("a.vf", &vf(b"VF_V", [2, 1, 1], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    assert_eq!(read.values(), [vec3(-4.0, 5.0, 6.0), vec3(-1.0, 2.0, 3.0)]);
    let distances = grid("a.vf", &vf(b"VF_F", [2, 1, 1], &[1.0, -2.0]));
    assert_eq!((distances.scalar, distances.values()), (true, &[-2.0, 1.0].map(Vec3::splat)[..]));
}

#[test]
fn pictures_lie_on_the_ground_with_their_top_at_the_lowest_z() {
    let deep = [255, 255, 128, 0, 0, 0, 127, 255, 0, 0, 0, 0];
    for (name, bytes) in [
        ("a.png", png([1, 2], ColorType::Rgb, BitDepth::Eight, &[255, 128, 9, 127, 0, 9])),
        ("a.png", png([1, 2], ColorType::Rgb, BitDepth::Sixteen, &deep)),
        ("a.png", png([1, 2], ColorType::Indexed, BitDepth::One, &[0, 128])),
        ("a.flo", flo([1, 2], &[1.0, 0.0, 0.0, -1.0])),
        ("a.npy", npy::to_bytes(&[2, 1, 2], [1.0, 0.0, 0.0, -1.0]).unwrap()),
        ("a.npy", npy::to_bytes(&[2, 1, 3], [1.0, 0.0, 0.0, 0.0, 0.0, -1.0]).unwrap()),
    ] {
        let read = grid(name, &bytes);
        assert_eq!((read.resolution(), read.flat), ([1, 1, 2], true), "{name}");
        assert_eq!(read.values(), [Vec3::X, Vec3::NEG_Z], "{name}");
    }
    let half = |whole: usize| f16::from_f32(whole as f32);
    let read = grid("a.exr", &exr(|x, y| (half(x), half(y), half(7), half(1))));
    assert_eq!((read.resolution(), read.values()[5]), ([3, 1, 2], vec3(2.0, 7.0, 1.0)));
}

#[test]
fn unknown_flow_is_still() {
    let read = grid("a.flo", &flo([3, 1], &[1e10, 1.0, 2.0, f32::NAN, 3.0, 4.0]));
    assert_eq!(read.values(), [Vec3::ZERO, Vec3::ZERO, vec3(3.0, 0.0, 4.0)]);
}

#[test]
fn a_file_written_again_keeps_what_a_grid_has_no_place_for() {
    let half = |whole: usize| f16::from_f32(whole as f32 / 3.0);
    for (name, bytes) in [
        ("a.png", png([1, 1], ColorType::Rgba, BitDepth::Sixteen, &[127, 255, 1, 2, 3, 4, 5, 6])),
        ("a.png", png([1, 1], ColorType::GrayscaleAlpha, BitDepth::Eight, &[127, 3])),
        ("a.exr", exr(|x, y| (half(x), half(y), half(7), half(x + y)))),
        ("a.flo", flo([1, 1], &[1e10, 1.0])),
        ("a.npy", npy::to_bytes(&[1, 1, 2], [1.0, 2.0]).unwrap()),
    ] {
        let stored = with(field::read, name, &bytes).unwrap();
        assert_eq!(with(field::read, name, &stored.to_bytes().unwrap()).unwrap(), stored);
    }
}

#[test]
fn any_grid_comes_back_from_any_format_that_holds_it() {
    let sizes = (0..27).map(|index| [1 + index % 3, 1 + index / 3 % 3, 2 + index / 9]);
    for (size, scalar) in sizes.flat_map(|size| [(size, false), (size, true)]) {
        let original = scattered(size, scalar);
        for format in Format::ALL {
            let fits = (size[1] == 1 || !format.is_flat())
                && !(scalar && matches!(format, Format::Fga | Format::Flo));
            for &depth in format.depths() {
                let stored = Stored::from_grid(&original, format, depth);
                assert_eq!(stored.is_ok(), fits);
                let Ok(stored) = stored else { continue };
                let back = grid(&format!("a.{}", format.extension()), &stored.to_bytes().unwrap());
                assert_eq!(
                    (back.resolution(), back.scalar, back.max),
                    (size, scalar, original.max)
                );
                let error = [(8, 8e-3), (16, 2e-4), (32, 1e-7)].iter().find(|row| row.0 == depth);
                for (back, &value) in back.values().iter().zip(original.values()) {
                    let kept = if format.is_flat() && !scalar { value.with_y(0.0) } else { value };
                    assert!(back.abs_diff_eq(kept, error.unwrap().1), "{format:?} {size:?}");
                }
            }
        }
    }
}

#[test]
fn a_rising_swirl_rises_and_turns_the_same_way_in_each_program() {
    // Counter-clockwise seen from above: a positive turn about up in the right-handed scene.
    let mut swirl = Grid::zeros([3, 4, 5]).unwrap();
    for (index, cell) in swirl.cells_from(0).enumerate() {
        swirl.values_mut()[index] = Vec3::Y.cross(swirl.center(cell) - swirl.max / 2.0) + Vec3::Y;
    }
    for (format, up) in [(Format::Fga, Vec3::Z), (Format::Vf, Vec3::Y), (Format::Exr, Vec3::Z)] {
        let stored = Stored::from_grid(&swirl, format, 32).unwrap();
        let space = Grid::zeros(stored.resolution).unwrap();
        let unit = if format == Format::Fga { 100.0 } else { 1.0 };
        for (cell, vector) in space.cells_from(0).zip(stored.vectors().flatten()) {
            // In left-handed axes the same turn is a negative one.
            let expected = up - up.cross(space.center(cell) - space.max / 2.0);
            assert_eq!(vector, expected * unit, "{format:?} {cell:?}");
        }
    }
}

#[test]
fn each_kind_of_image_gives_the_same_heights() {
    let colours = [0, 0, 0, 0, 51, 0, 255, 9, 9, 0, 0, 0];
    for (name, bytes) in [
        ("a.png", png([2, 2], ColorType::Grayscale, BitDepth::Eight, &[0, 51, 255, 0])),
        ("a.png", png([2, 2], ColorType::Rgb, BitDepth::Eight, &colours)),
        ("a.r16", vec![0, 0, 51, 51, 255, 255, 0, 0]),
        ("a.npy", npy::to_bytes(&[2, 2], [0.0, 0.2, 1.0, 0.0]).unwrap()),
    ] {
        let image = with(field::read_image, name, &bytes).unwrap();
        assert_eq!(image.resolution(), [2, 1, 2]);
        assert_eq!(image.values(), [0.0, 0.2, 1.0, 0.0].map(Vec3::splat), "{name}");
    }
    assert!(with(field::read_image, "a.r16", &[0; 6]).unwrap_err().message.contains("square"));
}

#[test]
fn a_faulty_file_is_refused_with_its_name_and_the_cause() {
    let fga = |sizes: &str, values: &str| format!("{sizes},0,0,0,1,1,1,\n{values}").into_bytes();
    let blank = |size| png(size, ColorType::Rgb, BitDepth::Eight, &[]);
    let picture = png([2, 2], ColorType::Rgb, BitDepth::Eight, &[7; 12]);
    let still = exr(|_, _| (f16::ONE, f16::ONE, f16::ONE, f16::ONE));
    for (name, bytes, cause) in [
        ("a.fga", fga("1000,1000,1000", "1,2,3"), "past the limit"),
        ("a.fga", fga("512,512,512", "1,2,3"), "truncated"),
        ("a.fga", fga("1,1,1", "1,2,3,4"), "need 3 values, but it has 4"),
        ("a.fga", fga("1,1,1", "1,nan,3"), "line 2: `nan`"),
        ("a.fga", fga("1,-1,1", ""), "a size of -1"),
        ("a.fga", fga("1,1.5,1", ""), "whole numbers"),
        ("a.fga", Vec::new(), "truncated"),
        ("a.vf", vf(b"VF_V", [1000; 3], &[]), "past the limit"),
        ("a.vf", vf(b"VF_V", [1; 3], &[0.0; 2]), "need 12 bytes of values, but it has 8"),
        ("a.vf", vf(b"VF_F", [1, 2, 1], &[0.0, f32::NAN]), "[0, 1, 0] is NaN"),
        ("a.vf", vf(b"VF_X", [1; 3], &[0.0]), "VF_V or VF_F"),
        ("a.flo", flo([40_000, 25_000], &[]), "past the limit"),
        ("a.flo", flo([1, 1], &[0.0; 3]), "too long"),
        ("a.png", blank([40_000, 25_000]), "past the limit"),
        ("a.png", blank([10_000, 10_000]), "cannot hold"),
        ("a.png", picture[..picture.len() - 24].into(), "truncated"),
        ("a.exr", still[..still.len() - 4].into(), "truncated"),
        ("a.exr", exr(|_, _| (f16::NAN, f16::ONE, f16::ONE, f16::ONE)), "is NaN"),
        ("a.npy", npy::to_bytes(&[1000, 1000, 1000, 3], []).unwrap(), "past the limit"),
        ("a.npy", npy::to_bytes(&[1], [0.0]).unwrap(), "expected the shape"),
    ] {
        let message = with(field::read, name, &bytes).unwrap_err().message;
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
