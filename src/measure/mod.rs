//! Range, sight and cover, as plain facts.

mod line_of_sight;
mod path;
mod route;
mod sighting;
#[cfg(test)]
mod tests;

pub use crate::vision::range::Ruler;
pub use line_of_sight::LineOfSight;
pub use path::{first_part, followed, length_of, likeliest_way, point_along, runs_onto};
pub use route::{Crossing, Route, bearing_deg, route};
pub use sighting::{Higher, Obstacle, Sight, Sighting};

use crate::table::{Base, Terrain};
use crate::units::Measured;
use crate::vision::calib::Calibration;
use crate::vision::range;
use serde::{Deserialize, Serialize};

/// The keys under which scripts read a range.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Measured")]
struct AsDistance {
    #[serde(rename = "distance_in")]
    inches: f64,
    uncertainty_in: f64,
}

/// All that the table says about one shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten, with = "AsDistance")]
    pub range: Measured,
    #[serde(flatten)]
    pub sighting: Sighting,
    pub shooter: Base,
    pub target: Base,
}

/// Measures from one shooter to many targets, doing the shared work once.
pub struct RangeFinder<'a> {
    line_of_sight: LineOfSight<'a>,
    ruler: Ruler<'a>,
    shooter: range::End,
}

impl<'a> RangeFinder<'a> {
    pub fn new(shooter: &Base, terrain: &'a Terrain, calibration: Option<&'a Calibration>) -> Self {
        let ruler = Ruler::new(calibration);
        Self { line_of_sight: LineOfSight::new(shooter, terrain), shooter: ruler.end(shooter), ruler }
    }

    /// `others` may include the shooter and the target; neither is counted as in the line.
    pub fn to(&self, target: &Base, others: &[Base]) -> Measurement {
        Measurement {
            range: self.ruler.between(&self.shooter, &self.ruler.end(target)),
            sighting: self.line_of_sight.sight(target, others),
            shooter: self.shooter.base,
            target: *target,
        }
    }
}

/// A range on the level, as a tape that is held from one base to the other gives it.
pub fn slant(level: Measured, from: &Base, to: &Base) -> Measured {
    Measured { inches: level.inches.hypot(from.ground_in - to.ground_in), ..level }
}

/// One shot. For many from one shooter use a [`RangeFinder`].
pub fn between(
    shooter: &Base,
    target: &Base,
    terrain: &Terrain,
    others: &[Base],
    calibration: Option<&Calibration>,
) -> Measurement {
    RangeFinder::new(shooter, terrain, calibration).to(target, others)
}
