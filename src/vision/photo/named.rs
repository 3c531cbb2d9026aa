//! A photo with what a game's record needs to know of where it came from.

use super::{Photo, PhotoError};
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

/// How a shell reads the photo that has this name.
pub type Opener = fn(&Path) -> Result<Photo, PhotoError>;

/// What a photo or a video at `path` is called in a game's record.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
