//! Proposes sides and squads, from how the bases look and which of them keep together.

use super::armies::{Army, Remembered};
use super::{Game, NOT_SET_UP, Result, forces, with_squads};
use crate::record::State;
use crate::table::{Base, Presence, Unit};
use crate::units::{PictureId, UnitId};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use crate::vision::track::{Recruit, Uniform, squads_of};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct ProposedSquad {
    pub units: Vec<UnitId>,
    pub side: usize,
    /// What it was called, if its army has been seen before.
    pub remembered: Option<Remembered>,
}

/// Changes the side of the squad that has the unit, or of every squad.
pub fn change_sides(squads: &mut [ProposedSquad], of: Option<UnitId>) {
    for squad in squads.iter_mut().filter(|squad| of.is_none_or(|unit| squad.units.contains(&unit))) {
        squad.side ^= 1;
        // It has left that army.
        squad.remembered.take_if(|_| of.is_some());
    }
}

/// For the bases that have no side yet. Those that have one say which army is which.
pub fn propose_squads(state: &State, photo: &Photo, known: &[Army]) -> Result<Vec<ProposedSquad>> {
    let calibration = state.calibration.as_ref().ok_or(NOT_SET_UP)?;
    let units = Vec::from_iter(state.standing().copied());
    if units.iter().all(|unit| state.side(unit.id).is_some()) {
        return Ok(Vec::new());
    }
    let recruits = recruits(photo, calibration, &units);
    let mut squads = proposal(state, recruits, |a, b| gap_in(&units[a].base, &units[b].base));
    super::armies::recognise(&mut squads, state, photo, known)?;
    Ok(squads)
}

/// The side and the squad of each.
pub(super) fn sides_and_squads(photo: &Photo, calibration: &Calibration, bases: &[Base]) -> Vec<(usize, usize)> {
    let units = Vec::from_iter((0..).zip(bases).map(|(id, base)| Unit::new(UnitId(id), *base)));
    let squads = proposal(&State::default(), recruits(photo, calibration, &units), |a, b| gap_in(&bases[a], &bases[b]));
    let mut all = vec![(0, 0); bases.len()];
    for (number, squad) in squads.iter().enumerate() {
        squad.units.iter().for_each(|unit| all[unit.0 as usize] = (squad.side, number));
    }
    all
}

fn recruits(photo: &Photo, calibration: &Calibration, units: &[Unit]) -> Vec<(UnitId, Recruit)> {
    let uniforms = Uniform::of_all(photo, calibration, &Vec::from_iter(units.iter().map(|unit| unit.base)));
    units.iter().zip(uniforms).map(|(unit, uniform)| (unit.id, Recruit { base: unit.base, uniform })).collect()
}

fn gap_in(one: &Base, other: &Base) -> f64 {
    let radius = |it: &Base| (it.footprint.size_in[0] + it.footprint.size_in[1]) / 4.0;
    one.footprint.at.distance_to(other.footprint.at) - radius(one) - radius(other)
}

fn proposal(
    state: &State,
    recruits: Vec<(UnitId, Recruit)>,
    gap_in: impl Fn(usize, usize) -> f64,
) -> Vec<ProposedSquad> {
    let (ids, recruits): (Vec<_>, Vec<_>) = recruits.into_iter().unzip();
    let known = Vec::from_iter(ids.iter().map(|id| state.side(*id)));
    let squad = |(side, members): (usize, Vec<usize>)| ProposedSquad {
        units: members.into_iter().map(|it| ids[it]).collect(),
        side,
        remembered: None,
    };
    squads_of(&recruits, &known, gap_in).into_iter().map(squad).collect()
}

impl Game {
    /// At the end of a recording that has no rules, so that its report can tell of squads. Each unit is judged by the
    /// photo that it first stood in, and two are near only if they stayed so.
    pub fn muster_unasked(&mut self) -> Result<()> {
        let last = self.state();
        if last.rules.is_some() || last.troops.all().all(|unit| last.side(unit.id).is_some()) {
            return Ok(());
        }
        let mut sightings = BTreeMap::<UnitId, BTreeMap<PictureId, Base>>::new();
        let mut photos = Vec::new();
        self.log.replay(|entry, state| {
            let Some(key) = entry.frame().filter(|it| !it.unplaced).and(state.key_frame.clone()) else { return };
            let seen = Vec::from_iter(
                state
                    .standing()
                    .filter(|it| it.presence == Presence::Seen && last.troops.get(it.id).is_some())
                    .copied(),
            );
            let new = Vec::from_iter(seen.iter().map(|unit| !sightings.contains_key(&unit.id)));
            seen.iter().for_each(|unit| _ = sightings.entry(unit.id).or_default().insert(key.picture, unit.base));
            photos.extend(new.contains(&true).then_some((key, seen, new)));
        });
        let mut all = Vec::new();
        for (key, seen, new) in photos {
            let own = recruits(&self.log.picture(key.picture)?, &key.calibration, &seen);
            all.extend(own.into_iter().zip(new).filter(|(_, is_new)| *is_new).map(|(recruit, _)| recruit));
        }
        let own = Vec::from_iter(all.iter().map(|(id, _)| &sightings[id]));
        let mean_gap_in = |a: usize, b: usize| {
            let gaps =
                Vec::from_iter(own[a].iter().filter_map(|(picture, base)| Some(gap_in(base, own[b].get(picture)?))));
            if gaps.is_empty() { f64::MAX } else { gaps.iter().sum::<f64>() / gaps.len() as f64 }
        };
        let events = forces::regroup(last, with_squads(last, &proposal(last, all, mean_gap_in)));
        self.record(events)
    }
}
