//! The report for a blog or a forum: Markdown, with a folder of numbered pictures beside it.

use super::caption::caption;
use super::folder::{encoded, picture_name, picture_size};
use super::page::ROOM;
use super::plates::{Plate, Plates, side_by_side};
use super::selection::Selection;
use super::story::Story;
use crate::record::{Log, RecordError};
use crate::vision::photo::file_name;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::path::Path;

const SIGNATURE: &str = "*Recorded with tablesight.*";
const UNSAFE_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

/// The text, and the pictures that it looks for in `folder`.
pub fn post(game: &Log, selection: &Selection, folder: &Path) -> Result<(String, Vec<Vec<u8>>), RecordError> {
    let (story, last) = (Story::of(game, selection, ROOM), game.state());
    let link = utf8_percent_encode(&file_name(folder), UNSAFE_IN_A_LINK).to_string();
    let said = |label: &str, text: &str| (!text.is_empty()).then(|| format!("**{label}:** {}", escaped(text)));
    let mut paragraphs = vec![format!("# {}", escaped(&story.title))];
    paragraphs
        .extend(said("Players", &last.credits.players).into_iter().chain(said("Scenario", &last.credits.scenario)));

    let (mut plates, mut chapter) = (Plates::new(game, &story.scenes, [1400, 1100]), String::new());
    let mut pictures = Vec::new();
    for (place, scene) in story.scenes.iter().enumerate() {
        let plates = plates.of(scene)?;
        pictures.push(encoded(&side_by_side(&plates, picture_size(plates.iter().map(Plate::shape).sum())).finish()));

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
