//! A saved game, made fit to share. It is drawn afresh from pixels, so no photo's metadata can be in it.

mod animation;
mod caption;
mod events;
mod map;
mod page;
mod plates;
mod post;
mod sides;
mod story;
mod stretch;
mod svg;
#[cfg(test)]
mod tests;

use crate::files::{self, FileError};
use crate::record::{Log, RecordError};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("cannot tell what kind of report {} should be; end its name in .html, .gif, .md or .json", .0.display())]
    UnknownFormat(PathBuf),
    #[error("{} is not a report of that kind, and was left as it is; choose another name", .0.display())]
    OtherKind(PathBuf),
    #[error("the animation could not be made ({0}); write the report as .html instead")]
    Animation(#[from] image::ImageError),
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
    fn may_replace(self, old: &[u8]) -> bool {
        old.is_empty()
            || match self {
                Self::Page => old.trim_ascii_start().starts_with(b"<"),
                Self::Animation => old.starts_with(b"GIF"),
                Self::Post => String::from_utf8_lossy(old).contains(post::SIGNATURE),
                Self::Events => {
                    serde_json::from_slice::<serde_json::Value>(old).is_ok_and(|it| it["events"].is_array())
                }
            }
    }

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

/// Writes a web page, an animated GIF, a post with its pictures or the events as JSON, as the name says, whole or not at all.
pub fn save(game: &Log, path: &Path) -> Result<(), ReportError> {
    let format = Format::of(path)?;
    if path.is_file() && !files::is_game(path) && !format.may_replace(&files::read(path)?) {
        return Err(ReportError::OtherKind(path.into()));
    }
    let bytes = match format {
        Format::Page => page::page(game)?.into_bytes(),
        Format::Animation => animation::gif(game)?,
        Format::Post => post::post(game, path)?.into_bytes(),
        Format::Events => format!("{:#}\n", events::json(game)).into_bytes(),
    };
    Ok(files::write_atomically(path, &bytes)?)
}
