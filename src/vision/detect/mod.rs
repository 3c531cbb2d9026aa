//! Finds bases in a photo and fits their rims.
//!
//! The scout proposes places, and there the finder reads how far each point lies from a rim. The rim fit turns those
//! readings into a footprint on the table, and the judge is asked about the doubtful. A scan and a click end in the same fit.

mod apparent_size;
mod background;
mod blur;
mod candidate;
mod click;
mod closer;
mod company;
mod confidence;
mod embedded;
mod free_rim;
mod halves;
mod height;
mod judge;
mod lookalikes;
mod network;
mod novelty;
mod occlusion;
mod peak;
mod progress;
mod rim;
mod scan;
mod search;
mod shape;
mod size_prior;
mod tiling;
mod uncalibrated;
mod underfoot;
mod view;

pub use click::{Fits, fit_clicks, fit_clicks_among, quick_fit_at};
pub use confidence::{SURE, log_odds};
pub use free_rim::Groundwork;
pub(super) use free_rim::{FreeRim, are_convincing, rough_rims};
pub use height::allowed_for_in;
pub use judge::Portrait;
pub use progress::{Progress, Underway};
pub use scan::{
    first_scan, has_more_after_first_scan, lesson, scan, scan_before_and_after_lesson, scan_near,
    scan_near_with_the_faint, scan_with_the_faint, weigh_all,
};
pub use uncalibrated::{Sighted, scan_uncalibrated, weigh_all_uncalibrated};

use crate::table::{Base, BaseSpec, Exemplar, Shape, Terrain};
use crate::units::PixelPoint;
use crate::vision::calib::{Calibration, CalibrationError};
use crate::vision::photo::Photo;
use std::sync::Arc;

/// A peak of the finder's that is this strong is a find.
const WORTH_A_LOOK: f32 = 0.25;

/// What is known about the table in a photo.
#[derive(Clone, Debug)]
pub struct TableKnowledge {
    /// Of the photo being looked at.
    pub calibration: Calibration,
    pub terrain: Terrain,
    /// The table with its scenery and no troops.
    pub empty: Option<Arc<Photo>>,
    /// Of the empty photo, if the camera has moved since.
    pub empty_calibration: Option<Calibration>,
    /// The sizes in play; empty when unknown.
    pub bases: Vec<BaseSpec>,
    pub lessons: Vec<Exemplar>,
    /// Told how each scan is going.
    pub progress: Progress,
}

impl TableKnowledge {
    /// A bare table, with nothing else known.
    pub fn new(calibration: Calibration) -> Self {
        let (terrain, empty, empty_calibration, bases, lessons, progress) = Default::default();
        Self { calibration, terrain, empty, empty_calibration, bases, lessons, progress }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Miniature {
    Figure,
    /// Several men, or a gun team, on one base.
    Stand,
    Vehicle,
}

impl std::fmt::Display for Miniature {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(["figure", "stand", "vehicle"][*self as usize])
    }
}

/// A click on a unit that was missed, or on something that was wrongly found.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub click: PixelPoint,
    pub is_unit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub base: Base,
    /// The centre of the footprint.
    pub px: PixelPoint,
    pub kind: Miniature,
    /// The chance that it is a base.
    pub confidence: f32,
    /// False for one of a first scan's that the judge may yet overrule.
    pub is_settled: bool,
    /// The size of its rim with none imposed, and the error of that radius.
    pub as_seen: size_prior::Estimate,
}

impl Detection {
    /// For a base whose rim is not at hand.
    pub fn of(base: Base, px: PixelPoint, confidence: f32) -> Self {
        let as_seen = (base.footprint.spec(), base.spread.radius_in);
        Self { base, px, kind: Miniature::Figure, confidence, is_settled: true, as_seen }
    }

    /// As the judge takes it.
    fn of_kind(mut self, kind: Miniature) -> Self {
        self.base.is_vehicle = (self.base.footprint.shape == Shape::Rect).then_some(kind == Miniature::Vehicle);
        Self { kind, ..self }
    }
}

/// A find with the terms that its confidence is made of, for fitting their weights.
#[derive(serde::Serialize)]
pub struct Weighed {
    px: PixelPoint,
    terms: confidence::Terms,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DetectError {
    #[error("the built-in detector failed ({0}); reinstall tablesight")]
    Network(String),
    #[error("pixel {:.0},{:.0} is outside this {width}x{height} photo; click on a base in it", .click.x, .click.y)]
    OutsidePhoto { click: PixelPoint, width: u32, height: u32 },
    #[error("nothing like a base is at pixel {:.0},{:.0}; click on one", .0.x, .0.y)]
    NoBase(PixelPoint),
    #[error("it was stopped")]
    Stopped,
    #[error(transparent)]
    Calibration(Arc<CalibrationError>),
}

impl From<CalibrationError> for DetectError {
    fn from(error: CalibrationError) -> Self {
        Self::Calibration(Arc::new(error))
    }
}

pub(super) fn check_inside(photo: &Photo, click: PixelPoint) -> Result<(), DetectError> {
    let (width, height) = photo.pixels.dimensions();
    let is_inside = (-0.5..f64::from(width)).contains(&click.x) && (-0.5..f64::from(height)).contains(&click.y);
    if is_inside { Ok(()) } else { Err(DetectError::OutsidePhoto { click, width, height }) }
}
