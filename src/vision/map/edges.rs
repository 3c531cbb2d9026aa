//! Finds the mat's rectangle in a picture of the ground from above.
//!
//! A mat may change colour along a side, and lie on a grain that is bolder than its edge. So a side is judged stretch by
//! stretch, each by how far it stands out from the lines beside it.

use super::raster::{Grid, Raster};
use super::shade::shade_of;
use crate::units::TablePoint;
use crate::vision::calib::median::quantile;
use image::RgbImage;
use nalgebra::{Vector4, Vector5};
use rayon::prelude::*;
use std::f64::consts::FRAC_PI_2;

/// Lightness, two hues and roughness. Not a number where no photo shows it.
type Look = Vector4<f32>;
/// The mean look along a stretch of a line, and how mottled that is: a blotched mat may have its table's mean.
type Stretch = Vector5<f32>;

/// Looks are compared over these many pixels to either side of a line, so that a ruled line or a seam is no edge.
const ASIDE: [usize; 3] = [2, 3, 4];
/// Across the picture.
const STRETCHES: f64 = 40.0;
/// A step is weighed against those on so many lines to either side, itself included, so a clean edge comes to about 6.
const BESIDE: usize = 18;
/// Of each part of a look, on a plain cloth.
const NOISE: Stretch = Stretch::new(0.012, 0.006, 0.008, 0.06, 0.1);
/// The spread of lightness along a plain cloth.
const PLAIN: f32 = 0.03;
/// The least that is an edge, and one that is no seam between tiles.
const FAINT: f32 = 1.9;
pub const BOLD: f32 = 2.6;
const LINES_TRIED: usize = 8;
/// How far a mat's proportions are from those on its box: usually, and at the most.
const MISSHAPE: [f64; 2] = [0.012, 0.035];

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub middle: TablePoint,
    pub sides: [f64; 2],
    /// Of its first side from x.
    pub angle: f64,
}

impl Rectangle {
    pub fn contains(&self, at: TablePoint) -> bool {
        let ((sin, cos), x, y) = (self.angle.sin_cos(), at.x - self.middle.x, at.y - self.middle.y);
        2.0 * (x * cos + y * sin).abs() < self.sides[0] && 2.0 * (y * cos - x * sin).abs() < self.sides[1]
    }
}

pub struct Ground<'a> {
    picture: &'a RgbImage,
    looks: Raster<Look>,
    /// It blurs a plain edge, so it is heeded only where none is found.
    pub heeds_mottling: bool,
}

/// What is wanted of a rectangle: its shape, if that is stated, and a test of it and its weakest side.
pub type Wanted<'a> = (Option<[f64; 2]>, &'a (dyn Fn(&Rectangle, f32) -> bool + Sync));

impl<'a> Ground<'a> {
    pub fn new(picture: &'a RgbImage, grid: Grid) -> Self {
        let colours = picture.as_chunks::<3>().0;
        let shades = grid.raster(|cell| {
            shade_of(colours[cell].map(f64::from)) * if colours[cell] == [0; 3] { f32::NAN } else { 1.0 }
        });
        let looks = grid.raster(|cell| {
            let own = shades.cells[cell];
            // The median, since an edge itself is not rough.
            let apart = grid.around(cell, 1).map(|near| f64::from((shades.cells[near] - own).norm()));
            let roughness = (quantile(apart, 0.5).unwrap_or(f64::NAN) as f32 + 0.02).ln();
            Look::new(own.mean(), own.x - own.y, own.z - (own.x + own.y) / 2.0, roughness)
        });
        Self { picture, looks, heeds_mottling: false }
    }

    /// At each of so many turns, that divide `span` about the axes.
    pub fn turned(&self, span: f64, count: u32) -> Vec<Turned<'_>> {
        let at = |step: u32| {
            let angle = span * ((f64::from(step) + 0.5) / f64::from(count) - 0.5);
            Turned([angle, angle + FRAC_PI_2].map(|normal| Lines::new(self, normal)))
        };
        (0..count).into_par_iter().map(at).collect()
    }
}

/// The lines across a direction, and those along it.
pub struct Turned<'a>([Lines<'a>; 2]);

/// The turn at which the picture has the longest straight edges.
pub fn direction(turns: &[Turned]) -> f64 {
    let worth = |it: &Turned| it.0.iter().flat_map(|lines| &lines.strongest[..2]).map(|line| line.1).sum::<f32>();
    turns.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).map_or(0.0, |it| it.0[0].normal)
}

/// The innermost of those that are as wanted, since a mat lies on a table that may have much the same shape.
pub fn rectangle(turns: &[Turned], wanted: Wanted) -> Option<Rectangle> {
    let best = turns.par_iter().filter_map(|turned| Some((turned.best(wanted)?, turned)));
    let ((_, [x, y]), turned @ Turned([columns, rows])) = best.max_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    let [left, right, top, bottom] =
        [columns.exactly(x[0], y), columns.exactly(x[1], y), rows.exactly(y[0], x), rows.exactly(y[1], x)];
    let exact = turned.rectangle([[left.0, right.0], [top.0, bottom.0]]);
    Some(Rectangle { angle: exact.angle + (top.1 + bottom.1 - left.1 - right.1) / 4.0, ..exact })
}

impl Turned<'_> {
    fn best(&self, (size_in, may_be_mat): Wanted) -> Option<(f64, [[usize; 2]; 2])> {
        let Self([columns, rows]) = self;
        let worth = |[x, y]: [[usize; 2]; 2]| {
            let found = self.rectangle([x, y].map(|pair| pair.map(|line| line as f64)));
            let shape = |[one, other]: [f64; 2]| (one / other).ln().abs();
            let misshape = size_in.map_or(0.0, |stated| (shape(found.sides) - shape(stated)).abs());
            let side = |lines: &Lines, line, span| lines.strength(line, span).filter(|it| *it > FAINT);
            (misshape < MISSHAPE[1]).then_some(())?;
            let sides = [side(columns, x[0], y)?, side(columns, x[1], y)?, side(rows, y[0], x)?, side(rows, y[1], x)?];
            let weakest = sides.into_iter().fold(f32::MAX, f32::min);
            let plainness: f32 = sides.iter().map(|side| side.min(BOLD).ln() + 0.01 * side).sum();
            may_be_mat(&found, weakest).then(|| {
                f64::from(plainness) - (misshape / MISSHAPE[0]).powi(2) - (found.sides[0] * found.sides[1]).ln()
            })
        };
        let all = columns.pairs().flat_map(|x| rows.pairs().map(move |y| [x, y]));
        all.filter_map(|sides| Some((worth(sides)?, sides))).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn rectangle(&self, [x, y]: [[f64; 2]; 2]) -> Rectangle {
        let (columns, grid) = (&self.0[0], self.0[0].ground.looks.grid);
        let [column, row] = columns.pixel((x[0] + x[1]) / 2.0, (y[0] + y[1]) / 2.0);
        let sides = [x, y].map(|[low, high]| (high - low) * grid.cell_area().sqrt());
        Rectangle { middle: grid.at(column, row), sides, angle: columns.normal }
    }
}

/// Parallel lines a pixel apart. Places along them are numbered as the lines of the other direction are.
struct Lines<'a> {
    ground: &'a Ground<'a>,
    normal: f64,
    /// From one line to the next, and along them.
    ways: [[f64; 2]; 2],
    count: usize,
    stretch_px: usize,
    /// For each stretch of the picture, how far each line stands out.
    strengths: Vec<Vec<f32>>,
    strongest: Vec<(usize, f32)>,
}

impl<'a> Lines<'a> {
    fn new(ground: &'a Ground<'a>, normal: f64) -> Self {
        let ([width, height], (sin, cos)) = (ground.looks.grid.size.map(|side| side as f64), normal.sin_cos());
        let ways = [[cos, sin], if normal < FRAC_PI_2 / 2.0 { [-sin, cos] } else { [sin, -cos] }];
        let (count, stretch_px) =
            (width.hypot(height) as usize + 1, ((width * height).sqrt() / STRETCHES) as usize + 1);
        let mut lines = Self { ground, normal, ways, count, stretch_px, strengths: vec![], strongest: vec![] };
        lines.strengths = (0..count / stretch_px).map(|stretch| lines.standing_out(stretch)).collect();
        let of_line = |line: usize| lines.strengths.iter().map(|it| (it[line] - FAINT).max(0.0)).sum::<f32>();
        let mut left = Vec::from_iter((0..count).map(|line| (line, of_line(line))));
        for _ in 0..LINES_TRIED {
            let best = left.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            left.retain(|(line, _)| line.abs_diff(best.0) > ASIDE[2]);
            lines.strongest.push(best);
        }
        lines
    }

    /// Its column and row.
    fn pixel(&self, line: f64, along: f64) -> [f64; 2] {
        let ([line, along], size) = ([line, along].map(|it| it - self.count as f64 / 2.0), self.ground.looks.grid.size);
        [0, 1].map(|axis| (size[axis] - 1) as f64 / 2.0 + self.ways[0][axis] * line + self.ways[1][axis] * along)
    }

    fn standing_out(&self, stretch: usize) -> Vec<f32> {
        let (Raster { grid, cells }, first) = (&self.ground.looks, stretch * self.stretch_px);
        let look = |line: usize, along: usize| {
            let [x, y] = self.pixel(line as f64, along as f64).map(|it| it + 0.5);
            let is_inside = x > 0.0 && y > 0.0 && (x as usize) < grid.size[0] && (y as usize) < grid.size[1];
            is_inside.then(|| cells[y as usize * grid.size[0] + x as usize])
        };
        let some = (first..first + self.stretch_px).step_by(2);
        let mean = |line| {
            let sums = some.clone().map(|along| look(line, along).map(|it| it.push(it.x * it.x)));
            let mut mean = sums.sum::<Option<Stretch>>()? / some.len() as f32;
            let spread = (mean[4] - mean.x * mean.x).max(0.0).sqrt();
            mean[4] = if self.ground.heeds_mottling { (spread + PLAIN).ln() } else { 0.0 };
            Some(mean)
        };
        let means = Vec::from_iter((0..self.count).map(|line| mean(line).filter(|it| !it.x.is_nan())));
        let step = |line: usize| {
            let pair = |aside: usize| Some((*means.get(line + aside)?)? - means[line.checked_sub(aside)?]?);
            ASIDE.into_iter().map(pair).sum::<Option<Stretch>>().unwrap_or_default().abs() / ASIDE.len() as f32
        };
        let steps = Vec::from_iter((0..self.count).map(step));
        let sums = steps.iter().scan(Stretch::zeros(), |sum, step| Some(std::mem::replace(sum, *sum + step)));
        let sums = Vec::from_iter(sums);
        let against_others = |(line, step): (usize, &Stretch)| {
            let beside = sums[(line + BESIDE).min(self.count - 1)] - sums[line.saturating_sub(BESIDE)];
            step.component_div(&(beside / (2 * BESIDE) as f32 + NOISE)).max()
        };
        steps.iter().enumerate().map(against_others).collect()
    }

    fn stretches(&self, [from, to]: [usize; 2]) -> std::ops::Range<usize> {
        (from + self.stretch_px / 4).div_ceil(self.stretch_px)..(to / self.stretch_px).min(self.strengths.len())
    }

    /// What two thirds of it have. Scenery may hide the rest, and a line that only crosses an edge has less.
    fn strength(&self, line: usize, span: [usize; 2]) -> Option<f32> {
        let own = self.stretches(span).map(|stretch| f64::from(self.strengths[stretch][line]));
        quantile(own, 0.33).filter(|_| self.stretches(span).len() >= 4).map(|it| it as f32)
    }

    /// Every two of the strongest.
    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let lines = || self.strongest.iter().map(|it| it.0);
        lines().flat_map(move |low| lines().filter(move |high| *high > low).map(move |high| [low, high]))
    }

    /// Where its edge lies, to a fraction of a pixel, and how much farther on for each pixel along it.
    fn exactly(&self, line: usize, span @ [from, to]: [usize; 2]) -> (f64, f64) {
        let middle = |stretch: usize| (stretch as f64 + 0.5) * self.stretch_px as f64 - (from + to + 1) as f64 / 2.0;
        let plain = self.stretches(span).filter(|stretch| self.strengths[*stretch][line] > FAINT);
        let places = Vec::from_iter(plain.filter_map(|it| Some((middle(it), self.edge_in(it, line)?))));
        // Theil and Sen's line, which scenery on the edge does not move.
        let slopes = places.iter().flat_map(|a| places.iter().map(move |b| (b.1 - a.1) / (b.0 - a.0)));
        let slope = quantile(slopes, 0.5).unwrap_or(0.0);
        (quantile(places.iter().map(|(along, at)| at - slope * along), 0.5).unwrap_or(line as f64), slope)
    }

    /// The area under a step says where it is, whatever the blur. That holds for light, and not for its logarithm.
    fn edge_in(&self, stretch: usize, line: usize) -> Option<f64> {
        let light = |line: usize| {
            let colour = |along: usize| {
                let [x, y] = self.pixel(line as f64, along as f64).map(|it| it as f32);
                let levels = image::imageops::interpolate_bilinear(self.ground.picture, x, y)?.0;
                Some(nalgebra::Vector3::from(levels.map(f64::from)))
            };
            (stretch * self.stretch_px..(stretch + 1) * self.stretch_px)
                .map(colour)
                .sum::<Option<nalgebra::Vector3<_>>>()
        };
        let profile = (line.checked_sub(ASIDE[2])?..=line + ASIDE[2]).map(light).collect::<Option<Vec<_>>>()?;
        let [first, second, .., last_but_one, last] = profile[..] else { return None };
        let (before, change) = ((first + second) / 2.0, (last_but_one + last - first - second) / 2.0);
        let beyond = profile.iter().map(|level| (level - before).dot(&change) / change.norm_squared()).sum::<f64>();
        Some(line as f64 + profile.len() as f64 / 2.0 - beyond)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn a_mat_that_is_half_light_and_half_dark_is_found_askew_on_a_bold_grain() {
        let mat = Rectangle { middle: TablePoint::new(52.0, 48.0), sides: [60.0, 40.0], angle: 0.3 };
        let (grid, mut chance) = (Grid::over([100.0; 2], 0.25), ChaCha12Rng::seed_from_u64(1));
        let grain = Vec::from_iter((0..200).map(|_| chance.random_range(70..110)));
        let picture = RgbImage::from_fn(400, 400, |x, y| match grid.at(x.into(), y.into()) {
            at if !mat.contains(at) => [grain[y as usize / 2]; 3].into(),
            at if at.x < 50.0 => [220, 200, 160].into(),
            _ => [20, 35, 20].into(),
        });
        let ground = Ground::new(&picture, grid);
        let found = rectangle(&ground.turned(FRAC_PI_2, 150), (Some([40.0, 60.0]), &|_, _| true)).unwrap();
        assert!((found.angle - mat.angle).abs() < 0.005 && found.middle.distance_to(mat.middle) < 0.2);
        assert!((0..2).all(|side| (found.sides[side] - mat.sides[side]).abs() < 0.2), "{:?}", found.sides);
    }

    #[test]
    fn a_blotched_mat_is_found_on_a_table_of_its_own_mean_colour() {
        let mut random = ChaCha12Rng::seed_from_u64(7);
        let blotches = RgbImage::from_fn(100, 100, |_, _| [random.random_range(70..190); 3].into());
        let blotches = image::imageops::resize(&blotches, 400, 400, image::imageops::FilterType::Triangle);
        let on_mat = |x, y| (80..320).contains(&x) && (120..280).contains(&y);
        let picture = RgbImage::from_fn(400, 400, |x, y| if on_mat(x, y) { blotches[(x, y)] } else { [126; 3].into() });
        let ground = Ground { heeds_mottling: true, ..Ground::new(&picture, Grid::over([100.0; 2], 0.25)) };
        let found = rectangle(&ground.turned(0.1, 1), (Some([60.0, 40.0]), &|_, _| true)).unwrap();
        assert!((found.sides[0] - 60.0).abs() < 1.0 && (found.sides[1] - 40.0).abs() < 1.0, "{:?}", found.sides);
    }
}
