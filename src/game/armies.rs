//! The armies that players have named, kept so that they can be offered when they are seen again.

use super::looks::SAME_ARMY;
use super::{ProposedSquad, Result, squads};
use crate::record::State;
use crate::rules::{Facts, Forces, Ruleset};
use crate::table::{Embedding, Footprint, Presence};
use crate::units::UnitId;
use crate::vision::detect::Portrait;
use crate::vision::photo::Photo;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Of each squad's miniatures, and of the armies that are kept.
const MOST_LOOKED_AT: usize = 3;
const MOST_ARMIES: usize = 24;
/// Bases whose radii differ by more, as a logarithm, are not of one squad.
const SAME_SIZE: f64 = 0.2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Army {
    name: String,
    ruleset: Ruleset,
    squads: Vec<KnownSquad>,
}

#[derive(Clone, Serialize, Deserialize)]
struct KnownSquad {
    name: String,
    sheet: Facts,
    radius_in: f64,
    looks: Vec<Embedding>,
}

/// What a proposed squad was when it was last played.
#[derive(Clone, Debug, PartialEq)]
pub struct Remembered {
    pub army: String,
    pub squad: String,
    /// Only under the rules that it was written for.
    pub sheet: Option<Facts>,
}

/// The sides that the players have given names of their own.
pub fn named_sides(forces: &Forces) -> impl Iterator<Item = (usize, &String)> {
    let usual = [Forces::empty(&forces.ruleset).sides, super::forces::unruled().sides].concat();
    forces.sides.iter().enumerate().filter(move |(_, name)| !usual.contains(name))
}

fn looks_of(units: &[UnitId], state: &State, photo: &Photo) -> Result<Option<(Footprint, Vec<Embedding>)>> {
    let seen = units.iter().filter_map(|unit| state.troops.get(*unit)).filter(|it| it.presence == Presence::Seen);
    let portraits = seen.clone().filter_map(|it| Portrait::of_base(photo, state.calibration.as_ref()?, &it.base));
    let portraits = Vec::from_iter(portraits.take(MOST_LOOKED_AT).map(Arc::new));
    let looks = Vec::from_iter(Portrait::likenesses(&portraits)?.into_iter().cloned());
    Ok({ seen }.next().filter(|_| !looks.is_empty()).map(|it| (it.base.footprint, looks)))
}

/// Puts each named side first among the `known`. A squad that this photo does not show keeps the looks that it had.
pub fn remember(known: &mut Vec<Army>, state: &State, photo: &Photo) -> Result<()> {
    let Some(forces) = &state.forces else { return Ok(()) };
    for (side, name) in named_sides(forces) {
        let earlier = Vec::from_iter(known.extract_if(.., |it| it.name == *name).flat_map(|it| it.squads));
        let mut army = Army { name: name.clone(), ruleset: forces.ruleset.clone(), squads: Vec::new() };
        for squad in squads(state).into_iter().filter(|it| it.side == side) {
            // Whoever plays this army next must not learn its secrets from the offer.
            let profile =
                squad.fighting.first().and_then(|it| forces.profile(*it)).filter(|_| !forces.ruleset.has_secrets());
            let (name, sheet) = (squad.name, profile.map(|it| it.sheet.clone()).unwrap_or_default());
            army.squads.extend(match looks_of(&squad.fighting, state, photo)? {
                Some((footprint, looks)) => {
                    Some(KnownSquad { name, sheet, radius_in: footprint.outer_radius(), looks })
                }
                None => earlier.iter().find(|it| it.name == name).cloned(),
            });
        }
        known.insert(0, army);
    }
    known.truncate(MOST_ARMIES);
    Ok(())
}

/// Gives a side the names of the known army that most of its squads look like, and each squad those of its likest.
pub(super) fn recognise(proposed: &mut [ProposedSquad], state: &State, photo: &Photo, known: &[Army]) -> Result<()> {
    let is_new_game = state.forces.as_ref().is_none_or(|it| it.units.is_empty());
    if known.is_empty() || !is_new_game {
        return Ok(());
    }
    let looks = proposed.iter().map(|it| looks_of(&it.units, state, photo)).collect::<Result<Vec<_>>>()?;
    let likeness = |own: usize, other: &KnownSquad| {
        let (_, looks) =
            looks[own].as_ref().filter(|it| (it.0.outer_radius() / other.radius_in).ln().abs() < SAME_SIZE)?;
        let best = |one: &Embedding| other.looks.iter().map(|it| one.resemblance(it)).fold(0.0, f32::max);
        Some(looks.iter().map(best).sum::<f32>() / looks.len() as f32).filter(|it| *it > SAME_ARMY)
    };
    let mut offers = Vec::new();
    for (side, army) in [0, 1].into_iter().flat_map(|side| known.iter().map(move |army| (side, army))) {
        let own = Vec::from_iter((0..proposed.len()).filter(|it| proposed[*it].side == side));
        let pairs = own
            .iter()
            .flat_map(|own| army.squads.iter().filter_map(|other| Some((likeness(*own, other)?, *own, other))));
        let (mut pairs, mut taken) = (Vec::from_iter(pairs), Vec::<(f32, usize, &KnownSquad)>::new());
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for pair in pairs {
            taken.extend(taken.iter().all(|it| it.1 != pair.1 && !std::ptr::eq(it.2, pair.2)).then_some(pair));
        }
        let worth = taken.iter().map(|it| it.0 - SAME_ARMY).sum::<f32>() / own.len() as f32;
        offers.extend((2 * taken.len() > own.len()).then_some((worth, side, army, taken)));
    }
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));
    while let Some((_, side, army, taken)) = offers.pop() {
        offers.retain(|other| other.1 != side && other.2.name != army.name);
        let is_same_rules = state.rules.as_ref().is_some_and(|it| *it.ruleset() == army.ruleset);
        for (_, own, other) in taken {
            let sheet = (is_same_rules && other.sheet != Facts::default()).then(|| other.sheet.clone());
            proposed[own].remembered = Some(Remembered { army: army.name.clone(), squad: other.name.clone(), sheet });
        }
    }
    Ok(())
}
