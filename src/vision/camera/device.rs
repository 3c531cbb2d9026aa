//! Webcams: through nokhwa, but on macOS through OpenCV, since nokhwa aborts there on many common cameras.

use super::controls::{self, Lock};
use super::{CameraError, Delivery, Raw, Source};
use crate::vision::cv::capture::Capture;
use nokhwa::Camera;
use nokhwa::utils::{
    ApiBackend, CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType, frame_formats,
};
use serde::Serialize;
use std::cmp::Reverse;
use std::time::{Duration, Instant};

const THROUGH_OPENCV: bool = cfg!(target_os = "macos");
/// How long a camera's automatic focus and exposure get to settle before they are locked.
const WARM_UP: Duration = Duration::from_millis(1500);
const LISTING_PATIENCE: Duration = Duration::from_secs(8);
/// Slower than this, an update cannot follow within a second of stillness.
const LEAST_FPS: u32 = 5;
const IDEAL_FPS: u32 = 15;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Device {
    pub index: u32,
    pub name: String,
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
            if !sizes.contains(&[mode.width, mode.height]) {
                sizes.push([mode.width, mode.height]);
            }
        }
        sizes
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mode {
    pub width: u32,
    pub height: u32,
    pub fps: u32,
    pub format: String,
}

/// Every camera, once each. Each is asked on a thread of its own, so one that hangs hides no other.
pub fn devices() -> Vec<Device> {
    let deadline = Instant::now() + LISTING_PATIENCE;
    let asked: Vec<_> = (nodes().into_iter())
        .map(|(index, name)| {
            let (reply, answer) = std::sync::mpsc::channel();
            std::thread::spawn(move || reply.send(if THROUGH_OPENCV { Ok(Vec::new()) } else { formats(index) }));
            (index, name, answer)
        })
        .collect();
    let answers = asked.into_iter().map(|(index, name, answer)| {
        let formats = answer.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        (index, name, formats.unwrap_or_else(|_| Err("it does not answer".into())))
    });
    once_each(answers.collect())
}

/// Linux lists a webcam's metadata node beside its video node, under the same name, and it has no format to offer.
fn once_each(answers: Vec<(u32, String, Result<Vec<CameraFormat>, String>)>) -> Vec<Device> {
    let works = |name: &str| answers.iter().any(|(_, other, formats)| other == name && formats.is_ok());
    let mut devices: Vec<Device> = Vec::new();
    for (index, name, formats) in &answers {
        let no_pictures =
            formats.as_ref().is_err_and(|cause| cause.contains("Fufill") || cause.contains("FrameFormat"));
        if formats.is_err() && (no_pictures || works(name) || devices.iter().any(|listed| listed.name == *name)) {
            continue;
        }
        let mode = |format: &CameraFormat| Mode {
            width: format.width(),
            height: format.height(),
            fps: format.frame_rate(),
            format: format.format().to_string(),
        };
        let modes = formats.iter().flatten().map(mode).collect();
        devices.push(Device { index: *index, name: name.clone(), modes, problem: formats.clone().err() });
    }
    devices
}

/// The camera with that number, or with that in its name.
pub fn named<'a>(devices: &'a [Device], typed: &str) -> Option<&'a Device> {
    match typed.trim_start_matches("/dev/video").parse::<u32>() {
        Ok(index) if typed.len() < 3 || typed.starts_with('/') => devices.iter().find(|device| device.index == index),
        _ => devices.iter().find(|device| device.name.to_lowercase().contains(&typed.to_lowercase())),
    }
}

fn nodes() -> Vec<(u32, String)> {
    let listed = nokhwa::query(ApiBackend::Auto).unwrap_or_default();
    let mut nodes: Vec<_> = (listed.iter().zip(0..))
        .map(|(info, place)| (info.index().as_index().unwrap_or(place), info.human_name().trim().to_owned()))
        .collect();
    nodes.sort();
    nodes
}

fn connect(index: u32, format: RequestedFormatType) -> Result<Camera, String> {
    Camera::new(CameraIndex::Index(index), RequestedFormat::with_formats(format, frame_formats()))
        .map_err(|error| error.to_string())
}

fn formats(index: u32) -> Result<Vec<CameraFormat>, String> {
    let mut camera = connect(index, RequestedFormatType::None)?;
    camera.compatible_camera_formats().map(best_first).map_err(|error| error.to_string())
}

/// The most pixels at a usable rate. Left to itself nokhwa takes an uncompressed mode that crawls.
fn best_first(mut formats: Vec<CameraFormat>) -> Vec<CameraFormat> {
    formats.sort_by_key(|format| {
        (
            format.frame_rate() < LEAST_FPS,
            format.format() == FrameFormat::GRAY,
            Reverse((format.width() * format.height(), format.width())),
            format.format() != FrameFormat::MJPEG,
            format.frame_rate().abs_diff(IDEAL_FPS),
            (format.format(), format.frame_rate()),
        )
    });
    formats.dedup();
    formats
}

pub fn open(name: &str, index: u32, size: Option<[u32; 2]>) -> Result<Box<dyn Source>, CameraError> {
    let mut candidates: Vec<u32> = nodes().into_iter().filter(|node| node.1 == name).map(|node| node.0).collect();
    candidates.sort_by_key(|&candidate| candidate != index);
    let mut first_failure = None;
    for candidate in candidates {
        let opened: Result<Box<dyn Source>, _> = if THROUGH_OPENCV {
            let capture =
                Capture::open(candidate, size).map_err(|cause| CameraError::Open { name: name.into(), cause });
            capture.map(|capture| Box::new(capture) as _)
        } else {
            Webcam::open(name, candidate, size).map(|webcam| Box::new(webcam) as _)
        };
        match opened {
            Ok(source) => return Ok(source),
            Err(error) => first_failure = first_failure.or(Some(error)),
        }
    }
    Err(first_failure.unwrap_or_else(|| CameraError::Absent(name.into())))
}

struct Webcam {
    camera: Camera,
    /// When to lock the controls; no picture is given before.
    warm_at: Option<Instant>,
    locks: Vec<Lock>,
}

impl Webcam {
    fn open(name: &str, index: u32, size: Option<[u32; 2]>) -> Result<Self, CameraError> {
        let cannot = |cause| CameraError::Open { name: name.into(), cause };
        let mut formats = formats(index).map_err(cannot)?;
        if let Some([width, height]) = size {
            formats.retain(|format| [format.width(), format.height()] == [width, height]);
            if formats.is_empty() {
                return Err(CameraError::NoSuchMode { name: name.into(), width, height });
            }
        }
        // A listed mode can still be refused, as when the USB bus is short of bandwidth.
        let mut cause = String::from("it offers no picture format that we read");
        for format in formats {
            let started = connect(index, RequestedFormatType::Exact(format))
                .and_then(|mut camera| camera.open_stream().map(|()| camera).map_err(|error| error.to_string()));
            match started {
                Ok(camera) => return Ok(Self { camera, warm_at: Some(Instant::now() + WARM_UP), locks: Vec::new() }),
                Err(refusal) => cause = refusal,
            }
        }
        Err(cannot(cause))
    }
}

fn read(camera: &mut Camera) -> Result<Raw, CameraError> {
    let frame = camera.frame().map_err(|error| CameraError::Unplugged(error.to_string()))?;
    let size = [frame.resolution().width(), frame.resolution().height()];
    Ok(Raw::Buffer { format: frame.source_frame_format(), size, bytes: frame.buffer().to_vec() })
}

fn brightness(camera: &mut Camera) -> Option<f64> {
    // The driver queues four frames, which were taken before any change of setting.
    let photo = (0..6).map(|_| read(camera)).last()?.ok()?.decode().ok()?;
    let samples = photo.pixels.as_raw().iter().step_by(101);
    Some(samples.clone().map(|&value| f64::from(value)).sum::<f64>() / samples.count() as f64)
}

impl Source for Webcam {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        let raw = read(&mut self.camera)?;
        let Some(warm_at) = self.warm_at else { return Ok(Delivery::Live(raw)) };
        if Instant::now() >= warm_at {
            self.locks = controls::lock(&mut self.camera, brightness);
            self.warm_at = None;
        }
        Ok(Delivery::Idle)
    }

    fn locked(&self) -> Vec<&'static str> {
        self.locks.iter().map(|lock| lock.name).collect()
    }
}

impl Drop for Webcam {
    /// The settings outlive the program, and the next video call would inherit them.
    fn drop(&mut self) {
        for lock in self.locks.drain(..) {
            lock.release(&mut self.camera);
        }
    }
}

impl Source for Capture {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        self.read().map(|pixels| Delivery::Live(Raw::Pixels(pixels))).map_err(CameraError::Unplugged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use FrameFormat::{MJPEG, YUYV};

    #[test]
    fn the_best_mode_is_the_largest_that_is_quick_enough() {
        let modes = [(640, 480, YUYV, 30), (2304, 1536, YUYV, 2), (1920, 1080, YUYV, 5), (1920, 1080, MJPEG, 30)];
        let modes = modes.map(|(width, height, format, fps)| CameraFormat::new_from(width, height, format, fps));
        assert_eq!(best_first(modes.to_vec()), [modes[3], modes[2], modes[0], modes[1]]);
    }

    #[test]
    fn a_camera_is_listed_once_and_one_that_cannot_be_opened_says_why() {
        let modes = || Ok(vec![CameraFormat::new_from(1920, 1080, MJPEG, 30)]);
        let listed = once_each(vec![
            (0, "C920".into(), modes()),
            (1, "C920".into(), Err("Failed to Fufill".into())),
            (2, "C920".into(), modes()),
            (4, "Brio".into(), Err("Permission denied".into())),
            (5, "Brio".into(), Err("Permission denied".into())),
        ]);
        let seen: Vec<_> = listed.iter().map(|device| (device.index, device.problem.as_deref())).collect();
        assert_eq!(seen, [(0, None), (2, None), (4, Some("Permission denied"))]);
        let mode = serde_json::json!({ "width": 1920, "height": 1080, "fps": 30, "format": "MJPEG" });
        let for_scripts = serde_json::json!({ "index": 0, "name": "C920", "modes": [mode], "problem": null });
        assert_eq!(serde_json::json!(listed[0]), for_scripts);
        let found = ["2", "/dev/video4", "brio", "920", "7"].map(|typed| named(&listed, typed).map(|d| d.index));
        assert_eq!(found, [Some(2), Some(4), Some(4), Some(0), None]);
    }
}
