//! The SQLite file. Rows are only ever added, each entry in a transaction of its own.

use super::lock::Lock;
use super::{Entry, Event, Hindrance};
use crate::files::{GAME_ID, game_version};
use crate::units::{EntryId, PictureId};
use crate::vision::photo::Photo;
use rusqlite::{Connection, ErrorCode, OpenFlags, params};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Each format has only added to the events of the one before, which are read as they are.
const VERSION: u32 = 5;
/// For another program that is reading the file.
const PATIENCE: Duration = Duration::from_secs(5);
const SCHEMA: &str = "
    CREATE TABLE entries (id INTEGER PRIMARY KEY, unix_time_ms INTEGER NOT NULL, events TEXT NOT NULL, checksum INTEGER NOT NULL);
    CREATE TABLE pictures (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, jpeg BLOB NOT NULL);";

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

    /// Its cause, with no file named.
    pub fn hindrance(&self) -> Hindrance {
        match self {
            Self::Write { cause, .. } => cause.clone(),
            Self::InUse(_) => Hindrance::Busy,
            _ => Hindrance::Other("its file cannot be read".into()),
        }
    }
}

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    /// Only when the player has asked.
    Replace,
}

pub struct GameFile {
    pub(super) connection: Connection,
    path: Option<PathBuf>,
    /// Held from the first write at the latest.
    lock: Option<Lock>,
}

/// An entry as it is stored, with its picture.
pub struct Row {
    pub id: EntryId,
    unix_time_ms: i64,
    events: String,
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

    fn insert(&self, connection: &mut Connection) -> rusqlite::Result<()> {
        let (Self { id, unix_time_ms, events, jpeg }, transaction) = (self, connection.transaction()?);
        // An older tablesight must call what is written now newer, and not damaged.
        transaction.pragma_update(None, "user_version", VERSION)?;
        let row = params![id.0, unix_time_ms, events, checksum(events.as_bytes())];
        transaction.execute("INSERT INTO entries VALUES (?1, ?2, ?3, ?4)", row)?;
        if let Some(jpeg) = jpeg {
            transaction.execute("INSERT INTO pictures VALUES (?1, ?2, ?3)", params![id.0, checksum(jpeg), jpeg])?;
        }
        transaction.commit()
    }
}

impl GameFile {
    pub fn in_memory() -> Result<Self, RecordError> {
        let start = || {
            let connection = Connection::open_in_memory()?;
            connection.execute_batch(&format!(
                "PRAGMA application_id = {GAME_ID}; PRAGMA user_version = {VERSION}; {SCHEMA}"
            ))?;
            Ok(Self { connection, path: None, lock: None })
        };
        start().map_err(|cause: rusqlite::Error| RecordError::Unfit(cause.to_string()))
    }

    /// It is opened for writing even to be read, since only a writer can roll back a commit that a crash cut short.
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        check_header(path)?;
        let connection =
            connect(path).map_err(|cause| RecordError::Open { path: path.into(), cause: cause.to_string() })?;
        let file = Self { connection, path: Some(path.into()), lock: None };
        let verdict: String = file
            .connection
            .execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF;")
            .and_then(|()| file.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))
            .map_err(|cause| file.unreadable(cause))?;
        let whole = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let whole: i64 =
            file.connection.query_row(whole, [], |row| row.get(0)).map_err(|cause| file.unreadable(cause))?;
        match verdict.as_str() {
            // SQLite reads the missing end of a last page as zeros.
            "ok" if path.metadata().is_ok_and(|it| it.len() < whole.cast_unsigned()) => {
                Err(file.damaged("it is cut short"))
            }
            "ok" => Ok(file),
            _ => Err(file.damaged("its pages do not fit together")),
        }
    }

    /// Makes this its one writer, until it is dropped or lets go.
    pub fn claim(&mut self) -> Result<(), RecordError> {
        if let (None, Some(path)) = (&self.lock, &self.path) {
            self.lock = Lock::take(path)?;
        }
        Ok(())
    }

    pub fn let_go(&mut self) {
        self.lock = None;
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

    /// Of the entries before `end`, since any others are another writer's, and then of `more`.
    pub fn copy_to(&self, path: &Path, existing: Existing, end: EntryId, more: &[Row]) -> Result<Self, RecordError> {
        let unwritten = |cause| RecordError::unwritten(path, cause);
        if existing == Existing::Refuse && path.symlink_metadata().is_ok() {
            return Err(RecordError::Exists(path.into()));
        }
        let lock = Lock::take(path)?;
        let absolute = std::path::absolute(path).map_err(unwritten)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.tempfile_in(absolute.parent().unwrap_or(&absolute)).map_err(unwritten)?;
        let copy = || {
            self.connection.execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.path().as_os_str().as_encoded_bytes()])?;
            let (mut copy, end) = (connect(draft.path())?, end.0);
            copy.execute_batch(&format!(
                "DELETE FROM entries WHERE id >= {end}; DELETE FROM pictures WHERE id >= {end};"
            ))?;
            more.iter().try_for_each(|row| row.insert(&mut copy))
        };
        copy().map_err(|cause| RecordError::unwritten(path, cause))?;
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

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn append(&mut self, row: &Row) -> Result<(), RecordError> {
        self.claim()?;
        let inserted = row.insert(&mut self.connection);
        // A second try must not hold up play by waiting for another program again.
        _ = self.connection.busy_timeout(if inserted.is_ok() { PATIENCE } else { Duration::ZERO });
        inserted.map_err(|cause| RecordError::unwritten(&self.name(), cause))
    }

    pub fn read(&self) -> Result<Vec<Entry>, RecordError> {
        let query = "SELECT id, unix_time_ms, events, checksum FROM entries ORDER BY id";
        let mut statement = self.connection.prepare(query).map_err(|cause| self.unreadable(cause))?;
        let rows = statement.query_map([], |row| <(u32, i64, String, i64)>::try_from(row));
        let mut entries = Vec::new();
        for (row, expected) in rows.map_err(|cause| self.unreadable(cause))?.zip(1..) {
            let (id, unix_time_ms, json, sum) = row.map_err(|cause| self.unreadable(cause))?;
            if id != expected || sum != checksum(json.as_bytes()) {
                return Err(self.damaged(format!("entry {expected} is missing or has been altered")));
            }
            let events = serde_json::from_str(&json).map_err(|cause| self.damaged(format!("entry {id}: {cause}")))?;
            entries.push(Entry { id: EntryId(id), unix_time_ms, events });
        }
        Ok(entries)
    }

    pub fn picture(&self, id: PictureId) -> Result<Photo, RecordError> {
        let query = "SELECT checksum, jpeg FROM pictures WHERE id = ?1";
        let row = self.connection.query_row(query, [id.0], |row| <(i64, Vec<u8>)>::try_from(row));
        let (sum, jpeg) = row.map_err(|cause| self.unreadable(cause))?;
        if sum != checksum(&jpeg) {
            return Err(self.damaged(format!("picture {id} has been altered")));
        }
        Photo::decode(&jpeg, &format!("picture {id}")).map_err(|cause| self.damaged(cause))
    }

    fn name(&self) -> PathBuf {
        self.path.clone().unwrap_or_else(|| "the unsaved game".into())
    }

    fn damaged(&self, cause: impl ToString) -> RecordError {
        RecordError::Damaged { path: self.name(), cause: cause.to_string() }
    }

    fn unreadable(&self, cause: rusqlite::Error) -> RecordError {
        match cause.sqlite_error_code() {
            Some(
                ErrorCode::DatabaseBusy | ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::SystemIoFailure,
            ) => RecordError::Open { path: self.name(), cause: cause.to_string() },
            _ => self.damaged(cause),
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
    match game_version(path).map_err(|cause| RecordError::Open { path: path.into(), cause: cause.to_string() })? {
        None => Err(RecordError::NotAGame(path.into())),
        Some(version) if version > VERSION => Err(RecordError::Newer { path: path.into(), version }),
        _ => Ok(()),
    }
}

/// 64-bit FNV-1a. SQLite checks its own structure, but not what is stored in it.
pub fn checksum(bytes: &[u8]) -> i64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).cast_signed()
}
