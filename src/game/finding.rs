//! From a click on the photo to a unit.

use super::{Command, Game, NOT_SET_UP, Outcome, Player, by_eye};
use crate::record::{Event, State};
use crate::table::{Base, Correction, Presence, Rim, Unit};
use crate::units::{PixelPoint, UnitId};
use crate::vision::detect::{self, TableKnowledge};
use crate::vision::photo::Photo;
use std::sync::Arc;

/// The slow part of [`Command::FindBase`], which needs no hold on the game. [`Game::adopt`] takes its answer.
pub struct Click {
    pixel: PixelPoint,
    photo: Arc<Photo>,
    table: TableKnowledge,
    others: Vec<Base>,
}

impl Click {
    pub fn fit(self) -> Outcome<Base> {
        let mut fits = detect::fit_clicks_among(&self.photo, &self.table, &self.others, &[self.pixel])?;
        Ok(fits.pop().ok_or("nothing is there")??.base)
    }
}

impl Game {
    pub fn click(&mut self, player: Player, pixel: PixelPoint) -> Outcome<Click> {
        Command::FindBase(pixel).check_allowed(player)?;
        let (photo, table) = (self.picture()?.ok_or(NOT_SET_UP)?, self.table_knowledge()?);
        Ok(Click { pixel, photo, table, others: self.state().troops.on_table().map(|unit| unit.base).collect() })
    }

    /// The unit that stands there, which is a new one if none did.
    pub fn adopt(&mut self, base: Base) -> Outcome<UnitId> {
        if let Some(unit) = units_under(self.state(), &base).next() {
            return Ok(unit.id);
        }
        let unit = self.state().troops.next_id();
        self.record(vec![Event::Correction(Correction::Add { unit, base })])?;
        if base.rim == Rim::Fitted {
            self.note_correction(unit, base, true);
        }
        Ok(unit)
    }

    pub(super) fn drop_unit(&mut self, unit: UnitId) -> Outcome<()> {
        let base = by_eye::base_of(self.state(), unit)?;
        let is_seen = self.state().troops.get(unit).is_some_and(|unit| unit.presence == Presence::Seen);
        self.record(vec![Event::Correction(Correction::Drop { unit })])?;
        if is_seen && base.rim == Rim::Fitted {
            self.note_correction(unit, base, false);
        }
        Ok(())
    }

    /// What the detector may know, as things stand.
    pub(super) fn table_knowledge(&mut self) -> Outcome<TableKnowledge> {
        self.table_knowledge_in(&self.state().clone())
    }

    pub(super) fn table_knowledge_in(&mut self, state: &State) -> Outcome<TableKnowledge> {
        let calibration = state.calibration.clone().ok_or(NOT_SET_UP)?;
        if let (None, Some(key)) = (&self.empty_table, &state.empty_table) {
            self.empty_table = Some(Arc::new(self.log.picture(key.picture)?));
        }
        let of_empty = state.empty_table.as_ref().map(|key| key.calibration.clone());
        Ok(TableKnowledge {
            empty: self.empty_table.clone(),
            empty_calibration: of_empty.filter(|own| *own != calibration),
            terrain: state.terrain.clone(),
            bases: state.bases.clone(),
            lessons: state.lessons.values().cloned().collect(),
            ..TableKnowledge::new(calibration)
        })
    }
}

pub(super) fn units_under<'a>(state: &'a State, base: &Base) -> impl Iterator<Item = &'a Unit> {
    state.troops.on_table().filter(|unit| unit.base.footprint.contains(base.footprint.at))
}
