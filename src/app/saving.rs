//! Gets a game in play into a file. What cannot be written is tried again for as long as the game is open.

use super::settings::new_game_path;
use crate::disk::Existing;
use crate::game::Game;
use crate::record::{Hindrance, RecordError};
use crate::units::sentence;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const BETWEEN_TRIES: Duration = Duration::from_secs(2);

pub struct Saving {
    games_folder: PathBuf,
    /// False for a snap or a demonstration.
    pub is_wanted: bool,
    /// It holds something to lose, so it must have a file.
    pub is_needed: bool,
    /// Why the latest try failed, and when.
    failed: Option<(Hindrance, Instant)>,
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
    pub fn new(games_folder: PathBuf) -> Self {
        Self { games_folder, is_wanted: true, is_needed: false, failed: None }
    }

    /// What every screen shows for as long as something is unsaved.
    pub fn warning(&self) -> Option<String> {
        let (cause, _) = self.failed.as_ref()?;
        let cure = sentence(cause.cure());
        Some(format!("This game is not being saved: {cause}. {cure}, and leave tablesight running: it keeps trying."))
    }

    pub fn is_due(&self) -> bool {
        self.failed.as_ref().is_none_or(|(_, tried)| tried.elapsed() >= BETWEEN_TRIES)
    }

    pub fn attempt(&mut self, game: &mut Game) -> Option<Saved> {
        let saved = match game.log_to_save().save() {
            Ok(()) if game.path().is_none() && self.is_wanted && self.is_needed => {
                save_anew(game, &self.games_folder).map(|_| None)
            }
            Err(error) if error.hindrance().is_final() => {
                save_anew(game, &self.games_folder).map(|new| Some(Saved::Apart(error.hindrance(), new)))
            }
            saved => saved.map(|()| None),
        };
        let before = self.failed.take().map(|(cause, _)| cause);
        saved.map(|apart| apart.or(before.as_ref().map(|_| Saved::Again))).unwrap_or_else(|error| {
            self.failed = Some((error.hindrance(), Instant::now()));
            (before != Some(error.hindrance())).then_some(Saved::Not(error))
        })
    }

    /// For a game that is still unsaved as the program ends: a new file among the games, or among the temporary files.
    pub fn rescue(&mut self, game: &mut Game) -> Option<PathBuf> {
        self.failed.as_ref()?;
        let spare = std::env::temp_dir().join(format!("tablesight-{}", std::process::id()));
        let path = save_anew(game, &self.games_folder).or_else(|_| save_anew(game, &spare)).ok();
        // Only if it is empty.
        _ = std::fs::remove_dir(spare);
        path.inspect(|_| self.failed = None)
    }
}

fn save_anew(game: &mut Game, folder: &Path) -> Result<PathBuf, RecordError> {
    let path = new_game_path(folder, game.log().state().title.as_deref().unwrap_or("Game"))?;
    game.save_as(&path, Existing::Refuse).map(|()| path)
}

/// For a phone, which is told of no file.
pub(super) fn without_paths(
    error: Box<dyn std::error::Error + Send + Sync>,
) -> Box<dyn std::error::Error + Send + Sync> {
    match error.downcast_ref() {
        None | Some(RecordError::Unfit(_)) => error,
        Some(_) => "the laptop cannot read the game's file, so nothing was changed; check its disk".into(),
    }
}
