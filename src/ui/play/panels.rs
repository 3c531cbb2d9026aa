//! The panels between shots: the turn with its quiet prompts, and the chosen unit.

use super::PlayPage;
use crate::game::terms::{Offers, Order};
use crate::game::{Awaited, Command, Player, Secret};
use crate::ui::context::Cx;
use crate::ui::facts;
use crate::ui::theme::{self, ACCENT};
use crate::ui::widgets::{self, caption, chip, coloured, note};
use crate::units::UnitId;
use egui::{RichText, Ui};

impl PlayPage {
    pub(super) fn turn_panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if self.prompt(ui) {
            return;
        }
        let view = cx.view();
        if let Some(mut advice) = view.advice().filter(|_| view.has_forces()) {
            advice.take_main_order();
            ui.label(widgets::strong(advice.heading, 25.0).color(theme::side_colour(advice.side)));
            widgets::instruction(ui, &advice.lead);
            let (due, offered) = advice.orders.split_at(advice.due);
            self.due_rolls(ui, cx, due);
            self.order_buttons(ui, cx, offered.iter());
            for line in advice.lines {
                ui.label(RichText::new(line).size(17.0));
            }
            self.questions(ui, cx);
        } else {
            ui.heading("Measure a shot");
            widgets::instruction(ui, "Click the shooter's base, then the target's.");
            note(ui, "Any base will do, outlined or not. Scroll to zoom in.");
            facts::ruleset(ui, cx);
        }
        facts::offer(ui, cx);
        let offers = self.offers(None, cx);
        if !offers.other.is_empty() {
            ui.collapsing("Actions for a whole side", |ui| self.actions(ui, cx, &offers.other));
        }
        if !view.just_now.is_empty() && view.has_forces() {
            caption(ui, "Just now");
            note(ui, view.just_now[..view.just_now.len().min(6)].join("\n"));
        }
    }

    pub(super) fn order_buttons<'a>(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        orders: impl Iterator<Item = &'a (String, Order)>,
    ) {
        for (text, order) in orders {
            if widgets::wide(ui, text).clicked() {
                self.begin(order.clone(), cx);
            }
        }
    }

    /// They wait until they are rolled or skipped.
    pub(super) fn due_rolls(&mut self, ui: &mut Ui, cx: &mut Cx, due: &[(String, Order)]) {
        for (place, roll @ (text, order)) in due.iter().enumerate() {
            ui.push_id(place, |ui| {
                ui.horizontal(|ui| {
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        if widgets::small(ui, "Skip").on_hover_text(format!("Let this pass: {text}")).clicked() {
                            cx.send(Command::Waive(order.clone()));
                        }
                        self.order_buttons(ui, cx, [roll].into_iter());
                    });
                });
            });
        }
    }

    pub(super) fn secret_panel(&mut self, ui: &mut Ui, cx: &mut Cx, secret: Secret) {
        ui.heading(secret.heading);
        note(ui, Secret::NOTE);
        for (name, commands) in secret.choices {
            if widgets::wide(ui, &name).clicked() {
                let given = commands.into_iter().try_for_each(|command| cx.session.send(Player::Table, command));
                cx.shell.report(given);
                self.focus.start_over(&cx.session.snapshot(Player::Table).view, None);
            }
        }
    }

    /// Says what the next click is for, if it is for anything special.
    fn prompt(&self, ui: &mut Ui) -> bool {
        self.focus.awaited.prompt().inspect(|text| widgets::instruction(ui, text)).is_some()
    }

    fn offers(&mut self, unit: Option<UnitId>, cx: &Cx) -> Offers {
        let key = (unit, cx.table.revision);
        self.offers.take_if(|(known, _)| *known != key);
        self.offers.get_or_insert_with(|| (key, cx.view().offers(unit))).1.clone()
    }

    fn actions(&mut self, ui: &mut Ui, cx: &mut Cx, offers: &[(String, Order)]) {
        ui.horizontal_wrapped(|ui| {
            for (text, offered) in offers {
                let begun = self.focus.awaited.order() == Some(offered);
                if chip(ui, begun, text).clicked() {
                    self.begin(offered.clone(), cx);
                }
            }
        });
    }

    pub(super) fn unit_panel(&mut self, ui: &mut Ui, cx: &mut Cx, unit: UnitId) {
        let state = cx.state();
        ui.label(widgets::strong(state.name(unit), 25.0).color(theme::side_colour(state.side(unit))));
        if state.rules.is_none() {
            widgets::instruction(ui, "Click the target's base.");
        }
        if !cx.view().has_forces() && widgets::small(ui, "Remove this ring").clicked() {
            cx.send(Command::Drop(unit));
        }
        let Some(rules) = &state.rules else { return };
        let sheet = cx.view().sheet(unit);
        cx.view().describe(unit).into_iter().for_each(|words| _ = note(ui, words));
        cx.view().condition(unit).into_iter().for_each(|words| coloured(ui, ACCENT, words));
        let offers = self.offers(Some(unit), cx);
        if !self.prompt(ui) {
            widgets::instruction(ui, &offers.lead);
        }
        if cx.view().has_passengers(unit) && widgets::wide(ui, "Set down its passengers").clicked() {
            cx.send(Command::SetDown(unit));
        }
        self.actions(ui, cx, &offers.now);
        if cx.view().no_premeasuring {
            note(ui, "No pre-measuring: nothing is shown until a shot is declared.");
        } else {
            caption(ui, "Show on the table");
            let shown = cx.options_mut();
            let switches = [
                (&mut shown.range_bands, "Range bands"),
                (&mut shown.move_reach, "Move reach"),
                (&mut shown.ground_seen, "Shade unseen"),
                (&mut shown.hit_chances, "Hit chances"),
            ];
            if let Some(place) = widgets::chip_grid(ui, 2, &switches.each_ref().map(|(on, text)| (**on, *text))) {
                *switches[place].0 ^= true;
            }
        }
        if cx.view().has_forces() && widgets::wide(ui, "This is really…").clicked() {
            self.focus.awaited = Awaited::Really { unit, among: Vec::new() };
        }
        if !offers.other.is_empty() {
            ui.collapsing("Other actions", |ui| self.actions(ui, cx, &offers.other));
        }
        ui.collapsing("Markers and corrections", |ui| {
            if let Some((key, value)) = facts::sheet(ui, rules, rules.ruleset().markers(), &sheet) {
                cx.send(Command::Mark { unit, key, value });
            }
            let lost = state.battle.is_lost(unit);
            match widgets::buttons(
                ui,
                &[Some("Set its front"), Some(if lost { "Still fighting" } else { "A casualty" })],
            ) {
                Some(0) => self.focus.awaited = Awaited::Front(unit),
                Some(_) => cx.send(Command::SetLost { unit, lost: !lost }),
                None => {}
            }
            if widgets::wide(ui, "Take it off the table").clicked() {
                cx.send(Command::TakeOff(unit));
            }
            note(ui, "Drag it on the table for a move that the camera has not seen.");
        });
    }
}
