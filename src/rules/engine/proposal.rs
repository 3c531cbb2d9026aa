//! What the rules make of an order: its proposal before the dice, and its resolution after.

use super::battle::Effect;
use super::facts::Fact;
use super::keys::{Input, Key, Value};
use super::order::Order;
use super::ruling::{KNOCK_OUT, Modifier, Ruling};
use super::situation::Situation;
use crate::dice::{Dice, Outcome, Throw};
use crate::measure::Measurement;
use crate::table::Footprint;
use crate::units::{Length, LengthUnit, Measured, UnitId, percent};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Where a fact's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FactSource {
    Measured,
    /// The players overruled it for this action.
    Declared,
    /// From the forces, or a marker left by earlier play.
    Roster,
    /// Nobody said, so it is the ruleset's default.
    Assumed,
}

impl FactSource {
    pub fn label(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Declared => "declared",
            Self::Roster => "roster",
            Self::Assumed => "assumed",
        }
    }
}

/// One fact of a proposal. To overrule it, put a value that suits `input` into the order's overrides.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FactLine {
    pub fact: Fact,
    #[serde(skip)]
    pub input: Input,
    /// `None` when it is not known and has no default, as for a move with no path.
    pub value: Option<Value>,
    /// The value for people, with its error: `13.2 in ± 0.04 in`.
    pub shown: String,
    pub source: FactSource,
}

impl FactLine {
    /// `Cover (measured)`.
    pub fn label(&self) -> String {
        match self.source {
            FactSource::Declared | FactSource::Measured => format!("{} ({})", self.fact.label(), self.source.label()),
            FactSource::Roster | FactSource::Assumed => self.fact.label(),
        }
    }
}

/// An area to draw on the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template {
    pub label: String,
    pub area: Footprint,
}

/// A measured length whose interval straddles a limit that changes the answer.
#[derive(Clone, Debug)]
pub struct CloseCall {
    pub fact: Fact,
    pub limit: Length,
    /// The shorter case, then the longer. Either length settles it, and so does a tape reading.
    pub cases: [(Length, Ruling); 2],
    /// Whose range it is, if not the attacker's own.
    pub comrade: Option<Comrade>,
}

/// One who would add his dice to an attack.
#[derive(Clone, Debug)]
pub struct Comrade {
    pub unit: UnitId,
    pub name: String,
    pub range: Measured,
}

impl CloseCall {
    pub fn settled(&self, order: &Order, length: Length) -> Order {
        order.clone().with_length(self.fact, self.comrade.as_ref().map(|comrade| comrade.unit), length)
    }

    /// Says whose range is in doubt, unless it is the one on show.
    pub fn whose(&self, unit: LengthUnit) -> Option<String> {
        self.comrade.as_ref().map(|Comrade { name, range, .. }| format!("The range of {name} is {}.", range.show(unit)))
    }
}

/// An order with its facts filled in and its odds worked out. Nothing has happened yet.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub order: Order,
    /// `Shoot: Sergeant at Rifleman 2`.
    pub title: String,
    pub facts: Vec<FactLine>,
    /// The answer at the best estimate of every fact.
    pub ruling: Ruling,
    /// False if it turns on a secret that has been taken out. The ruling then has neither dice nor a refusal.
    pub is_known: bool,
    pub close_call: Option<CloseCall>,
    /// Range and sight, when the action runs from one unit to another.
    pub measurement: Option<Measurement>,
    pub templates: Vec<Template>,
    /// Advice that never stops the action: out of turn, already acted, a doubtful measurement.
    pub warnings: Vec<String>,
    /// Units besides the target that it may hit, in the order of their dice.
    pub caught: Vec<UnitId>,
    /// Units that act with the attacker: the rest of a firing squad, a crew or a group.
    pub joining: Vec<UnitId>,
    /// The defender may say which of those caught take the hits first.
    pub may_allot: bool,
    /// The same question as `odds` reads it.
    pub situation: Situation,
    /// Who rolls each die of an opposed roll, by the die's purpose.
    pub(super) rollers: Vec<(&'static str, String)>,
    /// The rules refuse it, and it is taken all the same.
    pub(super) is_in_vain: bool,
    /// What was decided without asking, a sentence each.
    pub(super) unasked: Vec<String>,
}

impl Proposal {
    /// For a player who may not know its odds. A refusal or a close call would tell him a secret at no cost, so the
    /// one comes to nothing and the other goes by the best estimate.
    pub fn taken_blind(mut self) -> Self {
        let mut unasked = Vec::new();
        if let Some(reason) = self.ruling.refusal.take() {
            unasked.push(format!("It comes to nothing: {reason}."));
            (self.ruling.need, self.ruling.dice) = ("No dice".into(), Some(Dice::certain(Outcome::default())));
            self.is_in_vain = true;
        }
        if let Some(call) = self.close_call.take() {
            let (name, limit) = (call.fact.short_name(), call.limit.plainly(self.situation.ruleset.unit()));
            unasked.push(format!("The {name} is too close to call against {limit}, and is taken as measured."));
        }
        self.ruling.notes.extend(unasked.clone());
        self.unasked.extend(unasked);
        self
    }

    /// Who rolls the die whose purpose these words begin with.
    pub fn roller(&self, words: &str) -> Option<&str> {
        self.rollers.iter().find(|(purpose, _)| words.starts_with(purpose)).map(|(_, name)| name.as_str())
    }

    /// The facts that players most often overrule, then the rest.
    pub fn facts_to_show(&self) -> [Vec<&FactLine>; 2] {
        let is_at_hand = |line: &&FactLine| match line.fact {
            Fact::Attacker(Key::Weapon | Key::Harm) | Fact::Measured(Key::Cover | Key::Distance) => true,
            Fact::Measured(Key::LineOfSight) if line.value == Some(Value::Flag(false)) => true,
            Fact::Attacker(Key::Kind) | Fact::Target(Key::Kind) if line.source == FactSource::Measured => true,
            _ => line.source == FactSource::Declared,
        };
        let matters = |line: &&FactLine| line.fact != Fact::Attacker(Key::Weapon) || !self.ignores_weapon();
        self.facts.iter().filter(matters).partition::<Vec<_>, _>(is_at_hand).into()
    }

    /// Whether the attacker's kind says what it fires, so that its weapon is no fact to show.
    fn ignores_weapon(&self) -> bool {
        let kind = self.situation.facts.get(&Fact::Attacker(Key::Kind));
        self.situation.ruleset.has_own_gun(&kind.map(|kind| (Key::Kind, *kind)).into_iter().collect())
    }
}

/// Everything about a settled action, for the game file. Showing it again needs no rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    pub order: Order,
    pub title: String,
    /// The side that rolled, as an index into the forces' sides.
    pub side: Option<usize>,
    pub facts: Vec<(Fact, Value, FactSource)>,
    /// Between the two units, as measured, whatever was declared.
    pub range: Option<Measured>,
    /// `Roll 4 D10, need 5+`.
    pub need: String,
    pub modifiers: Vec<Modifier>,
    /// The values used that are not the author's.
    pub house: Vec<String>,
    /// What [`Ruling::chance`] was: `("a kill", 0.33)`.
    pub chance: Option<(String, f64)>,
    pub throws: Vec<Throw>,
    /// Each quantity of the odds with its value.
    pub outcome: BTreeMap<String, String>,
    /// The hits or kills expected, then those rolled, when the action is an attack.
    pub luck: Option<[f64; 2]>,
    /// What happened, a sentence each.
    pub summary: Vec<String>,
    /// Those of them that everyone hears, under rules that have secrets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub announced: Vec<String>,
    pub effects: Vec<Effect>,
    /// Where shells landed.
    pub templates: Vec<Template>,
    /// What the rules call for next, each with its button's text: a morale test, a roll for each unit under a shell.
    pub follow_ups: Vec<(String, Order)>,
}

impl Resolution {
    /// As measured, unless the players ruled another.
    pub fn range_that_counted(&self) -> Option<Measured> {
        let is_ruled =
            |&(fact, _, source): &(_, _, _)| (fact, source) == (Fact::Measured(Key::Range), FactSource::Declared);
        self.range.filter(|_| !self.facts.iter().any(is_ruled))
    }

    /// The range, the score needed and the chance, in one line.
    pub fn terms(&self, unit: LengthUnit) -> String {
        let range =
            self.range_that_counted().map(|range| range.parts(unit)).map(|(length, error)| format!("{length} {error}"));
        let chance = self.chance.as_ref().map(|(of, chance)| match self.luck {
            Some([expected, _]) if *chance > 0.0 && of != KNOCK_OUT && expected > *chance + 1e-9 => {
                format!("{expected:.1} expected")
            }
            _ => format!("{} for {of}", percent(*chance)),
        });
        [range, Some(self.need.clone()), chance].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// Whether it ran from one unit to another, and so has a verdict picture.
    pub fn has_picture(&self) -> bool {
        self.range.is_some() && self.order.target.is_some()
    }
}
