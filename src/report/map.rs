//! The table seen from straight above, so that every scene lines up with the last, and what to draw on it.

use super::story::Scene;
use crate::picture::{Canvas, colours, resized};
use crate::record::{Game, RecordError, State};
use crate::table::{Footprint, Presence};
use crate::units::{PixelPoint, TablePoint, UnitId};
use crate::vision::calib::Calibration;
use image::{Rgb, RgbImage, imageops};
use rayon::prelude::*;

/// For a game with no camera, unless its troops stand farther out.
const USUAL_TABLE_IN: [f64; 2] = [72.0, 48.0];
const CLOTH: Rgb<u8> = Rgb([74, 98, 62]);

pub struct Map {
    size_in: [f64; 2],
    /// Which way up the table is drawn: as in the first photo, so that the figures do not stand on their heads.
    quarter_turns: usize,
    pixels_per_inch: f64,
}

/// Something drawn over the picture, in its pixels.
pub struct Mark {
    pub shape: Shape,
    pub colour: Rgb<u8>,
    pub label: String,
}

pub enum Shape {
    Ring { rim: Vec<PixelPoint>, dashed: bool },
    Arrow([PixelPoint; 2]),
    Shot([PixelPoint; 2]),
    Cross { at: PixelPoint, arm: f64 },
}

pub fn side_colour(side: Option<usize>) -> Rgb<u8> {
    match side {
        None => colours::WHITE,
        Some(0) => colours::SHOOTER,
        Some(_) => colours::TARGET,
    }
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

    pub fn size(&self) -> [u32; 2] {
        [0, 1]
            .map(|axis| (self.size_in[(axis + self.quarter_turns) % 2] * self.pixels_per_inch).round().max(1.0) as u32)
    }

    fn pixel(&self, TablePoint { x, y }: TablePoint) -> PixelPoint {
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
    pub fn picture(&self, game: &Game, scene: &Scene) -> Result<RgbImage, RecordError> {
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
                *pixel = shown.unwrap_or(colours::INK).0;
            }
        });
        Ok(picture)
    }

    fn sketch(&self, scene: &Scene) -> RgbImage {
        let [width, height] = self.size();
        let (mut canvas, size) =
            (Canvas::new(RgbImage::from_pixel(width, height, CLOTH)), f64::from(width.max(height)) / 70.0);
        for piece in scene.terrain.pieces() {
            let rim: Vec<_> = piece.outline.iter().map(|corner| self.pixel(*corner)).collect();
            canvas.ring(&rim, size / 8.0, colours::PALE);
            canvas.tag(
                self.pixel(crate::table::polygon::bounding_circle(&piece.outline).0),
                &piece.label(),
                size,
                colours::PALE,
            );
        }
        canvas.pixels
    }

    /// Units, moves, shots and losses, from the bottom up.
    pub fn marks(&self, scene: &Scene, last: &State) -> Vec<Mark> {
        // The picture is flat, so whatever stands on a hill is seen a little way from its place.
        let shown = |at: TablePoint, ground_in: f64| {
            let camera = scene.key_frame.as_ref().map(|key| &key.calibration);
            let flat = camera.and_then(|it| it.table_from_image(it.image_from_table(at, ground_in)?, 0.0).ok());
            self.pixel(flat.unwrap_or(at))
        };
        let on_ground = |at: TablePoint| shown(at, scene.terrain.ground_at(at));
        let ring = |footprint: &Footprint, ground_in: f64, dashed: bool| Shape::Ring {
            rim: footprint.outline(24).into_iter().map(|at| shown(at, ground_in)).collect(),
            dashed,
        };
        let colour = |unit: UnitId| side_colour(last.side(unit));
        let mut marks = Vec::new();
        for unit in &scene.units {
            let shape = ring(&unit.base.footprint, unit.base.ground_in, unit.presence == Presence::Hidden);
            marks.push(Mark { shape, colour: colour(unit.id), label: last.name(unit.id) });
        }
        for it in &scene.moves {
            // The head stops at the rim, to leave the miniature in view.
            let radius = last.troops.get(it.unit).map_or(0.0, |unit| unit.base.footprint.inner_radius());
            let ends = [on_ground(it.from), on_ground(it.to)];
            let share = 1.0 - (radius * self.pixels_per_inch / ends[0].distance_to(ends[1])).min(0.5);
            let head = PixelPoint::new(
                ends[0].x + share * (ends[1].x - ends[0].x),
                ends[0].y + share * (ends[1].y - ends[0].y),
            );
            let label = format!("{} moved {:.1} in", last.name(it.unit), it.distance.inches);
            marks.push(Mark { shape: Shape::Arrow([ends[0], head]), colour: colour(it.unit), label });
        }
        for action in &scene.actions {
            let blasts =
                action.resolution.templates.iter().map(|it| ring(&it.area, scene.terrain.ground_at(it.area.at), true));
            let shapes = action.line.map(|line| Shape::Shot(line.map(on_ground))).into_iter().chain(blasts);
            marks.extend(shapes.map(|shape| Mark {
                shape,
                colour: colours::OBSTACLE,
                label: action.resolution.title.clone(),
            }));
        }
        for unit in &scene.losses {
            let arm = 0.8 * unit.base.footprint.inner_radius() * self.pixels_per_inch;
            let shape = Shape::Cross { at: shown(unit.base.footprint.at, unit.base.ground_in), arm };
            marks.push(Mark { shape, colour: colours::BLOCKED, label: format!("{} was lost", last.name(unit.id)) });
        }
        marks
    }
}
