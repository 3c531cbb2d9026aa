//! A video file, played at its own speed as if it were a camera.

use super::{CameraError, Raw, Source, Step};
use crate::vision::cv::Video;
use std::path::Path;
use std::time::{Duration, Instant};

/// Frames closer together than this are passed over undecoded.
const LEAST_GAP_SECONDS: f64 = 0.1;

pub struct Playback {
    video: Video,
    started: Instant,
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self, CameraError> {
        Ok(Self { video: Video::open(path).map_err(CameraError::File)?, started: Instant::now() })
    }
}

impl Source for Playback {
    fn step(&mut self) -> Result<Step, CameraError> {
        let Some((seconds, pixels)) = self.video.next_frame() else { return Ok(Step::End) };
        let early = (seconds - self.started.elapsed().as_secs_f64()).min(1.0);
        std::thread::sleep(Duration::try_from_secs_f64(early).unwrap_or_default());
        for _ in 1..(self.video.frames_per_second() * LEAST_GAP_SECONDS).min(100.0) as u32 {
            self.video.skip();
        }
        Ok(Step::Live(Raw::Pixels(pixels)))
    }
}
