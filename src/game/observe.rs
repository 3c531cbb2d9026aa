//! From a photo of the table at rest to what changed, what the rules make of it, and what to ask the players.

use super::moves::Moves;
use super::{Game, Result, finding, forces, passengers, questions, referee, squads, terrain};
use crate::record::{Event, Frame};
use crate::table::{Change, Terrain, Troops};
use crate::units::{PictureId, PieceId, UnitId};
use crate::vision::calib::{Calibration, Moved, Warning};
use crate::vision::detect::Progress;
use crate::vision::photo::{NamedPhoto, Photo, encode_jpeg};
use crate::vision::track::{Laid, Later, TrackError, Tracker, Update};
use std::sync::Arc;

pub const PHOTOS_LOOKED_AHEAD: usize = 8;
const KEY_FRAME_QUALITY: u8 = 85;
/// A camera that shifts the table by less than this has only trembled.
const TREMOR_IN: f64 = 0.25;

/// The slow part of [`Game::observe`], which needs no hold on the game.
pub struct Observation {
    /// The photo as it will be stored, once that has been made.
    jpeg: Option<Vec<u8>>,
    photo: NamedPhoto,
    tracker: Tracker,
    epoch: u64,
    troops: Troops,
    terrain: Terrain,
    arrival: Arrival,
    map: Option<Calibration>,
    lost: Vec<PieceId>,
}

/// How a photo comes to the game, which decides what is done if it cannot be lined up with the table.
pub enum Arrival {
    /// From a camera or a film. It is dropped, since the next may do.
    Filmed,
    /// By hand, with the photos that wait behind it. The next few have a say in it, and it is kept even if it is not placed.
    Taken(Vec<Later>),
}

/// With what is wrong with the picture, if it was looked at closely, and the scenery that has moved.
pub struct Seen(Observation, Result<Update, TrackError>, Option<Option<Warning>>, Vec<Moved>);

#[derive(Clone, Debug, PartialEq)]
pub enum Observed {
    Accepted {
        /// Of this photo.
        calibration: Box<Calibration>,
        camera_moved: bool,
        /// An arm is resting over the table.
        obstructed: bool,
        /// What is newly wrong with the picture or its calibration. It is said once.
        warning: Option<Warning>,
    },
    /// Only the camera has trembled, so the game keeps the picture that it has.
    Unchanged,
    /// Why it cannot be lined up with the table. Nothing has changed, and the next photo may do.
    Unaligned(String),
    /// It is kept, though it says nothing of the units.
    Unplaced,
    /// The table was set up again meanwhile.
    Overtaken,
}

impl Observation {
    pub fn run(mut self) -> Seen {
        let Self { photo: NamedPhoto { photo, .. }, tracker, troops, terrain, arrival, jpeg, .. } = &mut self;
        let later = if let Arrival::Taken(later) = arrival { std::mem::take(later) } else { Vec::new() };
        let is_taken = matches!(arrival, Arrival::Taken(_));
        let update = rayon::in_place_scope(|scope| {
            // A frame of a film is seldom kept, and a photo nearly always.
            scope.spawn(|_| *jpeg = is_taken.then(|| encode_jpeg(&photo.pixels, KEY_FRAME_QUALITY)));
            tracker.observe(photo, later, troops, terrain)
        });
        let noted = update.as_ref().ok().filter(|update| self.photo.deliberate || !update.is_empty());
        let flaw = noted.map(|update| update.calibration.flaw_in(&self.photo.photo));
        let on_map = noted.filter(|update| !update.obstructed).zip(self.map.as_ref());
        let moved = on_map.map(|(it, map)| map.moved_in(&self.photo.photo, &it.calibration, &self.terrain, &self.lost));
        Seen(self, update, flaw, moved.unwrap_or_default())
    }
}

impl Game {
    pub fn observe(&mut self, photo: NamedPhoto) -> Result<Observed> {
        self.take_in(photo, Arrival::Filmed)
    }

    pub fn take_in(&mut self, photo: NamedPhoto, arrival: Arrival) -> Result<Observed> {
        let seen = self.begin_observing(photo, arrival)?.run();
        self.finish_observing(seen)
    }

    /// A close-up, or the dice: it says nothing of the units, and is still part of the story.
    pub fn keep_unplaced(&mut self, photo: &NamedPhoto) -> Result<Observed> {
        let frame = Frame { unplaced: true, ..frame_of(photo, self.log.next_picture_id()) };
        let jpeg = encode_jpeg(&photo.photo.pixels, KEY_FRAME_QUALITY);
        self.log.commit(vec![Event::Frame(frame)], Some(&jpeg), photo.photo.unix_time_ms)?;
        Ok(Observed::Unplaced)
    }

    /// Commands may be applied before [`Game::finish_observing`], but no other photo begun.
    pub fn begin_observing(&mut self, photo: NamedPhoto, arrival: Arrival) -> Result<Observation> {
        self.progress = Progress::default();
        let (mut tracker, state) = (self.take_tracker()?, self.state());
        tracker.brief(state.lessons.values().cloned().collect(), squads::roster(state), self.progress.clone());
        let (troops, terrain) = (state.troops.clone(), state.terrain.clone());
        let (map, lost) = (state.map.clone(), if photo.deliberate { Vec::new() } else { self.lost.clone() });
        Ok(Observation { photo, tracker, epoch: self.tracker_epoch, troops, terrain, arrival, map, lost, jpeg: None })
    }

    pub fn finish_observing(&mut self, Seen(observation, update, flaw, moved): Seen) -> Result<Observed> {
        let Observation { photo, tracker, epoch, arrival, jpeg, .. } = observation;
        if epoch != self.tracker_epoch {
            return Ok(Observed::Overtaken);
        }
        let mut observed = match update {
            Ok(mut update) => {
                self.weighed = std::mem::take(&mut update.weighed);
                // Men who cannot be made out in a picture that has turned poor are not gone.
                if flaw.flatten().is_some() && self.flaw.is_none() {
                    for change in &mut update.changes {
                        if let Change::Missing { unit } | Change::Withdrawn { unit } = *change {
                            *change = Change::Hidden { unit };
                        }
                    }
                }
                self.accept_encoded(&photo, update, jpeg)?
            }
            Err(TrackError::Unaligned(_)) if !matches!(arrival, Arrival::Filmed) => self.keep_unplaced(&photo)?,
            Err(TrackError::Unaligned(cause)) => Observed::Unaligned(cause.to_string()),
            Err(error) => return Err(error.into()),
        };
        if let (Observed::Accepted { warning, .. }, Some(flaw)) = (&mut observed, flaw)
            && warning.is_none()
            && std::mem::replace(&mut self.flaw, flaw) != flaw
        {
            *warning = flaw;
        }
        if let Observed::Accepted { warning, .. } = &mut observed {
            *warning = self.follow_scenery(moved, photo.photo.unix_time_ms)?.or(*warning);
        }
        // A tracker takes its update as recorded, so after a failure above it is left behind.
        self.tracker = Some(tracker);
        Ok(observed)
    }

    /// Gives what the players are to be told.
    fn follow_scenery(&mut self, mut moved: Vec<Moved>, unix_time_ms: Option<i64>) -> Result<Option<Warning>> {
        // The players may have mended it while the photo was being read.
        moved.retain(|it| self.state().terrain.get(it.was.id) == Some(&it.was));
        moved.retain(|it| it.now.is_some() || !self.lost.contains(&it.was.id));
        for Moved { was, now } in &moved {
            self.lost.retain(|lost| *lost != was.id);
            match now.clone() {
                Some(now) => {
                    _ = self.log.commit(terrain::edit(self.state(), |it| it.replace(now))?, None, unix_time_ms)?
                }
                None => self.lost.push(was.id),
            }
        }
        Ok(moved.first().map(Moved::warning))
    }

    /// Shows the tracker the first few photos to come, so that it does not begin on a stray one.
    pub fn look_ahead(&mut self, photos: impl Iterator<Item = Arc<Photo>>) -> Result<()> {
        let tracker = self.take_tracker()?;
        self.tracker.insert(tracker).preview(photos);
        Ok(())
    }

    /// The photos to come are of a roll that has no table, and are placed among these.
    pub fn place_among(&mut self, laid: Laid) -> Result<()> {
        let tracker = self.take_tracker()?;
        self.tracker.insert(tracker).of_roll(laid);
        Ok(())
    }

    /// A new one carries on from the latest key frame.
    fn take_tracker(&mut self) -> Result<Tracker> {
        if let Some(tracker) = self.tracker.take() {
            return Ok(tracker);
        }
        let mut tracker = Tracker::new(self.table_knowledge()?).on_map(self.state().map.clone());
        if let Some(key) = &self.state().key_frame {
            tracker.recall(self.log.picture(key.picture)?, key.calibration.clone());
        }
        Ok(tracker)
    }

    pub(super) fn accept(&mut self, photo: &NamedPhoto, update: Update) -> Result<Observed> {
        self.accept_encoded(photo, update, None)
    }

    fn accept_encoded(&mut self, photo: &NamedPhoto, mut update: Update, jpeg: Option<Vec<u8>>) -> Result<Observed> {
        let state = self.state();
        // The players may have clicked a base while the detector was still on its way to it.
        update.appeared.retain(|base| !finding::units_under(state, base).any(|unit| unit.held));
        let set_down = passengers::recognise(state, &update.changes, &mut update.appeared);
        update.changes.retain(
            |change| !matches!(*change, Change::Missing { unit } if set_down.iter().any(|it| is_move_of(it, unit))),
        );
        update.changes.extend(set_down);
        let has_trembled = state.key_frame.as_ref().is_some_and(|key| is_tremor(&key.calibration, &update.calibration));
        if has_trembled && !photo.deliberate && update.changes.is_empty() && update.appeared.is_empty() {
            return Ok(Observed::Unchanged);
        }
        let is_news = |warning: &&Warning| match warning {
            Warning::Unconfirmed => state.frames == 0,
            Warning::MatSlipped { .. } => state.calibration.as_ref() != Some(&update.calibration),
            _ => false,
        };
        let warning = update.calibration.warnings().iter().find(is_news).copied();
        // A frame in which nothing changed shares the picture of the one before.
        let pictured =
            state.key_frame.as_ref().filter(|key| update.is_empty() && key.calibration == update.calibration);
        if pictured.is_none() || photo.deliberate {
            let jpeg =
                pictured.is_none().then(|| jpeg.unwrap_or_else(|| encode_jpeg(&photo.photo.pixels, KEY_FRAME_QUALITY)));
            let picture = pictured.map_or(self.log.next_picture_id(), |key| key.picture);
            let newcomers = (state.troops.next_id().0..).map(UnitId).zip(&update.appeared);
            let newcomers = newcomers.map(|(unit, &base)| Change::Appeared { unit, base });
            let changes = update.changes.iter().copied().chain(newcomers).collect();
            let frame =
                Frame { changes, chances: update.chances.clone().into_iter().collect(), ..frame_of(photo, picture) };
            let is_realigned = state.calibration.as_ref() != Some(&update.calibration);
            let calibration = is_realigned.then(|| Event::Calibration(Box::new(update.calibration.clone())));
            let mut events = Vec::from_iter(calibration);
            let moves = Moves::on(&state.after(&events)).seen(&frame.changes).events();
            events.push(Event::Frame(frame));
            let framed = state.after(&events);
            let heights = forces::heights(&framed, |unit| unit >= state.troops.next_id());
            events.extend(moves.into_iter().chain(questions::after_frame(&framed, &update)).chain(heights));
            self.log.commit(referee::followed_up(state, events), jpeg.as_deref(), photo.photo.unix_time_ms)?;
        }
        self.picture = Some(photo.photo.clone());
        Ok(Observed::Accepted {
            calibration: Box::new(update.calibration),
            camera_moved: update.camera_moved && !has_trembled,
            obstructed: update.obstructed,
            warning,
        })
    }
}

fn frame_of(NamedPhoto { name, photo, file_bytes, .. }: &NamedPhoto, picture: PictureId) -> Frame {
    let (file_bytes, taken) = (*file_bytes, photo.taken.clone());
    Frame { photo: name.clone(), file_bytes, taken, picture, changes: Vec::new(), chances: Vec::new(), unplaced: false }
}

fn is_tremor(before: &Calibration, now: &Calibration) -> bool {
    let [width, depth] = before.size_in();
    let is_near = |corner: [f64; 2]| {
        let seen = now.image_from_table(corner.into(), 0.0).and_then(|pixel| before.table_from_image(pixel, 0.0).ok());
        seen.is_some_and(|seen| seen.distance_to(corner.into()) < TREMOR_IN)
    };
    let has_slipped = now.warnings().iter().any(|it| matches!(it, Warning::MatSlipped { .. }));
    before != now && !has_slipped && [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]].into_iter().all(is_near)
}

fn is_move_of(change: &Change, mover: UnitId) -> bool {
    matches!(change, Change::Moved { unit, .. } if *unit == mover)
}
