//! One convolution, padded with zeros so that only its stride changes the size.

use super::planes::Planes;
use super::product::Matrix;
use super::winograd::{self, Winograd};
use rayon::prelude::*;
use std::sync::OnceLock;

/// Few enough that their patches stay in the cache.
const PIXELS_PER_JOB: usize = 48;

pub struct Convolution {
    side: usize,
    stride: usize,
    /// Its inputs are a patch's values, row by row.
    weights: Matrix,
    bias: Vec<f32>,
    winograd: OnceLock<Winograd>,
}

impl Convolution {
    pub fn new(side: usize, stride: usize, weights: Matrix, bias: Vec<f32>) -> Self {
        Self { side, stride, weights, bias, winograd: OnceLock::new() }
    }

    pub fn apply(&self, input: &Planes) -> Planes {
        if (self.side, self.stride) == (3, 1) && winograd::suits(input) {
            self.winograd.get_or_init(|| Winograd::new(&self.weights)).apply(input, &self.bias)
        } else {
            self.apply_directly(input)
        }
    }

    fn apply_directly(&self, input: &Planes) -> Planes {
        let (width, channels) = (input.width / self.stride, self.bias.len());
        let mut output = Planes::zeros(width, input.height / self.stride, channels);
        let jobs = output.values.par_chunks_mut(PIXELS_PER_JOB * channels).enumerate();
        jobs.for_each_init(Vec::new, |patches, (job, values)| {
            patches.clear();
            for pixel in job * PIXELS_PER_JOB..job * PIXELS_PER_JOB + values.len() / channels {
                self.push_patch(input, pixel % width * self.stride, pixel / width * self.stride, patches);
            }
            self.weights.multiply(patches, values);
            for pixel in values.chunks_exact_mut(channels) {
                pixel.iter_mut().zip(&self.bias).for_each(|(value, bias)| *value += bias);
            }
        });
        output
    }

    fn push_patch(&self, input: &Planes, x: usize, y: usize, patches: &mut Vec<f32>) {
        let (reach, channels) = (self.side / 2, input.channels);
        let (left, right) = (x.saturating_sub(reach), (x + reach + 1).min(input.width));
        for row in y..y + self.side {
            let start = patches.len();
            if let Some(row) = row.checked_sub(reach).filter(|&row| row < input.height) {
                patches.resize(start + (left + reach - x) * channels, 0.0);
                let first = row * input.width;
                patches.extend_from_slice(&input.values[(first + left) * channels..(first + right) * channels]);
            }
            patches.resize(start + self.side * channels, 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::product::LANES;
    use super::*;

    #[test]
    fn both_methods_give_the_plain_sum() {
        let noise = |seed: usize| ((seed as f32 * 12.9898).sin() * 437.585).fract();
        for (side, stride, width, height) in [(3, 1, 19, 14), (3, 1, 3, 2), (3, 2, 10, 6), (7, 2, 4, 8), (1, 2, 6, 4)] {
            let (channels, outputs) = (16, 32);
            let input = Planes { width, height, channels, values: (0..width * height * channels).map(noise).collect() };
            let depth = side * side * channels;
            let weight = |output: usize, index: usize| noise(5000 + output * depth + index);
            let lanes = |n: usize| std::array::from_fn(|lane| weight(n / depth * LANES + lane, n % depth));
            let weights = Matrix { depth, panels: (0..depth * outputs / LANES).map(lanes).collect() };
            let found = Convolution::new(side, stride, weights, (0..outputs).map(noise).collect()).apply(&input);

            assert_eq!(found.values.len(), width / stride * (height / stride) * outputs);
            for (index, value) in found.values.iter().enumerate() {
                let (output, x, y) = (index % outputs, index / outputs % found.width, index / outputs / found.width);
                let term = |n: usize| {
                    let column = (x * stride + n / channels % side).checked_sub(side / 2).filter(|&at| at < width)?;
                    let row = (y * stride + n / channels / side).checked_sub(side / 2).filter(|&at| at < height)?;
                    Some(weight(output, n) * input.pixel(column, row)[n % channels])
                };
                let expected = noise(output) + (0..depth).filter_map(term).sum::<f32>();
                assert!((value - expected).abs() < 1e-3, "{side}x{side} at {x},{y}: {value} for {expected}");
            }
        }
    }
}
