//! A photo with the reduced copy that a screen needs, made away from the window's thread.

use crate::vision::photo::{NamedPhoto, Photo};
use image::RgbImage;
use std::sync::Arc;

/// The largest texture that every graphics driver takes.
const LONGEST_SIDE: u32 = 2048;

pub struct Preview {
    pub source: NamedPhoto,
    reduced: Option<(RgbImage, u32)>,
}

impl Preview {
    pub fn new(source: NamedPhoto) -> Arc<Self> {
        let pixels = &source.photo.pixels;
        let shrink = pixels.width().max(pixels.height()).div_ceil(LONGEST_SIDE);
        // OpenCV refuses only a sliver too thin to shrink, of which the screen can show nothing.
        let reduced = || crate::vision::cv::shrink(pixels, shrink).unwrap_or_else(|_| RgbImage::new(1, 1));
        Arc::new(Self { reduced: (shrink > 1).then(|| (reduced(), shrink)), source })
    }

    /// Of a photo that came from no file.
    pub fn named(name: &str, photo: impl Into<Arc<Photo>>) -> Arc<Self> {
        Self::new(NamedPhoto { name: name.into(), photo: photo.into(), file_bytes: None, deliberate: true })
    }

    pub fn photo(&self) -> &Arc<Photo> {
        &self.source.photo
    }

    /// A copy small enough for one texture, and how many of the photo's pixels lie along each of its own.
    pub fn overview(&self) -> (&RgbImage, u32) {
        self.reduced.as_ref().map_or((&self.photo().pixels, 1), |(reduced, shrink)| (reduced, *shrink))
    }
}
