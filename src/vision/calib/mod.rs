//! The lens and the camera's pose over the table, with their errors.

mod aligner;
mod atlas;
pub(super) mod belief;
mod boundary;
mod calibration;
pub(super) mod camera;
mod cards;
mod chessboard;
pub(super) mod corners;
mod edges;
mod error;
mod features;
mod fit;
pub(super) mod framing;
pub(super) mod homography;
mod lens;
pub(super) mod median;
pub(super) mod optics;
mod overlap;
mod printable;
mod quality;
mod register;
pub(super) mod sampler;
mod shown;
pub(super) mod solver;
mod source;
mod stored;
mod table;
#[cfg(test)]
mod tests;
mod texture;
mod warning;
mod yaml;

pub use aligner::Aligner;
pub use atlas::{Atlas, LEAST_CLICKS, frame_together};
pub(super) use calibration::{CLICK_PX, SIDES_IN, TAPE_IN};
pub use calibration::{Calibration, TapeCheck};
pub use cards::{Card, find_cards};
pub use chessboard::{Chessboard, ChessboardView, Coverage, LEAST_VIEWS};
pub use error::CalibrationError;
pub(super) use features::Features;
pub use lens::Lens;
pub use printable::{Paper, targets_pdf};
pub use quality::flaw;
pub(super) use source::a_size;
pub use warning::Warning;
