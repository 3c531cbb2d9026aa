//! Reads a photo between its pixels.

use crate::units::PixelPoint;
use image::RgbImage;
use std::borrow::Cow;

/// 1080p's diagonal. Larger photos are shrunk towards it, so that one set of window sizes suits them all.
const WORKING_DIAGONAL_PX: f64 = 2200.0;

/// Takes places in the full photo, whatever size of copy it reads.
#[derive(Clone)]
pub struct Sampler<'a> {
    pixels: Cow<'a, RgbImage>,
    /// The copy's size over the photo's.
    scale: [f64; 2],
}

/// How many of a photo's pixels make one working pixel.
pub fn working_step([width, height]: [u32; 2]) -> u32 {
    (f64::from(width).hypot(height.into()) / WORKING_DIAGONAL_PX).round().max(1.0) as u32
}

impl<'a> Sampler<'a> {
    pub fn full_size(pixels: &'a RgbImage) -> Self {
        Self { pixels: Cow::Borrowed(pixels), scale: [1.0; 2] }
    }

    pub fn working_size(pixels: &'a RgbImage) -> Self {
        Self::shrunk(pixels, working_step(pixels.dimensions().into()))
    }

    pub fn shrunk(pixels: &'a RgbImage, step: u32) -> Self {
        let small = (step > 1).then(|| crate::vision::photo::shrunk(pixels, step));
        small.map_or_else(|| Self::full_size(pixels), |small| Self::of_copy(small, pixels.dimensions().into()))
    }

    pub fn of_copy(copy: RgbImage, photo_size: [u32; 2]) -> Self {
        let scale =
            [f64::from(copy.width()) / f64::from(photo_size[0]), f64::from(copy.height()) / f64::from(photo_size[1])];
        Self { pixels: Cow::Owned(copy), scale }
    }

    pub fn into_owned(self) -> Sampler<'static> {
        Sampler { pixels: Cow::Owned(self.pixels.into_owned()), scale: self.scale }
    }

    pub fn pixels(&self) -> &RgbImage {
        &self.pixels
    }

    /// The size of one of the copy's pixels, in the photo's.
    pub fn step(&self) -> f64 {
        1.0 / self.scale[0]
    }

    /// From a place in the copy to the same place in the photo.
    pub fn in_photo(&self, at: PixelPoint) -> PixelPoint {
        PixelPoint::new((at.x + 0.5) / self.scale[0] - 0.5, (at.y + 0.5) / self.scale[1] - 0.5)
    }

    /// `None` outside the photo.
    pub fn colour(&self, at: PixelPoint) -> Option<[f64; 3]> {
        let (x, y) = ((at.x + 0.5) * self.scale[0] - 0.5, (at.y + 0.5) * self.scale[1] - 0.5);
        let (width, height) = (self.pixels.width() as usize, self.pixels.height() as usize);
        if !(x >= 0.0 && y >= 0.0 && x < width as f64 - 1.0 && y < height as f64 - 1.0) {
            return None;
        }
        let (column, row) = (x as usize, y as usize);
        let (right, down) = (x - column as f64, y - row as f64);
        let levels: &[u8] = self.pixels.as_raw();
        let (upper, lower) = ((row * width + column) * 3, ((row + 1) * width + column) * 3);
        let across = |at: usize| f64::from(levels[at]) * (1.0 - right) + f64::from(levels[at + 3]) * right;
        let channel = |channel: usize| across(upper + channel) * (1.0 - down) + across(lower + channel) * down;
        Some([channel(0), channel(1), channel(2)])
    }

    pub fn grey(&self, at: PixelPoint) -> Option<f64> {
        self.colour(at).map(grey_of)
    }
}

pub fn grey_of([red, green, blue]: [f64; 3]) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}
