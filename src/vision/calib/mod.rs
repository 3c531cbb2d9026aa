//! The lens and the camera's pose over the table, with their errors.

mod aligner;
mod boundary;
mod calibration;
mod camera;
mod cards;
mod chessboard;
mod corners;
mod edges;
mod error;
mod fit;
mod lens;
mod optics;
mod plane;
mod printable;
mod register;
mod sampler;
mod solver;
mod stored;
mod table;
#[cfg(test)]
mod tests;
mod texture;
mod warning;
mod yaml;

pub use aligner::Aligner;
pub use calibration::{Calibration, TapeCheck};
pub use cards::{Card, find_cards};
pub use chessboard::{Chessboard, ChessboardView, Coverage, LEAST_VIEWS};
pub use error::CalibrationError;
pub use lens::Lens;
pub use printable::{Paper, targets_pdf};
pub use warning::Warning;
