//! Whether a traced edge is the table's boundary. A thick board shows two edges, and so does a hem or a printed
//! border; the strongest gives the lens's curve, but the table may end at another.

use super::camera::Camera;
use super::edges::{Station, norm, stations};
use super::fit::{beside, table_corners};
use super::gaussian::Gaussian;
use super::median::median;
use super::sampler::Sampler;
use crate::units::PixelPoint;

/// How many half pixels are looked at on each side of the traced edge.
const REACH: i32 = 22;
/// Sharpening and JPEG leave echoes of an edge, up to this share of its strength.
const ECHO: f64 = 0.15;
/// The weight, beside a strong edge's 1, of each pixel where the table might end without showing an edge.
const UNMARKED: f64 = 0.004;
/// The share of players who click inside every corner, or outside it, and one standard deviation of how far.
const HABITUAL: f64 = 0.4;
const HABIT_PX: f64 = 4.0;

type Corners = [(PixelPoint, f64); 4];

/// One traced side: where its corners were said to be, and each place that the table may end, with its weight.
struct Side {
    ends: Vec<Gaussian>,
    places: Vec<(f64, f64)>,
}

impl Side {
    /// How well it suits clicks that all fall `habit` outside the table, and where the table then ends.
    fn given(&self, habit: f64) -> (f64, Gaussian) {
        // Student's t, with a floor: now and then one click is wild. No habit is quite the same at every corner.
        let of_end = |end: &Gaussian, at: f64| {
            let sigma = end.sigma.hypot(0.2 * habit);
            (1.0 + ((at + habit - end.mean) / sigma).powi(2) / 6.0).powf(-3.5) * end.sigma / sigma + 0.002
        };
        let weighed =
            |&(at, weight): &(f64, f64)| (at, weight * self.ends.iter().map(|end| of_end(end, at)).product::<f64>());
        spread_of(self.places.iter().map(weighed))
    }
}

/// How many working pixels outside each of `camera`'s sides the table ends, and how many outside that the clicks all fell.
/// `corners` are the clicks, each with its error in pixels. `traced` are the sides that `camera` has on an edge.
///
/// The sides are weighed together, since a habit of clicking shows on all of them, and a thick board's foot does not.
pub fn offsets(
    photo: &Sampler,
    camera: &Camera,
    size_in: [f64; 2],
    traced: &[usize],
    corners: &Corners,
) -> ([Gaussian; 4], Gaussian) {
    let side = |&side: &usize| {
        let mut places = parallel_edges(photo, &stations(photo, camera, size_in, side));
        places.extend((-REACH / 2..=REACH / 2).map(|at| (at.into(), UNMARKED)));
        Side { ends: said_ends(photo, camera, size_in, side, corners), places }
    };
    let sides: Vec<Side> = traced.iter().map(side).collect();
    let account = |half_pixels: i32| {
        let habit = f64::from(half_pixels) / 2.0;
        let density = (-(habit / HABIT_PX).powi(2) / 2.0).exp() / (HABIT_PX * std::f64::consts::TAU.sqrt());
        let prior = HABITUAL * density / 2.0 + if half_pixels == 0 { 1.0 - HABITUAL } else { 0.0 };
        let (fits, ends): (Vec<f64>, Vec<Gaussian>) = sides.iter().map(|side| side.given(habit)).unzip();
        (prior * fits.iter().product::<f64>(), ends)
    };
    let accounts: Vec<_> = (-REACH..=REACH).map(account).collect();
    let mut offsets = [Gaussian::default(); 4];
    for (index, &side) in traced.iter().enumerate() {
        let (total, by_habit) = spread_of(accounts.iter().map(|(weight, ends)| (ends[index].mean, *weight)));
        let own: f64 = accounts.iter().map(|(weight, ends)| weight / total * ends[index].sigma.powi(2)).sum();
        // The fit takes the sides to err apart, but the habit moves two opposite ones at once.
        offsets[side] = Gaussian::new(by_habit.mean, (own + 2.0 * by_habit.sigma.powi(2)).sqrt());
    }
    let habits = (-REACH..).zip(&accounts).map(|(half_pixels, (weight, _))| (f64::from(half_pixels) / 2.0, *weight));
    (offsets, spread_of(habits).1)
}

/// The camera if each of `sides` was clicked so many pixels outside the table.
pub fn with_habit(camera: &Camera, size_in: [f64; 2], sides: impl Iterator<Item = usize>, habit_px: f64) -> Camera {
    sides.fold(*camera, |moved, side| {
        let [from, to] = [side, (side + 1) % 4].map(|corner| table_corners(size_in)[corner]);
        let across = 1 - side % 2;
        let habit_in = camera.pixels_per_inch(from.towards(to, 0.5)).map_or(0.0, |scale| habit_px / scale[across]);
        moved.with_longer(across, habit_in / size_in[across])
    })
}

/// The total weight of some values, and their mean and standard deviation.
fn spread_of(values: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, Gaussian) {
    let total: f64 = values.clone().map(|(_, weight)| weight).sum();
    let mean = values.clone().map(|(at, weight)| at * weight).sum::<f64>() / total;
    let variance = values.map(|(at, weight)| (at - mean).powi(2) * weight).sum::<f64>() / total;
    (total, Gaussian::new(mean, variance.sqrt()))
}

/// How many working pixels outside the side each of its two corners was said to be.
fn said_ends(photo: &Sampler, camera: &Camera, size_in: [f64; 2], side: usize, corners: &Corners) -> Vec<Gaussian> {
    let said = |corner: usize| {
        let (pixel, sigma_px) = corners[corner % 4];
        let outside = |x: f64, y: f64| Some(beside(side, camera.locate(PixelPoint::new(x, y), 0.0)?, size_in).1);
        let here = outside(pixel.x, pixel.y)?;
        let pixel_in = (outside(pixel.x + 1.0, pixel.y)? - here).hypot(outside(pixel.x, pixel.y + 1.0)? - here);
        Some(Gaussian::new(here / pixel_in / photo.step(), sigma_px / photo.step()))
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
