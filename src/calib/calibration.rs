//! A camera over a table, and how well it is known.

use super::CalibrationError;
use super::camera::Camera;
use super::stored::{self, Version};
use crate::frame::PixelPoint;
use crate::units::TablePoint;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    version: Version,
    size_in: [f64; 2],
    image_size: [u32; 2],
    pub(super) camera: Camera,
    /// The camera again for each independent source of error, moved by one standard deviation of it.
    pub(super) errors: Vec<Camera>,
}

impl Calibration {
    pub(super) fn new(size_in: [f64; 2], image_size: [u32; 2], camera: Camera, errors: Vec<Camera>) -> Self {
        Self { version: Version, size_in, image_size, camera, errors }
    }

    pub fn load(path: &Path) -> Result<Self, CalibrationError> {
        let loaded: Self = stored::parse(&crate::files::read_text(path)?, path, "table")?;
        let sized = loaded.size_in.iter().all(|&side| side > 0.0) && !loaded.image_size.contains(&0);
        if sized && loaded.camera.is_sound() && loaded.errors.iter().all(Camera::is_sound) {
            return Ok(loaded);
        }
        Err(CalibrationError::BadFile { path: path.into(), kind: "table", cause: "no camera has its numbers".into() })
    }

    pub fn save(&self, path: &Path) -> Result<(), CalibrationError> {
        stored::save(self, path, "table")
    }

    /// First corner to second, then first to fourth.
    pub fn size_in(&self) -> [f64; 2] {
        self.size_in
    }

    pub fn image_size(&self) -> [u32; 2] {
        self.image_size
    }

    /// Where a point `height_in` above the table appears; `None` behind the camera. It may be outside the photo.
    #[inline]
    pub fn image_from_table(&self, at: TablePoint, height_in: f64) -> Option<PixelPoint> {
        self.camera.project(at, height_in)
    }

    /// The place on the table under what a pixel shows, if that is `height_in` above it.
    pub fn table_from_image(&self, pixel: PixelPoint, height_in: f64) -> Result<TablePoint, CalibrationError> {
        self.camera.locate(pixel, height_in).ok_or_else(|| match self.camera_position_in()[2] {
            camera_in if height_in >= camera_in => CalibrationError::AboveCamera { height_in, camera_in },
            _ => CalibrationError::BeyondHorizon(pixel),
        })
    }

    /// x, y and height above the table.
    pub fn camera_position_in(&self) -> [f64; 3] {
        self.camera.position_in()
    }

    /// One copy for each independent source of error, moved by one standard deviation. The variance of anything
    /// worked out from pixels is the sum of its squared changes over these.
    pub fn perturbed(&self) -> Vec<Self> {
        self.errors.iter().map(|&camera| Self::new(self.size_in, self.image_size, camera, Vec::new())).collect()
    }
}
