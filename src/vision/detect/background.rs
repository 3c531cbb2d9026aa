//! The empty table as it would look through a view of today's photo: in register, and under today's light.

use super::TableKnowledge;
use super::view::View;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use image::RgbImage;

/// From farther away than this, scenery stands differently in the two photos and their difference misleads.
const GREATEST_CAMERA_MOVE_IN: f64 = 3.0;
/// View pixels between the points at which place and light are worked out.
const KNOT_SPACING: usize = 64;
/// The light at a knot is judged from patches this many view pixels apart, up to four each way.
const PATCH_SPACING: f64 = 22.0;
/// Light and place change slowly, so one gain and one shift serve so many pixels in a row.
const RUN: usize = 4;

struct Knot {
    place: [f32; 2],
    gain: [f32; 3],
}

/// `None` where there is no usable empty photo.
pub fn sample(view: &View, photo: &Photo, table: &TableKnowledge) -> Option<Vec<[f32; 3]>> {
    let empty = &table.empty.as_ref()?.pixels;
    let then = table.empty_calibration.as_ref().filter(|then| **then != table.calibration);
    let place = |pixel: PixelPoint| match then {
        None => Some(pixel),
        Some(then) => then.image_from_table(table.calibration.table_from_image(pixel, 0.0).ok()?, 0.0),
    };
    if let Some(then) = then {
        let moves = then.camera_position_in().into_iter().zip(table.calibration.camera_position_in());
        if moves.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt() > GREATEST_CAMERA_MOVE_IN {
            return None;
        }
    }

    let [across, down] = view.size.map(|side| side.div_ceil(KNOT_SPACING) + 1);
    let knot = |index: usize| {
        let (x, y) = ((index % across * KNOT_SPACING) as f64, (index / across * KNOT_SPACING) as f64);
        let (now, before) = (view.in_photo(x, y), place(view.in_photo(x, y))?);
        let gain = gain(&photo.pixels, now, empty, before, PATCH_SPACING * view.scale());
        Some(Knot { place: [(before.x - now.x) as f32, (before.y - now.y) as f32], gain })
    };
    let knots: Vec<Knot> = (0..across * down).map(knot).collect::<Option<_>>()?;
    let between = |x: f32, y: f32| {
        let cell = |at: f32, count: usize| {
            let at = (at / KNOT_SPACING as f32).max(0.0);
            let index = (at as usize).min(count - 2);
            (index, at - index as f32)
        };
        let ((column, s), (row, t)) = (cell(x, across), cell(y, down));
        let corners = [(0, (1.0 - s) * (1.0 - t)), (1, s * (1.0 - t)), (across, (1.0 - s) * t), (across + 1, s * t)];
        corners.map(|(offset, weight)| (&knots[row * across + column + offset], weight))
    };

    let mut sampled = if then.is_none() {
        view.sample(empty)
    } else {
        // Warped at the photo's own resolution first, so that both photos go through the same filter.
        let ends = [view.in_photo(-3.0, -3.0), view.in_photo(view.size[0] as f64 + 2.0, view.size[1] as f64 + 2.0)];
        let corner = PixelPoint::new(ends[0].x.min(ends[1].x).floor(), ends[0].y.min(ends[1].y).floor());
        let (width, height) = ((ends[0].x - ends[1].x).abs() as u32 + 2, (ends[0].y - ends[1].y).abs() as u32 + 2);
        let mut warped = RgbImage::new(width.next_multiple_of(RUN as u32), height);
        let runs_across = warped.width() as usize / RUN;
        for (index, run) in warped.as_chunks_mut().0.iter_mut().enumerate() {
            let (x, y) = (corner.x + (index % runs_across * RUN) as f64, corner.y + (index / runs_across) as f64);
            let middle = x + (RUN - 1) as f64 / 2.0;
            let knots =
                between(((middle - view.origin.x) / view.step[0]) as f32, ((y - view.origin.y) / view.step[1]) as f32);
            let shift = |axis: usize| knots.iter().map(|(knot, weight)| knot.place[axis] * weight).sum::<f32>();
            *run = run_from(empty, [x as f32 + shift(0), y as f32 + shift(1)]).unwrap_or(*run);
        }
        View { origin: PixelPoint::new(view.origin.x - corner.x, view.origin.y - corner.y), ..*view }.sample(&warped)
    };
    for (y, row) in sampled.chunks_mut(view.size[0]).enumerate() {
        for (run, pixels) in row.chunks_mut(RUN).enumerate() {
            let knots = between((RUN * run) as f32 + (RUN - 1) as f32 / 2.0, y as f32);
            let gain =
                [0, 1, 2].map(|colour| knots.iter().map(|(knot, weight)| knot.gain[colour] * weight).sum::<f32>());
            pixels.iter_mut().for_each(|rgb| *rgb = [0, 1, 2].map(|colour| rgb[colour] * gain[colour]));
        }
    }
    Some(sampled)
}

/// The run that starts at a place between pixels, or the nearest one that lies inside the picture.
fn run_from(image: &RgbImage, [x, y]: [f32; 2]) -> Option<[u8; 3 * RUN]> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let in_256ths = |at: f32, last: usize| ((256.0 * at + 0.5) as usize).min(256 * last);
    let (x, y) = (in_256ths(x, width.checked_sub(RUN + 1)?), in_256ths(y, height.checked_sub(2)?));
    let mix = |from: u8, to: u8, at: usize| {
        let share = (at % 256) as u16;
        ((u16::from(from) * (256 - share) + u16::from(to) * share + 128) >> 8) as u8
    };
    let [upper, lower] = [0, 1].map(|down| &image.as_raw()[3 * ((y / 256 + down) * width + x / 256)..][..3 * RUN + 3]);
    let row: [u8; 3 * RUN + 3] = std::array::from_fn(|level| mix(upper[level], lower[level], y));
    Some(std::array::from_fn(|level| mix(row[level], row[level + 3], x)))
}

/// How much brighter each colour is now. It is the median over patches, since some of them hold troops.
fn gain(photo: &RgbImage, now: PixelPoint, empty: &RgbImage, before: PixelPoint, spacing: f64) -> [f32; 3] {
    let patch = |image: &RgbImage, centre: PixelPoint, index: i32| {
        let start =
            |at: f64, steps: i32, length: u32| ((at + f64::from(steps - 4) * spacing).round() as u32).min(length - 1);
        let (left, top) = (start(centre.x, index % 9, image.width()), start(centre.y, index / 9, image.height()));
        // Starting above zero keeps the ratio of two black patches at 1.
        let mut sum = [32.0_f32; 3];
        for y in top..(top + 4).min(image.height()) {
            for x in left..(left + 4).min(image.width()) {
                sum = [0, 1, 2].map(|colour| sum[colour] + f32::from(image.get_pixel(x, y)[colour]));
            }
        }
        sum
    };
    let patches: Vec<_> = (0..81).map(|index| (patch(photo, now, index), patch(empty, before, index))).collect();
    [0, 1, 2].map(|colour| {
        let mut ratios: Vec<f32> = patches.iter().map(|(now, before)| now[colour] / before[colour]).collect();
        *ratios.select_nth_unstable_by(40, f32::total_cmp).1
    })
}
