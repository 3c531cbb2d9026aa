//! How each side fared, for the end of the page.

use super::story::Story;
use super::svg::escaped;
use crate::overlay::Ink;
use crate::record::State;
use crate::units::counted;

pub fn list(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>")).collect();
    if items.is_empty() { items } else { format!("<h3>{heading}</h3><ul>{items}</ul>") }
}

pub fn swatch(side: Option<usize>) -> String {
    side.map(|side| format!("<i class=\"side\" style=\"background:{}\"></i>", Ink::Side(side).hex()))
        .unwrap_or_default()
}

/// Each side's losses and luck, then the losses among the units that were never given a side.
pub fn sides(story: &Story, last: &State) -> String {
    let longest =
        [0, 1].map(|side| story.luck(side)).iter().fold(1.0_f64, |most, it| most.max(it.expected).max(it.rolled));
    let card = |side: Option<usize>| {
        let fell = story.scenes.iter().flat_map(|scene| scene.losses.iter().map(move |unit| (scene, unit)));
        let fell: Vec<_> = fell.filter(|(_, unit)| last.side(unit.id) == side).collect();
        let fielded = last.troops.all().filter(|unit| last.side(unit.id) == side).count();
        let luck = side.map(|side| story.luck(side)).filter(|luck| luck.attacks > 0);
        let is_everyone = fielded == last.troops.all().count();
        if luck.is_none() && (fielded == 0 || (side.is_none() && fell.is_empty())) {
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
                bar("Rolled", luck.rolled, format!("{}", luck.rolled), Ink::side(side).hex()),
                bar("Expected", luck.expected, format!("{:.1}", luck.expected), "#7d8794".into()),
            )
        });
        let lost = fell.iter().map(|(scene, unit)| {
            let when = scene.chapter(last);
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
