//! The panel between shots: whose turn it is, what is owed, and what may be done.

use super::act::Play;
use super::block::{Block, Control, Panel, Style, buttons, control, fold, inked, lead, note, text};
use super::{Board, Pointer, dice, questions, range, rules, scenario, weapons};
use crate::game::{Command, Player, Secret, View};
use crate::overlay::Ink;
use crate::rules::{Advice, Order};

const MOST_TOLD: usize = 4;
/// Of each side. Each that is given makes room for another.
const MOST_ORDERS: usize = 8;

/// Without those that are the other side's to give.
pub fn orders<'a>(view: &View, orders: impl IntoIterator<Item = &'a (String, Order)>) -> Block {
    let own = orders.into_iter().filter(|(_, order)| order.unit.is_none_or(|unit| view.commands(unit)));
    buttons(own.map(|(words, order)| control(words, Play::Begin(order.clone()))))
}

/// Either side may make or waive a roll that is owed. The first is made with one press, by the button that comes with them.
pub fn owed(board: &Board, advice: &Advice) -> (Vec<Block>, Option<Control>) {
    let skip = |order: &Order| control("Skip", Command::Waive(order.clone()));
    let (first, roll) = advice.owed().first().and_then(|it| dice::at_once(board, it, Some(skip(&it.1)))).unzip();
    let rest = advice.owed().iter().skip(usize::from(first.is_some()));
    let rest = rest.map(|(words, order)| buttons([control(words, Play::Begin(order.clone())), skip(order)]));
    (first.into_iter().chain(rest).collect(), roll)
}

/// For a game in which no picture would show them put there.
pub fn to_stops(board: &Board) -> Block {
    let is_wanted = board.view.state.stops().next().is_some() && !board.has_camera && !board.is_sample;
    buttons(is_wanted.then(|| control("They are where it shows", Command::PutAtStops)))
}

pub fn panel(board: &Board) -> Panel {
    let (view, player) = (board.view, board.view.player());
    let Some(mut advice) = view.advice().filter(|_| view.has_forces()) else { return with_no_forces(board) };
    let is_ours = player != Player::Watcher && advice.side.is_none_or(|side| player.plays(side));
    let main = advice.take_main_order().filter(|_| is_ours);
    let mut body = vec![inked(Style::Heading, &advice.heading, Ink::side(advice.side))];
    body.push(match player {
        _ if is_ours || advice.due > 0 => lead(&advice.lead),
        Player::Watcher => text(Style::Plain, format!("You are watching. {}", board.point("a unit to see who it is"))),
        _ => text(Style::Plain, "It is the other side's turn."),
    });
    let of_side = |side| {
        let is_its = move |(_, order): &&(String, Order)| order.unit.and_then(|unit| view.state.side(unit)) == side;
        advice.orders[advice.due..].iter().filter(is_its).take(MOST_ORDERS)
    };
    let (owed, mut roll) = owed(board, &advice);
    body.extend(owed);
    match main.as_ref().filter(|_| roll.is_none()).and_then(|main| dice::at_once(board, main, None)) {
        Some((card, button)) => {
            body.push(card);
            roll = Some(button);
        }
        None => body.push(orders(view, &main)),
    }
    body.extend([
        orders(view, [None, Some(0), Some(1)].into_iter().flat_map(of_side)),
        to_stops(board),
        questions::turn_back(view),
    ]);
    body.push(text(Style::Plain, advice.lines.join("\n")));
    body.extend(questions::all(view));
    body.push(note(view.just_now[..view.just_now.len().min(MOST_TOLD)].join("\n")));
    body.extend([for_a_whole_side(view), scenario::settings(board)]);
    let next = control(&advice.next, Command::NextStep).main(is_ours && roll.is_none());
    Panel::new(body, [next].into_iter().chain(roll))
}

fn for_a_whole_side(view: &View) -> Block {
    fold("Actions for a whole side", [orders(view, &view.offers(None).other)])
}

fn with_no_forces(board: &Board) -> Panel {
    let mut body =
        vec![text(Style::Heading, "Measure a shot"), lead(board.point("the shooter's base, then the target's"))];
    body.extend(
        board.base_size.into_iter().flat_map(|size| [text(Style::Strong, range::width(size)), range::sizes(size)]),
    );
    body.extend(board.view.offer.iter().map(questions::offer));
    let zoom = if board.pointer == Pointer::Mouse { "Scroll" } else { "Pinch" };
    body.push(note(format!("Any base will do, ringed or not. {zoom} to zoom.")));
    body.push(weapons::open(board));
    body.extend(rules::while_free(board).into_iter().chain([for_a_whole_side(board.view), scenario::settings(board)]));
    Panel::new(body, [])
}

pub fn secret(Secret { heading, choices }: Secret) -> Panel {
    let choices = choices.into_iter().map(|(name, commands)| control(name, Play::Secretly(Box::new(commands))));
    Panel::cancellable(vec![text(Style::Heading, heading), note("It lies face down until its step."), buttons(choices)])
}
