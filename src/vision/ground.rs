//! From a pixel to the ground that it shows.

use crate::table::{Kind, Terrain};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::{Calibration, CalibrationError};

/// Where the line of sight through `pixel` meets the ground, and how high that is: the highest hilltop on the way.
pub fn ground_under(
    pixel: PixelPoint,
    calibration: &Calibration,
    terrain: &Terrain,
) -> Result<(TablePoint, f64), CalibrationError> {
    let mut ground = (calibration.table_from_image(pixel, 0.0)?, 0.0);
    for hill in terrain.pieces().iter().filter(|piece| piece.kind == Kind::Hill) {
        let top = terrain.foot_of(hill) + hill.height_in;
        if top > ground.1
            && let Ok(at) = calibration.table_from_image(pixel, top)
            && hill.contains(at)
        {
            ground = (at, top);
        }
    }
    Ok(ground)
}
