//! Objectives, the turn limit and the score, and a game that is quiet or over.

use super::act::Play;
use super::block::{Block, Panel, Style, buttons, control, field, fold, inked, lead, note, text};
use super::{Board, questions};
use crate::game::{Awaited, Command};
use crate::overlay::Ink;
use crate::rules::Victory;
use crate::units::counted;

/// It heads every panel of play.
pub fn score(board: &Board) -> Option<Block> {
    let state = &board.view.state;
    let is_shown = state.turn().is_some() || state.rules.is_none();
    state.tell_score().filter(|_| is_shown).map(|score| inked(Style::Strong, score, Ink::Good))
}

pub fn settings(board: &Board) -> Block {
    let state = &board.view.state;
    let (objectives, victory) = state.scenario().map(|it| (it.objectives.len(), it.victory)).unwrap_or_default();
    let choice = |label: &str, counts: &[u32], own: u32, with: &dyn Fn(u32) -> Victory, none: &str| {
        let counts = std::collections::BTreeSet::from_iter(counts.iter().copied().chain([own]));
        let option = |count: u32| {
            control(if count == 0 { none.into() } else { count.to_string() }, Command::SetVictory(with(count)))
                .chosen(count == own)
        };
        Block::Choice { label: label.into(), controls: counts.into_iter().map(option).collect() }
    };
    let (points, turns) = ([0, 1, 2, 3, 4, 5, 10], [0, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20]);
    let mut blocks = vec![
        buttons([control(format!("Place objectives ({objectives} so far)"), Play::Await(Awaited::Objective))]),
        choice(
            "Turns",
            &turns,
            victory.turns.unwrap_or(0),
            &|it| Victory { turns: (it > 0).then_some(it), ..victory },
            "No limit",
        ),
        choice(
            "Points for an objective",
            &points,
            victory.objective,
            &|objective| Victory { objective, ..victory },
            "0",
        ),
        choice("Points for a squad", &points, victory.squad, &|squad| Victory { squad, ..victory }, "0"),
        choice("Points for a base", &points, victory.base, &|base| Victory { base, ..victory }, "0"),
        field("Held from", victory.reach.plainly(board.unit), control("Set", Play::TypedReach(victory))),
        note(state.tell_points().join("\n")),
    ];
    blocks.push(buttons([
        control("Just record, and ask nothing", Command::Quiet(true)),
        control("End the game", Command::End(true)),
    ]));
    let has_sides = state.forces.as_ref().is_some_and(|forces| !forces.units.is_empty());
    fold("Objectives and the end", blocks.into_iter().filter(|_| has_sides))
}

pub fn placing(board: &Board) -> Panel {
    let scenario = board.view.state.scenario().unwrap_or_default();
    let reach = scenario.victory.reach.plainly(board.unit);
    let body = vec![
        text(Style::Heading, crate::units::sentence(counted(scenario.objectives.len(), "objective"))),
        lead(board.point("the table to place one, or one to take it away")),
        note(format!("A side holds one while it has a base within {reach}, and the other side has none.")),
    ];
    Panel::new(body, [control("Done", Play::Done).main(true).key("Escape")])
}

/// In place of the turn's panel, if the game is quiet or over.
pub fn at_rest(board: &Board) -> Option<Panel> {
    let (view, state) = (board.view, &board.view.state);
    if state.is_quiet() {
        let body = vec![text(Style::Heading, "Recording"), lead("Play on. Nothing is asked until the end.")];
        return Some(Panel::new(
            body,
            [control("Referee again", Command::Quiet(false)), control("End the game", Command::End(true))],
        ));
    }
    state.ending.as_ref()?;
    let mut body = vec![text(Style::Heading, "The game is over"), text(Style::Plain, state.tell_points().join("\n"))];
    body.extend(questions::all(view).into_iter().chain([questions::turn_back(view)]));
    Some(Panel::new(body, [control("Play on", Command::End(false))]))
}
