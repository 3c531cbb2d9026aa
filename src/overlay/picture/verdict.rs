//! The picture that settles a shot: the tape on the photo, both rims magnified, and the answer in words.

use super::canvas::Canvas;
use super::text::Text;
use crate::game::Verdict;
use crate::measure::Measurement;
use crate::overlay::action::{blast, tape, with_rims_in};
use crate::overlay::labels::Bounds;
use crate::overlay::mark::{Anchor, Ink, Mark, Spot};
use crate::table::{Base, Footprint, Terrain};
use crate::units::{LengthUnit, PixelPoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use crate::vision::photo::resized;
use image::{RgbImage, imageops};

const WIDTH: f32 = 1440.0;
/// The scene is taller for a shot that runs up the photo.
const SCENE_HEIGHTS: [f64; 2] = [860.0, 1280.0];
const MARGIN: f32 = 32.0;
const INSET: f32 = 230.0;
const TALLEST_PANEL: f32 = 1600.0;
/// How much of the table is shown around each base, in the scene and in an inset.
const SURROUNDINGS_IN: f64 = 3.5;
const BEYOND_RIM_IN: f64 = 0.35;

/// `areas` are where shells fell, and the other bases hit. Under the range come `heading`, then `caption`, a line each.
#[expect(clippy::too_many_arguments)]
pub fn verdict(
    photo: &Photo,
    calibration: &Calibration,
    shot: &Measurement,
    terrain: &Terrain,
    areas: &[Footprint],
    unit: LengthUnit,
    heading: &str,
    caption: &[String],
) -> RgbImage {
    let ends = [(&shot.shooter, "Shooter"), (&shot.target, "Target")];
    let name = |(base, name): (&Base, &str)| {
        Mark::label(Anchor::Near(Spot::new(base.footprint.at, base.ground_in)), name, 18.0, Ink::Rim)
    };
    let blasts = areas.iter().flat_map(|area| blast(area, terrain, Ink::Bad));
    let marks: Vec<_> = blasts.chain(ends.map(name)).chain(with_rims_in(Ink::Rim, shot, terrain, unit)).collect();
    let mut shown: Vec<_> = areas.iter().flat_map(|area| Spot::around(area, terrain.ground_at(area.at))).collect();
    shown.extend(ends.iter().flat_map(|(base, _)| [Spot::miniature(base), beyond(base, SURROUNDINGS_IN)].concat()));
    let wanted = Crop::around(photo, calibration, &shown);
    let height = (f64::from(WIDTH) * wanted.part.half[1] / wanted.part.half[0].max(1.0))
        .clamp(SCENE_HEIGHTS[0], SCENE_HEIGHTS[1]);
    let scene = wanted.drawn([WIDTH.into(), height.round()], &marks, [0.75, 1.3]);

    let wrap_at = Some(WIDTH - 2.0 * INSET - 4.0 * MARGIN);
    let mut told = vec![(Text::bold(&shot.range.show(unit), 60.0, wrap_at), Ink::Accent)];
    told.extend(heading.lines().map(|line| (Text::bold(line, 30.0, wrap_at), Ink::Plain)));
    told.extend(caption.iter().flat_map(|it| it.lines()).map(|line| (Text::medium(line, 24.0, wrap_at), Ink::Plain)));
    let room_for = |text: &Text| text.size()[1] + 5.0;
    let panel = told.iter().map(|(text, _)| room_for(text)).sum::<f32>().clamp(INSET + 30.0, TALLEST_PANEL);

    let [scene_width, scene_height] = scene.size().map(|side| side as f32);
    let mut page = Canvas::blank([WIDTH, scene_height + panel + 2.0 * MARGIN].map(|side| side as u32));
    page.paste(&scene, [(WIDTH - scene_width) / 2.0, 0.0]);
    let top = scene_height + MARGIN;
    let mut down = top - 12.0;
    for (text, ink) in told {
        let next = down + room_for(&text);
        page.write(text, [MARGIN, down], ink);
        down = next;
    }
    for ((base, name), place) in ends.into_iter().zip([2.0, 1.0]) {
        let left = WIDTH - place * (INSET + MARGIN);
        let rim = Crop::around(photo, calibration, &beyond(base, BEYOND_RIM_IN));
        page.paste(&rim.drawn([INSET.into(); 2], &tape(shot, Ink::Rim), [0.5; 2]), [left, top]);
        let label = Text::medium(&format!("{name}, {}", base.footprint.whole_mm()), 20.0, None);
        page.write(label, [left, top + INSET + 8.0], Ink::Rim);
    }
    page.finish()
}

/// A circle on the ground, `margin_in` out from a base.
fn beyond(base: &Base, margin_in: f64) -> Vec<Spot> {
    Spot::around(
        &Footprint::round(base.footprint.at, 2.0 * (base.footprint.outer_radius() + margin_in)),
        base.ground_in,
    )
}

/// A part of the photo that must be shown.
struct Crop<'a> {
    photo: &'a Photo,
    calibration: &'a Calibration,
    part: Bounds,
}

impl<'a> Crop<'a> {
    fn around(photo: &'a Photo, calibration: &'a Calibration, spots: &[Spot]) -> Self {
        let [width, height] = photo.size().map(f64::from);
        let pixels = spots.iter().filter_map(|spot| calibration.image_from_table(spot.at, spot.height_in));
        let within = pixels.map(|pixel| PixelPoint::new(pixel.x.clamp(0.0, width), pixel.y.clamp(0.0, height)));
        let whole = Bounds::between([PixelPoint::default(), PixelPoint::new(width, height)]);
        Self { photo, calibration, part: Bounds::around(within).unwrap_or(whole) }
    }

    /// It has the shape of `size` if the photo allows, and fits within it otherwise.
    fn drawn(&self, size: [f64; 2], marks: &[Mark], scales: [f32; 2]) -> Canvas {
        let (whole, centre) = (self.photo.size().map(f64::from), <[f64; 2]>::from(self.part.centre));
        let shrink = 2.0 * (self.part.half[0] / size[0]).max(self.part.half[1] / size[1]);
        let span = [0, 1].map(|axis| (size[axis] * shrink).round().max(8.0).min(whole[axis]));
        let origin =
            [0, 1].map(|axis| (centre[axis] - span[axis] / 2.0).round().min(whole[axis] - span[axis]).max(0.0));
        let fit = (size[0] / span[0]).min(size[1] / span[1]);
        let shown = [0, 1].map(|axis| {
            if size[axis] - span[axis] * fit < 8.0 { size[axis] } else { (span[axis] * fit).round().max(1.0) }
        });
        let ([left, top], [width, height]) = (origin.map(|it| it as u32), span.map(|it| it as u32));
        let part = imageops::crop_imm(&self.photo.pixels, left, top, width, height).to_image();
        let mut canvas = Canvas::new(resized(&part, shown.map(|side| side as u32)));
        let pixel = |spot: Spot| {
            let pixel = <[f64; 2]>::from(self.calibration.image_from_table(spot.at, spot.height_in)?);
            Some([0, 1].map(|axis| (pixel[axis] + 0.5 - origin[axis]) * shown[axis] / span[axis] - 0.5).into())
        };
        canvas.draw(marks, &pixel, scales);
        canvas
    }
}

/// Of a game's latest shot, in its own words.
pub fn of_verdict(of: &Verdict, unit: LengthUnit) -> image::RgbImage {
    let Verdict { photo, calibration, terrain, reading, headline, caption, areas } = of;
    let sight = crate::units::sentence(reading.sight(unit));
    let (heading, sight) = match headline {
        None if reading.sight_measured => (sight, None),
        _ => (headline.clone().unwrap_or_default(), Some(sight + ".")),
    };
    let caption = Vec::from_iter(sight.into_iter().chain(caption.iter().cloned()));
    verdict(photo, calibration, &reading.measurement, terrain, areas, unit, &heading, &caption)
}

pub fn verdict_jpeg(of: &Verdict, unit: LengthUnit) -> Vec<u8> {
    crate::vision::photo::encode_jpeg(&of_verdict(of, unit), 90)
}
