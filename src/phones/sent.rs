//! Screens as they are sent. Phones that would see the same one share it, so that a crowd costs little more than one.

use super::screens::Screen;
use crate::panels::{Act, Selection};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use std::sync::{Arc, Mutex, PoisonError, Weak};

struct Written {
    json: Option<Box<RawValue>>,
    acts: Vec<Act>,
}

#[derive(Clone)]
pub struct Sent(Arc<Written>);

/// Each with the hash of the game as it was shown, and what was chosen on it.
#[derive(Default)]
pub struct SharedScreens(Mutex<Vec<(u64, Selection, Weak<Written>)>>);

impl Sent {
    pub fn new(screen: Screen) -> Self {
        Self(Arc::new(Written { json: to_raw_value(&screen).ok(), acts: screen.acts }))
    }

    pub fn act(&self, control: usize) -> Option<&Act> {
        self.0.acts.get(control)
    }
}

impl Serialize for Sent {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.json.serialize(to)
    }
}

impl SharedScreens {
    pub fn get_or_make(&self, of_game: u64, selection: &Selection, make: impl FnOnce() -> Screen) -> Sent {
        let mut screens = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        screens.retain(|(.., screen)| screen.strong_count() > 0);
        let same = screens.iter().find(|(its, from, _)| *its == of_game && from == selection);
        same.and_then(|(.., screen)| screen.upgrade()).map(Sent).unwrap_or_else(|| {
            let sent = Sent::new(make());
            screens.push((of_game, selection.clone(), Arc::downgrade(&sent.0)));
            sent
        })
    }
}
