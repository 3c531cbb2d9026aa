//! From a click or a stroke on the picture to a piece of terrain, and from an earlier game to the pieces that still stand.

use super::{Game, NOT_SET_UP, Outline, Result};
use crate::record::State;
use crate::table::{Kind, Piece, Terrain, polygon};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::ground::ground_under;
use crate::vision::photo::Photo;
use crate::vision::scenery;

/// A hand wobbles by this much on the table, so a smaller bend in a stroke is none.
const WOBBLE_IN: f64 = 0.22;
/// A proposed outline keeps only the corners that it needs to stay this true, so that it is easy to mend.
const SLACK_IN: f64 = 0.05;
/// Outlines closer than this are one proposal.
const SAME_IN: f64 = 0.4;
const MOST_PROPOSALS: usize = 4;
const SHORTEST_IN: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Click(PixelPoint),
    /// Along a wall or a road, or round the edge of anything else.
    Stroke(Vec<PixelPoint>),
}

/// The pieces that a gesture may mean, the likeliest first. A click is slow.
pub fn trace(state: &State, photo: &Photo, kind: Kind, gesture: &Gesture) -> Result<Vec<Piece>> {
    let calibration = state.calibration.as_ref().ok_or(NOT_SET_UP)?;
    let pixels = match gesture {
        Gesture::Click(pixel) => std::slice::from_ref(pixel),
        Gesture::Stroke(pixels) => pixels,
    };
    let foot_in = Outline::new(kind, pixels.to_vec()).foot_in(state);
    let level_in = foot_in + kind.outlined_at(kind.usual_height_in());
    let places = pixels.iter().map(|pixel| calibration.table_from_image(*pixel, level_in));
    let (places, photo) = (places.collect::<Result<Vec<_>, _>>()?, &photo.pixels);
    let pieces = match (gesture, kind.usual_width_in()) {
        (Gesture::Click(_), Some(_)) => return Err(format!("a {kind} is a line; draw along it").into()),
        (Gesture::Click(pixel), None) if kind.is_urban() || kind == Kind::Wreck => {
            let (at, foot_in) = ground_under(*pixel, calibration, &state.terrain)?;
            // The usual height of a building is to its ridge.
            let houses = scenery::houses(photo, calibration, at, foot_in, kind.usual_height_in().min(2.5));
            let piece = |(outline, eaves_in): (_, f64)| Piece {
                height_in: (eaves_in * 10.0).round() / 10.0,
                ..Piece::new(kind, outline)
            };
            houses.into_iter().map(piece).collect()
        }
        (Gesture::Click(_), None) => {
            let loops = scenery::outlines(photo, calibration, places[0], level_in, kind == Kind::Hill);
            loops.iter().map(|corners| Piece::new(kind, closed(corners, SLACK_IN))).collect()
        }
        (Gesture::Stroke(_), Some(usual_in)) => {
            let line = polygon::simplified(&places, WOBBLE_IN);
            if crate::measure::length_of(&line) < SHORTEST_IN {
                return Err(format!("that is too short for a {kind}; draw along all of it").into());
            }
            let ways = [scenery::snapped(photo, calibration, &line, level_in, usual_in), (line, usual_in)];
            ways.iter().map(|(line, width_in)| Piece::new(kind, polygon::thickened(line, *width_in))).collect()
        }
        (Gesture::Stroke(_), None) => vec![Piece::new(kind, closed(&until_it_closes(&places), WOBBLE_IN / 2.0))],
    };
    distinct(pieces)
}

fn closed(corners: &[TablePoint], slack_in: f64) -> Vec<TablePoint> {
    let mut corners = polygon::simplified(&[corners, &corners[..corners.len().min(1)]].concat(), slack_in);
    corners.pop();
    corners
}

/// A hand that goes round something overshoots its start.
fn until_it_closes(stroke: &[TablePoint]) -> Vec<TablePoint> {
    let mut stroke = polygon::simplified(stroke, SLACK_IN);
    while stroke.len() > 3 && polygon::meeting_sides(&stroke).is_some() {
        stroke.pop();
    }
    stroke
}

fn distinct(pieces: Vec<Piece>) -> Result<Vec<Piece>> {
    let mut kept: Vec<Piece> = Vec::new();
    for piece in pieces.into_iter().filter(|piece| piece.check().is_ok()) {
        if kept.iter().all(|other| polygon::farthest_apart(&other.outline, &piece.outline) > SAME_IN) {
            kept.push(piece);
        }
    }
    kept.truncate(MOST_PROPOSALS);
    if kept.is_empty() {
        return Err("that makes no outline; draw it again without crossing itself".into());
    }
    Ok(kept)
}

/// What still stands of an earlier game's terrain.
pub struct Recalled {
    pub terrain: Terrain,
    /// How many pieces that game had.
    pub out_of: usize,
}

impl Game {
    /// `None` unless it is this game's table, with at least half of its pieces where they were.
    pub fn terrain_seen_in(&self, photo: &Photo, calibration: &Calibration) -> Option<Recalled> {
        let State { terrain, key_frame, .. } = self.state();
        let is_comparable = |own: &Calibration| own.has_table_edges() && own.size_in() == calibration.size_in();
        let key = key_frame.as_ref().filter(|key| is_comparable(&key.calibration) && !terrain.pieces().is_empty())?;
        let then = self.log.picture(key.picture).ok()?;
        let stands = |piece: &&Piece| {
            let level_in = terrain.foot_of(piece) + piece.kind.outlined_at(piece.height_in);
            let pictures = [(&then.pixels, &key.calibration), (&photo.pixels, calibration)];
            scenery::looks_the_same(&piece.outline, level_in, pictures)
        };
        let standing: Vec<_> = terrain.pieces().iter().filter(stands).cloned().collect();
        let out_of = terrain.pieces().len();
        (2 * standing.len() >= out_of).then(|| Recalled { terrain: Terrain::new(standing), out_of })
    }
}
