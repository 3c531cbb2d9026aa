//! The likeliest way to pair units with finds, and the chance of each pairing over all the ways.
//!
//! The chances are counted along a Markov chain that starts from the likeliest way, as in MCMC data association.

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};
use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};
use std::collections::HashMap;

/// Each pairing is offered between so many times, which gives its chance to 0.03 or to 0.01, as `OFFERS` in all allow.
const SWEEPS: [usize; 2] = [400, 4000];
const OFFERS: usize = 200_000;
/// A pairing this far behind both its unit's best and its find's best, in log odds, is never offered.
const HOPELESS: f64 = 9.0;

#[derive(Clone, Copy)]
pub struct Pairing {
    pub unit: usize,
    pub find: usize,
    /// Against both being left unpaired.
    pub log_odds: f64,
}

/// For each pairing, in the order given.
pub struct Assignment {
    pub is_best: Vec<bool>,
    pub chances: Vec<f64>,
}

/// One way to pair them: the pairing that each unit and each find is in.
struct Chain<'a> {
    all: &'a [Pairing],
    odds: Vec<f64>,
    of_unit: Vec<Option<usize>>,
    of_find: Vec<Option<usize>>,
}

pub fn assign(all: &[Pairing], [units, finds]: [usize; 2]) -> Assignment {
    let odds = Vec::from_iter(all.iter().map(|it| it.log_odds.exp()));
    let mut chain = Chain { all, odds, of_unit: vec![None; units], of_find: vec![None; finds] };
    likeliest(all).into_iter().for_each(|pairing| chain.set(Some(pairing), true));
    let is_best = Vec::from_iter((0..all.len()).map(|it| chain.of_unit[all[it].unit] == Some(it)));
    let is_hopeless = |it: &Pairing| {
        it.log_odds + HOPELESS < chain.worth(chain.of_unit[it.unit]).min(chain.worth(chain.of_find[it.find]))
    };
    let offered = Vec::from_iter((0..all.len()).filter(|it| !is_hopeless(&all[*it])));
    let mut by_ends = Matrix::new(units.max(1), finds.max(1), None);
    offered.iter().for_each(|it| by_ends[(all[*it].unit, all[*it].find)] = Some(*it as u32));
    let (mut random, mut chances) = (ChaCha12Rng::seed_from_u64(0), vec![0.0; all.len()]);
    let sweeps = (OFFERS / offered.len().max(1)).clamp(SWEEPS[0], SWEEPS[1]);
    for _ in 0..sweeps {
        // In any fixed order the chain would not be reversible, and its counts would be biased.
        for _ in &offered {
            chain.offer(offered[random.random_range(0..offered.len() as u32) as usize], &by_ends, random.random());
        }
        chain.of_unit.iter().flatten().for_each(|pairing| chances[*pairing] += 1.0 / sweeps as f64);
    }
    Assignment { is_best, chances }
}

impl Chain<'_> {
    fn worth(&self, pairing: Option<usize>) -> f64 {
        pairing.map_or(0.0, |it| self.all[it].log_odds)
    }

    fn set(&mut self, pairing: Option<usize>, is_in: bool) {
        if let Some(Pairing { unit, find, .. }) = pairing.map(|it| self.all[it]) {
            (self.of_unit[unit], self.of_find[find]) = (pairing.filter(|_| is_in), pairing.filter(|_| is_in));
        }
    }

    /// One that is in is taken out. Any other is put in, and the two that it displaces are paired with each other.
    fn offer(&mut self, pairing: usize, by_ends: &Matrix<Option<u32>>, luck: f64) {
        let old = [self.of_unit[self.all[pairing].unit], self.of_find[self.all[pairing].find]];
        let (old, new) = match old {
            [Some(own), _] if own == pairing => ([Some(own), None], [None; 2]),
            [Some(own), Some(other)] => match by_ends[(self.all[other].unit, self.all[own].find)] {
                Some(exchanged) => (old, [Some(pairing), Some(exchanged as usize)]),
                None => return,
            },
            _ => (old, [Some(pairing), None]),
        };
        let [before, after] =
            [old, new].map(|both| both.into_iter().flatten().map(|it| self.odds[it]).product::<f64>());
        // Barker's rule, under which two equal ways do not simply alternate.
        if luck * (before + after) < after {
            old.into_iter().for_each(|it| self.set(it, false));
            new.into_iter().for_each(|it| self.set(it, true));
        }
    }
}

fn likeliest(all: &[Pairing]) -> Vec<usize> {
    let (mut rows, mut columns, mut cells) = (HashMap::new(), HashMap::new(), HashMap::new());
    let number = |known: &mut HashMap<usize, usize>, key: usize| {
        let next = known.len();
        *known.entry(key).or_insert(next)
    };
    for (index, it) in all.iter().enumerate().filter(|(_, it)| it.log_odds > 0.0) {
        cells.insert((number(&mut rows, it.unit), number(&mut columns, it.find)), index);
    }
    // A cell that is no pairing stands for leaving its unit unpaired.
    let mut worths = Matrix::new(rows.len(), columns.len().max(rows.len()), 0_i64);
    cells.iter().for_each(|(cell, index)| worths[*cell] = (1000.0 * all[*index].log_odds).ceil() as i64);
    kuhn_munkres(&worths).1.into_iter().enumerate().filter_map(|cell| cells.get(&cell).copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_are_those_of_counting_every_way() {
        let odds = [[2.0, 1.5, -1.0], [3.0, 1.0, 0.5], [-2.0, 0.3, 0.1]];
        let all =
            Vec::from_iter((0..9).map(|it| Pairing { unit: it / 3, find: it % 3, log_odds: odds[it / 3][it % 3] }));
        let ways = (0..512).map(|bits: usize| Vec::from_iter((0..9).filter(|it| bits >> it & 1 == 1)));
        let is_allowed =
            |way: &Vec<usize>| way.iter().all(|a| way.iter().all(|b| a == b || (a / 3 != b / 3 && a % 3 != b % 3)));
        let weight = |way: &Vec<usize>| way.iter().map(|it| all[*it].log_odds).sum::<f64>().exp();
        let ways = Vec::from_iter(ways.filter(is_allowed));
        let Assignment { is_best, chances } = assign(&all, [3, 3]);
        for (pairing, chance) in chances.into_iter().enumerate() {
            let own: f64 = ways.iter().filter(|way| way.contains(&pairing)).map(weight).sum();
            assert!((chance - own / ways.iter().map(weight).sum::<f64>()).abs() < 0.05, "{pairing}: {chance}");
        }
        assert_eq!(Vec::from_iter((0..9).filter(|it| is_best[*it])), [1, 3, 8]);
    }
}
