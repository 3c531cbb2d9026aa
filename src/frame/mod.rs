//! Photos, and places in them.

use serde::{Deserialize, Serialize};

/// A place in the photo as a viewer shows it; 0,0 is the centre of the top-left pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct PixelPoint {
    pub x: f64,
    pub y: f64,
}

impl PixelPoint {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

impl From<[f64; 2]> for PixelPoint {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<PixelPoint> for [f64; 2] {
    fn from(point: PixelPoint) -> Self {
        [point.x, point.y]
    }
}

/// One upright picture, from a file or a camera.
#[derive(Clone, Debug)]
pub struct Photo {
    pub pixels: image::RgbImage,
    /// The focal length that the file's EXIF states, in pixels of this picture.
    pub focal_px: Option<f64>,
    /// When it was taken, in a form that sorts: `2026-03-01 19:04:11.250`.
    pub taken: Option<String>,
}
