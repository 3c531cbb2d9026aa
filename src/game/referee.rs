//! What follows by itself from a command or a photo. It goes into the same entry, so one Undo takes back both.

use super::{field, moves, scenario};
use crate::record::{Event, State};
use crate::rules::{Effect, Key, Needs, Resolution, Unprompted};
use crate::table::{Change, Correction};
use crate::units::UnitId;

/// More than a roll or a photo ever calls for.
const MOST_SURE_ROLLS: usize = 32;

struct Referee {
    state: State,
    events: Vec<Event>,
}

/// The events, and then those that they bring about.
pub(super) fn followed_up(before: &State, events: Vec<Event>) -> Vec<Event> {
    let is_play = |event: &Event| {
        matches!(event, Event::Resolution(_) | Event::Effects(_) | Event::Frame(_) | Event::Correction(_))
    };
    if before.forces.is_none() || !events.iter().any(is_play) {
        return events;
    }
    let mut referee = Referee { state: before.after(&events), events };
    if referee.state.turn().is_some() {
        referee.recheck_moves();
        referee.count_losses(before);
        referee.look_round(before);
        referee.settle_what_is_owed();
    }
    referee.record(scenario::ending(before, &referee.state));
    referee.events
}

impl Referee {
    fn record(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.state.apply(&event);
            self.events.push(event);
        }
    }

    fn take(&mut self, done: Option<Unprompted>) {
        let Unprompted { effects, told } = done.unwrap_or_default();
        self.record(
            (!effects.is_empty())
                .then_some(Event::Effects(effects))
                .into_iter()
                .chain(told.into_iter().map(Event::Warned)),
        );
    }

    fn resolution(&self) -> Option<&Resolution> {
        if let Some(Event::Resolution(resolution)) = self.events.first() { Some(resolution) } else { None }
    }

    /// Moves that were made before the roll that decides how long they may be: their own dice, or a test to act at all.
    fn recheck_moves(&mut self) {
        let (Some(Resolution { order, effects, .. }), Some(rules)) = (self.resolution(), &self.state.rules) else {
            return;
        };
        let is_acting = order.unit.is_some_and(|unit| self.state.battle.marker(unit, Key::Active).is_some());
        let needs = rules.ruleset().action(order.action).map(|spec| spec.needs);
        let marked =
            effects.iter().filter_map(|effect| if let Effect::Mark { unit, .. } = effect { Some(*unit) } else { None });
        let units = marked.filter(|_| {
            order.path.is_empty() && (needs == Some(Needs::Path) || (needs == Some(Needs::Unit) && is_acting))
        });
        for unit in std::collections::BTreeSet::from_iter(units) {
            self.record(moves::recheck(&self.state, unit));
        }
    }

    fn count_losses(&mut self, before: &State) {
        let units = self.state.troops.all().map(|unit| unit.id).filter(|_| self.resolution().is_none());
        let is_new = |unit: &UnitId| self.state.is_a_casualty(*unit) && !before.is_a_casualty(*unit);
        let lost = Vec::from_iter(units.filter(is_new));
        // One who is taken for the man that the dice killed is no further loss.
        let is_exchange = self
            .events
            .iter()
            .any(|event| matches!(event, Event::Frame(_) | Event::Correction(Correction::Swap { .. })));
        self.take(
            field(&self.state).filter(|_| !lost.is_empty() && !is_exchange).map(|field| field.after_losses(&lost)),
        );
    }

    fn look_round(&mut self, before: &State) {
        let has_moved = |event: &Event| match event {
            Event::Frame(frame) => frame.changes.iter().any(|change| matches!(change, Change::Moved { .. })),
            event => matches!(event, Event::Correction(Correction::Move { .. })),
        };
        let has_gone_on = before.turn() != self.state.turn() && self.resolution().is_none();
        if has_gone_on || self.events.iter().any(has_moved) {
            self.take(field(&self.state).map(|field| field.plain_sight()));
        }
    }

    /// A quiet game lets each roll pass, since none could be made up at its end.
    fn settle_what_is_owed(&mut self) {
        for _ in 0..MOST_SURE_ROLLS {
            let Some(field) = field(&self.state) else { return };
            let done = match self.state.is_quiet() && self.resolution().is_none() {
                true => field
                    .advice()
                    .owed()
                    .first()
                    .and_then(|(_, it)| field.waive(it))
                    .map(|effects| Unprompted { effects, told: Vec::new() }),
                false => field.sure_roll(),
            };
            if done.is_none() {
                return;
            }
            self.take(done);
        }
    }
}
