//! The panels between shots: the turn with its quiet prompts, and the chosen unit.

use super::{Awaited, PlayStep};
use crate::app::{Command, Session};
use crate::overlay;
use crate::record::{Event, Question};
use crate::rules::{Effect, Fact, Field, Needs, Order};
use crate::table::{Correction, Presence};
use crate::ui::facts::{self, spelt};
use crate::ui::shell::Cx;
use crate::ui::stage::Stage;
use crate::ui::theme::{self, ACCENT};
use crate::ui::widgets::{self, caption, card, chip, coloured, note};
use crate::units::{UnitId, sentence};
use egui::Ui;

impl PlayStep {
    pub(super) fn turn_panel(&mut self, ui: &mut Ui, cx: &mut Cx, field: &Field) {
        if self.prompt(ui) {
            return;
        }
        question(ui, cx);
        if field.forces.units.is_empty() {
            ui.heading("Measure a shot");
            widgets::instruction(ui, "Click the shooter's base, then the target's.");
            note(ui, "Any base will do, outlined or not. Scroll to zoom in.");
            facts::ruleset(ui, cx, field.rules);
        } else {
            let advice = field.advice();
            let side = field.battle.turn().side;
            ui.label(widgets::strong(advice.heading, 25.0).color(theme::side_colour(Some(side))));
            widgets::instruction(ui, "To shoot, click a unit, then its target.");
            for line in advice.lines {
                ui.label(line);
            }
            for (text, order) in advice.orders {
                if widgets::wide(ui, &text).clicked() {
                    self.begin(order, field, cx);
                }
            }
        }
        let unitless = |needs| matches!(needs, Needs::Nothing | Needs::Aim);
        if field.rules.ruleset().actions().iter().any(|spec| unitless(spec.needs)) {
            ui.collapsing("Actions for a whole side", |ui| self.actions(ui, cx, field, None, unitless));
        }
        let last = cx.session.game().entries().last();
        let told = last
            .filter(|entry| !matches!(entry.events[..], [Event::Calibration(_), Event::Forces(_), ..]))
            .map(|entry| cx.session.state().tell(entry))
            .unwrap_or_default();
        if !told.is_empty() && !field.forces.units.is_empty() {
            caption(ui, "Just now");
            note(ui, told.into_iter().take(6).collect::<Vec<_>>().join("\n"));
        }
    }

    /// Says what the next click is for, if it is for anything special.
    fn prompt(&self, ui: &mut Ui) -> bool {
        let text = match self.awaited {
            Awaited::Unit => return false,
            Awaited::Target(_) => "Click the target.",
            Awaited::Aim(_) => "Click the place to aim at.",
            Awaited::Front(_) => "Click where it faces.",
        };
        widgets::instruction(ui, text);
        true
    }

    fn actions(&mut self, ui: &mut Ui, cx: &mut Cx, field: &Field, unit: Option<UnitId>, offered: fn(Needs) -> bool) {
        ui.horizontal_wrapped(|ui| {
            for spec in field.rules.ruleset().actions().iter().filter(|spec| offered(spec.needs)) {
                let begun = matches!(&self.awaited, Awaited::Target(order) | Awaited::Aim(order) if order.action == spec.action);
                if chip(ui, begun, spec.label).clicked() {
                    self.begin(Order::new(spec.action, unit, None), field, cx);
                }
            }
        });
    }

    pub(super) fn unit_panel(&mut self, ui: &mut Ui, cx: &mut Cx, field: &Field, unit: UnitId) {
        let state = cx.session.state();
        ui.label(widgets::strong(state.name(unit), 25.0).color(theme::side_colour(state.side(unit))));
        let sheet = field.state(unit);
        if let Some(profile) = field.forces.profile(unit) {
            let main = field.rules.ruleset().sheet().iter().filter(|key| key.is_main());
            let values =
                main.filter_map(|&key| sheet.get(key).or_else(|| field.rules.default_for(Fact::Attacker(key))));
            let words = values.map(|value| spelt(&value.to_string()));
            let side = [field.forces.sides[profile.side].clone(), profile.squad.clone()];
            note(ui, side.into_iter().chain(words).collect::<Vec<_>>().join(" · "));
        }
        let mut status = field.status(unit);
        if state.troops.get(unit).is_some_and(|unit| unit.presence == Presence::Hidden) {
            status.push("out of the camera's view, so taken to be where it last stood".into());
        }
        if !status.is_empty() {
            coloured(ui, ACCENT, sentence(status.join(", ")));
        }
        if !self.prompt(ui) {
            widgets::instruction(ui, "Click the target to shoot.");
        }
        caption(ui, "Or choose an action");
        self.actions(ui, cx, field, Some(unit), |needs| needs != Needs::Nothing);
        if cx.options().no_premeasuring {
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
        ui.collapsing("Markers and corrections", |ui| {
            if let Some((key, value)) = facts::sheet(ui, field.rules, field.rules.ruleset().markers(), &sheet) {
                cx.send(Command::Mark(vec![Effect::Mark { unit, key, value }]));
            }
            let lost = field.battle.is_lost(unit);
            match widgets::buttons(
                ui,
                &[Some("Set its front"), Some(if lost { "Still fighting" } else { "A casualty" })],
            ) {
                Some(0) => self.awaited = Awaited::Front(unit),
                Some(_) => {
                    cx.send(Command::Mark(vec![if lost { Effect::Restore { unit } } else { Effect::Lose { unit } }]))
                }
                None => {}
            }
            if widgets::wide(ui, "Take it off the table").clicked() {
                cx.send(Command::Correct(vec![Correction::Remove { unit }]));
            }
            note(ui, "Drag it on the table for a move that the camera has not seen.");
        });
    }
}

/// The oldest open question. Play goes on with the camera's guess whether or not anyone answers.
fn question(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.session.state();
    let questions = cx.session.questions();
    let Some(&question) = questions.first() else { return };
    card(ui, |ui| {
        if questions.len() > 1 {
            note(ui, format!("1 of {} questions", questions.len()));
        }
        ui.label(state.ask(&question));
        let correct = |correction| Command::Correct(vec![correction]);
        let mut answers = match question {
            Question::Swapped(units) => {
                vec![("They are right", Command::Dismiss(question)), ("Swap them", correct(Correction::Swap { units }))]
            }
            Question::Casualty(unit) => {
                vec![
                    ("A casualty", correct(Correction::Remove { unit })),
                    ("Still there", correct(Correction::Restore { unit })),
                ]
            }
            Question::Overlong { .. } => vec![("Let it stand", Command::Dismiss(question))],
        };
        let texts: Vec<_> = answers.iter().map(|answer| Some(answer.0)).collect();
        if let Some(pressed) = widgets::buttons(ui, &texts) {
            cx.send(answers.swap_remove(pressed).1);
        }
    });
}

pub(super) fn point_out_question(stage: &Stage, session: &Session) {
    let (state, question) = (session.state(), session.questions().first().copied());
    stage.moves(state);
    question.iter().for_each(|question| stage.paint.draw(&overlay::question(state, question)));
}
