//! Photos: reading them as cameras save them, and writing them with no metadata.

mod decode;
mod exif;
mod folder;
mod found;
mod header;
mod jpeg;
mod named;
mod numbering;
mod order;
#[cfg(test)]
mod tests;
mod time;

pub use decode::{PhotoError, is_photo};
pub use folder::{ENDINGS, file_name, files_in, has_photo_ending, is_meant_as_photo, pictures_of};
pub(super) use found::Found;
pub use jpeg::next_jpeg;
pub use named::NamedPhoto;
pub(super) use numbering::Numbering;
pub use order::{Dated, PhotoSeries, photos_in};
pub(super) use time::capture_time;

use image::{ImageEncoder, RgbImage};

/// One upright picture, from a file or a camera.
#[derive(Clone, Debug)]
pub struct Photo {
    pub pixels: image::RgbImage,
    /// The focal length that the file's EXIF states, in pixels of this picture.
    pub focal_px: Option<f64>,
    /// 1 if EXIF states none. It is in `focal_px`, by the best guess at how its maker counted it.
    pub digital_zoom: f64,
    /// It states a focal length, but is not as a camera saved it, so it may have been cropped since.
    pub is_edited: bool,
    /// Its tags say that it was swept or stitched, so that no one lens made it.
    pub is_panorama: bool,
    /// When it was taken, in a form that sorts: `2026-03-01 19:04:11.250`.
    pub taken: Option<String>,
    /// The same as an instant, by whatever its file says.
    pub unix_time_ms: Option<i64>,
}

impl Photo {
    pub fn from_pixels(pixels: RgbImage) -> Self {
        Self {
            pixels,
            focal_px: None,
            is_panorama: false,
            digital_zoom: 1.0,
            is_edited: false,
            taken: None,
            unix_time_ms: None,
        }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.pixels.dimensions().into()
    }
}

/// A JPEG with no metadata, so nothing says where it was taken. Empty if the picture is.
pub fn encode_jpeg(pixels: &RgbImage, quality: u8) -> Vec<u8> {
    crate::vision::cv::encode_jpeg(pixels, quality).unwrap_or_default()
}

/// A PNG with no metadata. Empty if the picture is.
pub fn encode_png(pixels: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    let written = encoder.write_image(pixels, pixels.width(), pixels.height(), image::ExtendedColorType::Rgb8);
    written.map(|()| bytes).unwrap_or_default()
}
