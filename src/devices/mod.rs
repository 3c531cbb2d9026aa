//! Sources of photos, such as a webcam, a phone's stream, a video file or a watched folder, and all that needs OpenCV.

mod address;
mod chessboard;
mod feed;
mod film;
mod folder;
#[cfg_attr(not(feature = "opencv"), path = "without_opencv.rs")]
pub mod opencv;
mod raw;
#[cfg(test)]
pub mod scripted;
mod stream;
mod video;
mod webcam;

pub use feed::{Feed, Picture, close_all};
pub use film::{Film, Filmed};
pub use webcam::Device;
#[cfg(test)]
pub use webcam::pretend;

use crate::session::{CameraError, Held, Origin, Status};
use address::Address;
use raw::Raw;
use std::path::Path;

impl Origin {
    /// What a player typed: an address, a folder, a video file, or a camera's number or part of its name.
    /// With nothing typed, the first camera.
    pub fn find(typed: Option<&str>, size: Option<[u32; 2]>) -> Result<Self, CameraError> {
        let typed = typed.map(str::trim);
        match typed {
            Some(url) if url.contains("://") => return Self::stream(url),
            Some(path) if Path::new(path).is_dir() => return Ok(Self::Folder { path: path.into() }),
            Some(path) if Path::new(path).is_file() => return Ok(Self::Video { path: path.into() }),
            Some(url) if address::has_port_or_login(url) => return Self::stream(url),
            _ => {}
        }
        let devices = devices();
        let Some(typed) = typed else { return Ok(devices.first().ok_or(CameraError::NoCamera)?.origin(size)) };
        match webcam::named(&devices, typed) {
            Some(device) => Ok(device.origin(size)),
            None if address::has_local_host(typed) => Self::stream(typed),
            None => Err(CameraError::Absent(typed.into())),
        }
    }

    pub fn stream(url: &str) -> Result<Self, CameraError> {
        Address::parse(url).map(|_| Self::Stream { url: url.trim().into() })
    }

    /// The same source with no password in it, fit to show or to store.
    pub fn public(&self) -> Self {
        match self {
            Self::Stream { url } => Self::Stream { url: address::without_login(url) },
            other => other.clone(),
        }
    }

    /// Whether the two see the same view. A camera's number changes when it is plugged in again, so it counts for nothing.
    pub fn is_same_source(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Device { name, size, bus, .. }, Self::Device { name: other, size: its, bus: its_bus, .. }) => {
                name == other && size == its && (bus == its_bus || bus.is_none() || its_bus.is_none())
            }
            _ => self.public() == other.public(),
        }
    }
}

/// Every webcam, once each. Listing changes nothing, and works while they are in use.
pub fn devices() -> Vec<Device> {
    webcam::list(&webcam::system_driver())
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Device { name, bus: Some(bus), .. } => write!(f, "{name} ({bus})"),
            Self::Device { name, .. } => f.write_str(name),
            Self::Stream { url } => f.write_str(&address::shown(url)),
            Self::Video { path } | Self::Folder { path } => {
                write!(f, "{}", path.file_name().map_or(path.as_path(), Path::new).display())
            }
        }
    }
}

/// Waits for a camera's next picture.
type NextFrame = Box<dyn FnMut() -> Result<image::RgbImage, String>>;

/// What one step of a source gives.
enum Delivery {
    /// A live picture, which a newer one replaces.
    Live(Raw),
    /// A picture that someone chose to take, which is never dropped.
    Still(Raw),
    /// A video's frame, with the times between which it is shown. None is dropped.
    Filmed(Raw, [f64; 2]),
    /// Nothing new, and nothing wrong.
    Idle,
    /// With what to tell the players, if it came early.
    End(Option<String>),
}

/// What is asked of focus, exposure and white balance.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    Auto,
    /// With how often it has been refocused.
    Fixed(u32),
}

/// An open source. It lives on the capture thread, where it may block, fail or panic.
trait Source {
    fn step(&mut self) -> Result<Delivery, CameraError>;

    fn hold(&mut self, _: Hold) {}

    fn held(&self) -> Held {
        Held::default()
    }
}
