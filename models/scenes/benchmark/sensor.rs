//! Turns a render into the JPEG that a webcam or a phone would give.

use crate::Outcome;
use crate::camera::Camera;
use crate::random::Random;
use crate::vector::{V3, splat, v};
use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, RgbImage};
use std::path::Path;

/// The diagonal of 35 mm film.
const FILM_MM: f32 = 43.27;
const MIDDLE_GREY: f32 = 115.0;

pub struct Sensor {
    blur_px: f32,
    noise: f32,
    vignette: f32,
    tint: V3,
    quality: u8,
    pub writes_exif: bool,
}

impl Sensor {
    /// One room in four is dim, which gives a warm, soft and noisy picture.
    pub fn new(r: &Random) -> Self {
        let is_dim = r.odds(0.25);
        Self {
            blur_px: r.range(0.4, 0.8) + if is_dim { 0.3 } else { 0.0 },
            noise: if is_dim { r.range(3.5, 6.0) } else { r.range(1.0, 3.0) },
            vignette: r.range(0.0, 0.25),
            tint: r.jitter(0.04).map(f32::exp) * if is_dim { v(0.85, 0.75, 0.6) } else { splat(1.0) },
            quality: r.count(75, 92) as u8,
            writes_exif: false,
        }
    }

    pub fn save(&self, r: &Random, camera: &Camera, levels: &[u8], path: &Path) -> Outcome {
        let [width, height] = camera.size.map(|side| side as u32);
        let sharp =
            RgbImage::from_raw(width, height, levels.to_vec()).ok_or("the render is not of the camera's size")?;
        let mean = levels.iter().map(|&level| f64::from(level)).sum::<f64>() / levels.len() as f64;
        let (gain, diagonal) =
            ((MIDDLE_GREY / mean as f32).sqrt().clamp(0.85, 1.5), (width as f32).hypot(height as f32));
        let mut photo = image::imageops::blur(&sharp, self.blur_px);
        for (x, y, pixel) in photo.enumerate_pixels_mut() {
            let out = (2.0 * x as f32 - width as f32).hypot(2.0 * y as f32 - height as f32) / diagonal;
            for (colour, level) in pixel.0.iter_mut().enumerate() {
                let exposed = f32::from(*level) * gain * self.tint.axis(colour) * (1.0 - self.vignette * out * out);
                *level = (exposed + self.noise * (r.about(1.0) + r.about(1.0) + r.about(1.0))).round() as u8;
            }
        }
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, self.quality);
        if self.writes_exif {
            let focal_mm = Value::Short(vec![(camera.focal / diagonal * FILM_MM).round() as u16]);
            let focal = Field { tag: Tag::FocalLengthIn35mmFilm, ifd_num: In::PRIMARY, value: focal_mm };
            let (mut writer, mut tags) = (Writer::new(), std::io::Cursor::new(Vec::new()));
            writer.push_field(&focal);
            writer.write(&mut tags, false)?;
            encoder.set_exif_metadata(tags.into_inner())?;
        }
        encoder.encode_image(&photo)?;
        Ok(std::fs::write(path, jpeg)?)
    }
}
