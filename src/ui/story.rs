//! The fields in which the players write a report's title, and what goes with it.

use super::widgets;
use crate::game::Words;
use egui::Ui;

/// True when a field has just been left.
pub fn fields(ui: &mut Ui, words: &mut Words) -> bool {
    let Words { title, players, scenario, result, .. } = words;
    let all = [
        ("Title", title, "Battle report"),
        ("Players", players, "Who played which side"),
        ("Scenario", scenario, "What was fought over"),
        ("Result", result, "Who won, and how"),
    ];
    let field = |(name, text, example): (&str, &mut Option<String>, &str)| {
        widgets::row(ui, name, |ui| widgets::field(ui, name, text.get_or_insert_default(), example, 265.0)).lost_focus()
    };
    all.map(field).contains(&true)
}
