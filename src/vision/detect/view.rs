//! A window on a photo, resampled to the scale at which the network should see it.

use crate::units::PixelPoint;
use image::RgbImage;
use rayon::prelude::*;
use std::ops::Range;

/// The network halves its input four times.
const SIDE_MULTIPLE: usize = 16;
const LEAST_ROWS_FOR_A_THREAD: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The photo's pixel at the view's 0,0.
    pub origin: PixelPoint,
    /// Photo pixels to one view pixel; negative along a mirrored axis.
    pub step: [f64; 2],
    pub size: [usize; 2],
    /// The part of the photo that this view answers for, as left, top, right, bottom. The rest is context.
    pub core: [f64; 4],
}

impl View {
    /// Covers `core` and `margin` view pixels around it.
    pub fn over(core: [f64; 4], step: f64, margin: f64) -> Self {
        let side = |low: f64, high: f64| {
            (((high - low) / step + 2.0 * margin) as usize).max(1).next_multiple_of(SIDE_MULTIPLE)
        };
        let size = [side(core[0], core[2]), side(core[1], core[3])];
        let start = |axis: usize| (core[axis] + core[axis + 2] - (size[axis] - 1) as f64 * step) / 2.0;
        Self { origin: PixelPoint::new(start(0), start(1)), step: [step; 2], size, core }
    }

    pub fn mirrored(self, across: bool, down: bool) -> Self {
        let last = |mirror: bool, axis: usize| if mirror { (self.size[axis] - 1) as f64 } else { 0.0 };
        let step = [if across { -self.step[0] } else { self.step[0] }, if down { -self.step[1] } else { self.step[1] }];
        Self { origin: self.in_photo(last(across, 0), last(down, 1)), step, ..self }
    }

    pub fn in_photo(&self, x: f64, y: f64) -> PixelPoint {
        PixelPoint::new(self.origin.x + x * self.step[0], self.origin.y + y * self.step[1])
    }

    pub fn scale(&self) -> f64 {
        self.step[0].abs()
    }

    /// Allows a little beyond the core, so that a base on the border of two views is not lost by both.
    pub fn answers_for(&self, pixel: PixelPoint) -> bool {
        let ([left, top, right, bottom], slack) = (self.core, 4.0 * self.scale());
        (left - slack..right + slack).contains(&pixel.x) && (top - slack..bottom + slack).contains(&pixel.y)
    }

    /// Whether it shows `region` and `margin` view pixels around it.
    pub fn holds(&self, region: [f64; 4], margin: f64) -> bool {
        (0..4).all(|side| {
            let at = (region[side] - [self.origin.x, self.origin.y][side % 2]) / self.step[side % 2];
            (margin..self.size[side % 2] as f64 - margin).contains(&at)
        })
    }

    /// Rows of RGB values. The photo's edge pixels go on beyond it.
    pub fn sample(&self, photo: &RgbImage) -> Vec<[f32; 3]> {
        let columns = taps(self.origin.x, self.step[0], self.size[0], photo.width() as usize);
        let rows = taps(self.origin.y, self.step[1], self.size[1], photo.height() as usize);
        let left = columns.iter().map(|(span, _)| span.start).min().unwrap_or(0);
        let right = columns.iter().map(|(span, _)| span.end).max().unwrap_or(0);
        let stride = 3 * photo.width() as usize;
        let mut sampled = vec![[0.0; 3]; self.size[0] * self.size[1]];
        let each_row = sampled.par_chunks_mut(self.size[0]).zip(rows).with_min_len(LEAST_ROWS_FOR_A_THREAD);
        let new_line = || vec![0.0_f32; 3 * (right - left)];
        each_row.for_each_init(new_line, |line, (pixels, (span, weights))| {
            line.fill(0.0);
            let levels = |row: usize| &photo.as_raw()[row.min(span.end - 1) * stride..][3 * left..3 * right];
            // Four rows at a time, since to load and store the sums costs more than to add to them.
            for first in (0..span.len()).step_by(4) {
                let [a, b, c, d] = [0, 1, 2, 3].map(|row| levels(span.start + first + row));
                let [wa, wb, wc, wd] = [0, 1, 2, 3].map(|row| weights.get(first + row).copied().unwrap_or(0.0));
                for (sum, (((&a, &b), &c), &d)) in line.iter_mut().zip(a.iter().zip(b).zip(c).zip(d)) {
                    *sum += wa * f32::from(a) + wb * f32::from(b) + wc * f32::from(c) + wd * f32::from(d);
                }
            }
            let (line, _) = line.as_chunks::<3>();
            for (pixel, (span, weights)) in pixels.iter_mut().zip(&columns) {
                let weighted = line[span.start - left..].iter().zip(weights);
                *pixel =
                    weighted.fold([0.0; 3], |[r, g, b], (rgb, w)| [r + w * rgb[0], g + w * rgb[1], b + w * rgb[2]]);
            }
        });
        sampled
    }
}

/// Catmull-Rom weights along one axis, widened when shrinking so that fine texture does not alias.
fn taps(start: f64, step: f64, count: usize, length: usize) -> Vec<(Range<usize>, Vec<f32>)> {
    let width = step.abs().max(1.0);
    let kernel = |t: f64| if t < 1.0 { 1.0 + t * t * (1.5 * t - 2.5) } else { (2.0 - t) * (2.0 - t) * (0.5 - 0.5 * t) };
    let tap = |index: usize| {
        let centre = (start + index as f64 * step).clamp(0.0, (length - 1) as f64);
        let span = (centre - 2.0 * width).ceil() as usize..((centre + 2.0 * width) as usize + 1).min(length);
        let weights: Vec<f64> = span.clone().map(|pixel| kernel((pixel as f64 - centre).abs() / width)).collect();
        let total: f64 = weights.iter().sum();
        (span, weights.iter().map(|weight| (weight / total) as f32).collect())
    };
    (0..count).map(tap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_shows_the_pixels_that_it_says_it_does() {
        let ramps = RgbImage::from_fn(250, 250, |x, y| image::Rgb([x as u8, y as u8, 7]));
        for (step, across, down) in [(0.6, false, false), (1.0, true, false), (2.7, true, true)] {
            let view = View::over([100.3, 90.0, 140.0, 150.5], step, 8.0).mirrored(across, down);
            for (index, [x, y, _]) in view.sample(&ramps).into_iter().enumerate() {
                let expected = view.in_photo((index % view.size[0]) as f64, (index / view.size[0]) as f64);
                assert!(
                    expected.distance_to(PixelPoint::new(x.into(), y.into())) < 0.03,
                    "{step}: {x},{y} for {expected:?}"
                );
            }
        }
    }

    #[test]
    fn a_view_may_lie_wholly_outside_a_tiny_photo() {
        let dot = RgbImage::from_pixel(1, 1, image::Rgb([10, 20, 30]));
        assert!(
            View::over([-500.0, 40.0, -400.0, 90.0], 3.0, 0.0)
                .sample(&dot)
                .iter()
                .all(|rgb| *rgb == [10.0, 20.0, 30.0])
        );
    }
}
