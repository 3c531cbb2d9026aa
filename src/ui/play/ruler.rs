//! A ruler between any two points: free in play, and checked against a real tape in set-up.

use super::shot::big_range;
use crate::app::Viewable;
use crate::overlay::{Anchor, Ink, Mark, Pen, Spot};
use crate::table::{Base, Footprint, Spread, Terrain};
use crate::ui::canvas::Canvas;
use crate::ui::paint::Paint;
use crate::ui::shell::Cx;
use crate::ui::stage::{Stage, drag_began};
use crate::ui::widgets::{self, note};
use crate::units::{Measured, PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use egui::{PointerButton, Response, Ui, vec2};
use std::sync::Arc;

/// One standard deviation of a click under the magnifier, in screen points.
const CLICK_ERROR: f32 = 0.7;

#[derive(Default)]
pub struct Tape {
    /// Each as a base of no size, with the error of its click.
    ends: Vec<Base>,
    held: Option<usize>,
}

impl Tape {
    pub fn length(&self, calibration: &Calibration) -> Option<Measured> {
        let [from, to] = &self.ends[..] else { return None };
        Some(crate::measure::Ruler::new(Some(calibration)).centres(from, to))
    }

    pub fn pixels(&self, calibration: &Calibration) -> Option<[PixelPoint; 2]> {
        let [from, to] = &self.ends[..] else { return None };
        let pixel = |end: &Base| calibration.image_from_table(end.footprint.at, end.ground_in);
        Some([pixel(from)?, pixel(to)?])
    }

    pub(super) fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.heading("Ruler");
        match cx.session.state().calibration.as_ref().and_then(|calibration| self.length(calibration)) {
            Some(length) => big_range(ui, cx.options(), length),
            None => _ = ui.label("Click two places on the ground, or drag between them."),
        }
        widgets::chips(ui, &mut cx.options_mut().centimetres, [(false, "Inches"), (true, "Centimetres")]);
        note(ui, "Drag an end to adjust it.");
    }

    pub(super) fn table(&mut self, ui: &Ui, stage: &Stage, canvas: &mut Canvas, view: &Arc<Viewable>, cx: &Cx) {
        if let Some(pixel) = self.lay(&stage.paint, &stage.response, &cx.session.state().terrain, cx) {
            canvas.magnify(ui, view, pixel);
        }
    }

    /// Follows the pointer and draws itself. Gives the pixel that is worth magnifying.
    pub fn lay(&mut self, paint: &Paint, response: &Response, terrain: &Terrain, cx: &Cx) -> Option<PixelPoint> {
        let end_at = |screen| {
            let at: TablePoint = paint.ground(screen, terrain)?;
            let ground_in = terrain.ground_at(at);
            let blur = CLICK_ERROR.max(paint.placement.zoom as f32 / 2.0);
            let centre_in = at.distance_to(paint.place(screen + vec2(blur, 0.0), ground_in)?);
            Some(Base {
                spread: Spread { centre_in, ..Spread::default() },
                ..Base::declared(Footprint::round(at, 1e-6), ground_in)
            })
        };
        let on_screen = |end: &Base| paint.at(end.footprint.at, end.ground_in);
        if let Some(start) = drag_began(response) {
            self.held = self.ends.iter().position(|end| on_screen(end).is_some_and(|end| end.distance(start) < 16.0));
            if let Some(first) = end_at(start).filter(|_| self.held.is_none()) {
                (self.ends, self.held) = (vec![first; 2], Some(1));
            }
        }
        self.held.take_if(|_| !response.dragged_by(PointerButton::Primary));
        match (response.interact_pointer_pos().and_then(end_at), self.held) {
            (Some(end), Some(held)) => self.ends[held] = end,
            (Some(end), None) if response.clicked() && self.ends.len() == 1 => self.ends.push(end),
            (Some(end), None) if response.clicked() => self.ends = vec![end],
            _ => {}
        }
        let ends: Vec<_> = self.ends.iter().map(|end| Spot::new(end.footprint.at, end.ground_in)).collect();
        let mut marks = vec![Mark::line(ends.clone(), Pen::Solid(3.0), Ink::Accent)];
        marks.extend(ends.iter().map(|end| Mark::dot(*end, Ink::Accent)));
        if let (&[from, to], Some(length)) = (&ends[..], self.length(paint.calibration)) {
            marks.push(Mark::label(
                Anchor::Near(from.towards(to, 0.5)),
                cx.options().range(length).0,
                26.0,
                Ink::Plain,
            ));
        }
        paint.draw(&marks);
        let placing = self.held.is_some() || self.ends.len() < 2;
        response.hover_pos().filter(|_| placing).map(|at| paint.placement.pixel(at))
    }
}
