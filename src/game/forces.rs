//! Changes to the rules in play, and to who each miniature is. A game that has rules always has forces for them.

use super::{NO_RULES, Result, action, carry_over};
use crate::record::{Event, State};
use crate::rules::{Facts, Forces, HouseRules, Ruleset};
use crate::table::{Correction, Unit};
use crate::units::UnitId;

pub(super) fn set_rules(state: &State, rules: Option<HouseRules>) -> Vec<Event> {
    let Some(rules) = rules else {
        return if state.rules.is_some() { vec![Event::MeasureOnly] } else { Vec::new() };
    };
    let (ruleset, mut events) = (rules.ruleset(), Vec::new());
    match &state.forces {
        Some(forces) if forces.ruleset == ruleset.clone() => {}
        Some(forces) => {
            events = carry_over::battle(state, forces, ruleset);
            events.push(event(carry_over::forces(forces, ruleset)));
        }
        None => events.push(event(Forces::empty(ruleset))),
    }
    events.extend((state.rules.as_ref() != Some(&rules)).then(|| Event::Rules(Box::new(rules))));
    events
}

/// Two bases that were only being tried are aimed again, so that the range stays on screen.
pub(super) fn choose(state: &State, ruleset: Option<&Ruleset>) -> Result<Vec<Event>> {
    let mut events = set_rules(state, ruleset.map(HouseRules::standard));
    let aimed = state.pending.as_ref().and_then(|pending| Some([pending.order.unit?, pending.order.target?]));
    let is_unmustered = state.forces.as_ref().is_none_or(|forces| forces.units.is_empty());
    if let Some([shooter, target]) = state.measuring.or(aimed).filter(|_| is_unmustered) {
        events.extend(action::aim(&state.after(&events), shooter, target)?);
    }
    Ok(events)
}

pub(super) fn switch(state: &State, key: &str, on: bool) -> Result<Vec<Event>> {
    let mut rules = state.rules.clone().ok_or(NO_RULES)?;
    rules.set(key, &on.to_string())?;
    Ok(set_rules(state, Some(rules)))
}

/// For the same rules, or for none.
pub(super) fn regroup(state: &State, forces: Forces) -> Vec<Event> {
    let mut events = Vec::from_iter((state.forces.as_ref() != Some(&forces)).then(|| event(forces)));
    let has_new_profile = |unit| state.forces.as_ref().is_none_or(|old| old.profile(unit).is_none());
    events.extend(heights(&state.after(&events), has_new_profile));
    events
}

/// Forces for another ruleset bring that ruleset with them.
pub(super) fn set(state: &State, forces: Forces) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(own) = state.forces.as_ref().filter(|own| own.ruleset != forces.ruleset) {
        events = carry_over::battle(state, own, &forces.ruleset);
    }
    if state.rules.as_ref().map(HouseRules::ruleset) != Some(&forces.ruleset) {
        events.push(Event::Rules(Box::new(HouseRules::standard(&forces.ruleset))));
    }
    events.extend(regroup(&state.after(&events), forces));
    events
}

/// Gives those units the heights that their profiles have.
pub(super) fn heights(state: &State, wanted: impl Fn(UnitId) -> bool) -> Vec<Event> {
    let height = |unit: &Unit| {
        let height_in = state.forces.as_ref()?.profile(unit.id)?.height_in.filter(|own| *own != unit.base.height_in)?;
        Some(Event::Correction(Correction::Height { unit: unit.id, height_in }))
    };
    state.troops.all().filter(|unit| wanted(unit.id)).filter_map(height).collect()
}

pub(super) fn name_sides(state: &State, names: [String; 2]) -> Result<Vec<Event>> {
    let sides = names.map(|name| name.trim().to_owned());
    if sides[0] == sides[1] || sides.contains(&String::new()) {
        return Err("each side needs a name of its own".into());
    }
    Ok(regroup(state, Forces { sides, ..of_game(state) }))
}

pub(super) fn enlist(state: &State, units: &[UnitId], side: usize, squad: &str, sheet: &Facts) -> Result<Vec<Event>> {
    if squad.trim().is_empty() && state.rules.is_none() {
        return Err("the squad has no name; type one".into());
    }
    let mut forces = of_game(state);
    forces.enlist(units, side, squad.trim(), sheet);
    Ok(vec![event(forces)])
}

pub(super) fn assign(state: &State, units: &[UnitId], side: usize, squad: &str) -> Result<Vec<Event>> {
    let mut forces = of_game(state);
    forces.assign(side, squad, units);
    let assigned = vec![event(forces)];
    Ok([heights(&state.after(&assigned), |unit| units.contains(&unit)), assigned].concat())
}

pub fn of_game(state: &State) -> Forces {
    state.forces.clone().unwrap_or_else(unruled)
}

/// Whether the players have so much as chosen rules or named a side. Until they have, the sides may be only the camera's guess.
pub fn are_settled(state: &State) -> bool {
    state.rules.is_some() || of_game(state).sides != unruled().sides
}

/// Until rules are chosen, the sides are called by their inks, and sheets are kept in the words of rules that know a tank.
pub(super) fn unruled() -> Forces {
    Forces { sides: ["Blue".into(), "Red".into()], ..Forces::empty(&Ruleset::BATTLERS) }
}

fn event(forces: Forces) -> Event {
    Event::Forces(Box::new(forces))
}
