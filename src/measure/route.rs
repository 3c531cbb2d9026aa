//! The ground that a move covers.

use super::line_of_sight::joint_length;
use crate::table::{Kind, Piece, Terrain, polygon};
use crate::units::{PieceId, TablePoint};
use serde::{Deserialize, Serialize};

/// A path that merely grazes a piece, or leaves the road for less than this, has not done so.
const GRAZE_IN: f64 = 0.05;
/// Two rooms are outlined one by one, so the wall between them is two outlines this close together.
const ONE_WALL_IN: f64 = 0.4;

/// The path of a base's centre.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub length_in: f64,
    /// In the order met. A piece entered twice is listed twice.
    pub crossings: Vec<Crossing>,
    /// The heading of the last leg; none if it went nowhere.
    pub heading_deg: Option<f64>,
}

/// One stretch of a route inside one piece, in inches along the route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    pub piece: PieceId,
    pub kind: Kind,
    pub from_in: f64,
    pub to_in: f64,
}

impl Route {
    pub fn inches_in(&self, wanted: impl Fn(Kind) -> bool) -> f64 {
        joint_length(self.crossings.iter().filter(|it| wanted(it.kind)).map(|it| [it.from_in, it.to_in]).collect())
    }

    pub fn touches(&self, wanted: impl Fn(Kind) -> bool) -> bool {
        self.crossings.iter().any(|crossing| wanted(crossing.kind))
    }

    pub fn all_on_road(&self) -> bool {
        self.touches(|kind| kind == Kind::Road)
            && self.inches_in(|kind| kind == Kind::Road) >= self.length_in - GRAZE_IN
    }

    /// Whether a road carries the route over the whole of a stretch.
    pub fn is_bridged(&self, stretch: &Crossing) -> bool {
        let spans =
            |road: &Crossing| road.from_in <= stretch.from_in + GRAZE_IN && road.to_in >= stretch.to_in - GRAZE_IN;
        self.crossings.iter().any(|road| road.kind == Kind::Road && spans(road))
    }

    /// Each place, in inches along the route, where it goes into or out of a building or a room.
    pub fn walls_passed(&self) -> Vec<(f64, &Crossing)> {
        let roofed = self.crossings.iter().filter(|crossing| crossing.kind.is_roofed());
        let mut walls: Vec<_> =
            roofed.flat_map(|crossing| [(crossing.from_in, crossing), (crossing.to_in, crossing)]).collect();
        walls.retain(|(at, _)| *at > 0.0 && *at < self.length_in - 1e-9);
        walls.sort_by(|a, b| a.0.total_cmp(&b.0));
        walls.dedup_by(|next, kept| next.1.piece != kept.1.piece && next.0 - kept.0 < ONE_WALL_IN);
        walls
    }

    /// Each wall, hedge, unbridged stream or wire entered, and each wall of a building passed, in the order met.
    pub fn obstacles(&self) -> Vec<Kind> {
        let is_climbed = |it: &&Crossing| {
            it.kind.is_obstacle() && it.from_in > 0.0 && !(it.kind == Kind::Stream && self.is_bridged(it))
        };
        let mut met = self.walls_passed();
        met.extend(self.crossings.iter().filter(is_climbed).map(|crossing| (crossing.from_in, crossing)));
        met.sort_by(|a, b| a.0.total_cmp(&b.0));
        met.into_iter().map(|(_, crossing)| crossing.kind).collect()
    }
}

/// Follows `path` from point to point. Two points make a straight move.
pub fn route(path: &[TablePoint], terrain: &Terrain) -> Route {
    let legs: Vec<_> = path.windows(2).map(|leg| (leg[0], leg[1])).filter(|(from, to)| from != to).collect();
    let mut crossings: Vec<Crossing> = Vec::new();
    for Piece { id, kind, outline, .. } in terrain.pieces() {
        let mut gone = 0.0;
        for &(from, to) in &legs {
            for [enters, leaves] in polygon::stretches_inside(outline, from, to) {
                let (from_in, to_in) = (gone + enters, gone + leaves);
                match crossings.last_mut().filter(|last| last.piece == *id && from_in - last.to_in < 1e-9) {
                    Some(last) => last.to_in = to_in,
                    None => crossings.push(Crossing { piece: *id, kind: *kind, from_in, to_in }),
                }
            }
            gone += from.distance_to(to);
        }
    }
    crossings.retain(|crossing| crossing.kind.is_obstacle() || crossing.to_in - crossing.from_in > GRAZE_IN);
    crossings.sort_by(|a, b| a.from_in.total_cmp(&b.from_in));
    Route {
        length_in: legs.iter().fold(0.0, |gone, (from, to)| gone + from.distance_to(*to)),
        crossings,
        heading_deg: legs.last().map(|(from, to)| bearing_deg(*from, *to)),
    }
}

/// 0 to 360, from x towards y, as a footprint's angle is.
pub fn bearing_deg(from: TablePoint, to: TablePoint) -> f64 {
    (to.y - from.y).atan2(to.x - from.x).to_degrees().rem_euclid(360.0)
}
