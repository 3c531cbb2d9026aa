//! What the tracker makes of one photo.

use super::choice::Choice;
use crate::table::{Base, Change};
use crate::units::{TablePoint, UnitId};
use crate::vision::calib::Calibration;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Update {
    /// Of this photo.
    pub calibration: Calibration,
    pub camera_moved: bool,
    /// An arm is over the table, so no unit is given up as a casualty and none is taken as new.
    pub obstructed: bool,
    pub changes: Vec<Change>,
    /// New units, which get their ids when the update is recorded.
    pub appeared: Vec<Base>,
    /// Of each move and each loss among the changes.
    pub chances: BTreeMap<UnitId, f32>,
    /// Units that may be the other way round.
    pub doubts: Vec<[UnitId; 2]>,
    pub weighed: Weighed,
}

/// Every choice that was weighed, for fitting the weights.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Weighed {
    pub(super) units: Vec<(UnitId, TablePoint)>,
    pub(super) finds: Vec<TablePoint>,
    pub(super) choices: Vec<Choice>,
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
            chances: BTreeMap::new(),
            doubts: Vec::new(),
            weighed: Weighed::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.camera_moved && self.changes.is_empty() && self.appeared.is_empty()
    }
}
