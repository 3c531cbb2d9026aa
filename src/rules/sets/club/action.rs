//! One of a club's actions, such as shooting or a morale test, and the ruling that it gives.

use super::Club;
use super::formula::{Bindings, Comparison, Condition, Formula, Test};
use super::step::Step;
use crate::rules::engine::*;
use crate::units::Name;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The tallies that every action has: each firer's shots, the one throw of a step that is rolled once, and what the target
/// has lost, in points and in bases. Those of its steps come after.
pub const SHOTS: usize = 0;
pub const ONCE: usize = 1;
pub const LOST: usize = 2;
pub const FALLEN: usize = 3;
pub const FIRST_TALLY: usize = 4;

pub struct ClubAction {
    pub action: Action,
    pub label: String,
    pub by_squads: bool,
    /// It is a test, or the like, that falls on whoever takes it.
    pub is_own: bool,
    /// It leaves the unit its shot.
    pub is_free: bool,
    /// Of a base's several weapons, just the first that can fire does.
    pub fires_one: bool,
    pub after: Option<Occasion>,
    /// What a unit must be to have the action at all.
    pub only: Vec<Condition>,
    pub require: Vec<Condition>,
    pub refuse: Vec<(Vec<Condition>, String)>,
    pub blast: Option<Blast>,
    pub steps: Vec<Step>,
    pub tallies: usize,
    pub result: Results,
    pub facts: BTreeSet<Fact>,
}

/// When an action is owed.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Activation,
    Losses,
    /// It is the target's answer to that.
    Action(Action),
}

pub struct Blast {
    pub across: Arc<Formula>,
    pub scatter: Option<Arc<Formula>>,
    /// The roll for each squad under it.
    pub hits: Action,
}

#[derive(Default)]
pub struct Results {
    pub remove: Option<Removal>,
    pub marks: Vec<Marking>,
    pub fall_back: Option<(Arc<Formula>, Vec<Condition>)>,
    pub headline: Option<String>,
    /// The tallies that an outcome lists, besides the usual ones, each with its name.
    pub named: Vec<(String, usize)>,
}

pub struct Removal {
    pub key: Key,
    pub wounds: usize,
    pub each: Option<Arc<Formula>>,
    /// What is lost in all, in place of so much for each wound, with the tallies that it reads.
    pub total: Option<(Arc<Formula>, Vec<usize>)>,
    pub spills: bool,
    pub is_allotted: bool,
}

pub struct Marking {
    pub when: Arc<[Condition]>,
    /// Those that `when` reads.
    pub tallies: Vec<usize>,
    pub key: Key,
    pub to: Marked,
    pub is_on_actor: bool,
}

pub enum Marked {
    Value(Value),
    More(Arc<Formula>),
}

impl From<String> for Stop {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

impl ClubAction {
    pub fn needs(&self) -> Needs {
        match self.blast {
            _ if self.is_own => Needs::Unit,
            Some(_) => Needs::Aim,
            None => Needs::Target,
        }
    }

    pub fn judge(&self, club: &Club, judge: &mut Judge) -> Judged {
        let is_aimed = judge.spec.action == self.action;
        if is_aimed && !self.is_own {
            judge.required_range()?;
        }
        let Some(blast) = self.blast.as_ref().filter(|_| is_aimed) else { return self.dice(club, judge) };
        let scatter = |_: &mut Judge, known: &mut Bindings| match &blast.scatter {
            Some(scatter) => Ok(known.rolled_length(scatter)?),
            None => Ok(Rolled::fixed(Length::ZERO)),
        };
        let (off, shown) = (self.with_each_weapon(club, judge, scatter)?.remove(0), club.amount());
        let distance =
            Prompt { count: off.throw.count, sides: off.throw.sides, need: None, purpose: Name::new("to scatter") };
        let purpose = Name::new("degrees clockwise from the table's first edge");
        let count = off.values.iter().any(|length| *length > Length::ZERO).into();
        let dice = vec![(distance, 1), (Prompt { count, sides: DIRECTION_SIDES, need: None, purpose }, 0)];
        Ok(Dice::new(Total::new(dice, move |total| Outcome::of(DEVIATION, shown(off.of(total))))))
    }

    /// What comes of each of one base's weapons that the rules let it use. It is refused if they let it use none.
    pub fn with_each_weapon<T>(
        &self,
        club: &Club,
        judge: &mut Judge,
        work: impl Fn(&mut Judge, &mut Bindings) -> Judged<T>,
    ) -> Judged<Vec<T>> {
        let (mut done, mut refusal) = (Vec::new(), None);
        for mut known in club.for_each_weapon(club.known(judge)) {
            let (modifiers, notes) = (judge.ruling.modifiers.len(), judge.ruling.notes.len());
            let allowed = if judge.spec.action == self.action { self.allow(judge, &mut known) } else { Ok(()) };
            match allowed.and_then(|()| work(judge, &mut known)) {
                Ok(it) => done.push(it),
                Err(stop) => {
                    judge.ruling.modifiers.truncate(modifiers);
                    judge.ruling.notes.truncate(notes);
                    refusal.get_or_insert(stop);
                }
            }
            known.limits.into_iter().for_each(|limit| _ = judge.within(limit));
            if self.fires_one && !done.is_empty() {
                break;
            }
        }
        refusal.filter(|_| done.is_empty()).map_or(Ok(done), Err)
    }

    fn allow(&self, judge: &mut Judge, known: &mut Bindings) -> Judged<()> {
        for condition in self.only.iter().chain(&self.require) {
            match (&condition.test, condition.is_negated) {
                (Test::Among(Fact::Measured(Key::LineOfSight), values), false) if values[..] == [true.into()] => {
                    judge.require_line_of_fire()?;
                }
                (Test::Range(Comparison::AtMost, limit), false) => {
                    let what = if self.action == Action::Shoot { known.weapon() } else { self.label.to_lowercase() };
                    judge.require_within(known.length(limit)?, format_args!("the {what}"))?;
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
        Ok(())
    }
}
