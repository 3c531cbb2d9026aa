//! Pictures drawn on photos. They are made from pixels alone, so none carries a location or any other metadata.

mod canvas;
mod text;
mod verdict;

pub use canvas::{Canvas, resized};
pub use text::{BOLD_FONT, MEDIUM_FONT, Text, plate_size};
pub use verdict::verdict;

use super::mark::{Ink, Mark, Spot};
use super::troops::found;
use crate::files::{self, FileError};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::{Photo, encode_jpeg, encode_png};
use image::RgbImage;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("cannot tell what kind of picture {} should be; end its name in .png or .jpg", .0.display())]
    UnknownKind(PathBuf),
    #[error("{} would be too large a picture to save; use a smaller photo", .0.display())]
    TooLarge(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Writes a PNG or a JPEG, as the name says, whole or not at all.
pub fn save(picture: &RgbImage, path: &Path) -> Result<(), PictureError> {
    let bytes = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => encode_png(picture),
        Some("jpg" | "jpeg") => encode_jpeg(picture, 92),
        _ => return Err(PictureError::UnknownKind(path.into())),
    };
    if bytes.is_empty() {
        return Err(PictureError::TooLarge(path.into()));
    }
    Ok(files::write_atomically(path, &bytes)?)
}

/// The whole photo, with marks on it.
pub fn on_photo(photo: &Photo, calibration: &Calibration, marks: &[Mark]) -> RgbImage {
    marked(photo, marks, &|spot| calibration.image_from_table(spot.at, spot.height_in))
}

/// The whole photo, with rims that are known only in its pixels, each with a label.
pub fn outlines_on_photo(photo: &Photo, outlines: &[(Vec<PixelPoint>, String)]) -> RgbImage {
    // With no calibration, the photo itself stands in for the table.
    let spot = |pixel: &PixelPoint| Spot::new(TablePoint::new(pixel.x, pixel.y), 0.0);
    let marks = outlines.iter().flat_map(|(rim, label)| found(rim.iter().map(spot).collect(), label.clone(), Ink::Rim));
    marked(photo, &marks.collect::<Vec<_>>(), &|spot| Some(PixelPoint::new(spot.at.x, spot.at.y)))
}

fn marked(photo: &Photo, marks: &[Mark], pixel: &dyn Fn(Spot) -> Option<PixelPoint>) -> RgbImage {
    let scale = (photo.pixels.width().max(photo.pixels.height()) as f32 / 1920.0).max(0.75);
    let mut canvas = Canvas::new(photo.pixels.clone());
    canvas.draw(marks, pixel, [scale; 2]);
    canvas.finish()
}
