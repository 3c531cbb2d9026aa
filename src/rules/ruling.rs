//! A ruleset's answer to a situation, and the bookkeeping that every ruleset shares while it reaches one.

use super::facts::{Facts, Key};
use super::house::General;
use super::menu::ActionSpec;
use super::words::{Friend, Ruleset, Weapon, Word};
use crate::dice::{Amount, Dice, MOST_DICE, Need, Odds, Outcome, Prompt};
use crate::units::{Length, percent};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    /// Every mistake in a file, a line each.
    #[error("{}", .0.join("\n"))]
    Mistakes(Vec<String>),
    #[error("{0}")]
    Malformed(String),
}

/// One change to a roll, with its reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifier {
    /// `-1`, `+2 dice`, `x3`, `-3 in`.
    pub change: String,
    pub reason: String,
}

impl fmt::Display for Modifier {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.change, self.reason)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ruling {
    /// Why the rules do not allow it.
    pub refusal: Option<String>,
    /// `Roll 4 D6 to hit, need 5+`.
    pub need: String,
    pub modifiers: Vec<Modifier>,
    /// Every figure used that is ours or the club's, not the author's. Show these with the answer.
    pub house: Vec<String>,
    pub notes: Vec<String>,
    pub odds: Odds,
    /// `None` when it is refused.
    pub dice: Option<Dice>,
    /// Each length that a fact was compared with, from which close calls are found.
    pub(super) limits: Vec<(Key, Length)>,
}

/// The quantities that can head an answer, and what their chance is a chance of.
const HEADLINES: [(&str, &str); 7] = [
    ("kills", "a kill"),
    ("hits", "a hit"),
    ("winner", "winning"),
    ("spotted", "spotting"),
    ("holds", "holding"),
    ("disabled", "being disabled"),
    ("reaches", "reaching"),
];

fn is_success(amount: Amount) -> bool {
    matches!(amount, Amount::Flag(true) | Amount::Number(1..) | Amount::Word("attacker"))
}

/// Whether an outcome is what [`Ruling::chance`] gives the chance of.
pub(super) fn succeeds(outcome: &Outcome) -> bool {
    HEADLINES.iter().find_map(|(name, _)| outcome.get(name)).is_some_and(is_success)
}

impl Ruling {
    pub(super) fn refused(reason: String) -> Self {
        Self { refusal: Some(reason), ..Self::default() }
    }

    /// The one figure that players want: `("a kill", 0.33)`.
    pub fn chance(&self) -> Option<(&'static str, f64)> {
        HEADLINES.iter().find_map(|(name, label)| {
            let values = self.odds.of(name);
            let good = values.iter().filter(|(amount, _)| is_success(*amount)).fold(0.0, |sum, (_, part)| sum + part);
            (!values.is_empty()).then_some((*label, good))
        })
    }

    /// The score needed and the chance, or the refusal, in one line.
    pub fn headline(&self) -> String {
        match (&self.refusal, self.chance()) {
            (Some(reason), _) => format!("Not allowed: {reason}"),
            (None, Some((of, chance))) => format!("{}: {} chance of {of}", self.need, percent(chance)),
            (None, None) => self.need.clone(),
        }
    }

    /// The headline, each modifier, the notes and the house values.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.headline()];
        lines.extend(self.modifiers.iter().map(Modifier::to_string));
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.house_lines());
        lines
    }

    pub fn house_lines(&self) -> impl Iterator<Item = String> {
        self.house.iter().map(|value| format!("House value, not the author's: {value}"))
    }
}

/// The reply of `tablesight odds`.
impl Serialize for Ruling {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { refusal, need, modifiers, house, notes, odds, .. } = self;
        match refusal {
            Some(reason) => serde_json::json!({ "allowed": false, "reason": reason, "house": house }),
            None => serde_json::json!({
                "allowed": true, "chances": odds, "need": need, "modifiers": modifiers, "house": house, "notes": notes
            }),
        }
        .serialize(serializer)
    }
}

pub(super) enum Stop {
    /// The situation is sound, and the rules say no.
    Refused(String),
    Malformed(String),
}

pub(super) type Judged<T = Dice> = Result<T, Stop>;

pub(super) fn refuse<T>(reason: impl Into<String>) -> Judged<T> {
    Err(Stop::Refused(reason.into()))
}

/// Holds only the facts that the action reads, with defaults filled in, and collects the reasons for the answer.
pub(super) struct Judge<'a> {
    pub ruleset: Ruleset,
    pub spec: &'static ActionSpec,
    pub general: &'a General,
    pub measured: Facts,
    pub attacker: Facts,
    pub target: Facts,
    pub ruling: Ruling,
}

impl Judge<'_> {
    pub fn show(&self, length: Length) -> String {
        length.show(self.ruleset.unit())
    }

    pub fn range(&self) -> Option<Length> {
        self.measured.length(Key::Range)
    }

    pub fn required_range(&self) -> Judged<Length> {
        let missing = || format!("`{}` needs measured.range here; add one such as \"12in\"", self.spec.action);
        self.range().ok_or_else(|| Stop::Malformed(missing()))
    }

    pub fn weapon(&self) -> Judged<Weapon> {
        let weapon = self.attacker.weapon();
        if self.spec.weapons.contains(&weapon) {
            return Ok(weapon);
        }
        let words: Vec<_> = self.spec.weapons.iter().map(|weapon| weapon.word()).collect();
        let (action, ruleset) = (self.spec.action, self.ruleset);
        Err(Stop::Malformed(format!(
            "`{action}` in {ruleset} needs attacker.weapon to be one of: {}",
            words.join(", ")
        )))
    }

    /// Whether the range is under `limit`, which it may equal if `inclusive`. A missing range is in reach of anything.
    pub fn range_under(&mut self, limit: Length, inclusive: bool) -> bool {
        self.ruling.limits.push((Key::Range, limit));
        self.range().is_none_or(|range| range < limit || (inclusive && range == limit))
    }

    /// As reading G2 has it.
    pub fn within(&mut self, limit: Length) -> bool {
        self.range_under(limit, !self.general.g2_edge_in_farther_band)
    }

    pub fn in_contact(&mut self) -> bool {
        self.range_under(Length::ZERO, true)
    }

    /// The first band that holds the range, given each band's far edge.
    pub fn band(&mut self, edges: &[Length]) -> Option<usize> {
        edges.iter().position(|edge| self.within(*edge))
    }

    pub fn require_within(&mut self, limit: Length, what: impl fmt::Display) -> Judged<()> {
        if self.within(limit) {
            return Ok(());
        }
        let range = self.show(self.range().unwrap_or_default());
        refuse(format!("out of range: {range} is beyond the {} of {what}", self.show(limit)))
    }

    /// Readings G4 and G7.
    pub fn require_line_of_fire(&self) -> Judged<()> {
        if !self.measured.flag(Key::LineOfSight) {
            return refuse("there is no line of sight");
        }
        let blocks = self.general.g7_friends_block_fire || self.ruleset == Ruleset::Ostfront;
        if blocks && self.measured.word::<Friend>(Key::FriendInLine) == Friend::Exposed {
            return refuse("a friend stands in the line of fire");
        }
        Ok(())
    }

    /// Whether the path, if there is one, fits an allowance.
    pub fn reaches(&mut self, allowances: Vec<Length>) -> impl Fn(Length) -> Option<bool> + use<> {
        self.ruling.limits.extend(allowances.into_iter().map(|allowance| (Key::Distance, allowance)));
        let distance = self.measured.length(Key::Distance);
        move |allowance| distance.map(|distance| distance <= allowance)
    }

    /// A move whose allowance needs no dice.
    pub fn fixed_move(&mut self, allowance: Length, shown: Amount) -> Dice {
        let reaches = self.reaches(vec![allowance]);
        Dice::certain(Outcome::of("allowance", shown).and_some("reaches", reaches(allowance)))
    }

    /// As reading G6 has it.
    pub fn need(&self, score: i32, sides: u16) -> Need {
        Need::AtLeast(if self.general.g6_best_face_always_succeeds { score.min(sides.into()) } else { score })
    }

    pub fn volley(&self, count: u64, sides: u16, score: i32, purpose: &'static str) -> Judged<Prompt> {
        match u32::try_from(count) {
            Ok(count @ ..=MOST_DICE) => Ok(Prompt { count, sides, need: Some(self.need(score, sides)), purpose }),
            _ => Err(Stop::Malformed(format!("{count} dice is over the limit of {MOST_DICE}; split the roll"))),
        }
    }

    /// Records a modifier to a roll if it `applies`, and returns what it adds.
    pub fn add(&mut self, applies: bool, amount: i32, reason: impl fmt::Display) -> i32 {
        self.add_counted(applies, amount, "", reason)
    }

    pub fn add_dice(&mut self, applies: bool, amount: i32, reason: impl fmt::Display) -> i32 {
        self.add_counted(applies, amount, if amount.abs() == 1 { " die" } else { " dice" }, reason)
    }

    pub fn add_counted(&mut self, applies: bool, amount: i32, of: &str, reason: impl fmt::Display) -> i32 {
        if !applies || amount == 0 {
            return 0;
        }
        self.explain(format_args!("{amount:+}{of}"), reason);
        amount
    }

    pub fn explain(&mut self, change: impl fmt::Display, reason: impl fmt::Display) {
        self.ruling.modifiers.push(Modifier { change: change.to_string(), reason: reason.to_string() });
    }

    pub fn house(&mut self, value: impl fmt::Display) {
        let value = value.to_string();
        if !self.ruling.house.contains(&value) {
            self.ruling.house.push(value);
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.ruling.notes.push(note.into());
    }
}
