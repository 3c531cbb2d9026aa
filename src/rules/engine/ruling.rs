//! A ruleset's answer to a situation.

use super::keys::Key;
use super::quantities::{DESTROYED, HEADLINES, HITS, KILLS, is_success, succeeds};
use crate::dice::{Amount, Dice, Odds, Outcome, Quantity};
use crate::files::Mistakes;
use crate::units::{Length, percent, sentence};
use serde::{Deserialize, Serialize};
use std::fmt;

pub(super) const KNOCK_OUT: &str = "a knock-out";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error(transparent)]
    Mistakes(#[from] Mistakes),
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
    /// Hits do nothing unless they destroy the target, so the chance of that heads the answer.
    pub is_all_or_nothing: bool,
    /// Why the rules do not allow it.
    pub refusal: Option<String>,
    /// `Roll 4 D10 to hit, need 5+`.
    pub need: String,
    pub modifiers: Vec<Modifier>,
    /// Every value used that is ours or the club's, not the author's. Show these with the answer.
    pub house: Vec<String>,
    pub notes: Vec<String>,
    pub odds: Odds,
    /// `None` when it is refused.
    pub dice: Option<Dice>,
    /// Each length that a fact was compared with, from which close calls are found.
    pub(super) limits: Vec<(Key, Length)>,
}

impl Ruling {
    pub(super) fn refused(reason: String) -> Self {
        Self { refusal: Some(reason), ..Self::default() }
    }

    /// For an action that turns on a secret.
    pub(super) fn not_known() -> Self {
        let note = "It turns on a hidden unit or a face-down card. Once it is carried out it counts, even if it comes \
                    to nothing.";
        Self { need: "The odds are not known".into(), notes: vec![note.into()], ..Self::default() }
    }

    /// The one number that players want: `("a kill", 0.33)`.
    pub fn chance(&self) -> Option<(&'static str, f64)> {
        let knock_out = self.is_all_or_nothing.then_some((DESTROYED.name(), KNOCK_OUT));
        knock_out.iter().chain(&HEADLINES).find_map(|(name, label)| {
            let values = self.odds.of(name);
            let good = values.iter().filter(|(amount, _)| is_success(*amount)).fold(0.0, |sum, (_, part)| sum + part);
            (!values.is_empty()).then_some((*label, good))
        })
    }

    /// Gives 1 for a roll that comes to what [`Ruling::chance`] is the chance of, and else 0.
    pub fn success(&self) -> fn(&Outcome) -> f64 {
        if self.is_all_or_nothing { |it| it.is(DESTROYED).into() } else { |it| succeeds(it).into() }
    }

    /// For a volley, where the chance of at least one hit says little.
    pub fn expected_hits(&self) -> Option<f64> {
        let is_volley = self.dice.as_ref().is_some_and(Dice::is_handful) && !self.is_all_or_nothing;
        self.expected(HITS).filter(|_| is_volley)
    }

    /// The figure to show large, and the words beside it: `33.3%` and `chance of a kill`.
    pub fn figure(&self) -> Option<(String, String)> {
        let (of, chance) = self.chance()?;
        Some(match self.expected_hits() {
            Some(hits) => (format!("{hits:.1}"), format!("hits expected\n{} chance of {of}", percent(chance))),
            None => (percent(chance), format!("chance of {of}")),
        })
    }

    /// As one of the two cases of a close call.
    pub fn briefly(&self) -> String {
        match (&self.refusal, self.chance(), self.expected_hits()) {
            (Some(_), ..) => "Not allowed".into(),
            (None, Some(_), Some(hits)) => format!("{}: {hits:.1} hits expected", sentence(&self.need)),
            (None, Some((_, chance)), None) => format!("{}: {}", sentence(&self.need), percent(chance)),
            (None, None, _) => sentence(&self.need),
        }
    }

    /// Whether each die that succeeds kills the figure that it is rolled at.
    pub fn counts_kills(&self) -> bool {
        self.expected(KILLS).is_some()
    }

    pub(super) fn expected(&self, count: Quantity<u32>) -> Option<f64> {
        let number = |amount| if let Amount::Number(number) = amount { number as f64 } else { 0.0 };
        self.odds.of(count.name()).into_iter().map(|(amount, chance)| number(amount) * chance).reduce(|a, b| a + b)
    }

    /// The score needed and the chance, or the refusal, in one line.
    pub fn headline(&self) -> String {
        match (&self.refusal, self.chance()) {
            (Some(reason), _) => format!("Not allowed: {reason}"),
            (None, Some((of, chance))) => {
                let expected =
                    self.expected_hits().map(|hits| format!(", {hits:.1} hits expected")).unwrap_or_default();
                format!("{}: {} chance of {of}{expected}", self.need, percent(chance))
            }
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
