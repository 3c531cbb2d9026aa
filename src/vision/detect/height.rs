//! Whether a base in a lone photo stands above the table. Higher is nearer, so its rim is too large for its place, and
//! what it stands on seldom looks like the mat.

use super::size_prior::{Estimate, usual_sizes};
use super::underfoot::Grounds;
use super::{Detection, Miniature, TableKnowledge};
use crate::table::{Base, BaseSpec, Rim, Shape};
use crate::vision::ground::GROUND_IN_DOUBT_IN;
use crate::vision::photo::Photo;

/// Hills and roofs, in half inches. Anything lower cannot be told from the error of a rim.
const HALF_INCHES: std::ops::RangeInclusive<u32> = 2..=12;
/// They become e times rarer with each step of this height.
const USUAL_HEIGHT_IN: f64 = 1.5;
/// A rim that suits a height this many times better than the table is asked about. About one base in sixteen is
/// raised, so such a one is raised about one time in ten.
const WORTH_ASKING: f64 = 1.6;
/// Most raised bases are on a ground of their own, and a few of the others, such as those on a road.
const ODDS_ON_SOMETHING: f64 = 5.0;
/// The interval reaches the height that this share of such bases are below, with room for the other errors.
const COVERED: f64 = 0.95;
const ERROR_PER_INCH: f64 = 0.6;
/// Bases nearer than this may share its hill, so they say nothing of the sizes on the table.
const SAME_HILL_IN: f64 = 5.0;
/// What a size counts for, in bases that have it: one that is listed, a common one, and any at all.
const LISTED: f64 = 3.0;
const COMMON: f64 = 0.15;
const ANY_SIZE: f64 = 0.2;
/// As shares of a side: how far a size is from its packet's, and how far a rim may be from the size that it has.
const NOMINAL_ERROR: f64 = 0.02;
const OF_THAT_SIZE: f64 = 0.08;
/// A rim's fit overstates the error of its size, down to this share.
const TRUE_SHARE_OF_ERROR: f64 = 0.75;
const LEAST_ERROR: f64 = 0.015;

/// A size, as the logarithms of its mean side and of its stretch.
#[derive(Clone, Copy)]
struct Size {
    shape: Shape,
    side: f64,
    stretch: f64,
    variance: f64,
}

impl Size {
    fn of(spec: BaseSpec, error: f64) -> Self {
        let (side, stretch) = spec.log_side_and_stretch();
        Self { shape: spec.shape, side, stretch, variance: error * error }
    }

    fn seen((spec, radius_error_in): Estimate) -> Self {
        let error = 2.0 * radius_error_in / spec.mean_side_in();
        Self::of(spec, (TRUE_SHARE_OF_ERROR * error).max(LEAST_ERROR))
    }

    fn distance_to(&self, other: &Self) -> f64 {
        let apart = (self.side - other.side).abs().max((self.stretch - other.stretch).abs());
        if self.shape == other.shape { apart } else { f64::MAX }
    }

    /// How densely rims of `size` are seen as this.
    fn density_under(&self, size: &Self) -> f64 {
        let variance = self.variance + size.variance;
        let stretch = (self.stretch - size.stretch).powi(2) / (self.variance + (2.0 * NOMINAL_ERROR).powi(2));
        let squares = (self.side - size.side).powi(2) / variance + stretch;
        f64::from(self.shape == size.shape) * (-squares / 2.0).exp() / (std::f64::consts::TAU * variance).sqrt()
    }
}

/// Widens the error of the height of each one that may be raised. `others` are the bases in the same photo.
pub fn doubt<'a>(
    ones: impl IntoIterator<Item = &'a mut Detection>,
    others: &[Detection],
    photo: &Photo,
    table: &TableKnowledge,
) {
    // A table that was set up has its hills outlined, and a camera too high for a rim to show them.
    if table.calibration.has_table_edges() {
        return;
    }
    let grounds = Grounds::of(photo, &table.calibration, others.iter().map(|other| other.base));
    for one in ones.into_iter().filter(|one| one.base.rim == Rim::Fitted && is_on_the_flat(&one.base)) {
        let sizes = if has_a_size(one) { sizes_on_the_table(&one.base, others, &table.bases) } else { Vec::new() };
        let odds = if grounds.is_on_something(&one.base) { ODDS_ON_SOMETHING } else { 1.0 };
        let highest_in = highest_in(Size::seen(one.as_seen), &sizes, odds, table.calibration.camera_position_in()[2]);
        one.base.spread.ground_in = highest_in.map_or(one.base.spread.ground_in, |inches| ERROR_PER_INCH * inches);
    }
}

/// The height that an error of the ground's allows for.
pub fn allowed_for_in(base: &Base) -> f64 {
    base.spread.ground_in / ERROR_PER_INCH
}

/// Hulls come in every size, so theirs says nothing.
fn has_a_size(one: &Detection) -> bool {
    one.kind != Miniature::Vehicle
}

fn is_on_the_flat(base: &Base) -> bool {
    base.ground_in == 0.0 && base.spread.ground_in <= GROUND_IN_DOUBT_IN
}

/// Each as the rims of this photo read it, with how many bases it counts for.
fn sizes_on_the_table(base: &Base, others: &[Detection], listed: &[BaseSpec]) -> Vec<(Size, f64)> {
    let is_far = |other: &&Detection| other.base.footprint.at.distance_to(base.footprint.at) > SAME_HILL_IN;
    let far: Vec<&Detection> =
        others.iter().filter(is_far).filter(|it| has_a_size(it) && is_on_the_flat(&it.base)).collect();
    let usual = usual_sizes(&Vec::from_iter(far.iter().map(|other| other.base)));
    let named = listed.iter().map(|&spec| (spec, LISTED)).chain(usual.iter().map(|&(spec, _)| (spec, 0.0)));
    let mut sizes: Vec<(Size, f64)> = Vec::new();
    for (spec, count) in named.chain(BaseSpec::common().map(|spec| (spec, COMMON))) {
        let size = Size::of(spec, NOMINAL_ERROR);
        sizes.extend(sizes.iter().all(|(other, _)| other.distance_to(&size) > OF_THAT_SIZE).then_some((size, count)));
    }
    for seen in far.iter().map(|other| Size::seen(other.as_seen)) {
        if let Some((size, count)) = sizes.iter_mut().find(|(size, _)| size.distance_to(&seen) < OF_THAT_SIZE) {
            let gain = size.variance / (size.variance + seen.variance);
            size.side += gain * (seen.side - size.side);
            (size.variance, *count) = (size.variance * (1.0 - gain), *count + 1.0);
        }
    }
    sizes
}

/// `None` if there is no cause to doubt that it is on the table. `odds` favour a height before its size is weighed.
fn highest_in(seen: Size, sizes: &[(Size, f64)], odds: f64, camera_in: f64) -> Option<f64> {
    let likelihood = |height_in: f64| {
        let own = Size { side: seen.side + (1.0 - height_in / camera_in).ln(), ..seen };
        ANY_SIZE + sizes.iter().map(|(size, count)| count * own.density_under(size)).sum::<f64>()
    };
    let heights = HALF_INCHES.map(|halves| f64::from(halves) / 2.0).filter(|&inches| inches < camera_in / 2.0);
    let prior = |inches: f64| (-inches / USUAL_HEIGHT_IN).exp();
    let chance = |inches: f64| prior(inches) * likelihood(inches);
    let (raised, mut below) = (heights.clone().map(chance).sum::<f64>(), 0.0);
    (odds * raised > WORTH_ASKING * likelihood(0.0) * heights.clone().map(prior).sum::<f64>()).then_some(())?;
    { heights }.find(|&inches| {
        below += chance(inches);
        below >= COVERED * raised
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;
    use crate::units::MM_PER_INCH;

    fn highest(mm: f64, listed: &str, camera_in: f64) -> Option<f64> {
        highest_with(1.0, mm, listed, camera_in)
    }

    fn highest_with(odds: f64, mm: f64, listed: &str, camera_in: f64) -> Option<f64> {
        let size = |spec| (Size::of(spec, 0.01), 10.0);
        let sizes: Vec<_> = parse_base_list(listed).unwrap().into_iter().map(size).collect();
        highest_in(
            Size::of(BaseSpec { shape: Shape::Round, size_in: [mm / MM_PER_INCH; 2] }, 0.025),
            &sizes,
            odds,
            camera_in,
        )
    }

    #[test]
    fn a_base_on_something_is_doubted_unless_its_rim_shows_that_it_is_on_the_table() {
        assert!(highest_with(ODDS_ON_SOMETHING, 25.5, "25mm", 90.0).unwrap() >= 3.0);
        assert_eq!(highest_with(ODDS_ON_SOMETHING, 25.0, "25mm", 20.0), None);
    }

    #[test]
    fn a_rim_that_is_too_large_is_covered_up_to_its_height() {
        for height_in in [1.5, 2.0, 3.0, 4.5] {
            let covered = highest(25.0 / (1.0 - height_in / 20.0), "25mm", 20.0).unwrap();
            assert!((height_in..height_in + 1.5).contains(&covered), "{covered} for {height_in}");
        }
    }

    #[test]
    fn a_rim_of_a_size_in_play_or_under_a_distant_camera_is_not_doubted() {
        for (mm, listed, camera_in) in
            [(25.5, "25mm", 20.0), (23.0, "25mm", 20.0), (32.0, "25mm,32mm", 20.0), (25.5, "25mm", 90.0)]
        {
            assert_eq!(highest(mm, listed, camera_in), None, "{mm} among {listed} from {camera_in}");
        }
    }
}
