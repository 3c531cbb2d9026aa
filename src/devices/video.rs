//! A video file, played no faster than its own speed, as if it were a camera.

use super::opencv::open_film;
use super::{CameraError, Delivery, Film, Raw, Source};
use std::path::Path;
use std::time::{Duration, Instant};

const LONGEST_SLEEP: Duration = Duration::from_millis(250);

pub struct Playback {
    video: Box<dyn Film>,
    started: Instant,
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self, CameraError> {
        Ok(Self { video: open_film(path).map_err(CameraError::File)?, started: Instant::now() })
    }
}

impl Source for Playback {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        let early = self.video.seconds().unwrap_or(0.0) - self.started.elapsed().as_secs_f64();
        if let Ok(early) = Duration::try_from_secs_f64(early) {
            std::thread::sleep(early.min(LONGEST_SLEEP));
            return Ok(Delivery::Idle);
        }
        Ok(match self.video.next_look() {
            Some(frame) => Delivery::Filmed(Raw::Pixels(frame.pixels), frame.seconds),
            None => Delivery::End(self.video.early_end()),
        })
    }
}

pub struct Unpaced<Frames>(pub Frames);

impl<Frames: Iterator<Item = (Vec<u8>, [f64; 2])>> Source for Unpaced<Frames> {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        Ok(self.0.next().map_or(Delivery::End(None), |(jpeg, seconds)| Delivery::Filmed(Raw::Jpeg(jpeg), seconds)))
    }
}
