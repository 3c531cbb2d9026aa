//! The height of everything on the table, by a plane sweep: at its true height a cell looks alike in neighbouring photos.

use super::Placed;
use super::raster::{Grid, Raster};
use crate::units::TablePoint;
use crate::vision::calib::sampler::grey_of;
use crate::vision::detect::Progress;
use image::GrayImage;
use rayon::prelude::*;
use std::array::from_fn;

const CELL_IN: f64 = 0.1;
const LEVELS: usize = 48;
/// The heights that are tried are this far apart as far as a roof, and twice as far above that.
const LEVEL_IN: f32 = 0.125;
const FINE_LEVELS: f32 = 37.0;
/// Cells are compared over a window that reaches this far each way.
const REACH: usize = 2;
/// The photos of a tile of so many cells each way are chosen once.
const TILE: usize = 44;
const SIDE: usize = TILE + 2 * REACH;
const MOST_VIEWS: usize = 10;
/// Anything tall hides a cell from some photos, so only the pairs that agree best count.
const BEST_PAIRS: usize = 4;
/// The variance of a camera's noise in the halved photo. A blank window is then like nothing.
const NOISE: f32 = 1.0;
/// Windows whose mean levels differ by this are half alike.
const OTHER_SHADE: f32 = 10.0;
/// The cost of no likeness at all; then of a slope between neighbouring cells, and of a cliff.
const UNLIKE: f32 = 100.0;
const SLOPE_COST: u16 = 10;
const CLIFF_COST: u16 = 70;
/// Photos from directions that differ by less than this say nothing of heights, and by more look too different.
const APART_DEG: std::ops::Range<f64> = 4.0..65.0;

type Costs = [u8; LEVELS];
type Window = [[f32; TILE]; TILE];

/// The first is below the table, so that the ground has a level to either side.
fn height_of(level: f32) -> f32 {
    LEVEL_IN * (level - 1.0 + (level - FINE_LEVELS).max(0.0))
}

pub struct Relief {
    /// Not a number where too few photos show a cell.
    pub heights: Raster<f32>,
    costs: Raster<Option<Costs>>,
}

impl Relief {
    /// How well the photos agree that a cell's surface is at this height, from 0 to 1, whatever its neighbours say.
    pub fn likeness(&self, cell: usize, height_in: f64) -> f64 {
        let fine = height_in as f32 / LEVEL_IN + 1.0;
        let level = (fine - (fine - FINE_LEVELS).max(0.0) / 2.0).clamp(0.0, LEVELS as f32 - 1.01);
        let between = |costs: &Costs| {
            f32::from(costs[level as usize]) * (1.0 - level.fract())
                + f32::from(costs[level as usize + 1]) * level.fract()
        };
        self.costs.cells[cell].as_ref().map_or(0.0, |costs| (1.0 - between(costs) / UNLIKE).into())
    }
}

pub fn sweep(placed: &[Placed], size_in: [f64; 2], progress: &Progress) -> Relief {
    let grid = Grid::over(size_in, CELL_IN);
    let evened = |it: &Placed| {
        let level = |x, y| grey_of(it.evened(it.soft.pixels().get_pixel(x, y).0.map(f64::from))) as u8;
        GrayImage::from_fn(it.soft.pixels().width(), it.soft.pixels().height(), |x, y| [level(x, y)].into())
    };
    let greys: Vec<_> = placed.par_iter().map(evened).collect();
    let [across, down] = grid.size.map(|side| side.div_ceil(TILE));
    progress.begin("Measuring the heights", across * down);
    let of_tile =
        |tile: usize| progress.step(tile_costs(placed, &greys, grid, [tile % across * TILE, tile / across * TILE]));
    let tiles: Vec<_> = (0..across * down).into_par_iter().map(of_tile).collect();
    let costs = grid.raster(|cell| {
        let (x, y) = (cell % grid.size[0], cell / grid.size[0]);
        tiles[y / TILE * across + x / TILE].as_ref().map(|tile| tile[y % TILE * TILE + x % TILE])
    });
    drop(tiles);
    let totals = aggregated(&costs);
    let rough = grid.raster(|cell| {
        let total = &totals[cell];
        let best = (1..LEVELS - 1).min_by_key(|level| total[*level]).unwrap_or(1);
        // Between levels by the cell's own costs, since the sums favour whole ones.
        let Some(own) = costs.cells[cell] else { return f32::NAN };
        let [below, at, above] = [best - 1, best, best + 1].map(|level| f32::from(own[level]));
        height_of(best as f32 + ((below - above) / (2.0 * (below + above - 2.0 * at)).max(1.0)).clamp(-0.5, 0.5))
            .max(0.0)
    });
    let usual = |cell| crate::vision::calib::median::median(grid.around(cell, 1).map(|near| rough.cells[near].into()));
    Relief { heights: grid.raster(|cell| usual(cell).map_or(f32::NAN, |it| it as f32)), costs }
}

/// Each photo that shows a place, with the one after it on the way round, if they are usefully far apart.
fn neighbours(placed: &[Placed], at: TablePoint) -> Vec<[usize; 2]> {
    let mut views = Vec::from_iter(placed.iter().map(|it| it.sharpness(at, 0.0)).zip(0..).filter(|it| it.0 > 0.0));
    views.sort_by(|a, b| b.0.total_cmp(&a.0));
    let way = |view: usize| placed[view].way_from(at);
    let apart_deg = |one: usize, other: usize| way(one).angle(&way(other)).to_degrees();
    let mut chosen: Vec<usize> = Vec::new();
    // A long walk has many photos from nearly one place.
    for least_deg in [15.0, APART_DEG.start] {
        for &(_, view) in &views {
            let has_room = chosen.len() < if least_deg > APART_DEG.start { MOST_VIEWS } else { MOST_VIEWS / 2 };
            chosen.extend((has_room && chosen.iter().all(|other| apart_deg(view, *other) > least_deg)).then_some(view));
        }
    }
    chosen.sort_by(|a, b| way(*a).y.atan2(way(*a).x).total_cmp(&way(*b).y.atan2(way(*b).x)));
    let pairs = (0..chosen.len() - usize::from(chosen.len() == 2))
        .map(|place| [chosen[place], chosen[(place + 1) % chosen.len()]]);
    pairs.filter(|&[one, other]| APART_DEG.contains(&apart_deg(one, other))).collect()
}

/// A photo's levels over a tile and its margin, as if all of that were at one height, with each window's mean and spread.
struct Sampled {
    levels: [[f32; SIDE]; SIDE],
    means: Window,
    /// The inverse of the standard deviation.
    scales: Window,
}

impl Sampled {
    fn of(placed: &Placed, grey: &GrayImage, grid: Grid, [left, top]: [usize; 2], height_in: f32) -> Self {
        let (camera, first) = (placed.camera, grid.at(left as f64 - REACH as f64, top as f64 - REACH as f64));
        let optics = camera.resized(placed.size(), grey.dimensions().into()).optics;
        let start = camera
            .projection
            .map(|row| (row[0] * first.x + row[1] * first.y + row[2] * f64::from(height_in) + row[3]) as f32);
        let [by_x, by_y] = [0, 1].map(|axis| camera.projection.map(|row| (row[axis] * grid.cell_in[axis]) as f32));
        let [fx, fy, cx, cy, k1, k2, ..] = optics.terms().map(|term| term as f32);
        let (width, last) = (grey.width() as usize, [grey.width(), grey.height()].map(|side| side as f32 - 1.01));
        let levels: [[f32; SIDE]; SIDE] = from_fn(|y| {
            // The camera's projection again in single precision, a row at a time, which is most of a survey's time.
            let pixels: [[f32; 2]; SIDE] = from_fn(|x| {
                let [across, down, depth] =
                    [0, 1, 2].map(|row| start[row] + by_x[row] * x as f32 + by_y[row] * y as f32);
                let (u, v) = (across / depth, down / depth);
                let bend = 1.0 + (u * u + v * v).min(1.5) * (k1 + (u * u + v * v).min(1.5) * k2);
                [fx * u * bend + cx, fy * v * bend + cy]
            });
            pixels.map(|[x, y]| {
                if !(x >= 0.0 && y >= 0.0 && x < last[0] && y < last[1]) {
                    return 0.0;
                }
                let (column, row) = (x as u32, y as u32);
                let (right, down, at) = (x - column as f32, y - row as f32, row as usize * width + column as usize);
                let across =
                    |at: usize| f32::from(grey.as_raw()[at]) * (1.0 - right) + f32::from(grey.as_raw()[at + 1]) * right;
                across(at) * (1.0 - down) + across(at + width) * down - 128.0
            })
        });
        let (means, squares) = (window_means(|x, y| levels[y][x]), window_means(|x, y| levels[y][x] * levels[y][x]));
        let scales = from_fn(|y| from_fn(|x| 1.0 / ((squares[y][x] - means[y][x] * means[y][x]).abs() + NOISE).sqrt()));
        Self { levels, means, scales }
    }
}

#[inline]
fn window_means(value: impl Fn(usize, usize) -> f32) -> Window {
    const WIDTH: usize = 2 * REACH + 1;
    let across: [[f32; TILE]; SIDE] = from_fn(|y| {
        let row: [f32; SIDE] = from_fn(|x| value(x, y));
        from_fn(|x| (0..WIDTH).map(|on| row[x + on]).sum())
    });
    from_fn(|y| from_fn(|x| (0..WIDTH).map(|on| across[y + on][x]).sum::<f32>() / (WIDTH * WIDTH) as f32))
}

fn tile_costs(placed: &[Placed], greys: &[GrayImage], grid: Grid, corner: [usize; 2]) -> Option<Vec<Costs>> {
    let middle = [0, 1].map(|axis| (corner[axis] + (corner[axis] + TILE).min(grid.size[axis])) as f64 / 2.0);
    let pairs = Some(neighbours(placed, grid.at(middle[0], middle[1]))).filter(|pairs| pairs.len() >= 2)?;
    let (counted, mut costs) = (pairs.len().div_ceil(2).clamp(2, BEST_PAIRS), vec![[0; LEVELS]; TILE * TILE]);
    let mut views = pairs.concat();
    views.dedup();
    views.truncate(views.len() - usize::from(views.first() == views.last()));
    for level in 0..LEVELS {
        let sampled = Vec::from_iter(
            views.iter().map(|&view| Sampled::of(&placed[view], &greys[view], grid, corner, height_of(level as f32))),
        );
        let mut best = [[0.0_f32; TILE * TILE]; BEST_PAIRS];
        for pair in &pairs {
            let [one, other] = pair.map(|view| &sampled[views.iter().position(|it| *it == view).unwrap_or(0)]);
            let products = window_means(|x, y| one.levels[y][x] * other.levels[y][x]);
            let likeness = |x: usize, y: usize| {
                (products[y][x] - one.means[y][x] * other.means[y][x]) * one.scales[y][x] * other.scales[y][x]
            };
            let mut alike: Window = from_fn(|y| from_fn(|x| likeness(x, y)));
            for rank in &mut best[..counted] {
                for (held, new) in rank.iter_mut().zip(alike.as_flattened_mut()) {
                    (*held, *new) = if *new > *held { (*new, *held) } else { (*held, *new) };
                }
            }
        }
        // A straight edge looks alike at a false height from all along one side, but not from the other.
        let (mut agreed, half) = ([0.0_f32; TILE * TILE], views.len() / 2);
        for (one, other) in sampled.iter().zip(&sampled[half..]) {
            let [means, others, scales, other_scales] =
                [&one.means, &other.means, &one.scales, &other.scales].map(|it| it.as_flattened());
            for (cell, sum) in agreed.iter_mut().enumerate() {
                let (apart, a, b) = ((means[cell] - others[cell]) / OTHER_SHADE, scales[cell], other_scales[cell]);
                *sum += 2.0 * a * b / ((a * a + b * b) * (1.0 + apart * apart)) / (views.len() - half) as f32;
            }
        }
        for (cell, costs) in costs.iter_mut().enumerate() {
            let alike = best.iter().map(|rank| rank[cell]).sum::<f32>() / counted as f32;
            costs[level] = (UNLIKE * (1.0 - (alike + agreed[cell]) / 2.0)) as u8;
        }
    }
    Some(costs)
}

/// Semi-global matching (Hirschmüller, 2005): each level's cost along the best path to it, summed over four directions.
fn aggregated(costs: &Raster<Option<Costs>>) -> Vec<[u16; LEVELS]> {
    let [width, height] = costs.grid.size;
    let along = |cells: Vec<usize>| {
        let mut totals = vec![[0; LEVELS]; cells.len()];
        for is_back in [false, true] {
            let mut path = [0_u16; LEVELS];
            for place in (0..cells.len()).map(|step| if is_back { cells.len() - 1 - step } else { step }) {
                let (own, least) =
                    (costs.cells[cells[place]].unwrap_or([0; LEVELS]), path.into_iter().min().unwrap_or(0));
                let sloped =
                    |level: usize| path[level.saturating_sub(1)].min(path[(level + 1).min(LEVELS - 1)]) + SLOPE_COST;
                // Where nothing tells, it is the bare table.
                path = from_fn(|level| {
                    u16::from(own[level])
                        + u16::from(level != 1)
                        + path[level].min(sloped(level)).min(least + CLIFF_COST)
                        - least
                });
                totals[place].iter_mut().zip(path).for_each(|(total, cost)| *total += cost);
            }
        }
        totals
    };
    let mut totals: Vec<_> =
        (0..height).into_par_iter().flat_map_iter(|y| along((y * width..(y + 1) * width).collect())).collect();
    let columns: Vec<_> =
        (0..width).into_par_iter().map(|x| along((x..width * height).step_by(width).collect())).collect();
    for (cell, total) in totals.iter_mut().enumerate() {
        total.iter_mut().zip(columns[cell % width][cell / width]).for_each(|(total, more)| *total += more);
    }
    totals
}
