//! What the players are asked about the camera's guesses, gathered by squad, and what their answers do.

use super::{Command, Result, View, identity, moves};
use crate::record::{Event, Question, SURE, State};
use crate::rules::{Effect, Key, TurnStep};
use crate::table::{Change, Correction};
use crate::units::{UnitId, listed};
use crate::vision::track::Update;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Losses,
    Move,
    /// Moves that the camera is not sure of.
    Guess,
    Swap,
}

/// Questions that one press answers: a side's losses, one squad's move, or the mix-ups between two squads.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Query {
    pub topic: Topic,
    pub side: Option<usize>,
    pub words: String,
    /// Squad by squad.
    pub questions: Vec<Question>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    /// They are casualties, the move stands, or they are the right way round.
    AsGuessed,
    /// They are still there, the move is taken back, or they are swapped.
    Otherwise,
    /// It is not asked again, and nothing is confirmed.
    Skip,
}

impl Query {
    pub fn units(&self) -> Vec<UnitId> {
        self.questions.iter().flat_map(Question::units).copied().collect()
    }

    pub fn answer(&self, answer: Answer) -> Command {
        Command::Answer { questions: self.questions.clone(), answer }
    }

    /// The words for [`Answer::AsGuessed`] and for [`Answer::Otherwise`].
    pub fn answers(&self) -> [&'static str; 2] {
        match self.topic {
            Topic::Losses => [if self.questions.len() == 1 { "A casualty" } else { "Casualties" }, "Still there"],
            Topic::Move => ["Let it stand", "Move it back"],
            Topic::Guess => ["The same", if self.questions.len() == 1 { "A new man" } else { "New men" }],
            Topic::Swap => ["They are right", "Swap them"],
        }
    }
}

impl View {
    /// One answer for all the losses and one for all the moves, where there are several of them.
    pub fn sweeping_answers(&self) -> Vec<(&'static str, Command)> {
        let sweep = |(topic, words)| {
            let on: Vec<_> = self.questions.iter().filter(|query| query.topic == topic).collect();
            let questions = on.iter().flat_map(|query| query.questions.clone()).collect();
            (on.len() > 1).then_some((words, Command::Answer { questions, answer: Answer::AsGuessed }))
        };
        [(Topic::Losses, "All casualties"), (Topic::Move, "Let them all stand"), (Topic::Guess, "All the same")]
            .into_iter()
            .filter_map(sweep)
            .collect()
    }
}

/// After a frame: whoever was lifted in place of a comrade whom the dice killed is that comrade. The rest are asked about.
pub(super) fn after_frame(state: &State, update: &Update) -> Vec<Event> {
    let profile = |unit: UnitId| state.forces.as_ref()?.profile(unit).map(|it| (it.side, &it.squad, &it.sheet));
    let mut fallen: Vec<_> =
        state.troops.on_table().map(|unit| unit.id).filter(|it| state.battle.is_lost(*it)).collect();
    // Under rules with secrets no two are taken to be alike, since that would tell that they are.
    let has_secrets = state.rules.as_ref().is_some_and(|rules| rules.ruleset().has_secrets());
    let (owner_picks, mut events) = (super::field(state).is_some_and(|field| field.owner_takes_losses()), Vec::new());
    for change in &update.changes {
        let &Change::Missing { unit } = change else { continue };
        if state.battle.is_lost(unit) || state.battle.carrier(unit).is_some() {
            continue;
        }
        let is_alike =
            |other: &UnitId| profile(unit).is_some_and(|own| !own.1.is_empty() && Some(own) == profile(*other));
        // Where the owner picks his casualties, he may give up the sergeant for a rifleman.
        let is_as_good = |other: &UnitId| {
            let sort = |unit| {
                profile(unit).map(|(side, squad, sheet)| (side, squad, sheet.get(Key::Kind), sheet.count(Key::Figures)))
            };
            owner_picks && sort(unit).is_some_and(|own| !own.1.is_empty() && Some(own) == sort(*other))
        };
        events.push(
            match (fallen.iter().position(is_alike).filter(|_| !has_secrets), fallen.iter().position(is_as_good)) {
                (Some(comrade), _) => Event::Correction(Correction::Swap { units: [unit, fallen.remove(comrade)] }),
                (_, Some(comrade)) => {
                    Event::Effects(vec![Effect::Restore { unit: fallen.remove(comrade) }, Effect::Lose { unit }])
                }
                _ => Event::Asked(Question::Casualty(unit)),
            },
        );
    }
    let is_doubtful = |change: &&Change| matches!(change, Change::Moved { unit, .. } if update.chances.get(unit).is_some_and(|it| *it < SURE));
    let guesses = update
        .changes
        .iter()
        .filter(is_doubtful)
        .map(|change| change.unit())
        .filter(|unit| !state.battle.is_lost(*unit));
    events.extend(
        guesses
            .filter(|unit| !update.changes.contains(&Change::Hidden { unit: *unit }))
            .map(Question::Moved)
            .map(Event::Asked),
    );
    // Two riflemen of one squad, in the same state, may be swapped at no cost to anyone.
    let standing = |unit: UnitId| {
        let is_lasting = |(key, _): &(Key, _)| !key.is_of_a_move();
        let markers: Vec<_> = state.battle.markers(unit).filter(is_lasting).collect();
        Some((profile(unit)?, markers, state.battle.is_lost(unit)))
    };
    let swaps = update.doubts.iter().filter(|[a, b]| has_secrets || standing(*a) != standing(*b));
    events.extend(swaps.copied().map(Question::Swapped).map(Event::Asked));
    events
}

/// None in a quiet game or about bases of no side, and no move is too long while troops are set out.
pub(super) fn queries(state: &State) -> Vec<Query> {
    let squad = |unit: UnitId| state.forces.as_ref()?.profile(unit).map(|it| (it.side, it.open_squad(&state.battle)));
    let key = |question: &Question| match *question {
        Question::Casualty(unit) => Some((Topic::Losses, squad(unit)?.0, Vec::new())),
        Question::Overlong { .. } if state.battle.turn().step == TurnStep::Deploy => None,
        Question::Overlong { unit, .. } => Some((Topic::Move, squad(unit)?.0, vec![squad(unit)])),
        Question::Moved(unit) => Some((Topic::Guess, squad(unit)?.0, vec![squad(unit)])),
        Question::Swapped(units) => {
            let mut squads = units.map(squad);
            squads.sort();
            Some((Topic::Swap, squads[1].as_ref()?.0, squads.into()))
        }
    };
    // Two of one squad may be either way round, unless they differ under the rules.
    let matters = |question: &Question| !matches!(question, Question::Swapped([a, b]) if state.rules.is_none() && squad(*a) == squad(*b));
    let mut open: Vec<_> = state
        .questions
        .iter()
        .filter(|it| !state.is_quiet() && matters(it))
        .filter_map(|question| Some((key(question)?, *question)))
        .collect();
    open.sort_by_key(|(key, question)| (key.clone(), squad(question.units()[0]), state.name(question.units()[0])));
    let query = |alike: &[((Topic, usize, _), Question)]| {
        let ((topic, side, _), questions) = (&alike[0].0, alike.iter().map(|it| it.1).collect::<Vec<_>>());
        let name = squad(questions[0].units()[0]).map(|(_, name)| name).unwrap_or_default();
        Query {
            topic: *topic,
            side: Some(*side).filter(|_| *topic != Topic::Swap),
            words: words(state, &name, &questions),
            questions,
        }
    };
    open.chunk_by(|a, b| a.0 == b.0).map(query).collect()
}

fn words(state: &State, squad: &str, questions: &[Question]) -> String {
    let names = |questions: &[Question]| -> Vec<_> {
        questions.iter().flat_map(Question::units).map(|unit| state.name(*unit)).collect()
    };
    let excess = |question: &Question| match *question {
        Question::Overlong { distance, allowance_in, .. } => Some((distance.inches, allowance_in)),
        _ => None,
    };
    match (questions, questions.iter().filter_map(excess).max_by(|a, b| (a.0 - a.1).total_cmp(&(b.0 - b.1)))) {
        ([one], _) => state.ask(one),
        (_, Some((gone_in, allowance_in))) => {
            let (gone, allowance) = (state.tell_length(gone_in), state.tell_length(allowance_in));
            format!("{squad}: {} moved too far, the worst {gone} where {allowance} is allowed.", questions.len())
        }
        ([Question::Moved(_), ..], _) => {
            format!("{squad}: {} seem to have moved. Are they the same bases?", questions.len())
        }
        ([Question::Swapped(_), ..], _) => {
            let pairs: Vec<_> = questions.chunks(1).map(|pair| names(pair).join(" with ")).collect();
            format!("These may have been swapped: {}. Are they the right way round?", listed(&pairs))
        }
        _ => format!("{} have left the table. Are they casualties?", listed(&names(questions))),
    }
}

/// Those that have been answered meanwhile are passed over.
pub(super) fn answer(state: &State, questions: &[Question], answer: Answer) -> Result<Vec<Event>> {
    let (mut state, mut events) = (state.clone(), Vec::new());
    for &question in questions {
        if !state.questions.contains(&question) {
            continue;
        }
        let correct = |correction| vec![Event::Correction(correction)];
        let own = match (question, answer) {
            (Question::Casualty(unit), Answer::AsGuessed) => correct(Correction::Remove { unit }),
            (Question::Casualty(unit), Answer::Otherwise) => correct(Correction::Restore { unit }),
            (Question::Swapped(units), Answer::Otherwise) => correct(Correction::Swap { units }),
            (Question::Overlong { unit, .. }, Answer::Otherwise) => moves::take_back(&state, unit)?,
            (Question::Overlong { unit, .. }, _) => {
                vec![Event::Dismissed(question), Event::Effects(state.battle.without_stop(unit))]
            }
            (Question::Moved(unit), Answer::AsGuessed) => vec![Event::Dismissed(question), Event::Confirmed(unit)],
            (Question::Moved(unit), Answer::Otherwise) => identity::new_man(&state, unit)?,
            _ => vec![Event::Dismissed(question)],
        };
        own.iter().for_each(|event| state.apply(event));
        events.extend(own);
    }
    if events.is_empty() { Err("that question has been answered already".into()) } else { Ok(events) }
}
