//! Pictures drawn on photos. They are made from pixels alone, so none carries a location or any other metadata.

mod canvas;
mod text;
mod verdict;

pub use canvas::Canvas;
pub use text::{BOLD_FONT, MEDIUM_FONT, Text, plate_size};
#[cfg(test)]
pub use verdict::verdict;
pub use verdict::{of_verdict, verdict_jpeg};

use super::mark::{Ink, Mark, Spot};
use super::troops::found;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use image::RgbImage;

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
