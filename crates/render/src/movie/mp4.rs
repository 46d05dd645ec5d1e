//! H.264 in an MP4 file.

use std::io::Write;

use glam::Vec3;
use muxide::api::{Muxer, MuxerBuilder, MuxerError, VideoCodec};
use openh264::OpenH264API;
use openh264::encoder::{
    Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, Level, Profile, QpRange,
    RateControlMode, VuiConfig,
};
use openh264::formats::YUVBuffer;

use super::{Movie, check_fps};
use crate::{Error, Picture};

/// Quality is constant, since grass and leaves smear under a fixed bit rate.
const QUANTISER: QpRange = QpRange::new(25, 25);
const SECONDS_BETWEEN_KEY_FRAMES: f64 = 2.0;

pub struct Mp4<W> {
    encoder: Encoder,
    muxer: Muxer<W>,
    size: [u32; 2],
    fps: f64,
    frames: u32,
}

impl From<MuxerError> for Error {
    fn from(error: MuxerError) -> Self {
        match error {
            MuxerError::Io(error) => Self::Io(error),
            other => Self::encoder(other),
        }
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<(), Error> {
    let (short, long) = (width.min(height), width.max(height));
    let need = if !(16..=2160).contains(&short) || long > 3840 {
        "a size from 16x16 to 3840x2160, either way up"
    } else if width % 2 == 1 || height % 2 == 1 {
        "an even width and height"
    } else {
        return Ok(());
    };
    Err(Error::BadInput(format!("an MP4 needs {need}, not {width}x{height}")))
}

impl<W: Write> Mp4<W> {
    pub fn new(out: W, size: [u32; 2], fps: f64) -> Result<Self, Error> {
        check_size(size)?;
        check_fps("an MP4", fps, 0.01..=1000.0)?;
        let [width, height] = size;
        // The encoder knows only these rates. The timestamps carry the true one.
        let nominal_fps = fps.clamp(1.0, 60.0);
        let key_period = (SECONDS_BETWEEN_KEY_FRAMES * fps).ceil() as u32;
        let config = EncoderConfig::new()
            .profile(Profile::High)
            // A floor that allows for a meadow's bit rate. The encoder raises it for large pictures.
            .level(Level::Level_4_1)
            .rate_control_mode(RateControlMode::Bufferbased)
            .max_frame_rate(FrameRate::from_hz(nominal_fps as f32))
            .qp(QUANTISER)
            .skip_frames(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .intra_frame_period(IntraFramePeriod::from_num_frames(key_period))
            .vui(VuiConfig::bt709());
        let encoder =
            Encoder::with_api_config(OpenH264API::from_source(), config).map_err(Error::encoder)?;
        let muxer = MuxerBuilder::new(out)
            .video(VideoCodec::H264, width, height, fps)
            .with_fast_start(true)
            .build()?;
        Ok(Self { encoder, muxer, size, fps, frames: 0 })
    }
}

/// Limited-range BT.709, which players assume of HD video even where they ignore its tags.
/// The encoder's own conversion is BT.601.
fn to_yuv(picture: &Picture) -> YUVBuffer {
    const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
    let (width, height) = (picture.width as usize, picture.height as usize);
    let rgb = |&[r, g, b, _]: &[u8; 4]| Vec3::new(r.into(), g.into(), b.into()) / 255.0;
    let pixels = picture.pixels();
    let mut planes = Vec::with_capacity(width * height * 3 / 2);
    planes.extend(pixels.iter().map(|pixel| (16.5 + 219.0 * LUMA.dot(rgb(pixel))) as u8));
    for primary in [Vec3::Z, Vec3::X] {
        let weights = (primary - LUMA) * 112.0 / (1.0 - LUMA.dot(primary));
        for rows in pixels.chunks_exact(2 * width) {
            planes.extend((0..width).step_by(2).map(|x| {
                let block: Vec3 = [0, 1, width, width + 1].iter().map(|i| rgb(&rows[x + i])).sum();
                (128.5 + weights.dot(block) / 4.0) as u8
            }));
        }
    }
    YUVBuffer::from_vec(planes, width, height)
}

impl<W: Write + Send> Movie for Mp4<W> {
    fn add(&mut self, picture: &Picture) -> Result<(), Error> {
        picture.expect_size(self.size)?;
        let coded = self.encoder.encode(&to_yuv(picture)).map_err(Error::encoder)?;
        let is_key = coded.frame_type() == FrameType::IDR;
        self.muxer.write_video(f64::from(self.frames) / self.fps, &coded.to_vec(), is_key)?;
        self.frames += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        self.muxer.finish_in_place()?;
        Ok(self.muxer.into_writer().flush()?)
    }
}
