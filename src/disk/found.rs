//! Sorts all that lies in some folders, however deep, into photos and what must be left out.

use super::is_game;
use super::photos::{first_bytes, is_meant_as_photo};
use super::post_folder::pictures_of;
use crate::files::FileError;
use crate::units::listed;
use crate::vision::photo::{file_name, foreign_format};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Notes, settings and a photo's sidecars, which nobody expects in a roll.
const NO_PICTURES: &[&str] =
    &["aae", "csv", "db", "html", "ini", "json", "md", "toml", "txt", "xml", "xmp", "yaml", "yml"];

#[derive(Default)]
pub struct Found {
    pub photos: Vec<PathBuf>,
    chosen: Vec<PathBuf>,
    /// By the reason.
    left_out: BTreeMap<String, Vec<PathBuf>>,
}

impl Found {
    /// Hidden files are passed over, since syncing tools write to a hidden name first.
    pub fn in_all(chosen: &[PathBuf]) -> Result<Self, FileError> {
        let (mut found, mut files) = (Self { chosen: chosen.into(), ..Self::default() }, Vec::new());
        for path in chosen {
            found.walk(path, &mut files).map_err(|cause| FileError::Read { path: path.clone(), cause })?;
        }
        files.sort();
        files.dedup();
        let others;
        (found.photos, others) = files.into_iter().partition(|path| is_meant_as_photo(path));
        for path in others.iter().filter(|path| !is_no_picture(path)) {
            let has_twin = found.photos.iter().any(|photo| photo.with_extension("") == path.with_extension(""));
            let why = match foreign_format(&first_bytes(path)) {
                _ if has_twin => "the photo of the same name is used instead".into(),
                Some(format) => format!("{format} cannot be read; save it as a JPEG"),
                None => "not a JPEG, PNG, WebP or HEIC photo".into(),
            };
            found.leave_out(path, why);
        }
        Ok(found)
    }

    fn walk(&mut self, path: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
        if !path.is_dir() {
            files.push(path.into());
            return Ok(());
        }
        let mut inside = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        inside.retain(|path| !file_name(path).starts_with('.'));
        let posts = inside.iter().filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")));
        let published: Vec<_> = posts.map(|post| pictures_of(post)).collect();
        for path in &inside {
            if published.contains(path) {
                self.leave_out(path, "the pictures of a post".into());
            } else if path.is_dir() && path.is_symlink() {
                self.leave_out(path, "a link to a folder is not followed; copy its photos here".into());
            } else if !path.is_dir() && !path.is_file() {
                self.leave_out(path, "not a file, or a link to one that is gone".into());
            } else if let Err(cause) = self.walk(path, files) {
                self.leave_out(path, format!("it cannot be read ({cause})"));
            }
        }
        Ok(())
    }

    pub fn leave_out(&mut self, path: &Path, why: String) {
        self.photos.retain(|photo| photo != path);
        self.left_out.entry(why).or_default().push(path.into());
    }

    /// From the folder that was chosen.
    pub fn name(&self, path: &Path) -> String {
        let within = self.chosen.iter().filter(|it| *it != path).find_map(|folder| path.strip_prefix(folder).ok());
        within.map_or_else(|| file_name(path), |within| within.display().to_string())
    }

    /// A line for each reason.
    pub fn left_out(&self) -> Vec<String> {
        let line = |(why, paths): (&String, &Vec<PathBuf>)| {
            format!("left out {}: {why}", listed(&Vec::from_iter(paths.iter().map(|path| self.name(path)))))
        };
        self.left_out.iter().map(line).collect()
    }
}

fn is_no_picture(path: &Path) -> bool {
    let is_known = |ending: &std::ffi::OsStr| NO_PICTURES.iter().any(|known| ending.eq_ignore_ascii_case(known));
    path.extension().is_some_and(is_known) || is_game(path)
}
