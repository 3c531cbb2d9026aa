//! The bases found where no unit stood: how far to believe each, and which unit it is.

use super::appearance::Look;
use super::association::{FRAMES_TO_RETURN, Followed, Round, overlap};
use super::detector::Eyes;
use super::matching::{Candidate, Matching};
use super::patch::{Place, SAME_TEXTURE, texture_likeness};
use crate::table::{Footprint, Presence};
use crate::units::TablePoint;
use crate::vision::detect::Detection;

/// How far, and how like the unit, a change must be to be taken for it when the scan found nothing there.
const SEARCH_IN: f64 = 14.0;
const SEARCH_LOOK: f64 = 0.085;
const MOST_CLOSE_LOOKS: usize = 12;
/// Reinforcements come on within this of an edge.
const EDGE_IN: f64 = 3.0;
const LONG_MOVE_COST: f64 = 3.2;
/// A base is opaque, so the ground's own texture should not show this well through one.
const SEE_THROUGH: f32 = 0.3;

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
    is_fresh: bool,
}

impl Round<'_> {
    /// No base stands on another: either the find is false, or the unit that stood there has gone.
    pub(super) fn admit(&mut self, found: Detection, was_sought: bool) {
        let (footprint, views) = (found.base.footprint, self.views);
        let under = |it: &Followed| it.unit.is_on_table() && overlap(&it.unit.base.footprint, &footprint);
        let is_sure = found.confidence >= views.sure;
        let is_certain = |it: &Followed| it.confirmed.is_some() || it.place == Place::Same || (!is_sure && it.stays());
        if self.followed.iter().any(|it| under(it) && is_certain(it))
            || self.arrivals.iter().any(|other| overlap(&other.found.base.footprint, &footprint))
            || views.arm.is_some_and(|arm| arm.covers(footprint))
        {
            return;
        }
        let is_like = |plan, least: f32| texture_likeness(views.now, plan, footprint) > least;
        let evidence = match is_sure {
            true => Evidence::Sure,
            false if was_sought => Evidence::Faint,
            false if views.ground.is_some_and(|ground| is_like(ground, SEE_THROUGH)) => Evidence::Faint,
            false => Evidence::Doubtful,
        };
        let is_fresh =
            views.before.is_some_and(|(plan, changes)| changes.touches(footprint) && !is_like(plan, SAME_TEXTURE));
        // What the players ruled out stays so, though a unit may move to where it stood.
        let is_ruled_out = self.ignored.iter().any(|place| overlap(place, &footprint));
        if is_ruled_out && !is_fresh {
            return;
        }
        if evidence != Evidence::Faint {
            self.followed.iter_mut().filter(|it| under(it)).for_each(|it| it.place = Place::Empty);
        }
        self.arrivals.push(Arrival { found, evidence, is_ruled_out, is_fresh });
    }

    /// The units that may have moved, by their places in `followed`, and where each went.
    pub(super) fn pair(&self) -> (Vec<usize>, Matching) {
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
            let (footprint, look) = (it.unit.base.footprint, it.memory.look);
            Some((index, Candidate { footprint, look, reluctance, is_doubtful: it.memory.unproven }))
        };
        let (indices, leavers): (Vec<_>, Vec<_>) = self.followed.iter().enumerate().filter_map(leaver).unzip();
        let candidate = |Arrival { found, evidence, .. }: &Arrival| {
            let (footprint, is_doubtful) = (found.base.footprint, *evidence != Evidence::Sure);
            Candidate { footprint, look: Look::of(self.views.now, footprint), reluctance: 0.0, is_doubtful }
        };
        let arrivals: Vec<_> = self.arrivals.iter().map(candidate).collect();
        let is_fresh = |index: usize| self.arrivals[index].is_fresh;
        let mut matching = Matching::none(leavers.len());
        matching.extend(&leavers, &arrivals, |_| true, is_fresh, f64::INFINITY);

        // A base that was there in the last photo too can only be a unit that was already missing by then.
        let is_missing = |leaver: usize| !self.followed[indices[leaver]].unit.is_on_table();
        let was_overlooked = |index: usize| !is_fresh(index) && self.arrivals[index].evidence != Evidence::Faint;
        let overlooked: Vec<_> = leavers.iter().map(|leaver| Candidate { reluctance: 0.5, ..*leaver }).collect();
        matching.extend(&overlooked, &arrivals, is_missing, was_overlooked, f64::INFINITY);

        // Away from the edges a lost unit's double is that unit, however far it has come.
        let [width, depth] = self.calibration.size_in();
        let is_inland = |index: usize| {
            let TablePoint { x, y } = arrivals[index].footprint.at;
            is_fresh(index) && !arrivals[index].is_doubtful && x.min(y).min(width - x).min(depth - y) > EDGE_IN
        };
        matching.extend(&leavers, &arrivals, |leaver| leavers[leaver].reluctance == 0.0, is_inland, LONG_MOVE_COST);
        (indices, matching)
    }

    /// Before any unit is given up, looks closely at the changes that resemble one of those that `left`, for any of
    /// them may be the one that the scan missed. True if that found anything.
    pub(super) fn search_for(&mut self, left: &[usize], lost: usize, eyes: &dyn Eyes) -> bool {
        let known = self.arrivals.len();
        for at in self.lookalikes(left).into_iter().take(2 * lost) {
            let is_likely = |found: &Detection| {
                found.confidence >= self.views.sure || self.unlike_any(left, |_| found.base.footprint) < SEARCH_LOOK
            };
            if let Some(found) = eyes.look_closely(at).filter(is_likely) {
                self.admit(found, true);
            }
        }
        self.arrivals.len() > known
    }

    /// New things that no base accounts for and that look somewhat like one of these units, the most alike first.
    pub(super) fn lookalikes(&self, lost: &[usize]) -> Vec<TablePoint> {
        let standing = self.followed.iter().filter(|it| it.stays()).map(|it| it.unit.base.footprint);
        let bases: Vec<_> = standing.chain(self.arrivals.iter().map(|it| it.found.base.footprint)).collect();
        let is_new = |at: &TablePoint| {
            let there = Footprint::round(*at, 0.8);
            let is_ground = |ground| texture_likeness(self.views.now, ground, there) > SEE_THROUGH;
            !bases.iter().any(|base| overlap(base, &there)) && !self.views.ground.is_some_and(is_ground)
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
        let places = lost.iter().map(|index| &self.followed[*index]).map(|it| (it, there(it.unit.base.footprint)));
        let near = places.filter(|(it, there)| it.unit.base.footprint.at.distance_to(there.at) < SEARCH_IN);
        let unlike =
            |(it, there): (&Followed, Footprint)| Some(it.memory.look?.distance_to(&Look::of(self.views.now, there)?));
        near.take(MOST_CLOSE_LOOKS).filter_map(unlike).fold(f64::INFINITY, f64::min)
    }
}
