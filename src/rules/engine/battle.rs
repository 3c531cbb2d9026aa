//! What has happened so far: markers on units, losses and the turn. Applying an effect consults no rule.

use super::actions::Action;
use super::facts::Facts;
use super::keys::{Key, Value};
use super::order::Order;
use super::ruleset::Ruleset;
use super::turn::Turn;
use crate::table::{Piece, polygon};
use crate::units::{PieceId, TablePoint, UnitId};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    turn: Turn,
    /// Each overlays the unit's profile: pips or grenades left, pinned, moved and so on.
    pub(super) markers: BTreeMap<UnitId, Facts>,
    lost: BTreeSet<UnitId>,
    smoke: Vec<Smoke>,
    /// The latest comes last.
    damage: Vec<Damage>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) doings: BTreeMap<UnitId, UnitTurnRecord>,
    /// The rolls still owed, oldest first, each with its button's text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    due: Vec<(String, Order)>,
    /// Each passenger's carrier.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    rides: BTreeMap<UnitId, UnitId>,
    /// Which way each vehicle faced after its last move, since a hull looks the same from both ends.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) fronts_deg: BTreeMap<UnitId, f64>,
    /// If this turn was only inferred from a move, what gives the one before it back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    back: Vec<Effect>,
}

/// What a unit has done or declared in its present turn, where a marker cannot hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitTurnRecord {
    /// All the way that it has moved, start included.
    pub trail: Vec<TablePoint>,
    pub first_front_deg: Option<f64>,
    /// The path that was drawn for it.
    pub plan: Vec<TablePoint>,
    /// Those that it looked for and did not spot.
    pub missed: Vec<UnitId>,
    /// The target of shots that it has yet to roll.
    pub allotted: Option<UnitId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub also_allotted: Option<UnitId>,
    /// The dice of its move, which hold whichever way it goes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faces: Vec<u16>,
    /// How far it walked before a ride.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub walked_in: Option<f64>,
    /// Where the rules have it end up, until it has been put there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop: Option<TablePoint>,
    /// Those that it has attacked hand to hand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fought: Vec<UnitId>,
    /// Of a club's own actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub done: Vec<Action>,
}

/// What is left of some wire or a tank obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    piece: Option<PieceId>,
    /// The first games knew a piece by the first corner of its outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    corner: Option<TablePoint>,
    /// The section, as [`Piece::lengthwise`] measures. `None` is the whole piece.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    section_in: Option<[f64; 2]>,
    hit_points: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smoke {
    pub at: TablePoint,
    pub diameter_in: f64,
}

/// `Unmark` takes a marker off, so that the profile's value shows again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "effect", rename_all = "kebab-case")]
pub enum Effect {
    Mark {
        unit: UnitId,
        key: Key,
        value: Value,
    },
    Unmark {
        unit: UnitId,
        key: Key,
    },
    Lose {
        unit: UnitId,
    },
    Restore {
        unit: UnitId,
    },
    Turn {
        turn: Turn,
    },
    Smoke {
        smoke: Smoke,
    },
    LiftSmoke {
        at: TablePoint,
    },
    Works(Damage),
    Doings {
        unit: UnitId,
        doings: UnitTurnRecord,
    },
    Due {
        text: String,
        order: Order,
    },
    /// It has been rolled, or the players let it pass.
    Done {
        order: Order,
    },
    /// With no carrier, it is set down.
    Ride {
        unit: UnitId,
        carrier: Option<UnitId>,
    },
    Front {
        unit: UnitId,
        front_deg: f64,
    },
    /// It follows a turn that nobody announced.
    Inferred {
        back: Vec<Effect>,
    },
}

impl Battle {
    pub fn apply(&mut self, effect: &Effect) {
        match *effect {
            Effect::Mark { unit, key, value } => self.markers.entry(unit).or_default().set(key, value),
            Effect::Unmark { unit, key } => self.markers.entry(unit).or_default().unset(key),
            Effect::Lose { unit } => _ = self.lost.insert(unit),
            Effect::Restore { unit } => _ = self.lost.remove(&unit),
            Effect::Turn { turn } => {
                self.back.truncate(if (turn.number, turn.side) == (self.turn.number, self.turn.side) {
                    usize::MAX
                } else {
                    0
                });
                self.turn = turn;
            }
            Effect::Inferred { ref back } => self.back.clone_from(back),
            Effect::Smoke { smoke } => self.smoke.push(smoke),
            Effect::LiftSmoke { at } => self.smoke.retain(|smoke| smoke.at != at),
            Effect::Works(damage) => self.damage.push(damage),
            Effect::Doings { unit, ref doings } if *doings == UnitTurnRecord::default() => {
                _ = self.doings.remove(&unit)
            }
            Effect::Doings { unit, ref doings } => _ = self.doings.insert(unit, doings.clone()),
            Effect::Due { ref text, ref order } => self.due.push((text.clone(), order.clone())),
            Effect::Done { ref order } => _ = self.place_due(order).map(|place| self.due.remove(place)),
            Effect::Ride { unit, carrier: Some(carrier) } => _ = self.rides.insert(unit, carrier),
            Effect::Ride { unit, carrier: None } => _ = self.rides.remove(&unit),
            Effect::Front { unit, front_deg } => _ = self.fronts_deg.insert(unit, front_deg),
        }
    }

    pub fn after(&self, effects: &[Effect]) -> Self {
        let mut after = self.clone();
        effects.iter().for_each(|effect| after.apply(effect));
        after
    }

    /// What would take back these effects of a passing turn.
    pub(super) fn reverse(&self, effects: &[Effect]) -> Vec<Effect> {
        let reverse = |effect: &Effect| match *effect {
            Effect::Mark { unit, key, .. } | Effect::Unmark { unit, key } => {
                Some(self.marker(unit, key).map_or(Effect::Unmark { unit, key }, |value| Effect::Mark {
                    unit,
                    key,
                    value,
                }))
            }
            Effect::Doings { unit, .. } => Some(Effect::Doings { unit, doings: self.doings(unit).clone() }),
            Effect::Due { ref order, .. } => Some(Effect::Done { order: order.clone() }),
            Effect::Done { ref order } => {
                self.place_due(order).map(|place| Effect::Due { text: self.due[place].0.clone(), order: order.clone() })
            }
            _ => None,
        };
        effects.iter().filter_map(reverse).chain([Effect::Turn { turn: self.turn }]).collect()
    }

    /// The turn before one that was only inferred, and what gives it back.
    pub fn turn_back(&self) -> Option<(Turn, &[Effect])> {
        if let Some(Effect::Turn { turn }) = self.back.last() { Some((*turn, &self.back)) } else { None }
    }

    /// Each unit that has yet to be put where the rules have it end up, with that place.
    pub fn stops(&self) -> impl Iterator<Item = (UnitId, TablePoint)> {
        self.doings.iter().filter(|(unit, _)| !self.is_lost(**unit)).filter_map(|(unit, it)| Some((*unit, it.stop?)))
    }

    /// What lets a unit stay where it stands.
    pub fn without_stop(&self, unit: UnitId) -> Vec<Effect> {
        vec![Effect::Doings { unit, doings: UnitTurnRecord { stop: None, ..self.doings(unit).clone() } }]
    }

    pub fn turn(&self) -> Turn {
        self.turn
    }

    /// Whether the rules have killed or destroyed it, though its miniature may still stand on the table.
    pub fn is_lost(&self, unit: UnitId) -> bool {
        self.lost.contains(&unit)
    }

    pub fn markers(&self, unit: UnitId) -> impl Iterator<Item = (Key, Value)> {
        self.markers.get(&unit).into_iter().flat_map(Facts::iter)
    }

    /// The smoke circles that have been fired, to be drawn on the table.
    pub fn smoke(&self) -> &[Smoke] {
        &self.smoke
    }

    pub(crate) fn marker(&self, unit: UnitId, key: Key) -> Option<Value> {
        self.markers.get(&unit)?.get(key)
    }

    pub fn carrier(&self, passenger: UnitId) -> Option<UnitId> {
        self.rides.get(&passenger).copied()
    }

    pub fn passengers(&self, carrier: UnitId) -> impl Iterator<Item = UnitId> {
        self.rides.iter().filter(move |(_, ridden)| **ridden == carrier).map(|(unit, _)| *unit)
    }

    pub fn is_due(&self, order: &Order) -> bool {
        self.place_due(order).is_some()
    }

    /// The outlines of what has not been destroyed of a piece.
    pub fn remains(&self, piece: &Piece) -> Vec<Vec<TablePoint>> {
        let ruined = self.damage_to(piece).filter(|damage| damage.hit_points == 0);
        let mut gaps: Vec<_> = ruined.map(|damage| damage.section_in.unwrap_or([f64::MIN, f64::MAX])).collect();
        if gaps.is_empty() {
            return vec![piece.outline.clone()];
        }
        gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let starts = [0.0].into_iter().chain(gaps.iter().map(|gap| gap[1]));
        let parts = starts.zip(gaps.iter().map(|gap| gap[0]).chain([f64::MAX])).filter(|(start, end)| start < end);
        let outlines = parts.map(|(start, end)| polygon::clipped(&piece.outline, piece.lengthwise(), [start, end]));
        outlines.filter(|outline| polygon::signed_area(outline).abs() > 1e-6).collect()
    }

    pub(crate) fn doings(&self, unit: UnitId) -> &UnitTurnRecord {
        static NONE: UnitTurnRecord = UnitTurnRecord {
            trail: Vec::new(),
            first_front_deg: None,
            plan: Vec::new(),
            missed: Vec::new(),
            allotted: None,
            also_allotted: None,
            faces: Vec::new(),
            walked_in: None,
            stop: None,
            fought: Vec::new(),
            done: Vec::new(),
        };
        self.doings.get(&unit).unwrap_or(&NONE)
    }

    /// What takes it back to deployment, with the losses that it has had under these rules.
    pub fn restart(&self, ruleset: &Ruleset) -> Vec<Effect> {
        let waived = self.due.iter().map(|(_, order)| Effect::Done { order: order.clone() });
        let marked = self.markers.iter().flat_map(|(&unit, facts)| facts.iter().map(move |(key, _)| (unit, key)));
        let unmarked =
            marked.filter(|(_, key)| !ruleset.is_a_loss(*key)).map(|(unit, key)| Effect::Unmark { unit, key });
        let rested = self.doings.keys().map(|&unit| Effect::Doings { unit, doings: UnitTurnRecord::default() });
        let cleared = self.smoke.iter().map(|smoke| Effect::LiftSmoke { at: smoke.at });
        waived.chain(unmarked).chain(rested).chain(cleared).chain([Effect::Turn { turn: Turn::default() }]).collect()
    }

    pub(crate) fn due(&self) -> &[(String, Order)] {
        &self.due
    }

    pub(crate) fn front_deg(&self, unit: UnitId) -> Option<f64> {
        self.fronts_deg.get(&unit).copied()
    }

    /// Of wire or a tank obstacle, if it has been damaged at that place.
    pub(crate) fn hit_points(&self, piece: &Piece, at: TablePoint) -> Option<u32> {
        let holds = |[start, end]: [f64; 2]| (start..end).contains(&piece.lengthwise()(at).max(0.0));
        self.damage_to(piece).rfind(|damage| damage.section_in.is_none_or(holds)).map(|damage| damage.hit_points)
    }

    fn damage_to(&self, piece: &Piece) -> impl DoubleEndedIterator<Item = &Damage> {
        self.damage.iter().filter(|damage| match damage.piece {
            Some(id) => id == piece.id,
            None => damage.corner.as_ref() == piece.outline.first(),
        })
    }

    fn place_due(&self, order: &Order) -> Option<usize> {
        let agrees = |due: &Order| {
            due.aim == order.aim && due.overrides.iter().all(|(fact, value)| order.overrides.get(fact) == Some(value))
        };
        let alike = || self.due.iter().enumerate().filter(|(_, (_, due))| due.is_same_roll(order));
        alike().find(|(_, (_, due))| agrees(due)).or_else(|| alike().next()).map(|(place, _)| place)
    }
}

impl Effect {
    pub(crate) fn flag(unit: UnitId, key: Key, on: bool) -> Self {
        Self::Mark { unit, key, value: Value::Flag(on) }
    }

    pub(crate) fn works(piece: PieceId, section_in: [f64; 2], hit_points: u32) -> Self {
        Self::Works(Damage { piece: Some(piece), corner: None, section_in: Some(section_in), hit_points })
    }
}
