//! Playing: choose a unit, choose what it does, and settle it.

mod prospects;

use super::blocks;
use super::canvas::Canvas;
use super::context::{Cx, Page, Request, Tab};
use super::magnifier::{self, Magnifier};
use super::table_view::{TableView, drag_began};
use super::widgets;
use crate::game::terms::{Base, BaseSpec, Footprint, Order};
use crate::game::{Awaited, Command};
use crate::overlay::{self, Anchor, Ink, Mark, Pen, Spot};
use crate::panels::{self, Board, Panel, Selection};
use crate::units::{LengthUnit, TablePoint, UnitId};
use egui::{PointerButton, Pos2, Rect, Ui, Vec2, pos2};

pub const SAMPLE_STAYS: &str = "In the sample the figures move only in its photos. Show the next one to see a move.";

/// The game's revision, the unit of length, whether there is a camera, and the footprint that is being dragged.
type PanelKey = (Selection, u64, LengthUnit, bool, Option<(UnitId, Footprint)>);

#[derive(Default)]
pub struct PlayPage {
    pub selection: Selection,
    /// With all that it was made from, since it is drawn many times a second.
    panel: Option<(PanelKey, Panel)>,
    /// The size of base that gave a lone photo its scale.
    pub ruler: Option<BaseSpec>,
    /// A unit being moved by hand, and where it was picked up.
    carried: Option<(UnitId, TablePoint)>,
    prospects: prospects::ProspectsLayer,
    /// A rim was mended in a close call, so the magnifiers stay though the call is close no longer.
    is_magnified: bool,
    magnifier: Magnifier,
    /// The place in the list of the question under the pointer.
    pointed_at: Option<usize>,
}

impl PlayPage {
    pub fn unit_clicked(&mut self, unit: UnitId, cx: &mut Cx) {
        self.selection.focus.unit_clicked(cx.view(), unit).into_iter().for_each(|command| cx.send(command));
    }

    fn remake_panel(&mut self, cx: &Cx) {
        self.selection.own_dice = cx.options().own_dice;
        self.selection.keep_up(cx.view());
        let dragged = self.magnifier.dragged();
        let key = (self.selection.clone(), cx.table.revision, cx.unit(), cx.table.camera.is_some(), dragged);
        if self.panel.as_ref().is_none_or(|(known, _)| *known != key) {
            let dragged_range = dragged.and_then(|(unit, footprint)| cx.view().range_if_mended(unit, footprint));
            let board = Board { base_size: self.ruler, dragged_range, ..cx.board() };
            self.panel = Some((key, panels::play(&board, &self.selection)));
        }
    }

    fn show_part(&mut self, ui: &mut Ui, cx: &mut Cx, part: fn(&Panel) -> &[panels::Block]) {
        let Some((_, panel)) = &self.panel else { return };
        let touched = blocks::show(ui, part(panel), cx.table.current_since);
        self.pointed_at = touched.question;
        if let Some((act, typed)) = touched.pressed {
            cx.carry_out(act, &typed, &mut self.selection);
            (cx.options_mut().own_dice, self.is_magnified) = (self.selection.own_dice, false);
        }
    }

    fn under_pointer(&self, table_view: &TableView, cx: &Cx) {
        let (view, state) = (cx.view(), cx.state());
        let ground = table_view.response.hover_pos().and_then(|at| table_view.paint.ground(at, &state.terrain));
        if let (Awaited::Aim(order), Some(aim)) = (&self.selection.focus.awaited, ground) {
            let templates = view.templates(&Order { aim: Some(aim), ..order.clone() });
            table_view.draw(&overlay::templates(&templates, &state.terrain, Ink::Accent));
        } else if let Some(unit) = table_view.hovered_unit(state) {
            if let Awaited::Target(order) = &self.selection.focus.awaited {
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
        match self.selection.point(table_view.paint.placement.pixel(click), unit, cx.view()) {
            Ok(command) => command.into_iter().for_each(|command| cx.send(command)),
            Err(refusal) => cx.shell.fail(refusal),
        }
        self.is_magnified = false;
    }

    /// Both ends of the range, along whichever edge of the picture is farther from it.
    fn magnify(&mut self, ui: &mut Ui, canvas: &mut Canvas, table_view: &TableView, cx: &mut Cx) {
        let view = cx.view();
        let Some((reading, [shooter, target])) = view.reading.as_ref().zip(view.aimed()) else { return };
        let is_close = view.action.as_ref().is_some_and(|action| action.proposal.close_call.is_some());
        if !is_close && !self.is_magnified && self.selection.mending.is_none() {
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
            let held = table_view.unit_at(start, state).filter(|unit| Some(*unit) == self.selection.focus.selected);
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
        self.show_part(ui, cx, |panel| &panel.body);
        let view = cx.view();
        if self.selection.tape.is_some() {
            widgets::note(ui, "Or drag between them. Drag an end to adjust it.");
            if cx.state().metric_unit().is_none() {
                widgets::chips(ui, &mut cx.options_mut().centimetres, [(false, "Inches"), (true, "Centimetres")]);
            }
        } else if self.selection.focus.surveyed(view).is_some() && view.state.rules.is_some() && !view.no_premeasuring {
            prospects::ProspectsLayer::switches(ui, cx);
        }
    }

    /// It is drawn before the rest of the panel.
    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.remake_panel(cx);
        self.show_part(ui, cx, |panel| &panel.foot);
        let is_idle = self.panel.as_ref().is_some_and(|(_, panel)| panel.is_idle);
        if is_idle && !cx.view().has_forces() && widgets::wide(ui, "Play a whole game with forces").clicked() {
            cx.shell.ask(Request::Go(Tab::Forces));
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let (view, state, unit) = (cx.view(), cx.state(), cx.unit());
        let (Some(picture), Some(calibration)) = (&cx.table.picture, &state.calibration) else { return };
        let table_view =
            TableView::show(ui, canvas, picture, calibration, self.selection.tape.is_none() && self.carried.is_none());
        let result = self.selection.focus.result(view);
        let is_idle =
            self.selection.tape.is_none() && view.action.is_none() && view.reading.is_none() && result.is_none();
        let order = if let Awaited::Target(order) = &self.selection.focus.awaited { Some(order) } else { None };
        let surveyed = self.selection.focus.surveyed(view).filter(|_| is_idle);
        if let Some(unit) = surveyed {
            self.prospects.ground(&table_view, cx, unit, order);
        }
        table_view.draw(&overlay::scenery(state));
        table_view.draw(&overlay::units(state));
        if let Some(tape) = &mut self.selection.tape {
            let placing = super::ruler::lay(tape, &table_view.paint, &table_view.response, state, cx);
            return placing.into_iter().for_each(|pixel| _ = canvas.magnify(ui, picture, pixel));
        }
        let named = self.pointed_at.and_then(|place| view.questions.get(place));
        table_view.draw(&overlay::in_focus(view, &self.selection.focus, named, unit));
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
