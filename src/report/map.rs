//! The table seen from straight above, so that every scene lines up with the last.

use super::story::Scene;
use crate::overlay::{self, Canvas, Ink, Mark, Spot, resized};
use crate::record::{Log, RecordError, State};
use crate::units::{LengthUnit, PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use image::{Rgb, RgbImage, imageops};
use rayon::prelude::*;

/// For a game with no camera, unless its troops stand farther out.
const USUAL_TABLE_IN: [f64; 2] = [72.0, 48.0];
/// Marks are drawn as they would look on a table this long in the window.
const WINDOW_POINTS: f64 = 1250.0;
const CLOTH: Rgb<u8> = Rgb([74, 98, 62]);

pub struct Map {
    size_in: [f64; 2],
    /// Which way up the table is drawn: as in the first photo, so that the figures do not stand on their heads.
    quarter_turns: usize,
    pixels_per_inch: f64,
}

impl Map {
    pub fn new(scenes: &[Scene], last: &State, longest_px: f64) -> Self {
        let units = scenes.iter().flat_map(|scene| &scene.units).map(|unit| unit.base.footprint.at);
        let reach = units.fold(USUAL_TABLE_IN, |[x, y], at| [x.max(at.x + 2.0), y.max(at.y + 2.0)]);
        let size_in = last.calibration.as_ref().map_or(reach, Calibration::size_in);
        let first = scenes.iter().find_map(|scene| scene.key_frame.as_ref());
        let turns = first.and_then(|key| {
            let middle = TablePoint::new(size_in[0] / 2.0, size_in[1] / 2.0);
            let [from, to] = [middle, middle.offset(1.0, 0.0)].map(|at| key.calibration.image_from_table(at, 0.0));
            Some(((to?.y - from?.y).atan2(to?.x - from?.x) / std::f64::consts::FRAC_PI_2).round().rem_euclid(4.0))
        });
        Self {
            size_in,
            quarter_turns: turns.unwrap_or(0.0) as usize,
            pixels_per_inch: longest_px / size_in[0].max(size_in[1]),
        }
    }

    /// Pixels to a point of the window.
    pub fn scale(&self) -> f32 {
        (self.size_in[0].max(self.size_in[1]) * self.pixels_per_inch / WINDOW_POINTS) as f32
    }

    pub fn size(&self) -> [u32; 2] {
        [0, 1]
            .map(|axis| (self.size_in[(axis + self.quarter_turns) % 2] * self.pixels_per_inch).round().max(1.0) as u32)
    }

    /// The picture is flat, so whatever stands on a hill is seen a little way from its place.
    pub fn pixel(&self, scene: &Scene, Spot { at, height_in }: Spot) -> PixelPoint {
        let camera = scene.key_frame.as_ref().map(|key| &key.calibration);
        let flat = camera.and_then(|it| it.table_from_image(it.image_from_table(at, height_in)?, 0.0).ok());
        let TablePoint { x, y } = flat.unwrap_or(at);
        let [width, depth] = self.size_in;
        let turned = [[x, y], [depth - y, x], [width - x, depth - y], [y, width - x]][self.quarter_turns];
        turned.map(|inches| inches * self.pixels_per_inch - 0.5).into()
    }

    fn place(&self, column: usize, row: usize) -> TablePoint {
        let ([width, depth], [x, y]) =
            (self.size_in, [column, row].map(|pixel| (pixel as f64 + 0.5) / self.pixels_per_inch));
        [[x, y], [y, depth - x], [width - x, depth - y], [width - y, x]][self.quarter_turns].into()
    }

    /// The table's surface and nothing beyond it. With no photo, its scenery on a plain cloth.
    pub fn picture(&self, game: &Log, scene: &Scene) -> Result<RgbImage, RecordError> {
        let [width, height] = self.size();
        let Some(key) = &scene.key_frame else { return Ok(self.sketch(scene)) };
        let mut photo = game.picture(key.picture)?.pixels;
        let seen = |column, row| key.calibration.image_from_table(self.place(column, row), 0.0);
        let (column, row) = (width as usize / 2, height as usize / 2);
        let step = seen(column, row).zip(seen(column + 1, row)).map_or(1.0, |(a, b)| a.distance_to(b));
        // A much finer photo is shrunk first, or the grass would sparkle.
        if step > 1.5 {
            let size = [photo.width(), photo.height()].map(|side| (f64::from(side) * 1.2 / step) as u32);
            photo = resized(photo, size);
        }
        let [across, down] = key.calibration.image_size().map(f64::from);
        let mut picture = RgbImage::new(width, height);
        picture.par_chunks_mut(3 * width as usize).enumerate().for_each(|(row, line)| {
            for (column, pixel) in line.as_chunks_mut::<3>().0.iter_mut().enumerate() {
                let shown = seen(column, row).and_then(|at| {
                    imageops::sample_bilinear(&photo, ((at.x + 0.5) / across) as f32, ((at.y + 0.5) / down) as f32)
                });
                *pixel = shown.map_or(Ink::Shade.rgb(), |shown| shown.0);
            }
        });
        Ok(picture)
    }

    fn sketch(&self, scene: &Scene) -> RgbImage {
        let [width, height] = self.size();
        let named = |piece| overlay::named_piece(piece, scene.terrain.foot_of(piece), Ink::Quiet, LengthUnit::Inch);
        let marks: Vec<_> = scene.terrain.pieces().iter().flat_map(named).collect();
        self.marked(RgbImage::from_pixel(width, height, CLOTH), scene, &marks).finish()
    }

    pub fn marked(&self, picture: RgbImage, scene: &Scene, marks: &[Mark]) -> Canvas {
        let mut canvas = Canvas::new(picture);
        canvas.draw(marks, &|spot| Some(self.pixel(scene, spot)), [self.scale(); 2]);
        canvas
    }
}
