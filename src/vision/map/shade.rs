//! Colours as logarithms, in which a change of light is the same step everywhere.

use nalgebra::Vector3;

/// Added to each level first, so that noise in the dark does not count for much.
pub const DARK: f32 = 12.0;

pub fn shade_of(colour: [f64; 3]) -> Vector3<f32> {
    colour.map(|level| (level as f32 + DARK).ln()).into()
}

pub fn colour_of(shade: Vector3<f32>) -> [u8; 3] {
    shade.map(|part| (part.exp() - DARK) as u8).into()
}
