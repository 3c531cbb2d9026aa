//! What a walk has missed.

use super::raster::{Grid, Raster};
use crate::units::TablePoint;
use std::f64::consts::TAU;

const SQUARE_IN: f64 = 4.0;
/// A table's corners are often out of all but a photo or two, and little stands there.
const LEAST_SHARE: f64 = 0.9;
/// Scenery is found by its looks from opposite sides, so a third of the way round may not be left out.
const WIDEST_GAP_DEG: f64 = 120.0;

pub fn unseen(heights: &Raster<f32>) -> Vec<Vec<TablePoint>> {
    let squares = Grid::over(heights.grid.size_in(), SQUARE_IN);
    let [x, y] = squares.cell_in.map(|side| side / 2.0);
    let middles = (0..squares.size[0] * squares.size[1]).map(|square| squares.place(square));
    let outline = |at: TablePoint| [[-x, -y], [x, -y], [x, y], [-x, y]].map(|[x, y]| at.offset(x, y)).into();
    middles.filter(|at| heights.get(*at).is_none_or(f32::is_nan)).map(outline).collect()
}

pub fn lacks(heights: &Raster<f32>, viewpoints: &[TablePoint]) -> impl Iterator<Item = String> {
    let share = heights.cells.iter().filter(|height| !height.is_nan()).count() as f64 / heights.cells.len() as f64;
    let thin = format!(
        "only {:.0}% of the table is in enough photos to show its scenery; add some of the rest",
        100.0 * share
    );
    let [x, y] = heights.grid.size_in().map(|side| side / 2.0);
    let mut bearings = Vec::from_iter(viewpoints.iter().map(|at| (at.y - y).atan2(at.x - x)));
    bearings.sort_by(f64::total_cmp);
    bearings.extend(bearings.first().map(|first| first + TAU));
    let gaps = bearings.windows(2).map(|pair| (pair[1] - pair[0], (pair[0] + pair[1]) / 2.0));
    let widest = gaps.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gap, _)| gap.to_degrees() > WIDEST_GAP_DEG);
    let side = |(_, bearing): (f64, f64)| {
        let side = ["right", "bottom", "left", "top"][(4.0 * bearing / TAU + 4.5) as usize % 4];
        format!("no photo is from the {side} of the map, so scenery will be missed; add some from that side")
    };
    (share < LEAST_SHARE).then_some(thin).into_iter().chain(widest.map(side))
}
