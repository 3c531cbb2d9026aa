//! How far Undo and Redo reach. They are for play, and never take the set-up away from under it.

use super::{Game, Player};
use crate::record::{Entry, Event};
use crate::rules::{Effect, TurnStep};

impl Game {
    pub(super) fn undoable(&self, player: Player) -> Option<&Entry> {
        self.log.undoable().filter(|entry| self.is_in_reach(entry, player))
    }

    pub(super) fn redoable(&self, player: Player) -> Option<&Entry> {
        self.log.redoable().filter(|entry| player == Player::Table || !arranges(entry))
    }

    /// How the table is arranged is the table's own to take back, and what play began with stays.
    fn is_in_reach(&self, entry: &Entry, player: Player) -> bool {
        let (before, since) = self.log.entries().split_at(self.log.entries().partition_point(|it| it.id < entry.id));
        let any = |entries: &[Entry], is: fn(&Event) -> bool| entries.iter().flat_map(|it| &it.events).any(is);
        let has_table = any(before, |event| matches!(event, Event::Calibration(_)));
        // An empty table that the players keep later follows its own frame.
        let ends_set_up = matches!(entry.events[..], [Event::EmptyTable { .. }])
            && before.last().is_some_and(|last| last.frame().is_none());
        let is_played_on = || any(since, is_a_turn) && !any(before, is_a_turn);
        has_table && !ends_set_up && (!arranges(entry) || (player == Player::Table && !is_played_on()))
    }
}

fn arranges(entry: &Entry) -> bool {
    use Event::*;
    entry
        .events
        .iter()
        .any(|it| matches!(it, Terrain(_) | Bases(_) | EmptyTable { .. } | Rules(_) | MeasureOnly | Forces(_)))
}

fn is_a_turn(event: &Event) -> bool {
    let is_play = |effect: &Effect| matches!(effect, Effect::Turn { turn } if turn.step != TurnStep::Deploy);
    matches!(event, Event::Effects(effects) if effects.iter().any(is_play))
}
