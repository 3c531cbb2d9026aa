//! A measured lens.

use super::optics::{Optics, Terms, unrelated_errors};
use super::stored::{self, Version};
use super::{CalibrationError, yaml};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    pub(super) version: Version,
    /// Some OpenCV files leave it out.
    pub(super) image_size: Option<[u32; 2]>,
    pub(super) optics: Optics,
    /// Independent changes to the optics, each of one standard deviation.
    pub(in crate::vision) errors: Vec<Terms>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) may_be_fisheye: bool,
}

impl Lens {
    /// Reads our own file, or OpenCV's or ROS's YAML. `path` is what an error calls it.
    pub fn parse(text: &str, path: &Path) -> Result<Self, CalibrationError> {
        let unusable = |cause| CalibrationError::BadFile { path: path.into(), kind: "lens", cause };
        // OpenCV's JSON is YAML too.
        let ours = text.trim_start().starts_with('{') && text.contains("\"kind\"");
        let lens: Self = if ours {
            stored::parse(text, path, "lens")?
        } else {
            let yaml::Read { optics, image_size, may_be_fisheye } = yaml::parse(text).map_err(unusable)?;
            // These files state no errors. These are a fair chessboard calibration's.
            let fx = optics.focal_px[0];
            let sigmas = [0.0005 * fx, 0.0, 0.003 * fx, 0.003 * fx, 0.004, 0.008, 0.0004, 0.0004, 0.0];
            Self { version: Version, image_size, optics, errors: unrelated_errors(sigmas), may_be_fisheye }
        };
        if lens.optics.is_sound() { Ok(lens) } else { Err(unusable("no lens has its numbers".into())) }
    }

    pub fn to_json(&self) -> String {
        stored::to_json(self, "lens")
    }

    /// OpenCV's camera matrix.
    pub fn matrix(&self) -> [[f64; 3]; 3] {
        let ([fx, fy], [cx, cy]) = (self.optics.focal_px, self.optics.centre_px);
        [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]]
    }

    /// In OpenCV's order: five terms, or eight for a rational model.
    pub fn distortion(&self) -> &[f64] {
        let all = &self.optics.distortion;
        if all[5..] == [0.0; 3] { &all[..5] } else { all }
    }

    /// The optics, if they can be those of a photo of this size.
    pub(in crate::vision) fn optics_for(&self, found: [u32; 2]) -> Result<Optics, CalibrationError> {
        let Optics { focal_px, centre_px, distortion, .. } = self.optics;
        let off_centre = (0..2).any(|axis| (centre_px[axis] / f64::from(found[axis]) - 0.5).abs() > 0.08);
        match self.image_size {
            Some(expected) if expected != found => Err(CalibrationError::LensForOtherSize { found, expected }),
            None if off_centre => Err(CalibrationError::LensOffCentre { found, centre_px }),
            _ => Ok(Optics::new(focal_px, centre_px, distortion, found)),
        }
    }
}
