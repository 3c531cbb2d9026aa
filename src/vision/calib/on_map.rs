//! Places any photo on a table's map: roughly by features, then finely by patches of ground at their own heights.

use super::calibration::Landmarks;
use super::camera::Camera;
use super::features::UnregisteredPhoto;
use super::fit::Landmark;
use super::homography::Homography;
use super::map::{Map, checksum};
use super::optics::half_diagonal_px;
use super::pinhole::Priors;
use super::placing::Placing;
use super::{Calibration, CalibrationError};
use crate::units::PixelPoint;

/// Unrelated photos agree on up to about seven features.
const LEAST_MATCHES: usize = 8;
/// Next to none of a wrong view's patches agree.
const LEAST_PATCHES: usize = 20;
/// Of the picture's half diagonal. It takes in the tops of walls and hills, which the plane misplaces.
const ROUGH_TOLERANCE: f64 = 0.025;
const ROUGH_SIGMA: f64 = 0.003;

impl Calibration {
    pub(super) fn place_on_map(&self, map: &Map, unregistered: &UnregisteredPhoto) -> Result<Self, CalibrationError> {
        let (photo, opened) = (unregistered.photo, map.opened().ok_or(CalibrationError::NotOnMap)?);
        let known = &Self::overhead(self.size_in, opened.picture.pixels().dimensions().into(), String::new(), None);
        let placing = Placing {
            known,
            picture: Some(&opened.picture),
            relief: Some(opened),
            photo,
            priors: Priors::phone(photo),
        };
        let calibration = |camera: Camera, errors: &[Camera]| Self {
            image_size: photo.size(),
            camera,
            errors: [errors, &map.errors_of(camera)].concat(),
            landmarks: Landmarks::default().into(),
            warnings: Vec::new(),
            map: None,
            ..self.clone()
        };
        let by_patches = |rough: Camera| {
            let fit = placing.by_patches(rough, None, &[]).filter(|fit| fit.landmarks.len() >= LEAST_PATCHES)?;
            Some(calibration(fit.camera, &fit.doubt.errors))
        };
        let sum = checksum(photo);
        if let Some(&(_, camera)) = map.cameras.iter().find(|(own, _)| *own == sum) {
            return Ok(by_patches(camera).unwrap_or_else(|| calibration(camera, &[])));
        }
        let placed = unregistered
            .tilts()
            .find_map(|theirs| by_patches(by_features(&placing, &opened.features().matches(theirs))?));
        placed.ok_or(CalibrationError::NotOnMap)
    }
}

/// Each match is a pixel of the map, then one of the photo.
fn by_features(
    placing @ Placing { known, relief, photo, .. }: &Placing,
    matches: &[[PixelPoint; 2]],
) -> Option<Camera> {
    let unit_px = half_diagonal_px(photo.size());
    let landmark = |&[own, pixel]: &[PixelPoint; 2]| {
        let at = known.camera.locate(own, 0.0)?;
        let height_in = relief.and_then(|it| it.height_at(at, known.size_in)).unwrap_or(0.0);
        Some(Landmark { at, height_in, pixel, sigma_px: ROUGH_SIGMA * unit_px })
    };
    let pair = |it: &Landmark| (it.at.into(), it.pixel.into());
    let landmarks =
        Homography::keep_inliers(matches.iter().filter_map(landmark).collect(), pair, ROUGH_TOLERANCE * unit_px);
    (landmarks.len() >= LEAST_MATCHES).then(|| placing.roughly(landmarks))?
}
