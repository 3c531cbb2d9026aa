//! A folder that a phone or a tethered camera drops photos into.

use super::{CameraError, Delivery, Raw, Source};
use crate::disk::{files_in, has_photo_ending};
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// A file's time of change and size. It is finished once two looks find the same.
type Stamp = (SystemTime, u64);

/// Gives the newest photo already there, then each one that arrives.
pub struct Watched {
    folder: PathBuf,
    given: BTreeMap<PathBuf, Stamp>,
    last_look: BTreeMap<PathBuf, Stamp>,
    ready: VecDeque<PathBuf>,
}

impl Watched {
    pub fn open(folder: &Path) -> Result<Self, CameraError> {
        let last_look = look(folder)?;
        let mut given = last_look.clone();
        if let Some((newest, _)) = last_look.iter().max_by_key(|(_, (changed, _))| changed) {
            given.remove(newest);
        }
        Ok(Self { folder: folder.into(), given, last_look, ready: VecDeque::new() })
    }
}

impl Source for Watched {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        if self.ready.is_empty() {
            std::thread::sleep(BETWEEN_LOOKS);
            let now = look(&self.folder)?;
            let mut finished: Vec<_> = (now.iter())
                .filter(|&(path, stamp)| self.last_look.get(path) == Some(stamp) && self.given.get(path) != Some(stamp))
                .collect();
            finished.sort_by_key(|(_, (changed, _))| changed);
            for (path, stamp) in finished {
                self.given.insert(path.clone(), *stamp);
                self.ready.push_back(path.clone());
            }
            self.last_look = now;
        }
        Ok(self.ready.pop_front().map_or(Delivery::Idle, |path| Delivery::Still(Raw::File(path))))
    }
}

fn look(folder: &Path) -> Result<BTreeMap<PathBuf, Stamp>, CameraError> {
    // Not by contents, since a download in progress has a photo's contents under another ending.
    let photos = files_in(folder, has_photo_ending)
        .map_err(|cause| CameraError::Folder { path: folder.into(), cause: cause.to_string() })?;
    let stamped = |path: PathBuf| {
        let file = path.metadata().ok().filter(|file| file.len() > 0)?;
        Some((path, (file.modified().ok()?, file.len())))
    };
    Ok(photos.into_iter().filter_map(stamped).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::scripted::{grey_jpeg, grey_of};

    fn step(watched: &mut Watched) -> Option<u8> {
        match watched.step().unwrap() {
            Delivery::Still(raw) => Some(grey_of(&raw.decode().unwrap())),
            _ => None,
        }
    }

    #[test]
    fn it_gives_the_newest_photo_then_each_new_one_once_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
        write("a.jpg", &grey_jpeg(40));
        write("b.JPG", &grey_jpeg(80));
        write("notes.txt", b"turn 1");
        let mut watched = Watched::open(folder.path()).unwrap();
        assert_eq!(step(&mut watched), Some(80));
        write("c.jpg", &grey_jpeg(120)[..100]);
        assert_eq!(step(&mut watched), None);
        write("c.jpg", &grey_jpeg(120));
        write("d.jpg", &grey_jpeg(160));
        let given = [(); 4].map(|()| step(&mut watched));
        assert_eq!(given, [None, Some(120), Some(160), None]);
    }
}
