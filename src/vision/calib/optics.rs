//! What a lens does to a ray: OpenCV's pinhole and distortion model, and its inverse.

use crate::units::PixelPoint;
use serde::{Deserialize, Serialize};

/// The polynomial is left where it has squeezed the picture this much, well before it folds back.
const LEAST_SLOPE: f64 = 0.25;

/// A ray is `[x, y]` on the plane one unit in front of the lens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Optics {
    pub focal_px: [f64; 2],
    pub centre_px: [f64; 2],
    /// In OpenCV's order: k1, k2, p1, p2, k3, k4, k5, k6.
    pub distortion: [f64; 8],
    /// Rays further out than this, beyond the picture, follow the polynomial's tangent, so every pixel has one ray.
    reach: f64,
}

/// The numbers that a fit may vary: both focal lengths, the centre, k1, k2, p1, p2 and k3.
pub type Terms = [f64; 9];

pub fn half_diagonal_px([width, height]: [u32; 2]) -> f64 {
    f64::from(width).hypot(height.into()) / 2.0
}

/// Errors for terms that are unrelated, from each one's standard deviation.
pub fn unrelated_errors(sigmas: Terms) -> Vec<Terms> {
    let only = |term: usize| std::array::from_fn(|index| if index == term { sigmas[term] } else { 0.0 });
    (0..sigmas.len()).filter(|&term| sigmas[term] > 0.0).map(only).collect()
}

impl Optics {
    pub fn new(focal_px: [f64; 2], centre_px: [f64; 2], distortion: [f64; 8], image_size: [u32; 2]) -> Self {
        let mut optics = Self { focal_px, centre_px, distortion, reach: 0.0 };
        let furthest =
            |axis: usize| centre_px[axis].max(f64::from(image_size[axis]) - centre_px[axis]) / focal_px[axis];
        let corner = furthest(0).hypot(furthest(1));
        for step in 1..=100 {
            let radius = f64::from(step) * 0.04;
            let (factor, slope) = optics.radial(radius * radius);
            if slope < LEAST_SLOPE {
                break;
            }
            optics.reach = radius;
            if radius * factor > corner {
                break;
            }
        }
        optics
    }

    /// A lens with only the first two radial terms, centred on the picture.
    pub fn centred(focal_px: f64, [k1, k2]: [f64; 2], image_size: [u32; 2]) -> Self {
        let centre = image_size.map(|side| (f64::from(side) - 1.0) / 2.0);
        Self::new([focal_px; 2], centre, [k1, k2, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], image_size)
    }

    pub fn terms(&self) -> Terms {
        let ([fx, fy], [cx, cy], [k1, k2, p1, p2, k3, ..]) = (self.focal_px, self.centre_px, self.distortion);
        [fx, fy, cx, cy, k1, k2, p1, p2, k3]
    }

    pub fn with_terms(&self, [fx, fy, cx, cy, k1, k2, p1, p2, k3]: Terms) -> Self {
        let [.., k4, k5, k6] = self.distortion;
        Self { focal_px: [fx, fy], centre_px: [cx, cy], distortion: [k1, k2, p1, p2, k3, k4, k5, k6], ..*self }
    }

    /// Changed by so many standard deviations of each of its errors.
    pub fn with_errors(&self, errors: &[Terms], amounts: &[f64]) -> Self {
        let mut terms = self.terms();
        for (error, amount) in errors.iter().zip(amounts) {
            terms.iter_mut().zip(error).for_each(|(term, change)| *term += change * amount);
        }
        self.with_terms(terms)
    }

    /// The same lens for a copy of the picture `scale` times the size.
    pub fn scaled(&self, scale: [f64; 2]) -> Self {
        let focal_px = [0, 1].map(|axis| self.focal_px[axis] * scale[axis]);
        let centre_px = [0, 1].map(|axis| (self.centre_px[axis] + 0.5) * scale[axis] - 0.5);
        Self { focal_px, centre_px, ..*self }
    }

    /// Whether a real lens could have these numbers. A rational model's terms may run to thousands.
    pub fn is_sound(&self) -> bool {
        let ([fx, fy], [_, _, p1, p2, ..]) = (self.focal_px, self.distortion);
        let within = |limit: f64, terms: &[f64]| terms.iter().all(|term| term.abs() < limit);
        let focused = (10.0..1e6).contains(&fx) && (0.4..2.5).contains(&(fy / fx)) && within(1e5, &self.centre_px);
        focused && within(1e4, &self.distortion) && within(0.1, &[p1, p2]) && (0.01..=4.0).contains(&self.reach)
    }

    #[inline]
    pub fn pixel_from_ray(&self, ray: [f64; 2]) -> PixelPoint {
        let [x, y] = self.distort(ray);
        PixelPoint::new(self.focal_px[0] * x + self.centre_px[0], self.focal_px[1] * y + self.centre_px[1])
    }

    /// Newton's method, with the radial part's derivative.
    pub fn ray_from_pixel(&self, pixel: PixelPoint) -> [f64; 2] {
        let goal = [(pixel.x - self.centre_px[0]) / self.focal_px[0], (pixel.y - self.centre_px[1]) / self.focal_px[1]];
        let [mut x, mut y] = goal;
        for _ in 0..40 {
            let reached = self.distort([x, y]);
            let (dx, dy) = (goal[0] - reached[0], goal[1] - reached[1]);
            if dx * dx + dy * dy < 1e-24 {
                break;
            }
            let r2 = x * x + y * y;
            let (mut factor, slope) = self.radial(r2.min(self.reach * self.reach));
            if r2 > self.reach * self.reach {
                factor = slope + (factor - slope) * self.reach / r2.sqrt();
            }
            let outwards = (dx * x + dy * y) / r2.max(1e-30) * (1.0 / slope - 1.0 / factor);
            (x, y) = (x + dx / factor + outwards * x, y + dy / factor + outwards * y);
        }
        [x, y]
    }

    #[inline]
    fn distort(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let r2 = x * x + y * y;
        if r2 <= self.reach * self.reach {
            return self.polynomial(x, y, r2);
        }
        let within = self.reach / r2.sqrt();
        let [edge_x, edge_y] = self.polynomial(x * within, y * within, self.reach * self.reach);
        let beyond = self.radial(self.reach * self.reach).1 * (1.0 - within);
        [edge_x + x * beyond, edge_y + y * beyond]
    }

    #[inline]
    fn polynomial(&self, x: f64, y: f64, r2: f64) -> [f64; 2] {
        let [k1, k2, p1, p2, k3, k4, k5, k6] = self.distortion;
        let factor = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
        [
            x * factor + 2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
            y * factor + p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y,
        ]
    }

    /// At a squared radius: distorted radius over radius, and its derivative by radius.
    fn radial(&self, r2: f64) -> (f64, f64) {
        let [k1, k2, _, _, k3, k4, k5, k6] = self.distortion;
        let below = 1.0 + r2 * (k4 + r2 * (k5 + r2 * k6));
        let factor = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / below;
        let above_rate = k1 + r2 * (2.0 * k2 + r2 * 3.0 * k3);
        let below_rate = k4 + r2 * (2.0 * k5 + r2 * 3.0 * k6);
        (factor, factor + 2.0 * r2 * (above_rate - factor * below_rate) / below)
    }
}
