//! A picture's brightness, colour and sharpness, tile by tile, so that an arm in a few tiles does not count.

use image::RgbImage;

const TILES: u32 = 6;
const SAMPLES: u32 = 40;
/// As ratios, the most that each may change and still be the same picture.
const BRIGHTNESS: f32 = 1.15;
const COLOUR: f32 = 1.06;
const SHARPNESS: f32 = 1.3;

/// For each tile: its green, its red and blue over its green, and its fine detail over its green.
pub struct Impression(Vec<[f32; 4]>);

impl Impression {
    pub fn of(picture: &RgbImage) -> Self {
        let (width, height) = picture.dimensions();
        let tile = |tile: u32| {
            let mut sums = [1.0_f32; 4];
            for sample in 0..SAMPLES * SAMPLES {
                let place = |tile: u32, sample: u32, side: u32| (tile * SAMPLES + sample) * side / (TILES * SAMPLES);
                let (x, y) =
                    (place(tile % TILES, sample % SAMPLES, width), place(tile / TILES, sample / SAMPLES, height));
                let Some((here, next)) = picture.get_pixel_checked(x, y).zip(picture.get_pixel_checked(x + 2, y))
                else {
                    continue;
                };
                let [red, green, blue] = here.0.map(f32::from);
                // Squared, so that edges count for more than noise.
                let detail = (green - f32::from(next[1])).powi(2);
                sums = [sums[0] + green, sums[1] + red, sums[2] + blue, sums[3] + detail];
            }
            [sums[0], sums[1] / sums[0], sums[2] / sums[0], sums[3].sqrt() / sums[0]]
        };
        Self((0..TILES * TILES).map(tile).collect())
    }

    pub fn is_like(&self, after: &Self) -> bool {
        [BRIGHTNESS, COLOUR, COLOUR, SHARPNESS].into_iter().enumerate().all(|(quality, most)| {
            let mut ratios: Vec<_> = self.0.iter().zip(&after.0).map(|(a, b)| b[quality] / a[quality]).collect();
            ratios.sort_by(f32::total_cmp);
            (1.0 / most..most).contains(&ratios[ratios.len() / 2])
        })
    }
}
