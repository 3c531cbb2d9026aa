//! Resizing and encoding. What is encoded has no metadata, so nothing says where it was taken.

use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::{ImageEncoder, RgbImage};

/// At least one pixel each way. Black if the picture is empty.
pub fn resized(pixels: &RgbImage, [width, height]: [u32; 2]) -> RgbImage {
    let mut copy = RgbImage::new(width.max(1), height.max(1));
    // A box is the plain mean of the pixels covered only when it covers whole ones. Otherwise it shifts them about.
    let is_whole = pixels.width().is_multiple_of(copy.width()) && pixels.height().is_multiple_of(copy.height());
    let filter = match is_whole {
        true => FilterType::Box,
        false if pixels.width() >= 2 * width => FilterType::Hamming,
        false => FilterType::CatmullRom,
    };
    _ = Resizer::new().resize(pixels, &mut copy, &ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)));
    copy
}

/// With one pixel for each `step` by `step` block.
pub fn shrunk(pixels: &RgbImage, step: u32) -> RgbImage {
    resized(pixels, [pixels.width(), pixels.height()].map(|side| side / step.max(1)))
}

/// Empty if the picture is, or is too large for a JPEG.
pub fn encode_jpeg(pixels: &RgbImage, quality: u8) -> Vec<u8> {
    let ([width, height], mut bytes) = ([pixels.width(), pixels.height()].map(|it| it.try_into().unwrap_or(0)), vec![]);
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
    encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::R_4_2_0);
    encoder.encode(pixels, width, height, jpeg_encoder::ColorType::Rgb).map(|()| bytes).unwrap_or_default()
}

/// Empty if the picture is.
pub fn encode_png(pixels: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    let written = encoder.write_image(pixels, pixels.width(), pixels.height(), image::ExtendedColorType::Rgb8);
    written.map(|()| bytes).unwrap_or_default()
}
