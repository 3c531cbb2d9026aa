//! Which way a unit faces, and which of its faces another sees.

use crate::measure::bearing_deg;
use crate::rules::engine::*;
use crate::table::{self, Footprint, Shape};
use crate::units::TablePoint;

/// The front and the rear are each a quarter of the circle.
const HALF_ARC_DEG: f64 = 45.0;
/// A base no longer than this many times its width shows no axis.
const LEAST_AXIS_RATIO: f64 = 1.15;
/// A hull that has turned less than this in a move has driven straight on, or reversed.
const UNTURNED_DEG: f64 = 30.0;

/// From 0 to 180.
pub fn angle_between(one_deg: f64, other_deg: f64) -> f64 {
    180.0 - ((one_deg - other_deg).rem_euclid(360.0) - 180.0).abs()
}

/// The direction of a base's long side, one way or the other.
pub fn long_axis_deg(footprint: &Footprint) -> Option<f64> {
    let [first, second] = footprint.size_in;
    let is_long = footprint.shape != Shape::Round && first.max(second) > LEAST_AXIS_RATIO * first.min(second);
    is_long.then_some(footprint.angle_deg + if first > second { 0.0 } else { 90.0 })
}

fn hull_axis_deg(footprint: &Footprint, kind: Kind) -> Option<f64> {
    long_axis_deg(footprint).filter(|_| kind.is_vehicle())
}

fn end_nearer(axis_deg: f64, wanted_deg: f64) -> f64 {
    if angle_between(axis_deg, wanted_deg) <= 90.0 { axis_deg } else { axis_deg + 180.0 }.rem_euclid(360.0)
}

pub(super) fn front_deg(placed: &table::Unit, kind: Kind, battle: &Battle) -> Option<f64> {
    let footprint = &placed.base.footprint;
    let travel = placed.came_from.filter(|from| *from != footprint.at).map(|from| bearing_deg(from, footprint.at));
    placed.front_deg.or_else(|| match hull_axis_deg(footprint, kind) {
        Some(axis) => Some(end_nearer(axis, battle.front_deg(placed.id).or(travel)?)),
        None => travel,
    })
}

/// The end of a hull that leads after a move whose last leg is on `heading_deg`.
pub(super) fn front_after_move(unit: Fighter, before_deg: Option<f64>, heading_deg: f64) -> Option<f64> {
    let axis = hull_axis_deg(unit.footprint(), unit.kind())?;
    let kept = before_deg.filter(|before| angle_between(end_nearer(axis, *before), *before) < UNTURNED_DEG);
    Some(end_nearer(axis, kept.unwrap_or(heading_deg)))
}

impl ActionContext<'_> {
    pub(super) fn face(&mut self, target: Fighter, seen_from: TablePoint) {
        let (fact, kind) = (Fact::Measured(Key::Arc), self.choice::<Kind>(Fact::Target));
        let bearing = bearing_deg(target.at(), seen_from);
        let face = |front| match angle_between(front, bearing) {
            off if off <= HALF_ARC_DEG => Face::Front,
            off if off > 180.0 - HALF_ARC_DEG => Face::Rear,
            _ => Face::Side,
        };
        if let Some(front) = front_deg(target.placed, kind, self.field.battle) {
            self.measure(Key::Arc, face(front));
            self.measure(
                Key::Flank,
                if (bearing - front).rem_euclid(360.0) < 180.0 { Flank::Right } else { Flank::Left },
            );
        } else if hull_axis_deg(target.footprint(), kind).map(face) == Some(Face::Side) {
            self.measure(Key::Arc, Face::Side);
        } else if kind.is_vehicle() && self.spec.measured.contains(&Key::Arc) {
            let unsaid = !self.order.overrides.contains_key(&fact);
            self.warn(unsaid, "the target's front is not known, so it is taken to face the shot");
        }
    }
}
