//! What a picture file says of itself before any pixel is decoded.

use super::jpeg;
use image::{ImageFormat, ImageReader};
use std::io::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Heic,
}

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
        match self {
            Self::Jpeg => jpeg::size(bytes),
            Self::Png => {
                let side = |at: usize| Some(u32::from_be_bytes(bytes.get(at..at + 4)?.try_into().ok()?));
                bytes.get(12..16).filter(|chunk| chunk == b"IHDR").and(side(16).zip(side(20))).map(Into::into)
            }
            Self::WebP => {
                ImageReader::with_format(Cursor::new(bytes), ImageFormat::WebP).into_dimensions().ok().map(Into::into)
            }
            Self::Heic => heic_rs::probe(bytes).ok().map(|info| [info.width, info.height]),
        }
    }

    /// Whether the file stops early in a way that its decoder would paper over. A JPEG shows that only when decoded.
    pub fn is_cut_short(self, bytes: &[u8]) -> bool {
        match self {
            Self::WebP => {
                let stated = bytes.get(4..8).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
                stated.is_none_or(|length| bytes.len() < length as usize + 8)
            }
            Self::Jpeg | Self::Png | Self::Heic => false,
        }
    }
}

/// By Google's XMP, which most Android phones write near the start, or by Samsung's trailer.
pub fn is_marked_as_panorama(bytes: &[u8]) -> bool {
    const SEARCHED_BYTES: usize = 256 << 10;
    let ends = [bytes.chunks(SEARCHED_BYTES).next(), bytes.rchunks(SEARCHED_BYTES).next()];
    let has = |mark: &[u8]| ends.iter().flatten().any(|end| end.windows(mark.len()).any(|run| run == mark));
    has(b"GPano:ProjectionType") || has(b"Panorama_Shot_Info")
}

/// What a picture that we cannot read is, with its article.
pub fn foreign_format(bytes: &[u8]) -> Option<&'static str> {
    let starts: [(usize, &[&[u8]], &str); 7] = [
        (0, &[b"II*\0", b"MM\0*"], "a DNG, another RAW file or a TIFF"),
        (0, &[b"IIRO", b"IIU\0", b"FUJIFILM"], "a RAW file"),
        (4, &[b"ftypcrx "], "a RAW file"),
        (4, &[b"ftypavif", b"ftypavis"], "an AVIF"),
        (0, &[b"\xFF\x0A", b"\0\0\0\x0CJXL "], "a JPEG XL"),
        (0, &[b"\0\0\0\x0CjP  "], "a JPEG 2000"),
        (0, &[b"GIF8"], "a GIF"),
    ];
    let has = |at: usize, start: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(start));
    starts.into_iter().find(|(at, all, _)| all.iter().any(|start| has(*at, start))).map(|(.., format)| format)
}
