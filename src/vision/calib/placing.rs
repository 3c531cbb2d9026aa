//! Fits a photo's camera to ground that is already placed: a map, or another photo.

use super::camera::{Camera, ground_behind};
use super::fit::{Landmark, Model, Sightings};
use super::gaussian::Gaussian;
use super::homography::Homography;
use super::map::Opened;
use super::median::median;
use super::optics::{Optics, half_diagonal_px};
use super::pinhole::{Priors, Uncertainty};
use super::sampler::{Sampler, working_step};
use super::shown::Shown;
use super::{Calibration, texture};
use crate::units::TablePoint;
use crate::vision::photo::{Photo, shrunk};
use rayon::prelude::*;

/// Fewer patches than this may agree by chance.
pub const LEAST_SPOTS: usize = 12;
/// In working pixels. Real mats are creased, and real roads have a thickness.
const MOST_MISFIT_PX: f64 = 6.0;
/// Of each round of patches, in the pixels that are compared.
const TOLERANCES_PX: [f64; 3] = [2.5, 1.5, 1.2];
/// Neighbouring patches share the old picture's own faults, so however many there are count as no more than this.
const MOST_INDEPENDENT: f64 = 30.0;

pub struct Placing<'a> {
    /// That of `picture`.
    pub known: &'a Calibration,
    pub picture: Option<&'a Sampler<'a>>,
    /// The ground's heights. With none it is flat.
    pub relief: Option<&'a Opened>,
    pub photo: &'a Photo,
    pub priors: Priors,
}

pub struct Fit {
    pub camera: Camera,
    pub doubt: Uncertainty,
    pub landmarks: Vec<Landmark>,
    /// How many times worse the landmarks fit than they claim to. The errors allow for it.
    pub misfit: f64,
}

impl Placing<'_> {
    /// From a rough view, finds patches of the shared ground and refits by turns. They are looked for at the `spots`,
    /// or else all over the photo. Each of the `cards` counts too, if it agrees with them.
    pub fn by_patches(&self, rough: Camera, spots: Option<&[TablePoint]>, cards: &[Vec<Landmark>]) -> Option<Fit> {
        let (search, mut fit) = (self.search(rough, spots)?, None::<Fit>);
        for tolerance_px in TOLERANCES_PX {
            let guess = fit.as_ref().map_or(rough, |fit| fit.camera);
            let is_near = |card: &&Vec<Landmark>| {
                card.iter().all(|it| it.miss_px(&guess) < 0.7 * tolerance_px * search.photo.step())
            };
            let cards = Vec::from_iter(cards.iter().filter(is_near).flatten().copied());
            fit = Some(self.by_many_patches(&search.find(&guess, tolerance_px)?, &cards)?);
        }
        fit
    }

    /// Those of the `spots` that are found, for a camera that is nearly known.
    pub fn patches_near(&self, camera: &Camera, spots: &[TablePoint]) -> Option<Vec<Landmark>> {
        (spots.len() >= LEAST_SPOTS).then(|| self.search(*camera, Some(spots)))??.find(camera, TOLERANCES_PX[1])
    }

    pub fn by_many_patches(&self, patches: &[Landmark], cards: &[Landmark]) -> Option<Fit> {
        Some(
            self.by_landmarks(&[patches, cards].concat())?
                .widened((patches.len() as f64 / MOST_INDEPENDENT).max(1.0).sqrt()),
        )
    }

    fn search(&self, rough: Camera, spots: Option<&[TablePoint]>) -> Option<Search<'_>> {
        let (picture, then, now) = (self.picture?, self.known.shown(), self.shown(rough));
        let shared = spots.unwrap_or(&now.places).iter().filter(|at| then.pixel(**at).and(now.pixel(**at)).is_some());
        // Patches look alike only in pictures that are about as sharp.
        let sharper = median(shared.clone().map(|at| now.sharpness(*at) * picture.step() / then.sharpness(*at)))?;
        let step = sharper.round().clamp(f64::from(working_step(self.photo.size())), 16.0);
        let coarser = (step / sharper).round().min(8.0) as u32;
        let level =
            |at: &TablePoint| Some((*at, self.relief.map_or(Some(0.0), |it| it.level_at(*at, self.known.size_in))?));
        Some(Search {
            known: (picture, &self.known.camera),
            blurred: (coarser > 1).then(|| Sampler::of_copy(shrunk(picture.pixels(), coarser), self.known.image_size)),
            photo: Sampler::shrunk(&self.photo.pixels, step as u32),
            spots: shared.filter_map(level).collect(),
        })
    }

    /// From landmarks of which some are wrong, or are not at the height that they were taken for.
    pub fn roughly(&self, landmarks: Vec<Landmark>) -> Option<Camera> {
        let seen = Sightings { landmarks, are_rough: true, ..Sightings::default() };
        Some(Model::new(self.known.size_in, &self.priors, &seen).solve(None)?.camera)
    }

    pub fn by_landmarks(&self, landmarks: &[Landmark]) -> Option<Fit> {
        let solve = |widened: f64| {
            let landmarks = landmarks.iter().map(|it| Landmark { sigma_px: it.sigma_px * widened, ..*it }).collect();
            let seen = Sightings { landmarks, ..Sightings::default() };
            let model = Model::new(self.known.size_in, &self.priors, &seen);
            let solution = model.solve(None)?;
            Some((model.doubt(&solution)?, solution))
        };
        let (mut doubt, mut solution) = solve(1.0)?;
        let misfit = (solution.cost / (2 * landmarks.len()) as f64).sqrt();
        if misfit > 1.0 {
            (doubt, solution) = solve(misfit)?;
        }
        let usual_miss_px = median(landmarks.iter().map(|it| it.miss_px(&solution.camera)))?;
        let allowed_px = (MOST_MISFIT_PX * f64::from(working_step(self.photo.size()))).max(3.0 * landmarks[0].sigma_px);
        (usual_miss_px < allowed_px).then(|| Fit {
            camera: solution.camera,
            doubt,
            landmarks: landmarks.to_vec(),
            misfit,
        })
    }

    /// How far the photo's usual spot could be from where the known ground has it.
    pub fn error_in(&self, Fit { camera, doubt, .. }: &Fit) -> f64 {
        let error_in = |at: &TablePoint| {
            let moved = |error: &Camera| Some(error.locate(camera.project(*at, 0.0)?, 0.0)?.distance_to(*at));
            doubt.errors.iter().map(|error| moved(error).unwrap_or(1.0).powi(2)).sum::<f64>().sqrt()
        };
        median(self.shown(*camera).places.iter().map(error_in)).unwrap_or(f64::MAX)
    }

    /// With the errors of the known ground too, as they are at the `places` that the two share.
    pub fn calibration(&self, Fit { camera, doubt, .. }: &Fit, places: &[TablePoint]) -> Option<Calibration> {
        let (old, mut errors) = (self.known, doubt.errors.clone());
        for error in &old.errors {
            let optics = if self.priors.lens_errors.is_empty() { error.optics } else { camera.optics };
            errors.push(inherited(&old.camera, error, (camera, optics), places)?);
        }
        Some(old.realigned(self.photo.size(), *camera, Uncertainty { errors, ..*doubt }))
    }

    pub fn shown(&self, camera: Camera) -> Shown {
        Shown::new(camera, self.photo.size(), self.known.has_table_edges().then_some(self.known.size_in))
    }
}

/// Spots of the known ground, each with its height, and the two pictures at like sharpness.
struct Search<'a> {
    known: (&'a Sampler<'a>, &'a Camera),
    blurred: Option<Sampler<'a>>,
    photo: Sampler<'a>,
    spots: Vec<(TablePoint, f64)>,
}

impl Search<'_> {
    fn find(&self, guess: &Camera, tolerance_px: f64) -> Option<Vec<Landmark>> {
        let known = (self.blurred.as_ref().unwrap_or(self.known.0), self.known.1);
        let find = |&(at, height_in): &_| texture::find_spot(at, height_in, known, (&self.photo, guess));
        let landmarks =
            agreeing(self.spots.par_iter().filter_map(find).collect(), guess, tolerance_px * self.photo.step());
        (landmarks.len() >= LEAST_SPOTS).then_some(landmarks)
    }
}

impl Fit {
    fn widened(mut self, times: f64) -> Self {
        self.doubt.errors.iter_mut().for_each(|error| *error = self.camera.towards(error, times));
        self
    }
}

/// Those that one camera near the `guess` could see. That leaves out troops, and roofs that were taken for the ground.
pub fn agreeing(landmarks: Vec<Landmark>, guess: &Camera, tolerance_px: f64) -> Vec<Landmark> {
    let position_in = guess.position_in();
    let pair = |it: &Landmark| {
        let behind = ground_behind(position_in, it.at, it.height_in, it.height_in);
        (behind.into(), guess.optics.ray_from_pixel(it.pixel).map(|part| part * guess.optics.focal_px[0]))
    };
    Homography::keep_inliers(landmarks, pair, tolerance_px)
}

/// For a picture of this size from a lens that only resembles the old one.
pub fn similar_lens(old: &Calibration, size: [u32; 2]) -> Priors {
    let (optics, half_diagonal_px) = (old.camera.optics, half_diagonal_px(size));
    let enlarged = f64::from(size[0].max(size[1])) / f64::from(old.image_size[0].max(old.image_size[1]));
    let unit = half_diagonal_px / (optics.focal_px[0] * enlarged);
    let distortion = [optics.distortion[0] * unit.powi(2), optics.distortion[1] * unit.powi(4)];
    let zoom = Gaussian::new(old.landmarks.zoom.mean - unit.ln(), 0.25);
    let lens = Priors::unknown_lens(Optics::centred(half_diagonal_px, distortion, size), zoom, 0.03);
    Priors { stretch: old.landmarks.stretch, ..lens }
}

/// The new camera as it would have been fitted at `places` had the old one been `error`, and the new lens `optics`.
fn inherited(old: &Camera, error: &Camera, (new, optics): (&Camera, Optics), places: &[TablePoint]) -> Option<Camera> {
    let pair =
        |at| Some((error.locate(old.project(at, 0.0)?, 0.0)?.into(), optics.ray_from_pixel(new.project(at, 0.0)?)));
    let pairs = Vec::from_iter(places.iter().copied().filter_map(pair));
    let plane = Homography::fit(&pairs, TablePoint::centroid(places.iter().copied()).into())?;
    let (was, moved, now) = (old.position_in(), error.position_in(), new.position_in());
    let position_in = [now[0] + moved[0] - was[0], now[1] + moved[1] - was[1], now[2] * moved[2] / was[2]];
    Some(Camera::over_plane(optics, &plane, position_in))
}
