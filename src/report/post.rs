//! The report for a blog or a forum: Markdown, with a folder of numbered pictures beside it.

use super::caption::caption;
use super::page::ROOM;
use super::plates::{Plate, Plates, side_by_side};
use super::selection::Selection;
use super::story::Story;
use crate::record::{Log, RecordError};
use crate::vision::photo::{Photo, encode_jpeg};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const SIGNATURE: &str = "*Recorded with tablesight.*";
const UNSAFE_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
const WIDTH_PX: u32 = 1800;
const TALLEST_PX: u32 = 1200;
const QUALITY: u8 = 85;

/// Of the picture at this place, counted from 0.
pub fn picture_name(place: usize) -> String {
    format!("{:02}.jpg", place + 1)
}

/// By its name, its size and how it was encoded, so that one which no post lists any longer is known too. A camera's
/// file, or one of ours that an editor has saved, begins otherwise.
pub fn is_own_picture(name: &str, read: impl FnOnce() -> Option<Vec<u8>>) -> bool {
    let place = name.strip_suffix(".jpg").and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    let Some(jpeg) = place.filter(|place| picture_name(*place) == name).and_then(|_| read()) else { return false };
    let fits = |[width, height]: [u32; 2]| width.abs_diff(WIDTH_PX) <= 1 || (width < WIDTH_PX && height == TALLEST_PX);
    // The JFIF segment, then the frame with its size, then the two tables that the quality gives.
    let ours = encode_jpeg(&image::RgbImage::new(1, 1), QUALITY);
    let is_ours = [0..25, 29..177].into_iter().all(|part| jpeg.get(part.clone()) == ours.get(part));
    Photo::stated_size(&jpeg).is_some_and(fits) && (is_ours || crate::upgrade::is_post_picture(&jpeg))
}

/// The text, and the pictures that it looks for in `folder`.
pub fn post(game: &Log, selection: &Selection, folder: &str) -> Result<(String, Vec<Vec<u8>>), RecordError> {
    let (story, last) = (Story::of(game, selection, ROOM), game.state());
    let link = utf8_percent_encode(folder, UNSAFE_IN_A_LINK).to_string();
    let said = |label: &str, text: &str| (!text.is_empty()).then(|| format!("**{label}:** {}", escaped(text)));
    let mut paragraphs = vec![format!("# {}", escaped(&story.title))];
    paragraphs
        .extend(said("Players", &last.credits.players).into_iter().chain(said("Scenario", &last.credits.scenario)));

    let (mut plates, mut chapter) = (Plates::new(game, &story.scenes, [1400, 1100]), String::new());
    let mut pictures = Vec::new();
    for (place, scene) in story.scenes.iter().enumerate() {
        let plates = plates.of(scene)?;
        let shape: f32 = plates.iter().map(Plate::shape).sum();
        let height = (WIDTH_PX as f32 / shape).min(TALLEST_PX as f32);
        let size = [height * shape, height].map(|side| side.ceil() as u32);
        pictures.push(encode_jpeg(&side_by_side(&plates, size).finish(), QUALITY));

        if std::mem::replace(&mut chapter, scene.chapter(last)) != chapter {
            paragraphs.push(format!("## {chapter}"));
        }
        paragraphs.push(format!("![{}]({link}/{})", escaped(&scene.heading(last)), picture_name(place)));
        paragraphs.push(escaped(&caption(scene, last)));
        let rolls = scene.actions.iter().map(|action| {
            let rulings = action.rulings.iter().map(|ruling| format!("Ruled: {ruling}"));
            let told: Vec<_> = rulings.chain(action.resolution.summary.iter().cloned()).collect();
            format!("- {}", escaped(&format!("{}. {}", action.resolution.title, told.join(" "))))
        });
        paragraphs.push(rolls.collect::<Vec<_>>().join("\n"));
    }
    paragraphs.extend(said("Result", &last.credits.result).into_iter().chain([SIGNATURE.into()]));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Ok((paragraphs.join("\n\n") + "\n\n", pictures))
}

/// Whatever a player typed, as one line of plain text.
fn escaped(typed: &str) -> String {
    let (mut text, mut may_begin_list) = (String::new(), true);
    for letter in typed.chars().map(|letter| if letter.is_control() { ' ' } else { letter }) {
        if "\\`*_[]#|~".contains(letter) || (may_begin_list && "-+.)=".contains(letter)) {
            text.push('\\');
        }
        may_begin_list &= letter.is_ascii_digit();
        text.push(letter);
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
