//! A pinhole camera that looks at the origin.

use crate::genre::Genre;
use crate::random::Random;
use crate::vector::{V3, v};

/// A training picture's width and height.
pub const SIDE: usize = 384;

pub struct Camera {
    pub position: V3,
    pub forward: V3,
    pub right: V3,
    pub down: V3,
    pub focal: f32,
    pub pixels_per_inch: f32,
    pub size: [usize; 2],
}

impl Camera {
    pub fn new(r: &Random, genre: Genre, overhead: bool) -> Self {
        let pixels_per_inch = genre.pixels_per_inch(r);
        let tilt = if overhead { r.range(0.0, 42.0) } else { genre.tilt(r) };
        Self::posed(tilt, 0.0, r.scale(800.0, 2200.0) / pixels_per_inch, pixels_per_inch, [SIDE; 2])
    }

    /// Near enough for the slant to change across the picture, as it does off the middle of a close photo.
    pub fn close_up(r: &Random) -> Self {
        let tilt = if r.odds(0.25) { r.range(0.0, 35.0) } else { r.range(30.0, 66.0) };
        Self::posed(tilt, r.about(10.0), r.scale(18.0, 36.0), r.scale(32.0, 46.0), [SIDE; 2])
    }

    /// `tilt` is from straight down. Both angles are in degrees.
    pub fn posed(tilt: f32, roll: f32, distance: f32, pixels_per_inch: f32, size: [usize; 2]) -> Self {
        let (sin, cos) = tilt.to_radians().sin_cos();
        let (forward, right, down) = (v(0.0, sin, -cos), v(1.0, 0.0, 0.0), v(0.0, -cos, -sin));
        let (sin, cos) = roll.to_radians().sin_cos();
        let (right, down) = (right * cos + down * sin, down * cos - right * sin);
        Self {
            position: forward * -distance,
            forward,
            right,
            down,
            focal: pixels_per_inch * distance,
            pixels_per_inch,
            size,
        }
    }

    fn middle(&self, axis: usize) -> f32 {
        (self.size[axis] as f32 - 1.0) / 2.0
    }

    /// About how far from the origin the picture sees the table.
    pub fn reach(&self) -> f32 {
        1.15 * self.middle(0) / self.pixels_per_inch / (-self.forward.z).powf(0.7)
    }

    pub fn ray(&self, x: f32, y: f32) -> V3 {
        (self.forward * self.focal + self.right * (x - self.middle(0)) + self.down * (y - self.middle(1))).unit()
    }

    pub fn pixel(&self, point: V3) -> [f32; 2] {
        let offset = point - self.position;
        let along = |axis: usize, way: V3| self.middle(axis) + self.focal * offset.dot(way) / offset.dot(self.forward);
        [along(0, self.right), along(1, self.down)]
    }

    /// A random place on the table, in view.
    pub fn anywhere(&self, r: &Random) -> V3 {
        let ray = self.ray(r.range(0.0, self.size[0] as f32), r.range(0.0, self.size[1] as f32));
        self.position + ray * (-self.position.z / ray.z)
    }
}
