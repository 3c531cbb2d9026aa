//! A picture as it arrives. It is decoded only if someone looks at it before the next one comes.

use crate::vision::photo::{Photo, next_jpeg};
use image::RgbImage;
use nokhwa::utils::{Resolution, nv12_to_rgb, yuyv422_to_rgb};
use std::path::PathBuf;

/// How a webcam packs its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only V4L2 offers them all"))]
pub enum Encoding {
    Mjpeg,
    Yuyv,
    Uyvy,
    Nv12,
    Yu12,
    Gray,
    RawRgb,
    RawBgr,
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

pub enum Raw {
    Jpeg(Vec<u8>),
    /// A driver's whole buffer, which may end in padding.
    Buffer {
        encoding: Encoding,
        size: [u32; 2],
        /// The bytes from one row to the next; 0 if the rows are not padded.
        stride: usize,
        bytes: Vec<u8>,
    },
    Pixels(RgbImage),
    File(PathBuf),
}

impl Raw {
    pub fn decode(self) -> Result<Photo, String> {
        match self {
            Self::Jpeg(bytes) | Self::Buffer { encoding: Encoding::Mjpeg, bytes, .. } => {
                let whole = next_jpeg(&mut bytes.as_slice()).ok().flatten().ok_or("not a whole JPEG")?;
                Photo::decode(&whole, "a frame").map_err(|_| "a JPEG that does not decode".into())
            }
            Self::Buffer { encoding, size, stride, bytes } => {
                unpack(encoding, size, stride, &bytes).map(Photo::from_pixels).ok_or_else(|| "part of a frame".into())
            }
            Self::Pixels(pixels) => Ok(Photo::from_pixels(pixels)),
            Self::File(path) => Photo::open(&path).map_err(|error| error.to_string()),
        }
    }
}

fn unpack(encoding: Encoding, [width, height]: [u32; 2], stride: usize, bytes: &[u8]) -> Option<RgbImage> {
    let (across, down) = (width as usize, height as usize);
    let rows = |bytes: &[u8], length: usize, stride: usize, count: usize| {
        let rows = (0..count).map(|row| bytes.get(row * stride.max(length)..)?.get(..length));
        Some(rows.collect::<Option<Vec<_>>>()?.concat())
    };
    let packed = |bytes_per_pixel: usize| rows(bytes, across * bytes_per_pixel, stride, down);
    let from_nv12 = |planes: Vec<u8>| nv12_to_rgb(Resolution::new(width, height), &planes, false).ok();
    let rgb = match encoding {
        Encoding::Yuyv => yuyv422_to_rgb(&packed(2)?, false).ok()?,
        Encoding::Uyvy => {
            let yuyv: Vec<_> = packed(2)?.chunks_exact(2).flat_map(|pair| [pair[1], pair[0]]).collect();
            yuyv422_to_rgb(&yuyv, false).ok()?
        }
        Encoding::Nv12 => from_nv12(rows(bytes, across, stride, down * 3 / 2)?)?,
        Encoding::Yu12 => {
            let colours = rows(bytes.get(stride.max(across) * down..)?, across / 2, stride / 2, down)?;
            let (blues, reds) = colours.split_at(colours.len() / 2);
            from_nv12(packed(1)?.into_iter().chain(blues.iter().zip(reds).flat_map(|(u, v)| [*u, *v])).collect())?
        }
        Encoding::Gray => packed(1)?.iter().flat_map(|&grey| [grey; 3]).collect(),
        Encoding::RawRgb => packed(3)?,
        Encoding::RawBgr => packed(3)?.chunks_exact(3).flat_map(|p| [p[2], p[1], p[0]]).collect(),
        Encoding::Mjpeg => return None,
    };
    RgbImage::from_raw(width, height, rgb)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::scripted::grey_jpeg;

    fn buffer(encoding: Encoding, bytes: &[u8]) -> Result<Photo, String> {
        Raw::Buffer { encoding, size: [2, 2], stride: 0, bytes: bytes.to_vec() }.decode()
    }

    #[test]
    fn every_packed_format_gives_red_despite_padding() {
        let padded = |bytes: &[u8]| [bytes, &[0; 9]].concat();
        for (format, bytes) in [
            (Encoding::Yuyv, [81, 90, 81, 240].repeat(2)),
            (Encoding::Nv12, vec![81, 81, 81, 81, 90, 240]),
            (Encoding::Uyvy, [90, 81, 240, 81].repeat(2)),
            (Encoding::Yu12, vec![81, 81, 81, 81, 90, 240]),
            (Encoding::RawRgb, [255, 0, 0].repeat(4)),
            (Encoding::RawBgr, [0, 0, 255].repeat(4)),
        ] {
            let [r, g, b] = buffer(format, &padded(&bytes)).unwrap().pixels.get_pixel(1, 1).0;
            assert!(r > 245 && g < 10 && b < 10, "{format} gave {r} {g} {b}");
            assert!(buffer(format, &bytes[1..]).is_err(), "{format} took a short buffer");
        }
    }

    #[test]
    fn padding_after_each_row_is_left_out() {
        let bytes = vec![1, 2, 0, 0, 3, 4, 0, 0];
        let photo = Raw::Buffer { encoding: Encoding::Gray, size: [2, 2], stride: 4, bytes }.decode().unwrap();
        assert_eq!(photo.pixels.pixels().map(|pixel| pixel[0]).collect::<Vec<_>>(), [1, 2, 3, 4]);
    }

    #[test]
    fn half_a_jpeg_is_refused_and_a_padded_one_is_not() {
        let whole = grey_jpeg(90);
        assert!(buffer(Encoding::Mjpeg, &[whole.as_slice(), &[0; 500]].concat()).is_ok());
        assert!(buffer(Encoding::Mjpeg, &whole[..whole.len() - 8]).is_err());
        assert!(buffer(Encoding::Mjpeg, b"not a picture").is_err());
    }
}
