//! Troops stand in squads, and dice and scraps of scenery lie alone. A faint find is judged by its company.

use super::Detection;

/// A base is reported from this confidence when it stands alone, and from this among its like.
pub const FOUND_ALONE: f32 = 0.57;
pub const FOUND_IN_A_SQUAD: f32 = 0.42;
const GREATEST_GAP_IN: f64 = 2.0;
const GREATEST_SIZE_RATIO: f64 = 1.35;
/// A neighbour lends the confidence that it has above this. This much of it makes a squad.
const LENDS_FROM: f32 = 0.36;
const A_SQUADS_SUPPORT: f32 = 0.45;
/// A photo of the empty table lifts the confidence of all that is new on it, dice too.
const FOUND_ALONE_WITH_EMPTY: f32 = 0.66;

pub fn convincing(finds: &[Detection], with_empty: bool) -> Vec<Detection> {
    let alone = if with_empty { FOUND_ALONE_WITH_EMPTY } else { FOUND_ALONE };
    let is_convincing = |one: &&Detection| {
        let mine = &one.base.footprint;
        let is_comrade = |other: &&Detection| {
            let theirs = &other.base.footprint;
            let gap_in = mine.at.distance_to(theirs.at) - mine.outer_radius() - theirs.outer_radius();
            let ratio = mine.outer_radius() / theirs.outer_radius();
            other != one && gap_in < GREATEST_GAP_IN && ratio.max(1.0 / ratio) < GREATEST_SIZE_RATIO
        };
        let support: f32 = finds.iter().filter(is_comrade).map(|other| (other.confidence - LENDS_FROM).max(0.0)).sum();
        one.confidence >= alone - (alone - FOUND_IN_A_SQUAD) * (support / A_SQUADS_SUPPORT).min(1.0)
    };
    finds.iter().filter(is_convincing).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Base, Footprint};
    use crate::units::PixelPoint;
    use crate::units::TablePoint;

    #[test]
    fn a_faint_find_is_kept_only_beside_its_like() {
        let finds = [(1.0, 1.0, 0.9), (2.5, 1.0, 0.47), (-0.5, 0.5, 0.47), (20.0, 1.0, 0.5), (30.0, 1.0, 0.7)];
        let finds = finds.map(|(x, diameter_in, confidence)| {
            let base = Base::declared(Footprint::round(TablePoint::new(x, 0.0), diameter_in), 0.0);
            Detection::of(base, PixelPoint::new(x, 0.0), confidence)
        });
        assert_eq!(convincing(&finds, false), [finds[0], finds[1], finds[4]]);
    }
}
