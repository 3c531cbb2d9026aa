//! Playing: choose a unit, choose what it does, and settle it.

mod dice;
mod dispute;
mod panels;
mod prospects;
mod questions;
mod ruler;
mod shot;

pub use dice::show as show_dice;
pub use ruler::Tape;

use super::canvas::Canvas;
use super::context::{Cx, Page, Request, Tab};
use super::magnifier::{self, Magnifier};
use super::table_view::{TableView, drag_began};
use super::widgets;
use crate::game::terms::{Base, BaseSpec, Footprint, Offers, Order};
use crate::game::{Awaited, Command, Focus, View};
use crate::overlay::{self, Anchor, Ink, Mark, Pen, Spot};
use crate::units::{TablePoint, UnitId};
use egui::{Key, PointerButton, Pos2, Rect, Ui, Vec2, pos2};

pub const SAMPLE_STAYS: &str = "In the sample the figures move only in its photos. Show the next one to see a move.";

#[derive(Default)]
pub struct PlayPage {
    focus: Focus,
    /// The free ruler, while it is out.
    pub tape: Option<Tape>,
    /// The size of base that gave a lone photo its scale.
    pub ruler: Option<BaseSpec>,
    /// A unit being moved by hand, and where it was picked up.
    carried: Option<(UnitId, TablePoint)>,
    prospects: prospects::ProspectsLayer,
    dispute: dispute::DisputePanel,
    /// The players asked to see the rims, though the call is not close.
    is_magnified: bool,
    magnifier: Magnifier,
    typed_faces: String,
    /// The place in the list of the question under the pointer.
    pointed_at: Option<usize>,
    /// With the unit, and the game's revision, that they are for.
    offers: Option<((Option<UnitId>, u64), Offers)>,
}

impl PlayPage {
    /// Sends whatever the step calls for. What was open for the last shot closes with it.
    fn step(&mut self, cx: &mut Cx, step: impl FnOnce(&mut Focus, &View) -> Option<Command>) {
        if let Some(command) = step(&mut self.focus, cx.view()) {
            (self.dispute, self.is_magnified) = Default::default();
            cx.send(command);
        }
    }

    fn clear(&mut self, cx: &mut Cx) {
        self.step(cx, Focus::clear);
    }

    fn begin(&mut self, order: Order, cx: &mut Cx) {
        self.step(cx, |focus, view| focus.begin(view, order));
    }

    pub fn unit_clicked(&mut self, unit: UnitId, cx: &mut Cx) {
        self.step(cx, |focus, view| focus.unit_clicked(view, unit));
    }

    fn under_pointer(&self, table_view: &TableView, cx: &Cx) {
        let (view, state) = (cx.view(), cx.state());
        let ground = table_view.response.hover_pos().and_then(|at| table_view.paint.ground(at, &state.terrain));
        if let (Awaited::Aim(order), Some(aim)) = (&self.focus.awaited, ground) {
            let templates = view.templates(&Order { aim: Some(aim), ..order.clone() });
            table_view.draw(&overlay::templates(&templates, &state.terrain, Ink::Accent));
        } else if let Some(unit) = table_view.hovered_unit(state) {
            if let Awaited::Target(order) = &self.focus.awaited {
                let templates = view.templates(&Order { target: Some(unit), ..order.clone() });
                table_view.draw(&overlay::templates(&templates, &state.terrain, Ink::Accent));
            }
            table_view.response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand);
            table_view.draw(&overlay::name_tag(
                state,
                unit,
                &[vec![state.name(unit)], view.status(unit)].concat().join(", "),
            ));
        }
    }

    fn clicked(&mut self, click: Pos2, table_view: &TableView, cx: &mut Cx) {
        // A click waits its turn behind one whose rim is still being fitted.
        let unit = table_view.unit_at(click, cx.state()).filter(|_| !cx.table.is_fitting);
        let (pixel, own_dice) = (table_view.paint.placement.pixel(click), cx.options().own_dice);
        self.step(cx, |focus, view| focus.clicked(view, pixel, unit, own_dice));
    }

    /// Both ends of the range, along whichever edge of the picture is farther from it.
    fn magnify(&mut self, ui: &mut Ui, canvas: &mut Canvas, table_view: &TableView, cx: &mut Cx) {
        let view = cx.view();
        let Some((reading, [shooter, target])) = view.reading.as_ref().zip(view.aimed()) else { return };
        if !self.is_magnified && view.action.as_ref().is_none_or(|action| action.proposal.close_call.is_none()) {
            return;
        }
        let (bases, centre) = (&reading.measurement, |base: &Base| table_view.paint.bounds(base).center());
        let room = table_view.paint.placement.rect.shrink(magnifier::SIDE / 2.0 + 12.0);
        let middle = centre(&bases.shooter).lerp(centre(&bases.target), 0.5);
        let y = if middle.y > room.center().y { room.top() } else { room.bottom() };
        let aside = (magnifier::SIDE / 2.0 + 8.0).copysign(centre(&bases.shooter).x - middle.x);
        for (unit, other, x) in [(shooter, &bases.target, aside), (target, &bases.shooter, -aside)] {
            let rect = Rect::from_center_size(pos2(room.center().x + x, y), Vec2::splat(magnifier::SIDE));
            self.is_magnified |= self.magnifier.show(ui, rect, canvas, cx, unit, Some(other));
        }
    }

    /// Dragging the chosen unit moves it, for a game with no camera or a move that it missed.
    fn carry(&mut self, table_view: &TableView, cx: &mut Cx) {
        let state = cx.state();
        let (pressed, down) =
            table_view.response.ctx.input(|input| (input.pointer.press_origin(), input.pointer.primary_down()));
        // Taken up at the press, so that the canvas does not begin to pan.
        if let Some(start) =
            drag_began(&table_view.response).or(pressed.filter(|_| table_view.response.is_pointer_button_down_on()))
        {
            let held = table_view.unit_at(start, state).filter(|unit| Some(*unit) == self.focus.selected);
            self.carried = self.carried.or(held.zip(table_view.paint.ground(start, &state.terrain)));
        }
        let Some((unit, from)) = self.carried else { return };
        self.carried.take_if(|_| !down);
        let released = table_view.response.drag_stopped_by(PointerButton::Primary);
        let pointer = table_view
            .response
            .interact_pointer_pos()
            .filter(|_| released || table_view.response.dragged_by(PointerButton::Primary));
        let (Some(held), Some(to)) =
            (state.troops.get(unit), pointer.and_then(|at| table_view.paint.ground(at, &state.terrain)))
        else {
            return;
        };
        let start = held.base.footprint;
        let to = Footprint { at: start.at.offset(to.x - from.x, to.y - from.y), ..start };
        let base = Base { footprint: to, ground_in: state.terrain.ground_at(to.at), ..held.base };
        let tape = Mark::path(&[start.at, to.at], base.ground_in, Pen::Solid(2.0), Ink::Accent);
        table_view.draw(&[Mark::rim(&base, Pen::Dashed(3.0), Ink::Accent), tape]);
        if !cx.view().no_premeasuring {
            let length = cx.length(start.at.distance_to(to.at));
            table_view.draw(&[Mark::label(Anchor::Above(Spot::rim(&base)), length, 22.0, Ink::Plain)]);
        }
        if released && cx.table.sample_photos_shown.is_some() {
            cx.shell.say(SAMPLE_STAYS);
        } else if released && table_view.paint.is_on_table(to.at) {
            cx.send(Command::Move { unit, to: to.at });
        }
    }
}

impl Page for PlayPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let view = cx.view();
        self.focus.keep_up(view);
        if let Some(tape) = &mut self.tape {
            tape.panel(ui, cx);
        } else if let Some(secret) = self.focus.secret(view) {
            self.secret_panel(ui, cx, secret);
        } else if let Some(action) = &view.action {
            self.shot_panel(ui, cx, action);
        } else if let Some(reading) = &view.reading {
            self.reading_panel(ui, cx, reading);
        } else if let Some(resolution) = self.focus.result(view) {
            self.result_panel(ui, cx, resolution);
        } else if let Awaited::Really { unit, among } = self.focus.awaited.clone() {
            self.really_panel(ui, cx, unit, &among);
        } else if let Some(unit) = self.focus.selected {
            self.unit_panel(ui, cx, unit);
        } else {
            self.turn_panel(ui, cx);
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let view = cx.view();
        if self.tape.is_some() {
            if widgets::primary(ui, "Put the ruler away") || widgets::key(ui, Key::Escape) {
                self.tape = None;
            }
        } else if self.focus.secret(view).is_some() {
            if widgets::wide(ui, "Cancel").clicked() || widgets::key(ui, Key::Escape) {
                self.focus.start_over(view, None);
            }
        } else if let Some(action) = &view.action {
            self.shot_footer(ui, cx, action);
        } else if view.reading.is_some() {
            self.reading_footer(ui, cx);
        } else if let Some(resolution) = self.focus.result(view) {
            self.result_footer(ui, cx, resolution);
        } else if self.focus.selected.is_some() || !matches!(self.focus.awaited, Awaited::Unit) {
            if widgets::wide(ui, "Cancel").clicked() || widgets::key(ui, Key::Escape) {
                self.clear(cx);
            }
        } else if let Some(mut advice) = view.advice().filter(|_| view.has_forces()) {
            let main = advice.take_main_order();
            if let Some((_, order)) = main.as_ref().filter(|(words, _)| widgets::primary(ui, words)) {
                self.begin(order.clone(), cx);
            }
            if if main.is_some() {
                widgets::wide(ui, &advice.next).clicked()
            } else {
                widgets::primary(ui, &advice.next)
            } {
                cx.send(Command::NextStep);
            }
        } else if widgets::wide(ui, "Play a whole game with forces").clicked() {
            cx.shell.ask(Request::Go(Tab::Forces));
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let (view, state, unit) = (cx.view(), cx.state(), cx.unit());
        let (Some(picture), Some(calibration)) = (&cx.table.picture, &state.calibration) else { return };
        let table_view =
            TableView::show(ui, canvas, picture, calibration, self.tape.is_none() && self.carried.is_none());
        let result = self.focus.result(view);
        let is_idle = self.tape.is_none() && view.action.is_none() && view.reading.is_none() && result.is_none();
        let order = if let Awaited::Target(order) = &self.focus.awaited { Some(order) } else { None };
        let surveyed = self.focus.surveyed(view).filter(|_| is_idle);
        if let Some(unit) = surveyed {
            self.prospects.ground(&table_view, cx, unit, order);
        }
        table_view.draw(&overlay::scenery(state));
        table_view.draw(&overlay::units(state));
        if let Some(tape) = &mut self.tape {
            return tape.table(ui, &table_view, canvas, picture, cx);
        }
        let named = self.pointed_at.and_then(|place| view.questions.get(place));
        table_view.draw(&overlay::in_focus(view, &self.focus, named, unit));
        if surveyed.is_some() {
            self.prospects.over(&table_view, cx);
        }
        self.under_pointer(&table_view, cx);
        self.magnify(ui, canvas, &table_view, cx);
        if let Some(click) = table_view.click() {
            self.clicked(click, &table_view, cx);
        }
        if is_idle {
            self.carry(&table_view, cx);
        }
    }
}
