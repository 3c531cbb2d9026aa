//! The report for a blog or a forum: Markdown, with a folder of numbered pictures beside it.

use super::ReportError;
use super::caption::caption;
use super::page::ROOM;
use super::plates::{Plate, Plates, side_by_side};
use super::story::Story;
use crate::files::{self, FileError};
use crate::record::Log;
use crate::vision::photo::{encode_jpeg, file_name};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::path::Path;

pub const SIGNATURE: &str = "*Recorded with tablesight*";
const UNSAFE_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
const WIDTH_PX: u32 = 1800;
const TALLEST_PX: f32 = 1200.0;
const QUALITY: u8 = 85;

/// Writes the pictures, and gives the text that is to be saved at `path`.
pub fn post(game: &Log, path: &Path) -> Result<String, ReportError> {
    let folder = path.with_file_name(format!("{}-pictures", path.file_stem().unwrap_or_default().display()));
    // Numbered pictures with no post beside them may be someone's photos.
    if !path.is_file() && folder.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        return Err(ReportError::OtherKind(folder));
    }
    std::fs::create_dir_all(&folder).map_err(|cause| FileError::Write { path: folder.clone(), cause })?;
    let (story, last) = (Story::of(game, ROOM), game.state());
    let link = utf8_percent_encode(&file_name(&folder), UNSAFE_IN_A_LINK).to_string();
    let said = |label: &str, text: &str| (!text.is_empty()).then(|| format!("**{label}:** {}", escaped(text)));
    let mut paragraphs = vec![format!("# {}", escaped(&story.title))];
    paragraphs
        .extend(said("Players", &last.credits.players).into_iter().chain(said("Scenario", &last.credits.scenario)));

    let (mut plates, mut chapter) = (Plates::new(game, &story.scenes, [1400, 1100]), String::new());
    for (number, scene) in (1..).zip(&story.scenes) {
        let plates = plates.of(scene)?;
        let shape: f32 = plates.iter().map(Plate::shape).sum();
        let height = (WIDTH_PX as f32 / shape).min(TALLEST_PX);
        let picture = side_by_side(&plates, [height * shape, height].map(|side| side.ceil() as u32)).finish();
        files::write_atomically(&folder.join(format!("{number:02}.jpg")), &encode_jpeg(&picture, QUALITY))?;

        if std::mem::replace(&mut chapter, scene.chapter(last)) != chapter {
            paragraphs.push(format!("## {chapter}"));
        }
        paragraphs.push(format!("![{}]({link}/{number:02}.jpg)", escaped(&scene.heading(last))));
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
    Ok(paragraphs.join("\n\n") + "\n")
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
