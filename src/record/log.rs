//! An open game: its store, its entries and its state, always in step.

use super::state::{fold, undone};
use super::{Entry, Event, Frame, RecordError, Row, State, Store};
use crate::units::{EntryId, PictureId};
use crate::vision::calib::Calibration;
use crate::vision::photo::{Photo, encode_jpeg};
use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

/// The detector compares every later photo with this one.
const EMPTY_TABLE_QUALITY: u8 = 95;

/// A new one has no store, until [`Log::move_to`] gives it one.
#[derive(Default)]
pub struct Log {
    store: Option<Box<dyn Store>>,
    entries: Vec<Entry>,
    state: State,
    /// The latest entries, if no store has taken them yet.
    unsaved: VecDeque<Row>,
    keeps_unsaved: bool,
}

/// A log that reads as it has been retold, until this is dropped. Nothing can be recorded meanwhile.
pub struct Retold<'a> {
    log: &'a mut Log,
    whole: (Vec<Entry>, State),
}

impl std::ops::Deref for Retold<'_> {
    type Target = Log;

    fn deref(&self) -> &Log {
        self.log
    }
}

impl Drop for Retold<'_> {
    fn drop(&mut self) {
        (self.log.entries, self.log.state) = std::mem::take(&mut self.whole);
    }
}

impl Log {
    pub fn stored(entries: Vec<Entry>, store: impl Store) -> Self {
        Self { store: Some(Box::new(store)), state: fold(&entries, |_, _| ()), entries, ..Self::default() }
    }

    /// The same entries with no store and no pictures, to try something out.
    pub fn copy_in_memory(&self) -> Self {
        Self { entries: self.entries.clone(), state: self.state.clone(), ..Self::default() }
    }

    /// From now on an entry that the file does not take stands all the same, and waits for [`Log::save`].
    pub fn keep_unsaved(&mut self) {
        self.keeps_unsaved = true;
    }

    /// Writes the entries that are waiting, in order.
    pub fn save(&mut self) -> Result<(), RecordError> {
        while let Some((store, row)) = self.store.as_mut().zip(self.unsaved.front()) {
            store.append(row, &self.entries[..self.entries.partition_point(|entry| entry.id < row.id)])?;
            self.unsaved.pop_front();
        }
        Ok(())
    }

    /// Carries on in the store that `copy` makes from the present one, up to the entry given, and the rows that wait.
    pub fn move_to<S: Store>(
        &mut self,
        copy: impl FnOnce(Option<(&S, EntryId)>, &VecDeque<Row>) -> Result<S, RecordError>,
    ) -> Result<(), RecordError> {
        let first_unsaved = self.unsaved.front().map_or(self.next_id(), |row| row.id);
        self.store = Some(Box::new(copy(self.store().zip(Some(first_unsaved)), &self.unsaved)?));
        self.unsaved.clear();
        Ok(())
    }

    /// For the shell that supplied it.
    pub fn store<S: Store>(&self) -> Option<&S> {
        (self.store.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Everything ever committed, undone entries and their undoing included.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Commits `events` as one entry. When this returns they are on the disk, or kept as unsaved.
    pub fn record(&mut self, events: Vec<Event>) -> Result<EntryId, RecordError> {
        self.commit(events, None, None)
    }

    /// Keeps a photo of the table with no troops, with that photo's own calibration.
    pub fn record_empty_table(&mut self, photo: &Photo, calibration: &Calibration) -> Result<EntryId, RecordError> {
        let event = Event::EmptyTable { picture: self.next_picture_id(), calibration: Box::new(calibration.clone()) };
        self.commit(vec![event], Some(&encode_jpeg(&photo.pixels, EMPTY_TABLE_QUALITY)), None)
    }

    /// What [`Log::undo`] would take back: the players' latest entry that stands. The camera's are never undone,
    /// since it would only see the same again; they are corrected.
    pub fn undoable(&self) -> Option<&Entry> {
        let undone = undone(&self.entries);
        self.entries.iter().rev().find(|entry| by_players(entry) && !undone.contains(&entry.id))
    }

    /// The disputes that were settled in the action that this entry resolves.
    pub fn rulings_before(&self, result: EntryId) -> Vec<Event> {
        let undone = undone(&self.entries);
        let before =
            self.entries.iter().rev().filter(|it| it.id < result && by_players(it) && !undone.contains(&it.id));
        let is_of_it = |event: &&Event| match event {
            Event::Shot(pending) => pending.as_ref().is_some_and(|it| !it.order.overrides.is_empty()),
            event => !matches!(event, Event::Resolution(_)),
        };
        let events = before.flat_map(|entry| entry.events.iter().rev()).take_while(is_of_it);
        let mut rulings = Vec::from_iter(events.filter(|event| matches!(event, Event::Ruling(_))).cloned());
        rulings.reverse();
        rulings
    }

    /// The latest entry undone, unless the players have done something else since.
    pub fn redoable(&self) -> Option<&Entry> {
        let id = *undone(&self.entries).last()?;
        let mut since = self.entries.iter().rev().take_while(|entry| entry.events != [Event::Undo(id)]);
        if since.any(by_players) { None } else { self.entries.iter().find(|entry| entry.id == id) }
    }

    /// False if there was nothing to undo. The entry stays in the file, but no longer counts.
    pub fn undo(&mut self) -> Result<bool, RecordError> {
        let Some(id) = self.undoable().map(|entry| entry.id) else { return Ok(false) };
        self.record(vec![Event::Undo(id)]).map(|_| true)
    }

    pub fn redo(&mut self) -> Result<bool, RecordError> {
        let Some(id) = self.redoable().map(|entry| entry.id) else { return Ok(false) };
        self.record(vec![Event::Redo(id)]).map(|_| true)
    }

    /// Shows `visit` each entry that stands, in order, with the state just after it, as the players and later photos have put it right.
    pub fn replay(&self, visit: impl FnMut(&Entry, &State)) {
        super::hindsight::replay(&self.entries, visit);
    }

    /// The same as it seemed at the time, with nothing put right.
    pub fn replay_as_recorded(&self, visit: impl FnMut(&Entry, &State)) {
        fold(&self.entries, visit);
    }

    /// The state just after an entry, as [`Log::replay`] has it.
    pub fn state_at(&self, id: EntryId) -> State {
        let mut found = None;
        self.replay(|entry, state| {
            if entry.id == id {
                found = Some(state.clone());
            }
        });
        found.unwrap_or_else(|| fold(&self.entries[..self.entries.len().min(id.0 as usize)], |_, _| ()))
    }

    /// With the same pictures, and each entry's events as `retell` has them. That is shown the state just after the
    /// entry, or the latest for one that does not stand.
    pub fn retold(&mut self, retell: impl Fn(&[Event], &State) -> Vec<Event>) -> Retold<'_> {
        let mut standing = BTreeMap::new();
        fold(&self.entries, |entry, state| _ = standing.insert(entry.id, retell(&entry.events, state)));
        let mut events = |it: &Entry| standing.remove(&it.id).unwrap_or_else(|| retell(&it.events, &self.state));
        let entries: Vec<_> = self.entries.iter().map(|entry| Entry { events: events(entry), ..*entry }).collect();
        let state = fold(&entries, |_, _| ());
        let whole = (std::mem::replace(&mut self.entries, entries), std::mem::replace(&mut self.state, state));
        Retold { log: self, whole }
    }

    /// A key frame or the empty table, at its full size.
    pub fn picture(&self, id: PictureId) -> Result<Photo, RecordError> {
        let unfit = |cause: String| match self.path() {
            Some(path) => RecordError::damaged(path, cause),
            None => RecordError::Unfit(cause),
        };
        let jpeg = self.jpeg(id)?.ok_or_else(|| unfit(format!("there is no picture {id}")))?;
        Photo::decode(&jpeg, &format!("picture {id}")).map_err(|cause| unfit(cause.to_string()))
    }

    /// As it is stored.
    pub fn jpeg(&self, id: PictureId) -> Result<Option<Vec<u8>>, RecordError> {
        match self.unsaved.iter().find(|row| row.id.0 == id.0) {
            Some(row) => Ok(row.jpeg.clone()),
            None => self.store.as_ref().map_or(Ok(None), |store| store.jpeg(id)),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        Some(self.store.as_ref()?.path())
    }

    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.entries.iter().filter_map(Entry::frame)
    }

    /// A picture takes the number of the entry that it is committed with.
    pub fn next_picture_id(&self) -> PictureId {
        PictureId(self.next_id().0)
    }

    fn next_id(&self) -> EntryId {
        EntryId(self.entries.last().map_or(1, |entry| entry.id.0 + 1))
    }

    /// As [`Log::record`], with a picture and the time at which it was taken.
    pub fn commit(
        &mut self,
        events: Vec<Event>,
        jpeg: Option<&[u8]>,
        taken_ms: Option<i64>,
    ) -> Result<EntryId, RecordError> {
        let entry = Entry { id: self.next_id(), unix_time_ms: taken_ms.unwrap_or_else(crate::host::now_ms), events };
        self.unsaved.push_back(Row::of(&entry, jpeg)?);
        // Behind others it only waits its turn, so that play is not held up by a try that is likely to fail.
        if self.unsaved.len() == 1
            && let Err(error) = self.save()
            && !self.keeps_unsaved
        {
            self.unsaved.clear();
            return Err(error);
        }
        let (id, rewinds) = (entry.id, matches!(entry.events[..], [Event::Undo(_) | Event::Redo(_)]));
        entry.events.iter().for_each(|event| self.state.apply(event));
        self.entries.push(entry);
        if rewinds {
            self.state = fold(&self.entries, |_, _| ());
        }
        Ok(id)
    }
}

/// A calibration is not undone either, since the frames rest on it. Nor are a report's words, which are written over.
fn by_players(entry: &Entry) -> bool {
    use Event::*;
    let is_fixed =
        |event: &Event| matches!(event, Frame(_) | Ringed(_) | Learnt(_) | Calibration(_) | Undo(_) | Redo(_));
    !entry
        .events
        .iter()
        .any(|event| is_fixed(event) || matches!(event, Title(_) | Credits(_) | Caption { .. } | Edited { .. }))
}
