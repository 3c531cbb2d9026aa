//! Setting out what a game is played for, and ending it.

use super::Result;
use crate::record::{Ending, Event, Scenario, State};
use crate::rules::Victory;
use crate::units::TablePoint;

const MOST_OBJECTIVES: usize = 12;
/// A tap this near an objective is meant for it.
const ON_IT_IN: f64 = 1.5;

pub(super) fn set_victory(state: &State, victory: Victory) -> Vec<Event> {
    vec![Event::Scenario(Scenario { victory, ..state.scenario().unwrap_or_default() })]
}

pub(super) fn toggle_objective(state: &State, at: TablePoint) -> Result<Vec<Event>> {
    let mut scenario = state.scenario().unwrap_or_default();
    let size = state.calibration.as_ref().filter(|it| it.has_table_edges()).map(|it| it.size_in());
    match scenario.objectives.iter().position(|it| it.distance_to(at) < ON_IT_IN) {
        _ if state.ending.is_some() => return Err("the game is over; press Play on first".into()),
        Some(place) => _ = scenario.objectives.remove(place),
        None if size.is_some_and(|[width, depth]| !(0.0..=width).contains(&at.x) || !(0.0..=depth).contains(&at.y)) => {
            return Err("that is off the table; choose a place on it".into());
        }
        None if scenario.objectives.len() >= MOST_OBJECTIVES => {
            return Err(format!("there is a limit of {MOST_OBJECTIVES} objectives; take one away first").into());
        }
        None => scenario.objectives.push(at),
    }
    Ok(vec![Event::Scenario(scenario)])
}

pub(super) fn end(state: &State) -> Event {
    Event::Ended(Some(Ending { holders: state.holders() }))
}

/// The game ends as its last turn passes or a side is wiped out, and goes on again if that is taken back.
pub(super) fn ending(before: &State, now: &State) -> Option<Event> {
    let limit = now.scenario()?.victory.turns;
    let is_late = |state: &State| state.turn().zip(limit).is_some_and(|(turn, last)| turn.number > last);
    let is_over =
        |state: &State| is_late(state) || (state.turn().is_some() && (0..2).any(|side| state.is_wiped_out(side)));
    match (is_over(before), is_over(now), &now.ending) {
        // The move that showed the turn to be over is no part of it.
        (false, true, None) => Some(end(if is_late(now) { before } else { now })),
        (true, false, Some(_)) => Some(Event::Ended(None)),
        _ => None,
    }
}
