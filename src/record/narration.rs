//! Events and questions, for people.

use super::{Entry, Event, Frame, Learnt, Question, SURE, SettledBy, Settlement, State};
use crate::measure::Measurement;
use crate::rules::{Effect, Turn, TurnStep};
use crate::table::{Change, Correction};
use crate::units::{Length, LengthUnit, Measured, UnitId, counted};

impl Settlement {
    /// `Over 12 in, by a roll-off, 5 to 2.`
    pub fn verdict(&self, unit: LengthUnit) -> String {
        let by = match self.by {
            SettledBy::Tape { inches } => {
                format!("the tape, at {}", Measured { inches, uncertainty_in: 0.0 }.parts(unit).0)
            }
            SettledBy::Agreement => "agreement".into(),
            SettledBy::RollOff { faces: [a, b] } => format!("a roll-off, {a} to {b}"),
        };
        format!("{}, by {by}.", self.decision.trim_end_matches('.'))
    }
}

impl State {
    /// With no terrain, sight and cover were only assumed.
    fn tell_measurement(&self, measurement: &Measurement) -> String {
        let range = measurement.range.show(self.unit());
        if self.terrain.pieces().is_empty() {
            range
        } else {
            format!("{range}, {}", measurement.sighting.show(self.unit()))
        }
    }

    /// The unit that this game's lengths are told in.
    pub fn unit(&self) -> LengthUnit {
        self.metric_unit().unwrap_or(LengthUnit::Inch)
    }

    pub fn tell_length(&self, inches: f64) -> String {
        Length::from_inches(inches).roughly(self.unit())
    }

    /// A sentence for each thing worth telling, or none. Units get the names that they have in this state.
    pub fn tell(&self, entry: &Entry) -> Vec<String> {
        entry.events.iter().flat_map(|event| self.tell_event(event)).collect()
    }

    pub fn ask(&self, question: &Question) -> String {
        match *question {
            Question::Swapped([a, b]) => {
                format!("{} and {} may have been swapped. Are they the right way round?", self.name(a), self.name(b))
            }
            Question::Casualty(unit) => format!("{} has left the table. Is it a casualty?", self.name(unit)),
            Question::Moved(unit) => format!("{} seems to have moved. Is it the same base?", self.name(unit)),
            Question::Overlong { unit, distance, allowance_in } => {
                let (distance, allowance) = (distance.show(self.unit()), self.tell_length(allowance_in));
                format!("{} moved {distance}, but may move only {allowance}.", self.name(unit))
            }
        }
    }

    pub fn tell_event(&self, event: &Event) -> Vec<String> {
        let sentence = match event {
            Event::Frame(frame) => return self.tell_changes(frame),
            Event::Resolution(resolution) => format!("{}. {}", resolution.title, resolution.summary.join(" ")),
            Event::Effects(effects) => return effects.iter().filter_map(|effect| self.tell_effect(effect)).collect(),
            Event::Title(title) => format!("The game is named {title}."),
            Event::Terrain(terrain) => format!("The terrain has {}.", counted(terrain.pieces().len(), "piece")),
            Event::Rules(rules) => format!("The rules are {}.", rules.ruleset().title()),
            Event::MeasureOnly => "There are no rules: ranges are only measured.".into(),
            Event::Forces(forces) => format!("The forces have {}.", counted(forces.units.len(), "unit")),
            Event::Correction(correction) => self.tell_correction(correction),
            Event::Learnt(learnt) if learnt.changes.is_empty() || !learnt.stands(&self.troops) => return Vec::new(),
            Event::Learnt(Learnt { lesson, changes, .. }) => {
                format!("{} {} more like it.", if lesson.is_unit { "Found" } else { "Dropped" }, changes.len())
            }
            Event::Asked(Question::Casualty(_) | Question::Moved(_)) | Event::Confirmed(_) | Event::Edited { .. } => {
                return Vec::new();
            }
            Event::Asked(question) => self.ask(question),
            Event::Measurement { shooter: Some(shooter), target: Some(target), measurement } => {
                format!("{} to {}: {}.", self.name(*shooter), self.name(*target), self.tell_measurement(measurement))
            }
            Event::Measurement { measurement, .. } => format!("Measured {}.", self.tell_measurement(measurement)),
            Event::Ruling(ruling) => format!("{} {}", ruling.question, ruling.verdict(self.unit())),
            Event::Note(note) | Event::Warned(note) => note.clone(),
            Event::Ended(Some(_)) => "The game is over.".into(),
            Event::Ended(None) | Event::Scenario(_) | Event::Quiet(_) => return Vec::new(),
            Event::Calibration(_) | Event::Bases(_) | Event::EmptyTable { .. } | Event::MoveChecked { .. } => {
                return Vec::new();
            }
            Event::Credits(_) | Event::Caption { .. } | Event::Mistaken { .. } | Event::Ringed(_) => return Vec::new(),
            Event::Dismissed(_) | Event::Shot(_) | Event::Undo(_) | Event::Redo(_) => return Vec::new(),
        };
        vec![sentence]
    }

    fn tell_changes(&self, frame @ Frame { changes, .. }: &Frame) -> Vec<String> {
        let verb = |unit: UnitId, done: &str| {
            format!(
                "{} {}{done}",
                self.name(unit),
                if frame.chance(unit).is_some_and(|it| it < SURE) { "may have " } else { "" }
            )
        };
        let each = changes.iter().filter_map(|change| match *change {
            Change::Moved { unit, .. } if changes.contains(&Change::Hidden { unit }) => {
                Some(format!("{} is taken to have moved out of the camera's view.", self.name(unit)))
            }
            Change::Moved { unit, distance, .. } => {
                Some(format!("{} {}.", verb(unit, "moved"), self.tell_length(distance.inches)))
            }
            Change::Missing { unit } if self.battle.carrier(unit).is_none() => Some(verb(unit, "left the table.")),
            _ => None,
        });
        let appeared = changes.iter().filter(|change| matches!(change, Change::Appeared { .. })).count();
        each.chain((appeared > 0).then(|| format!("{} came onto the table.", counted(appeared, "unit")))).collect()
    }

    /// `Turn 2, British: Movement`.
    pub fn tell_turn(&self, turn: Turn) -> String {
        let is_one_sides = turn.step != TurnStep::Draw;
        let side = self.forces.as_ref().and_then(|forces| forces.sides.get(turn.side)).filter(|_| is_one_sides);
        format!(
            "Turn {}{}: {}",
            turn.number,
            side.map(|side| format!(", {side}")).unwrap_or_default(),
            turn.step.label()
        )
    }

    fn tell_effect(&self, effect: &Effect) -> Option<String> {
        match *effect {
            Effect::Lose { unit } => Some(format!("{} was lost.", self.name(unit))),
            Effect::Restore { unit } => Some(format!("{} is back in the fight.", self.name(unit))),
            Effect::Ride { unit, carrier: None } => Some(format!("{} was set down.", self.name(unit))),
            Effect::Turn { turn } => Some(self.tell_turn(turn) + "."),
            _ => None,
        }
    }

    fn tell_correction(&self, correction: &Correction) -> String {
        match *correction {
            Correction::Add { unit, .. } => format!("{} was added.", self.name(unit)),
            Correction::Drop { unit } => format!("{} was dropped: it is not a miniature.", self.name(unit)),
            Correction::Place { unit, .. } => format!("The place of {} was corrected.", self.name(unit)),
            Correction::Move { unit, .. } => format!("{} was moved by hand.", self.name(unit)),
            Correction::Remove { unit } => format!("{} was removed as a casualty.", self.name(unit)),
            Correction::Restore { unit } => format!("{} is not a casualty.", self.name(unit)),
            Correction::Swap { units: [a, b] } => format!("{} and {} were swapped.", self.name(a), self.name(b)),
            Correction::Recognise { unit, .. } => format!("What looked like a newcomer is {}.", self.name(unit)),
            Correction::PutBack { unit, .. } => format!("{} goes back to where its move began.", self.name(unit)),
            Correction::Face { unit, .. } => format!("The front of {} was set.", self.name(unit)),
            Correction::Height { unit, height_in } => {
                format!("{} is {} tall.", self.name(unit), self.tell_length(height_in))
            }
        }
    }
}
