//! What the tracker asks of the detector.

use crate::table::Base;
use crate::units::TablePoint;
use crate::vision::detect::{self, DetectError, Detection, Portrait, TableKnowledge};
use crate::vision::photo::Photo;
use std::sync::Arc;

pub trait Detector: Sync {
    /// With the faint finds too, since a unit may be expected where one is.
    fn scan(&self) -> Result<Vec<Detection>, DetectError>;

    fn scan_near(&self, places: &[TablePoint], reach_in: f64) -> Result<Vec<Detection>, DetectError>;

    /// The base at a place where there is other reason to expect one.
    fn look_closely(&self, at: TablePoint) -> Option<Detection>;

    fn portrait(&self, base: &Base) -> Option<Arc<Portrait>>;
}

pub struct PhotoDetector<'a> {
    pub photo: &'a Photo,
    pub table: &'a TableKnowledge,
}

impl Detector for PhotoDetector<'_> {
    fn scan(&self) -> Result<Vec<Detection>, DetectError> {
        detect::scan_with_the_faint(self.photo, self.table)
    }

    fn scan_near(&self, places: &[TablePoint], reach_in: f64) -> Result<Vec<Detection>, DetectError> {
        detect::scan_near_with_the_faint(self.photo, self.table, places, reach_in)
    }

    fn look_closely(&self, at: TablePoint) -> Option<Detection> {
        let click = self.table.calibration.image_from_table(at, self.table.terrain.ground_at(at))?;
        detect::quick_fit_at(self.photo, self.table, click)
    }

    fn portrait(&self, base: &Base) -> Option<Arc<Portrait>> {
        Portrait::of_base(self.photo, &self.table.calibration, base).map(Arc::new)
    }
}
