//! The scenery: outlines with heights.

use super::{Cover, Footprint, Kind, polygon};
use crate::units::{PieceId, TablePoint};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::sync::OnceLock;

pub(super) const VERSION: u32 = 1;
/// Two tracings of one outline may be this far apart.
const TRACING_IN: f64 = 0.25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Terrain {
    pieces: Vec<Piece>,
    /// An id is never given twice, so that no piece inherits another's damage.
    next_id: PieceId,
    /// Each piece's. They are wanted for every find, and take a walk round every hill.
    feet: OnceLock<Vec<f64>>,
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        (&self.pieces, self.next_id) == (&other.pieces, other.next_id)
    }
}

/// As a game keeps it.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    terrain: Vec<Piece>,
    next_id: PieceId,
}

impl From<Stored> for Terrain {
    fn from(Stored { terrain: pieces, next_id, .. }: Stored) -> Self {
        Self { pieces, next_id, feet: OnceLock::new() }
    }
}

impl From<Terrain> for Stored {
    fn from(terrain: Terrain) -> Self {
        Self { version: VERSION, terrain: terrain.pieces, next_id: terrain.next_id }
    }
}

/// After making or changing one by hand, call [`Piece::check`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Given by the [`Terrain`] that it joins.
    #[serde(default)]
    pub id: PieceId,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Opening>,
    /// A base that is seen within a building's outline is then up on it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flat_roof: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
        let (id, height_in) = (PieceId::default(), kind.usual_height_in());
        Self { id, kind, height_in, outline, name: None, cover: None, openings: Vec::new(), flat_roof: false }
    }

    pub fn gives_cover(&self) -> Cover {
        self.cover.unwrap_or(self.kind.usual_cover())
    }

    /// Whatever is seen within its outline, at its height, stands on it.
    pub fn has_flat_top(&self) -> bool {
        self.kind == Kind::Hill || self.flat_roof && self.kind.is_roofed()
    }

    /// Its own name, else its kind.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.kind.to_string())
    }

    /// The same piece, with each of its places taken to another.
    pub fn carried(&self, carry: impl Fn(TablePoint) -> TablePoint) -> Self {
        let openings = self.openings.iter().map(|it| Opening { at: carry(it.at), ..*it }).collect();
        Self { outline: self.outline.iter().copied().map(carry).collect(), openings, ..self.clone() }
    }

    pub fn contains(&self, point: TablePoint) -> bool {
        polygon::contains(&self.outline, point)
    }

    /// From its outline to a base; 0 for one that stands in it.
    pub fn gap_to(&self, footprint: &Footprint) -> f64 {
        let nearest = polygon::nearest_on_outline(&self.outline, footprint.at);
        if self.contains(footprint.at) { 0.0 } else { footprint.signed_distance(nearest).max(0.0) }
    }

    /// How far a point lies along the piece from one end, measured the way that its longest side runs.
    pub fn lengthwise(&self) -> impl Fn(TablePoint) -> f64 + use<> {
        let length = |(a, b): &(TablePoint, TablePoint)| a.distance_to(*b);
        let longest = polygon::sides(&self.outline).max_by(|a, b| length(a).total_cmp(&length(b)));
        let (a, b) = longest.unwrap_or_default();
        let along = move |at: TablePoint| (at.x * (b.x - a.x) + at.y * (b.y - a.y)) / a.distance_to(b).max(1e-9);
        let start = self.outline.iter().copied().map(along).fold(f64::INFINITY, f64::min);
        move |at| along(at) - start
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
        let ((middle, radius), (top, top_radius)) =
            (polygon::bounding_circle(&self.outline), polygon::bounding_circle(&hill.outline));
        // Drawn in a little, a corner on the hill's very edge counts for the side that the piece lies on.
        let is_on = |corner: &&TablePoint| hill.contains(corner.towards(middle, 0.01));
        middle.distance_to(top) < radius + top_radius
            && (2 * self.outline.iter().filter(is_on).count() > self.outline.len() || self.has_outline_of(hill))
    }

    fn has_outline_of(&self, other: &Piece) -> bool {
        let follows = |a: &Piece, b: &Piece| {
            a.outline.iter().all(|&at| polygon::nearest_on_outline(&b.outline, at).distance_to(at) < TRACING_IN)
        };
        follows(self, other) && follows(other, self)
    }

    /// Of hills, the lowest in a stack first: the larger, or of two alike the earlier.
    fn stacking_order(&self, other: &Piece) -> Ordering {
        other.area().total_cmp(&self.area()).then(self.id.cmp(&other.id))
    }

    pub fn area(&self) -> f64 {
        polygon::signed_area(&self.outline).abs()
    }
}

impl Terrain {
    /// Numbers the pieces in order, from 0.
    pub fn new(pieces: Vec<Piece>) -> Self {
        let mut terrain = Self::default();
        pieces.into_iter().for_each(|piece| _ = terrain.add(piece));
        terrain
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    fn pieces_mut(&mut self) -> &mut Vec<Piece> {
        self.feet.take();
        &mut self.pieces
    }

    pub fn get(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.id == id)
    }

    pub fn add(&mut self, piece: Piece) -> PieceId {
        let id = self.next_id;
        self.next_id.0 = id.0.saturating_add(1);
        self.pieces_mut().push(Piece { id, ..piece });
        id
    }

    /// Puts it in place of the piece that has its id, if one has.
    pub fn replace(&mut self, piece: Piece) {
        if let Some(old) = self.pieces_mut().iter_mut().find(|old| old.id == piece.id) {
            *old = piece;
        }
    }

    pub fn remove(&mut self, id: PieceId) {
        self.pieces_mut().retain(|piece| piece.id != id);
    }

    /// The pieces of `other`, as a later state of this terrain: those that stand as they did keep their ids.
    pub fn replaced_by(&self, other: Self) -> Self {
        let mut terrain = Self { next_id: self.next_id, ..Self::default() };
        for piece in other.pieces {
            let same = |old: &&Piece| (old.kind, &old.outline) == (piece.kind, &piece.outline);
            match self.pieces.iter().filter(same).find(|old| terrain.get(old.id).is_none()) {
                Some(old) => terrain.pieces_mut().push(Piece { id: old.id, ..piece }),
                None => _ = terrain.add(piece),
            }
        }
        terrain
    }

    /// The height of the ground: that of the hills under `point`.
    pub fn ground_at(&self, point: TablePoint) -> f64 {
        top_of_stack(self.hills().filter(|hill| hill.contains(point)).collect())
    }

    /// The hills under `point` that may be another one outlined again. Of those alike, the lowest is left out.
    pub fn repeats_at(&self, point: TablePoint) -> Vec<&Piece> {
        let hills: Vec<_> = self.hills().filter(|hill| hill.contains(point)).collect();
        let repeats = |hill: &Piece, other: &Piece| {
            (other.height_in, other.id) < (hill.height_in, hill.id) && other.has_outline_of(hill)
        };
        hills.iter().copied().filter(|hill| hills.iter().any(|other| repeats(hill, other))).collect()
    }

    /// The height of the ground that a piece stands on: that of the hills which hold most of its corners.
    pub fn foot_of(&self, piece: &Piece) -> f64 {
        let feet = || self.feet.get_or_init(|| self.pieces.iter().map(|own| self.ground_below(own)).collect());
        let place = self.pieces.iter().position(|own| std::ptr::eq(own, piece));
        place.map_or_else(|| self.ground_below(piece), |place| feet()[place])
    }

    fn ground_below(&self, piece: &Piece) -> f64 {
        let below =
            |hill: &&Piece| (piece.kind != Kind::Hill || hill.stacking_order(piece).is_lt()) && piece.stands_on(hill);
        top_of_stack(self.hills().filter(below).collect())
    }

    /// The pieces whose outline holds `point`.
    pub fn pieces_at(&self, point: TablePoint) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.contains(point))
    }

    fn hills(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.kind == Kind::Hill)
    }
}

/// A hill on a larger one, or on one with its outline, is raised by it; hills that merely overlap are not.
fn top_of_stack(mut hills: Vec<&Piece>) -> f64 {
    if let [hill] = hills[..] {
        return hill.height_in;
    }
    hills.sort_by(|a, b| a.stacking_order(b));
    let mut tops: Vec<f64> = Vec::new();
    for hill in &hills {
        let below = hills.iter().zip(&tops).filter(|(lower, _)| hill.stands_on(lower));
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
        let mut terrain = Terrain::new(pieces);
        let ground = [1.0, 5.0, 9.5, 12.0, 20.0].map(|x| terrain.ground_at(TablePoint::new(x, 5.0)));
        assert_eq!(ground, [1.0, 1.5, 2.0, 2.0, 0.0]);
        let feet = |terrain: &Terrain| Vec::from_iter(terrain.pieces.iter().map(|piece| terrain.foot_of(piece)));
        assert_eq!(feet(&terrain), [1.0, 0.0, 0.0, 1.5]);
        terrain.remove(PieceId(1));
        assert_eq!(feet(&terrain), [0.0, 0.0, 0.5]);
    }

    #[test]
    fn hills_with_one_outline_are_tiers_however_it_was_traced() {
        let crescent = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 7], [5, 7], [7, 6], [7, 3], [5, 2], [0, 2]];
        let traced = |slip: f64| crescent.map(|[x, y]| TablePoint::new(f64::from(x) + slip, f64::from(y) - slip));
        let hill = |height_in, outline| Piece { height_in, ..Piece::new(Kind::Hill, outline) };
        let on_top = TablePoint::new(8.0, 4.0);
        for again in [traced(0.0).to_vec(), traced(0.0).into_iter().rev().collect(), traced(0.1).to_vec()] {
            let terrain = Terrain::new(vec![hill(0.5, traced(0.0).into()), hill(0.75, again)]);
            let top = terrain.hills().map(|hill| terrain.foot_of(hill) + hill.height_in).fold(0.0, f64::max);
            assert_eq!([terrain.ground_at(on_top), top], [1.25, 1.25]);
            assert_eq!(terrain.repeats_at(on_top), [&terrain.pieces[1]]);
        }
    }

    #[test]
    fn a_piece_keeps_its_id_through_edits_and_no_id_is_given_twice() {
        let wall = |x: f64| Piece::block(Kind::Wall, 0.5, [x, 0.0, x + 0.3, 4.0]);
        let ids = |terrain: &Terrain| terrain.pieces.iter().map(|piece| piece.id.0).collect::<Vec<_>>();
        let mut terrain = Terrain::new(vec![wall(0.0), wall(1.0), wall(2.0)]);
        terrain.remove(PieceId(0));
        terrain.remove(PieceId(2));
        terrain.replace(Piece { id: PieceId(1), ..wall(5.0) });
        let mut terrain: Terrain = serde_json::from_value(serde_json::json!(terrain)).unwrap();
        terrain.add(wall(3.0));
        assert_eq!((ids(&terrain), terrain.pieces[0].outline[0].x), (vec![1, 3], 5.0));
        assert_eq!(ids(&terrain.replaced_by(Terrain::new(vec![wall(3.0), wall(3.0), wall(5.0)]))), [3, 4, 1]);
    }

    #[test]
    fn pieces_stored_without_ids_are_known_by_their_place() {
        let wall = serde_json::json!({ "kind": "wall", "height_in": 0.5, "outline_in": [[0, 0], [4, 0], [4, 1]] });
        let stored = serde_json::json!({ "version": 1, "terrain": [wall, wall] });
        assert_eq!(crate::upgrade::read::<Terrain>(stored).unwrap().pieces[1].id, PieceId(1));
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
