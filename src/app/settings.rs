//! What is kept from one evening to the next: the players' options, their tables and their games.

use crate::disk;
use crate::game::{Result, sample};
use crate::record::{GAME_ENDING, RecordError};
use crate::rules::Ruleset;
use crate::session::{Origin, game_names};
use crate::table::BaseSpec;
use crate::units::LengthUnit;
use crate::vision::calib::{Calibration, Lens};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const VERSION: u64 = 1;
const SETTINGS: &str = "settings.json";
const GAMES: &str = "games";
const MOST_TABLES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub centimetres: bool,
    pub no_premeasuring: bool,
    pub own_dice: bool,
    pub large_text: bool,
    pub range_bands: bool,
    pub move_reach: bool,
    pub ground_seen: bool,
    pub hit_chances: bool,
    /// What a new game starts with: the last one chosen, or `None` to measure only.
    pub ruleset: Option<Ruleset>,
    /// The size last given for a base in a lone photo.
    pub base_size: Option<BaseSpec>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            centimetres: false,
            no_premeasuring: false,
            own_dice: false,
            large_text: false,
            range_bands: true,
            move_reach: true,
            ground_seen: true,
            hit_chances: true,
            ruleset: Some(sample::ruleset()),
            base_size: None,
        }
    }
}

impl Options {
    pub fn unit(&self) -> LengthUnit {
        if self.centimetres { LengthUnit::Centimetre } else { LengthUnit::Inch }
    }
}

/// A camera over a table, as it was last set up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownTable {
    pub origin: Origin,
    pub calibration: Calibration,
    pub lens: Option<Lens>,
    pub bases: Vec<BaseSpec>,
    /// The game last played under it, which takes up this camera again when it is resumed.
    pub game: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u64,
    pub options: Options,
    /// The latest first.
    pub tables: Vec<KnownTable>,
    pub last_folder: Option<PathBuf>,
}

pub struct SavedGame {
    pub path: PathBuf,
    pub changed: SystemTime,
}

/// The folder that holds the settings and the games.
pub struct Store {
    folder: PathBuf,
    pub settings: Settings,
    /// What the file holds; `None` if it is a newer release's, which is left alone.
    written: Option<Settings>,
}

impl Store {
    pub fn usual_folder() -> PathBuf {
        dirs::data_dir().unwrap_or_else(std::env::temp_dir).join("tablesight")
    }

    /// For a command that uses no setting. Damaged ones are told of, and left for the window, which tells of them too.
    pub fn usual_games_folder() -> (PathBuf, Option<String>) {
        let (folder, path) = (Self::usual_folder(), Self::usual_folder().join(SETTINGS));
        let cause = read(&path).err().filter(|_| path.exists());
        let told =
            |cause| format!("the settings in {} cannot be read ({cause}); the app will start afresh", path.display());
        (folder.join(GAMES), cause.map(told))
    }

    /// It always opens. The words say why it had to start from nothing.
    pub fn open(folder: PathBuf) -> (Self, Option<String>) {
        let path = folder.join(SETTINGS);
        let fresh = Settings { version: VERSION, ..Settings::default() };
        let (settings, is_ours, problem) = match read(&path) {
            Ok(Some(settings)) => (settings, true, None),
            Ok(None) => {
                let problem = "the settings are from a newer tablesight, so they are not used or changed; upgrade";
                (fresh, false, Some(problem.into()))
            }
            Err(_) if !path.exists() => (fresh, true, None),
            Err(cause) => {
                let numbered = (2..u32::MAX).map(|number| format!("settings.damaged-{number}.json"));
                let names = std::iter::once("settings.damaged.json".into()).chain(numbered);
                let aside = names.map(|name| folder.join(name)).find(|name| !name.exists()).unwrap_or_default();
                let moved = std::fs::rename(&path, &aside).is_ok();
                let kept = if moved { &aside } else { &path }.display();
                (fresh, moved, Some(format!("the settings cannot be read ({cause}); set up again. They are in {kept}")))
            }
        };
        (Self { folder, written: is_ours.then(|| settings.clone()), settings }, problem)
    }

    /// Writes the settings if they have changed. A failure is told once for each change.
    pub fn save(&mut self) -> Result<()> {
        let Some(written) = self.written.as_mut().filter(|written| **written != self.settings) else { return Ok(()) };
        written.clone_from(&self.settings);
        // The write says what is wrong, if this fails.
        let _ = std::fs::create_dir_all(&self.folder);
        Ok(disk::write_atomically(&self.folder.join(SETTINGS), &serde_json::to_vec(written)?)?)
    }

    pub fn table_under(&self, origin: &Origin) -> Option<&KnownTable> {
        self.settings.tables.iter().find(|table| table.origin.is_same_source(origin))
    }

    pub fn remember(&mut self, table: KnownTable) {
        let tables = &mut self.settings.tables;
        tables.retain(|known| !known.origin.is_same_source(&table.origin));
        tables.insert(0, KnownTable { origin: table.origin.public(), ..table });
        tables.truncate(MOST_TABLES);
    }

    pub fn note_game(&mut self, origin: &Origin, game: &Path) {
        for table in &mut self.settings.tables {
            if table.origin.is_same_source(origin) {
                table.game = Some(game.into());
            } else {
                table.game.take_if(|known| known == game);
            }
        }
    }

    pub fn camera_of(&self, game: &Path) -> Option<&Origin> {
        self.settings.tables.iter().find(|table| table.game.as_deref() == Some(game)).map(|table| &table.origin)
    }

    pub fn games_folder(&self) -> PathBuf {
        self.folder.join(GAMES)
    }

    /// The latest first.
    pub fn games(&self) -> Vec<SavedGame> {
        let paths = self.games_folder().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let saved = |path: PathBuf| Some(SavedGame { changed: path.metadata().ok()?.modified().ok()?, path });
        let mut games: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|its| its == GAME_ENDING)).filter_map(saved).collect();
        games.sort_by_key(|game| std::cmp::Reverse(game.changed));
        games
    }

    pub fn last_folder(&self) -> PathBuf {
        let likely = [self.settings.last_folder.clone(), dirs::picture_dir(), dirs::home_dir()];
        likely.into_iter().flatten().find(|folder| folder.is_dir()).unwrap_or_else(|| ".".into())
    }
}

/// `None` for a newer release's.
fn read(path: &Path) -> Result<Option<Settings>> {
    let stored: serde_json::Value = serde_json::from_str(&disk::read_text(path)?)?;
    if stored["version"].as_u64().ok_or("they have no version")? > VERSION {
        return Ok(None);
    }
    Ok(Some(crate::upgrade::read(stored)?))
}

/// A name in `folder` that no game has yet.
pub(super) fn new_game_path(folder: &Path, title: Option<&str>) -> Result<PathBuf, RecordError> {
    std::fs::create_dir_all(folder).map_err(|cause| RecordError::unwritten(folder, cause))?;
    let mut paths = game_names(title).map(|name| folder.join(format!("{name}.{GAME_ENDING}")));
    paths.find(|path| !path.exists()).ok_or_else(|| RecordError::Exists(folder.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = include_str!("../../tests/fixtures/app/settings-1.json");

    fn open_with(text: &str) -> (tempfile::TempDir, Store, Option<String>) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(SETTINGS), text).unwrap();
        let (store, problem) = Store::open(folder.path().into());
        (folder, store, problem)
    }

    #[test]
    fn the_first_releases_settings_open_and_a_password_is_never_kept() {
        let (folder, mut store, problem) = open_with(RELEASED);
        assert_eq!((problem, store.settings.options.own_dice), (None, true));
        let origin = Origin::stream("http://ann:secret@phone.invalid/video").unwrap();
        store.remember(KnownTable { origin: origin.clone(), ..store.settings.tables[0].clone() });
        store.save().unwrap();
        assert!(!std::fs::read_to_string(folder.path().join(SETTINGS)).unwrap().contains("secret"));
        let (again, _) = Store::open(folder.path().into());
        assert_eq!(again.settings.tables.len(), 2);
        assert!(again.table_under(&origin).is_some());
    }

    #[test]
    fn settings_that_the_first_releases_window_wrote_open() {
        let (_folder, store, problem) = open_with(include_str!("../../tests/fixtures/release-1/settings.json"));
        let Options { ruleset, base_size, .. } = store.settings.options;
        assert!(problem.is_none() && ruleset.is_some() && base_size.is_none() && store.settings.last_folder.is_some());
    }

    #[test]
    fn settings_that_are_damaged_twice_are_both_kept() {
        let (folder, ..) = open_with("first");
        std::fs::write(folder.path().join(SETTINGS), "second").unwrap();
        assert!(Store::open(folder.path().into()).1.unwrap().contains("settings.damaged-2.json"));
        let kept = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([kept("settings.damaged.json"), kept("settings.damaged-2.json")], ["first", "second"]);
    }

    #[test]
    fn settings_that_cannot_be_used_are_never_lost() {
        for (text, kept_as) in [("{\"version\": 2}", SETTINGS), (&RELEASED[..90], "settings.damaged.json")] {
            let (folder, mut store, problem) = open_with(text);
            store.settings.options.centimetres = true;
            store.save().unwrap();
            assert!(problem.is_some());
            assert_eq!(std::fs::read_to_string(folder.path().join(kept_as)).unwrap(), text);
        }
    }
}
