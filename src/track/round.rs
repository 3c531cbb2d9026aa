//! One photo's reckoning: who stayed, who went where, who is hidden, who is gone and who is new.

use super::changes::{Arm, Changes};
use super::eyes::Eyes;
use super::matching::{Candidate, Matching};
use super::memory::{Memory, PlaceKey, SURE, key, turn_deg};
use super::patch::{Look, Place};
use super::plan::Plan;
use super::tracker::Update;
use crate::calib::Calibration;
use crate::detect::{DetectError, Detection};
use crate::measure::Ruler;
use crate::table::{Base, Change, Footprint, Presence, Unit};
use crate::units::TablePoint;
use std::collections::{BTreeMap, BTreeSet};

/// A smaller shift is never taken for a move.
const LEAST_MOVE_IN: f64 = 0.12;
/// Up to this a shift may be a poor fit, so the pictures must bear it out.
const POOR_FIT_IN: f64 = 0.35;
const LEAST_TURN_DEG: f64 = 10.0;
const SCAN_SPACING_IN: f64 = 0.8;
/// A missing unit may turn up elsewhere for this many frames; after that only in its own place.
const FRAMES_TO_RETURN: u32 = 2;
/// How far, and how like the unit, a change must be to earn a close look when the scan found nothing there.
const SEARCH_IN: f64 = 14.0;
const SEARCH_LOOK: f64 = 0.075;
const MOST_CLOSE_LOOKS: usize = 12;
const EDGE_IN: f64 = 3.0;
const LONG_MOVE_COST: f64 = 3.2;

#[derive(Clone, Copy)]
pub struct Views<'a> {
    pub now: &'a Plan,
    pub empty: Option<&'a Plan>,
    /// `None` for the first photo.
    pub changes: Option<&'a Changes>,
    pub arm: Option<&'a Arm>,
}

struct Followed {
    unit: Unit,
    memory: Memory,
    place: Place,
    /// A base found where it stood.
    confirmed: Option<Base>,
}

impl Followed {
    fn stays(&self) -> bool {
        let looks_it = matches!(self.place, Place::Same | Place::Alike) && self.memory.shows_unit;
        self.confirmed.is_some() || looks_it
    }
}

pub struct Round<'a> {
    views: Views<'a>,
    calibration: &'a Calibration,
    followed: Vec<Followed>,
    ignored: &'a [Footprint],
    /// The bases found where no unit stands, each with whether only a close look found it.
    arrivals: Vec<(Detection, bool)>,
}

pub struct Outcome {
    pub update: Update,
    pub memories: BTreeMap<PlaceKey, Memory>,
    pub unexplained: Vec<TablePoint>,
}

impl<'a> Round<'a> {
    pub fn begin(
        views: Views<'a>,
        units: Vec<(Unit, Memory)>,
        ignored: &'a [Footprint],
        calibration: &'a Calibration,
    ) -> Self {
        let standing: Vec<_> =
            units.iter().filter(|(unit, _)| unit.is_on_table()).map(|(unit, _)| unit.base.footprint).collect();
        let follow = |(unit, memory): (Unit, Memory)| {
            let own = unit.base.footprint;
            let is_near = |other: &&Footprint| {
                **other != own && other.at.distance_to(own.at) < own.outer_radius() + other.outer_radius() + 1.0
            };
            let noise = views.changes.map_or(0.0, |changes| changes.noise);
            let place = match memory
                .patch
                .judge(views.now, views.empty, noise, || standing.iter().filter(is_near).copied().collect())
            {
                // Put back exactly as it was.
                Place::Same if memory.shows_unit => Place::Same,
                _ if !unit.is_on_table() => Place::Empty,
                Place::Alike if views.arm.is_some_and(|arm| arm.covers(own)) => Place::Obscured,
                // The players have said that it is here, though it cannot be seen.
                Place::Empty if unit.held && !memory.shows_unit => Place::Obscured,
                place => place,
            };
            Followed { unit, memory, place, confirmed: None }
        };
        Self { views, calibration, followed: units.into_iter().map(follow).collect(), ignored, arrivals: Vec::new() }
    }

    /// Scans where something has arrived, where a unit's place is in doubt, and at `also`.
    pub fn scan_changes(&self, eyes: &dyn Eyes, also: &[TablePoint]) -> Result<Vec<Detection>, DetectError> {
        let changed =
            |it: &&Followed| self.views.changes.is_some_and(|changes| changes.touches(it.unit.base.footprint));
        let doubtful =
            self.followed.iter().filter(|it| matches!(it.place, Place::Alike | Place::Obscured)).filter(changed);
        let places =
            self.arrival_places().chain(also.iter().copied()).chain(doubtful.map(|it| it.unit.base.footprint.at));
        let squares: BTreeSet<_> =
            places.map(|at| [at.x, at.y].map(|inches| (inches / SCAN_SPACING_IN).round() as i32)).collect();
        let places: Vec<_> =
            squares.into_iter().map(|square| square.map(|index| f64::from(index) * SCAN_SPACING_IN).into()).collect();
        if places.is_empty() { Ok(Vec::new()) } else { eyes.scan_near(&places, 1.1 * SCAN_SPACING_IN) }
    }

    fn arrival_places(&self) -> impl Iterator<Item = TablePoint> {
        let [width, depth] = self.calibration.size_in();
        let in_play = move |at: &TablePoint| (0.0..width).contains(&at.x) && (0.0..depth).contains(&at.y);
        let in_view = |at: &TablePoint| self.views.arm.is_none_or(|arm| !arm.covers(Footprint::round(*at, 0.4)));
        self.views.changes.into_iter().flat_map(Changes::arrivals).filter(in_play).filter(in_view)
    }

    /// Sorts the bases found into those that are a unit standing still, and arrivals.
    pub fn take_in(&mut self, found: Vec<Detection>) {
        let mut elsewhere = Vec::new();
        for detection in found {
            let gap = |it: &Followed| it.unit.base.footprint.at.distance_to(detection.base.footprint.at);
            let here = self
                .followed
                .iter_mut()
                .filter(|it| it.confirmed.is_none() && overlap(&it.unit.base.footprint, &detection.base.footprint));
            let here = here.filter(|it| has_stayed(it, &detection.base, self.views.now));
            match here.min_by(|a, b| {
                (!a.unit.is_on_table(), gap(a))
                    .partial_cmp(&(!b.unit.is_on_table(), gap(b)))
                    .unwrap_or(std::cmp::Ordering::Equal)
            }) {
                Some(it) => it.confirmed = Some(detection.base),
                None => elsewhere.push(detection),
            }
        }
        for detection in elsewhere {
            self.admit(detection, false);
        }
    }

    /// No base stands on another: either the find is false, or the unit that stood there has gone.
    fn admit(&mut self, detection: Detection, faint: bool) {
        let footprint = detection.base.footprint;
        let under = |it: &Followed| it.unit.is_on_table() && overlap(&it.unit.base.footprint, &footprint);
        let is_certain = |it: &Followed| it.confirmed.is_some() || it.place == Place::Same || (faint && it.stays());
        if self.followed.iter().any(|it| under(it) && is_certain(it))
            || self.arrivals.iter().any(|(other, _)| overlap(&other.base.footprint, &footprint))
            || self.views.arm.is_some_and(|arm| arm.covers(footprint))
        {
            return;
        }
        self.followed.iter_mut().filter(|it| under(it)).for_each(|it| it.place = Place::Empty);
        self.arrivals.push((detection, faint));
    }

    pub fn finish(mut self, eyes: &dyn Eyes) -> Outcome {
        let (mut leavers, mut matching) = self.pair();
        let lost = leavers.iter().zip(&matching.went_to).filter(|(_, to)| to.is_none()).map(|(index, _)| *index);
        let lost: Vec<_> = lost
            .filter(|index| self.followed[*index].unit.is_on_table() && self.followed[*index].place == Place::Empty)
            .collect();
        if self.views.arm.is_none() && self.search_for(&lost, eyes) {
            (leavers, matching) = self.pair();
        }
        let unexplained = if lost.is_empty() { Vec::new() } else { self.lookalikes(&lost, 1.5 * SEARCH_LOOK) };
        let mut outcome = Outcome { update: Update::nothing(self.calibration), memories: BTreeMap::new(), unexplained };
        outcome.update.doubts =
            matching.doubts.iter().map(|pair| pair.map(|leaver| self.followed[leavers[leaver]].unit.id)).collect();
        let went_to: BTreeMap<_, _> =
            leavers.into_iter().zip(matching.went_to).filter_map(|(index, to)| Some((index, to?))).collect();

        let taken: BTreeSet<_> = went_to.values().copied().collect();
        for (index, (found, faint)) in self.arrivals.iter().enumerate() {
            let ignored = self.ignored.iter().any(|place| overlap(place, &found.base.footprint));
            if !taken.contains(&index) && !faint && !ignored && self.views.arm.is_none() {
                outcome.update.appeared.push(found.base);
                outcome.memories.insert(key(found.base.footprint.at), Memory::of_newcomer(self.views.now, found));
            }
        }
        let ruler = Ruler::new(Some(self.calibration));
        for (index, mut it) in std::mem::take(&mut self.followed).into_iter().enumerate() {
            let (unit, mut at) = (it.unit.id, it.unit.base.footprint.at);
            let changes = &mut outcome.update.changes;
            if let Some(&arrival) = went_to.get(&index) {
                let base = self.arrivals[arrival].0.base;
                changes.push(Change::Moved { unit, from: at, base, distance: ruler.centres(&it.unit.base, &base) });
                (it.memory, at) = (Memory::of_base(self.views.now, &base), base.footprint.at);
            } else {
                changes.extend(self.presence(&mut it));
                if let Some(base) = self.refinement(&mut it) {
                    changes.push(Change::Refined { unit, base });
                    at = base.footprint.at;
                }
            }
            outcome.memories.insert(key(at), it.memory);
        }
        outcome
    }

    /// The units that may have moved, by their places in `followed`, and where each went.
    fn pair(&self) -> (Vec<usize>, Matching) {
        let leaver = |(index, it): (usize, &Followed)| {
            let reluctance = match (it.unit.presence, it.place) {
                _ if it.stays() => return None,
                (Presence::Missing, _) if it.memory.frames_missing > FRAMES_TO_RETURN => return None,
                (Presence::Missing, _) => 2.5,
                (_, Place::Empty) => 0.0,
                _ if self.views.arm.is_some() => return None,
                (Presence::Seen, _) => 1.5,
                _ => 2.0,
            };
            Some((index, Candidate { footprint: it.unit.base.footprint, look: it.memory.look, reluctance }))
        };
        let (indices, leavers): (Vec<_>, Vec<_>) = self.followed.iter().enumerate().filter_map(leaver).unzip();
        let arrival = |(found, faint): &(Detection, bool)| {
            let footprint = found.base.footprint;
            Candidate {
                footprint,
                look: Look::of(self.views.now, footprint),
                reluctance: if *faint { 1.0 } else { 0.0 },
            }
        };
        let arrivals: Vec<_> = self.arrivals.iter().map(arrival).collect();
        // A base that was there in the last photo too can only be a unit that was already missing by then.
        let is_fresh = |index: usize| self.views.changes.is_some_and(|it| it.touches(arrivals[index].footprint));
        let mut matching = Matching::none(leavers.len());
        matching.extend(&leavers, &arrivals, |_| true, is_fresh, f64::INFINITY);

        let is_missing = |leaver: usize| !self.followed[indices[leaver]].unit.is_on_table();
        let overlooked: Vec<_> = leavers.iter().map(|leaver| Candidate { reluctance: 0.5, ..*leaver }).collect();
        matching.extend(&overlooked, &arrivals, is_missing, |index| !is_fresh(index), f64::INFINITY);

        // Reinforcements come on at an edge. Elsewhere a lost unit's double is that unit, however far it has come.
        let [width, depth] = self.calibration.size_in();
        let is_inland = |index: usize| {
            let (TablePoint { x, y }, (found, _)) = (arrivals[index].footprint.at, &self.arrivals[index]);
            is_fresh(index) && found.confidence >= SURE && x.min(y).min(width - x).min(depth - y) > EDGE_IN
        };
        matching.extend(&leavers, &arrivals, |leaver| leavers[leaver].reluctance == 0.0, is_inland, LONG_MOVE_COST);
        (indices, matching)
    }

    /// Before a unit is given up, looks closely at each change that resembles it. True if that found anything.
    fn search_for(&mut self, lost: &[usize], eyes: &dyn Eyes) -> bool {
        let known = self.arrivals.len();
        for at in self.lookalikes(lost, SEARCH_LOOK).into_iter().take(MOST_CLOSE_LOOKS.min(2 * lost.len())) {
            if let Some(found) = eyes.look_closely(at) {
                self.admit(found, true);
            }
        }
        self.arrivals.len() > known
    }

    /// New things that no base accounts for and that look like one of these units, the most alike first.
    fn lookalikes(&self, lost: &[usize], limit: f64) -> Vec<TablePoint> {
        let standing = self.followed.iter().filter(|it| it.stays()).map(|it| it.unit.base.footprint);
        let bases: Vec<_> = standing.chain(self.arrivals.iter().map(|(found, _)| found.base.footprint)).collect();
        let likeness = |at: TablePoint| {
            let near = lost
                .iter()
                .map(|index| &self.followed[*index])
                .filter(|it| it.unit.base.footprint.at.distance_to(at) < SEARCH_IN);
            let distances = near.take(MOST_CLOSE_LOOKS).filter_map(|it| {
                let there = Footprint::round(at, 2.0 * it.unit.base.footprint.inner_radius());
                if bases.iter().any(|base| overlap(base, &there)) {
                    return None;
                }
                Some(it.memory.look?.distance_to(&Look::of(self.views.now, there)?))
            });
            distances.reduce(f64::min).filter(|distance| *distance < limit).map(|distance| (distance, at))
        };
        let mut alike: Vec<_> = self.arrival_places().filter_map(likeness).collect();
        alike.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut places: Vec<TablePoint> = Vec::new();
        for (_, at) in alike {
            if places.len() < 2 * MOST_CLOSE_LOOKS && places.iter().all(|place| place.distance_to(at) > 0.75) {
                places.push(at);
            }
        }
        places
    }

    /// For a unit that did not move.
    fn presence(&self, it: &mut Followed) -> Option<Change> {
        let unit = it.unit.id;
        match (it.unit.presence, it.place) {
            (presence, _) if it.stays() => {
                it.memory.frames_missing = 0;
                (presence != Presence::Seen).then_some(Change::Shown { unit })
            }
            (Presence::Missing, _) => {
                it.memory.frames_missing = it.memory.frames_missing.saturating_add(self.views.arm.is_none().into());
                None
            }
            // It may be in the hand.
            (_, Place::Empty) if self.views.arm.is_none() => {
                it.memory.frames_missing = 1;
                Some(if it.memory.unproven && !it.unit.held {
                    Change::Withdrawn { unit }
                } else {
                    Change::Missing { unit }
                })
            }
            (presence, _) => (presence == Presence::Seen).then_some(Change::Hidden { unit }),
        }
    }

    fn refinement(&self, it: &mut Followed) -> Option<Base> {
        let known = it.unit.base;
        let clear_view = self.views.arm.is_none();
        if it.stays()
            && clear_view
            && (it.confirmed.is_some() || it.place == Place::Alike && self.views.empty.is_some())
        {
            it.memory.refresh(self.views.now, known.footprint);
        }
        let found = it.confirmed.filter(|_| clear_view && !it.unit.held)?;
        if it.place != Place::Same
            && turn_deg(&known.footprint, &found.footprint).abs() > LEAST_TURN_DEG.max(3.0 * found.spread.angle_deg)
        {
            it.memory = Memory::of_base(self.views.now, &found);
            return Some(found);
        }
        let agrees = known.footprint.at.distance_to(found.footprint.at) <= least_move(&known, &found);
        agrees.then(|| it.memory.refine(&known, &found))?
    }
}

/// Whether a base found on a unit's place is that unit, unmoved.
fn has_stayed(it: &Followed, found: &Base, now: &Plan) -> bool {
    let known = &it.unit.base;
    let shift = known.footprint.at.distance_to(found.footprint.at);
    let similar = (known.footprint.outer_radius() / found.footprint.outer_radius()).ln().abs() < 0.2;
    let fits_better_unmoved = || {
        it.memory.patch.unlike(now, known.footprint)
            < it.memory.patch.unlike(now, found.footprint).map(|unlike| 0.85 * unlike)
    };
    match it.place {
        Place::Same => it.memory.shows_unit || shift <= POOR_FIT_IN,
        // Another unit may have stepped into a dead man's place.
        _ if !it.unit.is_on_table() => {
            shift <= LEAST_MOVE_IN && similar && it.memory.frames_missing <= FRAMES_TO_RETURN
        }
        Place::Alike if it.unit.held => true,
        _ if it.unit.held => shift <= POOR_FIT_IN,
        Place::Alike if shift <= least_move(known, found) => true,
        _ => similar && shift <= least_move(known, found) || shift <= POOR_FIT_IN && fits_better_unmoved(),
    }
}

fn least_move(known: &Base, found: &Base) -> f64 {
    (3.5 * known.spread.centre_in.hypot(found.spread.centre_in)).clamp(LEAST_MOVE_IN, POOR_FIT_IN)
}

/// By more than two bases that touch could seem to.
fn overlap(a: &Footprint, b: &Footprint) -> bool {
    let (dx, dy, reach) = (a.at.x - b.at.x, a.at.y - b.at.y, a.size_in[0] + a.size_in[1] + b.size_in[0] + b.size_in[1]);
    let core = |it: &Footprint| Footprint { size_in: it.size_in.map(|side| 0.7 * side), ..*it };
    4.0 * (dx * dx + dy * dy) < reach * reach && core(a).gap_to(&core(b)) == 0.0
}
