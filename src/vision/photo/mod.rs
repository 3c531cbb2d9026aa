//! Photos: reading them as cameras save them, and writing them with no metadata.

mod decode;
mod exif;
mod header;
mod jpeg;
mod named;
mod numbering;
mod order;
mod pixels;
#[cfg(test)]
mod tests;
mod time;

pub use decode::{PhotoError, admit};
pub use header::{Format, foreign_format};
pub use jpeg::next_jpeg;
pub use named::{NamedPhoto, Opener, file_name};
pub(super) use numbering::Numbering;
pub use order::{Dated, PhotoSeries};
pub use pixels::{encode_jpeg, encode_png, resized, shrunk};
pub use time::Clues;

use image::RgbImage;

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
