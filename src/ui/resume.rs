//! Setting a saved game out again: a ghost of its last picture lies over the live one.

use super::canvas::{Canvas, whole};
use super::context::{Cx, Page, Request, Tab};
use super::paint::to_pos;
use super::table_view::TableView;
use super::theme::BAD;
use super::widgets::{self, coloured, note};
use crate::app::{Job, Preview};
use crate::game::terms::{Calibration, State};
use crate::overlay;
use egui::{Color32, Slider, Ui};
use std::sync::Arc;

/// The table is looked for again this often, in case the camera is nudged while the players work.
const BETWEEN_LOOKS_SECONDS: f64 = 3.0;

pub struct PutBack {
    ghost: Canvas,
    strength: f32,
    /// Of the live picture: `Some(None)` when the table was looked for and not found.
    found: Option<Option<Calibration>>,
    looking: Job<Option<Calibration>>,
    looked: Option<(Arc<Preview>, f64)>,
}

impl Default for PutBack {
    fn default() -> Self {
        Self { ghost: Canvas::default(), strength: 0.4, found: None, looking: Job::default(), looked: None }
    }
}

impl PutBack {
    fn line_up(&mut self, ui: &Ui, live: &Arc<Preview>, known: &Calibration, cx: &Cx) {
        if let Some(found) = self.looking.finished() {
            self.found = Some(found.ok().flatten());
            ui.ctx().request_repaint();
        }
        let now = ui.input(|input| input.time);
        let is_due = |(seen, at): &(_, f64)| !Arc::ptr_eq(seen, live) && now - at > BETWEEN_LOOKS_SECONDS;
        if self.looked.as_ref().is_none_or(is_due) && !self.looking.is_running() {
            self.looked = Some((live.clone(), now));
            self.looking = cx.shell.tasks.recognise(known.clone(), live.clone());
        }
    }
}

impl Page for PutBack {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.heading("Put the figures back");
        if cx.table.camera.is_none() {
            ui.label("This is where everything stood. Point at a base for its distances from the table's edges.");
            if widgets::wide(ui, "Show it over a camera").clicked() {
                cx.shell.ask(Request::ChooseCamera);
            }
            return;
        }
        ui.label(
            "Lay the scenery in the white outlines, and stand each figure in its ring. Point at a ring for its name.",
        );
        note(ui, "The camera changes nothing until you carry on.");
        widgets::caption(ui, "Ghost of the saved table");
        ui.spacing_mut().slider_width = ui.available_width();
        ui.add(Slider::new(&mut self.strength, 0.0..=1.0).show_value(false)).accessible_name("Ghost");
        if self.found == Some(None) {
            coloured(
                ui,
                BAD,
                "The table is not recognised. Lay the cards in their corners, or mark the corners again.",
            );
            if widgets::wide(ui, "Set the table up again").clicked() {
                cx.shell.ask(Request::Go(Tab::SetUp));
            }
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if widgets::primary(ui, "All in place: carry on") {
            cx.shell.ask(Request::PutBack(false));
        }
        if cx.table.camera.is_some() && widgets::wide(ui, "Play on without the camera").clicked() {
            cx.shell.ask(Request::DropCamera);
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let state = cx.state();
        let (Some(saved), Some(known)) = (&cx.table.picture, &state.calibration) else { return };
        let Some(live) = cx.table.live() else {
            return places(&TableView::show(ui, canvas, saved, known, true), state, cx);
        };
        self.line_up(ui, &live, known, cx);
        let Some(Some(calibration)) = &self.found else {
            canvas.show(ui, &live, whole(&live), true);
            return;
        };
        let table_view = TableView::show(ui, canvas, &live, calibration, true);
        if let Some((picture, then)) = &cx.table.measured {
            let area = whole(picture);
            let source = |at| Some(((to_pos(then.image_from_table(at, 0.0)?) - area.min) / area.size()).to_pos2());
            table_view.paint.drape(
                self.ghost.overview(ui.ctx(), picture),
                Color32::WHITE.gamma_multiply(self.strength),
                source,
            );
        }
        places(&table_view, state, cx);
    }
}

fn places(table_view: &TableView, state: &State, cx: &Cx) {
    table_view.draw(&overlay::put_back(state));
    if let Some(unit) = table_view.hovered_unit(state).and_then(|unit| state.troops.get(unit)) {
        table_view.draw(&overlay::from_edges(&unit.base, cx.unit()));
        table_view.draw(&overlay::name_tag(state, unit.id, &state.name(unit.id)));
    }
}
