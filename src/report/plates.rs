//! The pictures of each scene: its photo without the room, and the map that ends its chapter.

use super::deeds::{deeds, sketches};
use super::map::Map;
use super::selection::Cut;
use super::story::{Scene, Story};
use super::veil::Veil;
use crate::overlay::{Canvas, Easel, Mark, Spot};
use crate::record::{Edit, Log, RecordError};
use crate::units::{PictureId, PixelPoint};
use crate::vision::photo::resized;
use image::{RgbImage, imageops};
use std::rc::Rc;

/// Marks are drawn as they would look on a photo this long in the window.
const WINDOW_POINTS: f32 = 900.0;

pub struct Plate<'a> {
    /// Shared by the scenes that have the same picture.
    pub pixels: Rc<RgbImage>,
    pub is_photo: bool,
    /// From the bottom up.
    pub layers: Vec<Layer<'a>>,
    /// Pixels to a point.
    pub scale: f32,
}

pub struct Layer<'a> {
    pub marks: Vec<Mark>,
    pub pixel: Box<dyn Fn(Spot) -> Option<PixelPoint> + 'a>,
}

impl Plate<'_> {
    /// Its width over its height.
    pub fn shape(&self) -> f32 {
        self.pixels.width() as f32 / self.pixels.height() as f32
    }

    pub fn marked(&self) -> RgbImage {
        if self.layers.is_empty() {
            return (*self.pixels).clone();
        }
        let mut canvas = Canvas::new((*self.pixels).clone());
        self.layers.iter().for_each(|it| canvas.draw(&it.marks, &it.pixel, [self.scale; 2]));
        canvas.finish()
    }
}

/// A photo as a report may show it.
struct Print {
    id: PictureId,
    /// Veiled and cropped.
    pixels: Rc<RgbImage>,
    /// Of the photo as it was taken.
    size: [u32; 2],
    /// The pixel of that at which it begins, and its own pixels to one of those.
    corner: [f64; 2],
    share: f64,
}

/// Makes the plates of one scene after another, holding only the latest.
pub struct Plates<'a> {
    game: &'a Log,
    story: &'a Story,
    map: Map,
    most_pixels: f64,
    photo: Option<Print>,
}

impl<'a> Plates<'a> {
    /// A photo of more than `most_pixels` is shrunk.
    pub fn new(game: &'a Log, story: &'a Story, most_pixels: f64, map_px: u32) -> Self {
        Self { game, story, map: Map::new(&story.scenes, game.state(), map_px), most_pixels, photo: None }
    }

    /// Of the scene at that place in the story. Never none.
    pub fn of(&mut self, place: usize) -> Result<Vec<Plate<'_>>, RecordError> {
        let (scene, last) = (&self.story.scenes[place], self.game.state());
        let (id, edit) = (scene.picture(), scene.edit(last));
        if let Some(id) = id.filter(|id| self.photo.as_ref().is_none_or(|held| held.id != *id)) {
            self.photo = Some(self.print(id, scene, &edit)?);
        }
        let mut plates = Vec::from_iter(id.and(self.photo.as_ref()).map(|print| print.plate(scene, edit, last)));
        let chapter = self.story.chapter_ending_at(place, last);
        let has_news = |all: &Vec<&Scene>| all.iter().any(|it| it.is_deployment) || !deeds(all, last).is_empty();
        if let Some(scenes) = Some(chapter).filter(has_news).or_else(|| plates.is_empty().then(|| vec![scene])) {
            plates.push(Plate {
                pixels: self.map.draw(&scenes, last).into(),
                is_photo: false,
                layers: Vec::new(),
                scale: 1.0,
            });
        }
        Ok(plates)
    }

    fn print(&self, id: PictureId, scene: &Scene, edit: &Edit) -> Result<Print, RecordError> {
        let taken = self.game.picture(id)?.pixels;
        let size: [u32; 2] = taken.dimensions().into();
        let key = scene.key_frame.as_ref().filter(|_| scene.unplaced.is_none());
        let veil = match &scene.cut {
            Cut::Whole => None,
            Cut::Figures(figures) => Some(Veil::round_figures(figures, size)),
            Cut::Table | Cut::Out => key.map(|key| Veil::round_table(&key.calibration, scene, &self.story.scenes)),
        };
        let of_game = || veil.as_ref().map_or([0.0, 0.0, 1.0, 1.0], Veil::bounds);
        let [left, top, right, bottom] = edit.crop.map_or_else(of_game, |[[a, b], [c, d]]| [a, b, c, d]);
        let [width, height] = size.map(f64::from);
        let share = (self.most_pixels / (width * (right - left) * height * (bottom - top))).sqrt().min(1.0);
        let shrunk = [width, height].map(|side| (side * share).round().max(1.0) as u32);
        let mut whole = if shrunk == size { taken } else { resized(&taken, shrunk) };
        veil.iter().for_each(|veil| veil.draw(&mut whole));
        let [corner, end] = [([left, top], f64::floor as fn(f64) -> f64), ([right, bottom], f64::ceil)]
            .map(|(at, rounded)| [0, 1].map(|axis| rounded(at[axis] * f64::from(shrunk[axis])) as u32));
        let pixels =
            imageops::crop_imm(&whole, corner[0], corner[1], end[0] - corner[0], end[1] - corner[1]).to_image();
        Ok(Print {
            id,
            pixels: pixels.into(),
            size,
            corner: corner.map(f64::from),
            share: f64::from(shrunk[0]) / width,
        })
    }
}

impl Print {
    fn plate<'s>(&'s self, scene: &'s Scene, edit: Edit, last: &crate::record::State) -> Plate<'s> {
        let own = |it: PixelPoint| {
            PixelPoint::new(
                (it.x + 0.5) * self.share - 0.5 - self.corner[0],
                (it.y + 0.5) * self.share - 0.5 - self.corner[1],
            )
        };
        let mut layers = Vec::new();
        if let Some(key) = scene.key_frame.as_ref().filter(|_| edit.is_ringed && scene.unplaced.is_none()) {
            let pixel = Box::new(move |it: Spot| key.calibration.image_from_table(it.at, it.height_in).map(own));
            layers.push(Layer { marks: scene.rings(last), pixel });
        }
        if edit.is_marked {
            let (easel, all) = (Easel::of(self.size), edit.sketches.unwrap_or_else(|| sketches(scene, last)));
            let marks = all.iter().flat_map(|it| easel.marks(it)).collect();
            layers
                .push(Layer { marks, pixel: Box::new(move |it: Spot| easel.0.image_from_table(it.at, 0.0).map(own)) });
        }
        let scale = self.pixels.width().max(self.pixels.height()) as f32 / WINDOW_POINTS;
        Plate { pixels: self.pixels.clone(), is_photo: true, layers, scale }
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
