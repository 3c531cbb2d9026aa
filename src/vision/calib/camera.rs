//! The one projection between table and photo, and its inverse.

use super::homography::Homography;
use super::optics::Optics;
use crate::units::{PixelPoint, TablePoint};
use nalgebra::{Matrix3, Rotation3, Vector3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub optics: Optics,
    /// From `[x, y, height, 1]` to a ray times its depth, which is 1 in the midst of what it was fitted to.
    pub projection: [[f64; 4]; 3],
}

/// A place once it is turned by `angle` about the origin, enlarged, and then shifted.
pub fn reframed(at: TablePoint, angle: f64, scale: f64, shift: TablePoint) -> TablePoint {
    let (sin, cos) = angle.sin_cos();
    shift.offset(scale * (at.x * cos - at.y * sin), scale * (at.x * sin + at.y * cos))
}

/// The ground that a camera at `position_in` sees behind a place `rise_in` above it. `height_in` is the place's own.
#[inline]
pub fn ground_behind([x, y, camera_in]: [f64; 3], at: TablePoint, rise_in: f64, height_in: f64) -> TablePoint {
    at.towards([x, y].into(), -rise_in / (camera_in - height_in))
}

impl Camera {
    /// Turned by a rotation vector from looking straight down. The table's origin has the ray `aim`, which changes by
    /// `scale` for an inch there. The true focal length is `zoom` times that of `optics`.
    pub fn aimed(optics: Optics, turn: Vector3<f64>, aim: [f64; 2], scale: f64, zoom: f64) -> Self {
        let rotation = Rotation3::new(turn);
        // With corners clockwise from above, the right-handed third axis points down: height is its negative.
        let row = |row: usize, gain: f64, at_origin: f64| {
            let [x, y, down] = [0, 1, 2].map(|column| rotation[(row, column)] * gain);
            [x, y, -down, at_origin]
        };
        Self { optics, projection: [row(0, scale, aim[0]), row(1, scale, aim[1]), row(2, scale / zoom, 1.0)] }
    }

    /// The same view, with the table's coordinates shifted so that what was its origin is `place`.
    pub fn with_origin_called(mut self, place: TablePoint) -> Self {
        self.projection.iter_mut().for_each(|row| row[3] -= row[0] * place.x + row[1] * place.y);
        self
    }

    /// The same view once the table's places are [`reframed`].
    pub fn reframed(self, angle: f64, scale: f64, shift: TablePoint) -> Self {
        let (sin, cos) = angle.sin_cos();
        let row =
            |[x, y, up, one]: [f64; 4]| [(x * cos - y * sin) / scale, (x * sin + y * cos) / scale, up / scale, one];
        Self { projection: self.projection.map(row), ..self }.with_origin_called(shift)
    }

    /// For the same picture at another size.
    pub fn resized(self, from: [u32; 2], to: [u32; 2]) -> Self {
        Self { optics: self.optics.scaled([0, 1].map(|axis| f64::from(to[axis]) / f64::from(from[axis]))), ..self }
    }

    /// `None` behind the camera.
    #[inline]
    pub fn project(&self, at: TablePoint, height_in: f64) -> Option<PixelPoint> {
        let row = |row: &[f64; 4]| row[0] * at.x + row[1] * at.y + row[2] * height_in + row[3];
        let [x, y, depth] = &self.projection;
        let depth = row(depth);
        (depth > 1e-6).then(|| self.optics.pixel_from_ray([row(x) / depth, row(y) / depth]))
    }

    /// Where a pixel's ray meets the level plane at that height; `None` if it never does.
    pub fn locate(&self, pixel: PixelPoint, height_in: f64) -> Option<TablePoint> {
        let [u, v] = self.optics.ray_from_pixel(pixel);
        let level = |row: &[f64; 4]| [row[0], row[1], row[2] * height_in + row[3]];
        let (x, y, depth) = (level(&self.projection[0]), level(&self.projection[1]), level(&self.projection[2]));
        let a = [x[0] - u * depth[0], x[1] - u * depth[1], x[2] - u * depth[2]];
        let b = [y[0] - v * depth[0], y[1] - v * depth[1], y[2] - v * depth[2]];
        let determinant = a[0] * b[1] - a[1] * b[0];
        let at = TablePoint::new((a[1] * b[2] - a[2] * b[1]) / determinant, (a[2] * b[0] - a[0] * b[2]) / determinant);
        let depth = depth[0] * at.x + depth[1] * at.y + depth[2];
        (depth > 1e-6 && depth < 1e4).then_some(at)
    }

    /// x, y and height.
    pub fn position_in(&self) -> [f64; 3] {
        let linear = Matrix3::from_fn(|row, column| self.projection[row][column]);
        let offset = Vector3::from_fn(|row, _| -self.projection[row][3]);
        linear.try_inverse().map_or([f64::NAN; 3], |inverse| (inverse * offset).into())
    }

    /// How many pixels an inch along x, then along y, covers at a place on the table.
    pub fn pixels_per_inch(&self, at: TablePoint) -> Option<[f64; 2]> {
        let here = self.project(at, 0.0)?;
        let along = |dx, dy| Some(self.project(at.offset(dx, dy), 0.0)?.distance_to(here) * 100.0);
        Some([along(0.01, 0.0)?, along(0.0, 0.01)?])
    }

    /// Goes `share` of the way to `other`, number by number. A small step stretched in this way keeps the table's
    /// plane in place even when the camera's height is barely known, which a large step of the pose would not.
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let (from, to) = (self.optics.terms(), other.optics.terms());
        Self {
            optics: self.optics.with_terms(std::array::from_fn(|term| mix(from[term], to[term]))),
            projection: std::array::from_fn(|row| {
                std::array::from_fn(|column| mix(self.projection[row][column], other.projection[row][column]))
            }),
        }
    }

    /// The camera that `build` makes of `parameters`, after a change to as many of them as `change` has numbers.
    pub fn moved_by(build: impl Fn(&[f64]) -> Self, parameters: &[f64], change: &[f64]) -> Self {
        const SMALL: f64 = 1e-3;
        let mut nudged = parameters.to_vec();
        nudged.iter_mut().zip(change).for_each(|(value, change)| *value += change * SMALL);
        build(parameters).towards(&build(&nudged), 1.0 / SMALL)
    }

    /// The camera at `position_in` that sees the table's plane in this way.
    pub fn over_plane(optics: Optics, ray_from_table: &Homography, [x, y, height]: [f64; 3]) -> Self {
        let row = |[a, b, one]: [f64; 3]| [a, b, -(a * x + b * y + one) / height, one];
        Self { optics, projection: ray_from_table.0.map(row) }
    }

    /// The camera that reads every length along one axis as `share` longer.
    pub fn with_longer(mut self, axis: usize, share: f64) -> Self {
        self.projection.iter_mut().for_each(|row| row[axis] /= 1.0 + share);
        self
    }

    pub fn is_sound(&self) -> bool {
        self.optics.is_sound() && self.position_in().iter().all(|part| part.is_finite())
    }
}
