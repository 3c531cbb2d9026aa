//! What can go wrong, with its cause and its cure.

use crate::files::FileError;
use crate::frame::PixelPoint;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is not a usable {kind} file ({cause}); make one with `tablesight calibrate {kind}`", path.display())]
    BadFile { path: PathBuf, kind: &'static str, cause: String },
    #[error("{} is in format {version}, from a newer tablesight; upgrade, or calibrate again", path.display())]
    NewerFile { path: PathBuf, version: u64 },
    #[error("pixel {},{} is beyond the table's horizon; click a place on the table", .0.x, .0.y)]
    BeyondHorizon(PixelPoint),
    #[error(
        "a height of {height_in} in is not below the camera, which is {camera_in:.1} in up; check the terrain's heights"
    )]
    AboveCamera { height_in: f64, camera_in: f64 },
}
