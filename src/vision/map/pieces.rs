//! The terrain that the heights show. Dice, mugs and tapes are too small, low or round to be any kind of it.

use super::heights::Relief;
use super::raster::Raster;
use super::silhouettes::Silhouettes;
use super::sizes::{ABOVE_TROOPS_IN, LEVEL_IN, SPREAD_IN, rounded};
use super::troops::are_troops;
use super::{Placed, buildings, strips, woods};
use crate::table::{Kind, Piece, Terrain};
use crate::vision::calib::map::{HEIGHT_STEP_IN, UNKNOWN_HEIGHT};
use crate::vision::calib::median::quantile;
use image::GrayImage;

/// Anything lower is the mat, a road or a base.
const RAISED_IN: f32 = 0.3;
/// Neighbouring cells of one surface differ by less than this.
const SMOOTH_IN: f32 = 0.13;
/// Half the width of the narrowest hill or house. It is more than that of a hedge or a file of men.
const NARROWEST_IN: f64 = 0.6;
/// Twice the largest hull.
const LEAST_HILL_SQ_IN: f64 = 14.0;
const HIGHEST_HILL_IN: f64 = 3.2;
/// A hill is at least this many times as wide as it is high.
const STEEPEST: f64 = 3.0;
/// Of the smallest rectangle round it. A round hill fills 0.79 to 0.86, as its outline is ragged.
const SQUAREST_HILL: f64 = 0.89;
/// Of a piece, such as a roof's ridge, as a multiple of its stated height.
const TALLEST_PART: f64 = 1.8;

/// With the heights of the scenery alone, as a map keeps them.
pub fn find(placed: &[Placed], relief: &Relief) -> (Terrain, GrayImage) {
    let (heights, grid) = (&relief.heights, relief.heights.grid);
    let mut surfaces = surfaces(heights);
    surfaces.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    let mut terrain = Terrain::default();
    surfaces.retain(|cells| hill(relief, cells, &terrain).map(|hill| terrain.add(hill)).is_none());
    let ground = grid.raster(|cell| terrain.ground_at(grid.place(cell)) as f32);
    let silhouettes = Silhouettes::of(placed, &ground);
    for cells in &surfaces {
        buildings::building(relief, cells, &silhouettes, &terrain).map(|building| terrain.add(building));
    }
    let is_built = grid.raster(|cell| terrain.pieces_at(grid.place(cell)).any(|it| it.kind.is_roofed())).grown(0.8);
    let trees = woods::find(&silhouettes, heights, &is_built);
    let is_hill = grid.raster(|cell| ground.cells[cell] > 0.0);
    let (foot, top) = (is_hill.grown(0.8), is_hill.grown(-0.4));
    let is_taken = grid.raster(|cell| is_built.cells[cell] || foot.cells[cell] && !top.cells[cell]);
    let mut rest = [trees, strips::find(&silhouettes, relief, &ground, &is_taken)].concat();
    rest.retain(|piece| piece.check().is_ok() && !are_troops(piece, placed, &terrain, grid.size_in()));
    rest.into_iter().for_each(|piece| _ = terrain.add(piece));

    let kept = |cell: usize| {
        let (at, [height, ground]) = (grid.place(cell), [heights, &ground].map(|it| f64::from(it.cells[cell])));
        // A stray height is no part of a piece, and under a tree is the ground.
        let is_its = |piece: &Piece| height - ground < TALLEST_PART * piece.height_in;
        let is_scenery = terrain.pieces_at(at).any(|it| !matches!(it.kind, Kind::Hill | Kind::Woods) && is_its(it));
        let known = if (height - ground).abs() < LEVEL_IN { Some(ground) } else { is_scenery.then_some(height) };
        known.filter(|it| !it.is_nan()).map_or(UNKNOWN_HEIGHT, |height| (height / HEIGHT_STEP_IN).round() as u8)
    };
    let kept =
        GrayImage::from_raw(grid.size[0] as u32, grid.size[1] as u32, grid.raster(kept).cells).unwrap_or_default();
    (terrain, kept)
}

/// The heights to paint the map by. At a false one by the table's edge, the photos would show the room.
pub fn believed(heights: &Raster<f32>, scenery: &GrayImage, terrain: &Terrain) -> Raster<f32> {
    heights.grid.raster(|cell| {
        let (at, height) = (heights.grid.place(cell), heights.cells[cell]);
        let is_known =
            scenery.as_raw()[cell] != UNKNOWN_HEIGHT || terrain.pieces_at(at).any(|it| it.kind == Kind::Woods);
        let ground = terrain.ground_at(at);
        if is_known || f64::from(height) < ground + ABOVE_TROOPS_IN { height } else { ground as f32 }
    })
}

/// The cells of each broad, smooth, raised surface.
fn surfaces(heights: &Raster<f32>) -> Vec<Vec<usize>> {
    let (grid, height) = (heights.grid, |cell: usize| heights.cells[cell]);
    let is_smooth = |cell| grid.around(cell, 1).all(|near| (height(near) - height(cell)).abs() < 1.5 * SMOOTH_IN);
    let smooth = grid.raster(|cell| height(cell) > RAISED_IN && is_smooth(cell));
    let broad = |cells: Vec<usize>| {
        let mut own = Raster::marking(grid, &cells).grown(0.25).grown(-0.25 - NARROWEST_IN).grown(NARROWEST_IN + 0.1);
        own.cells.iter_mut().zip(&heights.cells).for_each(|(is_in, height)| *is_in &= *height > RAISED_IN);
        own.parts(|_, _| true)
    };
    let parts = smooth.parts(|one, other| (height(one) - height(other)).abs() < SMOOTH_IN);
    parts
        .into_iter()
        .filter(|cells| cells.len() as f64 * grid.cell_area() > buildings::LEAST_SQ_IN)
        .flat_map(broad)
        .collect()
}

fn hill(relief: &Relief, cells: &[usize], lower: &Terrain) -> Option<Piece> {
    let (grid, height) = (relief.heights.grid, |cell: &usize| f64::from(relief.heights.cells[*cell]));
    let upper = quantile(cells.iter().map(height), 0.7)?;
    let top = Vec::from_iter(cells.iter().copied().filter(|cell| height(cell) > 0.8 * upper - 0.05));
    let top_in = quantile(top.iter().map(height), 0.5)?;
    let level = top.iter().filter(|cell| (height(cell) - top_in).abs() < LEVEL_IN).count() as f64 / top.len() as f64;
    let outline = Raster::marking(grid, &top).grown(1.0).grown(-1.0 - SPREAD_IN / 2.0).outline()?;
    let foot_in = quantile(outline.iter().map(|at| lower.ground_at(*at)), 0.5)?;
    let hill = Piece { height_in: rounded(top_in - foot_in), ..Piece::new(Kind::Hill, outline) };
    let is_house = hill.height_in > ABOVE_TROOPS_IN
        && (level < 0.6
            || hill.area().sqrt() < STEEPEST * hill.height_in
            || buildings::squareness(&hill.outline) > SQUAREST_HILL);
    let better: f64 =
        top.iter().map(|cell| relief.likeness(*cell, height(cell)) - relief.likeness(*cell, foot_in)).sum();
    let is_sized = hill.area() > LEAST_HILL_SQ_IN && (RAISED_IN.into()..HIGHEST_HILL_IN).contains(&hill.height_in);
    (is_sized && !is_house && better > 0.0 && hill.check().is_ok()).then_some(hill)
}
