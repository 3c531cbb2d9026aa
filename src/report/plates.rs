//! The two pictures of each scene: its photo as it was taken, and the table from above.

use super::map::Map;
use super::story::Scene;
use crate::overlay::{Canvas, Ink, Mark, Spot, resized};
use crate::record::{Log, RecordError};
use crate::table::Terrain;
use crate::units::{PictureId, PixelPoint};
use image::{Rgb, RgbImage};
use std::rc::Rc;

/// Marks are drawn as they would look on a photo this long in the window.
const WINDOW_POINTS: f32 = 900.0;

pub struct Plate<'a> {
    /// Shared by the scenes that have the same picture.
    pub pixels: Rc<RgbImage>,
    pub is_photo: bool,
    pub marks: Vec<Mark>,
    pub pixel: Box<dyn Fn(Spot) -> Option<PixelPoint> + 'a>,
    /// Pixels to a point.
    pub scale: f32,
}

impl Plate<'_> {
    /// Its width over its height.
    pub fn shape(&self) -> f32 {
        self.pixels.width() as f32 / self.pixels.height() as f32
    }

    pub fn marked(&self) -> RgbImage {
        let mut canvas = Canvas::new((*self.pixels).clone());
        canvas.draw(&self.marks, &self.pixel, [self.scale; 2]);
        canvas.finish()
    }
}

/// Makes the plates of one scene after another, holding only the latest.
pub struct Plates<'a> {
    game: &'a Log,
    map: Map,
    longest_px: u32,
    ground: RgbImage,
    photo: Option<(PictureId, Rc<RgbImage>)>,
    /// With what it was made from.
    above: Option<(Option<PictureId>, Terrain, Rc<RgbImage>)>,
}

impl<'a> Plates<'a> {
    pub fn new(game: &'a Log, scenes: &[Scene], [photo_px, map_px]: [u32; 2]) -> Self {
        let map = Map::new(scenes, game.state(), map_px.into());
        let ground = RgbImage::from_pixel(map.size()[0], map.size()[1], Rgb(Ink::Shade.rgb()));
        Self { game, map, longest_px: photo_px, ground, photo: None, above: None }
    }

    /// The photo if there is one, then the map unless the photo is not of the table. Never none.
    pub fn of<'s>(&'s mut self, scene: &'s Scene) -> Result<Vec<Plate<'s>>, RecordError> {
        let (key, last) = (scene.key_frame.as_ref().filter(|_| scene.unplaced.is_none()), self.game.state());
        let id = scene.unplaced.or(key.map(|key| key.picture));
        if let Some(id) = id.filter(|id| self.photo.as_ref().is_none_or(|(held, _)| held != id)) {
            let whole = self.game.picture(id)?.pixels;
            let share = (f64::from(self.longest_px) / f64::from(whole.width().max(whole.height()))).min(1.0);
            let size = [whole.width(), whole.height()].map(|side| (f64::from(side) * share).round() as u32);
            self.photo = Some((id, resized(whole, size).into()));
        }
        let photo = id.and(self.photo.as_ref()).map(|(_, photo)| photo.clone());
        let mut plates = Vec::new();
        if let Some(pixels) = photo.clone() {
            let (width, scale) =
                (f64::from(pixels.width()), pixels.width().max(pixels.height()) as f32 / WINDOW_POINTS);
            let pixel = move |Spot { at, height_in }| {
                let camera = &key?.calibration;
                let shrunk = |place: f64| (place + 0.5) * width / f64::from(camera.image_size()[0]) - 0.5;
                Some(<[f64; 2]>::from(camera.image_from_table(at, height_in)?).map(shrunk).into())
            };
            let marks = key.map(|_| scene.marks(last, true)).unwrap_or_default();
            plates.push(Plate { pixels, is_photo: true, marks, pixel: Box::new(pixel), scale });
        }
        if scene.unplaced.is_none() {
            self.above.take_if(|(held, terrain, _)| *held != id || (id.is_none() && *terrain != scene.terrain));
            let (map, ground) = (&self.map, &mut self.ground);
            let (.., pixels) = self.above.get_or_insert_with(|| {
                let made =
                    key.zip(photo).map_or_else(|| map.sketch(scene), |(key, photo)| map.picture(key, &photo, ground));
                (id, scene.terrain.clone(), made.into())
            });
            let (marks, pixel) = (scene.marks(last, false), Box::new(|spot| Some(map.pixel(scene, spot))));
            plates.push(Plate { pixels: pixels.clone(), is_photo: false, marks, pixel, scale: map.scale() });
        }
        Ok(plates)
    }
}

/// Marked, each as large as fits its share of `size`, and centred.
pub fn side_by_side(plates: &[Plate], [width, height]: [u32; 2]) -> Canvas {
    let all: f32 = plates.iter().map(Plate::shape).sum();
    let tall = (width as f32 / all).min(height as f32);
    let (mut canvas, mut left) = (Canvas::blank([width, height]), (width as f32 - tall * all) / 2.0);
    for plate in plates {
        let wide = tall * plate.shape();
        let fitted = resized(plate.marked(), [wide, tall].map(|side| side.round() as u32));
        canvas.paste(&Canvas::new(fitted), [left, (height as f32 - tall) / 2.0]);
        left += wide;
    }
    canvas
}
