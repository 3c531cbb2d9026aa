//! Enough of a photo to tell whether another shows anything new.

use super::grid::{MotionGrid, Tremor};
use super::parts::Layout;
use crate::vision::calib::Calibration;
use image::RgbImage;

pub struct Thumbnail {
    layout: Layout,
    grid: MotionGrid,
}

impl Thumbnail {
    pub fn of(photo: &RgbImage, calibration: &Calibration) -> Self {
        Self { layout: Layout::new(photo.dimensions(), Some(calibration)), grid: MotionGrid::of(photo) }
    }

    pub fn is_same(&self, photo: &RgbImage) -> bool {
        photo.dimensions() == self.layout.size
            && self.grid.changed(&MotionGrid::of(photo), &self.layout.watched, Tremor::IsChange).is_empty()
    }
}
