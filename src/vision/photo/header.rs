//! What a picture file says of itself before any pixel is decoded.

use image::{ImageFormat, ImageReader};
use std::io::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Heic,
}

const START_OF_SCAN: u8 = 0xDA;
const END_OF_IMAGE: u8 = 0xD9;

impl Format {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xFF, 0xD8, 0xFF, ..] => Some(Self::Jpeg),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [_, _, _, _, b'f', b't', b'y', b'p', brand @ ..] => {
                let still_brands = [b"heic", b"heix", b"heim", b"heis", b"mif1"];
                still_brands.iter().any(|still| brand.starts_with(*still)).then_some(Self::Heic)
            }
            _ => None,
        }
    }

    /// Width and height as stored. The start of the file is usually enough.
    pub fn size(self, bytes: &[u8]) -> Option<[u32; 2]> {
        let by_reader = |format| ImageReader::with_format(Cursor::new(bytes), format).into_dimensions().ok();
        match self {
            Self::Jpeg => jpeg_segments(bytes).find_map(|segment| match segment {
                (0xC0..=0xC3 | 0xC9..=0xCB, &[_, h1, h0, w1, w0, ..]) => {
                    Some([[w1, w0], [h1, h0]].map(|side| u16::from_be_bytes(side).into()))
                }
                _ => None,
            }),
            Self::Png => {
                let side = |at: usize| Some(u32::from_be_bytes(bytes.get(at..at + 4)?.try_into().ok()?));
                bytes.get(12..16).filter(|chunk| chunk == b"IHDR").and(side(16).zip(side(20))).map(Into::into)
            }
            Self::WebP => by_reader(ImageFormat::WebP).map(Into::into),
            Self::Heic => heic_rs::probe(bytes).ok().map(|info| [info.width, info.height]),
        }
    }

    /// Whether the file stops early in a way that its decoder would paper over.
    pub fn is_cut_short(self, bytes: &[u8]) -> bool {
        match self {
            Self::Jpeg => !jpeg_segments(bytes).any(|(marker, _)| marker == END_OF_IMAGE),
            Self::WebP => {
                let stated = bytes.get(4..8).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
                stated.is_none_or(|length| bytes.len() < length as usize + 8)
            }
            Self::Png | Self::Heic => false,
        }
    }
}

/// Each marker with its contents. Stepping over contents keeps an embedded thumbnail's markers out.
fn jpeg_segments(bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut at = 2;
    let mut scanned = false;
    std::iter::from_fn(move || {
        let marker = loop {
            at += bytes.get(at..)?.iter().position(|&byte| byte == 0xFF)? + 1;
            match *bytes.get(at)? {
                // Stuffing, padding and restarts.
                0x00 | 0x01 | 0xD0..=0xD7 | 0xFF => {}
                marker => break marker,
            }
        };
        if marker == END_OF_IMAGE {
            at = bytes.len();
            return scanned.then_some((marker, &[][..]));
        }
        scanned |= marker == START_OF_SCAN;
        let length = usize::from(u16::from_be_bytes([*bytes.get(at + 1)?, *bytes.get(at + 2)?]));
        let contents = bytes.get(at + 3..at + 1 + length)?;
        at += 1 + length;
        Some((marker, contents))
    })
}
