//! Facts as a player declares them in a line of text.

use crate::files::{Word, pick};
use crate::rules::engine::*;
use crate::units::Name;

impl Ruleset {
    /// Reads `cover=soft`, `quality=veteran` or `target.kind=truck`.
    pub fn declaration(&self, text: &str) -> Result<(Fact, Value), String> {
        let (name, value) = text.split_once('=').ok_or("write a fact and its value, such as cover=soft")?;
        let sheet = self.sheet().iter().flat_map(|key| [Fact::Attacker(*key), Fact::Target(*key)]);
        let facts: Vec<_> = self.actions().flat_map(|spec| spec.facts()).chain(sheet).collect();
        let names: Vec<_> =
            facts.iter().map(|fact| fact.short_name()).chain(facts.iter().map(Fact::to_string)).collect();
        let fact = facts[pick(name, &names.iter().map(String::as_str).collect::<Vec<_>>())? % facts.len()];
        let input = if fact.key() == Key::Weapon { Input::Choice(self.every_weapon()) } else { self.input(fact.key()) };
        Ok((fact, input.parse(value, self.unit())?))
    }

    /// Reads a weapon, or the kind of a unit that is known by its kind, as a tank may be.
    pub fn armament(&self, text: &str) -> Result<(Key, Value), String> {
        let weapons = self.every_weapon();
        if let Some((_, kind)) = self.0.carriers.iter().find(|(weapon, _)| text.parse() == Ok(*weapon)) {
            return Ok((Key::Kind, (*kind).into()));
        }
        let kinds = self.0.kinds.iter().filter(|kind| weapons.is_empty() || kind.is_tank());
        let words: Vec<_> = weapons.iter().copied().chain(kinds.map(|kind| Name::new(kind.word()))).collect();
        let index = pick(text, &words)?;
        Ok((if index < weapons.len() { Key::Weapon } else { Key::Kind }, Value::Word(words[index])))
    }

    /// The overrides that neither the order's action reads, nor one that goes with it.
    pub fn unread(&self, order: &Order) -> impl Iterator<Item = Fact> {
        let spec = self.action(order.action);
        let specs = [spec, spec.and_then(|spec| self.action(spec.companion?))];
        // A unit's kind chooses its action and gives it a hull.
        let read = move |fact: &Fact| {
            fact.key() == Key::Kind || specs.iter().flatten().any(|spec| spec.facts().any(|it| it == *fact))
        };
        order.overrides.keys().copied().filter(move |fact| !read(fact))
    }

    fn every_weapon(&self) -> Vec<Name> {
        let Input::Choice(carried) = self.input(Key::Weapon) else { return Vec::new() };
        let of_actions = self.actions().flat_map(|spec| spec.weapons);
        let others = of_actions.map(|weapon| Name::new(weapon.word())).filter(|word| !carried.contains(word));
        carried.iter().copied().chain(others).collect()
    }
}
