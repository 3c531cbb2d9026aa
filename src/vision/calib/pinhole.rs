//! A camera as the numbers that a fit varies, and what is believed of them before the photo is looked at.

use super::adjustment::{Evidence, View};
use super::camera::{Camera, reframed};
use super::gaussian::Gaussian;
use super::homography::Homography;
use super::optics::{Optics, Terms, half_diagonal_px, unrelated_errors};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;
use nalgebra::{DMatrix, Matrix3, Rotation3, UnitQuaternion, Vector3};
use std::ops::Range;

// The parameters, in order.
/// A rotation vector.
const TURN: usize = 0;
/// The ray of the anchor.
const AIM: usize = 3;
/// The logarithm of the ray's change for an inch at the anchor.
const SCALE: usize = 5;
const ZOOM: usize = 6;
const STRETCH: usize = 7;
/// One for each of the lens's errors.
const LENS: usize = 8;
/// Those that slide and turn a camera over the table.
pub(super) const PLACE: Range<usize> = TURN + 2..SCALE;

/// A phone's main camera, as the logarithm of its focal length in half diagonals.
const USUAL_FOCAL: Gaussian = Gaussian::new(0.2, 0.3);
/// How far one lens differs between two photos: in its zoom, by refocusing, and as a share of each of its errors.
const TWIN_SIGMAS: [f64; 2] = [0.003, 0.05];

#[derive(Clone, PartialEq)]
pub struct Priors {
    pub optics: Optics,
    /// Independent changes to the optics, each of one standard deviation.
    pub lens_errors: Vec<Terms>,
    /// The logarithm of the true focal length over that of `optics`.
    pub zoom: Gaussian,
    /// The logarithm of the table's true width-to-depth ratio over the stated one.
    pub stretch: Gaussian,
    pub stance: Stance,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    Any,
    /// So many inches above the table.
    Taped(f64),
    /// More or less upright. That settles the table's slant when all of a walk's photos are from one place.
    HandHeld,
}

#[derive(Clone)]
pub struct Pinhole {
    pub priors: Priors,
    /// A place in front of the camera. Parameters that are measured there depend little on each other.
    pub anchor: TablePoint,
}

/// What a fit leaves unknown.
pub struct Uncertainty {
    pub errors: Vec<Camera>,
    pub zoom: Gaussian,
    pub stretch: Gaussian,
}

impl Priors {
    /// How webcams and phones differ from `optics`, whose unit is half the diagonal, as is that of `centre_sigma`.
    pub fn unknown_lens(optics: Optics, zoom: Gaussian, centre_sigma: f64) -> Self {
        let centre_px = centre_sigma * optics.focal_px[0];
        let mut lens_errors = unrelated_errors([0.0, 0.0, centre_px, centre_px, 0.0, 0.0, 0.0006, 0.0006, 0.0]);
        // The radial terms largely cancel: a barrel eases off outwards, and a corrected lens only ripples.
        let ripple = 0.03 + 0.5 * optics.distortion[0].powi(2);
        let radial = [(0.035, [1.0, -0.3, 0.0]), (0.05, [1.0, -1.2, 0.0]), (ripple, [0.4, -1.4, 1.0])];
        lens_errors
            .extend(radial.map(|(sigma, [k1, k2, k3])| [0.0, 0.0, 0.0, 0.0, k1, k2, 0.0, 0.0, k3].map(|k| k * sigma)));
        Self { optics, lens_errors, zoom, stretch: Gaussian::new(0.0, 0.003), stance: Stance::Any }
    }

    /// A lens that the camera has straightened, over ground whose true shape is known. It has only two radial terms.
    pub fn phone(photo: &Photo) -> Self {
        let unit_px = half_diagonal_px(photo.size());
        let sigma = if photo.is_edited { 0.15_f64 } else { 0.03 }.hypot(0.75 * photo.digital_zoom.ln());
        Self {
            optics: Optics::centred(unit_px, [0.0; 2], photo.size()),
            lens_errors: unrelated_errors([0.0, 0.0, 0.012 * unit_px, 0.012 * unit_px, 0.025, 0.016, 0.0, 0.0, 0.0]),
            zoom: photo.focal_px.map_or(USUAL_FOCAL, |focal_px| Gaussian::new((focal_px / unit_px).ln(), sigma)),
            stretch: Gaussian::new(0.0, 1e-5),
            stance: Stance::HandHeld,
        }
    }

    /// Upright, so far above the origin's surroundings, and tilted from straight down towards it.
    pub fn tilted(self, tilt_deg: f64, height_in: f64) -> View<Pinhole> {
        let mut view = self.unposed(TablePoint::default());
        view.parameters[TURN] = -tilt_deg.to_radians();
        view.parameters[SCALE] = view.parameters[ZOOM] + (tilt_deg.to_radians().cos() / height_in).ln();
        view
    }

    /// With its lens as it is believed to be.
    pub fn unposed(self, anchor: TablePoint) -> View<Pinhole> {
        let mut parameters = vec![0.0; LENS + self.lens_errors.len()];
        parameters[ZOOM] = self.zoom.mean;
        View { evidence: Pinhole { priors: self, anchor }, parameters }
    }
}

impl View<Pinhole> {
    /// With the same lens, wherever it must be to see these places on the ground at these pixels.
    pub fn seeing(mut self, pairs: &[(TablePoint, PixelPoint)]) -> Option<Self> {
        let (optics, anchor, zoom) = (self.camera().optics, self.evidence.anchor.into(), self.parameters[ZOOM].exp());
        let rays = Vec::from_iter(pairs.iter().map(|&(at, pixel)| (at.into(), optics.ray_from_pixel(pixel))));
        let plane = Homography::fit(&rays, anchor)?;
        let axis =
            |column: usize| Vector3::new(plane.0[0][column] / zoom, plane.0[1][column] / zoom, plane.0[2][column]);
        let (x, y) = (axis(0).normalize(), axis(1).normalize());
        let (sum, difference) = ((x + y).normalize(), (x - y).normalize());
        let (x, y) = ((sum + difference).normalize(), (sum - difference).normalize());
        let rotation = Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[x, y, x.cross(&y)]));
        // By way of a quaternion, which still has an axis at half a turn.
        let turn = UnitQuaternion::from_rotation_matrix(&rotation).scaled_axis();
        self.parameters[TURN..AIM].copy_from_slice(turn.as_slice());
        self.parameters[AIM..SCALE].copy_from_slice(&plane.apply(anchor));
        self.parameters[SCALE] = (zoom * (axis(0).norm() * axis(1).norm()).sqrt()).ln();
        self.parameters.iter().all(|value| value.is_finite()).then_some(self)
    }

    /// As [`Camera::reframed`].
    pub fn reframe(&mut self, angle: f64, scale: f64, shift: TablePoint) {
        let turn = UnitQuaternion::new(Vector3::from_column_slice(&self.parameters[TURN..AIM]));
        let turn = (turn * UnitQuaternion::new(-angle * Vector3::z())).scaled_axis();
        self.parameters[TURN..AIM].copy_from_slice(turn.as_slice());
        self.parameters[SCALE] -= scale.ln();
        self.evidence.anchor = reframed(self.evidence.anchor, angle, scale, shift);
    }

    pub fn with_lens_of(mut self, other: &Self) -> Self {
        self.evidence
            .shared_lens(&other.evidence)
            .into_iter()
            .for_each(|(at, _)| self.parameters[at] = other.parameters[at]);
        self
    }

    /// A fit that has bent the lens more than any camera's, or gone under the table, has taken something else for the ground.
    pub fn is_real(&self) -> bool {
        self.parameters[LENS..].iter().all(|sigmas| sigmas.abs() < 8.0) && self.camera().position_in()[2] > 0.0
    }
}

impl Pinhole {
    pub fn parameter_count(&self) -> usize {
        LENS + self.priors.lens_errors.len()
    }

    /// How much longer the table's first side is than stated, and its second shorter, as a factor.
    pub fn stretch(parameters: &[f64]) -> f64 {
        (parameters[STRETCH] / 2.0).exp()
    }

    /// Of a view whose first parameters are these.
    pub fn uncertainty(&self, best: &[f64], covariance: &DMatrix<f64>) -> Option<Uncertainty> {
        let count = self.parameter_count();
        let covariance = covariance.view((0, 0), (count, count)).into_owned();
        let belief = |at: usize| Gaussian::new(best[at], covariance[(at, at)].sqrt());
        let (zoom, stretch, modes) = (belief(ZOOM), belief(STRETCH), covariance.cholesky()?.l());
        let moved = |mode: &[f64]| Camera::moved_by(|trial| self.camera(trial), best, mode);
        let errors = Vec::from_iter(modes.as_slice().chunks(count).map(moved));
        errors.iter().all(Camera::is_sound).then_some(Uncertainty { errors, zoom, stretch })
    }
}

impl Evidence for Pinhole {
    fn gauge(&self) -> Range<usize> {
        AIM..ZOOM
    }

    fn camera(&self, parameters: &[f64]) -> Camera {
        let optics = self.priors.optics.with_errors(&self.priors.lens_errors, &parameters[LENS..]);
        let (turn, aim) = (Vector3::from_column_slice(&parameters[TURN..AIM]), [parameters[AIM], parameters[AIM + 1]]);
        let stretch = parameters[STRETCH] / 2.0;
        Camera::aimed(optics, turn, aim, parameters[SCALE].exp(), parameters[ZOOM].exp())
            .with_longer(0, (-stretch).exp_m1())
            .with_longer(1, stretch.exp_m1())
            .with_origin_called(self.anchor)
    }

    fn misfits(&self, parameters: &[f64]) -> Vec<f64> {
        let Priors { zoom, stretch, stance, .. } = &self.priors;
        let mut misfits = parameters[LENS..self.parameter_count()].to_vec();
        misfits.extend([zoom.misfit(parameters[ZOOM]), stretch.misfit(parameters[STRETCH])]);
        match *stance {
            Stance::Any => {}
            // To somewhere on the camera's body.
            Stance::Taped(height_in) => misfits.push(
                Gaussian::new(height_in, 0.5 + 0.01 * height_in).misfit(self.camera(parameters).position_in()[2]),
            ),
            Stance::HandHeld => {
                let down = Rotation3::new(Vector3::from_column_slice(&parameters[TURN..AIM])) * Vector3::z();
                misfits.extend([down.x / 0.3, (down.z - 0.7) / 0.3]);
            }
        }
        misfits
    }

    fn shared_lens(&self, other: &Self) -> Vec<(usize, f64)> {
        let all = std::iter::once((ZOOM, TWIN_SIGMAS[0]))
            .chain((LENS..self.parameter_count()).map(|at| (at, TWIN_SIGMAS[1])));
        all.filter(|_| self.priors == other.priors).collect()
    }
}
