//! From a file's bytes to an upright picture, going by content and never by name.

mod heic;
mod levels;

use self::heic::HeicError;
use super::Photo;
use super::exif::Tags;
use super::header::{Format, foreign_format, is_marked_as_panorama};
use super::jpeg;
use crate::files::FileError;
use image::{DynamicImage, ImageFormat, ImageReader, RgbImage};
use std::io::Cursor;

/// A "200 megapixel" phone writes 16320x12240, just under this.
const MAX_MEGAPIXELS: u64 = 200;

#[derive(Debug, thiserror::Error)]
pub enum PhotoError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{name} is empty; copy it from the camera again")]
    Empty { name: String },
    #[error("{name} is not a JPEG, PNG, WebP or HEIC photo; save it as one of those")]
    NotAPhoto { name: String },
    #[error("{name} is cut short, so part of the picture is missing; copy or take it again")]
    Truncated { name: String },
    #[error("{name} is damaged or cut short ({cause}); copy it again, or save it as a JPEG")]
    Damaged { name: String, cause: String },
    #[error("{name} is {}x{} pixels, over the limit of {MAX_MEGAPIXELS} megapixels; save a smaller copy", size[0], size[1])]
    TooLarge { name: String, size: [u32; 2] },
    #[error("{name} is a kind of HEIF that cannot be read yet ({what}); save it as a JPEG, or set the camera to JPEG")]
    Unsupported { name: String, what: String },
    #[error("{name} is {format}, which cannot be read; save it as a JPEG")]
    Foreign { name: String, format: &'static str },
}

impl Photo {
    /// The width and height that a file's header states.
    pub fn stated_size(bytes: &[u8]) -> Option<[u32; 2]> {
        Format::of(bytes)?.size(bytes)
    }

    /// `name` is what an error calls the picture.
    pub fn decode(bytes: &[u8], name: &str) -> Result<Self, PhotoError> {
        let format = admit(bytes, name)?;
        if format.is_cut_short(bytes) {
            return Err(PhotoError::Truncated { name: name.into() });
        }
        let damaged = |cause| PhotoError::Damaged { name: name.into(), cause };
        let sized = || format.size(bytes).ok_or_else(|| damaged("its header cannot be read".into()));
        let stored = match format {
            Format::Jpeg => decode_jpeg(bytes, name)?,
            Format::Png => sized().and_then(|_| decode_with_image(bytes, ImageFormat::Png).map_err(damaged))?,
            Format::WebP => sized().and_then(|_| decode_with_image(bytes, ImageFormat::WebP).map_err(damaged))?,
            Format::Heic => heic::decode(bytes, MAX_MEGAPIXELS * 1_000_000).map_err(|error| match error {
                HeicError::Unsupported(what) => PhotoError::Unsupported { name: name.into(), what },
                HeicError::Damaged(cause) => damaged(cause),
            })?,
        };

        let tags = Tags::read(bytes, format);
        let mut picture = DynamicImage::ImageRgb8(stored);
        // A HEIC's own boxes have turned it already; its EXIF only repeats them.
        if let Some(orientation) = tags.as_ref().and_then(Tags::orientation).filter(|_| format != Format::Heic) {
            picture.apply_orientation(orientation);
        }
        let pixels = picture.into_rgb8();
        let is_panorama = is_marked_as_panorama(bytes) || tags.as_ref().is_some_and(Tags::is_panorama);
        let (size, bare) = (pixels.dimensions().into(), Self { is_panorama, ..Self::from_pixels(pixels) });
        let Some(tags) = tags else { return Ok(bare) };
        let (focal_px, digital_zoom) = (tags.focal_px(size), tags.digital_zoom());
        let is_edited = focal_px.is_some() && !tags.is_original(size);
        Ok(Self { focal_px, digital_zoom, is_edited, taken: tags.taken(), ..bare })
    }
}

/// Refuses what can be refused from the start of the file.
pub fn admit(bytes: &[u8], name: &str) -> Result<Format, PhotoError> {
    if bytes.is_empty() {
        return Err(PhotoError::Empty { name: name.into() });
    }
    let format = Format::of(bytes).ok_or_else(|| match foreign_format(bytes) {
        Some(format) => PhotoError::Foreign { name: name.into(), format },
        None => PhotoError::NotAPhoto { name: name.into() },
    })?;
    match format.size(bytes) {
        Some(size) if u64::from(size[0]) * u64::from(size[1]) > MAX_MEGAPIXELS * 1_000_000 => {
            Err(PhotoError::TooLarge { name: name.into(), size })
        }
        _ => Ok(format),
    }
}

/// Some phones leave out the end marker, and some pictures really end in grey.
fn decode_jpeg(bytes: &[u8], name: &str) -> Result<RgbImage, PhotoError> {
    let damaged = |cause: &str| PhotoError::Damaged { name: name.into(), cause: cause.into() };
    let checked = || jpeg::with_every_block(bytes).ok_or_else(|| PhotoError::Truncated { name: name.into() });
    if !jpeg::is_whole(bytes) {
        return checked()
            .ok()
            .filter(|pixels| !ends_in_filler(pixels))
            .ok_or(PhotoError::Truncated { name: name.into() });
    }
    jpeg::size(bytes).ok_or_else(|| damaged("its header cannot be read"))?;
    let pixels = decode_with_image(bytes, ImageFormat::Jpeg).map_err(|_| damaged("it cannot be decoded"))?;
    if ends_in_filler(&pixels) { checked().map(|_| pixels) } else { Ok(pixels) }
}

fn decode_with_image(bytes: &[u8], format: ImageFormat) -> Result<RgbImage, String> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // The size is checked already, and the reader's own limit is lower than ours.
    reader.no_limits();
    reader.decode().map(DynamicImage::into_rgb8).map_err(|error| error.to_string())
}

/// A webcam that drops part of a frame still closes it properly, and a decoder fills the rest with exact mid-grey.
fn ends_in_filler(pixels: &RgbImage) -> bool {
    let mut rows = pixels.chunks_exact(pixels.width() as usize * 3).map(|row| row.iter().all(|&level| level == 128));
    rows.next_back() == Some(true) && rows.next() == Some(false)
}
