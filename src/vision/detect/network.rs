//! Runs the embedded network. Its planes and channels are those of `models/network.py`.

use super::DetectError;
use super::inference::{Finder, Planes};
use super::view::View;
use crate::units::PixelPoint;
use nalgebra::{Matrix2, Vector2};
use std::sync::LazyLock;

const STRIDE: f64 = 4.0;
const MEAN: [f32; 3] = [123.7, 116.3, 103.5];
const DEVIATION: [f32; 3] = [58.4, 57.1, 57.4];
const DIFFERENCE_UNIT: f32 = 24.0;
const OFFSET_UNIT_PX: f64 = 8.0;
const RADIUS_UNIT_PX: f64 = 16.0;
const RIM_UNIT_PX: f64 = 4.0;

const HEAT: usize = 0;
const OFFSET: usize = 1;
const ELLIPSE: usize = 3;
const KIND: usize = 6;
const RIM: usize = 12;
const WALL: usize = 13;
const ERROR: usize = 15;

pub fn load() -> Result<&'static Finder, DetectError> {
    static FINDER: LazyLock<Result<Finder, String>> =
        LazyLock::new(|| Finder::from_onnx(include_bytes!("../../../models/finder.onnx")));
    FINDER.as_ref().map_err(|cause| DetectError::Network(cause.clone()))
}

/// The network's answer for one view.
pub struct Cells {
    pub view: View,
    pub columns: usize,
    pub rows: usize,
    answer: Planes,
}

/// `photo` and `empty` are what the view samples of each.
pub fn run(view: View, photo: &[[f32; 3]], empty: Option<&[[f32; 3]]>) -> Result<Cells, DetectError> {
    // Twice the hyperbolic tangent, for differences in quarters of a level from -256.
    static SOFTENED: LazyLock<Vec<f32>> = LazyLock::new(|| {
        (-1024..=1024).map(|quarters| 2.0 * (quarters as f32 / 8.0 / DIFFERENCE_UNIT).tanh()).collect()
    });
    let ([width, height], softened) = (view.size, &*SOFTENED);
    let (mut colours, mut extra) = (Planes::zeros(width, height, 3), Planes::zeros(width, height, 7));
    let pixels = colours.values.as_chunks_mut::<3>().0.iter_mut().zip(extra.values.as_chunks_mut::<7>().0);
    for (index, ((colours, extra), now)) in pixels.zip(photo).enumerate() {
        for colour in 0..3 {
            colours[colour] = (now[colour] - MEAN[colour]) / DEVIATION[colour];
            extra[colour] = colours[colour];
            if let Some(empty) = empty {
                let quarters = 4.0 * (now[colour] - empty[index][colour]);
                (extra[3 + colour], extra[6]) = (softened[((quarters + 1024.5) as usize).min(2048)], 1.0);
            }
        }
    }
    let answer = load()?.run(&colours, &extra);
    Ok(Cells { view, rows: answer.height, columns: answer.width, answer })
}

/// A cell is its index in rows; every length that it gives is in the photo's pixels.
impl Cells {
    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.rows * self.columns
    }

    /// The cells up to `reach` each way from `cell`, itself included.
    pub fn around(&self, cell: usize, reach: usize) -> impl Iterator<Item = usize> {
        let span = move |at: usize, count: usize| at.saturating_sub(reach)..(at + reach + 1).min(count);
        let (columns, across) = (self.columns, span(cell % self.columns, self.columns));
        span(cell / columns, self.rows).flat_map(move |row| across.clone().map(move |column| row * columns + column))
    }

    fn get(&self, channel: usize, cell: usize) -> f64 {
        self.answer.values[cell * self.answer.channels + channel].into()
    }

    pub fn pixel(&self, cell: usize) -> PixelPoint {
        self.view.in_photo((cell % self.columns) as f64 * STRIDE, (cell / self.columns) as f64 * STRIDE)
    }

    /// The chance that the cell is at the centre of a base.
    pub fn heat(&self, cell: usize) -> f32 {
        1.0 / (1.0 + (-self.get(HEAT, cell) as f32).exp())
    }

    pub fn centre(&self, cell: usize) -> Vector2<f64> {
        let pixel = self.pixel(cell);
        let offset = Vector2::from_fn(|axis, _| self.get(OFFSET + axis, cell) * OFFSET_UNIT_PX * self.view.step[axis]);
        Vector2::new(pixel.x, pixel.y) + offset
    }

    /// Takes the unit circle to the ellipse that has the footprint's moments.
    pub fn ellipse(&self, cell: usize) -> Matrix2<f64> {
        let [size, stretch, shear] = [0, 1, 2].map(|part| self.get(ELLIPSE + part, cell));
        let shear = shear * (self.view.step[0] * self.view.step[1]).signum();
        let amount = stretch.hypot(shear).max(1e-9);
        let shape = Matrix2::identity() * amount.cosh()
            + Matrix2::new(stretch, shear, shear, -stretch) * (amount.sinh() / amount);
        shape * (size.exp() * RADIUS_UNIT_PX * self.view.scale())
    }

    /// The chances of round, oval, stand and vehicle.
    pub fn kinds(&self, cell: usize) -> [f64; 4] {
        let odds = [0, 1, 2, 3].map(|kind| self.get(KIND + kind, cell).min(50.0).exp());
        odds.map(|one| one / odds.iter().sum::<f64>())
    }

    /// The signed distance to the nearest footprint's rim, and its expected error. `lean` is how the picture shifts
    /// with height there, for each pixel's worth of height.
    pub fn rim(&self, cell: usize, lean: Vector2<f64>) -> (f64, f64) {
        let wall: f64 =
            (0..2).map(|axis| self.get(WALL + axis, cell) * lean[axis] * self.view.step[axis].signum()).sum();
        let scale = self.view.scale();
        ((self.get(RIM, cell) + wall) * RIM_UNIT_PX * scale, self.get(ERROR, cell).clamp(-2.5, 2.5).exp() * scale)
    }
}
