//! One writer for a game at a time.

use crate::record::RecordError;
use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// The system's lock on a hidden file beside the game, so that it ends with the program however that ends. A lock on
/// the game itself would shut out its readers on Windows and macOS.
pub struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    /// `None` where no lock can be had. Writing then gives the cause, and the entries' numbers still keep writers apart.
    pub fn take(game: &Path) -> Result<Option<Self>, RecordError> {
        let real = game.canonicalize().unwrap_or_else(|_| game.into());
        let name = OsString::from_iter([".".as_ref(), real.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = real.with_file_name(name);
        let Ok(file) = File::options().write(true).create(true).truncate(false).open(&path) else { return Ok(None) };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(RecordError::InUse(game.into())),
            _ => Ok(Some(Self { path, _held: file })),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
