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
        let warped = RgbImage::from_fn(width, height, |x, y| {
            let (x, y) = (corner.x + f64::from(x), corner.y + f64::from(y));
            let knots =
                between(((x - view.origin.x) / view.step[0]) as f32, ((y - view.origin.y) / view.step[1]) as f32);
            let shift = |axis: usize| knots.iter().map(|(knot, weight)| knot.place[axis] * weight).sum::<f32>();
            let (x, y) = (
                (x as f32 + shift(0)).clamp(0.0, empty.width() as f32 - 1.0),
                (y as f32 + shift(1)).clamp(0.0, empty.height() as f32 - 1.0),
            );
            image::imageops::interpolate_bilinear(empty, x, y).unwrap_or(image::Rgb([0; 3]))
        });
        View { origin: PixelPoint::new(view.origin.x - corner.x, view.origin.y - corner.y), ..*view }.sample(&warped)
    };
    for (y, row) in sampled.chunks_mut(view.size[0]).enumerate() {
        // Light changes slowly, so one gain serves a short run of pixels.
        for (run, pixels) in row.chunks_mut(4).enumerate() {
            let knots = between(4.0 * run as f32 + 1.5, y as f32);
            let gain =
                [0, 1, 2].map(|colour| knots.iter().map(|(knot, weight)| knot.gain[colour] * weight).sum::<f32>());
            pixels.iter_mut().for_each(|rgb| *rgb = [0, 1, 2].map(|colour| rgb[colour] * gain[colour]));
        }
    }
    Some(sampled)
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
