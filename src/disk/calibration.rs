//! Lens and table files.

use super::{read_text, write_atomically};
use crate::vision::calib::{Calibration, CalibrationError, Lens};
use std::path::Path;

impl Lens {
    pub fn load(path: &Path) -> Result<Self, CalibrationError> {
        Self::parse(&read_text(path)?, path)
    }

    pub fn save(&self, path: &Path) -> Result<(), CalibrationError> {
        Ok(write_atomically(path, self.to_json().as_bytes())?)
    }
}

impl Calibration {
    pub fn load(path: &Path) -> Result<Self, CalibrationError> {
        Self::parse(&read_text(path)?, path)
    }

    pub fn save(&self, path: &Path) -> Result<(), CalibrationError> {
        Ok(write_atomically(path, self.to_json().as_bytes())?)
    }
}
