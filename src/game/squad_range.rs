//! Squad to squad: the nearest pair, and how many are in range, in sight and in cover. It needs no rules.

use super::field;
use crate::measure::{LineOfSight, RangeFinder, Sight};
use crate::record::State;
use crate::table::{Cover, Unit};
use crate::units::{Measured, Reach, UnitId};

/// Until squads are named, bases this close are taken to be of one.
const LINK_IN: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct SquadRange {
    /// The firers, and the targets.
    pub squads: [Vec<UnitId>; 2],
    /// Nobody has named them, so they are the bases that stand together.
    pub is_guessed: bool,
    pub nearest: ([UnitId; 2], Measured),
    pub men: Vec<Man>,
}

/// One firer, against the nearest target that he sees, or else the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Man {
    pub range: Measured,
    pub sees: bool,
    pub target_has_cover: bool,
    /// Of his own weapon, under the rules in play.
    pub reach_in: Option<f64>,
}

fn gap(a: &Unit, b: &Unit) -> f64 {
    a.base.footprint.gap_to(&b.base.footprint)
}

/// Each base goes to whichever of the two it is linked to by the shorter steps. A hull stands alone.
fn standing_together<'a>(ends: [&'a Unit; 2], mut others: Vec<&'a Unit>) -> [Vec<&'a Unit>; 2] {
    others.retain(|unit| !unit.base.is_hull() && ends.iter().all(|end| end.id != unit.id));
    let link =
        |unit: &Unit, to: &Unit, squad| if to.base.is_hull() { (f64::MAX, squad) } else { (gap(unit, to), squad) };
    let nearer = |a: (f64, usize), b: (f64, usize)| if b.0 < a.0 { b } else { a };
    let mut links =
        Vec::from_iter(others.into_iter().map(|it| (it, nearer(link(it, ends[0], 0), link(it, ends[1], 1)))));
    let mut squads = ends.map(|end| vec![end]);
    while let Some(next) =
        (0..links.len()).min_by(|a, b| links[*a].1.0.total_cmp(&links[*b].1.0)).filter(|it| links[*it].1.0 <= LINK_IN)
    {
        let (unit, (_, squad)) = links.swap_remove(next);
        links.iter_mut().for_each(|(other, best)| *best = nearer(*best, link(other, unit, squad)));
        squads[squad].push(unit);
    }
    squads
}

impl SquadRange {
    /// Of the squads of two bases. `None` if each is by itself, or they are of one squad.
    pub(super) fn of(state: &State, ends: [UnitId; 2]) -> Option<Self> {
        let squad_of =
            |unit: UnitId| state.forces.as_ref()?.profile(unit).map(|it| (it.side, it.open_squad(&state.battle)));
        let (names, [shooter, target]) = (ends.map(squad_of), ends.map(|end| state.troops.get(end)));
        let fighting = || state.standing().filter(|unit| !state.battle.is_lost(unit.id));
        let named = |name: &Option<_>| Vec::from_iter(fighting().filter(|unit| squad_of(unit.id) == *name));
        let guessed =
            standing_together([shooter?, target?], if names.contains(&None) { named(&None) } else { Vec::new() });
        let [firers, targets] =
            [0, 1].map(|end| if names[end].is_some() { named(&names[end]) } else { guessed[end].clone() });
        if firers.len() + targets.len() < 3 || (names[0].is_some() && names[0] == names[1]) {
            return None;
        }
        let (ids, calibration) =
            ([&firers, &targets].map(|all| Vec::from_iter(all.iter().map(|it| it.id))), state.calibration.as_ref());
        let by_rules = field(state).map(|field| field.own_targets(&ids[0], &ids[1]));
        let man = |(place, firer): (usize, &&Unit)| {
            let own = by_rules.as_ref().map_or_else(|| own_target(state, firer, &targets), |all| all[place])?;
            let base = state.troops.get(own.0)?.base;
            let shot = RangeFinder::new(&firer.base, &state.terrain, calibration).to(&base, &[]);
            Some(Man {
                range: shot.range,
                sees: own.1,
                target_has_cover: own.1 && shot.sighting.cover != Cover::None,
                reach_in: own.2,
            })
        };
        let pairs =
            firers.iter().flat_map(|firer| targets.iter().map(move |target| (gap(firer, target), firer, target)));
        let (_, firer, target) = pairs.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let range = RangeFinder::new(&firer.base, &state.terrain, calibration).to(&target.base, &[]).range;
        let men = firers.iter().enumerate().filter_map(man).collect();
        Some(Self { nearest: ([firer.id, target.id], range), is_guessed: names.contains(&None), squads: ids, men })
    }

    pub fn count(&self, is: impl Fn(&Man) -> bool) -> usize {
        self.men.iter().filter(|man| is(man)).count()
    }

    /// `7 of 9 in range, and 1 to tape`, for the reach that each man is given.
    pub fn in_range(&self, reach_in: impl Fn(&Man) -> Option<f64>) -> String {
        let count = |reach| self.count(|man| reach_in(man).is_some_and(|it| man.range.against(it) == reach));
        let close =
            Some(count(Reach::TooCloseToCall)).filter(|count| *count > 0).map(|it| format!(", and {it} to tape"));
        format!("{} of {} in range{}", count(Reach::Within), self.men.len(), close.unwrap_or_default())
    }
}

/// With whether he sees it. No rules give him a reach.
fn own_target(state: &State, firer: &Unit, targets: &[&Unit]) -> Option<(UnitId, bool, Option<f64>)> {
    let (view, mut targets) = (LineOfSight::new(&firer.base, &state.terrain), targets.to_vec());
    targets.sort_by(|a, b| gap(firer, a).total_cmp(&gap(firer, b)));
    let seen = targets.iter().find(|target| view.sight(&target.base, &[]).sight != Sight::Blocked);
    seen.or(targets.first()).map(|target| (target.id, seen.is_some(), None))
}
