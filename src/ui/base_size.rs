//! Choosing the size of base that gives a photo its scale.

use super::theme::BAD;
use super::widgets::{self, coloured};
use crate::game::terms::BaseSpec;
use crate::units::sentence;
use egui::Ui;

const USUAL: [(&str, &str); 9] = [
    ("20 mm", "20mm"),
    ("25 mm", "25mm"),
    ("32 mm", "32mm"),
    ("40 mm", "40mm"),
    ("1p coin", "20.3mm"),
    ("2p coin", "25.9mm"),
    ("20 × 20 mm", "20x20mm"),
    ("32 × 25 mm", "32x25mm"),
    ("50 × 32 mm", "50x32mm"),
];

pub fn choose(ui: &mut Ui, chosen: &mut Option<BaseSpec>, typed: &mut String) {
    let chips = USUAL.map(|(name, size)| (*chosen == size.parse().ok(), name));
    if let Some(place) = widgets::chip_grid(ui, 3, &chips) {
        (*chosen, *typed) = (USUAL[place].1.parse().ok(), String::new());
    }
    let other = chosen.filter(|_| chips.iter().all(|chip| !chip.0)).map_or("like 28mm".into(), |it| it.to_string());
    let field = widgets::row(ui, "Or type it", |ui| widgets::field(ui, "Base size", typed, &other, 190.0));
    match typed.parse::<BaseSpec>() {
        Ok(size) if field.lost_focus() => *chosen = Some(size),
        Err(error) if !typed.is_empty() && !field.has_focus() => coloured(ui, BAD, sentence(error)),
        _ => {}
    }
}
