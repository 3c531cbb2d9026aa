//! Holds focus, exposure and white balance fixed, so that an arm over the table does not change the whole picture.
//!
//! On auto, most cameras report their default settings and not the ones in use. So the picture itself is the only proof
//! that a lock has kept it as it was.

use super::driver::Node;
use super::impression::Impression;
use crate::devices::{Held, Hold};

/// How long the automatic controls get to settle, and a change of setting to reach the picture.
const SETTLING_SECONDS: f64 = 1.5;
const LAG_SECONDS: f64 = 0.4;
/// At a slow rate, the frames that were already under way.
const LEAST_FRAMES: u32 = 3;

/// By V4L2's numbers.
pub struct Automatic {
    name: &'static str,
    pub switch: u32,
    /// A camera takes one of these.
    pub on: &'static [i64],
    pub off: i64,
    pub setting: u32,
}

pub static AUTOMATICS: [Automatic; 3] = [
    Automatic { name: "focus", switch: 0x9a090c, on: &[1], off: 0, setting: 0x9a090a },
    Automatic { name: "white balance", switch: 0x98090c, on: &[1], off: 0, setting: 0x98091a },
    Automatic { name: "exposure", switch: 0x9a0901, on: &[3, 0], off: 1, setting: 0x9a0902 },
];

impl Automatic {
    fn switch_on(&self, node: &dyn Node) -> bool {
        self.on.iter().any(|value| node.set_control(self.switch, *value).is_ok())
    }

    /// A camera that refuses its own reading keeps the setting that it has.
    fn switch_off(&self, node: &dyn Node, to_its_reading: bool) -> bool {
        let reading = node.control(self.setting).ok().filter(|_| to_its_reading);
        let is_off = node.set_control(self.switch, self.off).is_ok();
        reading.map(|value| node.set_control(self.setting, value));
        is_off
    }
}

/// A way to lock some of the controls.
struct Attempt {
    automatics: Vec<&'static Automatic>,
    to_their_readings: bool,
}

pub struct Controls {
    /// Each that the camera has, with its switch and its setting as we found them.
    found: Vec<(&'static Automatic, i64, Option<i64>)>,
    locked: Vec<&'static Automatic>,
    hold: Hold,
    /// The next is last.
    attempts: Vec<Attempt>,
    /// The attempt that has been made, and the picture before it.
    on_trial: Option<(Attempt, Impression)>,
    frames_to_wait: u32,
    fps: u32,
}

impl Controls {
    /// Puts everything on auto, however another program left it.
    pub fn take_over(node: &dyn Node, fps: u32) -> Self {
        let as_found =
            |it: &'static Automatic| Some((it, node.control(it.switch).ok()?, node.control(it.setting).ok()));
        let mut found: Vec<_> = AUTOMATICS.iter().filter_map(as_found).collect();
        found.retain(|(it, switch, _)| *switch != it.off || it.switch_on(node));
        let (locked, attempts) = Default::default();
        let mut controls = Self { found, locked, hold: Hold::Auto, attempts, on_trial: None, frames_to_wait: 0, fps };
        controls.wait(SETTLING_SECONDS);
        controls
    }

    /// The settings outlive the program, and the next video call would inherit them.
    pub fn put_back(&self, node: &dyn Node) {
        // These fail when the camera is already unplugged, which resets it anyway.
        for (it, switch, setting) in &self.found {
            let _ = node.set_control(it.switch, it.off);
            setting.map(|value| node.set_control(it.setting, value));
            let _ = node.set_control(it.switch, *switch);
        }
    }

    pub fn ask(&mut self, node: &dyn Node, hold: Hold) {
        if std::mem::replace(&mut self.hold, hold) == hold {
            return;
        }
        let tried = self.on_trial.take().into_iter().flat_map(|(attempt, _)| attempt.automatics);
        let fixed: Vec<_> = self.locked.drain(..).chain(tried).collect();
        self.release(node, &fixed);
        self.attempts.clear();
        if hold != Hold::Auto && !self.found.is_empty() {
            // All at once is quickest, and is enough for most cameras.
            let all: Vec<_> = self.found.iter().map(|found| found.0).collect();
            let alone = |it: &&'static Automatic| [true, false].map(|to| (vec![*it], to));
            let attempts = all.iter().rev().flat_map(alone).chain([(all.clone(), false)]);
            self.attempts =
                attempts.map(|(automatics, to_their_readings)| Attempt { automatics, to_their_readings }).collect();
        }
    }

    /// Call it for each frame. `look` gives its impression, unless it is damaged.
    pub fn advance(&mut self, node: &dyn Node, look: impl FnOnce() -> Option<Impression>) {
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        let Some(now) = (self.frames_to_wait == 0 && self.is_adjusting()).then(look).flatten() else { return };
        if let Some((attempt, before)) = self.on_trial.take() {
            if !before.is_like(&now) {
                return self.release(node, &attempt.automatics);
            }
            let is_done = |it: &&Automatic| attempt.automatics.iter().any(|done| done.switch == it.switch);
            self.attempts.retain(|later| !later.automatics.iter().all(is_done));
            self.locked.extend(attempt.automatics);
        }
        if let Some(mut attempt) = self.attempts.pop() {
            attempt.automatics.retain(|it| it.switch_off(node, attempt.to_their_readings));
            self.on_trial = Some((attempt, now));
            self.wait(LAG_SECONDS);
        }
    }

    /// Meanwhile its pictures are not to be measured.
    pub fn is_adjusting(&self) -> bool {
        self.frames_to_wait > 0 || self.on_trial.is_some() || !self.attempts.is_empty()
    }

    pub fn held(&self) -> Held {
        let can_refocus = self.hold != Hold::Auto && !self.found.is_empty();
        Held { can_refocus, locked: self.locked.iter().map(|it| it.name).collect(), is_adjusting: self.is_adjusting() }
    }

    fn release(&mut self, node: &dyn Node, automatics: &[&Automatic]) {
        for it in automatics {
            it.switch_on(node);
            self.wait(SETTLING_SECONDS);
        }
    }

    /// In frames, since a camera may take seconds to give its first, and adjusts nothing until then.
    fn wait(&mut self, seconds: f64) {
        self.frames_to_wait = LEAST_FRAMES.max((seconds * f64::from(self.fps)).ceil() as u32);
    }
}
