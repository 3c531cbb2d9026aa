//! Too close to call: both outcomes, and three ways to settle it.

use crate::game::terms::{CloseCall, Proposal};
use crate::game::{Command, Dispute};
use crate::ui::context::Cx;
use crate::ui::theme::BAD;
use crate::ui::widgets::{self, card, coloured, note, strong};
use crate::units::length::Length;
use crate::units::sentence;
use egui::Ui;

#[derive(Default)]
pub struct DisputePanel {
    tape: String,
    problem: Option<String>,
}

impl DisputePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, proposal: &Proposal, call: &CloseCall) {
        let unit = proposal.situation.ruleset.unit();
        ui.label(strong("Too close to call", 25.0).color(BAD));
        call.whose(unit).into_iter().for_each(|whose| _ = ui.label(strong(whose, 19.0)));
        let mut settled = None;
        for ((_, ruling), (over, side)) in call.cases.iter().zip([(false, "under"), (true, "over")]) {
            card(ui, |ui| {
                let name = strong(format!("{} {}", sentence(side), call.limit.plainly(unit)), 19.0);
                if widgets::row(ui, name, |ui| ui.button("Agree").accessible_name(format!("Agree: {side}")).clicked()) {
                    settled = Some(Dispute::Agreed { over });
                }
                ui.label(ruling.briefly());
            });
        }
        let taped = ui.horizontal(|ui| {
            let typed = widgets::field(ui, "Tape reading", &mut self.tape, "the tape says…", 190.0);
            self.problem.take_if(|_| typed.changed());
            widgets::wide(ui, "Use the tape").clicked() || widgets::entered(ui, &typed)
        });
        match taped.inner.then(|| Length::parse(&self.tape, unit)) {
            Some(Ok(length)) => settled = Some(Dispute::Taped(length)),
            Some(Err(error)) => self.problem = Some(sentence(error)),
            None => {}
        }
        if let Some(problem) = &self.problem {
            coloured(ui, BAD, problem);
        }
        let reading = cx.view().reading.as_ref();
        if reading.is_none_or(|reading| reading.too_rough.is_none()) && widgets::wide(ui, "Roll off for it").clicked() {
            settled = Some(Dispute::RollOff);
        }
        if reading.is_some() {
            note(ui, "If an outline is off its rim, mend it in the magnifier.");
        }
        if let Some(dispute) = settled {
            cx.send(Command::Settle(dispute));
            *self = Self::default();
        }
    }
}
