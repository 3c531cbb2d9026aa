//! The set-up's picture: the cards found, corners marked under a magnifier, and the inch grid.

use super::SetUpPage;
use crate::app::Preview;
use crate::game::terms::State;
use crate::overlay::{self, Pen};
use crate::ui::canvas::{Canvas, Placement, whole};
use crate::ui::context::Cx;
use crate::ui::paint::{Paint, stroke, tag, to_pos};
use crate::ui::theme::{ACCENT, GOOD};
use egui::{Painter, Pos2, Rect, Response, Ui};
use std::sync::Arc;

impl SetUpPage {
    pub(super) fn mark(&mut self, ui: &mut Ui, canvas: &mut Canvas, picture: &Arc<Preview>, cx: &mut Cx) {
        let by_cards = self.wizard.answers.corners.is_none() && self.wizard.has_all_cards();
        let markers: Vec<_> = self.wizard.cards.iter().flat_map(|card| card.corners.map(to_pos)).collect();
        let area = if by_cards { Rect::from_points(&markers) } else { whole(picture) };
        // A corner may be just out of the picture.
        let area = area.expand(area.height() * 0.04);
        let (response, placement) = canvas.show(ui, picture, area, by_cards && self.tape.is_none());
        let painter = ui.painter_at(placement.rect);
        let mut magnified = None;
        if let Some(calibration) = self.wizard.calibration() {
            let paint = Paint::new(painter.clone(), placement, calibration);
            paint.draw(&overlay::grid(calibration, cx.options().unit()));
            magnified = self
                .tape
                .as_mut()
                .and_then(|tape| crate::ui::ruler::lay(tape, &paint, &response, &State::default(), cx));
        }
        self.corners.points = self.wizard.answers.corners.clone().unwrap_or_default();
        if self.tape.is_none() && !by_cards {
            self.move_corners(&response, placement, picture);
            let placing = response.hover_pos().filter(|_| !self.wizard.has_corners()).map(|at| placement.pixel(at));
            magnified = self.corners.held().or(placing);
        }
        self.draw_marks(&painter, placement);
        if let Some(pixel) = magnified {
            canvas.magnify(ui, picture, pixel);
        }
    }

    fn move_corners(&mut self, response: &Response, placement: Placement, picture: &Arc<Preview>) {
        if self.corners.follow(response, placement, 4) {
            if self.wizard.answers.corners.is_none() {
                self.wizard.mark_by_hand(picture.clone());
            }
            self.wizard.answers.corners = Some(self.corners.points.clone());
        }
    }

    fn draw_marks(&self, painter: &Painter, placement: Placement) {
        let closed = |points: &[Pos2]| [points, &points[..1]].concat();
        self.corners.draw(painter, placement, ACCENT, self.wizard.has_corners() && self.wizard.calibration().is_none());
        for card in self.wizard.cards.iter().filter(|_| self.wizard.answers.corners.is_none()) {
            stroke(painter, closed(&card.corners.map(|corner| placement.screen(corner))), Pen::Solid(3.0), GOOD);
            tag(painter, placement.screen(card.centre()), &format!("✓ {}", card.id), 18.0, GOOD);
        }
    }
}
