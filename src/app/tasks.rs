//! The slow things that the window may ask for. Each runs as a [`Job`].

use super::{Device, calibrate, settings};
use crate::disk::Existing;
use crate::game::{self, Game, Gesture, ProposedSquad, Reading, Recalled, View, sample};
use crate::record::RecordError;
use crate::session::{Job, Preview, Session, Shelf, Tasks, Wake};
use crate::table::{Kind, Piece, Terrain};
use crate::units::{PixelPoint, UnitId};
use crate::vision::calib::{Calibration, Lens};
use crate::vision::photo::{NamedPhoto, Photo};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub enum Opened {
    Game(Session),
    Photo(Arc<Preview>),
    /// A game that [`Tasks::salvage`] may save, and what is wrong with it.
    Damaged(PathBuf, String),
    /// With what was kept and lost.
    Salvaged(Session, String),
}

impl Tasks {
    /// The games that it starts are saved in the folder.
    pub fn new(wake: Wake, folder: PathBuf) -> Self {
        let put = |game: &mut Game, folder: &Path| {
            let path = settings::new_game_path(folder, game.log().state().title.as_deref())?;
            game.save_as(&path, Existing::Refuse).map(|()| path)
        };
        let read = |path: &Path| Ok(path.exists().then(|| crate::disk::read(path)).transpose()?);
        let write = |path: &Path, bytes: &[u8]| {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            Ok(crate::disk::write_atomically(path, bytes)?)
        };
        Self { wake, shelf: Shelf { folder, put, read, write } }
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
            let new = settings::new_game_path(&tasks.shelf.folder, Some("Salvaged game"))?;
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
        let shelf = self.shelf.clone();
        Job::start(&self.wake, move || shelf.propose_squads(&view.state, picture.photo()))
    }

    pub fn ground_seen(&self, view: Arc<View>, unit: UnitId, cells: [usize; 2]) -> Job<Option<Vec<bool>>> {
        Job::start(&self.wake, move || Ok(view.ground_seen(unit, cells)))
    }
}
