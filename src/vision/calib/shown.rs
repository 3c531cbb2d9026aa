//! The part of the table's plane that a photo shows well enough to be of use.

use super::Calibration;
use super::camera::Camera;
use super::median::median;
use crate::units::{PixelPoint, TablePoint};

/// Ground that is this many times as far off as the usual is a smear.
const FARTHEST: f64 = 2.3;
const GRID: u32 = 24;

pub struct Shown {
    camera: Camera,
    image_size: [u32; 2],
    table_in: Option<[f64; 2]>,
    farthest_depth: f64,
    /// Evenly spread over the photo.
    pub places: Vec<TablePoint>,
}

impl Calibration {
    pub fn shown(&self) -> Shown {
        Shown::new(self.camera, self.image_size, self.has_table_edges().then_some(self.size_in))
    }
}

impl Shown {
    pub fn new(camera: Camera, image_size: [u32; 2], table_in: Option<[f64; 2]>) -> Self {
        let along = |index: u32, side: u32| (f64::from(index) + 0.01) / (f64::from(GRID) - 0.98) * f64::from(side - 1);
        let pixel =
            |index: u32| PixelPoint::new(along(index % GRID, image_size[0]), along(index / GRID, image_size[1]));
        let mut shown = Self { camera, image_size, table_in, farthest_depth: f64::MAX, places: Vec::new() };
        let places = (0..GRID * GRID).filter_map(|index| camera.locate(pixel(index), 0.0));
        let mut places: Vec<_> = places.filter(|at| shown.pixel(*at).is_some()).collect();
        shown.farthest_depth = FARTHEST * median(places.iter().map(|at| shown.depth(*at))).unwrap_or(0.0);
        places.retain(|at| shown.pixel(*at).is_some());
        Self { places, ..shown }
    }

    fn depth(&self, at: TablePoint) -> f64 {
        let [x, y, _, one] = self.camera.projection[2];
        x * at.x + y * at.y + one
    }

    /// `None` for a place that is not well shown.
    pub fn pixel(&self, at: TablePoint) -> Option<PixelPoint> {
        let within =
            |[x, y]: [f64; 2], [width, height]: [f64; 2]| (0.0..width).contains(&x) && (0.0..height).contains(&y);
        let is_near = self.depth(at) < self.farthest_depth && self.table_in.is_none_or(|size| within(at.into(), size));
        let pixel = is_near.then(|| self.camera.project(at, 0.0))??;
        within(pixel.into(), self.image_size.map(f64::from)).then_some(pixel)
    }

    /// Pixels to an inch, and 0 for a place that is not well shown.
    pub(super) fn sharpness(&self, at: TablePoint) -> f64 {
        self.pixel(at).and_then(|_| self.camera.pixels_per_inch(at)).map_or(0.0, |[x, y]| (x * y).sqrt())
    }

    /// The lowest corner and the highest.
    pub(super) fn bounds(&self) -> Option<[TablePoint; 2]> {
        bounds(self.places.iter().copied()).filter(|[low, high]| low.x < high.x && low.y < high.y)
    }
}

pub(super) fn bounds(places: impl Iterator<Item = TablePoint>) -> Option<[TablePoint; 2]> {
    places.map(|at| [at, at]).reduce(|[low, high], [at, _]| {
        [TablePoint::new(low.x.min(at.x), low.y.min(at.y)), TablePoint::new(high.x.max(at.x), high.y.max(at.y))]
    })
}
