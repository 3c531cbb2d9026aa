//! Places any photo on a table's map: roughly by features, then finely by patches of ground at their own heights.

use super::bundle::{Bundle, Point, Sighting, View};
use super::calibration::Landmarks;
use super::camera::Camera;
use super::features::UnregisteredPhoto;
use super::homography::Homography;
use super::map::{Map, Opened, checksum};
use super::median::median;
use super::optics::half_diagonal_px;
use super::sampler::{Sampler, working_step};
use super::shown::Shown;
use super::{Calibration, CalibrationError, texture};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// Unrelated photos agree on up to about seven features.
const LEAST_MATCHES: usize = 8;
/// Next to none of a wrong view's patches agree.
const LEAST_PATCHES: usize = 20;
/// Of the picture's half diagonal. It takes in the tops of walls and hills, which the plane misplaces.
const ROUGH_TOLERANCE: f64 = 0.025;
/// A patch is used where the heights around its middle differ by less than this.
const LEVEL_IN: f64 = 0.1;
/// Neighbouring patches share the map's own faults, so however many there are count as no more than this.
const MOST_INDEPENDENT: f64 = 30.0;

struct Placing<'a> {
    table: &'a Calibration,
    /// That of the map's picture.
    above: Camera,
    map: &'a Map,
    opened: &'a Opened,
    photo: &'a Photo,
}

impl Calibration {
    pub(super) fn place_on_map(&self, map: &Map, photo: &Photo) -> Result<Self, CalibrationError> {
        let opened = map.opened().ok_or(CalibrationError::NotOnMap)?;
        let above =
            Self::overhead(self.size_in, opened.picture.pixels().dimensions().into(), String::new(), None).camera;
        let placing = Placing { table: self, above, map, opened, photo };
        let sum = checksum(photo);
        if let Some(&(_, view)) = map.views.iter().find(|(own, view)| *own == sum && view.size == photo.size()) {
            let by_walk = || placing.calibration(view, Vec::new());
            return Ok(placing.by_patches(view).unwrap_or_else(by_walk));
        }
        let unregistered = UnregisteredPhoto::new(photo);
        let (own, mut tilts) = rayon::join(|| placing.opened.features(), || unregistered.tilts().peekable());
        let placed = tilts.find_map(|features| placing.by_patches(placing.by_features(&own.matches(features))?));
        placed.ok_or(CalibrationError::NotOnMap)
    }
}

impl Placing<'_> {
    fn height_at(&self, at: TablePoint) -> Option<f64> {
        self.opened.height_at(at, self.table.size_in)
    }

    /// Each match is a pixel of the map, then one of the photo.
    fn by_features(&self, matches: &[[PixelPoint; 2]]) -> Option<View> {
        let unit_px = half_diagonal_px(self.photo.size());
        let pairs = matches.iter().filter_map(|&[own, pixel]| Some((self.above.locate(own, 0.0)?, pixel)));
        let pairs = Homography::keep_inliers(
            pairs.collect(),
            |&(at, pixel)| (at.into(), pixel.into()),
            ROUGH_TOLERANCE * unit_px,
        );
        let view = View::guessed(self.photo, 0.0, 1.0).seeing(&pairs).filter(|_| pairs.len() >= LEAST_MATCHES)?;
        let point = |&(at, pixel): &(TablePoint, PixelPoint)| {
            let sightings = vec![Sighting { view: 0, pixel, sigma_px: 0.003 * unit_px }];
            Point { at, height_in: self.height_at(at).unwrap_or(0.0), sightings }
        };
        let mut bundle =
            Bundle { views: vec![view], points: pairs.iter().map(point).collect(), are_points_known: true };
        bundle.adjust(30);
        Some(bundle.views[0])
    }

    fn by_patches(&self, view: View) -> Option<Calibration> {
        let shown = Shown::new(view.camera(), view.size, Some(self.table.size_in));
        let map_px_per_in = f64::from(self.opened.picture.pixels().width()) / self.table.size_in[0];
        // Patches look alike only in pictures that are about as sharp.
        let step = median(shown.places.iter().map(|at| shown.sharpness(*at) / map_px_per_in))?;
        let sampler = Sampler::shrunk(&self.photo.pixels, (step.round() as u32).max(working_step(view.size)));
        let mut bundle = Bundle { views: vec![view], points: Vec::new(), are_points_known: true };
        for _ in 0..3 {
            let (camera, before) = (bundle.views[0].camera(), bundle.points.len());
            let point = |&at: &TablePoint| {
                let (height_in, reach) = (self.height_at(at)?, 8.0 / map_px_per_in);
                let is_level = |[x, y]: [f64; 2]| {
                    self.height_at(at.offset(x, y)).is_some_and(|it| (it - height_in).abs() < LEVEL_IN)
                };
                [[reach, 0.0], [-reach, 0.0], [0.0, reach], [0.0, -reach]].into_iter().all(is_level).then_some(())?;
                let seen = texture::find_spot(at, height_in, (&self.opened.picture, &self.above), (&sampler, &camera))?;
                Some(Point {
                    at,
                    height_in,
                    sightings: vec![Sighting { view: 0, pixel: seen.pixel, sigma_px: seen.sigma_px }],
                })
            };
            bundle.points = shown.places.par_iter().filter_map(point).collect();
            bundle.adjust(20);
            bundle.prune(3.0);
            if bundle.points.len() < LEAST_PATCHES / 2 || 10 * bundle.points.len() < 11 * before {
                break;
            }
        }
        bundle.adjust(10);
        let shared = (bundle.points.len() as f64 / MOST_INDEPENDENT).max(1.0).sqrt();
        (bundle.points.len() >= LEAST_PATCHES)
            .then(|| Some(self.calibration(bundle.views[0], bundle.errors(0, shared)?)))?
    }

    fn calibration(&self, view: View, mut errors: Vec<Camera>) -> Calibration {
        errors.extend(self.map.errors_of(view.camera()));
        let landmarks = Landmarks::default().into();
        Calibration {
            image_size: view.size,
            camera: view.camera(),
            errors,
            landmarks,
            warnings: Vec::new(),
            map: None,
            ..self.table.clone()
        }
    }
}
