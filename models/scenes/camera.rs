//! A camera, which looks at the origin unless it is aimed elsewhere.

use crate::genre::Genre;
use crate::random::Random;
use crate::vector::{V3, v};

/// A training picture's width and height.
pub const SIDE: usize = 384;

#[derive(Clone, Copy)]
pub struct Camera {
    pub position: V3,
    pub forward: V3,
    pub right: V3,
    pub down: V3,
    pub focal: f32,
    pub pixels_per_inch: f32,
    pub size: [usize; 2],
    /// The first radial term of its lens, as OpenCV has it.
    pub distortion: f32,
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
            distortion: 0.0,
        }
    }

    /// Swung round the vertical by `bearing` radians, and then carried until it looks at `target`.
    pub fn aimed(self, target: V3, bearing: f32) -> Self {
        let [position, forward, right, down] =
            [self.position, self.forward, self.right, self.down].map(|it| it.turned(bearing));
        Self { position: position + target, forward, right, down, ..self }
    }

    /// Whether a point shows, at least `margin` pixels inside the picture.
    pub fn sees(&self, point: V3, margin: f32) -> bool {
        let is_inside = |(at, side): (f32, usize)| (margin..side as f32 - margin).contains(&at);
        // Far off the axis, distortion folds back into the picture.
        (point - self.position).unit().dot(self.forward) > 0.6
            && self.pixel(point).into_iter().zip(self.size).all(is_inside)
    }

    fn middle(&self, axis: usize) -> f32 {
        (self.size[axis] as f32 - 1.0) / 2.0
    }

    /// About how far from the origin the picture sees the table.
    pub fn reach(&self) -> f32 {
        1.15 * self.middle(0) / self.pixels_per_inch / (-self.forward.z).powf(0.7)
    }

    pub fn ray(&self, x: f32, y: f32) -> V3 {
        let (x, y) = (x - self.middle(0), y - self.middle(1));
        let square = (x * x + y * y) / (self.focal * self.focal);
        let steps = if self.distortion == 0.0 { 0 } else { 8 };
        let spread = (0..steps).fold(1.0, |spread, _| 1.0 + self.distortion * square / (spread * spread));
        (self.forward * (self.focal * spread) + self.right * x + self.down * y).unit()
    }

    pub fn pixel(&self, point: V3) -> [f32; 2] {
        let offset = point - self.position;
        let [x, y] = [self.right, self.down].map(|way| offset.dot(way) / offset.dot(self.forward));
        let focal = self.focal * (1.0 + self.distortion * (x * x + y * y));
        [self.middle(0) + focal * x, self.middle(1) + focal * y]
    }

    /// A random place on the table, in view.
    pub fn anywhere(&self, r: &Random) -> V3 {
        let ray = self.ray(r.range(0.0, self.size[0] as f32), r.range(0.0, self.size[1] as f32));
        self.position + ray * (-self.position.z / ray.z)
    }
}
