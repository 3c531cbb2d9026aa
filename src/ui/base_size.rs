//! Choosing the size of base that gives a photo its scale.

use super::theme::BAD;
use super::widgets::{self, coloured};
use crate::game::Familiar;
use crate::game::terms::{BaseSpec, USUAL_BASES};
use crate::units::sentence;
use egui::Ui;

/// True if the player has just chosen one, which may be the same again.
pub fn choose(ui: &mut Ui, chosen: &mut Option<BaseSpec>, typed: &mut String) -> bool {
    let chips = USUAL_BASES.map(|(name, size)| (*chosen == size.parse().ok(), name));
    let mut pressed = widgets::chip_grid(ui, 3, &chips).and_then(|place| USUAL_BASES[place].1.parse().ok());
    if pressed.is_some() {
        typed.clear();
    }
    let other = chosen.filter(|_| chips.iter().all(|chip| !chip.0)).map_or("like 30".into(), |it| it.to_string());
    let field = widgets::row(ui, "Or type it", |ui| widgets::field(ui, "Base size", typed, &other, 190.0));
    match crate::panels::typed_sizes(typed).map(|sizes| sizes[0]) {
        Ok(size) if field.lost_focus() => pressed = Some(size),
        Err(error) if !typed.is_empty() && !field.has_focus() => coloured(ui, BAD, sentence(error)),
        _ => {}
    }
    widgets::note(ui, Familiar::WIDTH);
    *chosen = pressed.or(*chosen);
    pressed.is_some()
}
