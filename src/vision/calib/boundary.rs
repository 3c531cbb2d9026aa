//! Whether a traced edge is the table's boundary. A thick board shows two edges, and so does a hem or a printed
//! border; the strongest gives the lens's curve, but the table may end at another.

use super::belief::Belief;
use super::camera::Camera;
use super::edges::{Station, norm, stations};
use super::fit::beside;
use super::median::median;
use super::sampler::Sampler;
use crate::units::PixelPoint;

/// How many half pixels are looked at on each side of the traced edge.
const REACH: i32 = 22;
/// Sharpening and JPEG leave echoes of an edge, up to this share of its strength.
const ECHO: f64 = 0.15;
/// The weight, beside a strong edge's 1, of each pixel where the table might end without showing an edge.
const UNMARKED: f64 = 0.004;
/// The odds that a player clicks inside every corner, or outside it.
const HABIT: f64 = 0.2;

type Corners = [(PixelPoint, f64); 4];

/// How many working pixels outside `camera`'s side the table ends. `corners` are where it was said to, each with
/// its error in pixels. `traced` are the sides that `camera` has on an edge.
pub fn offset(
    photo: &Sampler,
    camera: &Camera,
    size_in: [f64; 2],
    side: usize,
    traced: &[usize],
    corners: &Corners,
) -> Belief {
    let ends_of = |side: usize| said_ends(photo, camera, size_in, side, corners);
    // A habit shows on every other side too. A thick board's foot does not, since the far one is hidden.
    let habit_on = |other: usize| {
        let ends = if traced.contains(&other) { ends_of(other) } else { Vec::new() };
        ends.iter().map(|end| end.mean).sum::<f64>() / 2.0
    };
    let habit = (1..4).map(|turn| habit_on((side + turn) % 4)).min_by(|a, b| a.abs().total_cmp(&b.abs()));
    let (ends, habit) = (ends_of(side), habit.unwrap_or(0.0));
    // Student's t, with a floor: now and then one click is wild.
    let of_end = |end: &Belief, at: f64| (1.0 + end.misfit(at).powi(2) / 6.0).powf(-3.5) + 0.002;
    let of_ends = |at: f64| ends.iter().map(|end| of_end(end, at)).product::<f64>();
    let likelihood = |at: f64| of_ends(at) + HABIT * of_ends(at + habit);

    let mut places = parallel_edges(photo, &stations(photo, camera, size_in, side));
    places.extend((-REACH / 2..=REACH / 2).map(|at| (at.into(), UNMARKED)));
    places.iter_mut().for_each(|(at, weight)| *weight *= likelihood(*at));
    let total: f64 = places.iter().map(|place| place.1).sum();
    let mean = places.iter().map(|(at, weight)| at * weight).sum::<f64>() / total;
    let variance = places.iter().map(|(at, weight)| (at - mean).powi(2) * weight).sum::<f64>() / total;
    Belief::new(mean, variance.sqrt())
}

/// How many working pixels outside the side each of its two corners was said to be.
fn said_ends(photo: &Sampler, camera: &Camera, size_in: [f64; 2], side: usize, corners: &Corners) -> Vec<Belief> {
    let said = |corner: usize| {
        let (pixel, sigma_px) = corners[corner % 4];
        let outside = |x: f64, y: f64| Some(beside(side, camera.locate(PixelPoint::new(x, y), 0.0)?, size_in).1);
        let here = outside(pixel.x, pixel.y)?;
        let pixel_in = (outside(pixel.x + 1.0, pixel.y)? - here).hypot(outside(pixel.x, pixel.y + 1.0)? - here);
        Some(Belief::new(here / pixel_in / photo.step(), sigma_px / photo.step()))
    };
    [side, side + 1].into_iter().filter_map(said).collect()
}

/// Each edge that runs most of the way beside the stations: its offset, and its strength from 0 to 1.
fn parallel_edges(photo: &Sampler, stations: &[Station]) -> Vec<(f64, f64)> {
    let profile = |station: &Station| -> Option<Vec<[f64; 3]>> {
        (-REACH - 1..=REACH + 1).map(|half| station.colour(photo, f64::from(half) / 2.0, 1)).collect()
    };
    let profiles: Vec<_> = stations.iter().filter_map(profile).collect();
    let slope = |at: usize| {
        let change =
            |channel: usize| median(profiles.iter().map(|profile| profile[at + 2][channel] - profile[at][channel]));
        norm([0, 1, 2].map(|channel| change(channel).unwrap_or(0.0)))
    };
    let slopes: Vec<f64> = (0..=2 * REACH as usize).map(slope).collect();
    let noise = (ECHO * slopes.iter().copied().fold(0.0, f64::max)).max(2.0);
    let mut edges: Vec<(f64, f64)> = Vec::new();
    for (index, run) in (1 - REACH..).zip(slopes.windows(3)) {
        if run[1] > noise && run[1] > run[0] && run[1] >= run[2] {
            let between = (run[2] - run[0]) / (2.0 * (2.0 * run[1] - run[0] - run[2]));
            edges.push(((f64::from(index) + between) / 2.0, (run[1] - noise) / (run[1] - noise + 8.0)));
        }
    }
    // Too near the picture's border to see beside it: the traced edge is all that there is.
    if edges.is_empty() { vec![(0.0, 0.5)] } else { edges }
}
