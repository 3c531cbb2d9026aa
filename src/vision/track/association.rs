//! One photo's reckoning: who stayed, who went where, who is hidden, who is gone and who is new.

use super::arrivals::{Arrival, Evidence};
use super::changes::{Arm, Changes};
use super::detector::Eyes;
use super::history::{Memory, PlaceKey, key, turn_deg};
use super::orthophoto::Plan;
use super::patch::Place;
use super::tracker::Update;
use crate::measure::Ruler;
use crate::table::{Base, Change, Footprint, Presence, Unit};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::{DetectError, Detection};
use std::collections::{BTreeMap, BTreeSet};

/// A smaller shift is never taken for a move.
const LEAST_MOVE_IN: f64 = 0.12;
/// Up to this a shift may be a poor fit, so the pictures must bear it out.
const POOR_FIT_IN: f64 = 0.35;
const LEAST_TURN_DEG: f64 = 10.0;
const SCAN_SPACING_IN: f64 = 0.8;
/// A missing unit may turn up elsewhere for this many frames; after that only in its own place.
pub const FRAMES_TO_RETURN: u32 = 2;

#[derive(Clone, Copy)]
pub struct Views<'a> {
    pub now: &'a Plan,
    pub empty: Option<&'a Plan>,
    /// The empty table, else the first photo unless this is it.
    pub ground: Option<&'a Plan>,
    /// The last photo with no arm in it, and what has changed since.
    pub before: Option<(&'a Plan, &'a Changes)>,
    pub arm: Option<&'a Arm>,
    /// A find with less confidence than this may not be a base.
    pub sure: f32,
}

impl Views<'_> {
    fn changes(&self) -> Option<&Changes> {
        self.before.map(|(_, changes)| changes)
    }
}

pub struct Followed {
    pub unit: Unit,
    pub memory: Memory,
    pub place: Place,
    /// A base found where it stood.
    pub confirmed: Option<Base>,
}

impl Followed {
    pub fn stays(&self) -> bool {
        let looks_it = matches!(self.place, Place::Same | Place::Alike) && self.memory.shows_unit;
        self.confirmed.is_some() || looks_it
    }
}

pub struct Round<'a> {
    pub views: Views<'a>,
    pub calibration: &'a Calibration,
    pub followed: Vec<Followed>,
    pub ignored: &'a [Footprint],
    pub arrivals: Vec<Arrival>,
}

pub struct Outcome {
    pub update: Update,
    pub memories: BTreeMap<PlaceKey, Memory>,
    pub leads: Leads,
}

/// Places to scan in the next photo, whether or not they change.
#[derive(Default)]
pub struct Leads {
    /// Where a missing unit may be standing undetected.
    lookalikes: Vec<TablePoint>,
    /// Doubtful finds, which become units if they are found again.
    on_trial: Vec<TablePoint>,
}

impl Leads {
    pub fn is_empty(&self) -> bool {
        self.lookalikes.is_empty() && self.on_trial.is_empty()
    }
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
        let follow = |(unit, mut memory): (Unit, Memory)| {
            // It was given up, and the players have said that it is still there.
            if unit.presence == Presence::Hidden && memory.frames_missing > 0 {
                (memory.shows_unit, memory.frames_missing) = (false, 0);
            }
            let own = unit.base.footprint;
            let is_near = |other: &&Footprint| {
                **other != own && other.at.distance_to(own.at) < own.outer_radius() + other.outer_radius() + 1.0
            };
            let noise = views.changes().map_or(0.0, |changes| changes.noise);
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

    /// Scans where something has arrived, where a unit's place is in doubt, and at the leads.
    pub fn scan_changes(&self, eyes: &dyn Eyes, leads: &Leads) -> Result<Vec<Detection>, DetectError> {
        let changed =
            |it: &&Followed| self.views.changes().is_some_and(|changes| changes.touches(it.unit.base.footprint));
        let doubtful =
            self.followed.iter().filter(|it| matches!(it.place, Place::Alike | Place::Obscured)).filter(changed);
        let places = self
            .arrival_places()
            .chain(leads.lookalikes.iter().chain(&leads.on_trial).copied())
            .chain(doubtful.map(|it| it.unit.base.footprint.at));
        let squares: BTreeSet<_> =
            places.map(|at| [at.x, at.y].map(|inches| (inches / SCAN_SPACING_IN).round() as i32)).collect();
        let places: Vec<_> =
            squares.into_iter().map(|square| square.map(|index| f64::from(index) * SCAN_SPACING_IN).into()).collect();
        if places.is_empty() { Ok(Vec::new()) } else { eyes.scan_near(&places, 1.1 * SCAN_SPACING_IN) }
    }

    pub fn arrival_places(&self) -> impl Iterator<Item = TablePoint> {
        let [width, depth] = self.calibration.size_in();
        let in_play = move |at: &TablePoint| (0.0..width).contains(&at.x) && (0.0..depth).contains(&at.y);
        let in_view = |at: &TablePoint| self.views.arm.is_none_or(|arm| !arm.covers(Footprint::round(*at, 0.4)));
        self.views.changes().into_iter().flat_map(Changes::arrivals).filter(in_play).filter(in_view)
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
                Some(it) => {
                    it.confirmed = Some(detection.base);
                    it.memory.unproven &= detection.confidence < self.views.sure;
                }
                None => elsewhere.push(detection),
            }
        }
        for detection in elsewhere {
            self.admit(detection, false);
        }
    }

    pub fn finish(mut self, eyes: &dyn Eyes, leads: &Leads) -> Outcome {
        let (mut leavers, mut matching) = self.pair();
        let has_left =
            |index: &usize| self.followed[*index].unit.is_on_table() && self.followed[*index].place == Place::Empty;
        let unpaired = leavers.iter().zip(&matching.went_to).filter(|(_, to)| to.is_none()).map(|(index, _)| *index);
        let lost: Vec<_> = unpaired.filter(has_left).collect();
        let left: Vec<_> = lost.iter().copied().chain(leavers.iter().copied().filter(has_left)).collect();
        if self.views.arm.is_none() && !lost.is_empty() && self.search_for(&left, lost.len(), eyes) {
            (leavers, matching) = self.pair();
        }
        let (update, lookalikes) = (Update::nothing(self.calibration), self.lookalikes(&lost));
        let mut outcome =
            Outcome { update, memories: BTreeMap::new(), leads: Leads { lookalikes, on_trial: Vec::new() } };
        outcome.update.doubts =
            matching.doubts.iter().map(|pair| pair.map(|leaver| self.followed[leavers[leaver]].unit.id)).collect();
        let went_to: BTreeMap<_, _> =
            leavers.into_iter().zip(matching.went_to).filter_map(|(index, to)| Some((index, to?))).collect();

        let taken: BTreeSet<_> = went_to.values().copied().collect();
        let spare =
            self.arrivals.iter().enumerate().filter(|(index, _)| !taken.contains(index) && self.views.arm.is_none());
        for (_, Arrival { found: Detection { base, .. }, evidence, is_ruled_out, .. }) in spare {
            let at = base.footprint.at;
            let is_found_again = leads.on_trial.iter().any(|place| place.distance_to(at) < POOR_FIT_IN);
            match evidence {
                _ if *is_ruled_out => {}
                Evidence::Faint => {}
                Evidence::Doubtful if self.views.before.is_some() && !is_found_again => outcome.leads.on_trial.push(at),
                Evidence::Doubtful | Evidence::Sure => {
                    outcome.update.appeared.push(*base);
                    outcome
                        .memories
                        .insert(key(at), Memory::of_find(self.views.now, base, *evidence != Evidence::Sure));
                }
            }
        }
        let ruler = Ruler::new(Some(self.calibration));
        for (index, mut it) in std::mem::take(&mut self.followed).into_iter().enumerate() {
            let (unit, mut at) = (it.unit.id, it.unit.base.footprint.at);
            let changes = &mut outcome.update.changes;
            if let Some(&arrival) = went_to.get(&index) {
                let base = self.arrivals[arrival].found.base;
                changes.push(Change::Moved { unit, from: at, base, distance: ruler.centres(&it.unit.base, &base) });
                let unproven = it.memory.unproven && self.arrivals[arrival].evidence != Evidence::Sure;
                (it.memory, at) = (Memory::of_find(self.views.now, &base, unproven), base.footprint.at);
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
pub fn overlap(a: &Footprint, b: &Footprint) -> bool {
    let (dx, dy, reach) = (a.at.x - b.at.x, a.at.y - b.at.y, a.size_in[0] + a.size_in[1] + b.size_in[0] + b.size_in[1]);
    let core = |it: &Footprint| Footprint { size_in: it.size_in.map(|side| 0.7 * side), ..*it };
    4.0 * (dx * dx + dy * dy) < reach * reach && core(a).gap_to(&core(b)) == 0.0
}
