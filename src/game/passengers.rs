//! Passengers, whose figures are off the table while they ride.

use super::{Result, by_eye};
use crate::record::{Event, State};
use crate::rules::Effect;
use crate::table::{Base, Change, Correction, Footprint, Presence, Unit};
use crate::units::{Measured, UnitId};

/// A newcomer this near a carrier is one of its passengers, since men are often set down and walked on in one go.
const NEAR_CARRIER_IN: f64 = 6.0;
/// Bases whose radii differ by more than this share are not the same base.
const SAME_SIZE: f64 = 0.3;
const APART_IN: f64 = 0.1;

fn aboard(state: &State, carrier: UnitId) -> impl Iterator<Item = &Unit> {
    let riders = state.battle.passengers(carrier).filter(|rider| !state.battle.is_lost(*rider));
    riders.filter_map(|rider| state.troops.get(rider)).filter(|rider| rider.presence != Presence::Removed)
}

pub(super) fn has_any(state: &State, carrier: UnitId) -> bool {
    aboard(state, carrier).next().is_some()
}

/// Takes out of `newcomers` each that is a lifted passenger put back beside its carrier, and gives its move.
pub(super) fn recognise(state: &State, changes: &[Change], newcomers: &mut Vec<Base>) -> Vec<Change> {
    let mut troops = state.troops.clone();
    troops.see(changes);
    let mut moves = Vec::new();
    for rider in troops.all().filter(|unit| unit.presence == Presence::Missing && !state.battle.is_lost(unit.id)) {
        let Some(carrier) = state.battle.carrier(rider.id).and_then(|carrier| troops.get(carrier)) else { continue };
        let (hull, radius) = (carrier.base.footprint, rider.base.footprint.outer_radius());
        let gaps =
            newcomers.iter().map(|base| (hull.gap_to(&base.footprint), base.footprint.outer_radius())).enumerate();
        let likely = gaps.filter(|(_, (gap, own))| *gap <= NEAR_CARRIER_IN && (own / radius - 1.0).abs() <= SAME_SIZE);
        if let Some((index, (gap, _))) = likely.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
            let base = newcomers.remove(index);
            let (from, distance) =
                (hull.nearest_on_rim(base.footprint.at), Measured { inches: gap, ..Measured::default() });
            moves.push(Change::Moved { unit: rider.id, from, base, distance });
        }
    }
    moves
}

/// Stands them in rings around the carrier, clear of every other base.
pub(super) fn set_down(state: &State, carrier: UnitId) -> Result<Vec<Event>> {
    let hull = by_eye::base_of(state, carrier)?.footprint;
    let mut taken: Vec<_> = state.standing().map(|unit| unit.base.footprint).collect();
    let mut events = Vec::new();
    for rider in aboard(state, carrier) {
        let step = 2.0 * (rider.base.footprint.outer_radius() + APART_IN);
        let ring = |number: u32| {
            let size_in = hull.size_in.map(|side| side + step * f64::from(2 * number + 1));
            Footprint { size_in, ..hull }.outline(24 * (number as usize + 1))
        };
        let places = (0..4).flat_map(ring).map(|at| Footprint { at, ..rider.base.footprint });
        let free = places.into_iter().find(|place| taken.iter().all(|other| other.gap_to(place) > APART_IN / 2.0));
        let place = free.ok_or("there is no room around it; drag each passenger to its place")?;
        taken.push(place);
        events
            .push(Event::Correction(Correction::Move { unit: rider.id, base: by_eye::placed(place, &state.terrain) }));
        events.push(Event::Effects(vec![Effect::Ride { unit: rider.id, carrier: None }]));
    }
    if events.is_empty() { Err("it has no passengers".into()) } else { Ok(events) }
}
