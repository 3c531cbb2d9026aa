//! Starting a game, and setting its table up again.

use super::carry_over::carries_on;
use super::{Game, NOT_SET_UP, Result, forces, terrain};
use crate::record::Event;
use crate::rules::{Forces, HouseRules, Ruleset};
use crate::table::{BaseSpec, Change, Terrain};
use crate::vision::calib::Calibration;
use crate::vision::map::Mapped;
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

/// A table as the players have just set it up.
pub struct NewTable<'a> {
    pub picture: &'a NamedPhoto,
    pub calibration: Calibration,
    pub bases: Vec<BaseSpec>,
    /// For a game that begins with it.
    pub ruleset: Option<&'a Ruleset>,
    pub has_camera: bool,
}

impl Game {
    /// With the table from above as its picture, until the first photo comes.
    pub fn on_map(mapped: &Mapped, bases: Vec<BaseSpec>, rules: Option<HouseRules>) -> Result<Self> {
        let (calibration, terrain, mut game) =
            (Some(mapped.table.clone()), Some(mapped.terrain.clone()), Self::default());
        game.set_up(Opening { calibration, terrain, bases: Some(bases), rules, ..Opening::default() })?;
        Ok(game)
    }

    /// A new game with this one's map, terrain and rules.
    #[cfg(target_family = "wasm")]
    pub fn on_the_same_map(&self) -> Result<Self> {
        let crate::record::State { map, terrain, bases, rules, .. } = self.state().clone();
        let (calibration, mut game) = (Some(map.ok_or("this game has no map; map the table first")?), Self::default());
        game.set_up(Opening { calibration, terrain: Some(terrain), bases: Some(bases), rules, ..Opening::default() })?;
        Ok(game)
    }

    /// What to set up with, and whether that takes a new game, which keeps only the terrain of a table of its size.
    pub fn opening_for(
        &self,
        NewTable { picture, calibration, bases, ruleset, has_camera }: NewTable,
    ) -> (Opening, bool) {
        let (state, own) = (self.state(), self.state().calibration.as_ref());
        // In a lone photo, better corners move every place, and there is no play to lose.
        let is_lone = !has_camera && state.forces.as_ref().is_none_or(|forces| forces.units.is_empty());
        let is_other = self.is_other_table(&calibration) || (is_lone && own.is_some_and(|own| *own != calibration));
        let (is_new, is_same_size) =
            (is_other || own.is_none(), own.map(Calibration::size_in) == Some(calibration.size_in()));
        let stem = std::path::Path::new(&picture.name).file_stem().filter(|_| is_new && !has_camera);
        let opening = Opening {
            picture: Some(picture.photo.clone()),
            calibration: Some(calibration),
            bases: Some(bases),
            terrain: (is_other && is_same_size).then(|| state.terrain.clone()),
            title: stem.map(|stem| stem.to_string_lossy().into()),
            rules: ruleset.filter(|_| is_new).map(HouseRules::standard),
            ..Opening::default()
        };
        (opening, is_other)
    }

    /// Those that it goes on with. `asked` is `Some(None)` to measure only. Play cannot cross from one ruleset to another.
    pub fn rules_to_resume(&self, asked: Option<Option<Ruleset>>) -> Result<Option<Ruleset>> {
        let played = self.state().rules.as_ref().map(HouseRules::ruleset);
        match (played, asked) {
            (Some(played), Some(asked)) if !asked.as_ref().is_some_and(|asked| carries_on(played, asked)) => {
                Err(format!("this game is played with {}; leave --rules out, or start a new game", played.title())
                    .into())
            }
            (_, asked) => Ok(asked.flatten().or(played.cloned())),
        }
    }

    /// For a game that may have been given all this before, and played on since. Its house rules stay unless others come.
    pub fn without_what_it_has(&self, mut opening: Opening, ruleset: Option<&Ruleset>) -> Opening {
        let is_played = self.state().rules.as_ref().map(HouseRules::ruleset) == ruleset;
        opening.rules = opening.rules.or(ruleset.filter(|_| !is_played).map(HouseRules::standard));
        // The camera may have moved since this table was last given, and the game knows where to.
        let events = || self.log.entries().iter().flat_map(|entry| &entry.events);
        opening
            .calibration
            .take_if(|given| events().any(|it| matches!(it, Event::Calibration(own) if **own == *given)));
        opening
    }

    /// Whether the places in this game would mean nothing under `calibration`, so that it needs a new game.
    fn is_other_table(&self, calibration: &Calibration) -> bool {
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
