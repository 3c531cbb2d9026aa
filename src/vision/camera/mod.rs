//! Live sources of photos: a webcam, a phone's stream, a video file or a watched folder.

mod address;
mod controls;
mod device;
mod feed;
mod folder;
mod raw;
#[cfg(test)]
pub mod scripted;
mod stream;
mod video;

pub use device::{Device, devices};
pub use feed::{Feed, Status};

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
    #[error("cannot start camera \"{name}\": {cause}; close other programs that use it, and check that you may use it")]
    Open { name: String, cause: String },
    #[error("camera \"{name}\" has no {width}x{height} mode; see `tablesight cameras` for those that it has")]
    NoSuchMode { name: String, width: u32, height: u32 },
    #[error("the camera stopped sending pictures ({0}); check its cable")]
    Unplugged(String),
    #[error("no picture came for {0:.0} seconds; unplug the camera and plug it in again, or restart its app")]
    Hung(f32),
    #[error("the pictures arrive damaged ({0}); try another USB socket or a shorter cable")]
    Garbled(String),
    #[error("\"{0}\" is not a stream's address; it should look like http://192.168.1.20:8080/video")]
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
        let device = match typed {
            None => devices.first().ok_or(CameraError::NoCamera)?,
            Some(typed) => device::named(&devices, typed).ok_or_else(|| CameraError::Absent(typed.into()))?,
        };
        Ok(Self::Device { name: device.name.clone(), index: device.index, size })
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
            (Self::Device { name, size, .. }, Self::Device { name: other, size: its, .. }) => {
                name == other && size == its
            }
            _ => self.public() == other.public(),
        }
    }

    fn open(&self) -> Result<Box<dyn Source>, CameraError> {
        Ok(match self {
            Self::Device { name, index, size } => device::open(name, *index, *size)?,
            Self::Stream { url } => Box::new(stream::Stream::open(url, stream::PATIENCE)?),
            Self::Video { path } => Box::new(video::Playback::open(path)?),
            Self::Folder { path } => Box::new(folder::Watched::open(path)?),
        })
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Device { name, .. } => f.write_str(name),
            Self::Stream { url } => f.write_str(&address::shown(url)),
            Self::Video { path } | Self::Folder { path } => {
                write!(f, "{}", path.file_name().map_or(path.as_path(), Path::new).display())
            }
        }
    }
}

/// What one step of a source gives.
enum Delivery {
    /// A live picture, which a newer one replaces.
    Live(Raw),
    /// A picture that someone chose to take, which is never dropped.
    Still(Raw),
    /// Nothing new, and nothing wrong.
    Idle,
    End,
}

/// An open source. It lives on the capture thread, where it may block, fail or panic.
trait Source {
    fn step(&mut self) -> Result<Delivery, CameraError>;

    /// Which of focus, exposure and white balance are held fixed.
    fn locked(&self) -> Vec<&'static str> {
        Vec::new()
    }
}
