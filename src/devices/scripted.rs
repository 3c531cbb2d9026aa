//! A source that does what a test tells it, faults included.

use super::feed::Timing;
use super::{CameraError, Delivery, Feed, Raw, Source};
use crate::vision::photo::Photo;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub enum Cue {
    /// A live frame with these bytes.
    Frame(Vec<u8>),
    /// A photo that someone took.
    Photo(Vec<u8>),
    Unplug,
    Hang,
    Panic,
    End,
}

#[derive(Clone, Default)]
pub struct Script(Arc<Mutex<VecDeque<Cue>>>);

impl Script {
    pub fn start() -> (Self, Feed) {
        let script = Self::default();
        let source = script.clone();
        let timing = Timing { patience: Duration::from_secs(2), retry: Duration::from_millis(5) };
        (script, Feed::from_opener(Arc::new(move || Ok(Box::new(source.clone()))), timing))
    }

    /// Keeps a live camera going: it shows this frame next, unless something is still to come.
    pub fn repeat(&self, jpeg: &[u8]) {
        let mut cues = self.0.lock().unwrap();
        if cues.is_empty() {
            cues.push_back(Cue::Frame(jpeg.to_vec()));
        }
    }

    pub fn play(&self, cues: impl IntoIterator<Item = Cue>) {
        self.0.lock().unwrap().extend(cues);
    }
}

impl Source for Script {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        let cue = self.0.lock().unwrap().pop_front();
        match cue {
            Some(Cue::Frame(bytes)) => Ok(Delivery::Live(Raw::Jpeg(bytes))),
            Some(Cue::Photo(bytes)) => Ok(Delivery::Still(Raw::Jpeg(bytes))),
            Some(Cue::Unplug) => Err(CameraError::Unplugged("no such device".into())),
            Some(Cue::Hang) => loop {
                std::thread::park();
            },
            // With no message or backtrace, which could take longer than the feed waits.
            Some(Cue::Panic) => std::panic::resume_unwind(Box::new(())),
            Some(Cue::End) => Ok(Delivery::End(None)),
            None => {
                std::thread::sleep(Duration::from_millis(10));
                Ok(Delivery::Idle)
            }
        }
    }
}

/// Waits for another thread. The limit only ends a test that would otherwise hang.
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(300);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn grey_jpeg(grey: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let picture = image::RgbImage::from_pixel(64, 48, image::Rgb([grey; 3]));
    image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 95).encode_image(&picture).unwrap();
    bytes
}

pub fn grey_of(photo: &Photo) -> u8 {
    photo.pixels.get_pixel(5, 5).0[1]
}
