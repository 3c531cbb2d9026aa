//! What a ruleset must supply, and one ruleset with the values that a game is played by.

use crate::rules::engine::*;
use crate::table;
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that a ruleset does. It is implemented on the type that its `values.toml` is read into.
pub trait Rules: Send + Sync {
    /// The dice for an action, from its facts alone.
    fn judge(&self, judge: &mut Judge) -> Judged;

    /// Adds what this ruleset alone measures to the range, sight and route that the context already holds.
    fn observe(&self, context: &mut ActionContext);

    fn settle(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences);

    /// What an action costs that was taken blind, and that the rules then refused.
    fn settle_in_vain(&self, _context: &ActionContext, _after: &mut Consequences) {}

    /// What follows from the context's last leg, once it has been made: seen by the camera, or put right by hand.
    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, is_overlong: bool, after: &mut Consequences);

    /// What a roll calls for from others, once its effects have been applied to `field`.
    fn follow_up<'a>(
        &self,
        _field: &'a IndexedContext<'a>,
        _order: &Order,
        _outcome: &Outcome,
        _after: &mut Consequences,
    ) {
    }

    /// What follows for a squad when the players take a base of it off as a casualty, with no roll.
    fn suffer<'a>(
        &self,
        _field: &'a IndexedContext<'a>,
        _survivor: Fighter<'a>,
        _lost: &Facts,
        _after: &mut Consequences,
    ) {
    }

    /// Those who take an action as one with the unit, and those who are one target with its target. `None` where each
    /// base is by itself.
    fn parties<'a>(
        &self,
        _field: &IndexedContext<'a>,
        _action: Action,
        _unit: Fighter<'a>,
        _target: Option<Fighter<'a>>,
    ) -> Option<[Vec<Fighter<'a>>; 2]> {
        None
    }

    /// Whether the owner of a squad chooses which of its bases a casualty is.
    fn owner_takes_losses(&self) -> bool {
        false
    }

    fn sequence(&self) -> Sequence;

    /// The step that follows `now`, empty or not.
    fn after(&self, _field: &IndexedContext, now: Turn) -> Turn {
        self.sequence().after(now)
    }

    /// Whether nobody has anything to do in a step.
    fn is_empty(&self, _field: &IndexedContext, _turn: Turn) -> bool {
        false
    }

    /// The whole side's roll that a step is for, with its button's text.
    fn roll_of(&self, _step: TurnStep) -> Option<(String, Order)> {
        None
    }

    /// How play must have gone on, unannounced, for the unit to be taking this action now.
    fn catch_up<'a>(&self, field: &'a IndexedContext<'a>, unit: Fighter<'a>, action: Action) -> Vec<Effect> {
        field.steps_up_to(unit, action)
    }

    /// Why this is the wrong moment for the unit, if everyone can see that it is.
    fn out_of_step(&self, _field: &IndexedContext, _unit: Fighter, _action: Action) -> Option<String> {
        None
    }

    /// How far a side looks for enemies just now, with nobody asking it to.
    fn looks_out(&self, _field: &IndexedContext, _side: usize) -> Option<Length> {
        None
    }

    /// The markers that come and go as play passes to `next`.
    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect>;

    fn advise(&self, field: &IndexedContext, advice: &mut Advice);

    /// The steps in which an action is in its proper place. Empty: at any time.
    fn steps_for(&self, action: Action) -> &'static [TurnStep];

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)>;

    /// Whether an action is one to offer a unit, beyond its having the weapon and the rules not refusing it outright.
    fn is_for(&self, _field: &IndexedContext, _unit: Fighter, _action: Action) -> bool {
        true
    }

    /// Ways to act with something other than its own weapon, each with its button's text.
    fn also_offers(&self, _unit: Fighter) -> Vec<(String, Order)> {
        Vec::new()
    }

    /// What a unit of the sheet's kind usually has, besides the weapon that our kinds come with.
    fn usual_arms(&self, _sheet: &Facts) -> Vec<(Key, Value)> {
        Vec::new()
    }

    /// How a unit would fire at a target with the weapon that it has.
    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        unit.order_at(Action::Shoot, target)
    }

    /// The same, when the players have named the weapon.
    fn fire_named_weapon(&self, unit: Fighter, target: Fighter) -> Order {
        self.fire(unit, target)
    }

    /// What a unit of the forces begins with, where its sheet is silent and the usual default is wrong.
    fn at_muster(&self, _sheet: &Facts, _key: Key) -> Option<Value> {
        None
    }

    /// What a fact is when nobody gives it, where the key's own default is wrong.
    fn default_for(&self, _fact: Fact) -> Option<Value> {
        None
    }

    /// Whether a roll must spot a target before it is shot at.
    fn needs_spotting(&self) -> bool {
        false
    }

    fn friends_block_fire(&self) -> bool {
        false
    }

    /// Whether a barrage may miss the place aimed at, and so has no chance against one target.
    fn shells_deviate(&self) -> bool {
        false
    }

    /// Whether the attack comes down on its target, so that only what the target stands in or touches is cover.
    fn falls_from_above(&self, context: &ActionContext) -> bool {
        context.order.action == Action::Bombard
    }

    /// Whether all that a unit moves in a turn is one move.
    fn legs_add_up(&self) -> bool {
        true
    }

    fn is_building(&self, kind: table::Kind) -> bool {
        kind.is_roofed()
    }

    fn is_rough(&self, kind: table::Kind) -> bool {
        kind.is_rough()
    }

    fn points(&self, _forces: &Forces) -> Option<[u32; 2]> {
        None
    }

    fn remarks(&self, _forces: &Forces) -> Vec<String> {
        Vec::new()
    }
}

/// A ruleset with its values, a club's changes included.
#[derive(Clone)]
pub struct HouseRules {
    pub(crate) ruleset: Ruleset,
    /// Every value, by dotted key. `general` and `own` are read from these.
    pub(crate) values: Arc<BTreeMap<String, serde_json::Value>>,
    pub(crate) changes: BTreeMap<String, String>,
    pub(crate) general: Arc<General>,
    pub(crate) own: Arc<dyn Rules>,
}

impl HouseRules {
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// The values that differ from the standard ones, by dotted key, as TOML.
    pub fn changes(&self) -> &BTreeMap<String, String> {
        &self.changes
    }

    /// What a fact is when nobody gives it.
    pub fn default_for(&self, fact: Fact) -> Option<Value> {
        self.own.default_for(fact).or(fact.key().default())
    }

    /// As reading G7 has it.
    pub(super) fn friends_block_fire(&self) -> bool {
        self.general.g7_friends_block_fire || self.own.friends_block_fire()
    }
}

impl PartialEq for HouseRules {
    fn eq(&self, other: &Self) -> bool {
        (&self.ruleset, &self.values) == (&other.ruleset, &other.values)
    }
}

impl std::fmt::Debug for HouseRules {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {:?}", self.ruleset, self.changes)
    }
}

impl Forces {
    /// What each side costs, under a ruleset that has points.
    pub fn points(&self, rules: &HouseRules) -> Option<[u32; 2]> {
        rules.own.points(self)
    }

    /// Where the forces depart from what the rules describe. They can be played all the same.
    pub fn remarks(&self, rules: &HouseRules) -> Vec<String> {
        rules.own.remarks(self)
    }
}

impl Situation {
    /// The ruling with its exact odds.
    pub fn ruling(&self, rules: &HouseRules) -> Result<Ruling, RulesError> {
        let mut ruling = self.ruling_without_odds(rules)?;
        if let Some(dice) = &ruling.dice {
            (ruling.need, ruling.odds) = (dice.describe(), dice.odds());
        }
        let changes: Vec<_> = rules.changes.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        ruling.house.extend((!changes.is_empty()).then(|| format!("the club plays {}", changes.join(", "))));
        Ok(ruling)
    }

    pub(super) fn ruling_without_odds(&self, rules: &HouseRules) -> Result<Ruling, RulesError> {
        let ruleset = &self.ruleset;
        if rules.ruleset() != ruleset {
            let theirs = rules.ruleset();
            return Err(RulesError::Malformed(format!("these house rules are for {theirs}; give ones for {ruleset}")));
        }
        let mut judge = self.judge(rules)?;
        let judged = match rules.own.judge(&mut judge) {
            Ok(dice) => Ruling { dice: Some(dice), ..judge.ruling },
            Err(Stop::Refused(reason)) => {
                Ruling { house: judge.ruling.house, limits: judge.ruling.limits, ..Ruling::refused(reason) }
            }
            Err(Stop::Malformed(fault)) => return Err(RulesError::Malformed(fault)),
        };
        Ok(judged)
    }

    fn judge<'a>(&'a self, rules: &'a HouseRules) -> Result<Judge<'a>, RulesError> {
        let (ruleset, spec) = (&self.ruleset, self.ruleset.spec(self.action)?);
        let mut judge = Judge {
            situation: self,
            spec,
            general: &rules.general,
            friends_block_fire: rules.friends_block_fire(),
            measured: Facts::default(),
            attacker: Facts::default(),
            target: Facts::default(),
            ruling: Ruling::default(),
            joined: self.joined.iter().map(|other| other.judge(rules)).collect::<Result<_, _>>()?,
        };
        for fact in spec.facts() {
            let Some(value) = self.facts.get(&fact).copied().or_else(|| rules.default_for(fact)) else { continue };
            // A weapon is checked where it is used, since a tank's is ignored.
            let is_ours = fact.key() == Key::Weapon && ruleset.source().is_none();
            let input = if is_ours { Key::Weapon.input() } else { ruleset.input(fact.key()) };
            input.check(value).map_err(|fault| RulesError::Malformed(format!("{fact} in {ruleset}: {fault}")))?;
            match fact {
                Fact::Measured(key) => judge.measured.set(key, value),
                Fact::Attacker(key) => judge.attacker.set(key, value),
                Fact::Target(key) => judge.target.set(key, value),
            }
        }
        Ok(judge)
    }
}
