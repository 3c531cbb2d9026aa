//! Linear least squares, derivatives, and the errors that a fit leaves.

use nalgebra::{DMatrix, DVector};

/// Small beside any parameter's error, large beside rounding.
pub const STEP: f64 = 1e-6;

/// The misfit of something that the trial camera cannot see at all.
pub const UNSEEN: f64 = 1e3;

/// Misfits in standard deviations, from parameters.
pub type Residuals<'a> = &'a dyn Fn(&[f64]) -> Vec<f64>;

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
    let (_, slopes) = jacobian(residuals, parameters);
    slopes.tr_mul(&slopes)
}

/// Independent changes of the parameters, each of one standard deviation.
pub fn error_modes(information: DMatrix<f64>) -> Option<Vec<Vec<f64>>> {
    let count = information.nrows();
    let modes = information.cholesky()?.l().transpose().solve_upper_triangular(&DMatrix::identity(count, count))?;
    Some(modes.as_slice().chunks(count).map(<[f64]>::to_vec).collect())
}

/// Cauchy's loss as a residual: itself when small, and nearly level far beyond `scale`.
pub fn cauchy_residual(residual: f64, scale: f64) -> f64 {
    (scale * (residual / scale).powi(2).ln_1p().sqrt()).copysign(residual)
}

/// The residuals, and their derivatives, with a column for each parameter.
pub fn jacobian(residuals: Residuals, parameters: &[f64]) -> (DVector<f64>, DMatrix<f64>) {
    let here = DVector::from_vec(residuals(parameters));
    let by = |index: usize| {
        let mut moved = parameters.to_vec();
        moved[index] += STEP;
        (DVector::from_vec(residuals(&moved)) - &here) / STEP
    };
    let slopes = DMatrix::from_columns(&Vec::from_iter((0..parameters.len()).map(by)));
    (here, slopes)
}
