//! A table while it is being set up. It looks for the cards and fits the camera by itself, as the answers come in.

use super::calibrate::{from_corners, recognise};
use super::{Job, Preview, Wake};
use crate::game::Result;
use crate::units::PixelPoint;
use crate::vision::calib::{Calibration, Card, Lens, Warning, find_cards};
use crate::vision::photo::Photo;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq)]
pub struct Answers {
    /// The corners that the players have marked, in any order; `None` to go by the cards.
    pub corners: Option<Vec<PixelPoint>>,
    /// In either order.
    pub size_in: Option<[f64; 2]>,
    /// Left to the picture until the players say.
    pub first_side_longer: Option<bool>,
    pub lens: Option<Lens>,
    pub camera_height_in: Option<f64>,
}

type Fit = (Answers, Result<Calibration, String>);

struct Look {
    picture: Arc<Preview>,
    cards: Vec<Card>,
    recognised: Option<Calibration>,
}

#[derive(Default)]
pub struct CalibrationWizard {
    pub answers: Answers,
    /// The picture last looked at, which is the one used once the corners are known.
    pub picture: Option<Arc<Preview>>,
    pub cards: Vec<Card>,
    /// The table is the one set up before, and has been lined up with this picture.
    pub recognised: bool,
    known: Option<Calibration>,
    looking: Job<Look>,
    fit: Option<Fit>,
    fitting: Job<Fit>,
}

impl CalibrationWizard {
    /// `known` is how the table was set up before, if it was.
    pub fn new(known: Option<Calibration>, lens: Option<Lens>) -> Self {
        let answers = Answers { size_in: known.as_ref().map(Calibration::size_in), lens, ..Answers::default() };
        Self { answers, known, ..Self::default() }
    }

    /// Goes back to the camera's newest picture, keeping the size and the lens.
    pub fn look_again(&mut self) {
        *self = Self { answers: Answers { corners: None, ..self.answers.clone() }, ..Self::default() };
    }

    pub fn has_all_cards(&self) -> bool {
        self.cards.iter().map(|card| card.id).eq(0..4)
    }

    /// It still follows the camera, waiting for the cards.
    pub fn is_searching(&self) -> bool {
        self.answers.corners.is_none() && !self.has_all_cards()
    }

    pub fn has_corners(&self) -> bool {
        self.answers.corners.as_ref().map_or(self.has_all_cards(), |corners| corners.len() == 4)
    }

    /// Stops looking for cards, and takes corners marked on `picture`.
    pub fn mark_by_hand(&mut self, picture: Arc<Preview>) {
        (self.picture, self.looking) = (Some(picture), Job::default());
        (self.answers.corners, self.recognised) = (Some(Vec::new()), false);
    }

    /// The fit to the answers as they now stand, or why there is none; `None` until it is known.
    pub fn fit(&self) -> Option<&Result<Calibration, String>> {
        self.fit.as_ref().filter(|(answers, _)| *answers == self.answers).map(|(_, fit)| fit)
    }

    pub fn calibration(&self) -> Option<&Calibration> {
        self.fit()?.as_ref().ok()
    }

    /// `dragging` puts off the fit until a corner is let go.
    pub fn poll(&mut self, newest: Option<Arc<Preview>>, dragging: bool, wake: &Wake) -> Result<()> {
        if let Some(look) = self.looking.finished() {
            self.take_in(look?);
        }
        let is_new = |newest: &Arc<Preview>| self.picture.as_ref().is_none_or(|picture| !Arc::ptr_eq(picture, newest));
        if let Some(picture) =
            newest.filter(|newest| is_new(newest) && self.is_searching() && !self.looking.is_running())
        {
            let known = self.known.clone();
            self.looking = Job::start(wake, move || {
                let recognised = known.and_then(|known| recognise(&known, picture.photo()));
                Ok(Look { cards: find_cards(picture.photo()), recognised, picture })
            });
        }
        if let Some(fit) = self.fitting.finished() {
            self.fit = Some(fit.unwrap_or_else(|failure| (self.answers.clone(), Err(failure))));
        }
        let wanted = self.fit().is_none() && self.has_corners() && !dragging && !self.fitting.is_running();
        if let Some((picture, size_in)) = self.picture.clone().zip(self.answers.size_in).filter(|_| wanted) {
            let (answers, cards) = (self.answers.clone(), self.cards.iter().map(Card::centre).collect::<Vec<_>>());
            self.recognised = false;
            self.fitting = Job::start(wake, move || {
                let fit = calibrate(picture.photo(), size_in, &answers, &cards).map_err(|error| error.to_string());
                Ok((answers, fit))
            });
        }
        Ok(())
    }

    fn take_in(&mut self, look: Look) {
        (self.picture, self.cards) = (Some(look.picture), look.cards);
        let Some(calibration) = look.recognised.filter(|known| Some(known.size_in()) == self.answers.size_in) else {
            return;
        };
        if !self.has_all_cards() {
            self.answers.corners = Some(calibration.corners_px().into_iter().flatten().collect());
        }
        (self.fit, self.recognised) = (Some((self.answers.clone(), Ok(calibration))), true);
    }
}

fn calibrate(photo: &Photo, [a, b]: [f64; 2], answers: &Answers, cards: &[PixelPoint]) -> Result<Calibration> {
    let (lens, height_in) = (answers.lens.as_ref(), answers.camera_height_in);
    let corners: [PixelPoint; 4] =
        answers.corners.as_deref().map_or_else(|| cards.to_vec(), clockwise)[..].try_into()?;
    let fit = |first_longer: bool| {
        let size_in = if first_longer { [a.max(b), a.min(b)] } else { [a.min(b), a.max(b)] };
        from_corners(photo, size_in, answers.corners.is_some().then_some(corners), lens, height_in)
    };
    if let Some(first_longer) = answers.first_side_longer {
        return fit(first_longer);
    }
    let side = |from: usize| corners[from].distance_to(corners[(from + 1) % 4]);
    let looks_longer = side(0) + side(2) >= side(1) + side(3);
    // From a low angle the longer side can look the shorter, which the perspective gives away.
    Ok(match fit(looks_longer) {
        Ok(fitted) if !fitted.warnings().contains(&Warning::SizeSwapped) => fitted,
        first => fit(!looks_longer).or(first)?,
    })
}

/// In order round the photo, from the one nearest its top left.
pub fn clockwise(corners: &[PixelPoint]) -> Vec<PixelPoint> {
    let count = corners.len() as f64;
    let (x, y) = corners.iter().fold((0.0, 0.0), |(x, y), corner| (x + corner.x / count, y + corner.y / count));
    let mut sorted = corners.to_vec();
    sorted.sort_by(|a, b| (a.y - y).atan2(a.x - x).total_cmp(&(b.y - y).atan2(b.x - x)));
    let first = (0..sorted.len()).min_by(|&a, &b| (sorted[a].x + sorted[a].y).total_cmp(&(sorted[b].x + sorted[b].y)));
    sorted.rotate_left(first.unwrap_or(0));
    sorted
}
