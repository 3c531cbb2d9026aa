//! A post's folder of numbered pictures, in which other people's files are never touched.

use super::photos::files_in;
use super::{read, write_atomically};
use crate::files::FileError;
use crate::report::{ReportError, is_own_picture, picture_name};
use crate::vision::photo::file_name;
use std::path::{Path, PathBuf};

pub struct Folder {
    path: PathBuf,
    own: Vec<PathBuf>,
}

/// The folder beside a post that holds its pictures.
pub fn pictures_of(post: &Path) -> PathBuf {
    post.with_file_name(format!("{}-pictures", post.file_stem().unwrap_or_default().display()))
}

impl Folder {
    pub fn of(post: &Path) -> Result<Self, ReportError> {
        let path = pictures_of(post);
        let all = if path.exists() { files_in(&path, |_| true) } else { Ok(Vec::new()) };
        let all = all.map_err(|cause| FileError::Read { path: path.clone(), cause })?;
        // A post that has been given another name still shows them.
        if !post.is_file() && !all.is_empty() {
            return Err(ReportError::FolderInUse(path));
        }
        let is_own = |file: &PathBuf| is_own_picture(&file_name(file), || read(file).ok());
        Ok(Self { path, own: all.into_iter().filter(is_own).collect() })
    }

    /// Refuses if that many pictures would take the name of another's file.
    pub fn has_room_for(&self, pictures: usize) -> Result<(), ReportError> {
        let mut names = (0..pictures).map(|place| self.path.join(picture_name(place)));
        names.find(|name| name.exists() && !self.own.contains(name)).map_or(Ok(()), |it| Err(ReportError::NotOurs(it)))
    }

    pub fn fill(&self, pictures: &[Vec<u8>]) -> Result<(), FileError> {
        std::fs::create_dir_all(&self.path).map_err(|cause| FileError::Write { path: self.path.clone(), cause })?;
        let names: Vec<_> = (0..pictures.len()).map(|place| self.path.join(picture_name(place))).collect();
        names.iter().zip(pictures).try_for_each(|(name, jpeg)| write_atomically(name, jpeg))?;
        let mut stale = self.own.iter().filter(|file| !names.contains(file));
        stale.try_for_each(|path| {
            std::fs::remove_file(path).map_err(|cause| FileError::Write { path: path.clone(), cause })
        })
    }
}
