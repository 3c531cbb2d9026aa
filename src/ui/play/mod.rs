//! Playing: choose a unit, choose what it does, and settle it.

mod dice;
mod dispute;
mod insight;
mod panels;
mod ruler;
mod shot;

pub use dice::show as show_dice;
pub use ruler::Tape;

use super::canvas::Canvas;
use super::shell::{Cx, Request};
use super::stage::{Stage, drag_began};
use super::table::Step;
use super::widgets;
use crate::app::Command;
use crate::measure::bearing_deg;
use crate::overlay::{self, Anchor, Ink, Mark, Pen, Spot};
use crate::record::Event;
use crate::rules::{Field, Needs, Order, Resolution};
use crate::table::{Base, Correction, Footprint};
use crate::units::{EntryId, TablePoint, UnitId};
use egui::{Key, PointerButton, Pos2, Ui};

/// What the next click on the table is for.
#[derive(Default)]
enum Awaited {
    #[default]
    Unit,
    Target(Order),
    Aim(Order),
    Front(UnitId),
}

#[derive(Default)]
pub struct PlayStep {
    pub selected: Option<UnitId>,
    awaited: Awaited,
    /// The free ruler, while it is out.
    pub tape: Option<Tape>,
    /// The entry whose result the players have finished with.
    seen: Option<EntryId>,
    /// A unit being moved by hand, and where it was picked up.
    carried: Option<(UnitId, TablePoint)>,
    insight: insight::Insight,
    dispute: dispute::Dispute,
    typed_faces: String,
}

/// The action just settled, while it is still the players' latest doing.
pub fn latest_result(session: &crate::app::Session) -> Option<(EntryId, &Resolution)> {
    let entry = session.game().undoable()?;
    match &entry.events[..] {
        [Event::Resolution(resolution)] => Some((entry.id, resolution)),
        _ => None,
    }
}

impl PlayStep {
    fn result<'a>(&self, cx: &Cx<'a>) -> Option<&'a Resolution> {
        latest_result(cx.session).filter(|(entry, _)| self.seen != Some(*entry)).map(|(_, resolution)| resolution)
    }

    /// Back to nothing chosen.
    fn clear(&mut self, cx: &mut Cx) {
        if cx.session.state().shot.is_some() {
            cx.send(Command::CallOff);
        }
        (self.selected, self.awaited, self.dispute) = Default::default();
        self.seen = latest_result(cx.session).map(|(entry, _)| entry);
    }

    /// Declares an order, once the table has been clicked for whatever it lacks.
    fn begin(&mut self, order: Order, field: &Field, cx: &mut Cx) {
        self.seen = latest_result(cx.session).map(|(entry, _)| entry);
        (self.selected, self.awaited, self.dispute) = (order.unit, Awaited::Unit, Default::default());
        match field.rules.ruleset().spec(order.action).ok().map(|spec| spec.needs) {
            Some(Needs::Target) if order.target.is_none() => self.awaited = Awaited::Target(order),
            Some(Needs::Aim) if order.aim.is_none() && order.target.is_none() => self.awaited = Awaited::Aim(order),
            _ => cx.send(Command::Declare(order)),
        }
    }

    pub fn unit_clicked(&mut self, unit: UnitId, cx: &mut Cx) {
        let state = cx.session.state();
        let Some(field) = state.field() else { return };
        let friends = |other| state.side(other).is_some() && state.side(other) == state.side(unit);
        // After a result, or between two bases of no side, a click starts a new shot and does not aim the last one anew.
        let finished = self.result(cx).is_some() || (state.shot.is_some() && state.side(unit).is_none());
        match (std::mem::take(&mut self.awaited), self.selected.filter(|_| !finished)) {
            (Awaited::Target(order), _) if order.unit != Some(unit) => {
                self.begin(Order { target: Some(unit), ..order }, &field, cx)
            }
            (_, Some(shooter)) if shooter == unit && state.shot.is_none() => self.clear(cx),
            (_, Some(shooter)) if shooter != unit && !friends(shooter) => {
                self.begin(field.attack(shooter, unit), &field, cx)
            }
            _ => {
                self.clear(cx);
                self.selected = Some(unit);
            }
        }
    }

    fn under_pointer(&self, stage: &Stage, cx: &Cx, field: &Field) {
        let state = cx.session.state();
        let ground = stage.response.hover_pos().and_then(|at| stage.paint.ground(at, &state.terrain));
        if let (Awaited::Aim(order), Some(aim)) = (&self.awaited, ground) {
            let templates =
                field.propose(&Order { aim: Some(aim), ..order.clone() }).map(|proposal| proposal.templates);
            stage.paint.draw(&overlay::templates(&templates.unwrap_or_default(), &state.terrain, Ink::Accent));
        } else if let Some(unit) = stage.hovered_unit(state) {
            stage.response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand);
            stage.name_tag(state, unit, &[vec![state.name(unit)], field.status(unit)].concat().join(", "));
        }
    }

    fn clicked(&mut self, click: Pos2, stage: &Stage, cx: &mut Cx, field: &Field) {
        let state = cx.session.state();
        let Some(ground) = stage.paint.ground(click, &state.terrain) else { return };
        let (proposal, unit) = (cx.session.proposal(), stage.unit_at(click, state));
        let needs = proposal
            .as_ref()
            .and_then(|proposal| field.rules.ruleset().spec(proposal.order.action).ok())
            .map(|spec| spec.needs);
        if proposal.as_ref().is_some_and(|proposal| dice::direction_clicked(proposal, ground, cx)) {
            return;
        }
        match (std::mem::take(&mut self.awaited), proposal.filter(|_| needs == Some(Needs::Path))) {
            (Awaited::Aim(order), _) => self.begin(Order { aim: Some(ground), ..order }, field, cx),
            (Awaited::Front(unit), _) => {
                let front_deg = state.troops.get(unit).map(|unit| bearing_deg(unit.base.footprint.at, ground));
                cx.send(Command::Correct(vec![Correction::Face { unit, front_deg }]));
            }
            (_, Some(moving)) => {
                let mut order = moving.order.clone();
                let start = order.unit.and_then(|unit| state.troops.get(unit)).map(|unit| unit.base.footprint.at);
                order.path.splice(..0, start.filter(|_| order.path.len() < 2));
                order.path.push(ground);
                cx.send(Command::Declare(order));
            }
            (awaited, None) => {
                self.awaited = awaited;
                // A click waits its turn behind one whose rim is still being fitted.
                match unit.filter(|_| !cx.session.is_fitting()) {
                    Some(unit) => self.unit_clicked(unit, cx),
                    // With no forces, the players are only measuring, and any base will do.
                    None if field.forces.units.is_empty() => {
                        cx.shell.ask(Request::FindBase(stage.paint.placement.pixel(click)))
                    }
                    None if state.shot.is_none() => self.clear(cx),
                    None => {}
                }
            }
        }
    }

    /// Dragging the chosen unit moves it, for a game with no camera or a move that it missed.
    fn carry(&mut self, stage: &Stage, cx: &mut Cx) {
        let state = cx.session.state();
        let (pressed, down) =
            stage.response.ctx.input(|input| (input.pointer.press_origin(), input.pointer.primary_down()));
        // Taken up at the press, so that the canvas does not begin to pan.
        if let Some(start) =
            drag_began(&stage.response).or(pressed.filter(|_| stage.response.is_pointer_button_down_on()))
        {
            let held = stage.unit_at(start, state).filter(|unit| Some(*unit) == self.selected);
            self.carried = self.carried.or(held.zip(stage.paint.ground(start, &state.terrain)));
        }
        let Some((unit, from)) = self.carried else { return };
        self.carried.take_if(|_| !down);
        let released = stage.response.drag_stopped_by(PointerButton::Primary);
        let pointer = stage
            .response
            .interact_pointer_pos()
            .filter(|_| released || stage.response.dragged_by(PointerButton::Primary));
        let (Some(held), Some(to)) =
            (state.troops.get(unit), pointer.and_then(|at| stage.paint.ground(at, &state.terrain)))
        else {
            return;
        };
        let start = held.base.footprint;
        let to = Footprint { at: start.at.offset(to.x - from.x, to.y - from.y), ..start };
        let base = Base { footprint: to, ground_in: state.terrain.ground_at(to.at), ..held.base };
        let tape = Mark::path(&[start.at, to.at], base.ground_in, Pen::Solid(2.0), Ink::Accent);
        stage.paint.draw(&[Mark::rim(&base, Pen::Dashed(3.0), Ink::Accent), tape]);
        if !cx.options().no_premeasuring {
            let length = cx.options().length(start.at.distance_to(to.at));
            stage.paint.draw(&[Mark::label(Anchor::Above(Spot::rim(&base)), length, 22.0, Ink::Plain)]);
        }
        if released && stage.paint.is_on_table(to.at) {
            cx.send(Command::Move { unit, to });
        }
    }
}

impl Step for PlayStep {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.session.state();
        let Some(field) = state.field() else { return };
        self.selected.take_if(|unit| !state.troops.on_table().any(|placed| placed.id == *unit));
        if let Some(tape) = &mut self.tape {
            tape.panel(ui, cx);
        } else if let Some(proposal) = cx.session.proposal() {
            self.shot_panel(ui, cx, &field, &proposal);
        } else if let Some(resolution) = self.result(cx) {
            self.result_panel(ui, cx, &field, resolution);
        } else if let Some(unit) = self.selected {
            self.unit_panel(ui, cx, &field, unit);
        } else {
            self.turn_panel(ui, cx, &field);
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.session.state();
        let Some(field) = state.field() else { return };
        if self.tape.is_some() {
            if widgets::primary(ui, "Put the ruler away").clicked() || widgets::key(ui, Key::Escape) {
                self.tape = None;
            }
        } else if let Some(proposal) = cx.session.proposal() {
            self.shot_footer(ui, cx, &proposal);
        } else if let Some(resolution) = self.result(cx) {
            self.result_footer(ui, cx, resolution);
        } else if self.selected.is_some() || !matches!(self.awaited, Awaited::Unit) {
            if widgets::wide(ui, "Cancel").clicked() || widgets::key(ui, Key::Escape) {
                self.clear(cx);
            }
        } else if field.forces.units.is_empty() {
            if widgets::wide(ui, "Play a whole game with forces").clicked() {
                cx.shell.ask(Request::Go(super::table::Tab::Forces));
            }
        } else if widgets::primary(ui, &field.advice().next).clicked() {
            cx.send(Command::NextStep);
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let state = cx.session.state();
        let (Some(view), Some(calibration), Some(field)) = (&cx.session.view, &state.calibration, state.field()) else {
            return;
        };
        let stage = Stage::show(ui, canvas, view, calibration, self.tape.is_none() && self.carried.is_none());
        let (proposal, result) = (cx.session.proposal(), self.result(cx));
        let open_to_view = self.tape.is_none() && proposal.is_none() && result.is_none();
        let surveyed = self.selected.filter(|_| open_to_view && !cx.options().no_premeasuring);
        if let Some(unit) = surveyed {
            self.insight.ground(&stage, cx, &field, unit);
        }
        stage.scenery(state);
        stage.units(state);
        if let Some(tape) = &mut self.tape {
            return tape.table(ui, &stage, canvas, view, cx);
        }
        if let Some(proposal) = &proposal {
            stage.paint.draw(&overlay::proposal(state, proposal, cx.options().unit()));
            self.dispute.loupes(ui, canvas, view, &stage, proposal, cx);
        } else if let Some(resolution) = result {
            stage.paint.draw(&overlay::result(state, resolution));
        } else if let Some(unit) = self.selected {
            stage.highlight(state, unit, Ink::Accent);
            stage.paint.draw(&overlay::front(&field, unit));
        } else {
            panels::point_out_question(&stage, cx.session);
        }
        if surveyed.is_some() {
            self.insight.chances(&stage, cx);
        }
        self.under_pointer(&stage, cx, &field);
        if let Some(click) = stage.click() {
            self.clicked(click, &stage, cx, &field);
        }
        if open_to_view {
            self.carry(&stage, cx);
        }
    }
}
