//! A saved game, made fit to share. It is drawn afresh from pixels, so no photo's metadata can be in it.

mod animation;
mod caption;
mod events;
mod folder;
mod map;
mod own;
mod page;
mod plates;
mod post;
mod selection;
mod sides;
mod story;
mod stretch;
mod svg;
#[cfg(test)]
mod tests;
mod veil;

use crate::files::{self, FileError};
use crate::record::{Log, RecordError};
use crate::units::listed;
use crate::vision::detect::DetectError;
use folder::Folder;
use selection::Selection;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("cannot tell what kind of report {} should be; end its name in .html, .gif, .md or .json", .0.display())]
    UnknownFormat(PathBuf),
    #[error("{} was not written by a report, or has been changed since, and was left as it is; move it, or choose another name", .0.display())]
    NotOurs(PathBuf),
    #[error("{} already holds files, and no post beside it owns them; move it, or choose another name", .0.display())]
    FolderInUse(PathBuf),
    #[error("the animation could not be made ({0}); write the report as .html instead")]
    Animation(#[from] gif::EncodingError),
    #[error(transparent)]
    Detect(#[from] DetectError),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Page,
    Animation,
    Post,
    Events,
}

impl Format {
    fn of(path: &Path) -> Result<Self, ReportError> {
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("html" | "htm") => Ok(Self::Page),
            Some("gif") => Ok(Self::Animation),
            Some("md") => Ok(Self::Post),
            Some("json") => Ok(Self::Events),
            _ => Err(ReportError::UnknownFormat(path.into())),
        }
    }
}

/// Refuses a name that says no kind of report, or under which something would be lost.
pub fn check(path: &Path) -> Result<(), ReportError> {
    let format = Format::of(path)?;
    if files::is_game(path) {
        return Err(FileError::IsGame { path: path.into() }.into());
    } else if path.is_file() && !format.is_own(&files::read(path)?) {
        return Err(ReportError::NotOurs(path.into()));
    }
    if format == Format::Post { Folder::of(path).map(drop) } else { Ok(()) }
}

/// Writes a web page, an animated GIF, a post with its pictures or the events as JSON, as each name says, each file whole
/// or not at all. Says which photos were held back, if any were.
pub fn save(game: &Log, paths: &[impl AsRef<Path>]) -> Result<Option<String>, ReportError> {
    let paths = || paths.iter().map(AsRef::as_ref);
    paths().try_for_each(check)?;
    let has_pictures = paths().any(|path| !matches!(Format::of(path), Ok(Format::Events)));
    let selection = if has_pictures { Selection::of(game)? } else { Selection::default() };
    paths().try_for_each(|path| save_one(game, &selection, path))?;
    let names = listed(&selection.held_back);
    Ok((!selection.held_back.is_empty()).then(|| format!("left out {names}, in which no game was found")))
}

fn save_one(game: &Log, selection: &Selection, path: &Path) -> Result<(), ReportError> {
    let bytes = match Format::of(path)? {
        Format::Page => own::sealed_page(&page::page(game, selection)?).into_bytes(),
        Format::Animation => animation::gif(game, selection)?,
        Format::Post => return save_post(game, selection, path),
        Format::Events => format!("{:#}\n", events::json(game)).into_bytes(),
    };
    Ok(files::write_atomically(path, &bytes)?)
}

fn save_post(game: &Log, selection: &Selection, path: &Path) -> Result<(), ReportError> {
    let folder = Folder::of(path)?;
    let (text, pictures) = post::post(game, selection, &folder.path)?;
    folder.has_room_for(pictures.len())?;
    // The text goes first, since pictures with no post beside them would stop a second try.
    files::write_atomically(path, own::sealed_post(&text).as_bytes())?;
    Ok(folder.fill(&pictures)?)
}
