//! What one screen has chosen at one table, and the commands that its presses come to.

use super::Board;
use super::act::Play;
use crate::game::{Command, Dispute, Focus, Player, Result, View, parse_faces};
use crate::units::{Length, PixelPoint, UnitId};

#[derive(Clone, Default, PartialEq)]
pub struct Selection {
    pub focus: Focus,
    pub own_dice: bool,
    pub mending: Option<UnitId>,
    /// The next result is that of a secret, and is not shown.
    skips_result: bool,
}

impl Selection {
    /// Call it with each new view, before its panel is made.
    pub fn keep_up(&mut self, view: &View) {
        if std::mem::take(&mut self.skips_result) {
            self.focus.start_over(view, None);
        }
        self.focus.keep_up(view);
        self.mending.take_if(|unit| !view.aimed().is_some_and(|ends| ends.contains(unit)));
    }

    /// `typed` is what stands in the control's field, if it has one.
    pub fn press(&mut self, play: Play, typed: &str, board: &Board) -> Result<Vec<Command>> {
        let view = board.view;
        let bare_unit = view.state.rules.as_ref().map_or(board.unit, |rules| rules.ruleset().unit());
        let command = match play {
            Play::Send(command) => Some(command),
            Play::Conclude(command) => {
                self.focus.start_over(view, None);
                Some(command)
            }
            Play::Begin(order) => self.focus.begin(view, order),
            Play::Secretly(commands) => {
                self.skips_result = true;
                return Ok((*commands).into());
            }
            Play::Cancel => self.focus.clear(view),
            Play::Done => {
                self.focus.start_over(view, None);
                None
            }
            Play::Await(awaited) => {
                self.focus.awaited = awaited;
                None
            }
            Play::OwnDice | Play::RollForMe => {
                self.own_dice = matches!(play, Play::OwnDice);
                (!self.own_dice).then_some(Command::Roll)
            }
            Play::Mend(unit) => {
                self.mending = unit;
                None
            }
            Play::Typed(slot, input) => Some(slot.given(input.parse(typed, bare_unit)?)),
            Play::TypedTape => Some(Command::Settle(Dispute::Taped(Length::parse(typed, bare_unit)?))),
            Play::TypedFaces => {
                let so_far = view.action.iter().flat_map(|action| action.faces.clone());
                Some(Command::Faces(so_far.chain(parse_faces(typed)?).collect()))
            }
        };
        Ok(command.into_iter().collect())
    }

    /// A click or a tap on the table. `unit` is the one there, if any is.
    pub fn point(&mut self, at: PixelPoint, unit: Option<UnitId>, view: &View) -> Result<Option<Command>> {
        let actor = view.action.as_ref().and_then(|action| action.proposal.order.unit);
        if self.mending.is_some() {
            Ok(None)
        } else if view.player() == Player::Watcher {
            self.focus.start_over(view, unit);
            Ok(None)
        } else if actor.is_some_and(|actor| !view.commands(actor)) {
            Err("the other side's action is under way; let it be rolled, or cancel it".into())
        } else {
            Ok(self.focus.clicked(view, at, unit, self.own_dice))
        }
    }
}
