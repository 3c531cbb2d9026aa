//! Bases of one size share their estimate of it.

use super::Detection;
use crate::table::{Base, BaseSpec, Shape};
use crate::units::MM_PER_INCH;

/// Round bases are nearly always one of these. They pull a fit that is already close, and no other.
const COMMON_DIAMETERS_MM: [f64; 7] = [20.0, 25.0, 30.0, 32.0, 40.0, 50.0, 60.0];
const COMMON_RADIUS_ERROR_IN: f64 = 0.015;
/// Bases of one kind are misread alike, so many of them leave this share of one's error.
const SHARED_ERROR: f64 = 0.65;

/// One estimate of a size, with the error of its radius.
type Estimate = (BaseSpec, f64);

pub fn share_sizes(found: &mut [Detection], listed: &[BaseSpec]) {
    let measured = |base: &Base| !listed.contains(&base.footprint.spec());
    let common = COMMON_DIAMETERS_MM
        .map(|mm| (BaseSpec { shape: Shape::Round, size_in: [mm / MM_PER_INCH; 2] }, COMMON_RADIUS_ERROR_IN));
    let fitted =
        found.iter().map(|one| one.base).filter(measured).map(|base| (base.footprint.spec(), base.spread.radius_in));
    let estimates: Vec<Estimate> = fitted.chain(common).collect();
    for base in found.iter_mut().map(|one| &mut one.base).filter(|base| measured(base)) {
        (base.footprint.size_in, base.spread.radius_in) =
            pooled((base.footprint.spec(), base.spread.radius_in), &estimates);
    }
}

/// Weighs each estimate by its precision and by the chance that it is of the same size as `own`.
fn pooled((own, own_error): Estimate, estimates: &[Estimate]) -> ([f64; 2], f64) {
    let radii_apart = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]) / 8.0_f64.sqrt();
    let weight = |(other, error): &Estimate| {
        let sigmas = radii_apart(own.size_in, other.size_in) / own_error.hypot(*error);
        if other.shape == own.shape { (-0.5 * sigmas * sigmas).exp() / (error * error) } else { 0.0 }
    };
    let total: f64 = estimates.iter().map(weight).sum();
    let size_in = [0, 1].map(|side| estimates.iter().map(|one| weight(one) * one.0.size_in[side]).sum::<f64>() / total);
    (size_in, total.powf(-0.5).max(SHARED_ERROR * own_error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_poorly_seen_base_takes_its_squads_size_and_a_different_one_keeps_its_own() {
        let round = |diameter: f64, error: f64| (BaseSpec { shape: Shape::Round, size_in: [diameter; 2] }, error);
        let estimates = [round(0.90, 0.01), round(0.91, 0.01), round(0.89, 0.01), round(0.98, 0.04), round(1.40, 0.02)];
        let ([faint, _], error) = pooled(estimates[3], &estimates);
        assert!((faint - 0.90).abs() < 0.01 && error < 0.04, "{faint} ± {error}");
        assert!((pooled(estimates[4], &estimates).0[0] - 1.40).abs() < 1e-6);
    }
}
