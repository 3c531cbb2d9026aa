//! The state of a game: a fold of its events, which consults no detector and no rule.

use super::{Credits, Edit, Ending, Entry, Event, KeyFrame, Learnt, PendingAction, Question, Scenario};
use crate::rules::{Battle, Effect, Forces, HouseRules, Turn, TurnStep};
use crate::table::{BaseSpec, Change, Correction, Exemplar, Terrain, Troops, Unit};
use crate::units::{EntryId, LengthUnit, PictureId, TablePoint, UnitId};
use crate::vision::calib::Calibration;
use std::collections::{BTreeMap, BTreeSet};

/// Nobody puts a figure down more exactly than this.
const AT_ITS_STOP_IN: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub title: Option<String>,
    pub credits: Credits,
    pub captions: BTreeMap<EntryId, String>,
    pub edits: BTreeMap<PictureId, Edit>,
    pub calibration: Option<Calibration>,
    /// The mapped table that every photo is placed on, if it was mapped.
    pub map: Option<Calibration>,
    pub terrain: Terrain,
    pub bases: Vec<BaseSpec>,
    /// `None` in a game that only measures.
    pub rules: Option<HouseRules>,
    pub forces: Option<Forces>,
    pub battle: Battle,
    pub troops: Troops,
    /// By the unit that each was learnt from.
    pub lessons: BTreeMap<UnitId, Exemplar>,
    pub empty_table: Option<KeyFrame>,
    /// The latest picture of the table.
    pub key_frame: Option<KeyFrame>,
    /// The latest photo, if it could not be placed on the table.
    pub unplaced: Option<PictureId>,
    /// How many frames there have been.
    pub frames: usize,
    /// Those still open, oldest first.
    pub questions: Vec<Question>,
    pub pending: Option<PendingAction>,
    /// The two units last measured between, in a game with no rules.
    pub measuring: Option<[UnitId; 2]>,
    /// See [`State::scenario`].
    pub own_scenario: Option<Scenario>,
    pub ending: Option<Ending>,
    pub only_records: bool,
}

impl State {
    /// As it would be after `events`.
    pub fn after(&self, events: &[Event]) -> Self {
        let mut after = self.clone();
        events.iter().for_each(|event| after.apply(event));
        after
    }

    /// Its name in the forces, else `Unit 7`.
    pub fn name(&self, unit: UnitId) -> String {
        self.forces.as_ref().map_or_else(|| format!("Unit {unit}"), |forces| forces.name(unit, &self.battle))
    }

    /// Those on the table that are not passengers.
    pub fn standing(&self) -> impl Iterator<Item = &Unit> {
        self.troops.on_table().filter(|unit| self.battle.carrier(unit.id).is_none())
    }

    /// `None` until the deployment is over.
    pub fn turn(&self) -> Option<Turn> {
        Some(self.battle.turn()).filter(|turn| turn.step != TurnStep::Deploy)
    }

    /// Each unit that is not yet where the rules have it end up, with that place.
    pub fn stops(&self) -> impl Iterator<Item = (UnitId, TablePoint)> {
        let is_away = |(unit, at): &(UnitId, TablePoint)| {
            self.standing().any(|it| it.id == *unit && it.base.footprint.at.distance_to(*at) > AT_ITS_STOP_IN)
        };
        self.battle.stops().filter(is_away)
    }

    pub fn is_quiet(&self) -> bool {
        self.only_records && self.ending.is_none()
    }

    /// What the rules in play measure in, if that is not inches.
    pub fn metric_unit(&self) -> Option<LengthUnit> {
        Some(self.rules.as_ref()?.ruleset().unit()).filter(|unit| *unit != LengthUnit::Inch)
    }

    pub fn side(&self, unit: UnitId) -> Option<usize> {
        Some(self.forces.as_ref()?.profile(unit)?.side)
    }

    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Title(title) => self.title = Some(title.clone()).filter(|title| !title.is_empty()),
            Event::Credits(credits) => self.credits = credits.clone(),
            Event::Caption { entry, text } if text.is_empty() => _ = self.captions.remove(entry),
            Event::Caption { entry, text } => _ = self.captions.insert(*entry, text.clone()),
            Event::Edited { picture, edit } => _ = self.edits.insert(*picture, edit.clone()),
            Event::Calibration(calibration) => {
                self.calibration = Some((**calibration).clone());
                self.map = self.calibration.clone().filter(Calibration::is_map).or(self.map.take());
            }
            Event::Terrain(terrain) => self.terrain = terrain.clone(),
            Event::Bases(bases) => self.bases = bases.clone(),
            Event::Rules(rules) => (self.rules, self.measuring) = (Some((**rules).clone()), None),
            Event::MeasureOnly => (self.rules, self.pending) = (None, None),
            Event::Forces(forces) => self.forces = Some((**forces).clone()),
            Event::EmptyTable { picture, calibration } => {
                self.empty_table = Some(KeyFrame { picture: *picture, calibration: (**calibration).clone() });
            }
            Event::Frame(frame) => {
                self.frames += 1;
                self.unplaced = frame.unplaced.then_some(frame.picture);
                if !frame.unplaced {
                    self.key_frame =
                        self.calibration.clone().map(|calibration| KeyFrame { picture: frame.picture, calibration });
                }
                self.troops.see(&frame.changes);
                frame.changes.iter().for_each(|change| self.close_overtaken(change));
            }
            Event::Ringed(bases) => bases.iter().for_each(|&(unit, base)| self.troops.add(unit, base, false)),
            Event::Correction(correction) => {
                self.troops.correct(correction);
                self.close_answered(correction);
            }
            Event::Learnt(learnt) => self.learn(learnt),
            Event::Asked(question) => {
                self.questions.retain(|open| open != question);
                self.questions.push(*question);
            }
            Event::Dismissed(question) => self.questions.retain(|open| open != question),
            Event::Measurement { shooter, target, .. } => {
                self.measuring = shooter.zip(*target).map(Into::into).filter(|_| self.rules.is_none());
            }
            Event::Shot(pending) => (self.pending, self.measuring) = (pending.clone(), None),
            Event::Resolution(resolution) => {
                self.pending = None;
                self.take_effects(&resolution.effects);
            }
            Event::Effects(effects) => self.take_effects(effects),
            Event::Scenario(scenario) => self.own_scenario = Some(scenario.clone()),
            Event::Ended(ending) => self.ending.clone_from(ending),
            Event::Quiet(is_quiet) => self.only_records = *is_quiet,
            Event::MoveChecked { .. } | Event::Mistaken { .. } | Event::Ruling(_) | Event::Note(_) => {}
            Event::Warned(_) | Event::Confirmed(_) | Event::Undo(_) | Event::Redo(_) => {}
        }
    }

    fn take_effects(&mut self, effects: &[Effect]) {
        let was_deploying = self.turn().is_none();
        effects.iter().for_each(|effect| self.battle.apply(effect));
        self.questions.retain(|open| !matches!(open, Question::Casualty(unit) if self.battle.is_lost(*unit)));
        if was_deploying && self.turn().is_some() {
            self.questions.retain(|open| !matches!(open, Question::Overlong { .. }));
        }
    }

    fn learn(&mut self, learnt: &Learnt) {
        if learnt.stands(&self.troops) {
            self.lessons.insert(learnt.from, learnt.lesson.clone());
            self.troops.revise(&learnt.changes);
            learnt.changes.iter().for_each(|change| self.close_overtaken(change));
        }
        for change in &learnt.changes {
            if let Change::Appeared { unit, .. } = change {
                self.troops.reserve(*unit);
            }
        }
    }

    /// A unit that turns up again is no casualty, and one that moves on is no longer asked about its last move.
    fn close_overtaken(&mut self, change: &Change) {
        match *change {
            Change::Withdrawn { unit } => self.questions.retain(|open| !open.concerns(unit)),
            Change::Shown { unit } => self.questions.retain(|open| *open != Question::Casualty(unit)),
            Change::Moved { unit, .. } => {
                self.questions.retain(|open| matches!(open, Question::Swapped(_)) || !open.concerns(unit));
            }
            _ => {}
        }
    }

    fn close_answered(&mut self, correction: &Correction) {
        if !matches!(correction, Correction::Add { .. } | Correction::Face { .. } | Correction::Height { .. }) {
            self.questions.retain(|open| !correction.units().iter().any(|unit| open.concerns(*unit)));
        }
    }
}

/// The entries that stand undone at the end of `entries`, the most recently undone last.
pub(super) fn undone(entries: &[Entry]) -> Vec<EntryId> {
    let mut undone = Vec::new();
    for event in entries.iter().flat_map(|entry| &entry.events) {
        match event {
            Event::Undo(entry) => undone.push(*entry),
            Event::Redo(entry) => undone.retain(|id| id != entry),
            _ => {}
        }
    }
    undone
}

/// Folds `entries`, showing `visit` each one that stands, with the state after it.
pub(super) fn fold(entries: &[Entry], mut visit: impl FnMut(&Entry, &State)) -> State {
    let undone: BTreeSet<_> = undone(entries).into_iter().collect();
    let mut state = State::default();
    for entry in entries {
        if undone.contains(&entry.id) {
            keep_ids(&mut state, entry);
            continue;
        }
        if let [Event::Undo(id) | Event::Redo(id)] = entry.events[..] {
            entries.iter().filter(|earlier| earlier.id == id).for_each(|earlier| keep_ids(&mut state, earlier));
            continue;
        }
        entry.events.iter().for_each(|event| state.apply(event));
        visit(entry, &state);
    }
    state
}

/// Frames taken between an entry and its undoing name units by the ids that they had then. So an undone entry's ids
/// stay taken, and a swap is not skipped but made again where it is undone.
fn keep_ids(state: &mut State, entry: &Entry) {
    for event in &entry.events {
        match event {
            Event::Correction(Correction::Add { unit, .. }) => state.troops.reserve(*unit),
            Event::Correction(swap @ Correction::Swap { .. }) => state.troops.correct(swap),
            _ => {}
        }
    }
}
