//! The only code that calls OpenCV: for films, chessboards, and cameras that nokhwa cannot open. No `Mat` gets out.
//!
//! OpenCV 4 and 5 keep the same functions in different modules.

mod capture;
mod chessboard;
mod video;

pub use capture::open_camera;
pub use chessboard::{can_measure_lenses, find_chessboard, fit_lens};
pub use video::{open_film, silence_ffmpeg};

use image::RgbImage;
use opencv::core::{Mat, Vec3b};
use opencv::prelude::*;

/// `None` for an empty picture, which is how OpenCV's readers say that they failed.
fn from_bgr(bgr: &Mat) -> Option<RgbImage> {
    let mut pixels = (!bgr.empty()).then(|| RgbImage::new(bgr.cols() as u32, bgr.rows() as u32))?;
    let mut rgb = Mat::new_rows_cols_with_bytes_mut::<Vec3b>(bgr.rows(), bgr.cols(), &mut pixels).ok()?;
    opencv::imgproc::cvt_color_def(bgr, &mut rgb, opencv::imgproc::COLOR_BGR2RGB).ok()?;
    drop(rgb);
    Some(pixels)
}
