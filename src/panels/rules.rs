//! Choosing the rules.

use super::act::Act;
use super::block::{Block, Control, buttons, control, fold, note};
use super::{Board, Pointer};
use crate::game::Player;
use crate::rules::{HouseRules, Ruleset};

fn own_file() -> Control {
    control("A club's own file", Act::RulesFile)
}

pub fn choice(board: &Board) -> Block {
    let playing = board.view.state.rules.as_ref().map(HouseRules::ruleset);
    let club = [playing, board.club].into_iter().flatten().find(|it| it.source().is_some() && !it.is_example());
    let all = [None].into_iter().chain(Ruleset::listed().map(|(_, ruleset)| ruleset).chain(club).map(Some));
    let choice = |it: Option<&Ruleset>| {
        control(it.map_or("Measure only", Ruleset::title), Act::Rules(it.cloned())).chosen(it == playing)
    };
    let file = (board.pointer == Pointer::Mouse).then(own_file);
    Block::Choice { label: "Rules".into(), controls: all.map(choice).chain(file).collect() }
}

/// While no forces are built on them, and only for one who speaks for the whole table.
pub fn while_free(board: &Board) -> Vec<Block> {
    // A browser opens its files only for a press on a button.
    let words = note("A ruleset of your club's, or its changes to one of these.");
    let file = (board.pointer == Pointer::Finger).then(|| fold("Your club's rules", [words, buttons([own_file()])]));
    let is_free = board.view.player() == Player::Table && !board.view.has_forces();
    if is_free { [choice(board)].into_iter().chain(file).collect() } else { Vec::new() }
}
