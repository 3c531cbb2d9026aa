//! The stages that each photo goes through.

use super::ahead::{Ahead, Laid, Later, Placer, is_confirmed};
use super::association::Association;
use super::changes::{Arm, Changes};
use super::detector::{Detector, PhotoDetector};
use super::history::{PlaceKey, Track, key};
use super::observation::{Observation, Scanned};
use super::orthophoto::{Orthophoto, Projection};
use super::rest::Thumbnail;
use super::roster::Roster;
use super::update::Update;
use super::viewpoint::{Viewpoint, is_new_side};
use crate::table::{Change, Exemplar, Presence, Terrain, Troops, Unit};
use crate::units::TablePoint;
use crate::vision::calib::{Calibration, CalibrationError};
use crate::vision::detect::{DetectError, Detection, Progress, TableKnowledge};
use crate::vision::photo::Photo;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Now and then the whole table is scanned, to find what was missed and to refine what was not.
const FULL_SCAN_EVERY: u32 = 12;
/// A table on which nothing happens gets only this many of those.
const IDLE_FULL_SCANS: u32 = 3;
/// More of the table than this changes only when the light does, or an arm is over it. A dark figure may then arrive
/// unnoticed, and one scan costs no more than many.
const FULL_SCAN_SHARE: f64 = 0.03;
/// After this many frames with an arm in each, the game goes on around it.
const MOST_HELD_FRAMES: u32 = 2;
/// Of the places that photos were taken from, this many are remembered.
const MOST_VIEWPOINTS: usize = 12;

#[derive(Debug, thiserror::Error)]
pub enum TrackError {
    /// Nothing has changed, and the next photo may do.
    #[error(transparent)]
    Unaligned(#[from] CalibrationError),
    #[error(transparent)]
    Detect(#[from] DetectError),
}

pub struct Tracker {
    table: TableKnowledge,
    placer: Placer,
    ahead: Ahead,
    thumbnail: Option<Thumbnail>,
    unit_tracker: UnitTracker,
}

impl Tracker {
    pub fn new(mut table: TableKnowledge) -> Self {
        let own = table.empty_calibration.get_or_insert_with(|| table.calibration.clone());
        let empty = table.empty.as_ref().map(|photo| Projection::new(own, &table.terrain).orthophoto(&photo.pixels));
        // Only an orthophoto of the same table can be compared.
        let empty = empty.filter(|_| own.size_in() == table.calibration.size_in());
        let (placer, ahead, thumbnail) = Default::default();
        Self { table, placer, ahead, thumbnail, unit_tracker: UnitTracker::new(empty) }
    }

    /// Every photo is then placed on that mapped table, if it can be.
    pub fn on_map(mut self, map: Option<Calibration>) -> Self {
        (self.placer.map, self.unit_tracker.map) = (map.clone(), map);
        self
    }

    /// Every photo is then one of those, or is placed among them.
    pub fn of_roll(&mut self, laid: Laid) {
        self.placer.roll = Some(laid);
    }

    /// Every later photo is lined up with the first, so that must not be a stray one. If the table is recognised in any
    /// of these, a photo in which it is not will be refused; otherwise the camera is taken to be where it was.
    pub fn preview(&mut self, mut photos: impl Iterator<Item = Arc<Photo>>) {
        let is_recognised =
            |photo: Arc<Photo>| self.table.calibration.for_photo(&photo).is_ok_and(|it| is_confirmed(&it));
        self.placer.must_recognise = !self.placer.has_begun() && photos.any(is_recognised);
    }

    /// Takes `photo` as showing the troops as they now stand, to carry on a saved game.
    pub fn recall(&mut self, photo: Photo, calibration: Calibration) {
        if calibration.size_in() == self.table.calibration.size_in() {
            let orthophoto = Arc::new(self.unit_tracker.orthophoto(&photo, &calibration, &self.table.terrain));
            (self.unit_tracker.clear, self.unit_tracker.last) = (Some(orthophoto.clone()), Some(orthophoto));
            self.unit_tracker.viewpoints = vec![calibration.clone()];
            self.unit_tracker.since_full_scan = FULL_SCAN_EVERY;
        }
        if calibration == self.table.calibration {
            self.placer.begin(calibration, &photo);
        }
    }

    /// Before each photo: all that the players have taught and said so far, and whom to tell how it goes.
    pub fn brief(&mut self, lessons: Vec<Exemplar>, roster: Roster, progress: Progress) {
        (self.table.lessons, self.unit_tracker.roster, self.table.progress) = (lessons, roster, progress);
    }

    /// `later` are the photos that wait behind it. `troops` must have every earlier update in them; if one could not be
    /// recorded, make a new tracker.
    pub fn observe(
        &mut self,
        photo: &Photo,
        later: Vec<Later>,
        troops: &Troops,
        terrain: &Terrain,
    ) -> Result<Update, TrackError> {
        if self.thumbnail.as_ref().is_some_and(|thumbnail| thumbnail.is_same(&photo.pixels))
            && self.unit_tracker.may_skip()
        {
            return Ok(Update {
                obstructed: self.unit_tracker.held_frames > 0,
                ..Update::nothing(&self.table.calibration)
            });
        }
        self.table.terrain.clone_from(terrain);
        let placed = self.ahead.take(photo, later, &mut self.placer, &self.table)?;
        let (calibration, scanned) = placed.inspect_err(|_| self.thumbnail = None)?;
        self.follow(photo, calibration, scanned, troops)
    }

    /// As [`Tracker::observe`], for a photo whose calibration is known.
    pub fn observe_placed(
        &mut self,
        photo: &Photo,
        calibration: Calibration,
        troops: &Troops,
    ) -> Result<Update, TrackError> {
        self.follow(photo, calibration, None, troops)
    }

    fn follow(
        &mut self,
        photo: &Photo,
        calibration: Calibration,
        scanned: Option<Scanned>,
        troops: &Troops,
    ) -> Result<Update, TrackError> {
        let before = std::mem::replace(&mut self.table.calibration, calibration);
        let (detector, later) = (PhotoDetector { photo, table: &self.table }, self.ahead.scanned());
        let seen = Seen { photo, table: &self.table, finds: scanned.map(|it| it.finds), later: &later };
        let update = self.unit_tracker.follow(seen, troops, &detector)?;
        self.thumbnail = Some(Thumbnail::of(&photo.pixels, &self.table.calibration));
        Ok(Update { camera_moved: before != self.table.calibration, ..update })
    }
}

/// A photo on its table.
pub(super) struct Seen<'a> {
    pub photo: &'a Photo,
    pub table: &'a TableKnowledge,
    /// If it has been scanned already.
    pub finds: Option<Vec<Detection>>,
    pub later: &'a [&'a Scanned],
}

/// All of the tracker but the camera and the detector.
pub(super) struct UnitTracker {
    pub roster: Roster,
    projection: Option<Projection>,
    empty: Option<Arc<Orthophoto>>,
    /// Every orthophoto is put in the light of this one: the empty table, else the first photo.
    daylight: Option<Arc<Orthophoto>>,
    /// The latest orthophoto with no arm in it, and the latest of all.
    clear: Option<Arc<Orthophoto>>,
    last: Option<Arc<Orthophoto>>,
    tracks: BTreeMap<PlaceKey, Track>,
    map: Option<Calibration>,
    /// The latest is that of `clear`.
    viewpoints: Vec<Calibration>,
    passed_over: Vec<Detection>,
    rescans: Vec<TablePoint>,
    held_frames: u32,
    since_full_scan: u32,
    full_scans_left: u32,
}

impl UnitTracker {
    pub fn new(empty: Option<Orthophoto>) -> Self {
        let empty = empty.map(Arc::new);
        Self {
            roster: Roster::new(),
            projection: None,
            daylight: empty.clone(),
            empty,
            clear: None,
            last: None,
            tracks: BTreeMap::new(),
            map: None,
            viewpoints: Vec::new(),
            passed_over: Vec::new(),
            rescans: Vec::new(),
            held_frames: 0,
            since_full_scan: 0,
            full_scans_left: IDLE_FULL_SCANS,
        }
    }

    fn may_skip(&mut self) -> bool {
        let is_due = self.since_full_scan.saturating_add(1) >= FULL_SCAN_EVERY && self.full_scans_left > 0;
        let skip = (!is_due && self.rescans.is_empty()) || self.held_frames > 0;
        self.since_full_scan = self.since_full_scan.saturating_add(skip.into());
        skip
    }

    fn orthophoto(&mut self, photo: &Photo, calibration: &Calibration, terrain: &Terrain) -> Orthophoto {
        self.projection.take_if(|known| !known.fits(calibration, terrain));
        let projection = self.projection.get_or_insert_with(|| Projection::new(calibration, terrain));
        let daylight = self.daylight.get_or_insert_with(|| Arc::new(projection.orthophoto(&photo.pixels)));
        projection.orthophoto(&photo.pixels).relit(daylight)
    }

    /// Unless the camera has moved, when everything tall has shifted and an arm cannot be told from that.
    fn find_arm(&self, now: &Orthophoto, changes: &Changes, size_in: [f64; 2], troops: &Troops) -> Option<Arm> {
        let earlier =
            self.last.as_deref().zip(self.daylight.as_deref()).filter(|_| self.held_frames < MOST_HELD_FRAMES)?;
        let arm = changes.find_arm(now, earlier.into(), size_in)?;
        let disturbed = troops.on_table().map(|unit| unit.base.footprint).filter(|it| changes.touches(*it));
        (!arm.is_leaning(size_in, &Vec::from_iter(disturbed.map(|it| it.at)))).then_some(arm)
    }

    fn with_tracks(&mut self, troops: &Troops, now: &Orthophoto, table: &TableKnowledge) -> Vec<(Unit, Track)> {
        let (picture, camera) = self.clear.as_deref().zip(self.viewpoints.last()).unwrap_or((now, &table.calibration));
        let with_track = |unit: &Unit| {
            let at = unit.base.footprint.at;
            let is_roofed = || table.terrain.pieces_at(at).any(|piece| piece.kind.is_roofed());
            (*unit, self.tracks.remove(&key(at)).unwrap_or_else(|| Track::of_unit(picture, camera, unit, is_roofed())))
        };
        troops.all().filter(|unit| unit.presence != Presence::Removed).map(with_track).collect()
    }

    pub fn follow(
        &mut self,
        Seen { photo, table, finds, later }: Seen,
        troops: &Troops,
        detector: &dyn Detector,
    ) -> Result<Update, DetectError> {
        let calibration = &table.calibration;
        let now = Arc::new(self.orthophoto(photo, calibration, &table.terrain));
        let changes = self.clear.as_ref().map(|clear| Changes::between(clear, &now, self.empty.as_deref()));
        let is_new_side = self
            .viewpoints
            .last()
            .is_some_and(|last| is_new_side(last.camera_position_in(), calibration.camera_position_in()));
        let arm = changes
            .as_ref()
            .filter(|_| !is_new_side)
            .and_then(|it| self.find_arm(&now, it, calibration.size_in(), troops));
        let is_due = self.since_full_scan.saturating_add(1) >= FULL_SCAN_EVERY && arm.is_none();
        let scan_all = is_due
            || is_new_side
            || changes.as_ref().is_none_or(|changes| changes.share_arrived() > FULL_SCAN_SHARE && arm.is_none());
        let whole_table = finds.map(Ok).or_else(|| scan_all.then(|| detector.scan())).transpose()?;
        let units = self.with_tracks(troops, &now, table);
        let observed = Observation {
            view: Viewpoint { calibration, terrain: &table.terrain, map: self.map.as_ref() },
            now: &now,
            empty: self.empty.as_deref(),
            ground: self.daylight.as_deref().filter(|_| self.empty.is_some() || changes.is_some()),
            before: self.clear.as_deref().zip(changes.as_ref()),
            arm: arm.as_ref(),
            is_new_side,
            earlier: &self.viewpoints,
            passed_over: &self.passed_over,
            later,
            ignored: troops.ignored(),
        };
        let mut association = Association::begin(observed, units, &self.roster);
        let found = whole_table.map_or_else(|| association.scan_changes(detector, &self.rescans), Ok)?;
        association.solve(found, detector)?;
        let conclusion = association.finish();

        let update = Update { obstructed: arm.is_some(), ..conclusion.update };
        let eventful =
            !update.appeared.is_empty() || update.changes.iter().any(|change| matches!(change, Change::Moved { .. }));
        self.full_scans_left =
            if eventful { IDLE_FULL_SCANS } else { self.full_scans_left.saturating_sub(scan_all.into()) };
        self.since_full_scan = if scan_all { 0 } else { self.since_full_scan.saturating_add(1) };
        self.held_frames = if update.obstructed { self.held_frames + 1 } else { 0 };
        self.tracks = conclusion.tracks;
        if !update.obstructed {
            (self.clear, self.passed_over, self.rescans) =
                (Some(now.clone()), conclusion.passed_over, conclusion.rescans);
            self.viewpoints.pop_if(|_| !is_new_side);
            self.viewpoints.drain(..self.viewpoints.len().saturating_sub(MOST_VIEWPOINTS - 1));
            self.viewpoints.push(calibration.clone());
        }
        self.last = Some(now);
        Ok(update)
    }
}
