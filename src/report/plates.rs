//! The two pictures of each scene: its photo without the room, and the table from above.

use super::map::Map;
use super::selection::Cut;
use super::story::Scene;
use super::veil::Veil;
use crate::overlay::{Canvas, Ink, Mark, Spot};
use crate::record::{KeyFrame, Log, RecordError};
use crate::table::Terrain;
use crate::units::{PictureId, PixelPoint};
use crate::vision::photo::resized;
use image::{Rgb, RgbImage, imageops};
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

/// A photo as a report may show it.
struct Print {
    id: PictureId,
    /// Shrunk and veiled.
    whole: RgbImage,
    /// The part of that which shows the game, and where it begins.
    cropped: Rc<RgbImage>,
    corner: [u32; 2],
}

/// Makes the plates of one scene after another, holding only the latest.
pub struct Plates<'a> {
    game: &'a Log,
    scenes: &'a [Scene],
    map: Map,
    longest_px: u32,
    ground: RgbImage,
    photo: Option<Print>,
    /// With what it was made from.
    above: Option<(Option<PictureId>, Terrain, Rc<RgbImage>)>,
}

impl<'a> Plates<'a> {
    pub fn new(game: &'a Log, scenes: &'a [Scene], [photo_px, map_px]: [u32; 2]) -> Self {
        let map = Map::new(scenes, game.state(), map_px.into());
        let ground = RgbImage::from_pixel(map.size()[0], map.size()[1], Rgb(Ink::Shade.rgb()));
        Self { game, scenes, map, longest_px: photo_px, ground, photo: None, above: None }
    }

    /// The photo if there is one, then the map unless the photo is not of the table. Never none.
    pub fn of<'s>(&'s mut self, scene: &'s Scene) -> Result<Vec<Plate<'s>>, RecordError> {
        let (key, last) = (scene.key_frame.as_ref().filter(|_| scene.unplaced.is_none()), self.game.state());
        let id = scene.picture();
        if let Some(id) = id.filter(|id| self.photo.as_ref().is_none_or(|held| held.id != *id)) {
            self.photo = Some(self.print(id, key, scene)?);
        }
        let photo = id.and(self.photo.as_ref());
        let mut plates = Vec::new();
        if let Some(Print { whole, cropped, corner, .. }) = photo {
            let (pixels, width, corner) = (cropped.clone(), f64::from(whole.width()), corner.map(f64::from));
            let scale = pixels.width().max(pixels.height()) as f32 / WINDOW_POINTS;
            let pixel = move |Spot { at, height_in }| {
                let camera = &key?.calibration;
                let shrunk = |place: f64| (place + 0.5) * width / f64::from(camera.image_size()[0]) - 0.5;
                let PixelPoint { x, y } = camera.image_from_table(at, height_in)?;
                Some(PixelPoint::new(shrunk(x) - corner[0], shrunk(y) - corner[1]))
            };
            let marks = key.map(|_| scene.marks(last, true)).unwrap_or_default();
            plates.push(Plate { pixels, is_photo: true, marks, pixel: Box::new(pixel), scale });
        }
        if scene.unplaced.is_none() {
            self.above.take_if(|(held, terrain, _)| *held != id || (id.is_none() && *terrain != scene.terrain));
            let (map, ground) = (&self.map, &mut self.ground);
            let (.., pixels) = self.above.get_or_insert_with(|| {
                let made = key
                    .zip(photo)
                    .map_or_else(|| map.sketch(scene), |(key, photo)| map.picture(key, &photo.whole, ground));
                (id, scene.terrain.clone(), made.into())
            });
            let (marks, pixel) = (scene.marks(last, false), Box::new(|spot| Some(map.pixel(scene, spot))));
            plates.push(Plate { pixels: pixels.clone(), is_photo: false, marks, pixel, scale: map.scale() });
        }
        Ok(plates)
    }

    fn print(&self, id: PictureId, key: Option<&KeyFrame>, scene: &Scene) -> Result<Print, RecordError> {
        let taken = self.game.picture(id)?.pixels;
        let veil = match &scene.cut {
            Cut::Whole => None,
            Cut::Figures(figures) => Some(Veil::round_figures(figures, taken.dimensions().into())),
            Cut::Table | Cut::Out => key.map(|key| Veil::round_table(&key.calibration, scene, self.scenes)),
        };
        let [left, top, right, bottom] = veil.as_ref().map_or([0.0, 0.0, 1.0, 1.0], Veil::bounds);
        let [width, height] = [taken.width(), taken.height()].map(f64::from);
        let share = (f64::from(self.longest_px) / (width * (right - left)).max(height * (bottom - top))).min(1.0);
        let size = [width, height].map(|side| (side * share).round().max(1.0) as u32);
        let mut whole = resized(&taken, size);
        veil.iter().for_each(|veil| veil.draw(&mut whole));
        let [corner, end] = [([left, top], f64::floor as fn(f64) -> f64), ([right, bottom], f64::ceil)]
            .map(|(at, rounded)| [0, 1].map(|axis| rounded(at[axis] * f64::from(size[axis])) as u32));
        let cropped =
            imageops::crop_imm(&whole, corner[0], corner[1], end[0] - corner[0], end[1] - corner[1]).to_image();
        Ok(Print { id, whole, cropped: cropped.into(), corner })
    }
}

/// Marked, each as large as fits its share of `size`, and centred.
pub fn side_by_side(plates: &[Plate], [width, height]: [u32; 2]) -> Canvas {
    let all: f32 = plates.iter().map(Plate::shape).sum();
    let tall = (width as f32 / all).min(height as f32);
    let (mut canvas, mut left) = (Canvas::blank([width, height]), (width as f32 - tall * all) / 2.0);
    for plate in plates {
        let wide = tall * plate.shape();
        let fitted = resized(&plate.marked(), [wide, tall].map(|side| side.round() as u32));
        canvas.paste(&Canvas::new(fitted), [left, (height as f32 - tall) / 2.0]);
        left += wide;
    }
    canvas
}
