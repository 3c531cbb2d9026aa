//! What the tracker makes of one photo.

use crate::table::{Base, Change};
use crate::units::UnitId;
use crate::vision::calib::Calibration;

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    /// Of this photo.
    pub calibration: Calibration,
    pub camera_moved: bool,
    /// An arm is over the table, so no unit is given up as a casualty and none is taken as new.
    pub obstructed: bool,
    pub changes: Vec<Change>,
    /// New units, which get their ids when the update is recorded.
    pub appeared: Vec<Base>,
    /// Units that may be the other way round.
    pub doubts: Vec<[UnitId; 2]>,
}

impl Update {
    pub fn nothing(calibration: &Calibration) -> Self {
        let calibration = calibration.clone();
        Self {
            calibration,
            camera_moved: false,
            obstructed: false,
            changes: Vec::new(),
            appeared: Vec::new(),
            doubts: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.camera_moved && self.changes.is_empty() && self.appeared.is_empty()
    }
}
