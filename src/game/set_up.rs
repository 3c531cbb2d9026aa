//! Starting a game, and setting its table up again.

use super::{Game, NOT_SET_UP, Result, forces, terrain};
use crate::record::Event;
use crate::rules::{Forces, HouseRules};
use crate::table::{BaseSpec, Change, Terrain};
use crate::vision::calib::Calibration;
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::track::Update;
use std::sync::Arc;

/// What the players say before play. Whatever is left out stays as it is.
#[derive(Default)]
pub struct Opening {
    pub calibration: Option<Calibration>,
    /// The photo that the calibration fits, if it is at hand.
    pub picture: Option<Arc<Photo>>,
    pub terrain: Option<Terrain>,
    pub bases: Option<Vec<BaseSpec>>,
    /// The table with its scenery and no troops.
    pub empty: Option<Arc<Photo>>,
    pub title: Option<String>,
    pub rules: Option<HouseRules>,
    pub forces: Option<Forces>,
}

impl Game {
    /// Whether the places in this game would mean nothing under `calibration`, so that it needs a new game.
    pub fn is_other_table(&self, calibration: &Calibration) -> bool {
        let differs = |own: &Calibration| {
            own.size_in() != calibration.size_in() || (!own.has_table_edges() && own != calibration)
        };
        self.state().calibration.as_ref().is_some_and(differs)
    }

    /// It cannot be undone.
    pub fn set_up(&mut self, opening: Opening) -> Result<()> {
        let state = self.state();
        if let Some([width, depth]) = state.calibration.as_ref().map(Calibration::size_in)
            && opening.calibration.as_ref().is_some_and(|new| self.is_other_table(new))
        {
            return Err(
                format!("this game is on another table, of {width:.1} x {depth:.1} in; start a new game").into()
            );
        }
        let calibration = opening.calibration.as_ref().or(state.calibration.as_ref());
        let is_new = opening.calibration.is_some();
        let empty = opening.empty.filter(|_| is_new || state.empty_table.is_none());
        let empty =
            empty.map(|photo| fit_empty(calibration.ok_or(NOT_SET_UP)?, &photo).map(|own| (photo, own))).transpose()?;

        let mut events = Vec::from_iter(opening.calibration.map(|it| Event::Calibration(Box::new(it))));
        if let Some(new) = opening.terrain.filter(|it| *it != state.terrain) {
            events.extend(terrain::set(&state.after(&events), new)?);
        }
        events.extend(opening.bases.filter(|it| *it != state.bases).map(Event::Bases));
        events.extend(opening.title.filter(|it| state.title.as_ref() != Some(it)).map(Event::Title));
        if let Some(new) = opening.forces {
            events.extend(forces::set(state, new));
        }
        if opening.rules.is_some() {
            events.extend(forces::set_rules(&state.after(&events), opening.rules));
        }
        // The calibration is what marks an entry as the set-up.
        if !is_new && (!events.is_empty() || empty.is_some()) {
            events.extend(state.calibration.clone().map(|it| Event::Calibration(Box::new(it))));
        }
        self.record(events)?;
        if let Some((photo, own)) = empty {
            self.log.record_empty_table(&photo, &own)?;
        }
        self.picture = opening.picture.or(self.picture.take());
        self.drop_tracker();
        Ok(())
    }

    /// Whether the game has been set up with exactly this calibration before. Its camera may have moved since.
    pub fn has_used(&self, calibration: &Calibration) -> bool {
        let events = self.log.entries().iter().flat_map(|entry| &entry.events);
        events.into_iter().any(|event| matches!(event, Event::Calibration(own) if **own == *calibration))
    }

    /// Keeps the present picture as the table with no troops. Whatever was taken for a base on it is scenery.
    pub fn keep_empty_table(&mut self) -> Result<()> {
        let (photo, calibration) = self.picture()?.zip(self.state().calibration.clone()).ok_or(NOT_SET_UP)?;
        let changes = self.state().troops.all().map(|unit| Change::Withdrawn { unit: unit.id }).collect();
        let named = NamedPhoto { name: "the empty table".into(), photo, file_bytes: None, deliberate: true };
        self.drop_tracker();
        self.accept(&named, Update { changes, ..Update::nothing(&calibration) })?;
        self.log.record_empty_table(&named.photo, &calibration)?;
        Ok(())
    }
}

pub(super) fn fit_empty(table: &Calibration, empty: &Photo) -> Result<Calibration> {
    Ok(table.for_photo(empty).map_err(|error| format!("the photo of the empty table does not fit: {error}"))?)
}
