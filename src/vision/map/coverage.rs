//! How much of the table a walk has covered, and what it has missed.

use super::raster::{Grid, Raster};
use super::{Shot, growth};
use crate::units::TablePoint;
use crate::vision::calib::camera::Camera;
use crate::vision::detect::Progress;
use std::f64::consts::TAU;

const SQUARE_IN: f64 = 4.0;
/// A table's corners are often out of all but a photo or two, and little stands there.
const LEAST_SHARE: f64 = 0.9;
/// Scenery is found by its looks from opposite sides, so a third of the way round may not be left out.
const WIDEST_GAP_DEG: f64 = 120.0;

/// How a walk is going, from its photos placed roughly.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct SoFar {
    /// Its latest photo shares enough ground with the rest.
    pub does_last_fit: bool,
    /// How many quarters of the way round the table the others go. Four is enough for a map.
    pub quarters: u8,
}

pub fn so_far(shots: &[&Shot]) -> SoFar {
    let views = growth::place_all(shots, &Progress::default()).unwrap_or_default();
    let heading = |camera: Camera| camera.projection[2][1].atan2(camera.projection[2][0]);
    let gap_deg =
        widest_gap(views.iter().map(|(_, view)| heading(view.camera()))).map_or(360.0, |it| it.0.to_degrees());
    SoFar {
        does_last_fit: views.last().zip(shots.last()).is_some_and(|((placed, _), last)| std::ptr::eq(*placed, *last)),
        quarters: if gap_deg < WIDEST_GAP_DEG / 1.5 { 4 } else { ((360.0 - gap_deg) / 90.0).round() as u8 },
    }
}

/// Between any two of the bearings, with the bearing of its middle.
fn widest_gap(bearings: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let mut bearings = Vec::from_iter(bearings);
    bearings.sort_by(f64::total_cmp);
    bearings.extend(bearings.first().map(|first| first + TAU));
    bearings.windows(2).map(|pair| (pair[1] - pair[0], (pair[0] + pair[1]) / 2.0)).max_by(|a, b| a.0.total_cmp(&b.0))
}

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
    let widest = widest_gap(viewpoints.iter().map(|at| (at.y - y).atan2(at.x - x)));
    let widest = widest.filter(|(gap, _)| gap.to_degrees() > WIDEST_GAP_DEG);
    let side = |(_, bearing): (f64, f64)| {
        let side = ["right", "bottom", "left", "top"][(4.0 * bearing / TAU + 4.5) as usize % 4];
        format!("no photo is from the {side} of the map, so scenery will be missed; add some from that side")
    };
    (share < LEAST_SHARE).then_some(thin).into_iter().chain(widest.map(side))
}
