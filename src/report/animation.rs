//! The game as an animated GIF, small enough for a forum to take.

use super::ReportError;
use super::caption::caption;
use super::plates::{Plates, side_by_side};
use super::story::Story;
use super::stretch::Room;
use crate::overlay::{Canvas, Ink, Text};
use crate::record::Log;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage};

const PICTURE_PX: [u32; 2] = [800, 533];
const ROOM: Room = Room { usual: 20, most: 30 };
/// A heading and two lines.
const CAPTION_PX: u32 = 84;
const SCENE_MS: u32 = 2400;
/// Of the palette's choice, from 1 (slowest and best) to 30.
const SPEED: i32 = 15;

pub fn gif(game: &Log) -> Result<Vec<u8>, ReportError> {
    let (Story { title, scenes }, last) = (Story::of(game, ROOM), game.state());
    let ([width, height], mut bytes) = (PICTURE_PX, Vec::new());
    let mut plates = Plates::new(game, &scenes, [width; 2]);
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    for (index, scene) in scenes.iter().enumerate() {
        let (plates, is_last) = (plates.of(scene)?, index + 1 == scenes.len());
        // There is room for the map only beside an upright photo.
        let shown = if plates[0].shape() < 1.0 { &plates[..] } else { &plates[..1] };
        let (mut frame, below) = (Canvas::blank([width, height + CAPTION_PX]), height as f32);
        frame.paste(&side_by_side(shown, PICTURE_PX), [0.0; 2]);
        let told = [caption(scene, last), if is_last { last.credits.result.clone() } else { String::new() }].join(" ");
        frame.write(
            Text::bold(&format!("{}  ·  {title}", scene.heading(last)), 17.0, None),
            [10.0, below + 8.0],
            Ink::Accent,
        );
        frame.write(Text::medium(told.trim(), 18.0, Some(width as f32 - 20.0)), [10.0, below + 32.0], Ink::Plain);
        frame.bar([0.0, below], [width as f32 * (index + 1) as f32 / scenes.len() as f32, 3.0], Ink::Accent);
        let delay = Delay::from_numer_denom_ms(if is_last { 2 * SCENE_MS } else { SCENE_MS }, 1);
        encoder.encode_frame(image::Frame::from_parts(DynamicImage::from(frame.finish()).into_rgba8(), 0, 0, delay))?;
    }
    drop(encoder);
    Ok(bytes)
}
