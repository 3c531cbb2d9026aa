//! Sides and squads as the picture suggests them, until the players confirm them.

use crate::app::Job;
use crate::game::terms::State;
use crate::game::{Command, ProposedSquad, change_sides};
use crate::ui::context::Cx;
use crate::ui::table_view::TableView;
use crate::ui::widgets;
use crate::units::UnitId;
use crate::{overlay, panels};
use egui::Ui;

#[derive(Default)]
pub struct SquadsOffer {
    /// The bases with no side that it was made for.
    of: Vec<UnitId>,
    proposing: Job<Vec<ProposedSquad>>,
    squads: Vec<ProposedSquad>,
    /// The players have set it aside.
    is_settled: bool,
    /// With no rules, it is made only then.
    is_asked_for: bool,
}

impl SquadsOffer {
    /// Whether it is on offer. It is made afresh when other bases come to have no side.
    pub fn keep_up(&mut self, cx: &mut Cx) -> bool {
        let state = cx.state();
        let has_file = state.forces.iter().flat_map(|forces| &forces.units).any(|profile| profile.id.is_none());
        let strangers: Vec<_> =
            state.standing().map(|unit| unit.id).filter(|unit| state.side(*unit).is_none()).collect();
        let is_wanted =
            (state.rules.is_some() || self.is_asked_for) && !has_file && !self.is_settled && !strangers.is_empty();
        if let Some(picture) = cx.table.picture.as_ref().filter(|_| is_wanted && strangers != self.of) {
            (self.proposing, self.of) =
                (cx.shell.tasks.propose_squads(cx.table.view.clone(), picture.clone()), strangers);
        }
        match self.proposing.finished() {
            Some(Ok(squads)) => self.squads = squads,
            Some(Err(failure)) => cx.shell.fail(failure),
            None => {}
        }
        is_wanted
    }

    pub fn offer_again(&mut self) {
        *self = Self { is_asked_for: true, ..Self::default() };
    }

    pub fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if self.proposing.is_running() {
            return widgets::instruction(ui, "Sorting the bases into squads…");
        }
        cx.show(ui, &panels::proposed_squads(&cx.board(), &self.squads));
        if widgets::wide(ui, panels::SWAP_THE_SIDES).clicked() {
            change_sides(&mut self.squads, None);
        }
        if self.squads.iter().any(|it| it.remembered.is_some()) && widgets::wide(ui, panels::OTHER_ARMIES).clicked() {
            self.squads.iter_mut().for_each(|it| it.remembered = None);
        }
    }

    pub fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if ui.add_enabled_ui(!self.proposing.is_running(), |ui| widgets::primary(ui, panels::USE_THESE_SQUADS)).inner {
            cx.send(Command::Muster(self.squads.clone()));
            self.of.clear();
        }
        self.is_settled |= widgets::wide(ui, "We will make our own").clicked();
    }

    pub fn table(&mut self, table_view: &TableView, state: &State) {
        table_view.draw(&overlay::proposed(state, &self.squads));
        if let Some(unit) = table_view.click().and_then(|click| table_view.unit_at(click, state)) {
            change_sides(&mut self.squads, Some(unit));
        }
    }
}
