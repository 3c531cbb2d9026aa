//! Finds the mat's rectangle in a picture of the ground from above.

use super::raster::{Grid, quantile};
use crate::units::TablePoint;
use image::RgbImage;
use nalgebra::Vector3;
use std::f64::consts::FRAC_PI_2;

type Shade = Vector3<f32>;

/// Colours are compared over these many pixels to either side of a line, so that a ruled line or a seam is no edge.
const ASIDE: [usize; 3] = [2, 3, 4];
/// A step in the logarithm of the colour that is plainly an edge.
const PLAIN_STEP: f32 = 0.15;
/// Shares of the strongest edge that there can be: the least that is one, and one that is no seam between tiles.
const FAINT: f32 = 0.2;
pub const BOLD: f32 = 0.5;
const LINES_TRIED: usize = 10;
/// How far a mat's proportions are from those on its box: usually, and at the most.
const MISSHAPE: [f64; 2] = [0.012, 0.035];

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub low: TablePoint,
    pub high: TablePoint,
    /// How far its sides are still turned from the axes.
    pub angle: f64,
}

fn shade(picture: &RgbImage, x: usize, y: usize) -> Option<Shade> {
    let levels = picture.get_pixel_checked(x as u32, y as u32)?.0;
    (levels != [0; 3]).then(|| levels.map(|level| (f32::from(level) + 12.0).ln()).into())
}

/// The turn from the axes, within a quarter, at which the picture has the longest straight edges.
pub fn direction(picture: &RgbImage) -> f64 {
    let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
    let edge = |at: usize| {
        let (x, y) = (at % width, at / width);
        let across = shade(picture, x + 1, y)? - shade(picture, x.checked_sub(1)?, y)?;
        let down = shade(picture, x, y + 1)? - shade(picture, x, y.checked_sub(1)?)?;
        let towards = (2.0 * across.dot(&down)).atan2(across.norm_squared() - down.norm_squared()) / 2.0;
        (across.norm().hypot(down.norm()) > PLAIN_STEP).then_some((x as f64, y as f64, f64::from(towards)))
    };
    let edges: Vec<_> = (0..width * height).filter_map(edge).collect();
    let straightness = |angle: f64| {
        let of_normal = |normal: f64| {
            let ((sin, cos), mut votes) = (normal.sin_cos(), vec![0.0_f64; 2 * (width + height) + 1]);
            for (x, y, _) in edges.iter().filter(|it| (it.2 - normal).cos().abs() > 0.98) {
                // Shared between two, or else the pixels' own diagonals would be the straightest of all.
                let along: f64 = x * cos + y * sin + (width + height) as f64;
                votes[along as usize] += 1.0 - along.fract();
                votes[along as usize + 1] += along.fract();
            }
            // Over its neighbours, since a grain or a pattern has edges everywhere.
            votes.windows(7).map(|near| (near[3] - near[0].max(near[6])).max(0.0).powi(3)).sum::<f64>()
        };
        of_normal(angle) + of_normal(angle + FRAC_PI_2)
    };
    let best = |angles: Vec<f64>| {
        use rayon::prelude::*;
        angles
            .into_par_iter()
            .map(|angle| (straightness(angle), angle))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |it| it.1)
    };
    let rough = best((0..180).map(|step| f64::from(step) / 180.0 * FRAC_PI_2).collect());
    best((-5..=5).map(|step| rough + f64::from(step) * 0.001).collect())
}

/// The picture's lines across one axis, each with the running sum of the steps of colour along it.
struct Lines<'a> {
    picture: &'a RgbImage,
    axis: usize,
    sums: Vec<Vec<Shade>>,
}

impl<'a> Lines<'a> {
    fn new(picture: &'a RgbImage, axis: usize) -> Self {
        let (size, mut lines) =
            ([picture.width(), picture.height()].map(|side| side as usize), Self { picture, axis, sums: vec![] });
        let step = |line: usize, along: usize| {
            let pair =
                |aside: usize| Some(lines.shade(line + aside, along)? - lines.shade(line.checked_sub(aside)?, along)?);
            let step = ASIDE.into_iter().map(pair).sum::<Option<Shade>>().unwrap_or_default() / ASIDE.len() as f32;
            step / (PLAIN_STEP + step.norm())
        };
        let sums = |line| {
            (0..=size[1 - axis])
                .scan(Shade::zeros(), |sum, along| Some(std::mem::replace(sum, *sum + step(line, along))))
                .collect()
        };
        lines.sums = (0..size[axis]).map(sums).collect();
        lines
    }

    fn shade(&self, line: usize, along: usize) -> Option<Shade> {
        if self.axis == 0 { shade(self.picture, line, along) } else { shade(self.picture, along, line) }
    }

    fn step(&self, line: usize, [from, to]: [usize; 2]) -> Shade {
        (self.sums[line][to] - self.sums[line][from]) / (to - from) as f32
    }

    /// What three of its quarters have. Scenery may hide the fourth, and a line that only crosses an edge has less.
    fn strength(&self, line: usize, [from, to]: [usize; 2]) -> f32 {
        let (way, end) = (self.step(line, [from, to]).normalize(), |quarter: usize| from + (to - from) * quarter / 4);
        let mut quarters = [0, 1, 2, 3].map(|quarter| self.step(line, [end(quarter), end(quarter + 1)]).dot(&way));
        *quarters.select_nth_unstable_by(1, f32::total_cmp).1
    }

    /// Every two of the strongest.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let strength = |line: usize| self.sums[line].last().map_or(0.0, Shade::norm);
        let (mut left, mut chosen) = (Vec::from_iter(0..self.sums.len()), Vec::new());
        while let Some(best) = left
            .iter()
            .copied()
            .max_by(|a, b| strength(*a).total_cmp(&strength(*b)))
            .filter(|_| chosen.len() < LINES_TRIED)
        {
            left.retain(|line| line.abs_diff(best) > 2 * ASIDE[2]);
            chosen.push(best);
        }
        chosen
            .iter()
            .flat_map(|&low| chosen.iter().filter(move |high| **high > low).map(move |&high| [low, high]))
            .collect()
    }

    /// Where its edge lies, to a fraction of a pixel, and how much farther on for each pixel along it.
    fn exactly(&self, line: usize, [from, to]: [usize; 2]) -> Option<(f64, f64)> {
        let change = self.step(line, [from, to]).normalize();
        // The area under a step says where it is, whatever the blur. That holds for light, and not for its logarithm.
        let place = |along: usize| {
            let level = |line: usize| Some(f64::from(self.shade(line, along)?.map(f32::exp).dot(&change)));
            let profile =
                (line.checked_sub(ASIDE[2] + 1)?..=line + ASIDE[2] + 1).map(level).collect::<Option<Vec<_>>>()?;
            let [first, second, .., last_but_one, last] = profile[..] else { return None };
            let (before, after) = ((first + second) / 2.0, (last_but_one + last) / 2.0);
            let beyond = profile.iter().map(|level| (level - before) / (after - before)).sum::<f64>();
            (after > before).then(|| line as f64 + profile.len() as f64 / 2.0 - beyond)
        };
        let [first, second] =
            [from..(from + to) / 2, (from + to) / 2..to].map(|half| quantile(half.filter_map(place), 0.5));
        let (first, second) = (first.or(second)?, second.or(first)?);
        Some(((first + second) / 2.0, (second - first) * 2.0 / (to - from) as f64))
    }
}

/// Its sides are along the axes, or very nearly. The innermost that `may_be_mat`, by its corners and its weakest side.
pub fn rectangle(
    picture: &RgbImage,
    grid: Grid,
    may_be_mat: impl Fn([TablePoint; 2], f32) -> bool,
    size_in: Option<[f64; 2]>,
) -> Option<Rectangle> {
    let (columns, rows) = rayon::join(|| Lines::new(picture, 0), || Lines::new(picture, 1));
    let worth = |[x, y]: [[usize; 2]; 2]| {
        let sides =
            [columns.strength(x[0], y), columns.strength(x[1], y), rows.strength(y[0], x), rows.strength(y[1], x)];
        let weakest = sides.into_iter().min_by(f32::total_cmp).filter(|_| sides.iter().all(|it| *it > FAINT))?;
        let [low, high] = [0, 1].map(|end| grid.at(x[end] as f64, y[end] as f64));
        let shape = ((high.x - low.x) / (high.y - low.y)).ln().abs();
        let misshape = size_in.map_or(0.0, |[one, other]| (shape - (one / other).ln().abs()).abs());
        let area = (high.x - low.x) * (high.y - low.y);
        (misshape < MISSHAPE[1] && may_be_mat([low, high], weakest))
            .then(|| f64::from(weakest).min(0.5).ln() - (misshape / MISSHAPE[0]).powi(2) - area.ln())
    };
    let downs = rows.pairs();
    let all = columns.pairs().into_iter().flat_map(|x| downs.iter().map(move |y| [x, *y]));
    let (_, [x, y]) = all.filter_map(|sides| Some((worth(sides)?, sides))).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let [left, right, top, bottom] =
        [columns.exactly(x[0], y)?, columns.exactly(x[1], y)?, rows.exactly(y[0], x)?, rows.exactly(y[1], x)?];
    let angle = (top.1 + bottom.1 - left.1 - right.1) / 4.0;
    Some(Rectangle { low: grid.at(left.0, top.0), high: grid.at(right.0, bottom.0), angle })
}
