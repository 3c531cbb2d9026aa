//! How well one camera, and one hypothesis of which base is which size, explain everything seen.

use super::TapeMarks;
use super::rectangle::{Corners, RectanglePose};
use super::rim::{Bias, Form, Label, OUTLIER_FOR_A_LABEL, OUTLIER_IN_A_FIT, Rim, form_of};
use crate::table::{BaseSpec, Shape};
use crate::units::PixelPoint;
use crate::vision::calib::TAPE_IN;
use crate::vision::calib::adjustment::{Evidence, View};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::framing::Framing;
use crate::vision::calib::gaussian::Gaussian;
use crate::vision::calib::optics::{Optics, Terms, unrelated_errors};
use crate::vision::calib::ruled::Ruler;
use crate::vision::calib::solver::{UNSEEN, cauchy_residual};
use crate::vision::detect::FreeRim;
use nalgebra::{Rotation3, Vector3};

// The parameters, in order. From LENS on they are in standard deviations.
/// A rotation vector's x and y, from looking straight down.
pub const TURN: usize = 0;
/// The logarithm of the ray's change for an inch at the anchor.
pub const SCALE: usize = 2;
/// The logarithm of the focal length over that of the optics.
pub const ZOOM: usize = 3;
/// One for each of the lens's errors. Then come the `Bias`'s, one for all listed sizes, and two for each size.
/// The first of an unknown lens's is how far it bends the photo's corners outwards, in hundredths.
pub const LENS: usize = 4;

/// Bases are not quite the size on their packet: all those in a photo alike, and each size on its own. They come
/// to about 3% of a range, 19 times in 20.
const NOMINAL_ERROR: f64 = 0.0115;
const OWN_NOMINAL_ERROR: f64 = 0.008;
const UNLISTED_ERROR: f64 = 0.4;
/// Few armies stand on bases under 15 mm, so a squad that seems to has more likely been given the wrong scale.
pub const TINY_IN: f64 = 0.6;
/// Less than how often it does, since a squad's rims err together and so overstate their case against it.
const EXIF_MISLEADS: f64 = 0.002;
/// The sine of the camera's tilt towards the top of the photo, and the logarithm of its distance in inches.
const PITCH: Gaussian = Gaussian::new(0.5, 0.4);
pub const DISTANCE: Gaussian = Gaussian::new(3.4, 0.8);
/// Beyond this towards the bottom, the photo would be upside down.
const BACKWARDS: Gaussian = Gaussian::new(-0.15, 0.15);
/// Its tilt to the side: most photos are level, and a few are not even the right way up.
pub const ROLLS: [Chance; 2] = [(Gaussian::new(0.0, 0.1), 0.9), (Gaussian::new(0.0, 0.6), 0.1)];

/// A lens that the camera has not straightened: a wide webcam's or an action camera's. A panorama is bent much as they are.
pub const BARREL: Gaussian = Gaussian::new(-15.0, 10.0);

/// One of several priors, with its probability.
pub type Chance = (Gaussian, f64);

/// The rulers, checked, and what is known of the camera.
#[derive(Clone)]
pub struct Givens {
    pub image_size: [u32; 2],
    pub framing: Framing,
    /// A webcam does not straighten its pictures, and may have a wide lens.
    pub is_a_webcams: bool,
    pub may_be_wide: bool,
    pub focal_px: Option<f64>,
    /// Its maker may or may not have counted this into the focal length.
    pub digital_zoom: f64,
    pub lens: Option<(Optics, Vec<Terms>)>,
    pub sizes: Vec<BaseSpec>,
    pub first_is_commonest: bool,
    /// With its place among the sizes.
    pub clicked: Option<(PixelPoint, usize)>,
    pub rectangle: Option<Corners>,
    pub tape: Option<TapeMarks>,
    pub click_px: f64,
}

impl Givens {
    /// Then only their numbers say which are of which size.
    pub fn has_only_unclicked_bases(&self) -> bool {
        self.clicked.is_none() && self.rectangle.is_none() && self.tape.is_none()
    }
}

#[derive(Clone)]
pub struct Hypothesis {
    pub parameters: Vec<f64>,
    /// The listed sizes, then any others that several bases share.
    pub sizes: Vec<BaseSpec>,
    pub labels: Vec<Label>,
    pub zoom: Chance,
    pub roll: Chance,
    pub bend: Chance,
    pub rectangle: RectanglePose,
    /// How many times worse the rims are than they claim to be.
    pub noise: f64,
}

pub struct Model {
    pub known: Givens,
    pub rims: Vec<Rim>,
    /// The pixel of the table's origin, in the midst of the rulers.
    pub anchor: PixelPoint,
    pub zooms: Vec<Chance>,
    pub bends: Vec<Chance>,
    optics: Optics,
    lens_errors: Vec<Terms>,
}

impl Model {
    pub fn new(known: &Givens, rims: &[FreeRim]) -> Self {
        let corners = known.rectangle.iter().flat_map(|rectangle| rectangle.seen.map(|corner| corner.0));
        let mut places: Vec<PixelPoint> = rims.iter().map(FreeRim::centre).chain(corners).collect();
        if places.is_empty() {
            places.push(known.image_size.map(|side| f64::from(side) / 2.0).into());
        }
        let mean = |part: fn(&PixelPoint) -> f64| places.iter().map(part).sum::<f64>() / places.len() as f64;
        // In half diagonals: a phone's main camera, or anything from a wide webcam to a long zoom.
        let (phone, any) = (Gaussian::new(0.22, 0.1), Gaussian::new(0.4, 0.5));
        let unit_px = known.framing.half_diagonal_px();
        let zooms = match (&known.lens, known.focal_px) {
            (Some(_), _) => vec![(Gaussian::new(0.0, 0.005), 1.0)],
            (None, Some(focal_px)) => {
                let sigma = 0.04_f64.hypot(0.75 * known.digital_zoom.ln());
                vec![(Gaussian::new((focal_px / unit_px).ln(), sigma), 1.0), (any, EXIF_MISLEADS)]
            }
            (None, None) => vec![(phone, 0.7), (any, 0.3)],
        };
        let (usual, barrel) = (if known.is_a_webcams { 4.0 } else { 1.0 }, if known.may_be_wide { 0.3 } else { 0.02 });
        let bends = match known.lens {
            Some(_) => vec![(Gaussian::new(0.0, 1.0), 1.0)],
            None => vec![(Gaussian::new(0.0, usual), 1.0 - barrel), (BARREL, barrel)],
        };
        let (optics, lens_errors) = known.lens.clone().unwrap_or_else(|| unknown_lens(known.framing));
        let rims = rims.iter().filter_map(|&seen| Rim::new(seen)).collect();
        let anchor = PixelPoint::new(mean(|at| at.x), mean(|at| at.y));
        Self { known: known.clone(), rims, anchor, zooms, bends, optics, lens_errors }
    }

    /// For the adjustment.
    pub fn view<'a>(&'a self, hypothesis: &'a Hypothesis) -> View<(&'a Self, &'a Hypothesis)> {
        View { evidence: (self, hypothesis), parameters: hypothesis.parameters.clone() }
    }

    /// How many of the parameters are the camera's.
    pub fn camera_parameters(&self) -> usize {
        LENS + self.lens_errors.len()
    }

    pub fn parameter_count(&self, sizes: usize) -> usize {
        self.camera_parameters() + Bias::PARTS + 1 + 2 * sizes
    }

    pub fn camera(&self, parameters: &[f64]) -> Camera {
        let optics = self.optics.with_errors(&self.lens_errors, &parameters[LENS..]);
        let aim = optics.ray_from_pixel(self.anchor);
        Camera::aimed(optics, turn(parameters), aim, parameters[SCALE].exp(), parameters[ZOOM].exp())
    }

    /// Those of the parameters that are the rulers'.
    pub fn unknowns<'a>(&self, parameters: &'a [f64]) -> &'a [f64] {
        &parameters[self.camera_parameters()..]
    }

    pub fn forms(&self, camera: &Camera, unknowns: &[f64]) -> Vec<Option<Form>> {
        let (foot, bias) = (camera.position_in(), Bias::new(unknowns));
        self.rims.iter().map(|rim| rim.form(camera, foot, bias)).collect()
    }

    /// The true form of each size.
    pub fn size_forms(&self, sizes: &[BaseSpec], unknowns: &[f64]) -> Vec<Form> {
        let rest = &unknowns[Bias::PARTS..];
        let form = |(index, spec): (usize, &BaseSpec)| {
            let (shared, own) =
                if index < self.known.sizes.len() { (NOMINAL_ERROR, OWN_NOMINAL_ERROR) } else { (0.0, UNLISTED_ERROR) };
            let stretch = if spec.shape == Shape::Round { 0.0 } else { rest[2 + 2 * index] * own / 2.0 };
            form_of(spec) + Form::new(0.0, stretch, rest[0] * shared + rest[1 + 2 * index] * own)
        };
        sizes.iter().enumerate().map(form).collect()
    }

    /// Gives each rim its likeliest label, and takes the likeliest of each set of priors.
    pub fn relabel(&self, hypothesis: &mut Hypothesis) {
        let (camera, unknowns) = (self.camera(&hypothesis.parameters), self.unknowns(&hypothesis.parameters));
        let sizes = self.size_forms(&hypothesis.sizes, unknowns);
        let label = |(rim, form): (&Rim, Option<Form>)| {
            let fitting = (0..sizes.len()).filter(|&index| hypothesis.sizes[index].shape == rim.seen.shape);
            let clicked = self.known.clicked.filter(|_| rim.seen.is_clicked).map(|(_, index)| index);
            if let Some(index) = fitting.clone().find(|&index| Some(index) == clicked) {
                return form.map(|_| Label::OfSize(index));
            }
            let form = form?;
            let costed = fitting.map(Label::OfSize).chain([Label::OtherSize, Label::NotABase]).map(|label| {
                let misfits = rim
                    .misfits(form, label, &sizes, hypothesis.noise)
                    .map(|misfit| cauchy_residual(misfit, OUTLIER_FOR_A_LABEL));
                (label, rim.cost_of(label, hypothesis.noise) + misfits.rows(0, rim.parts(label)).norm_squared() / 2.0)
            });
            costed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
        };
        let labels = self.rims.iter().zip(self.forms(&camera, unknowns)).map(label);
        hypothesis.labels = labels.map(|label| label.unwrap_or(Label::NotABase)).collect();
        hypothesis.zoom = likeliest(&self.zooms, hypothesis.parameters[ZOOM]);
        hypothesis.bend = likeliest(&self.bends, hypothesis.parameters[LENS]);
        hypothesis.roll = likeliest(&ROLLS, down(&hypothesis.parameters).x);
    }

    /// In standard deviations, priors included.
    pub fn misfits(&self, hypothesis: &Hypothesis, parameters: &[f64]) -> Vec<f64> {
        let (camera, down) = (self.camera(parameters), down(parameters));
        let mut misfits = self.ruler_misfits(hypothesis, &camera, self.unknowns(parameters));
        misfits.push(hypothesis.bend.0.misfit(parameters[LENS]));
        misfits.extend(&parameters[LENS + 1..self.camera_parameters()]);
        misfits.extend([
            hypothesis.roll.0.misfit(down.x),
            PITCH.misfit(down.y),
            hypothesis.zoom.0.misfit(parameters[ZOOM]),
        ]);
        misfits.push(BACKWARDS.misfit(down.y).min(0.0));
        misfits.push(DISTANCE.misfit(parameters[ZOOM] - parameters[SCALE]));
        misfits
    }

    pub fn ruler_misfits(&self, hypothesis: &Hypothesis, camera: &Camera, unknowns: &[f64]) -> Vec<f64> {
        let mut misfits = self.rim_misfits(hypothesis, camera, unknowns);
        misfits.extend(unknowns);
        misfits.extend(self.known.rectangle.into_iter().flat_map(|it| (it, hypothesis.rectangle).misfits(camera, &[])));
        misfits.extend(self.tape_misfit(camera));
        misfits
    }

    pub fn rim_misfits(&self, hypothesis: &Hypothesis, camera: &Camera, unknowns: &[f64]) -> Vec<f64> {
        let (sizes, mut all) = (self.size_forms(&hypothesis.sizes, unknowns), Vec::new());
        for ((rim, form), &label) in self.rims.iter().zip(self.forms(camera, unknowns)).zip(&hypothesis.labels) {
            let misfits = form.map_or(Form::repeat(UNSEEN), |form| rim.misfits(form, label, &sizes, hypothesis.noise));
            all.extend(misfits.iter().take(rim.parts(label)).map(|&misfit| cauchy_residual(misfit, OUTLIER_IN_A_FIT)));
        }
        all
    }

    pub fn tape_misfit(&self, camera: &Camera) -> Option<f64> {
        let TapeMarks { ends, inches } = self.known.tape?;
        let sigma_in = TAPE_IN.hypot(inches * self.known.click_px * 2.0_f64.sqrt() / ends[0].distance_to(ends[1]));
        Some(length(camera, ends).map_or(UNSEEN, |measured| (measured - inches) / sigma_in))
    }

    /// The negative log-likelihood of the hypothesis as it stands.
    pub fn cost(&self, hypothesis: &Hypothesis) -> f64 {
        let misfit: f64 = self.misfits(hypothesis, &hypothesis.parameters).iter().map(|one| one * one / 2.0).sum();
        let labels = self.rims.iter().zip(&hypothesis.labels).map(|(rim, &label)| rim.cost_of(label, hypothesis.noise));
        let priors: f64 = [hypothesis.zoom, hypothesis.roll, hypothesis.bend].map(breadth).iter().sum();
        let rectangle = self.known.rectangle.map_or(0.0, |corners| corners.cost_of(&hypothesis.rectangle));
        misfit + labels.sum::<f64>() + priors + rectangle + self.cost_of_sizes(hypothesis)
    }

    /// Players leave few sizes out.
    pub fn cost_of_unlisted(&self, hypothesis: &Hypothesis) -> f64 {
        2.5 * (hypothesis.sizes.len() - self.known.sizes.len()) as f64
    }

    /// Players list the sizes that are there, with the commonest first.
    fn cost_of_sizes(&self, hypothesis: &Hypothesis) -> f64 {
        const ABSENT: f64 = 1.0;
        const TINY: f64 = 3.0;
        const OUTNUMBERED: f64 = 2.5;
        // Enough that a few false finds, which happen to suit the other sizes, cannot relabel a whole army.
        const FOR_A_LANDSLIDE: f64 = 3.0;
        let (listed, mut counts) = (self.known.sizes.len(), vec![0.0; hypothesis.sizes.len()]);
        for (rim, label) in self.rims.iter().zip(&hypothesis.labels) {
            if let Label::OfSize(index) = *label {
                counts[index] += rim.credit();
            }
        }
        let mut cost = self.cost_of_unlisted(hypothesis);
        let unlisted = &self.size_forms(&hypothesis.sizes, self.unknowns(&hypothesis.parameters))[listed..];
        cost += TINY * unlisted.iter().filter(|form| form[2].exp() < TINY_IN).count() as f64;
        cost += ABSENT * counts[..listed].iter().filter(|&&count| count == 0.0).count() as f64;
        let most = counts.iter().copied().fold(0.0, f64::max);
        if self.known.first_is_commonest && most > counts[0] {
            // Not every base is found, so a narrow lead means little.
            cost += OUTNUMBERED + FOR_A_LANDSLIDE * (most - counts[0]).powi(2) / (most + counts[0]);
        }
        cost
    }
}

impl Evidence for (&Model, &Hypothesis) {
    fn camera(&self, parameters: &[f64]) -> Camera {
        self.0.camera(parameters)
    }

    fn misfits(&self, parameters: &[f64]) -> Vec<f64> {
        self.0.misfits(self.1, parameters)
    }
}

impl Hypothesis {
    /// How many bases have each size.
    pub fn counts(&self) -> Vec<usize> {
        let count = |index| self.labels.iter().filter(|&&label| label == Label::OfSize(index)).count();
        (0..self.sizes.len()).map(count).collect()
    }
}

/// On the table, between two pixels.
pub fn length(camera: &Camera, [from, to]: [PixelPoint; 2]) -> Option<f64> {
    Some(camera.locate(from, 0.0)?.distance_to(camera.locate(to, 0.0)?))
}

fn turn(parameters: &[f64]) -> Vector3<f64> {
    Vector3::new(parameters[TURN], parameters[TURN + 1], 0.0)
}

/// Which way is down, as the camera sees it.
pub fn down(parameters: &[f64]) -> Vector3<f64> {
    Rotation3::new(turn(parameters)) * Vector3::z()
}

fn breadth((prior, probability): Chance) -> f64 {
    (prior.sigma / probability).ln()
}

fn likeliest(chances: &[Chance], value: f64) -> Chance {
    let cost = |chance: &Chance| breadth(*chance) + chance.0.misfit(value).powi(2) / 2.0;
    chances.iter().copied().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(chances[0])
}

/// The optics' unit is half the diagonal.
fn unknown_lens(framing: Framing) -> (Optics, Vec<Terms>) {
    let centre_px = framing.centre_sigma(0.015) * framing.half_diagonal_px();
    let radial = [[0.01, -0.003], [0.02, -0.024]].map(|[k1, k2]| [0.0, 0.0, 0.0, 0.0, k1, k2, 0.0, 0.0, 0.0]);
    let centre = unrelated_errors([0.0, 0.0, centre_px, centre_px, 0.0, 0.0, 0.0, 0.0, 0.0]);
    (framing.optics([0.0; 2]), [&radial[..], &centre].concat())
}
