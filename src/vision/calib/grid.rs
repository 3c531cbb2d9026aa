//! An inch grid on the photo, to hold against a ruler or the mat's own lines.

use super::Calibration;
use super::sampler::working_step;
use crate::units::TablePoint;
use crate::vision::photo::Photo;
use ab_glyph::FontRef;
use image::{Rgb, RgbImage};
use imageproc::drawing::{draw_antialiased_line_segment_mut, draw_text_mut};
use imageproc::pixelops::interpolate;

const INCH_LINE: (Rgb<u8>, f32) = (Rgb([255, 255, 255]), 0.4);
const SIX_INCH_LINE: (Rgb<u8>, f32) = (Rgb([255, 230, 0]), 0.9);
const EDGE_LINE: (Rgb<u8>, f32) = (Rgb([0, 255, 255]), 1.0);

/// A line every inch, a yellow and numbered one every six, and the table's edges.
pub fn draw_grid(photo: &Photo, calibration: &Calibration) -> RgbImage {
    let mut picture = photo.pixels.clone();
    let size_in = calibration.size_in();
    let weight = working_step(photo.size()) as i32;
    let far_px = 2.0 * f64::from(picture.width().max(picture.height()));
    let place = |axis: usize, across: f64, along: f64| {
        let at = if axis == 0 { TablePoint::new(across, along) } else { TablePoint::new(along, across) };
        let pixel = calibration.image_from_table(at, 0.0).filter(|pixel| pixel.x.hypot(pixel.y) < far_px)?;
        Some((pixel.x.round() as i32, pixel.y.round() as i32))
    };
    for axis in 0..2 {
        let inches = (1..size_in[axis].ceil() as u32)
            .map(|inch| (inch.into(), if inch % 6 == 0 { SIX_INCH_LINE } else { INCH_LINE }));
        for (across, (colour, opacity)) in inches.chain([(0.0, EDGE_LINE), (size_in[axis], EDGE_LINE)]) {
            // In short pieces, to follow the lens's curve.
            let points: Vec<_> =
                (0..=24).filter_map(|step| place(axis, across, size_in[1 - axis] * f64::from(step) / 24.0)).collect();
            for (piece, shift) in points
                .windows(2)
                .flat_map(|piece| (-(weight / 2)..weight - weight / 2).map(move |shift| (piece, shift)))
            {
                let sideways = if (piece[1].0 - piece[0].0).abs() > (piece[1].1 - piece[0].1).abs() {
                    (0, shift)
                } else {
                    (shift, 0)
                };
                let [from, to] = [piece[0], piece[1]].map(|(x, y)| (x + sideways.0, y + sideways.1));
                let blend = |line, under, share: f32| interpolate(line, under, share * opacity);
                draw_antialiased_line_segment_mut(&mut picture, from, to, colour, blend);
            }
        }
    }
    let Ok(font) = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR) else { return picture };
    for (axis, side_in) in size_in.into_iter().enumerate() {
        for inch in (0..side_in as u32).step_by(6) {
            let Some((x, y)) = place(axis, inch.into(), 0.0) else { continue };
            for (colour, inset) in [(Rgb([0, 0, 0]), 5), (SIX_INCH_LINE.0, 4)] {
                let (x, y) = (x + inset * weight, y + inset * weight);
                draw_text_mut(&mut picture, colour, x, y, 22.0 * weight as f32, &font, &inch.to_string());
            }
        }
    }
    picture
}
