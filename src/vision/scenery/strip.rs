//! A wall, hedge, road or stream along a stroke: the line is nudged onto it, and its width read from its two edges.

use super::plan::{Place, Plan, Shade};
use crate::table::polygon;
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::RgbImage;

/// The plan reaches this far beyond the line, to learn the ground.
const REACH_IN: f32 = 5.0;
/// The widths tried, as shares of the usual one.
const WIDTHS: [f32; 9] = [0.5, 0.6, 0.72, 0.85, 1.0, 1.18, 1.4, 1.65, 2.0];
/// To either side. For a wall that is about half an inch, by which a quick stroke may miss.
const NUDGES: i32 = 11;
/// Edges weaker than this are the ground's own pattern, and the stroke then stands as drawn.
const LEAST_WORTH: f32 = 0.35;

/// The line and its width. It was drawn on the level `height_in`, along something that is usually `usual_in` wide.
pub fn snapped(
    photo: &RgbImage,
    calibration: &Calibration,
    line: &[TablePoint],
    height_in: f64,
    usual_in: f64,
) -> (Vec<TablePoint>, f64) {
    let (middle, radius_in) = polygon::bounding_circle(line);
    let plan = Plan::new(photo, calibration, middle, height_in, (radius_in as f32 + REACH_IN).min(50.0));
    let drawn = line;
    let worth = |line: &[TablePoint], width_in: f64| {
        let edges: Vec<_> = polygon::thickened(line, width_in).into_iter().map(|at| plan.place(at)).collect();
        let (left, right) = edges.split_at(line.len());
        let sides = left.windows(2).chain(right.windows(2));
        let length = |ends: &[Place]| (ends[1] - ends[0]).norm();
        let tempered = |ends: &[Place]| {
            let step = plan.step(ends[0], ends[1]);
            step / (4.0 + step.norm()) * length(ends)
        };
        let agreed = sides.clone().map(tempered).sum::<Shade>().norm() / sides.map(length).sum::<f32>().max(1e-3);
        let strayed_in = line.iter().zip(drawn).map(|(a, b)| a.distance_to(*b)).sum::<f64>() / line.len() as f64;
        agreed - (0.15 * (width_in / usual_in).ln().powi(2) + 0.1 * strayed_in) as f32
    };
    let (mut best, mut width_in) = (line.to_vec(), usual_in);
    let mut most = worth(line, usual_in);
    let nudge_in = 0.03 + usual_in / 25.0;
    for _ in 0..3 {
        // All of the line together, then each of its points.
        for moved in std::iter::once(0..line.len()).chain((0..line.len()).map(|index| index..index + 1)) {
            let start = best.clone();
            for by in (-NUDGES..=NUDGES).map(|count| f64::from(count) * nudge_in) {
                let mut tried = start.clone();
                for index in moved.clone() {
                    let [x, y] = polygon::mitre(line, index);
                    tried[index] = tried[index].offset(x * by, y * by);
                }
                let is_near = tried.iter().zip(line).all(|(a, b)| a.distance_to(*b) < f64::from(NUDGES + 1) * nudge_in);
                let shares = if moved.len() > 1 { &WIDTHS[..] } else { &[] };
                for wide_in in shares.iter().map(|share| usual_in * f64::from(*share)).chain([width_in]) {
                    let its = if is_near { worth(&tried, wide_in) } else { f32::MIN };
                    if its > most {
                        (most, width_in) = (its, wide_in);
                        best.clone_from(&tried);
                    }
                }
            }
        }
    }
    if most < LEAST_WORTH { (line.to_vec(), usual_in) } else { (best, width_in) }
}
