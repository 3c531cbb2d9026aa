//! Turns the likeliest hypothesis of a photo into a calibration, and judges whether that is of any use.

use super::model::{Givens, Model, ZOOM, length};
use super::rim::Label;
use super::search::{self, Effort, Settled};
use super::seen::Seen;
use super::{ScaleError, checks};
use crate::units::length::rounded;
use crate::units::{MM_PER_INCH, PixelPoint, SIGMAS_FOR_95_PERCENT, TablePoint};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::gaussian::Gaussian;
use crate::vision::calib::{Calibration, CalibrationError, SIDES_IN, a_size};
use crate::vision::detect::FreeRim;

/// Below this the far side of a base is hidden, and a pixel is several times longer than it is wide.
const LEAST_DEGREES_DOWN: f64 = 15.0;
/// A range that may be out by this share settles nothing.
const USELESS: f64 = 0.15;
/// Hypotheses whose ranges differ by less than this share are one.
const SAME_RANGES: f64 = 0.015;
/// A rival hypothesis this likely widens the errors; one this likely and this different is a second answer.
const WORTH_ALLOWING_FOR: f64 = 0.05;
const A_SECOND_ANSWER: (f64, f64) = (0.15, 0.12);
/// A squad's rims err together, and the priors about the camera are rough, so one hypothesis's lead is overstated.
const TRUE_SHARE_OF_A_LEAD: f64 = 0.5;
/// The network sees bases well only at about the scale that it expects.
const SAME_SCALE: f64 = 0.2;
/// What each look may change the ranges by. With sizes of the wrong shape they can double at every look, and its cost with them.
const MOST_CHANGES: [f64; 3] = [f64::MAX, 0.5, SAME_SCALE];
/// The table ends this many times farther from the camera than the rulers lie, or where it gets this coarse.
const FARTHEST: f64 = 3.0;
const LEAST_PIXELS_PER_INCH: f64 = 8.0;

pub struct ScaleFit {
    pub calibration: Calibration,
    /// The 95% error of a typical range, as a share of it.
    pub error_share: f64,
    camera: Camera,
    seen: Seen,
    /// The rims that were taken for bases, if there is no rectangle.
    pub bases: Option<Vec<FreeRim>>,
    /// Typical ranges, from the midst of the rulers.
    probes: Vec<[PixelPoint; 2]>,
    /// Held back, since a fit that is no answer may still be a start.
    fault: Option<ScaleError>,
}

impl ScaleFit {
    pub fn of(known: &Givens, rims: &[FreeRim], effort: Effort) -> Result<Self, ScaleError> {
        let model = Model::new(known, rims);
        let hypotheses = search::hypotheses(&model, effort);
        let best = hypotheses.first().ok_or(ScaleError::NoBase)?;
        let camera = model.camera(&best.hypothesis.parameters);
        let probes = probes(&model, &camera);
        let mut errors = own_errors(&model, best).ok_or(CalibrationError::NoFit)?;
        let mut second_answer = None;
        for (rank, (rival, probability)) in rivals(&model, &hypotheses, &probes).into_iter().enumerate() {
            let apart = difference(&camera, &rival, &probes);
            if probability > A_SECOND_ANSWER.0 && apart > A_SECOND_ANSWER.1 {
                second_answer.get_or_insert(ScaleError::TwoWays { percent: 100.0 * apart.exp_m1() });
            }
            // A 95% interval must reach the farthest, however little it would add to a variance.
            let least = if rank == 0 { SIGMAS_FOR_95_PERCENT.recip() } else { 0.0 };
            errors.push(camera.towards(&rival, probability.sqrt().max(least)));
        }
        let variance: f64 = errors.iter().map(|error| difference(&camera, error, &probes).powi(2)).sum();
        let error_share = SIGMAS_FOR_95_PERCENT * variance.sqrt();
        let is_vague = error_share > USELESS || !errors.iter().all(Camera::is_sound);
        let vague = is_vague.then_some(ScaleError::TooVague { percent: 100.0 * error_share.min(1.0) });
        let contradiction = checks::contradiction(&model, &best.hypothesis, &camera);
        let fault = contradiction.or(fault(&model, best, &camera)).or_else(|| {
            second_answer.or(vague).map(|doubt| if checks::are_blurred(rims) { ScaleError::Blurred } else { doubt })
        });

        let (origin, size_in) = extent(&model, &camera);
        let errors = errors.into_iter().map(|error| error.with_origin_called(origin)).collect();
        let cameras = (camera.with_origin_called(origin), errors);
        let zoom = Gaussian::new(best.hypothesis.parameters[ZOOM], best.covariance[(ZOOM, ZOOM)].sqrt());
        let calibration = Calibration::of_open_plane(known.image_size, size_in, cameras, zoom, in_words(known, best));
        let sized = model.rims.iter().zip(&best.hypothesis.labels).filter(|(_, label)| **label != Label::NotABase);
        let bases = known.rectangle.is_none().then(|| sized.map(|(rim, _)| rim.seen).collect());
        let seen = Seen { model, hypothesis: best.hypothesis.clone(), image_size: known.image_size };
        Ok(Self { calibration, error_share, bases, camera, seen, probes, fault })
    }

    /// Looks again at each new scale, until a look bears out the scale that it was taken at.
    pub fn settled(mut self, mut look: impl FnMut(&Self) -> Result<Self, ScaleError>) -> Result<Self, ScaleError> {
        for (looks, most_change) in MOST_CHANGES.into_iter().enumerate() {
            let better = look(&self)?;
            // A look at one of two scales that loses bases has not settled the doubt, but only hidden the other's witnesses.
            if looks > 0
                && matches!(self.fault, Some(ScaleError::TwoWays { .. }))
                && better.base_count() < self.base_count()
            {
                break;
            }
            let change = difference(&better.camera, &self.camera, &better.probes);
            self = better;
            if change < SAME_SCALE {
                return Ok(self);
            } else if change > most_change {
                break;
            }
        }
        Err(self.fault.unwrap_or(ScaleError::Unsettled))
    }

    fn base_count(&self) -> usize {
        self.bases.as_ref().map_or(0, Vec::len)
    }

    pub fn mean_side_in(&self, rim: &FreeRim) -> Option<f64> {
        Some((length(&self.camera, rim.axes[0])? * length(&self.camera, rim.axes[1])?).sqrt())
    }

    pub fn if_useful(self) -> Result<(Calibration, Seen), ScaleError> {
        self.fault.map_or(Ok((self.calibration, self.seen)), Err)
    }
}

fn probes(model: &Model, camera: &Camera) -> Vec<[PixelPoint; 2]> {
    let [width, height] = model.known.image_size.map(f64::from);
    let (reach, anchor) = (0.2 * (width * height).sqrt(), model.anchor);
    let probe = |eighth: u32| {
        let (sin, cos) = (f64::from(eighth) * std::f64::consts::FRAC_PI_4).sin_cos();
        [
            anchor,
            PixelPoint::new((anchor.x + reach * cos).clamp(0.0, width), (anchor.y + reach * sin).clamp(0.0, height)),
        ]
    };
    // Not towards the horizon, where no range is good.
    let distance_in = distance_in(camera, TablePoint::default());
    (0..8)
        .map(probe)
        .filter(|&probe| length(camera, probe).is_some_and(|inches| inches > 0.0 && inches < distance_in))
        .collect()
}

/// The root mean square of the probes' changes, as a share.
fn difference(a: &Camera, b: &Camera, probes: &[[PixelPoint; 2]]) -> f64 {
    let change = |&probe: &[PixelPoint; 2]| Some((length(a, probe)? / length(b, probe)?).ln());
    (probes.iter().map(|probe| change(probe).unwrap_or(1.0).powi(2)).sum::<f64>() / probes.len().max(1) as f64).sqrt()
}

fn distance_in(camera: &Camera, to: TablePoint) -> f64 {
    let [x, y, height] = camera.position_in();
    to.distance_to(TablePoint::new(x, y)).hypot(height)
}

fn own_errors(model: &Model, settled: &Settled) -> Option<Vec<Camera>> {
    let count = model.camera_parameters();
    let modes = settled.covariance.view((0, 0), (count, count)).into_owned().cholesky()?.l();
    let moved = |mode: &[f64]| Camera::moved_by(|trial| model.camera(trial), &settled.hypothesis.parameters, mode);
    Some(modes.as_slice().chunks(count).map(moved).collect())
}

/// The cameras of the other hypotheses that could be true, each with its probability, the farthest first.
fn rivals(model: &Model, hypotheses: &[Settled], probes: &[[PixelPoint; 2]]) -> Vec<(Camera, f64)> {
    let (best, mut distinct) = (model.camera(&hypotheses[0].hypothesis.parameters), Vec::<(Camera, f64)>::new());
    // How seldom players leave a size out is no evidence of the photo's, so it counts in full.
    let tempered = |it: &Settled| {
        let unlisted = model.cost_of_unlisted(&it.hypothesis);
        unlisted + TRUE_SHARE_OF_A_LEAD * (it.cost - unlisted)
    };
    for settled in hypotheses {
        let camera = model.camera(&settled.hypothesis.parameters);
        if distinct.iter().all(|(other, _)| difference(other, &camera, probes) > SAME_RANGES) {
            distinct.push((camera, (tempered(&hypotheses[0]) - tempered(settled)).exp()));
        }
    }
    let total: f64 = distinct.iter().map(|(_, odds)| odds).sum();
    let others = distinct.into_iter().skip(1).map(|(camera, odds)| (camera, odds / total));
    let mut others: Vec<_> = others.filter(|(_, probability)| *probability > WORTH_ALLOWING_FOR).collect();
    others.sort_by(|a, b| difference(&b.0, &best, probes).total_cmp(&difference(&a.0, &best, probes)));
    others
}

fn fault(model: &Model, Settled { hypothesis, .. }: &Settled, camera: &Camera) -> Option<ScaleError> {
    let known = &model.known;
    let degrees = (camera.position_in()[2] / distance_in(camera, TablePoint::default())).asin().to_degrees();
    let bases = hypothesis.labels.iter().filter(|&&label| label != Label::NotABase).count();
    let bases_give_the_scale = known.rectangle.is_none() && known.tape.is_none();
    let mut labelled = model.rims.iter().zip(&hypothesis.labels);
    let missed_click = known.clicked.filter(|&(_, size)| {
        bases_give_the_scale && !labelled.any(|(rim, &label)| rim.seen.is_clicked && label == Label::OfSize(size))
    });
    Some(match (known.rectangle, missed_click) {
        (_, Some((pixel, _))) => ScaleError::NoBaseClicked(pixel),
        _ if degrees < LEAST_DEGREES_DOWN => ScaleError::Grazing { degrees },
        (None, _) if bases == 0 => ScaleError::NoBase,
        (None, _) if bases == 1 => ScaleError::OneBase,
        _ if bases_give_the_scale && hypothesis.counts()[..known.sizes.len()].iter().all(|&count| count == 0) => {
            ScaleError::NoBaseOfThatShape
        }
        _ => return None,
    })
}

/// What to call the anchor, and the size of the rectangle that then holds all that the photo shows well.
fn extent(model: &Model, camera: &Camera) -> (TablePoint, [f64; 2]) {
    const STEPS: u32 = 40;
    let [width, height] = model.known.image_size.map(|side| f64::from(side) / f64::from(STEPS));
    let pixel =
        |index: u32| PixelPoint::new(width * f64::from(index % (STEPS + 1)), height * f64::from(index / (STEPS + 1)));
    let farthest_in = FARTHEST * distance_in(camera, TablePoint::default());
    let is_clear = |at: &TablePoint| {
        distance_in(camera, *at) < farthest_in
            && camera.pixels_per_inch(*at).is_some_and(|[x, y]| x.max(y) > LEAST_PIXELS_PER_INCH)
    };
    let shown = (0..(STEPS + 1).pow(2)).filter_map(|index| camera.locate(pixel(index), 0.0)).filter(is_clear);
    let (mut low, mut high) = ([-1.0_f64; 2], [1.0_f64; 2]);
    for at in shown {
        (low, high) = ([low[0].min(at.x), low[1].min(at.y)], [high[0].max(at.x), high[1].max(at.y)]);
    }
    let most = SIDES_IN.end() / 2.0;
    let [before, after] = [low, high].map(|ends| ends.map(|end| end.abs().ceil().min(most)));
    (before.into(), [before[0] + after[0], before[1] + after[1]])
}

/// Completes "Scale from ...".
fn in_words(known: &Givens, best: &Settled) -> String {
    // Beside anything longer than this, bases add nothing to the scale.
    const SMALL_IN: f64 = 4.0;
    let mut rulers = Vec::from_iter(known.rectangle.map(|rectangle| rectangle_in_words(rectangle.size_in)));
    rulers.extend(known.tape.map(|tape| format!("two marks {} in apart on a tape", rounded(tape.inches, 2))));
    let lengths =
        known.rectangle.iter().flat_map(|rectangle| rectangle.size_in).chain(known.tape.map(|tape| tape.inches));
    let used: Vec<_> = known.sizes.iter().zip(best.hypothesis.counts()).filter(|(_, count)| *count > 0).collect();
    if lengths.fold(0.0, f64::max) < SMALL_IN && !used.is_empty() {
        let count: usize = used.iter().map(|(_, count)| count).sum();
        let spaced = |spec: String| spec.replace("mm", " mm").replace('x', " x ").replace(':', " ");
        let sizes: Vec<String> = used.iter().map(|(spec, _)| spaced(spec.to_string())).collect();
        rulers.push(format!("{count} base{} taken as {}", if count == 1 { "" } else { "s" }, sizes.join(" or ")));
    }
    rulers.join(" and ")
}

pub fn rectangle_in_words(size_in: [f64; 2]) -> String {
    let sides_mm =
        [size_in[0].min(size_in[1]), size_in[0].max(size_in[1])].map(|side| (side * MM_PER_INCH).round() as u32);
    match sides_mm {
        [210, 297] => "a sheet of A4".into(),
        [216, 279] => "a sheet of Letter".into(),
        _ => format!("{} rectangle", a_size(size_in)),
    }
}
