//! Ends one photo's association: who stayed, who went where, who is hidden, who is gone and who is new.

use super::association::{Arrival, Association, Evidence, POOR_FIT_IN, Rescans, TrackedUnit, least_move};
use super::detector::Detector;
use super::history::{PlaceKey, Track, key, turn_deg};
use super::patch::PlaceState;
use super::update::Update;
use crate::table::{Base, Change, Presence};
use crate::vision::detect::Detection;
use crate::vision::range::Ruler;
use std::collections::{BTreeMap, BTreeSet};

const LEAST_TURN_DEG: f64 = 10.0;

pub struct Conclusion {
    pub update: Update,
    pub tracks: BTreeMap<PlaceKey, Track>,
    pub rescans: Rescans,
}

impl Association<'_> {
    pub fn finish(mut self, detector: &dyn Detector, rescans: &Rescans) -> Conclusion {
        let (mut leavers, mut matching) = self.pair();
        let has_left =
            |index: &usize| self.tracked[*index].unit.is_on_table() && self.tracked[*index].place == PlaceState::Empty;
        let unpaired = leavers.iter().zip(&matching.went_to).filter(|(_, to)| to.is_none()).map(|(index, _)| *index);
        let lost: Vec<_> = unpaired.filter(has_left).collect();
        let left: Vec<_> = lost.iter().copied().chain(leavers.iter().copied().filter(has_left)).collect();
        if self.observed.arm.is_none() && !lost.is_empty() && self.search_for(&left, lost.len(), detector) {
            (leavers, matching) = self.pair();
        }
        let (update, lookalikes) = (Update::nothing(self.calibration), self.lookalikes(&lost));
        let mut conclusion =
            Conclusion { update, tracks: BTreeMap::new(), rescans: Rescans { lookalikes, on_trial: Vec::new() } };
        conclusion.update.doubts =
            matching.doubts.iter().map(|pair| pair.map(|leaver| self.tracked[leavers[leaver]].unit.id)).collect();
        let went_to: BTreeMap<_, _> =
            leavers.into_iter().zip(matching.went_to).filter_map(|(index, to)| Some((index, to?))).collect();

        let taken: BTreeSet<_> = went_to.values().copied().collect();
        let spare =
            self.arrivals.iter().enumerate().filter(|(index, _)| !taken.contains(index) && self.observed.arm.is_none());
        for (_, Arrival { found: Detection { base, .. }, evidence, is_ruled_out, .. }) in spare {
            let at = base.footprint.at;
            let is_found_again = rescans.on_trial.iter().any(|place| place.distance_to(at) < POOR_FIT_IN);
            match evidence {
                _ if *is_ruled_out => {}
                Evidence::Faint => {}
                Evidence::Doubtful
                    if self.observed.before.is_some()
                        && !is_found_again
                        && !(self.observed.is_new_side && self.observed.is_new_ground(base.footprint)) =>
                {
                    conclusion.rescans.on_trial.push(at)
                }
                Evidence::Doubtful | Evidence::Sure => {
                    conclusion.update.appeared.push(*base);
                    conclusion
                        .tracks
                        .insert(key(at), Track::of_find(self.observed.now, base, *evidence != Evidence::Sure));
                }
            }
        }
        let may_follow = |index: &&usize| !went_to.contains_key(index) && self.observed.arm.is_none();
        let follower = |index: &usize| Some((*index, self.with_its_squad(&self.tracked[*index], &went_to)?));
        let followers: BTreeMap<_, _> = lost.iter().filter(may_follow).filter_map(follower).collect();
        let ruler = Ruler::new(Some(self.calibration));
        for (index, mut it) in std::mem::take(&mut self.tracked).into_iter().enumerate() {
            let (unit, mut at) = (it.unit.id, it.unit.base.footprint.at);
            let changes = &mut conclusion.update.changes;
            if let Some(&arrival) = went_to.get(&index) {
                let base = self.arrivals[arrival].found.base;
                changes.push(Change::Moved { unit, from: at, base, distance: ruler.centres(&it.unit.base, &base) });
                let unproven = it.track.unproven && self.arrivals[arrival].evidence != Evidence::Sure;
                (it.track, at) = (Track::of_find(self.observed.now, &base, unproven), base.footprint.at);
            } else if let Some(&base) = followers.get(&index) {
                let moved = Change::Moved { unit, from: at, base, distance: ruler.centres(&it.unit.base, &base) };
                changes.extend([moved, Change::Hidden { unit }]);
                it.track.hide_at(self.observed.now, &base);
                at = base.footprint.at;
            } else {
                changes.extend(self.presence(&mut it));
                if let Some(base) = self.refinement(&mut it) {
                    changes.push(Change::Refined { unit, base });
                    at = base.footprint.at;
                }
            }
            conclusion.tracks.insert(key(at), it.track);
        }
        conclusion
    }

    /// For a unit that did not move.
    fn presence(&self, it: &mut TrackedUnit) -> Option<Change> {
        let unit = it.unit.id;
        // It may be in the hand, or just out of the frame.
        let would_be_seen = self.observed.arm.is_none()
            && (!self.observed.is_hand_held || self.shows_all_around(it.unit.base.footprint.at));
        match (it.unit.presence, it.place) {
            (presence, _) if it.stays() => {
                it.track.frames_missing = 0;
                (presence != Presence::Seen).then_some(Change::Shown { unit })
            }
            (Presence::Missing, _) => {
                it.track.frames_missing = it.track.frames_missing.saturating_add(would_be_seen.into());
                None
            }
            (_, PlaceState::Empty) if would_be_seen => {
                it.track.frames_missing = 1;
                Some(if it.track.unproven && !it.unit.held {
                    Change::Withdrawn { unit }
                } else {
                    Change::Missing { unit }
                })
            }
            (presence, _) => (presence == Presence::Seen).then_some(Change::Hidden { unit }),
        }
    }

    fn refinement(&self, it: &mut TrackedUnit) -> Option<Base> {
        let known = it.unit.base;
        let clear_view = self.observed.arm.is_none();
        if it.stays()
            && clear_view
            && (it.confirmed.is_some() || it.place == PlaceState::Alike && self.observed.empty.is_some())
        {
            it.track.refresh(self.observed.now, known.footprint);
        }
        let found = it.confirmed.filter(|_| clear_view && !it.unit.held)?;
        if it.place != PlaceState::Same
            && turn_deg(&known.footprint, &found.footprint).abs() > LEAST_TURN_DEG.max(3.0 * found.spread.angle_deg)
        {
            it.track = Track::of_base(self.observed.now, &found);
            return Some(found);
        }
        let agrees = known.footprint.at.distance_to(found.footprint.at) <= least_move(&known, &found);
        agrees.then(|| it.track.refine(&known, &found))?
    }
}
