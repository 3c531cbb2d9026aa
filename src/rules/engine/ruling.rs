//! A ruleset's answer to a situation.

use super::keys::Key;
use super::quantities::{CASUALTIES, DESTROYED, HEADLINES, HITS, KILLS, LOSSES, REMOVED, is_success};
use crate::dice::{Amount, Dice, Odds};
use crate::files::Mistakes;
use crate::units::{Length, percent, sentence, spoken};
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

/// What a shot should come to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Forecast {
    Chance(f64),
    /// Of a volley, with what it counts.
    Expected(f64, &'static str),
}

#[derive(Clone, Debug, Default)]
pub struct Ruling {
    /// The quantity whose chance heads the answer, and what that is a chance of, where the usual one would mislead.
    pub headed_by: Option<(String, String)>,
    /// Further counts that are worth giving beside it.
    pub also: Vec<String>,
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

    fn mean(&self, name: &str, number: fn(Amount) -> f64) -> Option<f64> {
        self.odds.of(name).into_iter().map(|(amount, chance)| number(amount) * chance).reduce(|a, b| a + b)
    }

    fn chance_by(&self, mean: impl Fn(&str, fn(Amount) -> f64) -> Option<f64>) -> Option<(&str, f64)> {
        let own = self.headed_by.iter().map(|(name, of)| (name.as_str(), of.as_str()));
        own.chain(HEADLINES).find_map(|(name, of)| Some((of, mean(name, |it| is_success(it).into())?)))
    }

    /// The one number that players want: `("a kill", 0.33)`.
    pub fn chance(&self) -> Option<(&str, f64)> {
        self.chance_by(|name, number| self.mean(name, number))
    }

    fn toll_by(&self, mean: impl Fn(&str, fn(Amount) -> f64) -> Option<f64>) -> Option<(f64, &'static str)> {
        let is_volley = self.dice.as_ref().is_some_and(Dice::is_handful) && self.headed_by.is_none();
        let counts = [CASUALTIES, LOSSES, HITS].into_iter().filter(|_| is_volley).map(|count| count.name());
        counts.into_iter().find_map(|name| Some((mean(name, Amount::number)?, name)))
    }

    /// For a volley, where the chance of at least one hit says little: `(2.5, "casualties")`.
    pub fn toll(&self) -> Option<(f64, &'static str)> {
        self.toll_by(|name, number| self.mean(name, number))
    }

    /// The toll or else the chance, in floats, from a ruling whose odds have not been worked out.
    pub fn forecast(&self) -> Option<Forecast> {
        let dice = self.dice.as_ref()?;
        let mean = |name: &str, number| dice.mean_of(name, number);
        Some(match self.toll_by(mean) {
            Some((count, of)) => Forecast::Expected(count, of),
            None => Forecast::Chance(self.chance_by(mean).map_or(0.0, |(_, chance)| chance)),
        })
    }

    /// The figure to show large, and the words beside it: `33.3%` and `chance of a kill`.
    pub fn figure(&self) -> Option<(String, String)> {
        let (of, chance) = self.chance()?;
        let (figure, mut beside) = match self.toll() {
            Some((count, what)) => (format!("{count:.1}"), vec![format!("{what} expected")]),
            None => (percent(chance), vec![format!("chance of {of}")]),
        };
        let knock_out = [DESTROYED, REMOVED].iter().find_map(|it| self.mean(it.name(), Amount::number));
        // It is worth a line only where it is in reach, and is not just the headline again.
        match knock_out.filter(|it| *it >= 0.01 && (self.toll().is_some() || (it - chance).abs() > 1e-9)) {
            Some(chance) if self.expected(CASUALTIES.name()).is_some() => {
                beside.push(format!("{} chance of wiping them out", percent(chance)))
            }
            Some(chance) => beside.push(format!("{} chance of {KNOCK_OUT}", percent(chance))),
            None => beside.extend(self.toll().map(|_| format!("{} chance of {of}", percent(chance)))),
        }
        let also = |name: &String| {
            self.expected(name)
                .filter(|count| *count > 0.0)
                .map(|count| format!("{count:.1} expected to {}", spoken(name)))
        };
        beside.extend(self.also.iter().filter_map(also));
        Some((figure, beside.join("\n")))
    }

    /// As one of the two cases of a close call.
    pub fn briefly(&self) -> String {
        match (&self.refusal, self.chance(), self.toll()) {
            (Some(_), ..) => "Not allowed".into(),
            (None, Some(_), Some((count, of))) => format!("{}: {count:.1} {of} expected", sentence(&self.need)),
            (None, Some((_, chance)), None) => format!("{}: {}", sentence(&self.need), percent(chance)),
            (None, None, _) => sentence(&self.need),
        }
    }

    /// Whether each die that succeeds kills the figure that it is rolled at.
    pub fn counts_kills(&self) -> bool {
        self.expected(KILLS.name()).is_some()
    }

    pub(super) fn expected(&self, count: &str) -> Option<f64> {
        self.mean(count, Amount::number)
    }

    /// Whether it succeeds, and in one way, however the dice fall.
    pub(super) fn cannot_fail(&self) -> bool {
        self.odds.is_certain() && self.chance().is_some_and(|(_, chance)| chance == 1.0)
    }

    /// The score needed and the chance, or the refusal, in one line.
    pub fn headline(&self) -> String {
        match (&self.refusal, self.chance()) {
            (Some(reason), _) => format!("Not allowed: {reason}"),
            (None, Some((of, chance))) => {
                let expected = self.toll().map(|(count, of)| format!(", {count:.1} {of} expected")).unwrap_or_default();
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
