//! The lens and the camera's pose over the table, with their errors.

mod calibration;
mod camera;
mod error;
mod optics;
mod stored;

pub use calibration::Calibration;
pub use error::CalibrationError;
