//! From what the tracker saw to events, and from a saved game back to a tracker.

use super::{Event, Frame, Game, Question, RecordError};
use crate::rules::{Facts, Field, Forces, MoveCheck};
use crate::table::Change;
use crate::units::{EntryId, Measured, PictureId, Reach, TablePoint, UnitId};
use crate::vision::detect::Setup;
use crate::vision::photo::{NamedPhoto, Photo, encode_jpeg};
use crate::vision::track::{Tracker, Update};
use std::sync::Arc;

const KEY_FRAME_QUALITY: u8 = 85;
/// Holds a 40 mm base.
const FOOT_RADIUS_IN: f64 = 0.82;

impl Game {
    /// Commits one frame as one entry: the calibration if it is new, the picture if it shows anything new, the changes,
    /// the rules' check of each move, and questions for the players. From a live camera, skip the updates that
    /// [`Update::is_empty`].
    pub fn record_frame(&mut self, name: &str, photo: &Photo, update: &Update) -> Result<EntryId, RecordError> {
        self.commit_frame(name, None, photo, update)
    }

    /// As [`Game::record_frame`], noting enough of the picture's file to know it again when the recording is resumed.
    pub fn record_picture(&mut self, picture: &NamedPhoto, update: &Update) -> Result<EntryId, RecordError> {
        self.commit_frame(&picture.name, picture.file_bytes, &picture.photo, update)
    }

    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        let events = self.entries().iter().flat_map(|entry| &entry.events);
        events.filter_map(|event| if let Event::Frame(frame) = event { Some(frame) } else { None })
    }

    fn commit_frame(
        &mut self,
        name: &str,
        file_bytes: Option<u64>,
        photo: &Photo,
        update: &Update,
    ) -> Result<EntryId, RecordError> {
        let before = self.state();
        let mut events = Vec::new();
        if before.calibration.as_ref() != Some(&update.calibration) {
            events.push(Event::Calibration(Box::new(update.calibration.clone())));
        }
        let unchanged =
            before.key_frame.as_ref().filter(|key| update.is_empty() && key.calibration == update.calibration);
        let jpeg = unchanged.is_none().then(|| encode_jpeg(&photo.pixels, KEY_FRAME_QUALITY));
        let newcomers = (before.troops.next_id().0..)
            .map(UnitId)
            .zip(&update.appeared)
            .map(|(unit, &base)| Change::Appeared { unit, base });
        events.push(Event::Frame(Frame {
            photo: name.into(),
            file_bytes,
            taken: photo.taken.clone(),
            picture: unchanged.map_or(PictureId(self.next_id().0), |key| key.picture),
            changes: update.changes.iter().copied().chain(newcomers).collect(),
        }));
        if !update.is_empty() {
            events.extend(self.consequences(&events, update, file_bytes.is_some()));
        }
        self.commit(events, jpeg.as_deref())
    }

    /// In a game recorded unattended nobody has said who is who, so a small base is taken for a man on foot.
    fn consequences(&self, frame: &[Event], update: &Update, is_unattended: bool) -> Vec<Event> {
        let mut after = self.state().clone();
        frame.iter().for_each(|event| after.apply(event));
        let field = after.field();
        let mut events = Vec::new();
        for change in &update.changes {
            match *change {
                Change::Missing { unit } if !after.battle.is_lost(unit) => {
                    events.push(Event::Asked(Question::Casualty(unit)))
                }
                Change::Moved { unit, from, base, distance } => {
                    let Some(field) = &field else { continue };
                    let path = [from, base.footprint.at];
                    let is_unknown = field.forces.profile(unit).is_none();
                    let check = if is_unattended && is_unknown && base.footprint.outer_radius() <= FOOT_RADIUS_IN {
                        check_as_rifleman(field, unit, &path)
                    } else {
                        field.check_move(unit, &path)
                    };
                    events.extend(verdict(unit, distance, check));
                }
                _ => {}
            }
        }
        // Two riflemen of one squad, in the same state, may be swapped at no cost to anyone.
        let standing = |unit: UnitId| {
            let profile = after.forces.as_ref()?.profile(unit)?;
            let markers: Vec<_> = self.state().battle.markers(unit).collect();
            Some((profile.side, &profile.squad, &profile.sheet, markers, after.battle.is_lost(unit)))
        };
        let matter = update.doubts.iter().filter(|[a, b]| standing(*a) != standing(*b));
        events.extend(matter.map(|units| Event::Asked(Question::Swapped(*units))));
        events
    }

    /// What the detector may know of this game's table; `None` until it is calibrated.
    pub fn setup(&self) -> Result<Option<Setup>, RecordError> {
        let state = self.state();
        let Some(calibration) = state.calibration.clone() else { return Ok(None) };
        let empty = state.empty_table.as_ref();
        Ok(Some(Setup {
            empty: empty.map(|key| self.picture(key.picture)).transpose()?.map(Arc::new),
            empty_calibration: empty.map(|key| key.calibration.clone()).filter(|own| *own != calibration),
            terrain: state.terrain.clone(),
            bases: state.bases.clone(),
            calibration,
        }))
    }

    /// A tracker that carries on from the latest key frame; `None` until the game is calibrated.
    /// Make a new one after the players calibrate again, or change the base list or the empty table.
    pub fn tracker(&self) -> Result<Option<Tracker>, RecordError> {
        let Some(setup) = self.setup()? else { return Ok(None) };
        let mut tracker = Tracker::new(setup);
        if let Some(key) = &self.state().key_frame {
            tracker.recall(self.picture(key.picture)?, key.calibration.clone());
        }
        Ok(Some(tracker))
    }
}

fn check_as_rifleman(field: &Field, unit: UnitId, path: &[TablePoint]) -> MoveCheck {
    let mut forces = Forces::empty(field.forces.ruleset);
    forces.enlist(&[unit], 0, "", &Facts::default());
    MoveCheck {
        effects: Vec::new(),
        warnings: Vec::new(),
        ..Field { forces: &forces, ..*field }.check_move(unit, path)
    }
}

/// `distance` has the errors of both rim fits in it, which the rules' own figure lacks.
fn verdict(unit: UnitId, distance: Measured, check: MoveCheck) -> impl Iterator<Item = Event> {
    let exceeded = check.allowance_in.filter(|allowed| distance.against(*allowed) == Reach::Beyond);
    let events = [
        Some(Event::MoveChecked { unit, distance, allowance_in: check.allowance_in, overlong: exceeded.is_some() }),
        (!check.effects.is_empty()).then_some(Event::Effects(check.effects)),
        exceeded.map(|allowance_in| Event::Asked(Question::Overlong { unit, distance, allowance_in })),
    ];
    events.into_iter().flatten().chain(check.warnings.into_iter().map(Event::Warned))
}
