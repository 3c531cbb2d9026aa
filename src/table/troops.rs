//! The miniatures on the table, as the players accept them. The camera proposes [`Change`]s, and the players make
//! [`Correction`]s. Either is ignored where it no longer fits, as after an undo.

use super::{Base, Footprint, Shape};
use crate::units::{Measured, TablePoint, UnitId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    Seen,
    /// Under an arm, a tree or a roof: taken to be where it last stood.
    Hidden,
    /// Its place is plainly empty and it is nowhere else: a casualty, until a player says otherwise.
    Missing,
    /// The players took it off.
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub id: UnitId,
    pub base: Base,
    pub presence: Presence,
    /// A player put it here, so the camera leaves it alone until it is seen to move.
    pub held: bool,
    /// How far it went in the latest frame; exactly 0 if it stayed.
    pub moved_in: f64,
    /// Where its last move began.
    pub came_from: Option<TablePoint>,
    /// Set by a player, until it next moves.
    pub front_deg: Option<f64>,
    /// Its two sides before a player made it round, which he may have done by mistake.
    pub former_sides_in: Option<[f64; 2]>,
}

impl Unit {
    pub fn new(id: UnitId, base: Base) -> Self {
        let (held, moved_in, came_from, front_deg, former_sides_in) = Default::default();
        Self { id, base, presence: Presence::Seen, held, moved_in, came_from, front_deg, former_sides_in }
    }

    pub fn is_on_table(&self) -> bool {
        matches!(self.presence, Presence::Seen | Presence::Hidden)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum Change {
    Appeared {
        unit: UnitId,
        base: Base,
    },
    /// `distance` is from centre to centre.
    Moved {
        unit: UnitId,
        from: TablePoint,
        base: Base,
        distance: Measured,
    },
    /// It has not moved, and its place is now known better.
    Refined {
        unit: UnitId,
        base: Base,
    },
    Hidden {
        unit: UnitId,
    },
    /// Seen again where it was.
    Shown {
        unit: UnitId,
    },
    Missing {
        unit: UnitId,
    },
    /// It was only ever found doubtfully, and is gone: more likely a die than a casualty.
    Withdrawn {
        unit: UnitId,
    },
}

impl Change {
    pub fn unit_mut(&mut self) -> &mut UnitId {
        use Change::*;
        let (Appeared { unit, .. }
        | Moved { unit, .. }
        | Refined { unit, .. }
        | Hidden { unit }
        | Shown { unit }
        | Missing { unit }
        | Withdrawn { unit }) = self;
        unit
    }

    pub fn unit(mut self) -> UnitId {
        *self.unit_mut()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "correction", rename_all = "kebab-case")]
pub enum Correction {
    /// A base that the camera missed, or any base in a game with no camera. Take `unit` from [`Troops::next_id`].
    Add {
        unit: UnitId,
        base: Base,
    },
    /// Not a miniature. Nothing found at its place becomes a new unit again.
    Drop {
        unit: UnitId,
    },
    /// It has been here all along: a dragged rim.
    Place {
        unit: UnitId,
        base: Base,
    },
    /// It has moved to here, into a building for example.
    Move {
        unit: UnitId,
        base: Base,
    },
    /// A casualty, whether or not its miniature has been picked up yet.
    Remove {
        unit: UnitId,
    },
    /// Not a casualty: it is where it last stood.
    Restore {
        unit: UnitId,
    },
    /// Each is really the other. If one is missing, the other was not a newcomer but that one.
    Swap {
        units: [UnitId; 2],
    },
    /// What was taken for a newcomer is that unit.
    Recognise {
        newcomer: UnitId,
        unit: UnitId,
    },
    /// Its move is taken back. If the camera saw that move, the miniature has yet to be put there.
    PutBack {
        unit: UnitId,
        base: Base,
    },
    Face {
        unit: UnitId,
        front_deg: Option<f64>,
    },
    Height {
        unit: UnitId,
        height_in: f64,
    },
}

impl Correction {
    /// The same one twice, unless it is of two.
    pub fn units(&self) -> [UnitId; 2] {
        use Correction::*;
        match *self {
            Swap { units } => units,
            Recognise { newcomer, unit } => [newcomer, unit],
            Add { unit, .. }
            | Drop { unit }
            | Place { unit, .. }
            | Move { unit, .. }
            | Remove { unit }
            | Restore { unit } => [unit; 2],
            PutBack { unit, .. } | Face { unit, .. } | Height { unit, .. } => [unit; 2],
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Troops {
    units: BTreeMap<UnitId, Unit>,
    /// Things that look like bases, but which the players say are not in play.
    ignored: Vec<Footprint>,
    last_id: UnitId,
}

impl FromIterator<Unit> for Troops {
    fn from_iter<I: IntoIterator<Item = Unit>>(units: I) -> Self {
        let units: BTreeMap<_, _> = units.into_iter().map(|unit| (unit.id, unit)).collect();
        Self { last_id: units.keys().next_back().copied().unwrap_or_default(), units, ignored: Vec::new() }
    }
}

impl Troops {
    /// Numbers them in order, from 1.
    pub fn from_bases(bases: impl IntoIterator<Item = Base>) -> Self {
        (1..).zip(bases).map(|(id, base)| Unit::new(UnitId(id), base)).collect()
    }

    #[cfg(test)]
    pub fn get_mut(&mut self, id: UnitId) -> Option<&mut Unit> {
        self.units.get_mut(&id)
    }

    /// Casualties too.
    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(&id)
    }

    /// Casualties too, in order of id.
    pub fn all(&self) -> impl Iterator<Item = &Unit> {
        self.units.values()
    }

    /// Those seen or hidden, in order of id.
    pub fn on_table(&self) -> impl Iterator<Item = &Unit> {
        self.all().filter(|unit| unit.is_on_table())
    }

    pub fn ignored(&self) -> &[Footprint] {
        &self.ignored
    }

    /// An id that no miniature has had, even one whose adding was undone.
    pub fn next_id(&self) -> UnitId {
        UnitId(self.last_id.0.saturating_add(1))
    }

    /// Numbers those of `bases` whose places have no unit, had none, and are not ignored.
    pub fn newcomers(&self, bases: impl IntoIterator<Item = Base>) -> impl Iterator<Item = (UnitId, Base)> {
        let taken = || self.all().map(|unit| &unit.base.footprint).chain(&self.ignored);
        let new = bases.into_iter().filter(move |base| !taken().any(|it| it.overlaps_centre(&base.footprint)));
        (self.next_id().0..).map(UnitId).zip(new)
    }

    pub fn reserve(&mut self, id: UnitId) {
        self.last_id = self.last_id.max(id);
    }

    /// Takes in all that one frame showed.
    pub fn see(&mut self, changes: &[Change]) {
        self.units.values_mut().for_each(|unit| unit.moved_in = 0.0);
        for change in changes {
            match *change {
                Change::Appeared { unit, base } => self.add(unit, base, false),
                Change::Moved { unit, base, distance, .. } => {
                    self.if_in_play(unit, |unit| unit.go(base, distance.inches, false))
                }
                Change::Refined { unit, base } => self.if_in_play(unit, |unit| {
                    if !unit.held {
                        unit.stand(base);
                    }
                }),
                Change::Hidden { unit } => self.if_in_play(unit, |unit| unit.presence = Presence::Hidden),
                Change::Shown { unit } => self.if_in_play(unit, |unit| unit.presence = Presence::Seen),
                Change::Missing { unit } => self.if_in_play(unit, |unit| unit.presence = Presence::Missing),
                Change::Withdrawn { unit } => self.units.retain(|id, it| *id != unit || it.held),
            }
        }
    }

    /// Takes in what a second look at the same frame showed. Its finds rest on a player's word, and so are held.
    pub fn revise(&mut self, changes: &[Change]) {
        for change in changes {
            match *change {
                Change::Appeared { unit, base } => self.add(unit, base, true),
                Change::Withdrawn { unit } => _ = self.units.remove(&unit),
                _ => {}
            }
        }
    }

    pub fn correct(&mut self, correction: &Correction) {
        match *correction {
            Correction::Add { unit, base } => self.add(unit, base, true),
            Correction::Drop { unit } => self.ignored.extend(self.units.remove(&unit).map(|unit| unit.base.footprint)),
            Correction::Place { unit, base } => self.with(unit, |unit| {
                if unit.base.footprint.shape != Shape::Round && base.footprint.shape == Shape::Round {
                    unit.former_sides_in = Some(unit.base.footprint.size_in);
                }
                unit.stand(base);
                unit.held = true;
                if !unit.is_on_table() {
                    unit.presence = Presence::Seen;
                }
            }),
            Correction::Move { unit, base } => {
                self.leave_behind(unit);
                self.with(unit, |unit| unit.go(base, unit.base.footprint.at.distance_to(base.footprint.at), true));
            }
            Correction::Remove { unit } => {
                self.leave_behind(unit);
                self.with(unit, |unit| unit.presence = Presence::Removed);
            }
            Correction::Restore { unit } => self.with(unit, |unit| {
                if !unit.is_on_table() {
                    (unit.presence, unit.held) = (Presence::Hidden, true);
                }
            }),
            Correction::Swap { units } => self.swap(units),
            Correction::Recognise { newcomer, unit } if self.units.contains_key(&unit) => {
                self.swap([newcomer, unit]);
                self.units.remove(&newcomer);
            }
            Correction::Recognise { .. } => {}
            Correction::PutBack { unit, base } => {
                self.leave_behind(unit);
                self.with(unit, |unit| {
                    let presence = if unit.held { Presence::Seen } else { Presence::Hidden };
                    unit.go(base, 0.0, true);
                    (unit.presence, unit.came_from) = (presence, None);
                });
            }
            Correction::Face { unit, front_deg } => self.with(unit, |unit| unit.front_deg = front_deg),
            Correction::Height { unit, height_in } => self.with(unit, |unit| unit.base.height_in = height_in),
        }
    }

    /// Each takes the other's id, and nothing else changes.
    pub fn relabel(&mut self, [a, b]: [UnitId; 2]) {
        let relabelled = [(a, b), (b, a)].map(|(old, id)| Some((id, Unit { id, ..self.units.remove(&old)? })));
        self.units.extend(relabelled.into_iter().flatten());
    }

    /// Each takes the other's place, and keeps its own height and the place that it came from.
    fn swap(&mut self, [a, b]: [UnitId; 2]) {
        let (Some(&first), Some(&second)) = (self.units.get(&a), self.units.get(&b)) else { return };
        for (own, other) in [(first, second), (second, first)] {
            let start =
                if own.moved_in > 0.0 || own.is_on_table() { own.came_from } else { Some(own.base.footprint.at) };
            let moved_in =
                start.filter(|_| other.moved_in > 0.0).map_or(0.0, |start| start.distance_to(other.base.footprint.at));
            let base = Base { height_in: own.base.height_in, ..other.base };
            self.units.insert(own.id, Unit { id: own.id, base, came_from: start, moved_in, ..other });
        }
    }

    /// Its miniature may stand at the old place a while longer, and must not be taken for a newcomer.
    fn leave_behind(&mut self, id: UnitId) {
        self.ignored.extend(self.units.get(&id).filter(|unit| unit.is_on_table()).map(|unit| unit.base.footprint));
    }

    pub fn add(&mut self, id: UnitId, base: Base, held: bool) {
        self.reserve(id);
        self.units.entry(id).or_insert(Unit { held, ..Unit::new(id, base) });
    }

    fn with(&mut self, id: UnitId, change: impl FnOnce(&mut Unit)) {
        self.units.get_mut(&id).map(change);
    }

    fn if_in_play(&mut self, id: UnitId, change: impl FnOnce(&mut Unit)) {
        self.units.get_mut(&id).filter(|unit| unit.presence != Presence::Removed).map(change);
    }
}

impl Unit {
    fn stand(&mut self, base: Base) {
        self.base = Base { height_in: self.base.height_in, ..base };
    }

    fn go(&mut self, base: Base, moved_in: f64, held: bool) {
        *self = Self {
            presence: Presence::Seen,
            held,
            moved_in,
            came_from: Some(self.base.footprint.at),
            front_deg: None,
            ..*self
        };
        self.stand(base);
    }
}
