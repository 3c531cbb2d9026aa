//! What makes a piece of terrain unfit to measure with, whether it was typed or drawn.

use super::{Piece, polygon};
use crate::units::TablePoint;

const MOST_CORNERS: usize = 1000;
const FARTHEST_IN: f64 = 10_000.0;
const TALLEST_IN: f64 = 48.0;

impl Piece {
    pub fn check(&self) -> Result<(), String> {
        find_fault(self).map_err(|fault| format!("the {} {fault}", self.label()))
    }
}

/// A corner given twice running, or the first given again to close the outline, is no fault.
pub(super) fn distinct_corners(outline: &[TablePoint]) -> Vec<TablePoint> {
    let mut corners = outline.to_vec();
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    corners
}

fn find_fault(piece: &Piece) -> Result<(), String> {
    let (outline, height) = (distinct_corners(&piece.outline), piece.height_in);
    if !(0.0..=TALLEST_IN).contains(&height) {
        let fault = if height < 0.0 { "a negative height" } else { "too great a height" };
        return Err(format!("has {fault}, {height} in; give its height above the ground in inches, 0 to {TALLEST_IN}"));
    }
    if !(3..=MOST_CORNERS).contains(&outline.len()) {
        return Err(format!(
            "has {} corners; an outline needs 3 to {MOST_CORNERS}, and even a fence has a width",
            outline.len()
        ));
    }
    if !outline.iter().all(|corner| corner.x.abs() <= FARTHEST_IN && corner.y.abs() <= FARTHEST_IN) {
        return Err("has a corner far off any table; give inches from the table's first corner".into());
    }
    if let Some([first, second]) = polygon::meeting_sides(&outline) {
        let (first, second, cure) = (first + 1, second + 1, "list the corners in order around it");
        return Err(format!(
            "has an outline that crosses itself, at the sides from corners {first} and {second}; {cure}"
        ));
    }
    if polygon::signed_area(&outline).abs() < 1e-6 {
        return Err("has all its corners in a line; give it a width".into());
    }
    if !piece.openings.is_empty() && !piece.kind.is_roofed() {
        return Err("has openings, which only a building or bunker can have; draw a gap as two pieces".into());
    }
    for (marked, placed) in piece.openings.iter().zip(piece.openings_on_walls()) {
        let sound = marked.width_in > 0.0 && marked.width_in.is_finite() && marked.at.distance_to(placed.at) <= 1.0;
        if !sound {
            let TablePoint { x, y } = marked.at;
            return Err(format!(
                "has a faulty opening at [{x}, {y}]; put it within 1 in of a wall, with a width above 0"
            ));
        }
    }
    Ok(())
}
