//! Whether a pale rectangle is one whole, flat sheet. Half of A4 has A4's shape, and so has an untidy pile of it.

use crate::units::PixelPoint;
use crate::vision::calib::homography::Homography;
use crate::vision::calib::median::median;
use crate::vision::calib::sampler::{Sampler, grey_of, working_step};
use crate::vision::photo::Photo;

/// Places along a side or a line at which it is looked at.
const STATIONS: u32 = 25;
/// In working pixels: how far an edge's blur and its halo reach.
const EDGE_PX: usize = 4;
/// A line changes the paper's level by this share, and by this many times what its grain does.
const FAINTEST_LINE: f64 = 0.015;
const ABOVE_GRAIN: f64 = 8.0;
/// A line this near a side, as a share of the sheet, is the edge of another sheet. Nobody folds one there.
const MARGIN: f64 = 0.15;
/// Paper in other light keeps its tint to within this share, and comes this much of the way from the table's level to its own.
const SAME_TINT: f64 = 0.06;
const PALER_THAN_THE_TABLE: f64 = 0.3;
/// How far in from a corner it is looked for, as a share of the sheet.
const AT_A_CORNER: f64 = 0.012;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The paper goes on beyond a side.
    Part,
    /// Another sheet shows from under it.
    Pile,
    /// It is whole, but may not lie flat.
    Fold,
}

struct Sheet<'a> {
    photo: Sampler<'a>,
    plane: Homography,
    /// In working pixels, along each axis of the unit square.
    sides_px: [f64; 2],
}

/// From the unit square to what `place` makes of each corner.
pub fn from_unit_square(corners: [PixelPoint; 4], place: impl Fn(PixelPoint) -> [f64; 2]) -> Option<Homography> {
    let pairs: Vec<_> = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].into_iter().zip(corners.map(place)).collect();
    Homography::fit(&pairs, [0.5, 0.5])
}

/// The worst one. `corners` go clockwise.
pub fn fault(photo: &Photo, corners @ [a, b, c, d]: [PixelPoint; 4]) -> Option<Fault> {
    let step = f64::from(working_step(photo.size()));
    let sides_px = [a.distance_to(b).min(d.distance_to(c)), a.distance_to(d).min(b.distance_to(c))].map(|px| px / step);
    let plane = from_unit_square(corners, Into::into)?;
    let sheet = Sheet { photo: Sampler::full_size(&photo.pixels), plane, sides_px };
    let lines: Vec<f64> = [0, 1].into_iter().flat_map(|axis| sheet.lines_across(axis)).collect();
    let table = sheet.level_of_the_table()?;
    if sheet.goes_on_beyond_a_side(table) {
        Some(Fault::Part)
    } else if lines.iter().any(|at| !(MARGIN..1.0 - MARGIN).contains(at)) || sheet.lacks_opposite_corners(table) {
        Some(Fault::Pile)
    } else {
        (!lines.is_empty()).then_some(Fault::Fold)
    }
}

fn stations() -> impl Iterator<Item = f64> + Clone {
    (1..=STATIONS).map(|station| f64::from(station) / f64::from(STATIONS + 1))
}

/// `table` is the table's level as a share of the paper's.
fn is_paper(colour: [f64; 3], paper: [f64; 3], table: f64) -> bool {
    let level = grey_of(colour) / grey_of(paper);
    level > table + PALER_THAN_THE_TABLE * (1.0 - table)
        && (0..3).all(|channel| (colour[channel] / paper[channel] / level - 1.0).abs() < SAME_TINT)
}

impl Sheet<'_> {
    /// `across` is along `axis`.
    fn colour(&self, axis: usize, across: f64, along: f64) -> Option<[f64; 3]> {
        self.photo.colour(self.plane.apply(if axis == 0 { [across, along] } else { [along, across] }).into())
    }

    /// For each side, the colours just outside it and just inside it.
    fn edges(&self) -> [Vec<[[f64; 3]; 2]>; 4] {
        [(0, 0.0, -1.0), (0, 1.0, 1.0), (1, 0.0, -1.0), (1, 1.0, 1.0)].map(|(axis, at, outward)| {
            let out = outward * 2.0 * EDGE_PX as f64 / self.sides_px[axis];
            let both = |along| Some([self.colour(axis, at + out, along)?, self.colour(axis, at - out, along)?]);
            stations().filter_map(both).collect()
        })
    }

    fn level_of_the_table(&self) -> Option<f64> {
        median(self.edges().iter().flatten().map(|&[outside, inside]| grey_of(outside) / grey_of(inside)))
    }

    fn goes_on_beyond_a_side(&self, table: f64) -> bool {
        let paper_beyond = |side: &[[[f64; 3]; 2]]| side.iter().filter(|it| is_paper(it[0], it[1], table)).count();
        self.edges().iter().any(|side| 3 * paper_beyond(side) > 2 * STATIONS as usize)
    }

    /// One may be under a figure. Two that face each other are where two sheets step.
    fn lacks_opposite_corners(&self, table: f64) -> bool {
        let lacks = |corner: [f64; 2]| {
            let inward = |share: f64| corner.map(|at| at + share * (1.0 - 2.0 * at));
            let [inside, outside] = [AT_A_CORNER, -2.0 * AT_A_CORNER].map(inward).map(|[x, y]| self.colour(0, x, y));
            // Against the table beside it, which any shadow falls on too.
            inside.zip(outside).is_some_and(|(inside, outside)| grey_of(outside) / grey_of(inside) > table.sqrt())
        };
        (lacks([0.0, 0.0]) && lacks([1.0, 1.0])) || (lacks([1.0, 0.0]) && lacks([0.0, 1.0]))
    }

    /// Where along `axis` a step or a thin line runs right across the sheet, as a share of it.
    fn lines_across(&self, axis: usize) -> Vec<f64> {
        let count = self.sides_px[axis] as usize;
        let place = |pixel: usize| pixel as f64 / count as f64;
        let scan = |along| (0..=count).map(|pixel| Some(grey_of(self.colour(axis, place(pixel), along)?))).collect();
        let scans: Vec<Vec<f64>> = stations().filter_map(scan).collect();
        let contrast = |pixel: usize| {
            let of = |change: fn([f64; 3]) -> f64| {
                let at =
                    |scan: &Vec<f64>| change([scan[pixel - 2], scan[pixel], scan[pixel + 2]]) / scan[pixel].max(1.0);
                median(scans.iter().map(at)).map_or(0.0, f64::abs)
            };
            (
                place(pixel),
                of(|[before, _, after]| after - before).max(of(|[before, on, after]| (before + after) / 2.0 - on)),
            )
        };
        let contrasts: Vec<(f64, f64)> = (EDGE_PX + 2..count.saturating_sub(EDGE_PX + 1)).map(contrast).collect();
        let grain = median(contrasts.iter().map(|it| it.1)).unwrap_or(0.0);
        contrasts.into_iter().filter(|it| it.1 > FAINTEST_LINE.max(ABOVE_GRAIN * grain)).map(|it| it.0).collect()
    }
}
