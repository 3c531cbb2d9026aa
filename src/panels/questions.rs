//! The open questions, and putting a name right. Play goes on with the camera's guess meanwhile.

use super::Board;
use super::act::Play;
use super::block::{Block, Panel, Style, buttons, card, control, inked, lead, note, text};
use crate::game::{Answer, Awaited, Command, Offer, Query, Topic, View};
use crate::overlay::Ink;
use crate::units::{UnitId, counted};

/// More names than this would bury the nearest.
const MOST_NAMES: usize = 8;

pub fn all(view: &View) -> Vec<Block> {
    let heading = (!view.questions.is_empty()).then(|| text(Style::Strong, counted(view.questions.len(), "question")));
    let sweeping = buttons(view.sweeping_answers().into_iter().map(|(words, command)| control(words, command)));
    let each = view.questions.iter().enumerate().map(question);
    heading.into_iter().chain([sweeping]).chain(each).chain(view.offer.iter().map(offer)).collect()
}

/// Those about moves that are too long, which a roll may just have raised.
pub fn of_moves(view: &View) -> impl Iterator<Item = Block> {
    view.questions.iter().enumerate().filter(|(_, query)| query.topic == Topic::Move).map(question)
}

/// For a panel that would otherwise hide them.
pub fn reminder(view: &View) -> Block {
    let words = || format!("See {}", counted(view.questions.len(), "open question"));
    buttons((!view.questions.is_empty()).then(|| control(words(), Play::Done)))
}

/// The look-alikes of a base that was added or removed.
pub fn offer(offer: &Offer) -> Block {
    card([text(Style::Plain, offer.question()), buttons(offer.answers().map(|(words, it)| control(words, it)))])
}

fn question((place, query): (usize, &Query)) -> Block {
    let [as_guessed, otherwise] = query.answers();
    let wrong_man = Play::Await(Awaited::Really { unit: query.units()[0], among: query.units() });
    let answers = [
        Some(control(as_guessed, query.answer(Answer::AsGuessed))),
        Some(control(otherwise, query.answer(Answer::Otherwise))),
        (query.topic != Topic::Swap).then(|| control("Wrong man", wrong_man)),
        Some(control("Skip", query.answer(Answer::Skip))),
    ];
    let blocks = vec![inked(Style::Plain, &query.words, Ink::side(query.side)), buttons(answers.into_iter().flatten())];
    Block::Card { blocks, question: Some(place) }
}

/// `unit` is either a base with the wrong name, or a name that has lost its base.
pub fn really(board: &Board, unit: UnitId, among: &[UnitId]) -> Panel {
    let (state, name) = (&board.view.state, board.view.state.name(unit));
    let is_on_table = |unit: UnitId| state.troops.get(unit).is_some_and(|it| it.is_on_table());
    let other = |&other: &UnitId| {
        let instead = Awaited::Really { unit: other, among: among.into() };
        control(state.name(other), Play::Await(instead)).chosen(other == unit)
    };
    let mut body =
        vec![text(Style::Heading, "Who is who?"), buttons(among.iter().filter(|_| among.len() > 1).map(other))];
    if is_on_table(unit) {
        let unseen = Vec::from_iter(board.view.might_really_be(unit).into_iter().take(MOST_NAMES).map(|is| {
            let words = format!("{}, {}", state.name(is), if is_on_table(is) { "out of view" } else { "gone" });
            control(words, Play::Conclude(Command::Really { base: unit, is }))
        }));
        body.push(lead(format!("Who is \"{name}\" really? {}", board.point("the ring that has his name"))));
        body.extend((!unseen.is_empty()).then(|| text(Style::Strong, "Or one who is out of view, or gone")));
        let has_moved = state.troops.get(unit).is_some_and(|it| it.came_from.is_some());
        body.extend([
            buttons(unseen),
            buttons(has_moved.then(|| control("A new man", Play::Conclude(Command::NewMan(unit))))),
            note("The replay is put right too, from the photo in which they were mixed up."),
        ]);
    } else {
        let answer = |(words, answer)| {
            let questions = state.questions.iter().copied().filter(|question| question.concerns(unit)).collect();
            control(words, Play::Conclude(Command::Answer { questions, answer }))
        };
        body.push(lead(board.point(format_args!("the base that is really {name}"))));
        body.push(buttons(
            [("He is a casualty", Answer::AsGuessed), ("He is still there", Answer::Otherwise)].map(answer),
        ));
    }
    Panel::cancellable(body)
}

/// While a turn that a move passed can still be given back.
pub fn turn_back(view: &View) -> Block {
    let back = view.state.battle.turn_back().map(|(turn, _)| format!("No, it is still {}", view.state.tell_turn(turn)));
    buttons(back.map(|words| control(words, Command::TurnBack)))
}
