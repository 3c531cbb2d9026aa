//! Everything that the players can do to a game, and the events that each thing becomes.

use super::{Outcome, ground_under};
use crate::dice::fresh_seed;
use crate::record::{Event, Question, Ruling, Shot, State};
use crate::rules::{Effect, Entered, Fact, Facts, Field, Forces, HouseRules, Order, Proposal, Roll, Value};
use crate::table::{Base, Correction, Footprint, Rim, Spread, Terrain};
use crate::units::UnitId;

/// One standard deviation of a base that a player placed by eye.
const BY_EYE_IN: f64 = 0.04;
/// One standard deviation of a hill's height as a player gives it.
const HILL_HEIGHT_IN: f64 = 0.06;

pub enum Command {
    SetTerrain(Terrain),
    /// A change of ruleset keeps the sides and squads, and whatever on each sheet still means something.
    SetRules(HouseRules),
    SetForces(Forces),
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
    Correct(Vec<Correction>),
    /// A move that the camera did not see.
    Move {
        unit: UnitId,
        to: Footprint,
    },
    Mark(Vec<Effect>),
    NextStep,
    Dismiss(Question),
    /// Begins an action, or changes the one under way.
    Declare(Order),
    CallOff,
    /// Ends a dispute over one fact of the action under way.
    Settle {
        fact: Fact,
        value: Value,
        ruling: Ruling,
    },
    Roll,
    /// All the faces of real dice so far. The action is settled as soon as they are enough.
    Faces(Vec<u16>),
}

/// A base where a player put it, on whatever ground is there.
pub fn placed_by_eye(footprint: Footprint, state: &State) -> Base {
    let spread = Spread { centre_in: BY_EYE_IN, ..Spread::default() };
    Base { spread, rim: Rim::Declared, ..Base::declared(footprint, state.terrain.ground_at(footprint.at)) }
}

impl Command {
    pub(super) fn events(self, state: &State) -> Outcome<Vec<Event>> {
        let field = state.field().ok_or("this game has no rules yet; choose them under Forces")?;
        let under_way = || state.shot.clone().ok_or("no action is under way; click a unit, then its target");
        Ok(match self {
            Self::SetTerrain(terrain) => {
                terrain.pieces().iter().try_for_each(|piece| piece.check())?;
                let units = state.troops.on_table();
                let moved = units.filter_map(|unit| Some((unit.id, on_new_ground(unit.base, &terrain, state)?)));
                let places: Vec<_> =
                    moved.map(|(unit, base)| Event::Correction(Correction::Place { unit, base })).collect();
                [vec![Event::Terrain(terrain)], places].concat()
            }
            Self::SetRules(rules) => {
                let mut events = change_of_ruleset(field.forces, &rules);
                events.push(Event::Rules(Box::new(rules)));
                events
            }
            Self::SetForces(forces) if forces.ruleset != field.rules.ruleset() => {
                let rules = Box::new(HouseRules::standard(forces.ruleset));
                [fresh_start(), vec![Event::Rules(rules), Event::Forces(Box::new(forces))]].concat()
            }
            Self::SetForces(forces) => vec![Event::Forces(Box::new(forces))],
            Self::Enlist { units, side, squad, sheet } => {
                let mut forces = field.forces.clone();
                forces.enlist(&units, side, &squad, &sheet);
                vec![Event::Forces(Box::new(forces))]
            }
            Self::Assign { units, side, squad } => {
                let mut forces = field.forces.clone();
                forces.assign(side, &squad, &units);
                let height = |&unit| Some(Correction::Height { unit, height_in: forces.profile(unit)?.height_in? });
                let mut events: Vec<_> = units.iter().filter_map(height).map(Event::Correction).collect();
                events.push(Event::Forces(Box::new(forces)));
                events
            }
            Self::Correct(corrections) => corrections.into_iter().map(Event::Correction).collect(),
            Self::Move { unit, to } => move_by_hand(unit, to, state, &field)?,
            Self::Mark(effects) => vec![Event::Effects(effects)],
            Self::NextStep => vec![Event::Effects(field.next_step())],
            Self::Dismiss(question) => vec![Event::Dismissed(question)],
            Self::Declare(order) => {
                let proposal = field.propose(&order)?;
                let ends = (order.unit, order.target);
                let same = state.shot.as_ref().filter(|shot| (shot.order.unit, shot.order.target) == ends);
                let measured = proposal.measurement.filter(|_| same.is_none()).map(|measurement| Event::Measurement {
                    shooter: ends.0,
                    target: ends.1,
                    measurement: Box::new(measurement),
                });
                let shot = Shot { order, seed: same.map_or_else(fresh_seed, |shot| shot.seed), faces: Vec::new() };
                measured.into_iter().chain([Event::Shot(Some(shot))]).collect()
            }
            Self::CallOff => vec![Event::Shot(None)],
            Self::Settle { fact, value, ruling } => {
                let shot = under_way()?;
                let order = shot.order.with(fact, value);
                field.propose(&order)?;
                vec![Event::Ruling(ruling), Event::Shot(Some(Shot { order, seed: shot.seed, faces: Vec::new() }))]
            }
            Self::Roll => {
                let shot = under_way()?;
                let proposal = field.propose(&shot.order)?;
                resolved(&field, &proposal, &dice_of(&proposal)?.roll(shot.seed))
            }
            Self::Faces(faces) => {
                let shot = under_way()?;
                let proposal = field.propose(&shot.order)?;
                match dice_of(&proposal)?.enter(&faces)? {
                    Entered::Done(roll) => resolved(&field, &proposal, &roll),
                    Entered::More(_) => vec![Event::Shot(Some(Shot { faces, ..shot }))],
                }
            }
        })
    }
}

/// A base found before its hill was outlined is where the picture shows it, but higher, and so nearer and smaller.
fn on_new_ground(base: Base, terrain: &Terrain, state: &State) -> Option<Base> {
    let calibration = state.calibration.as_ref()?;
    let pixel = calibration.image_from_table(base.footprint.at, base.ground_in)?;
    let ground_in = |terrain: &Terrain| Some(terrain.ground_at(ground_under(pixel, calibration, terrain)?));
    let ground_in =
        ground_in(terrain).filter(|&new| Some(new) != ground_in(&state.terrain) && new != base.ground_in)?;
    let camera_in = calibration.camera_position_in()[2];
    let is_listed = state.bases.contains(&base.footprint.spec());
    let scale = if is_listed { 1.0 } else { (camera_in - ground_in) / (camera_in - base.ground_in) };
    let (at, size_in) =
        (calibration.table_from_image(pixel, ground_in).ok()?, base.footprint.size_in.map(|side| side * scale));
    let spread = Spread { ground_in: base.spread.ground_in.max(HILL_HEIGHT_IN), ..base.spread };
    Some(Base { footprint: Footprint { at, size_in, ..base.footprint }, ground_in, spread, ..base })
}

fn dice_of(proposal: &Proposal) -> Outcome<&crate::rules::Dice> {
    let refusal = || format!("the rules refuse it: {}", proposal.ruling.refusal.clone().unwrap_or_default());
    Ok(proposal.ruling.dice.as_ref().ok_or_else(refusal)?)
}

fn resolved(field: &Field, proposal: &Proposal, roll: &Roll) -> Vec<Event> {
    vec![Event::Resolution(Box::new(field.resolve(proposal, roll)))]
}

fn move_by_hand(unit: UnitId, to: Footprint, state: &State, field: &Field) -> Outcome<Vec<Event>> {
    let from = state.troops.get(unit).ok_or("that unit is no longer in the game")?.base.footprint.at;
    let check = field.check_move(unit, &[from, to.at]);
    let (distance, allowance_in, overlong) = (check.distance, check.allowance_in, check.overlong);
    let question =
        allowance_in.filter(|_| overlong).map(|allowance_in| Question::Overlong { unit, distance, allowance_in });
    let events = [
        Event::Correction(Correction::Move { unit, base: placed_by_eye(to, state) }),
        Event::MoveChecked { unit, distance, allowance_in, overlong },
        Event::Effects(check.effects),
    ];
    Ok(events.into_iter().chain(question.map(Event::Asked)).collect())
}

/// One ruleset's steps and actions mean nothing in another.
fn fresh_start() -> Vec<Event> {
    vec![Event::Shot(None), Event::Effects(vec![Effect::Turn { turn: Default::default() }])]
}

fn change_of_ruleset(forces: &Forces, rules: &HouseRules) -> Vec<Event> {
    let ruleset = rules.ruleset();
    if forces.ruleset == ruleset {
        return Vec::new();
    }
    let mut forces = Forces { ruleset, ..forces.clone() };
    for profile in &mut forces.units {
        let fits = |&(key, value): &(_, Value)| {
            ruleset.sheet().contains(&key) && ruleset.input(key).parse(&value.to_string(), ruleset.unit()).is_ok()
        };
        profile.sheet = profile.sheet.iter().filter(fits).collect();
    }
    [fresh_start(), vec![Event::Forces(Box::new(forces))]].concat()
}
