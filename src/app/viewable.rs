//! A photo with the reduced copy that a screen needs, made away from the window's thread.

use crate::vision::photo::Photo;
use image::RgbImage;
use std::sync::Arc;

/// The largest texture that every graphics driver takes.
const LONGEST_SIDE: u32 = 2048;

pub struct Viewable {
    pub photo: Arc<Photo>,
    reduced: Option<(RgbImage, u32)>,
}

impl Viewable {
    pub fn new(photo: impl Into<Arc<Photo>>) -> Arc<Self> {
        let photo = photo.into();
        let shrink = photo.pixels.width().max(photo.pixels.height()).div_ceil(LONGEST_SIDE);
        // OpenCV refuses only a sliver too thin to shrink, of which the screen can show nothing.
        let reduced = || crate::vision::cv::shrink(&photo.pixels, shrink).unwrap_or_else(|_| RgbImage::new(1, 1));
        Arc::new(Self { reduced: (shrink > 1).then(|| (reduced(), shrink)), photo })
    }

    /// A copy small enough for one texture, and how many of the photo's pixels lie along each of its own.
    pub fn overview(&self) -> (&RgbImage, u32) {
        self.reduced.as_ref().map_or((&self.photo.pixels, 1), |(reduced, shrink)| (reduced, *shrink))
    }
}
