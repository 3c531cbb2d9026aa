//! The scenery: outlines with heights.

use super::{Cover, Footprint, Kind, polygon};
use crate::units::TablePoint;
use serde::{Deserialize, Serialize};

/// Reading one checks it. After changing a piece by hand, call [`Piece::check`].
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Terrain {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Piece {
    pub kind: Kind,
    /// Above the ground that it stands on.
    pub height_in: f64,
    /// For a hill, its flat top.
    #[serde(rename = "outline_in")]
    pub outline: Vec<TablePoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Set where the players class this piece otherwise than its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cover: Option<Cover>,
    /// A building's doors and windows. With none marked, those inside see and are seen through every wall.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Opening>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Opening {
    /// Its middle, on or near the outline.
    #[serde(rename = "at_in")]
    pub at: TablePoint,
    pub width_in: f64,
}

impl Opening {
    pub const USUAL_WIDTH_IN: f64 = 0.75;
}

impl Piece {
    /// A piece of its kind's usual height.
    pub fn new(kind: Kind, outline: Vec<TablePoint>) -> Self {
        Self { kind, height_in: kind.usual_height_in(), outline, name: None, cover: None, openings: Vec::new() }
    }

    pub fn gives_cover(&self) -> Cover {
        self.cover.unwrap_or(self.kind.usual_cover())
    }

    /// Its own name, else its kind.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.kind.to_string())
    }

    pub fn contains(&self, point: TablePoint) -> bool {
        polygon::contains(&self.outline, point)
    }

    /// The openings, each moved onto the nearest wall.
    pub fn openings_on_walls(&self) -> impl Iterator<Item = Opening> + '_ {
        self.openings
            .iter()
            .map(|opening| Opening { at: polygon::nearest_on_outline(&self.outline, opening.at), ..*opening })
    }

    /// From a base to the nearest marked opening; to the nearest wall where none is marked.
    pub fn gap_to_opening(&self, footprint: &Footprint) -> f64 {
        let spots = footprint.outline(64);
        let on_walls = spots.iter().map(|spot| polygon::nearest_on_outline(&self.outline, *spot));
        let on_walls = on_walls.chain(self.outline.iter().copied());
        let openings: Vec<_> = self.openings_on_walls().collect();
        let open = |point: &TablePoint| {
            openings.is_empty()
                || openings.iter().any(|opening| opening.at.distance_to(*point) <= opening.width_in / 2.0)
        };
        let ways_in = on_walls.filter(open).chain(openings.iter().map(|opening| opening.at));
        ways_in.map(|point| footprint.signed_distance(point).max(0.0)).fold(f64::INFINITY, f64::min)
    }

    fn stands_on(&self, hill: &Piece) -> bool {
        2 * self.outline.iter().filter(|corner| hill.contains(**corner)).count() > self.outline.len()
    }

    fn area(&self) -> f64 {
        polygon::signed_area(&self.outline).abs()
    }
}

impl Terrain {
    /// The height of the ground: that of the hills under `point`.
    pub fn ground_at(&self, point: TablePoint) -> f64 {
        top_of_stack(self.hills().filter(|hill| hill.contains(point)).collect())
    }

    /// The height of the ground that a piece stands on: that of the hills which hold most of its corners.
    pub fn foot_of(&self, piece: &Piece) -> f64 {
        let below = |hill: &&Piece| piece.stands_on(hill) && (piece.kind != Kind::Hill || hill.area() > piece.area());
        top_of_stack(self.hills().filter(below).collect())
    }

    /// The pieces whose outline holds `point`, with their places in `pieces`.
    pub fn pieces_at(&self, point: TablePoint) -> impl Iterator<Item = (usize, &Piece)> {
        self.pieces.iter().enumerate().filter(move |(_, piece)| piece.contains(point))
    }

    fn hills(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.kind == Kind::Hill)
    }
}

/// A hill on a larger one is raised by it; hills that merely overlap are not.
fn top_of_stack(mut hills: Vec<&Piece>) -> f64 {
    if let [hill] = hills[..] {
        return hill.height_in;
    }
    hills.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut tops: Vec<f64> = Vec::new();
    for hill in &hills {
        let below = hills.iter().zip(&tops).filter(|(lower, _)| lower.area() > hill.area() && hill.stands_on(lower));
        tops.push(hill.height_in + below.map(|(_, top)| *top).fold(0.0, f64::max));
    }
    tops.into_iter().fold(0.0, f64::max)
}

#[cfg(test)]
impl Piece {
    pub fn block(kind: Kind, height_in: f64, [left, top, right, bottom]: [f64; 4]) -> Self {
        let outline = [[left, top], [right, top], [right, bottom], [left, bottom]].map(TablePoint::from);
        Self { height_in, ..Self::new(kind, outline.into()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_stands_on_a_hill_is_raised_but_a_neighbouring_hill_is_not() {
        let pieces = vec![
            Piece::block(Kind::Hill, 0.5, [4.0, 4.0, 6.0, 6.0]),
            Piece::block(Kind::Hill, 1.0, [0.0, 0.0, 10.0, 10.0]),
            Piece::block(Kind::Hill, 2.0, [9.0, 2.0, 15.0, 8.0]),
            Piece::block(Kind::Wall, 0.5, [4.5, 4.5, 5.5, 4.8]),
        ];
        let terrain = Terrain { pieces };
        let ground = [1.0, 5.0, 9.5, 12.0, 20.0].map(|x| terrain.ground_at(TablePoint::new(x, 5.0)));
        assert_eq!(ground, [1.0, 1.5, 2.0, 2.0, 0.0]);
        assert_eq!(terrain.pieces.iter().map(|piece| terrain.foot_of(piece)).collect::<Vec<_>>(), [1.0, 0.0, 0.0, 1.5]);
    }

    #[test]
    fn any_wall_is_a_way_in_until_openings_are_marked() {
        let mut house = Piece::block(Kind::Building, 3.0, [0.0, 0.0, 4.0, 4.0]);
        let man = Footprint::round(TablePoint::new(4.5, 3.0), 1.0);
        assert!(house.gap_to_opening(&man) < 1e-6);
        house.openings.push(Opening { at: TablePoint::new(0.1, 3.0), width_in: 0.5 });
        assert!((house.gap_to_opening(&man) - 4.0).abs() < 1e-6);
    }
}
