//! A ruler between any two points: free in play, and checked against a real tape in set-up.

use crate::app::Preview;
use crate::game::terms::{Calibration, Terrain};
use crate::game::{Pointed, ground_under, tape_length};
use crate::overlay::{Anchor, Ink, Mark, Pen, Spot};
use crate::ui::canvas::Canvas;
use crate::ui::context::Cx;
use crate::ui::paint::Paint;
use crate::ui::table_view::{TableView, drag_began};
use crate::ui::widgets::{self, note};
use crate::units::{Measured, PixelPoint};
use egui::{PointerButton, Response, Ui};
use std::sync::Arc;

#[derive(Default)]
pub struct Tape {
    ends: Vec<Pointed>,
    held: Option<usize>,
}

impl Tape {
    fn length(&self, calibration: &Calibration, terrain: &Terrain) -> Option<Measured> {
        tape_length(self.ends[..].try_into().ok()?, calibration, terrain)
    }

    pub fn pixels(&self) -> Option<[PixelPoint; 2]> {
        Some(<[Pointed; 2]>::try_from(&self.ends[..]).ok()?.map(|end| end.pixel))
    }

    pub(super) fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.heading("Ruler");
        match cx.state().calibration.as_ref().and_then(|calibration| self.length(calibration, &cx.state().terrain)) {
            Some(length) => cx.show(ui, &[crate::panels::range_figure(length, cx.unit(), None)]),
            None => _ = ui.label("Click two places on the ground, or drag between them."),
        }
        if cx.state().metric_unit().is_none() {
            widgets::chips(ui, &mut cx.options_mut().centimetres, [(false, "Inches"), (true, "Centimetres")]);
        }
        note(ui, "Drag an end to adjust it.");
    }

    pub(super) fn table(&mut self, ui: &Ui, table_view: &TableView, canvas: &mut Canvas, view: &Arc<Preview>, cx: &Cx) {
        if let Some(pixel) = self.lay(&table_view.paint, &table_view.response, &cx.state().terrain, cx) {
            canvas.magnify(ui, view, pixel);
        }
    }

    /// Follows the pointer and draws itself. Gives the pixel that is worth magnifying.
    pub fn lay(&mut self, paint: &Paint, response: &Response, terrain: &Terrain, cx: &Cx) -> Option<PixelPoint> {
        let end_at = |screen| {
            paint
                .ground(screen, terrain)
                .map(|_| Pointed { pixel: paint.placement.pixel(screen), zoom: paint.placement.zoom })
        };
        if let Some(start) = drag_began(response) {
            self.held = self.ends.iter().position(|end| paint.placement.screen(end.pixel).distance(start) < 16.0);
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
        let ends: Vec<_> = self
            .ends
            .iter()
            .filter_map(|end| ground_under(end.pixel, paint.calibration, terrain).ok())
            .map(|(at, height_in)| Spot::new(at, height_in))
            .collect();
        let mut marks = vec![Mark::line(ends.clone(), Pen::Solid(3.0), Ink::Accent)];
        marks.extend(ends.iter().map(|end| Mark::dot(*end, Ink::Accent)));
        if let (&[from, to], Some(length)) = (&ends[..], self.length(paint.calibration, terrain)) {
            marks.push(Mark::label(Anchor::Near(from.towards(to, 0.5)), length.parts(cx.unit()).0, 26.0, Ink::Plain));
        }
        paint.draw(&marks);
        let placing = self.held.is_some() || self.ends.len() < 2;
        response.hover_pos().filter(|_| placing).map(|at| paint.placement.pixel(at))
    }
}
