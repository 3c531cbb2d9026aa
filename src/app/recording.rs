//! The pictures of a game, in the order of play: from a folder of photos, or each time that a video comes to rest.

use crate::devices::opencv::open_film;
use crate::devices::{Film, Filmed};
use crate::units::minutes_and_seconds;
use crate::vision::calib::Calibration;
use crate::vision::photo::{Dated, NamedPhoto, Photo, PhotoError, PhotoSeries, file_name};
use crate::vision::track::{Missed, Motion, Stillness};
use image::RgbImage;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("cannot read {}: {cause}; give a folder of photos, or a video file", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{} is a single photo; give the folder that holds the game's photos", .0.display())]
    OnePhoto(PathBuf),
    #[error("{} is a video, which needs a fixed camera and its table; give one with --table", .0.display())]
    NoTable(PathBuf),
    #[error("{0}")]
    Video(String),
}

/// A video's picture is `deliberate` unless it is only a second look at a table that has not stirred, or that someone leans on.
pub struct Recording(Kind);

enum Kind {
    Folder { roll: PhotoSeries, done: usize },
    Video(Box<VideoRests>),
}

impl Recording {
    pub fn of_video(path: &Path, calibration: Option<&Calibration>) -> Result<Self, RecordingError> {
        let file = path.metadata().map_err(|cause| RecordingError::Unreadable { path: path.into(), cause })?;
        if crate::disk::is_photo(path) {
            return Err(RecordingError::OnePhoto(path.into()));
        }
        Ok(Self(Kind::Video(Box::new(VideoRests {
            video: open_film(path).map_err(RecordingError::Video)?,
            file_name: file_name(path),
            file_bytes: file.len(),
            stillness: Stillness::new(Some(calibration.ok_or_else(|| RecordingError::NoTable(path.into()))?)),
            early_end: None,
        }))))
    }

    pub fn of_roll(roll: PhotoSeries) -> Self {
        Self(Kind::Folder { roll, done: 0 })
    }

    /// None, of a video.
    pub fn photos_to_come(&self) -> &[Dated] {
        if let Kind::Folder { roll, done } = &self.0 { &roll.photos[*done..] } else { &[] }
    }

    /// Whether it has all these pictures in this order, by their names and their files' lengths, and may have more.
    pub fn goes_on_from(&self, recorded: &[(String, u64)]) -> bool {
        match &self.0 {
            Kind::Folder { roll, .. } => {
                let mut photos = roll
                    .photos
                    .iter()
                    .filter_map(|Dated { path, .. }| Some((file_name(path), path.metadata().ok()?.len())));
                recorded.iter().all(|wanted| photos.any(|photo| photo == *wanted)) && photos.next().is_some()
            }
            Kind::Video(rests) => recorded.iter().all(|(name, bytes)| rests.gave(name, *bytes)),
        }
    }

    /// Moves on to just after the last picture that is in `recorded`, by its name and the length of its file.
    pub fn skip_past(&mut self, recorded: &BTreeSet<(&str, u64)>) {
        match &mut self.0 {
            Kind::Folder { roll, done } => {
                let is_recorded = |Dated { path, .. }: &Dated| {
                    path.metadata().is_ok_and(|file| recorded.contains(&(&file_name(path), file.len())))
                };
                *done = roll.photos.iter().rposition(is_recorded).map_or(0, |last| last + 1);
            }
            Kind::Video(rests) => rests.skip_past(recorded),
        }
    }

    /// Photos, or frames of video: how many are done, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        match &self.0 {
            Kind::Folder { roll, done } => (*done as u64, roll.photos.len() as u64),
            Kind::Video(rests) => rests.video.progress(),
        }
    }

    /// Each once: what a folder leaves out or is unsure of, and what of a video could not be followed or is missing.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let rests = match &mut self.0 {
            Kind::Folder { roll, .. } => return roll.left_out.drain(..).chain(roll.doubts.drain(..)).collect(),
            Kind::Video(rests) => rests,
        };
        let missed = rests.stillness.take_missed();
        missed.iter().map(Missed::in_a_video).chain(rests.early_end.take()).collect()
    }

    pub fn is_video(&self) -> bool {
        matches!(self.0, Kind::Video(_))
    }
}

impl Iterator for Recording {
    type Item = Result<NamedPhoto, PhotoError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Kind::Folder { roll, done } => roll.photos.get(*done).inspect(|_| *done += 1).map(NamedPhoto::of_roll),
            Kind::Video(rests) => rests.next_rest().map(Ok),
        }
    }
}

struct VideoRests {
    video: Box<dyn Film>,
    file_name: String,
    file_bytes: u64,
    stillness: Stillness,
    early_end: Option<String>,
}

impl VideoRests {
    fn next_rest(&mut self) -> Option<NamedPhoto> {
        let (mut has_stirred, mut last_if_moving) = (false, None);
        while let Some(Filmed { pixels, seconds }) = self.video.next_look() {
            let motion = self.stillness.watch_filmed(&pixels, seconds);
            has_stirred |= motion == Motion::Moving;
            if self.video.seconds().is_none() {
                self.stillness.finish();
                self.early_end = self.video.early_end();
            }
            if motion == Motion::Settled {
                return Some(self.named(seconds[0], pixels, has_stirred && !self.stillness.has_leaner()));
            }
            last_if_moving = (motion == Motion::Moving).then_some((seconds[0], pixels));
        }
        // The camera is often stopped the moment that the last move is made. A file that is cut ends in half a frame.
        let (seconds, pixels) =
            last_if_moving.filter(|_| self.early_end.is_none() && self.stillness.has_unsettled_change())?;
        Some(self.named(seconds, pixels, true))
    }

    fn name_at(&self, seconds: f64) -> String {
        // A file keeps its times rounded, and may put a whole tenth just below itself.
        let seconds = seconds + 0.002;
        format!("{} at {}.{}", self.file_name, minutes_and_seconds(seconds), (seconds.fract() * 10.0) as u8)
    }

    fn named(&self, seconds: f64, pixels: RgbImage, deliberate: bool) -> NamedPhoto {
        let photo = Photo::from_pixels(pixels).into();
        NamedPhoto { name: self.name_at(seconds), photo, file_bytes: Some(self.file_bytes), deliberate }
    }

    fn gave(&self, name: &str, file_bytes: u64) -> bool {
        file_bytes == self.file_bytes && name.starts_with(&format!("{} at ", self.file_name))
    }

    /// Winds on until every recorded picture of this file has gone by, and takes the last as the table at rest.
    fn skip_past(&mut self, recorded: &BTreeSet<(&str, u64)>) {
        let ours = recorded.iter().filter(|(name, bytes)| self.gave(name, *bytes));
        let mut to_come: BTreeSet<&str> = ours.map(|(name, _)| *name).collect();
        while let Some(seconds) = self.video.seconds().filter(|_| !to_come.is_empty()) {
            if !(to_come.remove(self.name_at(seconds).as_str()) && to_come.is_empty()) {
                self.video.skip();
            } else if let Some(Filmed { pixels, seconds: [from, _] }) = self.video.next_look() {
                self.stillness.watch_filmed(&pixels, [from - 1.0, from]);
            }
        }
    }
}
