//! Calibration against known truth: the sample game, and tables rendered here.

mod atlas;
mod cards;
mod corners;
mod files;
mod lens;
mod projection;
mod quality;
mod realign;
mod stage;
mod survey;

use super::camera::Camera;
use super::fit::table_corners;
use super::{Calibration, Chessboard, ChessboardView, Lens};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const SAMPLE_SIZE: [f64; 2] = [80.0 / 2.54, 60.0 / 2.54];
/// Each a pixel or so from the true corner.
const SAMPLE_CLICKS: [[f64; 2]; 4] = [[346.0, 83.0], [1569.0, 40.0], [1629.0, 990.0], [335.0, 1013.0]];

static SAMPLE_CAMERA: LazyLock<Camera> =
    LazyLock::new(|| Calibration::load(&in_repository("tests/fixtures/game/true-camera.json")).unwrap().camera);
static EMPTY: LazyLock<Photo> = LazyLock::new(|| sample("crossroads/empty.jpg"));
static BOARDS: LazyLock<Vec<ChessboardView>> = LazyLock::new(|| {
    (1..=12).map(|view| Chessboard::PRINTED.find(&sample(&format!("chessboard/{view:02}.jpg"))).unwrap()).collect()
});
static LENS: LazyLock<Lens> = LazyLock::new(|| Lens::from_views(&BOARDS, Chessboard::PRINTED).unwrap().lens);
/// The sample game, calibrated with everything.
static RIG: LazyLock<Calibration> =
    LazyLock::new(|| Calibration::from_cards(&EMPTY, SAMPLE_SIZE, Some(&LENS), None).unwrap());
/// The same with nothing but four clicks.
static WALK_UP: LazyLock<Calibration> = LazyLock::new(|| {
    Calibration::from_corners(&EMPTY, SAMPLE_SIZE, SAMPLE_CLICKS.map(Into::into), None, None).unwrap()
});

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn sample(name: &str) -> Photo {
    Photo::open(&in_repository("samples").join(name)).unwrap()
}

/// The true corners, each missed by a pixel or two.
fn clicks(truth: &Camera, size_in: [f64; 2], seed: u64) -> [PixelPoint; 4] {
    let mut chance = ChaCha12Rng::seed_from_u64(seed);
    let mut slip = || (0..4).map(|_| chance.random_range(-1.1..1.1)).sum::<f64>();
    let corners = table_corners(size_in).map(|corner| truth.project(corner, 0.0).unwrap());
    corners.map(|corner| PixelPoint::new((corner.x + slip()).round(), (corner.y + slip()).round()))
}

/// The error of each of many ranges, and the half-width of its 95% interval.
#[derive(Default)]
struct Ranges(Vec<(f64, f64)>);

impl Ranges {
    /// Between exact pixels all over the table, one in five from a hill of this height.
    fn of(calibration: &Calibration, truth: &Camera, hill_in: f64) -> Self {
        let mut chance = ChaCha12Rng::seed_from_u64(0);
        let mut place = || TablePoint::from(calibration.size_in.map(|side| side * chance.random_range(0.04..0.96)));
        let range = |index: usize| {
            let ends = [(place(), if index.is_multiple_of(5) { hill_in } else { 0.0 }), (place(), 0.0)];
            let pixels = ends.map(|(at, height_in)| (truth.project(at, height_in).unwrap(), height_in));
            let through = |camera: &Camera| {
                let [from, to] = pixels.map(|(pixel, height_in)| camera.locate(pixel, height_in).unwrap());
                from.distance_to(to)
            };
            let inches = through(&calibration.camera);
            let variance: f64 = calibration.errors.iter().map(|error| (through(error) - inches).powi(2)).sum();
            ((inches - ends[0].0.distance_to(ends[1].0)).abs(), 1.96 * variance.sqrt())
        };
        Self((0..100).map(range).collect())
    }

    fn error_p95(&self) -> f64 {
        quantile(self.0.iter().map(|range| range.0), 0.95)
    }

    fn median_interval(&self) -> f64 {
        quantile(self.0.iter().map(|range| range.1), 0.5)
    }

    fn share_held(&self) -> f64 {
        self.0.iter().filter(|(error, interval)| error <= interval).count() as f64 / self.0.len() as f64
    }

    /// One calibration's errors go together, so alone it may hold less often than 19 times in 20.
    #[track_caller]
    fn assert_within(&self, error_in: f64, interval_in: f64) {
        assert!(
            self.error_p95() < error_in && self.median_interval() < interval_in && self.share_held() >= 0.8,
            "{self}"
        );
    }
}

impl std::fmt::Display for Ranges {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (error, interval, held) = (self.error_p95(), self.median_interval(), self.share_held());
        write!(out, "95th percentile {error:.3} in, median interval {interval:.3} in, holding {held:.3}")
    }
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(share * values.len() as f64).ceil() as usize - 1]
}

#[track_caller]
fn assert_says(error: impl ToString, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

/// A smaller, recompressed copy with no EXIF, and its camera.
fn shrunk(photo: &Photo, camera: &Camera, step: u32) -> (Photo, Camera) {
    let copy = crate::vision::photo::encode_jpeg(&crate::vision::photo::shrunk(&photo.pixels, step), 70);
    let optics = camera.optics.scaled([1.0 / f64::from(step); 2]);
    (Photo::decode(&copy, "a copy").unwrap(), Camera { optics, ..*camera })
}

/// The photo with something lying over these cards.
fn with_cards_hidden(photo: &Photo, ids: &[usize]) -> Photo {
    let mut photo = photo.clone();
    for card in super::find_cards(&photo).iter().filter(|card| ids.contains(&card.id)) {
        let (centre, radius) = (card.centre(), card.side_px());
        let under = |x: u32, y: u32| centre.distance_to(PixelPoint::new(x.into(), y.into())) <= radius;
        let covered = photo.pixels.enumerate_pixels_mut().filter(|(x, y, _)| under(*x, *y));
        covered.for_each(|(.., pixel)| *pixel = image::Rgb([200, 150, 120]));
    }
    photo
}
