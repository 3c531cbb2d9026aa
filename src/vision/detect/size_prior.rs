//! Bases of one size share their estimate of it.

use super::Detection;
use crate::table::{Base, BaseSpec};

/// The common diameters pull a fit that is already close, and no other.
const COMMON_RADIUS_ERROR_IN: f64 = 0.015;
/// Bases of one kind are misread alike, so many of them leave this share of one's error.
const SHARED_ERROR: f64 = 0.65;

/// Sides that differ by less than this share are of one size, which is usual when this many bases have it.
const ALIKE: f64 = 0.06;
const LEAST_FOR_USUAL: usize = 4;

/// One estimate of a size, with the error of its radius.
pub type Estimate = (BaseSpec, f64);

pub fn share_sizes(found: &mut [Detection], listed: &[BaseSpec]) {
    let measured = |base: &Base| !listed.contains(&base.footprint.spec());
    let common = BaseSpec::common().map(|spec| (spec, COMMON_RADIUS_ERROR_IN));
    let fitted =
        found.iter().map(|one| one.base).filter(measured).map(|base| (base.footprint.spec(), base.spread.radius_in));
    let estimates: Vec<Estimate> = fitted.chain(common).collect();
    for base in found.iter_mut().map(|one| &mut one.base).filter(|base| measured(base)) {
        (base.footprint.size_in, base.spread.radius_in) =
            pooled((base.footprint.spec(), base.spread.radius_in), &estimates);
    }
}

/// The sizes that several of `bases` have in common, the commonest first.
pub fn usual_sizes(bases: &[Base]) -> Vec<Estimate> {
    let alike = |a: &BaseSpec, b: &BaseSpec| {
        a.shape == b.shape && (0..2).all(|side| (a.size_in[side] / b.size_in[side]).ln().abs() < ALIKE)
    };
    let mut left: Vec<BaseSpec> = bases.iter().map(|base| base.footprint.spec()).collect();
    let mut usual = Vec::new();
    while let Some(&commonest) = left.iter().max_by_key(|one| left.iter().filter(|other| alike(one, other)).count()) {
        let group: Vec<BaseSpec>;
        (group, left) = left.iter().partition(|other| alike(&commonest, other));
        if group.len() < LEAST_FOR_USUAL {
            break;
        }
        let mean = |side: usize| group.iter().map(|one| one.size_in[side]).sum::<f64>() / group.len() as f64;
        usual.push((BaseSpec { size_in: [mean(0), mean(1)], ..commonest }, COMMON_RADIUS_ERROR_IN));
    }
    usual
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
    use crate::table::{Footprint, Shape};
    use crate::units::TablePoint;

    #[test]
    fn a_size_is_usual_only_when_several_bases_have_it() {
        let round = |diameter| Base::declared(Footprint::round(TablePoint::new(0.0, 0.0), diameter), 0.0);
        let usual = usual_sizes(&[0.98, 1.6, 1.0, 1.02, 1.61, 1.0].map(round));
        assert_eq!(usual.len(), 1);
        assert!((usual[0].0.size_in[0] - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_poorly_seen_base_takes_its_squads_size_and_a_different_one_keeps_its_own() {
        let round = |diameter: f64, error: f64| (BaseSpec { shape: Shape::Round, size_in: [diameter; 2] }, error);
        let estimates = [round(0.90, 0.01), round(0.91, 0.01), round(0.89, 0.01), round(0.98, 0.04), round(1.40, 0.02)];
        let ([faint, _], error) = pooled(estimates[3], &estimates);
        assert!((faint - 0.90).abs() < 0.01 && error < 0.04, "{faint} ± {error}");
        assert!((pooled(estimates[4], &estimates).0[0] - 1.40).abs() < 1e-4);
    }
}
