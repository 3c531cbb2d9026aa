//! The picture that settles a shot: the line on the photo, both rims magnified, and the answer in words.

use super::canvas::{Canvas, colours, resized};
use crate::measure::{Measurement, Sight};
use crate::table::{Base, Rim, Terrain, polygon};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use image::{RgbImage, imageops};

const WIDTH: f64 = 1440.0;
const SCENE_HEIGHT: f64 = 860.0;
const MARGIN: f64 = 32.0;
const INSET: f64 = 230.0;
const MOST_LINES: usize = 40;
/// How much of the table is shown around each base.
const SURROUNDINGS_IN: f64 = 3.5;

/// `caption` is the rule's side of the story, a line each.
pub fn verdict(
    photo: &Photo,
    calibration: &Calibration,
    shot: &Measurement,
    terrain: &Terrain,
    caption: &[String],
) -> RgbImage {
    let ends = [(&shot.shooter, "Shooter", colours::SHOOTER), (&shot.target, "Target", colours::TARGET)];
    let mut sight = shot.sighting.to_string();
    sight[..1].make_ascii_uppercase();
    let mut told = vec![(shot.range.to_string(), 68.0, colours::WHITE), (sight, 34.0, colours::WHITE)];
    for (_, name, _) in ends.iter().filter(|(base, ..)| base.rim == Rim::NotFitted) {
        told.push((
            format!("{name}: no rim was found, so its place is a guess and the error is wider."),
            27.0,
            colours::TARGET,
        ));
    }
    told.extend(caption.iter().map(|line| (line.clone(), 27.0, colours::PALE)));
    let wrapped = told.iter().flat_map(|(text, size, colour)| {
        Canvas::wrap(text, *size, WIDTH - 2.0 * INSET - 4.0 * MARGIN).into_iter().map(|line| (line, *size, *colour))
    });
    let lines: Vec<_> = wrapped.take(MOST_LINES).collect();
    let panel = lines.iter().map(|(_, size, _)| size * 1.3).sum::<f64>().max(INSET + 36.0) + 2.0 * MARGIN;

    let scene = scene(photo, calibration, shot, terrain);
    let top = f64::from(scene.height()) + MARGIN;
    let mut page = Canvas::new(RgbImage::from_pixel(WIDTH as u32, scene.height() + panel as u32, colours::INK));
    imageops::replace(&mut page.pixels, &scene, (i64::from(WIDTH as u32) - i64::from(scene.width())) / 2, 0);
    let mut down = top - 8.0;
    for (line, size, colour) in &lines {
        page.write([MARGIN, down], line, *size, *colour);
        down += size * 1.3;
    }
    for ((base, name, colour), place) in ends.into_iter().zip([2.0, 1.0]) {
        let left = WIDTH - place * (INSET + MARGIN);
        let mut inset = View::around(photo, calibration, &[base], 0.35, [INSET; 2]);
        inset.draw_shot(shot, 2.0);
        imageops::replace(&mut page.pixels, &inset.canvas.pixels, left as i64, top as i64);
        page.write([left, top + INSET + 8.0], &format!("{name}, {}", whole_mm(base)), 23.0, colour);
    }
    page.pixels
}

fn whole_mm(base: &Base) -> String {
    let [a, b] = base.footprint.size_in.map(|side| (side * crate::units::MM_PER_INCH).round());
    if a == b { format!("{a} mm") } else { format!("{a} x {b} mm") }
}

fn scene(photo: &Photo, calibration: &Calibration, shot: &Measurement, terrain: &Terrain) -> RgbImage {
    let mut view =
        View::around(photo, calibration, &[&shot.shooter, &shot.target], SURROUNDINGS_IN, [WIDTH, SCENE_HEIGHT]);
    let sighting = &shot.sighting;
    let colour = if sighting.sight == Sight::Blocked { colours::BLOCKED } else { colours::OBSTACLE };
    let pieces = sighting.hidden_by.iter().map(|obstacle| obstacle.piece).chain(sighting.cover_from);
    for piece in pieces.filter_map(|index| terrain.get(index)) {
        let height = terrain.foot_of(piece) + if piece.kind.is_solid() { piece.height_in } else { 0.0 };
        let rim: Vec<_> =
            polygon::sides(&piece.outline).flat_map(|(a, b)| view.segment((a, height), (b, height))).collect();
        view.canvas.ring(&rim, 2.0, colour);
    }
    let line = view.draw_shot(shot, 3.0);
    let mut labels = Labels { taken: line.iter().map(|point| (*point, [8.0; 2])).collect() };
    let mut wanted = Vec::new();
    for (base, name, colour) in
        [(&shot.shooter, "Shooter", colours::SHOOTER), (&shot.target, "Target", colours::TARGET)]
    {
        let Some(centre) = view.point(base.footprint.at, base.ground_in) else { continue };
        let radius = view.rim(base).iter().map(|point| point.distance_to(centre)).fold(0.0, f64::max);
        labels.taken.push((centre, [2.0 * radius; 2]));
        wanted.push((centre, name.to_string(), 24.0, colour));
    }
    wanted.extend(line.get(line.len() / 2).map(|middle| (*middle, shot.range.to_string(), 36.0, colours::WHITE)));
    let cut = sighting.hidden_by.first().map(|obstacle| (obstacle.piece, Some(obstacle.at)));
    if let Some((index, at)) = cut.or(sighting.cover_from.map(|index| (index, None)))
        && let Some(piece) = terrain.get(index)
    {
        let height = terrain.foot_of(piece) + if at.is_some() { piece.height_in } else { 0.0 };
        let near = at.unwrap_or_else(|| polygon::nearest_on_outline(&piece.outline, shot.target.footprint.at));
        if let Some(place) = view.point(near, height) {
            if at.is_some() {
                view.canvas.cross(place, 8.0, 3.0, colour);
                labels.taken.push((place, [20.0; 2]));
            }
            wanted.push((place, format!("{}, {:.2} in high", piece.label(), piece.height_in), 24.0, colour));
        }
    }
    for (near, text, size, colour) in wanted {
        let at = labels.place(near, Canvas::tag_size(&text, size), &view.canvas.pixels);
        view.canvas.tag(at, &text, size, colour);
    }
    view.canvas.pixels
}

/// Boxes, by centre and size, that a label must not cover.
struct Labels {
    taken: Vec<(PixelPoint, [f64; 2])>,
}

impl Labels {
    fn place(&mut self, near: PixelPoint, size: [f64; 2], picture: &RgbImage) -> PixelPoint {
        let free = |at: &PixelPoint| {
            let inside =
                |middle: f64, side: f64, whole: u32| middle >= side / 2.0 && middle + side / 2.0 <= f64::from(whole);
            let clear = |(other, [width, height]): &(PixelPoint, [f64; 2])| {
                2.0 * (other.x - at.x).abs() > size[0] + width + 12.0
                    || 2.0 * (other.y - at.y).abs() > size[1] + height + 12.0
            };
            inside(at.x, size[0], picture.width())
                && inside(at.y, size[1], picture.height())
                && self.taken.iter().all(clear)
        };
        let at =
            (2..40).flat_map(|step| super::canvas::circle(near, 10.0 * f64::from(step))).find(free).unwrap_or(near);
        self.taken.push((at, size));
        at
    }
}

/// A part of the photo, enlarged or reduced.
struct View<'a> {
    canvas: Canvas,
    calibration: &'a Calibration,
    origin: [f64; 2],
    zoom: [f64; 2],
}

impl<'a> View<'a> {
    /// It has the shape of `size` if the photo allows, and fits within it otherwise.
    fn around(photo: &Photo, calibration: &'a Calibration, bases: &[&Base], margin_in: f64, size: [f64; 2]) -> Self {
        let whole = photo.size().map(f64::from);
        let (mut low, mut high) = (whole, [0.0_f64; 2]);
        for base in bases {
            let reach =
                crate::table::Footprint::round(base.footprint.at, 2.0 * (base.footprint.outer_radius() + margin_in));
            for pixel in
                reach.outline(16).into_iter().filter_map(|point| calibration.image_from_table(point, base.ground_in))
            {
                (low, high) =
                    ([low[0].min(pixel.x), low[1].min(pixel.y)], [high[0].max(pixel.x), high[1].max(pixel.y)]);
            }
        }
        let shrink = ((high[0] - low[0]) / size[0]).max((high[1] - low[1]) / size[1]);
        let span = [0, 1].map(|axis| (size[axis] * shrink).round().max(8.0).min(whole[axis]));
        let origin = [0, 1]
            .map(|axis| ((low[axis] + high[axis] - span[axis]) / 2.0).round().clamp(0.0, whole[axis] - span[axis]));
        let fit = (size[0] / span[0]).min(size[1] / span[1]);
        let shown = [0, 1].map(|axis| {
            if size[axis] - span[axis] * fit < 8.0 { size[axis] } else { (span[axis] * fit).round().max(1.0) }
        });
        let part =
            imageops::crop_imm(&photo.pixels, origin[0] as u32, origin[1] as u32, span[0] as u32, span[1] as u32);
        let canvas = Canvas::new(resized(part.to_image(), shown.map(|side| side as u32)));
        Self { canvas, calibration, origin, zoom: [shown[0] / span[0], shown[1] / span[1]] }
    }

    fn point(&self, at: TablePoint, height_in: f64) -> Option<PixelPoint> {
        let pixel = self.calibration.image_from_table(at, height_in)?;
        let shown = |place: f64, axis: usize| (place + 0.5 - self.origin[axis]) * self.zoom[axis] - 0.5;
        Some(PixelPoint::new(shown(pixel.x, 0), shown(pixel.y, 1)))
    }

    /// In short steps, since the lens bends straight lines.
    fn segment(&self, (from, low): (TablePoint, f64), (to, high): (TablePoint, f64)) -> Vec<PixelPoint> {
        let steps = 2.0 * (2.0 * from.distance_to(to)).ceil().clamp(1.0, 200.0);
        let shares = (0..=steps as u32).map(|step| f64::from(step) / steps);
        shares.filter_map(|share| self.point(from.towards(to, share), low + (high - low) * share)).collect()
    }

    fn rim(&self, base: &Base) -> Vec<PixelPoint> {
        base.footprint.outline(96).into_iter().filter_map(|point| self.point(point, base.ground_in)).collect()
    }

    /// Draws both rims and the tape between them, and returns the tape.
    fn draw_shot(&mut self, shot: &Measurement, width: f64) -> Vec<PixelPoint> {
        let (from, to) = shot.ends();
        let tape = self.segment((from, shot.shooter.ground_in), (to, shot.target.ground_in));
        self.canvas.line(&tape, width, colours::WHITE);
        for (base, colour) in [(&shot.shooter, colours::SHOOTER), (&shot.target, colours::TARGET)] {
            let rim = self.rim(base);
            if base.rim == Rim::NotFitted {
                rim.chunks(6).for_each(|dash| self.canvas.line(&dash[..dash.len().min(3)], 2.0, colour));
            } else {
                self.canvas.ring(&rim, 2.0, colour);
            }
        }
        tape
    }
}
