//! One rim laid on the table by a trial camera, and what it is then likeliest to be.

use crate::table::{BaseSpec, Shape};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::gaussian::Gaussian;
use crate::vision::detect::FreeRim;
use nalgebra::{Matrix2, Matrix3, Vector2, Vector3};

/// Skew, stretch and size. The first two are 0 for a circle or a square, and the last two are logarithms.
pub type Form = Vector3<f64>;

/// How widely each part of the form varies among things of which it is not known.
const RANGES: [f64; 3] = [0.35, 0.6, 1.6];
const SQRT_TAU: f64 = 2.5066;
/// A misfit of this many errors has half its weight: in a fit, and in choosing a label, which must be stricter.
pub const OUTLIER_IN_A_FIT: f64 = 2.5;
pub const OUTLIER_FOR_A_LABEL: f64 = 4.0;
/// The share of a rim's variance that is its own. The rest is the `Bias`.
const OWN_SHARE: f64 = 0.42;
/// A rim less clear than this is worse than its readings say.
const CLEAR: f64 = 0.88;
/// What no reading shows, as a share: flock over the rim, a tilted base, a hull's overhang.
const LEAST_ERROR: f64 = 0.006;
const HULL_ERROR: f64 = 0.04;
/// And as a share of how blurred the rim is.
const BLUR_ERROR: f64 = 1.2;
/// The odds of a base whose size no other has, or that stands alone on a hill.
const ODDS_OF_ANOTHER_SIZE: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    /// By its place in the list of sizes.
    OfSize(usize),
    /// Round or square-cornered, but no more is known.
    OtherSize,
    NotABase,
}

/// How much too large the network reads every base in a photo, in inches.
#[derive(Clone, Copy, Default)]
pub struct Bias {
    all_round: f64,
    /// Along the line of sight only.
    lengthwise: f64,
    /// The far side shows only the top of a base, so part of its thickness is taken for more ground.
    thickness: f64,
    /// Shadows fall to one side.
    skew: f64,
    /// As a share of how blurred a rim is.
    of_blur: f64,
}

impl Bias {
    pub const PARTS: usize = 5;

    /// From how many standard deviations each part is from the usual.
    pub fn new(sigmas: &[f64]) -> Self {
        // The first three are measured with the true camera, from one to another of the benchmark's snapshots. Their means
        // go only part of the way, so that rims which are misread less than those are still measured well.
        let usual = [
            Gaussian::new(-0.009, 0.014),
            Gaussian::new(0.0, 0.018),
            Gaussian::new(0.04, 0.025),
            Gaussian::new(0.0, 0.012),
            Gaussian::new(0.5, 1.2),
        ];
        let [all_round, lengthwise, thickness, skew, of_blur] =
            [0, 1, 2, 3, 4].map(|part| usual[part].mean + usual[part].sigma * sigmas[part]);
        Self { all_round, lengthwise, thickness, skew, of_blur }
    }

    /// `slant` points away from the camera, and is as long as the ground that an inch of height hides.
    fn removed_from(self, axis: Vector2<f64>, side_in: f64, rim: &FreeRim, slant: Vector2<f64>) -> Vector2<f64> {
        let (along, away) = (axis.normalize(), slant / (slant.norm() + 1e-9));
        // A smear moves a straight side bodily. It lengthens a circle, and widens the best ellipse a little too.
        let smeared = match rim.shape {
            Shape::Rect => along * along.dot(&away).abs(),
            Shape::Round | Shape::Oval => 0.85 * away * along.dot(&away) + 0.15 * along,
        };
        let across = Vector2::new(-away.y, away.x);
        let skewed = across * along.dot(&away) + away * along.dot(&across);
        let all_round = self.all_round + self.of_blur * rim.blur_in;
        let excess =
            along * all_round + skewed * self.skew + smeared * (self.lengthwise + self.thickness * slant.norm());
        // As a share, or a camera that made every base tiny would make them all alike.
        axis - excess * (axis.norm() / side_in)
    }
}

pub struct Rim {
    pub seen: FreeRim,
    /// Turns a misfit into independent standard deviations. It is lower triangular, so the first parts of a form can
    /// be judged without the rest.
    whitening: Matrix3<f64>,
    /// The negative log-likelihood of a perfect fit, for each part.
    least_cost: Vector3<f64>,
}

impl Rim {
    pub fn new(seen: FreeRim) -> Option<Self> {
        let to_form = Matrix3::new(0.0, 0.0, 0.5, 0.5, -0.5, 0.0, 0.5, 0.5, 0.0);
        let doubt = 1.0 + 2.5 * (CLEAR - seen.clarity).max(0.0);
        let mut covariance = to_form * seen.covariance * to_form.transpose() * OWN_SHARE * doubt.powi(2);
        if !seen.is_square {
            let skew = (RANGES[0] / SQRT_TAU).powi(2);
            covariance = Matrix3::from_diagonal(&Vector3::new(skew, covariance[(1, 1)], covariance[(2, 2)]));
        }
        let blur = BLUR_ERROR * seen.blur_in / (seen.sides_in[0] * seen.sides_in[1]).sqrt();
        let least = LEAST_ERROR.hypot(HULL_ERROR * seen.hull.powi(2)).hypot(blur);
        let root = (covariance + Matrix3::identity() * least.powi(2)).cholesky()?.l();
        Some(Self { seen, whitening: root.try_inverse()?, least_cost: (root.diagonal() * SQRT_TAU).map(f64::ln) })
    }

    /// `foot` is the camera's position. `None` beyond the horizon.
    pub fn form(&self, camera: &Camera, foot: [f64; 3], bias: Bias) -> Option<Form> {
        let axis = |index: usize| {
            let [from, to] = self.seen.axes[index];
            let (from, to) = (camera.locate(from, 0.0)?, camera.locate(to, 0.0)?);
            let axis = Vector2::new(to.x - from.x, to.y - from.y);
            let slant = Vector2::new((from.x + to.x) / 2.0 - foot[0], (from.y + to.y) / 2.0 - foot[1]) / foot[2];
            Some(bias.removed_from(axis, self.seen.sides_in[index], &self.seen, slant))
        };
        let axes = Matrix2::from_columns(&[axis(0)?, axis(1)?]);
        let squares = axes.transpose() * axes;
        let (first, second, skew) = if self.seen.is_square {
            (squares.m11, squares.m22, squares.m12 / (squares.m11 * squares.m22).sqrt())
        } else {
            let (mean, apart) = (squares.trace() / 2.0, ((squares.m11 - squares.m22) / 2.0).hypot(squares.m12));
            (mean + apart, mean - apart, 0.0)
        };
        let form = Form::new(skew / 2.0, (first / second).ln() / 4.0, (first * second).ln() / 4.0);
        form.iter().all(|part| part.is_finite()).then_some(form)
    }

    /// How many parts of its form a label says anything about.
    pub fn parts(&self, label: Label) -> usize {
        match (label, self.seen.shape) {
            (Label::OfSize(_), _) => 3,
            (Label::OtherSize, Shape::Round) => 2,
            (Label::OtherSize, Shape::Rect) if self.seen.is_square => 1,
            _ => 0,
        }
    }

    /// In standard deviations, of which only the first `parts` mean anything. `sizes` holds each size's form.
    pub fn misfits(&self, form: Form, label: Label, sizes: &[Form], noise: f64) -> Vector3<f64> {
        let due = if let Label::OfSize(index) = label { sizes[index] } else { Form::zeros() };
        // Either side may be the longer.
        let due = Form::new(0.0, due[1].copysign(form[1]), due[2]);
        self.whitening * (form - due) / noise
    }

    /// About the chance that it is a base, well seen.
    pub fn credit(&self) -> f64 {
        ((self.seen.clarity - 0.2) / (CLEAR - 0.2)).clamp(0.1, 1.0)
    }

    /// A label's negative log-likelihood, apart from its misfits.
    pub fn cost_of(&self, label: Label, noise: f64) -> f64 {
        let odds = match label {
            Label::OfSize(_) => self.credit(),
            Label::OtherSize => ODDS_OF_ANOTHER_SIZE,
            Label::NotABase => (0.5 * (CLEAR - self.seen.clarity)).max(0.08),
        };
        let parts = self.parts(label);
        let unknown: f64 = RANGES[parts..].iter().product();
        self.least_cost.rows(0, parts).sum() + (noise.powi(parts as i32) * unknown / odds).ln()
    }
}

pub fn form_of(spec: &BaseSpec) -> Form {
    let (side, stretch) = spec.log_side_and_stretch();
    Form::new(0.0, stretch, side)
}
