//! Where two orthophotos differ, in blocks a little smaller than the smallest base.

use super::orthophoto::{Grid, MARGIN_IN, Orthophoto, minus, unlikeness};
use crate::table::Footprint;
use crate::units::TablePoint;
use rayon::prelude::*;

const BLOCK_CELLS: usize = 4;
/// Unpainted plastic on a mat of its own colour changes a block by little more than the first. An arm changes it by the second.
const LEAST_CHANGE: f32 = 0.08;
const ARM_CHANGE: f32 = 0.15;
const NOISE_MARGIN: f32 = 3.0;
/// The least of a hand that counts as being over the table, in square inches.
const HAND_AREA: f64 = 8.0;
/// A player who leans on the edge reaches no farther in than this, and is taken to be handling nothing farther away.
const LEANING_IN: f64 = 8.0;

pub struct Changes {
    blocks: Grid,
    /// `None` where the new orthophoto is out of view.
    changed: Vec<Option<bool>>,
    /// The changed blocks that do not simply show the empty table.
    arrived: Vec<bool>,
    /// The usual unlikeness of a block in which nothing happened.
    pub noise: f32,
}

impl Changes {
    pub fn between(before: &Orthophoto, now: &Orthophoto, empty: Option<&Orthophoto>) -> Self {
        let grid = now.grid;
        let blocks = Grid {
            columns: grid.columns / BLOCK_CELLS,
            rows: grid.rows / BLOCK_CELLS,
            cell_in: grid.cell_in * BLOCK_CELLS as f64,
        };
        let unlike: Vec<_> =
            (0..blocks.columns * blocks.rows).into_par_iter().map(|block| compare(now, before, block)).collect();
        let mut known: Vec<_> = unlike.iter().flatten().step_by(7).copied().collect();
        let middle = known.len() / 2;
        let noise = if known.is_empty() { 0.0 } else { *known.select_nth_unstable_by(middle, f32::total_cmp).1 };
        let limit = LEAST_CHANGE.max(NOISE_MARGIN * noise);
        // What has only now come into view counts as changed.
        let change = |(block, unlike): (usize, &Option<f32>)| {
            unlike.map(|it| it > limit).or_else(|| compare(now, now, block).map(|_| true))
        };
        let changed: Vec<_> = unlike.iter().enumerate().map(change).collect();
        let is_bare = |block| empty.and_then(|empty| compare(now, empty, block)).is_some_and(|unlike| unlike < limit);
        let arrived =
            changed.iter().enumerate().map(|(block, changed)| *changed == Some(true) && !is_bare(block)).collect();
        Self { blocks, changed, arrived, noise }
    }

    /// The middle of each block that holds something new.
    pub fn arrivals(&self) -> impl Iterator<Item = TablePoint> {
        (0..self.arrived.len()).filter(|block| self.arrived[*block]).map(|block| self.blocks.centre(block))
    }

    pub fn share_arrived(&self) -> f64 {
        self.arrivals().count() as f64 / self.arrived.len().max(1) as f64
    }

    pub fn touches(&self, footprint: Footprint) -> bool {
        self.blocks.under(footprint, 0.05).any(|block| self.changed[block] != Some(false))
    }

    /// Something large and new that reaches in from beyond the table, and is in neither of the `earlier` orthophotos: it has
    /// not been lying there, and is not the table showing again.
    pub fn find_arm(&self, now: &Orthophoto, earlier: [&Orthophoto; 2], size_in: [f64; 2]) -> Option<Arm> {
        let (columns, rows) = (self.blocks.columns, self.blocks.rows);
        let neighbours = |block: usize| {
            let near = |index: usize, count: usize| index.saturating_sub(1)..count.min(index + 2);
            near(block / columns, rows)
                .flat_map(move |row| near(block % columns, columns).map(move |column| row * columns + column))
        };
        let outside_by = |block: usize| outside_by(self.blocks.centre(block), size_in);
        let at_edge = |block: usize| {
            outside_by(block) > MARGIN_IN * 0.7 || neighbours(block).any(|next| self.changed[next].is_none())
        };
        let (mut visited, mut covered) = (vec![false; self.arrived.len()], vec![false; self.arrived.len()]);
        for start in 0..self.arrived.len() {
            if !self.arrived[start] || std::mem::replace(&mut visited[start], true) {
                continue;
            }
            let (mut blob, mut done) = (vec![start], 0);
            while let Some(&block) = blob.get(done) {
                blob.extend(
                    neighbours(block)
                        .filter(|next| self.arrived[*next] && !std::mem::replace(&mut visited[*next], true)),
                );
                done += 1;
            }
            let fresh = |block: &&usize| {
                outside_by(**block) < 0.0
                    && earlier.iter().all(|then| compare(now, then, **block).is_none_or(|it| it > ARM_CHANGE))
            };
            let area = blob.iter().filter(fresh).count() as f64 * self.blocks.cell_in.powi(2);
            if area >= HAND_AREA && blob.iter().filter(|block| at_edge(**block)).count() >= 4 {
                blob.into_iter().for_each(|block| covered[block] = true);
            }
        }
        covered.contains(&true).then_some(Arm { blocks: self.blocks, covered })
    }
}

pub struct Arm {
    blocks: Grid,
    covered: Vec<bool>,
}

impl Arm {
    /// Whether it only rests on the edge, away from the places of the units that are `disturbed`.
    pub fn is_leaning(&self, size_in: [f64; 2], disturbed: &[TablePoint]) -> bool {
        let mut places = (0..self.covered.len()).filter(|block| self.covered[*block]).map(|it| self.blocks.centre(it));
        places.all(|at| {
            -outside_by(at, size_in) < LEANING_IN && disturbed.iter().all(|unit| unit.distance_to(at) > LEANING_IN)
        })
    }

    /// Whether most of the footprint is under it.
    pub fn covers(&self, footprint: Footprint) -> bool {
        let votes = self.blocks.under(footprint, 0.1).map(|block| if self.covered[block] { 1 } else { -1 });
        votes.sum::<i32>() > 0
    }
}

/// Negative on the table.
fn outside_by(at: TablePoint, [width, depth]: [f64; 2]) -> f64 {
    (-at.x).max(-at.y).max(at.x - width).max(at.y - depth)
}

fn compare(a: &Orthophoto, b: &Orthophoto, block: usize) -> Option<f32> {
    let (columns, across) = (a.grid.columns, a.grid.columns / BLOCK_CELLS);
    let first = BLOCK_CELLS * (block / across * columns + block % across);
    let cells = (0..BLOCK_CELLS * BLOCK_CELLS).map(|n| first + n / BLOCK_CELLS * columns + n % BLOCK_CELLS);
    unlikeness(cells.map(|cell| minus(a.cells[cell], b.cells[cell])))
}
