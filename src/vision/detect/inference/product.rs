//! Multiplies rows of values by a matrix of weights, with the widest vector instructions that the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

/// Every layer's outputs come in multiples of this.
pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

pub struct Matrix {
    pub depth: usize,
    /// For each `LANES` outputs, their weights for each of the `depth` inputs.
    pub panels: Vec<Lanes>,
}

impl Matrix {
    /// Writes a row of `products` for each `depth` values of `rows`.
    pub fn multiply(&self, rows: &[f32], products: &mut [f32]) {
        dispatch!(Level::new(), simd => self.multiply_with(simd, rows, products));
    }

    #[inline(always)]
    fn multiply_with<S: Simd>(&self, simd: S, rows: &[f32], products: &mut [f32]) {
        let (count, groups) = (rows.len() / self.depth, self.panels.len() / self.depth);
        let (products, _) = products.as_chunks_mut::<LANES>();
        for (group, panel) in self.panels.chunks_exact(self.depth).enumerate() {
            let mut done = 0;
            while done < count {
                let (rows, products) = (&rows[done * self.depth..], &mut products[done * groups + group..]);
                // Six rows of sums fill AVX2's registers.
                done += match count - done {
                    6.. => some_rows::<S, 6>(simd, rows, panel, products, groups),
                    3.. => some_rows::<S, 3>(simd, rows, panel, products, groups),
                    _ => some_rows::<S, 1>(simd, rows, panel, products, groups),
                };
            }
        }
    }
}

#[inline(always)]
fn some_rows<S: Simd, const COUNT: usize>(
    simd: S,
    rows: &[f32],
    panel: &[Lanes],
    products: &mut [Lanes],
    groups: usize,
) -> usize {
    let depth = panel.len();
    let rows: [&[f32]; COUNT] = std::array::from_fn(|row| &rows[row * depth..][..depth]);
    let mut sums = [f32x16::splat(simd, 0.0); COUNT];
    for (input, weights) in (0..depth).zip(panel) {
        let weights = f32x16::from_slice(simd, weights);
        for (sum, row) in sums.iter_mut().zip(&rows) {
            *sum = weights.mul_add(row[input], *sum);
        }
    }
    for (row, sum) in sums.into_iter().enumerate() {
        sum.store_slice(&mut products[row * groups]);
    }
    COUNT
}
