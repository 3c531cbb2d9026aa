//! Every panel of play as data, made once from a player's view. The window and the phones' page each draw it, and hand
//! back the [`Act`] of the control that was pressed.

mod act;
mod author;
mod block;
mod dice;
mod facts;
pub mod lines;
mod mend;
mod profile;
mod questions;
mod range;
mod rules;
mod scale;
mod scenario;
mod selection;
mod shot;
mod squads;
#[cfg(test)]
mod tests;
mod turn;
mod unit;
mod walk;
mod weapons;

pub use act::{Act, OnPhone, PhoneTab, Play, SavedAct, ScaleFrom};
pub use author::{AuthorAct, Desk, DraftPage, Tool, Written, author};
pub use block::{
    Block, Control, MOST_RULES_BYTES, Panel, Shape, Style, WEAPONS_FILE, buttons, card, control, fold, inked, lead,
    note, text,
};
pub use dice::thrown;
pub use facts::sheet;
pub use mend::SHAPES;
pub use questions::offer;
pub use rules::choice as rules_choice;
pub use scale::{PLAYING_CARD, Scaling, base_sizes, scale, size_given, typed_sizes};
pub use selection::Selection;
pub use squads::{
    OTHER_ARMIES, SWAP_THE_SIDES, USE_THESE_SQUADS, of_unit as squad_and_arms, proposed as proposed_squads,
};
pub use walk::{MAP_THIS_TABLE, MATS, WalkAct, Walking, walk};

use crate::game::{Awaited, View};
use crate::rules::Ruleset;
use crate::table::BaseSpec;
use crate::units::{LengthUnit, Measured, sentence};

/// A heading, and what follows it.
pub const UNALIGNED: [&str; 2] =
    ["The camera has lost the table", "Nothing is measured until the two line up again. The game is safe."];

#[derive(Clone, Copy, PartialEq)]
pub enum Pointer {
    Mouse,
    Finger,
}

/// A game as one screen has it.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub view: &'a View,
    pub unit: LengthUnit,
    pub pointer: Pointer,
    /// It then sees each move for itself.
    pub has_camera: bool,
    /// Its figures move only in its photos.
    pub is_sample: bool,
    /// The size of base that gave a lone photo its scale.
    pub base_size: Option<BaseSpec>,
    /// A club's own rules that were played before.
    pub club: Option<&'a Ruleset>,
    /// What the range would be, were the rim that is being dragged let go.
    pub dragged_range: Option<Measured>,
}

impl<'a> Board<'a> {
    pub fn new(view: &'a View, unit: LengthUnit, pointer: Pointer) -> Self {
        let (has_camera, is_sample, base_size, club, dragged_range) = Default::default();
        Self { view, unit, pointer, has_camera, is_sample, base_size, club, dragged_range }
    }

    /// `Click the target.`, or `Tap the target.`
    fn point(&self, at: impl std::fmt::Display) -> String {
        sentence(format!("{} {at}.", if self.pointer == Pointer::Mouse { "click" } else { "tap" }))
    }

    /// What the next press on the table is for, if it is for anything special.
    fn prompt(&self, awaited: &Awaited) -> Option<String> {
        Some(self.point(match awaited {
            Awaited::Unit | Awaited::Really { .. } | Awaited::Secret(_) | Awaited::Objective => return None,
            Awaited::Target(_) => "the target",
            Awaited::Aim(_) => "the place to aim at",
            Awaited::Front(_) => "where it faces",
            Awaited::Place(_) => "where it now stands",
        }))
    }
}

pub fn play(board: &Board, selection: &Selection) -> Panel {
    let (view, focus) = (board.view, &selection.focus);
    let mut panel = if let Some(tape) = &selection.tape {
        range::ruler(board, tape)
    } else if selection.has_form_open {
        weapons::form(board)
    } else if focus.awaited == Awaited::Objective {
        scenario::placing(board)
    } else if let Some(proposed) = &selection.proposed {
        squads::proposal(board, proposed)
    } else if let Some(units) = &selection.lasso {
        squads::lasso(board, units)
    } else if let Some(panel) = selection.mending.and_then(|unit| mend::panel(board, unit)) {
        panel
    } else if let Some(secret) = focus.secret(view) {
        turn::secret(secret)
    } else if let Some(action) = &view.action {
        shot::action(board, selection, action)
    } else if let Some(reading) = &view.reading {
        shot::reading(board, reading)
    } else if let Some(resolution) = focus.result(view) {
        shot::result(board, resolution)
    } else if let Awaited::Really { unit, among } = &focus.awaited {
        questions::really(board, *unit, among)
    } else if let Some(unit) = focus.selected {
        unit::panel(board, &focus.awaited, unit)
    } else if let Some(prompt) = board.prompt(&focus.awaited) {
        Panel::cancellable(vec![lead(prompt)])
    } else {
        let mut panel = Panel { is_idle: true, ..scenario::at_rest(board).unwrap_or_else(|| turn::panel(board)) };
        // The window has it in its bar.
        let is_offered = board.pointer == Pointer::Finger && !view.no_premeasuring;
        panel.body.push(buttons(is_offered.then(|| control("Ruler", Play::Ruler(true)))));
        panel
    };
    panel.body.splice(..0, scenario::score(board));
    panel.shown_to(view.player())
}
