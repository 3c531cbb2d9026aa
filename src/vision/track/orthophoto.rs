//! The table seen from straight above, ten cells to the inch, so that photos from any viewpoint can be compared.

use crate::table::{Footprint, Kind, Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::RgbImage;
use rayon::prelude::*;

const CELL_IN: f64 = 0.1;
/// Only a table far larger than 8 x 6 ft gets coarser cells.
const MOST_CELLS: f64 = 1e6;
/// An arm is known by its crossing this strip around the table.
pub const MARGIN_IN: f64 = 2.0;
/// Added before taking logarithms, so that noise in the dark is not taken for change.
pub const DARK_LEVEL: f32 = 12.0;
/// The light is estimated in squares of this many cells.
const LIGHT_CELLS: usize = 30;
const OUT_OF_VIEW: u32 = u32::MAX;

/// The logarithms of red, green and blue, so that a change of light is an offset. Not a number where out of view.
pub type Colour = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
    pub cell_in: f64,
}

impl Grid {
    pub fn over(size_in: [f64; 2]) -> Self {
        let [width, depth] = size_in.map(|side| side + 2.0 * MARGIN_IN);
        let cell_in = CELL_IN.max((width * depth / MOST_CELLS).sqrt());
        Self { columns: (width / cell_in).ceil() as usize, rows: (depth / cell_in).ceil() as usize, cell_in }
    }

    pub fn centre(&self, cell: usize) -> TablePoint {
        let inches = |index: usize| (index as f64 + 0.5) * self.cell_in - MARGIN_IN;
        TablePoint::new(inches(cell % self.columns), inches(cell / self.columns))
    }

    /// The cells of the square that reaches `reach_in` from `at`.
    pub fn around(self, at: TablePoint, reach_in: f64) -> impl Iterator<Item = usize> {
        let index = |inches: f64| ((inches + MARGIN_IN) / self.cell_in) as usize;
        let span = |middle: f64, count: usize| {
            index(middle - reach_in).min(count)..index(middle + reach_in).saturating_add(1).min(count)
        };
        let (columns, rows) = (span(at.x, self.columns), span(at.y, self.rows));
        rows.flat_map(move |row| columns.clone().map(move |column| row * self.columns + column))
    }

    /// The cells whose centres are at most `margin_in` outside the footprint.
    pub fn under(self, footprint: Footprint, margin_in: f64) -> impl Iterator<Item = usize> {
        let grown = Footprint { size_in: footprint.size_in.map(|side| side + 2.0 * margin_in), ..footprint };
        self.around(footprint.at, grown.outer_radius()).filter(move |cell| grown.contains(self.centre(*cell)))
    }
}

/// Where each cell lies in the photos of one camera.
pub struct Projection {
    calibration: Calibration,
    hills: Vec<Piece>,
    /// The first of the square of pixels that each cell averages.
    first_pixels: Vec<u32>,
    samples: usize,
    step: usize,
}

impl Projection {
    pub fn new(calibration: &Calibration, terrain: &Terrain) -> Self {
        let (grid, [width, height]) = (Grid::over(calibration.size_in()), calibration.image_size());
        let hills = Terrain::new(hills(terrain).cloned().collect());
        let mut ground = vec![0.0_f32; grid.columns * grid.rows];
        for hill in hills.pieces() {
            let ((centre, radius), top) =
                (polygon::bounding_circle(&hill.outline), hills.foot_of(hill) + hill.height_in);
            for cell in grid.around(centre, radius).filter(|cell| hill.contains(grid.centre(*cell))) {
                ground[cell] = ground[cell].max(top as f32);
            }
        }
        let middle = TablePoint::from(calibration.size_in().map(|side| side / 2.0));
        let seen = |at| calibration.image_from_table(at, 0.0);
        let cell_px = seen(middle).zip(seen(middle.offset(grid.cell_in, 0.0))).map_or(2.0, |(a, b)| a.distance_to(b));
        let samples = cell_px.round().clamp(2.0, 3.0);
        let step = (cell_px / samples).round().max(1.0);
        let span = (samples - 1.0) * step;
        let first_pixel = |(cell, ground): (usize, &f32)| {
            let pixel = calibration.image_from_table(grid.centre(cell), f64::from(*ground))?;
            let (x, y) = (pixel.x - span / 2.0 + 0.5, pixel.y - span / 2.0 + 0.5);
            (x >= 0.0 && y >= 0.0 && x + span < f64::from(width) && y + span < f64::from(height))
                .then(|| y as u32 * width + x as u32)
        };
        let first_pixels = ground.par_iter().enumerate().map(|cell| first_pixel(cell).unwrap_or(OUT_OF_VIEW)).collect();
        Self {
            calibration: calibration.clone(),
            hills: hills.pieces().to_vec(),
            first_pixels,
            samples: samples as usize,
            step: step as usize,
        }
    }

    pub fn fits(&self, calibration: &Calibration, terrain: &Terrain) -> bool {
        self.calibration == *calibration && self.hills.iter().eq(hills(terrain))
    }

    /// A photo of another size than the calibration's shows nothing.
    pub fn orthophoto(&self, photo: &RgbImage) -> Orthophoto {
        let fits = <[u32; 2]>::from(photo.dimensions()) == self.calibration.image_size();
        let (bytes, width, count) = (photo.as_raw().as_slice(), photo.width() as usize, self.samples * self.samples);
        let offsets: Vec<_> =
            (0..count).map(|n| 3 * self.step * (n / self.samples * width + n % self.samples)).collect();
        let logarithms: Vec<_> = (0..=255 * count).map(|sum| (sum as f32 / count as f32 + DARK_LEVEL).ln()).collect();
        let colour = |&first: &u32| {
            if first == OUT_OF_VIEW || !fits {
                return [f32::NAN; 3];
            }
            let (mut red, mut green, mut blue) = (0, 0, 0);
            for offset in &offsets {
                let pixel = &bytes[3 * first as usize + offset..][..3];
                (red, green, blue) = (red + pixel[0] as usize, green + pixel[1] as usize, blue + pixel[2] as usize);
            }
            [logarithms[red], logarithms[green], logarithms[blue]]
        };
        Orthophoto {
            grid: Grid::over(self.calibration.size_in()),
            cells: self.first_pixels.par_iter().map(colour).collect(),
        }
    }
}

fn hills(terrain: &Terrain) -> impl Iterator<Item = &Piece> {
    terrain.pieces().iter().filter(|piece| piece.kind == Kind::Hill)
}

pub struct Orthophoto {
    pub grid: Grid,
    pub cells: Vec<Colour>,
}

impl Orthophoto {
    /// Between the four nearest cells.
    pub fn colour_at(&self, at: TablePoint) -> Colour {
        let Grid { columns, rows, cell_in } = self.grid;
        let [x, y] = [at.x, at.y].map(|inches| (inches + MARGIN_IN) / cell_in - 0.5);
        if !(0.0..columns as f64 - 1.0).contains(&x) || !(0.0..rows as f64 - 1.0).contains(&y) {
            return [f32::NAN; 3];
        }
        let along = |cell: usize| mix(self.cells[cell], self.cells[cell + 1], x.fract() as f32);
        let first = y as usize * columns + x as usize;
        mix(along(first), along(first + columns), y.fract() as f32)
    }

    /// How much lighter a cell is than the four beside it; 0 at the edge of the view.
    pub fn detail(&self, cell: usize) -> f32 {
        let light = |cell: usize| self.cells.get(cell).map_or(f32::NAN, |colour| lightness(*colour));
        let beside = |step: usize| light(cell + step) + light(cell.wrapping_sub(step));
        let detail = light(cell) - (beside(1) + beside(self.grid.columns)) / 4.0;
        if detail.is_nan() { 0.0 } else { detail }
    }

    /// As it would look in the light of `reference`. The light is taken to vary more slowly than an arm is wide.
    pub fn relit(mut self, reference: &Self) -> Self {
        let (columns, rows) = (self.grid.columns, self.grid.rows);
        let (across, down) = (columns.div_ceil(LIGHT_CELLS), rows.div_ceil(LIGHT_CELLS));
        let in_square = |square: usize| {
            let along =
                |first: usize, count: usize| (first * LIGHT_CELLS..count.min((first + 1) * LIGHT_CELLS)).step_by(4);
            let cells = along(square / across, rows)
                .flat_map(|row| along(square % across, columns).map(move |column| row * columns + column));
            median(cells.map(|cell| minus(self.cells[cell], reference.cells[cell])))
        };
        let rough: Vec<_> = (0..across * down).map(in_square).collect();
        let overall = median(rough.iter().flatten().copied()).unwrap_or_default();
        let smoothed = |square: usize| {
            let near = |index: usize, count: usize| index.saturating_sub(1)..count.min(index + 2);
            let squares = near(square / across, down)
                .flat_map(|row| near(square % across, across).map(move |column| row * across + column));
            median(squares.filter_map(|square| rough[square]).chain([overall])).unwrap_or(overall)
        };
        let light: Vec<_> = (0..across * down).map(smoothed).collect();
        let between = |cell: usize, count: usize| {
            let place = ((cell as f32 + 0.5) / LIGHT_CELLS as f32 - 0.5).clamp(0.0, count as f32 - 1.0);
            (place as usize, (place as usize + 1).min(count - 1), place.fract())
        };
        let by_column: Vec<_> = (0..columns).map(|column| between(column, across)).collect();
        self.cells.par_chunks_mut(columns).enumerate().for_each(|(row, cells)| {
            let (above, below, share) = between(row, down);
            let line: Vec<_> = (0..across)
                .map(|column| mix(light[above * across + column], light[below * across + column], share))
                .collect();
            for (cell, &(left, right, share)) in cells.iter_mut().zip(&by_column) {
                *cell = minus(*cell, mix(line[left], line[right], share));
            }
        });
        self
    }
}

pub fn minus(a: Colour, b: Colour) -> Colour {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn mix(a: Colour, b: Colour, share: f32) -> Colour {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share]
}

pub fn lightness(colour: Colour) -> f32 {
    (colour[0] + colour[1] + colour[2]) / 3.0
}

/// The squared size of a difference. Hue counts for more than lightness, which shadows change.
pub fn energy(difference: Colour) -> f32 {
    let light = lightness(difference);
    let hue = minus(difference, [light; 3]);
    light * light + 2.0 * (hue[0] * hue[0] + hue[1] * hue[1] + hue[2] * hue[2])
}

/// How unlike two patches are, given their differences cell by cell: about 0.05 for the same ground, and 0.3 for
/// a miniature against the ground. An even shadow counts for little. `None` if any cell is out of view.
pub fn unlikeness(differences: impl Iterator<Item = Colour>) -> Option<f32> {
    let (mut count, mut light, mut total) = (0.0, 0.0, 0.0);
    for difference in differences {
        (count, light, total) = (count + 1.0, light + lightness(difference), total + energy(difference));
    }
    let squared: f32 = total / count - 0.94 * (light / count) * (light / count);
    squared.is_finite().then(|| squared.max(0.0).sqrt())
}

/// Of each channel, over the colours that are in view.
pub fn median(colours: impl Iterator<Item = Colour>) -> Option<Colour> {
    let mut colours: Vec<_> = colours.filter(|colour| !colour[0].is_nan()).collect();
    let middle = colours.len().checked_sub(1)? / 2;
    Some(
        [0, 1, 2]
            .map(|channel| colours.select_nth_unstable_by(middle, |a, b| a[channel].total_cmp(&b[channel])).1[channel]),
    )
}
