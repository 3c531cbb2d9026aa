//! What is tall and ragged: woods where it is green, and ruins or an odd house where it is not.

use super::raster::Raster;
use super::shade::shade_of;
use super::silhouettes::Silhouettes;
use super::sizes::{ABOVE_TROOPS_IN, rounded};
use crate::table::{Kind, Piece, polygon};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::calib::median::quantile;
use crate::vision::scenery;
use nalgebra::Vector3;
use rayon::prelude::*;

const SOLID: f64 = 0.75;
/// Through the crowns of trees of every scale.
const LOOKED_AT_IN: [f64; 3] = [1.6, 2.1, 2.7];
const LEAST_TREE_SQ_IN: f64 = 0.5;
/// Larger than a mug.
const LEAST_RUIN_SQ_IN: f64 = 12.0;
/// Crowns with less than twice this between them are one wood.
const GLADE_IN: f64 = 2.2;
/// Of a wood with no template, beyond its crowns.
const VERGE_IN: f64 = 0.9;
/// Across a template's edge, in the logarithm of the colour.
const LEAST_STEP: f64 = 0.1;

pub fn find(silhouettes: &Silhouettes, heights: &Raster<f32>, is_built: &Raster<bool>) -> Vec<Piece> {
    let grid = silhouettes.grid();
    let is_solid = |cell: usize, rise_in: f64| silhouettes.solidity(grid.place(cell), rise_in) > SOLID;
    let tall = grid.raster(|cell| !is_built.cells[cell] && LOOKED_AT_IN.iter().any(|rise| is_solid(cell, *rise)));
    let places = |cells: &[usize]| Vec::from_iter(cells.iter().map(|cell| grid.place(*cell)));
    let area = |cells: &Vec<usize>| cells.len() as f64 * grid.cell_area();
    let things = tall.grown(-0.25).grown(0.25).parts(|_, _| true).into_iter().filter(|it| area(it) > LEAST_TREE_SQ_IN);
    let (trees, others): (Vec<_>, Vec<_>) =
        things.partition(|cells| silhouettes.is_green(places(cells).into_iter(), LOOKED_AT_IN[1]));
    let height_in = |cells: &[usize]| {
        let rises = || (0..24).map(|step| ABOVE_TROOPS_IN + 0.25 * f64::from(step));
        let tops = cells.iter().step_by(5).filter_map(|cell| rises().rev().find(|rise| is_solid(*cell, *rise)));
        rounded(quantile(tops, 0.6).unwrap_or(ABOVE_TROOPS_IN))
    };

    let crowns = Raster::marking(grid, &trees.concat());
    let wood = |cells: Vec<usize>| {
        let own = Vec::from_iter(cells.into_iter().filter(|cell| crowns.cells[*cell]));
        let around = || Raster::marking(grid, &own).grown(2.0 * GLADE_IN).grown(VERGE_IN - 2.0 * GLADE_IN).outline();
        let outline = template(silhouettes, &places(&own)).or_else(around)?;
        Some(Piece { height_in: height_in(&own), ..Piece::new(Kind::Woods, outline) })
    };
    let ruin = |cells: &Vec<usize>| {
        let outline = Raster::marking(grid, cells).grown(0.5).grown(-0.5).outline()?;
        // A roof that is too steep or broken to be one surface is still high all over, and a ruin has its floor.
        let eaves_in =
            quantile(cells.iter().map(|cell| f64::from(heights.cells[*cell]) - silhouettes.ground_in(*cell)), 0.2)?;
        let (kind, height_in) = if eaves_in > ABOVE_TROOPS_IN {
            (Kind::Building, rounded(eaves_in))
        } else {
            (Kind::Ruins, height_in(cells))
        };
        Some(Piece { height_in, ..Piece::new(kind, outline) })
    };
    let mut found: Vec<_> = crowns.grown(GLADE_IN).parts(|_, _| true).into_par_iter().filter_map(wood).collect();
    found.sort_by(|a, b| b.area().total_cmp(&a.area()));
    // Two clumps may stand on one template.
    let mut woods: Vec<Piece> = Vec::new();
    for wood in found {
        let middle = polygon::bounding_circle(&wood.outline).0;
        woods.extend((!woods.iter().any(|larger| larger.contains(middle))).then_some(wood));
    }
    woods.into_iter().chain(others.iter().filter(|it| area(it) > LEAST_RUIN_SQ_IN).filter_map(ruin)).collect()
}

/// The edge of the felt or board that the trees stand on, if they have one.
fn template(silhouettes: &Silhouettes, crowns: &[TablePoint]) -> Option<Vec<TablePoint>> {
    let (grid, bare) = (silhouettes.grid(), &silhouettes.bare);
    let shade = |at: TablePoint| Some(shade_of(bare.as_chunks().0[grid.cell(at)?].map(f64::from)).cast::<f64>());
    let fits = |outline: &Vec<TablePoint>| {
        let [inner, outer] = [-0.3, 0.3].map(|by| polygon::grown(outline, by));
        let steps =
            Vec::from_iter(inner.iter().zip(&outer).filter_map(|(inner, outer)| Some(shade(*outer)? - shade(*inner)?)));
        let way = steps.iter().sum::<Vector3<f64>>().normalize();
        let held = crowns.iter().filter(|at| polygon::contains(outline, **at)).count();
        2 * held > crowns.len()
            && quantile(steps.iter().map(|step| step.dot(&way)), 0.25).is_some_and(|step| step > LEAST_STEP)
    };
    let above = Calibration::overhead(grid.size_in(), bare.dimensions().into(), String::new(), None);
    scenery::outlines(bare, &above, polygon::bounding_circle(crowns).0, 0.0, false).into_iter().find(fits)
}
