//! Lists every choice, with the terms that speak for it whatever the other units have done.

use super::association::Association;
use super::choice::{Choice, Fate, Terms};
use super::history::{turn_deg, within_reach};
use super::observation::{Find, is_in_place, misfit, overlap};
use super::patch::texture_likeness;
use super::tracked::Tracked;
use crate::table::{Footprint, Shape};
use crate::vision::detect::{SURE, log_odds};

/// A smaller shift is never taken for a move.
pub const LEAST_MOVE_IN: f64 = 0.12;
/// A player who puts a ring down by eye is out by up to this.
const BY_EYE_IN: f64 = 0.35;
/// The detector may take a base for the next size up, but not for one that is this much larger, as a logarithm.
const MOST_MISFIT: f64 = 0.7;
/// A unit that was given up may turn up elsewhere for this many photos; after that only in its own place.
pub const PHOTOS_TO_RETURN: u32 = 2;
/// Of the finds that one unit may have moved to, which bounds the time on a crowded table.
const MOST_MOVES: usize = 64;
/// How much likelier a figure is to be lifted once the rules have killed it, as log odds.
const KILLED: f64 = 3.0;
/// How much likelier a man is to go under a roof, or come out, than the rendered games show, in which none does.
pub const BY_A_DOOR: f64 = 2.5;
/// Against a unit whose side is known, for each factor of e by which a find's colours are nearer to an enemy's.
const IN_THEIR_UNIFORM: f64 = 5.0;

fn flag(is_so: bool) -> f64 {
    f64::from(is_so)
}

/// Of a belief from the last photo: 0 for none, and then as its logarithm.
fn prior(chance: f64) -> f64 {
    (chance / 0.05).ln_1p()
}

/// What several of a find's choices need to know of it.
struct Standing {
    /// How surely it stood there in the last photo too.
    before: f64,
    /// Of the units' colours, the distance to the nearest.
    nearest_look: f64,
    is_ruled_out: bool,
}

impl Association<'_> {
    pub(super) fn list_choices(&self) -> Vec<Choice> {
        let standings = Vec::from_iter(self.finds.iter().map(|find| self.standing(find)));
        let of_units = (0..self.tracked.len()).flat_map(|unit| self.of_unit(unit, &standings));
        of_units.chain(standings.iter().enumerate().flat_map(|(find, it)| self.of_find(find, it))).collect()
    }

    fn standing(&self, find: &Find) -> Standing {
        let (observed, own) = (self.observed, find.footprint());
        let likeness = |(then, _)| f64::from(texture_likeness(observed.now, then, own));
        let looks = self.tracked.iter().filter_map(|it| Some(it.track.appearance?.distance_to(&find.appearance?)));
        Standing {
            before: observed.before.map_or(0.0, likeness).max(0.0),
            nearest_look: looks.fold(f64::MAX, f64::min),
            is_ruled_out: observed.ignored.iter().any(|place| overlap(place, &own)),
        }
    }

    fn passed_over(&self, own: &Footprint) -> f64 {
        let there = self.observed.passed_over.iter().filter(|it| is_in_place(own, &it.base.footprint));
        there.map(|it| f64::from(it.confidence)).fold(0.0, f64::max)
    }

    /// Of the units and the finds, how many others are of its size. Clutter comes in any.
    fn fellows(&self, own: &Footprint) -> f64 {
        let all = self.tracked.iter().map(Tracked::footprint).chain(self.finds.iter().map(Find::footprint));
        (all.filter(|other| misfit(own, other) < 0.2 && !overlap(own, other)).take(8).count() as f64).ln_1p()
    }

    fn of_find(&self, index: usize, standing: &Standing) -> Vec<Choice> {
        let (observed, find) = (self.observed, &self.finds[index]);
        let (own, is_first) = (find.footprint(), observed.before.is_none());
        let shown_in = |calibration| observed.from(calibration).shows(own.at);
        let unless_first = |value: f64| if is_first { 0.0 } else { value };
        let (passed_over, later) = (self.passed_over(&own), observed.found_later(&own));
        let is_under_another = |it: &Tracked| it.is_untouched() && overlap(&it.footprint(), &own);
        let newcomer = vec![
            ("newcomer", unless_first(1.0)),
            ("newcomer: first photo", flag(is_first)),
            ("newcomer: never in view", unless_first(1.0 - observed.earlier.iter().map(shown_in).fold(0.0, f64::max))),
            ("newcomer: lately out of view", observed.earlier.last().map_or(0.0, |last| 1.0 - shown_in(last))),
            ("newcomer: looks as before", standing.before),
            ("newcomer: found before", passed_over),
        ];
        let clutter = vec![
            ("clutter: confidence", log_odds(find.found.confidence).into()),
            ("clutter: sought", flag(find.was_sought)),
            ("clutter: fellows", self.fellows(&own)),
            (
                "clutter: ground shows",
                observed.empty.map_or(0.0, |it| texture_likeness(observed.now, it, own).max(0.0).into()),
            ),
            ("clutter: looks as before", standing.before),
            ("clutter: found before", passed_over),
            ("clutter: found later", later.max(0.0)),
            ("clutter: not found later", (-later).max(0.0)),
            // A sure find is proof enough that its place shows.
            ("clutter: hidden", flag(find.found.confidence <= SURE) * (1.0 - observed.shows(own.at))),
        ];
        let choice = |fate, terms| Choice::new(None, Some(index), fate, observed.is_new_side, terms);
        let may_be_new = !standing.is_ruled_out && !self.tracked.iter().any(is_under_another);
        [choice(Fate::Clutter, clutter)]
            .into_iter()
            .chain(may_be_new.then(|| choice(Fate::Newcomer, newcomer)))
            .collect()
    }

    fn of_unit(&self, index: usize, standings: &[Standing]) -> Vec<Choice> {
        let it = &self.tracked[index];
        let choice = |find, fate, terms| Choice::new(Some(index), find, fate, it.is_new_side, terms);
        let (own, in_place) = (it.footprint(), self.in_place(it));
        let gap = |find: &usize| self.finds[*find].footprint().at.distance_to(own.at);
        let is_here = |find: &usize| {
            gap(find) < 1.5 * own.outer_radius().max(self.finds[*find].footprint().outer_radius()).max(0.5)
        };
        let found = |find: usize| {
            choice(Some(find), Fate::Stayed, [&in_place[..], &self.found_there(it, &self.finds[find])].concat())
        };
        let mut choices = Vec::from_iter((0..self.finds.len()).filter(is_here).map(found));
        choices.push(choice(None, Fate::Stayed, [in_place, self.unfound(it)].concat()));
        if it.is_untouched() || it.is_still_covered {
            return choices;
        }
        let least_in = if it.unit.held { BY_EYE_IN } else { LEAST_MOVE_IN };
        let may_be_it = |find: &usize| {
            let (there, Standing { before, is_ruled_out, .. }) = (self.finds[*find].footprint(), &standings[*find]);
            let is_taken = |other: &Tracked| other.is_untouched() && overlap(&other.footprint(), &there);
            // What the players ruled out stays so, though a unit may be seen to take its place.
            let is_still_ruled_out = *is_ruled_out && (*before > 0.5 || self.observed.is_new_side);
            gap(find) > least_in
                && misfit(&own, &there) < MOST_MISFIT
                && !is_still_ruled_out
                && !self.tracked.iter().any(is_taken)
        };
        if it.track.photos_missing <= PHOTOS_TO_RETURN {
            let mut moves = Vec::from_iter((0..self.finds.len()).filter(may_be_it));
            moves.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            let moved = |find: usize| Choice {
                prior: self.prior_of_move(it, &self.finds[find]),
                ..choice(Some(find), Fate::Moved, self.moved(index, &self.finds[find], &standings[find]))
            };
            choices.extend(moves.into_iter().take(MOST_MOVES).map(moved));
        }
        // The players have said that it is here, though it cannot be seen.
        if !it.unit.held || it.track.shows_unit || !it.unit.is_on_table() {
            let ([away, gone], is_killed) = (self.nowhere(it), it.allegiance.is_some_and(|own| own.is_lost));
            choices.push(choice(None, Fate::Away, away));
            choices.push(Choice { prior: KILLED * flag(is_killed), ..choice(None, Fate::Gone, gone) });
            // A sure base that has left bare ground was no mistake.
            let is_sure = it.track.confidence() > log_odds(SURE).into() && own.shape == Shape::Round;
            let was_real = it.unit.held || (is_sure && it.cues.is_some_and(|it| it.bare > 0.0));
            choices.extend((!was_real).then(|| choice(None, Fate::Mistaken, self.mistaken(it))));
        }
        choices
    }

    fn prior_of_move(&self, it: &Tracked, find: &Find) -> f64 {
        let is_indoors = !it.track.shows_unit && self.observed.view.is_under_roof(it.footprint().at);
        let nearest = |is_friend: bool| {
            let is_meant = |other: &&Tracked| {
                it.allegiance.zip(other.allegiance).is_some_and(|(a, b)| (a.side == b.side) == is_friend)
            };
            let looks = self
                .tracked
                .iter()
                .filter(is_meant)
                .filter_map(|other| Some(other.track.appearance?.distance_to(&find.appearance?)));
            looks.reduce(f64::min).map(|distance| distance.max(1e-3))
        };
        let nearer = it.allegiance.and_then(|_| Some((nearest(true)? / nearest(false)?).ln().max(0.0)));
        BY_A_DOOR * flag(is_indoors) - IN_THEIR_UNIFORM * nearer.unwrap_or(0.0)
    }

    /// Whether or not it is found there.
    fn in_place(&self, it: &Tracked) -> Terms {
        let (belief, later) = (it.track.belief, self.observed.found_later(&it.footprint()));
        let mut terms = vec![
            ("stayed: had left", belief.away + belief.gone),
            ("stayed: has a double", flag(belief.has_a_double)),
            ("stayed: had surely left", -(1.0 - belief.away - belief.gone).max(0.002).ln()),
            ("stayed: found later", later.max(0.0)),
            ("stayed: not found later", (-later).max(0.0)),
        ];
        if let Some(cues) = it.cues.filter(|_| it.track.shows_unit) {
            let seen = self.observed.shows(it.footprint().at);
            terms.extend([
                ("stayed: unlike itself", seen * cues.unlike_itself),
                ("stayed: its texture", cues.its_texture),
                ("stayed: nearer the ground", cues.nearer_the_ground),
                ("stayed: ground's texture", cues.grounds_texture),
                ("stayed: ground shows", cues.ground_shows),
                ("stayed: bare", seen * cues.bare),
            ]);
        }
        terms
    }

    fn found_there(&self, it: &Tracked, find: &Find) -> Terms {
        let (known, found) = (it.unit.base, find.found.base);
        let shift_in = known.footprint.at.distance_to(found.footprint.at);
        let error_in =
            known.spread.centre_in.hypot(found.spread.centre_in).hypot(if it.unit.held { BY_EYE_IN } else { 0.03 });
        let unlike_at =
            |footprint| it.track.patch.unlike(self.observed.now, footprint).map(|it| f64::from(it).max(0.02).ln());
        let looks = it.track.appearance.zip(find.appearance);
        // A plane that was worked out from bases is less sure than a table.
        let slack = if self.observed.view.calibration.has_table_edges() { 1.0 } else { 2.0 };
        vec![
            ("found", 1.0),
            ("found: shift in errors", (shift_in / slack / error_in).powi(2).ln_1p()),
            ("found: shift in radii", shift_in / slack / known.footprint.outer_radius()),
            ("found: shift", shift_in / slack),
            (
                "found: turned",
                if found.footprint.shape == Shape::Round {
                    0.0
                } else {
                    turn_deg(&known.footprint, &found.footprint).abs() / 45.0
                },
            ),
            ("found: confidence", f64::from(log_odds(find.found.confidence)).min(0.0)),
            ("found: sought", flag(find.was_sought)),
            (
                "found: fits unmoved",
                unlike_at(found.footprint).zip(unlike_at(known.footprint)).map_or(0.0, |(a, b)| a - b),
            ),
            ("found: other size", misfit(&known.footprint, &found.footprint).min(1.0)),
            ("found: other colours", looks.map_or(0.0, |(a, b)| (a.distance_to(&b) / 0.05).ln())),
            ("found: its pattern", looks.map_or(0.0, |(a, b)| a.pattern_likeness(&b) - 0.6)),
        ]
    }

    fn unfound(&self, it: &Tracked) -> Terms {
        let (own, observed) = (it.footprint(), self.observed);
        let seen = own.outline(4).into_iter().chain([own.at]).map(|at| observed.shows(at)).sum::<f64>() / 5.0;
        let over = self.finds.iter().filter(|find| overlap(&own, &find.footprint()));
        vec![
            ("unfound", 1.0),
            ("unfound: in view", seen),
            ("unfound: wholly in view", flag(seen == 1.0)),
            ("unfound: easy to find", seen * it.track.confidence()),
            ("unfound: sought", flag(it.was_sought)),
            ("unfound: unseen before", seen * flag(!it.track.shows_unit || it.track.photos_unseen > 0)),
            ("unfound: a find there", over.map(|find| f64::from(find.found.confidence)).fold(0.0, f64::max)),
        ]
    }

    fn moved(&self, unit: usize, find: &Find, standing: &Standing) -> Terms {
        let (it, there) = (&self.tracked[unit], find.footprint());
        let (own, belief, was_seen) = (it.footprint(), it.track.belief, flag(it.track.photos_unseen == 0));
        let (inches, looks) = (own.at.distance_to(there.at), it.track.appearance.zip(find.appearance));
        let look_of = |other: usize| Some(self.tracked[other].track.appearance?.distance_to(&find.appearance?));
        let own_kind =
            self.kin[unit].iter().map(|(other, _)| *other).chain([unit]).filter_map(look_of).reduce(f64::min);
        let resemblance = it.track.portrait.as_ref().zip(find.portrait.as_ref()).and_then(|(a, b)| a.resemblance(b));
        let last_view = self.observed.earlier.last().map_or(1.0, |last| self.observed.from(last).shows(there.at));
        vec![
            ("moved", 1.0),
            ("moved: log of distance", inches.ln()),
            ("moved: distance", inches.min(15.0) / 10.0),
            ("moved: a nudge", (1.0 - inches).max(0.0)),
            ("moved: distance of a hull", flag(it.unit.base.is_hull()) * inches.min(15.0) / 10.0),
            ("moved: other size", (misfit(&own, &there) / 0.1).powi(2).ln_1p()),
            ("moved: other shape", flag(own.shape != there.shape)),
            ("moved: turned", if own.shape == Shape::Round { 0.0 } else { turn_deg(&own, &there).abs() / 45.0 - 0.5 }),
            ("moved: other colours", looks.map_or(0.0, |(a, b)| (a.distance_to(&b) / 0.05).ln())),
            ("moved: far other colours", looks.map_or(0.0, |(a, b)| (10.0 * a.distance_to(&b) - 1.0).max(0.0))),
            (
                "moved: a stranger's colours",
                own_kind.map_or(0.0, |own| (own / standing.nearest_look.max(1e-3)).max(1.0).ln()),
            ),
            ("moved: its pattern", looks.map_or(0.0, |(a, b)| a.pattern_likeness(&b) - 0.5)),
            ("moved: its very pattern", looks.map_or(0.0, |(a, b)| (a.pattern_likeness(&b) - 0.65).max(0.0))),
            ("moved: resemblance", resemblance.map_or(0.0, |it| 10.0 * f64::from(it - 0.8))),
            ("moved: there before", was_seen * standing.before),
            ("moved: found there before", was_seen * self.passed_over(&there)),
            ("moved: was away", prior(belief.away)),
            ("moved: was unseen", 1.0 - was_seen),
            ("moved: confidence", f64::from(log_odds(find.found.confidence)).min(0.0)),
            ("moved: was away, and that hidden", (1.0 - was_seen) * (1.0 - last_view)),
            ("moved: was gone", belief.gone),
            ("moved: has a double", flag(belief.has_a_double)),
        ]
    }

    /// For its being away, and for its being gone.
    fn nowhere(&self, it: &Tracked) -> [Terms; 2] {
        let (observed, own, belief) = (self.observed, it.footprint(), it.track.belief);
        let on_table = within_reach(own.at).into_iter().enumerate().filter(|(_, at)| observed.view.is_on_table(*at));
        // Now; in every photo since it was seen; and in the next two as well.
        let hidden = Vec::from_iter(on_table.map(|(place, at)| {
            let now = 1.0 - observed.shows(at);
            let since = now.min(1.0 - belief.searched.map_or(0.0, |all| all[place]));
            let later = observed.later.iter().take(2).map(|photo| 1.0 - observed.from(&photo.calibration).shows(at));
            [now, since, later.fold(since, f64::min)]
        }));
        let [now, since, ever] =
            [0, 1, 2].map(|when| hidden.iter().map(|it| it[when]).sum::<f64>() / hidden.len().max(1) as f64);
        let near = self.unexplained.iter().filter(|at| at.distance_to(own.at) < 12.0);
        let changes = Vec::from_iter(near.filter_map(|at| self.unlike(it, *at)));
        let single = flag(!belief.has_a_double);
        let away = vec![
            ("away", 1.0),
            ("away: hidden round it", (0.03 + now).ln()),
            ("away: hidden ever since", single * (0.03 + since).ln()),
            ("away: hidden later too", single * (0.03 + ever).ln()),
            ("away: a stranger later", self.strangers_later(&own)),
            ("away: changes like it", (changes.len() as f64).ln_1p()),
            (
                "away: a change very like it",
                changes.into_iter().reduce(f64::min).map_or(0.0, |unlike| (0.2 / unlike.max(0.02)).ln().max(0.0)),
            ),
            ("away: no empty table", flag(observed.empty.is_none())),
            ("away: small", (1.0 / own.outer_radius()).ln()),
            ("away: easy to find", single * it.track.confidence()),
            ("away: was away", prior(belief.away)),
            ("away: long unseen", single * f64::from(it.track.photos_unseen.min(3))),
            ("away: others unfound", self.share_unfound),
            ("away: has a double", flag(belief.has_a_double)),
        ];
        [
            away,
            vec![
                ("gone", 1.0),
                ("gone: was gone", prior(belief.gone)),
                ("gone: had left", belief.away + belief.gone),
                ("gone: times found", f64::from(it.track.times_found).ln()),
            ],
        ]
    }

    /// Whether the next photos find a base of its size near by, in a place that this one does not show and no unit has.
    fn strangers_later(&self, own: &Footprint) -> f64 {
        let known = || self.tracked.iter().map(Tracked::footprint).chain(self.finds.iter().map(Find::footprint));
        let later = self.observed.later.iter().take(2).flat_map(|photo| &photo.finds);
        let near =
            later.filter(|it| misfit(own, &it.base.footprint) < 0.3 && own.at.distance_to(it.base.footprint.at) < 12.0);
        let strangers = near.filter(|it| !known().any(|other| is_in_place(&other, &it.base.footprint)));
        strangers
            .map(|it| f64::from(it.confidence) * (1.0 - self.observed.shows(it.base.footprint.at)))
            .fold(0.0, f64::max)
    }

    fn mistaken(&self, it: &Tracked) -> Terms {
        let own = it.footprint();
        let is_twice = |one: Footprint| {
            let pair = Footprint { size_in: [2.0 * one.size_in[0], one.size_in[1]], shape: own.shape, ..one };
            one.shape == Shape::Round && misfit(&own, &pair) < 0.2
        };
        let halves = self
            .finds
            .iter()
            .filter(|find| is_twice(find.footprint()) && find.footprint().at.distance_to(own.at) < 12.0);
        vec![
            ("mistaken", 1.0),
            ("mistaken: had left", it.track.belief.away + it.track.belief.gone),
            ("mistaken: confidence", it.track.confidence()),
            ("mistaken: times found", f64::from(it.track.times_found).ln()),
            ("mistaken: fellows", self.fellows(&own)),
            ("mistaken: two bases", flag(own.shape != Shape::Round && halves.count() >= 2)),
        ]
    }
}
