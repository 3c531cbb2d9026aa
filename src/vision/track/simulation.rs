//! A small painted table with a fallible detector, on which the tracker's tests play games whose truth is known.

use super::detector::Detector;
use super::observation::Scanned;
use super::orthophoto::Projection;
use super::tracker::{Seen, UnitTracker};
use super::update::Update;
use crate::table::{Base, Change, Footprint, Presence, Rim, Spread, Terrain, Troops, Unit};
use crate::units::{PixelPoint, TablePoint, UnitId};
use crate::vision::calib::Calibration;
use crate::vision::detect::{DetectError, Detection, Portrait, TableKnowledge};
use crate::vision::photo::Photo;
use image::{Rgb, RgbImage};
use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};
use std::sync::{Arc, Mutex};

const PIXELS_PER_INCH: f64 = 12.0;
const CAMERA_HEIGHT_IN: f64 = 40.0;
const FIT_ERROR_IN: f64 = 0.025;
pub const KHAKI: [f64; 3] = [150.0, 120.0, 70.0];
pub const GREY: [f64; 3] = [80.0, 90.0, 120.0];
const SKIN: [f64; 3] = [215.0, 160.0, 130.0];

/// Straight down on a table of this size, from `off_centre_in` beside its middle.
pub fn camera(size_in: [f64; 2], off_centre_in: [f64; 2]) -> Calibration {
    let image_size = size_in.map(|side| ((side + 6.0) * PIXELS_PER_INCH) as u32);
    let ([x, y], each) = ([0, 1].map(|axis| size_in[axis] / 2.0 + off_centre_in[axis]), 1.0 / CAMERA_HEIGHT_IN);
    let focal_px = PIXELS_PER_INCH * CAMERA_HEIGHT_IN;
    let centre_px = image_size.map(|side| side / 2);
    let json = serde_json::json!({
        "version": 1, "size_in": size_in, "image_size": image_size, "errors": [], "source": "corners",
        "camera": {
            "optics": { "focal_px": [focal_px, focal_px], "centre_px": centre_px, "distortion": [0, 0, 0, 0, 0, 0, 0, 0], "reach": 9 },
            "projection": [[each, 0, 0, -x * each], [0, each, 0, -y * each], [0, 0, -each, 1]],
        },
    });
    serde_json::from_value(json).unwrap()
}

#[derive(Clone, Copy)]
pub struct Miniature {
    pub at: TablePoint,
    pub diameter_in: f64,
    pub uniform: [f64; 3],
    /// The detector's scan does not find it.
    pub overlooked: bool,
}

pub fn squad(uniform: [f64; 3], places: &[[f64; 2]]) -> Vec<Miniature> {
    places.iter().map(|&at| Miniature { at: at.into(), diameter_in: 1.0, uniform, overlooked: false }).collect()
}

pub struct World {
    pub miniatures: Vec<Miniature>,
    /// Left, top, right and bottom of something lying over the table.
    pub arm: Option<[f64; 4]>,
    /// Doubtful finds, such as dice, which are drawn too.
    pub clutter: Vec<TablePoint>,
    pub light: fn(TablePoint) -> [f64; 3],
    pub calibration: Calibration,
    pub troops: Troops,
    /// The photos of a roll that are still to come.
    pub later: Vec<Scanned>,
    /// Square inches that the detector was last asked to look at.
    pub scanned: Mutex<f64>,
    table: TableKnowledge,
    unit_tracker: UnitTracker,
    random: Mutex<ChaCha12Rng>,
}

impl World {
    /// The first photo has been taken, so the units' ids are their places in `miniatures`, from 1.
    pub fn new(size_in: [f64; 2], miniatures: Vec<Miniature>, knows_empty_table: bool) -> Self {
        let calibration = camera(size_in, [0.0; 2]);
        let table = TableKnowledge {
            calibration: calibration.clone(),
            terrain: Terrain::default(),
            empty: None,
            empty_calibration: None,
            lessons: Vec::new(),
            progress: Default::default(),
            bases: Vec::new(),
        };
        let mut world = Self {
            miniatures: Vec::new(),
            arm: None,
            clutter: Vec::new(),
            light: |_| [1.0; 3],
            calibration,
            troops: Troops::default(),
            later: Vec::new(),
            scanned: Mutex::new(0.0),
            table,
            unit_tracker: UnitTracker::new(None),
            random: Mutex::new(ChaCha12Rng::seed_from_u64(1944)),
        };
        if knows_empty_table {
            world.unit_tracker = UnitTracker::new(Some(
                Projection::new(&world.calibration, &Terrain::default()).orthophoto(&world.photo().pixels),
            ));
        }
        world.miniatures = miniatures;
        world.look();
        world
    }

    pub fn look(&mut self) -> Update {
        let before = std::mem::replace(&mut self.table.calibration, self.calibration.clone());
        let mut tracker = std::mem::replace(&mut self.unit_tracker, UnitTracker::new(None));
        self.scanned = Mutex::new(0.0);
        let seen = Seen { photo: &self.photo(), table: &self.table, finds: None, later: &Vec::from_iter(&self.later) };
        let update =
            Update { camera_moved: before != self.calibration, ..tracker.follow(seen, &self.troops, self).unwrap() };
        self.unit_tracker = tracker;
        let newcomers = (self.troops.next_id().0..)
            .map(UnitId)
            .zip(&update.appeared)
            .map(|(unit, &base)| Change::Appeared { unit, base });
        self.troops.see(&update.changes.iter().copied().chain(newcomers).collect::<Vec<_>>());
        update
    }

    /// Each range of places in `miniatures` is a squad of that side.
    pub fn muster(&mut self, squads: &[(usize, std::ops::Range<u32>)]) {
        for (squad, (side, members)) in squads.iter().cloned().enumerate() {
            let allegiance = super::Allegiance { side, squad, is_lost: false };
            self.unit_tracker.roster.extend(members.map(|index| (UnitId(index + 1), allegiance)));
        }
    }

    /// Only its outline: whoever is in it must be taken out of the picture.
    pub fn build_house(&mut self, corners: [f64; 4]) {
        self.table.terrain.add(crate::table::Piece::block(crate::table::Kind::Building, 3.0, corners));
    }

    pub fn shift(&mut self, index: usize, [dx, dy]: [f64; 2]) {
        self.miniatures[index].at = self.miniatures[index].at.offset(dx, dy);
    }

    pub fn unit(&self, index: usize) -> &Unit {
        self.troops.get(UnitId(index as u32 + 1)).unwrap()
    }

    pub fn error_in(&self, index: usize) -> f64 {
        self.unit(index).base.footprint.at.distance_to(self.miniatures[index].at)
    }

    /// The places in the first list of miniatures of the units that are so.
    pub fn those(&self, presence: Presence) -> Vec<usize> {
        self.troops.all().filter(|unit| unit.presence == presence).map(|unit| unit.id.0 as usize - 1).collect()
    }

    pub fn movers(&self) -> Vec<usize> {
        self.troops.all().filter(|unit| unit.moved_in > 0.0).map(|unit| unit.id.0 as usize - 1).collect()
    }

    fn is_under_arm(&self, at: TablePoint) -> bool {
        self.arm
            .is_some_and(|[left, top, right, bottom]| (left..right).contains(&at.x) && (top..bottom).contains(&at.y))
    }

    fn photo(&self) -> Photo {
        let [width, height] = self.calibration.image_size();
        let origin = self.calibration.image_from_table(TablePoint::default(), 0.0).unwrap();
        let place = |x: u32, y: u32| {
            TablePoint::new((f64::from(x) - origin.x) / PIXELS_PER_INCH, (f64::from(y) - origin.y) / PIXELS_PER_INCH)
        };
        let mut noise: u32 = self.random.lock().unwrap().random();
        let mut lit = |colour: [f64; 3], at: TablePoint| {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let (light, grain) = ((self.light)(at), f64::from(noise >> 29) - 3.5);
            Rgb([
                (colour[0] * light[0] + grain) as u8,
                (colour[1] * light[1] + grain) as u8,
                (colour[2] * light[2] + grain) as u8,
            ])
        };
        let mut pixels = RgbImage::from_fn(width, height, |x, y| {
            let at = place(x, y);
            let (patchy, tufts) =
                (14.0 * (0.7 * at.x + (0.9 * at.y).sin()).sin(), 9.0 * (7.0 * at.x).sin() * (6.0 * at.y).sin());
            lit(if self.is_under_arm(at) { SKIN } else { [95.0 + patchy + tufts, 130.0 + tufts, 60.0 + tufts] }, at)
        });
        let dice =
            self.clutter.iter().map(|&at| Miniature { at, diameter_in: 0.8, uniform: [240.0; 3], overlooked: false });
        for it in self.miniatures.iter().copied().chain(dice) {
            let (middle, radius) = (self.calibration.image_from_table(it.at, 0.0).unwrap(), it.diameter_in / 2.0);
            let span = |middle: f64| {
                (middle - radius * PIXELS_PER_INCH) as u32..=(middle + radius * PIXELS_PER_INCH) as u32 + 1
            };
            for (x, y) in span(middle.y)
                .flat_map(|y| span(middle.x).map(move |x| (x, y)))
                .filter(|&(x, y)| x < width && y < height)
            {
                let (at, rim, flock) = (place(x, y), [40.0, 35.0, 30.0], [110.0, 100.0, 60.0]);
                let out = at.distance_to(it.at) / radius;
                if out < 1.0 && !self.is_under_arm(at) {
                    pixels[(x, y)] = lit(
                        if out > 0.8 {
                            rim
                        } else if out > 0.55 {
                            flock
                        } else {
                            it.uniform
                        },
                        at,
                    );
                }
            }
        }
        Photo::from_pixels(pixels)
    }

    fn fit(&self, at: TablePoint, diameter_in: f64, confidence: f32) -> Detection {
        let mut random = self.random.lock().unwrap();
        let mut error = || 3.0_f64.sqrt() * random.random_range(-FIT_ERROR_IN..FIT_ERROR_IN);
        let footprint = Footprint::round(at.offset(error(), error()), diameter_in);
        let spread = Spread { centre_in: FIT_ERROR_IN, ..Spread::default() };
        let base = Base { rim: Rim::Fitted, spread, ..Base::declared(footprint, 0.0) };
        Detection::of(base, PixelPoint::default(), confidence)
    }

    fn find(&self, wanted: impl Fn(TablePoint) -> bool) -> Vec<Detection> {
        let shown = self.calibration.shown();
        let wanted = |at: TablePoint| shown.pixel(at).is_some() && wanted(at);
        let seen = self.miniatures.iter().filter(|it| !it.overlooked && !self.is_under_arm(it.at) && wanted(it.at));
        let dice = self.clutter.iter().filter(|at| wanted(**at)).map(|at| self.fit(*at, 1.0, 0.5));
        seen.map(|it| self.fit(it.at, it.diameter_in, 0.99)).chain(dice).collect()
    }
}

impl Detector for World {
    fn scan(&self) -> Result<Vec<Detection>, DetectError> {
        *self.scanned.lock().unwrap() += self.calibration.size_in().iter().product::<f64>();
        Ok(self.find(|_| true))
    }

    fn scan_near(&self, places: &[TablePoint], reach_in: f64) -> Result<Vec<Detection>, DetectError> {
        *self.scanned.lock().unwrap() += places.len() as f64 * reach_in * reach_in;
        Ok(self.find(|at| places.iter().any(|place| place.distance_to(at) <= reach_in)))
    }

    fn look_closely(&self, at: TablePoint) -> Option<Detection> {
        let found = self
            .miniatures
            .iter()
            .find(|it| it.at.distance_to(at) < it.diameter_in / 2.0 && !self.is_under_arm(it.at))?;
        Some(self.fit(found.at, found.diameter_in, 0.5))
    }

    fn portrait(&self, _: &Base) -> Option<Arc<Portrait>> {
        None
    }
}
