//! A 3x3 convolution by Winograd's F(4x4, 3x3): each 4x4 tile of the output takes 36 products instead of 144.

use super::planes::Planes;
use super::product::{LANES, Matrix};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use rayon::prelude::*;
use std::array::from_fn;
use std::cell::RefCell;

const TILE: usize = 4;
/// The side of the input that a tile depends on, and of its transform.
const SPAN: usize = 6;
const TILES_AT_ONCE: usize = 36;
/// The transformed weights are four times as many, so for fewer tiles reading them costs more than is saved.
const LEAST_TILES: usize = 6;

pub fn suits(input: &Planes) -> bool {
    input.width * input.height >= LEAST_TILES * TILE * TILE
}

/// The weights for each place in a transformed tile.
pub struct Winograd([Matrix; SPAN * SPAN]);

impl Winograd {
    pub fn new(weights: &Matrix) -> Self {
        let (depth, count) = (weights.depth / 9, weights.panels.len() / 9);
        let mut places = from_fn(|_| Matrix { depth, panels: Vec::with_capacity(count) });
        dispatch!(Level::new(), simd => transform_weights(simd, weights, &mut places));
        Self(places)
    }

    pub fn apply(&self, input: &Planes, bias: &[f32]) -> Planes {
        thread_local!(static SCRATCH: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) });
        let mut output = Planes::zeros(input.width, input.height, bias.len());
        let across = input.width.div_ceil(TILE);
        let rows_per_job = TILE * (TILES_AT_ONCE / across).max(1);
        output.values.par_chunks_mut(rows_per_job * input.width * bias.len()).enumerate().for_each(|(job, band)| {
            let down = (band.len() / input.width / bias.len()).div_ceil(TILE);
            let corners: Vec<[usize; 2]> = (0..across * down).map(|n| [n % across * TILE, n / across * TILE]).collect();
            for corners in corners.chunks(corners.len().div_ceil(corners.len().div_ceil(TILES_AT_ONCE))) {
                let tiles = Tiles { input, top: job * rows_per_job, corners };
                SCRATCH.with_borrow_mut(|scratch| self.convolve(&tiles, bias, scratch, band));
            }
        });
        output
    }

    fn convolve(&self, tiles: &Tiles, bias: &[f32], scratch: &mut Vec<f32>, band: &mut [f32]) {
        let [before, after] = [tiles.input.channels, bias.len()].map(|channels| tiles.corners.len() * channels);
        // The padding keeps the places of a tile from competing for one line of the cache.
        let [inputs, sums] = [before, after].map(|values| SPAN * SPAN * (values + LANES));
        scratch.resize(scratch.len().max(inputs + sums), 0.0);
        let (inputs, sums) = scratch[..inputs + sums].split_at_mut(inputs);
        dispatch!(Level::new(), simd => tiles.gather(simd, inputs));
        for (place, weights) in self.0.iter().enumerate() {
            let products = &mut sums[place * (after + LANES)..][..after];
            weights.multiply(&inputs[place * (before + LANES)..][..before], products);
        }
        dispatch!(Level::new(), simd => tiles.scatter(simd, sums, bias, band));
    }
}

/// Some tiles of the band of rows that starts at `top`.
struct Tiles<'a> {
    input: &'a Planes,
    top: usize,
    corners: &'a [[usize; 2]],
}

impl Tiles<'_> {
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, transformed: &mut [f32]) {
        let (&Planes { width, height, channels, .. }, zero) = (self.input, f32x8::splat(simd, 0.0));
        let (outside, place_size) = (vec![0.0; channels], transformed.len() / (SPAN * SPAN));
        for (tile, [left, top]) in self.corners.iter().enumerate() {
            let pixel = |x: usize, y: usize| match ((left + x).wrapping_sub(1), (self.top + top + y).wrapping_sub(1)) {
                (x, y) if x < width && y < height => self.input.pixel(x, y),
                _ => &outside[..],
            };
            let rows: [[&[f32]; SPAN]; SPAN] = from_fn(|y| from_fn(|x| pixel(x, y)));
            for first in (0..channels).step_by(8) {
                let mut half_done = [[zero; SPAN]; SPAN];
                for (done, row) in half_done.iter_mut().zip(&rows) {
                    for (value, pixel) in done.iter_mut().zip(row) {
                        *value = f32x8::from_slice(simd, &pixel[first..][..8]);
                    }
                    *done = transform_input(*done);
                }
                for x in 0..SPAN {
                    for (y, value) in transform_input(column(&half_done, x)).iter().enumerate() {
                        let start = (y * SPAN + x) * place_size + tile * channels + first;
                        value.store_slice(&mut transformed[start..][..8]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn scatter<S: Simd>(&self, simd: S, sums: &[f32], bias: &[f32], band: &mut [f32]) {
        let (width, channels, zero) = (self.input.width, bias.len(), f32x8::splat(simd, 0.0));
        let (height, place_size) = (band.len() / width / channels, sums.len() / (SPAN * SPAN));
        for (tile, &[left, top]) in self.corners.iter().enumerate() {
            for first in (0..channels).step_by(8) {
                let (mut half_done, mut row) = ([[zero; TILE]; SPAN], [zero; SPAN]);
                for (y, done) in half_done.iter_mut().enumerate() {
                    for (x, value) in row.iter_mut().enumerate() {
                        let start = (y * SPAN + x) * place_size + tile * channels + first;
                        *value = f32x8::from_slice(simd, &sums[start..][..8]);
                    }
                    *done = transform_output(row);
                }
                let bias = f32x8::from_slice(simd, &bias[first..][..8]);
                for x in left..width.min(left + TILE) {
                    for (y, value) in (top..height).zip(transform_output(column(&half_done, x - left))) {
                        (value + bias).store_slice(&mut band[(y * width + x) * channels + first..][..8]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn column<T: Copy, const WIDTH: usize>(rows: &[[T; WIDTH]; SPAN], x: usize) -> [T; SPAN] {
    [rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x], rows[5][x]]
}

#[inline(always)]
fn transform_input<S: Simd>([a, b, c, d, e, f]: [f32x8<S>; SPAN]) -> [f32x8<S>; SPAN] {
    let (even, odd) = (c.mul_add(-4.0, e), b.mul_add(-4.0, d));
    let (wide_even, wide_odd) = (e - c, d - b);
    let (first, last) = ((a - c).mul_add(4.0, wide_even), wide_odd.mul_add(-4.0, f - d));
    [first, even + odd, even - odd, wide_odd.mul_add(2.0, wide_even), wide_odd.mul_add(-2.0, wide_even), last]
}

#[inline(always)]
fn transform_output<S: Simd>([a, b, c, d, e, f]: [f32x8<S>; SPAN]) -> [f32x8<S>; TILE] {
    let (even, odd, wide_even, wide_odd) = (b + c, b - c, d + e, d - e);
    [a + even + wide_even, wide_odd.mul_add(2.0, odd), wide_even.mul_add(4.0, even), wide_odd.mul_add(8.0, odd + f)]
}

#[inline(always)]
fn transform_taps<S: Simd>([a, b, c]: [f32x8<S>; 3]) -> [f32x8<S>; SPAN] {
    let (even, wide_even) = ((a + c) * (-1.0 / 6.0), c.mul_add(4.0, a) * (1.0 / 24.0));
    let (odd, wide_odd) = (b * (-1.0 / 6.0), b * (1.0 / 12.0));
    [a * 0.25, even + odd, even - odd, wide_even + wide_odd, wide_even - wide_odd, c]
}

#[inline(always)]
fn transform_weights<S: Simd>(simd: S, weights: &Matrix, places: &mut [Matrix; SPAN * SPAN]) {
    let (depth, zero) = (weights.depth / 9, f32x8::splat(simd, 0.0));
    let mut transformed = [[0.0; LANES]; SPAN * SPAN];
    for panel in weights.panels.chunks_exact(weights.depth) {
        for input in 0..depth {
            for first in [0, 8] {
                let mut taps = [[zero; 3]; 3];
                for (tap, value) in taps.as_flattened_mut().iter_mut().enumerate() {
                    *value = f32x8::from_slice(simd, &panel[tap * depth + input][first..][..8]);
                }
                let rows = [transform_taps(taps[0]), transform_taps(taps[1]), transform_taps(taps[2])];
                for (x, ((a, b), c)) in rows[0].into_iter().zip(rows[1]).zip(rows[2]).enumerate() {
                    for (y, value) in transform_taps([a, b, c]).iter().enumerate() {
                        value.store_slice(&mut transformed[y * SPAN + x][first..][..8]);
                    }
                }
            }
            places.iter_mut().zip(transformed).for_each(|(place, lanes)| place.panels.push(lanes));
        }
    }
}
