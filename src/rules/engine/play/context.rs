//! An order while its facts are gathered from the players, the table and the roster, in that order of authority.

use crate::measure::{Measurement, Route};
use crate::rules::engine::*;
use crate::table::{Base, Footprint};
use crate::units::{Measured, TablePoint};
use std::collections::BTreeMap;

/// With no terrain outlined, these are not measured but taken for granted.
const OF_SCENERY: &[Key] = {
    use Key::*;
    &[LineOfSight, Cover, Terrain, AtOpening, Higher, Ground, Obstacles, Hedges, Walls, Wire]
};

pub struct ActionContext<'a> {
    pub field: &'a IndexedField<'a>,
    pub order: Order,
    pub spec: &'static ActionSpec,
    pub unit: Option<Fighter<'a>>,
    pub target: Option<Fighter<'a>>,
    /// Only the chance of success is wanted, so whatever cannot change it may be skipped.
    pub chance_only: bool,
    pub measurement: Option<Measurement>,
    /// Start included. Empty when there is no move.
    pub path: Vec<TablePoint>,
    pub route: Route,
    pub templates: Vec<Template>,
    pub caught: Vec<Fighter<'a>>,
    pub joining: Vec<Fighter<'a>>,
    pub warnings: Vec<String>,
    pub house: Vec<String>,
    /// The house value that classed the cover in use.
    pub(super) cover_class: Option<String>,
    /// Why the table forbids it, whatever the facts.
    pub refusal: Option<String>,
    /// Ranges at which some gathered fact changes.
    pub limits: Vec<Length>,
    pub(super) errors: BTreeMap<Key, Measured>,
    gathered: BTreeMap<Fact, (Value, FactSource)>,
}

impl<'a> ActionContext<'a> {
    pub(super) fn gather(field: &'a IndexedField<'a>, order: Order, chance_only: bool) -> Result<Self, RulesError> {
        let rules = field.rules;
        let spec = rules.ruleset().spec(order.action)?;
        let gone = |id| RulesError::Malformed(format!("unit {id} is not on the table; choose another"));
        let find = |id: Option<_>| id.map(|id| field.unit(id).ok_or_else(|| gone(id))).transpose();
        let (unit, target) = (find(order.unit)?, find(order.target)?);
        let off_table = order.action == Action::Bombard && order.aim.is_some();
        let lacking = match spec.needs {
            Needs::Unit | Needs::Path if unit.is_none() => Some("a unit"),
            Needs::Target if unit.is_none() && !off_table => Some("a unit"),
            Needs::Target if target.is_none() || order.unit == order.target => Some("another unit as its target"),
            Needs::Aim if order.aim.is_none() && target.is_none() => Some("a place to aim at"),
            _ => None,
        };
        if let Some(lacking) = lacking {
            return Err(RulesError::Malformed(format!("`{}` needs {lacking}; choose one", order.action)));
        }
        let mut context = Self {
            field,
            order,
            spec,
            unit,
            target,
            chance_only,
            measurement: None,
            path: Vec::new(),
            route: Route::default(),
            templates: Vec::new(),
            caught: Vec::new(),
            joining: Vec::new(),
            warnings: Vec::new(),
            house: Vec::new(),
            cover_class: None,
            refusal: None,
            limits: Vec::new(),
            errors: BTreeMap::new(),
            gathered: BTreeMap::new(),
        };
        match spec.needs {
            Needs::Target | Needs::Aim => context.look(),
            Needs::Path => context.walk(),
            Needs::Nothing | Needs::Unit => {}
        }
        rules.own.observe(&mut context);
        Ok(context)
    }

    pub(super) fn sourced(&self, fact: Fact) -> Option<(Value, FactSource)> {
        let declared = self.order.overrides.get(&fact).map(|value| (*value, FactSource::Declared));
        declared.or_else(|| self.gathered.get(&fact).copied()).or_else(|| self.on_roster(fact))
    }

    fn on_roster(&self, fact: Fact) -> Option<(Value, FactSource)> {
        let unit = match fact {
            Fact::Measured(_) => None,
            Fact::Attacker(_) => self.unit,
            // A unit that takes a test is its own target.
            Fact::Target(_) if self.spec.needs == Needs::Unit => self.unit,
            Fact::Target(_) => self.target,
        };
        let value = unit.and_then(|unit| unit.get(fact.key()));
        if let (Fact::Attacker(Key::Weapon), Some(stand_in)) = (fact, self.spec.weapons.first())
            && !self.spec.weapons.iter().any(|weapon| value == Some((*weapon).into()))
        {
            return Some(((*stand_in).into(), FactSource::Assumed));
        }
        value.map(|value| (value, if fact.key() == Key::Moving { FactSource::Measured } else { FactSource::Roster }))
    }

    pub fn get(&self, fact: Fact) -> Option<Value> {
        self.sourced(fact).map(|(value, _)| value).or_else(|| self.field.rules.default_for(fact))
    }

    pub fn flag(&self, fact: Fact) -> bool {
        fact.key().flag(self.get(fact))
    }

    pub fn count(&self, fact: Fact) -> u32 {
        fact.key().count(self.get(fact))
    }

    pub fn choice<C: Choice>(&self, whose: fn(Key) -> Fact) -> C {
        C::read(self.get(whose(C::KEY)))
    }

    pub fn weapon(&self) -> Weapon {
        self.choice(Fact::Attacker)
    }

    pub fn aim(&self) -> Option<TablePoint> {
        self.order.aim.or(self.target.map(Fighter::at))
    }

    /// Where the unit's base is when its move ends.
    pub fn end(&self, unit: Fighter) -> Footprint {
        Footprint { at: self.path.last().copied().unwrap_or(unit.at()), ..*unit.footprint() }
    }

    pub fn set(&mut self, fact: Fact, value: impl Into<Value>, source: FactSource) {
        self.gathered.insert(fact, (value.into(), source));
    }

    pub fn measure(&mut self, key: Key, value: impl Into<Value>) {
        let unseen = self.field.terrain.pieces().is_empty() && OF_SCENERY.contains(&key);
        self.set(Fact::Measured(key), value, if unseen { FactSource::Assumed } else { FactSource::Measured });
    }

    pub(super) fn measure_length(&mut self, key: Key, length: Measured) {
        self.errors.insert(key, length);
        self.measure(key, Length::from_inches(length.inches));
    }

    pub fn measure_range(&mut self, from: &Base, to: &Base) {
        self.measure_length(Key::Range, self.field.range(from, to));
    }

    pub fn draw(&mut self, label: impl ToString, area: Footprint) {
        self.templates.push(Template { label: label.to_string(), area });
    }

    pub fn warn(&mut self, applies: bool, warning: impl ToString) {
        if applies && !self.chance_only {
            self.warnings.push(warning.to_string());
        }
    }

    /// The facts that somebody gave, as they bear on `action`.
    pub fn situation(&self, action: Action) -> Situation {
        let ruleset = self.field.rules.ruleset();
        let mut situation = Situation::new(ruleset, action);
        let facts = ruleset.action(action).into_iter().flat_map(ActionSpec::facts);
        situation.facts = facts.filter_map(|fact| Some((fact, self.sourced(fact)?.0))).collect();
        situation
    }

    /// What the same facts would give for another action that needs no dice, such as spotting.
    pub fn settled(&mut self, action: Action, quantity: Quantity<bool>) -> bool {
        let Ok(ruling) = self.situation(action).ruling_without_odds(self.field.rules) else { return false };
        self.limits.extend(ruling.limits.iter().map(|(_, limit)| *limit));
        self.house.extend(ruling.house);
        ruling.dice.is_some_and(|dice| dice.roll(0).outcome.is(quantity))
    }

    /// Facts that the rules cannot use are a refusal here, so that the players can see them and put them right.
    pub(super) fn ruling(&self) -> Ruling {
        if let Some(refusal) = &self.refusal {
            return Ruling::refused(refusal.clone());
        }
        let situation = self.situation(self.order.action);
        let ruling = if self.chance_only {
            situation.ruling_without_odds(self.field.rules)
        } else {
            situation.ruling(self.field.rules)
        };
        let mut ruling = ruling.unwrap_or_else(|fault| Ruling::refused(fault.to_string()));
        for value in self.cover_class.iter().chain(&self.house) {
            if !ruling.house.contains(value) {
                ruling.house.push(value.clone());
            }
        }
        ruling.limits.extend(self.limits.iter().map(|limit| (Key::Range, *limit)));
        ruling
    }
}
