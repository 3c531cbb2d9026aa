//! Carries a recording on exactly as if it had never stopped, by showing a new tracker the recorded photos again.

use super::{Game, Result};
use crate::record::{Event, State};
use crate::vision::calib::Calibration;
use crate::vision::detect::Progress;
use crate::vision::photo::NamedPhoto;
use crate::vision::track::Tracker;
use std::collections::VecDeque;

/// Each frame still to be shown again: its photo's name and length, the state just before it, and where it was placed.
pub struct TrackerWarmUp(VecDeque<((String, u64), State, Option<Calibration>)>);

impl TrackerWarmUp {
    pub fn is_over(&self) -> bool {
        self.0.is_empty()
    }
}

impl Game {
    /// `None` unless the pictures to come go on from the recorded ones, and the table has not been set up again since the first.
    pub fn begin_warm_up(&mut self, goes_on_from: impl Fn(&[(String, u64)]) -> bool) -> Result<Option<TrackerWarmUp>> {
        let (mut frames, mut before, mut is_set_up_again) = (VecDeque::new(), State::default(), false);
        self.log.replay_as_recorded(|entry, state| {
            let frame = entry.frame();
            let sets_up = |event: &Event| match event {
                Event::Calibration(_) => state.calibration != before.calibration,
                _ => matches!(event, Event::Bases(_) | Event::EmptyTable { .. }),
            };
            is_set_up_again |= frame.is_none() && !frames.is_empty() && entry.events.iter().any(sets_up);
            let before = std::mem::replace(&mut before, state.clone());
            frames.extend(frame.map(|frame| {
                let placed = state.calibration.clone().filter(|_| !frame.unplaced);
                ((frame.photo.clone(), frame.file_bytes.unwrap_or_default()), before, placed)
            }));
        });
        let recorded: Vec<_> = frames.iter().map(|(photo, ..)| photo.clone()).collect();
        let Some((_, first, _)) = frames
            .front()
            .filter(|(_, first, _)| first.calibration.is_some() && !is_set_up_again && goes_on_from(&recorded))
        else {
            return Ok(None);
        };
        self.tracker = Some(Tracker::new(self.table_knowledge_in(first)?));
        Ok(Some(TrackerWarmUp(frames)))
    }

    /// Records nothing. A photo that was passed over the first time is passed over again.
    pub fn warm_up_on(&mut self, warm_up: &mut TrackerWarmUp, photo: &NamedPhoto) {
        let Some(((name, _), state, placed)) = warm_up.0.front() else { return };
        let is_due = *name == photo.name;
        // A video's second look left no frame if it showed nothing new, but the tracker saw it.
        if let Some(tracker) =
            self.tracker.as_mut().filter(|_| if is_due { placed.is_some() } else { !photo.deliberate })
        {
            tracker.brief(state.lessons.values().cloned().collect(), super::squads::roster(state), Progress::default());
            let (photo, troops, terrain) = (&photo.photo, &state.troops, &state.terrain);
            let has_failed = tracker.observe(photo, Vec::new(), troops, terrain).is_err() && is_due;
            // It may have been placed by a later photo, or by hand.
            let placed = placed.clone().filter(|_| has_failed);
            if placed.is_some_and(|placed| tracker.observe_placed(photo, placed, troops).is_err()) {
                self.drop_tracker();
            }
        }
        warm_up.0.pop_front_if(|_| is_due);
    }

    /// For when the pictures have not all come again. The next tracker carries on from the latest key frame.
    pub fn abandon_warm_up(&mut self) {
        self.drop_tracker();
    }
}
