//! Reading and writing the small files that players keep.

use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}; check the name and that you may read it", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("{} is not text; save it as UTF-8 from a plain text editor", path.display())]
    NotText { path: PathBuf },
    #[error("cannot write {}: {cause}; check that its folder exists, may be written to and has room", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{} is a saved game, and was left as it is; choose another name", path.display())]
    IsGame { path: PathBuf },
}

pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    std::fs::read(path).map_err(|cause| FileError::Read { path: path.into(), cause })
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

/// Replaces `path` whole or not at all, unless it is a game.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if crate::record::is_game(path) {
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
