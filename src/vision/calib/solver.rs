//! Weighted least squares, and the errors that it leaves.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

/// Small beside any parameter's error, large beside rounding.
const STEP: f64 = 1e-6;

/// Misfits in standard deviations, from parameters.
pub type Residuals<'a> = &'a dyn Fn(&[f64]) -> Vec<f64>;

struct Problem<'a> {
    residuals: Residuals<'a>,
    parameters: DVector<f64>,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, parameters: &DVector<f64>) {
        self.parameters.copy_from(parameters);
    }

    fn params(&self) -> DVector<f64> {
        self.parameters.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(DVector::from_vec((self.residuals)(self.parameters.as_slice())))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let columns = derivatives(self.residuals, self.parameters.as_slice());
        Some(DMatrix::from_vec(columns.first()?.len(), columns.len(), columns.concat()))
    }
}

/// The best parameters near `start`, and their sum of squared residuals.
pub fn minimise(residuals: Residuals, start: Vec<f64>) -> Option<(Vec<f64>, f64)> {
    let problem = Problem { residuals, parameters: DVector::from_vec(start) };
    let (solved, _) = LevenbergMarquardt::new().with_ftol(1e-5).with_patience(4).minimize(problem);
    let parameters = solved.parameters.as_slice().to_vec();
    let cost: f64 = residuals(&parameters).iter().map(|residual| residual * residual).sum();
    cost.is_finite().then_some((parameters, cost))
}

/// The unknowns that best satisfy linear equations given as coefficients and a value; `None` if they do not fix them.
pub fn least_squares<const N: usize>(equations: &[([f64; N], f64)]) -> Option<[f64; N]> {
    let (mut normal, mut goal) = (vec![0.0; N * N], vec![0.0; N]);
    for (coefficients, value) in equations {
        for row in 0..N {
            goal[row] += coefficients[row] * value;
            for column in 0..N {
                normal[row * N + column] += coefficients[row] * coefficients[column];
            }
        }
    }
    let solution = DMatrix::from_vec(N, N, normal).cholesky()?.solve(&DVector::from_vec(goal));
    solution.as_slice().try_into().ok().filter(|solution: &[f64; N]| solution.iter().all(|part| part.is_finite()))
}

/// The inverse of the parameters' covariance.
pub fn information(residuals: Residuals, parameters: &[f64]) -> DMatrix<f64> {
    let columns = derivatives(residuals, parameters);
    let product = |a: usize, b: usize| columns[a].iter().zip(&columns[b]).map(|(a, b)| a * b).sum();
    DMatrix::from_fn(columns.len(), columns.len(), product)
}

/// Independent changes of the parameters, each of one standard deviation. Change `n` leaves every parameter
/// after the nth alone, so with nuisance parameters first, the first changes can be dropped.
pub fn error_modes(information: DMatrix<f64>) -> Option<Vec<Vec<f64>>> {
    let count = information.nrows();
    let modes = information.cholesky()?.l().transpose().solve_upper_triangular(&DMatrix::identity(count, count))?;
    Some(modes.as_slice().chunks(count).map(<[f64]>::to_vec).collect())
}

/// Cauchy's loss as a residual: itself when small, and nearly level far beyond `scale`.
pub fn cauchy_residual(residual: f64, scale: f64) -> f64 {
    (scale * (residual / scale).powi(2).ln_1p().sqrt()).copysign(residual)
}

fn derivatives(residuals: Residuals, parameters: &[f64]) -> Vec<Vec<f64>> {
    let here = residuals(parameters);
    let by = |index: usize| {
        let mut moved = parameters.to_vec();
        moved[index] += STEP;
        residuals(&moved).iter().zip(&here).map(|(there, here)| (there - here) / STEP).collect()
    };
    (0..parameters.len()).map(by).collect()
}
