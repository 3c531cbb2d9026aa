//! SIFT (Lowe, 2004): the distinct spots of a picture, described so that they can be known in another.

mod describe;
mod scale_space;

use crate::units::PixelPoint;
use image::GrayImage;
use rayon::prelude::*;
use scale_space::{Extremum, Octave};

pub const DESCRIPTOR_LENGTH: usize = 128;
/// The contrast of each of this many by this many tiles is judged apart.
const TILES: usize = 8;
/// A flat tile's noise is not raised above this.
const MOST_GAIN: f32 = 5.0;
/// In levels of the difference of Gaussians, after that gain.
const LEAST_RESPONSE: f32 = 3.4;

pub struct Feature {
    pub at: PixelPoint,
    pub size_px: f64,
    pub angle_deg: f64,
    /// RootSIFT. It is of length one, so the product of two says how alike they are.
    pub descriptor: [f32; DESCRIPTOR_LENGTH],
}

/// The `most` that are likeliest to outlast a change of viewpoint, best first, of those whose place and size are `wanted`.
pub fn find(picture: &GrayImage, most: usize, wanted: impl Fn(PixelPoint, f64) -> bool + Sync) -> Vec<Feature> {
    let (octaves, gains) = (Octave::pyramid(picture), gains(picture));
    let tile = |along: f64, side: u32| (along * TILES as f64 / f64::from(side)) as usize;
    // The smallest are mostly noise.
    let rank = |found: &Extremum| {
        let (at, size_px) = (found.in_picture(), found.size_px());
        let response = found.response * gains[tile(at.y, picture.height()) * TILES + tile(at.x, picture.width())];
        (response > LEAST_RESPONSE && wanted(at, size_px)).then_some(response * size_px as f32)
    };
    let found = octaves.par_iter().flat_map(|octave| octave.extrema(LEAST_RESPONSE / MOST_GAIN));
    let mut found: Vec<_> = found.filter_map(|it| Some((rank(&it)?, it))).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.truncate(most);
    let mut features: Vec<_> = found.par_iter().flat_map_iter(|(_, found)| describe::features_at(found)).collect();
    features.truncate(most);
    features
}

/// What would stretch the middle half of each tile's levels over half the range. Mats are low in contrast, and would
/// otherwise lose every place to the troops and the scenery.
fn gains(picture: &GrayImage) -> Vec<f32> {
    let mut tiles = vec![Vec::new(); TILES * TILES];
    let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
    for (x, y) in (0..height).step_by(3).flat_map(|y| (0..width).step_by(3).map(move |x| (x, y))) {
        tiles[y * TILES / height * TILES + x * TILES / width].push(picture.as_raw()[y * width + x]);
    }
    let gain = |mut levels: Vec<u8>| {
        levels.sort_unstable();
        let quartile = |which: usize| levels.get(levels.len() * which / 4).map_or(0.0, |level| f32::from(*level));
        (128.0 / (quartile(3) - quartile(1))).clamp(1.0, MOST_GAIN)
    };
    tiles.into_iter().map(gain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::imageops;

    #[test]
    fn a_turned_and_halved_copy_has_the_same_features_in_the_same_places() {
        let photo = image::load_from_memory(include_bytes!("../../../samples/crossroads/empty.jpg")).unwrap();
        let whole = photo.crop_imm(500, 200, 800, 600).into_luma8();
        let copy = imageops::rotate90(&imageops::thumbnail(&whole, 400, 300));
        let (all, few) = (find(&whole, 3000, |_, _| true), find(&copy, 200, |_, _| true));
        let is_found = |it: &&Feature| {
            let likeness =
                |other: &Feature| it.descriptor.iter().zip(other.descriptor).map(|(a, b)| a * b).sum::<f32>();
            let best = all.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap();
            best.at.distance_to(PixelPoint::new(2.0 * it.at.y + 0.5, 598.5 - 2.0 * it.at.x)) < 1.0
                && ((it.angle_deg - best.angle_deg).rem_euclid(360.0) - 90.0).abs() < 10.0
                && (best.size_px / it.size_px - 2.0).abs() < 0.2
        };
        assert!(few.iter().filter(is_found).count() > 120, "{}", few.iter().filter(is_found).count());
        assert!([0, 1, 40].iter().all(|&side| find(&GrayImage::new(side, side), 10, |_, _| true).is_empty()));
    }
}
