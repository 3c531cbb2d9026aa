//! One rim laid on the table by a trial camera, and what it is then likeliest to be.

use crate::table::{BaseSpec, Shape};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::solver::forgiving;
use crate::vision::detect::FreeRim;
use nalgebra::{Matrix2, Matrix3, Vector2, Vector3};

/// Skew, stretch and size. The first two are 0 for a circle or a square, and the last two are logarithms.
pub type Form = Vector3<f64>;

/// How widely each part of the form varies among things of which it is not known.
const RANGES: [f64; 3] = [0.35, 0.6, 1.6];
const SQRT_TAU: f64 = 2.5066;
/// A misfit of this many errors has half its weight.
pub const OUTLIER: f64 = 3.0;
/// What no reading shows, as a share: flock over the rim, a tilted base, a hull's overhang.
const LEAST_ERROR: f64 = 0.006;
const HULL_ERROR: f64 = 0.04;
/// The odds of a base whose size no other has, or that stands alone on a hill.
const ODDS_OF_ANOTHER_SIZE: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    /// By its place in the list of sizes.
    OfSize(usize),
    /// Round or square-cornered, but no more is known.
    OtherSize,
    NotABase,
}

/// How the network misreads every rim in a photo alike, in inches across a base.
#[derive(Clone, Copy, Default)]
pub struct Bias {
    pub all_round: f64,
    /// Along the line of sight, for a camera that looks down at 45 degrees.
    pub by_the_wall: f64,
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
        let mut covariance = to_form * seen.covariance * to_form.transpose();
        if !seen.is_square {
            let skew = (RANGES[0] / SQRT_TAU).powi(2);
            covariance = Matrix3::from_diagonal(&Vector3::new(skew, covariance[(1, 1)], covariance[(2, 2)]));
        }
        let least = LEAST_ERROR.hypot(HULL_ERROR * seen.hull);
        let root = (covariance + Matrix3::identity() * least.powi(2)).cholesky()?.l();
        Some(Self { seen, whitening: root.try_inverse()?, least_cost: (root.diagonal() * SQRT_TAU).map(f64::ln) })
    }

    /// `foot` is the camera's position. `None` beyond the horizon.
    pub fn form(&self, camera: &Camera, foot: [f64; 3], bias: Bias) -> Option<Form> {
        let axis = |[from, to]: [_; 2]| {
            let (from, to) = (camera.locate(from, 0.0)?, camera.locate(to, 0.0)?);
            let axis = Vector2::new(to.x - from.x, to.y - from.y);
            let slant = Vector2::new((from.x + to.x) / 2.0 - foot[0], (from.y + to.y) / 2.0 - foot[1]) / foot[2];
            let wall = slant * (bias.by_the_wall * axis.dot(&slant) / (slant.norm() + 1e-9));
            Some(axis - (axis * bias.all_round + wall) / axis.norm())
        };
        let axes = Matrix2::from_columns(&[axis(self.seen.axes[0])?, axis(self.seen.axes[1])?]);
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
        (self.whitening * (form - due) / noise).map(|misfit| forgiving(misfit, OUTLIER))
    }

    /// A label's negative log-likelihood, apart from its misfits.
    pub fn cost_of(&self, label: Label, noise: f64) -> f64 {
        let odds = match label {
            Label::OfSize(_) => 1.0,
            Label::OtherSize => ODDS_OF_ANOTHER_SIZE,
            Label::NotABase => (0.5 * (0.9 - self.seen.confidence)).max(0.02),
        };
        let parts = self.parts(label);
        let unknown: f64 = RANGES[parts..].iter().product();
        self.least_cost.rows(0, parts).sum() + (noise.powi(parts as i32) * unknown / odds).ln()
    }
}

pub fn form_of(spec: &BaseSpec) -> Form {
    let [first, second] = spec.size_in.map(f64::ln);
    Form::new(0.0, (first - second).abs() / 2.0, (first + second) / 2.0)
}
