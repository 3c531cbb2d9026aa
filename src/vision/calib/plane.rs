//! Homographies: how one flat thing looks in perspective.

use nalgebra::{DMatrix, DVector};

/// From `[x, y, 1]` to a point times its depth, which is 1 at a chosen anchor.
#[derive(Clone, Copy, Debug)]
pub struct Homography(pub [[f64; 3]; 3]);

impl Homography {
    /// The least-squares fit. Depth is fixed at `anchor`, a point known to be in front of the camera, and not at
    /// the origin, which may lie on the horizon.
    pub fn fit(pairs: &[([f64; 2], [f64; 2])], anchor: [f64; 2]) -> Option<Self> {
        let count = pairs.len() as f64;
        let mean = [0, 1].map(|axis| pairs.iter().map(|pair| pair.1[axis]).sum::<f64>() / count);
        let mut equations = Vec::new();
        for ([x, y], [u, v]) in pairs {
            let (x, y, u, v) = (x - anchor[0], y - anchor[1], u - mean[0], v - mean[1]);
            equations.push(([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y], u));
            equations.push(([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y], v));
        }
        let [a, b, c, d, e, f, g, h] = least_squares(&equations)?;
        let row = |x: f64, y: f64, one: f64| [x, y, one - x * anchor[0] - y * anchor[1]];
        Some(Self([
            row(a + mean[0] * g, b + mean[0] * h, c + mean[0]),
            row(d + mean[1] * g, e + mean[1] * h, f + mean[1]),
            row(g, h, 1.0),
        ]))
    }

    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let row = |row: &[f64; 3]| row[0] * x + row[1] * y + row[2];
        let depth = row(&self.0[2]);
        [row(&self.0[0]) / depth, row(&self.0[1]) / depth]
    }
}

/// The unknowns that best satisfy equations given as coefficients and a value; `None` if they do not fix them.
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

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
