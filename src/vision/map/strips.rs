//! Walls and hedges: straight, unbroken lines of something solid, with nothing to either side.

use super::heights::Relief;
use super::raster::Raster;
use super::silhouettes::Silhouettes;
use super::sizes::rounded;
use crate::table::{Kind, Piece, polygon};
use crate::units::TablePoint;
use crate::vision::calib::median::quantile;
use rayon::prelude::*;

/// Near the top of the lowest wall.
const LOOKED_AT_IN: f64 = 0.45;
/// Clear of the widest hedge.
const ASIDE_IN: f64 = 0.55;
/// Longer than a stand's front.
const SHORTEST_IN: f64 = 2.4;
/// How much more solid than its sides a line is, at the least.
const RIDGE: f64 = 0.14;
/// Of that excess along its length. The flank of a hull has less.
const LEAST_WORTH_IN: f64 = 0.9;
/// The sweep's window takes in its sides too, which puts its top this much too low.
const SHOULDER_IN: f64 = 0.05;
const STEP_IN: f64 = 0.1;
const DIRECTIONS: u32 = 60;
/// Lines are tried through the most solid cell of each square of so many each way.
const SEED_CELLS: usize = 4;

struct Line {
    ends: [TablePoint; 2],
    worth: f64,
}

pub fn find(silhouettes: &Silhouettes, relief: &Relief, ground: &Raster<f32>, is_taken: &Raster<bool>) -> Vec<Piece> {
    let grid = ground.grid;
    let solid = grid.raster(|cell| silhouettes.solidity(grid.place(cell), LOOKED_AT_IN));
    let most_solid =
        |cell| grid.around(cell, SEED_CELLS / 2).max_by(|a, b| solid.cells[*a].total_cmp(&solid.cells[*b]));
    let squares = (0..solid.cells.len())
        .filter(|cell| [cell % grid.size[0], cell / grid.size[0]].iter().all(|at| at % SEED_CELLS == 0));
    let seeds: Vec<_> =
        squares.filter_map(most_solid).filter(|cell| solid.cells[*cell] > 0.5 && !is_taken.cells[*cell]).collect();
    let best_through = |seed: &usize| {
        let angles = (0..DIRECTIONS).map(|step| f64::from(step) / f64::from(DIRECTIONS) * std::f64::consts::PI);
        angles.map(|angle| run(&solid, is_taken, grid.place(*seed), angle)).max_by(|a, b| a.worth.total_cmp(&b.worth))
    };
    let mut lines: Vec<_> =
        seeds.par_iter().filter_map(best_through).filter(|it| it.worth * STEP_IN > LEAST_WORTH_IN).collect();
    lines.sort_by(|a, b| b.worth.total_cmp(&a.worth));

    let (mut tried, mut pieces) = (Vec::<[TablePoint; 2]>::new(), Vec::new());
    for Line { ends: [from, to], .. } in lines {
        let steps = (from.distance_to(to) / STEP_IN) as u32;
        let places = Vec::from_iter((0..=steps).map(|step| from.towards(to, f64::from(step) / f64::from(steps))));
        let is_new = |at: &&TablePoint| !tried.iter().any(|&[a, b]| polygon::near_segment(a, b, **at, ASIDE_IN));
        if (places.iter().filter(is_new).count() as f64) < 0.7 * places.len() as f64 {
            continue;
        }
        tried.push([from, to]);
        pieces.extend(strip(&places, &solid, silhouettes, |cell, rise_in| {
            relief.likeness(cell, f64::from(ground.cells[cell]) + rise_in)
        }));
    }
    pieces
}

/// `likeness` is of a cell at a height above its ground.
fn strip(
    line: &[TablePoint],
    solid: &Raster<f64>,
    silhouettes: &Silhouettes,
    likeness: impl Fn(usize, f64) -> f64,
) -> Option<Piece> {
    let along = |places: &[TablePoint], share| quantile(places.iter().filter_map(|at| solid.get(*at)), share);
    // It may have run on into a man at its end.
    let usual = along(line, 0.5)?;
    let is_faint = |at: &TablePoint| solid.get(*at).is_none_or(|solidity| solidity < 0.7 * usual);
    let longest = line.split(is_faint).filter(|run| run.len() as f64 * STEP_IN > 2.0 * ASIDE_IN).collect::<Vec<_>>();
    let ends = [*longest.first()?.first()?, *longest.last()?.last()?];
    let places = longest.concat();
    let at_rise = |rise_in: f64| {
        places.iter().filter_map(|at| solid.grid.cell(*at)).map(|cell| likeness(cell, rise_in)).sum::<f64>()
            / places.len() as f64
    };
    let profile =
        Vec::from_iter((3..=14).map(|tenths| f64::from(tenths) / 10.0).map(|rise_in| (rise_in, at_rise(rise_in))));
    let (peak_in, peak) = profile.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let weights = profile
        .iter()
        .filter(|it| (it.0 - peak_in).abs() < 0.25)
        .map(|&(rise_in, alike)| (rise_in, (alike - 0.85 * peak).max(0.0)));
    let height_in = weights.clone().map(|(rise_in, weight)| rise_in * weight).sum::<f64>()
        / weights.map(|it| it.1).sum::<f64>()
        + SHOULDER_IN;
    // A file of men has gaps, and the ground that a house hides has no top on which the photos agree.
    let length_in = ends[0].distance_to(ends[1]);
    let is_whole = length_in > SHORTEST_IN && places.len() as f64 * STEP_IN > 0.85 * length_in;
    let kind = if silhouettes.is_green(places.iter().copied(), height_in) { Kind::Hedge } else { Kind::Wall };
    let piece =
        Piece { height_in: rounded(height_in), ..Piece::new(kind, polygon::thickened(&ends, kind.usual_width_in()?)) };
    (is_whole && peak > at_rise(0.0).max(0.5)).then_some(piece)
}

/// The stretch through a place that is most like a ridge.
fn run(solid: &Raster<f64>, is_taken: &Raster<bool>, through: TablePoint, angle: f64) -> Line {
    let (sin, cos) = angle.sin_cos();
    let reach = |way: f64| {
        let (mut sum, mut best) = (0.0, (0.0, through));
        for at in (1..).map(|step| way * STEP_IN * f64::from(step)).map(|far| through.offset(far * cos, far * sin)) {
            let Some(own) = solid.get(at).filter(|_| sum > best.0 - 6.0 * RIDGE) else { break };
            let [left, right] =
                [-ASIDE_IN, ASIDE_IN].map(|aside| solid.get(at.offset(-aside * sin, aside * cos)).unwrap_or(own));
            // Men often line one side of it.
            sum += if is_taken.has(at) {
                -RIDGE / 2.0
            } else {
                own - 0.6 * left.max(right) - 0.4 * left.min(right) - RIDGE
            };
            best = if sum > best.0 { (sum, at) } else { best };
        }
        best
    };
    let [back, on] = [-1.0, 1.0].map(reach);
    Line { ends: [back.1, on.1], worth: back.0 + on.0 }
}
