//! The path of a move, with all that the unit has moved before it in this turn, and the ground that it covers.

use crate::measure::{self, Crossing, Route};
use crate::rules::engine::*;
use crate::table::{Footprint, Kind as Scenery, Piece, polygon};
use crate::units::{Measured, Reach, TablePoint};

/// A leg that begins this near the end of the last carries on from it, since a rim may have been mended between.
const JOINS_IN: f64 = 1.0;
/// How far a base's centre may miss the edge of a door that it goes through.
const BESIDE_DOOR_IN: f64 = 0.3;

impl IndexedContext<'_> {
    /// Without the wire and obstacles that have been destroyed where it meets them.
    pub fn route(&self, path: &[TablePoint]) -> Route {
        let mut route = measure::route(path, self.terrain);
        route.crossings.retain(|crossing| {
            let at = measure::point_along(path, (crossing.from_in + crossing.to_in) / 2.0);
            self.terrain.get(crossing.piece).is_some_and(|piece| self.battle.hit_points(piece, at) != Some(0))
        });
        route
    }
}

impl<'a> IndexedContext<'a> {
    /// The standing pieces of some kinds that any of a base runs onto along a path, each with how far along, in order.
    pub fn run_onto(&self, unit: Fighter, path: &[TablePoint], wanted: fn(Scenery) -> bool) -> Vec<(f64, &'a Piece)> {
        let entered = |piece: &'a Piece| {
            let parts = self.battle.remains(piece).into_iter();
            let places = parts.flat_map(|outline| measure::runs_onto(path, unit.footprint(), &outline));
            places.map(move |inches| (inches, piece))
        };
        let mut met: Vec<_> = self.terrain.pieces().iter().filter(|it| wanted(it.kind)).flat_map(entered).collect();
        met.sort_by(|a, b| a.0.total_cmp(&b.0));
        met
    }
}

impl<'a> ActionContext<'a> {
    pub(super) fn walk(&mut self) {
        let field = self.field;
        let Some(unit) = self.unit else { return };
        self.trace(unit);
        let slows = |kind| field.rules.own.is_rough(kind);
        let [start, .., end] = self.path[..] else {
            // Wherever it goes, it starts from here.
            if field.terrain.pieces_at(unit.at()).any(|piece| slows(piece.kind)) {
                self.measure(Key::Ground, Ground::Rough);
            }
            return;
        };
        self.route = field.route(&self.path);
        let uncertainty_in =
            field.ruler().centres(&field.base_at(unit, start), &field.base_at(unit, end)).uncertainty_in;
        self.measure_length(Key::Distance, Measured { inches: self.gone_in(), uncertainty_in });
        let ground = match &self.route {
            route if route.all_on_road() => Ground::Road,
            route if route.touches(slows) => Ground::Rough,
            _ => Ground::Open,
        };
        self.measure(Key::Ground, ground);
        let obstacles = self.route.obstacles();
        let crossed = |kinds: &[Scenery]| obstacles.iter().filter(|kind| kinds.contains(kind)).count().min(10) as u32;
        self.measure(Key::Obstacles, obstacles.len() as u32);
        self.measure(Key::Hedges, crossed(&[Scenery::Hedge, Scenery::Fence]));
        self.measure(Key::Walls, crossed(&[Scenery::Wall, Scenery::Stream]));
        let snagged = field.run_onto(unit, &self.path, |kind| kind == Scenery::Wire).len().min(1) as u32;
        self.measure(Key::Wire, crossed(&[Scenery::Wire]).max(snagged));
        if field.terrain.pieces().iter().any(|piece| piece.kind == Scenery::Water) {
            let afloat_in = self.route.inches_in(|kind| matches!(kind, Scenery::Water | Scenery::Stream));
            self.measure(Key::Overland, Length::from_inches(self.route.length_in - afloat_in));
        }
        self.check_way(self.choice(Fact::Attacker));
    }

    fn trace(&mut self, unit: Fighter) {
        let trail = &unit.doings().trail;
        let Some((&last, _)) = self.order.path.split_last() else {
            let has_walked = unit.flag(Key::Moving) && unit.doings().walked_in.is_none();
            let last_move = unit.placed.came_from.filter(|_| has_walked).map(|from| vec![from, unit.at()]);
            self.path = if trail.len() > 1 { trail.clone() } else { last_move.unwrap_or_default() };
            self.has_moved = !self.path.is_empty();
            return;
        };
        self.leg = if self.order.path.len() == 1 { vec![unit.at(), last] } else { self.order.path.clone() };
        self.has_moved = last.distance_to(unit.at()) < self.leg[0].distance_to(unit.at());
        let carries_on = |(end, _): &(&TablePoint, _)| end.distance_to(self.leg[0]) < JOINS_IN;
        let before = trail.split_last().filter(carries_on).map_or(&[][..], |(_, before)| before);
        self.path = [before, &self.leg].concat();
        if !before.is_empty() && !self.has_moved {
            let gone = self.field.show(Length::from_inches(measure::length_of(trail)));
            self.warn(true, format_args!("it has moved {gone} already this turn, which is counted"));
        }
    }

    /// What no ruleset lets a move go through.
    fn check_way(&mut self, kind: Kind) {
        let (terrain, route) = (self.field.terrain, self.field.route(&self.leg));
        let is_blank = |&(inches, wall): &(f64, &Crossing)| {
            let at = measure::point_along(&self.leg, inches);
            let mut doors = terrain.get(wall.piece).into_iter().flat_map(|piece| piece.openings_on_walls()).peekable();
            doors.peek().is_some() && doors.all(|door| door.at.distance_to(at) > door.width_in / 2.0 + BESIDE_DOOR_IN)
        };
        let through_wall = route.walls_passed().iter().any(is_blank);
        let wades = route.crossings.iter().any(|it| it.kind == Scenery::Water && !route.is_bridged(it));
        self.breach(
            through_wall && kind != Kind::Aircraft,
            "no door or window is marked where the path passes the wall",
        );
        self.breach(wades && kind != Kind::Aircraft && !kind.is_boat(), "the path crosses open water");
    }

    /// The length of the path, with any walk before a ride.
    pub fn gone_in(&self) -> f64 {
        self.route.length_in + self.unit.and_then(|unit| unit.doings().walked_in).unwrap_or(0.0)
    }

    /// Whether it is the roll for a move that has been made already.
    pub fn is_rolled_late(&self) -> bool {
        self.has_moved && self.leg.is_empty()
    }

    /// Whether the move is longer than that by more than its error.
    pub fn is_surely_beyond(&self, allowance: Length) -> bool {
        self.errors.get(&Key::Distance).is_some_and(|distance| distance.against(allowance.inches()) == Reach::Beyond)
    }

    /// Where on the last leg its base comes nearest to another. `None` if that is where it sets out.
    pub fn nearest_pass(&self, unit: Fighter, other: Fighter) -> Option<Footprint> {
        let places = self.leg.windows(2).map(|leg| polygon::nearest_on_segment(leg[0], leg[1], other.at()));
        let nearest = places.min_by(|a, b| a.distance_to(other.at()).total_cmp(&b.distance_to(other.at())))?;
        (nearest != self.leg[0]).then(|| unit.footprint_at(nearest))
    }

    /// The share of the last leg that takes it away from a place: 1 if straight away, -1 if straight towards.
    pub fn share_away_from(&self, place: TablePoint) -> Option<f64> {
        let [start, .., end] = self.leg[..] else { return None };
        (start != end).then(|| (end.distance_to(place) - start.distance_to(place)) / start.distance_to(end))
    }

    /// The same, from the enemy that was nearest when it set out.
    pub fn share_away_from_enemy(&self, unit: Fighter<'a>) -> Option<f64> {
        self.share_away_from(self.field.nearest_enemy(unit, &unit.footprint_at(*self.leg.first()?))?.at())
    }

    /// Whether the last leg heads more away from the enemy than across his front.
    pub fn falls_back(&self, unit: Fighter<'a>) -> bool {
        self.share_away_from_enemy(unit).is_some_and(|share| share >= 0.5)
    }
}
