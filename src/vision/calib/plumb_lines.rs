//! Whether a photo's own straight edges rule out a wide lens: roads, roofs, a ruler, the lines of a mat.
//!
//! Each point of an edge votes for the lines that it may lie on. Votes pile up best under the lens that straightens them.

use super::edges::usual_distortion;
use super::framing::Framing;
use super::optics::Optics;
use super::sampler::Sampler;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use imageproc::filter::gaussian_blur_f32;
use imageproc::gradients::{horizontal_sobel, vertical_sobel};
use rayon::prelude::*;
use std::f64::consts::TAU;

/// The first radial terms of a mildly wide lens and of a very wide one.
const WIDE_LENSES: [f64; 2] = [-0.15, -0.3];
/// A straight lens must have this many times their score, and at least the score of a line across a sixth of the photo.
const LEAD: f64 = 1.25;
const LEAST_SCORE: f64 = 0.05;
/// The photo is read at about this length.
const LONGER_SIDE_PX: u32 = 900;
/// In Sobel's units, which are eighths of a level for each pixel.
const LEAST_SLOPE: f64 = 16.0;
/// Lines are told apart by a quarter of a degree, and a point's own direction is good to three.
const ANGLES: usize = 1440;
const ANGLE_SLACK: usize = 12;
const OFFSETS_PER_HALF_DIAGONAL: f64 = 300.0;
const OFFSETS: usize = 1200;
/// Texture gives lines as long as this by chance, in half diagonals.
const CHANCE_LENGTH: f64 = 0.1;

/// A point of an edge, and another a little way along it.
type Edgel = [PixelPoint; 2];

pub fn may_be_wide(photo: &Photo, framing: Framing) -> bool {
    framing.is_a_webcams(photo) && !rule_out_a_wide_lens(photo, framing)
}

fn rule_out_a_wide_lens(photo: &Photo, framing: Framing) -> bool {
    let small = Sampler::shrunk(&photo.pixels, (framing.size[0] + LONGER_SIDE_PX / 2) / LONGER_SIDE_PX);
    let (edgels, length) = (edgels(&small, framing), small.step() / framing.half_diagonal_px());
    let lenses = [0.0, WIDE_LENSES[0], WIDE_LENSES[1]].map(|k1| framing.optics(usual_distortion(k1)));
    let scores: Vec<f64> = lenses.par_iter().map(|optics| straightness(&edgels, optics, &lenses[0], length)).collect();
    scores[0] > LEAST_SCORE && scores[1..].iter().all(|wide| scores[0] > LEAD * wide)
}

/// Not near the picture's border, since a frame or a screenshot's bars are straight under any lens.
fn edgels(small: &Sampler, framing: Framing) -> Vec<Edgel> {
    let grey = gaussian_blur_f32(&image::imageops::grayscale(small.pixels()), 1.2);
    let (across, down) = (horizontal_sobel(&grey), vertical_sobel(&grey));
    let gradient = |x: u32, y: u32| [across[(x, y)][0], down[(x, y)][0]].map(f64::from);
    let steepness = |[x, y]: [f64; 2]| x * x + y * y;
    let edgel = |(x, y): (u32, u32)| {
        let [right, below] = gradient(x, y);
        let (own, (dx, dy)) = (steepness([right, below]), if right.abs() > below.abs() { (1, 0) } else { (0, 1) });
        let is_ridge = || own > steepness(gradient(x - dx, y - dy)) && own >= steepness(gradient(x + dx, y + dy));
        let at =
            (own > LEAST_SLOPE.powi(2) && is_ridge()).then(|| small.in_photo(PixelPoint::new(x.into(), y.into())))?;
        framing.is_well_inside(at).then(|| [at, PixelPoint::new(at.x - below / own.sqrt(), at.y + right / own.sqrt())])
    };
    let inner = |side: u32| 1..side.saturating_sub(1);
    inner(grey.height()).flat_map(|y| inner(grey.width()).map(move |x| (x, y))).filter_map(edgel).collect()
}

/// The sum of the lines' squared lengths. `length` is one edgel's, in half diagonals.
fn straightness(edgels: &[Edgel], optics: &Optics, straight: &Optics, length: f64) -> f64 {
    let rays: Vec<_> = edgels.iter().map(|edgel| edgel.map(|at| optics.ray_from_pixel(at))).collect();
    // Undoing a barrel enlarges the picture, which by itself would spread the votes.
    let radius = |[x, y]: [f64; 2]| (x * x + y * y).sqrt();
    let as_taken: f64 = edgels.iter().map(|[at, _]| radius(straight.ray_from_pixel(*at))).sum();
    let scale = OFFSETS_PER_HALF_DIAGONAL * as_taken / rays.iter().map(|[at, _]| radius(*at)).sum::<f64>();
    let normals: Vec<_> = (0..ANGLES).map(|angle| (TAU * angle as f64 / ANGLES as f64).sin_cos()).collect();
    let mut votes = vec![0_u16; ANGLES * OFFSETS];
    for [[x, y], ahead] in rays {
        let own = ((ahead[0] - x).atan2(y - ahead[1]) / TAU + 1.0) * ANGLES as f64;
        for angle in (0..=2 * ANGLE_SLACK).map(|by| (own.round() as usize + by - ANGLE_SLACK) % ANGLES) {
            let offset = (x * normals[angle].1 + y * normals[angle].0) * scale + OFFSETS as f64 / 2.0;
            votes[angle * OFFSETS + (offset as usize).min(OFFSETS - 1)] += 1;
        }
    }
    votes.iter().map(|&count| (f64::from(count) * length - CHANCE_LENGTH).max(0.0).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};

    /// With bars above and below, as in a screenshot.
    fn is_ruled_out(k1: f64, is_dark: impl Fn(f64, f64) -> bool) -> bool {
        let optics = Optics::centred(550.0, usual_distortion(k1), [960, 900]);
        let photo = Photo::from_pixels(RgbImage::from_fn(960, 900, |x, y| {
            let [across, down] = optics.ray_from_pixel(PixelPoint::new(x.into(), y.into()));
            let level = if is_dark(across, down) { 70 } else { 150 } + (x * 7 % 11) as u8;
            Rgb([if (180..720).contains(&y) { level } else { 0 }; 3])
        }));
        assert_eq!(Framing::of(&photo).size, [960, 540]);
        rule_out_a_wide_lens(&photo, Framing::of(&photo))
    }

    #[test]
    fn only_a_straight_edge_away_from_the_middle_rules_out_a_wide_lens() {
        let road = |at: f64| move |across: f64, down: f64| (down + 0.1 * across - at).abs() < 0.02;
        assert_eq!([0.0, -0.12, -0.3].map(|k1| is_ruled_out(k1, road(0.3))), [true, false, false]);
        assert!(!is_ruled_out(0.0, road(0.0)) && !is_ruled_out(0.0, |across, down| across.hypot(down) < 0.1));
    }
}
