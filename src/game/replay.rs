//! The game so far, a moment at a time, as a watcher may know it.

use super::veil::Veiled;
use super::{Game, Player, Result};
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
            let known = Veiled::then(state, self.state(), Player::Watcher);
            let mut events = known.events(&entry.events);
            let mut told: Vec<_> = events.iter().flat_map(|event| known.state.tell_event(event)).collect();
            if told.is_empty() && entry.frame().is_some() {
                let words = if state.unplaced.is_some() {
                    "This photo is not placed on the table."
                } else {
                    "Nothing was seen to move."
                };
                told.push(words.into());
            }
            if !told.is_empty() && state.frames > 0 && !matches!(entry.events[..], [Event::Title(_), ..]) {
                events.retain(|event| !matches!(event, Event::Shot(_)));
                let turn = state.turn().map(|turn| turn.number);
                moments.push(Moment { entry: entry.id, turn, photo: state.frames, told, events });
            }
        });
        moments
    }

    /// Just after an entry. The dice of an action that was then under way may be still to come, so it is left out.
    pub fn state_at(&self, entry: EntryId) -> State {
        let then = self.log.state_at(entry);
        State { pending: None, ..Veiled::then(&then, self.state(), Player::Watcher).state.into_owned() }
    }

    pub fn stored_picture(&self, id: PictureId) -> Result<Photo> {
        Ok(self.log.picture(id)?)
    }
}
