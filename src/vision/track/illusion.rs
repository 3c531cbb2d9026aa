//! Moves that a camera's own move can fake. Real tables have towers, hourglasses and crowds that the fitted weights never met.

use super::association::Association;
use super::observation::overlap;
use super::squad::{TOGETHER_IN, agreement};
use crate::table::Base;
use crate::units::TablePoint;
use nalgebra::Vector2;

/// The most that a move is given which may be an illusion, so that it is asked about and not stated.
const UNPROVEN: f64 = 0.85;
/// The chance from which a comrade's move backs another's.
const BACKING: f64 = 0.95;
/// Of anything that stands on a table.
const TALLEST_IN: f64 = 12.0;
/// Two lines of sight meet if they come this near, and within this share of their gap on the ground.
const MEETING: (f64, f64) = (0.5, 0.25);

/// For each unit that is claimed to have moved, its find and the chance of that.
pub type Moves = [Option<(usize, f64)>];

impl Association<'_> {
    /// What is left of each move's chance. On ground that nobody has mapped, one from a new side needs a comrade's backing.
    pub(super) fn proven(&self, moves: &Moves) -> Vec<f64> {
        let view = self.observed.view;
        let is_ground_known = view.map.is_some() || !view.terrain.pieces().is_empty();
        let is_parallax = |unit: usize, find: usize| {
            let (it, now) = (&self.tracked[unit], view.calibration.camera_position_in());
            may_be_raised([(it.unit.base, it.track.seen_from), (self.finds[find].found.base, now)])
        };
        let is_backed = |unit: usize, find: usize| {
            let backs = |&(other, _): &(usize, f64)| {
                moves[other].is_some_and(|(its, chance)| {
                    let together = agreement(self.shift(unit, find), self.shift(other, its), TOGETHER_IN[2]);
                    // A shift of less than a base may be only a poorer fit.
                    let has_left = !overlap(&self.tracked[other].footprint(), &self.finds[its].footprint());
                    chance >= BACKING && has_left && together > 0.5 && !is_parallax(other, its)
                })
            };
            is_ground_known || !self.tracked[unit].is_new_side || self.kin[unit].iter().any(backs)
        };
        let left = |(unit, own): (usize, &Option<(usize, f64)>)| match *own {
            Some((find, chance)) if is_parallax(unit, find) || !is_backed(unit, find) => chance.min(UNPROVEN),
            Some((_, chance)) => chance,
            None => 0.0,
        };
        moves.iter().enumerate().map(left).collect()
    }
}

/// Whether two bases, each with the camera that saw it, could be one thing in the air that has not moved.
fn may_be_raised(sightings: [(Base, [f64; 3]); 2]) -> bool {
    let gap_at = |height_in: f64| {
        let [a, b] = sightings.map(|(base, [x, y, z])| {
            base.footprint.at.towards(TablePoint::new(x, y), (height_in - base.ground_in) / (z - base.ground_in))
        });
        Vector2::new(b.x - a.x, b.y - a.y)
    };
    let lower_camera_in = sightings[0].1[2].min(sightings[1].1[2]);
    let (low, high) = (gap_at(0.0), gap_at(TALLEST_IN.min(lower_camera_in / 2.0)));
    let share = (low.dot(&(low - high)) / (low - high).norm_squared()).clamp(0.0, 1.0);
    low.lerp(&high, share).norm() < MEETING.0.min(MEETING.1 * low.norm())
}
