//! What the rest of a photo says of one find. An army is based and painted alike, and scraps of scenery are not.

use super::peak::Peak;
use super::view::View;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use nalgebra::DVector;
use rayon::prelude::*;

/// The patch whose colours are counted: as wide as the base, and reaching up over the figure by this many of its pixels.
const PATCH_PX: [usize; 2] = [16, 22];
const RISE_PX: f64 = 14.5;
const LEVELS: usize = 9;
/// Comrades differ by about this much: in their colours, from 0 to 1, and in the logarithm of their size.
const COMRADES_COLOURS: f32 = 0.05;
const COMRADES_SIZES: f64 = 0.25;
/// Only a squad of the best count, or a mat's pattern would vouch for itself by sheer numbers.
const MOST_COMRADES: usize = 8;
/// A photo is taken to hold this many clear finds and this many faint ones besides, so that a few say little.
const USUAL_FINDS: f32 = 5.0;

pub struct Company {
    clear: Vec<(Peak, DVector<f32>)>,
    /// The logarithm of the faint finds over the clear ones. Among much clutter, a doubtful find is likelier to be more.
    pub clutter: f32,
}

impl Company {
    pub fn of(photo: &Photo, finds: impl Iterator<Item = Peak>) -> Self {
        let (clear, faint): (Vec<_>, Vec<_>) =
            finds.filter(|one| one.score >= super::WORTH_A_LOOK).partition(|one| one.score >= 0.5);
        let clutter = ((faint.len() as f32 + USUAL_FINDS) / (clear.len() as f32 + USUAL_FINDS)).ln();
        Self { clear: clear.into_par_iter().map(|one| (one, colours(photo, &one))).collect(), clutter }
    }

    /// About how many other clear finds are of its size and colours.
    pub fn comrades(&self, photo: &Photo, find: &Peak) -> f32 {
        let own = colours(photo, find);
        let comradeship = |(other, theirs): &(Peak, DVector<f32>)| {
            let sizes = (find.size_misfit(other) / COMRADES_SIZES).powi(2) as f32;
            other.score.powi(4) * (-sizes - (1.0 - own.dot(theirs)) / COMRADES_COLOURS).exp()
        };
        let mut each: Vec<f32> = self.clear.iter().filter(|(other, _)| !other.lies_on(find)).map(comradeship).collect();
        each.sort_by(|a, b| b.total_cmp(a));
        each.iter().take(MOST_COMRADES).sum()
    }
}

/// The square roots of a histogram, so that the product of two is Bhattacharyya's coefficient.
fn colours(photo: &Photo, find: &Peak) -> DVector<f32> {
    let step = 2.0 * find.mean_radius() / PATCH_PX[0] as f64;
    let origin = PixelPoint::new(find.centre.x - find.mean_radius() + step / 2.0, find.centre.y - RISE_PX * step);
    let patch = View { origin, step: [step; 2], size: PATCH_PX, core: [0.0; 4] }.sample(&photo.pixels);
    let mut shares = DVector::zeros(LEVELS.pow(3));
    for rgb in &patch {
        // Dark paints differ by few levels. Each pixel is shared among the eight nearest bins.
        let at = rgb.map(|value| (value / 256.0).clamp(0.0, 0.999).sqrt() * (LEVELS - 1) as f32);
        for corner in 0..8 {
            let bins = [0, 1, 2].map(|colour| at[colour] as usize + (corner >> colour & 1));
            let share: f32 = (0..3).map(|colour| 1.0 - (at[colour] - bins[colour] as f32).abs()).product();
            shares[(bins[0] * LEVELS + bins[1]) * LEVELS + bins[2]] += share / patch.len() as f32;
        }
    }
    shares.map(f32::sqrt)
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};
    use nalgebra::{Matrix2, Vector2};

    fn find(x: f64, radius: f64, score: f32) -> Peak {
        Peak { centre: Vector2::new(x, 60.0), ellipse: Matrix2::identity() * radius, kinds: [0.25; 4], score }
    }

    #[test]
    fn a_comrade_is_another_clear_find_of_the_same_size_and_colours() {
        let paint = |x: u32, _| Rgb(if x < 300 { [90, 110, 50] } else { [170, 60, 40] });
        let photo = Photo::from_pixels(RgbImage::from_fn(400, 100, paint));
        let comrades = |other| Company::of(&photo, [other].into_iter()).comrades(&photo, &find(40.0, 15.0, 0.4));
        assert!(comrades(find(200.0, 15.0, 0.95)) > 0.8);
        for stranger in
            [find(350.0, 15.0, 0.95), find(200.0, 30.0, 0.95), find(200.0, 15.0, 0.4), find(42.0, 15.0, 0.95)]
        {
            assert!(comrades(stranger) < 0.01, "{stranger:?}");
        }
    }

    #[test]
    fn a_pattern_of_doubtful_finds_counts_for_less_than_two_clear_comrades() {
        let photo = Photo::from_pixels(RgbImage::from_pixel(4000, 100, Rgb([90, 110, 50])));
        let comrades = |count: u32, score| {
            let others = (1..=count).map(|place| find(40.0 + 35.0 * f64::from(place), 15.0, score));
            Company::of(&photo, others).comrades(&photo, &find(40.0, 15.0, score))
        };
        assert!(comrades(100, 0.6) < comrades(2, 0.9));
    }
}
