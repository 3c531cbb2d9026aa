//! A photo with what a game's record needs to know of where it came from.

use super::folder::file_name;
use super::time::Clues;
use super::{Dated, Photo, PhotoError};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub struct NamedPhoto {
    /// Its file's name, or the moment at which a camera or a video showed it.
    pub name: String,
    pub photo: Arc<Photo>,
    /// The length of its file, which tells it from another photo of the same name.
    pub file_bytes: Option<u64>,
    /// Someone chose to take it, so it is a frame even if nothing changed.
    pub deliberate: bool,
}

impl NamedPhoto {
    /// With the photo of the empty table, if there is one. The two are decoded side by side.
    pub fn open_with(path: &Path, empty: Option<&Path>) -> Result<(Self, Option<Photo>), PhotoError> {
        let (photo, empty) = rayon::join(|| Self::open(path), || empty.map(Photo::open).transpose());
        Ok((photo?, empty?))
    }

    pub fn open(path: &Path) -> Result<Self, PhotoError> {
        Self::of_roll(&Dated { path: path.into(), unix_time_ms: Clues::of(path).stated_ms(None) })
    }

    pub fn of_roll(Dated { path, unix_time_ms }: &Dated) -> Result<Self, PhotoError> {
        let photo = Arc::new(Photo { unix_time_ms: *unix_time_ms, ..Photo::open(path)? });
        let file_bytes = path.metadata().ok().map(|file| file.len());
        Ok(Self { name: file_name(path), photo, file_bytes, deliberate: true })
    }
}
