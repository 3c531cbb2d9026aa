//! A table's map: how it looks from straight above, and how high it is everywhere. It holds nothing beyond the edges.

use super::Calibration;
use super::camera::Camera;
use super::features::Features;
use super::optics::Optics;
use super::sampler::Sampler;
use super::source::Source;
use super::stored::Version;
use crate::table::Terrain;
use crate::units::{PixelPoint, SIGMAS_FOR_95_PERCENT, TablePoint};
use crate::vision::photo::{Photo, encode_jpeg};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::{GrayImage, ImageFormat, RgbImage};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// About what a phone resolves of the middle of a table from its edge.
pub const PICTURE_CELL_IN: f64 = 0.05;
/// Heights are kept as bytes, in steps of this.
pub const HEIGHT_STEP_IN: f64 = 1.0 / 32.0;
/// Where something stood that is not scenery, or nothing was seen.
pub const UNKNOWN_HEIGHT: u8 = u8::MAX;
/// The map's picture is as a camera this high would see the table, to within a thousandth of an inch.
const OVERHEAD_IN: f64 = 20_000.0;
/// A snap shows a tenth of a large table, and needs its share of these.
const MOST_FEATURES: usize = 12_000;
const LONGEST_PX: f64 = 3000.0;
const QUALITY: u8 = 88;

#[derive(Clone, Serialize, Deserialize)]
pub struct Map(#[serde(with = "super::stored::shared")] Arc<Stored>);

impl std::ops::Deref for Map {
    type Target = Stored;

    fn deref(&self) -> &Stored {
        &self.0
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// A JPEG in base64.
    picture: String,
    /// A grey PNG in base64, of the same ground.
    heights: String,
    /// One standard deviation of every length, as a share; then of how much longer one way is than the other.
    errors: [f64; 2],
    /// The walk's own photos, each by the checksum of its pixels.
    pub(super) cameras: Vec<(u32, Camera)>,
    /// Of the solid pieces, where they stood.
    pub(super) outlines: Vec<Vec<TablePoint>>,
    #[serde(skip)]
    opened: OnceLock<Option<Opened>>,
}

pub(super) struct Opened {
    pub picture: Sampler<'static>,
    heights: GrayImage,
    features: OnceLock<Features>,
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (&self.picture, &self.heights) == (&other.picture, &other.heights)
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "a map of {} views", self.cameras.len())
    }
}

pub fn checksum(photo: &Photo) -> u32 {
    crc32fast::hash(&photo.pixels)
}

impl Map {
    pub fn new(
        picture: &RgbImage,
        heights: &GrayImage,
        errors: [f64; 2],
        cameras: Vec<(u32, Camera)>,
        terrain: &Terrain,
    ) -> Self {
        let outlines = terrain.pieces().iter().filter(|it| it.kind.is_solid()).map(|it| it.outline.clone()).collect();
        let mut png = std::io::Cursor::new(Vec::new());
        heights.write_to(&mut png, ImageFormat::Png).expect("memory takes any picture");
        let [picture, heights] = [encode_jpeg(picture, QUALITY), png.into_inner()].map(|it| BASE64_STANDARD.encode(it));
        Self(Arc::new(Stored { picture, heights, errors, cameras, outlines, opened: OnceLock::new() }))
    }

    /// `None` if it is damaged.
    pub(super) fn opened(&self) -> Option<&Opened> {
        let open = |text: &str| Some(Photo::decode(&BASE64_STANDARD.decode(text).ok()?, "the map").ok()?.pixels);
        let opened = || {
            let (picture, heights) = (open(&self.picture)?, image::imageops::grayscale(&open(&self.heights)?));
            let size = picture.dimensions().into();
            Some(Opened { picture: Sampler::of_copy(picture, size), heights, features: OnceLock::new() })
        };
        self.opened.get_or_init(opened).as_ref()
    }
}

impl Opened {
    pub fn features(&self) -> &Features {
        self.features
            .get_or_init(|| Features::of_flat(&image::imageops::grayscale(self.picture.pixels()), MOST_FEATURES))
    }

    /// The height of the ground at a place, if a patch round it is all at that height.
    pub fn level_at(&self, at: TablePoint, size_in: [f64; 2]) -> Option<f64> {
        const LEVEL_IN: f64 = 0.1;
        let (height_in, reach) =
            (self.height_at(at, size_in)?, 8.0 * size_in[0] / f64::from(self.picture.pixels().width()));
        let is_level = |[x, y]: [f64; 2]| {
            self.height_at(at.offset(x, y), size_in).is_some_and(|it| (it - height_in).abs() < LEVEL_IN)
        };
        [[reach, 0.0], [-reach, 0.0], [0.0, reach], [0.0, -reach]].into_iter().all(is_level).then_some(height_in)
    }

    /// `None` off the table too.
    pub fn height_at(&self, at: TablePoint, size_in: [f64; 2]) -> Option<f64> {
        let cell = |along: f64, side: f64, cells: u32| (along >= 0.0).then(|| (along / side * f64::from(cells)) as u32);
        let (x, y) = (cell(at.x, size_in[0], self.heights.width())?, cell(at.y, size_in[1], self.heights.height())?);
        let [level] = self.heights.get_pixel_checked(x, y)?.0;
        (level != UNKNOWN_HEIGHT).then(|| f64::from(level) * HEIGHT_STEP_IN)
    }
}

impl Calibration {
    /// That of a picture of the whole table from straight above. `scale_from` completes "Scale from ...".
    pub fn overhead(size_in: [f64; 2], image_size: [u32; 2], scale_from: String, map: Option<Map>) -> Self {
        let focal_px = [0, 1].map(|axis| f64::from(image_size[axis]) / size_in[axis] * OVERHEAD_IN);
        let optics = Optics::new(focal_px, image_size.map(|side| (f64::from(side) - 1.0) / 2.0), [0.0; 8], image_size);
        let (each, [x, y]) = (1.0 / OVERHEAD_IN, size_in.map(|side| -side / 2.0 / OVERHEAD_IN));
        let camera = Camera { optics, projection: [[each, 0.0, 0.0, x], [0.0, each, 0.0, y], [0.0, 0.0, -each, 1.0]] };
        let errors = Vec::from_iter(map.iter().flat_map(|map| map.errors_of(camera)));
        let (source, warnings, landmarks) = (Source::Map(scale_from), vec![], Arc::default());
        Self { version: Version, size_in, image_size, camera, errors, warnings, landmarks, source, map }
    }

    /// The table from straight above, which this calibration fits, if it is a map's.
    pub fn map_picture(&self) -> Option<Photo> {
        Some(Photo::from_pixels(self.map.as_ref().filter(|_| self.is_map())?.opened()?.picture.pixels().clone()))
    }

    /// Whether it is a mapped table itself, rather than a photo of one.
    pub fn is_map(&self) -> bool {
        self.map.is_some() && self.is_by_map()
    }

    /// Of a table or a photo of it.
    pub fn is_by_map(&self) -> bool {
        matches!(self.source, Source::Map(_))
    }

    /// With its [`Calibration::flat_map`], to fall back on for a photo from somewhere else.
    pub fn with_flat_map(self, photo: &Photo) -> Self {
        Self { map: self.flat_map(photo).map, ..self }
    }

    /// For a game, which has the photo itself.
    pub fn without_flat_map(self) -> Self {
        if self.is_map() { self } else { Self { map: None, ..self } }
    }

    /// The table from the one photo that this fits, with no heights. A snap of any part of it can be placed on that.
    pub fn flat_map(&self, photo: &Photo) -> Self {
        let cell_in = PICTURE_CELL_IN.max(self.size_in[0].max(self.size_in[1]) / LONGEST_PX);
        let ([width, height], seen) =
            (self.size_in.map(|side| (side / cell_in).ceil() as u32), Sampler::working_size(&photo.pixels));
        let above = Self::overhead(self.size_in, [width, height], String::new(), None).camera;
        let colour = |x: u32, y: u32| {
            seen.colour(self.camera.project(above.locate(PixelPoint::new(x.into(), y.into()), 0.0)?, 0.0)?)
        };
        let picture =
            RgbImage::from_fn(width, height, |x, y| colour(x, y).unwrap_or_default().map(|level| level as u8).into());
        let error = self.typical_error_in() / SIGMAS_FOR_95_PERCENT / (0.4 * self.size_in[0].hypot(self.size_in[1]));
        let map = Map::new(&picture, &GrayImage::new(1, 1), [error.min(1.0); 2], Vec::new(), &Terrain::default());
        Self::overhead(self.size_in, [width, height], self.scale_source(), Some(map))
    }

    /// Where the line of sight through a pixel of a photo that is placed on this map first meets anything, and how high.
    pub fn surface_under(&self, pixel: PixelPoint, placed: &Self) -> Option<(TablePoint, f64)> {
        let opened = self.map.as_ref().filter(|_| self.is_map())?.opened()?;
        (0..UNKNOWN_HEIGHT).rev().map(|level| f64::from(level) * HEIGHT_STEP_IN).find_map(|height_in| {
            let at = placed.camera.locate(pixel, height_in)?;
            (opened.height_at(at, self.size_in).unwrap_or(0.0) >= height_in).then_some((at, height_in))
        })
    }
}

impl Map {
    /// The whole table may be larger, and a little longer one way.
    pub(super) fn errors_of(&self, camera: Camera) -> [Camera; 2] {
        let [scale, stretch] = self.errors;
        [[scale; 2], [stretch, -stretch]].map(|[x, y]| camera.with_longer(0, x).with_longer(1, y))
    }
}
