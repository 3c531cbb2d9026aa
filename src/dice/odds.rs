//! The chances of outcomes, from the weight of each way that a mechanic can end.

use super::{Amount, Mechanic, Outcome};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::AddAssign;

/// The exact chance of every value of every quantity. Values with no chance are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Odds(Vec<(&'static str, BTreeMap<Amount, BigRational>)>);

impl Odds {
    /// Each quantity's values with their chances as floats, for display.
    pub fn quantities(&self) -> impl Iterator<Item = (&'static str, Vec<(Amount, f64)>)> {
        self.0.iter().map(|(name, _)| (*name, self.of(name)))
    }

    /// Empty if there is no such quantity.
    pub fn of(&self, name: &str) -> Vec<(Amount, f64)> {
        self.exactly(name).map(|(amount, chance)| (amount, chance.to_f64().unwrap_or(0.0))).collect()
    }

    pub fn exactly(&self, name: &str) -> impl Iterator<Item = (Amount, &BigRational)> {
        let chances = self.0.iter().filter(move |(each, _)| *each == name).flat_map(|(_, chances)| chances);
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
}

impl Weight for BigInt {
    fn share(&self, faces: u32, _: u32) -> Self {
        self * faces
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }
}

impl Weight for f64 {
    fn share(&self, faces: u32, of: u32) -> Self {
        self * f64::from(faces) / f64::from(of)
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }
}

/// The endings, by following every face. A re-roll's weight is dropped, which leaves the rest in proportion.
pub fn followed<M: Mechanic + ?Sized, W: Weight>(mechanic: &M) -> Vec<(M::State, W)> {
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

pub fn exact<M: Mechanic>(mechanic: &M) -> Odds {
    let mut total = BigInt::zero();
    let mut weights: Vec<(&'static str, BTreeMap<Amount, BigInt>)> = Vec::new();
    for (end, weight) in mechanic.endings::<BigInt>() {
        for (index, (name, amount)) in mechanic.outcome(&end).iter().enumerate() {
            if index == weights.len() {
                weights.push((name, BTreeMap::new()));
            }
            debug_assert_eq!(weights[index].0, name, "every ending names the same quantities");
            *weights[index].1.entry(amount).or_default() += &weight;
        }
        total += weight;
    }
    let chance = |(amount, weight)| (amount, BigRational::new(weight, total.clone()));
    Odds(weights.into_iter().map(|(name, values)| (name, values.into_iter().map(chance).collect())).collect())
}

pub fn mean<M: Mechanic>(mechanic: &M, number: fn(&Outcome) -> f64) -> f64 {
    let endings = mechanic.endings::<f64>();
    let sum = endings.iter().fold(0.0, |sum, (end, part)| sum + part * number(&mechanic.outcome(end)));
    sum / endings.iter().map(|(_, part)| part).sum::<f64>()
}
