//! Photos as files, alone and in folders.

use crate::files::FileError;
use crate::vision::photo::{Clues, Dated, Format, NamedPhoto, Photo, PhotoError, PhotoSeries, admit, file_name};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const ENDINGS: &[&str] = &["jpg", "jpeg", "png", "webp", "heic", "heif"];
/// Holds the header of any ordinary file, metadata included.
const HEAD_BYTES: u64 = 1 << 20;

pub fn has_photo_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Whether a file begins as a photo does. It may still be damaged.
pub fn is_photo(path: &Path) -> bool {
    Format::of(&first_bytes(path)).is_some()
}

/// By its name or its contents. A file that is only named as a photo is worth an error about photos.
pub fn is_meant_as_photo(path: &Path) -> bool {
    has_photo_ending(path) || is_photo(path)
}

/// Enough to tell its format by; none of a file that cannot be read.
pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(16).read_to_end(&mut head)).map(|_| head).unwrap_or_default()
}

/// The files in `folder` that are `wanted`, but not hidden ones: syncing tools write to a hidden name first.
pub fn files_in(folder: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !file_name(path).starts_with('.') && path.is_file() && wanted(path));
    Ok(paths)
}

/// In the order in which they were taken.
pub fn photos_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = files_in(folder, is_meant_as_photo)?.into_iter().map(|path| (clues(&path), path));
    Ok(PhotoSeries::by_clues(files.collect()).photos.into_iter().map(|photo| photo.path).collect())
}

/// Its head, and the rest if that shows a photo in a format of which more `is_needed`.
fn bytes_of(path: &Path, is_needed: fn(Format) -> bool) -> Result<Vec<u8>, PhotoError> {
    let unreadable = |cause| FileError::Read { path: path.into(), cause };
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if is_needed(admit(&bytes, &path.display().to_string())?) {
        file.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    Ok(bytes)
}

pub(super) fn clues(path: &Path) -> Clues {
    let changed = path.metadata().and_then(|file| file.modified()).ok();
    let file_ms = changed.and_then(|time| jiff::Timestamp::try_from(time).ok()).map(jiff::Timestamp::as_millisecond);
    // Only a JPEG is sure to have its tags at the start.
    Clues::of(&file_name(path), &bytes_of(path, |format| format != Format::Jpeg).unwrap_or_default(), file_ms)
}

impl Photo {
    pub fn open(path: &Path) -> Result<Self, PhotoError> {
        Self::decode(&bytes_of(path, |_| true)?, &path.display().to_string())
    }
}

impl NamedPhoto {
    /// With the photo of the empty table, if there is one. The two are decoded side by side.
    pub fn open_with(path: &Path, empty: Option<&Path>) -> Result<(Self, Option<Photo>), PhotoError> {
        let (photo, empty) = rayon::join(|| Self::open(path), || empty.map(Photo::open).transpose());
        Ok((photo?, empty?))
    }

    pub fn open(path: &Path) -> Result<Self, PhotoError> {
        Self::of_roll(&Dated { path: path.into(), unix_time_ms: clues(path).stated_ms(None) })
    }

    pub fn of_roll(Dated { path, unix_time_ms }: &Dated) -> Result<Self, PhotoError> {
        let photo = Arc::new(Photo { unix_time_ms: *unix_time_ms, ..Photo::open(path)? });
        let file_bytes = path.metadata().ok().map(|file| file.len());
        Ok(Self { name: file_name(path), photo, file_bytes, deliberate: true })
    }
}
