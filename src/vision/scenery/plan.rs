//! A square of the photo as it would look from straight above, and how its colour changes across a line.

use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::{Rgb, RgbImage};
use nalgebra::{Matrix3, Vector2, Vector3};
use rayon::prelude::*;

const CELL_IN: f32 = 0.05;
/// Added before taking logarithms, so that noise in the dark is not taken for an edge.
const DARK_LEVEL: f32 = 12.0;
/// Colours are compared this far to either side of a line.
const ASIDE_IN: [f32; 2] = [0.07, 0.17];
/// No ground counts as quieter than this, in hue and in lightness.
const LEAST_HUE: f32 = 0.008;
const LEAST_LIGHT: f32 = 0.02;

/// Inches from the middle of a plan.
pub type Place = Vector2<f32>;
/// In units of what the ground's own pattern usually does across a line, so that any mat is as quiet as any other.
pub type Shade = Vector3<f32>;

pub struct Plan {
    middle: TablePoint,
    /// From the middle, and how far above the plan.
    pub camera: Vector3<f32>,
    cells: Vec<Shade>,
    side: usize,
    /// The way that a shade changes when it only gets lighter.
    pub lighter: Shade,
}

impl Plan {
    /// Of the level `height_in` above the table. What is outside the photo repeats its edge.
    pub fn new(photo: &RgbImage, calibration: &Calibration, middle: TablePoint, height_in: f64, reach_in: f32) -> Self {
        let side = (2.0 * reach_in / CELL_IN) as usize;
        let colour = |cell: usize| {
            let inches = |index: usize| f64::from((index as f32 - side as f32 / 2.0) * CELL_IN);
            let seen = calibration.image_from_table(middle.offset(inches(cell % side), inches(cell / side)), height_in);
            let pixel = seen.and_then(|at| {
                let within = |at: f64, size: u32| at.min(f64::from(size) - 1.0).max(0.0) as f32;
                image::imageops::interpolate_bilinear(photo, within(at.x, photo.width()), within(at.y, photo.height()))
            });
            pixel.unwrap_or(Rgb([0; 3])).0.map(|level| (f32::from(level) + DARK_LEVEL).ln())
        };
        let cells = smoothed((0..side * side).into_par_iter().map(colour).map(Shade::from).collect(), side);
        let [x, y, z] = calibration.camera_position_in();
        let camera = Vector3::new(x - middle.x, y - middle.y, z - height_in).cast();
        let mut plan = Self { middle, camera, cells, side, lighter: Shade::repeat(1.0) };
        let whitening = plan.whitening(reach_in);
        plan.cells.iter_mut().for_each(|cell| *cell = whitening * *cell);
        plan.lighter = (whitening * plan.lighter).normalize();
        plan
    }

    /// Real edges are few and strong, so each round leaves out more of them.
    fn whitening(&self, reach_in: f32) -> Matrix3<f32> {
        let steps = (-30..30).flat_map(|row| (-30..30).map(move |column| (row, column))).map(|(row, column)| {
            let (at, along) = (Place::new(column as f32, row as f32) * reach_in / 32.0, Place::new(0.3, 0.0));
            let along = if (row + column) % 2 == 0 { along } else { along.yx() };
            self.step(at - along, at + along)
        });
        let steps: Vec<_> = steps.collect();
        let mut whitening = Matrix3::identity();
        for _ in 0..3 {
            let mut usual = steps.clone();
            usual.sort_by(|a, b| (whitening * a).norm_squared().total_cmp(&(whitening * b).norm_squared()));
            usual.truncate(steps.len() * 4 / 5);
            let spread = usual.iter().map(|step| step * step.transpose()).sum::<Matrix3<f32>>() / usual.len() as f32;
            // A plain cloth has no pattern, and its noise is no measure of an edge.
            let spread = spread + Matrix3::identity() * LEAST_HUE.powi(2) + Matrix3::repeat(LEAST_LIGHT.powi(2));
            whitening = spread.cholesky().and_then(|it| it.l().try_inverse()).unwrap_or(whitening);
        }
        whitening
    }

    pub fn on_table(&self, place: Place) -> TablePoint {
        self.middle.offset(place.x.into(), place.y.into())
    }

    pub fn place(&self, point: TablePoint) -> Place {
        Vector2::new(point.x - self.middle.x, point.y - self.middle.y).cast()
    }

    /// Where a point above the plan shows in it.
    pub fn seen(&self, point: Vector3<f32>) -> Place {
        let over = self.camera.xy();
        over + (point.xy() - over) * self.camera.z / (self.camera.z - point.z).max(1.0)
    }

    pub fn shade(&self, at: Place) -> Shade {
        let index = |inches: f32| ((inches / CELL_IN + self.side as f32 / 2.0 + 0.5) as usize).min(self.side - 1);
        self.cells[index(at.y) * self.side + index(at.x)]
    }

    /// The mean change across a line, from the inside to the outside of an outline that turns from x towards y.
    pub fn step(&self, from: Place, to: Place) -> Shade {
        let (along, length) = (to - from, (to - from).norm().max(1e-6));
        let (outwards, count) = (Place::new(along.y, -along.x) / length, (length / (2.0 * CELL_IN)).ceil());
        let mut sum = Shade::zeros();
        for index in 0..count as u32 {
            let at = from + along * (index as f32 + 0.5) / count;
            for aside in ASIDE_IN {
                sum += self.shade(at + outwards * aside) - self.shade(at - outwards * aside);
            }
        }
        sum / (count * ASIDE_IN.len() as f32)
    }
}

fn smoothed(cells: Vec<Shade>, side: usize) -> Vec<Shade> {
    let pass = |cells: Vec<Shade>, stride: usize| -> Vec<Shade> {
        let near = |cell: usize| *cells.get(cell).unwrap_or(&cells[cells.len() - 1]);
        let mean = |cell: usize| (near(cell.saturating_sub(stride)) + 2.0 * near(cell) + near(cell + stride)) / 4.0;
        (0..cells.len()).map(mean).collect()
    };
    pass(pass(cells, 1), side)
}
