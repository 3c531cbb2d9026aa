//! Copies what can still be trusted out of a damaged game.

use super::game_file::{Existing, GameFile};
use crate::record::tables::checksum;
use crate::record::{Entry, Event, RecordError, Row, State};
use crate::units::{EntryId, counted};
use crate::vision::photo::encode_jpeg;
use image::{Rgb, RgbImage};
use rusqlite::Connection;
use std::path::Path;

/// Entries are asked for one at a time, since a broken page stops a scan. This many failures running are the end.
const LONGEST_GAP: u32 = 1000;

#[derive(Debug, Default, PartialEq, serde::Serialize)]
pub struct Salvaged {
    pub kept: usize,
    /// Each is a note in the new game, so that the entries after it keep their numbers.
    pub lost_entries: Vec<EntryId>,
    /// Each is plain grey in the new game.
    pub lost_pictures: usize,
}

impl std::fmt::Display for Salvaged {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (kept, all, pictures) =
            (self.kept, self.kept + self.lost_entries.len(), counted(self.lost_pictures, "picture"));
        write!(out, "Kept {kept} of the {all} entries found, and lost {pictures}.")?;
        match self.lost_entries.first().filter(|first| (first.0 as usize) <= kept) {
            Some(first) => {
                write!(out, " Play after entry {first} may be missing a move or a roll, so check the units.")
            }
            None => Ok(()),
        }
    }
}

/// `damaged` is left untouched, and `new` must not exist.
pub fn salvage(damaged: &Path, new: &Path) -> Result<Salvaged, RecordError> {
    let (_folder, source) = GameFile::open_copy(damaged)?;
    let mut found: Vec<Option<Entry>> = Vec::new();
    let mut end = 0;
    while found.len() as u32 - end < LONGEST_GAP {
        found.push(entry(&source, EntryId(found.len() as u32 + 1)));
        end = if found.last().is_some_and(Option::is_some) { found.len() as u32 } else { end };
    }
    if end == 0 {
        return Err(RecordError::NothingToSalvage(damaged.into()));
    }
    let rows = source.query_row("SELECT count(*) FROM entries", [], |row| row.get(0)).unwrap_or(0);
    found.truncate(end.max(rows) as usize);

    let (mut salvaged, mut state, mut unix_time_ms) = (Salvaged::default(), State::default(), 0);
    let pictured: Vec<_> = found.iter().flatten().flat_map(|entry| &entry.events).filter_map(picture_of).collect();
    // One at a time, so that a long game is never all in memory.
    let rows = (1..).map(EntryId).zip(found).map(|(id, entry)| {
        salvaged.kept += usize::from(entry.is_some());
        let entry = entry.unwrap_or_else(|| {
            salvaged.lost_entries.push(id);
            Entry { id, unix_time_ms, events: vec![Event::Note("Something was lost here, in a damaged file.".into())] }
        });
        entry.events.iter().for_each(|event| state.apply(event));
        let jpeg = pictured.contains(&id.0).then(|| {
            checked(&source, "SELECT jpeg, checksum, 0 FROM pictures WHERE id = ?1", id)
                .map(|(jpeg, _)| jpeg)
                .unwrap_or_else(|| {
                    salvaged.lost_pictures += 1;
                    let [width, height] = state.calibration.as_ref().map_or([64; 2], |it| it.image_size());
                    encode_jpeg(&RgbImage::from_pixel(width, height, Rgb([128; 3])), 50)
                })
        });
        unix_time_ms = entry.unix_time_ms;
        Row::of(&entry, jpeg.as_deref())
    });
    GameFile::create(new, Existing::Refuse, None, rows).map(|_| salvaged)
}

fn picture_of(event: &Event) -> Option<u32> {
    match event {
        Event::Frame(frame) => Some(frame.picture.0),
        Event::EmptyTable { picture, .. } => Some(picture.0),
        _ => None,
    }
}

fn entry(source: &Connection, id: EntryId) -> Option<Entry> {
    let query = "SELECT CAST(events AS BLOB), checksum, unix_time_ms FROM entries WHERE id = ?1";
    let (json, unix_time_ms) = checked(source, query, id)?;
    Some(Entry { id, unix_time_ms, events: serde_json::from_slice(&json).and_then(crate::upgrade::read).ok()? })
}

/// A row's bytes, if they match the checksum after them, and its third column.
fn checked(source: &Connection, query: &str, id: EntryId) -> Option<(Vec<u8>, i64)> {
    let (bytes, sum, more) = source.query_row(query, [id.0], |row| <(Vec<u8>, i64, i64)>::try_from(row)).ok()?;
    (checksum(&bytes) == sum).then_some((bytes, more))
}
