//! The game file's format: two SQLite tables, whose rows are only ever added. A shell says where the database lies.

use super::{Entry, RecordError, Row};
use crate::units::{EntryId, PictureId};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use std::path::Path;

/// Each format has only added to the events of the one before, which are read as they are.
pub const VERSION: u32 = 5;
/// The application id in the SQLite header of every game.
const GAME_ID: u32 = u32::from_be_bytes(*b"TbSg");
const SCHEMA: &str = "
    CREATE TABLE entries (id INTEGER PRIMARY KEY, unix_time_ms INTEGER NOT NULL, events TEXT NOT NULL, checksum INTEGER NOT NULL);
    CREATE TABLE pictures (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, jpeg BLOB NOT NULL);";

/// A game's format from its file's first 100 bytes, or `None` for any other file. SQLite is kept from those.
pub fn version(header: &[u8]) -> Option<u32> {
    let number = |at: usize| Some(u32::from_be_bytes(*header.get(at..)?.first_chunk()?));
    number(60).filter(|_| header.starts_with(b"SQLite format 3\0") && number(68) == Some(GAME_ID))
}

pub fn check_version(version: Option<u32>, path: &Path) -> Result<(), RecordError> {
    match version {
        None => Err(RecordError::NotAGame(path.into())),
        Some(version) if version > VERSION => Err(RecordError::Newer { path: path.into(), version }),
        _ => Ok(()),
    }
}

/// Makes a game of an empty database.
pub fn create(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(&format!("PRAGMA application_id = {GAME_ID}; PRAGMA user_version = {VERSION}; {SCHEMA}"))
}

pub fn insert(Row { id, unix_time_ms, events, jpeg }: &Row, connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    // An older tablesight must call what is written now newer, and not damaged.
    transaction.pragma_update(None, "user_version", VERSION)?;
    let row = params![id.0, unix_time_ms, events, checksum(events.as_bytes())];
    transaction.execute("INSERT INTO entries VALUES (?1, ?2, ?3, ?4)", row)?;
    if let Some(jpeg) = jpeg {
        transaction.execute("INSERT INTO pictures VALUES (?1, ?2, ?3)", params![id.0, checksum(jpeg), jpeg])?;
    }
    transaction.commit()
}

/// An open database, and what errors call it.
pub struct Tables<'a>(pub &'a Connection, pub &'a Path);

impl Tables<'_> {
    /// `bytes` is the length of its file.
    pub fn check(&self, bytes: u64) -> Result<(), RecordError> {
        let unreadable = |cause| self.unreadable(cause);
        self.0.execute_batch("PRAGMA trusted_schema = OFF;").map_err(unreadable)?;
        let verdict: String = self.0.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map_err(unreadable)?;
        let whole = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let whole: i64 = self.0.query_row(whole, [], |row| row.get(0)).map_err(unreadable)?;
        match verdict.as_str() {
            // SQLite reads the missing end of a last page as zeros.
            "ok" if bytes < whole.cast_unsigned() => Err(RecordError::damaged(self.1, "it is cut short")),
            "ok" => Ok(()),
            _ => Err(RecordError::damaged(self.1, "its pages do not fit together")),
        }
    }

    pub fn entries(&self) -> Result<Vec<Entry>, RecordError> {
        let query = "SELECT id, unix_time_ms, events, checksum FROM entries ORDER BY id";
        let mut statement = self.0.prepare(query).map_err(|cause| self.unreadable(cause))?;
        let rows = statement.query_map([], |row| <(u32, i64, String, i64)>::try_from(row));
        let mut entries = Vec::new();
        for (row, expected) in rows.map_err(|cause| self.unreadable(cause))?.zip(1..) {
            let (id, unix_time_ms, json, sum) = row.map_err(|cause| self.unreadable(cause))?;
            if id != expected || sum != checksum(json.as_bytes()) {
                return Err(RecordError::damaged(self.1, format!("entry {expected} is missing or has been altered")));
            }
            entries.push(Entry::stored(EntryId(id), unix_time_ms, &json, self.1)?);
        }
        Ok(entries)
    }

    pub fn jpeg(&self, id: PictureId) -> Result<Option<Vec<u8>>, RecordError> {
        let query = "SELECT checksum, jpeg FROM pictures WHERE id = ?1";
        match self.0.query_row(query, [id.0], |row| <(i64, Vec<u8>)>::try_from(row)).optional() {
            Err(cause) => Err(self.unreadable(cause)),
            Ok(Some((sum, jpeg))) if sum != checksum(&jpeg) => {
                Err(RecordError::damaged(self.1, format!("picture {id} has been altered")))
            }
            Ok(row) => Ok(row.map(|(_, jpeg)| jpeg)),
        }
    }

    pub fn unreadable(&self, cause: rusqlite::Error) -> RecordError {
        match cause.sqlite_error_code() {
            Some(
                ErrorCode::DatabaseBusy | ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::SystemIoFailure,
            ) => RecordError::Open { path: self.1.into(), cause: cause.to_string() },
            _ => RecordError::damaged(self.1, cause),
        }
    }
}

/// 64-bit FNV-1a. SQLite checks its own structure, but not what is stored in it.
pub fn checksum(bytes: &[u8]) -> i64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).cast_signed()
}
