//! Moves. One that the camera saw and one made by hand go through the same check.

use super::{NOT_SET_UP, Outcome, by_eye, field};
use crate::record::{Event, Question, State};
use crate::rules::{Effect, Facts, Field, Forces, Key, MoveCheck, Resolution};
use crate::table::{Base, Correction, Footprint, polygon};
use crate::units::{MM_PER_INCH, Measured, PixelPoint, Reach, TablePoint, UnitId};

/// Holds a 40 mm base.
const FOOT_RADIUS_IN: f64 = 0.82;
/// Between units put into one building, so that each can still be clicked.
const APART_INDOORS_IN: f64 = 0.6;

/// What the rules make of a move that `after` already shows. `seen` is its length with the errors of both rim fits.
pub(super) fn check(after: &State, unit: UnitId, from: TablePoint, seen: Option<Measured>) -> Vec<Event> {
    let (Some(field), Ok(base)) = (field(after), by_eye::base_of(after, unit)) else { return Vec::new() };
    let path = [from, base.footprint.at];
    let check = if field.forces.profile(unit).is_none() && base.footprint.outer_radius() <= FOOT_RADIUS_IN {
        check_as_rifleman(field, unit, &path)
    } else {
        field.check_move(unit, &path)
    };
    let (distance, allowance_in) = (seen.unwrap_or(check.distance), check.allowance_in);
    let exceeded = allowance_in.filter(|allowed| distance.against(*allowed) == Reach::Beyond);
    let events = [
        Some(Event::MoveChecked { unit, distance, allowance_in, overlong: exceeded.is_some() }),
        (!check.effects.is_empty()).then_some(Event::Effects(check.effects)),
        exceeded.map(|allowance_in| Event::Asked(Question::Overlong { unit, distance, allowance_in })),
    ];
    events.into_iter().flatten().chain(check.warnings.into_iter().map(Event::Warned)).collect()
}

/// Nobody has said who it is, so a small base is taken for a man on foot. Only his allowance counts.
fn check_as_rifleman(field: Field, unit: UnitId, path: &[TablePoint]) -> MoveCheck {
    let mut forces = Forces::empty(field.forces.ruleset);
    forces.enlist(&[unit], 0, "", &Facts::default());
    MoveCheck { effects: Vec::new(), warnings: Vec::new(), ..Field { forces: &forces, ..field }.check_move(unit, path) }
}

fn to_place(state: &State, unit: UnitId, at: TablePoint) -> Outcome<Base> {
    Ok(by_eye::placed(Footprint { at, ..by_eye::base_of(state, unit)?.footprint }, &state.terrain))
}

pub(super) fn by_hand(state: &State, unit: UnitId, to: TablePoint) -> Outcome<Vec<Event>> {
    let from = by_eye::base_of(state, unit)?.footprint.at;
    let moved = vec![Event::Correction(Correction::Move { unit, base: to_place(state, unit, to)? })];
    let checked = check(&state.after(&moved), unit, from, None);
    Ok([moved, checked].concat())
}

/// The unit of a settled move that has yet to be put at the end of its path, and that place.
pub(super) fn unfinished(state: &State, resolution: &Resolution) -> Option<(UnitId, TablePoint)> {
    let (unit, &end) = resolution.order.unit.zip(resolution.order.path.last())?;
    (!state.troops.get(unit)?.base.footprint.contains(end)).then_some((unit, end))
}

/// The rules judged this move when it was rolled.
pub(super) fn finish(state: &State, latest: Option<&Resolution>) -> Outcome<Vec<Event>> {
    let (unit, end) = latest.and_then(|it| unfinished(state, it)).ok_or("no move has just been rolled")?;
    Ok(vec![Event::Correction(Correction::Move { unit, base: to_place(state, unit, end)? })])
}

pub(super) fn came_from(state: &State, unit: UnitId, from: TablePoint) -> Outcome<Vec<Event>> {
    Ok(vec![
        Event::Correction(Correction::Place { unit, base: to_place(state, unit, from)? }),
        Event::Correction(Correction::Move { unit, base: by_eye::base_of(state, unit)? }),
        Event::Effects(vec![Effect::Mark { unit, key: Key::Moving, value: true.into() }]),
    ])
}

pub(super) fn put_inside(state: &State, units: &[UnitId], roof: PixelPoint) -> Outcome<Vec<Event>> {
    let (calibration, terrain) = (state.calibration.as_ref().ok_or(NOT_SET_UP)?, &state.terrain);
    let under_roof = terrain.pieces().iter().filter(|piece| piece.kind.is_roofed()).find_map(|piece| {
        let at = calibration.table_from_image(roof, terrain.foot_of(piece) + piece.height_in).ok()?;
        piece.contains(at).then_some((piece, at))
    });
    let (building, at) =
        under_roof.ok_or("that is not a building; click a roof, or outline the building under Terrain first")?;
    if units.is_empty() {
        let seen = || state.troops.on_table().next().map(|unit| unit.base.footprint.spec());
        let usual = state.bases.first().copied().or_else(seen);
        let footprint = usual.map_or(Footprint::round(at, 25.0 / MM_PER_INCH), |usual| usual.at(at, 0.0));
        let base = by_eye::placed(footprint, terrain);
        return Ok(vec![Event::Correction(Correction::Add { unit: state.troops.next_id(), base })]);
    }
    let middle = polygon::bounding_circle(&building.outline).0;
    let mut events = Vec::new();
    for (&unit, place) in units.iter().zip(0..) {
        let in_line =
            at.towards(middle, (f64::from(place) * APART_INDOORS_IN / at.distance_to(middle).max(0.1)).min(1.8));
        events.extend(by_hand(state, unit, if building.contains(in_line) { in_line } else { middle })?);
    }
    Ok(events)
}
