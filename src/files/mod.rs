//! Reading and writing the small files that players keep, and the one lenient reader of those that they type.

mod document;
mod mistakes;
mod repair;
mod vocabulary;

pub use document::{Body, Node};
pub use mistakes::{Entries, Mistakes, whole_number};
pub use repair::quoted;
pub use vocabulary::{Word, pick};
pub(crate) use vocabulary::{word_enum, words};

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// The application id in the SQLite header of every game.
pub const GAME_ID: u32 = u32::from_be_bytes(*b"TbSg");

/// Settings that remember a dozen tables, the largest file read here, take a few.
const MOST_MEGABYTES: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{} is over {MOST_MEGABYTES} MB, far more than any such file needs; check the name", path.display())]
    TooLarge { path: PathBuf },
    #[error("cannot read {}: {cause}; check the name and that you may read it", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("{} is not text; save it as UTF-8 from a plain text editor", path.display())]
    NotText { path: PathBuf },
    #[error("cannot write {}: {cause}; check that its folder exists, may be written to and has room", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{} is a saved game, and was left as it is; choose another name", path.display())]
    IsGame { path: PathBuf },
    /// The fault may be several, a line each.
    #[error("{}", fault.lines().map(|line| format!("{}: {line}", path.display())).collect::<Vec<_>>().join("\n"))]
    Faulty { path: PathBuf, fault: String },
}

pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes));
    let length = read.map_err(|cause| FileError::Read { path: path.into(), cause })?;
    if length as u64 > MOST_MEGABYTES << 20 { Err(FileError::TooLarge { path: path.into() }) } else { Ok(bytes) }
}

/// A text file as any editor saves it: UTF-8 or UTF-16 by its mark, else UTF-8, else Windows' "ANSI".
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = read(path)?;
    let unmarked = if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, _, malformed) = unmarked.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err(FileError::NotText { path: path.into() });
    }
    Ok(text.into_owned())
}

/// Reads a text file with `parser`, and names the file in any fault.
pub fn parse<T, E: ToString>(path: &Path, parser: impl FnOnce(&str) -> Result<T, E>) -> Result<T, FileError> {
    parser(&read_text(path)?).map_err(|fault| FileError::Faulty { path: path.into(), fault: fault.to_string() })
}

/// A game's format, or `None` for any other file. Read by hand, so that SQLite never touches a file that is not ours.
pub fn game_version(path: &Path) -> std::io::Result<Option<u32>> {
    let mut header = Vec::new();
    std::fs::File::open(path)?.take(100).read_to_end(&mut header)?;
    let number = |at: usize| Some(u32::from_be_bytes(*header.get(at..)?.first_chunk()?));
    Ok(number(60).filter(|_| header.starts_with(b"SQLite format 3\0") && number(68) == Some(GAME_ID)))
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
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut builder = tempfile::Builder::new();
        // A temporary file is private by default; the finished one should follow the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(folder.unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| FileError::Write { path: path.into(), cause })
}
