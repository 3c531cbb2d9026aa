//! The chances of outcomes, from the weight of each way that a mechanic can end.

use super::{Amount, Mechanic};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::AddAssign;

/// The exact chance of every value of every quantity. Values with no chance are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Odds(Vec<(String, BTreeMap<Amount, BigRational>)>);

impl Odds {
    pub(super) fn of_weights(quantities: Vec<(String, Vec<(Amount, BigInt)>)>) -> Self {
        let in_proportion = |(name, weights): (String, Vec<(Amount, BigInt)>)| {
            let total: BigInt = weights.iter().map(|(_, weight)| weight).sum();
            (
                name,
                weights.into_iter().map(|(amount, weight)| (amount, BigRational::new(weight, total.clone()))).collect(),
            )
        };
        Self(quantities.into_iter().map(in_proportion).collect())
    }

    /// Whether the dice can change nothing.
    pub fn is_certain(&self) -> bool {
        self.0.iter().all(|(_, chances)| chances.len() == 1)
    }

    /// Each quantity's values with their chances as floats, for display.
    pub fn quantities(&self) -> impl Iterator<Item = (&str, Vec<(Amount, f64)>)> {
        self.0.iter().map(|(name, _)| (name.as_str(), self.of(name)))
    }

    /// Empty if there is no such quantity.
    pub fn of(&self, name: &str) -> Vec<(Amount, f64)> {
        self.exactly(name).map(|(amount, chance)| (amount, chance.to_f64().unwrap_or(0.0))).collect()
    }

    pub fn exactly(&self, name: &str) -> impl Iterator<Item = (Amount, &BigRational)> {
        let chances = self.0.iter().filter(move |(each, _)| each == name).flat_map(|(_, chances)| chances);
        chances.map(|(amount, chance)| (*amount, chance))
    }
}

impl Serialize for Odds {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, chances)| {
            let fractions = chances.iter().map(|(amount, chance)| (amount.to_string(), chance.to_string().into()));
            (name, fractions.collect::<serde_json::Map<_, _>>())
        }))
    }
}

/// A chance, up to a factor that is shared by every state.
pub trait Weight: Zero + One + AddAssign + Clone {
    /// The part of it that falls on `faces` out of `of`.
    fn share(&self, faces: u32, of: u32) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// A weight that both go into, so that [`Weight::over`] loses nothing.
    fn common_multiple(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
}

impl Weight for BigInt {
    fn share(&self, faces: u32, _: u32) -> Self {
        self * faces
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn common_multiple(&self, other: &Self) -> Self {
        match (self % other, other % self) {
            (left, _) if left.is_zero() => self.clone(),
            (_, left) if left.is_zero() => other.clone(),
            _ => self * BigRational::new(self.clone(), other.clone()).denom(),
        }
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }
}

impl Weight for f64 {
    fn share(&self, faces: u32, of: u32) -> Self {
        self * f64::from(faces) / f64::from(of)
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn common_multiple(&self, _: &Self) -> Self {
        1.0
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }
}

/// The endings, by following every face. A re-roll's weight is dropped, which leaves the rest in proportion.
fn followed<M: Mechanic, W: Weight>(mechanic: &M) -> Vec<(M::State, W)> {
    let start = M::State::default();
    let mut states = BTreeMap::from([(start.clone(), W::one())]);
    loop {
        let sides: Vec<_> = states.keys().map(|state| mechanic.next(state).map(|prompt| prompt.sides)).collect();
        if sides.iter().all(Option::is_none) {
            return states.into_iter().collect();
        }
        let common = sides
            .iter()
            .flatten()
            .map(|sides| u32::from(*sides))
            .fold(1, |common, sides| if common % sides == 0 { common } else { common * sides });
        let mut after = BTreeMap::new();
        let mut add = |state, weight| *after.entry(state).or_insert_with(W::zero) += weight;
        for ((state, weight), sides) in states.into_iter().zip(sides) {
            let Some(sides) = sides else {
                add(state, weight.share(common, common));
                continue;
            };
            let results: Vec<_> = (1..=sides).map(|face| mechanic.apply(&state, face)).collect();
            for alike in results.chunk_by(|a, b| a == b).filter(|alike| alike[0] != start) {
                add(alike[0].clone(), weight.share(alike.len() as u32 * (common / u32::from(sides)), common));
            }
        }
        states = after;
    }
}

/// The weight of each value of each quantity.
pub fn chances<M: Mechanic, W: Weight>(mechanic: &M) -> Vec<(String, Vec<(Amount, W)>)> {
    let mut weights: Vec<(String, BTreeMap<Amount, W>)> = Vec::new();
    for (end, weight) in followed::<M, W>(mechanic) {
        for (index, (name, amount)) in mechanic.outcome(&end).iter().enumerate() {
            if index == weights.len() {
                weights.push((name.into(), BTreeMap::new()));
            }
            debug_assert_eq!(weights[index].0, name, "every ending names the same quantities");
            *weights[index].1.entry(amount).or_insert_with(W::zero) += weight.clone();
        }
    }
    weights.into_iter().map(|(name, values)| (name, values.into_iter().collect())).collect()
}

pub fn mean(weights: Vec<(Amount, f64)>, number: fn(Amount) -> f64) -> Option<f64> {
    let total = weights.iter().map(|(_, weight)| *weight).reduce(|sum, weight| sum + weight)?;
    Some(weights.iter().fold(0.0, |sum, (amount, weight)| sum + weight * number(*amount)) / total)
}
