//! Choosing the rules.

use super::act::Act;
use super::block::{Block, control};
use super::{Board, Pointer};
use crate::game::Player;
use crate::rules::{HouseRules, Ruleset};

pub fn choice(board: &Board) -> Block {
    let playing = board.view.state.rules.as_ref().map(HouseRules::ruleset);
    let club = [playing, board.club].into_iter().flatten().find(|ruleset| ruleset.source().is_some());
    let all = [None].into_iter().chain(Ruleset::ALL.iter().chain(club).map(Some));
    let choice = |it: Option<&Ruleset>| {
        control(it.map_or("Measure only", Ruleset::title), Act::Rules(it.cloned())).chosen(it == playing)
    };
    // A phone can name no file.
    let file = (board.pointer == Pointer::Mouse).then(|| control("A club's own file", Act::RulesFile));
    Block::Choice { label: "Rules".into(), controls: all.map(choice).chain(file).collect() }
}

/// While no forces are built on them, and only for one who speaks for the whole table.
pub fn while_free(board: &Board) -> Option<Block> {
    (board.view.player() == Player::Table && !board.view.has_forces()).then(|| choice(board))
}
