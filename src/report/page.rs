//! The battle report as one web page that needs nothing else. Without scripts, as in a phone's file preview, it shows
//! every scene one under another.

use super::caption::caption;
use super::plates::Plates;
use super::selection::Selection;
use super::sides::{list, sides, swatch};
use super::story::{Action, Move, Scene, Story};
use super::stretch::Room;
use super::svg::{self, escaped};
use crate::dice::Throw;
use crate::record::{Log, RecordError, State};
use crate::table::Unit;
use crate::units::{counted, percent};
use crate::vision::photo::encode_jpeg;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::rc::Rc;

pub const ROOM: Room = Room { usual: 60, most: usize::MAX };
const QUALITY: u8 = 74;
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Of the photo and the map. A long game gets smaller pictures, so that the page can still be sent by mail.
fn longest_px(scenes: usize) -> [u32; 2] {
    match scenes {
        ..=20 => [1500, 1000],
        21..=60 => [1100, 700],
        _ => [800, 450],
    }
}

pub fn page(game: &Log, selection: &Selection) -> Result<String, RecordError> {
    let (story, last) = (Story::of(game, selection, ROOM), game.state());
    let mut plates = Plates::new(game, &story.scenes, longest_px(story.scenes.len()));
    let (mut pictures, mut scenes, mut chapters, mut chapter) =
        (String::new(), String::new(), String::new(), String::new());
    // The latest map and the latest photo, each with its name in the page.
    let mut stored: [Option<(Rc<image::RgbImage>, String)>; 2] = Default::default();
    for (index, scene) in story.scenes.iter().enumerate() {
        let mut figures = String::new();
        for plate in plates.of(scene)? {
            let ((width, height), kind) = (plate.pixels.dimensions(), if plate.is_photo { "photo" } else { "map" });
            let stored = &mut stored[usize::from(plate.is_photo)];
            stored.take_if(|(pixels, _)| !Rc::ptr_eq(pixels, &plate.pixels));
            let (_, id) = stored.get_or_insert_with(|| {
                let jpeg = BASE64_STANDARD.encode(encode_jpeg(&plate.pixels, QUALITY));
                let size = format!("width=\"{width}\" height=\"{height}\"");
                pictures += &format!("<image id=\"{kind}{index}\" {size} href=\"data:image/jpeg;base64,{jpeg}\"/>\n");
                (plate.pixels.clone(), format!("{kind}{index}"))
            });
            figures += &format!(
                "<svg class=\"{kind}\" style=\"--shape:{:.3}\" viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"The {kind}\">\
                 <use href=\"#{id}\"/><g class=\"marks\">{}</g></svg>",
                plate.shape(),
                svg::marks(&plate)
            );
        }
        if std::mem::replace(&mut chapter, scene.chapter(last)) != chapter {
            chapters += &format!("<option value=\"{}\">{chapter}</option>", index + 1);
        }
        let (heading, caption) = (escaped(&scene.heading(last)), escaped(&caption(scene, last)));
        scenes += &format!(
            "<section class=\"scene\" aria-label=\"{heading}\">\n<h2>{heading}</h2><p class=\"caption\">{caption}</p>\
             <div class=\"figures\">{figures}</div>\n<div class=\"told\">{}</div></section>\n",
            told(scene, last)
        );
    }
    let said = |class: &str, text: &str| match text {
        "" => String::new(),
        text => format!("<p class=\"{class}\">{}</p>", escaped(text)),
    };
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    Ok(format!(
        include_str!("page.html"),
        policy = POLICY,
        title = escaped(&story.title),
        style = style,
        credits = said("players", &last.credits.players) + &said("scenario", &last.credits.scenario),
        summary = escaped(&summary(game, selection)),
        pictures = pictures,
        chapters = chapters,
        last = story.scenes.len(),
        scenes = scenes,
        result = said("result", &last.credits.result),
        sides = sides(&story, last),
        script = script,
    ))
}

fn summary(game: &Log, selection: &Selection) -> String {
    let last = game.state();
    let shown = || game.frames().filter(|frame| selection.shows(frame.picture));
    let day = shown().find_map(|frame| frame.taken.as_ref()?.parse::<jiff::civil::Date>().ok());
    let parts = [
        day.map(|day| day.strftime("%-d %B %Y").to_string()),
        last.forces.as_ref().filter(|forces| !forces.units.is_empty()).map(|forces| forces.sides.join(" against ")),
        last.rules.as_ref().map(|rules| rules.ruleset().title().to_string()),
        last.calibration
            .as_ref()
            .filter(|it| it.has_table_edges())
            .map(|it| it.size_in().map(|side| (side * 10.0).round() / 10.0))
            .map(|[width, depth]| format!("{width} × {depth} in table")),
        shown().next().map(|_| counted(shown().count(), "photo")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn told(scene: &Scene, last: &State) -> String {
    let named = |unit: &Unit| format!("{}{}", swatch(last.side(unit.id)), escaped(&last.name(unit.id)));
    let moves: String = scene.moves.iter().map(|it| format!("<li>{}</li>", movement(it, last))).collect();
    let open = if scene.moves.iter().any(|it| it.over_in.is_some()) { " open" } else { "" };
    let moves =
        format!("<details{open}><summary>{}</summary><ul>{moves}</ul></details>", counted(scene.moves.len(), "move"));
    let told = [
        list("Shots and other rolls", scene.actions.iter().map(|it| action(it, last))),
        list("Losses", scene.losses.iter().map(named)),
        list("Gone, but not counted as lost", scene.unanswered.iter().map(named)),
        list("Notes", scene.remarks.iter().map(|remark| escaped(remark))),
        if scene.moves.is_empty() { String::new() } else { moves },
    ];
    told.iter().filter(|part| !part.is_empty()).map(|part| format!("<div>{part}</div>")).collect()
}

fn movement(it: &Move, last: &State) -> String {
    let over = it.over_in.map(|allowed| format!(" <b class=\"flag\">over its {}</b>", last.tell_length(allowed)));
    let (name, distance) = (escaped(&last.name(it.unit)), last.tell_length(it.distance.inches));
    format!("{}{name}: {distance}{}", swatch(last.side(it.unit)), over.unwrap_or_default())
}

fn action(Action { resolution, range, rulings, .. }: &Action, last: &State) -> String {
    let chance = resolution.chance.as_ref().map(|(of, chance)| format!("{} chance of {of}", percent(*chance)));
    let facts: Vec<_> = [range.map(|range| range.show(last.unit())), Some(resolution.need.clone()), chance]
        .into_iter()
        .flatten()
        .collect();
    let reasons = resolution
        .modifiers
        .iter()
        .map(ToString::to_string)
        .chain(resolution.house.iter().map(|it| format!("House value: {it}")));
    let reasons: String = reasons.map(|reason| format!("<p class=\"quiet\">{}</p>", escaped(&reason))).collect();
    let ruled: String = rulings.iter().map(|it| format!("<p class=\"ruling\">Ruled: {}</p>", escaped(it))).collect();
    format!(
        "<article>{}<b>{}</b>{ruled}<p>{}</p>{reasons}<p class=\"dice\">{}</p><p>{}</p></article>",
        swatch(resolution.side),
        escaped(&resolution.title),
        escaped(&facts.join(" · ")),
        resolution.throws.iter().map(die).collect::<String>(),
        escaped(&resolution.summary.join(" ")),
    )
}

fn die(Throw { sides, face, success, did, whose }: &Throw) -> String {
    let class = success.map_or("die", |success| if success { "die good" } else { "die bad" });
    let whose = whose.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    format!("<span class=\"{class}\" title=\"D{sides}, {}\">{face}</span>", escaped(&format!("{did}{whose}")))
}
