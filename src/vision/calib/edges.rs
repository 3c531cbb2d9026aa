//! Finds the table's edges in the photo. They are straight, so their curve is the lens's, and they place the
//! corners better than a click does.

use super::camera::Camera;
use super::fit::{EdgePoint, beside, table_corners};
use super::optics::Optics;
use super::sampler::Sampler;
use crate::units::PixelPoint;

// Distances here are in working pixels.
/// How far a clicked corner may be from the true one.
const CLICK_REACH: i32 = 8;
/// How far one end of a side may be if the other is close: a hidden corner, or a nudged card.
const WILD_REACH: i32 = 24;
/// How far the edge may be from where the last fit put it.
const TRACE_REACH: f64 = 3.5;
/// A traced point this near the fitted side supports it.
const ON_EDGE: f64 = 1.0;
const SWEEP_STATIONS: usize = 40;
const TRACE_STATIONS: usize = 56;
/// The weakest change of colour, in levels, that is taken for an edge.
const LEAST_CONTRAST: f64 = 10.0;

/// The usual second radial term for a lens with this first one.
pub fn usual_distortion(k1: f64) -> [f64; 2] {
    [k1, k1.min(0.0).powi(2)]
}

/// The lens, among `candidates`, under which straight sides between the corners follow the photo's edges best, and
/// the corners as found. Each candidate comes with a handicap, in shares of a perfect side.
pub fn sweep(
    photo: &Sampler,
    corners: [PixelPoint; 4],
    candidates: &[(Optics, f64)],
) -> Option<(Optics, [PixelPoint; 4])> {
    let strips = [0, 1, 2, 3].map(|side| Strip::new(photo, [corners[side], corners[(side + 1) % 4]], candidates));
    let scored = candidates.iter().enumerate().map(|(index, (optics, handicap))| {
        let placed = strips.each_ref().map(|strip| strip.best_placing(index));
        (placed.iter().map(|side| side.0).sum::<f64>() - handicap, *optics, placed.map(|side| side.1))
    });
    let (_, optics, shifts) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    // Each side's shift slides the corner along the other side.
    let corner = |after: usize| {
        let before = (after + 3) % 4;
        let ([a, b], [c, d]) = (strips[before].outwards, strips[after].outwards);
        let gain = photo.step().powi(2) / (a * d - b * c);
        shifted(shifted(corners[after], [d, -c], gain * shifts[before][1]), [-b, a], gain * shifts[after][0])
    };
    Some((optics, [0, 1, 2, 3].map(corner)))
}

/// Edge strength over the band in which one side may lie.
struct Strip {
    /// One working pixel outwards.
    outwards: [f64; 2],
    /// For each station along the chord, strengths from 0 to 1 at each offset from `lowest`.
    strength: Vec<Vec<f32>>,
    lowest: i32,
    /// For each candidate lens, the side's offset from the chord at each station.
    curves: Vec<Vec<f32>>,
}

impl Strip {
    fn new(photo: &Sampler, ends: [PixelPoint; 2], candidates: &[(Optics, f64)]) -> Self {
        let [from, to] = ends;
        let (length, step) = (from.distance_to(to), photo.step());
        let along = [(to.x - from.x) / length * step, (to.y - from.y) / length * step];
        let outwards = [along[1], -along[0]];
        let station = |index: usize| {
            let share = station_share(index, SWEEP_STATIONS);
            PixelPoint::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
        };
        let curve = |optics: &Optics| -> Vec<f32> {
            let (a, b) = (optics.ray_from_pixel(from), optics.ray_from_pixel(to));
            let off_line = |pixel: PixelPoint| {
                let ray = optics.ray_from_pixel(pixel);
                (ray[0] - a[0]) * (b[1] - a[1]) - (ray[1] - a[1]) * (b[0] - a[0])
            };
            let offset = |index: usize| {
                let newton = |offset: f64, _| {
                    let [here, next] = [offset, offset + 1.0].map(|by| off_line(shifted(station(index), outwards, by)));
                    offset - here / (next - here)
                };
                (0..2).fold(0.0, newton).clamp(-300.0, 300.0) as f32
            };
            (0..SWEEP_STATIONS).map(offset).collect()
        };
        let curves: Vec<Vec<f32>> = candidates.iter().map(|(optics, _)| curve(optics)).collect();
        let (low, high) =
            curves.iter().flatten().fold((0.0_f32, 0.0_f32), |(low, high), &at| (low.min(at), high.max(at)));
        let (lowest, highest) = (low as i32 - WILD_REACH - 2, high as i32 + WILD_REACH + 2);

        let strengths = |index: usize| -> Vec<f32> {
            let colour = |offset: i32| smeared(photo, shifted(station(index), outwards, offset.into()), along, 1);
            let profile: Vec<_> = (lowest - 3..=highest + 3).map(colour).collect();
            let strength = |window: &[Option<[f64; 3]>]| {
                let contrast = norm(difference(mean(&window[4..])?, mean(&window[..3])?));
                Some((contrast / (contrast + 30.0)) as f32)
            };
            profile.windows(7).map(|window| strength(window).unwrap_or(0.0)).collect()
        };
        Self { outwards, strength: (0..SWEEP_STATIONS).map(strengths).collect(), lowest, curves }
    }

    /// The best score for one candidate lens, letting each end move outwards at a price, and those moves.
    fn best_placing(&self, candidate: usize) -> (f64, [f64; 2]) {
        let shifts = || (-WILD_REACH..=WILD_REACH).step_by(2);
        let likely = |ends: &[i32; 2]| {
            ends.iter().all(|end| end.abs() <= CLICK_REACH) || ends.iter().any(|end| end.abs() <= CLICK_REACH / 4)
        };
        let price = |shift: f32| 0.0015 * (shift * shift).min(80.0 + shift.abs());
        let mut best = (f32::MIN, [0.0; 2]);
        for ends in shifts().flat_map(|first| shifts().map(move |last| [first, last])).filter(likely) {
            let [first, last] = ends.map(|end| end as f32);
            let mut total = 0.0;
            for (index, (strength, bulge)) in self.strength.iter().zip(&self.curves[candidate]).enumerate() {
                let offset = bulge + first + (last - first) * station_share(index, SWEEP_STATIONS) as f32;
                total += strength.get((offset - self.lowest as f32 + 0.5) as usize).unwrap_or(&0.0);
            }
            let score = total / SWEEP_STATIONS as f32 - price(first) - price(last);
            if score > best.0 {
                best = (score, [first, last]);
            }
        }
        (best.0.into(), best.1.map(Into::into))
    }
}

/// One side's edge points, and how many places along it were in the photo to be looked at.
pub struct Trace {
    pub side: usize,
    pub points: Vec<EdgePoint>,
    looked: usize,
}

impl Trace {
    /// Whether these points lie along the camera's side as a real edge's do, and texture's do not.
    pub fn is_an_edge(&self, camera: &Camera, size_in: [f64; 2]) -> bool {
        let miss =
            |point: &EdgePoint| Some(beside(point.side, camera.locate(point.pixel, 0.0)?, size_in).1 / point.pixel_in);
        let near = self.points.iter().filter_map(miss).filter(|miss| miss.abs() < ON_EDGE).count();
        near >= 14 && near * 2 >= self.looked
    }
}

/// Which of the table's sides show an edge just where `camera` has them.
pub fn sides_in_place(photo: &Sampler, camera: &Camera, size_in: [f64; 2]) -> [bool; 4] {
    [0, 1, 2, 3].map(|side| trace(photo, camera, size_in, side).is_an_edge(camera, size_in))
}

/// Follows a side to a fraction of a pixel, near where `camera` shows it.
pub fn trace(photo: &Sampler, camera: &Camera, size_in: [f64; 2], side: usize) -> Trace {
    let stations = stations(photo, camera, size_in, side);
    let point = |station: &Station| {
        let offset = edge_offset(photo, station)?;
        let outside = |offset| Some(beside(side, camera.locate(station.beside(offset), 0.0)?, size_in).1);
        let pixel_in = (outside(offset + 1.0)? - outside(offset)?).abs();
        Some(EdgePoint { side, pixel: station.beside(offset), pixel_in })
    };
    Trace { side, points: stations.iter().filter_map(point).collect(), looked: stations.len() }
}

/// A place on a side, in the photo.
pub struct Station {
    at: PixelPoint,
    /// One working pixel clockwise.
    along: [f64; 2],
}

impl Station {
    fn beside(&self, outwards: f64) -> PixelPoint {
        shifted(self.at, [self.along[1], -self.along[0]], outwards)
    }

    pub fn colour(&self, photo: &Sampler, outwards: f64, smear: i32) -> Option<[f64; 3]> {
        smeared(photo, self.beside(outwards), self.along, smear)
    }
}

/// Evenly along a side, leaving out those beyond the photo.
pub fn stations(photo: &Sampler, camera: &Camera, size_in: [f64; 2], side: usize) -> Vec<Station> {
    let [from, to] = [side, (side + 1) % 4].map(|corner| table_corners(size_in)[corner]);
    let station = |index: usize| {
        let share = station_share(index, TRACE_STATIONS);
        let [at, ahead] = [share, share + 1e-3].map(|share| camera.project(from.towards(to, share), 0.0));
        let (at, ahead) = at.zip(ahead).filter(|(at, _)| photo.colour(*at).is_some())?;
        let scale = photo.step() / at.distance_to(ahead);
        Some(Station { at, along: [(ahead.x - at.x) * scale, (ahead.y - at.y) * scale] })
    };
    (0..TRACE_STATIONS).filter_map(station).collect()
}

/// Where the colour changes fastest from the inside's to the outside's.
fn edge_offset(photo: &Sampler, station: &Station) -> Option<f64> {
    // Half-pixel steps, with room for the slope's own width at each end.
    let half = (TRACE_REACH * 2.0) as i32 + 4;
    let profile: Vec<_> = (-half..=half).map(|index| station.colour(photo, f64::from(index) / 2.0, 3)).collect();
    let change = difference(mean(&profile[profile.len() - 8..])?, mean(&profile[..8])?);
    let contrast = norm(change);
    let level = |colour: &Option<[f64; 3]>| {
        colour.map(|colour| (0..3).map(|channel| colour[channel] * change[channel]).sum::<f64>() / contrast)
    };
    let levels: Vec<f64> = profile.iter().map(level).collect::<Option<_>>()?;
    let slopes: Vec<f64> = levels.windows(5).map(|run| run[4] + run[3] - run[1] - run[0]).collect();
    let peak = (0..slopes.len()).max_by(|&a, &b| slopes[a].total_cmp(&slopes[b]))?;
    let (before, top, after) = (*slopes.get(peak.checked_sub(2)?)?, slopes[peak], *slopes.get(peak + 2)?);
    let between = (after - before) / (2.0 * top - before - after);
    let offset = (peak as f64 + between + 2.0 - f64::from(half)) / 2.0;
    (contrast >= LEAST_CONTRAST && offset.is_finite()).then_some(offset)
}

/// Stops short of the corners, which are often rounded or dog-eared.
fn station_share(index: usize, count: usize) -> f64 {
    0.015 + 0.97 * index as f64 / (count - 1) as f64
}

fn shifted(from: PixelPoint, direction: [f64; 2], by: f64) -> PixelPoint {
    PixelPoint::new(from.x + direction[0] * by, from.y + direction[1] * by)
}

/// The mean colour of a short run along the edge, which calms the mat's texture.
fn smeared(photo: &Sampler, at: PixelPoint, along: [f64; 2], each_way: i32) -> Option<[f64; 3]> {
    let mut sum = [0.0; 3];
    for step in -each_way..=each_way {
        let colour = photo.colour(shifted(at, along, f64::from(step) * 2.0))?;
        sum = [sum[0] + colour[0], sum[1] + colour[1], sum[2] + colour[2]];
    }
    Some(sum.map(|total| total / f64::from(2 * each_way + 1)))
}

fn mean(colours: &[Option<[f64; 3]>]) -> Option<[f64; 3]> {
    let add = |sum: [f64; 3], colour: &Option<[f64; 3]>| colour.map(|[r, g, b]| [sum[0] + r, sum[1] + g, sum[2] + b]);
    Some(colours.iter().try_fold([0.0; 3], add)?.map(|total| total / colours.len() as f64))
}

fn difference(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub fn norm([red, green, blue]: [f64; 3]) -> f64 {
    (red * red + green * green + blue * blue).sqrt()
}
