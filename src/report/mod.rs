//! A saved game, made fit to share. It is drawn afresh from pixels, so no photo's metadata can be in it.

mod animation;
mod caption;
mod deeds;
mod draft;
mod events;
mod map;
mod own;
mod page;
mod plates;
mod post;
mod selection;
mod story;
mod stretch;
#[cfg(test)]
mod tests;
mod veil;

pub use draft::draft;
pub use post::{is_own_picture, picture_name};

use crate::files::FileError;
use crate::record::{Log, RecordError};
use crate::units::listed;
use crate::vision::detect::DetectError;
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
pub enum Format {
    Page,
    Animation,
    Post,
    Events,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, ReportError> {
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("html" | "htm") => Ok(Self::Page),
            Some("gif") => Ok(Self::Animation),
            Some("md") => Ok(Self::Post),
            Some("json") => Ok(Self::Events),
            _ => Err(ReportError::UnknownFormat(path.into())),
        }
    }
}

/// A game with its photos chosen, which is slow, and serves every format.
pub struct Report<'a> {
    game: &'a Log,
    selection: Selection,
}

impl<'a> Report<'a> {
    pub fn of(game: &'a Log, formats: &[Format]) -> Result<Self, ReportError> {
        let has_pictures = formats.iter().any(|format| *format != Format::Events);
        Ok(Self { game, selection: if has_pictures { Selection::of(game)? } else { Selection::default() } })
    }

    /// Says which photos are held back, if any are.
    pub fn held_back(&self) -> Option<String> {
        let names = &self.selection.held_back;
        (!names.is_empty()).then(|| format!("left out {}, in which no game was found", listed(names)))
    }

    /// The file, and the pictures that a post looks for in the folder of that name.
    pub fn write(&self, format: Format, folder: &str) -> Result<(Vec<u8>, Vec<Vec<u8>>), ReportError> {
        let Self { game, selection } = self;
        Ok(match format {
            Format::Page => (own::sealed_page(&page::page(game, selection)?).into(), Vec::new()),
            Format::Animation => (animation::gif(game, selection)?, Vec::new()),
            Format::Post => {
                post::post(game, selection, folder).map(|(text, all)| (own::sealed_post(&text).into(), all))?
            }
            Format::Events => (format!("{:#}\n", events::json(game)).into(), Vec::new()),
        })
    }
}
