//! The battle report as one web page that needs nothing else. Without scripts, as in a phone's file preview, it shows
//! every scene one under another.

use super::map::Map;
use super::story::{Action, Move, Scene, Story, is_presumed};
use super::svg::{self, escaped, hex};
use crate::dice::Throw;
use crate::overlay::Ink;
use crate::record::{Log, RecordError, State};
use crate::table::Unit;
use crate::units::{counted, percent};
use crate::vision::photo::encode_jpeg;
use base64::prelude::{BASE64_STANDARD, Engine};

const MOST_SCENES: usize = 60;
/// A long game gets smaller pictures, so that the page can still be sent by mail.
const FEW_SCENES: usize = 20;
const LONGEST_PX: [f64; 2] = [1500.0, 1100.0];
const QUALITY: u8 = 74;
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(game: &Log) -> Result<String, RecordError> {
    let (story, last) = (Story::of(game, MOST_SCENES), game.state());
    let map = Map::new(&story.scenes, last, LONGEST_PX[usize::from(story.scenes.len() > FEW_SCENES)]);
    let [width, height] = map.size();
    let (mut pictures, mut scenes, mut picture) = (String::new(), String::new(), 0);
    for (index, scene) in story.scenes.iter().enumerate() {
        let shown = &story.scenes[picture];
        if index == 0
            || scene.key_frame != shown.key_frame
            || (scene.key_frame.is_none() && scene.terrain != shown.terrain)
        {
            let jpeg = BASE64_STANDARD.encode(encode_jpeg(&map.picture(game, scene)?, QUALITY));
            pictures += &format!(
                "<image id=\"p{index}\" width=\"{width}\" height=\"{height}\" href=\"data:image/jpeg;base64,{jpeg}\"/>\n"
            );
            picture = index;
        }
        let heading = escaped(&scene.heading(last));
        let marks = svg::marks(&map, scene, &scene.marks(last));
        scenes += &format!(
            "<section class=\"scene\" aria-label=\"{heading}\">\n<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"The table\">\
             <use href=\"#p{picture}\"/><g class=\"marks\">{marks}</g></svg>\n<div class=\"told\"><h2>{heading}</h2>{}</div></section>\n",
            told(scene, last)
        );
    }
    let title = escaped(last.title.as_deref().unwrap_or("Battle report"));
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    Ok(format!(
        include_str!("page.html"),
        policy = POLICY,
        title = title,
        style = style,
        summary = escaped(&summary(last)),
        pictures = pictures,
        last = story.scenes.len(),
        scenes = scenes,
        sides = sides(&story, last),
        script = script,
    ))
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>")).collect();
    if items.is_empty() { items } else { format!("<h3>{heading}</h3><ul>{items}</ul>") }
}

fn swatch(side: Option<usize>) -> String {
    side.map(|side| format!("<i class=\"side\" style=\"background:{}\"></i>", hex(Ink::Side(side)))).unwrap_or_default()
}

fn summary(last: &State) -> String {
    let parts = [
        last.forces.as_ref().filter(|forces| !forces.units.is_empty()).map(|forces| forces.sides.join(" against ")),
        last.rules.as_ref().map(|rules| rules.ruleset().title().to_string()),
        last.calibration
            .as_ref()
            .filter(|it| it.has_table_edges())
            .map(|it| it.size_in().map(|side| (side * 10.0).round() / 10.0))
            .map(|[width, depth]| format!("{width} × {depth} in table")),
        (last.frames > 0).then(|| counted(last.frames, "photo")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn told(scene: &Scene, last: &State) -> String {
    let told = [
        list("Shots and other rolls", scene.actions.iter().map(action)),
        list("Losses", scene.losses.iter().map(|unit| loss(unit, last))),
        list("Moves", scene.moves.iter().map(|it| movement(it, last))),
        list("Notes", scene.remarks.iter().map(|remark| escaped(remark))),
    ];
    if told.iter().all(String::is_empty) { "<p class=\"quiet\">Nothing moved.</p>".into() } else { told.concat() }
}

fn movement(it: &Move, last: &State) -> String {
    let over = it.over_in.map(|allowed| format!(" <b class=\"flag\">over its {allowed:.1} in</b>")).unwrap_or_default();
    format!("{}{}: {:.1} in{over}", swatch(last.side(it.unit)), escaped(&last.name(it.unit)), it.distance.inches)
}

fn loss(unit: &Unit, last: &State) -> String {
    let doubt = if is_presumed(unit, last) { " <span class=\"quiet\">left the table</span>" } else { "" };
    format!("{}{}{doubt}", swatch(last.side(unit.id)), escaped(&last.name(unit.id)))
}

fn action(Action { resolution, .. }: &Action) -> String {
    let chance = resolution.chance.as_ref().map(|(of, chance)| format!("{} chance of {of}", percent(*chance)));
    let facts: Vec<_> = [resolution.range.map(|range| range.to_string()), Some(resolution.need.clone()), chance]
        .into_iter()
        .flatten()
        .collect();
    let reasons = resolution
        .modifiers
        .iter()
        .map(ToString::to_string)
        .chain(resolution.house.iter().map(|it| format!("House value: {it}")));
    let reasons: String = reasons.map(|reason| format!("<p class=\"quiet\">{}</p>", escaped(&reason))).collect();
    format!(
        "<article>{}<b>{}</b><p>{}</p>{reasons}<p class=\"dice\">{}</p><p>{}</p></article>",
        swatch(resolution.side),
        escaped(&resolution.title),
        escaped(&facts.join(" · ")),
        resolution.throws.iter().map(die).collect::<String>(),
        escaped(&resolution.summary.join(" ")),
    )
}

fn die(Throw { sides, face, success, did }: &Throw) -> String {
    let class = success.map_or("die", |success| if success { "die good" } else { "die bad" });
    format!("<span class=\"{class}\" title=\"D{sides}, {}\">{face}</span>", escaped(did))
}

/// Each side's losses and luck, then the losses among the units that were never given a side.
fn sides(story: &Story, last: &State) -> String {
    let longest =
        [0, 1].map(|side| story.luck(side)).iter().fold(1.0_f64, |most, it| most.max(it.expected).max(it.rolled));
    let card = |side: Option<usize>| {
        let fell = story.scenes.iter().flat_map(|scene| scene.losses.iter().map(move |unit| (scene, unit)));
        let fell: Vec<_> = fell.filter(|(_, unit)| last.side(unit.id) == side).collect();
        let fielded = last.troops.all().filter(|unit| last.side(unit.id) == side).count();
        let luck = side.map(|side| story.luck(side)).filter(|luck| luck.attacks > 0);
        let is_everyone = fielded == last.troops.all().count();
        if luck.is_none() && (fielded == 0 || (side.is_none() && !is_everyone && fell.is_empty())) {
            return String::new();
        }
        let unsided = if is_everyone { "Both sides" } else { "On neither side" };
        let name = side.zip(last.forces.as_ref()).map_or(unsided, |(side, forces)| &forces.sides[side]);
        let luck = luck.map(|luck| {
            let bar = |label: &str, value: f64, shown: String, colour: String| {
                let width = 100.0 * value / longest;
                format!("<div class=\"bar\"><span>{label}</span><span><i style=\"width:{width:.0}%;background:{colour}\"></i></span><b>{shown}</b></div>")
            };
            format!(
                "<h3>Luck: {:+.1}</h3><p class=\"quiet\">Hits and kills in {}</p>{}{}",
                luck.rolled - luck.expected,
                counted(luck.attacks, "attack"),
                bar("Rolled", luck.rolled, format!("{}", luck.rolled), hex(Ink::side(side))),
                bar("Expected", luck.expected, format!("{:.1}", luck.expected), "#7d8794".into()),
            )
        });
        let lost = fell.iter().map(|(scene, unit)| {
            let when = scene.turn.map_or_else(|| scene.heading(last), |turn| format!("Turn {}", turn.number));
            format!("{} <span class=\"quiet\">{when}</span>", escaped(&last.name(unit.id)))
        });
        format!(
            "<section><h2>{}{}</h2><p>Lost {} of {}</p>{}{}</section>",
            swatch(side),
            escaped(name),
            fell.len(),
            counted(fielded, "unit"),
            luck.unwrap_or_default(),
            list("Losses", lost)
        )
    };
    [Some(0), Some(1), None].map(card).concat()
}
