//! Everything that needs a file chosen, and what is then done with it.

use super::calibrate::targets_pdf;
use super::{Job, Session, Tasks};
use crate::disk::{self, write_atomically};
use crate::game::{Command, Game, Player, Result, Verdict, View};
use crate::record::GAME_ENDING;
use crate::rules::{Forces, HouseRules};
use crate::table::Terrain;
use crate::units::LengthUnit;
use crate::vision::calib::Paper;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const FILMS: &[&str] = &["mp4", "mov", "mkv", "avi", "webm", "m4v", "mjpeg"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileAction {
    OpenPhoto,
    LaterPhoto,
    OpenGame,
    SaveGame,
    PlayVideo,
    WatchFolder,
    PrintTargets(Paper),
    LoadLens,
    LensPhotos,
    LoadTerrain,
    SaveTerrain,
    LoadForces,
    SaveForces,
    LoadRules,
    SaveRules,
    SaveWeapons(LengthUnit),
    SaveVerdict(LengthUnit),
    /// With the ending that says which kind.
    SaveReport(&'static str),
    ImportFolder,
    ImportPhotos,
    WalkPhotos,
    WalkFilm,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileWanted {
    /// With one of these endings; any file if there are none.
    Existing(&'static [&'static str]),
    Photos,
    Folder,
    /// With the name to suggest.
    New(String),
}

/// Asks a player for files, given a title and the folder to begin in. It may block until they answer.
pub type ChooseFile = Arc<dyn Fn(&str, &FileWanted, &Path) -> Result<Vec<PathBuf>> + Send + Sync>;

pub fn system_dialog(title: &str, wanted: &FileWanted, folder: &Path) -> Result<Vec<PathBuf>> {
    let (dialog, opened) = (rfd::FileDialog::new().set_title(title).set_directory(folder), Instant::now());
    let only = |dialog: rfd::FileDialog, endings: &[&str]| {
        let either_case: Vec<_> = endings.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
        dialog.add_filter(endings.join(", "), &either_case)
    };
    let chosen = match wanted {
        FileWanted::Existing([]) => Vec::from_iter(dialog.pick_file()),
        FileWanted::Existing(endings) => Vec::from_iter(only(dialog, endings).pick_file()),
        FileWanted::Photos => only(dialog, disk::ENDINGS).pick_files().unwrap_or_default(),
        FileWanted::Folder => Vec::from_iter(dialog.pick_folder()),
        FileWanted::New(name) => Vec::from_iter(dialog.set_file_name(name).save_file()),
    };
    // A dialog that could not open looks like one that was cancelled, but no player is so quick.
    if chosen.is_empty() && opened.elapsed() < Duration::from_millis(200) {
        return Err("this desktop has no file dialog; install zenity or xdg-desktop-portal".into());
    }
    Ok(chosen)
}

/// Shows a file in whichever program the desktop has for it.
pub fn open_outside(path: &Path) -> Result<()> {
    let opened = std::path::absolute(path).and_then(open::that_detached);
    Ok(opened
        .map_err(|cause| format!("no program would open {} ({cause}); open it from its folder", path.display()))?)
}

impl FileAction {
    fn dialog(self) -> (&'static str, FileWanted) {
        use FileWanted::{Existing, Folder};
        let new = |name: &str| FileWanted::New(name.into());
        match self {
            Self::OpenPhoto => ("Open a photo", Existing(disk::ENDINGS)),
            Self::LaterPhoto => ("Add a later photo of this table", Existing(disk::ENDINGS)),
            Self::OpenGame => ("Resume a game", Existing(&[])),
            Self::SaveGame => ("Save the game as", new(&format!("game.{GAME_ENDING}"))),
            Self::PlayVideo => ("Play a video", Existing(FILMS)),
            Self::WatchFolder => ("Choose the folder that the photos arrive in", Folder),
            Self::PrintTargets(_) => ("Save the cards and chessboard to print", new("tablesight cards.pdf")),
            Self::LoadLens => ("Load a lens file", Existing(&["json", "yml", "yaml"])),
            Self::LensPhotos => ("Choose the folder of chessboard photos", Folder),
            Self::LoadTerrain => ("Load terrain", Existing(&["json"])),
            Self::SaveTerrain => ("Save the terrain", new("terrain.json")),
            Self::LoadForces => ("Load forces", Existing(&["toml", "txt"])),
            Self::SaveForces => ("Save the forces", new("forces.toml")),
            Self::LoadRules => ("Load house rules, or a club's own ruleset", Existing(&["toml", "txt"])),
            Self::SaveRules => ("Save the house rules", new("house rules.toml")),
            Self::SaveWeapons(_) => ("Save the weapons as a club's file", new(crate::panels::WEAPONS_FILE)),
            Self::SaveVerdict(_) => ("Save the verdict as a picture", new("verdict.png")),
            Self::SaveReport(ending) => ("Export the battle report", new(&format!("battle report.{ending}"))),
            Self::ImportFolder => ("Choose the folder of the game's photos", Folder),
            Self::ImportPhotos => ("Choose the game's photos", FileWanted::Photos),
            Self::WalkPhotos => ("Choose the photos of the walk", FileWanted::Photos),
            Self::WalkFilm => ("Choose the film of the walk", Existing(FILMS)),
        }
    }

    /// Empty if the player cancels.
    pub fn choose(self, choose: ChooseFile, folder: PathBuf, tasks: &Tasks) -> Job<Vec<PathBuf>> {
        Job::start(&tasks.wake, move || {
            let (title, wanted) = self.dialog();
            let mut chosen = choose(title, &wanted, &folder)?;
            if let (FileWanted::New(suggested), [path]) = (&wanted, &mut chosen[..])
                && path.extension().is_none()
            {
                path.set_extension(Path::new(suggested).extension().unwrap_or_default());
                // The dialog did not ask about this name.
                if path.exists() {
                    return Err(
                        format!("there is already a {}; choose it by that name to replace it", path.display()).into()
                    );
                }
            }
            Ok(chosen)
        })
    }

    /// What would be lost by loading this file.
    pub fn cost(self, path: &Path, view: &View) -> Option<String> {
        let ruleset = view.state.rules.as_ref().map(HouseRules::ruleset);
        let new = match self {
            Self::LoadRules => disk::parse(path, |text| HouseRules::parse_any(text, ruleset)).ok()?.ruleset().clone(),
            Self::LoadForces => disk::parse(path, |text| Forces::parse(text, ruleset)).ok()?.ruleset,
            _ => return None,
        };
        view.cost_of_loading(&new)
    }

    /// Loads the file into the game, or saves from the game to it. The job's answer says what was done.
    pub fn run(self, path: PathBuf, session: Session, tasks: &Tasks) -> Job<String> {
        Job::start(&tasks.wake, move || {
            let view = session.snapshot(Player::Table).view;
            let (state, write) = (&view.state, |text: String| write_atomically(&path, text.as_bytes()));
            let ruleset = state.rules.as_ref().map(HouseRules::ruleset);
            let load = |command, then: &str| {
                session.send(Player::Table, command).map(|()| format!("Loaded {}{then}", path.display()))
            };
            match self {
                Self::LoadTerrain => return load(Command::SetTerrain(disk::parse(&path, Terrain::parse)?), ""),
                Self::LoadRules => {
                    return load(
                        Command::SetRules(disk::parse(&path, |text| HouseRules::parse_any(text, ruleset))?),
                        "",
                    );
                }
                Self::LoadForces => {
                    let forces = disk::parse(&path, |text| Forces::parse(text, ruleset))?;
                    return load(Command::SetForces(forces), ". Now drag a box over each squad, and say which it is.");
                }
                // The dialog has asked before replacing a file.
                Self::SaveGame => session.save_by(|game| game.save_as(&path, disk::Existing::Replace))?,
                Self::PrintTargets(paper) => write_atomically(&path, &targets_pdf(paper))?,
                Self::SaveTerrain => write(state.terrain.to_json())?,
                Self::SaveForces => write(session.with_game(|game| game.forces_to_save())?.export())?,
                Self::SaveRules => write(state.rules.as_ref().ok_or("there are no rules")?.export())?,
                Self::SaveWeapons(unit) => write(view.armoury.club_file(unit).ok_or("the form has no weapon")?)?,
                Self::SaveVerdict(unit) => draw_verdict(&session.with_game(Game::verdict)?, unit, &path)?,
                Self::SaveReport(_) => {
                    let held_back = match session.file() {
                        Some(file) => disk::save_reports(&Game::open(&file)?.published(), &[&path])?,
                        // Only the game itself has all of it, so play must wait.
                        None => session.with_game(|game| disk::save_reports(&game.published(), &[&path]))?,
                    };
                    if let Some(held_back) = held_back {
                        return Ok(format!("Saved {}, but {held_back}. Whole photo puts one in.", path.display()));
                    }
                }
                Self::OpenPhoto
                | Self::LaterPhoto
                | Self::OpenGame
                | Self::PlayVideo
                | Self::WatchFolder
                | Self::ImportFolder
                | Self::WalkPhotos
                | Self::WalkFilm
                | Self::ImportPhotos
                | Self::LoadLens
                | Self::LensPhotos => {
                    return Err("that file is not loaded into a game".into());
                }
            }
            Ok(format!("Saved {}", path.display()))
        })
    }
}

pub fn draw_verdict(verdict: &Verdict, unit: LengthUnit, path: &Path) -> Result<()> {
    disk::save_picture(&crate::overlay::of_verdict(verdict, unit), path)
}
