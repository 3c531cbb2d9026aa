//! Calibrates a table from its cards or its clicked corners.

use super::calibration::{CLICK_PX, Landmarks, PlacedCard, SIDES_IN, TAPE_IN};
use super::camera::Camera;
use super::cards::{CARD_IN, Card, find_cards};
use super::corners::{check_cards, check_corners, outside_by};
use super::edges::{self, Trace, usual_distortion};
use super::fit::{EdgePoint, Model, Priors, Sightings, Solution, beside, table_corners};
use super::framing::{CROPPED_CENTRE, Framing};
use super::gaussian::Gaussian;
use super::median::median;
use super::optics::{Optics, unrelated_errors};
use super::plumb_lines::may_be_wide;
use super::sampler::{Sampler, working_step};
use super::source::Source;
use super::stored::Version;
use super::{Calibration, CalibrationError, Lens, Warning, boundary};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use std::sync::Arc;

/// A fall in cost that chance gives about once in 300 fits.
const TELLING: f64 = 9.0;
/// A card this far from its corner was nudged.
const CARD_ASTRAY_IN: f64 = 0.15;
/// Edges this far outside the cards are no hem, and no wider table either.
const CARDS_INSET_IN: std::ops::Range<f64> = 0.12..0.7;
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
        let (optics, stretch, camera_height_in) =
            (self.optics, Gaussian::new(0.0, stretch_sigma), self.camera_height_in);
        if let Some(lens) = self.lens {
            // Refocusing from the chessboard to the table changes the focal length a little.
            let zoom = Gaussian::new(0.0, if trust == Trust::Nothing { 0.1 } else { 0.005 });
            return Priors { optics, lens_errors: lens.errors.clone(), zoom, stretch, camera_height_in };
        }
        let centre_sigma = if self.may_be_cropped { CROPPED_CENTRE } else { centre_sigma };
        Priors { stretch, camera_height_in, ..unknown_lens(optics, self.zoom(trust), centre_sigma) }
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
        let model = Model { size_in: self.size_in, priors: &self.priors(trust), seen: &self.seen };
        model.solve(earlier).ok_or(CalibrationError::NoFit)
    }

    /// Adds the sides that can be followed from near these corners, each given with its error in pixels.
    fn follow_edges(&mut self, corners: [(PixelPoint, f64); 4]) {
        let sampler = Sampler::working_size(&self.photo.pixels);
        let framing = self.framing;
        self.may_be_cropped = self.photo.is_edited || framing.may_be_cropped_to(corners.map(|corner| corner.0));
        let usual = (-45..=10)
            .map(|step| f64::from(step) / 100.0)
            .map(|k1| (framing.optics(usual_distortion(k1)), 0.5 * k1.abs()));
        // An action camera bends the sides so far that they are missed unless both terms are nearly right.
        let extreme = (-90..=-40)
            .map(|step| f64::from(step) / 200.0)
            .flat_map(|k1| [0.55, 0.75].map(|share| (framing.optics([k1, share * k1 * k1]), 0.0)));
        if self.lens.is_some() {
            self.follow_edges_under(&[(self.optics, 0.0)], &sampler, corners);
        } else if !self.follow_edges_under(&Vec::from_iter(usual), &sampler, corners)
            && framing.is_a_webcams(self.photo)
        {
            self.follow_edges_under(&Vec::from_iter(extreme), &sampler, corners);
        }
    }

    /// Whether one of these lenses, each with its handicap, finds the sides. If not, nothing changes.
    fn follow_edges_under(
        &mut self,
        lenses: &[(Optics, f64)],
        sampler: &Sampler,
        corners: [(PixelPoint, f64); 4],
    ) -> bool {
        let Some((optics, swept)) = edges::sweep(sampler, corners.map(|corner| corner.0), lenses) else { return false };
        let first_guess = std::mem::replace(&mut self.optics, optics);
        let mut found = self.trace_sides(sampler, swept);
        // On a ruled mat, some bend always leads a side from one line to the next. So a bend needs two sides to prove it.
        if found.as_ref().is_some_and(|(sides, _)| sides.len() < 4) && !self.edges_refute(first_guess) {
            self.optics = first_guess;
            found = self.trace_sides(sampler, swept);
        }
        let Some((sides, camera)) = found else {
            self.optics = first_guess;
            self.seen.edges.clear();
            return false;
        };
        let traced: Vec<usize> = sides.iter().map(|trace| trace.side).collect();
        let (boundaries, habit) = boundary::offsets(sampler, &camera, self.size_in, &traced, &corners);
        (self.seen.boundaries, self.habit_px) = (boundaries, habit.mean.hypot(habit.sigma) * sampler.step());
        true
    }

    /// Whether the edges suit the present optics much better than those, whichever side is left out.
    fn edges_refute(&self, other: Optics) -> bool {
        (0..4).filter(|&side| self.has_side(side)).all(|left_out| {
            let cost = |optics| {
                let mut trial = TableFit { optics, seen: self.seen.clone(), ..*self };
                trial.seen.edges.retain(|point| point.side != left_out);
                trial.solve(Trust::Nothing, None).map_or(f64::INFINITY, |fit| fit.cost)
            };
            cost(self.optics) + TELLING < cost(other)
        })
    }

    /// Traces and fits by turns, each time keeping only the sides that the fit bears out.
    fn trace_sides(&mut self, sampler: &Sampler, swept: [PixelPoint; 4]) -> Option<(Vec<Trace>, Camera)> {
        let seen = Sightings { corners: swept.map(|corner| (corner, sampler.step())).into(), ..Sightings::default() };
        let mut solution =
            Model { size_in: self.size_in, priors: &self.priors(Trust::Nothing), seen: &seen }.solve(None)?;
        let mut sides = Vec::new();
        for round in 0..3 {
            let camera = solution.camera;
            sides = (0..4).map(|side| edges::trace(sampler, &camera, self.size_in, side)).collect();
            // A side that misled the last fit is left out of this one.
            sides.retain(|side| round != 1 || side.is_an_edge(&camera, self.size_in));
            self.seen.edges = sides.iter().flat_map(|side| &side.points).copied().collect();
            solution = self.solve(Trust::Nothing, Some(&solution)).ok()?;
        }
        sides.retain(|side| side.is_an_edge(&solution.camera, self.size_in));
        self.seen.edges = sides.iter().flat_map(|side| &side.points).copied().collect();
        // One curve may be anything's.
        (sides.len() >= 2).then_some((sides, solution.camera))
    }

    /// The fit that trusts the most without contradicting the photo, and the shape that the table really shows.
    fn most_trusting_fit(&self) -> Result<(Trust, Solution, Gaussian), CalibrationError> {
        let mut chosen = (Trust::Nothing, self.solve(Trust::Nothing, None)?);
        let mut loosest_sound = chosen.clone();
        for trust in [Trust::Nominal, Trust::Taped] {
            match self.solve(trust, Some(&chosen.1)) {
                Ok(solution) if solution.cost < chosen.1.cost + TELLING => chosen = (trust, solution),
                _ => break,
            }
            if trust == Trust::Nominal {
                loosest_sound = chosen.clone();
            }
        }
        let model = Model { size_in: self.size_in, priors: &self.priors(loosest_sound.0), seen: &self.seen };
        Ok((chosen.0, chosen.1, model.doubt(&loosest_sound.1).ok_or(CalibrationError::NoFit)?.stretch))
    }

    fn finish(mut self, cards: &[Card]) -> Result<Calibration, CalibrationError> {
        let (mut trust, mut solution, mut shape) = self.most_trusting_fit()?;
        let swapped = self.looks_swapped();
        let mut warnings = Vec::from_iter(swapped.then_some(Warning::SizeSwapped));
        if trust == Trust::Nothing && !swapped && self.focal_px.take().is_some() {
            (trust, solution, shape) = self.most_trusting_fit()?;
            warnings.extend((trust != Trust::Nothing).then_some(Warning::ZoomedOrOtherShape));
        }
        let priors = self.priors(trust);
        let model = Model { size_in: self.size_in, priors: &priors, seen: &self.seen };
        let doubt = model.doubt(&solution).ok_or(CalibrationError::NoFit)?;
        let camera = solution.camera;

        let found = self.sides_found();
        let (mut errors, mut side_error_in) = (doubt.errors, TAPE_IN);
        // Cards alone have about 17 numbers to spare. Misfit far beyond that shows that they were laid less well.
        if self.seen.edges.is_empty() && !self.seen.cards.is_empty() && solution.cost > 45.0 {
            errors.iter_mut().for_each(|error| *error = camera.towards(error, (solution.cost / 17.0).sqrt().min(10.0)));
            warnings.push(Warning::CardsAstray);
        } else if let astray_in @ CARD_ASTRAY_IN.. = model.worst_card_in(&solution) {
            // Only all four edges say for sure which card it was.
            side_error_in += if found < 4 { astray_in } else { 0.0 };
            warnings.push(Warning::CardsAstray);
        }
        if let Some(inches) = self.cards_inset_in(&camera) {
            side_error_in = side_error_in.hypot(1.3 * inches);
            warnings.push(Warning::CardsInset { inches });
        }
        warnings.extend(self.lens.is_some_and(|lens| lens.may_be_fisheye).then_some(Warning::MayBeFisheye));
        // If the shape is not the stated one, then one side or the other is not either.
        let misshape = match trust {
            Trust::Taped => (shape.mean.powi(2) - 4.0 * shape.sigma.powi(2)).max(0.0).sqrt().copysign(shape.mean),
            _ => shape.mean,
        };
        let size_error =
            |axis: usize| camera.with_longer(axis, (side_error_in / self.size_in[axis]).hypot(0.6 * misshape));
        errors.extend([0, 1].map(size_error));
        errors.extend(self.with_unseen_barrel(priors.clone(), &solution));
        if (1..4).contains(&found) && self.seen.cards.is_empty() {
            let untraced = (0..4).filter(|&side| !self.has_side(side));
            errors.push(boundary::with_habit(&camera, self.size_in, untraced, self.habit_px));
        }

        if misshape.abs() > 0.01 && !swapped {
            warnings.push(Warning::OtherShape { percent: misshape.exp_m1() * 100.0 });
        }
        if (solution.print_scale() - 1.0).abs() > 0.08 {
            warnings.push(Warning::CardsOtherSize { card_in: CARD_IN * solution.print_scale() });
        }
        if self.lens.is_none() && found < 3 {
            warnings.push(Warning::EdgesUnseen { found });
        }
        if doubt.zoom.sigma > 0.12 {
            warnings.push(Warning::CameraHeightAssumed { height_in: camera.position_in()[2] });
        }

        let cards = place(cards, &camera);
        let landmarks =
            Landmarks { zoom: doubt.zoom, stretch: doubt.stretch, cards, sides_seen: found, thumbnail: None };
        let (size_in, image_size) = (self.size_in, self.photo.size());
        let source = Some(if self.seen.cards.is_empty() { Source::Corners } else { Source::Cards });
        let landmarks = Arc::new(landmarks);
        let calibration =
            Calibration { version: Version, size_in, image_size, camera, errors, warnings, landmarks, source };
        Ok(calibration.remembering(self.photo))
    }

    /// The size may have been taped between the cards or between the edges, and nothing shows which.
    fn cards_inset_in(&self, camera: &Camera) -> Option<f64> {
        let outside = |point: &EdgePoint| Some(beside(point.side, camera.locate(point.pixel, 0.0)?, self.size_in).1);
        let of_side = |side| median(self.seen.edges.iter().filter(|point| point.side == side).filter_map(outside));
        let insets: Vec<f64> = (0..4).filter_map(of_side).filter(|inches| CARDS_INSET_IN.contains(inches)).collect();
        median(insets.iter().copied()).filter(|_| insets.len() >= 2 && !self.seen.cards.is_empty())
    }

    /// With too few edges to show it, the lens may be a wide one. This is the camera if it is, by one standard deviation.
    fn with_unseen_barrel(&self, priors: Priors, solution: &Solution) -> Option<Camera> {
        if self.lens.is_some() || self.sides_found() >= 3 || self.optics.distortion[0] != 0.0 {
            return None;
        }
        let k1 = if !self.framing.is_cropped() && may_be_wide(self.photo, self.framing) { -0.26 } else { -0.04 };
        let priors = Priors { optics: self.framing.optics(usual_distortion(k1)), ..priors };
        Some(Model { size_in: self.size_in, priors: &priors, seen: &self.seen }.solve(Some(solution))?.camera)
    }

    fn looks_swapped(&self) -> bool {
        let [width, depth] = self.size_in;
        let priors = self.priors(Trust::Nominal);
        let cost =
            |size_in| Model { size_in, priors: &priors, seen: &self.seen }.solve(None).map_or(f64::MAX, |fit| fit.cost);
        (width / depth).ln().abs() > 0.04 && cost([depth, width]) + TELLING / 2.0 < cost([width, depth])
    }
}

/// How webcams and phones differ from `optics`, whose unit is half the diagonal, as is that of `centre_sigma`.
pub(super) fn unknown_lens(optics: Optics, zoom: Gaussian, centre_sigma: f64) -> Priors {
    let centre_px = centre_sigma * optics.focal_px[0];
    let mut lens_errors = unrelated_errors([0.0, 0.0, centre_px, centre_px, 0.0, 0.0, 0.0006, 0.0006, 0.0]);
    // The radial terms largely cancel: a barrel eases off outwards, and a corrected lens only ripples.
    let ripple = 0.03 + 0.5 * optics.distortion[0].powi(2);
    let radial = [(0.035, [1.0, -0.3, 0.0]), (0.05, [1.0, -1.2, 0.0]), (ripple, [0.4, -1.4, 1.0])];
    lens_errors
        .extend(radial.map(|(sigma, [k1, k2, k3])| [0.0, 0.0, 0.0, 0.0, k1, k2, 0.0, 0.0, k3].map(|k| k * sigma)));
    Priors { optics, lens_errors, zoom, stretch: Gaussian::new(0.0, 0.003), camera_height_in: None }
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
