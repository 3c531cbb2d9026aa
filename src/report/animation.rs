//! The game as an animated GIF, small enough for a forum to take.

use super::ReportError;
use super::map::Map;
use super::story::{Scene, Story};
use crate::overlay::{Canvas, Ink, Text};
use crate::record::Log;
use crate::units::counted;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage};

const LONGEST_PX: f64 = 800.0;
const MOST_SCENES: usize = 20;
const CAPTION_PX: u32 = 36;
const SCENE_MS: u32 = 1600;
/// Of the palette's choice, from 1 (slowest and best) to 30.
const SPEED: i32 = 15;

pub fn gif(game: &Log) -> Result<Vec<u8>, ReportError> {
    let (scenes, last) = (Story::of(game, MOST_SCENES).scenes, game.state());
    let map = Map::new(&scenes, last, LONGEST_PX);
    let ([width, height], mut bytes) = (map.size(), Vec::new());
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    for (index, scene) in scenes.iter().enumerate() {
        let table = map.marked(map.picture(game, scene)?, scene, &scene.marks(last));
        let (mut frame, below) = (Canvas::blank([width, height + CAPTION_PX]), height as f32);
        frame.paste(&table, [0.0; 2]);
        frame.write(Text::medium(&caption(scene, scene.heading(last)), 18.0, None), [10.0, below + 8.0], Ink::Plain);
        frame.bar([0.0, below], [width as f32 * (index + 1) as f32 / scenes.len() as f32, 3.0], Ink::Accent);
        let delay = Delay::from_numer_denom_ms(if index + 1 == scenes.len() { 2 * SCENE_MS } else { SCENE_MS }, 1);
        encoder.encode_frame(image::Frame::from_parts(DynamicImage::from(frame.finish()).into_rgba8(), 0, 0, delay))?;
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
