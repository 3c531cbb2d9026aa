//! Everything that a player can ask of a game. A command is an intention, never a result: it holds no roll, no error
//! and no new id.

use super::veil::Veiled;
use super::{
    Answer, FormEntry, Game, NO_RULES, ProposedSquad, Result, Words, action, by_eye, field, footing, forces, identity,
    moves, passengers, questions, referee, scenario, terrain, with_squads,
};
use crate::record::{Event, Question, State};
use crate::rules::{Effect, Facts, Forces, HouseRules, Key, Order, Ruleset, Value, Victory};
use crate::table::{BaseSpec, Correction, Footprint, Piece, Terrain};
use crate::units::length::Length;
use crate::units::{LengthUnit, PieceId, PixelPoint, TablePoint, UnitId};

/// Who is asking, or looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The screen that both sides share, and the command line.
    Table,
    /// One side, on a screen of its own.
    Side(usize),
    Watcher,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Undo,
    Redo,
    NoPremeasuring(bool),
    Narrate(Words),

    SetTerrain(Terrain),
    AddPiece(Piece),
    /// The one that has its id.
    ReplacePiece(Piece),
    RemovePiece(PieceId),

    /// With its standard values, or `None` to measure only. Sides and squads are kept.
    ChooseRules(Option<Ruleset>),
    SetRules(HouseRules),
    Switch {
        key: String,
        on: bool,
    },
    SetForces(Forces),
    NameSides([String; 2]),
    /// Makes each a squad, with a name and the usual arms.
    Muster(Vec<ProposedSquad>),
    Enlist {
        units: Vec<UnitId>,
        side: usize,
        squad: String,
        sheet: Facts,
    },
    /// Gives the units the profiles of a squad from a forces file.
    Assign {
        units: Vec<UnitId>,
        side: usize,
        squad: String,
    },

    /// Fits the rim of the base under a pixel, and makes it a unit if it is not one.
    FindBase(PixelPoint),
    /// It is not a miniature.
    Drop(UnitId),
    /// Whether to add, or drop, the look-alikes that are on offer.
    TakeOffer(bool),
    /// The base that is taken for one unit is really another.
    Really {
        base: UnitId,
        is: UnitId,
    },
    /// The base that is taken for it is a new unit, and it never made its latest move.
    NewMan(UnitId),
    /// It is two bases that touch.
    Split(UnitId),
    TakeOff(UnitId),
    BringBack(UnitId),
    /// It has stood so all along. Under the magnifier a rim is placed to about a pixel.
    Mend {
        unit: UnitId,
        footprint: Footprint,
        magnified: bool,
    },
    Resize {
        units: Vec<UnitId>,
        size: BaseSpec,
    },
    Face {
        unit: UnitId,
        towards: TablePoint,
    },
    /// Its base is this far above the table: on a roof, an upper floor or a slope.
    Stand {
        unit: UnitId,
        height_in: f64,
    },
    /// Into the building whose roof shows at that pixel. With no units, a new one is put there.
    PutInside {
        units: Vec<UnitId>,
        roof: PixelPoint,
    },
    /// A move that the camera did not see.
    Move {
        unit: UnitId,
        to: TablePoint,
    },
    /// Puts the unit whose move was just rolled at the end of its path.
    FinishMove,
    /// Stands a carrier's passengers beside it. Where a camera watches, putting the figures down is enough.
    SetDown(UnitId),
    /// It came to where it stands from there, this turn.
    CameFrom {
        unit: UnitId,
        from: TablePoint,
    },

    Mark {
        unit: UnitId,
        key: Key,
        value: Value,
    },
    SetLost {
        unit: UnitId,
        lost: bool,
    },
    NextStep,
    /// The turn had not passed, though a move made it seem so.
    TurnBack,
    /// Puts each unit that must stop short, or fall back, where it ends up.
    PutAtStops,
    SetVictory(Victory),
    /// Places one there, or takes away the one that is there.
    ToggleObjective(TablePoint),
    /// Ends the game, or plays on.
    End(bool),
    Quiet(bool),
    /// With what was typed there. A bare length is in that unit.
    Fill(FormEntry, String, LengthUnit),
    Answer {
        questions: Vec<Question>,
        answer: Answer,
    },

    /// What two clicks mean: the shooter's usual attack, or the range alone in a game that only measures.
    Aim {
        shooter: UnitId,
        target: UnitId,
    },
    /// Begins an action, or changes the one under way.
    Declare(Order),
    /// Adds a point to the path of the move under way.
    ExtendPath(TablePoint),
    CallOff,
    /// The players let a roll pass that the rules call for.
    Waive(Order),
    Settle(Dispute),
    Roll,
    /// All the faces of real dice so far. The action is settled as soon as they are enough.
    Faces(Vec<u16>),
    /// The real dice that are wanted next, by how many fell each way, or by their total.
    Counted(Vec<u32>),
    /// A real direction die points from the aim towards this place.
    PointDie(TablePoint),
}

/// How a call that is too close is settled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dispute {
    Agreed { over: bool },
    Taped(Length),
    RollOff,
}

/// What the player who asked should know, beyond the next view.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Done,
    Said(String),
    Found(UnitId),
}

impl Command {
    /// These replace what both sides rely on, some of which one side cannot see.
    fn is_for_the_table(&self) -> bool {
        use Command::*;
        matches!(self, NoPremeasuring(_) | SetTerrain(_) | ChooseRules(_) | SetRules(_) | Switch { .. } | SetForces(_))
    }

    pub(super) fn check_allowed(&self, player: Player) -> Result<()> {
        match player {
            Player::Watcher => Err("a watcher cannot change the game; choose a side".into()),
            Player::Side(_) if self.is_for_the_table() => Err("that binds both sides; do it at the table".into()),
            Player::Table | Player::Side(_) => Ok(()),
        }
    }
}

impl Player {
    pub fn plays(self, side: usize) -> bool {
        self == Self::Table || self == Self::Side(side)
    }

    /// Whether the unit is this player's to give orders to. One of no side is anybody's.
    pub(super) fn commands(self, unit: UnitId, state: &State) -> bool {
        self != Self::Watcher && state.side(unit).is_none_or(|side| self.plays(side))
    }
}

/// A side may roll what is owed, and overrule or roll the other's action, but begins only its own and keeps off secrets.
fn check_whose(command: &Command, player: Player, state: &State) -> Result<()> {
    let pending = state.pending.as_ref().map(|pending| &pending.order);
    let is_joined = |order: &Order| {
        let ends = |order: &Order| (order.action, order.unit, order.target);
        let is_owed = || state.battle.is_due(order) || field(state).is_some_and(|field| field.is_owed(order));
        order.secret().is_none() && (pending.map(ends) == Some(ends(order)) || is_owed())
    };
    let unit = match command {
        Command::Aim { shooter: unit, .. } | Command::Mark { unit, .. } => Some(*unit),
        Command::Declare(order) => order.unit.filter(|_| !is_joined(order)),
        Command::Roll | Command::Faces(_) | Command::Counted(_) => {
            pending.filter(|order| !is_joined(order)).and_then(|order| order.unit)
        }
        _ => None,
    };
    match unit.filter(|unit| !player.commands(*unit, state)) {
        Some(unit) => {
            let name = Veiled::now(state, player).state.name(unit);
            Err(format!("{name} is the other side's; choose one of your own").into())
        }
        None => Ok(()),
    }
}

impl Game {
    /// A command that is refused changes nothing.
    pub fn apply(&mut self, player: Player, command: Command) -> Result<Reply> {
        command.check_allowed(player)?;
        let state = self.state();
        check_whose(&command, player, state)?;
        let correct = |correction| vec![Event::Correction(correction)];
        let mark = |effect| vec![Event::Effects(vec![effect])];
        let events = match command {
            Command::Undo => return self.undo(player),
            Command::Redo if self.redoable(player).is_none() => Vec::new(),
            Command::Redo => return self.rewind(|log| log.redo()).map(|()| Reply::Done),
            Command::NoPremeasuring(on) => {
                self.no_premeasuring = on;
                Vec::new()
            }

            Command::Narrate(words) => self.narration(words)?,
            Command::SetTerrain(all) => terrain::set(state, all)?,
            Command::AddPiece(piece) => terrain::edit(state, |terrain| _ = terrain.add(piece))?,
            Command::ReplacePiece(piece) => terrain::edit(state, |terrain| terrain.replace(piece))?,
            Command::RemovePiece(id) => terrain::edit(state, |terrain| terrain.remove(id))?,

            Command::ChooseRules(ruleset) => forces::choose(state, ruleset.as_ref())?,
            Command::SetRules(rules) => forces::set_rules(state, Some(rules)),
            Command::Switch { key, on } => forces::switch(state, &key, on)?,
            Command::SetForces(all) => forces::set(state, all),
            Command::NameSides(names) => forces::name_sides(state, names)?,
            Command::Muster(squads) => forces::regroup(state, with_squads(state, &squads)),
            Command::Enlist { units, side, squad, sheet } => forces::enlist(state, &units, side, &squad, &sheet)?,
            Command::Assign { units, side, squad } => forces::assign(state, &units, side, &squad)?,

            Command::FindBase(pixel) => {
                let base = self.click(player, pixel)?.fit()?;
                return self.adopt(base).map(Reply::Found);
            }
            Command::Drop(unit) => return self.drop_unit(unit).map(|()| Reply::Done),
            Command::TakeOffer(is_taken) => return self.take_offer(is_taken),
            Command::Really { base, is } => self.really(base, is)?,
            Command::NewMan(unit) => identity::new_man(state, unit)?,
            Command::Split(unit) => identity::split(state, unit)?,
            Command::TakeOff(unit) => correct(Correction::Remove { unit: known(state, unit)? }),
            Command::BringBack(unit) => correct(Correction::Restore { unit: known(state, unit)? }),
            Command::Mend { unit, footprint, magnified } => correct(by_eye::mend(state, unit, footprint, magnified)?),
            Command::Resize { units, size } => by_eye::resize(state, &units, size)?,
            Command::Face { unit, towards } => moves::face(state, unit, towards)?,
            Command::Stand { unit, height_in } => correct(footing::stand(state, unit, height_in)?),
            Command::PutInside { units, roof } => moves::put_inside(state, &units, roof)?,
            Command::Move { unit, to } => moves::by_hand(state, unit, to)?,
            Command::FinishMove => moves::finish(state, self.latest_result().map(|(_, resolution)| resolution))?,
            Command::SetDown(carrier) => passengers::set_down(state, carrier)?,
            Command::CameFrom { unit, from } => moves::came_from(state, unit, from)?,

            Command::Mark { unit, key, value } => mark(Effect::Mark { unit: known(state, unit)?, key, value }),
            Command::SetLost { unit, lost: true } => mark(Effect::Lose { unit: known(state, unit)? }),
            Command::SetLost { unit, lost: false } => mark(Effect::Restore { unit: known(state, unit)? }),
            Command::NextStep => vec![Event::Effects(field(state).ok_or(NO_RULES)?.next_step())],
            Command::TurnBack => vec![Event::Effects(state.battle.turn_back().ok_or("no turn was inferred")?.1.into())],
            Command::PutAtStops => moves::to_stops(state, player)?,
            Command::SetVictory(victory) => scenario::set_victory(state, victory),
            Command::ToggleObjective(at) => scenario::toggle_objective(state, at)?,
            Command::End(true) => vec![Event::Shot(None), scenario::end(state)],
            Command::End(false) => vec![Event::Ended(None)],
            Command::Quiet(is_quiet) => vec![Event::Quiet(is_quiet)],
            Command::Fill(entry, typed, bare) => {
                self.armoury = self.armoury.with(&entry, &typed, bare)?;
                Vec::new()
            }
            Command::Answer { questions, answer } => questions::answer(state, &questions, answer)?,

            Command::Aim { shooter, target } => action::aim(state, shooter, target)?,
            Command::Declare(order) => action::declare(state, order)?,
            Command::ExtendPath(to) => action::extend_path(state, to)?,
            Command::CallOff => vec![Event::Shot(None)],
            Command::Waive(order) => action::waive(state, order)?,
            Command::Settle(dispute) => {
                let (events, reply) = action::settle(state, player, dispute)?;
                return self.record(events).map(|()| reply);
            }
            Command::Roll => action::roll(state, player)?,
            Command::Faces(faces) => action::enter_faces(state, player, faces)?,
            Command::Counted(counts) => action::enter(state, player, |dice, given| given.with_counts(dice, &counts))?,
            Command::PointDie(towards) => action::point_die(state, player, towards)?,
        };
        self.record(referee::followed_up(self.state(), events)).map(|()| Reply::Done)
    }

    fn undo(&mut self, player: Player) -> Result<Reply> {
        // Everyone hears the reply.
        let tell = |entry| Veiled::now(self.state(), Player::Watcher).tell(entry);
        let Some(told) = self.undoable(player).map(tell) else { return Ok(Reply::Done) };
        self.rewind(|log| log.undo())?;
        Ok(told.first().map_or(Reply::Done, |told| Reply::Said(format!("Undone: {told}"))))
    }

    fn rewind(&mut self, step: fn(&mut crate::record::Log) -> Result<bool, crate::record::RecordError>) -> Result<()> {
        let empty_table = self.state().empty_table.clone();
        step(&mut self.log)?;
        if empty_table != self.state().empty_table {
            self.drop_tracker();
        }
        Ok(())
    }
}

fn known(state: &State, unit: UnitId) -> Result<UnitId> {
    by_eye::base_of(state, unit).map(|_| unit)
}
