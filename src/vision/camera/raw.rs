//! A picture as it arrives. It is decoded only if someone looks at it before the next one comes.

use crate::vision::photo::{Photo, next_jpeg};
use image::RgbImage;
use nokhwa::utils::{FrameFormat, Resolution, nv12_to_rgb, yuyv422_to_rgb};
use std::path::PathBuf;

pub enum Raw {
    Jpeg(Vec<u8>),
    /// A driver's whole buffer, which may end in padding.
    Buffer {
        format: FrameFormat,
        size: [u32; 2],
        bytes: Vec<u8>,
    },
    Pixels(RgbImage),
    File(PathBuf),
}

impl Raw {
    pub fn decode(self) -> Result<Photo, String> {
        match self {
            Self::Jpeg(bytes) | Self::Buffer { format: FrameFormat::MJPEG, bytes, .. } => {
                let whole = next_jpeg(&mut bytes.as_slice()).ok().flatten().ok_or("not a whole JPEG")?;
                Photo::decode(&whole, "a frame").map_err(|_| "a JPEG that does not decode".into())
            }
            Self::Buffer { format, size, bytes } => {
                unpack(format, size, &bytes).map(Photo::from_pixels).ok_or_else(|| "part of a frame".into())
            }
            Self::Pixels(pixels) => Ok(Photo::from_pixels(pixels)),
            Self::File(path) => Photo::open(&path).map_err(|error| error.to_string()),
        }
    }
}

fn unpack(format: FrameFormat, [width, height]: [u32; 2], bytes: &[u8]) -> Option<RgbImage> {
    let pixels = width as usize * height as usize;
    let rgb = match format {
        FrameFormat::YUYV => yuyv422_to_rgb(bytes.get(..pixels * 2)?, false).ok()?,
        FrameFormat::NV12 => nv12_to_rgb(Resolution::new(width, height), bytes.get(..pixels * 3 / 2)?, false).ok()?,
        FrameFormat::GRAY => bytes.get(..pixels)?.iter().flat_map(|&grey| [grey; 3]).collect(),
        FrameFormat::RAWRGB => bytes.get(..pixels * 3)?.to_vec(),
        FrameFormat::RAWBGR => bytes.get(..pixels * 3)?.chunks_exact(3).flat_map(|p| [p[2], p[1], p[0]]).collect(),
        FrameFormat::MJPEG => return None,
    };
    RgbImage::from_raw(width, height, rgb)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::camera::scripted::grey_jpeg;

    fn buffer(format: FrameFormat, bytes: &[u8]) -> Result<Photo, String> {
        Raw::Buffer { format, size: [2, 2], bytes: bytes.to_vec() }.decode()
    }

    #[test]
    fn every_packed_format_gives_red_despite_padding() {
        let padded = |bytes: &[u8]| [bytes, &[0; 9]].concat();
        for (format, bytes) in [
            (FrameFormat::YUYV, [81, 90, 81, 240].repeat(2)),
            (FrameFormat::NV12, vec![81, 81, 81, 81, 90, 240]),
            (FrameFormat::RAWRGB, [255, 0, 0].repeat(4)),
            (FrameFormat::RAWBGR, [0, 0, 255].repeat(4)),
        ] {
            let [r, g, b] = buffer(format, &padded(&bytes)).unwrap().pixels.get_pixel(1, 1).0;
            assert!(r > 245 && g < 10 && b < 10, "{format} gave {r} {g} {b}");
            assert!(buffer(format, &bytes[1..]).is_err(), "{format} took a short buffer");
        }
    }

    #[test]
    fn half_a_jpeg_is_refused_and_a_padded_one_is_not() {
        let whole = grey_jpeg(90);
        assert!(buffer(FrameFormat::MJPEG, &[whole.as_slice(), &[0; 500]].concat()).is_ok());
        assert!(buffer(FrameFormat::MJPEG, &whole[..whole.len() - 8]).is_err());
        assert!(buffer(FrameFormat::MJPEG, b"not a picture").is_err());
    }
}
