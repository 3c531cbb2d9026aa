//! Tells when a table seen in a video, or by a live camera, has come to rest. It reads about one pixel in sixteen.

use crate::table::polygon;
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::RgbImage;

pub(super) const REST_SECONDS: f64 = 0.5;
/// Cells along the picture's longer side: about two to a 25 mm base on a 6 ft table.
const CELLS: u32 = 160;
const SAMPLES: u32 = 3;
/// A cell has changed when a colour moves by this many levels more than the picture's noise explains.
const LEAST_CHANGE: f32 = 7.0;
const NOISE_MARGIN: f32 = 4.0;
/// Fewer cells than this may flicker while the table counts as at rest; a hand fills dozens.
const MOVING_CELLS: usize = 6;
/// A hand is seen this far outside the table as it reaches in.
const MARGIN_IN: f64 = 1.0;
/// The light may drift, and a figure painted like the mat be nudged, without any cell changing by much.
const LOOK_AGAIN_SECONDS: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Something moves, or has only just stopped.
    Moving,
    /// It has come to rest and may have changed: this is the frame to look at.
    Settled,
    /// At rest, as it was when it last settled.
    Still,
}

type Cells = Vec<[f32; 3]>;

pub struct Stillness {
    calibration: Option<Calibration>,
    layout: Layout,
    /// The frame at which the present rest began, and its time.
    resting: Option<(Cells, f64)>,
    settled: Option<(Cells, f64)>,
}

impl Stillness {
    /// With a calibration it watches only the table, and not the people around it.
    pub fn new(calibration: Option<&Calibration>) -> Self {
        Self { calibration: calibration.cloned(), layout: Layout::default(), resting: None, settled: None }
    }

    /// `seconds` is the frame's time, from any start.
    pub fn watch(&mut self, frame: &RgbImage, seconds: f64) -> Motion {
        if frame.dimensions() != self.layout.size {
            (self.layout, self.resting, self.settled) =
                (Layout::new(frame.dimensions(), self.calibration.as_ref()), None, None);
        }
        let now = self.layout.cells(frame);
        let Some((_, since)) =
            self.resting.as_ref().filter(|(then, since)| seconds >= *since && changed(then, &now) < MOVING_CELLS)
        else {
            self.resting = Some((now, seconds));
            return Motion::Moving;
        };
        if seconds - since < REST_SECONDS {
            return Motion::Moving;
        }
        let known = self.settled.as_ref().is_some_and(|(then, at)| {
            // A few flickering cells must not make every frame worth a look.
            let recent = (0.0..REST_SECONDS * 4.0).contains(&(seconds - at)) && at >= since;
            recent || (changed(then, &now) == 0 && (0.0..LOOK_AGAIN_SECONDS).contains(&(seconds - at)))
        });
        if known {
            return Motion::Still;
        }
        self.settled = Some((now, seconds));
        Motion::Settled
    }

    /// Whether the last frame, though it did not rest for long, differs from the last that settled.
    pub fn has_unsettled_change(&self) -> bool {
        self.resting
            .as_ref()
            .is_some_and(|(now, _)| self.settled.as_ref().is_none_or(|(then, _)| changed(then, now) > 0))
    }
}

/// Enough of a photo to tell whether another shows anything new.
pub(super) struct Thumbnail {
    layout: Layout,
    cells: Cells,
}

impl Thumbnail {
    pub fn of(photo: &RgbImage, calibration: &Calibration) -> Self {
        let layout = Layout::new(photo.dimensions(), Some(calibration));
        Self { cells: layout.cells(photo), layout }
    }

    pub fn is_same(&self, photo: &RgbImage) -> bool {
        photo.dimensions() == self.layout.size && changed(&self.cells, &self.layout.cells(photo)) == 0
    }
}

#[derive(Default)]
struct Layout {
    size: (u32, u32),
    /// Between the pixels that a cell averages.
    step: u32,
    /// The top-left pixel of each cell that is watched.
    corners: Vec<(u32, u32)>,
}

impl Layout {
    fn new(size: (u32, u32), calibration: Option<&Calibration>) -> Self {
        let step = (size.0.max(size.1) / CELLS / SAMPLES).max(1);
        let cell = step * SAMPLES;
        let all =
            || (0..size.1 / cell).flat_map(|row| (0..size.0 / cell).map(move |column| (column * cell, row * cell)));
        let outline =
            calibration.filter(|it| it.image_size() == [size.0, size.1]).and_then(table_in_photo).unwrap_or_default();
        let on_table = |&(x, y): &(u32, u32)| {
            polygon::contains(&outline, TablePoint::new((x + cell / 2).into(), (y + cell / 2).into()))
        };
        let watched: Vec<_> = all().filter(on_table).collect();
        Self { size, step, corners: if watched.is_empty() { all().collect() } else { watched } }
    }

    fn cells(&self, frame: &RgbImage) -> Cells {
        let (bytes, stride, step) = (frame.as_raw().as_slice(), 3 * self.size.0 as usize, self.step as usize);
        let mean = |&(x, y): &(u32, u32)| {
            let mut sum = [0_u32; 3];
            for row in 0..SAMPLES as usize {
                for column in 0..SAMPLES as usize {
                    let at = (y as usize + row * step) * stride + 3 * (x as usize + column * step);
                    sum = [
                        sum[0] + u32::from(bytes[at]),
                        sum[1] + u32::from(bytes[at + 1]),
                        sum[2] + u32::from(bytes[at + 2]),
                    ];
                }
            }
            sum.map(|total| total as f32 / (SAMPLES * SAMPLES) as f32)
        };
        self.corners.iter().map(mean).collect()
    }
}

/// The table's corners and the middles of its sides, in pixels.
fn table_in_photo(calibration: &Calibration) -> Option<Vec<TablePoint>> {
    let [x, y] = calibration.size_in().map(|side| [-MARGIN_IN, side / 2.0, side + MARGIN_IN]);
    let pixel = |(column, row): (usize, usize)| {
        let pixel = calibration.image_from_table(TablePoint::new(x[column], y[row]), 0.0)?;
        Some(TablePoint::new(pixel.x, pixel.y))
    };
    [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)].into_iter().map(pixel).collect()
}

/// How many cells differ, once a change of exposure and the camera's noise are allowed for.
fn changed(then: &Cells, now: &Cells) -> usize {
    let median = |value: &dyn Fn(&[f32; 3], &[f32; 3]) -> f32| {
        let mut values: Vec<_> = then.iter().zip(now).step_by(17).map(|(a, b)| value(a, b)).collect();
        let middle = values.len() / 2;
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
    };
    let gain = [0, 1, 2].map(|colour| median(&|a, b| (b[colour] + 1.0) / (a[colour] + 1.0)).clamp(0.8, 1.25));
    let difference = |a: &[f32; 3], b: &[f32; 3]| {
        let of = |colour: usize| ((a[colour] * gain[colour]).min(255.0) - b[colour]).abs();
        // White cards saturate, and so do not follow the exposure.
        if a[1] > 250.0 && b[1] > 200.0 { 0.0 } else { of(0).max(of(1)).max(of(2)) }
    };
    // The cap keeps a moving camera, which changes every cell, from passing for noise.
    let limit = LEAST_CHANGE + NOISE_MARGIN * median(&difference).min(4.0);
    then.iter().zip(now).filter(|(a, b)| difference(a, b) > limit).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};

    /// A noisy, flickering picture of a mat, with a dark square of this size at `x`.
    fn frame(tick: u32, x: u32, side: u32) -> RgbImage {
        let mut random = ChaCha12Rng::seed_from_u64(tick.into());
        let exposure = 1.0 + 0.06 * f64::from(tick).sin();
        RgbImage::from_fn(160, 90, |column, row| {
            let covered = (x..x + side).contains(&column) && (30..30 + side).contains(&row);
            let level = if covered { 50.0 } else { f64::from(100 + (column / 9 + row / 7) % 4 * 15) };
            image::Rgb([(level * exposure + random.random_range(-6.0..6.0)) as u8; 3])
        })
    }

    #[test]
    fn it_settles_once_for_each_change_and_not_for_a_hand_that_changes_nothing() {
        let mut stillness = Stillness::new(None);
        let scene = |tick: u32| match tick {
            10..15 | 25..30 => frame(tick, 12 * (tick % 5), 30),
            0..10 => frame(tick, 100, 4),
            _ => frame(tick, 110, 4),
        };
        let motions: Vec<_> = (0..40).map(|tick| stillness.watch(&scene(tick), f64::from(tick) / 8.0)).collect();
        let settled: Vec<_> = (0..40).filter(|tick| motions[*tick] == Motion::Settled).collect();
        assert_eq!(settled, [4, 19]);
        assert_eq!(
            [motions[9], motions[12], motions[27], motions[39]],
            [Motion::Still, Motion::Moving, Motion::Moving, Motion::Still]
        );
    }

    #[test]
    fn a_change_of_size_or_an_empty_picture_starts_it_afresh() {
        let mut stillness = Stillness::new(None);
        let sizes = [0, 0, 64, 64].into_iter().zip([0.0, 1.0, 2.0, 3.0]);
        let motions: Vec<_> =
            sizes.map(|(side, seconds)| stillness.watch(&RgbImage::new(side, side), seconds)).collect();
        assert_eq!(motions, [Motion::Moving, Motion::Settled, Motion::Moving, Motion::Settled]);
    }
}
