//! Walks a JPEG's markers: to read its size, to tell whether it is whole, and to cut it out of a stream.
//!
//! Following the JPEG's own structure needs no boundary or length from a sender, both of which phone apps get wrong,
//! and the thumbnail inside an EXIF block does not end the picture.

use image::{DynamicImage, ImageFormat, RgbImage};
use std::io::{self, BufRead, ErrorKind, Read};

/// Far above a 200-megapixel photo, and the most that a faulty sender can make us hold or skip.
const MOST_BYTES: u64 = 64 << 20;

const START: u8 = 0xd8;
const END: u8 = 0xd9;
const SCAN: u8 = 0xda;

/// Width and height as stored. The start of the file is enough.
pub(super) fn size(mut bytes: &[u8]) -> Option<[u32; 2]> {
    let mut size = None;
    let _cut_short = walk(&mut bytes, |marker, contents| {
        if let (0xc0..=0xc3 | 0xc9..=0xcb, &[_, h1, h0, w1, w0, ..]) = (marker, contents) {
            size.get_or_insert([[w1, w0], [h1, h0]].map(|side| u16::from_be_bytes(side).into()));
        }
    });
    size
}

pub(super) fn is_whole(mut bytes: &[u8]) -> bool {
    let mut has_pixels = false;
    walk(&mut bytes, |marker, _| has_pixels |= marker == SCAN).is_ok() && has_pixels
}

/// For a file that may have lost its end, or that ends in the grey that a decoder fills a gap with. Every block has
/// come if more bytes would change nothing. That does not hold for a progressive JPEG, which may stop after any pass.
pub(super) fn with_every_block(bytes: &[u8]) -> Option<RgbImage> {
    let mut is_sequential = false;
    let whole = walk(&mut &bytes[..], |marker, _| is_sequential |= matches!(marker, 0xc0 | 0xc1));
    let open_ended = whole.as_ref().map_or(bytes, |picture| &picture[..picture.len() - 2]);
    let padded_with = |filler: u8| {
        let padded = [open_ended, &[filler; 4096], &[0xff, END]].concat();
        image::load_from_memory_with_format(&padded, ImageFormat::Jpeg).ok().map(DynamicImage::into_rgb8)
    };
    let pixels = is_sequential.then(|| padded_with(0x00))??;
    (padded_with(0xb5)? == pixels).then_some(pixels)
}

/// The next whole picture, or `None` when the bytes run out first.
pub fn next_jpeg(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut limited = reader.take(MOST_BYTES);
    match walk(&mut limited, |_, _| {}) {
        Ok(picture) => Ok(Some(picture)),
        Err(_) if limited.limit() == 0 => Err(io::Error::other("64 MB came with no whole JPEG in it")),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
        Err(error) => Err(error),
    }
}

/// Reads to the end of the next picture and gives its bytes, showing `visit` each segment's marker and contents.
fn walk(reader: &mut impl BufRead, mut visit: impl FnMut(u8, &[u8])) -> io::Result<Vec<u8>> {
    let mut picture = Vec::new();
    let mut started = false;
    loop {
        match next_marker(reader, &mut picture)? {
            // Also in the middle of a picture, whose rest was then lost.
            START => (picture, started) = (vec![0xff, START], true),
            _ if !started => picture.clear(),
            END => return Ok(picture),
            // A stuffed byte or a restart marker, which have no length.
            0x00 | 0x01 | 0xd0..=0xd7 => {}
            marker => {
                let mut length = [0; 2];
                reader.read_exact(&mut length)?;
                picture.extend(length);
                let start = picture.len();
                reader.take(u16::from_be_bytes(length).saturating_sub(2).into()).read_to_end(&mut picture)?;
                visit(marker, &picture[start..]);
            }
        }
    }
}

/// Copies bytes up to and including the next marker, and gives its code.
fn next_marker(reader: &mut impl BufRead, copy: &mut Vec<u8>) -> io::Result<u8> {
    reader.read_until(0xff, copy)?;
    let mut code = [0xff];
    while code == [0xff] {
        reader.read_exact(&mut code)?;
    }
    copy.extend(code);
    Ok(code[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::photo::encode_jpeg;

    #[test]
    fn pictures_are_cut_from_among_headers_thumbnails_and_broken_frames() {
        let [plain, thumbnail] =
            [40, 200].map(|grey| encode_jpeg(&image::RgbImage::from_pixel(64, 48, [grey; 3].into()), 95));
        let length = u16::try_from(thumbnail.len() + 2).unwrap().to_be_bytes();
        let with_thumbnail = [&plain[..2], &[0xff, 0xe1], &length, &thumbnail, &plain[2..]].concat();
        let broken = &plain[..plain.len() - 4];
        let run = [b"--x\r\n\xff\r\n", with_thumbnail.as_slice(), b"--x\r\n\r\n", broken, b"--x", &thumbnail].concat();
        let mut reader = run.as_slice();
        assert_eq!(next_jpeg(&mut reader).unwrap(), Some(with_thumbnail));
        assert_eq!(next_jpeg(&mut reader).unwrap(), Some(thumbnail));
        assert_eq!(next_jpeg(&mut reader).unwrap(), None);
    }

    #[test]
    fn endless_bytes_with_no_picture_are_given_up_on() {
        assert!(next_jpeg(&mut io::BufReader::new(io::repeat(b'x'))).is_err());
    }
}
