//! The game as an animated GIF, small enough for a forum to take.

use super::ReportError;
use super::map::{Map, Mark, Shape};
use super::story::{Scene, Story};
use crate::picture::{Canvas, colours};
use crate::record::Game;
use crate::units::{PixelPoint, counted};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, RgbImage, imageops};

const LONGEST_PX: f64 = 800.0;
const MOST_SCENES: usize = 20;
const CAPTION_PX: u32 = 36;
const SCENE_MS: u32 = 1600;
/// Of the palette's choice, from 1 (slowest and best) to 30.
const SPEED: i32 = 15;

pub fn gif(game: &Game) -> Result<Vec<u8>, ReportError> {
    let (scenes, last) = (Story::of(game, MOST_SCENES).scenes, game.state());
    let map = Map::new(&scenes, last, LONGEST_PX);
    let ([width, height], mut bytes) = (map.size(), Vec::new());
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    for (index, scene) in scenes.iter().enumerate() {
        let mut table = Canvas::new(map.picture(game, scene)?);
        map.marks(scene, last).iter().for_each(|mark| draw(&mut table, mark));
        let mut frame = Canvas::new(RgbImage::from_pixel(width, height + CAPTION_PX, colours::INK));
        imageops::replace(&mut frame.pixels, &table.pixels, 0, 0);
        frame.write([10.0, f64::from(height) + 8.0], &caption(scene, scene.heading(last)), 21.0, colours::WHITE);
        let played = f64::from(width) * (index + 1) as f64 / scenes.len() as f64;
        frame.fill([0.0, height.into()], [played, 3.0], colours::OBSTACLE);
        let delay = Delay::from_numer_denom_ms(if index + 1 == scenes.len() { 2 * SCENE_MS } else { SCENE_MS }, 1);
        encoder.encode_frame(image::Frame::from_parts(DynamicImage::from(frame.pixels).into_rgba8(), 0, 0, delay))?;
    }
    drop(encoder);
    Ok(bytes)
}

fn caption(scene: &Scene, heading: String) -> String {
    let attacks = scene.actions.iter().filter(|action| action.resolution.luck.is_some()).count();
    let counts = [(scene.moves.len(), "move"), (attacks, "attack")]
        .map(|(count, thing)| (count > 0).then(|| counted(count, thing)));
    let lost = (!scene.losses.is_empty()).then(|| format!("{} lost", scene.losses.len()));
    [heading].into_iter().chain(counts.into_iter().flatten()).chain(lost).collect::<Vec<_>>().join("  ·  ")
}

fn draw(canvas: &mut Canvas, Mark { shape, colour, .. }: &Mark) {
    match shape {
        Shape::Ring { rim, dashed: false } => canvas.ring(rim, 1.2, *colour),
        Shape::Ring { rim, dashed: true } => rim.chunks_exact(3).for_each(|dash| canvas.line(&dash[..2], 1.2, *colour)),
        Shape::Arrow([from, to]) => canvas.arrow(*from, *to, 2.0, *colour),
        Shape::Cross { at, arm } => canvas.cross(*at, arm.max(5.0), 2.5, *colour),
        Shape::Shot([from, to]) => {
            let dashes = (from.distance_to(*to) / 12.0).clamp(1.0, 200.0).round();
            let along = |dash: f64| {
                PixelPoint::new(from.x + (to.x - from.x) * dash / dashes, from.y + (to.y - from.y) * dash / dashes)
            };
            (0..dashes as u32)
                .map(f64::from)
                .for_each(|dash| canvas.line(&[along(dash + 0.4), along(dash + 1.0)], 1.8, *colour));
        }
    }
}
