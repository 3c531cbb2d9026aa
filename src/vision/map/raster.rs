//! Values on a grid over the table.

use crate::table::polygon;
use crate::units::TablePoint;
use image::GrayImage;
use imageproc::contours::find_contours;
use imageproc::distance_transform::euclidean_squared_distance_transform;
use rayon::prelude::*;

/// An outline may cut a corner by this much.
const OUTLINE_IN: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Grid {
    /// The outer corner of the first cell.
    pub origin: TablePoint,
    /// Nearly the same each way.
    pub cell_in: [f64; 2],
    pub size: [usize; 2],
}

impl Grid {
    /// It covers exactly that much, from the origin.
    pub fn over(size_in: [f64; 2], cell_in: f64) -> Self {
        let size = size_in.map(|side| ((side / cell_in).round() as usize).max(1));
        Self { origin: TablePoint::default(), cell_in: [0, 1].map(|axis| size_in[axis] / size[axis] as f64), size }
    }

    /// Of about so many cells, from the lowest corner to the highest.
    pub fn between([low, high]: [TablePoint; 2], cells: f64) -> Self {
        let size_in = [high.x - low.x, high.y - low.y];
        Self { origin: low, ..Self::over(size_in, (size_in[0] * size_in[1] / cells).sqrt()) }
    }

    pub fn size_in(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.cell_in[axis] * self.size[axis] as f64)
    }

    pub fn cell_area(&self) -> f64 {
        self.cell_in[0] * self.cell_in[1]
    }

    pub fn at(&self, column: f64, row: f64) -> TablePoint {
        self.origin.offset((column + 0.5) * self.cell_in[0], (row + 0.5) * self.cell_in[1])
    }

    pub fn place(&self, cell: usize) -> TablePoint {
        self.at((cell % self.size[0]) as f64, (cell / self.size[0]) as f64)
    }

    pub fn cell(&self, at: TablePoint) -> Option<usize> {
        let [x, y] = [(at.x - self.origin.x) / self.cell_in[0], (at.y - self.origin.y) / self.cell_in[1]];
        (x >= 0.0 && y >= 0.0 && (x as usize) < self.size[0] && (y as usize) < self.size[1])
            .then(|| y as usize * self.size[0] + x as usize)
    }

    /// The square of cells around one, itself included.
    pub fn around(&self, cell: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        let ([width, height], x, y) = (self.size, cell % self.size[0], cell / self.size[0]);
        let columns = x.saturating_sub(reach)..(x + reach + 1).min(width);
        (y.saturating_sub(reach)..(y + reach + 1).min(height))
            .flat_map(move |y| columns.clone().map(move |x| y * width + x))
    }

    pub fn raster<T: Send>(self, value: impl Fn(usize) -> T + Sync + Send) -> Raster<T> {
        Raster { grid: self, cells: (0..self.size[0] * self.size[1]).into_par_iter().map(value).collect() }
    }
}

#[derive(Clone)]
pub struct Raster<T> {
    pub grid: Grid,
    pub cells: Vec<T>,
}

impl<T: Copy> Raster<T> {
    pub fn get(&self, at: TablePoint) -> Option<T> {
        Some(self.cells[self.grid.cell(at)?])
    }
}

impl Raster<bool> {
    pub fn marking(grid: Grid, cells: &[usize]) -> Self {
        let mut marked = Self { grid, cells: vec![false; grid.size[0] * grid.size[1]] };
        cells.iter().for_each(|cell| marked.cells[*cell] = true);
        marked
    }

    /// Round its largest part, without the holes.
    pub fn outline(&self) -> Option<Vec<TablePoint>> {
        // With a margin, since a part that touches the picture's edge is not followed.
        let [width, height] = self.grid.size.map(|side| side as u32 + 2);
        let place = |x: u32, y: u32| self.grid.at(f64::from(x) - 1.0, f64::from(y) - 1.0);
        let picture = GrayImage::from_fn(width, height, |x, y| [u8::from(self.has(place(x, y)))].into());
        let longest = find_contours::<u32>(&picture).into_iter().max_by_key(|contour| contour.points.len())?;
        let corners =
            polygon::simplified(&Vec::from_iter(longest.points.iter().map(|at| place(at.x, at.y))), OUTLINE_IN);
        let corners = corners[..corners.len().saturating_sub(1)].to_vec();
        Some(if polygon::meeting_sides(&corners).is_some() { polygon::hull(corners) } else { corners })
            .filter(|it| it.len() > 2)
    }

    pub fn has(&self, at: TablePoint) -> bool {
        self.get(at) == Some(true)
    }

    /// Outwards, or inwards if it is negative.
    pub fn grown(&self, by_in: f64) -> Self {
        // Only the box round what is marked is worked on, since most of a table is bare.
        let ([width, height], reach) = (self.grid.size, (by_in.max(0.0) / self.grid.cell_in[0]) as usize + 2);
        let marked = (0..self.cells.len()).filter(|cell| self.cells[*cell]).map(|cell| [cell % width, cell / width]);
        let widen = |[low, high]: [[usize; 2]; 2], [x, y]: [usize; 2]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        };
        let [low, high] = marked.fold([[width, height], [0, 0]], widen);
        let ([left, top], [right, bottom]) =
            (low.map(|at| at.saturating_sub(reach)), [(high[0] + reach).min(width), (high[1] + reach).min(height)]);
        let (cell, mut grown) =
            (|x: u32, y: u32| (top + y as usize) * width + left + x as usize, Self::marking(self.grid, &[]));
        let is_seed = |x, y| [u8::from(self.cells[cell(x, y)] == (by_in > 0.0))].into();
        let seeds = GrayImage::from_fn(right.saturating_sub(left) as u32, bottom.saturating_sub(top) as u32, is_seed);
        for (x, y, squared) in euclidean_squared_distance_transform(&seeds).enumerate_pixels() {
            grown.cells[cell(x, y)] = (squared[0] * self.grid.cell_area() <= by_in * by_in) == (by_in > 0.0);
        }
        grown
    }

    /// Its connected parts, where neighbours count as connected only if they `are_joined`.
    pub fn parts(&self, are_joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let (mut left, mut parts) = (self.cells.clone(), Vec::new());
        for first in 0..left.len() {
            let mut part = Vec::from_iter(std::mem::take(&mut left[first]).then_some(first));
            let mut done = 0;
            while let Some(&cell) = part.get(done) {
                part.extend(
                    self.grid
                        .around(cell, 1)
                        .filter(|&next| left[next] && are_joined(cell, next) && std::mem::take(&mut left[next])),
                );
                done += 1;
            }
            parts.extend((done > 0).then_some(part));
        }
        parts
    }
}
