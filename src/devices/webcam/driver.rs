//! What is asked of the system's camera driver. Everything above this is tested against a pretend one.

use crate::devices::Raw;
use crate::devices::raw::Encoding;
use serde::Serialize;
use std::io;
use std::time::Duration;

pub trait Driver: Send + Sync {
    /// The number and name of everything that may be a camera.
    fn nodes(&self) -> Vec<(u32, String)>;

    /// It changes nothing, and works while another program has the camera.
    fn open(&self, index: u32) -> io::Result<Box<dyn Node>>;
}

pub trait Node {
    /// Where it is plugged in, if the system says.
    fn bus(&self) -> Option<String> {
        None
    }

    /// Those that we can decode. `None` if it is no camera, as the metadata node beside a webcam is not.
    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>>;

    /// Ends any stream, and claims the camera and its share of the bus for a new one.
    fn start(&mut self, mode: &Mode) -> io::Result<()>;

    /// `None` if none comes within `patience`.
    fn frame(&mut self, patience: Duration) -> io::Result<Option<Frame>>;

    /// By V4L2's numbers.
    fn control(&self, _id: u32) -> io::Result<i64> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn set_control(&self, _id: u32, _value: i64) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

pub enum Frame {
    Whole(Raw),
    /// The driver says that part of it was lost.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only V4L2 says so"))]
    Torn,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mode {
    pub width: u32,
    pub height: u32,
    /// To the nearest whole number, and at least 1.
    pub fps: u32,
    pub format: Encoding,
    /// The seconds between frames, as the driver's own fraction.
    #[serde(skip)]
    pub interval: [u32; 2],
}

impl Mode {
    pub fn new([width, height]: [u32; 2], format: Encoding, interval: [u32; 2]) -> Self {
        let fps = (f64::from(interval[1]) / f64::from(interval[0].max(1))).round().max(1.0) as u32;
        Self { width, height, fps, format, interval }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }
}
