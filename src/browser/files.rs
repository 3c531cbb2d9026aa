//! A game as the files that leave the phone or come to it: the desktop's own, and the report.

use super::shelf;
use crate::game::{Game, Result};
use crate::record::tables::{self, Tables};
use crate::record::{Entry, Log, Row, State};
use crate::report::{Format, Report};
use crate::units::PictureId;
use rusqlite::{Connection, MAIN_DB};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// SQLite has no locks of its own in a browser.
static SQLITE: Mutex<()> = Mutex::new(());

pub fn export(log: &Log) -> Result<Vec<u8>> {
    let (_turn, mut database) = (SQLITE.lock().unwrap_or_else(PoisonError::into_inner), Connection::open_in_memory()?);
    tables::create(&database)?;
    for row in shelf::rows(log) {
        tables::insert(&row?, &mut database)?;
    }
    Ok(database.serialize(MAIN_DB)?.to_vec())
}

/// Puts it on the shelf, and gives its name there.
pub fn import(bytes: &[u8]) -> Result<String> {
    let path = Path::new("that file");
    tables::check_version(tables::version(bytes), path)?;
    let (_turn, mut database) = (SQLITE.lock().unwrap_or_else(PoisonError::into_inner), Connection::open_in_memory()?);
    database.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
    let tables = Tables(&database, path);
    tables.check(bytes.len() as u64)?;
    let (entries, mut state) = (tables.entries()?, State::default());
    entries.iter().flat_map(|entry| &entry.events).for_each(|event| state.apply(event));
    let row = |entry: &Entry| Row::of(entry, tables.jpeg(PictureId(entry.id.0))?.as_deref());
    Ok(shelf::create(state.title.as_deref(), entries.iter().map(row))?)
}

pub fn report(game: &mut Game) -> Result<Vec<u8>> {
    Ok(Report::of(&game.published(), &[Format::Page])?.write(Format::Page, "")?.0)
}
