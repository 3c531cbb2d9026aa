//! The report for a blog or a forum: Markdown, with a folder of numbered pictures beside it.

use super::caption::paragraphs as words_of;
use super::page::ROOM;
use super::plates::Plates;
use super::selection::Selection;
use super::story::Story;
use crate::record::{Log, RecordError};
use crate::vision::photo::encode_jpeg;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const SIGNATURE: &str = "*Recorded with tablesight.*";
const UNSAFE_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
const MAP_PX: u32 = 1600;
const QUALITY: u8 = 88;

/// Of the picture at this place, counted from 0.
pub fn picture_name(place: usize) -> String {
    format!("{:02}.jpg", place + 1)
}

/// By its name and its seal, so that one which no post lists any longer is known too, and one that was retouched is not.
pub fn is_own_picture(name: &str, read: impl FnOnce() -> Option<Vec<u8>>) -> bool {
    let place = name.strip_suffix(".jpg").and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    let Some(jpeg) = place.filter(|place| picture_name(*place) == name).and_then(|_| read()) else { return false };
    jpeg.split_last_chunk::<4>().is_some_and(|(picture, _)| sealed(picture.into()) == jpeg) || is_unsealed(&jpeg)
}

/// As earlier releases wrote one, which was always of one width or one height.
fn is_unsealed(jpeg: &[u8]) -> bool {
    let fits = |[width, height]: [u32; 2]| width.abs_diff(1800) <= 1 || (width < 1800 && height == 1200);
    crate::upgrade::is_post_picture(jpeg) && crate::vision::photo::Photo::stated_size(jpeg).is_some_and(fits)
}

/// Its checksum follows its end, where every viewer stops reading.
fn sealed(mut jpeg: Vec<u8>) -> Vec<u8> {
    jpeg.extend(crc32fast::hash(&jpeg).to_be_bytes());
    jpeg
}

/// The text, and the pictures that it looks for in `folder`.
pub fn post(game: &Log, selection: &Selection, folder: &str) -> Result<(String, Vec<Vec<u8>>), RecordError> {
    let (story, last) = (Story::of(game, selection, ROOM), game.state());
    let link = utf8_percent_encode(folder, UNSAFE_IN_A_LINK).to_string();
    let said = |label: &str, text: &str| (!text.is_empty()).then(|| format!("**{label}:** {}", escaped(text)));
    let mut paragraphs = vec![format!("# {}", escaped(&story.title))];
    paragraphs
        .extend(said("Players", &last.credits.players).into_iter().chain(said("Scenario", &last.credits.scenario)));

    let (mut plates, mut chapter) = (Plates::new(game, &story, f64::MAX, MAP_PX), String::new());
    let (mut pictures, mut shown) = (Vec::new(), None);
    for (place, scene) in story.scenes.iter().enumerate() {
        if std::mem::replace(&mut chapter, scene.chapter(last)) != chapter {
            paragraphs.push(format!("## {}", escaped(&chapter)));
        }
        let mut maps = Vec::new();
        for plate in plates.of(place)? {
            // The steps of a turn may share a photo.
            if plate.is_photo
                && plate.layers.is_empty()
                && std::mem::replace(&mut shown, scene.picture()) == scene.picture()
            {
                continue;
            }
            let (name, list) = if plate.is_photo {
                (scene.heading(last), &mut paragraphs)
            } else {
                (format!("Map: {chapter}"), &mut maps)
            };
            list.push(format!("![{}]({link}/{})", escaped(&name), picture_name(pictures.len())));
            pictures.push(sealed(encode_jpeg(&plate.marked(), QUALITY)));
        }
        paragraphs.extend(words_of(scene, last).iter().map(|words| escaped(words)));
        let rolls = scene.actions.iter().map(|action| {
            let rulings = action.rulings.iter().map(|ruling| format!("Ruled: {ruling}"));
            let told: Vec<_> = rulings.chain(action.resolution.summary.iter().cloned()).collect();
            format!("- {}", escaped(&format!("{}. {}", action.resolution.title, told.join(" "))))
        });
        paragraphs.push(rolls.collect::<Vec<_>>().join("\n"));
        paragraphs.append(&mut maps);
    }
    let score =
        last.tell_score().and_then(|score| said("Score", &format!("{score}. {}", last.tell_points().join(" "))));
    paragraphs.extend(said("Result", &last.credits.result).into_iter().chain(score).chain([SIGNATURE.into()]));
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
