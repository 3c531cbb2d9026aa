//! The games that a phone keeps when it has no laptop.

use super::{Screen, TabState};
use crate::panels::{Block, OnPhone, Panel, SavedAct, Style, buttons, card, control, fold, lead, note, text};
use crate::phones::gesture::PlayerSession;
use crate::units::LengthUnit;

pub fn saved(state: TabState, game: Option<&PlayerSession>, names: &[String], unit: LengthUnit) -> Screen {
    let mut body = vec![text(Style::Heading, "Saved games")];
    let open = game.and_then(|game| game.table.file.as_ref()?.to_str());
    if let Some(game) = game {
        let name = open.or(game.view().state.title.as_deref()).unwrap_or("Game");
        let report = (game.view().state.frames > 0).then(|| control("Make its report", OnPhone::Report(name.into())));
        let again = state.has_map.then(|| control("New game on its table", SavedAct::SameTable));
        let more = [control("Save as a file", OnPhone::GameFile(name.into())), control("Close it", SavedAct::Close)];
        body.push(card([
            lead(format!("Open now: {name}")),
            buttons(report.is_some().then(super::write_the_report).into_iter().chain(report).chain(again).chain(more)),
        ]));
    }
    let others = names.iter().filter(|name| Some(name.as_str()) != open).map(|name| {
        let delete = buttons([control(format!("Delete {name} for good"), SavedAct::Delete(name.clone()))]);
        card([buttons([control(name, SavedAct::Open(name.clone()))]), fold(format!("Delete {name}"), [delete])])
    });
    body.extend(others);
    body.push(note(if names.is_empty() {
        "None yet. A game is saved on this phone as you play, with its table and its rules."
    } else {
        "They are in this browser's storage, and go if that is cleared. Save as a file any that you would miss."
    }));
    let units = [("Inches", LengthUnit::Inch), ("Centimetres", LengthUnit::Centimetre)];
    let controls = units.map(|(name, it)| control(name, SavedAct::Unit(it)).chosen(it == unit)).into();
    body.push(Block::Choice { label: "Lengths".into(), controls });
    let foot = [control("Open a game's file", OnPhone::OpenGameFile), super::try_the_sample()];
    Screen::new(state, Vec::new(), None, Panel::new(body, foot), false)
}
