//! Sides and squads as the picture suggests them, until the players confirm them.

use crate::app::Job;
use crate::game::terms::State;
use crate::game::{Command, ProposedSquad, with_squads};
use crate::overlay::{self, Ink};
use crate::ui::context::Cx;
use crate::ui::table_view::TableView;
use crate::ui::widgets::{self, note};
use crate::units::{UnitId, counted};
use egui::Ui;

#[derive(Default)]
pub struct SquadsOffer {
    /// The bases with no side that it was made for.
    of: Vec<UnitId>,
    proposing: Job<Vec<ProposedSquad>>,
    squads: Vec<ProposedSquad>,
    /// The players have set it aside.
    is_settled: bool,
}

impl SquadsOffer {
    /// Whether it is on offer. It is made afresh when other bases come to have no side.
    pub fn keep_up(&mut self, cx: &mut Cx) -> bool {
        let state = cx.state();
        let has_file = state.forces.iter().flat_map(|forces| &forces.units).any(|profile| profile.id.is_none());
        let strangers: Vec<_> =
            state.standing().map(|unit| unit.id).filter(|unit| state.side(*unit).is_none()).collect();
        let is_wanted = state.rules.is_some() && !has_file && !self.is_settled && !strangers.is_empty();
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
        *self = Self::default();
    }

    /// The game as it would be.
    pub fn applied(&self, state: &State) -> State {
        State { forces: with_squads(state, &self.squads).ok(), ..state.clone() }
    }

    pub fn panel(&mut self, ui: &mut Ui) {
        if self.proposing.is_running() {
            return widgets::instruction(ui, "Sorting the bases into squads…");
        }
        widgets::instruction(ui, "Are these the squads? Click one that is on the wrong side.");
        note(
            ui,
            format!(
                "{}, from how the bases look and where they stand. All can be changed afterwards.",
                counted(self.squads.len(), "squad")
            ),
        );
        if widgets::wide(ui, "Swap the sides").clicked() {
            self.squads.iter_mut().for_each(|squad| squad.side ^= 1);
        }
    }

    pub fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if ui.add_enabled_ui(!self.proposing.is_running(), |ui| widgets::primary(ui, "Use these squads")).inner {
            cx.send(Command::Muster(self.squads.clone()));
            self.of.clear();
        }
        self.is_settled |= widgets::wide(ui, "We will make our own").clicked();
    }

    pub fn table(&mut self, table_view: &TableView, state: &State) {
        let proposed = self.applied(state);
        for squad in &self.squads {
            table_view.draw(&overlay::squad_outline(state, &squad.units, Ink::Side(squad.side)));
        }
        table_view.draw(&[overlay::units(&proposed), overlay::squad_tags(&proposed)].concat());
        let clicked = table_view.click().and_then(|click| table_view.unit_at(click, state));
        let squad = self.squads.iter_mut().find(|squad| clicked.is_some_and(|unit| squad.units.contains(&unit)));
        squad.into_iter().for_each(|squad| squad.side ^= 1);
    }
}
