//! What one screen has chosen at one table, and the commands that its presses come to.

use super::Board;
use super::act::Play;
use crate::game::{
    Command, Dispute, Focus, Player, ProposedSquad, Result, Tape, View, change_sides, forces_of, free_name, meant_by,
    parse_dice, usual_sheet,
};
use crate::rules::{Input, Value, Victory};
use crate::units::{Length, PixelPoint, UnitId};

#[derive(Clone, Default, PartialEq)]
pub struct Selection {
    pub focus: Focus,
    pub own_dice: bool,
    /// Real dice are given by their faces, even where a count would do.
    pub by_faces: bool,
    /// Of a handful that takes several, those given so far.
    pub counts: Vec<u32>,
    pub has_form_open: bool,
    pub mending: Option<UnitId>,
    /// The free ruler, while it is out.
    pub tape: Option<Tape>,
    /// Until the players take them or leave them.
    pub proposed: Option<Vec<ProposedSquad>>,
    /// While the lasso is out, the bases that it has gone round.
    pub lasso: Option<Vec<UnitId>>,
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
        self.has_form_open &= view.state.rules.is_none();
        self.counts.retain(|_| view.action.is_some());
        self.tape.take_if(|_| view.no_premeasuring);
        self.mending.take_if(|unit| !view.aimed().is_some_and(|ends| ends.contains(unit)));
    }

    /// `typed` is what stands in the control's field, if it has one.
    pub fn press(&mut self, play: Play, typed: &str, board: &Board) -> Result<Vec<Command>> {
        let view = board.view;
        let bare_unit = view.state.rules.as_ref().map_or(board.unit, |rules| rules.ruleset().unit());
        let (mut command, counts) = (None, std::mem::take(&mut self.counts));
        match play {
            Play::Send(sent) => command = Some(sent),
            Play::Conclude(sent) => {
                self.focus.start_over(view, None);
                (self.proposed, command) = (None, Some(sent));
            }
            Play::Begin(order) => command = self.focus.begin(view, order),
            Play::Secretly(commands) => {
                self.skips_result = true;
                return Ok((*commands).into());
            }
            Play::AtOnce(order, play) => {
                self.focus.start_over(view, None);
                return Ok([vec![Command::Declare(order)], self.press(*play, typed, board)?].concat());
            }
            Play::ByFaces => self.by_faces ^= true,
            Play::Count(counts) => self.counts = counts,
            Play::TypedCount => {
                let count = Input::Count { least: 0, most: u32::MAX }
                    .parse(typed.split_whitespace().next().unwrap_or(""), bare_unit);
                let Ok(Value::Count(count)) = count else { return Err("give a number, such as 3".into()) };
                let counts = [counts, vec![count]].concat();
                match view.action.as_ref().and_then(|it| it.handful.as_ref()?.numbers_wanted()) {
                    Some(wanted) if counts.len() < wanted => self.counts = counts,
                    _ => command = Some(Command::Counted(counts)),
                }
            }
            Play::Form(is_open) => self.has_form_open = is_open,
            Play::Fill(entry) => command = Some(Command::Fill(entry, typed.into(), board.unit)),
            Play::TypedReach(victory) => {
                command = Some(Command::SetVictory(Victory { reach: Length::parse(typed, bare_unit)?, ..victory }))
            }
            Play::Cancel => command = self.focus.clear(view),
            Play::Done => {
                self.focus.start_over(view, None);
                (self.proposed, self.lasso) = (None, None);
            }
            Play::SwapSides => self.proposed.iter_mut().for_each(|squads| change_sides(squads, None)),
            Play::ForgetArmies => self.proposed.iter_mut().flatten().for_each(|squad| squad.remembered = None),
            Play::Lasso => self.lasso = Some(Vec::new()),
            Play::NameSquad(side) => {
                let (state, units) = (&view.state, self.lasso.replace(Vec::new()).unwrap_or_default());
                let squad = Some(typed.trim())
                    .filter(|it| !it.is_empty())
                    .map_or_else(|| free_name(&forces_of(state), side), Into::into);
                let own = meant_by(state, units.clone()).1.filter(|it| !it.is_concealed(&state.battle));
                let sheet = own.map_or_else(|| usual_sheet(state, &units), |it| it.sheet.clone());
                command = Some(Command::Enlist { units, side, squad, sheet });
            }
            Play::NameSide(side) => {
                let mut names = forces_of(&view.state).sides;
                names[side] = typed.into();
                command = Some(Command::NameSides(names));
            }
            Play::Await(awaited) => self.focus.awaited = awaited,
            Play::Ruler(is_out) => self.tape = is_out.then(Tape::default),
            Play::OwnDice => self.own_dice = true,
            Play::RollForMe => (self.own_dice, command) = (false, Some(Command::Roll)),
            Play::Mend(unit) => self.mending = unit,
            Play::Typed(slot, input) => command = Some(slot.given(input.parse(typed, bare_unit)?)),
            Play::TypedTape => command = Some(Command::Settle(Dispute::Taped(Length::parse(typed, bare_unit)?))),
            Play::TypedFaces => command = Some(parse_dice(typed, view.action.as_ref().map_or(&[], |it| &it.faces))?),
        }
        Ok(command.into_iter().collect())
    }

    /// A click or a tap on the table. `unit` is the one there, if any is.
    pub fn point(&mut self, at: PixelPoint, unit: Option<UnitId>, view: &View) -> Result<Option<Command>> {
        let actor = view.action.as_ref().and_then(|action| action.proposal.order.unit);
        if self.mending.is_some() || self.has_form_open {
            Ok(None)
        } else if let Some(units) = &mut self.lasso {
            let was_in = units.extract_if(.., |it| Some(*it) == unit).count() > 0;
            units.extend(unit.filter(|_| !was_in));
            Ok(None)
        } else if let Some(squads) = &mut self.proposed {
            unit.into_iter().for_each(|unit| change_sides(squads, Some(unit)));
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
