//! Where a game's entries and pictures are kept. A shell supplies one.

use super::event::{Entry, Event};
use super::hindrance::Hindrance;
use crate::units::{EntryId, PictureId};
use std::path::{Path, PathBuf};

pub const GAME_ENDING: &str = "tablesight";

pub trait Store: std::any::Any + Send {
    /// Whole or not at all. `before` is all that it should hold already.
    fn append(&mut self, row: &Row, before: &[Entry]) -> Result<(), RecordError>;

    /// `None` for an entry that has no picture.
    fn jpeg(&self, id: PictureId) -> Result<Option<Vec<u8>>, RecordError>;

    /// What it is called where it is kept.
    fn path(&self) -> &Path;
}

/// An entry as it is stored, with its picture.
#[derive(Clone)]
pub struct Row {
    pub id: EntryId,
    pub unix_time_ms: i64,
    pub events: String,
    pub jpeg: Option<Vec<u8>>,
}

impl Row {
    pub fn of(entry: &Entry, jpeg: Option<&[u8]>) -> Result<Self, RecordError> {
        // What could not be read back, such as a length that is not a number, would lock the players out of their game.
        let events = serde_json::to_string(&entry.events)
            .and_then(|json| serde_json::from_str::<Vec<Event>>(&json).map(|_| json))
            .map_err(|cause| RecordError::Unfit(cause.to_string()))?;
        Ok(Self { id: entry.id, unix_time_ms: entry.unix_time_ms, events, jpeg: jpeg.map(Into::into) })
    }
}

impl Entry {
    /// From a [`Row`]'s parts, as any release wrote them.
    pub fn stored(id: EntryId, unix_time_ms: i64, events: &str, path: &Path) -> Result<Self, RecordError> {
        let events = serde_json::from_str(events).and_then(crate::upgrade::read);
        Ok(Self {
            id,
            unix_time_ms,
            events: events.map_err(|cause| RecordError::damaged(path, format!("entry {id}: {cause}")))?,
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("cannot open the game {}: {cause}; check the name and that you may read it", path.display())]
    Open { path: PathBuf, cause: String },
    #[error("{} already exists; give the game another name, or ask to resume or to replace it", .0.display())]
    Exists(PathBuf),
    #[error("{} is not a tablesight game; give a file that `tablesight record` or the app saved", .0.display())]
    NotAGame(PathBuf),
    #[error("{} is in format {version}, from a newer tablesight, and was left untouched; update this one to open it", path.display())]
    Newer { path: PathBuf, version: u32 },
    #[error("{} is damaged ({cause}) and was left untouched; `tablesight salvage` copies out all that can still be trusted", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("cannot save to {}: {cause}; all that was recorded before is safe, so {}", path.display(), cause.cure())]
    Write { path: PathBuf, cause: Hindrance },
    #[error("nothing in {} can be trusted; use a backup, or record the photos again under another name", .0.display())]
    NothingToSalvage(PathBuf),
    #[error("{} is open in another tablesight, and a game has one writer at a time; close that one first", .0.display())]
    InUse(PathBuf),
    #[error("that cannot be recorded ({0}); check the numbers given")]
    Unfit(String),
}

impl RecordError {
    pub fn unwritten(path: &Path, cause: impl Into<Hindrance>) -> Self {
        Self::Write { path: path.into(), cause: cause.into() }
    }

    pub fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.into(), cause: cause.to_string() }
    }

    /// Its cause, with no file named.
    pub fn hindrance(&self) -> Hindrance {
        match self {
            Self::Write { cause, .. } => cause.clone(),
            Self::InUse(_) => Hindrance::Busy,
            _ => Hindrance::Other("its file cannot be read".into()),
        }
    }
}
