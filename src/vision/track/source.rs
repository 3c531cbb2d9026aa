//! The pictures of a game, in the order of play: from a folder of photos, or each time that a video comes to rest.

use super::stillness::{Motion, REST_SECONDS, Stillness};
use crate::vision::calib::Calibration;
use crate::vision::cv::Video;
use crate::vision::photo::{self, Photo, PhotoError};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A file so named that cannot be read is worth a warning, whatever it holds.
const PHOTO_ENDINGS: [&str; 6] = ["jpg", "jpeg", "png", "webp", "heic", "heif"];
const LOOKS_PER_SECOND: f64 = 6.0;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("cannot read {}: {cause}; give a folder of photos, or a video file", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{} holds no photos; give the folder that has the game's JPEG, PNG, WebP or HEIC files in it", .0.display())]
    NoPhotos(PathBuf),
    #[error("{} is a single photo; give the folder that holds the game's photos", .0.display())]
    OnePhoto(PathBuf),
    #[error("{0}")]
    Video(String),
}

pub struct Picture {
    pub name: String,
    /// The length of its file, which tells it from another photo of the same name.
    pub file_bytes: u64,
    pub photo: Photo,
    /// A second look at a table that has not stirred, worth keeping only if it shows something new.
    pub is_routine: bool,
}

pub struct Source(Kind);

enum Kind {
    Folder { photos: Vec<Listed>, done: usize },
    Film(Box<Film>),
}

#[derive(Clone)]
struct Listed {
    path: PathBuf,
    name: String,
    file_bytes: u64,
    taken: Option<String>,
}

impl Listed {
    fn of(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, file_bytes: path.metadata().map_or(0, |it| it.len()), taken: None, path }
    }
}

impl Source {
    /// `not_in_play` is the photo of the empty table, which may lie among the others.
    pub fn open(path: &Path, calibration: &Calibration, not_in_play: Option<&Path>) -> Result<Self, SourceError> {
        let unreadable = |cause| SourceError::Unreadable { path: path.into(), cause };
        if !path.metadata().map_err(unreadable)?.is_dir() {
            if photo::is_photo(path) {
                return Err(SourceError::OnePhoto(path.into()));
            }
            let (video, file) = (Video::open(path).map_err(SourceError::Video)?, Listed::of(path.into()));
            let film = Film { video, file, stillness: Stillness::new(Some(calibration)), last: None };
            return Ok(Self(Kind::Film(Box::new(film))));
        }
        let left_out = not_in_play.and_then(|path| path.canonicalize().ok());
        let mut photos = Vec::new();
        for entry in path.read_dir().map_err(unreadable)? {
            let file = Listed::of(entry.map_err(unreadable)?.path());
            let ending = file.path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_photo = || PHOTO_ENDINGS.iter().any(|known| ending == *known) || photo::is_photo(&file.path);
            let is_left_out = left_out.is_some() && file.path.canonicalize().ok() == left_out;
            if file.path.is_file() && !file.name.starts_with('.') && !is_left_out && is_photo() {
                photos.push(Listed { taken: photo::time_taken(&file.path), ..file });
            }
        }
        if photos.is_empty() {
            return Err(SourceError::NoPhotos(path.into()));
        }
        Ok(Self(Kind::Folder { photos: in_order(photos), done: 0 }))
    }

    /// Moves on to just after the last picture that is in `recorded`, by its name and the length of its file.
    pub fn skip_past(&mut self, recorded: &BTreeSet<(&str, u64)>) {
        match &mut self.0 {
            Kind::Folder { photos, done } => {
                let last = photos.iter().rposition(|it| recorded.contains(&(it.name.as_str(), it.file_bytes)));
                *done = last.map_or(0, |last| last + 1);
            }
            Kind::Film(film) => film.skip_past(recorded),
        }
    }

    /// Photos, or frames of video: how many are done, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        match &self.0 {
            Kind::Folder { photos, done } => (*done as u64, photos.len() as u64),
            Kind::Film(film) => (film.video.position(), film.video.frame_count()),
        }
    }

    pub fn is_video(&self) -> bool {
        matches!(self.0, Kind::Film(_))
    }
}

impl Iterator for Source {
    type Item = Result<Picture, PhotoError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Kind::Folder { photos, done } => {
                let Listed { path, name, file_bytes, .. } = photos.get(*done)?.clone();
                *done += 1;
                Some(Photo::open(&path).map(|photo| Picture { name, file_bytes, photo, is_routine: false }))
            }
            Kind::Film(film) => film.next_rest().map(Ok),
        }
    }
}

/// By capture time. A photo that has none keeps the place that its name gives it.
fn in_order(mut photos: Vec<Listed>) -> Vec<Listed> {
    photos.sort_by_cached_key(|photo| (natural(&photo.name), photo.path.clone()));
    let mut timed: Vec<_> = photos.iter().filter(|photo| photo.taken.is_some()).cloned().collect();
    timed.sort_by(|a, b| a.taken.cmp(&b.taken));
    photos.iter_mut().filter(|photo| photo.taken.is_some()).zip(timed).for_each(|(place, photo)| *place = photo);
    photos
}

/// A key that puts `2.jpg` before `10.jpg`, and `a.jpg` before `a (2).jpg`, whatever the letters' case.
fn natural(name: &str) -> Vec<(bool, usize, String)> {
    let letters: Vec<char> = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase().chars().collect();
    let key = |run: &[char]| {
        let text = String::from_iter(run);
        let digits = text.trim_start_matches('0');
        if run[0].is_ascii_digit() { (false, digits.len(), digits.into()) } else { (true, 0, text) }
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(key).collect()
}

struct Film {
    video: Video,
    file: Listed,
    stillness: Stillness,
    /// The latest frame, if the table was still stirring in it.
    last: Option<(f64, image::RgbImage)>,
}

impl Film {
    fn next_rest(&mut self) -> Option<Picture> {
        let rate = self.video.frames_per_second();
        let mut has_stirred = false;
        while let Some((seconds, pixels)) = self.video.next_frame() {
            for _ in 1..(rate / LOOKS_PER_SECOND) as u32 {
                self.video.skip();
            }
            let mut motion = self.stillness.watch(&pixels, seconds);
            has_stirred |= motion == Motion::Moving;
            // In a slide show or a time-lapse, one frame is a rest in itself.
            if motion == Motion::Moving && rate * REST_SECONDS <= 1.0 {
                motion = self.stillness.watch(&pixels, seconds + 1.0 / rate);
            }
            self.last = None;
            match motion {
                Motion::Settled => return Some(self.picture(seconds, pixels, !has_stirred)),
                Motion::Moving => self.last = Some((seconds, pixels)),
                Motion::Still => {}
            }
        }
        // The camera is often stopped the moment that the last move is made.
        let (seconds, pixels) = self.last.take().filter(|_| self.stillness.has_unsettled_change())?;
        Some(self.picture(seconds, pixels, false))
    }

    fn picture(&self, seconds: f64, pixels: image::RgbImage, is_routine: bool) -> Picture {
        let tenths = (seconds * 10.0) as u64;
        let name = format!("{} at {}:{:02}.{}", self.file.name, tenths / 600, tenths / 10 % 60, tenths % 10);
        Picture { name, file_bytes: self.file.file_bytes, photo: Photo::from_pixels(pixels), is_routine }
    }

    fn skip_past(&mut self, recorded: &BTreeSet<(&str, u64)>) {
        let seconds = |(name, file_bytes): &(&str, u64)| {
            let (minutes, seconds) = name.strip_prefix(&self.file.name)?.strip_prefix(" at ")?.split_once(':')?;
            let seconds = 60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?;
            (*file_bytes == self.file.file_bytes).then_some(seconds)
        };
        let Some(last) = recorded.iter().filter_map(seconds).reduce(f64::max) else { return };
        while (self.video.position() as f64) < last * self.video.frames_per_second() - 1e-6 && self.video.skip() {}
        if let Some((seconds, pixels)) = self.video.next_frame() {
            self.stillness.watch(&pixels, seconds - 2.0 * REST_SECONDS);
            self.stillness.watch(&pixels, seconds);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(photos: &[(&str, Option<&str>)]) -> Vec<String> {
        let listed =
            |(name, taken): &(&str, Option<&str>)| Listed { taken: taken.map(String::from), ..Listed::of(name.into()) };
        in_order(photos.iter().map(listed).collect()).into_iter().map(|photo| photo.name).collect()
    }

    #[test]
    fn names_sort_as_a_person_would_sort_them() {
        let expected =
            ["1.jpg", "02.JPG", "10.png", "99999999999999999999999.jpg", "turn 2.jpg", "turn 2 (1).jpg", "Turn 10.jpg"];
        let backwards: Vec<_> = expected.iter().rev().map(|name| (*name, None)).collect();
        assert_eq!(sorted(&backwards), expected);
    }

    #[test]
    fn capture_time_comes_before_the_name() {
        let photos = [("IMG_0001.jpg", Some("19:30")), ("IMG_5000.png", None), ("IMG_9999.jpg", Some("19:05"))];
        assert_eq!(sorted(&photos), ["IMG_9999.jpg", "IMG_5000.png", "IMG_0001.jpg"]);
    }
}
