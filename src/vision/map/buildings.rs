//! A building from its roof: the rectangle in which the photos agree on a flat or a gabled one.

use super::heights::Relief;
use super::raster::Raster;
use super::silhouettes::Silhouettes;
use super::sizes::{ABOVE_TROOPS_IN, LEVEL_IN, SPREAD_IN, rounded};
use crate::table::{Kind, Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::calib::median::quantile;

pub const LEAST_SQ_IN: f64 = 4.0;
/// The share of the smallest rectangle round it that a house fills. A mug fills 0.79.
const SQUARE: f64 = 0.85;
/// Near its edge a roof keeps about this share of the likeness that it has in the middle.
const AT_THE_EDGE: f64 = 0.82;

/// A mug covers 8.
const LEAST_ODD_SQ_IN: f64 = 10.0;

/// A rectangle, by its turn and the span of each of its axes.
#[derive(Clone, Copy)]
struct Plan {
    pivot: TablePoint,
    angle: f64,
    spans: [[f64; 2]; 2],
}

/// It falls away from the ridge, which runs along the plan's other axis.
#[derive(Clone, Copy)]
struct Roof {
    axis: usize,
    ridge_at: f64,
    ridge_in: f64,
    pitch: f64,
}

impl Plan {
    /// The smallest.
    fn around(places: &[TablePoint]) -> Option<Self> {
        let (hull, pivot) = (polygon::hull(places.to_vec()), polygon::bounding_circle(places).0);
        let along = |(from, to): (TablePoint, TablePoint)| {
            let plan = Self { pivot, angle: (to.y - from.y).atan2(to.x - from.x), spans: [[0.0; 2]; 2] };
            let span = |axis: usize| {
                let along = hull.iter().map(|at| plan.own(*at)[axis]);
                along.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
            };
            Self { spans: [0, 1].map(span), ..plan }
        };
        polygon::sides(&hull).map(along).min_by(|a, b| a.area().total_cmp(&b.area()))
    }

    fn own(&self, at: TablePoint) -> [f64; 2] {
        let ((sin, cos), x, y) = (self.angle.sin_cos(), at.x - self.pivot.x, at.y - self.pivot.y);
        [x * cos + y * sin, y * cos - x * sin]
    }

    fn on_table(&self, [along, across]: [f64; 2]) -> TablePoint {
        let (sin, cos) = self.angle.sin_cos();
        self.pivot.offset(along * cos - across * sin, along * sin + across * cos)
    }

    fn area(&self) -> f64 {
        self.spans.iter().map(|[low, high]| high - low).product()
    }

    /// From -1 outside it to 1 inside, across one cell, so that a sum over cells changes smoothly.
    fn holds(&self, at: TablePoint) -> f64 {
        let inside = self.own(at).into_iter().zip(self.spans).map(|(at, [low, high])| (at - low).min(high - at));
        (inside.fold(f64::MAX, f64::min) / 0.05).clamp(-1.0, 1.0)
    }

    /// Each side and the turn are moved for as long as that takes in more worth.
    fn fitted(mut self, worths: &[(TablePoint, f64)]) -> Self {
        let worth = |plan: &Self| worths.iter().map(|(at, worth)| worth * plan.holds(*at)).sum::<f64>();
        for step in [0.4, 0.2, 0.2, 0.1, 0.1, 0.05, 0.05] {
            for term in 0..5 {
                let moved = |times: f64| {
                    let mut plan = self;
                    match plan.spans.as_flattened_mut().get_mut(term) {
                        Some(side) => *side += times * step,
                        None => plan.angle += times * step / 3.0,
                    }
                    (worth(&plan), plan)
                };
                self =
                    [-1.0, 1.0, 0.0].map(moved).into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |it| it.1);
            }
        }
        self
    }
}

impl Roof {
    /// By medians, since chimneys and men stand on roofs.
    fn over(plan: &Plan, heights: &[(TablePoint, f64)]) -> Option<Self> {
        let some = Vec::from_iter(
            heights.iter().step_by(heights.len().div_ceil(300)).map(|&(at, height)| (plan.own(at), height)),
        );
        let fit = |axis: usize, shift: f64, pitch: f64| {
            let ridge_at = (plan.spans[axis][0] + plan.spans[axis][1]) / 2.0 + shift;
            let ridges = || some.iter().map(|(at, height)| height + pitch * (at[axis] - ridge_at).abs());
            let ridge_in = quantile(ridges(), 0.5)?;
            Some((
                ridges().map(|it| (it - ridge_in).abs().min(LEVEL_IN)).sum::<f64>(),
                Self { axis, ridge_at, ridge_in, pitch },
            ))
        };
        let shifts = (0..2).flat_map(|axis| (-3..=3).map(move |shift| (axis, 0.12 * f64::from(shift))));
        let all =
            shifts.flat_map(|(axis, shift)| (0..30).filter_map(move |pitch| fit(axis, shift, 0.04 * f64::from(pitch))));
        all.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    fn height_in(&self, own: [f64; 2]) -> f64 {
        self.ridge_in - self.pitch * (own[self.axis] - self.ridge_at).abs()
    }
}

pub fn squareness(outline: &[TablePoint]) -> f64 {
    Plan::around(outline).map_or(0.0, |plan| polygon::signed_area(outline).abs() / plan.area())
}

/// Whatever is broad, tall and solid blocks sight, even if it has no roof that is known here.
pub fn building(relief: &Relief, cells: &[usize], silhouettes: &Silhouettes, others: &Terrain) -> Option<Piece> {
    let (grid, some) = (relief.heights.grid, || cells.iter().step_by(7));
    let top_in = quantile(some().map(|cell| relief.heights.cells[*cell].into()), 0.3)?;
    let rise_in = top_in - others.ground_at(grid.place(cells[cells.len() / 2]));
    let solidity = quantile(some().map(|cell| silhouettes.solidity(grid.place(*cell), rise_in)), 0.5)?;
    let is_taken = some().filter(|cell| others.pieces_at(grid.place(**cell)).any(|it| it.kind.is_roofed())).count()
        > some().count() / 4;
    if rise_in < ABOVE_TROOPS_IN || solidity < 0.6 || is_taken {
        return None;
    }
    let odd = || {
        let piece = Piece {
            height_in: rounded(rise_in),
            ..Piece::new(Kind::Building, Raster::marking(grid, cells).grown(-SPREAD_IN).outline()?)
        };
        let is_tree = silhouettes.is_green(some().map(|cell| grid.place(*cell)), rise_in);
        (piece.area() > LEAST_ODD_SQ_IN && !is_tree).then_some(piece)
    };
    house(relief, cells, others).or_else(odd).filter(|piece| piece.check().is_ok())
}

fn house(relief: &Relief, cells: &[usize], hills: &Terrain) -> Option<Piece> {
    let grid = relief.heights.grid;
    let heights = Vec::from_iter(cells.iter().map(|cell| (grid.place(*cell), f64::from(relief.heights.cells[*cell]))));
    let rough = Plan::around(&Vec::from_iter(heights.iter().map(|it| it.0)))?;
    let roof = Roof::over(&rough, &heights)?;
    let likeness = |cell: usize| relief.likeness(cell, roof.height_in(rough.own(grid.place(cell))));
    let at_the_edge = AT_THE_EDGE * quantile(cells.iter().map(|cell| likeness(*cell)), 0.6)?;
    let near = grid.around(grid.cell(rough.pivot)?, ((rough.area().sqrt() + 1.0) / grid.cell_in[0]) as usize);
    let worths = Vec::from_iter(near.map(|cell| (grid.place(cell), (likeness(cell) - at_the_edge).clamp(-0.15, 0.15))));
    let plan = rough.fitted(&worths);

    let inside = Vec::from_iter(heights.iter().copied().filter(|(at, _)| plan.holds(*at) > 0.0));
    let roof = Roof::over(&plan, Some(&inside).filter(|it| !it.is_empty())?)?;
    let [[left, right], [near, far]] = plan.spans.map(|[low, high]| [low + SPREAD_IN, high - SPREAD_IN]);
    let corners = [[left, near], [right, near], [right, far], [left, far]];
    let eaves_in = corners.iter().map(|corner| roof.height_in(*corner)).sum::<f64>() / 4.0;
    let (outline, flat_roof) =
        (corners.map(|corner| plan.on_table(corner)).into(), roof.ridge_in - eaves_in < LEVEL_IN);
    let mut building = Piece { flat_roof, ..Piece::new(Kind::Building, outline) };
    building.height_in = rounded(eaves_in - hills.foot_of(&building));

    let is_on_roof =
        |(at, height): &&(TablePoint, f64)| (height - roof.height_in(plan.own(*at))).abs() < 2.0 * LEVEL_IN;
    let roofed = inside.iter().filter(is_on_roof).count() as f64 * grid.cell_area() / plan.area();
    let square = squareness(&polygon::hull(inside.iter().map(|it| it.0).collect()));
    let is_sized =
        building.height_in > ABOVE_TROOPS_IN && building.area() > LEAST_SQ_IN && (right - left).min(far - near) > 1.5;
    (is_sized && roofed > 0.6 && square > SQUARE).then_some(building)
}
