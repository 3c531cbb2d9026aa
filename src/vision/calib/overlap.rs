//! Fits the camera of a photo that shares only some of its ground with one that is already placed.

use super::camera::Camera;
use super::fit::{Landmark, Model, Priors, Sightings, Uncertainty};
use super::gaussian::Gaussian;
use super::median::median;
use super::optics::half_diagonal_px;
use super::register::{LEAST_SPOTS, Reference, inherited, miss_px, on_one_plane, similar_lens};
use super::sampler::{Sampler, working_step};
use super::shown::Shown;
use super::{Calibration, texture};
use crate::units::TablePoint;
use crate::vision::photo::{Photo, shrunk};

/// A photo is not placed if its usual spot could be farther than this from where the other view has it.
const MOST_ERROR_IN: f64 = 0.25;
/// In working pixels. Real mats are creased, and real roads have a thickness.
const MOST_MISFIT_PX: f64 = 6.0;

pub struct Overlap<'a> {
    pub view: &'a Reference,
    pub photo: &'a Photo,
}

struct Fit {
    camera: Camera,
    doubt: Uncertainty,
    landmarks: Vec<Landmark>,
}

impl Overlap<'_> {
    /// From a rough view, finds patches of the shared ground and refits by turns.
    pub fn by_texture(&self, rough: &[Landmark]) -> Option<Calibration> {
        let (old, picture) = (&self.view.calibration, self.view.picture.as_ref()?);
        let mut fit = self.fit(rough)?;
        // Patches look alike only in pictures that are about as sharp.
        let (then, now) = (old.shown(), self.shown(fit.camera));
        let shared = now.places.iter().filter(|at| then.pixel(**at).is_some());
        let sharper = median(shared.clone().map(|at| now.sharpness(*at) * picture.step() / then.sharpness(*at)))?;
        let step = sharper.round().clamp(f64::from(working_step(self.photo.size())), 16.0);
        let sampler = Sampler::shrunk(&self.photo.pixels, step as u32);
        let coarser = (step / sharper).round().min(8.0) as u32;
        let blurred = (coarser > 1).then(|| shrunk(picture.pixels(), coarser));
        let blurred = blurred.map(|small| Sampler::of_copy(small, old.image_size));
        let reference = (blurred.as_ref().unwrap_or(picture), &old.camera);
        let spots: Vec<_> = shared.copied().collect();
        for tolerance_px in [2.5, 1.5, 1.2] {
            let found =
                spots.iter().filter_map(|&spot| texture::find_spot(spot, 0.0, reference, (&sampler, &fit.camera)));
            let landmarks = on_one_plane(found.collect(), &fit.camera.optics, tolerance_px * sampler.step());
            if landmarks.len() < LEAST_SPOTS {
                return None;
            }
            fit = self.fit(&landmarks)?;
        }
        self.is_sure(&fit).then(|| self.calibration(fit))?
    }

    pub fn by_landmarks(&self, landmarks: &[Landmark]) -> Option<Calibration> {
        self.calibration(self.fit(landmarks).filter(|fit| self.is_sure(fit))?)
    }

    /// The players have the last word, and the errors say how good it is.
    pub fn by_clicks(&self, clicked: &[Landmark]) -> Option<Calibration> {
        self.calibration(self.fit(clicked)?)
    }

    fn shown(&self, camera: Camera) -> Shown {
        let old = &self.view.calibration;
        Shown::new(camera, self.photo.size(), old.has_table_edges().then_some(old.size_in))
    }

    fn priors(&self) -> Priors {
        let (old, size) = (&self.view.calibration, self.photo.size());
        let similar = similar_lens(old, size);
        let stated = self.photo.focal_px.map(|focal_px| Gaussian::new((focal_px / half_diagonal_px(size)).ln(), 0.1));
        // A plane that was worked out from bases may be a little out of square.
        let stretch = if old.has_table_edges() { similar.stretch } else { Gaussian::new(0.0, 0.03) };
        Priors { zoom: stated.unwrap_or(similar.zoom), stretch, ..similar }
    }

    fn fit(&self, landmarks: &[Landmark]) -> Option<Fit> {
        // A fit is anchored on its table's middle, which may be behind this camera, so it is given a table of its own.
        let (middle, priors) = (centroid(landmarks), self.priors());
        let origin = middle.offset(-1.0, -1.0);
        let solve = |widened: f64| {
            let moved = |it: &Landmark| Landmark {
                at: it.at.offset(-origin.x, -origin.y),
                sigma_px: it.sigma_px * widened,
                ..*it
            };
            let seen = Sightings { landmarks: landmarks.iter().map(moved).collect(), ..Sightings::default() };
            let model = Model { size_in: [2.0; 2], priors: &priors, seen: &seen };
            let solution = model.solve(None)?;
            Some((model.doubt(&solution)?, solution))
        };
        let (mut doubt, mut solution) = solve(1.0)?;
        let misfit = (solution.cost / (2 * landmarks.len()) as f64).sqrt();
        if misfit > 1.0 {
            (doubt, solution) = solve(misfit)?;
        }
        doubt.errors.iter_mut().for_each(|error| *error = error.with_origin_called(origin));
        let camera = solution.camera.with_origin_called(origin);
        let usual_miss_px = median(landmarks.iter().map(|it| miss_px(it, &camera)))?;
        let allowed_px = (MOST_MISFIT_PX * f64::from(working_step(self.photo.size()))).max(3.0 * landmarks[0].sigma_px);
        (usual_miss_px < allowed_px).then(|| Fit { camera, doubt, landmarks: landmarks.to_vec() })
    }

    fn is_sure(&self, Fit { camera, doubt, .. }: &Fit) -> bool {
        let error_in = |at: &TablePoint| {
            let moved = |error: &Camera| Some(error.locate(camera.project(*at, 0.0)?, 0.0)?.distance_to(*at));
            doubt.errors.iter().map(|error| moved(error).unwrap_or(1.0).powi(2)).sum::<f64>().sqrt()
        };
        median(self.shown(*camera).places.iter().map(error_in)).is_some_and(|inches| inches < MOST_ERROR_IN)
    }

    fn calibration(&self, Fit { camera, mut doubt, landmarks }: Fit) -> Option<Calibration> {
        let (old, anchor) = (&self.view.calibration, centroid(&landmarks));
        let shared: Vec<_> = landmarks.iter().map(|it| it.at).collect();
        for error in &old.errors {
            doubt.errors.push(inherited(old, error, (&camera, camera.optics), &shared, anchor)?);
        }
        Some(old.realigned(self.photo.size(), camera, doubt))
    }
}

fn centroid(landmarks: &[Landmark]) -> TablePoint {
    let share = 1.0 / landmarks.len() as f64;
    landmarks.iter().fold(TablePoint::new(0.0, 0.0), |sum, it| sum.offset(share * it.at.x, share * it.at.y))
}
