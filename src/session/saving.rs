//! Gets a game in play into a file. What cannot be written is tried again for as long as the game is open.

use crate::game::Game;
use crate::host::{now_ms, time_zone};
use crate::record::{Hindrance, RecordError};
use crate::units::sentence;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const BETWEEN_TRIES: Duration = Duration::from_secs(2);

/// Where a shell keeps games.
#[derive(Clone)]
pub struct Shelf {
    pub folder: PathBuf,
    /// Copies a game into a folder, under the first of its [`game_names`] that is free, and carries on there.
    pub put: fn(&mut Game, &Path) -> Result<PathBuf, RecordError>,
    /// For what is kept between games. `None` if there is no such file.
    pub read: fn(&Path) -> crate::game::Result<Option<Vec<u8>>>,
    pub write: fn(&Path, &[u8]) -> crate::game::Result<()>,
}

/// `Sample game 2026-03-01 19.04`, and then the same with a number.
pub fn game_names(title: Option<&str>) -> impl Iterator<Item = String> + use<> {
    let now = time_zone().to_datetime(jiff::Timestamp::from_millisecond(now_ms()).unwrap_or_default());
    let title = title.unwrap_or("Game").chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c)).take(40);
    let name = format!("{} {}", String::from_iter(title), now.strftime("%Y-%m-%d %H.%M"));
    (1..u32::MAX).map(move |number| if number == 1 { name.clone() } else { format!("{name} ({number})") })
}

pub struct Saving {
    pub shelf: Shelf,
    /// False for a snap or a demonstration.
    pub is_wanted: bool,
    /// It holds something to lose, so it must have a file.
    pub is_needed: bool,
    /// Why the latest try failed, and when, in milliseconds.
    failed: Option<(Hindrance, i64)>,
}

/// How the saving has changed.
pub enum Saved {
    /// It fails, or fails in a new way.
    Not(RecordError),
    Again,
    /// Its own file can never take it, so it has a new one.
    Apart(Hindrance, PathBuf),
}

impl Saving {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, is_wanted: true, is_needed: false, failed: None }
    }

    /// What every screen shows for as long as something is unsaved.
    pub fn warning(&self) -> Option<String> {
        let (cause, _) = self.failed.as_ref()?;
        let cure = sentence(cause.cure());
        Some(format!("This game is not being saved: {cause}. {cure}, and leave tablesight running: it keeps trying."))
    }

    pub fn is_due(&self) -> bool {
        self.failed.as_ref().is_none_or(|(_, tried)| Duration::from_millis(now_ms().abs_diff(*tried)) >= BETWEEN_TRIES)
    }

    pub fn attempt(&mut self, game: &mut Game) -> Option<Saved> {
        let saved = match game.log_to_save().save() {
            Ok(()) if game.path().is_none() && self.is_wanted && self.is_needed => {
                (self.shelf.put)(game, &self.shelf.folder).map(|_| None)
            }
            Err(error) if error.hindrance().is_final() => {
                (self.shelf.put)(game, &self.shelf.folder).map(|new| Some(Saved::Apart(error.hindrance(), new)))
            }
            saved => saved.map(|()| None),
        };
        let before = self.failed.take().map(|(cause, _)| cause);
        saved.map(|apart| apart.or(before.as_ref().map(|_| Saved::Again))).unwrap_or_else(|error| {
            self.failed = Some((error.hindrance(), now_ms()));
            (before != Some(error.hindrance())).then_some(Saved::Not(error))
        })
    }

    /// For a game that is still unsaved as the program ends: a new file among the games, or else in the spare folder.
    pub fn rescue(&mut self, game: &mut Game, spare: &Path) -> Option<PathBuf> {
        self.failed.as_ref()?;
        let path = [&self.shelf.folder, spare].into_iter().find_map(|folder| (self.shelf.put)(game, folder).ok());
        path.inspect(|_| self.failed = None)
    }
}

/// For a phone, which is told of no file.
pub(super) fn without_paths(
    error: Box<dyn std::error::Error + Send + Sync>,
) -> Box<dyn std::error::Error + Send + Sync> {
    match error.downcast_ref() {
        None | Some(RecordError::Unfit(_)) => error,
        Some(_) => "the saved game cannot be read, so nothing was changed; check the disk that it is on".into(),
    }
}
