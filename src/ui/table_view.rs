//! The calibrated table on screen, with its units, scenery and smoke.

use super::canvas::Canvas;
use super::paint::{Paint, to_pos};
use crate::app::Preview;
use crate::game::terms::{Calibration, State};
use crate::overlay::{Mark, table_area};
use crate::units::UnitId;
use egui::{Id, PointerButton, Pos2, Response, Ui, vec2};
use std::sync::Arc;

/// The areas that lie over the table.
pub const CORNERS: [&str; 2] = ["zoom", "sample"];

/// A click this near a base, in screen points, is meant for it.
const NEAR_ENOUGH: f32 = 6.0;

pub struct TableView<'a> {
    pub paint: Paint<'a>,
    pub response: Response,
}

impl<'a> TableView<'a> {
    pub fn show(
        ui: &mut Ui,
        canvas: &mut Canvas,
        view: &Arc<Preview>,
        calibration: &'a Calibration,
        drag_pans: bool,
    ) -> Self {
        let (response, placement) =
            canvas.show(ui, view, egui::Rect::from_points(&table_area(calibration).map(to_pos)), drag_pans);
        Self { paint: Paint::new(ui.painter_at(placement.rect), placement, calibration), response }.reserve_corners()
    }

    /// Keeps labels off the buttons in the table's corners, where they were last drawn.
    fn reserve_corners(self) -> Self {
        let rects = CORNERS.map(|name| self.response.ctx.memory(|it| it.area_rect(Id::unique(name))));
        rects.into_iter().flatten().for_each(|rect| self.paint.reserve(rect));
        self
    }

    pub fn click(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().filter(|_| self.response.clicked())
    }

    pub fn unit_at(&self, screen: Pos2, state: &State) -> Option<UnitId> {
        let [pixel, aside] = [0.0, NEAR_ENOUGH].map(|by| self.paint.placement.pixel(screen + vec2(by, 0.0)));
        crate::game::unit_at(state, pixel, pixel.distance_to(aside), 0.25)
    }

    pub fn hovered_unit(&self, state: &State) -> Option<UnitId> {
        self.unit_at(self.response.hover_pos()?, state)
    }

    pub fn draw(&self, marks: &[Mark]) {
        self.paint.draw(marks);
    }
}

/// Where the primary button went down, on the frame that a drag begins.
pub fn drag_began(response: &Response) -> Option<Pos2> {
    response
        .ctx
        .input(|input| input.pointer.press_origin())
        .filter(|_| response.drag_started_by(PointerButton::Primary))
}
