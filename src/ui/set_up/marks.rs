//! The set-up's picture: the cards found, corners marked under a magnifier, and the inch grid.

use super::SetUpStep;
use crate::app::Still;
use crate::overlay::{self, Pen};
use crate::table::Terrain;
use crate::ui::canvas::{Canvas, Placement, whole};
use crate::ui::paint::{Paint, stroke, tag, to_pos};
use crate::ui::shell::Cx;
use crate::ui::stage::drag_began;
use crate::ui::theme::{ACCENT, BACKDROP, GOOD};
use egui::{Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui};

const HANDLE: f32 = 22.0;

impl SetUpStep {
    pub(super) fn mark(&mut self, ui: &mut Ui, canvas: &mut Canvas, still: &Still, cx: &mut Cx) {
        let by_cards = self.draft.answers.corners.is_none() && self.draft.has_all_cards();
        let markers: Vec<_> = self.draft.cards.iter().flat_map(|card| card.corners.map(to_pos)).collect();
        let area = if by_cards { Rect::from_points(&markers) } else { whole(&still.view) };
        // A corner may be just out of the picture.
        let area = area.expand(area.height() * 0.04);
        let (response, placement) = canvas.show(ui, &still.view, area, by_cards && self.tape.is_none());
        let painter = ui.painter_at(placement.rect);
        let mut magnified = None;
        if let Some(calibration) = self.draft.calibration() {
            let paint = Paint { painter: painter.clone(), placement, calibration };
            paint.draw(&overlay::grid(calibration, cx.options().unit()));
            magnified = self.tape.as_mut().and_then(|tape| tape.lay(&paint, &response, &Terrain::default(), cx));
        }
        if self.tape.is_none() && !by_cards {
            self.move_corners(&response, placement, still);
            let placing = response.hover_pos().filter(|_| !self.draft.has_corners()).map(|at| placement.pixel(at));
            magnified = self.held.and_then(|held| self.draft.answers.corners.as_ref()?.get(held).copied()).or(placing);
        }
        self.draw_marks(&painter, placement);
        if let Some(pixel) = magnified {
            canvas.magnify(ui, &still.view, pixel);
        }
    }

    fn move_corners(&mut self, response: &Response, placement: Placement, still: &Still) {
        let began = drag_began(response);
        if let Some(press) = began.or(response.interact_pointer_pos().filter(|_| response.clicked())) {
            if self.draft.answers.corners.is_none() {
                self.draft.mark_by_hand(still.clone());
            }
            let corners = self.draft.answers.corners.get_or_insert_default();
            self.held = corners.iter().position(|&corner| placement.screen(corner).distance(press) < HANDLE);
            if self.held.is_none() && corners.len() < 4 {
                self.held = Some(corners.len());
                corners.push(placement.pixel(press));
            }
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary));
        match (self.held.and_then(|held| self.draft.answers.corners.as_mut()?.get_mut(held)), pointer) {
            (Some(corner), Some(pointer)) => *corner = placement.pixel(pointer),
            _ => self.held = None,
        }
    }

    fn draw_marks(&self, painter: &Painter, placement: Placement) {
        let closed = |points: &[Pos2]| [points, &points[..1]].concat();
        let corners: Vec<_> = self.draft.answers.outline().into_iter().map(|corner| placement.screen(corner)).collect();
        if corners.len() == 4 && self.draft.calibration().is_none() {
            stroke(painter, closed(&corners), Pen::Dashed(2.0), ACCENT);
        }
        for corner in corners {
            painter.circle_stroke(corner, 13.0, Stroke::new(6.0, BACKDROP));
            painter.circle_stroke(corner, 13.0, Stroke::new(3.0, ACCENT));
            painter.circle_filled(corner, 1.5, ACCENT);
        }
        for card in self.draft.cards.iter().filter(|_| self.draft.answers.corners.is_none()) {
            stroke(painter, closed(&card.corners.map(|corner| placement.screen(corner))), Pen::Solid(3.0), GOOD);
            tag(painter, placement.screen(card.centre()), &format!("✓ {}", card.id), 18.0, GOOD);
        }
    }
}
