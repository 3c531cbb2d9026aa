//! Fits a footprint, on the table, to the network's readings of the distance to its rim.

use super::network::Cells;
use super::occlusion::Occluders;
use super::tiling::Perspective;
use crate::table::{Footprint, Shape, Spread};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use nalgebra::{Matrix2, Matrix3, Matrix5, Matrix6, Vector2, Vector5, Vector6};

/// The readings that the network was taught to make, in view pixels from the rim.
const BAND_PX: std::ops::Range<f64> = -5.0..3.0;
/// Neighbouring cells err together, so this many of one look are worth one independent reading.
const CELLS_PER_READING: f64 = 7.0;
/// The errors that no number of readings removes, such as a rounded or overgrown edge.
const LEAST_CENTRE_ERROR_IN: f64 = 0.007;
const LEAST_RADIUS_ERROR_IN: f64 = 0.008;
/// A reading this many of its errors from the fit has half its weight.
const OUTLIER: f64 = 2.5;

/// A reading on scenery that hides the base has this many times the error that it claims.
const HIDDEN_ERRORS: f64 = 12.0;

/// Centre x and y, angle in radians, and the two sides.
type Parameters = Vector5<f64>;

/// In the photo's pixels.
#[derive(Clone, Copy)]
struct Reading {
    at: TablePoint,
    distance: f64,
    error: f64,
}

pub struct Evidence {
    readings: Vec<Reading>,
    /// What one reading counts for.
    worth: f64,
    /// Turns a gradient on the table into one in the photo.
    per_pixel: Matrix2<f64>,
    /// The footprint as proposed.
    pub rough: Footprint,
}

#[derive(Clone, Copy)]
pub struct Fit {
    pub footprint: Footprint,
    /// A negative log-likelihood, comparable between fits to the same evidence.
    pub cost: f64,
    pub spread: Spread,
}

/// A footprint that has been let stretch and skew, as it must when the table's plane is not yet known.
pub struct SkewedFit {
    pub at: TablePoint,
    /// Each column runs from the centre to the middle of a side.
    pub half_axes: Matrix2<f64>,
    /// Of the logarithms of the two sides, and of the cosine of the angle between them.
    pub covariance: Matrix3<f64>,
}

impl Evidence {
    /// Keeps the readings near the rim of `rough` that are not a neighbour's.
    pub fn gather(
        looks: &[Cells],
        calibration: &Calibration,
        rough: Footprint,
        ground_in: f64,
        seen: &Perspective,
        neighbours: &[Footprint],
    ) -> Self {
        let slack = 0.15 + 0.25 * rough.inner_radius();
        let mut readings = Vec::new();
        for cells in looks {
            readings.extend(cells.all().filter_map(|cell| {
                let (distance, error) = cells.rim(cell, seen.lean);
                BAND_PX.contains(&(distance / cells.view.scale())).then_some(())?;
                let at = calibration.table_from_image(cells.pixel(cell), ground_in).ok()?;
                let mine = rough.signed_distance(at);
                let ours = mine.abs() < slack && neighbours.iter().all(|other| other.signed_distance(at) > mine + 0.08);
                ours.then_some(Reading { at, distance, error })
            }));
        }
        let per_pixel = seen.pixels_from_inches.try_inverse().unwrap_or_default().transpose();
        // Further looks at the same pixels add little that is independent.
        Self { readings, worth: 1.0 / (CELLS_PER_READING * (looks.len() as f64).powf(0.85)), per_pixel, rough }
    }

    /// Something `height_in` tall hides its own footprint on the side away from the camera, so the readings there are
    /// the network's guess, and they err together.
    pub fn doubting_far_side(mut self, seen: &Perspective, height_in: f64) -> Self {
        for reading in &mut self.readings {
            let (rim, distance) = self.rough.nearest_and_distance(reading.at);
            let outward = (self.per_pixel * normal(&self.rough, reading.at, rim, distance)).normalize();
            reading.error = reading.error.hypot(outward.dot(&seen.lean).max(0.0) * height_in * seen.pixels_per_inch);
        }
        self
    }

    /// Without this, a listed size that the readings overstate would be fitted to one end of them, and not between.
    pub fn doubting_all_by(mut self, pixels: f64) -> Self {
        self.readings.iter_mut().for_each(|reading| reading.error = reading.error.hypot(pixels));
        self
    }

    pub fn doubting_what_is_hidden(mut self, occluders: &Occluders) -> Self {
        self.readings.iter_mut().filter(|reading| occluders.hide(reading.at)).for_each(|it| it.error *= HIDDEN_ERRORS);
        self
    }

    /// Moves and turns `start` to the best fit; with `resize` its sides change too.
    pub fn fit(&self, start: Footprint, resize: bool) -> Option<Fit> {
        let round = start.shape == Shape::Round;
        let first =
            Parameters::new(start.at.x, start.at.y, start.angle_deg.to_radians(), start.size_in[0], start.size_in[1]);
        let footprint = |p: &Parameters| Footprint {
            at: TablePoint::new(p[0], p[1]),
            angle_deg: p[2].to_degrees(),
            size_in: if resize { [p[3], if round { p[3] } else { p[4] }] } else { start.size_in },
            ..start
        };
        // A loose tie to the start keeps a fit sane when half of the rim is hidden; a tight one holds a parameter.
        let (radius, held) = (start.inner_radius(), 1e-5);
        let side = |index: usize| if resize && !(round && index == 1) { 0.15 * start.size_in[index] } else { held };
        let ties = Parameters::new(0.3 * radius, 0.3 * radius, if round { held } else { 0.5 }, side(0), side(1))
            .map(|sigma| sigma.powi(-2));

        let mut now = first;
        for round_of_fit in 0.. {
            let (mut curvature, mut gradient) = (Matrix5::from_diagonal(&ties), ties.component_mul(&(now - first)));
            let (mut cost, mut misfit) = (0.5 * gradient.dot(&(now - first)), 0.0);
            let (shape, turn) = (footprint(&now), now[2].sin_cos());
            // The first steps must reach readings that are still far off.
            let outlier = OUTLIER * (4.0 - f64::from(round_of_fit)).max(1.0);
            for reading in &self.readings {
                let (residual, slopes) = self.residual(&shape, turn, reading);
                let weight = self.worth / (1.0 + (residual / outlier).powi(2));
                curvature += slopes * slopes.transpose() * weight;
                gradient += slopes * (weight * residual);
                cost += 0.5 * self.worth * OUTLIER.powi(2) * (residual / OUTLIER).powi(2).ln_1p();
                misfit += residual.powi(2).min(25.0) / self.readings.len() as f64;
            }
            let covariance = curvature.try_inverse()?;
            let step = covariance * gradient;
            if round_of_fit >= 12 || (round_of_fit >= 3 && step.amax() < 3e-4) {
                // Readings that disagree more than they claim to are trusted that much less.
                let sigma = |variance: f64| (variance * misfit.max(1.0)).sqrt();
                let radius_variance =
                    if round { covariance[(3, 3)] / 4.0 } else { (covariance[(3, 3)] + covariance[(4, 4)]) / 8.0 };
                let spread = Spread {
                    centre_in: sigma((covariance[(0, 0)] + covariance[(1, 1)]) / 2.0).hypot(LEAST_CENTRE_ERROR_IN),
                    radius_in: if resize { sigma(radius_variance).hypot(LEAST_RADIUS_ERROR_IN) } else { 0.0 },
                    angle_deg: if round { 0.0 } else { sigma(covariance[(2, 2)]).to_degrees() },
                    ground_in: 0.0,
                };
                return Some(Fit { footprint: shape, cost, spread });
            }
            now -= step;
            if now[3].min(now[4]) < 0.1 {
                break;
            }
        }
        None
    }

    /// Moves, stretches and skews `start`, which already fits nearly.
    pub fn fit_skewed(&self, start: Footprint) -> Option<SkewedFit> {
        let turn = *nalgebra::Rotation2::new(start.angle_deg.to_radians()).matrix();
        let unit = Footprint { at: TablePoint::default(), angle_deg: 0.0, ..start };
        // Centre x and y, the two stretches, skew and turn. A turn only repeats what the others can do to an ellipse.
        let most_turn = if start.shape == Shape::Rect { 0.5 } else { 1e-4 };
        let shift = 0.3 * start.inner_radius();
        let ties = Vector6::new(shift, shift, 0.25, 0.25, 0.4, most_turn).map(|sigma| sigma.powi(-2));
        let (mut now, mut fitted) = (Vector6::<f64>::zeros(), None);
        for round_of_fit in 0..10 {
            let linear = turn * Matrix2::new(1.0 + now[2], now[4] / 2.0 - now[5], now[4] / 2.0 + now[5], 1.0 + now[3]);
            let (at, inverse) = (start.at.offset(now[0], now[1]), linear.try_inverse()?);
            let (mut curvature, mut gradient) = (Matrix6::from_diagonal(&ties), ties.component_mul(&now));
            let (outlier, mut misfit) = (OUTLIER * (3.0 - f64::from(round_of_fit)).max(1.0), 0.0);
            for reading in &self.readings {
                let own = inverse * Vector2::new(reading.at.x - at.x, reading.at.y - at.y);
                let own = TablePoint::new(own.x, own.y);
                let (rim, distance) = unit.nearest_and_distance(own);
                let outward = inverse.transpose() * normal(&unit, own, rim, distance);
                let inches_per_pixel = (self.per_pixel * outward).norm();
                let residual = (distance / inches_per_pixel - reading.distance) / reading.error;
                let out = turn.transpose() * outward;
                let (x_by_y, y_by_x) = (out.x * rim.y, out.y * rim.x);
                let rim_moves =
                    [outward.x, outward.y, out.x * rim.x, out.y * rim.y, (x_by_y + y_by_x) / 2.0, y_by_x - x_by_y];
                let slopes = -Vector6::from(rim_moves) / (inches_per_pixel * reading.error);
                let weight = self.worth / (1.0 + (residual / outlier).powi(2));
                curvature += slopes * slopes.transpose() * weight;
                gradient += slopes * (weight * residual);
                misfit += residual.powi(2).min(25.0) / self.readings.len() as f64;
            }
            let covariance = curvature.try_inverse()?;
            now -= covariance * gradient;
            let half_axes = linear * Matrix2::from_diagonal(&Vector2::from(start.size_in)) / 2.0;
            fitted =
                Some(SkewedFit { at, half_axes, covariance: covariance.fixed_view::<3, 3>(2, 2) * misfit.max(1.0) });
        }
        fitted
    }

    /// In units of the reading's error, with its slope against each parameter.
    fn residual(&self, shape: &Footprint, (sin, cos): (f64, f64), reading: &Reading) -> (f64, Parameters) {
        let (rim, distance) = shape.nearest_and_distance(reading.at);
        let arm = Vector2::new(rim.x - shape.at.x, rim.y - shape.at.y);
        let outward = normal(shape, reading.at, rim, distance);
        let stretch = |side: Vector2<f64>, index: usize| outward.dot(&side) * arm.dot(&side) / shape.size_in[index];
        let sides = [stretch(Vector2::new(cos, sin), 0), stretch(Vector2::new(-sin, cos), 1)];
        let sides = if shape.shape == Shape::Round { [0.5, 0.0] } else { sides };
        let rim_moves = Parameters::new(outward.x, outward.y, arm.perp(&outward), sides[0], sides[1]);
        let inches_per_pixel = (self.per_pixel * outward).norm();
        (
            (distance / inches_per_pixel - reading.distance) / reading.error,
            -rim_moves / (inches_per_pixel * reading.error),
        )
    }
}

/// Outwards at `rim`, the nearest point to `at`, which is `distance` outside it.
fn normal(shape: &Footprint, at: TablePoint, rim: TablePoint, distance: f64) -> Vector2<f64> {
    let outward = Vector2::new(at.x - rim.x, at.y - rim.y) * distance.signum();
    outward.try_normalize(1e-9).unwrap_or_else(|| Vector2::new(rim.x - shape.at.x, rim.y - shape.at.y).normalize())
}

#[cfg(test)]
impl Evidence {
    /// Exact readings of `truth` at 30 px to the inch from above, wherever it is `seen`.
    pub fn of(truth: Footprint, rough: Footprint, seen: impl Fn(TablePoint) -> bool) -> Self {
        let places = (0..1600).map(|n| truth.at.offset(f64::from(n % 40 - 20) / 7.5, f64::from(n / 40 - 20) / 7.5));
        let readings = places.map(|at| Reading { at, distance: 30.0 * truth.signed_distance(at), error: 0.5 });
        let readings = readings.filter(|one| BAND_PX.contains(&one.distance) && seen(one.at)).collect();
        Self { readings, worth: 1.0 / CELLS_PER_READING, per_pixel: Matrix2::identity() / 30.0, rough }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{any_footprint, seeded};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

        #[test]
        fn a_rough_start_settles_on_the_true_rim(truth in any_footprint(10.0)) {
            let size_in = truth.size_in.map(|side| side * 1.06);
            let start = Footprint { at: truth.at.offset(0.06, -0.05), angle_deg: truth.angle_deg + 5.0, size_in, ..truth };
            let fitted = Evidence::of(truth, start, |_| true).fit(start, true).unwrap().footprint;
            for point in truth.outline(16) {
                prop_assert!(fitted.signed_distance(point).abs() < 0.02, "{fitted:?}");
            }
        }
    }

    #[test]
    fn a_hidden_rim_widens_the_error() {
        let truth = Footprint::round(TablePoint::new(5.0, 5.0), 1.0);
        let error = |hidden_from: f64| {
            Evidence::of(truth, truth, |at| at.x < hidden_from).fit(truth, true).unwrap().spread.centre_in
        };
        assert!(error(4.8) > 2.0 * error(9.0), "{} against {}", error(4.8), error(9.0));
    }
}
