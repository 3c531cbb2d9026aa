//! Chooses how far to trust what the players said, widens the errors for what does not fit, and warns of it.

use super::{TELLING, TableFit, Trust, place};
use crate::vision::calib::calibration::{Landmarks, TAPE_IN};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::cards::{CARD_IN, Card};
use crate::vision::calib::edges::usual_distortion;
use crate::vision::calib::fit::{EdgePoint, Model, Solution, beside};
use crate::vision::calib::gaussian::Gaussian;
use crate::vision::calib::median::median;
use crate::vision::calib::pinhole::Priors;
use crate::vision::calib::plumb_lines::may_be_wide;
use crate::vision::calib::source::Source;
use crate::vision::calib::stored::Version;
use crate::vision::calib::{Calibration, CalibrationError, Warning, boundary};
use std::sync::Arc;

/// A card this far from its corner was nudged.
const CARD_ASTRAY_IN: f64 = 0.15;
/// Edges this far outside the cards are no hem, and no wider table either.
const CARDS_INSET_IN: std::ops::Range<f64> = 0.12..0.7;
impl TableFit<'_> {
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
        let model = Model::new(self.size_in, &self.priors(loosest_sound.0), &self.seen);
        Ok((chosen.0, chosen.1, model.doubt(&loosest_sound.1).ok_or(CalibrationError::NoFit)?.stretch))
    }

    pub(super) fn finish(mut self, cards: &[Card]) -> Result<Calibration, CalibrationError> {
        let (mut trust, mut solution, mut shape) = self.most_trusting_fit()?;
        let swapped = self.looks_swapped();
        let mut warnings = Vec::from_iter(swapped.then_some(Warning::SizeSwapped));
        if trust == Trust::Nothing && !swapped && self.focal_px.take().is_some() {
            (trust, solution, shape) = self.most_trusting_fit()?;
            warnings.extend((trust != Trust::Nothing).then_some(Warning::ZoomedOrOtherShape));
        }
        let priors = self.priors(trust);
        let model = Model::new(self.size_in, &priors, &self.seen);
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
        if (solution.print_scale - 1.0).abs() > 0.08 {
            warnings.push(Warning::CardsOtherSize { card_in: CARD_IN * solution.print_scale });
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
        let source = if self.seen.cards.is_empty() { Source::Corners } else { Source::Cards };
        let landmarks = Arc::new(landmarks);
        let calibration = Calibration {
            version: Version,
            size_in,
            image_size,
            camera,
            errors,
            warnings,
            landmarks,
            source,
            map: None,
        };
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
        Some(Model::new(self.size_in, &priors, &self.seen).solve(Some(solution))?.camera)
    }

    fn looks_swapped(&self) -> bool {
        let [width, depth] = self.size_in;
        let priors = self.priors(Trust::Nominal);
        let cost = |size_in| Model::new(size_in, &priors, &self.seen).solve(None).map_or(f64::MAX, |fit| fit.cost);
        (width / depth).ln().abs() > 0.04 && cost([depth, width]) + TELLING / 2.0 < cost([width, depth])
    }
}
