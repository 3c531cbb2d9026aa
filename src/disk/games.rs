//! A game and its log, with their file.

use super::game_file::{Existing, GameFile};
use super::is_same_file;
use crate::game::Game;
use crate::record::{Log, RecordError};
use std::path::Path;

impl Log {
    /// To read it, whoever else is writing. Nothing is written until something is recorded.
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        let file = GameFile::open(path)?;
        Ok(Self::stored(file.tables().entries()?, file))
    }

    /// To carry on, as its one writer.
    pub fn resume(path: &Path) -> Result<Self, RecordError> {
        let mut file = GameFile::open(path)?;
        file.claim()?;
        Ok(Self::stored(file.tables().entries()?, file))
    }

    /// Copies the game to `path`, whole or not at all, and carries on there.
    pub fn save_as(&mut self, path: &Path, existing: Existing) -> Result<(), RecordError> {
        self.move_to(|earlier, rows| GameFile::create(path, existing, earlier, rows.iter().cloned().map(Ok)))
    }

    /// Lets another write to the file, for a program that ends without dropping this.
    pub fn let_go(&self) {
        self.store::<GameFile>().inspect(|file| _ = file.lock.take());
    }

    #[cfg(test)]
    pub fn connection(&self) -> &rusqlite::Connection {
        &self.store::<GameFile>().unwrap().connection
    }
}

impl Game {
    pub fn open(path: &Path) -> crate::game::Result<Self> {
        Ok(Self::of_log(Log::open(path)?))
    }

    pub fn resume(path: &Path) -> crate::game::Result<Self> {
        Ok(Self::of_log(Log::resume(path)?))
    }

    pub fn save_as(&mut self, path: &Path, existing: Existing) -> Result<(), RecordError> {
        if self.path().is_some_and(|own| is_same_file(own, path)) {
            return self.log_to_save().save();
        }
        self.log_to_save().save_as(path, existing)
    }
}
