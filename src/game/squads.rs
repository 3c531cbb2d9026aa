//! Squads: their names, those that a lasso means, and how each now stands.

use super::{ProposedSquad, forces};
use crate::record::State;
use crate::rules::{Arm, Facts, Forces, HouseRules, Profile};
use crate::table::{Unit, polygon};
use crate::units::{PixelPoint, TablePoint, UnitId};
use crate::vision::track::{Allegiance, Roster};
use serde::Serialize;
use std::collections::BTreeMap;

/// A stroke that encloses less than this share of the box round it is that box's diagonal.
const LEAST_LOOP: f64 = 0.25;
/// The two armies' spelling alphabets.
const NAMES: [[&str; 12]; 2] = [
    ["Able", "Baker", "Charlie", "Dog", "Easy", "Fox", "George", "How", "Item", "Jig", "King", "Love"],
    ["Anton", "Berta", "Cäsar", "Dora", "Emil", "Friedrich", "Gustav", "Heinrich", "Ida", "Julius", "Konrad", "Ludwig"],
];

/// The forces with these squads in them, each named and armed as it is remembered, or as is usual.
pub fn with_squads(state: &State, squads: &[ProposedSquad]) -> Forces {
    let mut forces = forces::of_game(state);
    let (remembered, new): (Vec<_>, Vec<_>) = squads.iter().partition(|it| it.remembered.is_some());
    for ProposedSquad { units, side, remembered } in remembered.into_iter().chain(new) {
        let ids: Vec<_> = units.iter().copied().filter(|unit| state.troops.get(*unit).is_some()).collect();
        remembered.iter().for_each(|it| forces.sides[side % 2].clone_from(&it.army));
        let name = remembered.as_ref().map_or_else(|| free_name(&forces, *side), |it| it.squad.clone());
        let sheet = remembered.as_ref().and_then(|it| it.sheet.clone()).unwrap_or_else(|| usual_sheet(state, &ids));
        forces.enlist(&ids, *side, &name, &sheet);
    }
    forces
}

/// For a new squad: a tank's if most of its bases are hulls.
pub fn usual_sheet(state: &State, units: &[UnitId]) -> Facts {
    let hulls = units.iter().filter(|unit| state.troops.get(**unit).is_some_and(|it| it.base.is_hull())).count();
    let rules = || state.rules.clone().unwrap_or_else(|| HouseRules::standard(&forces::of_game(state).ruleset));
    if 2 * hulls > units.len() { rules().usual_tank() } else { Facts::default() }
}

/// The units that a stroke on the picture goes round, or that are in the box that it crosses.
pub fn lassoed(state: &State, stroke: &[PixelPoint]) -> Vec<UnitId> {
    let flat = |pixel: &PixelPoint| TablePoint::new(pixel.x, pixel.y);
    let (Some(a), Some(b), ring) = (stroke.first(), stroke.last(), Vec::from_iter(stroke.iter().map(flat))) else {
        return Vec::new();
    };
    let is_loop = polygon::signed_area(&ring).abs() > LEAST_LOOP * ((b.x - a.x) * (b.y - a.y)).abs();
    let outline =
        if is_loop { ring } else { [[a.x, a.y], [b.x, a.y], [b.x, b.y], [a.x, b.y]].map(TablePoint::from).into() };
    let pixel = |it: &Unit| state.calibration.as_ref()?.image_from_table(it.base.footprint.at, it.base.ground_in);
    state
        .troops
        .on_table()
        .filter(|it| pixel(it).is_some_and(|at| polygon::contains(&outline, flat(&at))))
        .map(|it| it.id)
        .collect()
}

pub fn free_name(forces: &Forces, side: usize) -> String {
    let (names, taken) = (NAMES[side % 2], forces.squads());
    let name = |index: usize| match index / names.len() {
        0 => names[index].into(),
        round => format!("{} {}", names[index % names.len()], round + 1),
    };
    (0..).map(name).find(|name| taken.iter().all(|(_, taken)| taken != name)).unwrap_or_default()
}

/// Of the bases in a lasso, those that the players mean: most of them decide, and the odd one of another side is left out.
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
