//! One step of a club's dice, and the stages that it comes to for one firer.

use super::formula::{Bindings, Condition, Formula};
use crate::rules::engine::*;
use crate::units::Name;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Step {
    /// `to hit`.
    pub purpose: Name,
    /// The tally that it rolls for, and the one that all of its dice descend from.
    pub from: usize,
    pub root: usize,
    /// This tally and the next hold dice that are part of the way through the step.
    pub spare: usize,
    pub when: Vec<Condition>,
    pub throw: Sum,
    pub dice: Option<Arc<Formula>>,
    /// One, unless the step has several. The last is what the next step rolls for.
    pub outcomes: Vec<Fate>,
    pub keeps: Keeps,
    /// A throw succeeds on its score or less.
    pub is_under: bool,
    pub modifiers: Vec<Modification>,
    pub reroll: Option<(Reroll, Vec<Condition>)>,
    pub naturals: BTreeMap<u32, u32>,
    pub explodes: Vec<u32>,
    pub explosions: u32,
    /// What a second die needs after the best face, when the score is beyond the die.
    pub then: Option<u32>,
}

pub struct Fate {
    pub name: String,
    pub tally: usize,
    pub score: Arc<Formula>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keeps {
    Successes,
    Failures,
    Score,
}

pub enum Reroll {
    Failures,
    Successes,
    Faces(Vec<u32>),
}

#[derive(Clone, Copy)]
pub enum Change {
    Roll,
    Dice,
    TimesDice,
}

pub struct Modification {
    pub when: Vec<Condition>,
    pub change: Change,
    pub amount: Arc<Formula>,
    pub reason: String,
}

impl Step {
    pub fn kept(&self) -> usize {
        self.outcomes.last().map_or(self.spare, |fate| fate.tally)
    }

    /// `of` follows each modifier, to say which step it is in.
    pub fn stages(&self, judge: &mut Judge, known: &mut Bindings, of: &str) -> Judged<Vec<Stage>> {
        if !known.all_hold(&self.when)? {
            return Ok(vec![Stage::counting(self.from, self.kept(), &Rolled::fixed(1), self.purpose)]);
        }
        let scores = self.scores(known)?;
        if self.outcomes.len() == 1 && self.keeps != Keeps::Score {
            let need = if self.is_under { Need::AtMost } else { Need::AtLeast };
            judge.explain(need(scores[0].1), format_args!("the score {}", self.purpose));
        }
        let (dice, added) = self.modified(judge, known, of)?;
        let scores = Vec::from_iter(scores.into_iter().map(|(fate, score)| (fate, score.saturating_sub(added))));
        let mut stages = match self.keeps {
            Keeps::Score => {
                let values = self.throw.range().map(|total| total.saturating_add_signed(added)).collect();
                vec![Stage::counting(self.from, self.kept(), &Rolled { throw: self.throw, values }, self.purpose)]
            }
            _ => self.scored(judge, known, &scores)?,
        };
        if dice.throw.is_fixed() {
            stages[0].dice = dice.values[0];
        } else {
            stages[0].from = self.spare;
            stages.insert(0, Stage::counting(self.from, self.spare, &dice, Name::new("for how many dice")));
        }
        Ok(stages)
    }

    /// From the easiest. One of several outcomes that a table gives nothing for cannot come up.
    fn scores(&self, known: &mut Bindings) -> Judged<Vec<(&Fate, i32)>> {
        let scores =
            Vec::from_iter(self.outcomes.iter().map(|fate| known.number(&fate.score).map(|score| (fate, score))));
        let mut possible: Vec<_> = scores.iter().flatten().copied().collect();
        possible.sort_by_key(|(_, score)| *score);
        match scores.into_iter().find_map(Result::err) {
            Some(reason) if possible.is_empty() => refuse(reason),
            _ => Ok(possible),
        }
    }

    /// Its dice, and what is added to each roll.
    fn modified(&self, judge: &mut Judge, known: &mut Bindings, of: &str) -> Judged<(Rolled<u32>, i32)> {
        let dice = self.dice.as_ref().map_or(Ok(Rolled::fixed(1)), |dice| known.rolled_number(dice))?;
        let (mut dice, mut added) = (dice, 0_i32);
        for Modification { when, change, amount, reason } in &self.modifiers {
            if !known.all_hold(when)? {
                continue;
            }
            let amount = known.number(amount)?;
            match change {
                Change::Roll => added = added.saturating_add(judge.add_counted(true, amount, of, reason)),
                Change::Dice => {
                    judge.add_dice(true, amount, reason);
                    dice = dice.map(|dice| dice.saturating_add(amount));
                }
                Change::TimesDice if amount == 1 => {}
                Change::TimesDice => {
                    judge.explain(format_args!("x{amount}"), reason);
                    dice = dice.map(|dice| dice.saturating_mul(amount));
                }
            }
        }
        Ok((dice.map(|dice| dice.max(0) as u32), added))
    }

    fn scored(&self, judge: &mut Judge, known: &mut Bindings, scores: &[(&Fate, i32)]) -> Judged<Vec<Stage>> {
        let ((easiest, score), best) = (scores[0], *self.throw.range().end());
        let then = self.then.filter(|_| score > best as i32);
        let need = match then {
            _ if self.is_under => Need::AtMost(score),
            Some(_) => Need::AtLeast(best as i32),
            None => judge.need(score, best as u16),
        };
        let successes = |total: u32| self.naturals.get(&total).copied().unwrap_or(need.met_by(total as u16).into());
        let result = |total: u32| match self.keeps {
            Keeps::Failures => (easiest.tally, (successes(total) == 0).into()),
            _ if then.is_some() => (self.spare + 1, successes(total)),
            _ => (
                scores.iter().rfind(|(_, score)| *score <= total as i32).map_or(easiest, |it| it.0).tally,
                successes(total),
            ),
        };
        let listed =
            scores.iter().filter(|_| self.outcomes.len() > 1).map(|(fate, score)| format!("{} on {score}+", fate.name));
        let mut stage = Stage {
            from: self.from,
            dice: 1,
            throw: self.throw,
            results: self.throw.range().map(result).collect(),
            rerolled: Vec::new(),
            explodes: self.explodes.clone(),
            explosions: self.explosions,
            need: Some(need),
            purpose: self.purpose,
            keeps_failures: self.keeps == Keeps::Failures,
            outcomes: Vec::from_iter(listed).join(", "),
        };
        if let Some((reroll, when)) = &self.reroll
            && known.all_hold(when)?
        {
            let is_rerolled = |total: &u32| match reroll {
                Reroll::Failures => successes(*total) == 0,
                Reroll::Successes => successes(*total) > 0,
                Reroll::Faces(faces) => faces.iter().any(|face| face == total),
            };
            stage.rerolled = self.throw.range().filter(is_rerolled).collect();
        }
        self.tell_of(&stage, need, judge);
        let second = then.map(|then| {
            let counts =
                Rolled { throw: self.throw, values: self.throw.range().map(|total| (total >= then).into()).collect() };
            let purpose = Name::clipped(&format!("{} after a {best}", self.purpose));
            Stage {
                need: Some(Need::AtLeast(then as i32)),
                ..Stage::counting(self.spare + 1, easiest.tally, &counts, purpose)
            }
        });
        Ok([stage].into_iter().chain(second).collect())
    }

    fn tell_of(&self, stage: &Stage, need: Need, judge: &mut Judge) {
        let purpose = self.purpose;
        for (face, &counts) in
            self.naturals.iter().filter(|(face, counts)| **counts != u32::from(need.met_by(**face as u16)))
        {
            let word = ["a failure", "a success"]
                .get(counts as usize)
                .map_or(format!("{counts} successes"), |it| it.to_string());
            judge.note(format!("A natural {face} {purpose} counts as {word}."));
        }
        let listed =
            |faces: &[u32]| (!faces.is_empty()).then(|| Vec::from_iter(faces.iter().map(u32::to_string)).join(", "));
        let again = listed(&stage.rerolled).map(|faces| format!("Each {faces} {purpose} is rolled again, once."));
        let running = counted(stage.explosions as usize, "time");
        let further = listed(&stage.explodes)
            .map(|faces| format!("Each {faces} {purpose} earns a further die, up to {running} running."));
        judge.ruling.notes.extend(again.into_iter().chain(further));
    }
}
