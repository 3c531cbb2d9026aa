//! Video files, frame by frame.

use super::pixels::from_bgr;
use image::RgbImage;
use opencv::core::Mat;
use opencv::prelude::*;
use opencv::videoio::{CAP_ANY, CAP_FFMPEG, CAP_PROP_FPS, CAP_PROP_FRAME_COUNT, VideoCapture};
use std::path::Path;

const USUAL_RATE: f64 = 30.0;

pub struct Video {
    capture: VideoCapture,
    frames_per_second: f64,
    looks_per_second: f64,
    position: u64,
}

impl Video {
    pub fn open(path: &Path, looks_per_second: f64) -> Result<Self, String> {
        let refuse = |cause: &dyn std::fmt::Display| {
            format!(
                "cannot read {} as a video: {cause}; give an MP4, MOV, MKV or AVI file, or a folder of photos",
                path.display()
            )
        };
        // The full name of a file that exists cannot be mistaken for an address.
        let file = path.canonicalize().map_err(|cause| refuse(&cause))?;
        let name = file.to_str().ok_or_else(|| refuse(&"its name is not valid text"))?;
        let has_ffmpeg = opencv::videoio::has_backend(opencv::videoio::VideoCaptureAPIs::CAP_FFMPEG).unwrap_or(false);
        let capture = VideoCapture::from_file(name, if has_ffmpeg { CAP_FFMPEG } else { CAP_ANY }).ok();
        let capture =
            capture.filter(|it| it.is_opened().unwrap_or(false)).ok_or_else(|| refuse(&"its format is not known"))?;
        let rate = capture.get(CAP_PROP_FPS).ok().filter(|rate| (0.01..=1000.0).contains(rate));
        Ok(Self { capture, frames_per_second: rate.unwrap_or(USUAL_RATE), looks_per_second, position: 0 })
    }

    pub fn frames_per_second(&self) -> f64 {
        self.frames_per_second
    }

    /// As the file states it; 0 if it does not.
    pub fn frame_count(&self) -> u64 {
        self.capture.get(CAP_PROP_FRAME_COUNT).map_or(0, |count| count as u64)
    }

    /// How many frames have been read or skipped.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The time of the next frame.
    pub fn seconds(&self) -> f64 {
        self.position as f64 / self.frames_per_second
    }

    /// Passes over a frame, for less than the cost of reading it. False at the end.
    pub fn skip(&mut self) -> bool {
        let more = self.capture.grab().unwrap_or(false);
        self.position += u64::from(more);
        more
    }

    /// The next frame, with its time in seconds from the start. Those before the next look are then passed over.
    pub fn next_look(&mut self) -> Option<(f64, RgbImage)> {
        let (seconds, mut bgr) = (self.seconds(), Mat::default());
        if !self.skip() || !self.capture.retrieve(&mut bgr, 0).ok()? {
            return None;
        }
        for _ in 1..(self.frames_per_second / self.looks_per_second) as u32 {
            self.skip();
        }
        Some((seconds, from_bgr(&bgr)?))
    }
}
