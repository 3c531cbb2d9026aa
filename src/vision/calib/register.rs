//! Finds a calibrated table again in another photo, by its cards and its own texture.

use super::calibration::{Landmarks, PlacedCard};
use super::camera::Camera;
use super::cards::{self, Card};
use super::features::{Features, UnregisteredPhoto};
use super::fit::Landmark;
use super::median::median;
use super::pinhole::{Priors, Stance, Uncertainty};
use super::placing::{Fit, LEAST_SPOTS, Placing, agreeing, similar_lens};
use super::sampler::{Sampler, working_step};
use super::table::place;
use super::{Calibration, CalibrationError, Warning, edges, texture};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;
use std::sync::{Arc, OnceLock};

/// A shift of less than this, in working pixels, is noise. It is about 1/64 in on a 6x4 ft table.
const STILL_PX: f64 = 0.4;
/// Of what a camera is fitted to, in standard deviations. More is another lens, or a card that was nudged.
const MOST_MISFIT: f64 = 1.75;
/// The right lens leaves less than this.
const CLEAN_MISFIT: f64 = 0.6;

/// Less than this is the error of a small stored picture. More is a mat that was laid afresh.
const SLIP_IN: std::ops::Range<f64> = 0.08..3.0;

/// The table as it was when calibrated.
pub struct Reference {
    pub calibration: Calibration,
    pub picture: Option<Sampler<'static>>,
    pub spots: Vec<TablePoint>,
    features: OnceLock<Features>,
}

/// The outcome of looking for the table.
pub enum Found {
    WhereExpected,
    Elsewhere(Box<Calibration>),
    /// Nothing says whether it has moved.
    Nowhere,
}

/// Whether the cards show at a glance that the camera is still where `expected` has it.
pub fn cards_are_still(expected: &Calibration, photo: &Photo) -> bool {
    let still_px = STILL_PX * f64::from(working_step(photo.size()));
    let is_still = |placed: &&PlacedCard| {
        let [a, b, c, d] = placed.corners_in.map(|corner| expected.image_from_table(corner, 0.0));
        let was = || Some(Card { id: placed.id, corners: [a?, b?, c?, d?] });
        let shift = |was: Card| Some(cards::find_near(photo, &was)?.centre().distance_to(was.centre()));
        was().and_then(shift).is_some_and(|shift| shift < still_px)
    };
    // Two that have not moved outvote any that a sleeve has nudged.
    expected.image_size == photo.size() && expected.landmarks.cards.iter().filter(is_still).nth(1).is_some()
}

impl Reference {
    pub fn new(calibration: Calibration, picture: Option<Sampler<'static>>) -> Self {
        let spots = picture.as_ref().map(|picture| texture::choose_spots(picture, &calibration)).unwrap_or_default();
        Self { calibration, picture, spots, features: OnceLock::new() }
    }

    pub fn of_photo(calibration: Calibration, photo: &Photo) -> Self {
        Self::new(calibration, Some(Sampler::working_size(&photo.pixels).into_owned()))
    }

    /// Matches with the features of `photo`, which need no guess at the view and are good to a few pixels.
    pub fn rough_matches(&self, features: &Features, photo: &Photo) -> Option<Vec<Landmark>> {
        let (picture, old) = (self.picture.as_ref()?, &self.calibration);
        let own = self.features.get_or_init(|| Features::of(picture, &old.shown()));
        let sigma_px = 2.0 * f64::from(working_step(photo.size()));
        let landmark =
            |[then, pixel]: [PixelPoint; 2]| Some(Landmark::on_ground(old.camera.locate(then, 0.0)?, pixel, sigma_px));
        let landmarks = own.matches(features).into_iter().filter_map(landmark).collect();
        let mut agreed = agreeing(
            landmarks,
            &Camera { optics: similar_lens(old, photo.size()).optics, ..old.camera },
            3.0 * sigma_px,
        );
        agreed.truncate(150);
        (agreed.len() >= 8).then_some(agreed)
    }

    pub fn placing<'a>(&'a self, photo: &'a Photo, priors: Priors) -> Placing<'a> {
        Placing { known: &self.calibration, picture: self.picture.as_ref(), relief: None, photo, priors }
    }

    /// Whether failing to find it in a photo means anything.
    pub fn can_be_recognised(&self) -> bool {
        self.spots.len() >= 2 * LEAST_SPOTS || self.calibration.landmarks.sides_seen >= 3
    }

    /// `expected` is the likeliest view. An error means that it is surely wrong, and that no other was found.
    pub fn find(&self, unregistered: &UnregisteredPhoto, expected: &Calibration) -> Result<Found, CalibrationError> {
        let photo = unregistered.photo;
        let same_size = expected.image_size == photo.size();
        let sampler = self.matching_sampler(photo);
        let near = if same_size { self.find_spots(&sampler, &expected.camera) } else { Vec::new() };
        // A hex or square grid also matches one cell along, but then most of the table's patches do not.
        let convincing = near.len() >= LEAST_SPOTS.max(self.spots.len() / 3);
        if convincing && are_still(&near, &expected.camera, sampler.step()) {
            return Ok(Found::WhereExpected);
        }

        let cards = self.card_landmarks(photo);
        // A plain cloth, or another mat, under a camera that has stayed.
        let edges_are_still = || {
            let in_place =
                edges::sides_in_place(&Sampler::working_size(&photo.pixels), &expected.camera, expected.size_in);
            // A camera that sags along two sides leaves them where they were, so it takes two that meet, and an arm hides only one.
            (0..4).any(|side| in_place[side] && in_place[(side + 1) % 4])
                && in_place.iter().filter(|&&side| side).count() + 1 >= expected.landmarks.sides_seen
        };
        if same_size && !convincing && cards.len() < 2 && expected.has_table_edges() && edges_are_still() {
            return Ok(Found::WhereExpected);
        }
        let search = Search { reference: self, photo, cards: &cards };
        let mut fitted = convincing.then(|| search.by_texture(&near)).flatten();
        fitted = fitted.or_else(|| search.by_texture(&cards.concat()).filter(|_| cards.len() >= 2));
        fitted = fitted.or_else(|| search.by_cards());
        fitted = fitted.or_else(|| search.by_texture(&self.first_matches(unregistered)?));
        let step = f64::from(working_step(photo.size()));
        match fitted {
            Some((_, landmarks)) if same_size && are_still(&landmarks, &expected.camera, sampler.step()) => {
                Ok(Found::WhereExpected)
            }
            Some((calibration, _)) => Ok(Found::Elsewhere(calibration.into())),
            None if same_size && cards.iter().any(|card| are_still(card, &expected.camera, 1.5 * step)) => {
                Ok(Found::WhereExpected)
            }
            None if same_size && cards.is_empty() => Ok(Found::Nowhere),
            None => {
                let in_view = cards::find_cards(photo);
                let known = self.calibration.landmarks.cards.iter().map(|card| card.id);
                let cards_unseen = known.filter(|&id| in_view.iter().all(|card| card.id != id)).collect();
                Err(match (photo.size(), self.calibration.image_size) {
                    (found, expected) if found != expected => {
                        CalibrationError::OtherSize { found, expected, cards_unseen }
                    }
                    _ => CalibrationError::Moved { cards_unseen },
                })
            }
        }
    }

    /// For a photo whose cards are where `expected` has them: the calibration that follows the mat, if that has moved.
    pub fn slipped(&self, photo: &Photo, expected: &Calibration) -> Option<Calibration> {
        let is_slip = |landmarks: &[Landmark]| {
            let miss_in = |seen: &Landmark| Some(expected.camera.locate(seen.pixel, 0.0)?.distance_to(seen.at));
            median(landmarks.iter().filter_map(miss_in)).filter(|inches| SLIP_IN.contains(inches))
        };
        let sampler = (self.spots.len() >= 2 * LEAST_SPOTS).then(|| self.matching_sampler(photo))?;
        let search = Search { reference: self, photo, cards: &[] };
        let near = self.find_spots(&sampler, &expected.camera);
        let rough = if near.len() >= LEAST_SPOTS.max(self.spots.len() / 3) {
            near
        } else {
            self.first_matches(&UnregisteredPhoto::new(photo))?
        };
        is_slip(&rough)?;
        let (mut slipped, landmarks) =
            search.by_texture(&rough).filter(|(_, seen)| seen.len() >= self.spots.len() / 3)?;
        slipped.warnings = vec![Warning::MatSlipped { inches: is_slip(&landmarks)? }];
        Arc::make_mut(&mut slipped.landmarks).cards = place(&cards::find_cards(photo), &slipped.camera);
        Some(slipped)
    }

    fn first_matches(&self, unregistered: &UnregisteredPhoto) -> Option<Vec<Landmark>> {
        self.picture.as_ref()?;
        unregistered.tilts().find_map(|features| self.rough_matches(features, unregistered.photo))
    }

    /// The photo about as sharp as the reference picture, so that their patches look alike.
    fn matching_sampler<'a>(&self, photo: &'a Photo) -> Sampler<'a> {
        let longest = |[width, height]: [u32; 2]| f64::from(width.max(height));
        let wanted = self.picture.as_ref().map_or(photo.size(), |picture| picture.pixels().dimensions().into());
        Sampler::shrunk(&photo.pixels, (longest(photo.size()) / longest(wanted)).round() as u32)
    }

    /// The spots found near where `guess` expects them that lie on one plane, which leaves out roofs and troops.
    fn find_spots(&self, photo: &Sampler, guess: &Camera) -> Vec<Landmark> {
        let Some(picture) = &self.picture else { return Vec::new() };
        let find = |&spot| texture::find_spot(spot, 0.0, (picture, &self.calibration.camera), (photo, guess));
        agreeing(self.spots.iter().filter_map(find).collect(), guess, photo.step())
    }

    /// Four for each card that is both remembered and seen.
    fn card_landmarks(&self, photo: &Photo) -> Vec<Vec<Landmark>> {
        let placed = &self.calibration.landmarks.cards;
        let seen = if placed.is_empty() { Vec::new() } else { cards::find_cards(photo) };
        let sigma_px = 0.2 * f64::from(working_step(photo.size()));
        let pair = |placed: &PlacedCard| {
            let card = seen.iter().find(|card| card.id == placed.id)?;
            Some(
                placed
                    .corners_in
                    .iter()
                    .zip(card.corners)
                    .map(|(&at, pixel)| Landmark::on_ground(at, pixel, sigma_px))
                    .collect(),
            )
        };
        placed.iter().filter_map(pair).collect()
    }
}

fn is_close(fit: &Fit) -> bool {
    fit.misfit < MOST_MISFIT
}

fn are_still(landmarks: &[Landmark], camera: &Camera, step: f64) -> bool {
    let still = landmarks.iter().filter(|landmark| landmark.miss_px(camera) < STILL_PX * step).count();
    still * 4 >= landmarks.len() * 3
}

/// A calibration, and what it was fitted to.
type Fitted = Option<(Calibration, Vec<Landmark>)>;

struct Search<'a> {
    reference: &'a Reference,
    photo: &'a Photo,
    cards: &'a [Vec<Landmark>],
}

impl Search<'_> {
    /// Through the same lens if that fits well. One that only resembles it may fit better: another mode, zoom or way up.
    fn through_either_lens(&self, fit: impl Fn(&Placing) -> Option<Fit>) -> Fitted {
        let (old, size) = (&self.reference.calibration, self.photo.size());
        let (optics, Landmarks { zoom, stretch, .. }) = (old.camera.optics, &*old.landmarks);
        let same = Priors { optics, lens_errors: Vec::new(), zoom: *zoom, stretch: *stretch, stance: Stance::Any };
        let through = |priors: Priors| {
            let placing = self.reference.placing(self.photo, priors);
            let fit = fit(&placing)?;
            Some((fit.misfit, Self::accept(&placing, fit)?))
        };
        let own = (size == old.image_size).then(|| through(same)).flatten();
        let to_beat = own.as_ref().map_or(f64::MAX, |(misfit, _)| misfit - CLEAN_MISFIT / 2.0);
        let other = (to_beat > CLEAN_MISFIT / 2.0).then(|| through(similar_lens(old, size))).flatten();
        other.filter(|(misfit, _)| *misfit < to_beat).or(own).map(|(_, fitted)| fitted)
    }

    fn by_texture(&self, rough: &[Landmark]) -> Fitted {
        self.through_either_lens(|placing| {
            placing.by_patches(placing.roughly(rough.to_vec())?, Some(&self.reference.spots), self.cards)
        })
    }

    /// From all the cards seen or, as one may have been nudged, from all but one.
    fn by_cards(&self) -> Fitted {
        let without = |left_out: usize| self.cards.iter().enumerate().filter(move |(index, _)| *index != left_out);
        let spares = if self.cards.len() == 4 { 0..4 } else { 0..0 };
        let sets = [usize::MAX]
            .into_iter()
            .chain(spares)
            .map(|left_out| without(left_out).flat_map(|(_, card)| card.clone()).collect());
        let sets: Vec<Vec<Landmark>> = sets.filter(|set: &Vec<Landmark>| set.len() >= 8).collect();
        self.through_either_lens(|placing| sets.iter().filter_map(|set| placing.by_landmarks(set)).find(is_close))
    }

    /// The calibration, unless it fits badly or is much worse than the first.
    fn accept(placing: &Placing, fit: Fit) -> Fitted {
        let [width, depth] = placing.known.size_in;
        let in_grid = |index: u8| {
            TablePoint::new(width * (f64::from(index % 4) + 0.5) / 4.0, depth * (f64::from(index / 4) + 0.5) / 4.0)
        };
        let fit = Some(fit).filter(is_close)?;
        let new = placing.calibration(&fit, &Vec::from_iter((0..16).map(in_grid)))?;
        (new.typical_error_in() < placing.known.typical_error_in() + 0.25).then_some((new, fit.landmarks))
    }
}

impl Calibration {
    /// The same table from another camera. The doubt's errors must include those inherited from this one.
    pub(in crate::vision) fn realigned(
        &self,
        image_size: [u32; 2],
        camera: Camera,
        Uncertainty { errors, zoom, stretch }: Uncertainty,
    ) -> Self {
        let cards = self.landmarks.cards.clone();
        let landmarks = Arc::new(Landmarks { zoom, stretch, cards, thumbnail: None, ..*self.landmarks });
        Self { image_size, camera, errors, warnings: vec![Warning::Realigned], landmarks, ..self.clone() }
    }
}
