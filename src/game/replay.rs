//! The game so far, a moment at a time. Nothing here is worked out again: it is all in the log.

use super::{Game, Outcome};
use crate::record::{Event, State};
use crate::units::{EntryId, PictureId};
use crate::vision::photo::Photo;

/// An entry worth stopping at.
#[derive(Clone)]
pub struct Moment {
    pub entry: EntryId,
    /// Once the players have begun counting.
    pub turn: Option<u32>,
    /// The latest, counted from 1.
    pub photo: usize,
    pub told: Vec<String>,
    pub events: Vec<Event>,
}

impl Game {
    /// Each picture, and each entry since the first that has something to tell.
    pub fn moments(&self) -> Vec<Moment> {
        let mut moments = Vec::new();
        self.log.replay(|entry, state| {
            let mut told = state.tell(entry);
            if told.is_empty() && entry.frame().is_some() {
                let words = if state.unplaced.is_some() {
                    "This photo is not placed on the table."
                } else {
                    "Nothing was seen to move."
                };
                told.push(words.into());
            }
            if !told.is_empty() && state.frames > 0 && !matches!(entry.events[..], [Event::Title(_), ..]) {
                let mut events = entry.events.clone();
                events.retain(|event| !matches!(event, Event::Shot(_)));
                let turn = state.turn().map(|turn| turn.number);
                moments.push(Moment { entry: entry.id, turn, photo: state.frames, told, events });
            }
        });
        moments
    }

    /// Just after an entry. The dice of an action that was then under way may be still to come, so it is left out.
    pub fn state_at(&self, entry: EntryId) -> State {
        State { pending: None, ..self.log.state_at(entry) }
    }

    pub fn stored_picture(&self, id: PictureId) -> Outcome<Photo> {
        Ok(self.log.picture(id)?)
    }
}
