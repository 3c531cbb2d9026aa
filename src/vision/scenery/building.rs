//! The house under a click: the box with a pitched or flat roof whose edges, seen from the camera, fit the photo's.

use super::plan::{Place, Plan};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::RgbImage;
use nalgebra::{Rotation2, Vector3};
use rayon::prelude::*;

const REACH_IN: f32 = 12.0;
const SHORTEST_IN: f32 = 1.5;
const FARTHEST_WALL_IN: f32 = 7.0;
/// Of the height of the eaves.
const USUAL_ROOF: f32 = 0.36;
const TURNS: usize = 18;
/// An edge is judged in stretches of about this length.
const STRETCH_IN: f32 = 1.0;
/// A stretch across which the shade changes by less counts against a house.
const PLAIN_EDGE: f32 = 4.0;

/// The ridge runs along its first axis. Each wall is so far from the middle of the plan, in the order x, y, -x, -y.
#[derive(Clone, Copy)]
struct House {
    turn: f32,
    walls: [f32; 4],
    eaves: f32,
    roof: f32,
}

/// Each outline with the height of its eaves, the likeliest first. `at` is where the ground would show if the roof were not there.
pub fn houses(
    photo: &RgbImage,
    calibration: &Calibration,
    at: TablePoint,
    foot_in: f64,
    usual_eaves_in: f64,
) -> Vec<(Vec<TablePoint>, f64)> {
    let plan = Plan::new(photo, calibration, at, foot_in, REACH_IN);
    let fitter = Fitter { plan: &plan, usual_eaves: usual_eaves_in as f32 };
    let fit = |start: usize| {
        let turn = std::f32::consts::PI * (start % (2 * TURNS)) as f32 / (2 * TURNS) as f32;
        let walls = [[1.2, 2.2][start / (2 * TURNS)]; 4];
        fitter.settle(House { turn, walls, eaves: fitter.usual_eaves, roof: USUAL_ROOF * fitter.usual_eaves })
    };
    let mut found: Vec<_> = (0..4 * TURNS).into_par_iter().map(fit).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let outline = |house: &House| (0..4).map(|corner| plan.on_table(fitter.corner(house, corner, 0.0).xy())).collect();
    found.iter().map(|(_, house)| (outline(house), f64::from(house.eaves))).collect()
}

struct Fitter<'a> {
    plan: &'a Plan,
    usual_eaves: f32,
}

impl Fitter<'_> {
    /// A house is placed by its eaves as they show, so that trying another height does not move its roof in the photo.
    fn point(&self, house: &House, along: Place, height: f32) -> Vector3<f32> {
        let (over, up) = (self.plan.camera.xy(), self.plan.camera.z);
        (over + (Rotation2::new(house.turn) * along - over) * (up - house.eaves) / up).push(height)
    }

    /// Corner 0 is between the walls x and y, and they go round from there.
    fn corner(&self, house: &House, corner: usize, height: f32) -> Vector3<f32> {
        let [x, y, back_x, back_y] = house.walls;
        self.point(house, [[x, y], [-back_x, y], [-back_x, -back_y], [x, -back_y]][corner % 4].into(), height)
    }

    fn worth(&self, house: &House) -> f32 {
        let [x, y, back_x, back_y] = house.walls;
        if (x + back_x).min(y + back_y) < SHORTEST_IN
            || house.walls.iter().any(|wall| !(-0.8..FARTHEST_WALL_IN).contains(wall))
            || !(0.6..8.0).contains(&house.eaves)
            || !(0.0..3.0).contains(&house.roof)
        {
            return f32::MIN;
        }
        let ridge = |end: f32| self.point(house, Place::new(end, (y - back_y) / 2.0), house.eaves + house.roof);
        let points: [_; 10] = std::array::from_fn(|index| match index {
            0..4 => self.corner(house, index, 0.0),
            4..8 => self.corner(house, index, house.eaves),
            _ => ridge([x, -back_x][index - 8]),
        });
        // Each goes round as seen from outside: two gable ends, two walls, two slopes of the roof, and the floor.
        const FACES: [&[usize]; 7] = [
            &[3, 0, 4, 8, 7],
            &[1, 2, 6, 9, 5],
            &[0, 1, 5, 4],
            &[2, 3, 7, 6],
            &[4, 5, 9, 8],
            &[6, 7, 8, 9],
            &[3, 2, 1, 0],
        ];
        let shown = points.map(|point| self.plan.seen(point));
        let sides =
            |face: &'static [usize]| (0..face.len()).map(move |side| (face[side], face[(side + 1) % face.len()]));
        // How wide the face to the left of each edge shows; below 0 for one that is turned away.
        let mut widths = [[0.0_f32; 10]; 10];
        for face in FACES {
            let area: f32 = sides(face).map(|(a, b)| shown[a].perp(&shown[b]) / 2.0).sum();
            let longest = sides(face).map(|(a, b)| (shown[a] - shown[b]).norm()).fold(0.1, f32::max);
            sides(face).for_each(|(a, b)| widths[a][b] = area / longest);
        }
        let mut worth =
            -0.5 * ((house.eaves - self.usual_eaves).powi(2) + (house.roof - USUAL_ROOF * self.usual_eaves).powi(2));
        for (a, b) in FACES.into_iter().flat_map(sides).filter(|(a, b)| a < b) {
            let (wider, narrower) = (widths[a][b].max(widths[b][a]), widths[a][b].min(widths[b][a]));
            // The two edges of a face that shows edge on are one line, and must not count twice.
            let share = if narrower > 0.0 { 0.5 * (narrower / 0.4).min(1.0) } else { 1.0 };
            if wider > 0.0 {
                worth += share * self.edge(shown[a], shown[b], narrower > 0.0);
            }
        }
        worth
    }

    fn edge(&self, from: Place, to: Place, is_inner: bool) -> f32 {
        let length = (to - from).norm();
        let count = (length / STRETCH_IN).ceil();
        let stretch = |index: u32| {
            let step = self.plan.step(from.lerp(&to, index as f32 / count), from.lerp(&to, (index + 1) as f32 / count));
            // A shadow's edge is only darker. Between two faces of the house, that may be all there is.
            let light = if is_inner { 0.0 } else { step.dot(&self.plan.lighter) };
            let strength = (step.norm_squared() - 0.7 * light * light).max(0.0);
            strength / (strength + PLAIN_EDGE.powi(2)) - 0.5
        };
        (0..count as u32).map(stretch).sum::<f32>() * length / count.max(1.0)
    }

    /// Tries each measure in turn over its whole range, and then in ever smaller steps.
    fn settle(&self, mut house: House) -> (f32, House) {
        let mut worth = self.worth(&house);
        for (step, steps) in [(0.12, 25), (0.12, 12), (0.08, 6), (0.05, 4), (0.03, 3), (0.02, 2)] {
            for measure in 0..7 {
                let start = house;
                for by in (-steps..=steps).map(|count| count as f32 * step) {
                    let mut tried = start;
                    match measure {
                        0..4 => tried.walls[measure] += by,
                        4 => tried.turn += by / 12.0,
                        5 => tried.eaves += by * 2.0,
                        _ => tried.roof += by * 2.0,
                    }
                    let its = self.worth(&tried);
                    if its > worth {
                        (worth, house) = (its, tried);
                    }
                }
            }
        }
        (worth, house)
    }
}
