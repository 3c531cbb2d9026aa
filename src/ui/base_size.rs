//! Choosing the size of base that gives a photo its scale.

use super::theme::BAD;
use super::widgets::{self, coloured};
use crate::game::terms::{BaseSpec, USUAL_BASES};
use crate::units::sentence;
use egui::Ui;

pub fn choose(ui: &mut Ui, chosen: &mut Option<BaseSpec>, typed: &mut String) {
    let chips = USUAL_BASES.map(|(name, size)| (*chosen == size.parse().ok(), name));
    if let Some(place) = widgets::chip_grid(ui, 3, &chips) {
        (*chosen, *typed) = (USUAL_BASES[place].1.parse().ok(), String::new());
    }
    let other = chosen.filter(|_| chips.iter().all(|chip| !chip.0)).map_or("like 28mm".into(), |it| it.to_string());
    let field = widgets::row(ui, "Or type it", |ui| widgets::field(ui, "Base size", typed, &other, 190.0));
    match typed.parse::<BaseSpec>() {
        Ok(size) if field.lost_focus() => *chosen = Some(size),
        Err(error) if !typed.is_empty() && !field.has_focus() => coloured(ui, BAD, sentence(error)),
        _ => {}
    }
}
