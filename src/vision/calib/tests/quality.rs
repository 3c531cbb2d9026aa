//! Pictures too poor to find bases in.

use super::{RIG, sample};
use crate::vision::calib::Warning;
use crate::vision::photo::Photo;
use image::RgbImage;
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};

#[test]
fn a_dark_a_grainy_and_a_blurred_picture_are_each_named_and_a_good_one_is_not() {
    let good = sample("crossroads/photos/01.jpg").pixels;
    let mut random = ChaCha12Rng::seed_from_u64(1);
    let mut exposed = |gain: f32, grain: f32| {
        RgbImage::from_fn(good.width(), good.height(), |x, y| {
            let noise = grain * random.random_range(-1.0..1.0);
            good[(x, y)].0.map(|level| (gain * f32::from(level) + noise) as u8).into()
        })
    };
    let cases = [
        (exposed(0.35, 4.0), Some(Warning::TooDark)),
        (exposed(1.0, 22.0), Some(Warning::Grainy)),
        (image::imageops::fast_blur(&good, 3.5), Some(Warning::OutOfFocus)),
        (exposed(0.7, 3.0), None),
    ];
    for (pixels, flaw) in cases {
        assert_eq!(RIG.flaw_in(&Photo::from_pixels(pixels)), flaw);
    }
}
