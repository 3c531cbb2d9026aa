//! Places the corners of something pale to a fraction of a pixel, from straight lines fitted to its edges.

use crate::units::PixelPoint;
use crate::vision::calib::median::median;
use crate::vision::calib::sampler::{Sampler, working_step};
use crate::vision::photo::Photo;
use nalgebra::{Matrix2, Vector2};

/// Places along each side where the edge is looked for, and how many must show it.
const STATIONS: usize = 48;
const LEAST_STATIONS: usize = 18;
/// The least fall in light across an edge, as a share of the light inside it.
const LEAST_CONTRAST: f64 = 0.12;
/// In working pixels: blur and glare move even a sharp edge, and paper bows no more than this.
const LEAST_ERROR_PX: f64 = 0.25;
const MOST_SCATTER_PX: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Line {
    pub centre: Vector2<f64>,
    normal: Vector2<f64>,
}

impl Line {
    /// The nearest to all the points; `None` unless they are apart.
    pub fn through(points: &[Vector2<f64>]) -> Option<Self> {
        let centre = points.iter().sum::<Vector2<f64>>() / points.len() as f64;
        let scatter: Matrix2<f64> = points.iter().map(|at| (at - centre) * (at - centre).transpose()).sum();
        let (sin, cos) = ((2.0 * scatter.m12).atan2(scatter.m11 - scatter.m22) / 2.0).sin_cos();
        (scatter.trace() > 0.0).then_some(Self { centre, normal: Vector2::new(-sin, cos) })
    }

    pub fn offset_of(&self, point: Vector2<f64>) -> f64 {
        self.normal.dot(&(point - self.centre))
    }
}

/// Side `n` runs from corner `n` to the next.
pub fn corners(sides: [Line; 4]) -> Option<[PixelPoint; 4]> {
    let [a, b, c, d] = [0, 1, 2, 3].map(|corner| {
        let (before, after) = (sides[(corner + 3) % 4], sides[corner]);
        let inverse = Matrix2::from_rows(&[before.normal.transpose(), after.normal.transpose()]).try_inverse()?;
        let at = inverse * Vector2::new(before.normal.dot(&before.centre), after.normal.dot(&after.centre));
        Some(PixelPoint::new(at.x, at.y))
    });
    Some([a?, b?, c?, d?])
}

pub fn clockwise(mut corners: [PixelPoint; 4]) -> [PixelPoint; 4] {
    let [x, y] = corners.iter().fold([0.0; 2], |[x, y], at| [x + at.x / 4.0, y + at.y / 4.0]);
    let bearing = |at: &PixelPoint| (at.y - y).atan2(at.x - x);
    corners.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    corners
}

/// The corners, each with its error in pixels, if all four edges lie within `reach_px` of the sides of `rough`, which
/// goes clockwise.
pub fn trace(photo: &Photo, rough: [PixelPoint; 4], reach_px: f64) -> Option<[(PixelPoint, f64); 4]> {
    let (sampler, step) = (Sampler::full_size(&photo.pixels), f64::from(working_step(photo.size())));
    let side = |from: usize| {
        let [from, to] = [rough[from], rough[(from + 1) % 4]].map(|at| Vector2::new(at.x, at.y));
        let along = (to - from).try_normalize(1.0)? * step;
        let station = |index: usize| from.lerp(&to, (index + 2) as f64 / (STATIONS + 3) as f64);
        let edge = |index| edge_near(&sampler, station(index), along, reach_px / step);
        straight_run(&Vec::from_iter((0..STATIONS).filter_map(edge)), step)
    };
    let sides = [side(0)?, side(1)?, side(2)?, side(3)?];
    let corners = corners(sides.map(|(line, _)| line))?;
    let error_px = |corner: usize| sides[corner].1.max(sides[(corner + 3) % 4].1).hypot(LEAST_ERROR_PX * step);
    Some([0, 1, 2, 3].map(|corner| (corners[corner], error_px(corner))))
}

/// Where the light falls most steeply outwards. `along` is one working pixel long, and `reach` is in those.
fn edge_near(photo: &Sampler, station: Vector2<f64>, along: Vector2<f64>, reach: f64) -> Option<Vector2<f64>> {
    /// How many half pixels each way an edge is spread over.
    const SPREAD: usize = 4;
    let (outward, halves) = (Vector2::new(along.y, -along.x) / 2.0, (2.0 * reach) as usize + SPREAD);
    let place = |half: f64| station + outward * (half - halves as f64);
    let light = |half: usize| {
        let at = |shift: f64| place(half as f64) + along * shift;
        let colours = [-1.5, -0.5, 0.5, 1.5].map(|shift| photo.grey(PixelPoint::new(at(shift).x, at(shift).y)));
        // A lens blurs light, which is about the square of a photo's levels.
        colours.into_iter().map(|grey| Some(grey?.powi(2))).sum::<Option<f64>>()
    };
    let lights: Vec<f64> = (0..=2 * halves).map(light).collect::<Option<_>>()?;
    let fall = |half: usize, reach: usize| lights[half - reach] - lights[half + reach];
    let steepest = (SPREAD..=2 * halves - SPREAD).max_by(|&a, &b| fall(a, 1).total_cmp(&fall(b, 1)))?;
    let falls = (steepest - SPREAD..steepest + SPREAD)
        .map(|half| (half as f64 + 0.5, (lights[half] - lights[half + 1]).max(0.0)));
    let (moment, total) = falls.fold((0.0, 0.0), |(moment, total), (at, fall)| (moment + at * fall, total + fall));
    (fall(steepest, SPREAD) > LEAST_CONTRAST * lights[steepest - SPREAD]).then(|| place(moment / total))
}

/// The line that most of the points lie on, and their scatter about it.
fn straight_run(points: &[Vector2<f64>], step: f64) -> Option<(Line, f64)> {
    let scatter = |line: &Line| median(points.iter().map(|&at| 1.5 * line.offset_of(at).abs())).unwrap_or(f64::MAX);
    let chords = points.iter().zip(&points[points.len() / 3..]).filter_map(|(&from, &to)| Line::through(&[from, to]));
    let rough = chords.min_by(|a, b| scatter(a).total_cmp(&scatter(b)))?;
    let reach = (3.0 * scatter(&rough)).max(step);
    let run: Vec<Vector2<f64>> = points.iter().copied().filter(|&at| rough.offset_of(at).abs() < reach).collect();
    let line = Line::through(&run).filter(|_| run.len() >= LEAST_STATIONS)?;
    (scatter(&line) < MOST_SCATTER_PX * step).then(|| (line, scatter(&line)))
}
