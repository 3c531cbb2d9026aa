//! Rolling on screen, taking the faces of real dice, and showing what was thrown.

use super::Board;
use super::act::Play;
use super::block::{Block, Control, Style, buttons, cancel, control, field, inked, note};
use crate::dice::{DIRECTION_SIDES, Throw};
use crate::game::{ActionView, Command};
use crate::overlay::Ink;
use crate::units::sentence;

/// More dice than this are quicker to type, where there is a keyboard.
const MOST_PRESSED: u32 = 4;

/// The Roll button, or a pad for real dice.
pub fn controls(board: &Board, action: &ActionView, own_dice: bool) -> Vec<Block> {
    let (cancel, faces) = (cancel(Play::Cancel), &action.faces);
    let roll = |words| control(words, Command::Roll).main(true).key(" ");
    let Some(prompt) = action.prompt else {
        return vec![buttons([cancel].into_iter().chain(action.is_ready.then(|| roll("Carry it out"))))];
    };
    if !own_dice && faces.is_empty() {
        return vec![buttons([cancel, control("My dice", Play::OwnDice), roll("Roll")])];
    }
    let so_far: String = faces.iter().map(|face| format!(" {face}")).collect();
    let wanted = if faces.is_empty() { action.wanted.clone() } else { format!("{}. So far:{so_far}", action.wanted) };
    let mut blocks = vec![inked(Style::Strong, wanted, Ink::Accent)];
    let typed = |label, example| field(label, example, control("Enter", Play::TypedFaces));
    if prompt.sides == DIRECTION_SIDES {
        blocks.extend([note(board.point("the table where the direction die points")), typed("Or type it", "degrees")]);
    } else {
        blocks.push(Block::Pad { controls: (1..=prompt.sides).map(|it| face(faces, it, prompt.sides)).collect() });
        let is_many = prompt.count > MOST_PRESSED && board.pointer == super::Pointer::Mouse;
        blocks.extend(is_many.then(|| typed("Or type them", "5 2 6")));
    }
    let other = match faces.split_last() {
        Some((_, before)) => control("Take back", Command::Faces(before.into())).repeating(),
        None => control("Roll for me", Play::RollForMe),
    };
    blocks.push(buttons([cancel, other]));
    blocks
}

fn face(so_far: &[u16], face: u16, sides: u16) -> Control {
    let button = control(face, Command::Faces([so_far, &[face]].concat())).repeating();
    if sides <= 10 { button.key(face % 10) } else { button }
}

/// Each handful is named, when they were rolled for different things.
pub fn thrown(throws: &[Throw]) -> Vec<Block> {
    let handfuls: Vec<&[Throw]> = throws.chunk_by(|a, b| a.purpose() == b.purpose()).collect();
    if handfuls.len() < 2 || throws.iter().any(|throw| throw.whose.is_some()) {
        return vec![Block::Dice { throws: throws.into() }];
    }
    let named = |handful: &[Throw]| {
        [note(sentence(handful[0].purpose().unwrap_or_default())), Block::Dice { throws: handful.into() }]
    };
    handfuls.into_iter().flat_map(named).collect()
}
