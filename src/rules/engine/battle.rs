//! What has happened so far: markers on units, losses and the turn. Applying an effect consults no rule.

use super::facts::Facts;
use super::forces::Forces;
use super::keys::{Key, Value};
use super::turn::Turn;
use crate::table::Piece;
use crate::units::{PieceId, TablePoint, UnitId};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    turn: Turn,
    /// Each overlays the unit's profile: pips or grenades left, pinned, moved and so on.
    markers: BTreeMap<UnitId, Facts>,
    lost: BTreeSet<UnitId>,
    smoke: Vec<Smoke>,
    /// The latest comes last.
    damage: Vec<Damage>,
}

/// What is left of some wire or a tank obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    piece: Option<PieceId>,
    /// The first games knew a piece by the first corner of its outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    corner: Option<TablePoint>,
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
    Mark { unit: UnitId, key: Key, value: Value },
    Unmark { unit: UnitId, key: Key },
    Lose { unit: UnitId },
    Restore { unit: UnitId },
    Turn { turn: Turn },
    Smoke { smoke: Smoke },
    LiftSmoke { at: TablePoint },
    Works(Damage),
}

impl Battle {
    pub fn apply(&mut self, effect: &Effect) {
        match *effect {
            Effect::Mark { unit, key, value } => self.markers.entry(unit).or_default().set(key, value),
            Effect::Unmark { unit, key } => self.markers.entry(unit).or_default().unset(key),
            Effect::Lose { unit } => _ = self.lost.insert(unit),
            Effect::Restore { unit } => _ = self.lost.remove(&unit),
            Effect::Turn { turn } => self.turn = turn,
            Effect::Smoke { smoke } => self.smoke.push(smoke),
            Effect::LiftSmoke { at } => self.smoke.retain(|smoke| smoke.at != at),
            Effect::Works(damage) => self.damage.push(damage),
        }
    }

    /// Without the markers that lie face down to that side. `None` is a watcher, who is on neither.
    pub fn seen_by(&self, side: Option<usize>, forces: &Forces) -> Self {
        let mut seen = self.clone();
        for (unit, markers) in &mut seen.markers {
            if side.is_none() || forces.profile(*unit).map(|profile| profile.side) != side {
                *markers =
                    markers.iter().filter(|&(key, value)| !(forces.ruleset.0.hides)(key, value, self.turn)).collect();
            }
        }
        seen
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

    /// Of wire or a tank obstacle that has been damaged.
    pub(crate) fn hit_points(&self, piece: &Piece) -> Option<u32> {
        let names_it = |damage: &&Damage| match damage.piece {
            Some(id) => id == piece.id,
            None => damage.corner.as_ref() == piece.outline.first(),
        };
        self.damage.iter().rfind(names_it).map(|damage| damage.hit_points)
    }
}

impl Effect {
    pub(crate) fn flag(unit: UnitId, key: Key, on: bool) -> Self {
        Self::Mark { unit, key, value: Value::Flag(on) }
    }

    pub(crate) fn works(piece: PieceId, hit_points: u32) -> Self {
        Self::Works(Damage { piece: Some(piece), corner: None, hit_points })
    }
}
