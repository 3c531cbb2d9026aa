//! "This is really…": a base that the camera took for one unit is another, or a new man, or two.

use super::{Game, Result, View, by_eye, forces, moves};
use crate::record::{Event, Question, State};
use crate::table::{Change, Correction, Footprint, Presence, Unit};
use crate::units::{EntryId, UnitId};

/// Bases whose radii differ by more than this factor are never taken for each other.
const SAME_SIZE: f64 = 1.45;

impl Game {
    pub(super) fn really(&self, base: UnitId, is: UnitId) -> Result<Vec<Event>> {
        let state = self.state();
        by_eye::base_of(state, base).and(by_eye::base_of(state, is))?;
        if base == is {
            return Err("that is who it is taken to be already; choose the other unit".into());
        }
        let is_unseen = state.troops.get(is).is_some_and(|unit| unit.presence != Presence::Seen);
        let mut events = vec![Event::Correction(match state.side(base) {
            None if is_unseen => Correction::Recognise { newcomer: base, unit: is },
            _ => Correction::Swap { units: [base, is] },
        })];
        events.extend(self.mixed_up_in([base, is]).map(|since| Event::Mistaken { units: [base, is], since }));
        let has_gone = state.after(&events).troops.get(base).is_some_and(|unit| unit.presence == Presence::Missing);
        events.extend((has_gone && !state.battle.is_lost(base)).then_some(Event::Asked(Question::Casualty(base))));
        Ok(events)
    }

    /// The latest frame in which one of them arrived somewhere as the other moved or went out of view; or the first
    /// in which one arrived after that.
    fn mixed_up_in(&self, [a, b]: [UnitId; 2]) -> Option<EntryId> {
        let mut latest = None;
        self.log.replay(|entry, state| {
            let Some(frame) = entry.frame() else { return };
            let is_arrival = |change: &&Change| matches!(change, Change::Moved { .. } | Change::Appeared { .. });
            let arrives = |unit| frame.changes.iter().filter(is_arrival).any(|change| change.unit() == unit);
            let is_unseen = |id| state.troops.get(id).is_some_and(|it| it.presence != Presence::Seen);
            let leaves = |id| is_unseen(id) && frame.changes.iter().any(|change| change.unit() == id);
            for (one, other) in [(a, b), (b, a)] {
                if arrives(one) && (arrives(other) || leaves(other) || (is_unseen(other) && latest.is_none())) {
                    latest = Some(entry.id);
                    return;
                }
            }
            latest.take_if(|_| leaves(a) || leaves(b));
        });
        latest
    }
}

/// The unit goes back to where it was last seen, and the players are asked what became of it.
pub(super) fn new_man(state: &State, unit: UnitId) -> Result<Vec<Event>> {
    let base = by_eye::base_of(state, unit)?;
    let from = state
        .troops
        .get(unit)
        .and_then(|it| it.came_from)
        .ok_or("it has not moved, so it is nobody new; choose its squad instead")?;
    let put_back = || {
        vec![Event::Correction(Correction::PutBack {
            unit,
            base: by_eye::placed(Footprint { at: from, ..base.footprint }, &state.terrain),
        })]
    };
    let added = [
        Event::Correction(Correction::Add { unit: state.troops.next_id(), base }),
        Event::Asked(Question::Casualty(unit)),
    ];
    Ok(moves::take_back(state, unit).unwrap_or_else(|_| put_back()).into_iter().chain(added).collect())
}

/// Into two round bases along its length, both of its squad.
pub(super) fn split(state: &State, unit: UnitId) -> Result<Vec<Event>> {
    let (whole, other) = (by_eye::base_of(state, unit)?.footprint, state.troops.next_id());
    let ([one, two], turn_deg) = (whole.size_in, if whole.size_in[0] < whole.size_in[1] { 90.0 } else { 0.0 });
    let ((sin, cos), out_in) = ((whole.angle_deg + turn_deg).to_radians().sin_cos(), one.max(two) / 4.0);
    let half = |way: f64| {
        by_eye::placed(
            Footprint::round(whole.at.offset(way * out_in * cos, way * out_in * sin), one.min(two).min(2.0 * out_in)),
            &state.terrain,
        )
    };
    let mut events = vec![
        Event::Correction(Correction::Place { unit, base: half(-1.0) }),
        Event::Correction(Correction::Add { unit: other, base: half(1.0) }),
    ];
    if let Some(own) = state
        .forces
        .as_ref()
        .and_then(|it| it.profile(unit))
        .filter(|it| !it.is_concealed(&state.battle) && !it.squad.is_empty())
    {
        events.extend(forces::enlist(state, &[other], own.side, &own.squad, &own.sheet)?);
    }
    Ok(events)
}

impl View {
    /// Those of its size who cannot be clicked on the table, or not seen there: the hidden first, then the nearest.
    pub fn might_really_be(&self, base: UnitId) -> Vec<UnitId> {
        let Some(own) = self.state.troops.get(base).map(|unit| unit.base.footprint) else { return Vec::new() };
        let might_be = |unit: &&Unit| {
            let larger_by = unit.base.footprint.outer_radius() / own.outer_radius();
            unit.id != base && unit.presence != Presence::Seen && (1.0 / SAME_SIZE..SAME_SIZE).contains(&larger_by)
        };
        let mut units: Vec<_> = self.state.troops.all().filter(might_be).collect();
        let rank = |unit: &Unit| (!unit.is_on_table(), (unit.base.footprint.at.distance_to(own.at) * 100.0) as u64);
        units.sort_by_key(|unit| rank(unit));
        units.into_iter().map(|unit| unit.id).collect()
    }
}
