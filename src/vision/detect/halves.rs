//! The finder has learnt that two touching bases are two, and so may split a stand that is flocked in two colours.
//! It does not know the scale, and so cannot tell that no two bases in play could stand that close.

use super::peak::{Peak, ellipse_with};
use crate::table::{BaseSpec, Footprint, Shape};
use nalgebra::Matrix2;

/// Two that touch may seem this share as far apart as they are.
const SEEMING_NEARER: f64 = 0.9;
/// A fainter find is as likely a part of the figure.
const LEAST_SCORE: f32 = 0.5;

/// The one base that `half` makes with another find that is too near it. `apart_in` measures from `half`.
pub fn joined(
    half: &Peak,
    others: impl Iterator<Item = Peak>,
    apart_in: impl Fn(&Peak) -> Option<f64>,
    in_play: &[BaseSpec],
) -> Option<Peak> {
    let narrowest_in = in_play.iter().flat_map(|spec| spec.size_in).reduce(f64::min)?;
    let is_too_near = |other: &Peak| apart_in(other).is_some_and(|inches| inches < SEEMING_NEARER * narrowest_in);
    let rivals = others.filter(|other| other.score >= LEAST_SCORE && !other.is_same_as(half) && is_too_near(other));
    let other = rivals.max_by(|a, b| a.score.total_cmp(&b.score))?;
    let between = other.centre - half.centre;
    let moments: Matrix2<f64> = [half, &other].iter().map(|one| one.ellipse * one.ellipse.transpose() / 2.0).sum();
    let (centre, ellipse) = (half.centre + between / 2.0, ellipse_with(moments + between * between.transpose()));
    Some(Peak { centre, ellipse, ..Peak::mean(&[*half, other])? })
}

/// Two finds side by side make no circle, and make about twice what one does.
pub fn is_half_of(half: &Footprint, whole: &Footprint) -> bool {
    let area = |footprint: &Footprint| footprint.size_in[0] * footprint.size_in[1];
    whole.shape == Shape::Rect && area(whole) > 1.5 * area(half)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;
    use nalgebra::Vector2;

    /// Two squares of 24 mm, at a pixel to the millimetre.
    fn joined_at(apart_mm: f64, listed: &str) -> Option<Peak> {
        let ellipse = Matrix2::identity() * 24.0 / 3.0_f64.sqrt();
        let [half, other] =
            [0.0, apart_mm].map(|x| Peak { centre: Vector2::new(x, 0.0), ellipse, kinds: [0.25; 4], score: 0.7 });
        joined(&half, [half, other].into_iter(), |it| Some(it.centre.x / 25.4), &parse_base_list(listed).unwrap())
    }

    #[test]
    fn two_finds_are_one_only_where_no_two_bases_in_play_could_stand() {
        let whole = joined_at(21.0, "32x25mm,50x32mm").unwrap();
        let sides_mm = whole.ellipse.diagonal() * 3.0_f64.sqrt();
        assert!((sides_mm - Vector2::new(44.0, 24.0)).norm() < 1.0 && whole.centre.x == 10.5, "{whole:?}");
        assert!(joined_at(24.0, "32x25mm,50x32mm").is_none() && joined_at(21.0, "20x20mm,50x32mm").is_none());
        let is_half = |pair| {
            let sizes = parse_base_list(pair).unwrap();
            is_half_of(&sizes[0].at(Default::default(), 0.0), &sizes[1].at(Default::default(), 0.0))
        };
        assert_eq!(["32x25mm,50x32mm", "25mm,40mm", "32x25mm,34x27mm"].map(is_half), [true, false, false]);
    }
}
