//! A pinhole camera that looks at the origin.

use crate::chance::Chance;
use crate::vector::{V3, v};

/// The picture's width and height.
pub const SIDE: usize = 384;
const MIDDLE: f32 = (SIDE as f32 - 1.0) / 2.0;

pub struct Camera {
    pub position: V3,
    pub forward: V3,
    pub down: V3,
    pub focal: f32,
    pub pixels_per_inch: f32,
}

impl Camera {
    pub fn new(r: &Chance, heroic: bool) -> Self {
        let tilt = match (heroic, r.unit()) {
            (true, ..0.25) => r.range(0.0, 25.0),
            (true, _) => r.range(25.0, 66.0),
            (false, ..0.8) => r.range(0.0, 42.0),
            (false, _) => r.range(35.0, 68.0),
        };
        let (sin, cos) = tilt.to_radians().sin_cos();
        let (distance, pixels_per_inch) = if heroic {
            (r.range(24.0, 50.0), r.scale(21.0, 36.0))
        } else {
            (r.range(32.0, 70.0), r.scale(24.0, 38.0))
        };
        let forward = v(0.0, sin, -cos);
        Self {
            position: forward * -distance,
            forward,
            down: v(0.0, -cos, -sin),
            focal: pixels_per_inch * distance,
            pixels_per_inch,
        }
    }

    /// About how far from the origin the picture sees the table.
    pub fn reach(&self) -> f32 {
        1.15 * MIDDLE / self.pixels_per_inch / (-self.forward.z).powf(0.7)
    }

    pub fn ray(&self, x: f32, y: f32) -> V3 {
        (self.forward * self.focal + v(x - MIDDLE, 0.0, 0.0) + self.down * (y - MIDDLE)).unit()
    }

    pub fn pixel(&self, point: V3) -> [f32; 2] {
        let offset = point - self.position;
        [offset.x, offset.dot(self.down)].map(|across| MIDDLE + self.focal * across / offset.dot(self.forward))
    }

    /// A random place on the table, in view.
    pub fn anywhere(&self, r: &Chance) -> V3 {
        let ray = self.ray(r.range(0.0, SIDE as f32), r.range(0.0, SIDE as f32));
        self.position + ray * (-self.position.z / ray.z)
    }
}
