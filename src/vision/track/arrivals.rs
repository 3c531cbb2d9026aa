//! The bases found where no unit stood: how far to believe each, and which unit it is.

use super::appearance::Appearance;
use super::association::{
    Arrival, Association, Evidence, LEAST_MOVE_IN, POOR_FIT_IN, TrackedUnit, least_move, overlap,
};
use super::detector::Detector;
use super::matching::{Matchable, Matching};
use super::new_side::is_in_place;
use super::orthophoto::Orthophoto;
use super::patch::{PlaceState, SAME_TEXTURE, texture_likeness};
use crate::table::{Base, Footprint, Presence, Rim};
use crate::units::TablePoint;
use crate::vision::detect::{Detection, SURE};

/// How far, and how like the unit, a change must be to be taken for it when the scan found nothing there.
const SEARCH_IN: f64 = 14.0;
const SEARCH_LOOK: f64 = 0.085;
const MOST_CLOSE_LOOKS: usize = 12;
/// Reinforcements come on within this of an edge.
const EDGE_IN: f64 = 3.0;
const LONG_MOVE_COST: f64 = 3.2;
/// A base is opaque, so the ground's own texture should not show this well through one.
const SEE_THROUGH: f32 = 0.3;

impl Association<'_> {
    /// Sorts the bases found into those that are a unit standing still, and arrivals.
    pub fn take_in(&mut self, found: Vec<Detection>) {
        let mut elsewhere = Vec::new();
        for detection in found {
            let gap = |it: &TrackedUnit| it.unit.base.footprint.at.distance_to(detection.base.footprint.at);
            let here = self
                .tracked
                .iter_mut()
                .filter(|it| it.confirmed.is_none() && overlap(&it.unit.base.footprint, &detection.base.footprint));
            let here = here.filter(|it| match self.observed.is_new_side {
                true => is_in_place(&it.unit.base, &detection.base, self.calibration) && it.may_return(),
                false => has_stayed(it, &detection.base, self.observed.now),
            });
            match here.min_by(|a, b| {
                (!a.unit.is_on_table(), gap(a))
                    .partial_cmp(&(!b.unit.is_on_table(), gap(b)))
                    .unwrap_or(std::cmp::Ordering::Equal)
            }) {
                Some(it) => {
                    it.confirmed = Some(detection.base);
                    it.track.unproven &= detection.confidence < SURE;
                }
                None => elsewhere.push(detection),
            }
        }
        for detection in elsewhere {
            self.admit(detection, false);
        }
    }

    /// No base stands on another: either the find is false, or the unit that stood there has gone.
    fn admit(&mut self, found: Detection, was_sought: bool) {
        let (footprint, observed) = (found.base.footprint, self.observed);
        let under = |it: &TrackedUnit| it.unit.is_on_table() && overlap(&it.unit.base.footprint, &footprint);
        let is_sure = found.confidence >= SURE;
        let is_certain =
            |it: &TrackedUnit| it.confirmed.is_some() || it.place == PlaceState::Same || (!is_sure && it.stays());
        if self.tracked.iter().any(|it| under(it) && is_certain(it))
            || self.arrivals.iter().any(|other| overlap(&other.found.base.footprint, &footprint))
            || observed.arm.is_some_and(|arm| arm.covers(footprint))
        {
            return;
        }
        let is_like = |orthophoto, least: f32| texture_likeness(observed.now, orthophoto, footprint) > least;
        let evidence = match is_sure {
            true => Evidence::Sure,
            false if was_sought => Evidence::Faint,
            false if observed.ground.is_some_and(|ground| is_like(ground, SEE_THROUGH)) => Evidence::Faint,
            false => Evidence::Doubtful,
        };
        let is_fresh = observed.before.is_some_and(|(orthophoto, changes)| {
            (observed.is_new_side || changes.touches(footprint)) && !is_like(orthophoto, SAME_TEXTURE)
        });
        // What the players ruled out stays so, though a unit may move to where it stood.
        let is_ruled_out = self.ignored.iter().any(|place| overlap(place, &footprint));
        if is_ruled_out && (!is_fresh || observed.is_new_side) {
            return;
        }
        if evidence != Evidence::Faint {
            self.tracked.iter_mut().filter(|it| under(it)).for_each(|it| it.place = PlaceState::Empty);
        }
        self.arrivals.push(Arrival { found, evidence, is_ruled_out, is_fresh });
    }

    /// The units that may have moved, by their places in `tracked`, and where each went.
    pub(super) fn pair(&self) -> (Vec<usize>, Matching) {
        let leaver = |(index, it): (usize, &TrackedUnit)| {
            let prior_cost = match (it.unit.presence, it.place) {
                _ if it.stays() => return None,
                _ if !it.may_return() => return None,
                (Presence::Missing, _) => 2.5,
                (_, PlaceState::Empty) => 0.0,
                _ if self.observed.arm.is_some() => return None,
                _ if it.should_show => 0.3,
                _ if self.observed.is_new_side => 2.0,
                (Presence::Seen, _) => 1.5,
                _ => 2.0,
            };
            let (footprint, appearance) = (it.unit.base.footprint, it.track.appearance);
            Some((
                index,
                Matchable {
                    footprint,
                    appearance,
                    prior_cost,
                    is_doubtful: it.track.unproven,
                    is_new_side: self.observed.is_new_side,
                    allegiance: self.allegiance(it),
                    leaning: 0.0,
                },
            ))
        };
        let (indices, leavers): (Vec<_>, Vec<_>) = self.tracked.iter().enumerate().filter_map(leaver).unzip();
        let uniforms = self.uniforms();
        let candidate = |Arrival { found, evidence, .. }: &Arrival| {
            let (footprint, is_doubtful) = (found.base.footprint, *evidence != Evidence::Sure);
            let appearance = Appearance::of(self.observed.now, footprint);
            Matchable {
                footprint,
                appearance,
                allegiance: None,
                leaning: appearance.map_or(0.0, |look| uniforms.leaning(&look)),
                // Where no photo has looked before, a unit may have stood all along.
                prior_cost: if self.observed.is_hand_held && self.observed.is_new_ground(footprint) {
                    2.5
                } else {
                    0.0
                },
                is_new_side: self.observed.is_new_side,
                is_doubtful,
            }
        };
        let arrivals: Vec<_> = self.arrivals.iter().map(candidate).collect();
        let is_fresh = |index: usize| self.arrivals[index].is_fresh;
        let mut matching = Matching::none(leavers.len());
        matching.extend(&leavers, &arrivals, |_| true, is_fresh, f64::INFINITY);

        // One that is known to be under a roof has the first claim on whoever comes out, before any that is missing.
        let unit = |leaver: usize| &self.tracked[indices[leaver]].unit;
        let is_missing = |leaver: usize| !unit(leaver).is_on_table();
        let is_indoors = |leaver: usize| {
            let is_unseen =
                unit(leaver).presence == Presence::Hidden || !self.tracked[indices[leaver]].track.shows_unit;
            is_unseen && !is_missing(leaver) && self.is_under_roof(&unit(leaver).base)
        };
        let willing: Vec<_> = leavers.iter().map(|leaver| Matchable { prior_cost: 0.5, ..*leaver }).collect();
        let claims: Vec<_> =
            (0..leavers.len()).filter(|it| is_missing(*it)).map(|it| (it, matching.went_to[it].take())).collect();
        let is_sure = |index: usize| is_fresh(index) && !arrivals[index].is_doubtful;
        matching.extend(&willing, &arrivals, is_indoors, is_sure, f64::INFINITY);
        for (leaver, claim) in claims {
            matching.went_to[leaver] = claim.filter(|_| !matching.went_to.contains(&claim));
        }

        // A base that was there in the last photo too can only be a unit that was already unseen by then.
        let was_overlooked = |index: usize| !is_fresh(index) && self.arrivals[index].evidence != Evidence::Faint;
        let is_guessed = |leaver: usize| is_indoors(leaver) && unit(leaver).base.rim == Rim::NotFitted;
        matching.extend(&willing, &arrivals, |it| is_missing(it) || is_guessed(it), was_overlooked, f64::INFINITY);

        // Away from the edges a lost unit's double is that unit, however far it has come.
        let [width, depth] = self.calibration.size_in();
        let is_inland = |index: usize| {
            let TablePoint { x, y } = arrivals[index].footprint.at;
            is_fresh(index) && !arrivals[index].is_doubtful && x.min(y).min(width - x).min(depth - y) > EDGE_IN
        };
        matching.extend(&leavers, &arrivals, |leaver| leavers[leaver].prior_cost == 0.0, is_inland, LONG_MOVE_COST);
        (indices, matching)
    }

    /// Before any unit is given up, looks closely at the changes that resemble one of those that `left`, for any of
    /// them may be the one that the scan missed. True if that found anything.
    pub(super) fn search_for(&mut self, left: &[usize], lost: usize, detector: &dyn Detector) -> bool {
        let known = self.arrivals.len();
        for at in self.lookalikes(left).into_iter().take(2 * lost) {
            let is_likely = |found: &Detection| {
                found.confidence >= SURE || self.unlike_any(left, |_| found.base.footprint) < SEARCH_LOOK
            };
            if let Some(found) = detector.look_closely(at).filter(is_likely) {
                self.admit(found, true);
            }
        }
        self.arrivals.len() > known
    }

    /// New things that no base accounts for and that look somewhat like one of these units, the most alike first.
    pub(super) fn lookalikes(&self, lost: &[usize]) -> Vec<TablePoint> {
        let standing = self.tracked.iter().filter(|it| it.stays()).map(|it| it.unit.base.footprint);
        let bases: Vec<_> = standing.chain(self.arrivals.iter().map(|it| it.found.base.footprint)).collect();
        let is_new = |at: &TablePoint| {
            let there = Footprint::round(*at, 0.8);
            let is_ground = |ground| texture_likeness(self.observed.now, ground, there) > SEE_THROUGH;
            !bases.iter().any(|base| overlap(base, &there)) && !self.observed.ground.is_some_and(is_ground)
        };
        let unlike = |at| (self.unlike_any(lost, |own| Footprint::round(at, 2.0 * own.inner_radius())), at);
        let places = self.arrival_places().filter(|_| !lost.is_empty()).filter(is_new);
        // A block's middle may be well off the base's, so more is let through than will be accepted.
        let mut alike: Vec<_> = places.map(unlike).filter(|(unlike, _)| *unlike < 1.6 * SEARCH_LOOK).collect();
        alike.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut places: Vec<TablePoint> = Vec::new();
        for (_, at) in alike {
            if places.len() < MOST_CLOSE_LOOKS && places.iter().all(|place| place.distance_to(at) > 0.75) {
                places.push(at);
            }
        }
        places
    }

    /// The least difference between the look of one of these units and that of the place `there` gives for it.
    fn unlike_any(&self, lost: &[usize], there: impl Fn(Footprint) -> Footprint) -> f64 {
        let places = lost.iter().map(|index| &self.tracked[*index]).map(|it| (it, there(it.unit.base.footprint)));
        let near = places.filter(|(it, there)| it.unit.base.footprint.at.distance_to(there.at) < SEARCH_IN);
        let unlike = |(it, there): (&TrackedUnit, Footprint)| {
            Some(it.track.appearance?.distance_to(&Appearance::of(self.observed.now, there)?))
        };
        near.take(MOST_CLOSE_LOOKS).filter_map(unlike).fold(f64::INFINITY, f64::min)
    }
}

/// Whether a base found on a unit's place is that unit, unmoved.
fn has_stayed(it: &TrackedUnit, found: &Base, now: &Orthophoto) -> bool {
    let known = &it.unit.base;
    let shift = known.footprint.at.distance_to(found.footprint.at);
    let similar = (known.footprint.outer_radius() / found.footprint.outer_radius()).ln().abs() < 0.2;
    let fits_better_unmoved = || {
        it.track.patch.unlike(now, known.footprint)
            < it.track.patch.unlike(now, found.footprint).map(|unlike| 0.85 * unlike)
    };
    match it.place {
        PlaceState::Same => it.track.shows_unit || shift <= POOR_FIT_IN,
        // Another unit may have stepped into a dead man's place.
        _ if !it.unit.is_on_table() => shift <= LEAST_MOVE_IN && similar && it.may_return(),
        PlaceState::Alike if it.unit.held => true,
        _ if it.unit.held => shift <= POOR_FIT_IN,
        PlaceState::Alike if shift <= least_move(known, found) => true,
        _ => similar && shift <= least_move(known, found) || shift <= POOR_FIT_IN && fits_better_unmoved(),
    }
}
