//! Rolling on screen, taking real dice by their count or their faces, and showing what was thrown.

use super::act::Play;
use super::block::{Block, Control, Style, buttons, cancel, card, control, field, inked, note, text};
use super::selection::Selection;
use super::{Board, Pointer};
use crate::dice::{DIRECTION_SIDES, Handful, Prompt, Throw};
use crate::game::{ActionView, Command};
use crate::overlay::Ink;
use crate::rules::Order;
use crate::units::sentence;

/// More dice than this are quicker to type, where there is a keyboard.
const MOST_PRESSED: u32 = 4;
/// A longer pad would fill a phone.
const MOST_KEYS: usize = 25;

/// What to ask of the dice in hand, and what each key of a pad does.
struct Asking {
    question: String,
    keys: Vec<(u32, Play)>,
}

impl Asking {
    /// By their count or their total, where that says enough. `counts` is what has been given of this handful so far.
    fn counted(prompt: Prompt, handful: &Handful, counts: &[u32]) -> Option<Self> {
        let (wanted, left) = (handful.numbers_wanted()?, prompt.count.checked_sub(counts.iter().sum())?);
        let (question, numbers) = match handful {
            _ if prompt.count < 2 => return None,
            Handful::Counted(groups) => {
                let faces = groups.get(counts.len())?.words(prompt.sides);
                let others = if counts.is_empty() { String::new() } else { format!(" of the other {left}") };
                (format!("How many{others} show {faces}?"), 0..=left)
            }
            _ => ("What is their total?".into(), prompt.count..=prompt.count * u32::from(prompt.sides)),
        };
        let key = |number: u32| {
            let mut counts = [counts, &[number]].concat();
            counts.resize(if number == left { wanted } else { counts.len() }, 0);
            (number, if counts.len() < wanted { Play::Count(counts) } else { Play::Send(Command::Counted(counts)) })
        };
        Some(Self { question, keys: numbers.map(key).collect() })
    }

    fn by_faces(prompt: Prompt, so_far: &[u16]) -> Self {
        let key = |face: u16| (face.into(), Play::Send(Command::Faces([so_far, &[face]].concat())));
        Self { question: String::new(), keys: (1..=prompt.sides).map(key).collect() }
    }

    fn pad(self, press: impl Fn(Play) -> Play) -> Block {
        let is_short = self.keys.len() <= 10 && self.keys.last().is_some_and(|(number, _)| *number <= 10);
        let key = |(number, play)| {
            let button = control(number, press(play)).repeating();
            if is_short { button.key(number % 10) } else { button }
        };
        Block::Pad { controls: self.keys.into_iter().map(key).collect() }
    }
}

/// The Roll button, or a pad for real dice.
pub fn controls(board: &Board, action: &ActionView, selection: &Selection) -> Vec<Block> {
    let (cancel, faces) = (cancel(Play::Cancel), &action.faces);
    let roll = |words| control(words, Command::Roll).main(true).key(" ");
    let Some((prompt, handful)) = action.prompt.zip(action.handful.as_ref()).filter(|(_, it)| **it != Handful::Drawn)
    else {
        return vec![buttons([cancel].into_iter().chain(action.is_ready.then(|| roll("Carry it out"))))];
    };
    if !selection.own_dice && action.taken_back.is_none() && selection.counts.is_empty() {
        return vec![buttons([cancel, control("My dice", Play::OwnDice), roll("Roll")])];
    }
    let counted = Asking::counted(prompt, handful, &selection.counts);
    let switch =
        counted.is_some().then(|| control(if selection.by_faces { "Count them" } else { "Each face" }, Play::ByFaces));
    let asking = counted.filter(|_| !selection.by_faces).unwrap_or_else(|| Asking::by_faces(prompt, faces));
    let so_far: String = faces.iter().filter(|_| !action.has_counted).map(|face| format!(" {face}")).collect();
    let so_far = (!so_far.is_empty()).then(|| format!("So far:{so_far}"));
    let words = [Some(action.wanted.clone()), so_far, Some(asking.question.clone()).filter(|it| !it.is_empty())];
    let mut blocks = vec![inked(Style::Strong, Vec::from_iter(words.into_iter().flatten()).join(". "), Ink::Accent)];
    let typed = |label, example| field(label, example, control("Enter", Play::TypedFaces));
    if prompt.sides == DIRECTION_SIDES {
        blocks.extend([note(board.point("the table where the direction die points")), typed("Or type it", "degrees")]);
    } else if asking.question.is_empty() || asking.keys.len() <= MOST_KEYS {
        let is_many = prompt.count > MOST_PRESSED && board.pointer == Pointer::Mouse;
        let example = if asking.question.is_empty() { "5 2 6" } else { "3 hits" };
        blocks.extend([asking.pad(|play| play)].into_iter().chain(is_many.then(|| typed("Or type them", example))));
    } else {
        blocks.push(field("How many", "3", control("Enter", Play::TypedCount)));
    }
    let other = match &action.taken_back {
        _ if !selection.counts.is_empty() => control("Take back", Play::Count(Vec::new())),
        Some(before) => control("Take back", Command::Faces(before.clone())).repeating(),
        None => control("Roll for me", Play::RollForMe),
    };
    blocks.push(buttons([cancel, other].into_iter().chain(switch)));
    blocks
}

/// A roll that is wanted now, which one press makes: a card with a pad for real dice, and the button that rolls it here.
/// `None` if it needs more than dice.
pub fn at_once(board: &Board, (words, order): &(String, Order), skip: Option<Control>) -> Option<(Block, Control)> {
    let action = board.view.preview(order).filter(|it| it.is_ready && it.proposal.warnings.is_empty())?;
    let (prompt, handful) = action.prompt.zip(action.handful.as_ref())?;
    let declared = |play| Play::AtOnce(order.clone(), Box::new(play));
    let asking = Asking::counted(prompt, handful, &[]).unwrap_or_else(|| Asking::by_faces(prompt, &[]));
    // A step's own roll is named by the panel's lead.
    let mut blocks = Vec::from_iter(skip.is_some().then(|| text(Style::Strong, words)));
    blocks.push(text(Style::Plain, sentence(action.proposal.ruling.headline())));
    if *handful != Handful::Drawn && asking.keys.len() <= MOST_KEYS && prompt.sides != DIRECTION_SIDES {
        let question = match action.proposal.roller(&prompt.purpose) {
            Some(name) => format!("What does the one for {name} show?"),
            None if prompt.count == 1 => "What does it show?".into(),
            None if asking.question.is_empty() => "What does the first show?".into(),
            None => asking.question.clone(),
        };
        blocks.push(note(format!("Or use your own dice. {question}")));
        blocks.push(asking.pad(declared));
    }
    blocks
        .push(buttons(order.unit.map(|_| control("Look closer", Play::Begin(order.clone()))).into_iter().chain(skip)));
    let is_a_verb = *handful == Handful::Drawn || words.starts_with("Roll");
    let words = if is_a_verb { words.clone() } else { format!("{words}. Roll it") };
    Some((card(blocks), control(words, declared(Play::Send(Command::Roll))).main(true)))
}

/// Each handful says what it was rolled for, unless each die says at whom.
pub fn thrown(throws: &[Throw]) -> Vec<Block> {
    if throws.iter().any(|throw| throw.whose.is_some()) {
        return vec![Block::Dice { throws: throws.into() }];
    }
    let named = |handful: &[Throw]| {
        [note(sentence(handful[0].purpose().unwrap_or_default())), Block::Dice { throws: handful.into() }]
    };
    throws.chunk_by(|a, b| a.purpose() == b.purpose()).flat_map(named).collect()
}
