//! The slow things that a screen may ask for. Each runs as a [`Job`].

use super::{Device, Job, Preview, Session, Snapshot, Ticket, Wake, calibrate, settings};
use crate::game::{
    self, Familiar, Game, Gesture, Known, LoneShot, Looks, ProposedSquad, Reading, Recalled, Survey, View, sample,
};
use crate::record::RecordError;
use crate::rules::{HouseRules, Ruleset};
use crate::table::{Kind, Piece, Terrain};
use crate::units::{PixelPoint, UnitId};
use crate::vision::calib::{Calibration, Lens};
use crate::vision::detect::Progress;
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::scale::Rulers;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Starts the jobs.
#[derive(Clone)]
pub struct Tasks {
    pub wake: Wake,
    /// Where the games that it starts are saved.
    pub games_folder: PathBuf,
}

pub enum Opened {
    Game(Session),
    Photo(Arc<Preview>),
    /// A game that [`Tasks::salvage`] may save, and what is wrong with it.
    Damaged(PathBuf, String),
    /// With what was kept and lost.
    Salvaged(Session, String),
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
        Session::start(game, self.games_folder.clone(), &self.wake)
    }

    /// A photo or a game, whichever it proves to be.
    pub fn open_file(&self, path: PathBuf) -> Job<Opened> {
        let tasks = self.clone();
        Job::start(&self.wake, move || {
            if crate::disk::is_meant_as_photo(&path) {
                return Ok(Opened::Photo(Preview::new(NamedPhoto::open(&path)?)));
            }
            match Game::resume(&std::path::absolute(&path)?).and_then(|game| tasks.session(game)) {
                Err(error) if matches!(error.downcast_ref(), Some(RecordError::Damaged { .. })) => {
                    Ok(Opened::Damaged(path, error.to_string()))
                }
                session => session.map(Opened::Game),
            }
        })
    }

    pub fn salvage(&self, damaged: PathBuf) -> Job<Opened> {
        let tasks = self.clone();
        Job::start(&self.wake, move || {
            let new = settings::new_game_path(&tasks.games_folder, "Salvaged game")?;
            let told = crate::disk::salvage(&damaged, &new)?.to_string();
            Ok(Opened::Salvaged(tasks.session(Game::resume(&new)?)?, told))
        })
    }

    pub fn open_pasted(&self, pixels: image::RgbImage) -> Job<Opened> {
        Job::start(&self.wake, move || Ok(Opened::Photo(Preview::named("Pasted photo", Photo::from_pixels(pixels)))))
    }

    pub fn open_sample_game(&self) -> Job<Opened> {
        let tasks = self.clone();
        Job::start(&self.wake, move || Ok(Opened::Game(tasks.session(sample::begin()?)?)))
    }

    pub fn open_sample_photo(&self, index: usize) -> Job<Opened> {
        Job::start(&self.wake, move || Ok(Opened::Photo(Preview::new(sample::photo(index)?))))
    }

    /// Between two clicks in the sample's first photo.
    pub fn measure_sample(&self, ends: [PixelPoint; 2]) -> Job<(Calibration, Terrain, Reading)> {
        Job::start(&self.wake, move || {
            let survey = sample::survey()?;
            let reading = survey.measure(&[ends])?.remove(0)?;
            Ok((survey.calibration().clone(), survey.terrain().clone(), reading))
        })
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

    pub fn find_sheet(&self, photo: &Preview, size_in: [f64; 2]) -> Job<[PixelPoint; 4]> {
        let photo = photo.photo().clone();
        Job::start(&self.wake, move || Ok(calibrate::find_sheet(&photo, size_in)?))
    }

    pub fn recognise(&self, known: Calibration, photo: Arc<Preview>) -> Job<Option<Calibration>> {
        Job::start(&self.wake, move || Ok(calibrate::recognise(&known, photo.photo())))
    }

    /// From a lens file, or from a folder of chessboard photos. It comes with its warnings.
    pub fn load_lens(&self, path: PathBuf) -> Job<(Lens, Vec<String>)> {
        Job::start(&self.wake, move || {
            if path.is_dir() { calibrate::lens_from_folder(&path) } else { Ok((Lens::load(&path)?, Vec::new())) }
        })
    }

    pub fn list_cameras(&self) -> Job<Vec<Device>> {
        Job::start(&self.wake, || Ok(super::devices()))
    }

    pub fn trace(&self, view: Arc<View>, picture: Arc<Preview>, kind: Kind, gesture: Gesture) -> Job<Vec<Piece>> {
        Job::start(&self.wake, move || game::trace(&view.state, picture.photo(), kind, &gesture))
    }

    /// From the first of these saved games whose terrain the picture shows.
    pub fn recall_terrain(
        &self,
        games: Vec<PathBuf>,
        picture: Arc<Preview>,
        table: Calibration,
    ) -> Job<Option<Recalled>> {
        Job::start(&self.wake, move || {
            Ok(games.iter().find_map(|path| Game::open(path).ok()?.terrain_seen_in(picture.photo(), &table)))
        })
    }

    pub fn propose_squads(&self, view: Arc<View>, picture: Arc<Preview>) -> Job<Vec<ProposedSquad>> {
        Job::start(&self.wake, move || game::propose_squads(&view.state, picture.photo()))
    }

    pub fn ground_seen(&self, view: Arc<View>, unit: UnitId, cells: [usize; 2]) -> Job<Option<Vec<bool>>> {
        Job::start(&self.wake, move || Ok(view.ground_seen(unit, cells)))
    }
}
