//! Pictures drawn on photos. They are made from pixels alone, so none carries a location or any other metadata.

mod canvas;
#[cfg(test)]
mod tests;
mod verdict;

pub use canvas::{Canvas, colours, resized};
pub use verdict::verdict;

use crate::files::{self, FileError};
use crate::table::Base;
use crate::units::PixelPoint;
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

/// A base to draw, in the photo's pixels, so that it needs no calibration.
pub struct Outline {
    pub rim: Vec<PixelPoint>,
    pub label: String,
    /// Drawn in a warning colour.
    pub doubtful: bool,
}

impl Outline {
    pub fn of_base(base: &Base, calibration: &Calibration, label: String) -> Self {
        let rim = base.footprint.outline(64).into_iter();
        let rim = rim.filter_map(|point| calibration.image_from_table(point, base.ground_in)).collect();
        Self { rim, label, doubtful: base.rim == crate::table::Rim::NotFitted }
    }
}

/// The whole photo with each base outlined and labelled.
pub fn bases(photo: &Photo, outlines: &[Outline]) -> RgbImage {
    let mut canvas = Canvas::new(photo.pixels.clone());
    let scale = (f64::from(photo.pixels.width().max(photo.pixels.height())) / 1920.0).max(0.75);
    let colour = |outline: &Outline| if outline.doubtful { colours::TARGET } else { colours::SHOOTER };
    for outline in outlines.iter().filter(|outline| !outline.label.is_empty()) {
        let lowest = outline.rim.iter().map(|point| point.y).fold(f64::MIN, f64::max);
        let middle = outline.rim.iter().map(|point| point.x).sum::<f64>() / outline.rim.len() as f64;
        canvas.tag(PixelPoint::new(middle, lowest + 10.0 * scale), &outline.label, 12.0 * scale, colour(outline));
    }
    for outline in outlines {
        canvas.ring(&outline.rim, 1.4 * scale, colour(outline));
    }
    canvas.pixels
}
