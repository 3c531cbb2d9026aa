//! Finds the hypotheses of a photo that are worth believing: tries many cameras, and refines the best that differ.

use super::model::{DISTANCE, Hypothesis, LENS, Model, ROLLS, SCALE, TURN, ZOOM, down, length};
use super::rim::{Bias, Form, Label, form_of};
use crate::table::{BaseSpec, Shape};
use nalgebra::DMatrix;
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// How many cameras are tried, and how many of those are refined.
#[derive(Clone, Copy)]
pub struct Effort(u64, usize);

impl Effort {
    /// Finds the rivals of the likeliest hypothesis too.
    pub const FULL: Self = Self(2000, 14);
    /// For a camera that is only to read the rims by.
    pub const ROUGH: Self = Self(600, 4);
}

/// A trial camera is only near the right one, so rims are judged leniently at first.
const NOISES: [f64; 3] = [3.0, 2.0, 1.4];
/// The rims' own claims count for this many misfits in judging how noisy they are.
const CLAIMS_WORTH: f64 = 8.0;
/// Bases whose forms are this close may share a size that was not listed.
const ALIKE: f64 = 0.035;
/// Two sizes closer than this would explain one squad better than one does, by splitting its errors between them.
const DISTINCT: f64 = 0.16;
const MOST_UNLISTED: usize = 3;

pub struct Settled {
    pub hypothesis: Hypothesis,
    pub covariance: DMatrix<f64>,
    /// The negative log-likelihood over all parameters near these, so that a hypothesis pays for its freedom.
    pub cost: f64,
}

/// The likeliest comes first.
pub fn hypotheses(model: &Model, Effort(tried, refined): Effort) -> Vec<Settled> {
    let costed = |seed| trial(model, seed).map(|hypothesis| (model.cost(&hypothesis), hypothesis));
    let mut trials: Vec<(f64, Hypothesis)> = (0..tried).into_par_iter().filter_map(costed).collect();
    trials.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut starts: Vec<Hypothesis> = Vec::new();
    for (_, hypothesis) in trials {
        if starts.len() < refined && starts.iter().all(|other| differ(other, &hypothesis)) {
            starts.push(hypothesis);
        }
    }
    let mut settled: Vec<Settled> = starts.into_par_iter().filter_map(|start| refine(model, start)).collect();
    settled.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let doubts = settled.first().map(|best| doubts(model, &best.hypothesis)).unwrap_or_default();
    settled.par_extend(doubts.into_par_iter().filter_map(|start| refine(model, start)));
    settled.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    settled
}

/// The hypothesis again, as it would start if the lens or the rectangle were not as it supposes.
fn doubts(model: &Model, hypothesis: &Hypothesis) -> Vec<Hypothesis> {
    let mut usual = Hypothesis { sizes: model.known.sizes.clone(), ..hypothesis.clone() };
    usual.parameters.truncate(model.parameter_count(usual.sizes.len()));
    let bent = model.bends.iter().filter(|bend| **bend != hypothesis.bend).map(|(prior, _)| {
        let mut bent = usual.clone();
        bent.parameters[LENS] = prior.mean;
        bent
    });
    let rectangles = model.known.rectangle.into_iter().flat_map(|corners| corners.poses().split_off(2));
    bent.chain(rectangles.map(|rectangle| Hypothesis { rectangle, ..usual.clone() })).collect()
}

/// A camera drawn from what is usual, at the distance that makes one ruler the right size.
fn trial(model: &Model, seed: u64) -> Option<Hypothesis> {
    let (known, mut chance) = (&model.known, ChaCha12Rng::seed_from_u64(seed));
    let mut parameters = vec![0.0; model.parameter_count(known.sizes.len())];
    let most_roll = if chance.random_bool(0.75) { 0.25 } else { std::f64::consts::PI };
    let (tilt, roll): (f64, f64) = (chance.random_range(0.0..1.45), chance.random_range(-most_roll..most_roll));
    let zoom = model.zooms[if chance.random_bool(0.75) { 0 } else { model.zooms.len() - 1 }];
    (parameters[TURN], parameters[TURN + 1]) = (-tilt * roll.cos(), tilt * roll.sin());
    parameters[ZOOM] = zoom.0.mean + zoom.0.sigma * chance.random_range(-2.0..2.0);

    let camera = model.camera(&parameters);
    parameters[SCALE] = if let Some(rectangle) = known.rectangle {
        let diagonal = |from: usize| length(&camera, [rectangle.seen[from].0, rectangle.seen[from + 2].0]);
        ((diagonal(0)? + diagonal(1)?) / 2.0 / rectangle.size_in[0].hypot(rectangle.size_in[1])).ln()
    } else if let Some(tape) = known.tape {
        (length(&camera, tape.ends)? / tape.inches).ln()
    } else if model.rims.is_empty() {
        // With nothing to go by, the usual camera is still the best one to look for bases with.
        parameters[ZOOM] - DISTANCE.mean
    } else {
        let clicked = model.rims.iter().find(|rim| rim.seen.is_clicked).zip(known.clicked.map(|(_, index)| index));
        let any = (&model.rims[chance.random_range(0..model.rims.len())], chance.random_range(0..known.sizes.len()));
        let (rim, size) = clicked.filter(|_| chance.random_bool(0.5)).unwrap_or(any);
        rim.form(&camera, camera.position_in(), Bias::default())?[2] - form_of(&known.sizes[size])[2]
    };
    let as_said = known.rectangle.map(|corners| corners.poses()[usize::from(chance.random_bool(0.5))]);
    let mut hypothesis = Hypothesis {
        parameters,
        sizes: known.sizes.clone(),
        labels: Vec::new(),
        zoom,
        roll: ROLLS[0],
        bend: model.bends[0],
        rectangle: as_said.unwrap_or_default(),
        noise: NOISES[0],
    };
    model.relabel(&mut hypothesis);
    Some(hypothesis)
}

fn differ(a: &Hypothesis, b: &Hypothesis) -> bool {
    let sized = |label: &Label| if let Label::OfSize(index) = label { Some(*index) } else { None };
    let pairs = || a.labels.iter().map(sized).zip(b.labels.iter().map(sized));
    let (either, unlike) =
        (pairs().filter(|(a, b)| a.or(*b).is_some()).count(), pairs().filter(|(a, b)| a != b).count());
    unlike * 3 > either
        || a.rectangle != b.rectangle
        || (a.parameters[ZOOM] - b.parameters[ZOOM]).abs() > 0.5
        || (down(&a.parameters) - down(&b.parameters)).norm() > 0.5
}

fn refine(model: &Model, mut hypothesis: Hypothesis) -> Option<Settled> {
    for noise in NOISES {
        hypothesis.noise = noise;
        improve(model, &mut hypothesis)?;
    }
    let mut best = settle(model, hypothesis)?;
    for _ in 0..MOST_UNLISTED {
        match with_another_size(model, &best.hypothesis).and_then(|hypothesis| settle(model, hypothesis)) {
            Some(richer) if richer.cost < best.cost && last_size_is_new(model, &richer.hypothesis) => best = richer,
            _ => break,
        }
    }
    Some(best)
}

fn improve(model: &Model, hypothesis: &mut Hypothesis) -> Option<()> {
    model.relabel(hypothesis);
    hypothesis.parameters = model.view(hypothesis).adjusted()?.0.parameters;
    Some(())
}

/// Fits the camera, the labels and the noise by turns.
fn settle(model: &Model, mut hypothesis: Hypothesis) -> Option<Settled> {
    for _ in 0..3 {
        improve(model, &mut hypothesis)?;
        let misfits = model.rim_misfits(
            &hypothesis,
            &model.camera(&hypothesis.parameters),
            model.unknowns(&hypothesis.parameters),
        );
        let squares: f64 = misfits.iter().map(|misfit| (misfit * hypothesis.noise).powi(2)).sum();
        // The camera takes up about four of them.
        let spare = misfits.len().saturating_sub(4) as f64;
        hypothesis.noise = ((squares + CLAIMS_WORTH) / (spare + CLAIMS_WORTH)).sqrt().max(1.0);
    }
    let information = model.view(&hypothesis).information().cholesky()?;
    let freedom = information.l().diagonal().map(f64::ln).sum();
    let doubted_claims = CLAIMS_WORTH * (hypothesis.noise.ln() + (hypothesis.noise.powi(-2) - 1.0) / 2.0);
    let (cost, camera) = (model.cost(&hypothesis) + freedom + doubted_claims, model.camera(&hypothesis.parameters));
    let is_sound = cost.is_finite() && camera.is_sound() && camera.position_in()[2] > 0.0;
    is_sound.then(|| Settled { hypothesis, covariance: information.inverse(), cost })
}

fn last_size_is_new(model: &Model, Hypothesis { sizes, parameters, .. }: &Hypothesis) -> bool {
    let (forms, last) = (model.size_forms(sizes, model.unknowns(parameters)), sizes.len() - 1);
    (0..last).all(|other| sizes[other].shape != sizes[last].shape || (forms[other] - forms[last]).norm() > DISTINCT)
}

/// Adds the size that most of the unexplained bases have in common. Their sizes then show the slant too.
fn with_another_size(model: &Model, hypothesis: &Hypothesis) -> Option<Hypothesis> {
    let forms = model.forms(&model.camera(&hypothesis.parameters), model.unknowns(&hypothesis.parameters));
    let rims = model.rims.iter().zip(forms).zip(&hypothesis.labels);
    let unexplained = rims.filter(|(_, label)| !matches!(label, Label::OfSize(_)));
    let others: Vec<_> = unexplained
        .filter_map(|((rim, form), _)| Some((rim.seen.shape, form.map(|form| Form::new(0.0, form[1].abs(), form[2]))?)))
        .collect();
    let like = |&(shape, form): &(_, Form)| {
        others.iter().filter(move |other| other.0 == shape && (other.1 - form).norm() < ALIKE).count()
    };
    let &(shape, form) = others.iter().max_by_key(|one| like(one)).filter(|one| like(one) >= 2)?;
    let stretch = if shape == Shape::Round { 0.0 } else { form[1] };
    let mut hypothesis = hypothesis.clone();
    hypothesis.sizes.push(BaseSpec { shape, size_in: [(form[2] + stretch).exp(), (form[2] - stretch).exp()] });
    hypothesis.parameters.resize(model.parameter_count(hypothesis.sizes.len()), 0.0);
    Some(hypothesis)
}
