//! With no calibration, the sure finds give the scale. One that is far too small or large for its place is a detail of
//! a figure, a picture on a card, or a house.

use super::peak::Peak;

/// For a round base, an oval, a stand and a hull: the usual longer radius in inches, and the least and greatest share of it.
/// A hull that is seen end on shows only its width.
const USUAL_RADIUS_IN: [f64; 4] = [0.5, 0.75, 0.9, 1.2];
const LEAST_SHARE: [f64; 4] = [0.72, 0.6, 0.5, 0.42];
const GREATEST_SHARE: [f64; 4] = [2.3, 2.3, 1.7, 2.0];
/// A find counts as a witness by how far its score is above this. This much of that, squared, is full proof.
const WITNESS_FROM: f32 = 0.55;
const FULL_PROOF: f64 = 0.15;

fn log_for_its_kind(find: &Peak, by_kind: [f64; 4]) -> f64 {
    find.kinds.iter().zip(by_kind).map(|(chance, value)| chance * value.ln()).sum()
}

/// The photo's pixels to the inch, if the find is of the usual size.
pub fn implied_scale(find: &Peak) -> f64 {
    find.radius() / log_for_its_kind(find, USUAL_RADIUS_IN).exp()
}

/// The logarithm of how far its size is beyond those of its kind. The `witnesses` do not overlap.
pub fn misfit(find: &Peak, witnesses: &[Peak]) -> f64 {
    let apart = |other: &Peak| other.centre - find.centre;
    let others =
        witnesses.iter().filter(|it| it.score > WITNESS_FROM && apart(it).norm() > it.radius().min(find.radius()));
    let trust = |other: &Peak| f64::from(other.score - WITNESS_FROM).powi(2);
    // The scale changes mostly up and down a photo.
    let weight = |other: &Peak| trust(other) / ((apart(other).x / 2.0).hypot(apart(other).y) + 4.0 * other.radius());
    let mut scales: Vec<(f64, f64)> = others.clone().map(|other| (implied_scale(other), weight(other))).collect();
    scales.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = scales.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let median = scales.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    let Some((usual, _)) = median else { return 0.0 };
    let share = (implied_scale(find) / usual).ln();
    let beyond = (log_for_its_kind(find, LEAST_SHARE) - share).max(share - log_for_its_kind(find, GREATEST_SHARE));
    beyond.max(0.0) * (others.map(trust).sum::<f64>() / FULL_PROOF).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{Matrix2, Vector2};

    fn find(x: f64, radius: f64, kinds: [f64; 4]) -> Peak {
        Peak { centre: Vector2::new(x, 0.0), ellipse: Matrix2::identity() * radius, kinds, score: 0.9 }
    }

    #[test]
    fn a_size_is_judged_for_its_kind_by_the_finds_around_it() {
        let (round, hull) = ([1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]);
        let squad = [0.0, 50.0, 100.0].map(|x| find(x, 20.0, round));
        let fit = |radius, kinds| misfit(&find(400.0, radius, kinds), &squad);
        assert_eq!([fit(18.0, round), fit(40.0, round), fit(70.0, hull)], [0.0; 3]);
        assert!(fit(8.0, round) > 0.5 && fit(10.0, hull) > 0.5 && fit(180.0, hull) > 0.5);
        assert_eq!(misfit(&find(0.0, 8.0, round), &[]), 0.0);
    }
}
