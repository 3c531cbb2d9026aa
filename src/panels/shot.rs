//! A range by itself, an action under way, and its result.

use super::act::{Act, Play};
use super::block::{Block, Control, Panel, Style, buttons, card, control, field, fold, inked, lead, note, text};
use super::selection::Selection;
use super::{Board, dice, facts, questions, range, rules, turn, weapons};
use crate::game::{ActionView, Command, Dispute, Reading};
use crate::overlay::Ink;
use crate::rules::{Action, CloseCall, FactLine, Needs, Order, Proposal, Resolution, Ruling};
use crate::units::{Length, UnitId, counted, sentence};

fn verdict() -> Control {
    control("Verdict picture", Act::Verdict)
}

/// In a game that only measures.
pub fn reading(board: &Board, reading: &Reading) -> Panel {
    let mut body = range::measured(board, reading);
    body.extend(range::squads(board).into_iter().chain([weapons::open(board)]));
    body.extend(rules::while_free(board).into_iter().chain(range::basis(board, reading)));
    body.push(note(board.point("two other bases to measure again")));
    Panel::new(body, [control("Done", Play::Cancel).key("Escape"), verdict().main(true)])
}

pub fn action(board: &Board, selection: &Selection, action: &ActionView) -> Panel {
    let (proposal, reading) = (&action.proposal, board.view.reading.as_ref());
    let mut body = Vec::from_iter(board.view.has_forces().then(|| text(Style::Strong, &proposal.title)));
    body.extend(reading.into_iter().flat_map(|reading| range::measured(board, reading)));
    body.extend(
        (action.needs == Needs::Path).then(|| lead(board.point("along its path, or roll first for how far it may go"))),
    );
    let editors =
        |lines: Vec<&FactLine>| Vec::from_iter(lines.into_iter().map(|line| facts::overruling(proposal, line)));
    let [at_hand, more] = proposal.facts_to_show().map(editors);
    body.extend(
        proposal.close_call.as_ref().map_or_else(|| vec![odds(&proposal.ruling)], |it| dispute(proposal, it, reading)),
    );
    body.extend(proposal.warnings.iter().map(|warning| inked(Style::Note, sentence(warning), Ink::Accent)));
    body.extend(
        at_hand.into_iter().chain(reasons(&proposal.ruling).into_iter().filter(|_| proposal.close_call.is_none())),
    );
    let is_assumed = reading.is_some_and(|reading| !reading.sight_measured);
    body.extend(is_assumed.then(|| note("Sight and cover are not measured: judge them by eye.")));
    body.extend(allotting(board, proposal).into_iter().chain(range::squads(board)));
    body.push(fold("Overrule something else", more));
    let as_measured = proposal.order.as_measured().map(|order| control("Back to as measured", Command::Declare(order)));
    body.push(buttons(as_measured.into_iter().chain(reading.map(|_| verdict()))));
    body.extend(rules::while_free(board));
    body.extend(reading.into_iter().flat_map(|reading| range::basis(board, reading)));
    Panel { body, foot: dice::controls(board, action, selection), is_idle: false }
}

/// The defender moves a model to the front of those who take the hits.
fn allotting(board: &Board, proposal: &Proposal) -> Option<Block> {
    let choice = |(place, &unit): (usize, &UnitId)| {
        let first_hit =
            [unit].into_iter().chain(proposal.order.first_hit.iter().copied().filter(|it| *it != unit)).collect();
        let order = Order { first_hit, ..proposal.order.clone() };
        control(board.view.state.name(unit), Command::Declare(order)).chosen(place == 0)
    };
    let controls = proposal.caught.iter().enumerate().map(choice).collect();
    (proposal.may_allot && proposal.ruling.dice.is_some())
        .then(|| Block::Choice { label: "Hits fall first on".into(), controls })
}

fn odds(ruling: &Ruling) -> Block {
    if let Some(refusal) = &ruling.refusal {
        return card([inked(Style::Heading, "Not allowed", Ink::Bad), text(Style::Plain, sentence(refusal))]);
    }
    let figure = ruling.figure().map(|(figure, beside)| Block::Figure { figure, beside, ink: None });
    card(figure.into_iter().chain([text(Style::Strong, sentence(&ruling.need))]))
}

/// They come after the facts that players overrule most, which a small screen must show.
fn reasons(ruling: &Ruling) -> [Block; 2] {
    let reasons = ruling.modifiers.iter().map(ToString::to_string).chain(ruling.notes.iter().map(sentence));
    [note(Vec::from_iter(reasons).join("\n")), house_values(&ruling.house)]
}

/// Folded, since an Ostfront shot rests on so many that they would crowd out the dice.
fn house_values(values: &[String]) -> Block {
    let title = format!("{}, not the author's", counted(values.len(), "house value"));
    fold(title, values.iter().map(|value| note(sentence(value))))
}

fn dispute(proposal: &Proposal, call: &CloseCall, reading: Option<&Reading>) -> Vec<Block> {
    let limit = call.limit.plainly(proposal.situation.ruleset.unit());
    let case = |((_, ruling), (over, side)): (&(Length, Ruling), (bool, &str))| {
        let agree = control(format!("Agree: {side} {limit}"), Command::Settle(Dispute::Agreed { over }));
        card([text(Style::Plain, format!("If {side}: {}", ruling.briefly())), buttons([agree])])
    };
    let mut blocks = vec![inked(Style::Heading, "Too close to call", Ink::Bad)];
    blocks.extend(call.whose(proposal.situation.ruleset.unit()).map(|whose| text(Style::Strong, whose)));
    blocks.extend(call.cases.iter().zip([(false, "under"), (true, "over")]).map(case));
    blocks.push(field("The tape says", &limit, control("Use it", Play::TypedTape)));
    let is_sharp = reading.is_none_or(|reading| reading.too_rough.is_none());
    blocks.push(buttons(is_sharp.then(|| control("Roll off for it", Command::Settle(Dispute::RollOff)))));
    blocks
}

pub fn result(board: &Board, resolution: &Resolution) -> Panel {
    let view = board.view;
    let mut body = Vec::from_iter(view.has_forces().then(|| text(Style::Strong, &resolution.title)));
    body.extend(resolution.summary.iter().take(1).map(|first| inked(Style::Heading, first, Ink::Accent)));
    body.extend(resolution.summary.iter().skip(1).map(|line| text(Style::Strong, line)));
    // The face of an order die only stands for its colour.
    body.extend(dice::thrown(&resolution.throws).into_iter().filter(|_| resolution.order.action != Action::Draw));
    body.extend(view.afterwards.iter().map(|line| text(Style::Plain, line)));
    let (owed, roll) = turn::owed(board, &view.advice().unwrap_or_default());
    body.extend(owed.into_iter().chain(questions::of_moves(view)).chain([turn::to_stops(board)]));
    body.extend(view.rulings.iter().map(|ruling| note(format!("Ruled: {ruling}"))));
    body.extend([note(resolution.terms(board.unit)), house_values(&resolution.house)]);
    body.push(turn::orders(view, resolution.follow_ups.iter().filter(|(_, order)| !view.state.battle.is_due(order))));
    let can_finish = view.can_finish_move() && !board.has_camera && view.state.stops().next().is_none();
    body.push(buttons(can_finish.then(|| control("Put it at the end of the path", Command::FinishMove))));
    let play_on = control("Play on", Play::Done).main(roll.is_none()).key(" ").key("Escape");
    Panel::new(body, resolution.has_picture().then(verdict).into_iter().chain([play_on]).chain(roll))
}
