//! All that the desktop reads and writes. The core takes and gives bytes, and here its types get `open` and `save`.

mod calibration;
mod exports;
mod found;
mod game_file;
mod games;
mod gathering;
mod lock;
mod photos;
mod post_folder;
mod salvage;

pub use exports::{check_report, save_picture, save_reports};
pub use game_file::Existing;
pub use gathering::gather;
pub use photos::{ENDINGS, files_in, has_photo_ending, is_meant_as_photo, is_photo, photos_in};
pub use salvage::salvage;

use crate::files::{FileError, MOST_MEGABYTES, text_of};
use std::io::{Read, Write};
use std::path::Path;

pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes));
    let length = read.map_err(|cause| FileError::Read { path: path.into(), cause })?;
    if length as u64 > MOST_MEGABYTES << 20 { Err(FileError::TooLarge { path: path.into() }) } else { Ok(bytes) }
}

pub fn read_text(path: &Path) -> Result<String, FileError> {
    text_of(&read(path)?, path)
}

/// Reads a text file with `parser`, and names the file in any fault.
pub fn parse<T, E: ToString>(path: &Path, parser: impl FnOnce(&str) -> Result<T, E>) -> Result<T, FileError> {
    parser(&read_text(path)?).map_err(|fault| FileError::Faulty { path: path.into(), fault: fault.to_string() })
}

/// A game's format, or `None` for any other file.
pub fn game_version(path: &Path) -> std::io::Result<Option<u32>> {
    let mut header = Vec::new();
    std::fs::File::open(path)?.take(100).read_to_end(&mut header)?;
    Ok(crate::record::tables::version(&header))
}

/// Even a damaged one, or one from a newer tablesight.
pub fn is_game(path: &Path) -> bool {
    path.is_file() && matches!(game_version(path), Ok(Some(_)))
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Replaces `path` whole or not at all, unless it is a game.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if is_game(path) {
        return Err(FileError::IsGame { path: path.into() });
    }
    let write = || -> std::io::Result<()> {
        let mut file = draft_of(path)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| FileError::Write { path: path.into(), cause })
}

/// A temporary file in the same folder, so that it can take the name in one step.
fn draft_of(path: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let (mut builder, absolute) = (tempfile::Builder::new(), std::path::absolute(path)?);
    // It is private by default, and the finished file should follow the umask.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(absolute.parent().unwrap_or(&absolute))
}
