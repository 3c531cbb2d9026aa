//! The panels between shots: the turn with its questions, and the chosen unit.

use crate::game::terms::Order;
use crate::game::{Answer, Awaited, Command, Offer, Player, Query, Secret, Topic, View};
use crate::overlay::Ink;
use crate::serve::act::Play;
use crate::serve::place::{Board, Place};
use crate::serve::screen::{Block, Screen, Style, buttons, control, fold, inked, lead, text};
use crate::units::UnitId;

const MOST_TOLD: usize = 4;

/// Without those that are the other side's to give.
pub fn order_buttons<'a>(view: &View, orders: impl IntoIterator<Item = &'a (String, Order)>) -> Block {
    let own = orders.into_iter().filter(|(_, order)| order.unit.is_none_or(|unit| view.commands(unit)));
    buttons(own.map(|(words, order)| control(words, Play::Begin(order.clone()))))
}

/// Either side may make or waive a roll that is owed.
pub fn owed(due: &[(String, Order)]) -> impl Iterator<Item = Block> {
    due.iter().map(|(words, order)| {
        buttons([control(words, Play::Begin(order.clone())), control("Skip", Command::Waive(order.clone()))])
    })
}

pub fn idle(screen: &mut Screen, board: &Board, place: &Place) {
    let (view, body) = (board.view(), &mut screen.body);
    if let Some(prompt) = place.focus.awaited.prompt() {
        body.push(lead(prompt));
        return screen.foot.push(buttons([control("Cancel", Play::Done)]));
    }
    let Some(mut advice) = view.advice().filter(|_| view.has_forces()) else {
        body.push(lead("Tap the shooter's base, then the target's."));
        body.extend(view.offer.iter().map(offer));
        return body.push(text(Style::Note, "Any base will do, ringed or not. Pinch to zoom."));
    };
    let is_ours = board.player != Player::Watcher && advice.side.is_none_or(|side| board.player == Player::Side(side));
    let main = advice.take_main_order().filter(|_| is_ours);
    body.push(inked(Style::Heading, &advice.heading, Ink::side(advice.side)));
    body.push(match board.player {
        _ if is_ours || advice.due > 0 => lead(&advice.lead),
        Player::Watcher => text(Style::Plain, "You are watching. Tap a unit to see who it is."),
        _ => text(Style::Plain, "It is the other side's turn."),
    });
    let (due, offered) = advice.orders.split_at(advice.due);
    body.extend(owed(due).chain([order_buttons(view, offered)]));
    body.push(buttons(view.sweeping_answers().into_iter().map(|(words, command)| control(words, command))));
    body.extend(view.questions.iter().map(question).chain(view.offer.iter().map(offer)));
    let told = advice.lines.iter().chain(view.just_now.iter().take(MOST_TOLD)).cloned();
    body.push(text(Style::Note, told.collect::<Vec<_>>().join("\n")));
    body.push(fold("Actions for a whole side", vec![order_buttons(view, &view.offers(None).other)]));
    let next = control(&advice.next, Command::NextStep).main(is_ours && main.is_none());
    let main = main.map(|(words, order)| control(words, Play::Begin(order)).main(true));
    screen.foot.push(buttons([next].into_iter().chain(main)));
}

fn offer(offer: &Offer) -> Block {
    let answers = offer.answers().map(|(words, command)| control(words, command));
    Block::Card { blocks: vec![text(Style::Plain, offer.question()), buttons(answers)] }
}

fn question(query: &Query) -> Block {
    let [as_guessed, otherwise] = query.answers();
    let wrong_man = Play::Await(Awaited::Really { unit: query.units()[0], among: query.units() });
    let answers = [
        Some(control(as_guessed, query.answer(Answer::AsGuessed))),
        Some(control(otherwise, query.answer(Answer::Otherwise))),
        (query.topic != Topic::Swap).then(|| control("Wrong man", wrong_man)),
        Some(control("Skip", query.answer(Answer::Skip))),
    ];
    let words = inked(Style::Plain, &query.words, Ink::side(query.side));
    Block::Card { blocks: vec![words, buttons(answers.into_iter().flatten())] }
}

pub fn really(screen: &mut Screen, view: &View, unit: UnitId, among: &[UnitId]) {
    let name = view.state.name(unit);
    screen.body.push(lead(&if view.state.troops.get(unit).is_some_and(|unit| unit.is_on_table()) {
        format!("Who is \"{name}\" really? Tap the ring that has his name.")
    } else {
        format!("Tap the base that is really {name}.")
    }));
    let other = |&other: &UnitId| {
        let instead = Awaited::Really { unit: other, among: among.into() };
        control(view.state.name(other), Play::Await(instead)).chosen(other == unit)
    };
    screen.body.push(buttons(among.iter().filter(|_| among.len() > 1).map(other)));
    screen.foot.push(buttons([control("Cancel", Play::Done)]));
}

pub fn unit(screen: &mut Screen, view: &View, place: &Place, unit: UnitId) {
    let body = &mut screen.body;
    screen.foot.push(buttons([control("Cancel", Play::Done)]));
    if !view.has_forces() {
        body.push(lead(if view.commands(unit) { "Tap the target's base." } else { "" }));
        return body.push(buttons([control("Remove this ring", Command::Drop(unit))]));
    }
    body.push(inked(Style::Heading, view.state.name(unit), Ink::side(view.state.side(unit))));
    body.extend(view.describe(unit).map(|words| text(Style::Note, words)));
    body.extend(view.condition(unit).map(|words| inked(Style::Plain, words, Ink::Accent)));
    if !view.commands(unit) {
        return;
    }
    let (offers, awaited) = (view.offers(Some(unit)), &place.focus.awaited);
    body.push(lead(awaited.prompt().unwrap_or(&offers.lead)));
    let offer = |(words, order): &(String, Order)| {
        control(words, Play::Begin(order.clone())).chosen(awaited.order() == Some(order))
    };
    let set_down = view.has_passengers(unit).then(|| control("Set down its passengers", Command::SetDown(unit)));
    body.push(buttons(offers.now.iter().map(offer).chain(set_down)));
    body.extend(
        view.no_premeasuring.then(|| text(Style::Note, "No pre-measuring: nothing is shown until a shot is declared.")),
    );
    let lost = view.state.battle.is_lost(unit);
    let corrections = [
        control("This is really…", Play::Await(Awaited::Really { unit, among: Vec::new() })),
        control("Set its front", Play::Await(Awaited::Front(unit))),
        control(if lost { "Still fighting" } else { "A casualty" }, Command::SetLost { unit, lost: !lost }),
    ];
    body.push(fold("Other actions", vec![buttons(offers.other.iter().map(offer)), buttons(corrections)]));
}

pub fn secret(screen: &mut Screen, Secret { heading, choices }: Secret) {
    let choices = choices.into_iter().map(|(name, commands)| control(name, Play::Secretly(Box::new(commands))));
    screen.body.extend([text(Style::Heading, heading), text(Style::Note, Secret::NOTE), buttons(choices)]);
    screen.foot.push(buttons([control("Cancel", Play::Done)]));
}
