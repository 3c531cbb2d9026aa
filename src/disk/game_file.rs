//! A game's database as a file on the disk, with one writer.

use super::lock::Lock;
use super::{draft_of, game_version};
use crate::record::tables::{self, Tables, insert};
use crate::record::{Entry, Hindrance, RecordError, Row, Store};
use crate::units::{EntryId, PictureId};
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// For another program that is reading the file.
const PATIENCE: Duration = Duration::from_secs(5);

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    /// Only when the player has asked.
    Replace,
}

pub struct GameFile {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
    /// Held from the first write at the latest.
    pub(super) lock: std::cell::RefCell<Option<Lock>>,
}

impl GameFile {
    /// It is opened for writing even to be read, since only a writer can roll back a commit that a crash cut short.
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        check_header(path)?;
        let connection =
            connect(path).map_err(|cause| RecordError::Open { path: path.into(), cause: cause.to_string() })?;
        let file = Self { connection, path: path.into(), lock: None.into() };
        let durable = file.connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;");
        durable.map_err(|cause| file.tables().unreadable(cause))?;
        file.tables().check(path.metadata().map_or(u64::MAX, |it| it.len())).map(|()| file)
    }

    /// Makes this its one writer, until it is dropped or lets go.
    pub fn claim(&mut self) -> Result<(), RecordError> {
        if self.lock.get_mut().is_none() {
            *self.lock.get_mut() = Lock::take(&self.path)?;
        }
        Ok(())
    }

    /// A copy, with its journal if a crash left one, opened with every check off. It lasts as long as the folder.
    pub fn open_copy(path: &Path) -> Result<(tempfile::TempDir, Connection), RecordError> {
        check_header(path)?;
        let open = || -> Result<_, Box<dyn std::error::Error>> {
            let folder = tempfile::tempdir()?;
            let copy = folder.path().join("copy");
            for (from, to) in [(path.into(), copy.clone()), (journal_of(path), journal_of(&copy))] {
                if from.exists() {
                    std::io::copy(&mut std::fs::File::open(from)?, &mut std::fs::File::create(to)?)?;
                }
            }
            let connection = Connection::open(copy)?;
            // Only with a writable schema will SQLite read a file that is shorter than its header says.
            connection.execute_batch("PRAGMA writable_schema = ON; PRAGMA trusted_schema = OFF;")?;
            Ok((folder, connection))
        };
        open().map_err(|cause| RecordError::Open { path: path.into(), cause: cause.to_string() })
    }

    /// Whole or not at all. It has the `earlier` file's entries before the one given, since any others are another
    /// writer's, and then the `rows`.
    pub fn create(
        path: &Path,
        existing: Existing,
        earlier: Option<(&Self, EntryId)>,
        rows: impl Iterator<Item = Result<Row, RecordError>>,
    ) -> Result<Self, RecordError> {
        let unwritten = |cause| RecordError::unwritten(path, cause);
        if existing == Existing::Refuse && path.symlink_metadata().is_ok() {
            return Err(RecordError::Exists(path.into()));
        }
        let lock = Lock::take(path)?;
        let absolute = std::path::absolute(path).map_err(unwritten)?;
        let draft = draft_of(path).map_err(unwritten)?;
        let begin = || {
            if let Some((file, _)) = earlier {
                file.connection
                    .execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.path().as_os_str().as_encoded_bytes()])?;
            }
            // The draft is put on the disk once, below.
            let copy = connect(draft.path())?;
            copy.execute_batch("PRAGMA synchronous = OFF;")?;
            match earlier {
                Some((_, EntryId(end))) => copy.execute_batch(&format!(
                    "DELETE FROM entries WHERE id >= {end}; DELETE FROM pictures WHERE id >= {end};"
                ))?,
                None => tables::create(&copy)?,
            }
            Ok(copy)
        };
        let mut copy = begin().map_err(|cause: rusqlite::Error| RecordError::unwritten(path, cause))?;
        for row in rows {
            insert(&row?, &mut copy).map_err(|cause| RecordError::unwritten(path, cause))?;
        }
        drop(copy);
        draft.as_file().sync_all().map_err(unwritten)?;
        let placed = if existing == Existing::Replace { draft.persist(path) } else { draft.persist_noclobber(path) };
        placed.map_err(|failure| match failure.error.kind() {
            std::io::ErrorKind::AlreadyExists => RecordError::Exists(path.into()),
            _ => unwritten(failure.error),
        })?;
        // The new name is safe from a power cut only once its folder is on the disk. Not every system can ask for that.
        _ = absolute.parent().map(|folder| std::fs::File::open(folder).and_then(|folder| folder.sync_all()));
        // A journal left by a crash of an earlier game of this name would be rolled into the new one.
        match std::fs::remove_file(journal_of(&absolute)) {
            Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => return Err(unwritten(cause)),
            _ => drop(lock),
        }
        let mut copy = Self::open(path)?;
        copy.claim().map(|()| copy)
    }

    fn write(&mut self, row: &Row) -> Result<(), RecordError> {
        self.claim()?;
        let inserted = insert(row, &mut self.connection);
        // A second try must not hold up play by waiting for another program again.
        _ = self.connection.busy_timeout(if inserted.is_ok() { PATIENCE } else { Duration::ZERO });
        inserted.map_err(|cause| RecordError::unwritten(&self.path, cause))
    }

    pub fn tables(&self) -> Tables<'_> {
        Tables(&self.connection, &self.path)
    }
}

impl Store for GameFile {
    fn append(&mut self, row: &Row, before: &[Entry]) -> Result<(), RecordError> {
        self.write(row).or_else(|error| {
            // The file that has its name now will do, if that holds just what was saved.
            let mark = |entry: &Entry| (entry.id, entry.unix_time_ms);
            let is_same =
                |file: &Self| file.tables().entries().is_ok_and(|own| own.iter().map(mark).eq(before.iter().map(mark)));
            let afresh = error.hindrance().outlasts_its_cause().then(|| Self::open(&self.path).ok().filter(is_same));
            *self = afresh.flatten().ok_or(error)?;
            self.write(row)
        })
    }

    fn jpeg(&self, id: PictureId) -> Result<Option<Vec<u8>>, RecordError> {
        self.tables().jpeg(id)
    }

    fn path(&self) -> &Path {
        &self.path
    }
}

impl From<rusqlite::Error> for Hindrance {
    fn from(error: rusqlite::Error) -> Self {
        let Some(failure) = error.sqlite_error() else { return Self::Other(error.to_string()) };
        match failure.code {
            _ if failure.extended_code.get() == ffi::SQLITE_READONLY_DBMOVED => Self::Gone,
            ErrorCode::DiskFull => Self::Full,
            ErrorCode::SystemIoFailure => Self::Refused,
            ErrorCode::ReadOnly | ErrorCode::PermissionDenied => Self::ReadOnly,
            ErrorCode::CannotOpen => Self::NoFolder,
            ErrorCode::DatabaseBusy => Self::Busy,
            ErrorCode::ConstraintViolation => Self::Overtaken,
            _ => Self::Other(failure.to_string()),
        }
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    // An absolute name cannot be mistaken for one of SQLite's special ones.
    let absolute = std::path::absolute(path).map_err(|_| rusqlite::Error::InvalidPath(path.into()))?;
    Connection::open_with_flags(absolute, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)
}

fn journal_of(path: &Path) -> PathBuf {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-journal");
    journal.into()
}

fn check_header(path: &Path) -> Result<(), RecordError> {
    let version = game_version(path).map_err(|cause| RecordError::Open { path: path.into(), cause: cause.to_string() });
    tables::check_version(version?, path)
}
