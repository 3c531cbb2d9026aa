//! A webcam from the moment that it is claimed until it is put back as it was found.

use super::controls::Controls;
use super::driver::{Driver, Frame, Mode, Node};
use super::impression::Impression;
use super::listing::{best_first, explain};
use crate::devices::{CameraError, Delivery, Held, Hold, Source};
use std::io::{self, ErrorKind};
use std::time::Duration;

/// Short, so that closing never waits long for a camera that has stalled.
const WAIT: Duration = Duration::from_millis(200);
/// A stream that is silent this long is started again. One that has given nothing yet gets longer, and is then given up.
const STALL: Duration = Duration::from_secs(3);
const SLOWEST_START: Duration = Duration::from_secs(10);
const MOST_TORN_SECONDS: u32 = 10;
/// When the picture size is changed, our own earlier stream takes a moment to end.
const TRIES_WHILE_BUSY: u32 = 10;

/// The camera that the players chose.
#[derive(Clone)]
pub struct Wanted {
    pub name: String,
    pub index: u32,
    pub size: Option<[u32; 2]>,
    /// If given, no camera that is plugged in elsewhere will do.
    pub bus: Option<String>,
}

pub struct Webcam {
    node: Box<dyn Node>,
    name: String,
    mode: Mode,
    controls: Controls,
    /// Since the stream was last started.
    has_given: bool,
    silence: Duration,
    torn_in_a_row: u32,
}

impl Webcam {
    /// Among cameras of one name, `wanted` is then tied to the one that it opened.
    pub fn open(driver: &dyn Driver, wanted: &mut Wanted) -> Result<Self, CameraError> {
        let name = wanted.name.clone();
        let mut nodes: Vec<u32> = driver.nodes().into_iter().filter(|it| it.1 == name).map(|it| it.0).collect();
        nodes.sort_by_key(|index| *index != wanted.index);
        let (mut cameras, mut refusal) = (Vec::new(), None);
        for index in nodes {
            match driver.open(index).and_then(|mut node| Ok(node.modes()?.map(|modes| (node, modes)))) {
                Ok(camera) => {
                    cameras.extend(camera.filter(|(node, _)| wanted.bus.is_none() || node.bus() == wanted.bus))
                }
                Err(cause) => refusal = refusal.or(Some(cannot_start(&name, &cause))),
            }
        }
        let has_twin = cameras.len() > 1;
        let (mut node, mut modes) =
            cameras.into_iter().next().ok_or(refusal.unwrap_or(CameraError::Absent(name.clone())))?;
        if has_twin {
            wanted.bus = node.bus();
        }
        if let Some([width, height]) = wanted.size {
            modes.retain(|mode| mode.size() == [width, height]);
            if modes.is_empty() {
                return Err(CameraError::NoSuchMode { name, width, height });
            }
        }
        let mode = start_best(&mut *node, best_first(modes)).map_err(|cause| cannot_start(&name, &cause))?;
        let controls = Controls::take_over(&*node, mode.fps);
        Ok(Self { node, name, mode, controls, has_given: false, silence: Duration::ZERO, torn_in_a_row: 0 })
    }

    fn bear_silence(&mut self) -> Result<Delivery, CameraError> {
        self.silence += WAIT;
        if !self.has_given && self.silence > SLOWEST_START {
            return Err(CameraError::Hung(SLOWEST_START.as_secs_f32()));
        }
        if self.has_given && self.silence > STALL + 2 * Duration::from_secs(1) / self.mode.fps {
            (self.has_given, self.silence) = (false, Duration::ZERO);
            self.node.start(&self.mode).map_err(|cause| cannot_start(&self.name, &cause))?;
        }
        Ok(Delivery::Idle)
    }
}

fn cannot_start(name: &str, cause: &io::Error) -> CameraError {
    CameraError::Open { name: name.into(), cause: explain(cause) }
}

/// A listed mode can still be refused, as when the USB bus is short of bandwidth.
fn start_best(node: &mut dyn Node, modes: Vec<Mode>) -> io::Result<Mode> {
    let mut refusal = None;
    let is_busy = |started: &io::Result<()>| started.as_ref().is_err_and(|it| it.kind() == ErrorKind::ResourceBusy);
    for mode in modes {
        let mut started = node.start(&mode);
        for _ in 0..TRIES_WHILE_BUSY {
            if is_busy(&started) {
                std::thread::sleep(WAIT);
                started = node.start(&mode);
            }
        }
        if started.is_ok() || is_busy(&started) {
            return started.map(|()| mode);
        }
        refusal = refusal.or(started.err());
    }
    Err(refusal.unwrap_or(ErrorKind::Unsupported.into()))
}

impl Source for Webcam {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        let frame = self.node.frame(WAIT).map_err(|cause| CameraError::Unplugged(cause.to_string()))?;
        let Some(frame) = frame else { return self.bear_silence() };
        (self.has_given, self.silence) = (true, Duration::ZERO);
        let mut raw = if let Frame::Whole(raw) = frame { Some(raw) } else { None };
        let mut is_damaged = raw.is_none();
        if self.controls.is_adjusting() {
            let raw = raw.take();
            self.controls.advance(&*self.node, || {
                let photo = raw?.decode().inspect_err(|_| is_damaged = true).ok()?;
                Some(Impression::of(&photo.pixels))
            });
        }
        self.torn_in_a_row = if is_damaged { self.torn_in_a_row + 1 } else { 0 };
        if self.torn_in_a_row > MOST_TORN_SECONDS * self.mode.fps {
            return Err(CameraError::Garbled("part of each is lost".into()));
        }
        Ok(raw.map_or(Delivery::Idle, Delivery::Live))
    }

    fn hold(&mut self, hold: Hold) {
        self.controls.ask(&*self.node, hold);
    }

    fn held(&self) -> Held {
        self.controls.held()
    }
}

impl Drop for Webcam {
    fn drop(&mut self) {
        self.controls.put_back(&*self.node);
    }
}
