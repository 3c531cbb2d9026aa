//! Games in the browser's storage. `docs/formats.md` has the keys.

use super::storage;
use crate::game::Game;
use crate::host::now_ms;
use crate::record::{Entry, Hindrance, Log, RecordError, Row, Store, tables};
use crate::session::{Shelf, game_names};
use crate::units::{EntryId, PictureId};
use std::path::{Path, PathBuf};

/// By its name.
struct Shelved(PathBuf);

pub fn shelf() -> Shelf {
    Shelf {
        folder: PathBuf::new(),
        put: |game, _| put(game),
        read: |key| Ok(storage::get(&key.to_string_lossy()).map_err(|it| it.to_string())?),
        write: |key, bytes| {
            Ok(storage::put(&key.to_string_lossy(), bytes)
                .map_err(|it| format!("the armies are not remembered: {it}"))?)
        },
    }
}

/// The latest first.
pub fn names() -> Result<Vec<String>, Hindrance> {
    let name = |key: &String| Some(key.split_once('/')?.1.trim_end_matches('/').into());
    Ok(storage::keys("games/")?.iter().rev().filter_map(name).collect())
}

pub fn open(name: &str) -> Result<Game, RecordError> {
    let (game, path) = (Shelved(name.into()), Path::new(name));
    let unread = |cause: Hindrance| RecordError::Open { path: name.into(), cause: cause.to_string() };
    let stored =
        storage::get(&listing(name).map_err(unread)?.ok_or(RecordError::NotAGame(name.into()))?).map_err(unread)?;
    tables::check_version(stored.and_then(|version| serde_json::from_slice(&version).ok()), path)?;
    let entry = |id: EntryId| {
        let row = storage::get(&game.key("entries", id.0)).map_err(unread)?.unwrap_or_default();
        let (unix_time_ms, events): (i64, &serde_json::value::RawValue) =
            serde_json::from_slice(&row).map_err(|_| RecordError::damaged(path, format!("entry {id} is missing")))?;
        Entry::stored(id, unix_time_ms, events.get(), path)
    };
    let count = storage::keys(&format!("rows/{name}/entries/")).map_err(unread)?.len() as u32;
    let entries = (1..=count).map(EntryId).map(entry).collect::<Result<_, _>>()?;
    Ok(Game::of_log(Log::stored(entries, game)))
}

pub fn delete(name: &str) -> Result<(), Hindrance> {
    listing(name)?.iter().try_for_each(|key| storage::delete(key))?;
    storage::delete(&format!("rows/{name}/"))
}

/// Whole or not at all, under a new name.
pub fn create(
    title: Option<&str>,
    mut rows: impl Iterator<Item = Result<Row, RecordError>>,
) -> Result<String, RecordError> {
    let unwritten = |cause| RecordError::unwritten(Path::new(title.unwrap_or("the game")), cause);
    let taken = names().map_err(unwritten)?;
    let name = game_names(title).find(|name| !taken.contains(name)).unwrap_or_default();
    let mut game = Shelved(name.clone().into());
    // It is listed last, so that a copy which a closed page cut short is never opened.
    let list = || storage::put(&format!("games/{:014}/{name}/", now_ms()), tables::VERSION.to_string().as_bytes());
    delete(&name).map_err(unwritten)?;
    let written = rows.try_for_each(|row| game.append(&row?, &[])).and_then(|()| list().map_err(unwritten));
    written.inspect_err(|_| _ = delete(&name)).map(|()| name)
}

/// Those that are not saved yet too.
pub fn rows(log: &Log) -> impl Iterator<Item = Result<Row, RecordError>> {
    log.entries().iter().map(|entry| Row::of(entry, log.jpeg(PictureId(entry.id.0))?.as_deref()))
}

fn put(game: &mut Game) -> Result<PathBuf, RecordError> {
    let name = create(game.log().state().title.as_deref(), rows(game.log()))?;
    game.log_to_save().move_to(|_, _| Ok(Shelved(name.clone().into()))).map(|()| name.into())
}

fn listing(name: &str) -> Result<Option<String>, Hindrance> {
    Ok(storage::keys("games/")?
        .into_iter()
        .find(|key| key.ends_with(&format!("/{name}/")))
        .map(|key| format!("games/{key}")))
}

impl Shelved {
    fn key(&self, table: &str, id: u32) -> String {
        format!("rows/{}/{table}/{id:08}", self.0.display())
    }
}

impl Store for Shelved {
    fn append(&mut self, Row { id, unix_time_ms, events, jpeg }: &Row, _: &[Entry]) -> Result<(), RecordError> {
        // The picture goes first, so that no entry is without its own.
        let picture = jpeg.as_ref().map_or(Ok(()), |jpeg| storage::put(&self.key("pictures", id.0), jpeg));
        let entry = || storage::put(&self.key("entries", id.0), format!("[{unix_time_ms},{events}]").as_bytes());
        picture.and_then(|()| entry()).map_err(|cause| RecordError::unwritten(&self.0, cause))
    }

    fn jpeg(&self, id: PictureId) -> Result<Option<Vec<u8>>, RecordError> {
        let unread = |cause: Hindrance| RecordError::Open { path: self.0.clone(), cause: cause.to_string() };
        storage::get(&self.key("pictures", id.0)).map_err(unread)
    }

    fn path(&self) -> &Path {
        &self.0
    }
}
