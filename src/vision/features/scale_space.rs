//! A picture blurred more and more, and the blobs that stand out in the differences.

use crate::units::PixelPoint;
use image::GrayImage;
use nalgebra::{Matrix3, Vector3};
use rayon::prelude::*;

/// Scales that are searched in each doubling of the blur.
const STEPS: usize = 3;
/// Of an octave's first level, in its own pixels. Lowe's is 1.6 on a doubled picture, at four times the cost.
const FIRST_SIGMA: f32 = 1.15;
/// What a camera's own pixels amount to.
const CAMERA_SIGMA: f32 = 0.5;
/// A blob that curves this many times more one way than the other is an edge, along which it would slide.
const EDGE_RATIO: f32 = 10.0;
const MARGIN: usize = 5;

pub struct Plane {
    width: usize,
    levels: Vec<f32>,
}

impl Plane {
    fn height(&self) -> usize {
        self.levels.len() / self.width
    }

    /// Between its pixels. The edge goes on for ever.
    pub fn at(&self, x: f32, y: f32, height: usize) -> f32 {
        let (x, y) = (x.clamp(0.0, self.width as f32 - 1.01), y.clamp(0.0, height as f32 - 1.01));
        let (column, row) = (x as u32, y as u32);
        let (right, down, first) = (x - column as f32, y - row as f32, row as usize * self.width + column as usize);
        let across = |at: usize| self.levels[at] + (self.levels[at + 1] - self.levels[at]) * right;
        across(first) + (across(first + self.width) - across(first)) * down
    }

    fn blurred(&self, sigma: f32) -> Self {
        let (width, height, reach) = (self.width, self.height(), (3.0 * sigma).round() as usize);
        let bell: Vec<_> = (0..=reach).map(|away| (-0.5 * (away as f32 / sigma).powi(2)).exp()).collect();
        let whole = 2.0 * bell.iter().sum::<f32>() - 1.0;
        // Whole rows at a time, which the compiler vectorises. `line(reach)` is the middle one.
        let weigh = |sum: &mut [f32], line: &dyn Fn(usize) -> usize, of: &[f32]| {
            sum.iter_mut().zip(&of[line(reach)..]).for_each(|(sum, level)| *sum = level / whole);
            for (away, weight) in bell.iter().map(|weight| weight / whole).enumerate().skip(1) {
                let pairs = of[line(reach - away)..].iter().zip(&of[line(reach + away)..]);
                sum.iter_mut().zip(pairs).for_each(|(sum, (before, after))| *sum += weight * (before + after));
            }
        };
        let mut levels = vec![0.0; self.levels.len()];
        let rows = levels.par_chunks_mut(width).enumerate().with_min_len(32);
        rows.for_each_with(vec![0.0; width + 2 * reach], |padded, (y, row)| {
            let line = |tap: usize| (y + tap).saturating_sub(reach).min(height - 1) * width;
            weigh(&mut padded[reach..][..width], &line, &self.levels);
            let ends = [padded[reach], padded[reach + width - 1]];
            padded[..reach].fill(ends[0]);
            padded[reach + width..].fill(ends[1]);
            weigh(row, &|tap| tap, padded);
        });
        Self { width, levels }
    }

    fn halved(&self) -> Self {
        let rows = self.levels.chunks(self.width).step_by(2);
        Self { width: self.width.div_ceil(2), levels: rows.flat_map(|row| row.iter().step_by(2)).copied().collect() }
    }
}

pub struct Octave {
    /// The picture's pixels to one of its own.
    step: f64,
    pub height: usize,
    planes: Vec<Plane>,
}

/// A blob, in its octave's pixels.
pub struct Extremum<'a> {
    pub octave: &'a Octave,
    pub plane: &'a Plane,
    pub at: [f32; 2],
    pub sigma: f32,
    pub response: f32,
}

impl Extremum<'_> {
    pub fn in_picture(&self) -> PixelPoint {
        self.at.map(|along| f64::from(along) * self.octave.step).into()
    }

    pub fn size_px(&self) -> f64 {
        2.0 * f64::from(self.sigma) * self.octave.step
    }
}

fn sigma_of(level: f32) -> f32 {
    FIRST_SIGMA * (level / STEPS as f32).exp2()
}

impl Octave {
    pub fn pyramid(picture: &GrayImage) -> Vec<Self> {
        let (width, mut octaves) = (picture.width() as usize, Vec::<Self>::new());
        let more = |from: f32, to: f32| (to * to - from * from).sqrt();
        let first = || Plane { width, levels: picture.iter().map(|level| f32::from(*level)).collect() };
        while width.min(picture.height() as usize) >> octaves.len() > 4 * MARGIN {
            let start = octaves.last().map(|last| last.planes[STEPS].halved());
            let mut planes = vec![start.unwrap_or_else(|| first().blurred(more(CAMERA_SIGMA, FIRST_SIGMA)))];
            for level in 0..STEPS + 2 {
                planes.push(planes[level].blurred(more(sigma_of(level as f32), sigma_of(level as f32 + 1.0))));
            }
            octaves.push(Self { step: f64::from(1 << octaves.len()), height: planes[0].height(), planes });
        }
        octaves
    }

    pub fn extrema(&self, least_response: f32) -> impl ParallelIterator<Item = Extremum<'_>> {
        let (width, rows) = (self.planes[0].width, self.height - 2 * MARGIN);
        (0..STEPS * rows).into_par_iter().flat_map_iter(move |index| {
            let (level, y) = (1 + index / rows, MARGIN + index % rows);
            let difference =
                move |level: usize, at: usize| self.planes[level + 1].levels[at] - self.planes[level].levels[at];
            let line = |y: usize| {
                let [upper, lower] = [level + 1, level].map(|level| &self.planes[level].levels[y * width..][..width]);
                Vec::from_iter(upper.iter().zip(lower).map(|(upper, lower)| upper - lower))
            };
            let [above, own, below] = [y - 1, y, y + 1].map(line);
            // Its four nearest neighbours rule out nearly every pixel, and can be tried with no branch.
            let peaks = own.windows(3).zip(above[1..].iter().zip(&below[1..])).map(|(row, (&above, &below))| {
                let [left, own, right] = [row[0], row[1], row[2]];
                ((own > least_response) & (own > left) & (own > right) & (own > above) & (own > below))
                    | ((own < -least_response) & (own < left) & (own < right) & (own < above) & (own < below))
            });
            let peaks: Vec<bool> = peaks.collect();
            (MARGIN..width - MARGIN).filter(move |x| peaks[x - 1]).filter_map(move |x| {
                let near =
                    |[right, down, up]: [usize; 3]| difference(level + up - 1, (y + down - 1) * width + x + right - 1);
                let own = near([1; 3]);
                let is_extreme = (0..27).all(|at| (own - near([at % 3, at / 3 % 3, at / 9])) * own >= 0.0);
                let (shift, response) = is_extreme.then(|| summit(near))??;
                let (at, sigma) = ([x as f32 + shift.x, y as f32 + shift.y], sigma_of(level as f32 + shift.z));
                Some(Extremum { octave: self, plane: &self.planes[level], at, sigma, response })
            })
        })
    }
}

/// Of the quadratic through a 3x3x3 block: how far from the middle it lies, and its height. `None` on an edge.
fn summit(block: impl Fn([usize; 3]) -> f32) -> Option<(Vector3<f32>, f32)> {
    let at = |shift: Vector3<i32>| block(shift.map(|along| (along + 1) as usize).into());
    let (axis, own) = (|axis: usize| Vector3::ith(axis, 1), block([1; 3]));
    let slope = Vector3::from_fn(|a, _| (at(axis(a)) - at(-axis(a))) / 2.0);
    let curve = Matrix3::from_fn(|a, b| match (axis(a), axis(b)) {
        (a, b) if a == b => at(a) + at(-a) - 2.0 * own,
        (a, b) => (at(a + b) + at(-a - b) - at(a - b) - at(b - a)) / 4.0,
    });
    let flat = curve.fixed_view::<2, 2>(0, 0).into_owned();
    let is_blob = flat.trace().powi(2) * EDGE_RATIO < (EDGE_RATIO + 1.0).powi(2) * flat.determinant();
    let shift = -(curve.try_inverse()? * slope);
    (is_blob && shift.amax() < 1.0).then(|| (shift, (own + slope.dot(&shift) / 2.0).abs()))
}
