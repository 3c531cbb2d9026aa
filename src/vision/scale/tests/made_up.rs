//! The fit alone, on rims that are projected and not detected.

use super::{assert_refused, sizes};
use crate::table::Shape;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::optics::Optics;
use crate::vision::detect::FreeRim;
use crate::vision::scale::fit::ScaleFit;
use crate::vision::scale::model::Givens;
use crate::vision::scale::rectangle::Corners;
use crate::vision::scale::search::Effort;
use crate::vision::scale::{ScaleError, TapeMarks};
use nalgebra::{Matrix3, Vector3};
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};

const IMAGE_SIZE: [u32; 2] = [2000, 1500];
const FOCAL_PX: f64 = 1550.0;
const RIM_ERROR: f64 = 0.012;
const FAR_SIDE_IN: f64 = 0.03;

struct Table {
    camera: Camera,
    chance: ChaCha12Rng,
    rims: Vec<FreeRim>,
    known: Givens,
}

impl Table {
    /// From 26 in away, tilted this far from straight down.
    fn new(seed: u64, tilt_deg: f64, listed: &str) -> Self {
        let optics = Optics::centred(FOCAL_PX, [0.004, 0.0], IMAGE_SIZE);
        let camera = Camera::aimed(optics, Vector3::new(-tilt_deg.to_radians(), 0.04, 0.0), [0.0; 2], 1.0 / 26.0, 1.0);
        let known = Givens {
            is_a_webcams: false,
            may_be_wide: false,
            image_size: IMAGE_SIZE,
            framing: crate::vision::calib::framing::Framing::whole(IMAGE_SIZE),
            focal_px: Some(FOCAL_PX),
            digital_zoom: 1.0,
            lens: None,
            sizes: if listed.is_empty() { Vec::new() } else { sizes(listed) },
            first_is_commonest: !listed.is_empty(),
            clicked: None,
            rectangle: None,
            tape: None,
            click_px: 1.5,
        };
        Self { camera, chance: ChaCha12Rng::seed_from_u64(seed), rims: Vec::new(), known }
    }

    fn normal(&mut self) -> f64 {
        (0..3).map(|_| self.chance.random_range(-1.0..1.0)).sum()
    }

    fn place(&mut self) -> TablePoint {
        TablePoint::new(self.chance.random_range(-11.0..11.0), self.chance.random_range(-10.0..7.0))
    }

    fn pixel(&self, x: f64, y: f64) -> PixelPoint {
        self.camera.project(TablePoint::new(x, y), 0.0).unwrap()
    }

    fn with(mut self, count: usize, size: &str, height_in: f64) -> Self {
        let spec = sizes(size)[0];
        for _ in 0..count {
            let (at, turn) = (self.place(), self.chance.random_range(0.0..3.0));
            let axes = [0, 1].map(|axis| {
                let (sin, cos) =
                    (turn + axis as f64 * std::f64::consts::FRAC_PI_2 + self.normal() * RIM_ERROR).sin_cos();
                let half = spec.size_in[axis] / 2.0 * (1.0 + self.normal() * RIM_ERROR);
                let ends = [-half, half].map(|arm| at.offset(arm * cos, arm * sin));
                // The far side of a base shows only its top.
                let [x, y, _] = self.camera.position_in();
                let away = |end: TablePoint| end.distance_to([x, y].into()) - at.distance_to([x, y].into());
                let lift_in = |end| {
                    FAR_SIDE_IN
                        * if spec.shape == Shape::Rect { f64::from(away(end) > 0.0) } else { away(end) / half / 2.0 }
                };
                ends.map(|end| self.camera.project(end, height_in + lift_in(end)).unwrap())
            });
            let covariance = Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, 2.0)) * RIM_ERROR.powi(2);
            let (shape, is_square) = (spec.shape, spec.shape != Shape::Oval);
            self.rims.push(FreeRim {
                shape,
                axes,
                sides_in: spec.size_in,
                is_square,
                covariance,
                clarity: 0.8,
                hull: 0.0,
                is_clicked: false,
                blur_in: 0.0,
            });
        }
        self
    }

    /// Things of any shape, taken for round bases.
    fn with_false_finds(mut self, count: usize) -> Self {
        for _ in 0..count {
            let [a, b] = [0; 2].map(|_| self.chance.random_range(12..50));
            self = self.with(1, &format!("{a}x{b}mm"), 0.0);
            self.rims.last_mut().unwrap().shape = Shape::Round;
        }
        self
    }

    fn with_rectangle(mut self, [across, down]: [f64; 2], told_in: [f64; 2]) -> Self {
        let seen =
            [(0.0, 0.0), (across, 0.0), (across, down), (0.0, down)].map(|(x, y)| (self.pixel(x - 3.0, y - 4.0), 1.0));
        self.known.rectangle = Some(Corners { size_in: told_in, seen, is_folded: false });
        self
    }

    fn with_tape(mut self, told_in: f64) -> Self {
        self.known.tape = Some(TapeMarks { ends: [self.pixel(-6.0, 2.0), self.pixel(6.0, 2.0)], inches: told_in });
        self
    }

    fn calibrate(&self) -> Result<Calibration, ScaleError> {
        ScaleFit::of(&self.known, &self.rims, Effort::FULL)?.if_useful().map(|(calibration, _)| calibration)
    }

    /// The error of some ranges and their 95% intervals, as shares.
    fn ranges(&mut self) -> Vec<(f64, f64)> {
        let calibration = self.calibrate().unwrap();
        let range = |_| {
            let (from, to) = (self.place(), self.place());
            let measured = calibration.length(self.pixel(from.x, from.y), self.pixel(to.x, to.y)).unwrap();
            let inches = from.distance_to(to);
            ((measured.inches / inches - 1.0).abs(), measured.uncertainty_in / inches)
        };
        (0..20).map(range).collect()
    }

    #[track_caller]
    fn assert_good_to(mut self, share: f64) {
        for (error, interval) in self.ranges() {
            assert!(error < share && error < interval && interval < 4.0 * share, "out by {error}, within {interval}");
        }
    }
}

#[test]
fn rounds_stands_and_ovals_each_give_the_plane() {
    for (tilt_deg, size) in [(0.0, "25mm"), (55.0, "25mm"), (35.0, "50x32mm"), (35.0, "oval:60x35mm")] {
        Table::new(1, tilt_deg, size).with(14, size, 0.0).assert_good_to(0.035);
    }
}

#[test]
fn hills_other_sizes_and_false_finds_do_not_mislead() {
    let troops = || Table::new(2, 40.0, "25mm").with(12, "25mm", 0.0);
    troops().with(6, "25mm", 1.5).assert_good_to(0.02);
    troops().with(7, "32mm", 0.0).with(1, "60mm", 0.0).with(2, "80x40mm", 0.0).assert_good_to(0.02);
    troops().with_false_finds(8).assert_good_to(0.02);
}

#[test]
fn a_squad_that_would_be_tiny_leaves_the_scale_in_doubt_though_a_later_look_loses_it() {
    let seen = |small| Table::new(9, 40.0, "18mm").with(14, "33mm", 0.0).with(small, "18mm", 0.0);
    let fit = |small| ScaleFit::of(&seen(small).known, &seen(small).rims, Effort::FULL);
    let start = Table::new(9, 40.0, "33mm").with(14, "33mm", 0.0);
    let mut looks = [10, 0, 0].into_iter();
    let settled =
        ScaleFit::of(&start.known, &start.rims, Effort::ROUGH).unwrap().settled(|_| fit(looks.next().unwrap()));
    assert_refused(settled.and_then(ScaleFit::if_useful), "in two ways");
}

#[test]
fn a_missing_or_wrong_focal_length_is_overruled() {
    for focal_px in [None, Some(FOCAL_PX / 2.0), Some(FOCAL_PX * 2.0)] {
        let mut table = Table::new(3, 45.0, "25mm,32mm").with(14, "25mm", 0.0).with(6, "32mm", 0.0);
        table.known.focal_px = focal_px;
        table.assert_good_to(0.025);
    }
}

#[test]
fn a_photo_on_its_side_is_measured() {
    let mut table = Table::new(4, 0.0, "25mm");
    table.camera = Camera::aimed(table.camera.optics, Vector3::new(0.0, 0.7, 0.0), [0.0; 2], 1.0 / 26.0, 1.0);
    table.with(14, "25mm", 0.0).assert_good_to(0.02);
}

#[test]
fn intervals_hold_when_bases_are_not_quite_their_size() {
    let ranges = |seed: u64| {
        let mut table = Table::new(seed, 10.0 + 2.0 * seed as f64, "25mm");
        let true_mm = 25.0 * (1.0 + 0.015 * table.normal());
        table.with(8, &format!("{true_mm}mm"), 0.0).ranges()
    };
    let ranges: Vec<(f64, f64)> = (0..20).flat_map(ranges).collect();
    let held = ranges.iter().filter(|(error, interval)| error < interval).count();
    let narrow = ranges.iter().filter(|(_, interval)| (0.029..0.045).contains(interval)).count();
    assert!(held >= 360 && narrow >= 300, "of 400, {held} hold and {narrow} are about 3%");
}

#[test]
fn the_clicked_base_need_not_be_of_the_commonest_size() {
    let mut table = Table::new(5, 40.0, "").with(3, "32mm", 0.0).with(12, "25mm", 0.0);
    (table.known.sizes, table.known.clicked) = (sizes("32mm"), Some((table.rims[0].centre(), 0)));
    assert_refused(table.calibrate(), "no base of that shape was found at pixel");
    table.rims[0].is_clicked = true;
    assert_eq!(table.calibrate().unwrap().scale_source(), "3 bases taken as 32 mm");
    table.assert_good_to(0.03);
}

#[test]
fn a_better_ruler_makes_the_bases_sizes_nominal() {
    let undersized = |listed| Table::new(6, 40.0, listed).with(12, "38.5mm", 0.0);
    undersized("40mm").with_rectangle([8.5, 11.0], [11.0, 8.5]).assert_good_to(0.01);
    undersized("40mm").with_tape(12.0).assert_good_to(0.015);
    let taped = undersized("").with_tape(12.0);
    assert_eq!(taped.calibrate().unwrap().scale_source(), "two marks 12 in apart on a tape");
    taped.assert_good_to(0.015);
}

#[test]
fn a_small_rectangle_gives_the_scale_and_bases_of_unknown_size_the_slant() {
    let table = Table::new(7, 40.0, "").with(12, "28mm", 0.0).with_rectangle([1.0, 1.5], [1.5, 1.0]);
    assert_eq!(table.calibrate().unwrap().scale_source(), "a 1.5 x 1 in rectangle");
    table.assert_good_to(0.025);
}

#[test]
fn a_photo_that_gives_no_useful_range_says_why() {
    let table = |tilt_deg| Table::new(8, tilt_deg, "25mm");
    assert_refused(table(30.0).calibrate(), "no base was found");
    assert_refused(table(30.0).with(1, "25mm", 0.0).calibrate(), "only one base");
    assert_refused(table(80.0).with(12, "25mm", 0.0).calibrate(), "10 degrees down");
    assert_refused(table(30.0).with(6, "25mm", 0.0).with(6, "32mm", 0.0).calibrate(), "two ways");
    assert_refused(table(30.0).with(6, "50x32mm", 0.0).calibrate(), "has the shape");
    let mut blurred = table(60.0).with(3, "25mm", 0.0);
    let ever_more_blurred = (0..12).try_for_each(|_| {
        blurred.rims.iter_mut().for_each(|rim| rim.covariance *= 2.0);
        blurred.calibrate().map(drop)
    });
    assert_refused(ever_more_blurred, "could be out by");
    let troops = || table(30.0).with(12, "25mm", 0.0);
    assert_refused(troops().with_rectangle([8.0, 8.0], [12.0, 6.0]).calibrate(), "not those of a 12 x 6 in rectangle");
    assert_refused(troops().with_rectangle([8.0, 6.0], [8.0, 6.0]).with_tape(24.0).calibrate(), "disagree");
}

#[test]
fn a_scale_that_keeps_changing_is_refused_before_it_runs_away() {
    let taken_as = |mm: u32| {
        let table = Table::new(9, 30.0, &format!("{mm}mm")).with(12, "25mm", 0.0);
        ScaleFit::of(&table.known, &table.rims, Effort::FULL)
    };
    let settled = |sizes: &[u32]| {
        let mut looks = sizes.iter();
        let fit = taken_as(25)?.settled(|_| taken_as(*looks.next().expect("one look too many")));
        assert_eq!(looks.len(), 0);
        fit?.if_useful()
    };
    for sizes in [&[26][..], &[50, 52], &[50, 38, 40]] {
        settled(sizes).unwrap();
    }
    for sizes in [&[50, 100][..], &[50, 25], &[34, 25, 34]] {
        assert_refused(settled(sizes), "settle on no one scale");
    }
}

#[test]
fn a_bent_picture_is_refused_by_name() {
    let mut table = Table::new(10, 30.0, "25mm");
    table.camera.optics = Optics::centred(FOCAL_PX, [-0.3, 0.08], IMAGE_SIZE);
    table.known.focal_px = None;
    assert_refused(table.with(30, "25mm", 0.0).calibrate(), "as a wide lens or a panorama bends one");
}

#[test]
fn far_rims_that_blur_has_swollen_do_not_tilt_the_table() {
    let mut table = Table::new(11, 40.0, "25mm").with(16, "25mm", 0.0);
    for rim in table.rims.iter_mut().filter(|rim| rim.centre().y < 650.0) {
        let centre = rim.centre();
        let swollen =
            |end: PixelPoint| PixelPoint::new(end.x + 0.1 * (end.x - centre.x), end.y + 0.1 * (end.y - centre.y));
        (rim.axes, rim.blur_in) = (rim.axes.map(|ends| ends.map(swollen)), 0.09);
    }
    table.assert_good_to(0.035);
}

#[test]
fn a_sheet_of_another_size_is_told_by_the_bases() {
    let a4_in = [210.0 / 25.4, 297.0 / 25.4];
    let taken_for_a4 = |by: f64, listed| {
        Table::new(12, 35.0, listed)
            .with(12, "25mm", 0.0)
            .with_rectangle(a4_in.map(|side| side * by), a4_in)
            .calibrate()
    };
    assert_refused(taken_for_a4(0.5, "25mm"), "50 mm across, not 25 mm");
    assert_refused(taken_for_a4(0.5, "25mm,50mm"), "50 mm across, not 25 mm");
    assert_refused(taken_for_a4(0.5_f64.sqrt(), ""), "35 mm across, which is no usual size");
    assert!(taken_for_a4(1.0, "").is_ok() && taken_for_a4(1.0, "32mm,25mm").is_ok());
}

#[test]
fn a_right_sheet_is_taken_beside_small_coins_and_moulded_bases() {
    let a4_in = [210.0 / 25.4, 297.0 / 25.4];
    for size in ["12.5mm", "14mm", "16mm", "21.2mm", "22.5mm"] {
        let calibrated = Table::new(12, 35.0, "").with(12, size, 0.0).with_rectangle(a4_in, a4_in).calibrate();
        assert!(calibrated.is_ok(), "{size}: {:?}", calibrated.err());
    }
}
