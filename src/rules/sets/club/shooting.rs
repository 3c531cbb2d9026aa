//! A club's shooting: its steps of dice, and the ruling that they give.

use super::formula::{Bindings, Comparison, Condition, Formula, Test};
use crate::rules::engine::*;
use crate::units::Name;
use std::collections::BTreeMap;
use std::sync::Arc;

/// When dice go through several steps, the time that their odds take grows with the fourth power of this.
const MOST_DICE_IN_STEPS: u32 = 120;

pub struct Shooting {
    pub by_squads: bool,
    pub require: Vec<Condition>,
    pub refuse: Vec<(Vec<Condition>, String)>,
    pub steps: Vec<Step>,
    /// What the target loses, and how much of it for each die that the last step keeps.
    pub remove: Option<(Key, Option<Arc<Formula>>)>,
    pub marks: Vec<Marking>,
}

pub struct Step {
    pub name: String,
    /// `to hit`.
    pub purpose: Name,
    pub when: Vec<Condition>,
    pub sides: u16,
    pub dice: Option<Arc<Formula>>,
    pub need: Arc<Formula>,
    pub modifiers: Vec<Modification>,
    pub keeps_failures: bool,
    pub reroll: Option<(Reroll, Vec<Condition>)>,
    pub naturals: BTreeMap<u16, u32>,
}

pub enum Reroll {
    Failures,
    Successes,
    Faces(Vec<u16>),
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

pub struct Marking {
    pub when: Vec<Condition>,
    pub key: Key,
    pub to: Marked,
}

pub enum Marked {
    Value(Value),
    More(Arc<Formula>),
}

pub fn known(judge: &Judge) -> Bindings {
    let measured = judge.measured.iter().map(|(key, value)| (Fact::Measured(key), value));
    let attacker = judge.attacker.iter().map(|(key, value)| (Fact::Attacker(key), value));
    let target = judge.target.iter().map(|(key, value)| (Fact::Target(key), value));
    Bindings {
        edge_is_beyond: judge.general.g2_edge_in_farther_band,
        ..Bindings::new(measured.chain(attacker).chain(target))
    }
}

impl From<String> for Stop {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

impl Shooting {
    pub fn judge(&self, judge: &mut Judge) -> Judged {
        judge.required_range()?;
        let mut volleys = vec![self.volley(judge)?];
        let others: Vec<_> =
            std::mem::take(&mut judge.joined).iter_mut().filter_map(|other| self.volley(other).ok()).collect();
        let more = others.iter().map(|volley| volley.shots).sum::<u32>();
        judge.add_dice(
            true,
            more as i32,
            format_args!("{} of the squad, each at its own score", counted(others.len(), "other")),
        );
        volleys.extend(others);
        let is_plain = |volley: &Volley| matches!(&volley.stages[..], [only] if only.rerolled.is_empty());
        let limit = if volleys.iter().all(is_plain) { MOST_DICE } else { MOST_DICE_IN_STEPS };
        let most = volleys.iter().map(Volley::most_dice).fold(0, u32::saturating_add);
        if most > limit {
            return Err(Stop::Malformed(format!(
                "a step could come to {most} dice, over the limit of {limit}; split the roll"
            )));
        }
        let has_steps = self.steps.len() > 1;
        let Some((key, each)) = &self.remove else {
            return Ok(Dice::new(Stages::new(volleys, move |first, last| {
                Outcome::of(HITS, first).and_some(LOSSES, has_steps.then_some(last))
            })));
        };
        let each = each.as_ref().map_or(Ok(1), |each| known(judge).number(each))?.max(0) as u32;
        let present = judge.target.count(*key);
        Ok(Dice::new(Stages::new(volleys, move |first, last| {
            let losses = last.saturating_mul(each).min(present);
            Outcome::of(HITS, first).and(LOSSES, losses).and(DESTROYED, losses > 0 && losses == present)
        })))
    }

    /// One firer's dice.
    fn volley(&self, judge: &mut Judge) -> Judged<Volley> {
        let mut known = known(judge);
        let volley = self.work_out(judge, &mut known);
        known.limits.into_iter().for_each(|limit| _ = judge.within(limit));
        volley
    }

    fn work_out(&self, judge: &mut Judge, known: &mut Bindings) -> Judged<Volley> {
        for condition in &self.require {
            match (&condition.test, condition.is_negated) {
                (Test::Among(Fact::Measured(Key::LineOfSight), values), false) if values[..] == [true.into()] => {
                    judge.require_line_of_fire()?;
                }
                (Test::Range(Comparison::AtMost, limit), false) => {
                    let weapon = judge.attacker.get(Key::Weapon).map_or("weapon".into(), |weapon| weapon.to_string());
                    judge.require_within(known.length(limit)?, format_args!("the {weapon}"))?;
                }
                _ if known.holds(condition)? => {}
                _ => return refuse(format!("the rules require {}", condition.text)),
            }
        }
        for (when, reason) in &self.refuse {
            if known.all_hold(when)? {
                return refuse(reason);
            }
        }
        let mut stages = Vec::new();
        for step in &self.steps {
            if known.all_hold(&step.when)? {
                stages.push(step.stage(judge, known, self.steps.len() > 1)?);
            }
        }
        match stages.first_mut().map(|first| std::mem::replace(&mut first.dice, 1)) {
            Some(shots @ 1..) => Ok(Volley { shots, stages }),
            _ => refuse("the modifiers leave no dice"),
        }
    }
}

impl Step {
    fn stage(&self, judge: &mut Judge, known: &mut Bindings, is_one_of_several: bool) -> Judged<Stage> {
        let mut dice = i64::from(self.dice.as_ref().map_or(Ok(1), |dice| known.number(dice))?);
        let mut score = known.number(&self.need)?;
        let of = if is_one_of_several { format!(" {}", self.purpose) } else { String::new() };
        judge.explain(format_args!("{score}+"), format_args!("the score {}", self.purpose));
        for Modification { when, change, amount, reason } in &self.modifiers {
            if !known.all_hold(when)? {
                continue;
            }
            let amount = known.number(amount)?;
            match change {
                Change::Roll => score = score.saturating_sub(judge.add_counted(true, amount, &of, reason)),
                Change::Dice => dice += i64::from(judge.add_dice(true, amount, reason)),
                Change::TimesDice if amount == 1 => {}
                Change::TimesDice => {
                    judge.explain(format_args!("x{amount}"), reason);
                    dice = (dice * i64::from(amount)).clamp(i32::MIN.into(), i32::MAX.into());
                }
            }
        }
        let mut stage = Stage {
            dice: dice.clamp(0, u32::MAX.into()) as u32,
            sides: self.sides,
            need: judge.need(score, self.sides),
            purpose: self.purpose,
            keeps_failures: self.keeps_failures,
            rerolled: Vec::new(),
            naturals: self.naturals.clone(),
        };
        for (&face, &counts) in
            self.naturals.iter().filter(|(face, counts)| **counts != u32::from(stage.need.met_by(**face)))
        {
            judge.note(format!(
                "A natural {face} {} counts as {}.",
                self.purpose,
                ["a failure", "a success"]
                    .get(counts as usize)
                    .map_or(format!("{counts} successes"), |word| word.to_string())
            ));
        }
        if let Some((reroll, when)) = &self.reroll
            && known.all_hold(when)?
        {
            let is_rerolled = |face: &u16| match reroll {
                Reroll::Failures => stage.successes(*face) == 0,
                Reroll::Successes => stage.successes(*face) > 0,
                Reroll::Faces(faces) => faces.contains(face),
            };
            stage.rerolled = (1..=self.sides).filter(is_rerolled).collect();
            let faces: Vec<_> = stage.rerolled.iter().map(u16::to_string).collect();
            judge.ruling.notes.extend(
                (!faces.is_empty())
                    .then(|| format!("Each {} {} is rolled again, once.", faces.join(", "), self.purpose)),
            );
        }
        Ok(stage)
    }
}
