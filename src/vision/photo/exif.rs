//! What is wanted from EXIF: which way is up, the lens and the time.

use super::header::Format;
use exif::{Exif, In, Tag, Value};
use image::metadata::Orientation;

/// The diagonal of a 35 mm film frame.
const FILM_DIAGONAL_MM: f64 = 43.27;
/// No phone's main camera is wider than this.
const WIDEST_MAIN_LENS_MM: f64 = 22.0;
/// A larger ratio is taken for a fault in the tag.
const MOST_DIGITAL_ZOOM: f64 = 30.0;
/// A smaller picture that has a camera's tags was made from a larger one.
const FEWEST_CAMERA_PIXELS: u64 = 4_000_000;

pub struct Tags(Exif);

impl Tags {
    /// Whatever can be read: editors often leave damaged tags beside good ones.
    pub fn read(bytes: &[u8], format: Format) -> Option<Self> {
        let mut reader = exif::Reader::new();
        reader.continue_on_error(true);
        let read = if format == Format::Heic {
            let file = heic_rs::context::Context::open(bytes).ok()?;
            reader.read_raw(file.exif(heic_rs::probe(bytes).ok()?.primary_item).ok()??.to_vec())
        } else {
            reader.read_from_container(&mut std::io::Cursor::new(bytes))
        };
        read.or_else(|error| error.distill_partial_result(|_| ())).ok().map(Self)
    }

    pub fn orientation(&self) -> Option<Orientation> {
        Orientation::from_exif(self.number(Tag::Orientation)?.try_into().ok()?)
    }

    /// In pixels of a picture of this size, which may have been shrunk since; `None` if it was cropped.
    pub fn focal_px(&self, size: [u32; 2]) -> Option<f64> {
        let long_and_short = |a: u32, b: u32| (f64::from(a.max(b)), f64::from(a.min(b)));
        let (long, short) = long_and_short(size[0], size[1]);
        if let Some([width, height]) = self.stated_size() {
            let (first_long, first_short) = long_and_short(width, height);
            if (first_long / first_short / (long / short) - 1.0).abs() > 0.01 {
                return None;
            }
        }
        let stated_mm = f64::from(self.number(Tag::FocalLengthIn35mmFilm).filter(|mm| (8..=600).contains(mm))?);
        // Some makers count a digital zoom in and some do not. It is not in, if that would leave too wide a lens.
        let zoom = self.digital_zoom();
        let equivalent_mm = if stated_mm / zoom < WIDEST_MAIN_LENS_MM { stated_mm * zoom } else { stated_mm };
        // A 16:9 picture is a strip of a 4:3 sensor, and the tag describes the whole sensor.
        let sensor_short = if long / short > 1.6 { long * 0.75 } else { short };
        Some(equivalent_mm / FILM_DIAGONAL_MM * long.hypot(sensor_short))
    }

    /// Whether a picture of this size is as a camera saved it. An editor may have cropped any other and left its tags.
    pub fn is_original(&self, [width, height]: [u32; 2]) -> bool {
        let is_stated = self.stated_size().is_some_and(|stated| stated == [width, height] || stated == [height, width]);
        is_stated && u64::from(width) * u64::from(height) >= FEWEST_CAMERA_PIXELS
    }

    fn stated_size(&self) -> Option<[u32; 2]> {
        Some([self.number(Tag::PixelXDimension)?, self.number(Tag::PixelYDimension)?])
    }

    /// 1 if none was used, which cameras also write as 0 or 0/0.
    pub fn digital_zoom(&self) -> f64 {
        let ratio = match self.0.get_field(Tag::DigitalZoomRatio, In::PRIMARY).map(|field| &field.value) {
            Some(Value::Rational(ratios)) => ratios.first().map(|ratio| ratio.to_f64()),
            // Editors write it back in whatever type they hold it in.
            Some(Value::Double(ratios)) => ratios.first().copied(),
            _ => self.number(Tag::DigitalZoomRatio).map(f64::from),
        };
        ratio.filter(|ratio| (1.0..=MOST_DIGITAL_ZOOM).contains(ratio)).unwrap_or(1.0)
    }

    /// As an iPhone says it.
    pub fn is_panorama(&self) -> bool {
        self.number(Tag::CustomRendered) == Some(6)
    }

    pub fn taken(&self) -> Option<String> {
        let mut time = exif::DateTime::from_ascii(self.text(Tag::DateTimeOriginal)?).ok()?;
        if let Some(fraction) = self.text(Tag::SubSecTimeOriginal) {
            // A fraction that cannot be read leaves the whole seconds.
            time.parse_subsec(fraction).ok();
        }
        (time.year > 0).then(|| format!("{time}.{:03}", time.nanosecond.unwrap_or(0) / 1_000_000))
    }

    /// How many minutes ahead of UTC the camera's clock was.
    pub fn zone_minutes(&self) -> Option<i16> {
        let mut time = exif::DateTime::from_ascii(self.text(Tag::DateTimeOriginal)?).ok()?;
        time.parse_offset(self.text(Tag::OffsetTimeOriginal)?).ok()?;
        time.offset
    }

    fn number(&self, tag: Tag) -> Option<u32> {
        self.0.get_field(tag, In::PRIMARY)?.value.get_uint(0)
    }

    fn text(&self, tag: Tag) -> Option<&[u8]> {
        match &self.0.get_field(tag, In::PRIMARY)?.value {
            Value::Ascii(lines) => lines.first().map(Vec::as_slice),
            _ => None,
        }
    }
}
