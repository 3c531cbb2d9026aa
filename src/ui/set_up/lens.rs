//! The guide to calibrating a lens, which shades the parts of the picture that still need the board.

use crate::app::{Job, LensGuide, Origin, Preview};
use crate::game::terms::{LEAST_VIEWS, Lens};
use crate::overlay::Pen;
use crate::ui::canvas::{Canvas, whole};
use crate::ui::context::Cx;
use crate::ui::paint::{stroke, tag};
use crate::ui::theme::{ACCENT, BACKDROP, GOOD, TEXT};
use crate::ui::widgets::{self, card, note, strong};
use crate::units::counted;
use egui::{Rect, Ui, vec2};
use std::sync::Arc;

pub fn panel(guide: &mut LensGuide, ui: &mut Ui, cx: &mut Cx) {
    let posed = cx.table.camera.as_ref().is_some_and(|camera| matches!(camera.origin, Origin::Folder { .. }));
    guide.poll(cx.table.live(), posed, &cx.shell.tasks.wake);
    ui.heading("Calibrate the lens");
    if let Err(lack) = crate::app::can_measure_lenses() {
        note(ui, crate::units::sentence(lack) + ".");
        return;
    }
    ui.label("Hold the printed chessboard in each shaded part of the picture. Tilt it a different way each time.");
    let (words, colour) = match &guide.in_view {
        None => ("Show the whole board.", TEXT),
        Some(view) if guide.is_kept(view) => ("Got it. Move it on.", GOOD),
        Some(_) => ("Hold it still…", ACCENT),
    };
    card(ui, |ui| {
        ui.label(strong(words, 25.0).color(colour));
        ui.label(format!(
            "{}, over {:.0}% of the picture",
            counted(guide.kept.len(), "view"),
            guide.coverage().share() * 100.0
        ));
    });
    note(ui, format!("It needs {LEAST_VIEWS} views, and a dozen is better. Tape the sheet to something flat."));
    super::sources::print_buttons(ui, cx);
}

/// True when the players give up.
pub fn footer(guide: &LensGuide, measuring: &mut Job<(Lens, Vec<String>)>, ui: &mut Ui, cx: &Cx) -> bool {
    let (ready, busy) = (guide.kept.len() >= LEAST_VIEWS, measuring.is_running());
    let words = if busy { "Measuring the lens…" } else { "Use these views" };
    if ui.add_enabled_ui(ready && !busy, |ui| widgets::primary(ui, words)).inner {
        *measuring = guide.finish(&cx.shell.tasks.wake);
    }
    widgets::wide(ui, "Cancel").clicked()
}

pub fn table(guide: &LensGuide, ui: &mut Ui, canvas: &mut Canvas, view: &Arc<Preview>) {
    let (_, placement) = canvas.show(ui, view, whole(view), true);
    let (painter, cells) = (ui.painter_at(placement.rect), guide.coverage().cells);
    let picture = placement.cover([0, 0], view.photo().size());
    let cell = picture.size() / vec2(cells[0].len() as f32, cells.len() as f32);
    for (row, seen) in cells.iter().enumerate() {
        for column in (0..seen.len()).filter(|&column| !seen[column]) {
            let rect = Rect::from_min_size(picture.min + cell * vec2(column as f32, row as f32), cell).shrink(2.0);
            painter.rect_filled(rect, 6, BACKDROP.gamma_multiply(0.6));
            tag(&painter, rect.center(), "Here", 18.0, ACCENT);
        }
    }
    if let Some(board) = &guide.in_view {
        let corners = board.corners.iter().map(|&corner| placement.screen(corner)).collect();
        stroke(&painter, corners, Pen::Solid(2.0), if guide.is_kept(board) { GOOD } else { ACCENT });
    }
}
