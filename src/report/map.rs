//! The table seen from straight above, so that every scene lines up with the last.

use super::story::Scene;
use crate::overlay::{self, Canvas, Ink, Spot};
use crate::record::{KeyFrame, State};
use crate::units::{LengthUnit, PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::resized;
use image::{Rgb, RgbImage, imageops};
use rayon::prelude::*;

/// For a game with no camera, unless its troops stand farther out.
const USUAL_TABLE_IN: [f64; 2] = [72.0, 48.0];
/// Marks are drawn as they would look on a table this long in the window.
const WINDOW_POINTS: f64 = 900.0;
/// Of the brightness of ground that only an earlier photo showed.
const REMEMBERED: f32 = 0.7;
const CLOTH: Rgb<u8> = Rgb([74, 98, 62]);

pub struct Map {
    size_in: [f64; 2],
    /// Which way up the table is drawn: as in the first photo, so that the figures do not stand on their heads.
    quarter_turns: usize,
    pixels_per_inch: f64,
    unit: LengthUnit,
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
            unit: last.unit(),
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
        let flat = camera
            .filter(|_| height_in != 0.0)
            .and_then(|it| it.table_from_image(it.image_from_table(at, height_in)?, 0.0).ok());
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

    /// The table's surface and nothing beyond it. `ground` gathers it from photo to photo, to stand in where one shows none.
    pub fn picture(&self, key: &KeyFrame, photo: &RgbImage, ground: &mut RgbImage) -> RgbImage {
        let ([width, height], shown) = (self.size(), key.calibration.shown());
        let on_map = |at: &TablePoint| {
            Some(shown.pixel(*at)?.distance_to(shown.pixel(at.offset(1.0 / self.pixels_per_inch, 0.0))?))
        };
        let step = shown.places.get(shown.places.len() / 2).and_then(on_map).unwrap_or(1.0);
        // A much finer photo is shrunk first, or the grass would sparkle.
        let size = key.calibration.image_size().map(|side| (f64::from(side) * 1.2 / step) as u32);
        let shrunk = (3 * size[0] < 2 * photo.width()).then(|| resized(photo, size));
        let (photo, [across, down]) = (shrunk.as_ref().unwrap_or(photo), key.calibration.image_size().map(f64::from));
        let mut picture = RgbImage::new(width, height);
        let lines = picture.par_chunks_mut(3 * width as usize).zip(ground.par_chunks_mut(3 * width as usize));
        lines.enumerate().for_each(|(row, (line, known))| {
            for (column, (pixel, known)) in
                line.as_chunks_mut::<3>().0.iter_mut().zip(known.as_chunks_mut::<3>().0).enumerate()
            {
                let seen = shown.pixel(self.place(column, row)).and_then(|at| {
                    imageops::sample_bilinear(photo, ((at.x + 0.5) / across) as f32, ((at.y + 0.5) / down) as f32)
                });
                *known = seen.map_or(*known, |seen| seen.0);
                *pixel = seen.map_or(known.map(|level| (f32::from(level) * REMEMBERED) as u8), |seen| seen.0);
            }
        });
        picture
    }

    /// For a game with no photo: its scenery on a plain cloth.
    pub fn sketch(&self, scene: &Scene) -> RgbImage {
        let [width, height] = self.size();
        let named = |piece| overlay::named_piece(piece, scene.terrain.foot_of(piece), Ink::Quiet, self.unit);
        let marks: Vec<_> = scene.terrain.pieces().iter().flat_map(named).collect();
        let mut canvas = Canvas::new(RgbImage::from_pixel(width, height, CLOTH));
        canvas.draw(&marks, &|spot| Some(self.pixel(scene, spot)), [self.scale(); 2]);
        canvas.finish()
    }
}
