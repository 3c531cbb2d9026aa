//! Finds the photos in a folder.

use super::decode::is_photo;
use std::io;
use std::path::{Path, PathBuf};

pub const ENDINGS: &[&str] = &["jpg", "jpeg", "png", "webp", "heic", "heif"];

pub fn has_photo_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// By its name or its contents. A file that is only named as a photo is worth an error about photos.
pub fn is_meant_as_photo(path: &Path) -> bool {
    has_photo_ending(path) || is_photo(path)
}

/// The files in `folder` that are `wanted`, but not hidden ones: syncing tools write to a hidden name first.
pub fn files_in(folder: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !file_name(path).starts_with('.') && path.is_file() && wanted(path));
    Ok(paths)
}

/// What a photo or a video at `path` is called in a game's record.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder beside a report's post that holds its pictures.
pub fn pictures_of(post: &Path) -> PathBuf {
    post.with_file_name(format!("{}-pictures", post.file_stem().unwrap_or_default().display()))
}
