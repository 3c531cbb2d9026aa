//! Chooses the views that cover a table, or places on it, at the scale that the network knows best.

use super::TableKnowledge;
use super::view::View;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use nalgebra::{Matrix2, Vector2};

pub const SCAN_PIXELS_PER_INCH: f64 = 17.0;
/// Close enough to tell small bases apart when they touch.
pub const CLICK_PIXELS_PER_INCH: f64 = 26.0;
/// View pixels of context around what a view answers for.
const MARGIN: f64 = 16.0;
/// A view is split when the table's scale changes more than this across it, or it has more pixels than this.
const GREATEST_SCALE_RATIO: f64 = 1.6;
const GREATEST_AREA: f64 = 300_000.0;
/// Where the table is coarser than this, as towards the horizon, no base can be made out.
const LEAST_PHOTO_PIXELS_PER_INCH: f64 = 5.0;

/// How the table looks near one place.
#[derive(Clone, Copy, Debug)]
pub struct Perspective {
    pub px: PixelPoint,
    pub pixels_from_inches: Matrix2<f64>,
    /// In the direction that is not foreshortened.
    pub pixels_per_inch: f64,
    /// How the picture shifts with height, for each pixel's worth of height.
    pub lean: Vector2<f64>,
}

impl Perspective {
    pub fn at(calibration: &Calibration, at: TablePoint, height_in: f64) -> Option<Self> {
        const NUDGE_IN: f64 = 0.05;
        let px = calibration.image_from_table(at, height_in)?;
        let slope = |dx: f64, dy: f64, dz: f64| {
            let moved = calibration.image_from_table(at.offset(dx, dy), height_in + dz)?;
            Some(Vector2::new(moved.x - px.x, moved.y - px.y) / NUDGE_IN)
        };
        let pixels_from_inches = Matrix2::from_columns(&[slope(NUDGE_IN, 0.0, 0.0)?, slope(0.0, NUDGE_IN, 0.0)?]);
        let pixels_per_inch =
            (pixels_from_inches * pixels_from_inches.transpose()).symmetric_eigenvalues().max().sqrt();
        Some(Self { px, pixels_from_inches, pixels_per_inch, lean: slope(0.0, 0.0, NUDGE_IN)? / pixels_per_inch })
    }
}

type Region = [f64; 4];

pub fn bounds(pixels: impl IntoIterator<Item = PixelPoint>) -> Region {
    let widen = |[left, top, right, bottom]: Region, p: PixelPoint| {
        [left.min(p.x), top.min(p.y), right.max(p.x), bottom.max(p.y)]
    };
    pixels.into_iter().fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], widen)
}

pub fn over_table(calibration: &Calibration, pixels_per_inch: f64) -> Vec<View> {
    const STEPS: usize = 24;
    let [width, depth] = calibration.size_in();
    let place = |index: usize| {
        TablePoint::new(
            width * (index % (STEPS + 1)) as f64 / STEPS as f64,
            depth * (index / (STEPS + 1)) as f64 / STEPS as f64,
        )
    };
    let pixels = (0..(STEPS + 1).pow(2)).filter_map(|index| calibration.image_from_table(place(index), 0.0));
    let mut views = Vec::new();
    cover(calibration, bounds(pixels), pixels_per_inch, &mut views);
    views
}

pub fn around(table: &TableKnowledge, places: &[TablePoint], reach_in: f64, pixels_per_inch: f64) -> Vec<View> {
    let seen =
        places.iter().filter_map(|&place| Perspective::at(&table.calibration, place, table.terrain.ground_at(place)));
    around_each(&table.calibration, seen, reach_in, pixels_per_inch)
}

/// Those that are well off the table are left out.
pub fn around_pixels(
    calibration: &Calibration,
    pixels: &[PixelPoint],
    reach_in: f64,
    pixels_per_inch: f64,
) -> Vec<View> {
    let [width, depth] = calibration.size_in();
    // A base on a hill at the edge shows beyond it.
    let is_near = |at: &TablePoint| (-2.0..width + 2.0).contains(&at.x) && (-2.0..depth + 2.0).contains(&at.y);
    let places = pixels.iter().filter_map(|pixel| calibration.table_from_image(*pixel, 0.0).ok()).filter(is_near);
    around_each(calibration, places.filter_map(|at| Perspective::at(calibration, at, 0.0)), reach_in, pixels_per_inch)
}

fn around_each(
    calibration: &Calibration,
    places: impl Iterator<Item = Perspective>,
    reach_in: f64,
    pixels_per_inch: f64,
) -> Vec<View> {
    let mut regions: Vec<Region> = Vec::new();
    for seen in places {
        let [across, down] = [0, 1].map(|axis| seen.pixels_from_inches.row(axis).norm() * reach_in);
        let mut region = [seen.px.x - across, seen.px.y - down, seen.px.x + across, seen.px.y + down];
        // Two regions become one wherever that is less to look at.
        let margin = 2.0 * MARGIN * seen.pixels_per_inch / pixels_per_inch;
        let area = |r: &Region| (r[2] - r[0] + margin) * (r[3] - r[1] + margin);
        let union = |a: &Region, b: &Region| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        while let Some(index) =
            regions.iter().position(|other| area(&union(other, &region)) <= area(other) + area(&region))
        {
            region = union(&regions.swap_remove(index), &region);
        }
        regions.push(region);
    }
    let mut views = Vec::new();
    regions.into_iter().for_each(|region| cover(calibration, region, pixels_per_inch, &mut views));
    views
}

fn cover(calibration: &Calibration, region: Region, pixels_per_inch: f64, views: &mut Vec<View>) {
    let [width, height] = calibration.image_size().map(f64::from);
    let region @ [left, top, right, bottom] =
        [region[0].max(0.0), region[1].max(0.0), region[2].min(width), region[3].min(height)];
    if left >= right || top >= bottom {
        return;
    }
    let scale = |across: f64, down: f64| {
        let at = calibration
            .table_from_image(PixelPoint::new(left + across * (right - left), top + down * (bottom - top)), 0.0)
            .ok();
        at.and_then(|at| Perspective::at(calibration, at, 0.0)).map_or(0.0, |seen| seen.pixels_per_inch)
    };
    let scales = [scale(0.0, 0.5), scale(1.0, 0.5), scale(0.5, 0.0), scale(0.5, 1.0), scale(0.5, 0.5)];
    let most = scales.into_iter().fold(0.0, f64::max);
    if most < LEAST_PHOTO_PIXELS_PER_INCH {
        return;
    }
    let scales = scales.map(|one| one.max(LEAST_PHOTO_PIXELS_PER_INCH));
    let least = scales.into_iter().fold(most, f64::min);
    let step = (least * most).sqrt() / pixels_per_inch;
    let (wide, tall) = ((right - left) / step, (bottom - top) / step);
    let (change_across, change_down) = ((scales[0] / scales[1]).ln().abs(), (scales[2] / scales[3]).ln().abs());
    let uneven =
        most / least > GREATEST_SCALE_RATIO && if change_across > change_down { wide } else { tall } > 10.0 * MARGIN;
    if !uneven && wide * tall <= GREATEST_AREA {
        return views.push(View::over(region, step, MARGIN));
    }
    let (middle_x, middle_y) = ((left + right) / 2.0, (top + bottom) / 2.0);
    let halves = if if uneven { change_across > change_down } else { wide > tall } {
        [[left, top, middle_x, bottom], [middle_x, top, right, bottom]]
    } else {
        [[left, top, right, middle_y], [left, middle_y, right, bottom]]
    };
    halves.into_iter().for_each(|half| cover(calibration, half, pixels_per_inch, views));
}
