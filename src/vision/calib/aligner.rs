//! Keeps a calibration true when the camera is bumped, or is in someone's hand.

use super::features::UnregisteredPhoto;
use super::register::{Found, Reference, cards_are_still};
use super::texture::{self, Watch};
use super::{Atlas, Calibration, CalibrationError, Warning};
use crate::vision::photo::Photo;
use std::sync::Arc;

impl Calibration {
    /// The calibration of another photo of this table: this one if the camera has not moved, or one realigned from
    /// the cards or the table's texture, or a refusal. A warning that `is_about_photo` says when it is not simply this.
    pub fn for_photo(&self, photo: &Photo) -> Result<Self, CalibrationError> {
        self.for_unregistered(&UnregisteredPhoto::new(photo))
    }

    fn for_unregistered(&self, photo: &UnregisteredPhoto) -> Result<Self, CalibrationError> {
        match &self.map {
            Some(map) if self.is_map() => self.place_on_map(map, photo),
            // From the same place, the first photo's own fit is the better.
            Some(map) => self.lined_up(photo).or_else(|refusal| self.place_on_map(map, photo).map_err(|_| refusal)),
            None => self.lined_up(photo),
        }
    }

    /// Whether two fits of one picture differ by no more than their own noise, so that a still camera keeps its fit.
    fn agrees_with(&self, other: &Self) -> bool {
        const NOISE_IN: f64 = 0.04;
        let moved = |at| Some(other.camera.locate(self.camera.project(at, 0.0)?, 0.0)?.distance_to(at));
        self.image_size == other.image_size
            && self.shown().places.into_iter().all(|at| moved(at).is_some_and(|by| by < NOISE_IN))
    }

    fn lined_up(&self, unregistered: &UnregisteredPhoto) -> Result<Self, CalibrationError> {
        let photo = unregistered.photo;
        let (from, to) = (self.image_size.map(f64::from), photo.size().map(f64::from));
        let is_copy = (from[0] * to[1] / from[1] - to[0]).abs() < 2.0;
        let expected = if is_copy && from != to { self.scaled_to(photo.size()) } else { self.clone() };
        // With no edges or cards to go by, a plain cloth could not otherwise be known even in its own photo.
        let is_own_photo = || from == to && self.landmarks.thumbnail == Some(texture::thumbnail(photo, self));
        if !self.has_table_edges() && is_own_photo() {
            return Ok(expected);
        }
        let picture = self.landmarks.thumbnail.as_ref().and_then(|text| texture::open_thumbnail(text, self.image_size));
        let reference = Reference::new(self.clone(), picture);
        if cards_are_still(&expected, photo) {
            return Ok(reference.slipped(photo, &expected).unwrap_or(expected));
        }
        match reference.find(unregistered, &expected)? {
            Found::WhereExpected => Ok(expected),
            Found::Elsewhere(realigned) => Ok(*realigned),
            Found::Nowhere if from == to && reference.can_be_recognised() => Err(CalibrationError::TableUnseen),
            Found::Nowhere if from == to => {
                Ok(Self { warnings: [&self.warnings[..], &[Warning::Unconfirmed]].concat(), ..expected })
            }
            Found::Nowhere => Err(CalibrationError::OtherSize {
                found: photo.size(),
                expected: self.image_size,
                cards_unseen: self.landmarks.cards.iter().map(|card| card.id).collect(),
            }),
        }
    }
}

/// Follows the camera through a series of photos. Each is compared with the first, so errors do not add up.
pub struct Aligner {
    first: Arc<Reference>,
    /// The view since the camera last moved, to fall back on once the table no longer looks as it first did.
    latest: Option<Arc<Reference>>,
    /// For a photo that shares little with the first.
    atlas: Atlas,
    watch: Watch,
    /// A mapped table, on which every new viewpoint is placed afresh.
    map: Option<Calibration>,
}

impl Aligner {
    /// `calibration` must be that of `photo`, as `Calibration::for_photo` gives it.
    pub fn new(calibration: Calibration, photo: &Photo) -> Self {
        let (first, mut atlas) = (Arc::new(Reference::of_photo(calibration, photo)), Atlas::default());
        atlas.keep(first.clone());
        Self { watch: Watch::new(photo, &first.calibration, &first.spots), first, latest: None, atlas, map: None }
    }

    pub fn on_map(self, map: Option<Calibration>) -> Self {
        Self { map, ..self }
    }

    /// Exactly the last photo's calibration unless the camera has moved. After an error nothing has changed, and
    /// the next photo may be tried.
    pub fn align(&mut self, photo: &Photo) -> Result<Calibration, CalibrationError> {
        let current = &self.latest.as_ref().unwrap_or(&self.first).calibration;
        let mut aligned = current.clone();
        if self.watch.is_steady(photo) {
            return Ok(aligned);
        }
        let found = if cards_are_still(current, photo) {
            self.first.slipped(photo, current).map_or(Found::WhereExpected, |it| Found::Elsewhere(it.into()))
        } else {
            self.search(&UnregisteredPhoto::new(photo), current)?
        };
        match found {
            Found::WhereExpected => {}
            Found::Elsewhere(calibration) => {
                let view = Arc::new(Reference::of_photo((*calibration).clone(), photo));
                self.atlas.keep(self.latest.insert(view).clone());
                aligned = *calibration;
            }
            // A bare table gives nothing to go by, and never did.
            Found::Nowhere if !self.first.can_be_recognised() => return Ok(aligned),
            Found::Nowhere => return Err(CalibrationError::TableUnseen),
        }
        self.watch = Watch::new(photo, &aligned, &self.first.spots);
        Ok(aligned)
    }

    fn search(&self, unregistered: &UnregisteredPhoto, current: &Calibration) -> Result<Found, CalibrationError> {
        if let Some(placed) = self.map.as_ref().and_then(|map| map.for_unregistered(unregistered).ok()) {
            return Ok(if current.agrees_with(&placed) {
                Found::WhereExpected
            } else {
                Found::Elsewhere(placed.into())
            });
        }
        let by_first = self.first.find(unregistered, current);
        if matches!(by_first, Ok(Found::WhereExpected | Found::Elsewhere(_))) {
            return by_first;
        }
        let by_latest = self.latest.as_ref().map_or(by_first, |latest| latest.find(unregistered, current));
        if matches!(by_latest, Ok(Found::WhereExpected)) {
            return by_latest;
        }
        self.atlas.place_unregistered(unregistered).map_or(by_latest, |placed| Ok(Found::Elsewhere(placed.into())))
    }
}
