//! The sizes that every kind of piece is judged by.

/// Few troops are taller, and few houses lower.
pub const ABOVE_TROOPS_IN: f64 = 1.4;
/// Heights differ by less than this across a flat top.
pub const LEVEL_IN: f64 = 0.15;
/// The sweep's window spreads a surface this far beyond its edge.
pub const SPREAD_IN: f64 = 0.1;

/// To as much as is known, so that the terrain file reads well.
pub fn rounded(inches: f64) -> f64 {
    (inches * 100.0).round() / 100.0
}
