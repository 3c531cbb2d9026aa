//! A blob's angle and descriptor, each from a grid of samples that is as large as the blob, whatever that is in pixels.

use super::scale_space::Extremum;
use super::{DESCRIPTOR_LENGTH, Feature};
use std::array::from_fn;
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// Gradients along each side of a grid: four cells of four.
const SIDE: usize = 16;
const ANGLE_BINS: usize = 36;

/// One for each direction in which its gradients mostly point.
pub fn features_at<'a>(blob: &'a Extremum) -> impl Iterator<Item = Feature> + 'a {
    let mut votes = [0.0; ANGLE_BINS];
    static WEIGHTS: LazyLock<[f32; SIDE * SIDE]> = LazyLock::new(|| bell(2.5));
    for ([strength, turns], weight) in gradients(blob, 0.6, 0.0).into_iter().zip(*WEIGHTS) {
        votes[(turns * ANGLE_BINS as f32 + 0.5) as usize % ANGLE_BINS] += strength * weight;
    }
    let round = |votes: &[f32; ANGLE_BINS], bin: usize| [ANGLE_BINS - 1, 0, 1].map(|on| votes[(bin + on) % ANGLE_BINS]);
    let smooth = |votes| from_fn(|bin| round(&votes, bin).iter().sum::<f32>() + votes[bin]);
    let votes = smooth(smooth(votes));
    let most = votes.into_iter().fold(0.0, f32::max);
    (0..ANGLE_BINS).filter_map(move |bin| {
        let [before, own, after] = round(&votes, bin);
        (own > before && own > after && own > 0.8 * most).then(|| {
            let turns = (bin as f32 + (before - after) / (before + after - 2.0 * own) / 2.0) / ANGLE_BINS as f32;
            let (angle_deg, descriptor) = (f64::from(360.0 * turns), descriptor(blob, turns));
            Feature { at: blob.in_picture(), size_px: blob.size_px(), angle_deg, descriptor }
        })
    })
}

fn descriptor(blob: &Extremum, turns: f32) -> [f32; DESCRIPTOR_LENGTH] {
    static WEIGHTS: LazyLock<[f32; SIDE * SIDE]> = LazyLock::new(|| bell(SIDE as f32 / 2.0));
    // With a spare cell all round, so that a sample near the edge needs no test.
    let mut cells = [[[0.0_f32; 8]; 6]; 6];
    let shared = |place: f32| [(place as usize, 1.0 - place % 1.0), (place as usize + 1, place % 1.0)];
    let lanes: [_; SIDE] = from_fn(|along| shared((along as f32 + 2.5) / 4.0));
    for (index, ([strength, turns], weight)) in gradients(blob, 0.9, turns).into_iter().zip(*WEIGHTS).enumerate() {
        let (bin, strength) = ((turns * 8.0) as u32, strength * weight);
        let (bin, on) = (bin as usize, turns * 8.0 - bin as f32);
        for (row, down) in lanes[index / SIDE] {
            for (column, across) in lanes[index % SIDE] {
                cells[row][column][bin % 8] += strength * down * across * (1.0 - on);
                cells[row][column][(bin + 1) % 8] += strength * down * across * on;
            }
        }
    }
    let bins: [f32; DESCRIPTOR_LENGTH] = from_fn(|at| cells[1 + at / 32][1 + at / 8 % 4][at % 8]);
    // A few strong gradients, as from a glint, must not decide a match.
    let cap = 0.2 * bins.iter().map(|bin| bin * bin).sum::<f32>().sqrt();
    let sum = bins.iter().map(|bin| bin.min(cap)).sum::<f32>().max(f32::MIN_POSITIVE);
    bins.map(|bin| (bin.min(cap) / sum).sqrt())
}

fn bell(sigma: f32) -> [f32; SIDE * SIDE] {
    let away = |along: usize| (along as f32 - (SIDE - 1) as f32 / 2.0) / sigma;
    from_fn(|at| (-0.5 * (away(at % SIDE).powi(2) + away(at / SIDE).powi(2))).exp())
}

/// Each one's strength and its direction in turns, on a grid that is turned by `turns` and spaced in the blob's sigmas.
fn gradients(blob: &Extremum, spacing: f32, turns: f32) -> [[f32; 2]; SIDE * SIDE] {
    let ((sin, cos), [x, y]) = ((turns * TAU).sin_cos(), blob.at);
    let away = |along: usize| (along as f32 - (SIDE + 1) as f32 / 2.0) * spacing * blob.sigma;
    let level = |right: f32, down: f32| {
        blob.plane.at(x + right * cos - down * sin, y + right * sin + down * cos, blob.octave.height)
    };
    let grid: [[f32; SIDE + 2]; SIDE + 2] = from_fn(|row| from_fn(|column| level(away(column), away(row))));
    from_fn(|at| {
        let (row, column) = (1 + at / SIDE, 1 + at % SIDE);
        let (right, down) =
            (grid[row][column + 1] - grid[row][column - 1], grid[row + 1][column] - grid[row - 1][column]);
        [(right * right + down * down).sqrt(), direction(right, down)]
    })
}

/// From 0 to 1, good to a quarter of a degree. `atan2` would take most of the time.
fn direction(right: f32, down: f32) -> f32 {
    let (across, along) = (right.abs(), down.abs());
    let slope = across.min(along) / (across.max(along) + f32::MIN_POSITIVE);
    let eighth = slope * (0.125 + 0.0435 * (1.0 - slope));
    let quarter = if along > across { 0.25 - eighth } else { eighth };
    let half = if right < 0.0 { 0.5 - quarter } else { quarter };
    if down < 0.0 { 1.0 - half } else { half }
}
