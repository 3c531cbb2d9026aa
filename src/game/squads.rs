//! Squads: those proposed from the picture, those that a box of bases means, and how each now stands.

use super::{NO_RULES, NOT_SET_UP, Result};
use crate::record::State;
use crate::rules::{Arm, Facts, Forces, HouseRules, Profile};
use crate::table::Unit;
use crate::units::UnitId;
use crate::vision::photo::Photo;
use crate::vision::track::{self, Allegiance, Roster};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The widest gap within a squad, and from a lone man to the squad that he joins.
const LINK_IN: f64 = 2.5;
const STRAGGLER_IN: f64 = 4.5;
const MOST_IN_A_SQUAD: usize = 12;
/// The two armies' spelling alphabets.
const NAMES: [[&str; 12]; 2] = [
    ["Able", "Baker", "Charlie", "Dog", "Easy", "Fox", "George", "How", "Item", "Jig", "King", "Love"],
    ["Anton", "Berta", "Cäsar", "Dora", "Emil", "Friedrich", "Gustav", "Heinrich", "Ida", "Julius", "Konrad", "Ludwig"],
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProposedSquad {
    pub units: Vec<UnitId>,
    pub side: usize,
}

/// Changes the side of the squad that has the unit, or of every squad.
pub fn change_sides(squads: &mut [ProposedSquad], of: Option<UnitId>) {
    squads.iter_mut().filter(|squad| of.is_none_or(|unit| squad.units.contains(&unit))).for_each(|it| it.side ^= 1);
}

/// For the bases that have no side yet. Those that have one say which army is which.
pub fn propose_squads(state: &State, photo: &Photo) -> Result<Vec<ProposedSquad>> {
    let calibration = state.calibration.as_ref().ok_or(NOT_SET_UP)?;
    let units: Vec<_> = state.standing().collect();
    if units.iter().all(|unit| state.side(unit.id).is_some()) {
        return Ok(Vec::new());
    }
    let bases: Vec<_> = units.iter().map(|unit| unit.base.footprint).collect();
    let sides = track::armies(photo, calibration, &state.terrain, &bases);
    let votes =
        units.iter().zip(&sides).filter_map(|(unit, side)| Some(if state.side(unit.id)? == *side { 1 } else { -1 }));
    let swap = usize::from(votes.sum::<i32>() < 0);
    let of_side = |side: usize| {
        let own = units.iter().zip(&sides).filter(|(unit, its)| **its ^ swap == side && state.side(unit.id).is_none());
        let own: Vec<_> = own.map(|(unit, _)| *unit).collect();
        standing_together(&own).into_iter().map(move |units| ProposedSquad { units, side })
    };
    Ok((0..2).flat_map(of_side).collect())
}

/// Joins bases of a size, the nearest first. The largest squad comes first.
fn standing_together(units: &[&Unit]) -> Vec<Vec<UnitId>> {
    let link = |(a, b): (usize, usize)| {
        let (one, other) = (&units[a].base.footprint, &units[b].base.footprint);
        let is_alike = (one.outer_radius() / other.outer_radius()).ln().abs() < 0.35
            && units[a].base.is_hull() == units[b].base.is_hull();
        let gap_in = one.at.distance_to(other.at) - one.outer_radius() - other.outer_radius();
        (is_alike && gap_in < STRAGGLER_IN).then_some((gap_in, a, b))
    };
    let mut links: Vec<_> = (0..units.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter_map(link).collect();
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut squads: Vec<_> = (0..units.len()).map(|index| vec![index]).collect();
    for (gap_in, a, b) in links {
        let [a, b] = [a, b].map(|index| squads.iter().position(|squad| squad.contains(&index)).unwrap_or_default());
        let is_near = gap_in < LINK_IN || squads[a].len().min(squads[b].len()) == 1;
        if a != b && is_near && squads[a].len() + squads[b].len() <= MOST_IN_A_SQUAD {
            let joining = std::mem::take(&mut squads[b]);
            squads[a].extend(joining);
        }
    }
    squads.retain(|squad| !squad.is_empty());
    squads.sort_by_key(|squad| std::cmp::Reverse(squad.len()));
    squads.into_iter().map(|squad| squad.into_iter().map(|index| units[index].id).collect()).collect()
}

/// The forces with these squads in them, each named and armed as is usual.
pub fn with_squads(state: &State, squads: &[ProposedSquad]) -> Result<Forces> {
    let mut forces = state.rules.as_ref().and(state.forces.clone()).ok_or(NO_RULES)?;
    for ProposedSquad { units, side } in squads {
        let ids: Vec<_> = units.iter().copied().filter(|unit| state.troops.get(*unit).is_some()).collect();
        forces.enlist(&ids, *side, &free_name(&forces, *side), &usual_sheet(state, &ids));
    }
    Ok(forces)
}

/// For a new squad: a tank's if most of its bases are hulls.
pub fn usual_sheet(state: &State, units: &[UnitId]) -> Facts {
    let hulls = units.iter().filter(|unit| state.troops.get(**unit).is_some_and(|it| it.base.is_hull())).count();
    state.rules.as_ref().filter(|_| 2 * hulls > units.len()).map(HouseRules::usual_tank).unwrap_or_default()
}

pub fn free_name(forces: &Forces, side: usize) -> String {
    let (names, taken) = (NAMES[side % 2], forces.squads());
    let name = |index: usize| match index / names.len() {
        0 => names[index].into(),
        round => format!("{} {}", names[index % names.len()], round + 1),
    };
    (0..).map(name).find(|name| taken.iter().all(|(_, taken)| taken != name)).unwrap_or_default()
}

/// Of the bases in a box, those that the players mean: most of them decide, and the odd one of another side is left out.
/// With them comes the profile of the squad that most are in, if most are in one.
pub fn meant_by(state: &State, mut units: Vec<UnitId>) -> (Vec<UnitId>, Option<&Profile>) {
    let count = |units: &[UnitId], side| units.iter().filter(|unit| state.side(**unit) == side).count();
    let side = [Some(1), Some(0), None].into_iter().max_by_key(|side| count(&units, *side)).flatten();
    units.retain(|unit| state.side(*unit).is_none_or(|own| Some(own) == side));
    let profiles: Vec<_> = units.iter().filter_map(|unit| state.forces.as_ref()?.profile(*unit)).collect();
    let is_most = |own: &&Profile| 2 * profiles.iter().filter(|other| other.squad == own.squad).count() > units.len();
    let profile = profiles.iter().copied().find(is_most);
    (units, profile)
}

/// One squad as both sides may know it. A hidden unit is a squad by itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Squad {
    pub side: usize,
    pub name: String,
    /// Those still fighting, on the table or off it.
    pub fighting: Vec<UnitId>,
    /// Killed by the rules, or gone from the table.
    pub lost: usize,
    /// Listed in a forces file, and not yet given a base.
    pub waiting: usize,
    /// `None` if it has several.
    pub arm: Option<Arm>,
}

impl Squad {
    /// `Able 6`, `Able 4 of 6`, `Dora, tank`.
    pub fn label(&self) -> String {
        let (name, fighting) = (&self.name, self.fighting.len());
        let all = fighting + self.lost + self.waiting;
        let arm = self.arm.and_then(Arm::noun).map(|noun| format!(" {noun}{}", if all == 1 { "" } else { "s" }));
        match (arm, all) {
            (arm, _) if fighting < all => format!("{name}: {fighting} of {all}{}", arm.unwrap_or_default()),
            (None, 1) => name.clone(),
            (Some(arm), 1) => format!("{name}:{arm}"),
            (arm, _) => format!("{name}: {all}{}", arm.unwrap_or_default()),
        }
    }
}

/// In the order first listed.
pub fn squads(state: &State) -> Vec<Squad> {
    let mut squads: Vec<Squad> = Vec::new();
    for profile in state.forces.iter().flat_map(|forces| &forces.units) {
        let (side, name, arm) = (profile.side, profile.open_squad(&state.battle), profile.open_arm(&state.battle));
        let place = squads.iter().position(|squad| (squad.side, &squad.name) == (side, &name)).unwrap_or_else(|| {
            squads.push(Squad { side, name, fighting: Vec::new(), lost: 0, waiting: 0, arm: Some(arm) });
            squads.len() - 1
        });
        let squad = &mut squads[place];
        squad.arm.take_if(|own| *own != arm);
        let has_left =
            |id| state.troops.get(id).is_some_and(|it| !it.is_on_table()) && state.battle.carrier(id).is_none();
        match profile.id {
            Some(id) if state.battle.is_lost(id) || has_left(id) => squad.lost += 1,
            Some(id) if profile.is_off_table() || state.troops.get(id).is_some() => squad.fighting.push(id),
            Some(_) => {}
            None => squad.waiting += 1,
        }
    }
    squads.retain(|squad| squad.fighting.len() + squad.lost + squad.waiting > 0);
    squads
}

/// Who is who, for the tracker.
pub(super) fn roster(state: &State) -> Roster {
    let mut numbers = BTreeMap::new();
    let mut roster = Roster::new();
    for (index, profile) in state.forces.iter().flat_map(|forces| &forces.units).enumerate() {
        let squad = if profile.squad.is_empty() {
            index
        } else {
            *numbers.entry((profile.side, &profile.squad)).or_insert(index)
        };
        roster.extend(
            profile.id.map(|id| (id, Allegiance { side: profile.side, squad, is_lost: state.battle.is_lost(id) })),
        );
    }
    roster
}
