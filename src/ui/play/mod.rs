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
use crate::game::Command;
use crate::game::terms::{Base, DIRECTION_SIDES, Footprint, Needs, Offers, Order, Resolution};
use crate::overlay::{self, Anchor, Ink, Mark, Pen, Spot};
use crate::units::{EntryId, TablePoint, UnitId};
use egui::{Key, PointerButton, Pos2, Rect, Ui, Vec2, pos2};

pub const SAMPLE_STAYS: &str = "In the sample the figures move only in its photos. Show the next one to see a move.";

/// What the next click on the table is for.
#[derive(Clone, Default)]
enum Awaited {
    #[default]
    Unit,
    Target(Order),
    Aim(Order),
    Front(UnitId),
    /// The other of two who were mixed up. The players may mean any of `among` instead.
    Really {
        unit: UnitId,
        among: Vec<UnitId>,
    },
}

#[derive(Default)]
pub struct PlayPage {
    pub selected: Option<UnitId>,
    awaited: Awaited,
    /// The free ruler, while it is out.
    pub tape: Option<Tape>,
    /// The entry whose result the players have finished with.
    seen: Option<EntryId>,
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
    fn result<'a>(&self, cx: &Cx<'a>) -> Option<&'a Resolution> {
        cx.view().result.as_ref().filter(|(entry, _)| self.seen != Some(*entry)).map(|(_, resolution)| resolution)
    }

    fn start_over(&mut self, cx: &Cx, selected: Option<UnitId>) {
        (self.awaited, self.dispute, self.is_magnified) = Default::default();
        (self.selected, self.seen) = (selected, cx.view().result.as_ref().map(|(entry, _)| *entry));
    }

    /// Back to nothing chosen.
    fn clear(&mut self, cx: &mut Cx) {
        if cx.view().aimed().is_some() || cx.view().action.is_some() {
            cx.send(Command::CallOff);
        }
        self.start_over(cx, None);
    }

    /// Declares an order, once the table has been clicked for whatever it lacks.
    fn begin(&mut self, order: Order, cx: &mut Cx) {
        self.start_over(cx, order.unit);
        match cx.state().rules.as_ref().and_then(|rules| rules.ruleset().action(order.action)).map(|spec| spec.needs) {
            Some(Needs::Target) if order.target.is_none() => self.awaited = Awaited::Target(order),
            Some(Needs::Aim) if order.aim.is_none() && order.target.is_none() => self.awaited = Awaited::Aim(order),
            _ => cx.send(Command::Declare(order)),
        }
    }

    pub fn unit_clicked(&mut self, unit: UnitId, cx: &mut Cx) {
        let view = cx.view();
        let is_under_way = view.action.is_some() || view.aimed().is_some();
        // After a result, or between two bases of no side, a click starts a new shot and does not aim the last one anew.
        let finished =
            self.result(cx).is_some() || (is_under_way && !(view.has_forces() && view.state.side(unit).is_some()));
        match (std::mem::take(&mut self.awaited), self.selected.filter(|_| !finished)) {
            (Awaited::Really { unit: other, .. }, _) if other != unit => {
                let is_gone = !view.state.troops.get(other).is_some_and(|it| it.is_on_table());
                self.start_over(cx, None);
                cx.send(if is_gone {
                    Command::Really { base: unit, is: other }
                } else {
                    Command::Really { base: other, is: unit }
                });
            }
            (Awaited::Target(order), _) if order.unit != Some(unit) => {
                self.begin(Order { target: Some(unit), ..order }, cx)
            }
            (_, Some(shooter)) if shooter == unit && !is_under_way => self.clear(cx),
            (_, Some(shooter)) if shooter != unit && !view.are_friends(shooter, unit) => {
                self.start_over(cx, Some(shooter));
                cx.send(Command::Aim { shooter, target: unit });
            }
            _ => {
                self.clear(cx);
                self.selected = Some(unit);
            }
        }
    }

    fn under_pointer(&self, table_view: &TableView, cx: &Cx) {
        let (view, state) = (cx.view(), cx.state());
        let ground = table_view.response.hover_pos().and_then(|at| table_view.paint.ground(at, &state.terrain));
        if let (Awaited::Aim(order), Some(aim)) = (&self.awaited, ground) {
            let templates = view.templates(&Order { aim: Some(aim), ..order.clone() });
            table_view.draw(&overlay::templates(&templates, &state.terrain, Ink::Accent));
        } else if let Some(unit) = table_view.hovered_unit(state) {
            if let Awaited::Target(order) = &self.awaited {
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
        let (view, action) = (cx.view(), cx.view().action.as_ref());
        let Some(ground) = table_view.paint.ground(click, &view.state.terrain) else { return };
        let wants_direction =
            action.and_then(|action| action.prompt).is_some_and(|prompt| prompt.sides == DIRECTION_SIDES);
        // A click waits its turn behind one whose rim is still being fitted.
        match (&self.awaited, table_view.unit_at(click, &view.state).filter(|_| !cx.table.is_fitting)) {
            _ if wants_direction && cx.options().own_dice => cx.send(Command::PointDie(ground)),
            (Awaited::Aim(order), _) => self.begin(Order { aim: Some(ground), ..order.clone() }, cx),
            (&Awaited::Front(unit), _) => {
                self.awaited = Awaited::Unit;
                cx.send(Command::Face { unit, towards: ground });
            }
            _ if action.is_some_and(|action| action.needs == Needs::Path) => cx.send(Command::ExtendPath(ground)),
            (_, Some(unit)) => self.unit_clicked(unit, cx),
            _ if !view.has_forces() => cx.send(Command::FindBase(table_view.paint.placement.pixel(click))),
            _ if action.is_none() => self.clear(cx),
            _ => {}
        }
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
            let held = table_view.unit_at(start, state).filter(|unit| Some(*unit) == self.selected);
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
        self.selected.take_if(|unit| !view.state.standing().any(|placed| placed.id == *unit));
        if let Some(tape) = &mut self.tape {
            tape.panel(ui, cx);
        } else if let Some(action) = &view.action {
            self.shot_panel(ui, cx, action);
        } else if let Some(reading) = &view.reading {
            self.reading_panel(ui, cx, reading);
        } else if let Some(resolution) = self.result(cx) {
            self.result_panel(ui, cx, resolution);
        } else if let Awaited::Really { unit, among } = self.awaited.clone() {
            self.really_panel(ui, cx, unit, &among);
        } else if let Some(unit) = self.selected {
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
        } else if let Some(action) = &view.action {
            self.shot_footer(ui, cx, action);
        } else if view.reading.is_some() {
            self.reading_footer(ui, cx);
        } else if let Some(resolution) = self.result(cx) {
            self.result_footer(ui, cx, resolution);
        } else if self.selected.is_some() || !matches!(self.awaited, Awaited::Unit) {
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
        let result = self.result(cx);
        let is_idle = self.tape.is_none() && view.action.is_none() && view.reading.is_none() && result.is_none();
        let (naming, order) = match &self.awaited {
            Awaited::Really { unit, .. } => (Some(*unit), None),
            Awaited::Target(order) => (None, Some(order)),
            _ => (None, None),
        };
        let surveyed = self.selected.filter(|_| is_idle && naming.is_none());
        if let Some(unit) = surveyed {
            self.prospects.ground(&table_view, cx, unit, order);
        }
        table_view.draw(&overlay::scenery(state));
        table_view.draw(&overlay::units(state));
        if let Some(tape) = &mut self.tape {
            return tape.table(ui, &table_view, canvas, picture, cx);
        }
        table_view.draw(&if let Some(action) = &view.action {
            overlay::proposal(state, &action.proposal, unit)
        } else if let Some(reading) = &view.reading {
            overlay::measurement(&reading.measurement, &state.terrain, unit)
        } else if let Some(resolution) = result {
            [overlay::result(state, resolution), prospects::reach_after(resolution, cx)].concat()
        } else if let Some(unit) = naming {
            [overlay::highlight(state, unit, Ink::Accent), overlay::name_tag(state, unit, &state.name(unit))].concat()
        } else if let Some(unit) = self.selected {
            [overlay::highlight(state, unit, Ink::Accent), overlay::front(view, unit)].concat()
        } else {
            let named = self.pointed_at.and_then(|place| view.questions.get(place));
            [overlay::moves(state), overlay::questions(state, &view.questions, named), overlay::squad_tags(state)]
                .concat()
        });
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
