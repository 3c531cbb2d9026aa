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

pub use feed::{Feed, Picture, Status, close_all};
pub use film::{Film, Filmed};
pub use webcam::Device;
#[cfg(test)]
pub use webcam::pretend;

use address::Address;
use raw::Raw;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CameraError {
    #[error("no camera is connected; plug one in, or use a phone's stream, a video or a folder of photos")]
    NoCamera,
    #[error("camera \"{0}\" is not connected; check its cable, or see `tablesight cameras`")]
    Absent(String),
    #[error("cannot start camera \"{name}\": {cause}")]
    Open { name: String, cause: String },
    #[error("camera \"{name}\" has no {width}x{height} mode; see `tablesight cameras` for those that it has")]
    NoSuchMode { name: String, width: u32, height: u32 },
    #[error("the camera stopped sending pictures ({0}); check its cable")]
    Unplugged(String),
    #[error("no picture came for {0:.0} seconds; unplug the camera and plug it in again, or restart its app")]
    Hung(f32),
    #[error("the pictures arrive damaged ({0}); try another USB socket or a shorter cable")]
    Garbled(String),
    #[error(
        "\"{0}\" is not a stream's address; it should look like http://192.168.1.20:8080/video, with any / in a password written %2F"
    )]
    BadAddress(String),
    #[error("cannot read the stream at {address}: {cause}")]
    Stream { address: String, cause: String },
    #[error("cannot watch {}: {cause}; check that the folder is still there", path.display())]
    Folder { path: PathBuf, cause: String },
    /// A file that could not be read, in its reader's own words.
    #[error("{0}")]
    File(String),
    #[error("there are no more pictures; choose another source")]
    Ended,
}

/// Where pictures come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Origin {
    /// Found again by `name`, since a camera that is plugged back in may get another `index`.
    Device {
        name: String,
        index: u32,
        size: Option<[u32; 2]>,
        /// Tells it from another camera of the same name.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bus: Option<String>,
    },
    Stream {
        url: String,
    },
    Video {
        path: PathBuf,
    },
    Folder {
        path: PathBuf,
    },
}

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

/// How focus, exposure and white balance stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Held {
    pub locked: Vec<&'static str>,
    /// They are settling or being locked, and no picture comes meanwhile.
    pub is_adjusting: bool,
    pub can_refocus: bool,
}

/// An open source. It lives on the capture thread, where it may block, fail or panic.
trait Source {
    fn step(&mut self) -> Result<Delivery, CameraError>;

    fn hold(&mut self, _: Hold) {}

    fn held(&self) -> Held {
        Held::default()
    }
}
