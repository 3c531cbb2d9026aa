//! Dice thrown in stages, such as to hit, to wound and to save. Each stage throws for what is in one tally, and adds
//! to others. The wounds that come through then fall on the target's models, one model after another.

mod chances;
mod spread;
mod throwing;

use super::odds::{self, Odds};
use super::{Amount, Dice, Draw, Driver, Need, Roll, Wanted};
use crate::units::Name;
use std::sync::Arc;

/// The most tallies that a quantity with odds may be read from.
pub const MOST_READ: usize = 3;

/// Dice that are added up. With one side, or none of them, nothing is thrown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum {
    pub count: u32,
    pub sides: u16,
}

/// A figure that may be rolled for.
#[derive(Clone, Debug, PartialEq)]
pub struct Rolled<T> {
    pub throw: Sum,
    /// For each total, from the least.
    pub values: Vec<T>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub from: usize,
    /// Throws for each in that tally.
    pub dice: u32,
    pub throw: Sum,
    /// For each total, from the least: a tally, and what is added to it.
    pub results: Vec<(usize, u32)>,
    /// The totals that are thrown again, once.
    pub rerolled: Vec<u32>,
    /// The totals that earn a further throw, up to `explosions` times running.
    pub explodes: Vec<u32>,
    pub explosions: u32,
    /// The rest only say what the results mean.
    pub need: Option<Need>,
    pub purpose: Name,
    pub keeps_failures: bool,
    /// `shock on 5, kill on 6`.
    pub outcomes: String,
}

/// What a hit does to one sort of model.
#[derive(Clone, Debug, PartialEq)]
pub struct Wounding {
    pub stages: Vec<Stage>,
    pub damage: Rolled<u32>,
}

/// Firers whose dice are all read alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Volley {
    pub weapons: Vec<String>,
    /// The tally that holds its shots.
    pub root: usize,
    pub shots: u32,
    pub stages: Vec<Stage>,
    /// The tally whose hits are given out among the models.
    pub allotted: usize,
    /// For each sort of model.
    pub harms: Vec<Wounding>,
}

/// The models that take the wounds, in the order that they do.
pub struct Toll {
    /// The tally of wounds.
    pub wounds: usize,
    /// What each has to lose, and its sort.
    pub models: Vec<(u32, usize)>,
    /// Damage that is left over goes on to the next model.
    pub spills: bool,
}

/// One quantity of the outcome.
pub struct Reading {
    pub name: String,
    /// `None` for one that is read from all that the models have lost.
    pub tallies: Option<Vec<usize>>,
    pub read: FromCounts,
}

pub type FromCounts = Box<dyn Fn(&[u32]) -> Amount + Send + Sync>;

pub struct Stages {
    volleys: Vec<Volley>,
    tallies: usize,
    toll: Option<Toll>,
    readings: Vec<Reading>,
}

impl Sum {
    pub const NONE: Self = Self { count: 0, sides: 1 };

    pub fn is_fixed(self) -> bool {
        self.count == 0 || self.sides == 1
    }

    pub fn range(self) -> std::ops::RangeInclusive<u32> {
        self.count..=self.count * u32::from(self.sides)
    }
}

impl<T: Copy> Rolled<T> {
    pub fn fixed(value: T) -> Self {
        Self { throw: Sum::NONE, values: vec![value] }
    }

    pub fn of(&self, total: u32) -> T {
        self.values[(total - self.throw.count) as usize]
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Rolled<U> {
        Rolled { throw: self.throw, values: self.values.iter().copied().map(change).collect() }
    }
}

impl Stage {
    /// It has no score to reach: each throw adds its value to the tally `to`.
    pub fn counting(from: usize, to: usize, value: &Rolled<u32>, purpose: Name) -> Self {
        let (rerolled, explodes, explosions, need, keeps_failures, outcomes) = Default::default();
        let (throw, results) = (value.throw, value.map(|count| (to, count)).values);
        Self { from, dice: 1, throw, results, rerolled, explodes, explosions, need, purpose, keeps_failures, outcomes }
    }

    fn gives(&self, total: u32) -> (usize, u32) {
        self.results[(total - self.throw.count) as usize]
    }

    fn is_rerolled(&self, total: u32) -> bool {
        // Not `contains`, which LLVM fails to compile here for WebAssembly.
        self.rerolled.binary_search(&total).is_ok()
    }
}

impl Volley {
    /// The most that each of so many tallies could come to, and the most dice that any stage could throw.
    pub fn most(&self, tallies: usize) -> (Vec<u32>, u32) {
        let (mut most, mut dice) = (vec![0_u32; tallies], 0);
        most[self.root] = self.shots;
        for stage in self.stages.iter().chain(self.harms.iter().flat_map(|harm| &harm.stages)) {
            let throws = most[stage.from].saturating_mul(stage.dice).saturating_mul(1 + stage.explosions);
            dice = throws.saturating_mul(stage.throw.count).max(dice);
            stage.results.iter().for_each(|&(to, count)| most[to] = most[to].max(throws.saturating_mul(count)));
        }
        (most, dice)
    }
}

impl Toll {
    pub fn present(&self) -> u32 {
        self.models.iter().map(|(points, _)| points).sum()
    }

    /// Each model's place in the list, with all that has been lost once it has fallen.
    fn ends(&self) -> impl Iterator<Item = (usize, u32)> {
        self.models.iter().enumerate().scan(0, |end, (place, (points, _))| {
            *end += points;
            Some((place, *end))
        })
    }

    /// The model that takes the next wound.
    fn next(&self, lost: u32) -> Option<(usize, u32)> {
        self.ends().find(|(_, end)| *end > lost)
    }

    fn sort_at(&self, lost: u32) -> usize {
        self.next(lost).map(|(place, _)| &self.models[place]).or(self.models.last()).map_or(0, |(_, sort)| *sort)
    }

    fn is_mixed(&self, lost: u32) -> bool {
        self.next(lost).is_some_and(|(place, _)| self.models[place..].windows(2).any(|pair| pair[0].1 != pair[1].1))
    }

    fn after(&self, lost: u32, damage: u32) -> u32 {
        let most = self.next(lost).filter(|_| !self.spills).map_or(self.present(), |(_, end)| end);
        lost.saturating_add(damage).min(most)
    }
}

impl Stages {
    /// Volleys that are read alike are thrown together. Each stage comes after those that feed its tally.
    pub fn dice(all: Vec<Volley>, tallies: usize, toll: Option<Toll>, readings: Vec<Reading>) -> Dice {
        let mut volleys: Vec<Volley> = Vec::new();
        for volley in all {
            let is_alike =
                |it: &&mut Volley| (it.root, &it.stages, &it.harms) == (volley.root, &volley.stages, &volley.harms);
            let Some(alike) = volleys.iter_mut().find(is_alike) else {
                volleys.push(volley);
                continue;
            };
            alike.shots += volley.shots;
            let others = Vec::from_iter(volley.weapons.into_iter().filter(|it| !alike.weapons.contains(it)));
            alike.weapons.extend(others);
        }
        Dice(Arc::new(Self { volleys, tallies, toll, readings }))
    }
}

impl Driver for Stages {
    fn has_several_firers(&self) -> bool {
        self.volleys.iter().filter(|volley| !volley.weapons.is_empty()).count() > 1
    }

    fn procedure(&self) -> String {
        self.describe()
    }

    fn odds(&self) -> Odds {
        Odds::of_weights(self.chances(&|_| true))
    }

    fn mean_of(&self, name: &str, number: fn(Amount) -> f64) -> Option<f64> {
        odds::mean(self.chances(&|it| it == name).pop()?.1, number)
    }

    fn play(&self, draw: Draw) -> Result<Roll, Wanted> {
        self.throw(draw)
    }
}
