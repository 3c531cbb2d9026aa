//! Runs the finder or the scout. Their planes and channels are those of `models/network.py`.

use super::DetectError;
use super::embedded::{Network, failed};
use super::view::View;
use crate::units::PixelPoint;
use nalgebra::{Matrix2, Vector2};
use rten::Value;
use std::sync::LazyLock;

const PLANES: usize = 7;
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

/// A network's answer for one view. The scout's has no rims.
#[derive(Clone)]
pub struct Cells {
    pub view: View,
    pub columns: usize,
    pub rows: usize,
    /// One whole plane of cells after another.
    channels: Vec<f32>,
}

/// `photo` and `empty` are what the view samples of each.
pub fn run(
    network: &Network,
    view: View,
    photo: &[[f32; 3]],
    empty: Option<&[[f32; 3]]>,
) -> Result<Cells, DetectError> {
    let [width, height] = view.size;
    let planes = Value::from_shape([1, PLANES, height, width], input_planes(photo, empty)).map_err(failed)?;
    let answer = network.run(planes)?;
    let ([_, _, rows, columns], channels) = answer.into_shape_vec().map_err(failed)?;
    Ok(Cells { view, columns, rows, channels })
}

/// The photo, its difference from the empty table, and 1 where that difference is known.
pub fn input_planes(photo: &[[f32; 3]], empty: Option<&[[f32; 3]]>) -> Vec<f32> {
    // Twice the hyperbolic tangent, for differences in quarters of a level from -256.
    static SOFTENED: LazyLock<Vec<f32>> = LazyLock::new(|| {
        (-1024..=1024).map(|quarters| 2.0 * (quarters as f32 / 8.0 / DIFFERENCE_UNIT).tanh()).collect()
    });
    let (mut planes, softened) = (Vec::with_capacity(PLANES * photo.len()), &*SOFTENED);
    for colour in 0..3 {
        planes.extend(photo.iter().map(|rgb| (rgb[colour] - MEAN[colour]) / DEVIATION[colour]));
    }
    if let Some(empty) = empty {
        for colour in 0..3 {
            let quarters = photo.iter().zip(empty).map(|(now, before)| 4.0 * (now[colour] - before[colour]));
            planes.extend(quarters.map(|quarters| softened[((quarters + 1024.5) as usize).min(2048)]));
        }
    }
    planes.resize(PLANES * photo.len(), if empty.is_some() { 1.0 } else { 0.0 });
    planes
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
        self.channels[channel * self.rows * self.columns + cell].into()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::detect::embedded::{FINDER, MOST_WAITING, SCOUT};
    use rayon::prelude::*;
    use std::cell::Cell;

    /// As `models/export.py` writes it.
    #[derive(serde::Deserialize)]
    struct Answers {
        size: [usize; 2],
        photo: Vec<[f32; 3]>,
        empty: Vec<[f32; 3]>,
        /// Of the first row, with the empty table.
        planes: Vec<f32>,
        /// The cells for the photo alone, and with the empty table.
        finder: [Vec<f32>; 2],
        scout: [Vec<f32>; 2],
    }

    #[test]
    fn runs_do_not_pile_up_on_one_stack() {
        thread_local!(static BEGUN: Cell<usize> = const { Cell::new(0) });
        let view = View::over([0.0; 4], 1.0, 16.0);
        (0..400).into_par_iter().with_max_len(1).for_each(|_| {
            assert!(BEGUN.replace(BEGUN.get() + 1) < MOST_WAITING);
            run(&FINDER, view, &[[0.0; 3]; 32 * 32], None).unwrap();
            BEGUN.set(BEGUN.get() - 1);
        });
    }

    #[test]
    fn the_networks_answer_as_they_do_in_pytorch() {
        let torch: Answers =
            serde_json::from_str(include_str!("../../../tests/fixtures/network/pytorch.json")).unwrap();
        let ours = input_planes(&torch.photo[..torch.size[0]], Some(&torch.empty[..torch.size[0]]));
        assert_eq!(ours.len(), torch.planes.len());
        assert!(ours.iter().zip(&torch.planes).all(|(ours, theirs)| (ours - theirs).abs() < 2e-4));

        let view = View { size: torch.size, ..View::over([0.0; 4], 1.0, 0.0) };
        let cases = |network, [alone, with_empty]: [Vec<f32>; 2]| {
            [(network, None, alone), (network, Some(&torch.empty[..]), with_empty)]
        };
        for (network, empty, expected) in [cases(&FINDER, torch.finder), cases(&SCOUT, torch.scout)].concat() {
            let cells = run(network, view, &torch.photo, empty).unwrap();
            assert_eq!([cells.columns, cells.rows].map(|side| side * STRIDE as usize), torch.size);
            assert_eq!(cells.channels.len(), expected.len());
            // PyTorch does not round each layer's input to bytes. The answers are about 1 in size.
            let gaps = Vec::from_iter(cells.channels.iter().zip(expected).map(|(ours, theirs)| (ours - theirs).abs()));
            let (mean, most) = (gaps.iter().sum::<f32>() / gaps.len() as f32, gaps.into_iter().fold(0.0, f32::max));
            assert!(mean < 0.02 && most < 0.3, "{mean} on average, and {most} at most");
        }
    }
}
