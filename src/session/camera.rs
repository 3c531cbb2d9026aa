//! What a game knows of the camera that watches it.

use super::{News, Preview, Wake};
use crate::vision::calib::Calibration;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

/// It hands over a picture each time the table comes to rest.
pub trait Camera: Send {
    fn state(&self) -> CameraState;

    /// Looks only at this table from now on, and hands over the next rest even if nothing has changed.
    fn follow(&self, table: &Calibration);

    /// Shows the newest picture only, with no queue behind it.
    fn stop_following(&self);

    fn take_still(&self) -> Option<Arc<Preview>>;

    /// What was passed over or missed, once.
    fn take_news(&self) -> Vec<News>;

    /// Whether each new frame is worth waking the window for.
    fn set_shown(&self, shown: bool);

    fn fix_controls(&self, is_fixed: bool);

    fn refocus(&self);

    /// A video again from its start. `None` for any other source.
    fn rewound(&self, wake: &Wake) -> Option<Box<dyn Camera>>;
}

#[derive(Clone)]
pub struct CameraState {
    pub origin: Origin,
    pub status: Status,
    /// Something is moving over the table.
    pub moving: bool,
    pub held: Held,
    pub newest: Option<Arc<Preview>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Starting,
    Live,
    /// It is tried again by itself.
    Lost(CameraError),
    Ended,
}

/// How focus, exposure and white balance stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Held {
    pub locked: Vec<&'static str>,
    /// They are settling or being locked, and no picture comes meanwhile.
    pub is_adjusting: bool,
    pub can_refocus: bool,
}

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
