//! Homographies: how one flat thing looks in perspective.

use super::solver::least_squares;
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;

const MOST_SAMPLES: usize = 4000;
/// The search ends when a better plane would have been missed this seldom.
const MISSED_CHANCE: f64 = 0.001;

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

    /// RANSAC: for each pair, whether it follows the homography that most do, to `tolerance` in the second's units.
    pub fn inliers(pairs: &[([f64; 2], [f64; 2])], tolerance: f64) -> Vec<bool> {
        let following = |chosen: &[([f64; 2], [f64; 2])]| {
            let plane = Self::fit(chosen, chosen.get(3)?.0)?;
            let follows = |&(from, [x, y]): &([f64; 2], [f64; 2])| {
                let due = plane.apply(from);
                (due[0] - x).powi(2) + (due[1] - y).powi(2) < tolerance * tolerance
            };
            Some(Vec::from_iter(pairs.iter().map(follows)))
        };
        let count = |flags: &[bool]| flags.iter().filter(|flag| **flag).count();
        let (mut best, mut random) = (vec![false; pairs.len()], ChaCha12Rng::seed_from_u64(0));
        for tried in 0..MOST_SAMPLES as i32 {
            if (1.0 - (count(&best) as f64 / pairs.len() as f64).powi(4)).powi(tried) < MISSED_CHANCE {
                break;
            }
            let mut chosen = Vec::from_iter(pairs.sample(&mut random, 4).copied());
            // Four pairs carry their own noise, so a good sample is fitted again to all that follow it.
            while let Some(better) = following(&chosen).filter(|flags| count(flags) > count(&best)) {
                chosen = pairs.iter().zip(&better).filter(|(_, flag)| **flag).map(|(pair, _)| *pair).collect();
                best = better;
            }
        }
        best
    }

    /// Those of the `items` whose pairs are [`Homography::inliers`].
    pub fn keep_inliers<T>(items: Vec<T>, pair: impl Fn(&T) -> ([f64; 2], [f64; 2]), tolerance: f64) -> Vec<T> {
        let inliers = Self::inliers(&Vec::from_iter(items.iter().map(pair)), tolerance);
        items.into_iter().zip(inliers).filter_map(|(item, is_inlier)| is_inlier.then_some(item)).collect()
    }

    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let row = |row: &[f64; 3]| row[0] * x + row[1] * y + row[2];
        let depth = row(&self.0[2]);
        [row(&self.0[0]) / depth, row(&self.0[1]) / depth]
    }
}
