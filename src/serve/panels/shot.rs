//! A range, an action under way, and its result.

use super::turn::{order_buttons, owed};
use crate::game::terms::{
    CloseCall, DIRECTION_SIDES, FactLine, Input, Needs, Order, Proposal, Resolution, Ruling, Sight, Value,
};
use crate::game::{ActionView, Command, Dispute, Reading};
use crate::overlay::Ink;
use crate::serve::act::{Act, InPage, Play};
use crate::serve::place::{Board, Place};
use crate::serve::scene::colour;
use crate::serve::screen::{Block, Control, Screen, Style, buttons, control, field, fold, inked, lead, text};
use crate::units::{Length, LengthUnit, UnitId, sentence, spelt};

/// A longer list of numbers is quicker to type.
const MOST_COUNTS_LISTED: u32 = 12;

fn verdict() -> Control {
    control("Verdict picture", Act::Page(InPage::Verdict))
}

fn ends(board: &Board) -> impl Iterator<Item = (UnitId, &'static str)> {
    board.view().aimed().into_iter().flatten().zip(["shooter", "target"])
}

/// With every reason to doubt it, and the heights that would settle one.
fn range(board: &Board, reading: &Reading) -> Vec<Block> {
    let (figure, beside) = reading.measurement.range.parts(board.unit);
    let mut blocks = vec![Block::Figure { figure, beside, colour: Some(colour(Ink::Accent)) }];
    blocks.extend(
        reading.doubts().map(|doubt| inked(Style::Note, sentence(doubt).replace("click", "tap") + ".", Ink::Bad)),
    );
    for (unit, whose) in ends(board) {
        let stand = |(name, height_in)| control(name, Command::Stand { unit, height_in });
        let footings = board.view().footings(unit, board.unit);
        blocks.extend((!footings.is_empty()).then(|| text(Style::Strong, format!("The {whose} is"))));
        blocks.push(buttons(footings.into_iter().map(stand)));
    }
    let ink = match reading.measurement.sighting.sight {
        Sight::Clear => Ink::Good,
        Sight::Partial => Ink::Accent,
        Sight::Blocked => Ink::Bad,
    };
    blocks.extend(reading.sight_measured.then(|| inked(Style::Plain, sentence(reading.sight(board.unit)), ink)));
    blocks
}

/// What the range rests on, and the ways to better it.
fn basis(board: &Board, reading: &Reading) -> Vec<Block> {
    let assumed = (!reading.sight_measured).then(|| sentence(reading.sight(board.unit)) + ".");
    let mut blocks = vec![text(Style::Note, reading.scale().into_iter().chain(assumed).collect::<Vec<_>>().join(" "))];
    for (unit, whose) in ends(board) {
        let stand = |(name, height_in, is_own)| control(name, Command::Stand { unit, height_in }).chosen(is_own);
        let controls = board.view().heights(unit, board.unit).into_iter().map(stand).collect();
        blocks.push(Block::Choice { label: format!("The {whose} stands"), controls });
    }
    blocks.push(buttons(
        ends(board).map(|(unit, whose)| control(format!("Mend the {whose}'s rim"), Play::Mend(Some(unit)))),
    ));
    blocks
}

/// In a game that only measures.
pub fn reading(screen: &mut Screen, board: &Board, reading: &Reading) {
    screen.body = range(board, reading).into_iter().chain(basis(board, reading)).collect();
    screen.foot.push(buttons([control("Done", Play::Cancel), verdict().main(true)]));
}

pub fn action(screen: &mut Screen, board: &Board, place: &Place, action: &ActionView) {
    let (proposal, reading, body) = (&action.proposal, board.view().reading.as_ref(), &mut screen.body);
    body.extend(board.view().has_forces().then(|| text(Style::Strong, &proposal.title)));
    body.extend(reading.into_iter().flat_map(|reading| range(board, reading)));
    match &proposal.close_call {
        Some(call) => body.extend(dispute(proposal, call, reading)),
        None => body.push(odds(&proposal.ruling)),
    }
    let is_assumed = reading.is_some_and(|reading| !reading.sight_measured);
    body.extend(is_assumed.then(|| text(Style::Note, "Sight and cover are not measured: judge them by eye.")));
    body.extend(
        (action.needs == Needs::Path).then(|| lead("Tap along its path, or roll first for how far it may go.")),
    );
    body.extend(proposal.warnings.iter().map(|warning| inked(Style::Note, sentence(warning), Ink::Accent)));
    body.push(buttons(reading.map(|_| verdict())));
    let unit = proposal.situation.ruleset.unit();
    let editors =
        |lines: Vec<&FactLine>| lines.into_iter().map(|line| fact(&proposal.order, line, unit)).collect::<Vec<_>>();
    let [at_hand, mut more] = proposal.facts_to_show().map(editors);
    more.push(buttons(
        proposal.order.as_measured().map(|order| control("Back to as measured", Command::Declare(order))),
    ));
    body.extend(at_hand.into_iter().chain([fold("Overrule something else", more)]));
    body.extend(reading.into_iter().flat_map(|reading| basis(board, reading)));
    screen.foot = dice(action, place.own_dice);
}

fn odds(ruling: &Ruling) -> Block {
    if let Some(refusal) = &ruling.refusal {
        return Block::Card {
            blocks: vec![inked(Style::Heading, "Not allowed", Ink::Bad), text(Style::Plain, sentence(refusal))],
        };
    }
    let figure = ruling.figure().map(|(figure, beside)| Block::Figure { figure, beside, colour: None });
    let reasons = ruling.modifiers.iter().map(ToString::to_string).chain(ruling.remarks());
    let lines =
        [text(Style::Strong, sentence(&ruling.need)), text(Style::Note, reasons.collect::<Vec<_>>().join("\n"))];
    Block::Card { blocks: figure.into_iter().chain(lines).collect() }
}

fn dispute(proposal: &Proposal, call: &CloseCall, reading: Option<&Reading>) -> Vec<Block> {
    let limit = call.limit.plainly(proposal.situation.ruleset.unit());
    let case = |((_, ruling), (over, side)): (&(Length, Ruling), (bool, &str))| {
        let agree = control(format!("Agree: {side} {limit}"), Command::Settle(Dispute::Agreed { over }));
        Block::Card { blocks: vec![text(Style::Plain, format!("If {side}: {}", ruling.briefly())), buttons([agree])] }
    };
    let mut blocks = vec![inked(Style::Heading, "Too close to call", Ink::Bad)];
    blocks.extend(call.whose(proposal.situation.ruleset.unit()).map(|whose| text(Style::Strong, whose)));
    blocks.extend(call.cases.iter().zip([(false, "under"), (true, "over")]).map(case));
    blocks.push(field("The tape says", &limit, control("Use it", Play::TypedTape)));
    let is_sharp = reading.is_none_or(|reading| reading.too_rough.is_none());
    blocks.push(buttons(is_sharp.then(|| control("Roll off for it", Command::Settle(Dispute::RollOff)))));
    blocks
}

/// Each value that a fact may be given, with its name; none if it is to be typed.
fn values(input: &Input) -> Vec<(String, Value)> {
    match *input {
        Input::Flag => vec![("Yes".into(), Value::Flag(true)), ("No".into(), Value::Flag(false))],
        Input::Choice(ref words) => words.iter().map(|word| (spelt(word), Value::Word(word))).collect(),
        Input::Count { least, most } if most - least <= MOST_COUNTS_LISTED => {
            (least..=most).map(|count| (count.to_string(), Value::Count(count))).collect()
        }
        Input::Count { .. } | Input::Length => Vec::new(),
    }
}

fn fact(order: &Order, line: &FactLine, unit: LengthUnit) -> Block {
    let option = |(name, value): (String, Value)| {
        control(name, Command::Declare(order.clone().with(line.fact, value))).chosen(line.value == Some(value))
    };
    let controls: Vec<_> = values(&line.input).into_iter().map(option).collect();
    if !controls.is_empty() {
        return Block::Choice { label: line.label(), controls };
    }
    let now =
        line.value.map(|value| if let Value::Length(length) = value { length.plainly(unit) } else { value.show(unit) });
    let set = control("Set", Play::TypedFact(order.clone(), line.fact, line.input.clone()));
    field(line.label(), now.unwrap_or_default(), set)
}

/// The Roll button, or a pad for real dice.
fn dice(action: &ActionView, own_dice: bool) -> Vec<Block> {
    let (cancel, faces) = (control("Cancel", Play::Cancel), &action.faces);
    let Some(prompt) = action.prompt else {
        return vec![buttons(
            [cancel].into_iter().chain(action.is_ready.then(|| control("Carry it out", Command::Roll).main(true))),
        )];
    };
    if !own_dice && faces.is_empty() {
        return vec![buttons([cancel, control("My dice", Play::OwnDice), control("Roll", Command::Roll).main(true)])];
    }
    let so_far: String = faces.iter().map(|face| format!(" {face}")).collect();
    let wanted = if faces.is_empty() { action.wanted.clone() } else { format!("{}. So far:{so_far}", action.wanted) };
    let mut blocks = vec![inked(Style::Strong, wanted, Ink::Accent)];
    if prompt.sides == DIRECTION_SIDES {
        blocks.push(field("Tap where it points, or type", "degrees", control("Enter", Play::TypedFaces)));
    } else {
        let face = |face: u16| control(face, Command::Faces([faces, &[face][..]].concat()));
        blocks.push(buttons((1..=prompt.sides).map(face)));
    }
    let other = match faces.split_last() {
        Some((_, before)) => control("Take back", Command::Faces(before.into())),
        None => control("Roll for me", Play::RollForMe),
    };
    blocks.push(buttons([cancel, other]));
    blocks
}

pub fn result(screen: &mut Screen, board: &Board, resolution: &Resolution) {
    let (view, body) = (board.view(), &mut screen.body);
    body.extend(view.has_forces().then(|| text(Style::Strong, &resolution.title)));
    body.extend(resolution.summary.iter().take(1).map(|first| inked(Style::Heading, first, Ink::Accent)));
    body.push(Block::Dice { throws: resolution.throws.clone() });
    body.extend(resolution.summary.iter().skip(1).map(|line| text(Style::Strong, line)));
    body.push(text(Style::Note, resolution.terms(board.unit)));
    body.extend(resolution.house.iter().map(|house| text(Style::Note, format!("House value: {house}"))));
    let advice = view.advice().unwrap_or_default();
    body.extend(owed(&advice.orders[..advice.due]));
    body.push(order_buttons(view, resolution.follow_ups.iter().filter(|(_, order)| !view.state.battle.is_due(order))));
    let can_finish = view.can_finish_move() && board.table.camera.is_none();
    body.push(buttons(can_finish.then(|| control("Put it at the end of the path", Command::FinishMove))));
    let picture = resolution.has_picture().then(verdict);
    screen.foot.push(buttons(picture.into_iter().chain([control("Play on", Play::Done).main(true)])));
}
