//! Cuts a game's entries into scenes: one for each photo and each step of a turn, or several to a scene in a long game.

use super::selection::Selection;
use crate::record::{Entry, Event, Log};
use crate::rules::{Effect, Turn};
use crate::table::{Change, Correction};
use crate::units::EntryId;

/// The entries of one scene, which run to the first of the next.
#[derive(Default)]
pub struct Stretch {
    pub first: EntryId,
    pub turn: Option<Turn>,
    /// How much happens in it.
    weight: usize,
    has_frame: bool,
    is_unplaced: bool,
    /// Someone chose its picture, by going to a new place for it or by writing or drawing on it.
    is_chosen: bool,
}

/// How many scenes there may be.
#[derive(Clone, Copy)]
pub struct Room {
    pub usual: usize,
    /// If that is what it takes to show every chosen picture.
    pub most: usize,
}

pub fn stretches(game: &Log, selection: &Selection, room: Room) -> Vec<Stretch> {
    let (set_out, captions) = (end_of_setting_out(game), &game.state().captions);
    // An entry belongs to the step that was under way before it, since a shot may end the turn.
    let (mut stretches, mut turn) = (vec![Stretch::default()], None::<Turn>);
    game.replay(|entry, state| {
        let after = state.turn();
        let turn = std::mem::replace(&mut turn, after).or(after);
        let frame = entry.frame().filter(|frame| !selection.skips(frame));
        let (has_frame, is_unplaced) = (frame.is_some(), frame.is_some_and(|it| it.unplaced));
        let is_from_new_place = has_frame && entry.id > set_out && matches!(entry.events[0], Event::Calibration(_));
        let is_chosen = is_unplaced
            || is_from_new_place
            || captions.contains_key(&entry.id)
            || frame.is_some_and(|it| game.state().edits.contains_key(&it.picture) && it.picture.0 == entry.id.0);
        let next = Stretch { first: entry.id, turn, weight: weight(entry), has_frame, is_unplaced, is_chosen };
        let step = |turn: Option<Turn>| turn.map(|it| (it.number, it.side, it.step));
        let keeps_apart = |last: &Stretch| last.is_unplaced || (last.is_chosen && is_chosen);
        let last = stretches.len() - 1;
        match &mut stretches[last] {
            _ if next.weight == 0 && !has_frame && !is_chosen => {}
            last if last.weight == 0 && !last.has_frame => *last = Stretch { first: last.first, ..next },
            last if entry.id <= set_out && !last.is_chosen && !is_chosen => last.weight += next.weight,
            last if !(has_frame || keeps_apart(last)) && step(last.turn) == step(turn) => {
                (last.weight, last.is_chosen) = (last.weight + next.weight, last.is_chosen || is_chosen)
            }
            _ => stretches.push(next),
        }
    });
    while stretches.len() > room.usual {
        // The quietest neighbours join first, within one turn if they can. The deployment keeps its own scene.
        let cost = |index: usize| {
            let (a, b) = (&stretches[index - 1], &stretches[index]);
            let crosses_turns = a.turn.map(|it| it.number) != b.turn.map(|it| it.number);
            (a.is_chosen || b.is_unplaced, crosses_turns, a.weight.min(b.weight) > 0, a.weight + b.weight)
        };
        match (2..stretches.len()).map(|index| (cost(index), index)).min() {
            Some(((loses_a_picture, ..), index)) if !loses_a_picture || stretches.len() > room.most => {
                let joined = stretches.remove(index);
                stretches[index - 1].weight += joined.weight;
                stretches[index - 1].is_chosen = joined.is_chosen;
            }
            _ => break,
        }
    }
    stretches
}

/// The picture that completes the deployment: the first with troops in it, or the last before turn 1 that adds several.
fn end_of_setting_out(game: &Log) -> EntryId {
    let (mut last, has_turns) = (None, game.state().turn().is_some());
    game.replay(|entry, state| {
        let changes = entry.frame().into_iter().flat_map(|frame| &frame.changes);
        let appeared = changes.filter(|change| matches!(change, Change::Appeared { .. })).count();
        if state.turn().is_none() && appeared > 0 && (last.is_none() || (has_turns && appeared > 1)) {
            last = Some(entry.id);
        }
    });
    last.unwrap_or_default()
}

fn weight(entry: &Entry) -> usize {
    let shows =
        |change: &&Change| matches!(change, Change::Moved { .. } | Change::Missing { .. } | Change::Appeared { .. });
    let of_event = |event: &Event| match event {
        Event::Frame(frame) => frame.changes.iter().filter(shows).count(),
        Event::Resolution(_) => 3,
        Event::Effects(effects) => effects.iter().filter(|it| matches!(it, Effect::Lose { .. })).count(),
        Event::Correction(Correction::Add { .. } | Correction::Move { .. } | Correction::Remove { .. }) => 1,
        _ => 0,
    };
    entry.events.iter().map(of_event).sum()
}
