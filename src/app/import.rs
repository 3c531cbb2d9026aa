//! From a camera roll to a game that tells it, for the window.

use super::{Footage, Job, Preview, Recorded, Recorder, Session, Tasks, settings};
use crate::disk::{Existing, files_in, gather, has_photo_ending};
use crate::game::{Command, Game, Opening, Player, Words};
use crate::table::BaseSpec;
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::photo::{NamedPhoto, Photo, PhotoSeries, shrunk};
use crate::vision::scale::Rulers;
use crate::vision::track::Pin;
use image::RgbImage;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const THUMBNAIL_PX: u32 = 300;

/// All that the players have said of a roll.
#[derive(Clone, Default)]
pub struct Import {
    pub roll: PhotoSeries,
    pub pins: Vec<Pin>,
    pub bases: Vec<BaseSpec>,
    pub words: Words,
}

#[derive(Default)]
pub struct Imported {
    pub doing: String,
    /// Of the stage under way.
    pub share_done: f32,
    /// Each photo recorded so far, with its calibration if it was placed.
    pub photos: BTreeMap<PathBuf, Option<Calibration>>,
    pub warnings: Vec<String>,
}

/// How an import is going. Dropping it stops the import.
#[derive(Default)]
pub struct ImportWatch(Arc<Mutex<Imported>>);

impl ImportWatch {
    pub fn now(&self) -> MutexGuard<'_, Imported> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How many photos are in a folder.
pub fn count_photos(folder: &Path) -> usize {
    files_in(folder, has_photo_ending).map_or(0, |photos| photos.len())
}

impl Tasks {
    /// Of these files, and of those in these folders.
    pub fn list_photos(&self, chosen: Vec<PathBuf>) -> Job<PhotoSeries> {
        Job::start(&self.wake, move || Ok(gather(&chosen, None)?))
    }

    pub fn thumbnail(&self, path: PathBuf) -> Job<RgbImage> {
        Job::start(&self.wake, move || {
            let pixels = Photo::open(&path)?.pixels;
            Ok(shrunk(&pixels, pixels.width().max(pixels.height()).div_ceil(THUMBNAIL_PX)))
        })
    }

    pub fn open_photo(&self, path: PathBuf) -> Job<Arc<Preview>> {
        Job::start(&self.wake, move || Ok(Preview::new(NamedPhoto::open(&path)?)))
    }

    /// Whether the clicks place the second photo by the first, which `known` fits.
    pub fn try_clicks(&self, known: Calibration, photos: [Arc<Preview>; 2], pairs: Vec<[PixelPoint; 2]>) -> Job<()> {
        Job::start(&self.wake, move || Ok(known.by_clicks(photos[0].photo(), photos[1].photo(), &pairs).map(drop)?))
    }

    /// It makes a new game each time, so that nothing that was done in an earlier one is lost.
    pub fn import(&self, Import { roll, pins, bases, mut words }: Import, watch: &ImportWatch) -> Job<Session> {
        let (tasks, watch) = (self.clone(), Arc::downgrade(&watch.0));
        Job::start(&self.wake, move || {
            words.check()?;
            let name = words.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or("Photos");
            let file = (settings::new_game_path(&tasks.shelf.folder, Some(name))?, Existing::Refuse);
            let (opening, rulers) =
                (Opening { bases: Some(bases.clone()), ..Opening::default() }, Rulers { bases, ..Rulers::default() });
            let footage = Footage::Photos(PhotoSeries { photos: roll.photos.clone(), ..PhotoSeries::default() }, pins);
            let (mut showings, mut edits) = (std::mem::take(&mut words.showings), std::mem::take(&mut words.edits));
            let mut recorder = Recorder::new(Game::default(), opening, words, rulers, footage, file)?;
            while let Some(recorded) = recorder.step()? {
                let (watch, (done, all)) = (ImportWatch(watch.upgrade().ok_or("it was stopped")?), recorder.progress());
                let mut now = watch.now();
                now.share_done = done as f32 / all as f32;
                now.warnings.extend(recorder.take_warnings());
                let path = || roll.photos[done as usize - 1].path.clone();
                now.doing = format!("Following the units: photo {done} of {all}");
                match recorded {
                    Recorded::Placing { name } => now.doing = format!("Placing {name} on the table"),
                    Recorded::Frame { .. } => {
                        _ = now.photos.insert(path(), recorder.game.log().state().calibration.clone())
                    }
                    Recorded::Unplaced { .. } => _ = now.photos.insert(path(), None),
                    Recorded::Skipped(why) => now.warnings.push(why),
                }
                (tasks.wake)();
            }
            let mut game = recorder.game;
            game.path().ok_or("none of these photos could be read; copy them again")?;
            // They are of photos that the players have since left out.
            game.give_up_captions()?;
            showings.retain(|(photo, showing)| game.pictures_to_show(photo, *showing).is_ok());
            edits.retain(|(photo, _)| game.entry_of(photo).is_ok());
            game.apply(Player::Table, Command::Narrate(Words { showings, edits, ..Words::default() }))?;
            tasks.session(game)
        })
    }
}
