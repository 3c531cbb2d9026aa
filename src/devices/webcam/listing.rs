//! Which cameras there are, and which of them a player means.

use super::driver::{Driver, Mode};
use crate::devices::Origin;
use crate::devices::raw::Encoding;
use serde::Serialize;
use std::cmp::Reverse;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(8);
/// Slower than this, an update cannot follow within a second of stillness.
const LEAST_FPS: u32 = 5;
const IDEAL_FPS: u32 = 15;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Device {
    pub index: u32,
    pub name: String,
    /// Where it is plugged in, if another camera has the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bus: Option<String>,
    /// The best first, which is the one used unless another size is asked for.
    pub modes: Vec<Mode>,
    /// Why it cannot be opened just now.
    pub problem: Option<String>,
}

impl Device {
    /// Each picture size once, the best first.
    pub fn sizes(&self) -> Vec<[u32; 2]> {
        let mut sizes = Vec::new();
        for mode in &self.modes {
            if !sizes.contains(&mode.size()) {
                sizes.push(mode.size());
            }
        }
        sizes
    }

    pub fn origin(&self, size: Option<[u32; 2]>) -> Origin {
        Origin::Device { name: self.name.clone(), index: self.index, size, bus: self.bus.clone() }
    }
}

/// Every camera, once each. Each is asked on a thread of its own, so one that hangs hides no other.
pub fn list(driver: &Arc<dyn Driver>) -> Vec<Device> {
    let deadline = Instant::now() + PATIENCE;
    let ask = |(index, name): (u32, String)| {
        let ((reply, answer), driver) = (std::sync::mpsc::channel(), driver.clone());
        std::thread::spawn(move || reply.send(driver.open(index).and_then(|mut it| Ok((it.bus(), it.modes()?)))));
        (index, name, answer)
    };
    let mut devices: Vec<Device> = Vec::new();
    for (index, name, answer) in Vec::from_iter(driver.nodes().into_iter().map(ask)) {
        let answer = answer.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        let (bus, modes, problem) = match answer.unwrap_or_else(|_| Err(io::Error::other("it does not answer"))) {
            Ok((_, None)) => continue,
            Ok((bus, Some(modes))) if modes.is_empty() => (bus, modes, Some(explain(&ErrorKind::Unsupported.into()))),
            Ok((bus, Some(modes))) => (bus, best_first(modes), None),
            // Most likely the metadata node of the one before.
            Err(_) if devices.iter().any(|listed| listed.name == name) => continue,
            Err(cause) => (None, Vec::new(), Some(explain(&cause))),
        };
        devices.push(Device { index, name, bus, modes, problem });
    }
    let buses: Vec<_> = devices.iter().map(|device| (device.name.clone(), device.bus.clone())).collect();
    for device in &mut devices {
        device.bus.take_if(|own| !buses.iter().any(|(name, bus)| *name == device.name && bus.as_ref() != Some(own)));
    }
    devices
}

/// Why a camera will not open or start, and the cure.
pub fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        ErrorKind::ResourceBusy => "another program is using it; close that, such as a video call".into(),
        ErrorKind::PermissionDenied if !cfg!(target_os = "linux") => {
            "it is not allowed; turn it on for this program in the system's settings, under Privacy, Camera".into()
        }
        ErrorKind::PermissionDenied => "you may not use it; join the group \"video\", and log in again".into(),
        ErrorKind::StorageFull => "its USB bus is full; choose a smaller picture, or plug it in with no hub".into(),
        ErrorKind::Unsupported => "it offers no picture format that tablesight reads; use another camera".into(),
        _ => format!("{cause}; close other programs that use it, or plug it in again"),
    }
}

/// The most pixels at a usable rate, compressed if it can be.
pub fn best_first(mut modes: Vec<Mode>) -> Vec<Mode> {
    modes.sort_by_key(|mode| {
        (
            mode.fps < LEAST_FPS,
            mode.format == Encoding::Gray,
            Reverse((u64::from(mode.width) * u64::from(mode.height), mode.width)),
            mode.format != Encoding::Mjpeg,
            mode.fps.abs_diff(IDEAL_FPS),
            (mode.format, mode.fps),
        )
    });
    modes.dedup();
    modes
}

/// The camera with that number, that device file or a link to it, or with that in its name.
pub fn named<'a>(devices: &'a [Device], typed: &str) -> Option<&'a Device> {
    let linked = Path::new(typed).read_link().ok().and_then(|file| Some(file.file_name()?.to_str()?.to_owned()));
    let number = match &linked {
        Some(file) => file.strip_prefix("video"),
        None => typed.strip_prefix("/dev/video").or(Some(typed).filter(|typed| typed.len() < 3)),
    };
    match number.and_then(|number| number.parse::<u32>().ok()) {
        Some(index) => devices.iter().find(|device| device.index == index),
        None => devices.iter().find(|device| device.name.to_lowercase().contains(&typed.to_lowercase())),
    }
}
