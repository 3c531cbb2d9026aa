//! Ties one photo to the known units by one assignment, in which every unit and every find has its chances.

use super::appearance::Appearance;
use super::choice::{Choice, Fate, solve};
use super::detector::Detector;
use super::history::Track;
use super::observation::{Find, Observation, overlap};
use super::patch::texture_likeness;
use super::roster::Roster;
use super::tracked::{Kin, Tracked, kin};
use super::viewpoint::is_new_side;
use crate::table::{Footprint, Presence, Unit};
use crate::units::TablePoint;
use crate::vision::detect::{DetectError, Detection, Portrait, SURE};
use rayon::prelude::*;

/// A base's centre is this near to some block that it has changed.
const SCAN_REACH_IN: f64 = 0.6;
/// Each round takes the comrades' moves from the one before. The first are warm, so that no early guess sets hard.
const TEMPERATURES: [f64; 6] = [2.5, 2.0, 1.6, 1.3, 1.0, 1.0];
/// A choice that is less likely than this is worth neither a close look nor the judge's time.
const WORTH_A_LOOK: f64 = 0.05;
/// Of the changes in one photo that no find explains.
const MOST_CLOSE_LOOKS: usize = 12;
/// Of the blocks that changed. More are the light, or an arm.
const MOST_UNEXPLAINED: usize = 200;
/// A base is opaque, so the ground's own texture does not show this well through one.
const SEE_THROUGH: f32 = 0.3;

pub struct Association<'a> {
    pub observed: Observation<'a>,
    pub tracked: Vec<Tracked>,
    pub kin: Kin,
    pub finds: Vec<Find>,
    /// Where the picture has changed and no base accounts for it.
    pub unexplained: Vec<TablePoint>,
    /// Of the units whose places are in plain view, about the share that the detector is not sure of in this photo.
    pub share_unfound: f64,
    pub choices: Vec<Choice>,
}

impl<'a> Association<'a> {
    pub fn begin(observed: Observation<'a>, units: Vec<(Unit, Track)>, roster: &Roster) -> Self {
        let standing = Vec::from_iter(units.iter().filter(|it| it.0.is_on_table()).map(|it| it.0.base.footprint));
        let follow = |(unit, mut track): (Unit, Track)| {
            // It was given up, and the players have said that it is still there.
            if unit.presence == Presence::Hidden && track.photos_missing > 0 {
                (track.shows_unit, track.photos_missing, track.belief) = (false, 0, Default::default());
            }
            let (own, noise) = (unit.base.footprint, observed.changes().map_or(0.0, |changes| changes.noise));
            let is_near = |other: &&Footprint| {
                **other != own && other.at.distance_to(own.at) < own.outer_radius() + other.outer_radius() + 1.0
            };
            Tracked {
                cues: track
                    .patch
                    .cues(observed.now, observed.empty, noise, || standing.iter().filter(is_near).copied().collect()),
                is_new_side: is_new_side(track.seen_from, observed.view.calibration.camera_position_in()),
                allegiance: roster.get(&unit.id).copied(),
                is_still_covered: track.cover.as_ref().is_some_and(|it| it.is_unchanged(observed.now)),
                was_sought: false,
                unit,
                track,
            }
        };
        let tracked = Vec::from_iter(units.into_iter().map(follow));
        Self {
            observed,
            kin: kin(&tracked),
            tracked,
            finds: Vec::new(),
            unexplained: Vec::new(),
            share_unfound: 0.0,
            choices: Vec::new(),
        }
    }

    /// Scans where something has arrived, where a unit's place has changed, and where the last photo left a doubt.
    pub fn scan_changes(&self, detector: &dyn Detector, doubts: &[TablePoint]) -> Result<Vec<Detection>, DetectError> {
        let has_changed = |it: &&Tracked| {
            let is_touched = self.observed.changes().is_some_and(|all| all.touches(it.footprint()));
            !it.is_untouched() && (is_touched || it.unit.presence == Presence::Seen)
        };
        let unsure = doubts.iter().copied().chain(self.tracked.iter().filter(has_changed).map(|it| it.footprint().at));
        let around = |at: TablePoint| Footprint::round(at, 2.0 * SCAN_REACH_IN).outline(6).into_iter().chain([at]);
        let places = Vec::from_iter(self.arrivals().chain(unsure.flat_map(around)));
        if places.is_empty() { Ok(Vec::new()) } else { detector.scan_near(&places, SCAN_REACH_IN) }
    }

    /// Solves it roughly, looks closely wherever that expects somebody, and solves it again with the judge's word.
    pub fn solve(&mut self, found: Vec<Detection>, detector: &dyn Detector) -> Result<(), DetectError> {
        found.into_iter().for_each(|found| self.add(found, false, detector));
        self.share_unfound = self.share_unfound();
        self.settle();
        let sought = self.expected().into_par_iter().map(|at| detector.look_closely(at)).collect::<Vec<_>>();
        sought.into_iter().flatten().for_each(|found| self.add(found, true, detector));
        self.settle();
        let in_doubt = self.choices.iter().filter(|it| it.fate != Fate::Stayed && it.chance > WORTH_A_LOOK);
        let (mut units, mut finds): (Vec<_>, Vec<_>) = in_doubt.map(|it| (it.unit, it.find)).unzip();
        [&mut units, &mut finds].into_iter().for_each(|all| all.retain(Option::is_some));
        if !units.is_empty() && !finds.is_empty() {
            let of_units = units.into_iter().filter_map(|unit| self.tracked[unit?].track.portrait.clone());
            let mut all =
                Vec::from_iter(of_units.chain(finds.into_iter().filter_map(|find| self.finds[find?].portrait.clone())));
            all.sort_by_key(std::sync::Arc::as_ptr);
            all.dedup_by_key(|it| std::sync::Arc::as_ptr(it));
            Portrait::likenesses(&all)?;
            self.settle();
        }
        Ok(())
    }

    pub fn chance(&self, is_meant: impl Fn(&Choice) -> bool) -> f64 {
        self.choices.iter().filter(|it| is_meant(it)).map(|it| it.chance).sum()
    }

    /// Of each unit's fate, with no find.
    pub fn chances_alone(&self, fate: Fate) -> Vec<f64> {
        let mut chances = vec![0.0; self.tracked.len()];
        let alone = self.choices.iter().filter(|it| it.fate == fate && it.find.is_none());
        alone.filter_map(|it| it.unit.zip(Some(it.chance))).for_each(|(unit, chance)| chances[unit] = chance);
        chances
    }

    fn add(&mut self, found: Detection, was_sought: bool, detector: &dyn Detector) {
        let footprint = found.base.footprint;
        let is_known = was_sought && self.finds.iter().any(|other| overlap(&other.footprint(), &footprint));
        if !is_known && !self.observed.arm.is_some_and(|arm| arm.covers(footprint)) {
            let (appearance, portrait) = (Appearance::of(self.observed.now, footprint), detector.portrait(&found.base));
            self.finds.push(Find { found, appearance, portrait, was_sought });
        }
    }

    fn share_unfound(&self) -> f64 {
        let in_view = |it: &&Tracked| {
            it.track.photos_unseen == 0 && !it.is_untouched() && self.observed.shows(it.footprint().at) == 1.0
        };
        let (expected, sure) = (
            self.tracked.iter().filter(in_view).count(),
            self.finds.iter().filter(|it| it.found.confidence > SURE).count(),
        );
        expected.saturating_sub(sure) as f64 / (expected as f64 + 10.0)
    }

    fn settle(&mut self) {
        self.unexplained = self.find_unexplained();
        self.choices = self.list_choices();
        for (round, temperature) in TEMPERATURES.into_iter().enumerate() {
            if round > 0 {
                let is_newcomer = |it: &&Choice| it.fate == Fate::Newcomer;
                let newcomers = Vec::from_iter(
                    self.choices.iter().filter(is_newcomer).filter_map(|it| Some((it.find?, it.chance))),
                );
                let doings = self.doings();
                let company: Vec<_> = self.choices.par_iter().map(|it| self.company(it, &doings, &newcomers)).collect();
                self.choices.iter_mut().zip(company).for_each(|(choice, company)| choice.company = company);
            }
            solve(&mut self.choices, [self.tracked.len(), self.finds.len()], temperature);
        }
    }

    /// Places with no find: a unit's own, the one that it would have in its squad, and changes that may be it.
    fn expected(&mut self) -> Vec<TablePoint> {
        let [stayed, away, gone] = [Fate::Stayed, Fate::Away, Fate::Gone].map(|fate| self.chances_alone(fate));
        let (doings, mut places, mut vanished) = (self.doings(), Vec::new(), Vec::new());
        for unit in 0..self.tracked.len() {
            let it = &self.tracked[unit];
            if it.is_untouched() || !it.unit.is_on_table() {
                continue;
            }
            let (at, has_vanished) = (it.footprint().at, away[unit] + gone[unit] > WORTH_A_LOOK);
            let is_in_doubt = stayed[unit] > WORTH_A_LOOK || (has_vanished && it.is_new_side);
            if is_in_doubt && it.cues.is_some() && self.is_open(at) {
                places.push(at);
                self.tracked[unit].was_sought = true;
            }
            if has_vanished && self.observed.arm.is_none() {
                places.extend(self.with_its_squad(unit, &doings).filter(|at| self.is_open(*at)));
                vanished.push(unit);
            }
        }
        places.extend(self.lookalikes(&vanished).into_iter().take(2 * vanished.len()));
        places
    }

    fn is_open(&self, at: TablePoint) -> bool {
        let standing = self.tracked.iter().filter(|it| it.is_untouched()).map(Tracked::footprint);
        let is_taken = self.finds.iter().map(Find::footprint).chain(standing).any(|it| it.contains(at));
        !is_taken && self.observed.view.is_on_table(at) && !self.observed.view.is_under_roof(at)
    }

    fn arrivals(&self) -> impl Iterator<Item = TablePoint> {
        let observed = self.observed;
        let is_clear = move |at: &TablePoint| observed.arm.is_none_or(|arm| !arm.covers(Footprint::round(*at, 0.4)));
        observed
            .changes()
            .into_iter()
            .flat_map(|it| it.arrivals())
            .filter(move |at| observed.view.is_on_table(*at))
            .filter(is_clear)
    }

    /// None from a new side, where everything has changed.
    fn find_unexplained(&self) -> Vec<TablePoint> {
        let Observation { now, ground, is_new_side, .. } = self.observed;
        let known =
            Vec::from_iter(self.finds.iter().map(Find::footprint).chain(self.tracked.iter().map(Tracked::footprint)));
        // A figure and its shadow reach beyond its base.
        let is_new = |at: &TablePoint| {
            known.iter().all(|it| it.at.distance_to(*at) > it.outer_radius() + 0.5)
                && !ground.is_some_and(|ground| texture_likeness(now, ground, Footprint::round(*at, 0.8)) > SEE_THROUGH)
        };
        let all = Vec::from_iter((!is_new_side).then(|| self.arrivals()).into_iter().flatten().filter(is_new));
        all.iter().copied().step_by(all.len().div_ceil(MOST_UNEXPLAINED).max(1)).collect()
    }

    /// How far the colours at a place are from a unit's.
    pub(super) fn unlike(&self, it: &Tracked, at: TablePoint) -> Option<f64> {
        let look =
            Appearance::of(self.observed.now, Footprint::round(at, (2.0 * it.footprint().inner_radius()).min(1.5)))?;
        Some(it.track.appearance?.distance_to(&look))
    }

    /// The changes that no base accounts for, those most like any of these units first.
    pub(super) fn lookalikes(&self, units: &[usize]) -> Vec<TablePoint> {
        let unlike = |&at: &TablePoint| {
            let own = units.iter().take(MOST_CLOSE_LOOKS).filter_map(|unit| self.unlike(&self.tracked[*unit], at));
            Some((own.reduce(f64::min)?, at))
        };
        let mut alike = Vec::from_iter(self.unexplained.iter().filter_map(unlike));
        alike.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut places: Vec<TablePoint> = Vec::new();
        for (_, at) in alike {
            if places.len() < MOST_CLOSE_LOOKS && places.iter().all(|place| place.distance_to(at) > 0.75) {
                places.push(at);
            }
        }
        places
    }
}
