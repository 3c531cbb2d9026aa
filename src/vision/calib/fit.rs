//! Fits one camera to everything seen of the table and everything believed of the lens.

use super::camera::Camera;
use super::cards::{CARD_IN, Card, MARKER_IN};
use super::gaussian::Gaussian;
use super::homography::Homography;
use super::optics::{Optics, Terms};
use super::solver::{self, cauchy_residual};
use crate::units::{PixelPoint, TablePoint};
use nalgebra::{Matrix3, Rotation3, Vector3};

/// How well a hand lays a card flush in a corner.
const CARD_PLACING_IN: f64 = 0.015;
/// How far a mat's edge strays from a straight line, or appears to because of its thickness.
const EDGE_STRAY_IN: f64 = 0.015;
/// The misfit of something that the trial camera cannot see at all.
const UNSEEN: f64 = 1e3;

// The parameters, in order. Those before TURN are not part of the camera.
/// Four for each side: the stray of each end, its bow, and the offset of the boundary from the edge.
const STRAY: usize = 0;
/// The logarithm of the cards' printed size over their true size.
const PRINT: usize = 16;
/// A rotation vector.
const TURN: usize = 17;
/// The ray of the table's middle.
const AIM: usize = 20;
/// The logarithm of the ray's change for an inch at the table's middle.
const SCALE: usize = 22;
const ZOOM: usize = 23;
const STRETCH: usize = 24;
/// One for each of the lens's errors.
const LENS: usize = 25;

/// What is believed before looking at the table.
#[derive(Clone)]
pub struct Priors {
    pub optics: Optics,
    /// Independent changes to the optics, each of one standard deviation.
    pub lens_errors: Vec<Terms>,
    /// The logarithm of the true focal length over that of `optics`.
    pub zoom: Gaussian,
    /// The logarithm of the table's true width-to-depth ratio over the stated one.
    pub stretch: Gaussian,
    pub camera_height_in: Option<f64>,
}

/// A known place on the table, and where it appears.
#[derive(Clone, Copy, Debug)]
pub struct Landmark {
    pub at: TablePoint,
    pub pixel: PixelPoint,
    pub sigma_px: f64,
}

/// A point somewhere on a side. Side `n` runs from corner `n` to the next.
#[derive(Clone, Copy, Debug)]
pub struct EdgePoint {
    pub side: usize,
    pub pixel: PixelPoint,
    /// The size of a working pixel there, across the side.
    pub pixel_in: f64,
}

#[derive(Clone, Default)]
pub struct Sightings {
    /// The clicked corners in order, each with its error in pixels.
    pub corners: Vec<(PixelPoint, f64)>,
    /// Cards lying flush in their corners.
    pub cards: Vec<Card>,
    pub edges: Vec<EdgePoint>,
    /// For each side, how many working pixels outside its edge points the table really ends.
    pub boundaries: [Gaussian; 4],
    pub landmarks: Vec<Landmark>,
}

pub struct Model<'a> {
    pub size_in: [f64; 2],
    pub priors: &'a Priors,
    pub seen: &'a Sightings,
}

#[derive(Clone)]
pub struct Solution {
    parameters: Vec<f64>,
    pub camera: Camera,
    /// The sum of squared misfits, priors included.
    pub cost: f64,
}

/// What a fit leaves unknown.
pub struct Uncertainty {
    pub errors: Vec<Camera>,
    pub zoom: Gaussian,
    pub stretch: Gaussian,
}

impl Solution {
    /// The cards' size on the table over the size they should be.
    pub fn print_scale(&self) -> f64 {
        self.parameters[PRINT].exp()
    }
}

pub fn table_corners([width, depth]: [f64; 2]) -> [TablePoint; 4] {
    [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]].map(Into::into)
}

/// The share of the way along a side, and the distance outside it.
pub fn beside(side: usize, at: TablePoint, [width, depth]: [f64; 2]) -> (f64, f64) {
    match side {
        0 => (at.x / width, -at.y),
        1 => (at.y / depth, at.x - width),
        2 => (1.0 - at.x / width, at.y - depth),
        _ => (1.0 - at.y / depth, -at.x),
    }
}

impl Model<'_> {
    /// Starts from an earlier solution's pose if there is one.
    pub fn solve(&self, earlier: Option<&Solution>) -> Option<Solution> {
        let mut start = earlier.map(|earlier| earlier.parameters.clone()).or_else(|| self.first_guess())?;
        start.resize(LENS + self.priors.lens_errors.len(), 0.0);
        let (parameters, cost) = solver::minimise(&|parameters| self.residuals(parameters), start)?;
        let camera = self.camera(&parameters);
        (camera.is_sound() && camera.position_in()[2] > 0.0).then_some(Solution { parameters, camera, cost })
    }

    pub fn doubt(&self, solution: &Solution) -> Option<Uncertainty> {
        let best = &solution.parameters;
        let modes = solver::error_modes(solver::information(&|parameters| self.residuals(parameters), best))?;
        let moved = |mode: &Vec<f64>| Camera::moved_by(|trial| self.camera(trial), best, mode);
        let prior =
            |index: usize| Gaussian::new(best[index], modes.iter().map(|mode| mode[index].powi(2)).sum::<f64>().sqrt());
        let errors: Vec<Camera> = modes[TURN..].iter().map(moved).collect();
        errors.iter().all(Camera::is_sound).then(|| Uncertainty { errors, zoom: prior(ZOOM), stretch: prior(STRETCH) })
    }

    /// How far the worst card lies from its corner.
    pub fn worst_card_in(&self, solution: &Solution) -> f64 {
        let miss = |card: &Card| {
            Some(
                solution
                    .camera
                    .locate(card.centre(), 0.0)?
                    .distance_to(self.card_centre(card.id, solution.print_scale())),
            )
        };
        self.seen.cards.iter().filter_map(miss).fold(0.0, f64::max)
    }

    fn middle(&self) -> [f64; 2] {
        self.size_in.map(|side| side / 2.0)
    }

    fn card_centre(&self, id: usize, print_scale: f64) -> TablePoint {
        let corner = table_corners(self.size_in)[id];
        let inwards = |at: f64| if at > 0.0 { -CARD_IN } else { CARD_IN } * print_scale / 2.0;
        corner.offset(inwards(corner.x), inwards(corner.y))
    }

    fn corner_landmarks(&self) -> impl Iterator<Item = Landmark> {
        let clicked = table_corners(self.size_in).into_iter().zip(&self.seen.corners);
        clicked.map(|(at, &(pixel, sigma_px))| Landmark { at, pixel, sigma_px })
    }

    /// Reads a pose off the homography, taking the believed focal length as right.
    fn first_guess(&self) -> Option<Vec<f64>> {
        let points =
            self.corner_landmarks().chain(self.seen.landmarks.iter().copied()).map(|seen| (seen.at, seen.pixel));
        let cards = self.seen.cards.iter().map(|card| (self.card_centre(card.id, 1.0), card.centre()));
        let pairs: Vec<_> =
            points.chain(cards).map(|(at, pixel)| (at.into(), self.priors.optics.ray_from_pixel(pixel))).collect();
        let plane = Homography::fit(&pairs, self.middle())?;
        let zoom = self.priors.zoom.mean.exp();
        let axis =
            |column: usize| Vector3::new(plane.0[0][column] / zoom, plane.0[1][column] / zoom, plane.0[2][column]);
        let (x, y) = (axis(0).normalize(), axis(1).normalize());
        let (sum, difference) = ((x + y).normalize(), (x - y).normalize());
        let (x, y) = ((sum + difference).normalize(), (sum - difference).normalize());
        let rotation = Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[x, y, x.cross(&y)]));
        // By way of a quaternion, which still has an axis at half a turn.
        let turn = nalgebra::UnitQuaternion::from_rotation_matrix(&rotation).scaled_axis();

        let mut guess = vec![0.0; LENS];
        guess[TURN..AIM].copy_from_slice(turn.as_slice());
        guess[AIM..SCALE].copy_from_slice(&plane.apply(self.middle()));
        guess[SCALE] = (zoom * (axis(0).norm() * axis(1).norm()).sqrt()).ln();
        guess[ZOOM] = self.priors.zoom.mean;
        guess.iter().all(|value| value.is_finite()).then_some(guess)
    }

    fn camera(&self, parameters: &[f64]) -> Camera {
        let optics = self.priors.optics.with_errors(&self.priors.lens_errors, &parameters[LENS..]);
        let (turn, aim) = (Vector3::from_column_slice(&parameters[TURN..AIM]), [parameters[AIM], parameters[AIM + 1]]);
        let stretch = parameters[STRETCH] / 2.0;
        Camera::aimed(optics, turn, aim, parameters[SCALE].exp(), parameters[ZOOM].exp())
            .with_longer(0, (-stretch).exp_m1())
            .with_longer(1, stretch.exp_m1())
            .with_origin_called(self.middle().into())
    }

    fn residuals(&self, parameters: &[f64]) -> Vec<f64> {
        let camera = self.camera(parameters);
        let mut misfits: Vec<f64> = parameters[STRAY..PRINT].iter().chain(&parameters[LENS..]).copied().collect();
        misfits.push(Gaussian::new(0.0, 0.1).misfit(parameters[PRINT]));
        misfits.push(self.priors.zoom.misfit(parameters[ZOOM]));
        misfits.push(self.priors.stretch.misfit(parameters[STRETCH]));
        if let Some(height_in) = self.priors.camera_height_in {
            // Taped to somewhere on the camera's body.
            misfits.push(Gaussian::new(height_in, 0.5 + 0.01 * height_in).misfit(camera.position_in()[2]));
        }

        for landmark in self.corner_landmarks().chain(self.seen.landmarks.iter().copied()) {
            let miss = camera.project(landmark.at, 0.0).map(|at| [at.x - landmark.pixel.x, at.y - landmark.pixel.y]);
            misfits.extend(miss.map_or([UNSEEN; 2], |miss| miss.map(|part| self.outvotable(part / landmark.sigma_px))));
        }
        for card in &self.seen.cards {
            misfits.extend(self.card_misfits(&camera, card, parameters).unwrap_or([UNSEEN; 6]));
        }
        for point in &self.seen.edges {
            misfits.push(camera.locate(point.pixel, 0.0).map_or(UNSEEN, |at| {
                let (along, outside_in) = beside(point.side, at, self.size_in);
                let (stray, boundary) = (&parameters[STRAY + point.side * 4..], self.seen.boundaries[point.side]);
                let strayed = stray[0] * (1.0 - along) + stray[1] * along + stray[2] * 4.0 * along * (1.0 - along);
                let miss_px = (outside_in - strayed * EDGE_STRAY_IN.hypot(0.25 * point.pixel_in)) / point.pixel_in;
                cauchy_residual((miss_px + boundary.mean + stray[3] * boundary.sigma) / 0.35, 1.5)
            }));
        }
        misfits
    }

    /// With edges to go by, a wild click or a nudged card can be outvoted.
    fn outvotable(&self, misfit: f64) -> f64 {
        if self.seen.edges.is_empty() { misfit } else { cauchy_residual(misfit, 2.5) }
    }

    /// Its centre's place, and its four sides' lengths: these give the print's scale, whichever way it is turned.
    fn card_misfits(&self, camera: &Camera, card: &Card, parameters: &[f64]) -> Option<[f64; 6]> {
        let [a, b, c, d] = card.corners.map(|corner| camera.locate(corner, 0.0));
        let corners = [a?, b?, c?, d?];
        let (print_scale, stretch) = (parameters[PRINT].exp(), (parameters[STRETCH] / 2.0).exp());
        let pixel_in = MARKER_IN / card.side_px();
        let centre = corners[0].towards(corners[2], 0.5).towards(corners[1].towards(corners[3], 0.5), 0.5);
        let (due, placing_in) = (self.card_centre(card.id, print_scale), CARD_PLACING_IN.hypot(0.1 * pixel_in));
        let side = |from: usize| {
            let (from, to) = (corners[from], corners[(from + 1) % 4]);
            let length_in = ((to.x - from.x) * stretch).hypot((to.y - from.y) / stretch);
            (length_in - MARKER_IN * print_scale) / (0.008_f64).hypot(0.2 * pixel_in)
        };
        let placed = |miss_in: f64| self.outvotable(miss_in / placing_in);
        Some([placed(centre.x - due.x), placed(centre.y - due.y), side(0), side(1), side(2), side(3)])
    }
}
