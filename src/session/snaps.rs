//! From a lone photo to the little game in which it is measured.

use super::{Job, Preview, Session, Shelf, Snapshot, Ticket, Wake};
use crate::game::{self, Familiar, Game, Known, LoneShot, Looks, Survey};
use crate::rules::{HouseRules, Ruleset};
use crate::table::{Piece, Terrain};
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::Progress;
use crate::vision::photo::Photo;
use crate::vision::scale::Rulers;
use std::sync::{Arc, OnceLock};

/// Starts the jobs.
#[derive(Clone)]
pub struct Tasks {
    pub wake: Wake,
    /// Where the games that it starts are saved.
    pub shelf: Shelf,
}

/// A lone photo's little game, and how the bases look if they gave its scale.
pub struct Surveyed {
    session: Session,
    looks: Option<Looks>,
    is_strange: bool,
    /// Scenery that it shows to have been moved, where that now is.
    pub mended: Vec<Piece>,
}

/// What a lone photo is measured by.
pub struct Scale {
    pub rulers: Rulers,
    /// What its size of base was last given for, unless the player has chosen that with this photo before him.
    pub carried_over: Option<Familiar>,
}

/// A table that is known already, on which a snap is placed if it can be.
#[derive(Clone)]
pub struct Ground {
    table: Calibration,
    /// The photo that it fits, unless it is a map.
    photo: Option<Arc<Photo>>,
    flat: Arc<OnceLock<Calibration>>,
    terrain: Terrain,
}

impl Ground {
    /// `None` for a game whose table is only a lone snap's.
    pub fn of(Snapshot { view, measured, .. }: &Snapshot) -> Option<Self> {
        let pictured = measured.as_ref().filter(|(_, table)| table.has_table_edges());
        let pictured = pictured.map(|(picture, table)| (table.clone(), Some(picture.photo().clone())));
        let (table, photo) = view.state.map.clone().map(|map| (map, None)).or(pictured)?;
        Some(Self { table, photo, flat: Arc::default(), terrain: view.state.terrain.clone() })
    }

    pub fn mend(&mut self, piece: Piece) {
        self.terrain.replace(piece);
    }

    /// With the flat map that was made for an earlier snap, if that is of the same photo.
    pub fn after(self, earlier: Option<&Self>) -> Self {
        let is_same = |it: &&Self| {
            it.table == self.table && it.photo.as_ref().map(Arc::as_ptr) == self.photo.as_ref().map(Arc::as_ptr)
        };
        Self { flat: earlier.filter(is_same).map(|it| it.flat.clone()).unwrap_or_default(), ..self }
    }

    fn into_map(self) -> (Calibration, Terrain) {
        (
            self.photo.map(|photo| self.flat.get_or_init(|| self.table.flat_map(&photo)).clone()).unwrap_or(self.table),
            self.terrain,
        )
    }
}

impl Surveyed {
    /// Its game, or else itself while the size of its bases must be asked for. `is_chosen` if the player has given or
    /// confirmed that.
    pub fn admitted(self, familiar: &mut Familiar, is_chosen: bool) -> Result<Session, Self> {
        if self.is_strange && !is_chosen {
            return Err(self);
        }
        self.looks.into_iter().filter(|_| is_chosen).for_each(|looks| familiar.learn(looks));
        Ok(self.session)
    }
}

impl Tasks {
    pub fn session(&self, game: Game) -> crate::game::Result<Session> {
        Session::start(game, self.shelf.clone(), &self.wake)
    }

    /// The little game of one shot in a photo that has no table set up.
    pub fn measure_photo(
        &self,
        photo: &Preview,
        Scale { rulers, carried_over }: Scale,
        ends: [PixelPoint; 2],
        ruleset: Option<Ruleset>,
        progress: Progress,
    ) -> Job<Surveyed> {
        let (tasks, photo) = (self.clone(), photo.source.clone());
        Job::start(&self.wake, move || {
            let survey = Survey::new(photo, Known { rulers, progress, ..Known::default() })?;
            let shot = LoneShot { ends, rules: ruleset.map(|it| HouseRules::standard(&it)), ..LoneShot::default() };
            tasks.surveyed(shot.aim(survey)?, carried_over)
        })
    }

    /// Every base in a photo that has no table set up, as a game that is not saved unless it is kept.
    /// It is aimed between `ends`.
    pub fn survey_photo(
        &self,
        photo: &Preview,
        (Scale { rulers, carried_over }, ground): (Scale, Option<Ground>),
        progress: Progress,
        rules: Option<HouseRules>,
        ends: Option<[PixelPoint; 2]>,
        turn: Ticket,
    ) -> Job<Surveyed> {
        let (tasks, photo) = (self.clone(), photo.source.clone());
        Job::start(&self.wake, move || {
            turn.run(|| {
                let (table, terrain) = ground.map(Ground::into_map).unzip();
                let survey = Survey::new(
                    photo,
                    Known { table, terrain: terrain.unwrap_or_default(), rulers, progress, empty: None },
                )?;
                let carried_over = carried_over.filter(|_| !survey.calibration().is_by_map());
                let (mended, mut game) = (survey.mended.clone(), survey.into_game(&[], rules)?);
                // A base that is not found at the new scale can be tapped again.
                ends.and_then(|ends| game.aim_between(ends).ok());
                let surveyed = tasks.surveyed(game, carried_over)?;
                surveyed.session.set_saved(false);
                Ok(Surveyed { mended, ..surveyed })
            })
        })
    }

    fn surveyed(&self, mut game: Game, carried_over: Option<Familiar>) -> game::Result<Surveyed> {
        let looks = game.looks()?;
        let is_known = carried_over.zip(looks.as_ref()).map_or(Ok(true), |(familiar, looks)| familiar.knows(looks))?;
        Ok(Surveyed { session: self.session(game)?, looks, is_strange: !is_known, mended: Vec::new() })
    }
}
