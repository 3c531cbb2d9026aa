//! Range, with the errors of the rim fits, the heights and the calibration carried through to it.

use crate::table::{Base, Footprint};
use crate::units::{Measured, SIGMAS_FOR_95_PERCENT, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::ground::GROUND_IN_DOUBT_IN;

/// Measures any number of ranges under one calibration.
pub struct Ruler<'a> {
    calibration: Option<&'a Calibration>,
    perturbed: Vec<Calibration>,
}

/// A base, with how far each source of error would move it.
pub struct End {
    pub base: Base,
    by_calibration: Vec<[f64; 2]>,
    by_ground: [f64; 2],
}

impl<'a> Ruler<'a> {
    pub fn new(calibration: Option<&'a Calibration>) -> Self {
        Self { calibration, perturbed: calibration.map(Calibration::perturbed).unwrap_or_default() }
    }

    /// Nearest edge to nearest edge.
    pub fn range(&self, from: &Base, to: &Base) -> Measured {
        self.between(&self.end(from), &self.end(to))
    }

    /// Centre to centre: the length of a straight move, or a range for clubs that measure so.
    pub fn centres(&self, from: &Base, to: &Base) -> Measured {
        let (a, b) = (from.footprint.at, to.footprint.at);
        let variance = self.variance_of_centres(&self.end(from), &self.end(to), direction(a, b));
        Measured { inches: a.distance_to(b), uncertainty_in: SIGMAS_FOR_95_PERCENT * variance.sqrt() }
    }

    pub fn end(&self, base: &Base) -> End {
        let (at, ground) = (base.footprint.at, base.ground_in);
        let pixel = self.calibration.and_then(|calibration| calibration.image_from_table(at, ground));
        let shift = |calibration: &Calibration, height: f64| {
            let moved = pixel.and_then(|pixel| calibration.table_from_image(pixel, height).ok()).unwrap_or(at);
            [moved.x - at.x, moved.y - at.y]
        };
        End {
            base: *base,
            by_calibration: self.perturbed.iter().map(|calibration| shift(calibration, ground)).collect(),
            by_ground: self
                .calibration
                .map_or([0.0; 2], |calibration| shift(calibration, ground + base.spread.ground_in)),
        }
    }

    pub fn between(&self, from: &End, to: &End) -> Measured {
        let (near, far) = from.base.footprint.nearest_points(&to.base.footprint);
        let inches = near.distance_to(far);
        let along =
            if inches > 1e-6 { direction(near, far) } else { direction(from.base.footprint.at, to.base.footprint.at) };
        let variance =
            self.variance_of_centres(from, to, along) + rim_variance(&from.base, along) + rim_variance(&to.base, along);
        Measured { inches, uncertainty_in: SIGMAS_FOR_95_PERCENT * variance.sqrt() }
    }

    fn variance_of_centres(&self, from: &End, to: &End, along: [f64; 2]) -> f64 {
        let lengthwise = |shift: &[f64; 2]| shift[0] * along[0] + shift[1] * along[1];
        // The calibration moves both ends together, so only the difference changes the range.
        let shifts = from.by_calibration.iter().zip(&to.by_calibration);
        let calibration: f64 = shifts.map(|(a, b)| (lengthwise(b) - lengthwise(a)).powi(2)).sum();
        calibration
            + ground_variance(from, to, along)
            + from.base.spread.centre_in.powi(2)
            + to.base.spread.centre_in.powi(2)
    }
}

/// Of the distance between two centres, from the errors in their heights.
fn ground_variance(from: &End, to: &End, along: [f64; 2]) -> f64 {
    let is_sure = |end: &End| end.base.spread.ground_in <= GROUND_IN_DOUBT_IN;
    if is_sure(from) && is_sure(to) {
        let [a, b] = [from, to].map(|end| end.by_ground[0] * along[0] + end.by_ground[1] * along[1]);
        return if from.base.ground_in == to.base.ground_in { (b - a).powi(2) } else { a * a + b * b };
    }
    // Either or both may be up, or half way. Such a shift can be as long as the range, so each case is measured.
    let gap = |[a, b]: [f64; 2]| {
        let raised = |end: &End, share: f64| {
            let [dx, dy] = end.by_ground.map(|shift| shift * share * SIGMAS_FOR_95_PERCENT);
            Footprint { at: end.base.footprint.at.offset(dx, dy), ..end.base.footprint }
        };
        raised(from, a).gap_to(&raised(to, b))
    };
    let cases = [0.0, 0.5, 1.0].into_iter().flat_map(|a| [0.0, 0.5, 1.0].map(|b| [a, b]));
    let level = gap([0.0; 2]);
    cases.map(|case| ((gap(case) - level) / SIGMAS_FOR_95_PERCENT).powi(2)).fold(0.0, f64::max)
}

/// Of how far the rim reaches along the line, from the errors in its size and its angle.
fn rim_variance(base: &Base, along: [f64; 2]) -> f64 {
    let footprint = base.footprint;
    let reach = |turn: f64| Footprint { angle_deg: footprint.angle_deg + turn, ..footprint }.reach_along(along);
    let turned = [-1.0, 1.0].map(|sign| (reach(sign * base.spread.angle_deg.min(45.0)) - reach(0.0)).powi(2));
    base.spread.radius_in.powi(2) + (turned[0] + turned[1]) / 2.0
}

pub fn direction(from: TablePoint, to: TablePoint) -> [f64; 2] {
    let length = from.distance_to(to);
    if length == 0.0 { [1.0, 0.0] } else { [(to.x - from.x) / length, (to.y - from.y) / length] }
}
