//! What a miniature looks like from above, whichever way it is turned.

use super::orthophoto::{Colour, Orthophoto, lightness};
use crate::table::Footprint;
use std::f64::consts::TAU;

/// The pattern is read along this many spokes, at these shares of the radius.
const SPOKES: usize = 16;
const RINGS: [f64; 3] = [0.3, 0.58, 0.85];
const SPOKE_VALUES: usize = 3 * RINGS.len();

#[derive(Clone, Copy)]
pub struct Appearance {
    /// Five quantiles of each of [`shades`], which tell one army from the other.
    colours: [[f32; 5]; 3],
    /// The shades spoke by spoke, with mean 0 and length 1. Flock and pose tell a man from his comrades.
    pattern: [f32; SPOKES * SPOKE_VALUES],
}

impl Appearance {
    /// `None` if it is not wholly in view.
    pub fn of(orthophoto: &Orthophoto, footprint: Footprint) -> Option<Self> {
        let cells: Vec<_> =
            orthophoto.grid.under(footprint, -0.03).map(|cell| shades(orthophoto.cells[cell])).collect();
        let point = |index: usize| {
            let (sin, cos) = (TAU * (index / RINGS.len()) as f64 / SPOKES as f64).sin_cos();
            let radius = RINGS[index % RINGS.len()] * footprint.inner_radius();
            shades(orthophoto.colour_at(footprint.at.offset(radius * cos, radius * sin)))
        };
        let points: [_; SPOKES * RINGS.len()] = std::array::from_fn(point);
        if cells.is_empty() || cells.iter().chain(&points).any(|shades| shades[0].is_nan()) {
            return None;
        }
        let quantiles = |shade: usize| {
            let mut values: Vec<_> = cells.iter().map(|cell| cell[shade]).collect();
            values.sort_unstable_by(f32::total_cmp);
            [1, 3, 5, 7, 9].map(|tenths| values[values.len() * tenths / 10])
        };
        let means = [0, 1, 2].map(|shade| points.iter().map(|point| point[shade]).sum::<f32>() / points.len() as f32);
        let pattern = std::array::from_fn(|index| points[index / 3][index % 3] - means[index % 3]);
        let length = pattern.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-9);
        Some(Self { colours: [0, 1, 2].map(quantiles), pattern: pattern.map(|value| value / length) })
    }

    /// Of the colours: about 0.03 between two views of one miniature, 0.06 between comrades and 0.1 between enemies.
    pub fn distance_to(&self, other: &Self) -> f64 {
        let squares =
            self.colours.as_flattened().iter().zip(other.colours.as_flattened()).map(|(a, b)| (a - b) * (a - b));
        f64::from(squares.sum::<f32>() / 15.0).sqrt()
    }

    /// At the turn that suits them best: about 0.8 for two views of one miniature, and 0.45 for any two others.
    pub fn pattern_likeness(&self, other: &Self) -> f64 {
        let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let turned = |spokes: usize| {
            let (head, tail) = other.pattern.split_at(spokes * SPOKE_VALUES);
            product(&self.pattern, tail) + product(&self.pattern[tail.len()..], head)
        };
        (0..SPOKES).map(turned).fold(0.0, f32::max).into()
    }
}

/// Lightness, which counts for less since shadows change it, and two hues.
pub fn shades(colour: Colour) -> [f32; 3] {
    [0.35 * lightness(colour), colour[0] - colour[1], colour[2] - colour[1]]
}
