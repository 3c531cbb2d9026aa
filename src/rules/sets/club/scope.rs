//! The names that a club's formulas may use, and what each stands for.

use super::formula::Formula;
use crate::files::pick;
use crate::rules::engine::shorthand::Role;
use crate::rules::engine::*;
use crate::units::LengthUnit;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub const SEEN_IN_A_SHOT: &[Key] = {
    use Key::*;
    &[Range, LineOfSight, Cover, Terrain, Arc, Flank, ShareSeen, Woods, Smoke, Higher, FriendInLine, UnderTemplate]
};
pub const SEEN_BY_ITSELF: &[Key] = &[Key::Cover];
pub const SEEN_IN_A_MOVE: &[Key] = &[Key::Ground, Key::Obstacles, Key::Hedges, Key::Walls, Key::Wire];

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    Length,
}

impl Sort {
    pub fn name(self) -> &'static str {
        if self == Self::Number { "a whole number" } else { "a length, such as 6in" }
    }
}

/// One column of the weapons.
#[derive(Clone)]
pub enum Column {
    Figures {
        formula: Arc<Formula>,
        sort: Sort,
        used: BTreeSet<Fact>,
        is_rolled: bool,
    },
    /// The weapons for which it is true.
    Flag(Vec<Value>),
}

pub enum Meaning {
    Fact(Fact, Input),
    Figure(Arc<Formula>, Sort),
    WeaponFlag(Vec<Value>),
}

#[derive(Clone)]
pub struct Scope {
    pub unit: LengthUnit,
    /// Every key that a unit has.
    pub typed: Vec<(Key, Input)>,
    pub measured: &'static [Key],
    pub has_target: bool,
    pub columns: BTreeMap<String, Column>,
    /// Those of `typed` that the game works out, and nobody sets.
    pub derived: Vec<Key>,
    /// The names of the tallies, once the dice are down.
    pub steps: Vec<(String, usize)>,
    /// The facts and the tallies that have been named so far.
    pub used: BTreeSet<Fact>,
    pub tallies: BTreeSet<usize>,
    /// Whether the formula in hand may have dice in it, and whether one has had.
    pub may_roll: bool,
    pub has_rolled: bool,
    /// What the formula in hand is for, where that says more than its sort does.
    pub role: Option<Role>,
    /// Whether a figure that may mean something else is a mistake.
    pub is_wary: bool,
}

impl Scope {
    pub fn new(unit: LengthUnit, is_wary: bool) -> Self {
        let (typed, columns, derived, steps, used, tallies, may_roll, has_rolled, role) = Default::default();
        let (measured, has_target) = (SEEN_IN_A_SHOT, true);
        Self {
            unit,
            typed,
            measured,
            has_target,
            columns,
            derived,
            steps,
            used,
            tallies,
            may_roll,
            has_rolled,
            role,
            is_wary,
        }
    }

    /// The keys that a unit can be given a value of.
    pub fn own_keys(&self) -> impl Iterator<Item = Key> {
        self.typed.iter().map(|(key, _)| *key).filter(|key| !self.derived.contains(key))
    }

    pub fn query(&self, doubt: Result<(), String>) -> Result<(), String> {
        if self.is_wary { doubt } else { Ok(()) }
    }

    pub fn value(&self, input: &Input, text: &str) -> Result<Value, String> {
        if self.is_wary { input.parse_printed(text, self.unit) } else { input.parse(text, self.unit) }
    }

    pub fn input(&self, key: Key) -> Input {
        self.typed.iter().find(|(own, _)| *own == key).map_or_else(|| key.input(), |(_, input)| input.clone())
    }

    pub fn meaning(&mut self, name: &str) -> Result<Meaning, String> {
        let own = self.typed.iter().map(|(key, _)| *key);
        let targets = own.clone().filter(|_| self.has_target).map(Fact::Target);
        let facts: Vec<_> =
            self.measured.iter().copied().map(Fact::Measured).chain(own.map(Fact::Attacker)).chain(targets).collect();
        let columns = self.columns.keys().map(|column| format!("weapon.{column}"));
        let names: Vec<_> = facts
            .iter()
            .map(|fact| fact.short_name())
            .chain(columns)
            .chain(self.steps.iter().map(|it| it.0.clone()))
            .collect();
        let plain = name.strip_prefix("attacker.").or(name.strip_prefix("measured.")).unwrap_or(name);
        let index = pick(plain, &names.iter().map(String::as_str).collect::<Vec<_>>())?;
        if let Some(&fact) = facts.get(index) {
            self.used.insert(fact);
            return Ok(Meaning::Fact(fact, self.input(fact.key())));
        }
        Ok(match self.columns.values().nth(index - facts.len()).cloned() {
            Some(Column::Figures { is_rolled: true, .. }) if !self.may_roll => {
                return Err(format!("`{name}` is a roll of dice for some weapon, and a figure here cannot be random"));
            }
            Some(Column::Figures { formula, sort, used, .. }) => {
                self.used.extend(used.into_iter().chain([Fact::Attacker(Key::Weapon)]));
                Meaning::Figure(formula, sort)
            }
            Some(Column::Flag(weapons)) => {
                self.used.insert(Fact::Attacker(Key::Weapon));
                Meaning::WeaponFlag(weapons)
            }
            None => {
                let tally = self.steps[index - facts.len() - self.columns.len()].1;
                self.tallies.insert(tally);
                Meaning::Figure(Arc::new(Formula::Kept(tally)), Sort::Number)
            }
        })
    }
}
