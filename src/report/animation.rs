//! The game as an animated GIF, small enough for a forum to take.

use super::ReportError;
use super::caption::paragraphs;
use super::plates::{Plates, side_by_side};
use super::selection::Selection;
use super::story::Story;
use super::stretch::Room;
use crate::overlay::{Canvas, Ink, Text};
use crate::record::Log;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

const PICTURE_PX: [u32; 2] = [800, 533];
const ROOM: Room = Room { usual: 20, most: 30 };
/// A heading and two lines.
const CAPTION_PX: u32 = 84;
const LINES: usize = 2;
const LINE_PX: f32 = PICTURE_PX[0] as f32 - 20.0;
/// In hundredths of a second: the least for a scene, and what a letter takes to read.
const SCENE_TIME: u16 = 240;
const LETTER_TIME: u16 = 4;
/// Of the palette's choice, from 1 (slowest and best) to 30.
const SPEED: i32 = 15;

/// What every animation has begun with, and by which one is known: its odd size, no palette of its own, and the loop.
pub fn opening() -> Result<Encoder<Vec<u8>>, EncodingError> {
    let mut encoder = Encoder::new(Vec::new(), PICTURE_PX[0] as u16, (PICTURE_PX[1] + CAPTION_PX) as u16, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    Ok(encoder)
}

pub fn gif(game: &Log, selection: &Selection) -> Result<Vec<u8>, ReportError> {
    let (story @ Story { title, scenes }, last) = (&Story::of(game, selection, ROOM), game.state());
    let ([width, height], mut encoder) = (PICTURE_PX, opening()?);
    let mut plates = Plates::new(game, story, f64::from(2 * width * height), width);
    for (index, scene) in scenes.iter().enumerate() {
        let (plates, is_last) = (plates.of(index)?, index + 1 == scenes.len());
        // There is room for the map only beside an upright photo.
        let shown = if plates[0].shape() < 1.0 { &plates[..] } else { &plates[..1] };
        let heading = one_line(&format!("{}  ·  {title}", scene.heading(last)));
        let pages = pages(&paragraphs(scene, last).join(" "), if is_last { &last.credits.result } else { "" });
        for (page, lines) in pages.iter().enumerate() {
            // The picture stays while the later pages are drawn under it.
            let below = if page == 0 { height } else { 0 };
            let mut canvas = Canvas::blank([width, below + CAPTION_PX]);
            if page == 0 {
                canvas.paste(&side_by_side(shown, PICTURE_PX), [0.0; 2]);
            }
            let top = below as f32;
            canvas.bar([0.0, top], [width as f32 * (index + 1) as f32 / scenes.len() as f32, 3.0], Ink::Accent);
            canvas.write(Text::bold(&heading, 17.0, None), [10.0, top + 8.0], Ink::Accent);
            for (row, line) in lines.iter().enumerate() {
                canvas.write(Text::medium(line, 18.0, None), [10.0, top + 32.0 + 23.0 * row as f32], Ink::Plain);
            }
            let time = SCENE_TIME.max(LETTER_TIME * lines.concat().chars().count().min(250) as u16);
            encoder.write_frame(&Frame {
                top: (height - below) as u16,
                delay: if is_last && page + 1 == pages.len() { time + SCENE_TIME } else { time },
                dispose: DisposalMethod::Keep,
                ..Frame::from_rgb_speed(width as u16, (below + CAPTION_PX) as u16, &canvas.finish(), SPEED)
            })?;
        }
    }
    Ok(encoder.into_inner()?)
}

/// The lines that are shown together; never none. A result that does not fit beside its caption begins a page.
fn pages(caption: &str, result: &str) -> Vec<Vec<String>> {
    let [caption, result] = [caption, result].map(|words| Text::medium(words, 18.0, Some(LINE_PX)).lines());
    if caption.len() + result.len() <= LINES {
        return vec![[caption, result].concat()];
    }
    caption.chunks(LINES).chain(result.chunks(LINES)).map(Vec::from).collect()
}

fn one_line(heading: &str) -> String {
    match &Text::bold(heading, 17.0, Some(LINE_PX - 20.0)).lines()[..] {
        [first, _, ..] => format!("{first} …"),
        _ => heading.into(),
    }
}
