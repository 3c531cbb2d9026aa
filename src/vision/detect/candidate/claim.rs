//! Which base a click is meant for.

use super::Candidate;
use crate::table::Base;
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;

/// How well a base explains a click: best when it is on the base, less when it may be on the figure; else 0.
pub fn claim_on(click: PixelPoint, base: &Base, is_hull: bool, calibration: &Calibration) -> f64 {
    let at_height = |(height_in, weight): (f64, f64)| {
        let at = calibration.table_from_image(click, base.ground_in + height_in).ok()?;
        let outside = base.footprint.signed_distance(at) / base.footprint.inner_radius().min(0.6);
        Some(weight * (0.3 - outside).clamp(0.0, 0.6))
    };
    let heights = if is_hull {
        // A click is less likely to land on any one spot of something so large, and may be anywhere up it.
        [(0.0, 0.5), (0.3, 0.5), (0.6, 0.45), (0.9, 0.3)]
            .map(|(widths, weight)| (widths * base.footprint.size_in[1], weight))
    } else {
        [(0.05, 1.0), (0.35, 0.4), (0.7, 0.3), (1.1, 0.2)]
    };
    heights.into_iter().filter_map(at_height).fold(0.0, f64::max)
}

impl Candidate {
    pub fn claim_on(&self, click: PixelPoint, calibration: &Calibration) -> f64 {
        claim_on(click, &Base::declared(self.footprint, self.ground_in), self.is_hull(), calibration)
            * f64::from(self.peak.score)
    }
}
