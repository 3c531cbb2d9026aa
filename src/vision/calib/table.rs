//! Calibrates a table from its cards or its clicked corners.

mod conclusion;
mod sides;

use super::calibration::{CLICK_PX, PlacedCard, SIDES_IN};
use super::camera::Camera;
use super::cards::{Card, find_cards};
use super::corners::{check_cards, check_corners, outside_by};
use super::fit::{Model, Sightings, Solution, table_corners};
use super::framing::{CROPPED_CENTRE, Framing};
use super::gaussian::Gaussian;
use super::optics::Optics;
use super::pinhole::{Priors, Stance};
use super::sampler::working_step;
use super::{Calibration, CalibrationError, Lens};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;

/// A fall in cost that chance gives about once in 300 fits.
const TELLING: f64 = 9.0;
/// The logarithm of how much a crop lengthens the lens, beside the picture that is left.
const CROP: Gaussian = Gaussian::new(0.2, 0.25);

/// How far what we were told is believed. The first that the photo does not contradict is used.
#[derive(Clone, Copy, PartialEq)]
enum Trust {
    /// A taped table in an uncropped photo.
    Taped,
    /// The size on the box, and perhaps a cropped photo.
    Nominal,
    /// Something is wrong; the corners are still put where they are seen.
    Nothing,
}

impl Calibration {
    /// `size_in` is from card 0's corner to card 1's, then to card 3's.
    pub fn from_cards(
        photo: &Photo,
        size_in: [f64; 2],
        lens: Option<&Lens>,
        camera_height_in: Option<f64>,
    ) -> Result<Self, CalibrationError> {
        let mut table_fit = TableFit::new(photo, size_in, lens, camera_height_in)?;
        let cards = find_cards(photo);
        let mirrored = || Photo::from_pixels(image::imageops::flip_horizontal(&photo.pixels));
        if cards.len() < 4 && find_cards(&mirrored()).len() > cards.len() {
            return Err(CalibrationError::Mirrored);
        }
        check_cards(&cards)?;
        table_fit.seen.cards.clone_from(&cards);
        let rough = table_fit.solve(Trust::Nothing, None)?;
        let corner = |id: usize| outer_corner(&cards[id], &rough.camera, size_in);
        let [a, b, c, d] = [0, 1, 2, 3].map(|id| corner(id).ok_or(CalibrationError::NoFit));
        let sigma_px = 0.6 * f64::from(working_step(photo.size()));
        let flush = [a?, b?, c?, d?].map(|corner| (corner, sigma_px));
        table_fit.follow_edges(flush);
        // The cards may all lie a little inside their corners.
        for inset_in in [0.25, 0.5] {
            let wider = table_corners(size_in.map(|side| side + 2.0 * inset_in));
            if table_fit.sides_found() < 3
                && let [Some(a), Some(b), Some(c), Some(d)] =
                    wider.map(|at| rough.camera.project(at.offset(-inset_in, -inset_in), 0.0))
            {
                let mut retry =
                    TableFit { seen: Sightings { cards: cards.clone(), ..Sightings::default() }, ..table_fit };
                retry.follow_edges([a, b, c, d].map(|corner| (corner, 3.0 * sigma_px)));
                if retry.sides_found() >= 3 {
                    table_fit = retry;
                }
            }
        }
        table_fit.finish(&cards)
    }

    /// Corners go clockwise from above; `size_in` is from the first to the second, then to the fourth.
    pub fn from_corners(
        photo: &Photo,
        size_in: [f64; 2],
        corners: [PixelPoint; 4],
        lens: Option<&Lens>,
        camera_height_in: Option<f64>,
    ) -> Result<Self, CalibrationError> {
        let mut table_fit = TableFit::new(photo, size_in, lens, camera_height_in)?;
        check_corners(corners, photo.size())?;
        let click_px = CLICK_PX * f64::from(working_step(photo.size()));
        // A corner outside the photo is a guess, and a worse one the further out it is.
        let corners = corners.map(|corner| (corner, click_px + 0.03 * outside_by(corner, photo.size())));
        table_fit.seen.corners = corners.into();
        table_fit.follow_edges(corners);
        // Clicks have had their say in where each traced side ends, and must not count twice.
        for corner in (0..4)
            .filter(|&corner| table_fit.has_side(corner) && table_fit.has_side((corner + 3) % 4))
            .collect::<Vec<_>>()
        {
            table_fit.seen.corners[corner].1 *= 4.0;
        }
        table_fit.finish(&find_cards(photo))
    }
}

struct TableFit<'a> {
    photo: &'a Photo,
    framing: Framing,
    may_be_cropped: bool,
    size_in: [f64; 2],
    lens: Option<&'a Lens>,
    /// The lens's, or the best guess at them.
    optics: Optics,
    /// From EXIF, unless the photo has contradicted it.
    focal_px: Option<f64>,
    camera_height_in: Option<f64>,
    seen: Sightings,
    /// How far the clicks may all be outside their corners, or inside, going by the sides that were traced.
    habit_px: f64,
}

impl<'a> TableFit<'a> {
    fn new(
        photo: &'a Photo,
        size_in: [f64; 2],
        lens: Option<&'a Lens>,
        camera_height_in: Option<f64>,
    ) -> Result<Self, CalibrationError> {
        if !size_in.iter().all(|side| SIDES_IN.contains(side)) {
            return Err(CalibrationError::BadSize(size_in));
        }
        if let Some(height_in) = camera_height_in.filter(|height_in| !(4.0..=600.0).contains(height_in)) {
            return Err(CalibrationError::BadCameraHeight(height_in));
        }
        let framing = Framing::of(photo);
        let optics = lens.map_or_else(|| Ok(framing.optics([0.0; 2])), |lens| lens.optics_for(photo.size()))?;
        let focal_px = photo.focal_px.filter(|_| lens.is_none());
        let (may_be_cropped, seen) = (framing.is_cropped(), Sightings::default());
        Ok(Self {
            photo,
            framing,
            may_be_cropped,
            size_in,
            lens,
            optics,
            focal_px,
            camera_height_in,
            seen,
            habit_px: 0.0,
        })
    }

    fn has_side(&self, side: usize) -> bool {
        self.seen.edges.iter().any(|point| point.side == side)
    }

    fn sides_found(&self) -> usize {
        (0..4).filter(|&side| self.has_side(side)).count()
    }

    fn priors(&self, trust: Trust) -> Priors {
        let (stretch_sigma, centre_sigma) = match trust {
            Trust::Taped => (0.003, 0.015),
            Trust::Nominal => (0.02, 0.05),
            Trust::Nothing => (0.5, 0.1),
        };
        let (optics, stretch, stance) =
            (self.optics, Gaussian::new(0.0, stretch_sigma), self.camera_height_in.map_or(Stance::Any, Stance::Taped));
        if let Some(lens) = self.lens {
            // Refocusing from the chessboard to the table changes the focal length a little.
            let zoom = Gaussian::new(0.0, if trust == Trust::Nothing { 0.1 } else { 0.005 });
            return Priors { optics, lens_errors: lens.errors.clone(), zoom, stretch, stance };
        }
        let centre_sigma = if self.may_be_cropped { CROPPED_CENTRE } else { centre_sigma };
        Priors { stretch, stance, ..Priors::unknown_lens(optics, self.zoom(trust), centre_sigma) }
    }

    /// What is believed of an unmeasured lens's focal length. Straight down, the photo cannot put it right.
    fn zoom(&self, trust: Trust) -> Gaussian {
        let digital = self.photo.digital_zoom.ln();
        let Some(focal_px) = self.focal_px.filter(|_| trust != Trust::Nothing) else {
            // About 75 degrees corner to corner, and wider for a lens with more barrel.
            let usual = 1.3_f64.ln() + self.optics.distortion[0].min(0.0);
            return Gaussian::new(
                usual + digital,
                if self.may_be_cropped { 0.4 } else { 0.25_f64 }.hypot(digital / 2.0),
            );
        };
        // Editors leave the tag as it was when they crop, and its maker may have counted a digital zoom either way.
        let crop = if self.may_be_cropped { CROP } else { Gaussian::default() };
        let stated = (focal_px / self.optics.focal_px[0]).ln();
        Gaussian::new(stated + crop.mean, crop.sigma.hypot(0.04).hypot(0.75 * digital))
    }

    fn solve(&self, trust: Trust, earlier: Option<&Solution>) -> Result<Solution, CalibrationError> {
        let model = Model::new(self.size_in, &self.priors(trust), &self.seen);
        model.solve(earlier).ok_or(CalibrationError::NoFit)
    }
}

/// The card's own corner that lies in the table's. It depends little on the lens, being so near the marker.
fn outer_corner(card: &Card, camera: &Camera, size_in: [f64; 2]) -> Option<PixelPoint> {
    let (centre, corner) = (card.centre(), camera.project(table_corners(size_in)[card.id], 0.0)?);
    let nearest = card.corners.into_iter().min_by(|a, b| a.distance_to(corner).total_cmp(&b.distance_to(corner)))?;
    Some(PixelPoint::new(nearest.x + (nearest.x - centre.x) / 3.0, nearest.y + (nearest.y - centre.y) / 3.0))
}

pub(super) fn place(cards: &[Card], camera: &Camera) -> Vec<PlacedCard> {
    let alone = cards.iter().filter(|card| cards.iter().filter(|other| other.id == card.id).count() == 1);
    let placed = alone.filter_map(|card| {
        let [a, b, c, d] = card.corners.map(|corner| camera.locate(corner, 0.0));
        Some(PlacedCard { id: card.id, corners_in: [a?, b?, c?, d?] })
    });
    placed.collect()
}
