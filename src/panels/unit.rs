//! The chosen unit: what it can do, its markers, and the ways to put it right.

use super::act::Play;
use super::block::{Panel, Style, buttons, control, fold, inked, lead, note};
use super::{Board, facts, questions};
use crate::game::{Awaited, Command};
use crate::overlay::Ink;
use crate::rules::Order;
use crate::units::UnitId;

pub fn panel(board: &Board, awaited: &Awaited, unit: UnitId) -> Panel {
    let (view, state) = (board.view, &board.view.state);
    let mut body =
        Vec::from_iter(view.has_forces().then(|| inked(Style::Heading, state.name(unit), Ink::side(state.side(unit)))));
    body.extend(view.describe(unit).map(note));
    body.extend(view.condition(unit).map(|words| inked(Style::Plain, words, Ink::Accent)));
    body.push(questions::reminder(view));
    if !view.commands(unit) {
        return Panel::cancellable(body);
    }
    let offers = view.offers(Some(unit));
    let usual = if view.has_forces() { offers.lead.clone() } else { board.point("the target's base") };
    body.push(lead(board.prompt(awaited).unwrap_or(usual)));
    body.push(buttons((!view.has_forces()).then(|| control("Remove this ring", Command::Drop(unit)))));
    let sides = state.troops.get(unit).map_or([1.0; 2], |it| it.base.footprint.size_in);
    let may_be_two =
        (1.6..2.5).contains(&(sides[0] / sides[1]).max(sides[1] / sides[0])) && sides[0].min(sides[1]) < 1.4;
    body.push(buttons(may_be_two.then(|| control("It is two bases", Play::Conclude(Command::Split(unit))))));
    let Some(rules) = &state.rules else { return Panel::cancellable(body) };

    let offer = |(words, order): &(String, Order)| {
        control(words, Play::Begin(order.clone())).chosen(awaited.order() == Some(order))
    };
    let set_down = view.has_passengers(unit).then(|| control("Set down its passengers", Command::SetDown(unit)));
    body.push(buttons(offers.now.iter().map(offer).chain(set_down)));
    body.extend(view.no_premeasuring.then(|| note("No pre-measuring: nothing is shown until a shot is declared.")));
    let really = Play::Await(Awaited::Really { unit, among: Vec::new() });
    body.push(buttons(view.has_forces().then(|| control("This is really…", really))));
    body.push(fold("Other actions", [buttons(offers.other.iter().map(offer))]));
    let lost = state.battle.is_lost(unit);
    let corrections = [
        Some(control("Set its front", Play::Await(Awaited::Front(unit)))),
        Some(control(if lost { "Still fighting" } else { "A casualty" }, Command::SetLost { unit, lost: !lost })),
        (!board.is_sample).then(|| control("It has moved", Play::Await(Awaited::Place(unit)))),
        Some(control("Take it off the table", Command::TakeOff(unit))),
    ];
    let markers = facts::markers(view, rules, unit);
    body.push(fold("Markers and corrections", markers.chain([buttons(corrections.into_iter().flatten())])));
    Panel::cancellable(body)
}
