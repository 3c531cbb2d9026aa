//! Decides which shape, and which listed size, a rim belongs to.

use super::rim::{Evidence, Fit};
use super::size_prior::Estimate;
use crate::table::{BaseSpec, Footprint, Shape, Spread};

/// Places among a peak's `kinds`.
pub const STAND: usize = 2;
pub const VEHICLE: usize = 3;
/// Handicaps, as negative log-likelihoods: a freer shape always fits better, and must earn its freedom.
const COST_OF_A_SECOND_SIDE: f64 = 2.0;
const COST_OF_BEING_UNUSUAL: f64 = 7.0;
const COST_OF_BEING_UNLISTED: f64 = 9.0;
/// Bases come in a few sizes, and hulls in many.
const COST_OF_AN_UNUSUAL_HULL: f64 = 2.5;
/// Real ovals are at least this much longer than wide; anything less is a round base seen badly.
const LEAST_OVAL_ASPECT: f64 = 1.18;
/// Bases and hulls differ a little from the size on their packet.
const LISTED_RADIUS_ERROR_IN: f64 = 0.005;

/// The side of a shape whose ellipse of inertia has a half axis of 1.
pub fn side_per_half_axis(shape: Shape) -> f64 {
    if shape == Shape::Rect { 3.0_f64.sqrt() } else { 2.0 }
}

/// Last comes the size that the rim has when none is imposed.
pub type Chosen = (Footprint, Spread, Estimate);

/// `kinds` are the network's chances of round, oval, stand and vehicle. `listed` sizes are the players', and `usual`
/// ones were seen elsewhere on the table.
pub fn choose(evidence: &Evidence, kinds: [f64; 4], listed: &[BaseSpec], usual: &[Estimate]) -> Option<Chosen> {
    let rough = evidence.rough;
    let sides_as = |shape| sides_as(&rough, shape);
    let surprise = |shape| {
        let chance = match shape {
            Shape::Round => kinds[0],
            Shape::Oval => kinds[1],
            Shape::Rect => kinds[STAND] + kinds[VEHICLE],
        };
        -(chance + 1e-3).ln()
    };
    let fit = |spec: BaseSpec, resize: bool, handicap: f64| {
        let best = fit_any_way_round(evidence, spec, resize)?;
        Some(Fit { cost: best.cost + handicap + surprise(spec.shape), ..best })
    };

    let [long, short] = sides_as(Shape::Round);
    // A longer rim has more readings that can err together.
    let unusual = COST_OF_BEING_UNUSUAL + kinds[VEHICLE] * (COST_OF_AN_UNUSUAL_HULL - COST_OF_BEING_UNUSUAL);
    let unlisted = long.max(1.0) * if listed.is_empty() { unusual } else { COST_OF_BEING_UNLISTED };
    let mut fits: Vec<Fit> = Vec::new();
    fits.extend(fit(BaseSpec { shape: Shape::Round, size_in: [(long * short).sqrt(); 2] }, true, unlisted));
    for shape in [Shape::Oval, Shape::Rect].into_iter().filter(|&shape| surprise(shape) < 5.0) {
        let free = fit(BaseSpec { shape, size_in: sides_as(shape) }, true, unlisted + COST_OF_A_SECOND_SIDE);
        let free = free.map(|fit| Fit { footprint: longer_side_first(fit.footprint), ..fit });
        fits.extend(free.filter(|Fit { footprint, .. }| {
            shape == Shape::Rect || footprint.size_in[0] > LEAST_OVAL_ASPECT * footprint.size_in[1]
        }));
    }
    let free_fits = fits.len();
    for (spec, radius_in) in listed.iter().map(|&spec| (spec, LISTED_RADIUS_ERROR_IN)).chain(usual.iter().copied()) {
        let [long, short] = sides_as(spec.shape);
        if (spec.size_in[0] * spec.size_in[1] / (long * short)).ln().abs() < 0.9 {
            let fixed = fit(spec, false, 0.0);
            fits.extend(fixed.map(|fit| Fit { spread: Spread { radius_in, ..fit.spread }, ..fit }));
        }
    }
    let best = *fits.iter().min_by(|a, b| a.cost.total_cmp(&b.cost))?;
    let angle_deg = if best.footprint.shape == Shape::Round { 0.0 } else { best.footprint.angle_deg.rem_euclid(180.0) };
    let radius_in = best.spread.radius_in.hypot(disagreement(&best, &fits));
    let free = fits[..free_fits].iter().find(|fit| fit.footprint.shape == best.footprint.shape).unwrap_or(&best);
    let as_seen = (free.footprint.spec(), free.spread.radius_in);
    Some((Footprint { angle_deg, ..best.footprint }, Spread { radius_in, ..best.spread }, as_seen))
}

/// The sides of another shape with the same moments.
pub fn sides_as(footprint: &Footprint, shape: Shape) -> [f64; 2] {
    footprint.size_in.map(|side| side * side_per_half_axis(shape) / side_per_half_axis(footprint.shape))
}

pub fn fit_any_way_round(evidence: &Evidence, spec: BaseSpec, resize: bool) -> Option<Fit> {
    let rough = evidence.rough;
    // Moments say little about how a near-square is turned.
    let turns: &[f64] = match spec.shape {
        Shape::Rect if rough.size_in[0] < 1.35 * rough.size_in[1] => &[0.0, 30.0, 60.0, 90.0, 120.0, 150.0],
        _ => &[0.0],
    };
    let sideways = if spec.size_in[0] < spec.size_in[1] { 90.0 } else { 0.0 };
    let fits =
        turns.iter().filter_map(|turn| evidence.fit(spec.at(rough.at, rough.angle_deg + sideways + turn), resize));
    fits.min_by(|a, b| a.cost.total_cmp(&b.cost))
}

fn longer_side_first(footprint: Footprint) -> Footprint {
    let [first, second] = footprint.size_in;
    if first >= second {
        footprint
    } else {
        Footprint { size_in: [second, first], angle_deg: footprint.angle_deg + 90.0, ..footprint }
    }
}

/// How far the rim would be from the best fit's if a rival were right, weighted by each rival's chance.
fn disagreement(best: &Fit, fits: &[Fit]) -> f64 {
    let chance = |fit: &Fit| (best.cost - fit.cost).exp();
    let apart = |fit: &Fit| squared_gap(&fit.footprint, &best.footprint);
    (fits.iter().map(|fit| chance(fit) * apart(fit)).sum::<f64>() / fits.iter().map(chance).sum::<f64>()).sqrt()
}

/// The mean square of the distance from one rim to the other.
pub fn squared_gap(from: &Footprint, to: &Footprint) -> f64 {
    from.outline(16).iter().map(|&point| to.signed_distance(point).powi(2)).sum::<f64>() / 16.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;
    use crate::units::TablePoint;

    fn chosen(truth: &str, listed: &[BaseSpec]) -> Footprint {
        let truth = parse_base_list(truth).unwrap()[0].at(TablePoint::new(9.0, 9.0), 25.0);
        let size_in = truth.size_in.map(|side| side * 2.0 / side_per_half_axis(truth.shape));
        let angle_deg = if size_in[0] == size_in[1] { 70.0 } else { 30.0 };
        let rough = Footprint { shape: Shape::Oval, size_in, at: truth.at.offset(0.04, 0.03), angle_deg };
        let (found, ..) = choose(&Evidence::of(truth, rough, |_| true), [0.25; 4], listed, &[]).unwrap();
        assert!(
            truth.outline(16).iter().all(|&point| found.signed_distance(point).abs() < 0.02),
            "{found:?} for {truth:?}"
        );
        found
    }

    #[test]
    fn the_rim_decides_the_shape_when_the_network_cannot() {
        let shapes = ["25mm", "oval:60x35mm", "38x38mm", "50x32mm"].map(|truth| chosen(truth, &[]).shape);
        assert_eq!(shapes, [Shape::Round, Shape::Oval, Shape::Rect, Shape::Rect]);
    }

    #[test]
    fn a_listed_size_is_taken_exactly_but_an_unlisted_base_is_not_forced_into_one() {
        let listed = parse_base_list("25mm,32x50mm").unwrap();
        assert_eq!(chosen("25mm", &listed).spec(), listed[0]);
        assert_eq!(chosen("50x32mm", &listed).spec(), listed[1]);
        assert!((chosen("32mm", &listed).size_in[0] - 32.0 / 25.4).abs() < 0.01);
    }
}
