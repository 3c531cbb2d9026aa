//! Four clicks and no lens file, over cameras and tables drawn at random.

use super::stage::{Colour, Stage, Viewpoint};
use super::{Ranges, clicks};
use crate::vision::calib::fit::table_corners;
use crate::vision::calib::{Calibration, Warning};
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const LENSES: [&str; 3] = ["phone", "webcam", "wide"];
const EDGES: [&str; 5] = ["plain", "littered", "thick", "trimmed", "unseen"];

fn viewpoint(lens: &str, chance: &mut ChaCha12Rng) -> Viewpoint {
    let mut between = |low: f64, high: f64| chance.random_range(low..high);
    // The radial terms here are at the picture's corner.
    let (focal, k1, rebound) = match lens {
        "phone" => (between(1.05, 1.5), between(-0.02, 0.08), between(0.8, 1.5)),
        "webcam" => (between(1.1, 1.8), between(-0.1, 0.06), between(0.3, 1.6)),
        _ => (between(0.75, 1.15), between(-0.36, -0.1), between(0.25, 0.45)),
    };
    let k3 = between(0.0, 0.3) * k1 * rebound;
    let radial = [k1, -k1 * rebound - k3 / 2.0, k3];
    let [k1, k2, k3] = [0, 1, 2].map(|term| radial[term] * focal.powi(2 * term as i32 + 2));
    Viewpoint {
        image_size: if lens == "phone" { [1200, 900] } else { [1280, 720] },
        focal,
        off_centre_px: [between(-15.0, 15.0), between(-15.0, 15.0)],
        distortion: [k1, k2, between(-0.001, 0.001), between(-0.001, 0.001), k3],
        tilt_deg: between(0.0, if lens == "phone" { 50.0 } else { 35.0 }),
        bearing_deg: between(-15.0, 15.0),
        roll_deg: between(-5.0, 5.0),
        fill: between(0.8, 1.03),
    }
}

fn stage(edge: &str, chance: &mut ChaCha12Rng) -> Stage {
    let size_in = [[72.0, 48.0], [48.0, 36.0], [30.0, 22.0], [36.0, 36.0], [60.0, 44.0]][chance.random_range(0..5)];
    let colour = |chance: &mut ChaCha12Rng| -> Colour {
        let grey = chance.random_range(50.0..190.0);
        [0; 3].map(|_| grey + chance.random_range(-30.0..30.0))
    };
    let (mat, surround, mottle) = (colour(chance), colour(chance), chance.random_range(4.0..35.0));
    let mut stage = Stage { mat, surround, mottle, seed: chance.random(), ..Stage::bare(size_in) };
    match edge {
        "littered" => {
            let corners = table_corners(size_in);
            for side in (0..4).cycle().take(12) {
                let middle = corners[side].towards(corners[(side + 1) % 4], chance.random_range(0.1..0.9));
                let radius_in = size_in[1] * chance.random_range(0.02..0.08);
                stage.litter.push((middle.offset(0.0, chance.random_range(-1.0..1.0)), radius_in, colour(chance)));
            }
        }
        "thick" => stage.sides = (chance.random_range(0.08..0.75), colour(chance)),
        "trimmed" => stage.trim = (chance.random_range(-0.5..0.5), colour(chance)),
        "unseen" => stage.surround = mat,
        _ => {}
    }
    stage
}

/// The kinds of lens and edge, and how the calibration did.
fn trial(seed: usize) -> ([&'static str; 2], Ranges) {
    let mut chance = ChaCha12Rng::seed_from_u64(seed as u64);
    let (lens, edge) = (LENSES[seed % LENSES.len()], EDGES[seed % EDGES.len()]);
    let (view, stage) = (viewpoint(lens, &mut chance), stage(edge, &mut chance));
    let truth = view.over(stage.size_in);
    let mut photo = stage.photo(&truth, view.image_size);
    let stated_px = view.focal_px() * chance.random_range(0.95..1.05);
    photo.focal_px = (lens == "phone" && chance.random()).then_some(stated_px);
    let corners = clicks(&truth, stage.size_in, seed as u64);
    let calibration = Calibration::from_corners(&photo, stage.size_in, corners, None, None).unwrap();
    let ranges = Ranges::of(&calibration, &truth, 1.0);
    println!("{seed:3} {lens:6} {edge:8} {ranges} {:?}", calibration.warnings());
    assert!(!calibration.warnings().contains(&Warning::SizeSwapped), "table {seed} is not swapped");
    ([lens, edge], ranges)
}

fn survey(seeds: std::ops::Range<usize>) {
    let trials: Vec<_> = seeds.into_par_iter().map(trial).collect();
    let pooled = |wanted: &dyn Fn(&[&str; 2]) -> bool| {
        Ranges(trials.iter().filter(|trial| wanted(&trial.0)).flat_map(|trial| trial.1.0.clone()).collect())
    };
    for kind in LENSES.iter().chain(&EDGES) {
        println!("{kind:8} {}", pooled(&|kinds| kinds.contains(kind)));
    }
    let (all, with_edges) = (pooled(&|_| true), pooled(&|kinds| kinds[1] != "unseen"));
    println!("all      {all}\nwith an edge to see: {with_edges}");
    assert!(all.share_held() >= 0.93, "{all}");
    with_edges.assert_within(3.0 / 16.0, 0.15);
}

#[test]
fn intervals_hold_for_each_kind_of_lens_with_each_kind_of_edge() {
    survey(0..15);
}

#[test]
#[ignore = "slow; with --nocapture it prints the figures"]
fn intervals_hold_over_many_tables() {
    survey(1000..1150);
}
