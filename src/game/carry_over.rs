//! What a game keeps when its rules change: all of its play under a club's mended file, and only its forces otherwise.

use super::{View, passengers};
use crate::record::{Event, State};
use crate::rules::{Effect, Forces, Input, Key, Ruleset, Value};
use std::collections::BTreeSet;

/// A new name that shares this much of an old one's spelling is that name, mended.
const ALIKE: f64 = 0.6;

/// Whether play goes on as it stands. Any club's file may be a mended copy of the one before, but for our own examples.
pub fn carries_on(old: &Ruleset, new: &Ruleset) -> bool {
    old == new || (old.source().is_some() && new.source().is_some() && !new.is_example())
}

impl View {
    /// What the game would lose under the rules of a file, for the players to hear before it is loaded.
    pub fn cost_of_loading(&self, new: &Ruleset) -> Option<String> {
        let forces = self.state.forces.as_ref()?;
        if carries_on(&forces.ruleset, new) { losses(&self.state, forces, new) } else { self.cost_of_new_rules() }
    }
}

/// The same sides and squads, with whatever on each sheet still means something.
pub(super) fn forces(old: &Forces, ruleset: &Ruleset) -> Forces {
    let mut forces = Forces { ruleset: ruleset.clone(), ..old.clone() };
    forces.units.retain(|profile| !profile.is_off_table());
    for profile in &mut forces.units {
        profile.sheet =
            profile.sheet.iter().filter_map(|it| carried(it, [&old.ruleset, ruleset], Ruleset::sheet)).collect();
    }
    forces
}

/// What becomes of the battle, and what the players must be told of that.
pub(super) fn battle(state: &State, forces: &Forces, new: &Ruleset) -> Vec<Event> {
    let rulesets = [&forces.ruleset, new];
    if !carries_on(&forces.ruleset, new) {
        // One ruleset's steps and actions mean nothing in another.
        let carriers = state.troops.all().filter(|unit| passengers::has_any(state, unit.id));
        let set_down = carriers.flat_map(|unit| passengers::set_down(state, unit.id).unwrap_or_default());
        return [Event::Shot(None), Event::Effects(state.battle.restart(&forces.ruleset))]
            .into_iter()
            .chain(set_down)
            .collect();
    }
    let mut effects = Vec::new();
    for unit in state.troops.all().map(|unit| unit.id) {
        for marker @ (key, _) in state.battle.markers(unit) {
            let now = carried(marker, rulesets, Ruleset::markers);
            if now != Some(marker) {
                effects.push(Effect::Unmark { unit, key });
                effects.extend(now.map(|(key, value)| Effect::Mark { unit, key, value }));
            }
        }
    }
    let called_off = state.pending.is_some().then_some(Event::Shot(None));
    let marked = (!effects.is_empty()).then_some(Event::Effects(effects));
    [called_off, marked, losses(state, forces, new).map(Event::Warned)].into_iter().flatten().collect()
}

/// Names the markers and the sheets' entries for which a mended file has no place.
fn losses(state: &State, forces: &Forces, new: &Ruleset) -> Option<String> {
    let is_lost = |fact, keys: fn(&Ruleset) -> &[Key]| carried(fact, [&forces.ruleset, new], keys).is_none();
    let markers = state.troops.all().flat_map(|unit| state.battle.markers(unit.id));
    let sheets = forces.units.iter().flat_map(|profile| profile.sheet.iter());
    let lost =
        markers.filter(|it| is_lost(*it, Ruleset::markers)).chain(sheets.filter(|it| is_lost(*it, Ruleset::sheet)));
    let lost: BTreeSet<_> = lost.map(|(key, value)| format!("{} = {value}", key.name())).collect();
    let lost = Vec::from_iter(lost).join(", ");
    (!lost.is_empty())
        .then(|| format!("The new rules have no place for {lost}, which the units lose. All else stays as it is."))
}

/// A marker or a sheet's entry, as the new rules spell it.
fn carried(
    (key, value): (Key, Value),
    [old, new]: [&Ruleset; 2],
    keys: fn(&Ruleset) -> &[Key],
) -> Option<(Key, Value)> {
    let is_mended = carries_on(old, new);
    let new_key = respelt(key, keys(if is_mended { old } else { new }), keys(new), Key::name)?;
    let value = match (value, old.input(key), new.input(new_key)) {
        (Value::Word(word), Input::Choice(were), Input::Choice(are)) if is_mended => {
            Value::Word(respelt(word, &were, &are, |word| word)?)
        }
        _ => value,
    };
    new.input(new_key).parse(&value.to_string(), new.unit()).ok().map(|_| (new_key, value))
}

/// Itself if it is still there, or else the likest of those that are new.
fn respelt<T: Copy + PartialEq>(own: T, were: &[T], are: &[T], name: fn(&T) -> &str) -> Option<T> {
    let likeness = |new: T| strsim::normalized_damerau_levenshtein(name(&own), name(&new));
    let candidates = are.iter().copied().filter(|new| *new == own || (!were.contains(new) && likeness(*new) >= ALIKE));
    candidates.max_by(|a, b| likeness(*a).total_cmp(&likeness(*b)))
}
