//! What is known of a number before, or after, a fit.

use serde::{Deserialize, Serialize};

/// A value believed to within a standard deviation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gaussian {
    pub mean: f64,
    pub sigma: f64,
}

impl Gaussian {
    pub const fn new(mean: f64, sigma: f64) -> Self {
        Self { mean, sigma }
    }

    pub fn misfit(self, value: f64) -> f64 {
        (value - self.mean) / self.sigma
    }
}
