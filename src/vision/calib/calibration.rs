//! A camera over a table, and how well it is known.

use super::camera::Camera;
use super::fit::table_corners;
use super::gaussian::Gaussian;
use super::map::Map;
use super::source::Source;
use super::stored::{self, Version};
use super::texture;
use super::{CalibrationError, Warning};
use crate::units::{Measured, PixelPoint, SIGMAS_FOR_95_PERCENT, TablePoint};
use crate::vision::photo::Photo;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// One standard deviation of a careful click, in working pixels.
pub const CLICK_PX: f64 = 1.5;
/// One standard deviation of a length read from a tape.
pub const TAPE_IN: f64 = 0.02;
/// From a small stand to a hall floor.
pub const SIDES_IN: std::ops::RangeInclusive<f64> = 1.0..=480.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    pub(super) version: Version,
    pub(super) size_in: [f64; 2],
    pub(super) image_size: [u32; 2],
    pub(super) camera: Camera,
    /// The camera again for each independent source of error, moved by one standard deviation of it.
    pub(super) errors: Vec<Camera>,
    #[serde(default)]
    pub(super) warnings: Vec<Warning>,
    #[serde(default, rename = "memory", with = "stored::shared")]
    pub(super) landmarks: Arc<Landmarks>,
    pub(super) source: Source,
    /// Only the table itself has it. The photos that are placed on it do not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) map: Option<Map>,
}

/// What is kept in order to find the table again when the camera moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Landmarks {
    pub zoom: Gaussian,
    pub stretch: Gaussian,
    pub cards: Vec<PlacedCard>,
    /// How many of the table's sides showed an edge.
    #[serde(default)]
    pub sides_seen: usize,
    /// A small JPEG of the photo in base64, black outside the table.
    pub thumbnail: Option<String>,
}

impl Default for Landmarks {
    /// For a camera that was worked out elsewhere, and is taken to be right.
    fn default() -> Self {
        let (zoom, stretch) = (Gaussian::new(0.0, 0.005), Gaussian::new(0.0, 0.003));
        Self { zoom, stretch, cards: Vec::new(), sides_seen: 0, thumbnail: None }
    }
}

/// Where a card's marker lay, whether or not that was in a corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlacedCard {
    pub id: usize,
    pub corners_in: [TablePoint; 4],
}

/// A length that the player taped, beside the same length from the photo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TapeCheck {
    pub taped_in: f64,
    pub measured_in: f64,
    /// Measured less taped.
    pub difference_in: f64,
    /// The most that the calibration, the two clicks and the tape explain, 19 times in 20.
    pub allowed_in: f64,
    pub agrees: bool,
}

impl Calibration {
    /// For a stretch of table with no known edges. `zoom` is the logarithm of the true focal length over the optics'.
    pub(in crate::vision) fn of_open_plane(
        image_size: [u32; 2],
        size_in: [f64; 2],
        (camera, errors): (Camera, Vec<Camera>),
        zoom: Gaussian,
        rulers: String,
    ) -> Self {
        let (landmarks, source) = (Arc::new(Landmarks { zoom, ..Landmarks::default() }), Source::Rulers(rulers));
        Self {
            version: Version,
            size_in,
            image_size,
            camera,
            errors,
            warnings: Vec::new(),
            landmarks,
            source,
            map: None,
        }
    }

    /// Keeps a small picture of the table, by which to know it in other photos.
    pub(in crate::vision) fn remembering(mut self, photo: &Photo) -> Self {
        let thumbnail = texture::thumbnail(photo, &self);
        Arc::make_mut(&mut self.landmarks).thumbnail = Some(thumbnail);
        self
    }

    /// `path` is what an error calls the file.
    pub fn parse(text: &str, path: &Path) -> Result<Self, CalibrationError> {
        let loaded: Self = stored::parse(text, path, "table")?;
        let sized = loaded.size_in.iter().all(|side| SIDES_IN.contains(side)) && !loaded.image_size.contains(&0);
        if loaded.map.as_ref().is_some_and(|map| map.opened().is_none()) {
            return Err(CalibrationError::BadFile {
                path: path.into(),
                kind: "table",
                cause: "its map is damaged".into(),
            });
        } else if sized && loaded.camera.is_sound() && loaded.errors.iter().all(Camera::is_sound) {
            return Ok(loaded);
        }
        Err(CalibrationError::BadFile { path: path.into(), kind: "table", cause: "no camera has its numbers".into() })
    }

    pub fn to_json(&self) -> String {
        stored::to_json(self, "table")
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
        let exact = Self { errors: Vec::new(), warnings: Vec::new(), map: None, ..self.clone() };
        self.errors.iter().map(|&camera| Self { camera, ..exact.clone() }).collect()
    }

    pub fn with_warning(mut self, warning: Warning) -> Self {
        self.warnings.push(warning);
        self
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The table's corners in the photo; `None` for one behind the camera.
    pub fn corners_px(&self) -> [Option<PixelPoint>; 4] {
        table_corners(self.size_in).map(|corner| self.image_from_table(corner, 0.0))
    }

    /// The calibration's own 95% error in a range from the middle of the table most of the way to a corner.
    pub fn typical_error_in(&self) -> f64 {
        let middle = TablePoint::new(self.size_in[0] / 2.0, self.size_in[1] / 2.0);
        let towards = |corner| {
            let [from, to] = [middle, middle.towards(corner, 0.8)].map(|at| self.image_from_table(at, 0.0));
            Some(self.length(from?, to?).ok()?.uncertainty_in)
        };
        table_corners(self.size_in).into_iter().map(|corner| towards(corner).unwrap_or(f64::MAX)).fold(0.0, f64::max)
    }

    /// Four corners fit any size perfectly, so this is the real test: two clicks on the table, taped apart.
    pub fn check_length(&self, from: PixelPoint, to: PixelPoint, taped_in: f64) -> Result<TapeCheck, CalibrationError> {
        let measured = self.length(from, to)?;
        let click_px = CLICK_PX * f64::from(super::sampler::working_step(self.image_size));
        let mut variance = TAPE_IN.powi(2);
        for (end, other) in [(from, to), (to, from)] {
            for slipped in [PixelPoint::new(end.x + click_px, end.y), PixelPoint::new(end.x, end.y + click_px)] {
                variance += (self.length(slipped, other)?.inches - measured.inches).powi(2);
            }
        }
        let allowed_in = measured.uncertainty_in.hypot(SIGMAS_FOR_95_PERCENT * variance.sqrt());
        let difference_in = measured.inches - taped_in;
        Ok(TapeCheck {
            taped_in,
            measured_in: measured.inches,
            difference_in,
            allowed_in,
            agrees: difference_in.abs() <= allowed_in,
        })
    }

    /// Between two exact pixels on the table's surface.
    pub(in crate::vision) fn length(&self, from: PixelPoint, to: PixelPoint) -> Result<Measured, CalibrationError> {
        let inches = self.table_from_image(from, 0.0)?.distance_to(self.table_from_image(to, 0.0)?);
        let change = |camera: &Camera| Some(camera.locate(from, 0.0)?.distance_to(camera.locate(to, 0.0)?) - inches);
        let variance: f64 = self.errors.iter().map(|camera| change(camera).unwrap_or(inches).powi(2)).sum();
        Ok(Measured { inches, uncertainty_in: SIGMAS_FOR_95_PERCENT * variance.sqrt() })
    }

    /// The same view in a picture of another size.
    pub(super) fn scaled_to(&self, image_size: [u32; 2]) -> Self {
        let scaled = |camera: &Camera| camera.resized(self.image_size, image_size);
        Self {
            image_size,
            camera: scaled(&self.camera),
            errors: self.errors.iter().map(scaled).collect(),
            ..self.clone()
        }
    }

    /// The table's outline in the photo, curved as the lens curves it.
    pub(super) fn outline_px(&self) -> Vec<PixelPoint> {
        let corners = table_corners(self.size_in);
        let around =
            (0..64).map(|step| corners[step / 16].towards(corners[(step / 16 + 1) % 4], (step % 16) as f64 / 16.0));
        around.filter_map(|at| self.image_from_table(at, 0.0)).collect()
    }
}
