//! What may have become of each unit, and what each find may be. The log-likelihood of each is a weighted sum of terms.
//!
//! `benches/accuracy/fit_tracking.py` fits the weights to rendered games.

use super::assignment::{Pairing, assign};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

pub type Terms = Vec<(&'static str, f64)>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// It is where it was, whether or not it is found there.
    Stayed,
    Moved,
    /// It has moved to where it was not found.
    Away,
    Gone,
    /// It never was a miniature, or was two.
    Mistaken,
    /// This and the next are of a find that is no known unit.
    Newcomer,
    Clutter,
}

#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    pub unit: Option<usize>,
    pub find: Option<usize>,
    pub fate: Fate,
    /// Looks say less from another place, so each term has a weight for either case.
    pub is_new_side: bool,
    pub terms: Terms,
    /// The terms that depend on the others' choices, which each round works out again.
    pub company: Terms,
    /// What the rules, the sides and the roofs add, of which no rendered game knows.
    #[serde(skip)]
    pub prior: f64,
    #[serde(skip)]
    pub log_likelihood: f64,
    pub chance: f64,
    /// Its unit and its find are paired in the likeliest assignment.
    pub is_paired: bool,
}

/// By each term's name: from the same place as before, and from another.
pub fn weights() -> &'static HashMap<String, [f64; 2]> {
    static WEIGHTS: LazyLock<HashMap<String, [f64; 2]>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../../models/tracking.json")).expect("a test reads the same text")
    });
    &WEIGHTS
}

impl Choice {
    pub fn new(unit: Option<usize>, find: Option<usize>, fate: Fate, is_new_side: bool, terms: Terms) -> Self {
        let (company, prior, log_likelihood, chance, is_paired) = Default::default();
        Self { unit, find, fate, is_new_side, terms, company, prior, log_likelihood, chance, is_paired }
    }

    fn weigh(&mut self, temperature: f64) {
        let weight = |name: &str| weights().get(name).map_or(0.0, |both| both[usize::from(self.is_new_side)]);
        let all = self.terms.iter().chain(&self.company).filter(|(_, value)| *value != 0.0);
        self.log_likelihood = (self.prior + all.map(|(name, value)| weight(name) * value).sum::<f64>()) / temperature;
    }
}

/// Gives each its chance. Every unit and every find must have a choice by itself. A `temperature` above 1 evens them out.
pub fn solve(choices: &mut [Choice], counts: [usize; 2], temperature: f64) {
    let mut sums = BTreeMap::<_, f64>::new();
    for choice in choices.iter_mut() {
        choice.weigh(temperature);
        *sums.entry((choice.unit, choice.find)).or_default() += choice.log_likelihood.exp();
    }
    let pairing = |(&(unit, find), sum): (_, &f64)| {
        Some(Pairing { unit: unit?, find: find?, log_odds: (sum / sums[&(unit, None)] / sums[&(None, find)]).ln() })
    };
    let pairings = Vec::from_iter(sums.iter().filter_map(pairing));
    let (assignment, mut shares) = (assign(&pairings, counts), HashMap::new());
    for ((it, chance), is_best) in pairings.iter().zip(assignment.chances).zip(assignment.is_best) {
        shares.insert((Some(it.unit), Some(it.find)), (chance, is_best));
        for alone in [(Some(it.unit), None), (None, Some(it.find))] {
            shares.entry(alone).or_insert((1.0, false)).0 -= chance;
        }
    }
    for choice in choices {
        let ends = (choice.unit, choice.find);
        let (share, is_paired) = shares.get(&ends).copied().unwrap_or((1.0, false));
        (choice.chance, choice.is_paired) = (share.max(0.0) * choice.log_likelihood.exp() / sums[&ends], is_paired);
    }
}
