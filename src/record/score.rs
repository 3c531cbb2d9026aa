//! Objectives and victory points.

use super::State;
use crate::rules::{Key, Profile, Victory};
use crate::table::Presence;
use crate::units::{TablePoint, counted};
use serde::{Deserialize, Serialize};

/// What the players have agreed to play for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub objectives: Vec<TablePoint>,
    pub victory: Victory,
}

/// Who held each objective when the game ended, since the figures are then put away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub holders: Vec<Option<usize>>,
}

/// One side's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub points: u32,
    pub objectives: usize,
    /// Of the enemy's, wiped out and lost.
    pub squads: usize,
    pub bases: usize,
}

impl State {
    /// The players' own, or else their rules'. `None` while no score is kept.
    pub fn scenario(&self) -> Option<Scenario> {
        let of_rules = || Some(Scenario { objectives: Vec::new(), victory: self.rules.as_ref()?.ruleset().victory()? });
        self.own_scenario.clone().or_else(of_rules)
    }

    /// The side that holds each objective. A hidden unit holds nothing, since it may be a dummy.
    pub fn holders(&self) -> Vec<Option<usize>> {
        let Scenario { objectives, victory } = self.scenario().unwrap_or_default();
        let is_near = |at: TablePoint, side: usize| {
            let profiles = self.fielded(side).filter(|it| !self.has_fallen(it) && !it.is_concealed(&self.battle));
            let standing = profiles.filter_map(|it| self.standing().find(|unit| Some(unit.id) == it.id));
            standing.into_iter().any(|unit| unit.base.footprint.signed_distance(at) <= victory.reach.inches())
        };
        let holder = |at: &TablePoint| match [0, 1].map(|side| is_near(*at, side)) {
            [first, second] if first != second => Some(usize::from(second)),
            _ => None,
        };
        self.ending.as_ref().map_or_else(|| objectives.iter().map(holder).collect(), |it| it.holders.clone())
    }

    /// Those of a side that have had a base, but for dummies that have been found out.
    fn fielded(&self, side: usize) -> impl Iterator<Item = &Profile> {
        let is_real = |unit| self.troops.get(unit).is_some() && self.battle.marker(unit, Key::Stands) != Some(0.into());
        self.forces
            .iter()
            .flat_map(|forces| &forces.units)
            .filter(move |it| it.side == side && it.id.is_some_and(is_real))
    }

    /// By the dice, or by the players' word. One that the camera has only missed is not counted.
    fn has_fallen(&self, profile: &Profile) -> bool {
        profile.id.is_some_and(|unit| self.is_a_casualty(unit))
    }

    pub fn is_a_casualty(&self, unit: crate::units::UnitId) -> bool {
        self.battle.is_lost(unit) || self.troops.get(unit).is_some_and(|it| it.presence == Presence::Removed)
    }

    pub fn is_wiped_out(&self, side: usize) -> bool {
        self.fielded(side).next().is_some() && self.fielded(side).all(|it| self.has_fallen(it))
    }

    pub fn score(&self) -> Option<[Score; 2]> {
        let (victory, holders) = (self.scenario()?.victory, self.holders());
        self.forces.as_ref().filter(|forces| !forces.units.is_empty())?;
        Some([0, 1].map(|side| {
            let mut squads = std::collections::BTreeMap::new();
            for profile in self.fielded(1 - side) {
                *squads.entry(profile.open_squad(&self.battle)).or_insert(true) &= self.has_fallen(profile);
            }
            let objectives = holders.iter().filter(|holder| **holder == Some(side)).count();
            let (squads, bases) = (
                squads.values().filter(|is_gone| **is_gone).count(),
                self.fielded(1 - side).filter(|it| self.has_fallen(it)).count(),
            );
            let parts = [(objectives, victory.objective), (squads, victory.squad), (bases, victory.base)];
            Score { points: parts.iter().map(|(count, each)| *count as u32 * each).sum(), objectives, squads, bases }
        }))
    }

    /// `Allies 4, Axis 1, in turn 2 of 6`, or at the end `Victory for Allies, 4 to 1`.
    pub fn tell_score(&self) -> Option<String> {
        let (points, sides) = (self.score()?.map(|it| it.points), &self.forces.as_ref()?.sides);
        let last_standing = (0..2).find(|side| self.is_wiped_out(1 - side) && !self.is_wiped_out(*side));
        let leader = (points[0] != points[1]).then_some(usize::from(points[1] > points[0]));
        Some(match (&self.ending, last_standing, leader) {
            (None, ..) => {
                let limit = self.turn().zip(self.scenario()?.victory.turns);
                let turn = limit.map(|(turn, last)| format!(", in turn {} of {last}", turn.number)).unwrap_or_default();
                format!("{} {}, {} {}{turn}", sides[0], points[0], sides[1], points[1])
            }
            (_, Some(side), _) => format!("Victory for {}, with no enemy left", sides[side]),
            (_, _, Some(side)) => format!("Victory for {}, {} to {}", sides[side], points[side], points[1 - side]),
            _ => format!("A draw, {} all", points[0]),
        })
    }

    /// `Allies: 4 points, for 1 objective and 1 squad.`
    pub fn tell_points(&self) -> Vec<String> {
        let (Some(scores), Some(forces), Some(Scenario { victory, .. })) =
            (self.score(), &self.forces, self.scenario())
        else {
            return Vec::new();
        };
        let tell = |(side, it): (&String, Score)| {
            let parts = [
                (it.objectives, victory.objective, "objective"),
                (it.squads, victory.squad, "squad"),
                (it.bases, victory.base, "base"),
            ];
            let parts = parts.into_iter().filter(|(count, each, _)| *count > 0 && *each > 0);
            let parts = crate::units::listed(&Vec::from_iter(parts.map(|(count, _, what)| counted(count, what))));
            format!(
                "{side}: {}{}{parts}.",
                counted(it.points as usize, "point"),
                if parts.is_empty() { "" } else { ", for " }
            )
        };
        forces.sides.iter().zip(scores).map(tell).collect()
    }
}
