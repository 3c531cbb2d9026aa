//! A photo with the reduced copy that a screen needs, made away from that screen's thread.

use crate::vision::photo::{NamedPhoto, Photo, encode_jpeg, resized, shrunk};
use image::RgbImage;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// The largest texture that every graphics driver takes.
const LONGEST_SIDE: u32 = 2048;
const SENT_QUALITY: u8 = 82;

pub struct Preview {
    pub source: NamedPhoto,
    /// No other picture in this run has it.
    pub id: u64,
    reduced: Option<(RgbImage, u32)>,
    jpeg: OnceLock<Vec<u8>>,
}

impl Preview {
    pub fn new(source: NamedPhoto) -> Arc<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        let pixels = &source.photo.pixels;
        let shrink = pixels.width().max(pixels.height()).div_ceil(LONGEST_SIDE);
        Arc::new(Self {
            reduced: (shrink > 1).then(|| (shrunk(pixels, shrink), shrink)),
            source,
            id,
            jpeg: OnceLock::new(),
        })
    }

    /// Of a photo that came from no file.
    pub fn named(name: &str, photo: impl Into<Arc<Photo>>) -> Arc<Self> {
        Self::new(NamedPhoto { name: name.into(), photo: photo.into(), file_bytes: None, deliberate: true })
    }

    /// Of a copy with at most that many pixels.
    pub fn within(most_pixels: u64, mut source: NamedPhoto) -> Arc<Self> {
        let [width, height] = source.photo.size().map(f64::from);
        let scale = (most_pixels as f64 / (width * height)).sqrt();
        let size = [width, height].map(|side| (side * scale).round() as u32);
        if scale < 1.0 {
            let photo = Arc::make_mut(&mut source.photo);
            photo.focal_px = photo.focal_px.map(|focal| focal * f64::from(size[0]) / width);
            photo.pixels = resized(&photo.pixels, size);
        }
        Self::new(source)
    }

    pub fn photo(&self) -> &Arc<Photo> {
        &self.source.photo
    }

    /// A copy small enough for one texture, and how many of the photo's pixels lie along each of its own.
    pub fn overview(&self) -> (&RgbImage, u32) {
        self.reduced.as_ref().map_or((&self.photo().pixels, 1), |(reduced, shrink)| (reduced, *shrink))
    }

    /// The overview, encoded once however many ask for it.
    pub fn jpeg(&self) -> &[u8] {
        self.jpeg.get_or_init(|| encode_jpeg(self.overview().0, SENT_QUALITY))
    }

    /// A part at full size: left, top, width and height. Empty if it lies outside the photo.
    pub fn part_jpeg(&self, [left, top, width, height]: [u32; 4]) -> Vec<u8> {
        let [width, height] = [width, height].map(|side| side.min(LONGEST_SIDE));
        encode_jpeg(&image::imageops::crop_imm(&self.photo().pixels, left, top, width, height).to_image(), 90)
    }
}
