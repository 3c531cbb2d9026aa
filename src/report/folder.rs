//! A post's folder of numbered pictures, in which other people's files are never touched.

use super::ReportError;
use crate::files::{self, FileError};
use crate::vision::photo::{Photo, encode_jpeg, file_name, files_in, pictures_of};
use image::RgbImage;
use std::path::{Path, PathBuf};

const WIDTH_PX: u32 = 1800;
const TALLEST_PX: u32 = 1200;
const QUALITY: u8 = 85;
/// Of a JPEG: its first marker, the JFIF segment, and the two tables that its quality gives.
const OPENING_BYTES: usize = 158;

pub struct Folder {
    pub path: PathBuf,
    own: Vec<PathBuf>,
}

/// Of a picture with this width over its height.
pub fn picture_size(shape: f32) -> [u32; 2] {
    let height = (WIDTH_PX as f32 / shape).min(TALLEST_PX as f32);
    [height * shape, height].map(|side| side.ceil() as u32)
}

pub fn encoded(picture: &RgbImage) -> Vec<u8> {
    encode_jpeg(picture, QUALITY)
}

/// Of the picture at this place, counted from 0.
pub fn picture_name(place: usize) -> String {
    format!("{:02}.jpg", place + 1)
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
        Ok(Self { path, own: all.into_iter().filter(|file| is_own(file)).collect() })
    }

    /// Refuses if that many pictures would take the name of another's file.
    pub fn has_room_for(&self, pictures: usize) -> Result<(), ReportError> {
        let mut names = (0..pictures).map(|place| self.path.join(picture_name(place)));
        names.find(|name| name.exists() && !self.own.contains(name)).map_or(Ok(()), |it| Err(ReportError::NotOurs(it)))
    }

    pub fn fill(&self, pictures: &[Vec<u8>]) -> Result<(), FileError> {
        std::fs::create_dir_all(&self.path).map_err(|cause| FileError::Write { path: self.path.clone(), cause })?;
        let names: Vec<_> = (0..pictures.len()).map(|place| self.path.join(picture_name(place))).collect();
        names.iter().zip(pictures).try_for_each(|(name, jpeg)| files::write_atomically(name, jpeg))?;
        let mut stale = self.own.iter().filter(|file| !names.contains(file));
        stale.try_for_each(|path| {
            std::fs::remove_file(path).map_err(|cause| FileError::Write { path: path.clone(), cause })
        })
    }
}

/// By its name, its size and how it was encoded, so that one which no post lists any longer is known too. A camera's
/// file, or one of ours that an editor has saved, begins otherwise.
fn is_own(path: &Path) -> bool {
    let name = file_name(path);
    let place = name.strip_suffix(".jpg").and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    let fits = |[width, height]: [u32; 2]| width.abs_diff(WIDTH_PX) <= 1 || (width < WIDTH_PX && height == TALLEST_PX);
    place.is_some_and(|place| picture_name(place) == name)
        && files::read(path).is_ok_and(|jpeg| {
            jpeg.get(..OPENING_BYTES) == encoded(&RgbImage::new(1, 1)).get(..OPENING_BYTES)
                && Photo::stated_size(&jpeg).is_some_and(fits)
        })
}
