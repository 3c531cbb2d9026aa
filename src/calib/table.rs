//! Calibrates a table from its cards or its clicked corners.

use super::calibration::{CLICK_PX, Memory, PlacedCard, TAPE_IN};
use super::camera::Camera;
use super::cards::{CARD_IN, Card, find_cards};
use super::edges::{self, Trace, usual_distortion};
use super::fit::{Belief, Model, Priors, Sightings, Solution, table_corners};
use super::lens::unrelated_errors;
use super::optics::Optics;
use super::sampler::{Sampler, working_step};
use super::stored::Version;
use super::{Calibration, CalibrationError, Lens, Warning, texture};
use crate::frame::{Photo, PixelPoint};
use std::sync::Arc;

/// A fall in cost that chance gives about once in 300 fits.
const TELLING: f64 = 9.0;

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
        let mut survey = Survey::new(photo, size_in, lens, camera_height_in)?;
        let cards = find_cards(photo);
        check_cards(&cards)?;
        survey.seen.cards.clone_from(&cards);
        if lens.is_none() {
            let rough = survey.solve(Trust::Nothing, None)?;
            let corner = |id: usize| outer_corner(&cards[id], &rough.camera, size_in);
            let [a, b, c, d] = [0, 1, 2, 3].map(|id| corner(id).ok_or(CalibrationError::NoFit));
            survey.follow_edges([a?, b?, c?, d?]);
        }
        survey.finish(&cards)
    }

    /// Corners go clockwise from above; `size_in` is from the first to the second, then to the fourth.
    pub fn from_corners(
        photo: &Photo,
        size_in: [f64; 2],
        corners: [PixelPoint; 4],
        lens: Option<&Lens>,
        camera_height_in: Option<f64>,
    ) -> Result<Self, CalibrationError> {
        let mut survey = Survey::new(photo, size_in, lens, camera_height_in)?;
        check_corners(corners, photo.size())?;
        let click_px = CLICK_PX * f64::from(working_step(photo.size()));
        // A corner outside the photo is a guess, and a worse one the further out it is.
        survey.seen.corners = corners.map(|corner| (corner, click_px + 0.03 * outside_by(corner, photo.size()))).into();
        survey.follow_edges(corners);
        survey.finish(&find_cards(photo))
    }
}

struct Survey<'a> {
    photo: &'a Photo,
    size_in: [f64; 2],
    lens: Option<&'a Lens>,
    /// The lens's, or the best guess at them.
    optics: Optics,
    camera_height_in: Option<f64>,
    seen: Sightings,
}

impl<'a> Survey<'a> {
    fn new(
        photo: &'a Photo,
        size_in: [f64; 2],
        lens: Option<&'a Lens>,
        camera_height_in: Option<f64>,
    ) -> Result<Self, CalibrationError> {
        if !size_in.iter().all(|side| (4.0..=480.0).contains(side)) {
            return Err(CalibrationError::BadSize(size_in));
        }
        if let Some(height_in) = camera_height_in.filter(|height_in| !(4.0..=600.0).contains(height_in)) {
            return Err(CalibrationError::BadCameraHeight(height_in));
        }
        let optics =
            lens.map_or_else(|| Ok(guessed_optics(0.0, photo.size())), |lens| lens.optics_for(photo.size()))?;
        Ok(Self { photo, size_in, lens, optics, camera_height_in, seen: Sightings::default() })
    }

    fn priors(&self, trust: Trust) -> Priors {
        let (stretch_sigma, centre_sigma) = match trust {
            Trust::Taped => (0.003, 0.015),
            Trust::Nominal => (0.02, 0.05),
            Trust::Nothing => (0.5, 0.1),
        };
        let (optics, stretch, camera_height_in) = (self.optics, Belief::new(0.0, stretch_sigma), self.camera_height_in);
        if let Some(lens) = self.lens {
            // Refocusing from the chessboard to the table changes the focal length a little.
            let zoom = Belief::new(0.0, if trust == Trust::Nothing { 0.1 } else { 0.005 });
            return Priors { optics, lens_errors: lens.errors.clone(), zoom, stretch, camera_height_in };
        }
        let zoom = match self.photo.focal_px.filter(|_| trust != Trust::Nothing) {
            Some(focal_px) => Belief::new((focal_px / optics.focal_px[0]).ln(), 0.04),
            // About 75 degrees corner to corner, and wider for a lens with more barrel.
            None => Belief::new(1.3_f64.ln() + optics.distortion[0].min(0.0), 0.25),
        };
        Priors { stretch, camera_height_in, ..unknown_lens(optics, zoom, centre_sigma) }
    }

    fn solve(&self, trust: Trust, earlier: Option<&Solution>) -> Result<Solution, CalibrationError> {
        let model = Model { size_in: self.size_in, priors: &self.priors(trust), seen: &self.seen };
        model.solve(earlier).ok_or(CalibrationError::NoFit)
    }

    /// Adds the sides that can be followed from near these corners. If none can, nothing changes.
    fn follow_edges(&mut self, corners: [PixelPoint; 4]) {
        let sampler = Sampler::working_size(&self.photo.pixels);
        let first_guess = self.optics;
        let candidates: Vec<(Optics, f64)> = if self.lens.is_some() {
            vec![(self.optics, 0.0)]
        } else {
            let k1s = (-45..=10).map(|hundredths| f64::from(hundredths) / 100.0);
            k1s.map(|k1| (guessed_optics(k1, self.photo.size()), 0.5 * k1.abs())).collect()
        };
        let Some((optics, ends)) = edges::sweep(&sampler, corners, &candidates) else { return };
        self.optics = optics;
        let sides = self.trace_sides(&sampler, ends).unwrap_or_default();
        self.seen.edges = sides.iter().flat_map(|side| &side.points).copied().collect();
        if sides.len() < 2 {
            // One curve may be anything's.
            self.optics = first_guess;
            self.seen.edges.clear();
        }
    }

    /// Traces and fits by turns, each time keeping only the sides that the fit bears out.
    fn trace_sides(&mut self, sampler: &Sampler, ends: [[PixelPoint; 2]; 4]) -> Option<Vec<Trace>> {
        let mut solution = self.solve(Trust::Nothing, None).ok()?;
        let mut sides = Vec::new();
        for round in 0..3 {
            let camera = solution.camera;
            let trace =
                |side: usize| edges::trace(sampler, &camera, self.size_in, side, (round == 0).then(|| ends[side]));
            sides = (0..4).map(trace).collect();
            // A side that misled the last fit is left out of this one.
            sides.retain(|side| round != 1 || side.is_an_edge(&camera, self.size_in));
            self.seen.edges = sides.iter().flat_map(|side| &side.points).copied().collect();
            solution = self.solve(Trust::Nothing, Some(&solution)).ok()?;
        }
        sides.retain(|side| side.is_an_edge(&solution.camera, self.size_in));
        Some(sides)
    }

    fn finish(self, cards: &[Card]) -> Result<Calibration, CalibrationError> {
        let mut chosen = (Trust::Nothing, self.solve(Trust::Nothing, None)?);
        for trust in [Trust::Nominal, Trust::Taped] {
            match self.solve(trust, Some(&chosen.1)) {
                Ok(solution) if solution.cost < chosen.1.cost + TELLING => chosen = (trust, solution),
                _ => break,
            }
        }
        let (trust, solution) = chosen;
        let priors = self.priors(trust);
        let model = Model { size_in: self.size_in, priors: &priors, seen: &self.seen };
        let doubt = model.doubt(&solution).ok_or(CalibrationError::NoFit)?;
        let camera = solution.camera;

        let mut warnings = Vec::new();
        let mut errors = doubt.errors;
        // Cards alone have about 17 numbers to spare. Misfit far beyond that shows that they were laid less well.
        if self.seen.edges.is_empty() && !self.seen.cards.is_empty() && solution.cost > 45.0 {
            errors.iter_mut().for_each(|error| *error = camera.towards(error, (solution.cost / 17.0).sqrt().min(10.0)));
            warnings.push(Warning::CardsAstray);
        }
        // If the shape is not the stated one, then one side or the other is not either.
        let misshape = if trust == Trust::Taped { 0.0 } else { doubt.stretch.mean };
        let size_error = |axis: usize| camera.with_longer(axis, (TAPE_IN / self.size_in[axis]).hypot(misshape / 2.0));
        errors.extend([0, 1].map(size_error));

        if self.looks_swapped() {
            warnings.push(Warning::SizeSwapped);
        } else if misshape.abs() > 0.01 {
            warnings.push(Warning::OtherShape { percent: misshape.exp_m1() * 100.0 });
        }
        if (solution.print_scale() - 1.0).abs() > 0.08 {
            warnings.push(Warning::CardsOtherSize { card_in: CARD_IN * solution.print_scale() });
        }
        let found = (0..4).filter(|&side| self.seen.edges.iter().any(|point| point.side == side)).count();
        if self.lens.is_none() && found < 3 {
            warnings.push(Warning::EdgesUnseen { found });
        }
        if doubt.zoom.sigma > 0.12 {
            warnings.push(Warning::CameraHeightAssumed { height_in: camera.position_in()[2] });
        }

        let memory = Memory { zoom: doubt.zoom, stretch: doubt.stretch, cards: place(cards, &camera), thumbnail: None };
        let (size_in, image_size) = (self.size_in, self.photo.size());
        let mut calibration =
            Calibration { version: Version, size_in, image_size, camera, errors, warnings, memory: Arc::new(memory) };
        let thumbnail = texture::thumbnail(self.photo, &calibration);
        Arc::make_mut(&mut calibration.memory).thumbnail = Some(thumbnail);
        Ok(calibration)
    }

    fn looks_swapped(&self) -> bool {
        let [width, depth] = self.size_in;
        let priors = self.priors(Trust::Nominal);
        let cost =
            |size_in| Model { size_in, priors: &priors, seen: &self.seen }.solve(None).map_or(f64::MAX, |fit| fit.cost);
        (width / depth).ln().abs() > 0.04 && cost([depth, width]) + TELLING / 2.0 < cost([width, depth])
    }
}

/// Optics whose unit is half the photo's diagonal, so that `k1` is the distortion at its corners.
fn guessed_optics(k1: f64, size: [u32; 2]) -> Optics {
    Optics::centred(f64::from(size[0]).hypot(size[1].into()) / 2.0, usual_distortion(k1), size)
}

/// How webcams and phones differ from `optics`, whose unit is half the diagonal, as is that of `centre_sigma`.
pub(super) fn unknown_lens(optics: Optics, zoom: Belief, centre_sigma: f64) -> Priors {
    let centre_px = centre_sigma * optics.focal_px[0];
    let k3 = 0.01 + 0.2 * optics.distortion[0].powi(2);
    let lens_errors = unrelated_errors([0.0, 0.0, centre_px, centre_px, 0.05, 0.04, 0.0006, 0.0006, k3]);
    Priors { optics, lens_errors, zoom, stretch: Belief::new(0.0, 0.003), camera_height_in: None }
}

/// The card's own corner that lies in the table's. It depends little on the lens, being so near the marker.
fn outer_corner(card: &Card, camera: &Camera, size_in: [f64; 2]) -> Option<PixelPoint> {
    let (centre, corner) = (card.centre(), camera.project(table_corners(size_in)[card.id], 0.0)?);
    let nearest = card.corners.into_iter().min_by(|a, b| a.distance_to(corner).total_cmp(&b.distance_to(corner)))?;
    Some(PixelPoint::new(nearest.x + (nearest.x - centre.x) / 3.0, nearest.y + (nearest.y - centre.y) / 3.0))
}

fn place(cards: &[Card], camera: &Camera) -> Vec<PlacedCard> {
    let alone = cards.iter().filter(|card| cards.iter().filter(|other| other.id == card.id).count() == 1);
    let placed = alone.filter_map(|card| {
        let [a, b, c, d] = card.corners.map(|corner| camera.locate(corner, 0.0));
        Some(PlacedCard { id: card.id, corners_in: [a?, b?, c?, d?] })
    });
    placed.collect()
}

fn outside_by(pixel: PixelPoint, [width, height]: [u32; 2]) -> f64 {
    pixel.distance_to(PixelPoint::new(pixel.x.clamp(0.0, width.into()), pixel.y.clamp(0.0, height.into())))
}

/// `cards` are in order of id.
fn check_cards(cards: &[Card]) -> Result<(), CalibrationError> {
    if let Some(pair) = cards.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err(CalibrationError::CardTwice(pair[0].id));
    }
    let Ok(cards) = <[Card; 4]>::try_from(cards) else {
        return Err(CalibrationError::CardsUnseen(
            (0..4).filter(|&id| cards.iter().all(|card| card.id != id)).collect(),
        ));
    };
    let centres = cards.map(|card| card.centre());
    let middle = Card { id: 0, corners: centres }.centre();
    let bearing = |id: usize| (centres[id].y - middle.y).atan2(centres[id].x - middle.x);
    let mut order = [0, 1, 2, 3];
    let from_first = |id: usize| (bearing(id) - bearing(0)).rem_euclid(std::f64::consts::TAU);
    order.sort_by(|&a, &b| from_first(a).total_cmp(&from_first(b)));
    let in_order = order == [0, 1, 2, 3] && turns(centres).iter().all(|&turn| turn > 0.0);
    if in_order { Ok(()) } else { Err(CalibrationError::CardsOutOfOrder(order)) }
}

fn check_corners(corners: [PixelPoint; 4], image_size: [u32; 2]) -> Result<(), CalibrationError> {
    let far_px = 3.0 * f64::from(image_size[0].max(image_size[1]));
    if let Some(corner) = corners.iter().position(|&corner| !(0.0..far_px).contains(&outside_by(corner, image_size))) {
        return Err(CalibrationError::CornerFarOutside(corner));
    }
    let mut pairs = (0..4).flat_map(|second| (0..second).map(move |first| (first, second)));
    if let Some((first, second)) = pairs.find(|&(first, second)| corners[first].distance_to(corners[second]) < 8.0) {
        return Err(CalibrationError::RepeatedCorner(first, second));
    }
    let turns = turns(corners);
    if turns.iter().any(|turn| turn.abs() < 0.03) {
        return Err(CalibrationError::CornersInLine);
    }
    let odd_one = |clockwise: bool| turns.iter().position(|&turn| (turn > 0.0) == clockwise).unwrap_or_default();
    match turns.iter().filter(|&&turn| turn > 0.0).count() {
        4 => Ok(()),
        0 => Err(CalibrationError::AnticlockwiseCorners),
        2 => Err(CalibrationError::CrossedCorners),
        clockwise => Err(CalibrationError::DentedCorner(odd_one(clockwise == 1))),
    }
}

/// The sine of the clockwise turn at each corner.
fn turns(corners: [PixelPoint; 4]) -> [f64; 4] {
    [0, 1, 2, 3].map(|index| {
        let (before, at, after) = (corners[(index + 3) % 4], corners[index], corners[(index + 1) % 4]);
        let cross = (at.x - before.x) * (after.y - at.y) - (at.y - before.y) * (after.x - at.x);
        cross / (before.distance_to(at) * at.distance_to(after))
    })
}
