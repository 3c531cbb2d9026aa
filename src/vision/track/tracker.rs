//! The stages that each photo goes through.

use super::association::{Association, Observation, Rescans};
use super::changes::Changes;
use super::detector::{Detector, PhotoDetector};
use super::history::{PlaceKey, Track, key};
use super::orthophoto::{Orthophoto, Projection};
use super::rest::Thumbnail;
use super::roster::Roster;
use super::update::Update;
use crate::table::{Change, Exemplar, Presence, Terrain, Troops, Unit};
use crate::vision::calib::{Aligner, Calibration, CalibrationError, Warning};
use crate::vision::detect::{DetectError, Progress, TableKnowledge};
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
/// From a viewpoint this far away everything tall has shifted, and an arm cannot be told from that.
const NEW_VIEWPOINT_IN: f64 = 4.0;
/// For a close-up, this share of the camera's height is enough.
const NEW_VIEWPOINT_SHARE: f64 = 0.12;

#[derive(Debug, thiserror::Error)]
pub enum TrackError {
    /// Nothing has changed, and the next photo may do.
    #[error(transparent)]
    Unaligned(#[from] CalibrationError),
    #[error(transparent)]
    Detect(#[from] DetectError),
}

/// A photo that is decoded only if it is needed.
pub type Later = Box<dyn FnOnce() -> Option<Arc<Photo>> + Send>;

pub struct Tracker {
    table: TableKnowledge,
    map: Option<Calibration>,
    aligner: Option<Aligner>,
    thumbnail: Option<Thumbnail>,
    must_recognise: bool,
    /// How many of the photos to come have been scouted.
    scouted: usize,
    unit_tracker: UnitTracker,
}

impl Tracker {
    pub fn new(mut table: TableKnowledge) -> Self {
        let own = table.empty_calibration.get_or_insert_with(|| table.calibration.clone());
        let empty = table.empty.as_ref().map(|photo| Projection::new(own, &table.terrain).orthophoto(&photo.pixels));
        // Only an orthophoto of the same table can be compared.
        let empty = empty.filter(|_| own.size_in() == table.calibration.size_in());
        Self {
            table,
            map: None,
            aligner: None,
            thumbnail: None,
            must_recognise: false,
            scouted: 0,
            unit_tracker: UnitTracker::new(empty),
        }
    }

    /// Every photo is then placed on that mapped table, if it can be.
    pub fn on_map(self, map: Option<Calibration>) -> Self {
        Self { map, ..self }
    }

    fn aligner_from(&self, calibration: Calibration, photo: &Photo) -> Aligner {
        Aligner::new(calibration, photo).on_map(self.map.clone())
    }

    /// Every later photo is lined up with the first, so that must not be a stray one. If the table is recognised in any
    /// of these, a photo in which it is not will be refused; otherwise the camera is taken to be where it was.
    pub fn preview(&mut self, mut photos: impl Iterator<Item = Arc<Photo>>) {
        let is_recognised =
            |photo: Arc<Photo>| self.table.calibration.for_photo(&photo).is_ok_and(|it| is_confirmed(&it));
        self.must_recognise = self.aligner.is_none() && photos.any(is_recognised);
    }

    /// As [`Tracker::observe`]. A photo that shares no ground with those before it may share some with the `later`.
    pub fn observe_before(
        &mut self,
        photo: &Photo,
        later: Vec<Later>,
        troops: &Troops,
        terrain: &Terrain,
    ) -> Result<Update, TrackError> {
        self.scouted = self.scouted.saturating_sub(1);
        match self.observe(photo, troops, terrain) {
            Err(TrackError::Unaligned(_)) if later.len() > self.scouted => {
                let known = std::mem::replace(&mut self.scouted, later.len());
                later.into_iter().skip(known).filter_map(|open| open()).for_each(|photo| self.scout(&photo));
                self.observe(photo, troops, terrain)
            }
            observed => observed,
        }
    }

    /// Learns the ground in a photo that is still to come.
    fn scout(&mut self, photo: &Photo) {
        match &mut self.aligner {
            Some(aligner) => aligner.scout(photo),
            None => {
                let found = self.table.calibration.for_photo(photo).ok().filter(is_confirmed);
                self.aligner = found.map(|calibration| self.aligner_from(calibration, photo));
            }
        }
    }

    /// Takes `photo` as showing the troops as they now stand, to carry on a saved game.
    pub fn recall(&mut self, photo: Photo, calibration: Calibration) {
        if calibration.size_in() == self.table.calibration.size_in() {
            let orthophoto = Arc::new(self.unit_tracker.orthophoto(&photo, &calibration, &self.table.terrain));
            (self.unit_tracker.clear, self.unit_tracker.last) = (Some(orthophoto.clone()), Some(orthophoto));
            self.unit_tracker.since_full_scan = FULL_SCAN_EVERY;
        }
        if calibration == self.table.calibration {
            self.aligner = Some(self.aligner_from(calibration, &photo));
        }
    }

    /// Before each photo: all that the players have taught and said so far, and whom to tell how it goes.
    pub fn brief(&mut self, lessons: Vec<Exemplar>, roster: Roster, progress: Progress) {
        (self.table.lessons, self.unit_tracker.roster, self.table.progress) = (lessons, roster, progress);
    }

    /// `troops` must have every earlier update in them; if one could not be recorded, make a new tracker.
    pub fn observe(&mut self, photo: &Photo, troops: &Troops, terrain: &Terrain) -> Result<Update, TrackError> {
        if self.thumbnail.as_ref().is_some_and(|thumbnail| thumbnail.is_same(&photo.pixels))
            && self.unit_tracker.may_skip()
        {
            return Ok(Update {
                obstructed: self.unit_tracker.held_frames > 0,
                ..Update::nothing(&self.table.calibration)
            });
        }
        let calibration = match &mut self.aligner {
            Some(aligner) => aligner.align(photo).inspect_err(|_| self.thumbnail = None)?,
            None => {
                let calibration = self.map.as_ref().unwrap_or(&self.table.calibration).for_photo(photo)?;
                if self.must_recognise && !is_confirmed(&calibration) {
                    return Err(CalibrationError::TableUnseen.into());
                }
                self.aligner = Some(self.aligner_from(calibration.clone(), photo));
                calibration
            }
        };
        self.observe_placed(photo, calibration, troops, terrain)
    }

    /// As [`Tracker::observe`], for a photo whose calibration is known.
    pub fn observe_placed(
        &mut self,
        photo: &Photo,
        calibration: Calibration,
        troops: &Troops,
        terrain: &Terrain,
    ) -> Result<Update, TrackError> {
        let before = std::mem::replace(&mut self.table.calibration, calibration);
        self.table.terrain.clone_from(terrain);
        let detector = PhotoDetector { photo, table: &self.table };
        let update = self.unit_tracker.follow(photo, &before, &self.table, troops, &detector)?;
        self.thumbnail = Some(Thumbnail::of(&photo.pixels, &self.table.calibration));
        Ok(update)
    }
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
    is_hand_held: bool,
    shown_before: Vec<bool>,
    rescans: Rescans,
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
            is_hand_held: false,
            shown_before: Vec::new(),
            rescans: Rescans::default(),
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

    /// `before` is the calibration of the photo before, and `table` has this one's.
    pub fn follow(
        &mut self,
        photo: &Photo,
        before: &Calibration,
        table: &TableKnowledge,
        troops: &Troops,
        detector: &dyn Detector,
    ) -> Result<Update, DetectError> {
        let calibration = &table.calibration;
        let now = Arc::new(self.orthophoto(photo, calibration, &table.terrain));
        let changes = self.clear.as_ref().map(|clear| Changes::between(clear, &now, self.empty.as_deref()));
        let (from, to) = (before.camera_position_in(), calibration.camera_position_in());
        let near_in = NEW_VIEWPOINT_IN.min(NEW_VIEWPOINT_SHARE * to[2]);
        let same_viewpoint = (0..3).all(|axis| (from[axis] - to[axis]).abs() < near_in);
        let earlier = self
            .last
            .as_deref()
            .zip(self.daylight.as_deref())
            .filter(|_| same_viewpoint && self.held_frames < MOST_HELD_FRAMES);
        let arm = changes.as_ref().zip(earlier).and_then(|(changes, earlier)| {
            let arm = changes.find_arm(&now, earlier.into(), calibration.size_in())?;
            let disturbed = troops.on_table().map(|unit| unit.base.footprint).filter(|it| changes.touches(*it));
            (!arm.is_leaning(calibration.size_in(), &Vec::from_iter(disturbed.map(|it| it.at)))).then_some(arm)
        });
        let is_due = self.since_full_scan.saturating_add(1) >= FULL_SCAN_EVERY && arm.is_none();
        let scan_all = is_due
            || !same_viewpoint
            || changes.as_ref().is_none_or(|changes| changes.share_arrived() > FULL_SCAN_SHARE && arm.is_none());
        let whole_table = scan_all.then(|| detector.scan()).transpose()?;
        let is_new_side = !same_viewpoint && self.clear.is_some();
        self.is_hand_held |= is_new_side;
        self.shown_before.resize(now.cells.len(), false);
        for (shown, cell) in self.shown_before.iter_mut().zip(self.last.iter().flat_map(|last| &last.cells)) {
            *shown |= !cell[0].is_nan();
        }
        let observed = Observation {
            is_new_side,
            is_hand_held: self.is_hand_held,
            shown_before: &self.shown_before,
            terrain: &table.terrain,
            roster: &self.roster,
            now: &now,
            empty: self.empty.as_deref(),
            ground: self.daylight.as_deref().filter(|_| self.empty.is_some() || changes.is_some()),
            before: self.clear.as_deref().zip(changes.as_ref()),
            arm: arm.as_ref(),
        };

        let units = troops.all().filter(|unit| unit.presence != Presence::Removed);
        let mut known = std::mem::take(&mut self.tracks);
        let with_track = |unit: &Unit| {
            let at = unit.base.footprint.at;
            let is_roofed = || table.terrain.pieces_at(at).any(|piece| piece.kind.is_roofed());
            (
                *unit,
                known
                    .remove(&key(at))
                    .unwrap_or_else(|| Track::of_unit(self.clear.as_ref().unwrap_or(&now), unit, is_roofed())),
            )
        };
        let mut association =
            Association::begin(observed, units.map(with_track).collect(), troops.ignored(), calibration);

        if is_new_side {
            association.look_from_new_side();
        }
        association.take_in(whole_table.map_or_else(|| association.scan_changes(detector, &self.rescans), Ok)?);
        if is_new_side {
            association.look_for_the_rest(detector);
        }
        let conclusion = association.finish(detector, &self.rescans);

        let update = Update { camera_moved: before != calibration, obstructed: arm.is_some(), ..conclusion.update };
        let eventful =
            !update.appeared.is_empty() || update.changes.iter().any(|change| matches!(change, Change::Moved { .. }));
        self.full_scans_left =
            if eventful { IDLE_FULL_SCANS } else { self.full_scans_left.saturating_sub(scan_all.into()) };
        self.since_full_scan = if scan_all { 0 } else { self.since_full_scan.saturating_add(1) };
        self.held_frames = if update.obstructed { self.held_frames + 1 } else { 0 };
        self.tracks = conclusion.tracks;
        if !update.obstructed {
            (self.clear, self.rescans) = (Some(now.clone()), conclusion.rescans);
        }
        self.last = Some(now);
        Ok(update)
    }
}

fn is_confirmed(calibration: &Calibration) -> bool {
    !calibration.warnings().contains(&Warning::Unconfirmed)
}
