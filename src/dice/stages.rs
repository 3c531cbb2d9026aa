//! Dice thrown in stages, such as to hit, to wound and to save. What one stage keeps gives the dice of the next.

mod convolution;

use self::convolution::Tallies;
use super::odds::Weight;
use super::{Mechanic, Need, Outcome, Prompt};
use crate::units::Name;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// For each that the stage before kept.
    pub dice: u32,
    pub sides: u16,
    pub need: Need,
    pub purpose: Name,
    /// It is a saving throw.
    pub keeps_failures: bool,
    /// The faces that are rolled again, once.
    pub rerolled: Vec<u16>,
    /// The successes that these faces count as, whatever the need.
    pub naturals: BTreeMap<u16, u32>,
}

/// Firers whose dice are all read alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Volley {
    /// They stand for what a stage before the first had kept.
    pub shots: u32,
    pub stages: Vec<Stage>,
}

pub struct Stages {
    volleys: Vec<Volley>,
    /// From what the first stages kept, and what the last did.
    read: Box<dyn Fn(u32, u32) -> Outcome + Send + Sync>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progress {
    volley: usize,
    stage: usize,
    /// `None` until the volley's first die.
    left: Option<u32>,
    to_reroll: u32,
    is_rerolling: bool,
    kept: u32,
    first: u32,
    last: u32,
}

impl Stage {
    pub fn successes(&self, face: u16) -> u32 {
        self.naturals.get(&face).copied().unwrap_or(self.need.met_by(face).into())
    }

    fn kept(&self, face: u16) -> u32 {
        if self.keeps_failures { (self.successes(face) == 0).into() } else { self.successes(face) }
    }

    /// For 0, 1 and so on: in how many ways a die keeps that many, and out of how many.
    pub(super) fn ways_to_keep(&self) -> impl Iterator<Item = (u32, u32)> {
        let (sides, again) = (u32::from(self.sides), self.rerolled.len() as u32);
        let (at_once, out_of) = if again == 0 { (1, sides) } else { (sides, sides * sides) };
        // Not `contains`, which LLVM fails to compile here for WebAssembly.
        let ways = move |face: u16| again + self.rerolled.iter().find(|it| **it == face).map_or(at_once, |_| 0);
        let keeping = move |kept| (1..=self.sides).filter(|face| self.kept(*face) == kept).map(ways).sum();
        (0..=self.most_kept()).map(move |kept| (keeping(kept), out_of))
    }

    fn most_kept(&self) -> u32 {
        (1..=self.sides).map(|face| self.kept(face)).fold(1, u32::max)
    }

    fn prompt(&self, count: u32) -> Prompt {
        Prompt { count, sides: self.sides, need: Some(self.need), purpose: self.purpose }
    }
}

impl Volley {
    /// The most that any one stage could roll or keep.
    pub fn most_dice(&self) -> u32 {
        self.stages
            .iter()
            .fold(self.shots, |most, stage| most.saturating_mul(stage.dice.max(1)).saturating_mul(stage.most_kept()))
    }
}

impl Stages {
    /// Volleys that are read alike are thrown together. Each has at least one shot, and one die in its first stage.
    pub fn new(all: Vec<Volley>, read: impl Fn(u32, u32) -> Outcome + Send + Sync + 'static) -> Self {
        let mut volleys: Vec<Volley> = Vec::new();
        for volley in all {
            match volleys.iter_mut().find(|other| other.stages == volley.stages) {
                Some(alike) => alike.shots += volley.shots,
                None => volleys.push(volley),
            }
        }
        Self { volleys, read: Box::new(read) }
    }

    /// The stage in hand, and its dice still to roll.
    fn at(&self, now: &Progress) -> Option<(&Stage, u32)> {
        let volley = self.volleys.get(now.volley)?;
        let stage = volley.stages.get(now.stage)?;
        Some((stage, now.left.unwrap_or(volley.shots * stage.dice)))
    }

    fn after_stage(&self, now: Progress) -> Progress {
        let first = now.first + if now.stage == 0 { now.kept } else { 0 };
        let done = Progress { volley: now.volley + 1, first, last: now.last, ..Progress::default() };
        match self.volleys[now.volley].stages.get(now.stage + 1).map(|next| next.dice * now.kept) {
            None => Progress { last: now.last + now.kept, ..done },
            Some(0) => done,
            left => Progress { volley: now.volley, stage: now.stage + 1, left, ..done },
        }
    }
}

impl Mechanic for Stages {
    type State = Progress;

    fn next(&self, now: &Progress) -> Option<Prompt> {
        let prompt = self.at(now).map(|(stage, left)| stage.prompt(left))?;
        Some(if now.is_rerolling { Prompt { purpose: Name::new("again"), ..prompt } } else { prompt })
    }

    fn apply(&self, now: &Progress, face: u16) -> Progress {
        let Some((stage, left)) = self.at(now) else { return *now };
        let mut next = Progress { left: Some(left.saturating_sub(1)), ..*now };
        if !now.is_rerolling && stage.rerolled.contains(&face) {
            next.to_reroll += 1;
        } else {
            next.kept += stage.kept(face);
        }
        match (left, next.to_reroll) {
            (2.., _) => next,
            (_, 0) => self.after_stage(next),
            (_, again) => Progress { left: Some(again), to_reroll: 0, is_rerolling: true, ..next },
        }
    }

    fn outcome(&self, end: &Progress) -> Outcome {
        (self.read)(end.first, end.last)
    }

    fn endings<W: Weight>(&self) -> Vec<(Progress, W)> {
        let end = |[first, last]: [u32; 2]| Progress { volley: self.volleys.len(), first, last, ..Progress::default() };
        Tallies::of(&self.volleys).0.into_iter().map(|(kept, weight)| (end(kept), weight)).collect()
    }

    fn succeeds(&self, now: &Progress, _: &Prompt, face: u16) -> Option<bool> {
        let (stage, _) = self.at(now)?;
        (now.is_rerolling || !stage.rerolled.contains(&face)).then(|| stage.successes(face) > 0)
    }

    fn describe(&self) -> String {
        let volley = |volley: &Volley| {
            let stage = |(index, stage): (usize, &Stage)| match index {
                0 => stage.prompt(volley.shots * stage.dice).to_string(),
                _ => stage.prompt(stage.dice).to_string().replacen("Roll", "then for each,", 1),
            };
            volley.stages.iter().enumerate().map(stage).collect::<Vec<_>>().join("; ")
        };
        self.volleys.iter().map(volley).collect::<Vec<_>>().join(". ")
    }
}
