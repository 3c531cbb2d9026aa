//! Gives a walk its scale, its axes and its edges.

use super::edges::Rectangle;
use super::raster::Grid;
use super::rulers::{Doubts, Scales};
use super::tracks::{Bundle, extent};
use super::{MapError, Placed, Yardsticks, edges, mosaic};
use crate::table::polygon;
use crate::units::TablePoint;
use crate::vision::calib::a_size;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::median::{median, quantile};
use crate::vision::calib::pinhole::Uncertainty;
use crate::vision::detect::Progress;
use std::f64::consts::FRAC_PI_2;

/// Across the picture in which the edges are looked for.
const CELLS: f64 = 800.0;
/// They may lie this share beyond the ground that the photos agree on.
const MARGIN: f64 = 0.2;
const CLOSE_MARGIN: f64 = 0.06;
/// Neighbouring patches err together, so the covariance understates how much longer a map may be one way than the other.
const LEAST_STRETCH: f64 = 0.0004;
/// No table is larger, and a map of more would only be of the floor.
const LONGEST_IN: f64 = 150.0;

pub struct Framed {
    pub size_in: [f64; 2],
    /// As a map keeps them.
    pub errors: [f64; 2],
    /// Round all that is surely the table, if its edges were not found.
    pub outline: Option<Vec<TablePoint>>,
    /// Completes "Scale from ...".
    pub words: String,
    pub warnings: Vec<String>,
}

/// The table then lies between the origin and its size, with its longer side along x.
pub fn frame(bundle: &mut Bundle, given: &Yardsticks, progress: &Progress) -> Result<Framed, MapError> {
    progress.begin("Finding the scale", 1);
    let (mat, placed) = (square_on_mat(bundle, given.size_in), &bundle.placed);
    let stated = mat.filter(|(_, is_as_stated)| *is_as_stated).zip(given.size_in);
    let by_mat = |((it, _), size): ((Rectangle, _), _)| {
        Some((Scales::by_mat(placed, it.sides, size)?, format!("{} mat", a_size(size))))
    };
    let (mut missed, mut scales) = (Vec::new(), stated.and_then(by_mat));
    missed.extend((given.size_in.is_some() && scales.is_none()).then_some("the mat's four edges were not found"));
    scales = scales.or_else(|| Some((Scales::by_sheet(placed, given.sheet_in?)?, "a sheet of paper".into())));
    missed.extend((given.sheet_in.is_some() && scales.is_none()).then_some("the sheet was not found"));
    scales = scales.or_else(|| Some((Scales::by_bases(placed, &given.bases)?, "the size of the bases".into())));
    missed.push(if given.bases.is_empty() { "no size of base is given" } else { "too few bases were found" });
    let (scales, words) = scales.ok_or_else(|| MapError::NoScale(missed.join(", and ")))?;
    missed.pop();

    // The adjustment moves the ground, so the mat is kept by the pixels of its sides' middles.
    let middles = mat.map(|(it, _)| {
        [[-0.5, 0.0], [0.5, 0.0], [0.0, -0.5], [0.0, 0.5]]
            .map(|[x, y]| Placed::sharpest(placed, [x * it.sides[0], y * it.sides[1]].into()))
    });
    let doubts = scales.adjust(bundle).ok_or(MapError::NoOverlap)?;
    let errors = errors(&bundle.placed, &doubts).ok_or(MapError::NoOverlap)?;
    let edges = middles.and_then(|middles| {
        let [left, right, top, bottom] =
            middles.map(|it| it.and_then(|(view, pixel)| bundle.placed[view].camera.locate(pixel, 0.0)));
        Some([TablePoint::new(left?.x, top?.y), TablePoint::new(right?.x, bottom?.y)])
    });
    let [low, high] = edges.or_else(|| extent(&bundle.ground(), 0.05)).ok_or(MapError::NoOverlap)?;

    let (sides, middle) =
        ([high.x - low.x, high.y - low.y].map(|side| side.clamp(1.0, LONGEST_IN)), low.towards(high, 0.5));
    bundle.reframe(0.0, 1.0, TablePoint::new(-middle.x, -middle.y));
    let (quarter, size_in) = if sides[0] < sides[1] { (FRAC_PI_2, [sides[1], sides[0]]) } else { (0.0, sides) };
    bundle.reframe(quarter, 1.0, size_in.map(|side| side / 2.0).into());
    let warnings = missed.iter().map(|what| format!("{what}, so the scale is from {words}")).collect();
    Ok(Framed {
        size_in,
        errors,
        outline: edges.is_none().then(|| polygon::hull(in_company(&bundle.ground()))),
        words: format!("a map, and {words}"),
        warnings,
    })
}

/// Those whose neighbours are about as near as is usual. A stray match on a player's shirt has none.
fn in_company(places: &[TablePoint]) -> Vec<TablePoint> {
    let share = 4.0 / places.len() as f64;
    let gap =
        |at: &TablePoint| quantile(places.iter().map(|other| other.distance_to(*at)), share.min(1.0)).unwrap_or(0.0);
    let gaps = Vec::from_iter(places.iter().map(gap));
    let most = 1.5 * median(gaps.iter().copied()).unwrap_or(0.0);
    places.iter().zip(gaps).filter(|(_, gap)| *gap <= most).map(|(at, _)| *at).collect()
}

/// Turns the walk square to its mat, or else to its straightest lines, and puts the mat's middle at the origin.
fn square_on_mat(bundle: &mut Bundle, size_in: Option<[f64; 2]>) -> Option<(Rectangle, bool)> {
    let (mut mat, around) = (None, extent(&bundle.ground(), 0.0)?);
    mosaic::even_out(&mut bundle.placed, around);
    // First at every turn, then closer and nearly square.
    for (cells, span, turns) in [(CELLS / 2.0, FRAC_PI_2, 150), (CELLS, 0.02, 5)] {
        let (placed, ground) = (&bundle.placed, &bundle.ground());
        let around = mat.map(|(it, _)| corners(&it, 2.0 * CLOSE_MARGIN + 1.0)).or(extent(ground, MARGIN));
        let grid = Grid::between(around?, cells * cells);
        let picture = mosaic::of_ground(placed, grid);
        let mut seen = edges::Ground::new(&picture, grid);
        let mut look = |heeds_mottling| {
            seen.heeds_mottling = heeds_mottling;
            let turns = seen.turned(span, turns);
            (find_mat(placed, ground, &turns, size_in), edges::direction(&turns))
        };
        let (plain, direction) = look(false);
        let found = plain.or_else(|| look(true).0);
        let (angle, middle) = found.map_or((direction, TablePoint::default()), |it| (it.0.angle, it.0.middle));
        if found.is_some() || mat.is_none() {
            bundle.reframe(0.0, 1.0, TablePoint::new(-middle.x, -middle.y));
            bundle.reframe(-angle, 1.0, TablePoint::default());
            mat = found;
        }
        mat?;
    }
    mat
}

/// The lowest and the highest, once it is square on the origin, of a copy so many times the size.
fn corners(mat: &Rectangle, times: f64) -> [TablePoint; 2] {
    [-0.5, 0.5].map(|way| mat.sides.map(|side| way * times * side).into())
}

/// With whether it has the stated shape.
fn find_mat(
    placed: &[Placed],
    ground: &[TablePoint],
    turns: &[edges::Turned],
    size_in: Option<[f64; 2]>,
) -> Option<(Rectangle, bool)> {
    let (aims, height) =
        (Vec::from_iter(placed.iter().filter_map(Placed::aim)), median(placed.iter().map(|it| it.height_in()))?);
    let holds_most = |found: &Rectangle, places: &[TablePoint]| {
        4 * places.iter().filter(|at| found.contains(**at)).count() >= 3 * places.len()
    };
    // Otherwise it is a sheet or a field.
    let is_played_on =
        |found: &Rectangle, _| found.sides.iter().all(|side| *side > height / 2.0) && holds_most(found, &aims);
    // With no shape to go by, it may be some tiles of a board.
    let is_whole = |found: &Rectangle, weakest| {
        is_played_on(found, weakest) && (weakest > edges::BOLD || holds_most(found, ground))
    };
    let stated = size_in.and_then(|_| edges::rectangle(turns, (size_in, &is_played_on)));
    stated.map(|it| (it, true)).or_else(|| Some((edges::rectangle(turns, (None, &is_whole))?, false)))
}

/// One standard deviation of a length on the map, as a share; then of how much longer one way is than the other.
fn errors(placed: &[Placed], doubts: &Doubts) -> Option<[f64; 2]> {
    let of_view = |(it, doubt): (&Placed, &Uncertainty)| {
        let (middle, reach) = (it.aim()?, it.height_in() / 4.0);
        let longer = |error: &Camera, [x, y]: [f64; 2]| {
            let [from, to] =
                [-reach, reach].map(|by| error.locate(it.camera.project(middle.offset(by * x, by * y), 0.0)?, 0.0));
            Some(from?.distance_to(to?) / (2.0 * reach) - 1.0)
        };
        let both =
            doubt.errors.iter().filter_map(|error| Some((longer(error, [1.0, 0.0])?, longer(error, [0.0, 1.0])?)));
        Some([1.0, -1.0].map(|sign| both.clone().map(|(x, y)| ((x + sign * y) / 2.0).powi(2)).sum::<f64>().sqrt()))
    };
    let all = Vec::from_iter(placed.iter().zip(&doubts.of_views).filter_map(of_view));
    let [scale, stretch] = [0, 1].map(|part| median(all.iter().map(|it| it[part])));
    Some([scale?.hypot(doubts.of_rulers), stretch?.hypot(LEAST_STRETCH)])
}
