//! Stands in for `opencv` in a program that is built without it, and says what that lacks.

use super::film::Film;
use crate::units::PixelPoint;
use crate::vision::calib::LensFit;
use image::RgbImage;

fn lacking<T>(what: &str, cure: &str) -> Result<T, String> {
    Err(format!("this tablesight was built without OpenCV, so it cannot {what}; {cure}, or use a full build"))
}

pub fn open_film(_: &std::path::Path) -> Result<Box<dyn Film>, String> {
    lacking("read videos", "give a folder of photos")
}

pub fn open_camera(_: u32, _: [u32; 2]) -> Result<super::NextFrame, String> {
    lacking("open a Mac's cameras", "use a phone's stream")
}

pub fn can_measure_lenses() -> Result<(), String> {
    lacking("measure a lens from a chessboard", "set the table up with no lens file, load one")
}

pub fn find_chessboard(_: &RgbImage, _: [u32; 2]) -> Option<Vec<PixelPoint>> {
    None
}

pub fn fit_lens(_: &[[f64; 2]], _: &[&[PixelPoint]], _: [u32; 2], _: bool) -> Option<LensFit> {
    None
}
