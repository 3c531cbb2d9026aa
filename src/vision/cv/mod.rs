//! The only code that calls OpenCV. No `Mat` gets out.
//!
//! It builds on OpenCV 4.5 to 5.0, which keep the same functions in different modules.

pub mod capture;
mod geometry;
mod matching;
mod pixels;
mod targets;
mod video;

pub use geometry::{LensFit, agree_on_a_plane, fit_lens};
pub use matching::{Feature, find_features};
pub use pixels::{decode_jpeg, encode_jpeg, reduce, shrink};
pub use targets::{find_chessboard, find_markers};
pub use video::{Filmed, Video, silence_ffmpeg};

use crate::units::PixelPoint;
use opencv::core::{Mat, MatTraitConst, Point2f};

fn pixel(point: Point2f) -> PixelPoint {
    PixelPoint::new(point.x.into(), point.y.into())
}

fn point(pixel: PixelPoint) -> Point2f {
    Point2f::new(pixel.x as f32, pixel.y as f32)
}

/// From a place in a small copy to the same place in the full picture.
fn unshrunk(at: Point2f, small: &Mat, full: &Mat) -> Point2f {
    let along = |at: f32, small: i32, full: i32| (at + 0.5) * full as f32 / small as f32 - 0.5;
    Point2f::new(along(at.x, small.cols(), full.cols()), along(at.y, small.rows(), full.rows()))
}
