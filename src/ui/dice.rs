//! The dice as they fell.

use super::theme::{self, BACKDROP, CONTROL, GOOD, TEXT};
use crate::game::terms::{DIRECTION_SIDES, Throw};
use egui::{Align2, Sense, Ui, Vec2, vec2};

pub fn show(ui: &mut Ui, throws: &[Throw]) {
    if throws.iter().all(|throw| throw.whose.is_none()) {
        ui.horizontal_wrapped(|ui| {
            throws.iter().for_each(|throw| die(ui, throw, if throws.len() > 10 { 40.0 } else { 60.0 }))
        });
        return;
    }
    for throw in throws {
        ui.horizontal(|ui| {
            die(ui, throw, if throws.len() > 4 { 36.0 } else { 48.0 });
            ui.add(egui::Label::new(throw.whose.as_deref().unwrap_or(&throw.did)).truncate());
        });
    }
}

fn die(ui: &mut Ui, throw: &Throw, size: f32) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    response.accessible_name(format!("{}: {}", throw.shown(), throw.did)).on_hover_text(&throw.did);
    let (fill, ink) = match throw.success {
        Some(true) => (GOOD, BACKDROP),
        Some(false) => (CONTROL, TEXT),
        None => (TEXT, BACKDROP),
    };
    ui.painter().rect_filled(rect, size / 5.0, fill);
    if throw.sides == 6 && throw.face > 0 {
        for pip in pips(throw.face) {
            ui.painter().circle_filled(rect.center() + pip * size * 0.25, size * 0.09, ink);
        }
    } else {
        let (text, scale) =
            if throw.sides == DIRECTION_SIDES { (format!("{}°", throw.face), 0.36) } else { (throw.shown(), 0.55) };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, theme::bold(size * scale), ink);
    }
}

fn pips(face: u16) -> impl Iterator<Item = Vec2> {
    let pairs = [vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)].into_iter().take(usize::from(face / 2));
    pairs.flat_map(|pip| [pip, -pip]).chain((face % 2 == 1).then_some(Vec2::ZERO))
}
