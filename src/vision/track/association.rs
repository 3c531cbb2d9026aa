//! Begins to tie one photo to the known units: how each unit's place looks now, and where to scan.

use super::changes::{Arm, Changes};
use super::detector::Detector;
use super::history::Track;
use super::orthophoto::Orthophoto;
use super::patch::PlaceState;
use super::roster::Roster;
use crate::table::{Base, Footprint, Presence, Terrain, Unit};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::{DetectError, Detection};

/// A smaller shift is never taken for a move.
pub const LEAST_MOVE_IN: f64 = 0.12;
/// Up to this a shift may be a poor fit, so the pictures must bear it out.
pub const POOR_FIT_IN: f64 = 0.35;
/// A base's centre is this near to some block that it has changed.
const SCAN_REACH_IN: f64 = 0.6;
/// A missing unit may turn up elsewhere for this many frames; after that only in its own place.
const FRAMES_TO_RETURN: u32 = 2;

#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub now: &'a Orthophoto,
    pub empty: Option<&'a Orthophoto>,
    /// The empty table, else the first photo unless this is it.
    pub ground: Option<&'a Orthophoto>,
    /// The last photo with no arm in it, and what has changed since.
    pub before: Option<(&'a Orthophoto, &'a Changes)>,
    pub arm: Option<&'a Arm>,
    /// It was taken from another place than the last photo.
    pub is_new_side: bool,
    /// The camera has been elsewhere before, so it may show only a part of the game.
    pub is_hand_held: bool,
    /// For each cell, whether any earlier photo showed it.
    pub shown_before: &'a [bool],
    pub terrain: &'a Terrain,
    pub roster: &'a Roster,
}

impl Observation<'_> {
    pub fn is_new_ground(&self, footprint: Footprint) -> bool {
        self.now.grid.under(footprint, 0.0).any(|cell| self.shown_before.get(cell) != Some(&true))
    }

    fn changes(&self) -> Option<&Changes> {
        self.before.map(|(_, changes)| changes)
    }
}

pub struct TrackedUnit {
    pub unit: Unit,
    pub track: Track,
    pub place: PlaceState,
    /// A base found where it stood.
    pub confirmed: Option<Base>,
    /// From a new side: nothing known stands between its place and the camera.
    pub should_show: bool,
}

impl TrackedUnit {
    pub fn may_return(&self) -> bool {
        self.unit.is_on_table() || self.track.frames_missing <= FRAMES_TO_RETURN
    }

    pub fn stays(&self) -> bool {
        let looks_it = matches!(self.place, PlaceState::Same | PlaceState::Alike) && self.track.shows_unit;
        self.confirmed.is_some() || looks_it
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Sure,
    /// It may be a die or a token, so it is a new unit only once it has been found twice.
    Doubtful,
    /// It may be a shadow or scenery, so it is never a new unit.
    Faint,
}

pub struct Arrival {
    pub found: Detection,
    pub evidence: Evidence,
    pub is_ruled_out: bool,
    /// It was not there in the last photo.
    pub is_fresh: bool,
}

pub struct Association<'a> {
    pub observed: Observation<'a>,
    pub calibration: &'a Calibration,
    pub tracked: Vec<TrackedUnit>,
    pub ignored: &'a [Footprint],
    pub arrivals: Vec<Arrival>,
}

/// Places to scan in the next photo, whether or not they change.
#[derive(Default)]
pub struct Rescans {
    /// Where a missing unit may be standing undetected.
    pub lookalikes: Vec<TablePoint>,
    /// Doubtful finds, which become units if they are found again.
    pub on_trial: Vec<TablePoint>,
}

impl Rescans {
    pub fn is_empty(&self) -> bool {
        self.lookalikes.is_empty() && self.on_trial.is_empty()
    }
}

impl<'a> Association<'a> {
    pub fn begin(
        observed: Observation<'a>,
        units: Vec<(Unit, Track)>,
        ignored: &'a [Footprint],
        calibration: &'a Calibration,
    ) -> Self {
        let standing: Vec<_> =
            units.iter().filter(|(unit, _)| unit.is_on_table()).map(|(unit, _)| unit.base.footprint).collect();
        let follow = |(unit, mut track): (Unit, Track)| {
            // It was given up, and the players have said that it is still there.
            if unit.presence == Presence::Hidden && track.frames_missing > 0 {
                (track.shows_unit, track.frames_missing) = (false, 0);
            }
            let own = unit.base.footprint;
            let is_near = |other: &&Footprint| {
                **other != own && other.at.distance_to(own.at) < own.outer_radius() + other.outer_radius() + 1.0
            };
            let noise = observed.changes().map_or(0.0, |changes| changes.noise);
            let place = match track
                .patch
                .judge(observed.now, observed.empty, noise, || standing.iter().filter(is_near).copied().collect())
            {
                // Put back exactly as it was.
                PlaceState::Same if track.shows_unit => PlaceState::Same,
                _ if !unit.is_on_table() => PlaceState::Empty,
                PlaceState::Alike if observed.arm.is_some_and(|arm| arm.covers(own)) => PlaceState::Obscured,
                // The players have said that it is here, though it cannot be seen.
                PlaceState::Empty if unit.held && !track.shows_unit => PlaceState::Obscured,
                place => place,
            };
            TrackedUnit { unit, track, place, confirmed: None, should_show: false }
        };
        Self { observed, calibration, tracked: units.into_iter().map(follow).collect(), ignored, arrivals: Vec::new() }
    }

    /// Scans where something has arrived, where a unit's place is in doubt, and at the `rescans`.
    pub fn scan_changes(&self, detector: &dyn Detector, rescans: &Rescans) -> Result<Vec<Detection>, DetectError> {
        let changed =
            |it: &&TrackedUnit| self.observed.changes().is_some_and(|changes| changes.touches(it.unit.base.footprint));
        let doubtful = self
            .tracked
            .iter()
            .filter(|it| matches!(it.place, PlaceState::Alike | PlaceState::Obscured))
            .filter(changed);
        let unsure = rescans
            .lookalikes
            .iter()
            .chain(&rescans.on_trial)
            .copied()
            .chain(doubtful.map(|it| it.unit.base.footprint.at));
        let around = |at: TablePoint| Footprint::round(at, 2.0 * SCAN_REACH_IN).outline(6).into_iter().chain([at]);
        let places: Vec<_> = self.arrival_places().chain(unsure.flat_map(around)).collect();
        if places.is_empty() { Ok(Vec::new()) } else { detector.scan_near(&places, SCAN_REACH_IN) }
    }

    pub fn arrival_places(&self) -> impl Iterator<Item = TablePoint> {
        let [width, depth] = self.calibration.size_in();
        let in_play = move |at: &TablePoint| (0.0..width).contains(&at.x) && (0.0..depth).contains(&at.y);
        let in_view = |at: &TablePoint| self.observed.arm.is_none_or(|arm| !arm.covers(Footprint::round(*at, 0.4)));
        self.observed.changes().into_iter().flat_map(Changes::arrivals).filter(in_play).filter(in_view)
    }
}

pub fn least_move(known: &Base, found: &Base) -> f64 {
    (3.5 * known.spread.centre_in.hypot(found.spread.centre_in)).clamp(LEAST_MOVE_IN, POOR_FIT_IN)
}

/// By more than two bases that touch could seem to.
pub fn overlap(a: &Footprint, b: &Footprint) -> bool {
    let (dx, dy, reach) = (a.at.x - b.at.x, a.at.y - b.at.y, a.size_in[0] + a.size_in[1] + b.size_in[0] + b.size_in[1]);
    let core = |it: &Footprint| Footprint { size_in: it.size_in.map(|side| 0.7 * side), ..*it };
    4.0 * (dx * dx + dy * dy) < reach * reach && core(a).gap_to(&core(b)) == 0.0
}
