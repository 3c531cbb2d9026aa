//! A video file, played at its own speed as if it were a camera.

use super::{CameraError, Delivery, Raw, Source};
use crate::vision::cv::Video;
use std::path::Path;
use std::time::{Duration, Instant};

const LOOKS_PER_SECOND: f64 = 10.0;

pub struct Playback {
    video: Video,
    started: Instant,
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self, CameraError> {
        Ok(Self { video: Video::open(path, LOOKS_PER_SECOND).map_err(CameraError::File)?, started: Instant::now() })
    }
}

impl Source for Playback {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        let Some((seconds, pixels)) = self.video.next_look() else { return Ok(Delivery::End) };
        let early = (seconds - self.started.elapsed().as_secs_f64()).min(1.0);
        std::thread::sleep(Duration::try_from_secs_f64(early).unwrap_or_default());
        Ok(Delivery::Live(Raw::Pixels(pixels)))
    }
}
