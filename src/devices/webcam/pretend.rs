//! Cameras that behave as Linux's UVC driver makes real ones behave, faults included. They never make a test wait.

use super::controls::AUTOMATICS;
use super::driver::{Driver, Frame, Mode, Node};
use crate::devices::Raw;
use crate::devices::raw::Encoding;
use image::RgbImage;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub const FOCUS: usize = 0;
pub const WHITE_BALANCE: usize = 1;
pub const EXPOSURE: usize = 2;
const DEFAULT_SETTING: i64 = 100;
/// The setting that the scene needs.
const RIGHT_SETTING: i64 = 40;

/// What a control does when it is taken off auto.
#[derive(Clone, Copy, PartialEq)]
pub enum OffAuto {
    StaysAsItWas,
    /// It jumps to its default, but on auto it reports the right setting.
    MustBeTold,
    GoesWrong,
}

pub struct Camera {
    pub name: &'static str,
    pub bus: &'static str,
    pub modes: Vec<Mode>,
    pub scene: RgbImage,
    pub controls: BTreeMap<u32, i64>,
    pub off_auto: [OffAuto; 3],
    pub is_plugged_in: bool,
    pub refusal: Option<ErrorKind>,
    /// Another program, or another of our streams, has it.
    pub is_busy: bool,
    pub widest_for_the_bus: u32,
    /// How many waits pass in silence before a stream's first frame, and between its frames.
    pub waits_to_start: u32,
    pub waits_between: u32,
    /// Until the stream is started again.
    pub is_stalled: bool,
    pub tears: fn(u32) -> bool,
    pub starts: Vec<Mode>,
    pub frames: u32,
    /// After how many frames each control was written.
    pub writes: Vec<(u32, u32, i64)>,
}

impl Default for Camera {
    fn default() -> Self {
        let modes =
            [([640, 480], Encoding::Yuyv, 30), ([1920, 1080], Encoding::Yuyv, 5), ([1920, 1080], Encoding::Mjpeg, 15)];
        let controls = AUTOMATICS.iter().flat_map(|it| [(it.switch, it.on[0]), (it.setting, DEFAULT_SETTING)]);
        Self {
            name: "C920",
            bus: "usb-1",
            modes: modes.map(|(size, encoding, fps)| Mode::new(size, encoding, [1, fps])).into(),
            scene: RgbImage::from_fn(96, 54, |x, y| image::Rgb([90 + ((x * x + 7 * y) % 60) as u8; 3])),
            controls: controls.collect(),
            off_auto: [OffAuto::StaysAsItWas; 3],
            is_plugged_in: true,
            refusal: None,
            is_busy: false,
            widest_for_the_bus: u32::MAX,
            waits_to_start: 0,
            waits_between: 0,
            is_stalled: false,
            tears: |_| false,
            starts: Vec::new(),
            frames: 0,
            writes: Vec::new(),
        }
    }
}

impl Camera {
    pub fn is_on_auto(&self, control: usize) -> bool {
        self.controls[&AUTOMATICS[control].switch] != AUTOMATICS[control].off
    }

    fn is_wrong(&self, control: usize) -> bool {
        let is_told = self.controls[&AUTOMATICS[control].setting] == RIGHT_SETTING;
        let is_right = self.off_auto[control] == OffAuto::StaysAsItWas || is_told;
        !self.is_on_auto(control) && !is_right
    }

    fn picture(&self) -> RgbImage {
        let mut picture =
            if self.is_wrong(FOCUS) { image::imageops::blur(&self.scene, 3.0) } else { self.scene.clone() };
        let tint = if self.is_wrong(WHITE_BALANCE) { [1.2, 1.0, 0.8] } else { [1.0; 3] };
        let gain = if self.is_wrong(EXPOSURE) { 0.6 } else { 1.0 };
        for pixel in picture.pixels_mut().take_while(|_| tint[0] != 1.0 || gain != 1.0) {
            pixel.0 = [0, 1, 2].map(|colour| (f32::from(pixel[colour]) * tint[colour] * gain) as u8);
        }
        picture
    }
}

/// Camera N has video node 2N, and a metadata node after it.
#[derive(Clone)]
pub struct Pretend(Arc<Vec<Mutex<Camera>>>);

impl Pretend {
    pub fn new(cameras: impl IntoIterator<Item = Camera>) -> Self {
        Self(Arc::new(cameras.into_iter().map(Mutex::new).collect()))
    }

    pub fn camera(&self, number: usize) -> MutexGuard<'_, Camera> {
        self.0[number].lock().unwrap()
    }
}

impl Driver for Pretend {
    fn nodes(&self) -> Vec<(u32, String)> {
        let node = |index: usize| {
            let camera = self.camera(index / 2);
            camera.is_plugged_in.then(|| (index as u32, camera.name.into()))
        };
        (0..2 * self.0.len()).filter_map(node).collect()
    }

    fn open(&self, index: u32) -> io::Result<Box<dyn Node>> {
        let opened = Opened { cameras: self.clone(), index: index as usize, waits_left: None };
        let refusal = opened.camera()?.refusal;
        refusal.map_or(Ok(Box::new(opened)), |kind| Err(kind.into()))
    }
}

struct Opened {
    cameras: Pretend,
    index: usize,
    /// `None` until it streams.
    waits_left: Option<u32>,
}

impl Opened {
    fn camera(&self) -> io::Result<MutexGuard<'_, Camera>> {
        Some(self.cameras.camera(self.index / 2))
            .filter(|it| it.is_plugged_in)
            .ok_or(io::Error::other("no such device"))
    }
}

impl Node for Opened {
    fn bus(&self) -> Option<String> {
        Some(self.camera().ok()?.bus.into())
    }

    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>> {
        Ok(Some(self.camera()?.modes.clone()).filter(|_| self.index.is_multiple_of(2)))
    }

    fn start(&mut self, mode: &Mode) -> io::Result<()> {
        let mut camera = self.camera()?;
        if camera.is_busy && self.waits_left.is_none() {
            return Err(ErrorKind::ResourceBusy.into());
        }
        if mode.width > camera.widest_for_the_bus {
            return Err(ErrorKind::StorageFull.into());
        }
        camera.starts.push(mode.clone());
        (camera.is_busy, camera.is_stalled) = (true, false);
        let waits = camera.waits_to_start;
        drop(camera);
        self.waits_left = Some(waits);
        Ok(())
    }

    fn frame(&mut self, _: Duration) -> io::Result<Option<Frame>> {
        // Leaves a core for the test that is watching.
        std::thread::sleep(Duration::from_millis(3));
        let (waits_left, mut camera) = (self.waits_left.unwrap(), self.camera()?);
        let is_due = waits_left == 0 && !camera.is_stalled;
        camera.frames += u32::from(is_due);
        let is_torn = (camera.tears)(camera.frames);
        let frame = is_due.then(|| if is_torn { Frame::Torn } else { Frame::Whole(Raw::Pixels(camera.picture())) });
        let waits_left = if is_due { camera.waits_between } else { waits_left.saturating_sub(1) };
        drop(camera);
        self.waits_left = Some(waits_left);
        Ok(frame)
    }

    fn control(&self, id: u32) -> io::Result<i64> {
        let camera = self.camera()?;
        let is_reported = |control: usize| {
            AUTOMATICS[control].setting == id
                && camera.off_auto[control] == OffAuto::MustBeTold
                && camera.is_on_auto(control)
        };
        let stored = camera.controls.get(&id).copied().ok_or(ErrorKind::InvalidInput)?;
        Ok(if (0..3).any(is_reported) { RIGHT_SETTING } else { stored })
    }

    fn set_control(&self, id: u32, value: i64) -> io::Result<()> {
        let camera = &mut *self.camera()?;
        *camera.controls.get_mut(&id).ok_or(ErrorKind::InvalidInput)? = value;
        camera.writes.push((camera.frames, id, value));
        Ok(())
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        if self.waits_left.is_some() {
            self.cameras.camera(self.index / 2).is_busy = false;
        }
    }
}
