//! Whole-picture work that OpenCV does fastest.

use image::RgbImage;
use opencv::boxed_ref::BoxedRef;
use opencv::core::{Mat, Size, ToInputArray, Vec3b, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

/// The pixels as stored, with no EXIF orientation applied.
pub fn decode_jpeg(bytes: &[u8]) -> Option<RgbImage> {
    let flags = imgcodecs::IMREAD_COLOR | imgcodecs::IMREAD_IGNORE_ORIENTATION;
    from_bgr(&imgcodecs::imdecode(&Mat::from_slice(bytes).ok()?, flags).ok()?)
}

/// `None` for an empty picture, which is how OpenCV's readers say that they failed.
pub(super) fn from_bgr(bgr: &Mat) -> Option<RgbImage> {
    if bgr.empty() {
        return None;
    }
    let mut pixels = RgbImage::new(bgr.cols() as u32, bgr.rows() as u32);
    let mut rgb = Mat::new_rows_cols_with_bytes_mut::<Vec3b>(bgr.rows(), bgr.cols(), &mut pixels).ok()?;
    imgproc::cvt_color_def(bgr, &mut rgb, imgproc::COLOR_BGR2RGB).ok()?;
    drop(rgb);
    Some(pixels)
}

pub fn encode_jpeg(pixels: &RgbImage, quality: u8) -> opencv::Result<Vec<u8>> {
    let (mut bgr, mut bytes) = (Mat::default(), Vector::new());
    imgproc::cvt_color_def(&colour_mat(pixels)?, &mut bgr, imgproc::COLOR_RGB2BGR)?;
    let options = Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, quality.into()]);
    imgcodecs::imencode(".jpg", &bgr, &mut bytes, &options)?;
    Ok(bytes.to_vec())
}

fn colour_mat(pixels: &RgbImage) -> opencv::Result<BoxedRef<'_, Mat>> {
    Mat::new_rows_cols_with_bytes::<Vec3b>(pixels.height() as i32, pixels.width() as i32, pixels)
}

/// A copy with each `step` by `step` block averaged into one pixel.
pub fn shrink(pixels: &RgbImage, step: u32) -> opencv::Result<RgbImage> {
    reduce(pixels, [pixels.width(), pixels.height()].map(|side| side / step.max(1)))
}

/// A smaller copy, each of whose pixels is the mean of those that it covers.
pub fn reduce(pixels: &RgbImage, [width, height]: [u32; 2]) -> opencv::Result<RgbImage> {
    let small = reduce_mat(&colour_mat(pixels)?, Size::new(width as i32, height as i32))?;
    let copy = RgbImage::from_raw(width, height, small.data_bytes()?.to_vec());
    copy.ok_or_else(|| opencv::Error::new(opencv::core::StsBadSize, "the shrunk copy is incomplete"))
}

pub(super) fn shrink_mat(full: &(impl MatTraitConst + ToInputArray), step: i32) -> opencv::Result<Mat> {
    reduce_mat(full, Size::new(full.cols() / step.max(1), full.rows() / step.max(1)))
}

fn reduce_mat(full: &impl ToInputArray, size: Size) -> opencv::Result<Mat> {
    let mut small = Mat::default();
    imgproc::resize(full, &mut small, size, 0.0, 0.0, imgproc::INTER_AREA)?;
    Ok(small)
}

pub(super) fn grey_mat(pixels: &RgbImage) -> opencv::Result<Mat> {
    let mut grey = Mat::default();
    imgproc::cvt_color_def(&colour_mat(pixels)?, &mut grey, imgproc::COLOR_RGB2GRAY)?;
    Ok(grey)
}
