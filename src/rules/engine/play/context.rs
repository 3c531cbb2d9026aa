//! An order while its facts are gathered from the players, the table and the roster, in that order of authority.

use crate::measure::{Measurement, Route};
use crate::rules::engine::*;
use crate::table::{Base, Footprint};
use crate::units::{Measured, TablePoint};
use std::collections::BTreeMap;

/// With no terrain outlined, these are not measured but taken for granted.
const OF_SCENERY: &[Key] = {
    use Key::*;
    &[
        LineOfSight,
        Cover,
        Terrain,
        AtOpening,
        Higher,
        Ground,
        Obstacles,
        Hedges,
        Walls,
        Wire,
        ShareSeen,
        Woods,
        InBunker,
    ]
};

/// How much of an action is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    All,
    Chance,
    /// The dice that its unit would add to another's attack.
    OwnDice,
}

pub struct ActionContext<'a> {
    pub field: &'a IndexedContext<'a>,
    pub order: Order,
    pub spec: ActionSpec<'a>,
    /// What the action is called, with this weapon.
    pub label: &'a str,
    pub unit: Option<Fighter<'a>>,
    pub target: Option<Fighter<'a>>,
    /// Only the chance of success is wanted, so whatever cannot change it may be skipped.
    pub chance_only: bool,
    pub measurement: Option<Measurement>,
    pub(super) wanted: Wanted,
    /// The whole of this turn's move, start included. Empty when there is none.
    pub path: Vec<TablePoint>,
    /// The end of `path` that has not been checked before.
    pub leg: Vec<TablePoint>,
    /// Of `path`.
    pub route: Route,
    /// The unit already stands at the end of `path`.
    pub has_moved: bool,
    /// It may be done in the other side's turn.
    pub is_free_of_turn: bool,
    pub templates: Vec<Template>,
    pub caught: Vec<Fighter<'a>>,
    pub joining: Vec<Fighter<'a>>,
    joined: Vec<Situation>,
    /// See [`Situation::struck`].
    pub struck: Vec<Facts>,
    pub may_allot: bool,
    /// What is against the rules, each worded to follow "but". The players are told, and may go on.
    pub breaches: Vec<String>,
    pub warnings: Vec<String>,
    pub house: Vec<String>,
    /// The house value that classed the cover in use.
    pub(super) cover_class: Option<String>,
    /// Why the table forbids it, whatever the facts.
    pub refusal: Option<String>,
    /// Ranges at which some gathered fact changes.
    pub limits: Vec<Length>,
    pub(super) errors: BTreeMap<Key, Measured>,
    /// The measured range of each who might join in, with each limit that it was held to.
    pub(super) comrades_limits: Vec<(Fighter<'a>, Measured, Length)>,
    gathered: BTreeMap<Fact, (Value, FactSource)>,
}

impl<'a> IndexedContext<'a> {
    /// Why the rules would refuse an order.
    pub fn refusal(&'a self, order: Order) -> Option<String> {
        ActionContext::gather(self, order, Wanted::OwnDice)
            .map_or_else(|it| Some(it.to_string()), |it| it.ruling().refusal)
    }

    /// What comes of an order that needs no dice.
    pub fn outcome(&'a self, order: Order) -> Option<Outcome> {
        Some(ActionContext::gather(self, order, Wanted::OwnDice).ok()?.ruling().dice?.roll(0).outcome)
    }
}

impl<'a> ActionContext<'a> {
    pub(super) fn gather(field: &'a IndexedContext<'a>, order: Order, wanted: Wanted) -> Result<Self, RulesError> {
        let rules = field.rules;
        let spec = rules.ruleset().spec(order.action)?;
        let gone = |id| RulesError::Malformed(format!("unit {id} is not on the table; choose another"));
        let find = |id: Option<_>, whose: fn(Key) -> Fact| {
            let declared = order.overrides.get(&whose(Key::Kind)).copied();
            let as_declared = |unit: Fighter<'a>| unit.with_hull(unit.hull.and(declared.or(unit.hull)));
            id.map(|id| field.unit(id).map(as_declared).ok_or_else(|| gone(id))).transpose()
        };
        let (unit, target) = (find(order.unit, Fact::Attacker)?, find(order.target, Fact::Target)?);
        let lacking = match spec.needs {
            Needs::Unit | Needs::Path if unit.is_none() => Some("a unit"),
            Needs::Target if unit.is_none() && !order.is_under_shell() => Some("a unit"),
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
            label: spec.label,
            unit,
            target,
            chance_only: wanted != Wanted::All,
            measurement: None,
            wanted,
            path: Vec::new(),
            leg: Vec::new(),
            has_moved: false,
            is_free_of_turn: false,
            route: Route::default(),
            templates: Vec::new(),
            caught: Vec::new(),
            joining: Vec::new(),
            joined: Vec::new(),
            struck: Vec::new(),
            may_allot: false,
            breaches: Vec::new(),
            warnings: Vec::new(),
            house: Vec::new(),
            cover_class: None,
            refusal: None,
            limits: Vec::new(),
            errors: BTreeMap::new(),
            comrades_limits: Vec::new(),
            gathered: BTreeMap::new(),
        };
        match spec.needs {
            Needs::Target | Needs::Aim => context.look(),
            Needs::Path => context.walk(),
            Needs::Nothing | Needs::Unit => {}
        }
        if unit.is_some_and(Fighter::is_off_table) {
            context.require(spec.needs == Needs::Aim || context.order.is_under_shell(), "it is off the table");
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
        let is_from_its_hull = unit.is_some_and(|unit| unit.hull.is_some() && unit.given(fact.key()).is_none());
        let source = match (fact.key(), is_from_its_hull) {
            (Key::Moving, _) | (Key::Kind, true) => FactSource::Measured,
            (_, true) => FactSource::Assumed,
            (_, false) => FactSource::Roster,
        };
        value.map(|value| (value, source))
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
        unit.footprint_at(self.path.last().copied().unwrap_or(unit.at()))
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

    pub fn breach(&mut self, applies: bool, breach: impl ToString) {
        if applies && !self.chance_only {
            self.breaches.push(breach.to_string());
        }
    }

    /// Refuses the action unless the table shows that `holds`.
    pub fn require(&mut self, holds: bool, refusal: impl ToString) {
        if !holds && self.refusal.is_none() {
            self.refusal = Some(refusal.to_string());
        }
    }

    pub fn is_declared(&self, fact: Fact) -> bool {
        self.order.overrides.contains_key(&fact)
    }

    /// Whether only the dice that its unit would add to another's attack are wanted.
    pub fn is_alone(&self) -> bool {
        self.wanted == Wanted::OwnDice
    }

    /// Adds to the attack each firer who could make it alone, at the base that is given with him. What is declared of the
    /// target holds for them all, and so do these `shared` facts.
    pub fn join(&mut self, others: impl IntoIterator<Item = (Fighter<'a>, Fighter<'a>)>, shared: &[Fact]) {
        if self.is_alone() {
            return;
        }
        for (other, target) in others {
            let mut order = Order { unit: Some(other.id), target: Some(target.id), ..self.order.clone() };
            order
                .overrides
                .retain(|fact, _| matches!(fact, Fact::Target(_) | Fact::Measured(Key::Cover | Key::Observed)));
            order.overrides.extend(shared.iter().filter_map(|fact| Some((*fact, self.get(*fact)?))));
            let settled = self.order.range_of(other.id);
            order.overrides.extend(settled.map(|range| (Fact::Measured(Key::Range), range.into())));
            let Ok(own) = Self::gather(self.field, order, Wanted::OwnDice) else { continue };
            let ruling = own.ruling();
            if let Some(&range) = own.errors.get(&Key::Range).filter(|_| settled.is_none()) {
                let limits = ruling.limits.iter().filter(|(key, _)| *key == Key::Range);
                self.comrades_limits.extend(limits.map(|(_, limit)| (other, range, *limit)));
            }
            if ruling.dice.is_some() {
                self.joined.push(own.situation(self.order.action));
                self.joining.push(other);
            }
        }
    }

    /// Whether a comrade has the target within `limit`, as measured or as the players have settled it.
    pub fn comrade_reaches(&mut self, comrade: Fighter<'a>, target: Fighter, limit: Length) -> bool {
        if let Some(range) = self.order.range_of(comrade.id) {
            return self.field.is_within(range, limit);
        }
        if !self.chance_only {
            self.comrades_limits.push((comrade, self.field.range(&comrade.placed.base, &target.placed.base), limit));
        }
        self.field.within(comrade.footprint(), target.footprint(), limit)
    }

    /// The facts that somebody gave, as they bear on `action`.
    pub fn situation(&self, action: Action) -> Situation {
        let ruleset = self.field.rules.ruleset();
        let mut situation = Situation::new(ruleset, action);
        let facts = ruleset.action(action).into_iter().flat_map(ActionSpec::facts);
        situation.facts = facts.filter_map(|fact| Some((fact, self.sourced(fact)?.0))).collect();
        if action == self.order.action {
            situation.joined.clone_from(&self.joined);
            situation.struck.clone_from(&self.struck);
        }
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
