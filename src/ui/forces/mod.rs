//! Selecting bases on the table, and correcting what the camera found.

mod proposal;
mod squads;

use super::canvas::Canvas;
use super::context::{Cx, Page, Request, Tab};
use super::magnifier::{self, Magnifier};
use super::table_view::{TableView, drag_began};
use super::theme::ACCENT;
use super::widgets::{self, note};
use crate::game::terms::{Base, Facts, Footprint, Presence, State};
use crate::game::{Command, forces_of, free_name, lassoed, meant_by, squads, usual_sheet};
use crate::overlay::{self, Ink, Mark, Pen};
use crate::panels;
use crate::units::{PixelPoint, TablePoint, UnitId, counted};
use egui::{PointerButton, Rect, Stroke, Ui};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Select,
    Add,
    Drop,
    Inside,
}

#[derive(Clone, Copy)]
enum Drag {
    Lasso,
    Rim(UnitId, TablePoint),
}

#[derive(Default)]
pub struct ForcesPage {
    tool: Tool,
    proposal: proposal::SquadsOffer,
    selected: Vec<UnitId>,
    drag: Option<Drag>,
    lasso: Vec<PixelPoint>,
    magnifier: Magnifier,
    side: usize,
    squad: String,
    sheet: Facts,
    base: String,
    /// The sides' names while they are being typed.
    sides: Option<[String; 2]>,
}

impl ForcesPage {
    pub fn select(&mut self, units: Vec<UnitId>, state: &State) {
        let (units, profile) = meant_by(state, units);
        self.base.clear();
        self.side = units.iter().find_map(|unit| state.side(*unit)).unwrap_or(self.side);
        (self.squad, self.sheet) = match profile {
            Some(profile) if !profile.is_concealed(&state.battle) => (profile.squad.clone(), profile.sheet.clone()),
            _ => (free_name(&forces_of(state), self.side), usual_sheet(state, &units)),
        };
        self.selected = units;
    }

    fn is_proposing(&mut self, cx: &mut Cx) -> bool {
        self.proposal.keep_up(cx) && self.tool == Tool::Select && self.selected.is_empty()
    }

    fn enlist(&mut self, cx: &mut Cx) {
        let (units, squad) = (std::mem::take(&mut self.selected), self.squad.trim().into());
        cx.send(Command::Enlist { units, side: self.side, squad, sheet: self.sheet.clone() });
    }

    fn drag(&mut self, table_view: &TableView, shift: bool, cx: &mut Cx) {
        let state = cx.state();
        if let Some(start) = drag_began(&table_view.response) {
            let held = table_view
                .unit_at(start, state)
                .filter(|unit| self.selected == [*unit])
                .zip(table_view.paint.place(start, 0.0));
            self.lasso = vec![table_view.paint.placement.pixel(start)];
            self.drag = Some(held.map_or(Drag::Lasso, |(unit, from)| Drag::Rim(unit, from)));
        }
        let (Some(drag), Some(pointer)) = (self.drag, table_view.response.interact_pointer_pos()) else { return };
        let released = table_view.response.drag_stopped_by(PointerButton::Primary);
        self.drag.take_if(|_| released);
        match drag {
            Drag::Lasso => {
                self.lasso.push(table_view.paint.placement.pixel(pointer));
                let line = self.lasso.iter().map(|it| table_view.paint.placement.screen(*it));
                table_view.paint.painter.line(line.collect(), Stroke::new(2.0, ACCENT));
                let kept = self.selected.iter().copied().filter(|_| shift);
                let inside = std::collections::BTreeSet::from_iter(lassoed(state, &self.lasso).into_iter().chain(kept));
                let inside = meant_by(state, inside.into_iter().collect()).0;
                inside.iter().for_each(|&unit| table_view.draw(&overlay::highlight(state, unit, Ink::Accent)));
                if released {
                    self.select(inside, state);
                }
            }
            Drag::Rim(unit, from) => {
                let (Some(held), Some(to)) = (state.troops.get(unit), table_view.paint.place(pointer, 0.0)) else {
                    return;
                };
                let at = held.base.footprint.at.offset(to.x - from.x, to.y - from.y);
                let base = Base { footprint: Footprint { at, ..held.base.footprint }, ..held.base };
                table_view.draw(&[Mark::rim(&base, Pen::Dashed(3.0), Ink::Accent)]);
                if released && !held.base.footprint.contains(at) && cx.table.sample_photos_shown.is_some() {
                    cx.shell.say(super::play::SAMPLE_STAYS);
                } else if released {
                    cx.send(Command::Mend { unit, footprint: base.footprint, magnified: false });
                }
            }
        }
    }
}

impl Page for ForcesPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.state();

        self.selected.retain(|&unit| state.troops.get(unit).is_some_and(|unit| unit.is_on_table()));
        let tools = [
            (Tool::Select, "Select"),
            (Tool::Add, "Add a base"),
            (Tool::Drop, "Not a base"),
            (Tool::Inside, "Put inside"),
        ];
        if self.selected.is_empty() {
            ui.heading("Forces");
        } else {
            ui.heading(match self.selected[..] {
                [unit] => state.name(unit),
                _ => format!("{} selected", counted(self.selected.len(), "base")),
            });
        }
        if let Some(place) = widgets::chip_grid(ui, 2, &tools.map(|(tool, name)| (tool == self.tool, name))) {
            self.tool = tools[place].0;
        }
        cx.show(ui, &Vec::from_iter(cx.view().offer.iter().map(panels::offer)));
        if self.is_proposing(cx) {
            self.proposal.panel(ui, cx);
            cx.show(ui, &[panels::rules_choice(&cx.board())]);
            ui.collapsing("Names and forces files", |ui| self.files(ui, cx, &forces_of(state)));
            return;
        }
        match (self.tool, self.selected.len()) {
            (Tool::Select, 0) if cx.view().has_forces() => {
                _ = note(ui, "Press a squad to arm it. Drag a loop round some bases to make them another.")
            }
            (Tool::Select, 0) => widgets::instruction(ui, "Drag a loop round some bases to make them a squad."),
            (Tool::Select, 1) => _ = note(ui, "Shift-click adds more. Mend its outline in the magnifier."),
            (Tool::Select, _) => _ = note(ui, "Shift-click adds a base, or takes one out."),
            (Tool::Add, _) => widgets::instruction(ui, "Click a base that has no ring."),
            (Tool::Drop, _) => widgets::instruction(ui, "Click a false ring. It will not come back."),
            (Tool::Inside, 0) => widgets::instruction(ui, "Click a building to add a unit inside it."),
            (Tool::Inside, _) => widgets::instruction(ui, "Click the building that they have gone into."),
        }
        if self.selected.is_empty() {
            cx.show(ui, &[panels::rules_choice(&cx.board())]);
        }
        let (rules, forces) = (state.rules.as_ref(), forces_of(state));
        if self.selected.is_empty() {
            self.muster(ui, cx, rules, &forces)
        } else {
            self.squad_form(ui, cx, rules, &forces)
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if self.is_proposing(cx) {
            return self.proposal.footer(ui, cx);
        }
        if self.selected.is_empty() {
            if widgets::primary(ui, "Next: play") {
                cx.shell.ask(Request::Go(Tab::Play));
            }
            return;
        }
        let in_squad = |unit| cx.state().forces.as_ref()?.profile(unit).filter(|its| its.squad == self.squad.trim());
        let known = self.selected.iter().all(|&unit| in_squad(unit).is_some());
        let text = if known { "Save changes" } else { "Make a squad" };
        if ui.add_enabled_ui(!self.squad.trim().is_empty(), |ui| widgets::primary(ui, text)).inner {
            self.enlist(cx);
        }
        if widgets::wide(ui, "Cancel").clicked() || widgets::key(ui, egui::Key::Escape) {
            self.selected.clear();
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let state = cx.state();
        let (Some(view), Some(calibration)) = (&cx.table.picture, &state.calibration) else { return };
        let table_view = TableView::show(ui, canvas, view, calibration, self.tool != Tool::Select);
        table_view.draw(&overlay::scenery(state));
        table_view.draw(&overlay::offered(cx.view()));
        if self.is_proposing(cx) {
            return self.proposal.table(&table_view, state);
        }
        for squad in squads(state) {
            table_view.draw(&overlay::squad_outline(state, &squad.fighting, Ink::Side(squad.side)));
        }
        table_view.draw(&[overlay::units(state), overlay::squad_tags(state)].concat());
        for &unit in &self.selected {
            table_view.draw(&overlay::highlight(state, unit, Ink::Accent));
        }
        if let Some(unit) = table_view.hovered_unit(state) {
            let unseen = state.troops.get(unit).is_some_and(|unit| unit.presence == Presence::Hidden);
            table_view.draw(&overlay::name_tag(
                state,
                unit,
                &format!("{}{}", state.name(unit), if unseen { ", out of view" } else { "" }),
            ));
        }
        let shift = ui.input(|input| input.modifiers.shift);
        if let Some(click) = table_view.click() {
            match (self.tool, table_view.unit_at(click, state)) {
                (Tool::Select, Some(unit)) if shift && self.selected.contains(&unit) => {
                    self.selected.retain(|&other| other != unit)
                }
                (Tool::Select, Some(unit)) if shift && !self.selected.is_empty() => self.selected.push(unit),
                (Tool::Select, unit) => self.select(unit.into_iter().collect(), state),
                (Tool::Add, _) => cx.send(Command::FindBase(table_view.paint.placement.pixel(click))),
                (Tool::Drop, Some(unit)) => cx.send(Command::Drop(unit)),
                (Tool::Drop, None) => {}
                (Tool::Inside, _) => {
                    cx.send(Command::PutInside {
                        units: std::mem::take(&mut self.selected),
                        roof: table_view.paint.placement.pixel(click),
                    });
                    self.tool = Tool::Select;
                }
            }
        }
        if self.tool == Tool::Select {
            self.drag(&table_view, shift, cx);
        }
        if let (&[unit], Tool::Select, None) = (&self.selected[..], self.tool, self.drag)
            && let Some(held) = state.troops.get(unit)
        {
            // In the corner farthest from the base.
            let (room, at) = (
                table_view.paint.placement.rect.shrink(magnifier::SIDE / 2.0 + 56.0),
                table_view.paint.bounds(&held.base).center(),
            );
            let corner = egui::pos2(
                if at.x > room.center().x { room.left() } else { room.right() },
                if at.y > room.center().y { room.top() } else { room.bottom() },
            );
            self.magnifier.show(
                ui,
                Rect::from_center_size(corner, egui::Vec2::splat(magnifier::SIDE)),
                canvas,
                cx,
                unit,
                None,
            );
        }
    }
}
