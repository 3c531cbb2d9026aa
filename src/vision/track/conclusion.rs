//! From chances to changes. A likely move or loss is proposed with its chance, and the rest is silence.

use super::association::Association;
use super::choice::{Choice, Fate};
use super::history::{Belief, PlaceKey, Track, key, turn_deg, within_reach};
use super::observation::{Find, misfit, overlap};
use super::patch::Patch;
use super::terms::{BY_A_DOOR, LEAST_MOVE_IN, PHOTOS_TO_RETURN};
use super::tracked::Tracked;
use super::update::{Update, Weighed};
use crate::table::{Base, Change, Footprint, Presence, Rim, Spread};
use crate::units::{TablePoint, UnitId};
use crate::vision::detect::Detection;
use crate::vision::range::Ruler;
use std::collections::BTreeMap;

/// The chance from which a move or a loss is proposed.
const PROPOSED: f64 = 0.7;
/// The same for a loss when all the ground within the unit's reach is in the frame and no newcomer may be it.
const WORTH_ASKING: f64 = 0.35;
/// The same when some of that ground is out of the frame: a later photo can settle it, so the players are not asked.
const PAST_WAITING: f64 = 0.95;
/// The chance from which a unit is taken to have stayed, and a find to be a unit.
const LIKELY: f64 = 0.5;
/// Two who could be the other way round with this chance are worth a question.
const MAY_BE_SWAPPED: f64 = 0.15;
/// Those of less kinship cannot stand in for each other.
const COMRADES: f64 = 0.3;
/// A new unit may be an unseen one if it is this near to it in size, and in inches.
const DOUBLE: (f64, f64) = (0.35, 14.0);
const LEAST_TURN_DEG: f64 = 10.0;
/// A man keeps his place in a moving squad to within about this.
const IN_FORMATION_IN: f64 = 1.2;
/// Two fits of a base that has not moved are averaged only if they are this near.
const SAME_FIT_IN: f64 = 0.35;

pub struct Conclusion {
    pub update: Update,
    pub tracks: BTreeMap<PlaceKey, Track>,
    /// The finds that were not taken for units.
    pub passed_over: Vec<Detection>,
    /// Places to scan in the next photo, whether or not they change.
    pub rescans: Vec<TablePoint>,
}

/// What is claimed of one unit.
#[derive(Clone, Copy)]
enum Claim {
    Stayed(Option<usize>),
    /// With its find, and its chance.
    Moved(usize, f64),
    /// With its squad, to where it cannot be seen.
    Indoors(Base, f64),
    Gone(f64),
    Mistaken,
    Unseen,
}

impl Association<'_> {
    pub fn finish(mut self) -> Conclusion {
        let (calibration, is_clear) = (self.observed.view.calibration, self.observed.arm.is_none());
        let [stayed, away, gone, mistaken] =
            [Fate::Stayed, Fate::Away, Fate::Gone, Fate::Mistaken].map(|it| self.chances_alone(it));
        let mut own = vec![Vec::new(); self.tracked.len()];
        self.choices.iter().for_each(|choice| choice.unit.into_iter().for_each(|unit| own[unit].push(choice)));
        let doings = self.doings();
        let claim = |unit: usize| {
            let paired =
                own[unit].iter().filter(|it| it.is_paired).max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood));
            let indoors = || self.indoors(unit, self.with_its_squad(unit, &doings)?);
            match paired.and_then(|it| Some((it.fate, it.find?))) {
                Some((Fate::Stayed, find)) if !self.is_nudged(unit, find) => Claim::Stayed(Some(find)),
                Some((_, find)) => Claim::Moved(find, self.chance_of_move(unit, find)),
                None if stayed[unit] > LIKELY => Claim::Stayed(None),
                None if !is_clear => Claim::Unseen,
                None if mistaken[unit] > LIKELY => Claim::Mistaken,
                None => {
                    let odds = away[unit] * BY_A_DOOR.exp();
                    let inside = odds / (odds + 1.0 - away[unit]);
                    match (inside > LIKELY).then(indoors).flatten() {
                        Some(base) => Claim::Indoors(base, inside),
                        None => Claim::Gone(self.chance_of_loss(unit, &own)),
                    }
                }
            }
        };
        let claims = Vec::from_iter((0..self.tracked.len()).map(claim));
        let as_a_move =
            |claim: &Claim| if let Claim::Moved(find, chance) = *claim { Some((find, chance)) } else { None };
        let proven = self.proven(&Vec::from_iter(claims.iter().map(as_a_move)));
        let mut conclusion = self.newcomers(&claims);
        conclusion.update.doubts = self.swaps(&claims);
        let vanished = (0..claims.len())
            .filter(|unit| matches!(claims[*unit], Claim::Gone(_)) && self.tracked[*unit].track.photos_unseen == 0);
        conclusion.rescans.extend(self.lookalikes(&Vec::from_iter(vanished)));
        let moved = Vec::from_iter(
            own.iter().map(|all| all.iter().filter(|it| it.fate == Fate::Moved).map(|it| it.chance).sum::<f64>()),
        );
        conclusion.update.weighed = self.weighed();

        let ruler = Ruler::new(Some(calibration));
        for (index, mut it) in std::mem::take(&mut self.tracked).into_iter().enumerate() {
            let (unit, was, Update { changes, chances, appeared, .. }) =
                (it.unit.id, it.unit.base, &mut conclusion.update);
            let went =
                |base: Base| Change::Moved { unit, from: was.footprint.at, base, distance: ruler.centres(&was, &base) };
            let (before, mut base, mut is_seen) = (it.track.belief, was, false);
            if is_clear && !it.is_untouched() {
                let is_like = |new: &Base| {
                    misfit(&was.footprint, &new.footprint) < DOUBLE.0
                        && was.footprint.at.distance_to(new.footprint.at) < DOUBLE.1
                };
                let places = within_reach(was.footprint.at);
                let searched = std::array::from_fn(|place| {
                    self.observed.shows(places[place]).max(before.searched.map_or(0.0, |all| all[place]))
                });
                let has_a_double = before.has_a_double || appeared.iter().any(is_like);
                it.track.belief = Belief {
                    away: away[index] + moved[index],
                    gone: gone[index],
                    has_a_double,
                    searched: Some(searched),
                };
            }
            let is_covered = it.is_still_covered || self.observed.arm.is_some_and(|arm| arm.covers(was.footprint));
            it.track.cover = is_covered.then(|| Patch::cut(self.observed.now, was.footprint));
            match claims[index] {
                Claim::Moved(find, chance) if chance >= PROPOSED => {
                    (base, is_seen) = (self.finds[find].found.base, true);
                    it.track = it.track.moved_to(&self.observed, &self.finds[find]);
                    changes.push(went(base));
                    chances.insert(unit, proven[index] as f32);
                }
                Claim::Indoors(inside, chance) => {
                    it.track.hide_at(&self.observed, &inside);
                    changes.extend([went(inside), Change::Hidden { unit }]);
                    chances.insert(unit, chance as f32);
                    base = inside;
                }
                Claim::Stayed(find) if find.is_some() || it.looks_as_it_did() => {
                    (it.track.belief, it.track.photos_missing, is_seen) = (Belief::default(), 0, true);
                    changes.extend((it.unit.presence != Presence::Seen).then_some(Change::Shown { unit }));
                    if let Some(better) =
                        find.filter(|_| is_clear).and_then(|find| self.refinement(&mut it, &self.finds[find]))
                    {
                        changes.push(Change::Refined { unit, base: better });
                        base = better;
                    }
                }
                _ if it.unit.presence == Presence::Missing => {
                    // Each photo in which it could have come back, and has not, makes its loss surer.
                    chances.extend(
                        (is_clear && it.track.photos_missing <= PHOTOS_TO_RETURN).then_some((unit, gone[index] as f32)),
                    );
                    it.track.photos_missing = it.track.photos_missing.saturating_add(is_clear.into());
                }
                Claim::Mistaken => changes.push(Change::Withdrawn { unit }),
                Claim::Gone(chance) if chance >= self.least_for_a_loss(was.footprint.at, &it.track.belief) => {
                    it.track.photos_missing = 1;
                    changes.push(Change::Missing { unit });
                    chances.insert(unit, chance as f32);
                }
                _ => changes.extend((it.unit.presence == Presence::Seen).then_some(Change::Hidden { unit })),
            }
            it.track.photos_unseen = if is_seen { 0 } else { it.track.photos_unseen + u32::from(is_clear) };
            conclusion.tracks.insert(key(base.footprint.at), it.track);
        }
        conclusion
    }

    /// It is found beside its place, farther off than two fits differ, and its own picture has gone with it.
    fn is_nudged(&self, unit: usize, find: usize) -> bool {
        let it = &self.tracked[unit];
        let (known, found) = (it.unit.base, self.finds[find].found.base);
        let [here, there] = [known, found].map(|base| it.track.patch.unlike(self.observed.now, base.footprint));
        let may_tell = !it.is_new_side && !it.is_untouched() && !it.unit.held && it.track.shows_unit;
        may_tell && !are_one_fit(&known, &found) && here.zip(there).is_some_and(|(here, there)| there < 0.85 * here)
    }

    fn stands_in_for(&self, unit: usize, other: Option<usize>) -> bool {
        other == Some(unit) || self.kin[unit].iter().any(|&(it, kinship)| other == Some(it) && kinship > COMRADES)
    }

    /// That it, or a comrade, moved there: which rifleman is which is no part of the claim.
    fn chance_of_move(&self, unit: usize, find: usize) -> f64 {
        let is_a_move = |it: &Choice| it.fate == Fate::Moved || (it.unit == Some(unit) && self.is_nudged(unit, find));
        self.chance(|it| it.find == Some(find) && self.stands_in_for(unit, it.unit) && is_a_move(it)).min(1.0)
    }

    fn least_for_a_loss(&self, at: TablePoint, belief: &Belief) -> f64 {
        let (view, shown) = (self.observed.view, self.observed.view.calibration.shown());
        let is_out_of_frame = |at: &TablePoint| view.is_on_table(*at) && shown.pixel(*at).is_none();
        if within_reach(at).iter().any(is_out_of_frame) {
            PAST_WAITING
        } else if belief.has_a_double {
            PROPOSED
        } else {
            WORTH_ASKING
        }
    }

    /// That it is gone, or else that it has the place of a comrade who is.
    fn chance_of_loss(&self, unit: usize, own: &[Vec<&Choice>]) -> f64 {
        let is_comrades =
            |find| self.choices.iter().any(|it| it.is_paired && it.find == find && self.stands_in_for(unit, it.unit));
        let is_a_loss =
            |it: &&&Choice| it.fate == Fate::Gone || (it.find.is_some() && it.chance > 0.0 && is_comrades(it.find));
        own[unit].iter().filter(is_a_loss).map(|it| it.chance).sum::<f64>().min(1.0)
    }

    /// A free place under a roof, at or beside the one that a unit of a named squad is expected at.
    fn indoors(&self, unit: usize, expected: TablePoint) -> Option<Base> {
        let (it, view) = (&self.tracked[unit], self.observed.view);
        it.allegiance.filter(|own| !own.is_lost && it.track.photos_unseen == 0)?;
        let (known, places) = (it.unit.base, Footprint::round(expected, 2.0 * IN_FORMATION_IN).outline(12));
        let base = |at| Base {
            footprint: Footprint { at, ..known.footprint },
            ground_in: view.terrain.ground_at(at),
            rim: Rim::NotFitted,
            spread: Spread { centre_in: IN_FORMATION_IN / 2.0, ..known.spread },
            ..known
        };
        let is_free = |base: &Base| !self.finds.iter().any(|find| overlap(&find.footprint(), &base.footprint));
        [expected].into_iter().chain(places).filter(|at| view.is_under_roof(*at)).map(base).find(is_free)
    }

    /// A likely base of which no claim is made gets a new id.
    fn newcomers(&self, claims: &[Claim]) -> Conclusion {
        let (update, mut spare) = (Update::nothing(self.observed.view.calibration), vec![true; self.finds.len()]);
        let mut conclusion =
            Conclusion { update, tracks: BTreeMap::new(), passed_over: Vec::new(), rescans: Vec::new() };
        for claim in claims {
            match *claim {
                Claim::Stayed(Some(find)) => spare[find] = false,
                Claim::Moved(find, chance) if chance >= PROPOSED => spare[find] = false,
                _ => {}
            }
        }
        for choice in self.choices.iter().filter(|it| it.fate == Fate::Clutter) {
            let Some(find) = choice.find.filter(|it| spare[*it]).map(|it| &self.finds[it]) else { continue };
            let is_ruled_out = self.observed.ignored.iter().any(|place| overlap(place, &find.footprint()));
            let stays_there = |(it, claim): (&Tracked, &Claim)| {
                matches!(claim, Claim::Stayed(_)) && overlap(&it.footprint(), &find.footprint())
            };
            if is_ruled_out || self.tracked.iter().zip(claims).any(stays_there) {
                continue;
            } else if choice.chance < 1.0 - LIKELY && self.observed.arm.is_none() {
                conclusion.update.appeared.push(find.found.base);
                conclusion.tracks.insert(key(find.footprint().at), Track::of_find(&self.observed, find));
            } else {
                conclusion.passed_over.push(find.found);
                let is_first_time =
                    !self.observed.passed_over.iter().any(|it| overlap(&it.base.footprint, &find.footprint()));
                conclusion.rescans.extend((is_first_time && choice.chance < 0.9).then_some(find.footprint().at));
            }
        }
        conclusion
    }

    /// Each mover with its closest rival, which may be a unit that was given up.
    fn swaps(&self, claims: &[Claim]) -> Vec<[UnitId; 2]> {
        let is_stated =
            |unit: usize| matches!(claims[unit], Claim::Moved(_, chance) | Claim::Gone(chance) if chance >= PROPOSED);
        let rival = |unit: usize| {
            let Claim::Moved(find, _) = claims[unit] else { return None };
            let others = self.choices.iter().filter(|it| it.find == Some(find) && it.chance > MAY_BE_SWAPPED);
            let others =
                others.filter_map(|it| Some((it.unit.filter(|other| *other != unit && is_stated(*other))?, it.chance)));
            let (other, _) = others.max_by(|a, b| a.1.total_cmp(&b.1))?;
            Some([unit.min(other), unit.max(other)].map(|it| self.tracked[it].unit.id))
        };
        let pairs =
            std::collections::BTreeSet::from_iter((0..claims.len()).filter(|it| is_stated(*it)).filter_map(rival));
        pairs.into_iter().collect()
    }

    fn weighed(&mut self) -> Weighed {
        Weighed {
            units: self.tracked.iter().map(|it| (it.unit.id, it.footprint().at)).collect(),
            finds: self.finds.iter().map(|it| it.footprint().at).collect(),
            choices: std::mem::take(&mut self.choices),
        }
    }

    /// For a unit that is found where it was.
    fn refinement(&self, it: &mut Tracked, find: &Find) -> Option<Base> {
        let (known, found, is_untouched) = (it.unit.base, find.found.base, it.is_untouched());
        it.track.refresh(&self.observed, known.footprint, find);
        if it.unit.held {
            return None;
        }
        let turned_deg = turn_deg(&known.footprint, &found.footprint).abs();
        if !is_untouched && turned_deg > LEAST_TURN_DEG.max(3.0 * found.spread.angle_deg) {
            it.track = it.track.moved_to(&self.observed, find);
            return Some(found);
        }
        are_one_fit(&known, &found).then(|| it.track.refine(&known, &found))?
    }
}

fn are_one_fit(known: &Base, found: &Base) -> bool {
    let slack_in = (3.5 * known.spread.centre_in.hypot(found.spread.centre_in)).clamp(LEAST_MOVE_IN, SAME_FIT_IN);
    known.footprint.at.distance_to(found.footprint.at) <= slack_in
}
