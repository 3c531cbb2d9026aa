//! Holds focus, exposure and white balance fixed, so that an arm over the table does not change the whole picture.

use nokhwa::Camera;
use nokhwa::utils::{ControlValueSetter as Value, KnownCameraControl};

/// V4L2's own numbers: nokhwa's names for these map to controls that webcams lack. Other systems refuse the numbers.
struct Automatic {
    name: &'static str,
    switch: u128,
    off: Value,
    setting: u128,
}

const EXPOSURE: &str = "exposure";
const AUTOMATICS: [Automatic; 3] = [
    Automatic { name: "focus", switch: 0x9a090c, off: Value::Boolean(false), setting: 0x9a090a },
    Automatic { name: "white balance", switch: 0x98090c, off: Value::Boolean(false), setting: 0x98091a },
    Automatic { name: EXPOSURE, switch: 0x9a0901, off: Value::Integer(1), setting: 0x9a0902 },
];

/// An automatic control that we switched off, and how to switch it on again.
pub struct Lock {
    pub name: &'static str,
    switch: KnownCameraControl,
    was: Value,
}

impl Lock {
    pub fn release(self, camera: &mut Camera) {
        // It fails when the camera is already unplugged, which resets the control anyway.
        let _ = camera.set_camera_control(self.switch, self.was);
    }
}

/// Locks what the camera allows, at the values that it has settled on. `brightness` looks at a fresh frame.
pub fn lock(camera: &mut Camera, brightness: impl Fn(&mut Camera) -> Option<f64>) -> Vec<Lock> {
    let mut locks = Vec::new();
    for automatic in AUTOMATICS {
        let (switch, setting) =
            (KnownCameraControl::Other(automatic.switch), KnownCameraControl::Other(automatic.setting));
        let Ok(was) = camera.camera_control(switch).map(|control| control.value()) else { continue };
        let before = (automatic.name == EXPOSURE).then(|| brightness(camera)).flatten();
        let settled = camera.camera_control(setting).map(|control| control.value());
        if camera.set_camera_control(switch, automatic.off).is_err() {
            continue;
        }
        if let Ok(settled) = settled {
            // A camera that refuses keeps the value that it has.
            let _ = camera.set_camera_control(setting, settled);
        }
        let lock = Lock { name: automatic.name, switch, was };
        // Some cameras report a stale exposure, and locking to it would leave the table dark or burnt out.
        match before.and_then(|before| Some(brightness(camera)? / before.max(1.0))) {
            Some(change) if !(0.75..1.33).contains(&change) => lock.release(camera),
            _ => locks.push(lock),
        }
    }
    locks
}
