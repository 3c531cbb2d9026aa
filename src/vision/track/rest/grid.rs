//! A picture in cells, about two to a 25 mm base on a 6 ft table, and which of them differ between two pictures.

use image::RgbImage;

const CELLS_ALONG: u32 = 160;
/// Each cell reaches into its neighbours, so that a thin line does not jump from one to the next.
const WEIGHTS: [f32; 2] = [0.125, 0.375];
/// A cell has changed when a colour moves by this many levels more than noise, light and tremor explain.
const LEAST_CHANGE: f32 = 6.0;
const NOISE_MARGIN: f32 = 4.0;
const TREMOR_MARGIN: f32 = 5.0;
/// These caps keep a camera that is being moved, which changes every cell, from passing for noise or for tremor.
const MOST_NOISE: f32 = 3.0;
const MOST_TREMOR_CELLS: f32 = 0.25;
const GAINS: (f32, f32) = (0.75, 1.33);
/// Added before taking a ratio, so that noise in the dark is not taken for light.
const DARK_LEVEL: f32 = 4.0;
/// White cards saturate, and so do not follow the light.
const WHITE: f32 = 225.0;
/// A cell this unlike its neighbours shows how much the camera has shaken.
const SHARP: f32 = 15.0;

type Colour = [f32; 3];

/// The cells of pictures of one size, in rows.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    pub columns: usize,
    pub rows: usize,
    pub side_px: u32,
}

impl Cells {
    pub fn over((width, height): (u32, u32)) -> Self {
        let side_px = 2 * (width.max(height) / CELLS_ALONG / 2).max(1);
        Self { columns: (width / side_px) as usize, rows: (height / side_px) as usize, side_px }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tremor {
    IsChange,
    IsAllowedFor,
}

#[derive(Clone)]
pub struct MotionGrid {
    columns: usize,
    colours: Vec<Colour>,
    /// How unlike its neighbours each cell is.
    contrasts: Vec<f32>,
}

impl MotionGrid {
    pub fn of(picture: &RgbImage) -> Self {
        let Cells { columns, rows, side_px } = Cells::over(picture.dimensions());
        let halves = halves(picture, side_px as usize / 2, [2 * columns, 2 * rows]);
        let near = |cell: usize, tap: usize, cells: usize| (2 * cell + tap).saturating_sub(1).min(2 * cells - 1);
        let mut colours = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            let starts = [0, 1, 2, 3].map(|tap| near(row, tap, rows) * 2 * columns);
            let line: Vec<Colour> = (0..2 * columns).map(|x| weighed(starts.map(|start| halves[start + x]))).collect();
            colours
                .extend((0..columns).map(|column| weighed([0, 1, 2, 3].map(|tap| line[near(column, tap, columns)]))));
        }
        let contrast = |cell: usize| {
            let beside = [cell.wrapping_sub(1), cell + 1, cell.wrapping_sub(columns), cell + columns];
            beside
                .iter()
                .filter_map(|next| colours.get(*next))
                .fold(0.0, |most, it| apart(colours[cell], *it).max(most))
        };
        Self { columns, contrasts: (0..colours.len()).map(contrast).collect(), colours }
    }

    /// Those of the `watched` cells that differ in a `later` picture of the same size.
    pub fn changed(&self, later: &Self, watched: &[usize], tremor: Tremor) -> Vec<usize> {
        let (tint, gains) = self.light_of(later);
        // How far each is from what the light explains, and how far off that explanation may be.
        let compare = |&cell: &usize| {
            let (then, now) = (self.colours[cell], later.colours[cell]);
            let gain = tint.map(|tint| tint * gains[cell]);
            let expected = [0, 1, 2].map(|channel| (then[channel] * gain[channel]).min(255.0));
            let difference = if then[1].min(now[1]) > WHITE { 0.0 } else { apart(expected, now) };
            (difference, (gain[1] - 1.0).abs() * (0.15 * then[1] + self.contrasts[cell]))
        };
        let compared: Vec<_> = watched.iter().map(compare).collect();
        let noise = median(compared.iter().step_by(7).map(|it| it.0)).unwrap_or(0.0).min(MOST_NOISE);
        let contrast = |cell: usize| self.contrasts[cell].min(later.contrasts[cell]);
        let sharp = watched
            .iter()
            .zip(&compared)
            .filter(|(cell, _)| tremor == Tremor::IsAllowedFor && contrast(**cell) > SHARP);
        let shaken = median(sharp.map(|(cell, it)| it.0 / contrast(*cell))).unwrap_or(0.0);
        let shaken = TREMOR_MARGIN * if shaken < MOST_TREMOR_CELLS { shaken } else { 0.0 };
        let is_changed = |(cell, (difference, doubt)): &(&usize, (f32, f32))| {
            *difference > LEAST_CHANGE + (NOISE_MARGIN * noise).max(shaken * self.contrasts[**cell]) + doubt
        };
        watched.iter().zip(compared).filter(is_changed).map(|(cell, _)| *cell).collect()
    }

    /// How much brighter each colour is overall, and each cell beyond that. A lamp's flicker lays bands along the
    /// sensor's rows, which are the picture's columns in a portrait film.
    fn light_of(&self, later: &Self) -> (Colour, Vec<f32>) {
        let ratio = |cell: usize, channel: usize| {
            (later.colours[cell][channel] + DARK_LEVEL) / (self.colours[cell][channel] + DARK_LEVEL)
        };
        let usual = |ratios: &mut dyn Iterator<Item = f32>| median(ratios).unwrap_or(1.0).clamp(GAINS.0, GAINS.1);
        let (count, columns) = (self.colours.len(), self.columns.max(1));
        let tint = [0, 1, 2].map(|channel| usual(&mut (0..count).step_by(17).map(|cell| ratio(cell, channel))));
        let of_row =
            |row: usize| usual(&mut (row * columns..).take(columns).step_by(3).map(|it| ratio(it, 1) / tint[1]));
        let rows: Vec<_> = (0..count / columns).map(of_row).collect();
        let of_column = |column: usize| {
            usual(&mut (0..rows.len()).step_by(2).map(|row| ratio(row * columns + column, 1) / tint[1] / rows[row]))
        };
        let columns: Vec<_> = (0..columns).map(of_column).collect();
        (tint, rows.iter().flat_map(|row| columns.iter().map(move |column| row * column)).collect())
    }
}

/// The mean colour of each square of `side` pixels, in rows.
fn halves(picture: &RgbImage, side: usize, [across, down]: [usize; 2]) -> Vec<Colour> {
    let (stride, mut sums) = (3 * picture.width() as usize, vec![0_u16; 3 * across * side]);
    let (mut means, share) = (Vec::with_capacity(across * down), 1.0 / (side * side) as f32);
    for band in 0..down {
        sums.fill(0);
        for row in band * side..(band + 1) * side {
            let levels = &picture.as_raw()[row * stride..];
            sums.iter_mut().zip(levels).for_each(|(sum, level)| *sum = sum.wrapping_add((*level).into()));
        }
        let add = |total: [u32; 3], sum: &[u16; 3]| [0, 1, 2].map(|channel| total[channel] + u32::from(sum[channel]));
        let squares = sums.as_chunks::<3>().0.chunks_exact(side);
        means.extend(squares.map(|square| square.iter().fold([0; 3], add).map(|total| total as f32 * share)));
    }
    means
}

fn weighed([a, b, c, d]: [Colour; 4]) -> Colour {
    let [outer, inner] = WEIGHTS;
    let channel = |channel: usize| outer * (a[channel] + d[channel]) + inner * (b[channel] + c[channel]);
    [channel(0), channel(1), channel(2)]
}

fn apart(a: Colour, b: Colour) -> f32 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).max((a[2] - b[2]).abs())
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<_> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
