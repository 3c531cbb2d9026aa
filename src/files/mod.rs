//! The small files that players keep, as bytes and text, and the one lenient reader of those that they type.

mod document;
mod mistakes;
mod repair;
mod vocabulary;

pub use document::{Body, Node};
pub use mistakes::{Entries, Mistakes, whole_number};
pub use repair::quoted;
pub use vocabulary::{Word, pick};
pub(crate) use vocabulary::{word_enum, words};

use std::path::{Path, PathBuf};

/// Settings that remember a dozen tables, the largest file read here, take a few.
pub const MOST_MEGABYTES: u64 = 64;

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

/// A text file as any editor saves it: UTF-8 or UTF-16 by its mark, else UTF-8, else Windows' "ANSI".
pub fn text_of(bytes: &[u8], path: &Path) -> Result<String, FileError> {
    let unmarked = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, _, malformed) = unmarked.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(FileError::NotText { path: path.into() });
    }
    Ok(text.into_owned())
}
