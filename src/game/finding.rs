//! From a click on the photo to a unit.

use super::{Command, Game, NOT_SET_UP, Player, Result, by_eye, focus, unit_at};
use crate::record::{Event, State};
use crate::table::{Base, Correction, Presence, Rim, Unit};
use crate::units::{PixelPoint, UnitId};
use crate::vision::detect::{self, Detection, TableKnowledge};
use crate::vision::photo::Photo;
use std::sync::Arc;

/// A click on no base at all is taken for a ring this near, or for an earlier click.
const SLIP_IN: f64 = 0.3;
const NO_BASE: &str = "no base there; try the base itself, or the same place again to put one there by eye";

/// The slow part of [`Command::FindBase`], which needs no hold on the game. [`Game::adopt`] takes its answer.
pub struct Click {
    pixel: PixelPoint,
    photo: Arc<Photo>,
    table: TableKnowledge,
    others: Vec<Base>,
}

impl Click {
    pub fn fit(self) -> Result<Base> {
        let others = Vec::from_iter(self.others.iter().map(|&base| Detection::of(base, PixelPoint::default(), 1.0)));
        let mut fits = detect::fit_clicks_among(&self.photo, &self.table, &others, &[self.pixel])?;
        Ok(fits.pop().ok_or("nothing is there")??.base)
    }
}

impl Game {
    pub fn click(&mut self, player: Player, pixel: PixelPoint) -> Result<Click> {
        Command::FindBase(pixel).check_allowed(player)?;
        let (photo, table) = (self.picture()?.ok_or(NOT_SET_UP)?, self.table_knowledge()?);
        Ok(Click { pixel, photo, table, others: self.state().troops.on_table().map(|unit| unit.base).collect() })
    }

    /// The unit that stands there, which is a new one if none did. Where no rim was found, the players must insist.
    pub fn adopt(&mut self, base: Base) -> Result<UnitId> {
        let (state, at) = (self.log.state(), base.footprint.at);
        let missed = self.missed.take();
        if let Some(unit) = units_under(state, &base).next() {
            return Ok(unit.id);
        } else if base.rim == Rim::NotFitted {
            let pixel = state.calibration.as_ref().and_then(|it| it.image_from_table(at, base.ground_in));
            let photo_width = state.calibration.as_ref().map_or(0.0, |it| f64::from(it.image_size()[0]));
            if let Some(unit) = pixel.and_then(|pixel| unit_at(state, pixel, photo_width / 20.0, SLIP_IN)) {
                return Ok(unit);
            } else if missed.is_none_or(|before| before.distance_to(at) > SLIP_IN) {
                self.missed = Some(at);
                return Err(NO_BASE.into());
            }
        }
        let unit = self.state().troops.next_id();
        self.record(vec![Event::Correction(Correction::Add { unit, base })])?;
        if base.rim == Rim::Fitted {
            self.note_correction(unit, base, true);
        }
        Ok(unit)
    }

    /// From the base under one pixel at the base under another.
    pub fn aim_between(&mut self, ends: [PixelPoint; 2]) -> Result<()> {
        let [shooter, target] = ends.map(|pixel| match focus::unit_under(self.state(), pixel) {
            Some(unit) => Ok(unit),
            None => self.click(Player::Table, pixel)?.fit().and_then(|base| self.adopt(base)),
        });
        self.apply(Player::Table, Command::Aim { shooter: shooter?, target: target? }).map(drop)
    }

    pub(super) fn drop_unit(&mut self, unit: UnitId) -> Result<()> {
        let base = by_eye::base_of(self.state(), unit)?;
        let is_seen = self.state().troops.get(unit).is_some_and(|unit| unit.presence == Presence::Seen);
        self.record(vec![Event::Correction(Correction::Drop { unit })])?;
        if is_seen && base.rim == Rim::Fitted {
            self.note_correction(unit, base, false);
        }
        Ok(())
    }

    /// What the detector may know, as things stand.
    pub(super) fn table_knowledge(&mut self) -> Result<TableKnowledge> {
        self.table_knowledge_in(&self.state().clone())
    }

    pub(super) fn table_knowledge_in(&mut self, state: &State) -> Result<TableKnowledge> {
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
