//! The panels that say who the bases are: sides, squads, their files and their rules.

use super::ForcesPage;
use crate::app::FileAction;
use crate::game::terms::{BaseSpec, Forces, HouseRules};
use crate::game::{Command, free_name, squads};
use crate::panels::{self, Act};
use crate::ui::blocks;
use crate::ui::context::Cx;
use crate::ui::theme::{self, ACCENT, BAD};
use crate::ui::widgets::{self, caption, card, coloured, note};
use crate::units::{counted, sentence};
use egui::Ui;

impl ForcesPage {
    pub(super) fn muster(&mut self, ui: &mut Ui, cx: &mut Cx, rules: Option<&HouseRules>, forces: &Forces) {
        let state = cx.state();

        let (points, squads) = (rules.and_then(|it| forces.points(it)), squads(state));
        for (side, name) in forces.sides.iter().enumerate() {
            card(ui, |ui| {
                let cost = points.map_or_else(String::new, |points| format!(", {} points", points[side]));
                ui.label(widgets::strong(format!("{name}{cost}"), theme::BODY).color(theme::side_colour(Some(side))));
                let own: Vec<_> = squads.iter().filter(|squad| squad.side == side).collect();
                if own.is_empty() {
                    note(ui, "No squads yet.");
                }
                ui.horizontal_wrapped(|ui| {
                    for squad in own {
                        let text = egui::RichText::new(squad.label()).size(theme::SMALL);
                        let text =
                            if squad.fighting.is_empty() && squad.waiting == 0 { text.strikethrough() } else { text };
                        if ui.add(egui::Button::new(text).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                            self.select(squad.fighting.clone(), state);
                        }
                    }
                });
            });
        }
        let strangers = state.troops.on_table().filter(|unit| state.side(unit.id).is_none()).count();
        if strangers > 0 {
            coloured(ui, ACCENT, format!("{} with no side yet, in white.", counted(strangers, "base")));
            if squads.iter().all(|squad| squad.waiting == 0) && widgets::wide(ui, "Propose squads for them").clicked() {
                self.proposal.offer_again();
            }
        }
        for remark in rules.into_iter().flat_map(|it| forces.remarks(it)) {
            note(ui, sentence(remark));
        }
        ui.collapsing("Names and forces files", |ui| self.files(ui, cx, forces));
        rules.into_iter().for_each(|rules| _ = ui.collapsing("House rules", |ui| house_rules(ui, cx, rules)));
        let gone: Vec<_> = state
            .troops
            .all()
            .filter(|unit| {
                !unit.is_on_table() && state.side(unit.id).is_some() && state.battle.carrier(unit.id).is_none()
            })
            .collect();
        if !gone.is_empty() {
            ui.collapsing("Off the table", |ui| {
                for unit in gone {
                    if widgets::row(ui, state.name(unit.id), |ui| ui.button("Bring back").clicked()) {
                        cx.send(Command::BringBack(unit.id));
                    }
                }
            });
        }
    }

    pub(super) fn files(&mut self, ui: &mut Ui, cx: &mut Cx, forces: &Forces) {
        let mut names = self.sides.take().unwrap_or_else(|| forces.sides.clone());
        let mut typing = false;
        for (name, label) in names.iter_mut().zip(["First side", "Second side"]) {
            typing |= widgets::row(ui, label, |ui| widgets::field(ui, label, name, "a name", 190.0)).has_focus();
        }
        if typing {
            self.sides = Some(names);
        } else if names != forces.sides {
            cx.send(Command::NameSides(names));
        }
        match widgets::buttons(ui, &[Some("Load forces"), Some("Save forces")]) {
            Some(0) => cx.shell.browse(FileAction::LoadForces),
            Some(_) => cx.shell.browse(FileAction::SaveForces),
            None => {}
        }
        if cx.state().rules.is_some() && widgets::wide(ui, "Use the ready-made forces").clicked() {
            cx.send(Command::SetForces(Forces::ready(&forces.ruleset)));
        }
    }

    pub(super) fn squad_form(&mut self, ui: &mut Ui, cx: &mut Cx, rules: Option<&HouseRules>, forces: &Forces) {
        let waiting = |&(side, squad): &(usize, &str)| {
            forces.units.iter().any(|unit| unit.id.is_none() && unit.side == side && unit.squad == squad)
        };
        let waiting: Vec<_> = forces.squads().into_iter().filter(waiting).collect();
        if !waiting.is_empty() {
            caption(ui, "They are a squad from the forces file");
            ui.horizontal_wrapped(|ui| {
                for (side, squad) in waiting {
                    let text = egui::RichText::new(format!(
                        "{}: {}",
                        forces.sides[side],
                        if squad.is_empty() { "Others" } else { squad }
                    ))
                    .size(theme::SMALL);
                    if ui.button(text.color(theme::side_colour(Some(side)))).clicked() {
                        cx.send(Command::Assign {
                            units: std::mem::take(&mut self.selected),
                            side,
                            squad: squad.into(),
                        });
                    }
                }
            });
            caption(ui, "Or describe them");
        }
        let sides = forces.sides.iter().cloned().enumerate();
        widgets::row(ui, "Side", |ui| {
            for (side, name) in sides.rev() {
                let text = egui::RichText::new(name).color(theme::side_colour(Some(side)));
                if ui.add(egui::Button::new(text).selected(self.side == side)).clicked() {
                    if self.squad == free_name(forces, self.side) {
                        self.squad = free_name(forces, side);
                    }
                    self.side = side;
                }
            }
        });
        let name = widgets::row(ui, "Squad", |ui| widgets::field(ui, "Squad name", &mut self.squad, "a name", 190.0));
        if widgets::entered(ui, &name) && !self.squad.trim().is_empty() {
            return self.enlist(cx);
        }

        let Some(rules) = rules else { return self.base_size(ui, cx) };
        let mut pressed = blocks::show(ui, &panels::sheet(rules, &self.sheet, true), 0).pressed;
        ui.collapsing("More", |ui| {
            pressed = blocks::show(ui, &panels::sheet(rules, &self.sheet, false), 0).pressed.or(pressed.take());
            self.base_size(ui, cx);
        });
        if let Some((Act::Sheet(key, value), typed)) = pressed {
            match value.map_or_else(|| rules.ruleset().input(key).parse(&typed, rules.ruleset().unit()), Ok) {
                Ok(value) => self.sheet = rules.amended(&self.sheet, key, value),
                Err(fault) => cx.shell.fail(fault),
            }
        }
    }

    pub(super) fn base_size(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.state();
        let units: Vec<_> = self.selected.iter().filter_map(|&unit| state.troops.get(unit)).collect();
        let found = units.first().map(|unit| unit.base.footprint.spec().to_string()).unwrap_or_default();
        let typed = widgets::row(ui, "Base size", |ui| widgets::field(ui, "Base size", &mut self.base, &found, 190.0));
        match self.base.parse::<BaseSpec>() {
            Ok(spec) if widgets::entered(ui, &typed) => {
                cx.send(Command::Resize { units: self.selected.clone(), size: spec });
                self.base.clear();
            }
            Err(error) if !self.base.is_empty() && !typed.has_focus() => coloured(ui, BAD, sentence(error)),
            _ => {}
        }
    }
}

fn house_rules(ui: &mut Ui, cx: &mut Cx, rules: &HouseRules) {
    for mut switch in rules.switches() {
        if ui.checkbox(&mut switch.on, egui::RichText::new(&switch.label).size(theme::SMALL)).changed() {
            cx.send(Command::Switch { key: switch.key, on: switch.on });
        }
    }
    match widgets::buttons(ui, &[Some("Load rules"), Some("Save rules")]) {
        Some(0) => cx.shell.browse(FileAction::LoadRules),
        Some(_) => cx.shell.browse(FileAction::SaveRules),
        None => {}
    }
}
