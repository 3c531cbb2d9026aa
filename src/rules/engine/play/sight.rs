//! The facts that one unit's view of another gives, under any ruleset.

use crate::measure::{self, Higher, Sight, Sighting, bearing_deg};
use crate::rules::engine::*;
use crate::table::{self, Base, Footprint, Piece, Rim, Shape};
use crate::units::TablePoint;

/// The front and the rear are each a quarter of the circle.
const HALF_ARC_DEG: f64 = 45.0;
/// A base no longer than this many times its width shows no axis.
const LEAST_HULL_RATIO: f64 = 1.15;

/// The direction of a vehicle's long side, one way or the other.
fn hull_axis_deg(footprint: &Footprint, kind: Kind) -> Option<f64> {
    let [first, second] = footprint.size_in;
    let long = first.max(second) > LEAST_HULL_RATIO * first.min(second);
    (kind.is_vehicle() && footprint.shape != Shape::Round && long)
        .then_some(footprint.angle_deg + if first > second { 0.0 } else { 90.0 })
}

/// A vehicle faces along its hull, whichever way is nearer its last move.
pub(super) fn front_deg(placed: &table::Unit, kind: Kind) -> Option<f64> {
    let footprint = &placed.base.footprint;
    placed.front_deg.or_else(|| {
        let travel = bearing_deg(placed.came_from.filter(|from| *from != footprint.at)?, footprint.at);
        let along = |axis: f64| if angle_between(axis, travel) <= 90.0 { axis } else { axis + 180.0 };
        Some(hull_axis_deg(footprint, kind).map_or(travel, along).rem_euclid(360.0))
    })
}

impl<'a> IndexedField<'a> {
    pub fn front_deg(&self, unit: Fighter) -> Option<f64> {
        front_deg(unit.placed, unit.kind())
    }

    /// The best cover that a unit stands in, or has between it and a threat, with the piece that gives it.
    pub fn cover(&self, unit: Fighter, threat: Option<&Base>) -> Option<&'a Piece> {
        let around = self.terrain.pieces_at(unit.at());
        let between = threat.and_then(|from| measure::sight(from, &unit.placed.base, self.terrain, &[]).cover_from);
        let pieces = around.filter(|piece| piece.kind != table::Kind::Hill);
        let pieces = pieces.chain(between.and_then(|id| self.terrain.get(id)));
        pieces.filter(|piece| piece.gives_cover() != Cover::None).max_by_key(|piece| piece.gives_cover())
    }
}

impl<'a> ActionContext<'a> {
    pub(super) fn look(&mut self) {
        let field = self.field;
        let burst = self.order.aim;
        match (self.unit, self.target, burst) {
            (Some(unit), Some(target), None) => self.look_at(unit, target),
            (Some(unit), _, Some(aim)) if self.spec.needs == Needs::Aim => {
                self.measure_range(&unit.placed.base, &field.spot(aim));
            }
            (unit, Some(target), Some(burst)) if self.spec.needs == Needs::Target => {
                self.take_cover(field.cover(target, Some(&field.spot(burst))));
                self.face(target, unit.map_or(burst, Fighter::at));
            }
            _ => {}
        }
    }

    fn look_at(&mut self, unit: Fighter<'a>, target: Fighter<'a>) {
        let field = self.field;
        let rules = field.rules;
        let friends_block = rules.friends_block_fire();
        let others = if self.chance_only && !friends_block { &[] } else { field.bases.as_slice() };
        let measurement = field.survey(unit).to(&target.placed.base, others);
        let sighting = &measurement.sighting;
        self.measure_length(Key::Range, field.as_played(measurement.range, &measurement.shooter, &measurement.target));
        self.measure(Key::LineOfSight, sighting.sight != Sight::Blocked);
        self.measure(Key::Smoke, sighting.smoke_clouds as u32);
        self.measure(Key::Higher, sighting.higher == Higher::Shooter);
        let place = match &sighting.target_in {
            kinds if kinds.iter().any(|kind| rules.own.is_building(*kind)) => Place::Building,
            kinds if kinds.contains(&table::Kind::Woods) => Place::Woods,
            _ => Place::Open,
        };
        self.measure(Key::Terrain, place);
        // A shell comes over whatever hides its target from the gun.
        if sighting.sight == Sight::Blocked && self.order.action == Action::Bombard {
            self.take_cover(field.cover(target, None));
        } else {
            self.take_cover(sighting.cover_from.and_then(|id| field.terrain.get(id)));
        }
        self.find_friends(unit, sighting, friends_block);
        self.face(target, unit.at());
        for end in [unit, target].into_iter().filter(|end| end.placed.base.rim == Rim::NotFitted) {
            self.warn(true, format_args!("no rim was found for {}, so the range is rough", end.name()));
        }
        self.measurement = Some(measurement);
    }

    /// A bunker is no cover to itself.
    pub fn take_cover(&mut self, piece: Option<&Piece>) {
        let is_bunker = self.choice::<Kind>(Fact::Target) == Kind::Bunker;
        let itself = |piece: &Piece| is_bunker && self.target.is_some_and(|target| piece.contains(target.at()));
        let piece = piece.filter(|piece| !itself(piece));
        let cover = piece.map_or(Cover::None, |piece| piece.gives_cover());
        self.measure(Key::Cover, cover);
        let used =
            self.spec.measured.contains(&Key::Cover) && !self.order.overrides.contains_key(&Fact::Measured(Key::Cover));
        let classed = piece.filter(|_| used && !self.chance_only);
        self.cover_class = classed.map(|piece| format!("{} counts as {cover} cover", piece.kind));
    }

    fn find_friends(&mut self, unit: Fighter<'a>, sighting: &Sighting, they_block: bool) {
        let in_line = || sighting.units_in_line.iter().map(|index| self.field.units[*index]);
        let friends = in_line().filter(|other| other.is_friend(unit) && !other.kind().is_tank());
        let dug_in = |friend: Fighter| {
            let works = |kind| matches!(kind, table::Kind::Trench | table::Kind::Bunker);
            friend.flag(Key::DugIn) || self.field.terrain.pieces_at(friend.at()).any(|piece| works(piece.kind))
        };
        let worst = friends.map(|friend| if dug_in(friend) { Friend::DugIn } else { Friend::Exposed }).min();
        let fact = Fact::Measured(Key::FriendInLine);
        if worst != Some(Friend::Exposed) && in_line().any(|other| other.side().is_none()) {
            self.set(fact, worst.unwrap_or(Friend::None), FactSource::Assumed);
            let matters = they_block && self.order.action == Action::Shoot && !self.order.overrides.contains_key(&fact);
            self.warn(matters, "a unit of unknown side stands in the line; a friend there would block the shot");
        } else {
            self.set(fact, worst.unwrap_or(Friend::None), FactSource::Measured);
        }
    }

    fn face(&mut self, target: Fighter, seen_from: TablePoint) {
        let (fact, kind) = (Fact::Measured(Key::Arc), self.choice::<Kind>(Fact::Target));
        let face = |front| match angle_between(front, bearing_deg(target.at(), seen_from)) {
            off if off <= HALF_ARC_DEG => Face::Front,
            off if off > 180.0 - HALF_ARC_DEG => Face::Rear,
            _ => Face::Side,
        };
        if let Some(front) = front_deg(target.placed, kind) {
            self.measure(Key::Arc, face(front));
        } else if hull_axis_deg(target.footprint(), kind).map(face) == Some(Face::Side) {
            self.measure(Key::Arc, Face::Side);
        } else if kind.is_vehicle() && self.spec.measured.contains(&Key::Arc) {
            let unsaid = !self.order.overrides.contains_key(&fact);
            self.warn(unsaid, "the target's front is not known, so it is taken to face the shot");
        }
    }
}
