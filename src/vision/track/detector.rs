//! What the tracker asks of the detector.

use crate::units::TablePoint;
use crate::vision::detect::{self, DetectError, Detection, Groundwork, TableKnowledge};
use crate::vision::photo::Photo;

pub trait Detector {
    fn scan(&self) -> Result<Vec<Detection>, DetectError>;

    fn scan_near(&self, places: &[TablePoint], reach_in: f64) -> Result<Vec<Detection>, DetectError>;

    /// The base at a place where there is other reason to expect one.
    fn look_closely(&self, at: TablePoint) -> Option<Detection>;
}

pub struct PhotoDetector<'a> {
    pub photo: &'a Photo,
    pub table: &'a TableKnowledge,
}

impl Detector for PhotoDetector<'_> {
    fn scan(&self) -> Result<Vec<Detection>, DetectError> {
        detect::scan(self.photo, self.table, &Groundwork::default())
    }

    fn scan_near(&self, places: &[TablePoint], reach_in: f64) -> Result<Vec<Detection>, DetectError> {
        detect::scan_near(self.photo, self.table, places, reach_in)
    }

    fn look_closely(&self, at: TablePoint) -> Option<Detection> {
        let click = self.table.calibration.image_from_table(at, self.table.terrain.ground_at(at))?;
        detect::quick_fit_at(self.photo, self.table, click)
    }
}
