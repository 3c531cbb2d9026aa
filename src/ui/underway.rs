//! The first finds and the progress of a slow look, over the photo.

use super::canvas::Placement;
use super::paint::stroke;
use super::theme::{ACCENT, GOOD, PANEL};
use crate::game::terms::Underway;
use crate::overlay::Pen;
use egui::{Align2, Area, Frame, Id, ProgressBar, Ui};
use std::time::Duration;

pub fn show(ui: &Ui, placement: Placement, underway: &Underway) {
    ui.ctx().request_repaint_after(Duration::from_millis(150));
    let painter = ui.painter_at(placement.rect);
    for outline in &underway.finds {
        let ring = outline.iter().chain(outline.first()).map(|&pixel| placement.screen(pixel));
        stroke(&painter, ring.collect(), Pen::Solid(1.5), GOOD);
    }
    if underway.steps == 0 {
        return;
    }
    let place = placement.rect.shrink(12.0).center_top();
    Area::new(Id::unique("underway")).pivot(Align2::CENTER_TOP).fixed_pos(place).interactable(false).show(
        ui.ctx(),
        |ui| {
            Frame::new().fill(PANEL).corner_radius(10).inner_margin(10).show(ui, |ui| {
                ui.label(underway.doing);
                let share = underway.steps_done as f32 / underway.steps as f32;
                ui.add(ProgressBar::new(share).desired_width(240.0).desired_height(8.0).fill(ACCENT));
            });
        },
    );
}
