//! Gives a walk its scale, its axes and its edges.

use super::edges::Rectangle;
use super::raster::Grid;
use super::tracks::extent;
use super::{MapError, Placed, Yardsticks, edges, mosaic};
use crate::table::{BaseSpec, polygon};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::a_size;
use crate::vision::calib::median::{median, quantile};
use crate::vision::detect::Progress;
use crate::vision::scale::{self, Rulers};
use rayon::prelude::*;
use std::f64::consts::FRAC_PI_2;

/// Across the picture in which the edges are looked for.
const CELLS: f64 = 800.0;
/// They may lie this share beyond the ground that the photos agree on.
const MARGIN: f64 = 0.2;
const CLOSE_MARGIN: f64 = 0.06;
/// How well an edge is placed in that picture, and how true a mat is to its stated size at best.
const EDGE_IN: f64 = 0.04;
/// Paper is cut to about a third of a millimetre.
const SHEET_IN: f64 = 0.012;
/// Bases are not quite their stated size, and a photo's rims are misread alike.
const BY_BASES: f64 = 0.02;
/// How much longer bases may seem one way than the other on the map, as a logarithm.
const OUT_OF_ROUND: f64 = 0.15;
const PHOTOS_OF_BASES: usize = 4;
/// No table is larger, and a map of more would only be of the floor.
const LONGEST_IN: f64 = 150.0;

pub struct Framed {
    pub size_in: [f64; 2],
    /// One standard deviation of every length, as a share.
    pub error: f64,
    /// Round all that is surely the table, if its edges were not found.
    pub outline: Option<Vec<TablePoint>>,
    /// Completes "Scale from ...".
    pub words: String,
    pub warnings: Vec<String>,
}

/// Inches to one of the walk's own units, its error as a share, and what gave it.
type Scale = (f64, f64, String);

/// The table then lies between the origin and its size, with its longer side along x.
pub fn frame(
    placed: &mut [Placed],
    ground: &[TablePoint],
    given: &Yardsticks,
    progress: &Progress,
) -> Result<Framed, MapError> {
    progress.begin("Finding the scale", 1);
    let mut ground = ground.to_vec();
    let mat = square_on_mat(placed, &mut ground, given.size_in);
    let by_mat = mat
        .zip(given.size_in)
        .filter(|((_, is_as_stated), _)| *is_as_stated)
        .map(|((it, _), size)| by_mat(it.sides, size));
    let [low, high] = mat.map(|(it, _)| corners(&it, 1.0)).or(extent(&ground, 0.05)).ok_or(MapError::NoOverlap)?;

    let (mut missed, mut scale) = (Vec::new(), by_mat);
    missed.extend((given.size_in.is_some() && scale.is_none()).then_some("the mat's four edges were not found"));
    scale = scale.or_else(|| by_sheet(placed, given.sheet_in?));
    missed.extend((given.sheet_in.is_some() && scale.is_none()).then_some("the sheet was not found"));
    scale = scale.or_else(|| by_bases(placed, &given.bases));
    missed.push(if given.bases.is_empty() { "no size of base is given" } else { "too few bases were found" });
    let (scale, error, words) = scale.ok_or_else(|| MapError::NoScale(missed.join(", and ")))?;
    missed.pop();

    let sides = [high.x - low.x, high.y - low.y].map(|side| (side * scale).clamp(1.0, LONGEST_IN));
    let middle = low.towards(high, 0.5);
    let ground = reframe(placed, &ground, 0.0, 1.0, TablePoint::new(-middle.x, -middle.y));
    let (quarter, size_in) = if sides[0] < sides[1] { (FRAC_PI_2, [sides[1], sides[0]]) } else { (0.0, sides) };
    let ground = reframe(placed, &ground, quarter, scale, size_in.map(|side| side / 2.0).into());
    // A stray match on a player's shirt has none.
    let has_company = |at: &TablePoint| ground.iter().filter(|other| other.distance_to(*at) < 3.0).count() > 3;
    let warnings = missed.iter().map(|what| format!("{what}, so the scale is from {words}")).collect();
    Ok(Framed {
        size_in,
        error,
        outline: mat.is_none().then(|| polygon::hull(ground.iter().copied().filter(has_company).collect())),
        words: format!("a map, and {words}"),
        warnings,
    })
}

/// Turns the walk square to its mat, or else to its straightest lines, and puts the mat's middle at the origin.
fn square_on_mat(
    placed: &mut [Placed],
    ground: &mut Vec<TablePoint>,
    size_in: Option<[f64; 2]>,
) -> Option<(Rectangle, bool)> {
    let mut mat = None;
    mosaic::even_out(placed, extent(ground, 0.0)?);
    // First at every turn, then closer and nearly square.
    for (cells, span, turns) in [(CELLS / 2.0, FRAC_PI_2, 150), (CELLS, 0.02, 5)] {
        let around = mat.map(|(it, _)| corners(&it, 2.0 * CLOSE_MARGIN + 1.0)).or(extent(ground, MARGIN));
        let grid = Grid::between(around?, cells * cells);
        let picture = mosaic::of_ground(placed, grid);
        let seen = edges::Ground::new(&picture, grid);
        let turns = seen.turned(span, turns);
        let found = find_mat(placed, ground, &turns, size_in);
        let (angle, middle) =
            found.map_or((edges::direction(&turns), TablePoint::default()), |it| (it.0.angle, it.0.middle));
        if found.is_some() || mat.is_none() {
            *ground = reframe(placed, ground, 0.0, 1.0, TablePoint::new(-middle.x, -middle.y));
            *ground = reframe(placed, ground, -angle, 1.0, TablePoint::default());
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

/// Gives the `places` as they then are.
fn reframe(placed: &mut [Placed], places: &[TablePoint], angle: f64, scale: f64, shift: TablePoint) -> Vec<TablePoint> {
    placed.iter_mut().for_each(|it| it.set_camera(it.camera.reframed(angle, scale, shift)));
    let (sin, cos) = angle.sin_cos();
    places.iter().map(|at| shift.offset(scale * (at.x * cos - at.y * sin), scale * (at.x * sin + at.y * cos))).collect()
}

/// From the two sides of a rectangle as they are seen: its scale, and the logarithm of how far its shape is from the stated.
fn of_rectangle(seen: [f64; 2], stated_in: [f64; 2]) -> (f64, f64) {
    let [[short, long], [short_in, long_in]] = [seen, stated_in].map(|[one, other]| [one.min(other), one.max(other)]);
    ((short_in + long_in) / (short + long), (long / short * short_in / long_in).ln())
}

fn by_mat(seen: [f64; 2], size_in: [f64; 2]) -> Scale {
    let (scale, misshape) = of_rectangle(seen, size_in);
    // If its shape is not the stated one, then one side or the other is not either.
    (scale, (EDGE_IN / size_in[0].max(size_in[1])).hypot(0.6 * misshape), format!("{} mat", a_size(size_in)))
}

fn by_sheet(placed: &[Placed], size_in: [f64; 2]) -> Option<Scale> {
    let seen = |it: &Placed| {
        let [a, b, c, d] = scale::find_sheet(&it.shot.photo, size_in).ok()?.map(|corner| it.camera.locate(corner, 0.0));
        let [a, b, c, d] = [a?, b?, c?, d?];
        let sides = [a.distance_to(b) + c.distance_to(d), b.distance_to(c) + d.distance_to(a)].map(|both| both / 2.0);
        let (scale, misshape) = of_rectangle(sides, size_in);
        (misshape.abs() < 0.02).then_some(scale)
    };
    let mut scales: Vec<_> = placed.par_iter().step_by(placed.len().div_ceil(12)).filter_map(seen).collect();
    // A smaller note may be all that some photos show.
    let least = quantile(scales.clone(), 0.0)?;
    scales.retain(|scale| *scale < 1.03 * least);
    let (scale, error) = pooled(&scales)?;
    Some((scale, error.hypot(SHEET_IN / size_in[0].max(size_in[1])), "a sheet of paper".into()))
}

/// Each photo's own scale, as a lone snap would give it, in the middle of the picture.
fn by_bases(placed: &[Placed], bases: &[BaseSpec]) -> Option<Scale> {
    let rulers = Some(Rulers { bases: bases.into(), ..Rulers::default() }).filter(|_| !bases.is_empty())?;
    let seen = |it: &Placed| {
        let own = scale::calibrate(&it.shot.photo, &rulers, &Progress::default()).ok()?;
        let [width, height] = it.size().map(f64::from);
        let ratio = |[from, to]: [PixelPoint; 2]| {
            Some(
                own.length(from, to).ok()?.inches
                    / it.camera.locate(from, 0.0)?.distance_to(it.camera.locate(to, 0.0)?),
            )
        };
        let across = ratio([0.35, 0.65].map(|share| [share * width, 0.6 * height].into()))?;
        let away = ratio([0.45, 0.75].map(|share| [0.5 * width, share * height].into()))?;
        // Bases lie on the true ground, so they are out of round on a wall that was taken for it.
        ((away / across).ln().abs() < OUT_OF_ROUND).then_some(across)
    };
    let spread = (0..3).flat_map(|first| placed.iter().skip(first).step_by(3));
    let (scale, error) =
        pooled(&Vec::from_iter(spread.take(3 * PHOTOS_OF_BASES).filter_map(seen).take(PHOTOS_OF_BASES)))?;
    Some((scale, error.hypot(BY_BASES), "the size of the bases".into()))
}

/// Their median, and its error as a share.
fn pooled(scales: &[f64]) -> Option<(f64, f64)> {
    let usual = (quantile(scales.iter().copied(), 0.499)? + quantile(scales.iter().copied(), 0.501)?) / 2.0;
    let scatter =
        scales.iter().map(|scale| (scale / usual).ln().abs()).sum::<f64>() / (scales.len() as f64 - 1.0).max(1.0);
    Some((usual, 1.5 * scatter / (scales.len() as f64).sqrt()))
}
